//! A network as a `Problem`, by way of its [`Stops`](super::stops::Stops).

use std::collections::HashMap;

use super::atlas::Atlas;
use super::metric::{Metric, Point};
use super::stops::Spot;
use super::sweep::Sweep;
use super::{Network, Weights};
use crate::graph::{Lists, along_a_curve};
use crate::instance::{Reducible, Reduction, StopNames, StopPositions};
use crate::proof::{Near, StateGraph, StateSpace, Travel};
use crate::solver::plugin::{Legend, Units};
use crate::solver::problem::{
    Budget, Cost, DEPOT, Port, ProblemBuilder, Site, Stop, Switch, Tour, Visit,
};

impl Spot {
    pub(super) fn node(self) -> Option<usize> {
        if let Self::Node(node) = self { Some(node) } else { None }
    }
}

impl Network {
    fn spot(&self, (stop, port): Visit) -> Spot {
        self.stops().ports[stop][usize::from(port)]
    }

    pub(crate) fn has_fixed_edges(&self) -> bool {
        !self.fixed.edges.is_empty()
    }

    pub(crate) fn legend(&self, units: Units) -> Legend {
        let sides = |&spot: &Spot| [self.entering(spot).node(), self.leaving(spot).node()];
        let sides = self.stops().ports.iter().map(|ports| ports.iter().map(sides).collect());
        Legend::new(self.nodes(), sides.collect(), units)
    }

    /// For a network in which every stop has one port, and none is a fixed edge.
    fn atlas(&self, metric: Metric, points: &[Point]) -> Atlas {
        let point = |spot: Spot| spot.node().map(|node| points[node]);
        let mut spots = self.stops().ports.iter().map(|ports| ports[0]);
        let depot = spots.next().expect("there is a depot");
        let ends = [self.leaving(depot), self.entering(depot)].map(point);
        Atlas::new(self.ruler(metric), ends, self.course.is_open, spots.filter_map(point))
    }

    /// The route through the nodes among some spots, which begin with the depot's.
    fn route_through(&self, spots: impl Iterator<Item = Spot>) -> String {
        let nodes = spots.filter_map(|spot| self.leaving(spot).node());
        let repeats = Lists::grouped(self.nodes(), self.stops().originals.iter().copied().zip(0..));
        let mut nodes: Vec<_> =
            nodes.flat_map(|node| &repeats[node]).copied().chain(self.course.last).collect();
        if self.course.revisits {
            let home = nodes.first().copied().filter(|_| !self.course.is_open && nodes.len() > 1);
            nodes.extend(home);
            nodes = self.roads().walk(&nodes);
            nodes.truncate(nodes.len() - usize::from(home.is_some()));
        }
        self.spell(nodes)
    }
}

impl Reducible for Network {
    fn reduce(&self, budget: &Budget<'_>) -> Reduction<'_> {
        let stops = self.stops();
        let site = |(ports, &prize): (&Vec<Spot>, _)| Site { ports: ports.len() as Port, prize };
        let builder =
            ProblemBuilder::new(stops.ports.iter().zip(&stops.prizes).map(site).collect());
        let is_plain = self.sets.len() == self.nodes() && self.fixed.edges.is_empty();
        let problem = match &self.weights {
            Weights::Coordinates(metric, points) if is_plain && !self.lacks_far_legs() => {
                let atlas = self.atlas(*metric, points);
                let reversible = atlas.reversible();
                Some(builder.with_source(atlas, reversible))
            }
            _ if self.course.revisits => self.roads().costs(budget).and_then(|costs| {
                builder.with_gaps(budget, |from, to| {
                    let ends = [self.leaving(self.spot(from)), self.entering(self.spot(to))];
                    ends[0].node().zip(ends[1].node()).map_or(Some(0), |(from, to)| costs[from][to])
                })
            }),
            _ => builder.with_gaps(budget, |from, to| self.leg(self.spot(from), self.spot(to))),
        };
        problem.map_or(Reduction::OutOfTime, Reduction::Exact)
    }

    fn expand(&self, tour: &Tour) -> String {
        self.route_through(tour.legs().map(|(from, _, leg)| self.spot((from, leg.leave))))
    }

    fn order_of(&self, route: &str) -> Vec<Stop> {
        let (nodes, stops) = (self.nodes_of(route), self.stops());
        let first_fixed = stops.ports.len() - self.fixed.edges.len();
        let mut fixed: HashMap<_, _> =
            self.fixed.edges.iter().copied().zip(first_fixed..).collect();
        let mut order = Vec::from_iter(self.course.is_open.then_some(DEPOT));
        let (mut legs, mut is_seen) = (self.legs_of(&nodes), vec![false; stops.ports.len()]);
        is_seen[DEPOT] = self.course.is_open;
        for &node in &nodes {
            let stop = stops.stop_of_set[self.set_of[node]];
            order.extend((!std::mem::replace(&mut is_seen[stop], true)).then_some(stop));
            order.extend(legs.next().and_then(|(a, b)| {
                fixed.remove(&if self.fixed.are_directed { [a, b] } else { [a.min(b), a.max(b)] })
            }));
        }
        order
    }

    /// The first node of each set, along a space-filling curve if they have coordinates, and else
    /// always the nearest one.
    fn quick_route(&self) -> Option<String> {
        let mut spots: Vec<_> = self.stops().ports.iter().map(|ports| ports[0]).collect();
        if let Weights::Coordinates(_, points) = &self.weights {
            let flat = |&spot: &Spot| {
                let [x, y, _] = points[self.leaving(spot).node().unwrap_or(0)];
                [x, y]
            };
            let order = along_a_curve(&spots.iter().map(flat).collect::<Vec<_>>());
            spots = order.into_iter().map(|stop| spots[stop]).collect();
        } else {
            for next in 1..spots.len() {
                let cost = |&to: &usize| self.leg(spots[next - 1], spots[to]).unwrap_or(Cost::MAX);
                let nearest = (next..spots.len()).min_by_key(cost).unwrap_or(next);
                spots[next..=nearest].rotate_right(1);
            }
        }
        Some(self.route_through(spots.into_iter()))
    }
}

impl StopNames for Network {
    fn stop_name(&self, stop: Stop) -> String {
        match self.spot((stop, 0)) {
            Spot::Node(node) if self.has_sets() => format!("set{}", self.set_of[node] + 1),
            Spot::Node(_) => self.port_name(stop, 0),
            Spot::Ends => "ends".into(),
            Spot::Fixed(edge) => {
                let [a, b] = edge.map(|node| node + self.labels.first_number());
                format!("fixed{a}and{b}")
            }
        }
    }

    fn port_name(&self, stop: Stop, port: Port) -> String {
        format!("node{}", self.place_of(stop, port) + self.labels.first_number())
    }
}

impl StopPositions for Network {
    fn place_of(&self, stop: Stop, port: Port) -> usize {
        match self.spot((stop, port)) {
            Spot::Node(node) | Spot::Fixed([_, node]) => node,
            Spot::Ends => self.course.first.unwrap_or(0),
        }
    }

    fn path_ends(&self) -> Option<[Option<usize>; 2]> {
        self.course.is_open.then_some([self.course.first, self.course.last])
    }
}

impl StateSpace for Network {
    /// Each port is a state. Those that are no node are near every other.
    fn state_graph(&self) -> StateGraph<'_> {
        let stops = self.stops();
        let (prizes, switch) = (stops.prizes.clone(), Switch::Forbidden);
        if self.course.revisits {
            let (ports, travel) = self.road_travel();
            return StateGraph { states: self.nodes() + 1, ports, prizes, switch, travel };
        }
        let spots = stops.ports.concat();
        let (mut state_of, mut others) = (vec![None; self.nodes()], Vec::new());
        for (state, spot) in spots.iter().enumerate() {
            match *spot {
                Spot::Node(node) => state_of[node] = Some(state),
                Spot::Ends | Spot::Fixed(_) => others.push(state),
            }
        }
        let (sweep, states) = (Sweep::new(self), spots.len());
        let nodes: Vec<_> = spots.iter().map(|spot| spot.node()).collect();
        let near: Near<'_> =
            Box::new(move |from, limit, meet| match sweep.as_ref().zip(nodes[from]) {
                Some((sweep, node)) => {
                    sweep
                        .around(node, limit)
                        .filter_map(|node| state_of[node])
                        .for_each(&mut *meet);
                    others.iter().copied().for_each(meet);
                }
                None => (0..states).for_each(meet),
            });
        let costs = Box::new(move |from: usize, to: usize| self.leg(spots[from], spots[to]));
        let mut numbers = 0..;
        let ports = stops.ports.iter().map(|ports| numbers.by_ref().take(ports.len()).collect());
        StateGraph {
            states,
            ports: ports.collect(),
            prizes,
            switch,
            travel: Travel::ClosedTour { costs, near },
        }
    }

    fn least_arrivals(&self) -> [Cost; 2] {
        [self.least_cost(); 2]
    }

    fn cost_of_left_out(&self) -> Option<Cost> {
        Self::cost_of_left_out(self)
    }
}
