//! The cutting-plane loop: solve, price, separate, and again, until the bound stops rising.

use std::cell::RefCell;
use std::sync::Arc;

use super::cuts::{Pool, Separation, Tier};
use super::improver::{Guide, Improver};
use super::incumbent::{Incumbent, Rounding};
use super::lp::{Edge, LpRow, LpStatus, Model, Support};
use super::plugin::{Heuristic, LpSolution};
use super::rounds::{Effort, Pricing, Rounds};
use super::subproblem::Subproblem;
use crate::error::Result;
use crate::solver::problem::{Meter, Phase, Random, Task, seeded};

/// What one thread needs to cut subproblems.
pub(super) struct Cutter<'a> {
    pub(super) task: Task<'a>,
    pub(super) model: &'a Model<'a>,
    pub(super) incumbent: &'a Incumbent<'a>,
    pub(super) separation: Separation<'a>,
    pub(super) improver: Improver<'a>,
    pub(super) random: RefCell<Random>,
    pub(super) meter: Meter,
    /// Whether other threads have nothing to do but to look for tours, so that this one need not.
    pub(super) has_helpers: bool,
}

impl<'a> Cutter<'a> {
    pub(super) fn new(
        task: Task<'a>,
        model: &'a Model<'a>,
        incumbent: &'a Incumbent<'a>,
        pool: &'a Pool,
        thread: u64,
    ) -> Self {
        let meter = Meter::start(Phase::Separation);
        let [random, other] = [1, 2].map(|stream| {
            let mut random = seeded(task.budget.seed);
            random.set_stream(2 * thread + stream);
            random
        });
        Self {
            task,
            model,
            incumbent,
            separation: Separation::new(task, model, pool),
            improver: Improver::new(task, incumbent, other),
            random: random.into(),
            meter,
            has_helpers: false,
        }
    }

    /// An LP value above this leaves no room for a better tour, because costs are integers.
    pub(super) fn cutoff(&self) -> f64 {
        self.incumbent.cost() as f64 - 0.995
    }

    /// Cuts the subproblem until more cuts are not worth their time, and returns the LP's solution.
    /// There is none if the subproblem is closed, the budget is spent or the LP failed; the subproblem's
    /// bound holds in any case. `watch` sees each solution, with the subproblem at that time.
    pub(super) fn cut(
        &mut self,
        subproblem: &mut Subproblem<'_>,
        effort: Effort,
        watch: &mut dyn FnMut(&Arc<Support>, &mut Subproblem<'_>),
    ) -> Result<Option<Arc<Support>>> {
        let Task { problem, settings, .. } = self.task;
        let mut rounds = Rounds::new(problem, settings, effort, subproblem.needs_all_cuts);
        rounds.is_awaited = self.has_helpers && self.task.budget.node_limit != Some(1);
        loop {
            let pricing = rounds.pricing(subproblem.lp.has_long_solves());
            let Some(solution) = self.solve(subproblem, pricing == Pricing::Full)? else {
                return Ok(None);
            };
            let missing =
                if pricing == Pricing::Once { self.price(subproblem) } else { Vec::new() };
            watch(&solution, subproblem);
            rounds.note(subproblem.lp.value, solution.is_integer());
            let cuts = self.find_cuts(subproblem, &solution, &mut rounds);
            if cuts.is_empty() || rounds.can_guide() {
                self.seek_tour(subproblem, &solution);
            }
            if !cuts.is_empty() {
                self.meter.enter(Phase::Lp);
                if let Some(patience) = rounds.patience() {
                    self.purge(subproblem, patience, pricing != Pricing::None)?;
                }
                self.extend(subproblem, &missing, &cuts)?;
                continue;
            }
            // The last word is that of all edges. If pricing changes little, the cutting is over.
            let (edges, was_capped) = (subproblem.lp.edges().len(), subproblem.lp.is_capped());
            let Some(solution) = self.solve(subproblem, true)? else { return Ok(None) };
            watch(&solution, subproblem);
            let is_same = subproblem.lp.edges().len() == edges && !was_capped;
            let is_alike = rounds.have_survived_pricing(subproblem.lp.value, self.cutoff());
            if is_same || (is_alike && !solution.is_integer()) {
                return Ok(Some(solution));
            }
        }
    }

    /// The cuts of a round. If the usual ones have stalled or run out, it may turn to slower tiers.
    fn find_cuts(
        &mut self,
        subproblem: &mut Subproblem<'_>,
        solution: &Support,
        rounds: &mut Rounds,
    ) -> Vec<Arc<LpRow>> {
        let mut cuts = Vec::new();
        if !rounds.have_stalled(self.cutoff()) {
            cuts = self.separate(subproblem, solution, rounds.tier);
        }
        let usual_leg = || self.incumbent.usual_leg() as f64;
        while cuts.is_empty() && rounds.escalate(self.cutoff(), usual_leg) {
            cuts = self.separate(subproblem, solution, rounds.tier);
        }
        subproblem.needs_all_cuts |= rounds.has_escalation_paid(self.cutoff());
        cuts
    }

    fn extend(
        &self,
        subproblem: &mut Subproblem<'_>,
        edges: &[Edge],
        cuts: &[Arc<LpRow>],
    ) -> Result<()> {
        let given = self.task.settings.lp;
        if given.caps && !self.model.problem.is_small() {
            subproblem.lp.ease_in(edges, given.first_cap)?;
        } else if !edges.is_empty() {
            subproblem.lp.add_edges(edges)?;
        }
        subproblem.lp.add_rows(cuts)
    }

    /// Prices the last solve, and returns the edges that it lacked.
    fn price(&mut self, subproblem: &mut Subproblem<'_>) -> Vec<Edge> {
        self.meter.enter(Phase::Pricing);
        let multipliers = subproblem.lp.multipliers();
        subproblem.price(multipliers, self.incumbent, self.task.budget).unwrap_or_default()
    }

    fn separate(
        &mut self,
        subproblem: &Subproblem<'_>,
        solution: &Support,
        tier: Tier,
    ) -> Vec<Arc<LpRow>> {
        self.meter.enter(Phase::Separation);
        let rows: Vec<_> = subproblem.lp.rows().cloned().collect();
        let lp = LpSolution::new(self.task, self.model, solution, &self.random).at(subproblem);
        // A plug-in's row is checked against the best tour, which may be this very solution.
        if self.task.host.is_active() {
            solution.tour(self.model).map(|tour| self.incumbent.offer(tour, self.task.budget));
        }
        let lp = LpSolution { columns: subproblem.lp.edges(), rows: &rows, ..lp };
        self.separation.separate(lp, tier, &mut self.meter.stats)
    }

    fn seek_tour(&mut self, subproblem: &mut Subproblem<'_>, solution: &Support) {
        self.meter.enter(Phase::Heuristic);
        self.round(LpSolution::new(self.task, self.model, solution, &self.random).at(subproblem));
        if !self.has_helpers {
            self.keep_pace(subproblem, solution, subproblem.depth > 0);
        }
    }

    /// Lets the improver spend what the LP's work has earned it.
    pub(super) fn keep_pace(
        &mut self,
        subproblem: &mut Subproblem<'_>,
        solution: &Support,
        has_stalled: bool,
    ) {
        let guide = Guide { model: self.model, solution, bound: subproblem.bound, has_stalled };
        self.improver.keep_pace(std::mem::take(&mut subproblem.lp.work), guide, self.task.budget);
    }

    /// Offers the tours that the heuristics make of a solution.
    pub(super) fn round(&self, lp: LpSolution<'_>) {
        let Task { host, budget, .. } = self.task;
        let built_in: (Arc<str>, Box<dyn Heuristic>) =
            ("".into(), Box::new(Rounding(self.incumbent)));
        for (name, heuristic) in std::iter::once(built_in).chain(host.heuristics()) {
            for tour in host.tours_of(&name, heuristic.propose(&lp), self.model.problem) {
                self.incumbent.offer(tour, budget);
            }
        }
    }

    /// Moves idle cuts to the pool. Dear edges leave the LP too, if its duals were just priced.
    pub(super) fn purge(
        &mut self,
        subproblem: &mut Subproblem<'_>,
        patience: u32,
        is_priced: bool,
    ) -> Result<()> {
        self.separation.pool.extend(subproblem.lp.purge_rows(patience)?);
        if is_priced {
            subproblem.lp.purge_edges(self.cutoff() - subproblem.lp.value)?;
        }
        Ok(())
    }

    /// Solves the LP. If `priced`, or if the LP would close the subproblem, it goes on until no
    /// edge is missing. There is no solution if the subproblem is closed or must be abandoned.
    fn solve(
        &mut self,
        subproblem: &mut Subproblem<'_>,
        mut priced: bool,
    ) -> Result<Option<Arc<Support>>> {
        let mut may_cut_off = true;
        while subproblem.bound < self.incumbent.cost() && !self.task.budget.is_spent() {
            self.meter.enter(Phase::Lp);
            let cutoff = if may_cut_off { self.cutoff() } else { f64::INFINITY };
            if priced {
                subproblem.lp.lift_caps()?;
            }
            subproblem.lp.choose_weights(self.task.settings.lp.steepest_edge);
            let status = subproblem.lp.solve(cutoff, self.task.budget)?;
            priced |= status != LpStatus::Optimal || subproblem.lp.value > self.cutoff();
            if priced && subproblem.lp.is_capped() {
                continue;
            }
            let multipliers = match status {
                LpStatus::Optimal if !priced => return Ok(Some(subproblem.lp.solution().into())),
                LpStatus::Optimal | LpStatus::CutOff => Some(subproblem.lp.multipliers()),
                LpStatus::Infeasible => subproblem.lp.ray(
                    1.0 + self.cutoff().abs()
                        + (self.incumbent.floor.max(subproblem.bound) as f64).abs(),
                ),
                LpStatus::Stopped | LpStatus::Failed => None,
            };
            let Some(multipliers) = multipliers else { break };
            self.meter.enter(Phase::Pricing);
            let Some(missing) = subproblem.price(multipliers, self.incumbent, self.task.budget)
            else {
                break;
            };
            if subproblem.bound >= self.incumbent.cost() {
                break;
            }
            self.meter.enter(Phase::Lp);
            match status {
                _ if !missing.is_empty() => subproblem.lp.add_edges(&missing)?,
                LpStatus::Optimal => return Ok(Some(subproblem.lp.solution().into())),
                LpStatus::CutOff => may_cut_off = false,
                _ => break,
            }
        }
        Ok(None)
    }

    /// Writes the root's figures to the statistics.
    pub(super) fn measure_root(&mut self, root: &mut Subproblem<'_>) {
        let stats = &mut self.meter.stats;
        stats.root_bound = Some(root.bound.max(self.incumbent.floor).min(self.incumbent.cost()));
        stats.root_seconds = Some(self.task.budget.seconds());
        stats.note_lp_size(root.lp.size());
    }
}
