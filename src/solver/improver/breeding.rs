//! The pace of populations beside the LP, whose solution seeds them. The next one comes soon if the
//! last, or the last sweep, has closed more of the gap than the LP has since, and ever later if none gains.

use super::Guide;
use crate::solver::heuristics::eax::Evolution;
use crate::solver::incumbent::Incumbent;
use crate::solver::problem::{Budget, Cost, Random, Task};
use crate::solver::tree::search_among;

/// A unit of the LP's work takes about as long as this much of a population's.
const LP_WORK: f64 = 3.0;
/// Up to about this many ends, the LP's work is true to its time.
const DENSE_ENDS: f64 = 4_000.0;

pub(super) struct Breeding {
    evolution: Evolution,
    /// How much more work the last population took than was expected.
    surprise: f64,
    /// The work that may be spent, in a population's units.
    credit: f64,
    /// What the last population or sweep gained, and the bound at that time.
    last: Option<(Cost, Cost)>,
    /// How many in a row have gained nothing.
    failures: i32,
}

impl Breeding {
    pub(super) fn new(Task { problem, settings, .. }: Task<'_>) -> Self {
        let evolution = Evolution::new(problem, settings.eax);
        Self { evolution, surprise: 1.0, credit: 0.0, last: None, failures: 0 }
    }

    /// Takes in more of the LP's work, and says whether the next population is due.
    pub(super) fn earn(
        &mut self,
        lp_work: u64,
        guide: Guide<'_>,
        incumbent: &Incumbent<'_>,
    ) -> bool {
        let (problem, gap) = (guide.model.problem, incumbent.cost().saturating_sub(guide.bound));
        // The smaller the problem, the likelier it is that the LP finds the best tour by itself.
        let usual = (4_000.0 / problem.stops() as f64).clamp(1.0, 5.0);
        // How much longer the LP is to work than the populations.
        let wait = match self.last {
            None if guide.has_stalled => 1.0,
            None => usual,
            Some((gain, bound)) if gain > guide.bound.saturating_sub(bound) => usual / 2.0,
            // The LP has closed under a tenth of the gap, so it has little better to do.
            Some((_, bound)) if guide.bound.saturating_sub(bound) < gap / 10 => {
                0.7 * 1.5_f64.powi(self.failures)
            }
            Some(_) => usual * 2_f64.powi(self.failures),
        };
        // In a large LP, an iteration's time follows the few rows that it changes, and not all that its work counts.
        let sparsity = (DENSE_ENDS / guide.model.ends.count() as f64).min(1.0);
        // A large problem is seldom proven, and then its route is what the user keeps.
        let share =
            incumbent.settings.eax.share * (problem.stops() as f64 / 3_000.0).clamp(1.0, 2.0);
        self.credit += share * sparsity * LP_WORK * lp_work as f64;
        let price = wait * self.surprise * self.evolution.next_work(problem);
        let is_due = self.credit >= price;
        self.credit -= if is_due { price } else { 0.0 };
        is_due
    }

    pub(super) fn search(
        &mut self,
        incumbent: &Incumbent<'_>,
        Guide { model, solution, bound, .. }: Guide<'_>,
        random: &mut Random,
        budget: &Budget<'_>,
    ) {
        let stop = |end| model.ends.stop(end);
        let hints: Vec<_> = solution
            .edges
            .iter()
            .map(|&(edge, value)| ((stop(edge.a), stop(edge.b)), value))
            .collect();
        let (expected, best) = (self.evolution.next_work(model.problem), || incumbent.tour());
        let step = self.evolution.step(&incumbent.neighbours, &best, &hints, random, budget);
        incumbent.offer(step.tour, budget);
        self.surprise = step.work as f64 / expected;
        let Some(mut gain) = step.gain.filter(|_| !budget.is_spent()) else { return };
        // The LP has its turn now, to show what it gains.
        self.credit = 0.0;
        if let Some(union) = step.union {
            // An easy problem ends after the first population, and need not pay for this. Among many
            // legs, the search would be as hard as the whole.
            if self.last.is_some() && 2 * union.len() < 3 * model.problem.stops() {
                let cost = incumbent.cost();
                search_among(model, incumbent, &union, budget);
                gain += cost - incumbent.cost();
            }
        }
        self.last = Some((gain, bound));
        self.failures = if gain > 0 { 0 } else { self.failures + 1 };
    }
}
