//! The cycle space of the support graph modulo 2, in which combs are sought.

use rand::RngExt;

use crate::graph::Lists;
use crate::solver::cuts::fork::Fork;
use crate::solver::lp::{Model, Support, merge_edges};
use crate::solver::problem::{End, Random, Stop};

/// Memory grows with the square of the number of cycles, and time with its cube.
const MAX_CYCLES: usize = 8_000;

/// A split costs a comb the stop's switches, so it is of no use where they are many.
const MAX_SWITCHES: f64 = 0.7;

/// A stop has this many nodes. The next two are added to the number of its first.
const NODES: usize = 4;
/// For the far side of a split.
const BEYOND: usize = 1;
/// For the second axis of a fork.
const FORKED: usize = 2;

fn first_node(stop: Stop) -> usize {
    NODES * stop
}

fn stop_of(node: usize) -> Stop {
    node / NODES
}

/// The support graph in which a stop has up to four nodes. One that
/// is mostly passed straight is *split*: the two ends of every pass lie apart, with an edge between
/// them. One that is used in two axes *forks*: they lie apart, with an edge between their first nodes.
pub(super) struct Graph {
    node_of: Vec<usize>,

    /// Nodes and weight, in order and with the lower node first.
    pub(super) edges: Vec<(usize, usize, f64)>,
    /// The edges at each node.
    incident: Lists<usize>,
    /// A spanning tree: each node but the root with the edge to its parent, parents first.
    tree: Vec<(usize, usize)>,
}

impl Graph {
    pub(super) fn new(model: &Model<'_>, solution: &Support, random: &mut Random) -> Self {
        let Model { problem, ends, .. } = model;
        let mut node_of: Vec<_> =
            (0..ends.count() as End).map(|end| first_node(ends.stop(end))).collect();
        let mut edges = Vec::new();
        for stop in 0..problem.stops() {
            let (node, fork) = (first_node(stop), Fork::of(model, solution, stop));
            if let Some(Fork { pass, bends, .. }) = fork {
                pass.iter().for_each(|&end| node_of[end as usize] += FORKED);
                edges.push((node, node + FORKED, bends));
            }
            // A split must be passed by every tour.
            if problem.prize(stop).is_none()
                && solution.own(model, stop) < MAX_SWITCHES
                && ends.of(stop).all(|end| ends.opposite(end) != end)
            {
                for end in ends.of(stop).filter(|&end| end < ends.opposite(end)) {
                    let swaps = ends.is_folded(stop) && random.random();
                    node_of[if swaps { end } else { ends.opposite(end) } as usize] += BEYOND;
                }
                edges.push((node, node + BEYOND, 1.0));
                edges.extend(fork.map(|_| (node + FORKED, node + FORKED + BEYOND, 1.0)));
            }
        }
        let legs = solution
            .edges
            .iter()
            .map(|(edge, value)| (node_of[edge.a as usize], node_of[edge.b as usize], *value));
        let edges = merge_edges(legs.chain(edges));
        let sides = edges.iter().zip(0..).flat_map(|(&(a, b, _), edge)| [(a, edge), (b, edge)]);
        let incident = Lists::grouped(NODES * problem.stops(), sides);
        let mut graph = Self { node_of, edges, incident, tree: Vec::new() };
        graph.grow_tree();
        graph
    }

    fn at(&self, node: usize) -> &[usize] {
        &self.incident[node]
    }

    /// The edge between two nodes, the lower first.
    fn edge(&self, a: usize, b: usize) -> Option<usize> {
        self.at(a).iter().copied().find(|&edge| self.edges[edge].1 == b)
    }

    /// The edges that a handle crosses to split a stop, which are none if it cannot, and the stop's fork.
    pub(super) fn inside(
        &self,
        stop: Stop,
    ) -> (impl Iterator<Item = usize> + Clone + use<>, Option<usize>) {
        let node = first_node(stop);
        let split = [node, node + FORKED].map(|near| self.edge(near, near + BEYOND));
        (split.into_iter().flatten(), self.edge(node, node + FORKED))
    }

    /// Whether a handle may cross the edge by itself, which it may not to split a stop.
    pub(super) fn stands_alone(&self, edge: usize) -> bool {
        self.edges[edge].0 ^ self.edges[edge].1 != BEYOND
    }

    /// The stops at an edge, the lower first.
    pub(super) fn stops(&self, edge: usize) -> [Stop; 2] {
        [self.edges[edge].0, self.edges[edge].1].map(stop_of)
    }

    fn across(&self, edge: usize, node: usize) -> usize {
        self.edges[edge].0 + self.edges[edge].1 - node
    }

    fn grow_tree(&mut self) {
        let mut is_seen = vec![false; self.incident.len()];
        is_seen[0] = true;
        let mut open = std::collections::VecDeque::from([0]);
        while let Some(node) = open.pop_front() {
            for &edge in &self.incident[node] {
                let next = self.across(edge, node);
                if !std::mem::replace(&mut is_seen[next], true) {
                    self.tree.push((next, edge));
                    open.push_back(next);
                }
            }
        }
    }

    /// The edges between two sets of stops, of which the second is in order.
    pub(super) fn middle<'a>(
        &'a self,
        [a, b]: &'a [Vec<Stop>; 2],
    ) -> impl Iterator<Item = usize> + 'a {
        a.iter().flat_map(|&stop| first_node(stop)..first_node(stop + 1)).flat_map(move |node| {
            let leads_over =
                move |&edge: &usize| b.binary_search(&stop_of(self.across(edge, node))).is_ok();
            self.at(node).iter().copied().filter(leads_over)
        })
    }

    /// For each edge in order, the fundamental cycles that it lies on. `None` unless the graph is
    /// connected, more than a tour, and not too large.
    pub(super) fn vectors(&self) -> Option<Vectors> {
        let nodes = self.incident.iter().filter(|edges| !edges.is_empty()).count();
        let cycles = self.edges.len() - self.tree.len();
        if self.tree.len() + 1 != nodes || !(2..=MAX_CYCLES).contains(&cycles) {
            return None;
        }
        let width = cycles.div_ceil(64);
        let mut words = Vec::with_capacity(8 * width * self.edges.len());
        words.resize(width * self.edges.len(), 0);
        let mut is_tree = vec![false; self.edges.len()];
        self.tree.iter().for_each(|&(_, edge)| is_tree[edge] = true);
        for (cycle, edge) in (0..self.edges.len()).filter(|&edge| !is_tree[edge]).enumerate() {
            words[edge * width + cycle / 64] = 1 << (cycle % 64);
        }
        // Every cycle has an even number of edges at a node, which fixes the edge to its parent.
        for &(node, edge) in self.tree.iter().rev() {
            for &other in self.at(node).iter().filter(|&&other| other != edge) {
                (0..width)
                    .for_each(|word| words[edge * width + word] ^= words[other * width + word]);
            }
        }
        Some(Vectors { width, words })
    }

    /// The ends on the smaller side of a border.
    pub(super) fn handle(&self, is_border: &[bool]) -> Vec<End> {
        let mut side = vec![false; self.incident.len()];
        for &(node, edge) in &self.tree {
            side[node] = side[self.across(edge, node)] ^ is_border[edge];
        }
        let smaller =
            2 * self.node_of.iter().filter(|&&node| side[node]).count() <= self.node_of.len();
        let mut handle = Vec::with_capacity(self.node_of.len() / 2 + 1);
        let ends = (0..).zip(&self.node_of);
        handle.extend(ends.filter(|&(_, &node)| side[node] == smaller).map(|it| it.0));
        handle
    }
}

/// Bit vectors of one width, known by their index.
pub(super) struct Vectors {
    width: usize,
    words: Vec<u64>,
}

impl Vectors {
    pub(super) fn get(&self, index: usize) -> &[u64] {
        &self.words[index * self.width..][..self.width]
    }

    /// Stores the sum of some vectors, and returns its index.
    pub(super) fn sum(&mut self, terms: impl IntoIterator<Item = usize>) -> usize {
        let start = self.words.len();
        self.words.resize(start + self.width, 0);
        let (old, new) = self.words.split_at_mut(start);
        terms.into_iter().for_each(|term| add(new, &old[term * self.width..]));
        start / self.width
    }

    /// A hash. A collision only loses a piece.
    pub(super) fn key(&self, index: usize) -> u64 {
        self.get(index).iter().copied().fold(0, mix)
    }
}

/// Takes a word into a hash.
pub(super) fn mix(key: u64, word: u64) -> u64 {
    let product = u128::from(key ^ word ^ 0x2545_F491_4F6C_DD1D) * 0x9E37_79B9_7F4A_7C15;
    product as u64 ^ (product >> 64) as u64
}

#[inline]
fn add(sum: &mut [u64], term: &[u64]) {
    sum.iter_mut().zip(term).for_each(|(sum, term)| *sum ^= term);
}

/// Independent vectors in echelon form.
pub(super) struct Basis {
    width: usize,
    /// For each leading bit: a reduced vector, and then the set of vectors that it is the sum of,
    /// by their own leading bits.
    rows: Vec<u64>,
    /// For each leading bit, the name of the vector that brought it.
    names: Vec<Option<usize>>,
    scratch: Vec<u64>,
}

impl Basis {
    pub(super) fn new(vectors: &Vectors) -> Self {
        let width = vectors.width;
        Self {
            width,
            rows: vec![0; 128 * width * width],
            names: vec![None; 64 * width],
            scratch: vec![0; 2 * width],
        }
    }

    /// Takes the vector in if it is independent. Otherwise gives the names of those it is the sum of.
    pub(super) fn insert(
        &mut self,
        vector: &[u64],
        name: usize,
    ) -> Option<impl Iterator<Item = usize> + '_> {
        let Self { width, rows, names, scratch } = self;
        let width = *width;
        scratch[..width].copy_from_slice(vector);
        scratch[width..].fill(0);
        for word in 0..width {
            while scratch[word] != 0 {
                let bit = scratch[word].trailing_zeros() as usize;
                let row = &mut rows[2 * width * (64 * word + bit)..][..2 * width];
                if names[64 * word + bit].is_none() {
                    names[64 * word + bit] = Some(name);
                    scratch[width + word] |= 1 << bit;
                    row.copy_from_slice(scratch);
                    return None;
                }
                add(scratch, row);
            }
        }
        let bits = |(word, &bits): (usize, &u64)| {
            let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
            rest.take_while(|&bits| bits != 0)
                .map(move |bits| 64 * word + bits.trailing_zeros() as usize)
        };
        Some(scratch[width..].iter().enumerate().flat_map(bits).filter_map(|bit| names[bit]))
    }
}
