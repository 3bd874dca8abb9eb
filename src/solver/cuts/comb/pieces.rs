//! The pieces that the border of a comb's handle can be made of, each with what it costs the comb.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::dominoes::{Bundle, Bundles, Clusters, Merging, Watcher};
use super::modulo_two::{Graph, Vectors};
use crate::solver::lp::RowKind;
use crate::solver::plugin::LpSolution;
use crate::solver::problem::{Random, Stop};

#[derive(Debug, Clone, Copy)]
pub(super) enum Kind {
    /// An edge of the graph.
    Edge(usize),
    /// A stop, and whether its fork is crossed too.
    Split(Stop, bool),
    /// Two clusters of one forest.
    Merged(usize, [usize; 2]),
    /// A domino of a row of the LP.
    Known(usize),
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Piece {
    pub(super) kind: Kind,
    pub(super) cost: f64,
    /// How many stops it adds to the row.
    pub(super) size: usize,
    pub(super) vector: usize,
}

impl Piece {
    pub(super) fn is_odd(&self) -> bool {
        !matches!(self.kind, Kind::Edge(_))
    }
}

pub(super) struct Pieces {
    max_slack: f64,
    pub(super) vectors: Vectors,
    pub(super) pieces: Vec<Piece>,
    /// The best odd piece for each vector.
    odd: FxHashMap<u64, usize>,
    /// For each of the solution's pairs of stops, the vector of all edges between them.
    bundles: Vec<usize>,
    pub(super) forests: Vec<Clusters>,
    /// Each by the index of its row in the LP, and its own in that row.
    pub(super) known: Vec<[usize; 2]>,
}

impl Pieces {
    /// Single edges, splits and known dominoes. `None` if the graph has no borders to find.
    pub(super) fn new(lp: &LpSolution<'_>, graph: &Graph, merging: &mut Merging) -> Option<Self> {
        let &LpSolution { model, support: solution, settings, .. } = lp;
        let mut all = Self {
            max_slack: settings.comb.slack,
            vectors: graph.vectors()?,
            pieces: Vec::new(),
            odd: FxHashMap::with_capacity_and_hasher(2 * graph.edges.len(), Default::default()),
            bundles: Vec::new(),
            forests: Vec::new(),
            known: Vec::new(),
        };
        for (edge, &(_, _, cost)) in graph.edges.iter().enumerate() {
            if graph.stands_alone(edge) && cost < 1.0 - settings.cuts.min_violation {
                all.pieces.push(Piece { kind: Kind::Edge(edge), cost, size: 0, vector: edge });
            }
        }
        for stop in 0..model.problem.stops() {
            let (split, fork) = graph.inside(stop);
            // Either end of the one axis may lie with the first end of the other.
            for fork in std::iter::once(None)
                .chain(fork.map(Some))
                .filter(|_| split.clone().next().is_some())
            {
                let vector = all.vectors.sum(split.clone().chain(fork));
                all.offer(Kind::Split(stop, fork.is_some()), solution.own(model, stop), 1, vector);
            }
        }
        let edges = (0..graph.edges.len()).map(|edge| (graph.stops(edge), edge));
        let mut edges: Vec<_> = edges.filter(|([a, b], _)| a != b).collect();
        edges.sort_unstable();
        let bundles = edges.chunk_by(|a, b| a.0 == b.0);
        all.bundles =
            bundles.map(|bundle| all.vectors.sum(bundle.iter().map(|edge| edge.1))).collect();
        known_dominoes(lp, &merging.bundles, &mut all);
        merging.shrink_paths(&mut all);
        Some(all)
    }

    /// Adds the dominoes of one more forest.
    pub(super) fn grow(&mut self, merging: Merging, noise: f64, random: &mut Random) {
        let forest = merging.finish(noise, random, self);
        self.forests.push(forest);
    }

    /// Adds an odd piece, unless a better one has the same vector.
    fn offer(&mut self, kind: Kind, cost: f64, size: usize, vector: usize) {
        let piece = Piece { kind, cost: cost.max(0.0), size, vector };
        let index = *self.odd.entry(self.vectors.key(vector)).or_insert(self.pieces.len());
        let weight = |piece: &Piece| piece.cost + 1e-5 * piece.size as f64;
        match self.pieces.get_mut(index) {
            Some(old) if weight(&piece) < weight(old) => *old = piece,
            Some(_) => {}
            None => self.pieces.push(piece),
        }
    }

    fn vector_of(&self, label: usize) -> usize {
        self.bundles.get(label).copied().unwrap_or(label)
    }
}

impl Watcher for Pieces {
    // There are at least as many vectors as edges, so a new vector's index is no edge's label.
    fn unite(&mut self, a: usize, b: usize) -> usize {
        self.vectors.sum([self.vector_of(a), self.vector_of(b)])
    }

    fn domino(&mut self, halves: [usize; 2], size: usize, slack: f64, label: usize) {
        if slack < self.max_slack {
            self.offer(
                Kind::Merged(self.forests.len(), halves),
                slack,
                size,
                self.vector_of(label),
            );
        }
    }
}

/// Offers the dominoes of the combs in the LP, which often serve again with another handle.
/// `around` has the bundles of single stops.
fn known_dominoes(lp: &LpSolution<'_>, around: &Bundles, all: &mut Pieces) {
    let &LpSolution { model, support: solution, rows, .. } = lp;
    let mut seen = FxHashSet::default();
    let (mut half_of, mut middle) = (vec![None; model.problem.stops()], Vec::new());
    let combs = rows.iter().zip(0..).filter(|(row, _)| matches!(row.kind, RowKind::Comb { .. }));
    let teeth =
        combs.flat_map(|(row, at)| row.teeth(model).iter().zip((0..).map(move |it| [at, it])));
    let is_new = |&(halves, _): &(&[Vec<Stop>; 2], _)| {
        halves[0].len() + halves[1].len() > 2 && seen.insert(FxBuildHasher.hash_one(halves))
    };
    for (halves, name) in teeth.filter(is_new) {
        for (half, stops) in halves.iter().enumerate() {
            stops.iter().for_each(|&stop| half_of[stop] = Some(half));
        }
        let mut slack = -3.0;
        for &stop in halves.iter().flatten() {
            for &Bundle { other, weight: value, label: pair } in around.of(stop) {
                let is_middle = (half_of[stop], half_of[other]) == (Some(0), Some(1));
                slack += if is_middle || half_of[other].is_none() { value } else { 0.0 };
                middle.extend(is_middle.then_some(all.bundles[pair]));
            }
        }
        halves.iter().flatten().for_each(|&stop| half_of[stop] = None);
        let optional = halves.iter().filter(|_| model.problem.has_optional_stops());
        let anchors = optional.map(|half| solution.most_visited(model, half.iter().copied()));
        slack += anchors
            .map(|anchor| 2.0 - 2.0 * anchor.map_or(0.0, |stop| solution.visit(model, stop)))
            .sum::<f64>();
        if slack < all.max_slack {
            let vector = all.vectors.sum(middle.iter().copied());
            all.offer(
                Kind::Known(all.known.len()),
                slack,
                halves[0].len() + halves[1].len(),
                vector,
            );
            all.known.push(name);
        }
        middle.clear();
    }
}
