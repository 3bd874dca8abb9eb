//! The first tours of a population: each takes legs greedily, in an order that noise blurs, and descends.

use rand::RngExt;
use rustc_hash::FxHashSet;

use crate::solver::heuristics::slot::Slot;
use crate::solver::heuristics::{LocalSearch, Neighbours, patch};
use crate::solver::problem::{Budget, Random, Stop, Tour, Window, seeded};

/// A pair of stops, with the share of good tours that are thought to go from the one to the other.
pub(crate) type Hint = ((Stop, Stop), f64);

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Seeds {
    /// Tours that keep close to the hints, and descend only where they leave them. They are quick to make.
    Rounded,
    /// Good tours, which soon agree.
    Greedy,
    /// Nearly random ones after 2-opt. They take about three times as long, but hold legs that no
    /// greedy tour has, such as the right ones between clusters.
    Random,
    /// Greedy tours that lean to the hints, and descend only where they leave them.
    Varied,
}

impl Seeds {
    /// About what a population of these seeds takes, for each stop of each tour.
    pub(super) fn work(self) -> f64 {
        match self {
            Self::Rounded | Self::Varied => 300.0,
            Self::Greedy => 600.0,
            Self::Random => 1_800.0,
        }
    }

    /// Those of some hints that lie in a window, weak ones for the tour that it was cut from, and sure ones for its links.
    pub(super) fn hints_in(
        Window { originals, numbers, .. }: &Window<'_>,
        hints: &[Hint],
    ) -> Vec<Hint> {
        /// No noise outweighs this share.
        const FIXED: f64 = 1e9;
        let hint = |from: Stop| {
            let to = (from + 1) % originals.len();
            ((from, to), if originals[from].and(originals[to]).is_some() { 0.3 } else { FIXED })
        };
        let inside = |&((a, b), share): &Hint| Some(((numbers[a]?, numbers[b]?), share));
        hints.iter().filter_map(inside).chain((0..originals.len()).map(hint)).collect()
    }

    /// `count` tours, or none if the budget runs out. Each comes with the links that its descent tried.
    pub(super) fn make(
        self,
        neighbours: &Neighbours<'_>,
        hints: &[Hint],
        count: usize,
        random: &mut Random,
        budget: &Budget<'_>,
    ) -> Vec<(Tour, u64)> {
        let problem = neighbours.problem;
        // In usual legs: the noise, and how much shorter a leg seems that all good tours take. Then
        // the links of a chain, and how many of the nearest stops are added to those that moves try.
        let (noise, pull, links, near) = match self {
            Self::Rounded => (3.0, 3.5, 2, 0),
            Self::Greedy | Self::Varied => (6.0, 3.0, 3, 0),
            Self::Random => (20.0, 3.0, 1, 8),
        };
        let sure = hints
            .iter()
            .filter(|&&(_, share)| self == Self::Varied || (self == Self::Rounded && share > 0.99));
        let sure: FxHashSet<_> = sure.map(|&(pair, _)| pair).collect();
        let nearest = |from| {
            neighbours.near[Slot::departure(from)].iter().take(near).map(move |&to| (from, to))
        };
        let pairs = neighbours.pairs(usize::MAX).chain((0..problem.stops()).flat_map(nearest));
        let ranked = |((a, b), share): Hint| {
            let distance = neighbours.distance(Slot::departure(a), Slot::arrival(b));
            let spacing = f32::midpoint(neighbours.spacing[a], neighbours.spacing[b]);
            let scale = spacing + problem.floor(a, b).abs() as f32 / 2.0;
            (distance as f32 - scale * share as f32 * pull, noise * scale, [a as u32, b as u32])
        };
        let pairs: Vec<_> =
            pairs.map(|pair| (pair, 0.0)).chain(hints.iter().copied()).map(ranked).collect();
        let seeds: Vec<u64> = (0..count).map(|_| random.random()).collect();
        let search = || LocalSearch::new(neighbours, &[]).with_chains_of(links);
        let tours = budget.map(count, search, |search, index| {
            let (random, before) = (&mut seeded(seeds[index]), search.work());
            let blurred =
                |&(key, noise, pair): &(f32, f32, _)| (key + noise * random.random::<f32>(), pair);
            let mut order: Vec<_> = pairs.iter().map(blurred).collect();
            radsort::sort_by_key(&mut order, |it| it.0);
            let order: Vec<_> =
                order.into_iter().map(|(_, [a, b])| (a as Stop, b as Stop)).collect();
            let tour = patch(neighbours, &order, |_| false, budget)?;
            search.focus_on(&tour, |a, b| sure.contains(&(a, b)) || sure.contains(&(b, a)));
            // Only kicks change ports that bind, and children inherit them.
            let kicks = if problem.has_binding_ports() { 2 * problem.stops() } else { 0 };
            Some((search.improve(&tour, kicks, random, budget), search.work() - before))
        });
        tours.into_iter().flatten().flatten().collect()
    }
}
