//! Star inequalities (Fleischmann, 1988), of which path inequalities and classic combs are special
//! cases: an odd number of teeth that cross nested handles.
//! They are found by reshaping the combs and stars that are known.
//!
//! *Tightening*, after Applegate, Bixby, Chvátal and Cook (2006), moves single stops between handles
//! and teeth. *Nesting* lays one more handle around
//! the others, through the teeth a little further out. It pays for the teeth's slack only once,
//! where two combs would pay twice.

mod row;
mod shape;

use rand::seq::SliceRandom;

use super::{Family, Tier, Translation, comb};
use crate::graph::Lists;
use crate::solver::lp::{LpRow, Model};
use crate::solver::parameters::parameters;
use crate::solver::plugin::{self, LpSolution, Row, Separator};
use crate::solver::problem::Stop;
use row::{read, write};
use shape::{MAX_HANDLES, Seat, Shape};

pub(in crate::solver) const FAMILY: Family = Family {
    name: "star",
    tier: Tier::Stars,
    separator: |model, settings, _| {
        (settings.cuts.star && !model.problem.has_optional_stops()).then(|| Box::new(Stars) as _)
    },
    translation: Some(Translation { write, read }),
};

parameters!(Parameters {
    /// A comb or star with more slack than this is not reshaped
    slack: f64 = 0.1, 0.0..=2.0;
    /// A round reshapes this many, and one more for every 20 stops
    reshaped: usize = 30, 1..=10000;
    /// A further handle may lose this much violation, on the way to one that gains
    loss: f64 = 0.3, 0.0..=2.0;
});

struct Stars;

impl Separator for Stars {
    fn separate(&self, lp: &LpSolution<'_>) -> plugin::Result<Vec<Row>> {
        Ok(Row::all_built(separate(lp)))
    }
}

/// Reshapes some of the known rows that the solution nearly violates. With combs off, it finds
/// combs of its own to begin with, and keeps only what gains a second handle.
fn separate(lp: &LpSolution<'_>) -> Vec<LpRow> {
    let &LpSolution { model, support: solution, settings, budget, .. } = lp;
    let seeds = if settings.cuts.comb { Vec::new() } else { comb::separate(lp) };
    let sides = solution.pairs.iter().flat_map(|&(a, b, value)| [(a, (b, value)), (b, (a, value))]);
    let around = Lists::grouped(model.problem.stops(), sides);
    let mut known: Vec<_> =
        lp.rows.iter().chain(lp.ranked).map(|row| &**row).chain(&seeds).collect();
    known.shuffle(&mut *lp.random.borrow_mut());
    let shapes = known.into_iter().filter_map(|row| Shape::new(&around, seats_of(model, row)?));
    let promising = shapes.filter(|shape| shape.violation() > -settings.star.slack);
    let mut found = Vec::new();
    for mut shape in promising
        .take(settings.star.reshaped + around.len() / 20)
        .take_while(|_| !budget.is_spent())
    {
        let before = shape.violation();
        tighten(&mut shape);
        let best = nest(shape, settings.star.loss);
        let is_better = best.violation() > settings.cuts.min_violation.max(before + 1e-6);
        if is_better && (settings.cuts.comb || best.handles > 1) {
            found.push(best.row(model));
        }
    }
    found
}

/// The seats of a star, or of a comb over whole stops whose teeth are disjoint.
fn seats_of(model: &Model<'_>, row: &LpRow) -> Option<Vec<Seat>> {
    let places = row.as_star(model)?;
    let mut seats = vec![Seat::default(); model.problem.stops()];
    places.into_iter().for_each(|(stop, level, tooth)| seats[stop] = Seat { level, tooth });
    Some(seats)
}

/// The best move of a stop: into a neighbour's level or tooth, or out of its own tooth.
fn best_move(shape: &Shape<'_>, stop: Stop) -> Option<(f64, Seat)> {
    let own = shape.seats[stop];
    let mut best: Option<(f64, Seat)> = None;
    for other in
        shape.around[stop].iter().map(|&(other, _)| shape.seats[other]).filter(|&seat| seat != own)
    {
        let seats = [other, Seat { level: other.level, ..own }, Seat { tooth: other.tooth, ..own }];
        let is_mixed = other.level != own.level && other.tooth != own.tooth;
        for &seat in &seats[..if is_mixed { 3 } else { 1 }] {
            let gain = shape.gain(stop, seat).filter(|&gain| best.is_none_or(|best| gain > best.0));
            best = gain.map(|gain| (gain, seat)).or(best);
        }
    }
    best
}

/// Moves each stop at most once, the best move first, also through moves that gain nothing, and
/// goes back to the best star on the way.
fn tighten(shape: &mut Shape<'_>) {
    /// Gains are compared in these units, so that noise does not break ties.
    const UNIT: f64 = 1e6;
    /// This many moves may go by without a better star.
    const PATIENCE: usize = 10;
    let (mut open, mut is_moved) =
        (std::collections::BinaryHeap::new(), vec![false; shape.seats.len()]);
    let rank = |shape: &Shape<'_>, stop| {
        best_move(shape, stop)
            .filter(|&(gain, _)| gain > -1e-3)
            .map(|(gain, seat)| ((gain * UNIT).round() as i64, seat))
    };
    let marked = (0..shape.seats.len()).filter(|&stop| shape.seats[stop] != Seat::default());
    let borders =
        marked.flat_map(|stop| shape.around[stop].iter().map(move |&(other, _)| [stop, other]));
    let mut stops: Vec<_> =
        borders.filter(|&[a, b]| shape.seats[a] != shape.seats[b]).flatten().collect();
    stops.sort_unstable();
    stops.dedup();
    open.extend(stops.into_iter().filter_map(|stop| Some((rank(shape, stop)?.0, 0, stop))));
    let (mut moves, mut best) = (Vec::new(), (shape.violation(), 0));
    while let Some((expected, _, stop)) = open.pop().filter(|_| moves.len() < best.1 + PATIENCE) {
        match rank(shape, stop).filter(|_| !is_moved[stop]) {
            Some((gain, _)) if gain < expected => open.push((gain, 0, stop)),
            Some((_, seat)) => {
                moves.push((stop, shape.seats[stop]));
                shape.seat(stop, seat);
                is_moved[stop] = true;
                if shape.violation() > best.0 + 1e-6 {
                    best = (shape.violation(), moves.len());
                }
                // The latest first, so that a path of whole edges is followed to its end.
                let others = shape.around[stop].iter().filter(|&&(other, _)| !is_moved[other]);
                open.extend(
                    others.filter_map(|&(other, _)| {
                        Some((rank(shape, other)?.0, moves.len(), other))
                    }),
                );
            }
            None => {}
        }
    }
    moves.drain(best.1..).rev().for_each(|(stop, seat)| shape.seat(stop, seat));
}

/// The most violated star that more handles, on either side, lead to. Two in a row may gain nothing.
fn nest(mut best: Shape<'_>, loss: f64) -> Shape<'_> {
    for _ in 0..2 {
        let (mut latest, mut idle) = (best.clone(), 0);
        while usize::from(latest.handles) < MAX_HANDLES && idle < 2 {
            let Some(next) = with_another_handle(&latest)
                .filter(|next| next.violation() > best.violation() - loss)
            else {
                break;
            };
            (latest, idle) = (next, idle + 1);
            if latest.violation() > best.violation() + 0.01 {
                (best, idle) = (latest.clone(), 0);
            }
        }
        best.turn_inside_out();
    }
    best
}

/// Doubles the outermost handle, and then takes the copy further out along each tooth with slack,
/// which must grow if only one of its stops is outside.
fn with_another_handle<'a>(shape: &Shape<'a>) -> Option<Shape<'a>> {
    let mut next = shape.doubled()?;
    for index in 0..next.teeth.len() as u8 {
        let outer = |shape: &Shape<'_>| -> Vec<_> {
            shape.teeth[usize::from(index)]
                .members
                .iter()
                .copied()
                .filter(|&stop| shape.seats[stop].level == 0)
                .collect()
        };
        if outer(&next).len() == 1 {
            let beyond = next.around[outer(&next)[0]].iter().map(|&(other, _)| other);
            let free = beyond.filter(|&other| next.seats[other] == Seat::default());
            let Some(tip) =
                free.max_by(|&a, &b| next.ties(a, index).total_cmp(&next.ties(b, index)))
            else {
                continue;
            };
            next.seat(tip, Seat { level: 0, tooth: Some(index) });
        }
        let middle = Seat { level: 1, tooth: Some(index) };
        let moves =
            outer(&next).into_iter().filter_map(|stop| Some((next.gain(stop, middle)?, stop)));
        if let Some((_, stop)) = moves.max_by(|a, b| a.0.total_cmp(&b.0)) {
            next.seat(stop, middle);
        }
    }
    tighten(&mut next);
    // A handle that has fallen back on its twin adds nothing.
    next.seats.iter().any(|seat| seat.level == 1).then_some(next)
}
