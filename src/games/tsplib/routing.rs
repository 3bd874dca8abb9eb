//! A network as a `Problem`: a stop is a city or a set, and a port is a node of that set.

use std::cell::Cell;

use super::write::spaced;
use super::{Network, Weights, nodes_of};
use crate::games::{Answer, Routing, Score, StateGraph, Travel};
use crate::problem::{Budget, Cost, Port, Problem, Site, Stop, Switch, Tour};

/// A few milliseconds' worth.
const LEGS_BETWEEN_CHECKS: usize = 1 << 18;

impl Network {
    fn node(&self, (stop, port): (Stop, Port)) -> usize {
        self.sets[stop][usize::from(port)]
    }
}

impl Routing for Network {
    fn reduce(&self, budget: &Budget<'_>) -> Option<Problem> {
        let sites = self.sets.iter().map(|set| Site::required(set.len() as Port)).collect();
        // The table cannot be left half made, so it is filled with zeros once the time is up.
        let (asked, is_late) = (Cell::new(0_usize), Cell::new(false));
        let problem = Problem::complete(sites, |from, to| {
            asked.set(asked.get() + 1);
            if asked.get() % LEGS_BETWEEN_CHECKS == 0 {
                is_late.set(budget.is_spent());
            }
            if is_late.get() { 0 } else { self.cost(self.node(from), self.node(to)) }
        });
        (!is_late.get()).then_some(problem)
    }

    fn expand(&self, tour: &Tour) -> String {
        spaced(tour.legs().map(|(from, _, leg)| self.node((from, leg.leave)) + 1))
    }

    fn order_of(&self, route: &str) -> Vec<Stop> {
        nodes_of(route).map(|node| self.set_of[node]).collect()
    }

    /// The first node of each set, in the file's order.
    fn fallback(&self, _: &Budget<'_>) -> Answer {
        let route = spaced(self.sets.iter().map(|set| set[0] + 1));
        let bound = Score::single(self.leg_floor() * self.sets.len() as Cost);
        Answer { route: Some(route), bound: Some(bound), infeasible: false }
    }

    fn leg_floor(&self) -> Cost {
        match &self.weights {
            Weights::Matrix(matrix) => matrix.iter().copied().fold(0, i32::min).into(),
            Weights::Coordinates(..) => 0,
        }
    }

    fn state_graph(&self) -> StateGraph<'_> {
        StateGraph {
            states: self.nodes(),
            moves: Box::new(|from, reach| {
                // No tour moves within a set, and that of a single set stays where it is.
                let is_move = |&to: &usize| to == from || self.set_of[to] != self.set_of[from];
                (0..self.nodes()).filter(is_move).for_each(|to| reach(to, self.cost(from, to)));
            }),
            ports: self.sets.clone(),
            prizes: vec![None; self.sets.len()],
            switch: Switch::Forbidden,
            travel: Travel::ClosedTour,
        }
    }
}
