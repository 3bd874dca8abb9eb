//! A solution of the relaxation, by its support.

use std::collections::HashSet;

use super::mark::Mark;
use super::model::{Edge, Model};
use super::row::{LpRow, Marks, RowKind};
use crate::graph::Lists;
use crate::solver::problem::{DEPOT, End, Stop, Switch, Tour};

const ZERO: f64 = 1e-7;
const NEAR: usize = 4;

pub(in crate::solver) struct Support {
    /// The edges with a positive value.
    pub(in crate::solver) edges: Vec<(Edge, f64)>,
    /// The values of the stops' own columns.
    pub(in crate::solver) own: Vec<f64>,
    /// The sum of all edges between two stops, the lower stop first.
    pub(in crate::solver) pairs: Vec<(Stop, Stop, f64)>,
    /// The other end and the value of each edge at an end.
    incident: Lists<(End, f64)>,
    /// The first few other ends at each end, filled up with itself.
    near: Vec<[End; NEAR]>,
}

impl Support {
    /// `values` holds the stops' own columns and then `edges`.
    pub(in crate::solver) fn new(model: &Model<'_>, edges: &[Edge], values: &[f64]) -> Self {
        let (own, values) = values.split_at(model.stop_columns.len());
        let edges: Vec<_> = edges
            .iter()
            .copied()
            .zip(values.iter().copied())
            .filter(|edge| edge.1 > ZERO)
            .collect();
        let stop = |end| model.ends.stop(end);
        let pairs =
            merge_edges(edges.iter().map(|(edge, value)| (stop(edge.a), stop(edge.b), *value)));
        let sides = edges.iter().flat_map(|&(Edge { a, b, .. }, value)| {
            [(a as usize, (b, value)), (b as usize, (a, value))]
        });
        let incident = Lists::grouped(model.ends.count(), sides);
        let near = |(end, others): (End, &[(End, f64)])| {
            std::array::from_fn(|at| others.get(at).map_or(end, |it| it.0))
        };
        let near = (0..).zip(incident.iter()).map(near).collect();
        Self { edges, own: own.to_vec(), pairs, incident, near }
    }

    #[inline]
    pub(in crate::solver) fn at(&self, end: End) -> &[(End, f64)] {
        &self.incident[end as usize]
    }

    /// Whether a count is far enough from a whole number to branch on.
    pub(in crate::solver) fn is_fraction(value: f64) -> bool {
        // A cast, unlike `round`, calls no library.
        (value - (value + 0.5) as i64 as f64).abs() > 1e-5
    }

    pub(in crate::solver) fn is_integer(&self) -> bool {
        !self.edges.iter().any(|edge| Self::is_fraction(edge.1))
    }

    pub(in crate::solver) fn flow(&self, end: End) -> f64 {
        self.at(end).iter().map(|edge| edge.1).sum()
    }

    /// The value of a stop's own variable, or 0 if it has none.
    pub(in crate::solver) fn own(&self, model: &Model<'_>, stop: Stop) -> f64 {
        model.column_of(stop).map_or(0.0, |column| self.own[column])
    }

    /// How much of a stop is visited.
    pub(in crate::solver) fn visit(&self, model: &Model<'_>, stop: Stop) -> f64 {
        1.0 - model.skip_column(stop).map_or(0.0, |column| self.own[column])
    }

    /// The first of some stops that is left out least.
    pub(in crate::solver) fn most_visited(
        &self,
        model: &Model<'_>,
        stops: impl Iterator<Item = Stop>,
    ) -> Option<Stop> {
        stops.min_by(|&a, &b| self.visit(model, b).total_cmp(&self.visit(model, a)))
    }

    /// The tour that the solution is, if it is one.
    pub(in crate::solver) fn tour(&self, model: &Model<'_>) -> Option<Tour> {
        let Model { problem, ends, .. } = model;
        self.is_integer().then_some(())?;
        let onward = |end: End| self.at(end).iter().filter(|edge| edge.1 > 0.5).map(|edge| edge.0);
        let departures = |stop| (0..problem.ports(stop)).map(move |port| (stop, port));
        let legs_from = |stop| {
            departures(stop).flat_map(|(stop, port)| {
                onward(ends.departure(stop, port)).map(move |end| ((stop, port), end))
            })
        };
        let (mut visits, mut arrival) = (Vec::new(), None::<(End, End)>);
        loop {
            let stop = arrival.map_or(DEPOT, |(_, end)| ends.stop(end));
            if stop == DEPOT && arrival.is_some() {
                break;
            }
            // At a folded stop, the edge that led here could be taken back.
            let is_new =
                |&((stop, port), end): &_| arrival != Some((end, ends.departure(stop, port)));
            let ((_, port), next) = legs_from(stop).find(is_new)?;
            visits.push((stop, port));
            arrival = Some((ends.departure(stop, port), next));
            (visits.len() <= problem.stops()).then_some(())?;
        }
        let used: HashSet<_> =
            self.edges.iter().filter(|edge| edge.1 > 0.5).map(|it| it.0).collect();
        (visits.len() == used.len()).then_some(())?;
        if problem.switch() != Switch::Forbidden {
            return Some(Tour::new(problem, visits.into_iter().map(|visit| visit.0).collect()));
        }
        // A solution that switches ports somewhere is not the tour through its departures.
        let tour = Tour::through(problem, &visits);
        let is_same =
            model.edges_of(&tour).filter(|edge| used.contains(edge)).count() == used.len();
        is_same.then_some(tour)
    }

    /// By how much the solution falls short of a row. It is negative if the row is slack.
    pub(in crate::solver) fn violation(&self, row: &LpRow, marks: &mut Marks) -> f64 {
        let mut sum: f64 =
            row.stop_terms.iter().map(|&(column, times)| self.own[column] * f64::from(times)).sum();
        // In these rows an edge between equal marks counts only its fees, and most ends have no other edge.
        let is_border_alone = matches!(
            row.kind,
            RowKind::Subtour { .. } | RowKind::Comb { .. } | RowKind::Star | RowKind::Local(_)
        );
        marks.with(row, |marks| {
            for &(end, mark) in row.marks() {
                let near =
                    self.near[end as usize].map(|other| marks.of(other).bits() ^ mark.bits());
                if is_border_alone
                    && near.iter().fold(0, |any, it| any | it) == 0
                    && mark.fee() == 0
                    && self.at(end).len() <= NEAR
                {
                    continue;
                }
                for &(other, value) in self.at(end) {
                    // An edge with two marked ends is met from both.
                    let share = if marks.of(other) == Mark::NONE { value } else { value / 2.0 };
                    sum += share * f64::from(row.coefficient(mark, marks.of(other)));
                }
            }
        });
        if let Some(row) = row.with_length() {
            let term = |&(edge, value): &(Edge, f64)| value * f64::from(row.of_cost(edge.cost));
            sum += self.edges.iter().map(term).sum::<f64>();
        }
        row.weight * (f64::from(row.rhs) - sum)
    }
}

/// Adds up parallel edges and drops loops. The result is in order, with the lower node first.
pub(in crate::solver) fn merge_edges(
    edges: impl Iterator<Item = (usize, usize, f64)>,
) -> Vec<(usize, usize, f64)> {
    let mut edges: Vec<_> = edges
        .filter(|(a, b, _)| a != b)
        .map(|(a, b, weight)| (a.min(b), a.max(b), weight))
        .collect();
    edges.sort_unstable_by_key(|&(a, b, _)| (a, b));
    edges.dedup_by(|next, kept| {
        let is_same = (next.0, next.1) == (kept.0, kept.1);
        kept.2 += if is_same { next.2 } else { 0.0 };
        is_same
    });
    edges
}
