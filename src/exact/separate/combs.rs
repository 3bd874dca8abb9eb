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
use super::teeth::{Clusters, Watcher, clusters};
use crate::exact::lp::{Claim, Model, Point, Row, Tooth};
use crate::heuristics::tune;
use crate::problem::{End, Random, Stop};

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
    Known(usize, usize),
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
    /// The vector of all links between two stops, for each edge of the point.
    bundles: Vec<usize>,
    forests: Vec<Clusters>,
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
    let graph = Graph::new(model, point, random);
    let Some(vectors) = graph.vectors() else { return Vec::new() };
    let mut all = Pieces {
        vectors,
        pieces: Vec::new(),
        odd: HashMap::new(),
        bundles: Vec::new(),
        forests: Vec::new(),
    };
    let mut bundles = vec![Vec::new(); point.edges.len()];
    for (index, &(a, b, weight)) in graph.edges.iter().enumerate() {
        let pair = (a / 2, b / 2);
        if pair.0 == pair.1 {
            all.offer(Kind::Split(pair.0), point.own(model, pair.0), 1, index);
        } else {
            bundles[point.edges.partition_point(|edge| (edge.0, edge.1) < pair)].push(index);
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
        let forest = clusters(stops, point, [0.01, 0.3, 0.1, 0.6][run % 4], random, &mut all);
        all.forests.push(forest);
    }
    if tune("KNOWN", 1.0) > 0.0 {
        known_teeth(model, point, rows, &mut all);
    }

    let mut borders = Vec::new();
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
                borders.push((
                    (1.0 - cost) / ((size + 4 * border.len()) as f64).powf(tune("POW2", 0.5)),
                    border,
                ));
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
        .filter_map(|(_, border)| comb(model, &graph, &all, rows, border))
        .collect()
}

fn stops_of(model: &Model<'_>, ends: impl Iterator<Item = End>) -> Vec<Stop> {
    let mut stops: Vec<_> = ends.map(|end| model.ends.stop(end)).collect();
    stops.dedup();
    stops
}

/// Offers the teeth of the combs in the LP, which often serve again with another handle.
fn known_teeth(model: &Model<'_>, point: &Point, rows: &[Arc<Row>], all: &mut Pieces) {
    let stops = model.problem.stops();
    let mut around = vec![Vec::new(); stops];
    for (index, &(a, b, weight)) in point.edges.iter().enumerate() {
        around[a].push((b, weight, index));
        around[b].push((a, weight, index));
    }
    let mut half_of = vec![None; stops];
    for (index, row) in rows.iter().enumerate() {
        let Claim::Comb { teeth, .. } = row.claim else { continue };
        for tooth in 0..teeth {
            let halves = [0, 1].map(|half| stops_of(model, row.half(tooth, half)));
            let members = || {
                halves
                    .iter()
                    .enumerate()
                    .flat_map(|(half, stops)| stops.iter().map(move |&stop| (half, stop)))
            };
            members().for_each(|(half, stop)| half_of[stop] = Some(half));
            let (mut slack, mut middle) = (-3.0, Vec::new());
            for (half, stop) in members() {
                for &(other, weight, edge) in &around[stop] {
                    let is_middle = (half, half_of[other]) == (0, Some(1));
                    slack += if is_middle || half_of[other].is_none() { weight } else { 0.0 };
                    middle.extend(is_middle.then_some(all.bundles[edge]));
                }
            }
            members().for_each(|(_, stop)| half_of[stop] = None);
            if slack < MAX_SLACK {
                let vector = all.vectors.sum(middle);
                all.offer(Kind::Known(index, tooth), slack, members().count(), vector);
            }
        }
    }
}

/// The row whose handle has this border.
fn comb(
    model: &Model<'_>,
    graph: &Graph,
    all: &Pieces,
    rows: &[Arc<Row>],
    border: &[&Piece],
) -> Option<Row> {
    let stops = model.problem.stops();
    let mut is_border = vec![false; graph.edges.len()];
    let (mut teeth, mut splits) = (Vec::<Tooth>::new(), Vec::new());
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
            Kind::Known(row, tooth) => {
                teeth.push([0, 1].map(|half| stops_of(model, rows[row].half(tooth, half))))
            }
        }
    }
    if teeth.len() > Row::MAX_TEETH {
        return None;
    }
    for tooth in &mut teeth {
        // A, B and the rest play equal parts, so the two smallest are taken.
        tooth.sort_by_key(|half| (half.len(), half[0]));
        if tooth[0].len() + 2 * tooth[1].len() > stops {
            tooth[1] = (0..stops)
                .filter(|stop| tooth.iter().all(|half| half.binary_search(stop).is_err()))
                .collect();
        }
        for (edge, other) in tooth[0].iter().flat_map(|&stop| graph.around(stop)) {
            is_border[edge] ^= tooth[1].binary_search(&other).is_ok();
        }
    }
    teeth.sort_unstable();
    splits.sort_unstable();
    Some(Row::comb(model, &graph.handle(&is_border), &teeth, splits))
}
