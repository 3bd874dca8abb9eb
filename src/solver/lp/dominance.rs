//! Legs that a best tour can do without, because they pass over the stops of a *chain*.
//!
//! Where a route passes a coin twice, the tour may visit it at either time. So one route stands for
//! very many tours, and the LP evades a cut by telling the same route in another way. Chains choose
//! among those tours: one that could visit a stretch of a chain in one go does so.
//! `docs/formats/proofs.md` gives the rule and why it holds.

use crate::graph::UnionFind;
use crate::proof::Chains;
use crate::solver::parameters::parameters;
use crate::solver::problem::{Budget, Cost, Leg, Problem, Stop, Switch};

parameters!(Parameters {
    /// A maze needs this many coins for chains. Below that they gain little, and a proof with them has format 3
    least_stops: usize = 150, 0..=1000000;
    /// It also needs this share of its coins to lie on the way between their two neighbours in a chain
    least_share: f64 = 0.6, 0.0..=1.0;
});

/// A stop's neighbours are among this many nearest.
const NEAR: usize = 6;

pub(in crate::solver) struct Dominance {
    pub(in crate::solver) chains: Chains,
    price: Cost,
    /// For each stop, the chain that it is an inner stop of, and its place there.
    inner: Vec<Option<[usize; 2]>>,
    /// For each chain and each two neighbours in it, the legs forwards and those backwards.
    links: Vec<Vec<[Vec<Leg>; 2]>>,
}

impl Dominance {
    /// Chains along the corridors, if the problem is worth them.
    pub(in crate::solver) fn find(
        problem: &Problem,
        given: Parameters,
        budget: &Budget<'_>,
    ) -> Option<Self> {
        let is_maze = problem.switch() != Switch::Forbidden && problem.is_undirected();
        (is_maze && problem.stops() > given.least_stops).then_some(())?;
        let stops = ears(problem, &neighbours(problem, budget)?);
        let pairs = stops.iter().flat_map(|chain| chain.windows(2));
        let longest = pairs.map(|pair| problem.cheapest(pair[0], pair[1])).max()?;
        // No leg of a pair is dearer than its cheapest by a switch at both ends.
        let longest = (longest + 2 * problem.switch().price()) as u32;
        let dominance = Self::new(problem, Chains { stops, longest });
        let is_passed = |three: &&[Stop]| {
            let [from, to] = [three[0], three[2]];
            let is_near = problem.at_hand(from, to).is_ok();
            is_near && problem.legs(from, to).iter().any(|&leg| dominance.drops(from, to, leg))
        };
        let passed = dominance.chains.stops.iter().flat_map(|it| it.windows(3)).filter(is_passed);
        (passed.count() as f64 >= given.least_share * problem.stops() as f64).then_some(dominance)
    }

    /// The checker's rule must have accepted the chains, if they come from a file.
    pub(in crate::solver) fn new(problem: &Problem, chains: Chains) -> Self {
        let mut inner = vec![None; problem.stops()];
        for (index, chain) in chains.stops.iter().enumerate() {
            (1..chain.len() - 1).for_each(|at| inner[chain[at]] = Some([index, at]));
        }
        let legs = |[from, to]: [Stop; 2]| {
            let is_short = |leg: &Leg| leg.cost() <= chains.longest.into();
            problem.legs(from, to).iter().copied().filter(is_short).collect()
        };
        let both_ways = |pair: &[Stop]| [[pair[0], pair[1]], [pair[1], pair[0]]].map(legs);
        let links = chains.stops.iter().map(|it| it.windows(2).map(both_ways).collect()).collect();
        Self { chains, price: problem.switch().price(), inner, links }
    }

    /// Whether a chain leads from the one stop to the other, by way of others, for no more than the leg.
    #[inline]
    pub(super) fn drops(&self, from: Stop, to: Stop, leg: Leg) -> bool {
        let chains = [from, to].into_iter().filter_map(|stop| Some(self.inner[stop]?[0]));
        chains
            .filter_map(|chain| Some((chain, self.place(chain, from)?, self.place(chain, to)?)))
            .any(|(chain, from, to)| match &self.links[chain] {
                _ if !(2..=leg.cost()).contains(&(from.abs_diff(to) as Cost)) => false,
                links if from < to => {
                    self.is_no_dearer(links[from..to].iter().map(|it| &it[0]), leg)
                }
                links => self.is_no_dearer(links[to..from].iter().rev().map(|it| &it[1]), leg),
            })
    }

    fn place(&self, chain: usize, stop: Stop) -> Option<usize> {
        let stops = &self.chains.stops[chain];
        let inner = self.inner[stop].filter(|it| it[0] == chain).map(|it| it[1]);
        inner.or_else(|| [0, stops.len() - 1].into_iter().find(|&at| stops[at] == stop))
    }

    /// Whether one leg of each link, with the switches between them, can replace a leg.
    fn is_no_dearer<'a>(&self, links: impl Iterator<Item = &'a Vec<Leg>>, leg: Leg) -> bool {
        // Each arrival's port and cost.
        let (mut arrivals, mut next) = (vec![(leg.leave, 0)], Vec::new());
        let cost_at = |arrivals: &[(_, Cost)], port| {
            arrivals.iter().map(|it| it.1 + self.price * Cost::from(it.0 != port)).min()
        };
        for legs in links {
            let take = |it: &Leg| Some((it.enter, cost_at(&arrivals, it.leave)? + it.cost()));
            next.extend(legs.iter().filter_map(take).filter(|it| it.1 <= leg.cost()));
            if next.is_empty() {
                return false;
            }
            arrivals.clear();
            arrivals.append(&mut next);
        }
        cost_at(&arrivals, leg.enter).is_some_and(|cost| cost <= leg.cost())
    }
}

/// The pairs of near stops that have none between them, the nearest first.
fn neighbours(problem: &Problem, budget: &Budget<'_>) -> Option<Vec<(Cost, Stop, Stop)>> {
    let around = |(): &mut (), index: usize| {
        let (from, near) = (index + 1, problem.nearest(index + 1, NEAR, &|_, _| true));
        let is_direct = |&&(cost, to): &&(Cost, Stop)| {
            near.iter().all(|&(first, via)| via == to || first + problem.floor(via, to) > cost)
        };
        let pairs =
            near.iter().filter(is_direct).map(|&(cost, to)| (cost, from.min(to), from.max(to)));
        pairs.collect::<Vec<_>>()
    };
    let mut pairs = budget.map(problem.stops() - 1, || (), around)?.concat();
    pairs.sort_unstable();
    pairs.dedup();
    Some(pairs)
}

/// Paths of neighbours, the longest first. Each goes on at both ends to a stop of an earlier one, if it can.
fn ears(problem: &Problem, pairs: &[(Cost, Stop, Stop)]) -> Vec<Vec<Stop>> {
    let mut parts = UnionFind::new(problem.stops());
    let [mut joined, mut others] = [(); 2].map(|()| vec![Vec::new(); problem.stops()]);
    for &(_, a, b) in pairs {
        let is_joined = joined[a].len() < 2 && joined[b].len() < 2 && parts.join(a, b);
        let lists = if is_joined { &mut joined } else { &mut others };
        lists[a].push(b);
        lists[b].push(a);
    }
    let path_from = |first| {
        let next = |&(before, stop): &(Stop, Stop)| {
            joined[stop].iter().find(|&&next| next != before).map(|&next| (stop, next))
        };
        std::iter::successors(Some((first, first)), next).map(|it| it.1).collect::<Vec<_>>()
    };
    let paths = (1..problem.stops()).filter(|&stop| joined[stop].len() < 2).map(path_from);
    let mut paths: Vec<_> = paths.filter(|path| path.first() <= path.last()).collect();
    paths.sort_by_key(|path| std::cmp::Reverse(path.len()));
    let mut is_earlier = vec![false; problem.stops()];
    for path in &mut paths {
        for _ in 0..2 {
            let is_free = |&&stop: &&Stop| is_earlier[stop] && stop != path[0];
            path.extend(others[path[path.len() - 1]].iter().find(is_free));
            path.reverse();
        }
        path.iter().for_each(|&stop| is_earlier[stop] = true);
    }
    paths.retain(|path| path.len() > 2);
    paths
}
