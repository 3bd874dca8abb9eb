//! Short local searches along the edges of the LP's solution. Their share of the work falls while
//! they find nothing.

use super::Guide;
use crate::solver::heuristics::{LocalSearch, crossover};
use crate::solver::incumbent::Incumbent;
use crate::solver::problem::{Budget, Random, Settings, Stop};

/// A link of the local search takes about as long as this much of the LP's work.
const LINK: f64 = 1.2;
/// About what a short search takes for each stop. An easy problem ends before it has earned one.
const SEARCH: f64 = 300.0;

#[derive(Default)]
pub(super) struct Guided {
    /// The work that may be spent, in the LP's units.
    credit: f64,
    /// Searches since the last that found a better tour.
    failures: u32,
    searches: u32,
}

impl Guided {
    /// Whether the next search is due.
    pub(super) fn earn(&mut self, lp_work: u64, guide: Guide<'_>, settings: &Settings) -> bool {
        let (problem, given) = (guide.model.problem, settings.heuristic);
        // The larger the problem, the more of its gap is the tour's fault.
        let most = given.share + (problem.stops() as f64 / 10_000.0).powi(2).min(1.0);
        // Where ports bind, the LP's rows are long, so that a unit of its work takes longer.
        let most = if problem.has_binding_ports() { 4.0 * most } else { most };
        let share = (most / (1.0 + f64::from(self.failures) / 4.0)).max(given.least_share);
        self.credit += share * lp_work as f64;
        self.credit > SEARCH * problem.stops() as f64
    }

    /// It begins at the solution or at the incumbent in turn, and moves where the solution does not
    /// bear that tour out. The incumbent takes over the places where the result is better.
    pub(super) fn search(
        &mut self,
        incumbent: &Incumbent<'_>,
        Guide { model, solution, .. }: Guide<'_>,
        random: &mut Random,
        budget: &Budget<'_>,
    ) {
        let Incumbent { neighbours, settings, .. } = incumbent;
        let Some((followed, mut hints)) = incumbent.follow(model, solution, budget) else { return };
        let best = incumbent.tour();
        hints.extend(best.legs().map(|(from, to, _)| (from, to)));
        self.searches += 1;
        let from_best = self.searches.is_multiple_of(2) && best.cost() < followed.cost();
        let start = if from_best { &best } else { &followed };
        let is_whole = |a: Stop, b: Stop| {
            let at = solution.pairs.binary_search_by_key(&(a.min(b), a.max(b)), |it| (it.0, it.1));
            at.is_ok_and(|at| solution.pairs[at].2 > 0.99)
        };
        let mut search = LocalSearch::new(neighbours, &hints);
        let each = settings.heuristic.kicks * f64::from(self.searches).sqrt().min(8.0);
        let kicks = each * search.focus_on(start, is_whole) as f64;
        let tour =
            search.improve(start, settings.local_search.scale(kicks as usize), random, budget);
        let tour = crossover(neighbours, &incumbent.tour(), &tour, budget);
        self.credit -= LINK * search.work() as f64;
        self.failures = if incumbent.offer(tour, budget) { 0 } else { self.failures + 1 };
    }
}
