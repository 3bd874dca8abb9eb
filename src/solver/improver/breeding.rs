//! Populations of growing size, seeded along the LP's solution. The next one comes soon if the last
//! has closed more of the gap than the LP has since, and ever later if none gains.

use super::Guide;
use crate::solver::heuristics::eax::{Population, Seeds};
use crate::solver::incumbent::Incumbent;
use crate::solver::problem::{Budget, Cost, Random, Task};
use crate::solver::tree::search_among;

/// A unit of the LP's work takes about as long as this much of a population's.
const LP_WORK: f64 = 3.0;
/// What a first population takes for each stop of each tour, in the LP's units.
const FIRST_WORK: f64 = 100.0;
/// Up to about this many ends, the LP's work is true to its time.
const DENSE_ENDS: f64 = 4_000.0;
const MAX_SIZE: usize = 200;

pub(super) struct Breeding {
    /// Of the next population.
    size: usize,
    seeds: Seeds,
    work: f64,
    /// The LP's work since the last one.
    lp_work: f64,
    /// What the last one gained, and the bound at that time.
    last: Option<(Cost, Cost)>,
    /// How many in a row have gained nothing.
    failures: i32,
}

impl Breeding {
    pub(super) fn new(Task { problem, settings, .. }: Task<'_>) -> Self {
        let size = settings.eax.first;
        let work = FIRST_WORK * (size * problem.stops()) as f64;
        Self { size, seeds: Seeds::Rounded, work, lp_work: 0.0, last: None, failures: 0 }
    }

    /// Whether the next population is due.
    pub(super) fn earn(
        &mut self,
        lp_work: u64,
        guide: Guide<'_>,
        incumbent: &Incumbent<'_>,
    ) -> bool {
        let gap = incumbent.cost().saturating_sub(guide.bound);
        // The smaller the problem, the likelier it is that the LP finds the best tour by itself.
        let usual = (4_000.0 / guide.model.problem.stops() as f64).clamp(1.0, 5.0);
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
        self.lp_work += incumbent.settings.eax.share * sparsity * lp_work as f64;
        self.lp_work >= wait * self.work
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
        let mut population =
            Population::new(&incumbent.neighbours, incumbent.settings.eax, self.size);
        let best = incumbent.tour();
        let cost = incumbent.cost();
        let tour = population.evolve(best, (self.seeds, &hints), random, budget);
        incumbent.offer(tour, budget);
        if budget.is_spent() {
            return;
        }
        // An easy problem ends after the first population, and need not pay for this. Among many
        // legs, the search would be as hard as the whole.
        if self.last.is_some() && 2 * population.union.len() < 3 * model.problem.stops() {
            search_among(model, incumbent, &population.union, budget);
        }
        let gain = cost - incumbent.cost();
        self.last = Some((gain, bound));
        self.failures = if gain > 0 { 0 } else { self.failures + 1 };
        (self.work, self.lp_work) = (population.work as f64 / LP_WORK, 0.0);
        // After the first, greedy seeds and random ones take turns. Each row ends with a factor on the work.
        let (seeds, growth, work) = match self.seeds {
            Seeds::Rounded => (Seeds::Greedy, 3, 6.0),
            Seeds::Greedy => (Seeds::Random, 1, 3.0),
            Seeds::Random => (Seeds::Greedy, 2, 0.7),
        };
        (self.seeds, self.size) = (seeds, (growth * self.size).min(MAX_SIZE.max(self.size)));
        self.work *= work;
    }
}
