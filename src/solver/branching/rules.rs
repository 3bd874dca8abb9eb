//! The built-in brancher: strong branching (Applegate, Bixby, Chvátal and Cook, 1995) on the few
//! candidates that pseudocosts favour, or one of two simpler rules.

use std::cell::RefCell;
use std::sync::Mutex;

use rand::RngExt;

use super::{Candidate, Pseudocosts};
use crate::error::Result;
use crate::solver::incumbent::lock;
use crate::solver::lp::Relaxation;
use crate::solver::parameters::{BranchingRule, parameters};
use crate::solver::plugin::{self, Brancher, Branching, Choice, LpSolution};

parameters!(Parameters {
    /// The least simplex iterations for each child in strong branching
    iterations: usize = 25, 1..=100000;
    /// Where that gives more, the trials take this share of the iterations that the node's cuts took
    share: f64 = 0.3, 0.0..=100.0;
    /// How many legs, and as many sets, strong branching tries at first
    least: usize = 3, 1..=1000;
    /// It tries one more of each for every 100 trials so far, up to this many
    most: usize = 6, 1..=1000;
    /// The share of the gap that each child's gain is raised by, before the two are multiplied
    bonus: f64 = 0.005, 0.0..=1.0;
});

/// A root can take any number of iterations. Its trials are sized as if it took no more than these.
const MAX_SPENT: u64 = 15_000;

pub(super) struct Rule<'a, 'b> {
    pub(super) relaxation: RefCell<&'a mut Relaxation<'b>>,
    pub(super) cutoff: f64,
    pub(super) pseudocosts: &'a Mutex<Pseudocosts>,
}

impl Brancher for Rule<'_, '_> {
    fn branch(
        &self,
        lp: &LpSolution<'_>,
        candidates: &[Candidate],
    ) -> plugin::Result<Option<Branching>> {
        let chosen = match lp.settings.branching {
            BranchingRule::Strong => return Ok(self.try_out(lp, &self.shortlist(lp, candidates))?),
            BranchingRule::Pseudocost => self.shortlist(lp, candidates).into_iter().next(),
            BranchingRule::MostFractional => {
                let distance = |candidate: &Candidate| (candidate.value.fract() - 0.5).abs();
                candidates.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))
            }
        };
        Ok(chosen.map(Branching::on))
    }
}

impl Rule<'_, '_> {
    /// A branching is as good as the product of what its children gain.
    fn merit(&self, lp: &LpSolution<'_>, gains: [f64; 2]) -> f64 {
        let bonus = lp.settings.candidates.bonus * (self.cutoff - lp.objective).max(1e-3);
        gains.iter().map(|gain| gain.max(0.0) + bonus).product()
    }

    /// The few legs and the few sets that the pseudocosts expect most of, the best first.
    fn shortlist<'c>(
        &self,
        lp: &LpSolution<'_>,
        candidates: &'c [Candidate],
    ) -> Vec<&'c Candidate> {
        let (pseudocosts, given) = (lock(self.pseudocosts), lp.settings.candidates);
        // Trying more pays only in a tree that has turned out to be large.
        let most = (given.least + (pseudocosts.experience() / 100.0) as usize).min(given.most);
        let mut shortlist = Vec::new();
        for group in candidates.chunk_by(|a, b| a.is_set() == b.is_set()) {
            let rank = |candidate| {
                let noise = lp.random.borrow_mut().random_range(1.0..1.2);
                (self.merit(lp, pseudocosts.expect(candidate)) * noise, candidate)
            };
            let mut ranked: Vec<_> = group.iter().map(rank).collect();
            ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
            shortlist.extend(ranked.into_iter().take(most));
        }
        shortlist.sort_by(|a, b| b.0.total_cmp(&a.0));
        shortlist.into_iter().map(|(_, candidate)| candidate).collect()
    }

    fn try_out(&self, lp: &LpSolution<'_>, shortlist: &[&Candidate]) -> Result<Option<Branching>> {
        let rows: Vec<_> = shortlist.iter().map(|candidate| candidate.rows(lp.model)).collect();
        let given = lp.settings.candidates;
        let spent = self.relaxation.borrow().iterations().min(MAX_SPENT) as f64;
        let each = given.share * spent / (2 * shortlist.len()) as f64;
        let limits = (self.cutoff, given.iterations.max(each as usize));
        self.relaxation.borrow_mut().strong_branch(&rows, limits, lp.budget, |try_out| {
            let mut best: Option<(f64, &Candidate, [f64; 2])> = None;
            for (index, candidate) in shortlist.iter().enumerate() {
                let values = try_out(index)?;
                let gains = values.map(|child| child - lp.objective);
                (0..2).for_each(|side| lock(self.pseudocosts).learn(candidate, side, gains[side]));
                if best.is_none_or(|best| self.merit(lp, gains) > best.0) {
                    best = Some((self.merit(lp, gains), candidate, values));
                }
                if values.iter().all(|&child| child >= self.cutoff) || lp.budget.is_spent() {
                    break;
                }
            }
            Ok(best
                .map(|(_, candidate, values)| Branching(Choice::Tried(candidate.clone(), values))))
        })
    }
}
