//! The one problem that every routing game reduces to: the cheapest closed tour from a depot
//! through stops that have ports. An open path is a tour whose legs back to the depot are free.

mod budget;
mod ends;
mod legs;
mod tour;

pub(crate) use budget::{Budget, Random, seeded};
pub(crate) use ends::{End, Ends};
pub(crate) use legs::{Leg, LegsFrom};
pub(crate) use tour::{Outcome, Tour};

pub(crate) type Cost = i64;
/// A stop's number. The depot is stop 0.
pub(crate) type Stop = usize;
/// A port's number within its stop.
pub(crate) type Port = u16;

pub(crate) const DEPOT: Stop = 0;
/// The most stops beside the depot. The table of legs then takes about 500 MB.
pub(crate) const MAX_STOPS: usize = 5_000;
/// The largest size of a leg's cost or a prize. Legs are stored in 32 bits.
pub(crate) const MAX_COST: Cost = 1_000_000_000;

/// What it takes to enter a stop by one port and leave it by another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Switch {
    /// A positive price. The depot then has one port, no stop is optional, and a leg that is no
    /// cheaper than another leg of its pair plus the switches to get there is left out.
    Price(Cost),
    /// Not allowed. Every pair of ports then has a leg. Stops with one port use this too.
    Forbidden,
}

/// What a game says about a stop.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Site {
    pub(crate) ports: Port,
    /// What a tour pays for leaving the stop out, or `None` if it must be visited.
    pub(crate) prize: Option<Cost>,
}

impl Site {
    pub(crate) const fn required(ports: Port) -> Self {
        Self { ports, prize: None }
    }
}

/// Where every leg costs the same when it is travelled backwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reversible {
    Nowhere,
    /// Everywhere but at the depot, as on a path.
    BetweenStops,
    Everywhere,
}

pub(crate) struct Problem {
    sites: Vec<Site>,
    switch: Switch,
    legs: Vec<LegsFrom>,
    reverse: fn(Port) -> Port,
    reversible: Reversible,
}

impl Problem {
    /// `legs[i]` holds at least one leg from stop `i` to each other stop. The depot also has
    /// exactly one to itself, for the tour that visits nothing. `reverse` gives the port by which
    /// a stop is passed the other way round; whether legs are then reversible is found out here.
    pub(crate) fn new(
        sites: Vec<Site>,
        switch: Switch,
        legs: Vec<LegsFrom>,
        reverse: fn(Port) -> Port,
    ) -> Self {
        let mut problem = Self { sites, switch, legs, reverse, reversible: Reversible::Nowhere };
        problem.reversible = problem.find_reversible();
        problem
    }

    /// A problem with forbidden switches, from the cost between any two ports.
    /// `cost` is asked about a stop and itself only once, for the depot's port 0.
    pub(crate) fn complete(
        sites: Vec<Site>,
        cost: impl Fn((Stop, Port), (Stop, Port)) -> Cost,
    ) -> Self {
        let legs_from = |from: Stop| {
            LegsFrom::collect(sites.len(), |to, legs| {
                let ports = |stop: Stop| {
                    if from == to { Port::from(from == DEPOT) } else { sites[stop].ports }
                };
                for leave in 0..ports(from) {
                    let leg = |enter| Leg::new(leave, enter, cost((from, leave), (to, enter)));
                    legs.extend((0..ports(to)).map(leg));
                }
            })
        };
        let legs = (0..sites.len()).map(legs_from).collect();
        Self::new(sites, Switch::Forbidden, legs, |port| port)
    }

    /// The number of stops, with the depot.
    pub(crate) fn stops(&self) -> usize {
        self.sites.len()
    }

    pub(crate) fn ports(&self, stop: Stop) -> Port {
        self.sites[stop].ports
    }

    pub(crate) fn prize(&self, stop: Stop) -> Option<Cost> {
        self.sites[stop].prize
    }

    pub(crate) fn has_optional_stops(&self) -> bool {
        self.sites.iter().any(|site| site.prize.is_some())
    }

    /// Whether the port of a stop is a choice that binds both of its legs.
    pub(crate) fn has_binding_ports(&self) -> bool {
        self.switch == Switch::Forbidden && self.sites.iter().any(|site| site.ports > 1)
    }

    pub(crate) fn switch(&self) -> Switch {
        self.switch
    }

    pub(crate) fn reversible(&self) -> Reversible {
        self.reversible
    }

    /// The legs from one stop to another, ordered by their ports.
    #[inline]
    pub(crate) fn legs(&self, from: Stop, to: Stop) -> &[Leg] {
        self.legs[from].to(to)
    }

    /// The cost of the cheapest leg from one stop to another, whatever its ports.
    #[inline]
    pub(crate) fn cheapest(&self, from: Stop, to: Stop) -> Cost {
        self.legs[from].cheapest(to)
    }

    /// Whether the tour that visits nothing is allowed.
    pub(crate) fn may_stay_home(&self) -> bool {
        self.sites[1..].iter().all(|site| site.prize.is_some())
    }

    /// The least cost of giving `from` the successor `to`, if that is allowed. A stop that is
    /// left out is its own successor.
    pub(crate) fn succession(&self, from: Stop, to: Stop) -> Option<Cost> {
        if from != to || (from == DEPOT && self.may_stay_home()) {
            Some(self.cheapest(from, to))
        } else {
            self.prize(from)
        }
    }

    fn find_reversible(&self) -> Reversible {
        let reverses = |a: Stop, b: Stop| {
            let (there, back) = (self.legs(a, b), self.legs(b, a));
            let is_back = |leg: &Leg| {
                let key = ((self.reverse)(leg.enter), (self.reverse)(leg.leave));
                let found = back.binary_search_by_key(&key, |leg| (leg.leave, leg.enter));
                found.is_ok_and(|index| back[index].cost() == leg.cost())
            };
            there.len() == back.len() && there.iter().all(is_back)
        };
        // Blocks of rows keep the transposed reads in the cache.
        const BLOCK: usize = 32;
        let stops = self.stops();
        let between_stops = (1..stops).step_by(BLOCK).all(|first| {
            (first..stops).all(|b| (first..b.min(first + BLOCK)).all(|a| reverses(a, b)))
        });
        // A tour of two stops would use one folded leg twice.
        let required = self.sites.iter().filter(|site| site.prize.is_none()).count();
        if !between_stops {
            Reversible::Nowhere
        } else if required >= 3 && (1..stops).all(|stop| reverses(DEPOT, stop)) {
            Reversible::Everywhere
        } else {
            Reversible::BetweenStops
        }
    }
}
