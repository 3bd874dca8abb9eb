//! The symmetric problem that an almost symmetric matrix stands for.

use super::{Budget, Cost, DEPOT, Problem, ProblemBuilder, Reversible, Site, Stop, Visit};

/// The margin may be this share of the distance from a stop to its nearest. A search of the mirror
/// must keep every tour that is within the margin of the best, and those soon become very many.
const MAX_MARGIN: f64 = 0.1;

/// A problem in which each leg and its reverse cost the less of the two.
pub(crate) struct Mirror {
    pub(crate) problem: Problem,
    /// No tour costs more than this above what it costs in the mirror, and none costs less.
    pub(crate) margin: Cost,
}

impl Mirror {
    /// `None` unless the problem is a plain matrix whose two halves differ by little more than
    /// rounding. The depot's legs may differ by any amount, as on a path, and then stay as they are.
    pub(crate) fn of(problem: &Problem, budget: &Budget<'_>) -> Option<Self> {
        let stops = problem.stops();
        let is_plain = problem.sites.iter().all(|&site| site == Site::required(1));
        let is_matrix = is_plain && problem.is_tabulated && !problem.has_gaps();
        (is_matrix && problem.reversible == Reversible::Nowhere).then_some(())?;

        let cost = |from, to| problem.cheapest(from, to);
        let others = |first, stop| (first..stops).filter(move |&other| other != stop);
        let nearest = |from| others(1, from).map(|to| cost(from, to).abs()).min();
        let usual = (1..stops).filter_map(nearest).sum::<Cost>() as f64 / stops as f64;
        let margin = |first: Stop| {
            let excess = |from| others(first, from).map(|to| cost(from, to) - cost(to, from)).max();
            (first..stops).filter_map(excess).try_fold(0, |sum, excess| {
                Some(sum + excess.max(0)).filter(|&sum| sum as f64 <= MAX_MARGIN * usual)
            })
        };
        let (first, margin) = [DEPOT, 1].into_iter().find_map(|it| Some((it, margin(it)?)))?;
        let mirrored = |(from, _): Visit, (to, _): Visit| match from.min(to) >= first {
            true => cost(from, to).min(cost(to, from)),
            false => cost(from, to),
        };
        let problem = ProblemBuilder::new(problem.sites.clone()).complete(budget, mirrored)?;
        Some(Self { problem, margin })
    }
}
