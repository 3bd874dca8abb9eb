//! Making a [`Problem`], and checking what the methods rely on. A game that breaks one of these
//! rules has a bug, so the checks panic.

use std::sync::atomic::{AtomicBool, Ordering};

use super::legs::{Free, LegTable};
use super::{
    Budget, Cost, DEPOT, Leg, LegSource, MAX_COST, MAX_STOPS, MAX_TABLE_STOPS, Port, Problem,
    Reversible, Site, Stop, Switch, Visit,
};

pub(crate) struct ProblemBuilder {
    sites: Vec<Site>,
    switch: Switch,
    reverse: fn(Port) -> Port,
}

impl ProblemBuilder {
    /// Switches are forbidden, and a port is its own reverse, until said otherwise.
    pub(crate) fn new(sites: Vec<Site>) -> Self {
        assert!((1..=MAX_STOPS + 1).contains(&sites.len()), "there are too many stops or none");
        assert!(sites[DEPOT].prize.is_none(), "the depot is optional");
        for site in &sites {
            assert!(site.ports > 0, "a stop has no port");
            assert!(site.prize.is_none_or(|prize| prize.abs() <= MAX_COST), "a prize is too large");
        }
        Self { sites, switch: Switch::Forbidden, reverse: |port| port }
    }

    /// `reverse` gives the port by which a stop is passed the other way round.
    pub(crate) fn with_switches(self, price: Cost, reverse: fn(Port) -> Port) -> Self {
        assert!(price > 0, "a switch is free");
        assert!(self.sites[DEPOT].ports == 1, "switches have a price, and the depot has ports");
        assert!(
            self.sites.iter().all(|site| site.prize.is_none()),
            "switches have a price, and a stop is optional"
        );
        for site in &self.sites[1..] {
            let is_mirrored = |port| reverse(port) < site.ports && reverse(reverse(port)) == port;
            assert!((0..site.ports).all(is_mirrored), "a port has no reverse");
        }
        Self { switch: Switch::Price(price), reverse, ..self }
    }

    /// The problem with a leg between any two ports. `cost` is asked about a stop and itself only
    /// once, for the depot's port 0. `None` if the budget runs out.
    pub(crate) fn complete(
        self,
        budget: &Budget<'_>,
        cost: impl Fn(Visit, Visit) -> Cost + Sync + Send,
    ) -> Option<Problem> {
        self.with_gaps(budget, |from, to| Some(cost(from, to)))
    }

    /// Like [`ProblemBuilder::complete`], where `cost` may say that there is no leg.
    pub(crate) fn with_gaps(
        self,
        budget: &Budget<'_>,
        cost: impl Fn(Visit, Visit) -> Option<Cost> + Sync + Send,
    ) -> Option<Problem> {
        let has_gaps = AtomicBool::new(false);
        let table = LegTable::new(self.sites.len(), budget, |from, to, legs| {
            let ports = |stop: Stop| {
                if from == to { Port::from(from == DEPOT) } else { self.sites[stop].ports }
            };
            for leave in 0..ports(from) {
                let leg = |enter| match cost((from, leave), (to, enter)) {
                    Some(cost) => Leg::new(leave, enter, cost),
                    None => {
                        has_gaps.store(true, Ordering::Relaxed);
                        Leg::missing(leave, enter)
                    }
                };
                legs.extend((0..ports(to)).map(leg));
            }
        })?;
        let problem = self.with_source(table, Reversible::Nowhere).into_tabulated();
        let ceiling = if has_gaps.into_inner() { find_ceiling(&problem) } else { Cost::MAX };
        Some(Problem { ceiling, ..problem })
    }

    /// The problem whose legs are found when they are asked for. They must be `reversible`.
    pub(crate) fn with_source(
        self,
        source: impl LegSource + 'static,
        reversible: Reversible,
    ) -> Problem {
        let Self { sites, switch, reverse } = self;
        let reversible = reversible.min(most_reversible(&sites));
        Problem {
            has_optional_stops: sites.iter().any(|site| site.prize.is_some()),
            has_binding_ports: switch == Switch::Forbidden
                && sites.iter().any(|site| site.ports > 1),
            sites,
            switch,
            source: Box::new(source),
            is_tabulated: false,
            reverse,
            reversible,
            ceiling: Cost::MAX,
        }
    }
}

impl Problem {
    /// Stops with one port each, between which every leg is free.
    pub(crate) fn free(stops: usize) -> Self {
        ProblemBuilder::new(vec![Site::required(1); stops])
            .with_source(Free(stops), Reversible::Everywhere)
    }

    /// Finds the legs that the methods begin with: those to each stop's `neighbours` nearest, or all
    /// if that is not many more. `None` if the budget runs out.
    pub(crate) fn prepare(self, neighbours: usize, budget: &Budget<'_>) -> Option<Self> {
        // Tours that leave stops out use long legs.
        let factor = if self.has_optional_stops() { 32 } else { 4 };
        if self.stops() <= (factor * neighbours).min(MAX_TABLE_STOPS) {
            return self.tabulate(budget);
        }
        self.source.prefetch(neighbours, budget).map(|()| self)
    }

    /// The same problem with the table of all legs. `None` if the budget runs out.
    pub(crate) fn tabulate(self, budget: &Budget<'_>) -> Option<Self> {
        if self.is_tabulated {
            return Some(self);
        }
        let table = LegTable::new(self.stops(), budget, |from, to, legs| {
            if to == DEPOT {
                // One search to the end is quicker than several that grow.
                self.source.within(from, Cost::MAX, &mut |_, _| ());
            }
            legs.extend(&*self.legs(from, to));
        })?;
        Some(Self { source: Box::new(table), ..self }.into_tabulated())
    }

    /// The same problem with a ceiling, for a search that may find every tour vetoed. It must be tabulated.
    pub(crate) fn with_ceiling(self) -> Self {
        Self { ceiling: find_ceiling(&self), ..self }
    }

    fn into_tabulated(self) -> Self {
        let stops = self.stops();
        assert!(stops <= MAX_TABLE_STOPS + 1, "the table is too large");
        debug_assert!((0..stops).all(|from| (0..stops).all(|to| has_sound_legs(&self, from, to))));
        Self { reversible: find_reversible(&self), is_tabulated: true, ..self }
    }
}

/// At each stop a tour pays for a leg from it and perhaps a switch, or forfeits its prize.
fn find_ceiling(problem: &Problem) -> Cost {
    let dearest = |from| {
        let to = |to| {
            problem
                .legs(from, to)
                .iter()
                .filter(|leg| !leg.is_missing())
                .map(|leg| leg.cost())
                .max()
        };
        (0..problem.stops()).filter_map(to).chain(problem.prize(from)).fold(0, Cost::max)
    };
    1 + (0..problem.stops()).map(|stop| dearest(stop) + problem.switch.price()).sum::<Cost>()
}

/// A tour of two stops would use one folded leg twice.
fn most_reversible(sites: &[Site]) -> Reversible {
    let required = sites.iter().filter(|site| site.prize.is_none()).count();
    if required >= 3 { Reversible::Everywhere } else { Reversible::BetweenStops }
}

/// Two stops have at least one leg, and one for each pair of ports if switches are forbidden. Legs
/// are ordered by their ports. Only the depot has one to itself, for the tour that visits nothing.
fn has_sound_legs(problem: &Problem, from: Stop, to: Stop) -> bool {
    let legs = problem.legs(from, to);
    let (leaving, entering) = (problem.ports(from), problem.ports(to));
    let has_enough = match problem.switch {
        _ if from == to => legs.len() == usize::from(from == DEPOT),
        Switch::Forbidden => legs.len() == usize::from(leaving) * usize::from(entering),
        Switch::Price(_) => !legs.is_empty(),
    };
    has_enough
        && legs.iter().all(|leg| leg.leave < leaving && leg.enter < entering)
        && legs.is_sorted_by(|a, b| (a.leave, a.enter) < (b.leave, b.enter))
}

fn find_reversible(problem: &Problem) -> Reversible {
    let reverses = |a: Stop, b: Stop| {
        let (there, back) = (problem.legs(a, b), problem.legs(b, a));
        let is_back = |leg: &Leg| {
            let key = ((problem.reverse)(leg.enter), (problem.reverse)(leg.leave));
            let found = match problem.switch {
                Switch::Forbidden => {
                    Ok(usize::from(key.0) * usize::from(problem.ports(a)) + usize::from(key.1))
                }
                Switch::Price(_) => back.binary_search_by_key(&key, |leg| (leg.leave, leg.enter)),
            };
            found.is_ok_and(|index| back[index].cost() == leg.cost())
        };
        there.len() == back.len() && there.iter().all(is_back)
    };
    // Blocks of rows keep the transposed reads in the cache.
    const BLOCK: usize = 32;
    let stops = problem.stops();
    let between_stops = (1..stops)
        .step_by(BLOCK)
        .all(|first| (first..stops).all(|b| (first..b.min(first + BLOCK)).all(|a| reverses(a, b))));

    if !between_stops {
        Reversible::Nowhere
    } else if (1..stops).all(|stop| reverses(DEPOT, stop)) {
        most_reversible(&problem.sites)
    } else {
        Reversible::BetweenStops
    }
}
