//! A few sets of a shrunk solution, as a small graph.
//!
//! Node 0 is the rest. A set is one node, but a split stop has one for each end in use. The
//! *variables* are the edges in use between nodes, and then the switch of each split stop.

use std::hash::{Hash, Hasher};

use rustc_hash::{FxHashMap, FxHasher};

use super::shrinking::Shrunk;
use crate::solver::lp::{Model, Support, merge_edges};
use crate::solver::problem::{End, Stop};

pub(super) const MAX_NODES: usize = 48;
/// The most walks that are listed ahead. Any others are found one at a time.
const MAX_LISTED: usize = 500;

/// The variables that a walk uses, each as often as it does.
pub(super) type Walk = Vec<u16>;

#[derive(Clone, Copy)]
pub(super) struct Node {
    /// Its place among the chunk's sets. The rest comes after them all.
    pub(super) set: usize,
    /// In a split stop: the stop's place among those, and the node that a straight pass leads to, if any.
    pub(super) split: Option<(usize, Option<usize>)>,
}

pub(super) struct Chunk {
    pub(super) nodes: Vec<Node>,
    /// The ends that are in neither the rest nor out of use.
    pub(super) node_of: FxHashMap<End, usize>,
    /// A stop of each set, and then one of the rest.
    pub(super) anchors: Vec<Stop>,
    pub(super) splits: Vec<Stop>,
    /// In order of their first sets.
    pub(super) edges: Vec<[usize; 2]>,
    /// Of the variables.
    pub(super) values: Vec<f64>,
}

impl Chunk {
    pub(super) fn new(
        model: &Model<'_>,
        solution: &Support,
        shrunk: &Shrunk,
        sets: &[Stop],
    ) -> Self {
        let (ends, mut node_of) = (&model.ends, FxHashMap::default());
        let (mut nodes, mut splits) = (vec![Node { set: sets.len(), split: None }], Vec::new());
        for (set, &stop) in sets.iter().enumerate() {
            if shrunk.is_split[stop] {
                let used = ends.of(stop).filter(|&end| !solution.at(end).is_empty());
                node_of.extend(used.clone().zip(nodes.len()..));
                let straight = |end| node_of.get(&ends.opposite(end)).copied();
                nodes.extend(
                    used.map(|end| Node { set, split: Some((splits.len(), straight(end))) }),
                );
                splits.push(stop);
            } else {
                let members = shrunk.members[stop].iter().flat_map(|&stop| ends.of(stop));
                node_of.extend(members.map(|end| (end, nodes.len())));
                nodes.push(Node { set, split: None });
            }
        }
        let mut edges = Vec::new();
        for (&end, &node) in &node_of {
            let to =
                |&(other, value): &(End, f64)| (node, *node_of.get(&other).unwrap_or(&0), value);
            edges.extend(solution.at(end).iter().map(to).filter(|edge| edge.1 < edge.0));
        }
        let mut edges = merge_edges(edges.into_iter());
        edges.sort_by_key(|&(a, b, _)| nodes[a].set.min(nodes[b].set));
        let switches = splits.iter().map(|&stop| solution.own(model, stop).max(0.0));
        Self {
            values: edges.iter().map(|edge| edge.2).chain(switches).collect(),
            edges: edges.into_iter().map(|(a, b, _)| [b, a]).collect(),
            anchors: sets.iter().copied().chain([shrunk.largest]).collect(),
            nodes,
            node_of,
            splits,
        }
    }

    /// The number of sets beside the rest.
    pub(super) fn sets(&self) -> usize {
        self.nodes[0].set
    }

    /// The variable that it takes to arrive at one node and depart from another of its set, if any.
    pub(super) fn switch(&self, arrival: usize, departure: usize) -> Option<usize> {
        let (index, straight) = self.nodes[arrival].split?;
        (straight != Some(departure)).then_some(self.edges.len() + index)
    }

    /// Alike for the same sets with the same values, in any order.
    pub(super) fn key(&self) -> u64 {
        let hash = |(nodes, value): (&[usize; 2], &f64)| {
            let (mut hasher, [a, b]) =
                (FxHasher::default(), nodes.map(|it| self.anchors[self.nodes[it].set]));
            (a.min(b), a.max(b), (value * 1e4).round() as u32).hash(&mut hasher);
            hasher.finish()
        };
        self.edges.iter().zip(&self.values).map(hash).fold(0, u64::wrapping_add)
    }

    /// Walks that pass each set once, and use all whole edges and no switch of value 0. If the
    /// solution is a mixture of walks, it is one of such walks.
    pub(super) fn tight_walks(&self) -> Vec<Walk> {
        let mut last_edge = vec![0; self.sets() + 1];
        for (index, edge) in self.edges.iter().enumerate() {
            edge.iter().for_each(|&node| last_edge[self.nodes[node].set] = index);
        }
        let mut listing = Listing { chunk: self, last_edge, walk: Vec::new(), found: Vec::new() };
        let sets = std::array::from_fn(|set| Passing { degree: 0, node: 0, tip: set as u8 });
        listing.extend(0, sets);
        listing.found
    }
}

/// How a partial walk passes a set.
#[derive(Clone, Copy)]
struct Passing {
    degree: u8,
    /// That of its first edge.
    node: u8,
    /// The other end of its path.
    tip: u8,
}

/// A depth-first search through the edges.
struct Listing<'a> {
    chunk: &'a Chunk,
    /// For each set.
    last_edge: Vec<usize>,
    walk: Walk,
    found: Vec<Walk>,
}

impl Listing<'_> {
    fn extend(&mut self, edge: usize, mut sets: [Passing; 16]) {
        let (chunk, length) = (self.chunk, self.walk.len());
        let Some(&nodes) = chunk.edges.get(edge) else { return self.found.push(self.walk.clone()) };
        let [a, b] = nodes.map(|node| chunk.nodes[node].set);
        let is_inner = nodes[1] > 0;
        for count in 0..=2 - usize::from(is_inner) {
            let is_done = |set: usize| self.last_edge[set] > edge || sets[set].degree == 2;
            let is_needed = is_inner && count == 0 && chunk.values[edge] > 1.0 - 1e-6;
            if !is_needed
                && is_done(a)
                && (!is_inner || is_done(b))
                && self.found.len() < MAX_LISTED
            {
                self.extend(edge + 1, sets);
            }
            let closes_a_cycle = is_inner && usize::from(sets[a].tip) == b;
            if closes_a_cycle
                || !nodes.iter().all(|&node| node == 0 || self.attach(node, &mut sets))
            {
                break;
            }
            self.walk.push(edge as u16);
            if is_inner {
                let [p, q] = [a, b].map(|set| sets[set].tip);
                (sets[usize::from(p)].tip, sets[usize::from(q)].tip) = (q, p);
            }
        }
        self.walk.truncate(length);
    }

    /// Gives a node one more edge, if it can take that.
    fn attach(&mut self, node: usize, sets: &mut [Passing]) -> bool {
        let passing = &mut sets[self.chunk.nodes[node].set];
        let switch = self.chunk.switch(passing.node.into(), node).filter(|_| passing.degree == 1);
        self.walk.extend(switch.map(|it| it as u16));
        (passing.degree, passing.node) = (passing.degree + 1, node as u8);
        passing.degree <= 2 && switch.is_none_or(|it| self.chunk.values[it] > 1e-7)
    }
}
