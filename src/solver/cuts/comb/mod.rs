//! Blossoms, combs and their generalisation, the domino-parity inequalities of Letchford (2000),
//! all found by linear algebra modulo 2, after Caprara, Fischetti and Letchford (2000).
//!
//! A tour crosses any handle an even number of times. A domino without slack is crossed in its
//! middle exactly once, and so is a stop that is passed without a switch. So the handle's border
//! cannot consist of an odd number of such middles and of edges that the tour does not use.
//!
//! Each piece (an edge, a domino or a split stop) gets a vector that says which fundamental cycles
//! of the support graph it lies on. Pieces add up to a border just when their vectors add up to
//! zero, so Gaussian elimination, cheap pieces first, finds borders that cost less than 1.

mod dominoes;
mod modulo_two;
mod pieces;
mod row;

use rand::RngExt;
use rustc_hash::FxHashSet;

use super::{Family, Tier, Translation};
use crate::solver::lp::{Domino, LpRow, Mark};
use crate::solver::parameters::parameters;
use crate::solver::plugin::{self, LpSolution, Row, Separator};
use crate::solver::problem::Stop;
pub(in crate::solver) use dominoes::Merging;
use modulo_two::{Basis, Graph, mix};
use pieces::{Kind, Piece, Pieces};
use row::{read, write};

pub(in crate::solver) const FAMILY: Family = Family {
    name: "comb",
    tier: Tier::Ranked,
    separator: |_, settings, _| settings.cuts.comb.then(|| Box::new(Combs) as _),
    translation: Some(Translation { write, read }),
};

parameters!(Parameters {
    /// How often a tooth or an edge may be in the combs of one round, on average
    uses: usize = 2, 1..=1000;
    /// A tooth with more slack than this is not tried
    slack: f64 = 0.7, 0.0..=1.0;
    /// A round builds this many combs, and one more for every 8 stops
    built: usize = 15, 1..=10000;
});

/// For each pass, the noise in growing one more forest and in sorting the pieces by their cost.
/// While the LP has few cuts, combs are easy to find and the first two passes suffice.
const NOISES: [[f64; 2]; 4] = [[0.1, 0.1], [0.01, 0.001], [0.3, 0.03], [0.2, 0.25]];
/// What a piece that holds all stops seems to cost more, so that small combs come first.
const SIZE_PENALTY: f64 = 0.05;

struct Combs;

impl Separator for Combs {
    fn separate(&self, lp: &LpSolution<'_>) -> plugin::Result<Vec<Row>> {
        Ok(Row::all_built(separate(lp)))
    }
}

/// The dominoes of the LP's rows are tried again.
pub(super) fn separate(lp: &LpSolution<'_>) -> Vec<LpRow> {
    let &LpSolution { model, support: solution, settings, budget, .. } = lp;
    let random = &mut *lp.random.borrow_mut();
    let stops = model.problem.stops();
    let graph = &Graph::new(model, solution, random);
    let mut merging = Merging::new(model, solution);
    let Some(all) = &mut Pieces::new(lp, graph, &mut merging) else {
        return Vec::new();
    };
    let mut borders = Borders::default();
    for &[merging_noise, noise] in NOISES.iter().take(2 + lp.rows.len() / 100) {
        all.grow(merging.clone(), merging_noise, random);
        let mut key = |piece: &Piece| {
            piece.cost
                + noise * random.random::<f64>()
                + SIZE_PENALTY * piece.size as f64 / stops as f64
        };
        let mut order: Vec<(f32, u32)> =
            all.pieces.iter().map(|it| key(it) as f32).zip(0..).collect();
        radsort::sort_by_key(&mut order, |&(key, _)| key);
        let pieces = order.chunks(256).take_while(|_| !budget.is_spent()).flatten();
        eliminate(
            all,
            pieces.map(|&(_, piece)| piece as usize),
            settings.cuts.min_violation,
            &mut borders,
        );
    }
    let mut borders = borders.found;
    borders.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut uses = vec![0; all.pieces.len()];
    let fresh = borders.iter().map(|(_, border)| border).filter(|border| {
        let is_fresh = border.iter().map(|&piece| uses[piece]).sum::<usize>()
            < settings.comb.uses * border.len();
        border.iter().for_each(|&piece| uses[piece] += usize::from(is_fresh));
        is_fresh
    });
    let combs = fresh
        .take(settings.comb.built + stops / 8)
        .filter_map(|border| comb(lp, graph, all, border));
    combs.map(|row| row.with_fees(model, solution)).collect()
}

/// Borders as lists of pieces, each after its merit.
#[derive(Default)]
struct Borders {
    found: Vec<(f64, Vec<usize>)>,
    /// A hash of each, since several orders of the pieces find many alike.
    keys: FxHashSet<u64>,
}

/// Each piece that depends on those before it closes a border. Adds the odd and cheap ones to
/// `borders`, with a merit that favours small combs.
fn eliminate(all: &Pieces, order: impl Iterator<Item = usize>, least: f64, borders: &mut Borders) {
    let mut basis = Basis::new(&all.vectors);
    let mut border = Vec::new();
    for last in order {
        let Some(others) = basis.insert(all.vectors.get(all.pieces[last].vector), last) else {
            continue;
        };
        let (mut violation, mut size, mut is_odd) = (1.0, 0, false);
        border.clear();
        for index in std::iter::once(last).chain(others) {
            let piece = &all.pieces[index];
            (violation, size, is_odd) =
                (violation - piece.cost, size + piece.size + 4, is_odd ^ piece.is_odd());
            if violation < least {
                break;
            }
            border.push(index);
        }
        let key = || border.iter().fold(0, |key, &it| key ^ mix(0, it as u64));
        if is_odd && violation >= least && borders.keys.insert(key()) {
            borders.found.push((violation / (size as f64).sqrt(), border.clone()));
        }
    }
}

/// The row whose handle has this border, before its fees.
fn comb(lp: &LpSolution<'_>, graph: &Graph, all: &Pieces, border: &[usize]) -> Option<LpRow> {
    let &LpSolution { model, support: solution, .. } = lp;
    let mut is_border = vec![false; graph.edges.len()];
    let (mut teeth, mut splits) = (Vec::new(), Vec::new());
    for piece in border.iter().map(|&piece| &all.pieces[piece]) {
        match piece.kind {
            Kind::Edge(edge) => is_border[edge] ^= true,
            Kind::Split(stop, crosses_fork) => {
                let (split, fork) = graph.inside(stop);
                split.chain(fork.filter(|_| crosses_fork)).for_each(|edge| is_border[edge] ^= true);
                // To split a stop in both ways is only to cross its fork.
                if splits.extract_if(.., |other| *other == stop).count() == 0 {
                    splits.push(stop);
                }
            }
            Kind::Merged(forest, halves) => {
                teeth.push(halves.map(|half| all.forests[forest].members(half)))
            }
            Kind::Known(domino) => {
                let [row, tooth] = all.known[domino];
                teeth.push(lp.rows[row].teeth(model)[tooth].clone());
            }
        }
    }
    if teeth.len() > Mark::MAX_DOMINOES {
        return None;
    }
    let stops = model.problem.stops();
    for halves in &mut teeth {
        halves.sort_by_key(|half| (half.len(), half[0]));
        rest(stops, halves).next()?;
        // A, B and the rest play equal parts, so the two smallest are taken.
        if halves[0].len() + 2 * halves[1].len() > stops {
            halves[1] = rest(stops, halves).collect();
        }
        graph.middle(halves).for_each(|edge| is_border[edge] ^= true);
    }
    teeth.sort_unstable();
    splits.sort_unstable();
    let ends = |half: &Vec<Stop>| half.iter().flat_map(|&stop| model.ends.of(stop)).collect();
    let dominoes: Vec<Domino> = teeth.iter().map(|halves| halves.each_ref().map(ends)).collect();
    let comb = LpRow::comb(&graph.handle(&is_border), &dominoes, splits);
    if !model.problem.has_optional_stops() {
        _ = comb.teeth.set(teeth);
        return Some(comb);
    }
    let anchors = |halves: &[Vec<Stop>; 2]| {
        let [a, b] =
            halves.each_ref().map(|half| solution.most_visited(model, half.iter().copied()));
        Some([a?, b?, solution.most_visited(model, rest(stops, halves))?])
    };
    Some(comb.with_anchors(model, teeth.iter().map(anchors).collect::<Option<_>>()?))
}

/// The stops in neither half of a domino.
fn rest(stops: usize, halves: &[Vec<Stop>; 2]) -> impl Iterator<Item = Stop> {
    (0..stops).filter(|stop| halves.iter().all(|half| half.binary_search(stop).is_err()))
}
