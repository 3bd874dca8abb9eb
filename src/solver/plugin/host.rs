//! Calls the plug-ins of one run, and checks all that they return.

use std::collections::VecDeque;
use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Instant;

use super::guard::Guarded;
use super::named::{Name, Named, Plugins};
use super::row::{Form, Sum};
use super::translate::{Refusal, Translator};
use super::{
    Brancher, Constraint, Heuristic, Legend, LpSolution, Proposal, Proposed, Row, Separator, Tour,
};
use crate::error::{Error, Result};
use crate::proof::RowRules;
use crate::solver::cuts::{MIN_VIOLATION, Pool};
use crate::solver::incumbent::lock;
use crate::solver::lp::{LpRow, Marks};
use crate::solver::problem::{self, Cost, Event, Problem, Reversible, Stats};

/// Each better tour is checked against so many of the latest rows.
const KEPT_ROWS: usize = 2_000;
/// A message shows at most this much of a row or a tour.
const SHOWN: usize = 300;

#[derive(Default)]
pub(crate) struct Host {
    plugins: Plugins,
    translator: Translator,
    state: Mutex<State>,
    /// Set once a plug-in has failed, or the search must begin again without folding.
    pub(crate) halt: Arc<AtomicBool>,
}

#[derive(Default)]
struct State {
    stats: Stats,
    failure: Option<Error>,
    /// Whether some row has told a leg from its reverse.
    tells_directions: bool,
    /// The best tour that counts, with its cost.
    best: Option<(Cost, Tour)>,
    /// The latest rows that every tour that counts should obey.
    claims: VecDeque<(Name, Sum)>,
    /// The rows of vetoes that no LP has seen yet.
    vetoes: Vec<(Name, Vec<Row>)>,
}

impl Host {
    /// `is_recorded` says that the search is for a proof or a checkpoint.
    pub(crate) fn new(
        plugins: Plugins,
        legend: Legend,
        rules: RowRules,
        is_recorded: bool,
    ) -> Self {
        Self { plugins, translator: Translator::new(legend, rules, is_recorded), ..Self::default() }
    }

    /// For a run without plug-ins.
    pub(crate) fn none() -> &'static Self {
        static NONE: LazyLock<Host> = LazyLock::new(Host::default);
        &NONE
    }

    pub(crate) fn is_active(&self) -> bool {
        !self.plugins.is_empty()
    }

    pub(in crate::solver) fn takes_general_rows(&self) -> bool {
        self.is_active() && !self.translator.is_recorded
    }

    pub(crate) fn legend(&self) -> &Legend {
        &self.translator.legend
    }

    /// The plug-ins' figures, or the first failure of one.
    pub(crate) fn conclude(&self) -> Result<Stats> {
        let state = lock(&self.state);
        state.failure.clone().map_or_else(|| Ok(state.stats.clone()), Err)
    }

    pub(super) fn fail(&self, name: &str, why: impl Display) {
        self.end_with(Error::plugin(name, why, None));
    }

    pub(super) fn end_with(&self, error: Error) {
        let mut state = lock(&self.state);
        state.failure.get_or_insert(error);
        self.halt.store(true, Ordering::Relaxed);
    }

    pub(super) fn has_failed(&self) -> bool {
        lock(&self.state).failure.is_some()
    }

    pub(super) fn time(&self, name: &str, since: Instant) {
        lock(&self.state).stats.time_plugin(name, since);
    }

    /// The most that a model may fold.
    pub(in crate::solver) fn most_folding(&self) -> Reversible {
        if lock(&self.state).tells_directions {
            Reversible::Nowhere
        } else if self.is_active() && self.legend().has_two_sided_depot() {
            Reversible::BetweenStops
        } else {
            Reversible::Everywhere
        }
    }

    /// Whether a search was halted only so that it begins again without folding. That one may then run.
    pub(in crate::solver) fn takes_up_directions(&self) -> bool {
        !self.has_failed() && self.halt.swap(false, Ordering::Relaxed)
    }

    fn guard<'a, P: ?Sized>(
        &'a self,
        plugins: &'a Named<P>,
    ) -> impl Iterator<Item = (Name, Guarded<'a, P>)> {
        plugins.iter().map(|(name, plugin)| (name.clone(), Guarded { host: self, name, plugin }))
    }

    /// The separators, and the constraints as separators.
    pub(in crate::solver) fn separators(
        &self,
    ) -> impl Iterator<Item = (Name, Box<dyn Separator + '_>)> {
        let constraints =
            self.guard(&self.plugins.constraints).map(|(name, it)| (name, Box::new(it) as _));
        constraints
            .chain(self.guard(&self.plugins.separators).map(|(name, it)| (name, Box::new(it) as _)))
    }

    pub(in crate::solver) fn branchers(
        &self,
    ) -> impl Iterator<Item = (Name, Box<dyn Brancher + '_>)> {
        self.guard(&self.plugins.branchers).map(|(name, it)| (name, Box::new(it) as _))
    }

    pub(in crate::solver) fn heuristics(
        &self,
    ) -> impl Iterator<Item = (Name, Box<dyn Heuristic + '_>)> {
        self.guard(&self.plugins.heuristics).map(|(name, it)| (name, Box::new(it) as _))
    }

    /// Whether an event is true of the constrained problem. The local search reports any tour.
    pub(crate) fn admits(&self, event: Event) -> bool {
        let Event::Tour(cost) = event else { return true };
        self.plugins.constraints.is_empty()
            || lock(&self.state).best.as_ref().is_some_and(|best| best.0 == cost)
    }

    /// The tour, which is marked as vetoed if it does not count.
    pub(crate) fn vet(&self, problem: &Problem, tour: problem::Tour) -> problem::Tour {
        if !self.is_active() || tour.cost() >= problem.ceiling() {
            return tour;
        }
        let seen = Tour::new(self.legend(), problem, &tour);
        let vetoes = self.vetoes_of(&seen);
        let mut state = lock(&self.state);
        if !vetoes.is_empty() || (state.failure.is_some() && problem.has_gaps()) {
            state.vetoes.extend(vetoes);
            return tour.vetoed(problem);
        }
        let broken = state.claims.iter().find(|claim| !claim.1.holds_for(&seen)).cloned();
        if state.best.as_ref().is_none_or(|best| tour.cost() < best.0) {
            state.best = Some((tour.cost(), seen.clone()));
        }
        drop(state);
        broken.inspect(|(name, sum)| self.fail(name, removes(sum, &seen)));
        tour
    }

    fn vetoes_of(&self, tour: &Tour) -> Vec<(Name, Vec<Row>)> {
        let veto = |(name, constraint): (Name, Guarded<'_, dyn Constraint + Send + Sync>)| {
            let rows = constraint.call(|constraint| constraint.check(tour));
            let first = rows.first()?;
            if let Some(why) = rows.iter().find_map(|row| self.translator.flaw(row)) {
                self.fail(&name, why);
            } else if rows.iter().all(|row| row.holds_for(tour)) {
                let (order, row) = (shorten(format_args!("{:?}", tour.order())), shorten(first));
                self.fail(
                    &name,
                    format_args!("vetoed the tour {order} without a violated row: it obeys {row}"),
                );
            }
            Some((name, rows))
        };
        self.guard(&self.plugins.constraints).filter_map(veto).collect()
    }

    /// The rows of vetoes that the solution violates. The others go to the pool. If the solution is
    /// a tour that is vetoed, there is at least one.
    pub(in crate::solver) fn enforce(
        &self,
        lp: LpSolution<'_>,
        pool: &Pool,
        marks: &mut Marks,
    ) -> Vec<Arc<LpRow>> {
        if self.plugins.constraints.is_empty() {
            return Vec::new();
        }
        let tour =
            lp.support.tour(lp.model).map(|it| Tour::new(self.legend(), lp.model.problem, &it));
        let mut vetoes = tour.map_or(Vec::new(), |tour| self.vetoes_of(&tour));
        let objector = vetoes.first().map(|veto| veto.0.clone());
        vetoes.append(&mut lock(&self.state).vetoes);
        let rows = vetoes.into_iter().flat_map(|(name, rows)| self.rows_of(&name, Ok(rows), lp));
        let (mut violated, others): (Vec<_>, Vec<_>) =
            rows.partition(|row| lp.support.violation(row, marks) > MIN_VIOLATION);
        pool.extend(others);
        // Rounding to whole coefficients may have weakened a row so much that it lets the tour by.
        if let Some(name) = objector.filter(|_| violated.is_empty() && !lp.budget.is_spent()) {
            violated.push(LpRow::not_this_tour(lp.model, lp.support).found_by(&name).into());
        }
        violated
    }

    /// A separator's rows in the model's terms.
    pub(in crate::solver) fn rows_of(
        &self,
        name: &Name,
        rows: super::Result<Vec<Row>>,
        lp: LpSolution<'_>,
    ) -> Vec<Arc<LpRow>> {
        let row = |row: Row| {
            if let Form::Sum(sum) = &row.0
                && self.translator.flaw(&row).is_none()
            {
                self.claim(name, sum);
            }
            Some(Arc::new(self.translate(name, row, lp)?.found_by(name)))
        };
        rows.into_iter().flatten().filter_map(row).collect()
    }

    fn claim(&self, name: &Name, sum: &Sum) {
        let mut state = lock(&self.state);
        if state.claims.len() == KEPT_ROWS {
            state.claims.pop_front();
        }
        state.claims.push_back((name.clone(), sum.clone()));
        let why = state
            .best
            .as_ref()
            .filter(|best| !sum.holds_for(&best.1))
            .map(|best| removes(sum, &best.1));
        drop(state);
        why.inspect(|why| self.fail(name, why));
    }

    fn translate(&self, name: &str, row: Row, lp: LpSolution<'_>) -> Option<LpRow> {
        match self.translator.translate(row, lp) {
            Ok(row) => return Some(row),
            Err(Refusal::Flaw(why)) => self.fail(name, why),
            Err(Refusal::Directed) => {
                lock(&self.state).tells_directions = true;
                self.halt.store(true, Ordering::Relaxed);
            }
        }
        None
    }

    /// The rows of a brancher's own split. `None` if the run is halted.
    pub(in crate::solver) fn split(
        &self,
        name: &str,
        rows: [Row; 2],
        lp: LpSolution<'_>,
    ) -> Option<[Arc<LpRow>; 2]> {
        let both = format!("{} or {}", shorten(&rows[0]), shorten(&rows[1]));
        let best = lock(&self.state).best.clone();
        let lost = best.filter(|(_, tour)| !rows.iter().any(|row| row.holds_for(tour)));
        let [first, second] = rows.map(|row| self.translate(name, row, lp));
        let rows = [first?, second?];
        let mut marks = Marks::new(lp.model);
        if let Some((_, tour)) = lost {
            let order = shorten(format_args!("{:?}", tour.order()));
            self.fail(name, format_args!("split into {both}, which removes the best tour {order}"));
        } else if rows.iter().any(|row| lp.support.violation(row, &mut marks) < 1e-6) {
            self.fail(
                name,
                format_args!("split into {both}, but the LP's solution obeys one of them"),
            );
        }
        (!self.has_failed()).then(|| rows.map(|row| Arc::new(row.into_branch())))
    }

    /// A heuristic's tours in the problem's terms.
    pub(in crate::solver) fn tours_of(
        &self,
        name: &str,
        proposal: super::Result<Option<Proposal>>,
        problem: &Problem,
    ) -> Vec<problem::Tour> {
        match proposal.ok().flatten().map(|proposal| proposal.0) {
            None => Vec::new(),
            Some(Proposed::Built(tours)) => tours,
            Some(Proposed::Order(order)) => {
                let fail =
                    |why| self.fail(name, format_args!("proposed an order that is no tour: {why}"));
                self.legend().tour_of(problem, &order).map_err(fail).into_iter().collect()
            }
        }
    }
}

fn removes(sum: &Sum, tour: &Tour) -> String {
    let order = shorten(format_args!("{:?}", tour.order()));
    format!("gave the row {}, which removes the best tour {order}", shorten(sum))
}

pub(super) fn shorten(text: impl Display) -> String {
    let text = text.to_string();
    if text.len() <= SHOWN {
        text
    } else {
        format!("{}...{}", &text[..SHOWN - 50], &text[text.len() - 50..])
    }
}
