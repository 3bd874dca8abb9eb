//! What a plug-in is shown: the LP's solution, and tours.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use super::{Host, Legend};
use crate::solver::lp::{Edge, LpRow, Model, Support, merge_edges};
use crate::solver::problem::{self, Budget, Cost, Problem, Random, Settings, Task};
use crate::solver::subproblem::Subproblem;

/// The solution of a node's LP. The legs by which a path is closed to a cycle are not shown.
#[derive(Clone, Copy)]
pub struct LpSolution<'a> {
    pub(in crate::solver) model: &'a Model<'a>,
    pub(in crate::solver) support: &'a Support,
    pub(in crate::solver) settings: &'a Settings,
    /// A long search ends early once this is spent.
    pub(in crate::solver) budget: &'a Budget<'a>,
    pub(in crate::solver) host: &'a Host,
    pub(in crate::solver) random: &'a RefCell<Random>,
    /// The LP's value, as a cost.
    pub(in crate::solver) objective: f64,
    pub(in crate::solver) depth: u64,
    /// For separators: the edges and the cuts in the LP, the ranked cuts of this round so far, and
    /// whether the separators before have found any.
    pub(in crate::solver) columns: &'a [Edge],
    pub(in crate::solver) rows: &'a [Arc<LpRow>],
    pub(in crate::solver) ranked: &'a [Arc<LpRow>],
    pub(in crate::solver) has_cuts: bool,
}

impl<'a> LpSolution<'a> {
    pub(in crate::solver) fn new(
        Task { settings, budget, host, .. }: Task<'a>,
        model: &'a Model<'a>,
        support: &'a Support,
        random: &'a RefCell<Random>,
    ) -> Self {
        Self {
            model,
            support,
            settings,
            budget,
            host,
            random,
            objective: f64::NAN,
            depth: 0,
            columns: &[],
            rows: &[],
            ranked: &[],
            has_cuts: false,
        }
    }

    pub(in crate::solver) fn at(self, subproblem: &Subproblem<'_>) -> Self {
        Self { objective: subproblem.lp.value, depth: subproblem.depth, ..self }
    }

    /// The number of places.
    pub fn places(&self) -> usize {
        self.host.legend().places()
    }

    /// The LP's objective, as a score or a length.
    pub fn value(&self) -> f64 {
        self.host.legend().units.score(self.objective)
    }

    /// The number of branchings above the node. It is 0 at the root.
    pub fn depth(&self) -> u64 {
        self.depth
    }

    /// The legs in use, in order, as (from, to, value). While a leg and its reverse share a
    /// variable, each has half of its value.
    pub fn legs(&self) -> Vec<(usize, usize, f64)> {
        let (ends, mut legs) = (&self.model.ends, BTreeMap::new());
        for &(edge, value) in &self.support.edges {
            let Some((from, to)) = self.host.legend().leg(self.model.leg(edge)) else { continue };
            let is_shared = [edge.a, edge.b].iter().all(|&end| ends.is_folded(ends.stop(end)));
            let ways = if is_shared { &[(from, to), (to, from)][..] } else { &[(from, to)] };
            for &way in ways {
                *legs.entry(way).or_default() += value / ways.len() as f64;
            }
        }
        legs.into_iter().map(|((from, to), value)| (from, to, value)).collect()
    }

    /// The same with both directions added up, and the lower place first.
    pub fn edges(&self) -> Vec<(usize, usize, f64)> {
        merge_edges(self.legs().into_iter())
    }

    /// How much of each place is visited, from 0 to 1.
    pub fn visits(&self) -> Vec<f64> {
        let (legend, ends) = (self.host.legend(), &self.model.ends);
        let visit = |place| match legend.stop_of(place) {
            None => 0.0,
            Some(stop) if !legend.is_group(stop) => self.support.visit(self.model, stop),
            Some(_) => {
                let flows = legend.ends_of(ends, place).map(|(end, _)| self.support.flow(end));
                flows.sum::<f64>() / 2.0
            }
        };
        (0..legend.places()).map(visit).collect()
    }

    /// Whether the time is up or the run was interrupted. A long search should ask now and then.
    pub fn is_stopped(&self) -> bool {
        self.budget.is_spent()
    }
}

impl fmt::Debug for LpSolution<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = out.debug_struct("LpSolution");
        out.field("value", &self.value()).field("legs", &self.legs()).finish_non_exhaustive()
    }
}

/// A tour or a path, as a [`Constraint`](super::Constraint) sees it.
#[derive(Debug, Clone, PartialEq)]
pub struct Tour {
    order: Vec<usize>,
    /// For each place: `None` if it is left out, and else the place that follows, if any.
    next: Vec<Option<Option<usize>>>,
    length: f64,
}

impl Tour {
    pub(super) fn new(legend: &Legend, problem: &Problem, tour: &problem::Tour) -> Self {
        let (order, mut next) = (legend.order_of(tour), vec![None; legend.places()]);
        order.iter().for_each(|&place| next[place] = Some(None));
        tour.legs().filter_map(|leg| legend.leg(leg)).for_each(|(a, b)| next[a] = Some(Some(b)));
        let prize = |stop| problem.prize(stop).unwrap_or(0);
        let missed = (0..problem.stops()).map(prize).sum::<Cost>()
            - tour.order().iter().copied().map(prize).sum::<Cost>();
        Self { order, next, length: (tour.cost() - missed) as f64 / legend.units.scale }
    }

    /// The places in order. In a maze that is the order in which the coins are headed for, though
    /// the way to one may pass others.
    pub fn order(&self) -> &[usize] {
        &self.order
    }

    /// Its legs in order, as (from, to). The last leg of a closed tour returns to the first place.
    pub fn legs(&self) -> Vec<(usize, usize)> {
        self.order.iter().filter_map(|&place| Some((place, self.after(place)?))).collect()
    }

    /// The length of its legs, each rounded as the solver has it, without any prizes. In a maze it
    /// is the score.
    pub fn length(&self) -> f64 {
        self.length
    }

    pub(super) fn visits(&self, place: usize) -> bool {
        matches!(self.next.get(place), Some(Some(_)))
    }

    pub(super) fn after(&self, place: usize) -> Option<usize> {
        (*self.next.get(place)?)?
    }
}
