//! Legs, and the sources that a problem asks for them: a table, a search, or a game's formula.

mod searched;
mod table;

use std::ops::Deref;

pub(crate) use searched::{LegSearch, Searched};
pub(super) use table::LegTable;

use super::{Budget, Cost, MAX_COST, Port, Stop};

/// What a missing leg seems to cost. To a heuristic or a combinatorial bound it is only dear. The
/// exact methods leave it out, and [`Problem::ceiling`](super::Problem::ceiling) tells a tour with one.
const MISSING: Cost = 2 * MAX_COST;

/// A way from one stop to another: the port it leaves by, the port it enters by, and its cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Leg {
    pub(crate) leave: Port,
    pub(crate) enter: Port,
    cost: i32,
}

impl Leg {
    /// Games refuse an instance whose costs could exceed [`MAX_COST`].
    #[inline]
    pub(crate) fn new(leave: Port, enter: Port, cost: Cost) -> Self {
        assert!(cost.abs() <= MAX_COST || cost == MISSING, "the cost {cost} is beyond the limit");
        Self { leave, enter, cost: cost as i32 }
    }

    /// Stands where there is no leg, so that the heuristics can work their way to a tour.
    pub(super) fn missing(leave: Port, enter: Port) -> Self {
        Self { leave, enter, cost: MISSING as i32 }
    }

    #[inline]
    pub(crate) fn is_missing(self) -> bool {
        self.cost() == MISSING
    }

    /// Its cost, but a missing leg outweighs any two tours of a table, and 5,000 of them fit 60 bits.
    #[inline]
    pub(crate) fn weight(self) -> Cost {
        if self.is_missing() { 1 << 45 } else { self.cost() }
    }

    #[inline]
    pub(crate) fn cost(self) -> Cost {
        self.cost.into()
    }

    /// The same way backwards, given the port by which a stop is passed the other way round.
    pub(crate) fn reversed(self, reverse: fn(Port) -> Port) -> Self {
        Self { leave: reverse(self.enter), enter: reverse(self.leave), cost: self.cost }
    }
}

/// The legs from one stop to another, ordered by the port they leave by and then enter by.
pub(crate) enum Legs<'a> {
    Stored(&'a [Leg]),
    One(Leg),
    Found(Vec<Leg>),
}

impl Deref for Legs<'_> {
    type Target = [Leg];

    #[inline]
    fn deref(&self) -> &[Leg] {
        match self {
            Self::Stored(legs) => legs,
            Self::One(leg) => std::slice::from_ref(leg),
            Self::Found(legs) => legs,
        }
    }
}

#[inline]
pub(crate) fn least_cost(legs: &[Leg]) -> Cost {
    legs.iter().map(|leg| leg.cost()).min().unwrap_or(0)
}

/// Says which stops a search is after, from the stop and the cost of its cheapest leg.
pub(crate) type Wanted<'a> = &'a dyn Fn(Stop, Cost) -> bool;

/// Where legs come from. Any two stops have at least one. The depot also has one to itself, for the
/// tour that visits nothing.
///
/// The legs to the depot may all be free, so it is never among the stops that a search meets.
pub(crate) trait LegSource: Send + Sync {
    fn between(&self, from: Stop, to: Stop) -> Legs<'_>;

    /// The cost of the cheapest leg from one stop to another.
    fn cheapest(&self, from: Stop, to: Stop) -> Cost {
        least_cost(&self.between(from, to))
    }

    /// [`LegSource::cheapest`] if that takes no search, and else a lower bound on it as the error.
    fn at_hand(&self, from: Stop, to: Stop) -> Result<Cost, Cost> {
        Ok(self.cheapest(from, to))
    }

    /// The `count` nearest of the wanted stops, each after its cost, in that order.
    fn nearest(&self, from: Stop, count: usize, wanted: Wanted<'_>) -> Vec<(Cost, Stop)>;

    /// Meets each stop to which some leg costs at most `radius`, with all the legs to it.
    fn within(&self, from: Stop, radius: Cost, meet: &mut dyn FnMut(Stop, &[Leg]));

    /// Stops that face `from` across open space, however far. They join clusters to each other.
    fn facing(&self, _from: Stop) -> Vec<Stop> {
        Vec::new()
    }

    /// Finds ahead of time the legs to the `count` nearest stops of each. `None` if the budget runs out.
    fn prefetch(&self, _count: usize, _budget: &Budget<'_>) -> Option<()> {
        Some(())
    }
}

/// So many stops, all in one place.
pub(super) struct Free(pub(super) usize);

impl LegSource for Free {
    fn between(&self, _: Stop, _: Stop) -> Legs<'_> {
        Legs::One(Leg::new(0, 0, 0))
    }

    fn nearest(&self, from: Stop, count: usize, wanted: Wanted<'_>) -> Vec<(Cost, Stop)> {
        (1..self.0)
            .filter(|&to| to != from && wanted(to, 0))
            .map(|to| (0, to))
            .take(count)
            .collect()
    }

    fn within(&self, from: Stop, radius: Cost, meet: &mut dyn FnMut(Stop, &[Leg])) {
        let near = self.nearest(from, self.0, &|_, cost| cost <= radius);
        near.into_iter().for_each(|(_, to)| meet(to, &self.between(from, to)));
    }
}

/// The `count` least of some stops with their costs, in order.
pub(crate) fn least_few(mut stops: Vec<(Cost, Stop)>, count: usize) -> Vec<(Cost, Stop)> {
    if stops.len() > count {
        stops.select_nth_unstable(count);
        stops.truncate(count);
    }
    stops.sort_unstable();
    stops
}
