//! Candidate dominoes for combs, from merging stops into clusters that little crosses.
//!
//! A domino is two disjoint sets A and B. Its slack, cross(A + B) + between(A, B) - 3, is half of
//! what the subtour cuts of A, B and A + B have to spare.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use rand::RngExt;

use crate::graph::Lists;
use crate::solver::lp::{Model, Support};
use crate::solver::problem::Random;

/// No cluster is grown that more than this crosses.
const MAX_CROSSING: f64 = 3.1;

/// An entry of the queue has a key, and then two clusters in this many bits each.
const BITS: u32 = 20;

/// A forest of merges. The first clusters are the single stops.
#[derive(Clone)]
pub(in crate::solver) struct Clusters {
    stops: usize,
    /// For each merged cluster, its two parts.
    parts: Vec<[usize; 2]>,
    /// How many stops each cluster holds.
    pub(in crate::solver) sizes: Vec<usize>,
    pub(in crate::solver) crossings: Vec<f64>,
    /// For each cluster, the least that one of its stops is left out.
    skips: Vec<f64>,
}

/// All the edges between two clusters.
#[derive(Clone, Copy, Default)]
pub(super) struct Bundle {
    pub(super) other: usize,
    pub(super) weight: f64,
    pub(super) label: usize,
}

impl Clusters {
    pub(in crate::solver) fn members(&self, cluster: usize) -> Vec<usize> {
        let (mut members, mut at) = (Vec::with_capacity(self.sizes[cluster]), 0);
        members.push(cluster);
        while let Some(&cluster) = members.get(at) {
            match cluster.checked_sub(self.stops).map(|merged| self.parts[merged]) {
                Some([first, second]) => {
                    members[at] = first;
                    members.push(second);
                }
                None => at += 1,
            }
        }
        members.sort_unstable();
        members
    }

    /// Tells of the domino that a bundle of cluster `a` is the middle of. Returns what would cross
    /// its two halves together, unless they hold all stops.
    #[inline]
    fn report(&self, a: usize, bundle: &Bundle, watcher: &mut impl Watcher) -> Option<f64> {
        let (b, size) = (bundle.other, self.sizes[a] + self.sizes[bundle.other]);
        (size < self.stops).then_some(())?;
        let crossing = self.crossings[a] + self.crossings[b] - 2.0 * bundle.weight;
        let skips = 2.0 * (self.skips[a] + self.skips[b]);
        watcher.domino([a, b], size, crossing + bundle.weight + skips - 3.0, bundle.label);
        Some((crossing + 2.0 * self.skips[a].min(self.skips[b])).max(0.0))
    }
}

/// What is to be told of the dominoes that turn up. A bundle of edges has a label: that of a single
/// edge is its index among the solution's pairs, and `unite` makes the label of two bundles together.
pub(in crate::solver) trait Watcher {
    fn unite(&mut self, _a: usize, _b: usize) -> usize {
        0
    }

    fn domino(&mut self, _halves: [usize; 2], _size: usize, _slack: f64, _label: usize) {}
}

impl Watcher for () {}

/// Clusters that are still to be merged.
#[derive(Clone)]
pub(in crate::solver) struct Merging {
    forest: Clusters,
    pub(super) bundles: Bundles,
}

impl Merging {
    /// Every stop by itself.
    pub(in crate::solver) fn new(model: &Model<'_>, solution: &Support) -> Self {
        let stops = model.problem.stops();
        let bundles = Bundles::new(stops, solution);
        let forest = Clusters {
            stops,
            parts: Vec::new(),
            sizes: vec![1; stops],
            crossings: (0..stops).map(|stop| bundles.crossing(stop)).collect(),
            skips: (0..stops).map(|stop| 1.0 - solution.visit(model, stop)).collect(),
        };
        Self { forest, bundles }
    }

    /// Tells of the dominoes of single stops, and merges the inner stops of each path of whole
    /// edges. All the dominoes along such a path serve alike.
    pub(super) fn shrink_paths(&mut self, watcher: &mut impl Watcher) {
        self.pairs().for_each(|(a, bundle)| _ = self.forest.report(a, bundle, watcher));
        let is_inner = |bundles: &[Bundle]| {
            bundles.len() == 2 && bundles.iter().all(|it| (it.weight - 1.0).abs() < 1e-6)
        };
        for mut cluster in 0..self.forest.stops {
            while let own = self.bundles.of(cluster)
                && is_inner(own)
                && let Some(next) = own.iter().find(|it| is_inner(self.bundles.of(it.other)))
            {
                cluster = self.merge(cluster, next.other, watcher);
            }
        }
    }

    /// Each bundle once, with the cluster that it leaves.
    fn pairs(&self) -> impl Iterator<Item = (usize, &Bundle)> {
        let later =
            |a| self.bundles.of(a).iter().filter(move |it| it.other > a).map(move |it| (a, it));
        (0..self.forest.sizes.len()).flat_map(later)
    }

    fn merge(&mut self, a: usize, b: usize, watcher: &mut impl Watcher) -> usize {
        let (merged, forest) = (self.bundles.merge(a, b, watcher), &mut self.forest);
        forest.parts.push([a, b]);
        forest.skips.push(forest.skips[a].min(forest.skips[b]));
        forest.sizes.push(forest.sizes[a] + forest.sizes[b]);
        forest.crossings.push(self.bundles.crossing(merged));
        merged
    }

    /// Merges the pair of clusters that least would cross, over and over. `noise` blurs that order.
    pub(in crate::solver) fn finish(
        mut self,
        noise: f64,
        random: &mut Random,
        watcher: &mut impl Watcher,
    ) -> Clusters {
        let mut entry = |crossing: Option<f64>, a: usize, b: usize| {
            let crossing = crossing.filter(|&it| it < MAX_CROSSING)?;
            let key = (crossing + noise * f64::from(random.random::<f32>())) * 1e6;
            Some(Reverse(((key as i64 as u64) << BITS | a as u64) << BITS | b as u64))
        };
        let first = self.pairs().map(|(a, it)| (self.forest.report(a, it, &mut ()), a, it.other));
        let mut queue: BinaryHeap<_> = first.filter_map(|(it, a, b)| entry(it, a, b)).collect();
        while let Some(Reverse(next)) = queue.pop() {
            let [a, b] = [next >> BITS, next].map(|cluster| cluster as usize % (1 << BITS));
            // A cluster that is merged already has no bundles left.
            if self.bundles.ranges[a].is_empty() || self.bundles.ranges[b].is_empty() {
                continue;
            }
            let merged = self.merge(a, b, watcher);
            for bundle in self.bundles.of(merged) {
                let crossing = self.forest.report(merged, bundle, watcher);
                entry(crossing, merged, bundle.other).into_iter().for_each(|it| queue.push(it));
            }
        }
        self.forest
    }
}

/// The bundles of all clusters, in one list.
pub(super) struct Bundles {
    all: Vec<Bundle>,
    /// Where those of each cluster are.
    ranges: Vec<Range<usize>>,
}

impl Clone for Bundles {
    /// With room for all merges.
    fn clone(&self) -> Self {
        let mut copy = Self {
            all: Vec::with_capacity(3 * self.all.len()),
            ranges: Vec::with_capacity(2 * self.ranges.len()),
        };
        copy.all.extend(&self.all);
        copy.ranges.extend_from_slice(&self.ranges);
        copy
    }
}

impl Bundles {
    fn new(stops: usize, solution: &Support) -> Self {
        let sides = solution.pairs.iter().zip(0..).flat_map(|(&(a, b, weight), label)| {
            [(a, b), (b, a)].map(|(own, other)| (own, Bundle { other, weight, label }))
        });
        let lists = Lists::grouped(stops, sides);
        let ranges = (0..stops).map(|stop| lists.range(stop)).collect();
        Self { all: lists.into_items(), ranges }
    }

    pub(super) fn of(&self, cluster: usize) -> &[Bundle] {
        &self.all[self.ranges[cluster].clone()]
    }

    fn crossing(&self, cluster: usize) -> f64 {
        self.of(cluster).iter().map(|bundle| bundle.weight).sum()
    }

    /// Returns the new cluster.
    fn merge(&mut self, a: usize, b: usize, watcher: &mut impl Watcher) -> usize {
        let Self { all, ranges } = self;
        let (merged, start) = (ranges.len(), all.len());
        for at in std::mem::take(&mut ranges[a]).chain(std::mem::take(&mut ranges[b])) {
            let bundle = all[at];
            if let Some(kept) = all[start..].iter_mut().find(|kept| kept.other == bundle.other) {
                kept.weight += bundle.weight;
                kept.label = watcher.unite(kept.label, bundle.label);
            } else if bundle.other != a && bundle.other != b {
                all.push(bundle);
            }
        }
        ranges.push(start..all.len());
        // A neighbour's bundle to the new cluster takes the room of those to its parts.
        for at in start..all.len() {
            let (bundle, range) = (all[at], &mut ranges[all[at].other]);
            let mut end = range.start;
            for back in range.clone() {
                all[end] = all[back];
                end += usize::from(all[end].other != a && all[end].other != b);
            }
            (all[end], range.end) = (Bundle { other: merged, ..bundle }, end + 1);
        }
        merged
    }
}
