//! The search for better tours beside the LP. It is paced by the LP's work and not by the clock, so
//! that a run repeats.

mod breeding;
mod guided;

use super::heuristics::eax;
use super::incumbent::Incumbent;
use super::lp::{Model, Support};
use crate::solver::problem::{Budget, Cost, Random, Task};
use breeding::Breeding;
use guided::Guided;

/// Whether branch-and-cut gets its tours from populations. Children inherit ports, so where those
/// bind the local search does better.
pub(super) fn breeds(Task { problem, settings, .. }: Task<'_>) -> bool {
    eax::suits(problem) && !problem.has_binding_ports() && settings.eax.share > 0.0
}

/// What the LP has come to.
#[derive(Clone, Copy)]
pub(super) struct Guide<'a> {
    pub(super) model: &'a Model<'a>,
    pub(super) solution: &'a Support,
    pub(super) bound: Cost,
    /// Whether the cuts at the root have failed to close the gap.
    pub(super) has_stalled: bool,
}

/// One thread's share of the search.
pub(super) struct Improver<'a> {
    incumbent: &'a Incumbent<'a>,
    random: Random,
    search: Search,
}

enum Search {
    None,
    Breeding(Breeding),
    Guided(Guided),
}

impl<'a> Improver<'a> {
    pub(super) fn new(task: Task<'_>, incumbent: &'a Incumbent<'a>, random: Random) -> Self {
        let search = if !task.settings.heuristic.guided {
            Search::None
        } else if breeds(task) {
            Search::Breeding(Breeding::new(task))
        } else {
            Search::Guided(Guided::default())
        };
        Self { incumbent, random, search }
    }

    /// Takes in more of the LP's work, and searches if that has earned it.
    pub(super) fn keep_pace(&mut self, lp_work: u64, guide: Guide<'_>, budget: &Budget<'_>) {
        let mut is_due = self.earn(lp_work, guide);
        while is_due && !budget.is_spent() {
            self.search(guide, budget);
            is_due = matches!(self.search, Search::Breeding(_)) && self.earn(0, guide);
        }
    }

    fn earn(&mut self, lp_work: u64, guide: Guide<'_>) -> bool {
        match &mut self.search {
            Search::None => false,
            Search::Breeding(breeding) => breeding.earn(lp_work, guide, self.incumbent),
            Search::Guided(guided) => guided.earn(lp_work, guide, self.incumbent.settings),
        }
    }

    /// One search on this thread, whose result goes to the incumbent.
    pub(super) fn search(&mut self, guide: Guide<'_>, budget: &Budget<'_>) {
        let Self { incumbent, random, search } = self;
        let budget = &Budget { threads: 1, ..budget.clone() };
        match search {
            _ if budget.is_spent() => {}
            Search::None => {}
            Search::Breeding(breeding) => breeding.search(incumbent, guide, random, budget),
            Search::Guided(guided) => guided.search(incumbent, guide, random, budget),
        }
    }
}
