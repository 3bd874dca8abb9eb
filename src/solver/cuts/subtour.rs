//! Subtour cuts (Dantzig, Fulkerson and Johnson, 1954): a tour crosses the border of a set twice.
//!
//! Over whole stops they are separated exactly, by minimum cuts in the support graph.

use super::{Family, MIN_VIOLATION, Notation, Tier, Translation};
use crate::graph::{LightCut, Lists, Network, UnionFind};
use crate::proof::Cut;
use crate::solver::lp::{LpRow, Model, RowKind, Support, in_set};
use crate::solver::plugin::{self, LpSolution, Row, Separator};
use crate::solver::problem::{Budget, DEPOT, End, Stop};

pub(in crate::solver) const FAMILY: Family = Family {
    name: "subtour",
    tier: Tier::Connectivity,
    separator: |_, _, _| Some(Box::new(Subtours)),
    translation: Some(Translation { write, read }),
};

struct Subtours;

impl Separator for Subtours {
    fn separate(&self, lp: &LpSolution<'_>) -> plugin::Result<Vec<Row>> {
        Ok(Row::all_built(separate(lp.model, lp.support, lp.budget)))
    }
}

impl LpRow {
    /// The cut around `set`, which holds all of `inside` and nothing of `outside`. It is written
    /// on its smaller side.
    pub(in crate::solver) fn subtour(
        model: &Model<'_>,
        set: &[End],
        inside: Stop,
        outside: Stop,
    ) -> Self {
        let skips = [inside, outside]
            .iter()
            .filter_map(|&stop| Some((model.skip_column(stop)?, 2)))
            .collect();
        if 2 * set.len() <= model.ends.count() {
            return Self::new(
                RowKind::Subtour { inside, outside },
                in_set(set.iter().copied()),
                skips,
                2,
            );
        }
        let mut is_rest = vec![true; model.ends.count()];
        set.iter().for_each(|&end| is_rest[end as usize] = false);
        let rest = (0..is_rest.len() as End).filter(|&end| is_rest[end as usize]);
        Self::new(RowKind::Subtour { inside: outside, outside: inside }, in_set(rest), skips, 2)
    }
}

fn write(notation: &Notation<'_>, row: &LpRow) -> Option<Cut> {
    let RowKind::Subtour { inside, outside } = row.kind else { return None };
    let (set, fees) = (notation.write_set(row.set()), notation.write_fees(row));
    Some(Cut::Subtour { set, inside, outside, fees })
}

fn read(notation: &Notation<'_>, cut: &Cut) -> Option<LpRow> {
    let Cut::Subtour { set, inside, outside, fees } = cut else { return None };
    let row = LpRow::subtour(notation.model, &notation.read_set(set), *inside, *outside);
    notation.read_fees(row, fees)
}

pub(in crate::solver) fn separate(
    model: &Model<'_>,
    solution: &Support,
    budget: &Budget<'_>,
) -> Vec<LpRow> {
    if model.problem.has_optional_stops() {
        return around_optional_stops(model, solution, budget);
    }
    let stops = model.problem.stops();
    let (parts, light) = (components(stops, solution), light_cuts(stops, solution, budget));
    let sets = parts.iter().filter(|part| part.len() < stops).chain(light.iter().map(|it| &it[..]));
    sets.map(|set| cut(model, set, set[0], None)).collect()
}

/// The stops of each connected part of the support.
fn components(stops: usize, solution: &Support) -> Lists<Stop> {
    let mut parts = UnionFind::new(stops);
    for &(a, b, _) in &solution.pairs {
        parts.join(a, b);
    }
    parts.sets()
}

/// The cut around `set`. Any stop serves as `outside` if none is given.
fn cut(model: &Model<'_>, set: &[Stop], inside: Stop, outside: Option<Stop>) -> LpRow {
    let mut set = set.to_vec();
    set.sort_unstable();
    let outside = outside
        .unwrap_or_else(|| (0..).zip(&set).take_while(|(stop, member)| stop == *member).count());
    let ends: Vec<_> = set.iter().flat_map(|&stop| model.ends.of(stop)).collect();
    LpRow::subtour(model, &ends, inside, outside)
}

/// Sets that less than 2 crosses. If the support is connected and any exists, one is found.
///
/// No such set need divide a path of whole edges, so each path is shrunk to a node.
fn light_cuts(stops: usize, solution: &Support, budget: &Budget<'_>) -> Vec<Vec<Stop>> {
    let mut paths = UnionFind::new(stops);
    for &(a, b, _) in solution.pairs.iter().filter(|pair| pair.2 > 1.0 - 1e-9) {
        paths.join(a, b);
    }
    let (nodes, node_of) = paths.numbers();
    let members = Lists::grouped(nodes, node_of.iter().copied().zip(0..));
    let edges = solution.pairs.iter().map(|&(a, b, weight)| (node_of[a], node_of[b], weight));
    let cuts =
        Network::new(nodes, edges).light_cuts(|_| true, 2.0 - MIN_VIOLATION, || budget.is_spent());
    let stops = |cut: LightCut| cut.side.iter().flat_map(|&node| &members[node]).copied().collect();
    cuts.into_iter().map(stops).collect()
}

/// A set without the depot must be crossed twice as much as any of its stops is visited.
fn around_optional_stops(model: &Model<'_>, solution: &Support, budget: &Budget<'_>) -> Vec<LpRow> {
    let stops = model.problem.stops();
    let mut network = Network::new(stops, solution.pairs.iter().copied());
    let mut order: Vec<_> = (1..stops).collect();
    order.sort_by(|&a, &b| solution.visit(model, b).total_cmp(&solution.visit(model, a)));
    let mut is_covered = vec![false; stops];
    let mut cuts = Vec::new();
    for stop in order.into_iter().take_while(|_| !budget.is_spent()) {
        let needed = 2.0 * solution.visit(model, stop) - MIN_VIOLATION;
        if !is_covered[stop]
            && needed > 0.0
            && let Some((_, side)) = network.cut_below(stop, |other| other == DEPOT, needed)
        {
            side.iter().for_each(|&stop| is_covered[stop] = true);
            cuts.push(cut(model, &side, stop, Some(DEPOT)));
        }
    }
    // The smallest of these cuts: two stops are joined no more than either is visited.
    for &(a, b, weight) in solution.pairs.iter().filter(|edge| edge.0 != DEPOT) {
        let exceeded =
            [a, b].into_iter().filter(|&stop| weight > solution.visit(model, stop) + MIN_VIOLATION);
        cuts.extend(
            exceeded
                .map(|stop| if stop == a { b } else { a })
                .map(|other| cut(model, &[a, b], other, Some(DEPOT))),
        );
    }
    cuts
}
