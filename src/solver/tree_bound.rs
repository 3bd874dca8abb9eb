//! The exact bound from a spanning tree over all legs, under any prices on their ends.
//!
//! Without the depot a tour is a spanning tree. A first tree over some legs gives each stop a level:
//! the dearest leg on its path to a hub. A leg can improve the tree only if it is below the level of
//! one of its stops, which tells how far to look.

use crate::graph::{Dendrogram, UnionFind};
use crate::proof::{Certificate, Step, Tree, UNIT};
use crate::solver::problem::{Budget, Cost, DEPOT, End, Ends, Leg, Problem, Stop, Switch};

/// A weight in units of 1 / [`UNIT`], and two stops.
type Branch = (i64, Stop, Stop);

const SCALE: i64 = UNIT as i64;

pub(crate) struct TreeBound<'a> {
    problem: &'a Problem,
    ends: &'a Ends,
    /// For each end, what is taken off the cost of its legs.
    prices: Vec<i64>,
    /// The tree of all stops but the depot, the lightest branch first.
    branches: Vec<Branch>,
}

impl<'a> TreeBound<'a> {
    /// Every stop must be required. The first tree is sought among `pairs`. `None` if the budget runs out.
    pub(crate) fn new(
        problem: &'a Problem,
        ends: &'a Ends,
        price: impl Fn(End) -> f32,
        pairs: &[(Stop, Stop)],
        budget: &Budget<'_>,
    ) -> Option<Self> {
        let prices =
            (0..ends.count() as End).map(|end| (f64::from(price(end)) * UNIT as f64) as i64);
        let mut tree = Self { problem, ends, prices: prices.collect(), branches: Vec::new() };
        tree.branches =
            pairs.iter().map(|&(a, b)| tree.branch(a, b, &problem.legs(a, b))).collect();
        tree.connect(budget)?;
        tree.centre();
        let mut forest = tree.prune();
        let levels = tree.levels(&forest);
        let reach = |stop: Stop| {
            let dearest = ends.of(stop).map(|end| tree.prices[end as usize]).max().unwrap_or(0);
            (dearest + levels[stop].max(0)).div_euclid(SCALE) + 1
        };
        let reach: Vec<_> = (0..problem.stops()).map(reach).collect();

        problem.pairs_in_reach(&reach, budget, |from, to, legs| {
            let branch = tree.branch(from, to, legs);
            if from != DEPOT
                && to != DEPOT
                && branch.0 < levels[from].max(levels[to])
                && Some(branch.0) < forest.bottleneck(from, to)
            {
                tree.branches.push(branch);
            }
            if tree.branches.len() > 3 * problem.stops() {
                forest = tree.prune();
            }
            Some(())
        })?;
        tree.prune();
        Some(tree)
    }

    fn branch(&self, from: Stop, to: Stop, legs: &[Leg]) -> Branch {
        let weight = |leg: &Leg| {
            let ends = [self.ends.departure(from, leg.leave), self.ends.arrival(to, leg.enter)];
            leg.cost() * SCALE - self.prices[ends[0] as usize] - self.prices[ends[1] as usize]
        };
        (legs.iter().map(weight).min().expect("two stops have a leg"), from, to)
    }

    /// Adds a branch out of every part but the largest, until one part is left.
    fn connect(&mut self, budget: &Budget<'_>) -> Option<()> {
        let stops = self.problem.stops();
        let mut parts = UnionFind::new(stops);
        self.branches.iter().for_each(|&(_, a, b)| _ = parts.join(a, b));
        loop {
            let part_of: Vec<_> = (0..stops).map(|stop| parts.find(stop)).collect();
            let sets = parts.sets();
            let mut sets: Vec<_> = sets.iter().filter(|set| set[0] != DEPOT).collect();
            sets.sort_by_key(|set| set.len());
            if sets.pop().is_none() || sets.is_empty() {
                return Some(());
            }
            for from in sets.iter().map(|set| set[0]) {
                let (_, to) =
                    self.problem.nearest(from, 1, &|to, _| part_of[to] != part_of[from])[0];
                self.branches.push(self.branch(from, to, &self.problem.legs(from, to)));
                parts.join(from, to);
                (!budget.is_spent()).then_some(())?;
            }
        }
    }

    /// Shifts all prices alike, which changes no bound, so that the usual level is 0. The search for
    /// better branches is then narrowest.
    fn centre(&mut self) {
        let forest = self.prune();
        let mut levels = self.levels(&forest);
        let middle = levels.len() / 2;
        let shift = *levels.select_nth_unstable(middle).1 / 2;
        self.prices.iter_mut().for_each(|price| *price += shift);
        self.branches.iter_mut().for_each(|branch| branch.0 -= 2 * shift);
    }

    /// Keeps only the branches of the lightest forest.
    fn prune(&mut self) -> Dendrogram<i64> {
        let mut forest = Dendrogram::new(self.problem.stops());
        self.branches.sort_unstable();
        self.branches.retain(|&(weight, a, b)| forest.join(a, b, weight));
        forest
    }

    fn levels(&self, forest: &Dendrogram<i64>) -> Vec<i64> {
        let stops = self.problem.stops();
        let (hub, lowest) = (
            forest.hub(1..stops).unwrap_or(DEPOT),
            self.branches.first().map_or(0, |branch| branch.0),
        );
        (0..stops).map(|stop| forest.bottleneck(hub, stop).unwrap_or(lowest)).collect()
    }

    pub(crate) fn pairs(&self) -> impl Iterator<Item = (Stop, Stop)> {
        self.branches.iter().map(|&(_, a, b)| (a, b))
    }

    /// The lightest leg out of the depot to each stop, or into it from each.
    fn depot_branches(&self, is_out: bool) -> impl Iterator<Item = Branch> {
        let pairs = (1..self.problem.stops())
            .map(move |stop| if is_out { (DEPOT, stop) } else { (stop, DEPOT) });
        pairs.map(|(from, to)| self.branch(from, to, &self.problem.legs(from, to)))
    }

    fn depot_weights(&self) -> impl Iterator<Item = i64> {
        [true, false]
            .into_iter()
            .filter_map(|is_out| self.depot_branches(is_out).map(|branch| branch.0).min())
    }

    /// The tree, the depot's two legs, and at each stop the least that a pass pays back.
    pub(crate) fn bound(&self) -> Cost {
        let Self { problem, ends, prices, branches } = self;
        let pass = |stop| {
            let ports = || 0..problem.ports(stop);
            let arrival = |port| prices[ends.arrival(stop, port) as usize];
            let departure = |port| prices[ends.departure(stop, port) as usize];
            let straight = ports().map(|port| arrival(port) + departure(port)).min();
            let switched = match (
                problem.switch(),
                ports().map(arrival).min(),
                ports().map(departure).min(),
            ) {
                (Switch::Price(price), Some(arrival), Some(departure)) => {
                    Some(arrival + departure + price * SCALE)
                }
                _ => None,
            };
            straight.into_iter().chain(switched).min()
        };
        let weights = branches.iter().map(|branch| branch.0).chain(self.depot_weights());
        let value: i128 =
            weights.chain((0..problem.stops()).filter_map(pass)).map(i128::from).sum();
        (value + UNIT - 1).div_euclid(UNIT) as Cost
    }

    /// Where no end has a price: the cheapest tree with the depot in it, and the cheapest last leg.
    pub(super) fn with_depot(mut self) -> Cost {
        let Self { problem, .. } = self;
        // A path that may begin anywhere would hang every stop on the depot, for nothing.
        if problem.stops() > 1 && (1..problem.stops()).all(|to| problem.cheapest(DEPOT, to) == 0) {
            return self.bound();
        }
        let last = (1..problem.stops()).map(|stop| problem.cheapest(stop, DEPOT)).min();
        let first: Vec<_> = self.depot_branches(true).collect();
        self.branches.extend(first);
        self.prune();

        let cost = |&(_, a, b): &Branch| problem.cheapest(a, b);
        self.branches.iter().map(cost).sum::<Cost>()
            + last.unwrap_or(problem.cheapest(DEPOT, DEPOT))
    }

    /// The proof of [`TreeBound::bound`], which numbers ends as if nothing were folded.
    pub(crate) fn certificate(&mut self) -> Certificate {
        let (bound, forest) = (self.bound(), self.prune());
        let Self { problem, ends, .. } = *self;
        let of_stop = |stop| {
            let ports = 0..problem.ports(stop);
            let arrivals = ports.clone().map(move |port| ends.arrival(stop, port));
            arrivals.chain(ports.map(move |port| ends.departure(stop, port)))
        };
        let prices =
            (0..problem.stops()).flat_map(of_stop).map(|end| self.prices[end as usize]).collect();
        let mut levels = self.levels(&forest);
        levels[DEPOT] = self.depot_weights().max().unwrap_or(0);
        Certificate { bound, steps: vec![Step::Tree(Tree { prices, levels })] }
    }
}
