//! Exact bounds from inexact duals.
//!
//! Every variable lies between 0 and 1, so any multipliers y of the right signs give a true
//! bound: y.b plus every negative reduced cost. The LP's duals are rounded to integers first, and
//! the search prunes on that bound alone.

use std::sync::Arc;

use super::general::Coefficients;
use super::mark::Mark;
use super::model::{Edge, Model};
use super::row::LpRow;
use crate::graph::Lists;
pub(in crate::solver) use crate::proof::UNIT;
use crate::solver::problem::{Budget, Cost};

/// Multipliers in units of 1 / [`UNIT`].
#[derive(Debug, Clone, Default)]
pub(in crate::solver) struct Multipliers {
    pub(in crate::solver) degrees: Vec<i128>,
    /// Only positive ones.
    pub(in crate::solver) rows: Vec<(Arc<LpRow>, i128)>,
}

/// The edges that a tour better than the incumbent may use.
#[derive(Clone)]
pub(in crate::solver) enum Live {
    All,
    Only(Arc<Vec<Edge>>),
}

pub(in crate::solver) struct Pricing {
    /// No tour of the priced edges that meets the rows costs less, in units of 1 / [`UNIT`].
    pub(in crate::solver) value: i128,
    /// The edges of negative reduced cost, with it. Of too many, only the cheapest.
    pub(in crate::solver) negative: Vec<(Edge, i128)>,
}

impl Pricing {
    /// Counts only the best edge of each pair of stops, as the checker does. Multipliers that come
    /// from a folded model rest on that.
    pub(in crate::solver) fn once_for_each_pair(mut self, model: &Model<'_>) -> Self {
        let pair = |&(edge, _): &(Edge, _)| {
            let [a, b] = [edge.a, edge.b].map(|end| model.ends.stop(end));
            (a.min(b), a.max(b))
        };
        // A tour of two stops goes both ways between them.
        if model.problem.stops() > 2 && !model.problem.has_optional_stops() {
            self.negative.sort_unstable_by_key(|edge| (pair(edge), edge.1));
            let others = self.negative.windows(2).filter(|it| pair(&it[0]) == pair(&it[1]));
            self.value -= others.map(|it| it[1].1).sum::<i128>();
        }
        self
    }

    /// Costs are integers, so the value is rounded up.
    pub(in crate::solver) fn bound(&self) -> Cost {
        (self.value + UNIT - 1).div_euclid(UNIT).clamp(Cost::MIN.into(), Cost::MAX.into()) as Cost
    }
}

pub(in crate::solver) struct ReducedCosts<'a> {
    model: &'a Model<'a>,
    rows: &'a [(Arc<LpRow>, i128)],
    /// y.b, plus the negative reduced costs of the stops' own columns.
    pub(super) constant: i128,
    /// Of the stops' own columns.
    pub(super) own: Vec<i128>,
    /// For each end, its degree's multiplier plus the most that its rows can add for an edge.
    reach: Vec<i128>,
    /// For each end, twice its degree's multiplier plus what its rows add for an edge to an end with the same marks.
    load: Vec<i128>,
    /// For each end, the rows that mark it, in order.
    marks: Lists<(u32, Mark)>,
    /// The rows that have a term for the tour's length, with their multipliers.
    lengths: Vec<(&'a Coefficients, i128)>,
}

impl<'a> ReducedCosts<'a> {
    pub(in crate::solver) fn new(model: &'a Model<'a>, multipliers: &'a Multipliers) -> Self {
        let mut constant = 0;
        let mut own: Vec<_> =
            model.stop_columns.iter().map(|&(_, cost)| i128::from(cost) * UNIT).collect();
        for (equation, multiplier) in multipliers.degrees.iter().enumerate() {
            let amount = multiplier * i128::from(model.degree(equation));
            constant += amount;
            if let Some(column) = model.skip_column(model.degree_stops[equation]) {
                own[column] -= amount;
            }
        }
        let ends = 0..model.ends.count() as u32;
        let mut reach: Vec<_> =
            ends.map(|end| multipliers.degrees[model.degree_row(end)]).collect();
        let mut load: Vec<_> = reach.iter().map(|multiplier| 2 * multiplier).collect();
        for (row, multiplier) in &multipliers.rows {
            constant += multiplier * i128::from(row.rhs);
            for &(column, times) in &row.stop_terms {
                own[column] -= multiplier * i128::from(times);
            }
            for alike in row.marks().chunk_by(|a, b| a.1 == b.1) {
                let mark = alike[0].1;
                let [most, same] = [row.reach(mark), row.coefficient(mark, mark)]
                    .map(|times| multiplier * i128::from(times));
                for &(end, _) in alike {
                    reach[end as usize] += most;
                    load[end as usize] += same;
                }
            }
        }
        let marks = multipliers.rows.iter().zip(0..).flat_map(|((row, _), index)| {
            row.marks().iter().map(move |&(end, mark)| (end as usize, (index, mark)))
        });
        let marks = Lists::grouped(reach.len(), marks);
        constant += own.iter().map(|&cost| cost.min(0)).sum::<i128>();
        let rows = &multipliers.rows;
        let lengths: Vec<_> =
            rows.iter().filter_map(|(row, times)| Some((row.with_length()?, *times))).collect();
        if !lengths.is_empty() {
            // What such a row takes off an edge grows with the edge, so no edge is out of reach.
            reach.fill(i128::MAX / 8);
        }
        Self { model, rows, constant, own, reach, load, marks, lengths }
    }

    /// The bound over the live edges. `None` if the budget runs out.
    pub(in crate::solver) fn price(&self, live: &Live, budget: &Budget<'_>) -> Option<Pricing> {
        let (mut value, mut negative) = (self.constant, Vec::new());
        let most = 1_000 + 20 * self.model.degree_stops.len();
        self.scan(live, -1, budget, |edge, cost| {
            value = value.saturating_add(cost);
            negative.push((edge, cost));
            if negative.len() == 2 * most {
                negative.select_nth_unstable_by_key(most, |&(edge, cost)| (cost, edge));
                negative.truncate(most);
            }
            Some(())
        })?;
        Some(Pricing { value, negative })
    }

    /// The live edges whose reduced cost is at most `room`, with it. `None` if there are more than
    /// `most`, or if the budget runs out.
    pub(in crate::solver) fn cheap(
        &self,
        live: &Live,
        room: i128,
        most: usize,
        budget: &Budget<'_>,
    ) -> Option<Vec<(Edge, i128)>> {
        let mut cheap = Vec::new();
        self.scan(live, room, budget, |edge, cost| {
            (cheap.len() < most).then(|| cheap.push((edge, cost)))
        })?;
        Some(cheap)
    }

    fn scan(
        &self,
        live: &Live,
        limit: i128,
        budget: &Budget<'_>,
        mut meet: impl FnMut(Edge, i128) -> Option<()>,
    ) -> Option<()> {
        let mut offer = |edge| self.at_most(edge, limit).map_or(Some(()), |cost| meet(edge, cost));
        if let Live::Only(edges) = live {
            return edges.iter().copied().try_for_each(&mut offer);
        }
        // An edge is within the limit only if it costs no more than its stops reach together.
        let reach = |stop| {
            let farthest =
                self.model.ends.of(stop).map(|end| self.reach[end as usize]).max().unwrap_or(0);
            ((farthest + limit / 2).div_euclid(UNIT) + 1)
                .clamp((Cost::MIN / 4).into(), (Cost::MAX / 4).into()) as Cost
        };
        self.model.edges_in_reach(
            &(0..self.model.problem.stops()).map(reach).collect::<Vec<_>>(),
            budget,
            offer,
        )
    }

    /// The edge's reduced cost, if it is at most `limit`.
    #[inline]
    pub(super) fn at_most(&self, edge: Edge, limit: i128) -> Option<i128> {
        let (a, b, cost) = (edge.a as usize, edge.b as usize, i128::from(edge.cost) * UNIT);
        if cost - self.reach[a] - self.reach[b] > limit {
            return None;
        }
        // The loads are right but for the rows in which the two ends lie differently, which are few.
        let mut twice = 2 * cost - self.load[a] - self.load[b];
        let (mut left, mut right) = (&self.marks[a], &self.marks[b]);
        loop {
            let alike = left.iter().zip(right).take_while(|(x, y)| x == y).count();
            (left, right) = (&left[alike..], &right[alike..]);
            let first = |marks: &[(u32, Mark)]| marks.first().map_or(u32::MAX, |it| it.0);
            let index = first(left).min(first(right));
            let Some((row, multiplier)) = self.rows.get(index as usize) else { break };
            let [x, y] = [&mut left, &mut right].map(|marks| {
                let is_marked = first(marks) == index;
                is_marked.then(|| marks.split_off_first()).flatten().map_or(Mark::NONE, |it| it.1)
            });
            let excess = 2 * row.coefficient(x, y) - row.coefficient(x, x) - row.coefficient(y, y);
            twice -= multiplier * i128::from(excess);
        }
        let mut reduced = twice / 2;
        for (row, multiplier) in &self.lengths {
            reduced -= multiplier * i128::from(row.of_cost(edge.cost));
        }
        (reduced <= limit).then_some(reduced)
    }
}
