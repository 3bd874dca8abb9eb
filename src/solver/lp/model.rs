//! The variables and degree equations of the integer model.
//!
//! There is a binary variable for each edge. A stop has at most one more: whether the tour
//! switches there, or whether it leaves the stop out.

use super::dominance::Dominance;
use super::matrix::Matrix;
use crate::solver::problem::{
    Budget, Cost, DEPOT, End, Ends, Leg, Problem, Reversible, Stop, Switch, Task, Tour,
};

/// A leg that is not missing, as a variable, from a departure to an arrival. Between folded stops it also stands for
/// the same leg backwards, and then its lower stop comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(in crate::solver) struct Edge {
    pub(in crate::solver) a: End,
    pub(in crate::solver) b: End,
    pub(in crate::solver) cost: i32,
}

pub(in crate::solver) struct Model<'a> {
    pub(in crate::solver) problem: &'a Problem,
    pub(in crate::solver) ends: Ends,
    /// For each end, the degree equation that counts it.
    degree_row: Vec<u32>,
    /// For each degree equation, its stop. A folded stop has one, with right-hand side 2.
    /// A directed stop has two, for arriving once and for leaving once.
    pub(in crate::solver) degree_stops: Vec<Stop>,
    /// The stops that have a variable of their own, with its cost. These columns come first.
    pub(in crate::solver) stop_columns: Vec<(Stop, Cost)>,
    column_of: Vec<Option<usize>>,
    /// The legs that it drops have no edges, unless a tour brings them along.
    pub(in crate::solver) dominance: Option<Dominance>,
}

impl<'a> Model<'a> {
    pub(in crate::solver) fn new(problem: &'a Problem, fold: Reversible) -> Self {
        let ends = Ends::new(problem, fold);
        let (mut degree_row, mut degree_stops) = (Vec::new(), Vec::new());
        let (mut stop_columns, mut column_of) = (Vec::new(), Vec::new());
        for stop in 0..problem.stops() {
            let (first, is_directed) = (degree_stops.len() as u32, !ends.is_folded(stop));
            let leaves = |end| is_directed && ends.departure_port(end).is_some();
            degree_row.extend(ends.of(stop).map(|end| first + u32::from(leaves(end))));
            degree_stops.extend(std::iter::repeat_n(stop, 1 + usize::from(is_directed)));
            let cost = match problem.switch() {
                Switch::Price(price) if problem.ports(stop) > 1 => Some(price),
                _ => problem.prize(stop),
            };
            column_of.push(cost.map(|_| stop_columns.len()));
            stop_columns.extend(cost.map(|cost| (stop, cost)));
        }
        Self { problem, ends, degree_row, degree_stops, stop_columns, column_of, dominance: None }
    }

    /// Folded as far as the problem, the settings and the plug-ins allow.
    pub(in crate::solver) fn folded(Task { problem, settings, host, .. }: Task<'a>) -> Self {
        let most = if settings.folding { host.most_folding() } else { Reversible::Nowhere };
        Self::new(problem, problem.reversible().min(most))
    }

    /// The same without the legs that chains drop, for a search that is after just one best tour.
    pub(in crate::solver) fn thinned(
        task @ Task { problem, settings, budget, .. }: Task<'a>,
    ) -> Self {
        let find = || Dominance::find(problem, settings.chains, budget);
        Self { dominance: settings.dominance.then(find).flatten(), ..Self::folded(task) }
    }

    #[inline]
    pub(in crate::solver) fn degree_row(&self, end: End) -> usize {
        self.degree_row[end as usize] as usize
    }

    /// The right-hand side of a degree equation.
    pub(in crate::solver) fn degree(&self, row: usize) -> i32 {
        1 + i32::from(self.ends.is_folded(self.degree_stops[row]))
    }

    /// The column of a stop's own variable.
    pub(in crate::solver) fn column_of(&self, stop: Stop) -> Option<usize> {
        self.column_of[stop]
    }

    /// The column that says a stop is left out. It enters the stop's degree equations with their
    /// right-hand side as its coefficient.
    pub(in crate::solver) fn skip_column(&self, stop: Stop) -> Option<usize> {
        self.problem.prize(stop).and(self.column_of[stop])
    }

    /// The costs of the stops' own columns and then of `edges`.
    pub(super) fn costs(&self, edges: &[Edge]) -> impl Iterator<Item = Cost> {
        let own = self.stop_columns.iter().map(|&(_, cost)| cost);
        own.chain(edges.iter().map(|edge| edge.cost.into()))
    }

    /// The entries of the same columns in the degree equations.
    pub(super) fn degree_columns(&self, edges: &[Edge]) -> Matrix {
        let mut columns = Matrix::default();
        for &(stop, _) in &self.stop_columns {
            let ends = self.ends.of(stop);
            let rows = self.degree_row(ends.start)..=self.degree_row(ends.end - 1);
            let skipped = rows.filter(|_| self.skip_column(stop).is_some());
            columns.push(skipped.map(|row| (row, self.degree(row).into())));
        }
        for edge in edges {
            columns.push([edge.a, edge.b].map(|end| (self.degree_row(end), 1.0)));
        }
        columns
    }

    #[inline]
    fn has_edge(&self, from: Stop, to: Stop, leg: Leg) -> bool {
        !leg.is_missing() && self.dominance.iter().all(|it| !it.drops(from, to, leg))
    }

    fn is_backwards(&self, from: Stop, to: Stop) -> bool {
        from > to && self.ends.is_folded(from) && self.ends.is_folded(to)
    }

    pub(in crate::solver) fn edge(&self, from: Stop, to: Stop, leg: Leg) -> Edge {
        let (a, b) = (self.ends.departure(from, leg.leave), self.ends.arrival(to, leg.enter));
        let (a, b) = if self.is_backwards(from, to) { (b, a) } else { (a, b) };
        Edge { a, b, cost: leg.cost() as i32 }
    }

    /// The leg that an edge stands for, with its stops.
    pub(in crate::solver) fn leg(&self, edge: Edge) -> (Stop, Stop, Leg) {
        let port = |end| self.ends.departure_port(end).expect("an edge begins at a departure");
        let leg = Leg::new(port(edge.a), port(self.ends.opposite(edge.b)), edge.cost.into());
        (self.ends.stop(edge.a), self.ends.stop(edge.b), leg)
    }

    /// Meets the edges of every pair of stops that has one of at most the sum of their `reach`es.
    /// `None` if the budget runs out or `meet` says so.
    pub(in crate::solver) fn edges_in_reach(
        &self,
        reach: &[Cost],
        budget: &Budget<'_>,
        mut meet: impl FnMut(Edge) -> Option<()>,
    ) -> Option<()> {
        let problem = self.problem;
        if problem.may_stay_home() {
            self.edges_between(DEPOT, DEPOT).try_for_each(&mut meet)?;
        }
        let is_unfolded = problem.reversible() != Reversible::Nowhere
            && problem.stops() > 1
            && !self.ends.is_folded(1);
        problem.pairs_in_reach(reach, budget, |from, to, legs| {
            if to == DEPOT && self.is_backwards(from, to) {
                return Some(());
            }
            let legs = legs.iter().filter(|&&leg| self.has_edge(from, to, leg));
            legs.clone().try_for_each(|&leg| meet(self.edge(from, to, leg)))?;
            let back = legs.filter(|_| is_unfolded && from != DEPOT && to != DEPOT);
            back.map(|&leg| self.edge(to, from, problem.reversed(leg))).try_for_each(&mut meet)
        })
    }

    #[cfg(test)]
    pub(in crate::solver) fn all_edges(&self) -> Vec<Edge> {
        let stops = || 0..self.problem.stops();
        let pairs = stops().flat_map(|from| stops().map(move |to| (from, to)));
        let is_edge = |&(from, to): &_| {
            !self.is_backwards(from, to) && (from != to || self.problem.may_stay_home())
        };
        pairs.filter(is_edge).flat_map(|(from, to)| self.edges_between(from, to)).collect()
    }

    fn cheapest_at_each_end(&self, edges: impl Iterator<Item = Edge>) -> Vec<Edge> {
        const KEPT: usize = 6;
        let mut cheapest = vec![Vec::<Edge>::new(); self.ends.count()];
        for (edge, end) in edges.flat_map(|edge| [(edge, edge.a), (edge, edge.b)]) {
            let list = &mut cheapest[end as usize];
            if list.get(KEPT - 1).is_none_or(|last| edge.cost < last.cost) && !list.contains(&edge)
            {
                list.insert(list.partition_point(|other| other.cost <= edge.cost), edge);
                list.truncate(KEPT);
            }
        }
        cheapest.concat()
    }

    fn edges_between(&self, from: Stop, to: Stop) -> impl Iterator<Item = Edge> {
        let legs = self.problem.legs(from, to);
        let real = (0..legs.len())
            .map(move |index| legs[index])
            .filter(move |&leg| self.has_edge(from, to, leg));
        real.map(move |leg| self.edge(from, to, leg))
    }

    pub(in crate::solver) fn edges_of(&self, tour: &Tour) -> impl Iterator<Item = Edge> {
        let real = tour.legs().filter(|(_, _, leg)| !leg.is_missing());
        real.map(|(from, to, leg)| self.edge(from, to, leg))
    }

    /// The value of each column in `tour`, for a model over `edges` that hold the tour's.
    pub(in crate::solver) fn values_of(&self, tour: &Tour, edges: &[Edge]) -> Vec<f64> {
        let is_optional = |&(stop, _): &(Stop, Cost)| f64::from(self.problem.prize(stop).is_some());
        let mut values: Vec<_> = self.stop_columns.iter().map(is_optional).collect();
        for ((_, stop, arriving), (_, _, leaving)) in
            tour.legs().zip(tour.legs().skip(1).chain(tour.legs()))
        {
            if let Some(column) = self.column_of(stop) {
                values[column] = f64::from(arriving.enter != leaving.leave);
            }
        }
        let used: std::collections::HashSet<_> = self.edges_of(tour).collect();
        values.extend(edges.iter().map(|edge| f64::from(used.contains(edge))));
        values
    }

    /// The edges of `tour`, and those between some promising pairs of stops. Where ports bind, it is
    /// the few cheapest at each end instead. Pricing brings in the rest.
    pub(in crate::solver) fn first_edges(
        &self,
        pairs: impl Iterator<Item = (Stop, Stop)>,
        tour: &Tour,
    ) -> Vec<Edge> {
        let is_reversible = self.problem.reversible() != Reversible::Nowhere;
        let pairs = pairs
            .flat_map(|(a, b)| {
                [
                    Some((a, b)),
                    Some((b, a)).filter(|_| is_reversible && a != DEPOT && !self.ends.is_folded(a)),
                ]
            })
            .flatten();
        let all = pairs.flat_map(|(from, to)| self.edges_between(from, to));
        let mut edges: Vec<_> = if self.problem.has_binding_ports() {
            self.cheapest_at_each_end(all)
        } else {
            all.collect()
        };
        edges.extend(self.edges_of(tour));
        edges.sort_unstable();
        edges.dedup();
        edges
    }
}
