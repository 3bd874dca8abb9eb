//! Tours, and the exact choice of ports for an order of stops.

use super::{Cost, DEPOT, Leg, Port, Problem, Stop, Switch, Visit};

const UNREACHED: Cost = Cost::MAX / 2;
/// The most legs that choosing a tour's ports may look at, unless one pass along it takes more.
const MAX_WORK: usize = 10_000_000;

/// An order of stops from the depot, with the legs that make it cheapest.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Tour {
    order: Vec<Stop>,
    legs: Vec<Leg>,
    cost: Cost,
    cutoff: Cost,
}

impl Tour {
    /// Chooses the ports by dynamic programming along `order`. The order is read as a cycle. It holds
    /// the depot and every other required stop once.
    ///
    /// The cycle is cut open at a stop with the fewest ports, and each of them is tried. So the choice
    /// is exact, unless every stop has so many that trying all would take more than a moment.
    pub(crate) fn new(problem: &Problem, mut order: Vec<Stop>) -> Self {
        let cut = (0..order.len()).min_by_key(|&at| (problem.ports(order[at]), order[at]));
        order.rotate_left(cut.expect("a tour holds the depot"));
        let ports = problem.ports(order[0]);
        let legs = |pair: &[Stop]| {
            usize::from(problem.ports(pair[0])) * usize::from(problem.ports(pair[1]))
        };
        let work: usize = order[1..].windows(2).map(legs).sum();
        let tried = (0..ports).step_by((work * usize::from(ports)).div_ceil(MAX_WORK).max(1));
        Self::cheapest(problem, order, tried)
    }

    /// The same for an order from the depot, given the depot's port. This is always exact.
    pub(crate) fn from_port(problem: &Problem, order: Vec<Stop>, port: Port) -> Self {
        Self::cheapest(problem, order, std::iter::once(port))
    }

    /// The cheapest tour that passes the first stop of `order` by one of `ports`.
    fn cheapest(problem: &Problem, order: Vec<Stop>, ports: impl Iterator<Item = Port>) -> Self {
        let (travel, legs) = ports
            .filter_map(|port| cheapest_legs(problem, &order, port))
            .min_by_key(|&(cost, _)| cost)
            .expect("every pair of stops has a leg");
        Self::of_legs(problem, order, legs, travel)
    }

    /// The tour that passes just these ports, where switches are forbidden.
    pub(crate) fn through(problem: &Problem, visits: &[Visit]) -> Self {
        let order = visits.iter().map(|visit| visit.0).collect();
        if visits.len() == 1 {
            return Self::from_port(problem, order, 0);
        }
        let pairs = visits.iter().zip(visits.iter().cycle().skip(1));
        Self::along(problem, order, pairs.map(|(&from, &to)| problem.leg(from, to)).collect())
    }

    /// The tour that takes just these legs, each from the stop at its place in `order`.
    pub(super) fn along(problem: &Problem, order: Vec<Stop>, legs: Vec<Leg>) -> Self {
        let price = problem.switch().price();
        let cost =
            |(leg, next): (&Leg, &Leg)| leg.weight() + price * Cost::from(leg.enter != next.leave);
        let travel = legs.iter().zip(legs.iter().cycle().skip(1)).map(cost).sum();
        Self::of_legs(problem, order, legs, travel)
    }

    /// `travel` is the weight of the legs and the switches between them.
    fn of_legs(
        problem: &Problem,
        mut order: Vec<Stop>,
        mut legs: Vec<Leg>,
        mut travel: Cost,
    ) -> Self {
        let depot = order.iter().position(|&stop| stop == DEPOT).expect("a tour holds the depot");
        order.rotate_left(depot);
        legs.rotate_left(depot);
        let prize = |stop| problem.prize(stop).unwrap_or(0);
        let offered: Cost = (0..problem.stops()).map(prize).sum();
        let collected: Cost = order.iter().copied().map(prize).sum();
        let mut least = Cost::MIN;
        for leg in legs.iter().filter(|leg| leg.is_missing()) {
            (travel, least) = (travel - leg.weight() + leg.cost(), problem.ceiling());
        }
        let cost = least.max(travel + offered - collected);
        Self { order, legs, cost, cutoff: cost.min(problem.ceiling()) }
    }

    /// The same tour as one that does not count, like one with a missing leg.
    pub(crate) fn vetoed(self, problem: &Problem) -> Self {
        Self { cost: self.cost.max(problem.ceiling()), cutoff: problem.ceiling(), ..self }
    }

    /// The stops in order, from the depot.
    pub(crate) fn order(&self) -> &[Stop] {
        &self.order
    }

    /// Each leg with the stops it joins. The last one returns to the depot.
    pub(crate) fn legs(&self) -> impl Iterator<Item = (Stop, Stop, Leg)> + '_ {
        let next = self.order.iter().cycle().skip(1);
        self.order.iter().zip(next).zip(&self.legs).map(|((&from, &to), &leg)| (from, to, leg))
    }

    /// Legs, switches, and the prizes of the stops left out. With a missing leg it is at least
    /// [`Problem::ceiling`].
    pub(crate) fn cost(&self) -> Cost {
        self.cost
    }

    /// A search that holds this tour is after real ones that cost less than this.
    pub(crate) fn cutoff(&self) -> Cost {
        self.cutoff
    }
}

/// The cheapest legs along `order` that leave its first stop by `port` and return to that port.
fn cheapest_legs(problem: &Problem, order: &[Stop], port: Port) -> Option<(Cost, Vec<Leg>)> {
    #[derive(Clone, Copy)]
    struct Arrival {
        cost: Cost,
        leg: Leg,
        previous: usize,
    }
    let unreached = Arrival { cost: UNREACHED, leg: Leg::new(0, 0, 0), previous: 0 };
    let switch = match problem.switch() {
        Switch::Price(price) => price,
        Switch::Forbidden => UNREACHED / 2,
    };
    // One layer of arrivals for each stop, with an arrival for each of its ports.
    let mut arrivals = Vec::with_capacity(4 * order.len() + 8);
    arrivals.resize(problem.ports(order[0]).into(), unreached);
    arrivals[usize::from(port)].cost = 0;
    let mut layer = 0;
    for (at, &from) in order.iter().enumerate() {
        let to = *order.get(at + 1).unwrap_or(&order[0]);
        let next = arrivals.len();
        let best = (layer..next).min_by_key(|&index| arrivals[index].cost)?;
        let switched = arrivals[best].cost + switch;
        arrivals.resize(next + usize::from(problem.ports(to)), unreached);
        let legs = problem.legs(from, to);
        // Where switches are forbidden, only one row of the first legs and one column of the last are of use.
        let (port, width) = (usize::from(port), usize::from(problem.ports(to)));
        let (usable, step) = match problem.switch() {
            Switch::Forbidden if from != to && at == 0 => (&legs[port * width..][..width], 1),
            Switch::Forbidden if from != to && to == order[0] => (&legs[port..], width),
            _ => (&legs[..], 1),
        };
        for &leg in usable.iter().step_by(step) {
            let straight = layer + usize::from(leg.leave);
            let (before, previous) = (arrivals[straight].cost, straight).min((switched, best));
            let arrival = &mut arrivals[next + usize::from(leg.enter)];
            if before + leg.weight() < arrival.cost {
                *arrival = Arrival { cost: before + leg.weight(), leg, previous };
            }
        }
        layer = next;
    }
    let mut index = layer + usize::from(port);
    let cost = arrivals[index].cost;
    if cost >= UNREACHED / 4 {
        return None;
    }
    let mut legs = vec![unreached.leg; order.len()];
    for leg in legs.iter_mut().rev() {
        (*leg, index) = (arrivals[index].leg, arrivals[index].previous);
    }
    Some((cost, legs))
}
