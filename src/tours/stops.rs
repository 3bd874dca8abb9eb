//! The stops of a network's `Problem`, which is always a closed tour from a depot.
//!
//! A path's depot stands for both of its ends: legs leave it from the first node and enter it at the
//! last, and they are free where that end is. A fixed edge is a stop of its own, whose only legs are
//! to its two nodes, so that no tour can do without it.

use super::Network;
use crate::solver::problem::{Cost, DEPOT, Stop};

/// What a port stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spot {
    Node(usize),
    /// The two ends of a path.
    Ends,
    Fixed([usize; 2]),
}

#[derive(Clone)]
pub(super) struct Stops {
    /// For each stop. The depot comes first, then the other sets in order, then the fixed edges.
    pub(super) ports: Vec<Vec<Spot>>,
    pub(super) prizes: Vec<Option<Cost>>,
    /// The sets of a path's first and last node are the depot.
    pub(super) stop_of_set: Vec<Stop>,
    /// For each node, the one that it is merged with, or itself.
    pub(super) originals: Vec<usize>,
}

impl Stops {
    fn add(&mut self, ports: Vec<Spot>, prize: Option<Cost>) -> Stop {
        self.ports.push(ports);
        self.prizes.push(prize);
        self.ports.len() - 1
    }
}

impl Network {
    pub(super) fn stops(&self) -> &Stops {
        self.stops.get_or_init(|| self.make_stops())
    }

    fn make_stops(&self) -> Stops {
        let kept = |prize: Option<f64>| prize.filter(|&prize| self.scale.keeps(prize));
        let prizes: Vec<_> = self.optional_prizes().into_iter().map(kept).collect();
        let (course, merged) = (self.course, self.scaling().merged);
        let originals = if merged { self.originals() } else { (0..self.nodes()).collect() };
        let is_original = |set: usize| originals[self.sets[set][0]] == self.sets[set][0];
        let spots = |set: usize| self.sets[set].iter().map(|&node| Spot::Node(node)).collect();
        let (depot, home) = match course.first {
            _ if course.is_open => (vec![Spot::Ends], None),
            Some(first) => (vec![Spot::Node(first)], None),
            None => {
                let is_home = |&set: &usize| prizes[set].is_none() && is_original(set);
                let set = (0..prizes.len()).find(is_home).expect("a set is required");
                (spots(set), Some(set))
            }
        };
        let stop_of_set = vec![DEPOT; self.sets.len()];
        let mut stops =
            Stops { ports: vec![depot], prizes: vec![None], stop_of_set, originals: Vec::new() };
        for (set, prize) in prizes.into_iter().enumerate() {
            if Some(set) != home && self.pinned(set).is_none() && is_original(set) {
                let prize = prize.map(|prize| self.scale.cost(prize));
                stops.stop_of_set[set] = stops.add(spots(set), prize);
            }
        }
        for (node, &original) in originals.iter().enumerate() {
            stops.stop_of_set[self.set_of[node]] = stops.stop_of_set[self.set_of[original]];
        }
        for &edge in &self.fixed.edges {
            stops.add(vec![Spot::Fixed(edge)], None);
        }
        Stops { originals, ..stops }
    }

    /// The spot that legs leave this one from. It is still [`Spot::Ends`] where the end is free.
    pub(super) fn leaving(&self, spot: Spot) -> Spot {
        self.course.first.filter(|_| spot == Spot::Ends).map_or(spot, Spot::Node)
    }

    /// The same for legs that enter it.
    pub(super) fn entering(&self, spot: Spot) -> Spot {
        self.course.last.filter(|_| spot == Spot::Ends).map_or(spot, Spot::Node)
    }

    /// The cost of the leg between two ports, if there is one. A fixed edge is paid for on the leg at
    /// its first node.
    #[inline]
    pub(super) fn leg(&self, from: Spot, to: Spot) -> Option<Cost> {
        let is_two_way = !self.fixed.are_directed;
        match (self.leaving(from), self.entering(to)) {
            (Spot::Node(from), Spot::Node(to)) => self.cost(from, to),
            (Spot::Node(node), Spot::Fixed([a, b])) if node == a => self.cost(a, b),
            (Spot::Fixed([a, b]), Spot::Node(node)) if node == a && is_two_way => self.cost(b, a),
            (Spot::Fixed([_, b]), Spot::Node(node)) if node == b => Some(0),
            (Spot::Node(node), Spot::Fixed([_, b])) if node == b && is_two_way => Some(0),
            (Spot::Fixed(_), _) | (_, Spot::Fixed(_)) => None,
            (Spot::Ends, _) | (_, Spot::Ends) => Some(0),
        }
    }
}
