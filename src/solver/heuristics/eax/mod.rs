//! A genetic algorithm with edge assembly crossover (EAX), after Nagata and Kobayashi (2013).
//!
//! A [`Population`] breeds until its tours agree. An [`Evolution`] is a series of them, each of which
//! takes in the best tour so far.

mod child;
mod cycles;
mod entropy;
mod evolution;
mod mating;
mod population;
mod regions;
mod seeds;
#[cfg(test)]
mod tests;

use super::{LocalSearch, Opening};
use crate::solver::parameters::parameters;
use crate::solver::problem::{Event, Problem, Task, Tour, seeded};
pub(crate) use evolution::Evolution;

parameters!(Parameters {
    /// The tours in the first population; half as many again if windows follow it
    first: usize = 20, 2..=10000;
    /// The most tours in any later one, as far as 2 million stops in all allow
    population: usize = 200, 2..=10000;
    /// The method eax ends when this many populations on all stops have found no better tour, one after another
    runs: usize = 3, 1..=10000;
    /// The children that a tour tries in each generation; twice as many in a window
    children: usize = 20, 1..=1000;
    /// A stage ends after this many generations in a row that change under a fifth of the tours
    patience: usize = 5, 1..=10000;
    /// The stops in a window. A problem has windows if it has more than twice as many
    window: usize = 1_000, 4..=2500;
    /// A factor on the share of its work that branch-cut gives to populations; 0 for none
    share: f64 = 1.0, 0.0..=1000.0;
});

/// Whether EAX can serve a problem. Its tours must all have the same stops.
pub(crate) fn suits(problem: &Problem) -> bool {
    !problem.has_optional_stops()
}

/// The `eax` method. `None` if the budget runs out before there is a tour.
pub(crate) fn eax(task: Task<'_>) -> Option<Tour> {
    let Task { problem, settings, budget, .. } = task;
    let Opening { neighbours, tour, .. } = Opening::new(task)?;
    let (mut evolution, mut random) = (Evolution::new(problem, settings.eax), seeded(budget.seed));
    // This is the result if the budget runs out among the first seeds.
    let mut best = LocalSearch::new(&neighbours, &[]).improve(&tour, 0, &mut random, budget);
    while evolution.failures < settings.eax.runs && !budget.is_spent() {
        best = evolution.step(&neighbours, &|| best.clone(), &[], &mut random, budget).tour;
        budget.report(Event::Tour(best.cost()));
    }
    Some(best)
}
