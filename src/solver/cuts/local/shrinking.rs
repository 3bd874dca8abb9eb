//! The solution with its whole edges shrunk. A tour would cross each set twice, and so does the solution.

use std::cmp::Reverse;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::chunk::MAX_NODES;
use crate::graph::{Lists, UnionFind};
use crate::solver::lp::{Model, Support, merge_edges};
use crate::solver::problem::{DEPOT, Random, Stop, Switch};

/// A set is known by one of its stops.
pub(super) struct Shrunk {
    pub(super) members: Lists<Stop>,
    /// Whether a set is one stop that the solution passes in several ways. Its ends then stay apart.
    pub(super) is_split: Vec<bool>,
    /// The sets that edges lead to, each with their sum.
    around: Lists<(Stop, f64)>,
    /// It always belongs to the rest.
    pub(super) largest: Stop,
}

impl Shrunk {
    /// Shrinks each path of whole edges to one edge. Then, `degree` times, it shrinks some of those
    /// edges too, so that a chunk reaches further.
    pub(super) fn new(
        model: &Model<'_>,
        solution: &Support,
        degree: usize,
        random: &mut Random,
    ) -> Self {
        const CHANCE: f64 = 0.4;
        let (Model { problem, ends, .. }, stops) = (model, model.problem.stops());
        let has_ways = |stop| {
            problem.switch() != Switch::Forbidden
                && stop != DEPOT
                && ends.is_folded(stop)
                && ends.of(stop).any(|end| Support::is_fraction(solution.flow(end)))
        };
        let mut is_split: Vec<_> = (0..stops).map(has_ways).collect();
        let (mut sets, mut edges) = (UnionFind::new(stops), solution.pairs.clone());
        for pass in 0..=2 * degree {
            let mut whole: Vec<_> = edges.iter().filter(|edge| edge.2 > 1.0 - 1e-6).collect();
            let mut counts = vec![0; stops];
            whole.iter().flat_map(|edge| [edge.0, edge.1]).for_each(|set| counts[set] += 1);
            whole.shuffle(random);
            whole.sort_by_key(|edge| Reverse(counts[edge.0] + counts[edge.1]));
            for &(a, b, _) in whole {
                let [a, b] = [a, b].map(|set| sets.find(set));
                let absorbs = |inner: Stop, other: Stop| {
                    counts[inner] == 2 && (counts[other] == 2 || !is_split[other])
                };
                let shrinks = match pass % 2 {
                    0 => absorbs(a, b) || absorbs(b, a),
                    _ => random.random_bool(CHANCE),
                };
                if shrinks && sets.join(a, b) {
                    counts[sets.find(a)] = counts[a].min(counts[b]);
                    (is_split[a], is_split[b]) = (false, false);
                }
            }
            edges = merge_edges(edges.iter().map(|&(a, b, it)| (sets.find(a), sets.find(b), it)));
        }
        let set_of: Vec<_> = (0..stops).map(|stop| sets.find(stop)).collect();
        let members = Lists::grouped(stops, set_of.iter().copied().zip(0..));
        let sides = edges.iter().flat_map(|&(a, b, value)| [(a, (b, value)), (b, (a, value))]);
        let largest = (0..stops).max_by_key(|&set| members[set].len()).unwrap_or(DEPOT);
        Self { members, is_split, around: Lists::grouped(stops, sides), largest }
    }

    /// The sets with fractional edges.
    pub(super) fn centres(&self) -> Vec<Stop> {
        let is_centre = |&set: &Stop| self.around[set].len() > 2 && set != self.largest;
        (0..self.around.len()).filter(is_centre).collect()
    }

    /// Up to `most` sets, from a centre on. Each has the most edges to those before it.
    pub(super) fn grow(&self, centre: Stop, most: usize, random: &mut Random) -> Vec<Stop> {
        /// A split stop has at most so many nodes.
        const ENDS: usize = 4;
        let (mut sets, mut front, mut nodes) = (Vec::new(), vec![(centre, 0.0)], 1);
        while sets.len() < most && nodes + ENDS <= MAX_NODES {
            let pull = |at: usize| -> f64 { front[at].1 };
            let Some(at) = (0..front.len()).max_by(|&a, &b| pull(a).total_cmp(&pull(b))) else {
                break;
            };
            let (set, _) = front.swap_remove(at);
            sets.push(set);
            nodes += if self.is_split[set] { ENDS } else { 1 };
            for &(other, value) in &self.around[set] {
                // An edge counts for much however light it is, and for more near the centre.
                let pull = value + 0.5 + 0.2 * random.random::<f64>() - 0.02 * sets.len() as f64;
                match front.iter_mut().find(|it| it.0 == other) {
                    Some(known) => known.1 += pull,
                    None if other == self.largest || sets.contains(&other) => {}
                    None => front.push((other, pull)),
                }
            }
        }
        sets
    }
}
