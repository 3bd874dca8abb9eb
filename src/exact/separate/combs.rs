//! Blossoms, combs and their generalisation, Letchford's domino-parity inequalities, all found
//! by linear algebra modulo 2.
//!
//! A tour crosses any handle an even number of times. A tooth without slack is crossed in its
//! middle exactly once, and so is a stop that is passed without a switch. So the handle's border
//! cannot consist of an odd number of such middles and of links that the tour does not use.
//!
//! Each piece (a link, a tooth or a split stop) gets a vector that says which fundamental cycles
//! of the support graph it lies on. Pieces add up to a border just when their vectors add up to
//! zero, so Gaussian elimination, cheap pieces first, finds borders that cost less than 1.

use std::collections::HashMap;
use std::sync::Arc;

use rand::RngExt;

use super::MIN_COMB_VIOLATION;
use super::cycles::{Basis, Graph, Vectors};
use super::support::Support;
use super::teeth::{Clusters, Watcher, clusters};
use crate::exact::lp::{Claim, Model, Point, Row, Tooth};
use crate::heuristics::tune;
use crate::problem::{Random, Stop};

/// A tooth with more slack than this is not tried.
const MAX_SLACK: f64 = 0.7;

#[derive(Debug, Clone, Copy)]
enum Kind {
    /// An edge of the graph.
    Edge(usize),
    Split(Stop),
    /// Two clusters of one forest.
    Merged(usize, [usize; 2]),
    /// A tooth of a row of the LP.
    Known(usize),
}

#[derive(Debug, Clone, Copy)]
struct Piece {
    kind: Kind,
    cost: f64,
    /// How many stops it adds to the row.
    size: usize,
    vector: usize,
}

impl Piece {
    fn is_odd(&self) -> bool {
        !matches!(self.kind, Kind::Edge(_))
    }
}

struct Pieces {
    vectors: Vectors,
    pieces: Vec<Piece>,
    /// The best odd piece for each vector.
    odd: HashMap<u64, usize>,
    /// The vector of all links between two stops, for each edge of the support.
    bundles: Vec<usize>,
    forests: Vec<Clusters>,
    known: Vec<[Vec<usize>; 2]>,
}

impl Pieces {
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

    fn tooth(&mut self, halves: [usize; 2], size: usize, slack: f64, label: usize) {
        if slack < MAX_SLACK {
            self.offer(
                Kind::Merged(self.forests.len(), halves),
                slack,
                size,
                self.vector_of(label),
            );
        }
    }
}

pub(super) fn separate(
    model: &Model<'_>,
    point: &Point,
    rows: &[Arc<Row>],
    random: &mut Random,
) -> Vec<Row> {
    let stops = model.problem.stops();
    let fork = tune("FORK", 0.15);
    let support = &Support::forked(model, point, |loss| loss > fork * random.random::<f64>());
    let graph = Graph::new(model, point, support, random);
    let Some(vectors) = graph.vectors() else { return Vec::new() };
    let mut all = Pieces {
        vectors,
        pieces: Vec::new(),
        odd: HashMap::new(),
        bundles: Vec::new(),
        forests: Vec::new(),
        known: Vec::new(),
    };
    let mut bundles = vec![Vec::new(); support.edges.len()];
    for (index, &(a, b, weight)) in graph.edges.iter().enumerate() {
        let pair = (a / 2, b / 2);
        if pair.0 == pair.1 {
            all.offer(Kind::Split(pair.0), point.own(model, pair.0), 1, index);
        } else {
            bundles[support.edges.partition_point(|edge| (edge.0, edge.1) < pair)].push(index);
            if weight < 1.0 - MIN_COMB_VIOLATION {
                all.pieces.push(Piece {
                    kind: Kind::Edge(index),
                    cost: weight,
                    size: 0,
                    vector: index,
                });
            }
        }
    }
    all.bundles = bundles.into_iter().map(|edges| all.vectors.sum(edges)).collect();
    for run in 0..tune("RUNS", 4.0) as usize {
        let forest = clusters(support, [0.01, 0.3, 0.1, 0.6][run % 4], random, &mut all);
        all.forests.push(forest);
    }
    if tune("KNOWN", 1.0) > 0.0 {
        known_teeth(support, rows, &mut all);
    }

    let mut borders = Vec::new();
    let pow2 = tune("POW2", 0.5);
    for pass in 0..tune("PASSES", 4.0) as usize {
        let noise = [0.001, 0.1, 0.03, 0.25][pass % 4];
        let mut key = |piece: &Piece| {
            piece.cost + noise * random.random::<f64>() + 0.05 * piece.size as f64 / stops as f64
        };
        let mut order: Vec<_> = all.pieces.iter().map(|piece| (key(piece), piece)).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut basis = Basis::new(&all.vectors);
        for (index, &(_, piece)) in order.iter().enumerate() {
            let Some(others) = basis.insert(all.vectors.get(piece.vector), index) else { continue };
            let (mut cost, mut size, mut is_odd) = (piece.cost, piece.size, piece.is_odd());
            let mut border = vec![piece];
            for other in others.map(|other| order[other].1) {
                (cost, size, is_odd) =
                    (cost + other.cost, size + other.size, is_odd ^ other.is_odd());
                if cost > 1.0 - MIN_COMB_VIOLATION {
                    break;
                }
                border.push(other);
            }
            if is_odd && cost <= 1.0 - MIN_COMB_VIOLATION {
                borders
                    .push(((1.0 - cost) / ((size + 4 * border.len()) as f64).powf(pow2), border));
            }
        }
    }
    borders.sort_by(|a, b| b.0.total_cmp(&a.0));
    // Cuts that share most of their teeth are nearly the same cut.
    let mut uses: HashMap<*const Piece, usize> = HashMap::new();
    let reuse = tune("REUSE", 3.0) as usize;
    borders.retain(|(_, border)| {
        let used: usize = border
            .iter()
            .map(|&piece| uses.get(&std::ptr::from_ref(piece)).copied().unwrap_or(0))
            .sum();
        let is_fresh = used < reuse * border.len();
        border.iter().filter(|_| is_fresh).for_each(|&piece| *uses.entry(piece).or_default() += 1);
        is_fresh
    });
    borders
        .iter()
        .take(40 + stops / 3)
        .filter_map(|(_, border)| comb(model, support, &graph, &all, border))
        .map(|row| row.with_fees(model, point))
        .collect()
}

/// Offers the teeth of the combs in the LP, which often serve again with another handle.
fn known_teeth(support: &Support, rows: &[Arc<Row>], all: &mut Pieces) {
    let around = support.around();
    let mut half_of = vec![None; support.nodes()];
    for tooth in rows
        .iter()
        .filter(|row| matches!(row.claim, Claim::Comb { .. }))
        .flat_map(|row| row.teeth())
    {
        let halves = [0, 1].map(|half| {
            let nodes = tooth[half].iter().map(|&end| support.node_of(end));
            nodes
                .filter(|&node| half_of[node].is_none() && half_of[node].replace(half).is_none())
                .collect::<Vec<_>>()
        });
        let (mut slack, mut middle) = (-3.0, Vec::new());
        for &node in halves.iter().flatten() {
            for &(other, edge) in &around[node] {
                let is_middle = (half_of[node], half_of[other]) == (Some(0), Some(1));
                slack +=
                    if is_middle || half_of[other].is_none() { support.edges[edge].2 } else { 0.0 };
                middle.extend(is_middle.then_some(all.bundles[edge]));
            }
        }
        halves.iter().flatten().for_each(|&node| half_of[node] = None);
        let [a, b] =
            [0, 1].map(|half| halves[half].iter().filter(|&&node| support.is_whole(node)).count());
        if slack < MAX_SLACK && a > 0 && b > 0 {
            let vector = all.vectors.sum(middle);
            all.offer(Kind::Known(all.known.len()), slack, a + b, vector);
            all.known.push(halves);
        }
    }
}

/// The row whose handle has this border, before its fees.
fn comb(
    model: &Model<'_>,
    support: &Support,
    graph: &Graph,
    all: &Pieces,
    border: &[&Piece],
) -> Option<Row> {
    let mut is_border = vec![false; graph.edges.len()];
    let (mut teeth, mut splits) = (Vec::new(), Vec::new());
    for piece in border {
        match piece.kind {
            Kind::Edge(edge) => is_border[edge] ^= true,
            Kind::Split(stop) => {
                is_border[piece.vector] ^= true;
                splits.push(stop);
            }
            Kind::Merged(forest, halves) => {
                teeth.push(halves.map(|half| all.forests[forest].members(half)))
            }
            Kind::Known(tooth) => teeth.push(all.known[tooth].clone()),
        }
    }
    if teeth.len() > Row::MAX_TEETH {
        return None;
    }
    for tooth in &mut teeth {
        tooth.iter_mut().for_each(|half| half.sort_unstable());
        tooth.sort_by_key(|half| (half.len(), half[0]));
        let rest = (0..support.nodes())
            .filter(|node| tooth.iter().all(|half| half.binary_search(node).is_err()));
        rest.clone().find(|&node| support.is_whole(node))?;
        // A, B and the rest play equal parts, so the two smallest are taken.
        if tooth[0].len() + 2 * tooth[1].len() > support.nodes() {
            tooth[1] = rest.collect();
        }
        for (edge, other) in tooth[0].iter().flat_map(|&node| graph.around(node)) {
            is_border[edge] ^= tooth[1].binary_search(&other).is_ok();
        }
    }
    teeth.sort_unstable();
    splits.sort_unstable();
    let ends =
        |half: Vec<usize>| half.into_iter().flat_map(|node| support.ends(model, node)).collect();
    let teeth: Vec<Tooth> = teeth.into_iter().map(|tooth| tooth.map(ends)).collect();
    Some(Row::comb(&graph.handle(&is_border), &teeth, splits))
}
