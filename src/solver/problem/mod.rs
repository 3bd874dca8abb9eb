//! The one problem that every routing game reduces to: the cheapest closed tour from a depot
//! through stops that have ports. An open path is a tour whose legs back to the depot are free.

mod budget;
mod builder;
mod ends;
mod legs;
mod mirror;
mod stats;
mod task;
mod tour;
mod window;

pub(crate) use super::parameters::Settings;
pub(crate) use budget::{Budget, Event, Random, seeded};
pub(crate) use builder::ProblemBuilder;
pub(crate) use ends::{End, Ends};
pub(crate) use legs::{Leg, LegSearch, LegSource, Legs, Searched, Wanted, least_cost, least_few};
pub(crate) use mirror::Mirror;
pub(crate) use stats::{Meter, Phase};
pub use stats::{Stats, Termination};
pub(crate) use task::{Outcome, Task};
pub(crate) use tour::Tour;
pub(crate) use window::Window;

pub(crate) type Cost = i64;
/// A stop's number. The depot is stop 0.
pub(crate) type Stop = usize;
/// A port's number within its stop.
pub(crate) type Port = u16;

/// A stop with the port by which it is passed.
pub(crate) type Visit = (Stop, Port);

pub(crate) const DEPOT: Stop = 0;
/// The most stops beside the depot.
pub(crate) const MAX_STOPS: usize = 100_000;
/// The same for whatever needs the table of all legs, which then takes about 500 MB.
pub(crate) const MAX_TABLE_STOPS: usize = 5_000;
/// The largest size of a leg's cost or a prize. Legs are stored in 32 bits.
pub(crate) const MAX_COST: Cost = 1_000_000_000;

/// What it takes to enter a stop by one port and leave it by another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Switch {
    /// A positive price, that of a move. Legs are then shortest paths, the depot has one port, no stop
    /// is optional, and a leg that is no
    /// cheaper than another leg of its pair plus the switches to get there is left out.
    Price(Cost),
    /// Not allowed. Every pair of ports then has a leg. Stops with one port use this too.
    Forbidden,
}

impl Switch {
    /// What a switch costs, or 0 where no tour has any.
    pub(crate) fn price(self) -> Cost {
        if let Self::Price(price) = self { price } else { 0 }
    }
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

/// [`ProblemBuilder`] makes one, and checks what the methods rely on.
pub(crate) struct Problem {
    sites: Vec<Site>,
    switch: Switch,
    source: Box<dyn LegSource>,
    /// Whether `source` is the table of all legs.
    is_tabulated: bool,
    has_optional_stops: bool,
    has_binding_ports: bool,
    reverse: fn(Port) -> Port,
    reversible: Reversible,
    ceiling: Cost,
}

impl Problem {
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
        self.has_optional_stops
    }

    /// Whether the port of a stop is a choice that binds both of its legs.
    pub(crate) fn has_binding_ports(&self) -> bool {
        self.has_binding_ports
    }

    /// Whether it is a plain problem whose LPs take so little time that little else is worth doing.
    pub(crate) fn is_small(&self) -> bool {
        self.stops() <= 130
            && self.sites.iter().all(|&site| site == Site::required(1))
            && !self.has_gaps()
    }

    /// Whether its tours are just the orders of all stops, in which any stretch may be reversed.
    pub(crate) fn is_undirected(&self) -> bool {
        self.reversible != Reversible::Nowhere
            && !self.has_gaps()
            && !self.has_optional_stops
            && !self.has_binding_ports
    }

    pub(crate) fn switch(&self) -> Switch {
        self.switch
    }

    pub(crate) fn reversible(&self) -> Reversible {
        self.reversible
    }

    /// Whether some legs are missing, or tours may be vetoed. The problem is then tabulated.
    pub(crate) fn has_gaps(&self) -> bool {
        self.ceiling < Cost::MAX
    }

    /// Every real tour costs less, and no [`Tour`] with a missing leg does. So a bound that reaches
    /// it shows that there is no tour.
    pub(crate) fn ceiling(&self) -> Cost {
        self.ceiling
    }

    /// The legs from one stop to another, ordered by their ports.
    #[inline]
    pub(crate) fn legs(&self, from: Stop, to: Stop) -> Legs<'_> {
        self.source.between(from, to)
    }

    /// The leg between two ports of different stops, where switches are forbidden.
    #[inline]
    pub(crate) fn leg(&self, (from, leave): Visit, (to, enter): Visit) -> Leg {
        debug_assert_eq!(self.switch, Switch::Forbidden);
        self.legs(from, to)[usize::from(leave) * usize::from(self.ports(to)) + usize::from(enter)]
    }

    /// The cost of the cheapest leg from one stop to another, whatever its ports.
    #[inline]
    pub(crate) fn cheapest(&self, from: Stop, to: Stop) -> Cost {
        self.source.cheapest(from, to)
    }

    /// See [`LegSource::at_hand`].
    #[inline]
    pub(crate) fn at_hand(&self, from: Stop, to: Stop) -> Result<Cost, Cost> {
        self.source.at_hand(from, to)
    }

    /// A lower bound on [`Problem::cheapest`] that takes no search, and is exact for near stops.
    #[inline]
    pub(crate) fn floor(&self, from: Stop, to: Stop) -> Cost {
        self.at_hand(from, to).unwrap_or_else(|floor| floor)
    }

    /// See [`LegSource::nearest`].
    pub(crate) fn nearest(
        &self,
        from: Stop,
        count: usize,
        wanted: Wanted<'_>,
    ) -> Vec<(Cost, Stop)> {
        self.source.nearest(from, count, wanted)
    }

    /// See [`LegSource::facing`].
    pub(crate) fn facing(&self, from: Stop) -> Vec<Stop> {
        self.source.facing(from)
    }

    /// Whether it is cheap to look at every pair of stops. If not, legs are reversible between stops.
    pub(crate) fn is_tabulated(&self) -> bool {
        self.is_tabulated
    }

    /// Meets, with all its legs, every pair of stops that has a leg of at most the sum of their two
    /// `reach`es, and every pair with the depot. `None` if the budget runs out or `meet` says so.
    ///
    /// Such a leg costs at most twice the larger reach, so that stop need not search any further.
    /// Where legs are reversible between stops, a pair is met in one of its two directions only.
    pub(crate) fn pairs_in_reach(
        &self,
        reach: &[Cost],
        budget: &Budget<'_>,
        mut meet: impl FnMut(Stop, Stop, &[Leg]) -> Option<()>,
    ) -> Option<()> {
        let is_one_way = self.reversible == Reversible::Nowhere;
        let farthest = reach.iter().copied().max().unwrap_or(0);
        for from in 1..self.stops() {
            let mut goes_on = (from % 16 != 0 || !budget.is_spent()).then_some(());
            let radius =
                reach[from].saturating_add(if is_one_way { farthest } else { reach[from] });
            self.source.within(from, radius, &mut |to, legs| {
                let is_ours = is_one_way || (reach[to], from) < (reach[from], to);
                if is_ours && least_cost(legs) <= reach[from].saturating_add(reach[to]) {
                    goes_on = goes_on.and_then(|()| meet(from, to, legs));
                }
            });
            goes_on?;
            meet(DEPOT, from, &self.legs(DEPOT, from))?;
            meet(from, DEPOT, &self.legs(from, DEPOT))?;
        }
        Some(())
    }

    /// The same leg backwards. It exists where the problem is reversible.
    pub(crate) fn reversed(&self, leg: Leg) -> Leg {
        leg.reversed(self.reverse)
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
}
