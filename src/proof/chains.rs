//! The rule for chains, which drops the legs that pass over their stops.
//!
//! Among the cheapest tours, take one with the most legs between neighbours in the first chain,
//! then in the second, and so on. If it had such a leg, it could visit the stops passed over on
//! that way and not elsewhere, for no more cost and with more legs in that chain.

use std::collections::{HashMap, HashSet};

use super::format::Chains;
use super::legs::{Leg, Legs};
use super::rules::{Checked, ensure};
use super::stops::Stops;
use crate::solver::problem::{Cost, Stop, Switch};

pub(super) struct Shortcuts<'a> {
    stops: &'a Stops,
    chains: &'a [Vec<Stop>],
    price: Cost,
    /// For each inner stop, its chain.
    chain_of: HashMap<Stop, usize>,
    /// For each chain and stop in it, its place.
    places: HashMap<(usize, Stop), usize>,
    /// The short legs from one stop to its neighbour in a chain.
    links: HashMap<[Stop; 2], Vec<Leg>>,
}

/// Fails unless the chains are as the rule needs them. Returns the price of a switch.
pub(super) fn check(chains: &Chains, stops: &Stops) -> Checked<Cost> {
    // Only there is every leg a shortest path to a required stop, and every switch a move.
    let Switch::Price(price) = stops.switch else { return Err("only a maze has chains".into()) };
    let mut earlier = HashSet::new();
    for (index, chain) in chains.stops.iter().enumerate() {
        let mut own = HashSet::new();
        ensure(chain.len() > 2, || format!("chain {index} has fewer than three stops"))?;
        for (at, &stop) in chain.iter().enumerate() {
            ensure((1..stops.count()).contains(&stop), || format!("stop {stop} is no coin"))?;
            ensure(own.insert(stop), || format!("stop {stop} is in chain {index} twice"))?;
            ensure(at == 0 || at + 1 == chain.len() || !earlier.contains(&stop), || {
                format!("stop {stop} is inside chain {index}, and in an earlier one")
            })?;
        }
        earlier.extend(own);
    }
    Ok(price)
}

impl<'a> Shortcuts<'a> {
    pub(super) fn new(given: &'a Chains, legs: &'a Legs<'_>) -> Checked<Self> {
        let (stops, chains, longest) = (&legs.stops, &given.stops[..], Cost::from(given.longest));
        let price = check(given, stops)?;
        let (mut chain_of, mut places, mut links) =
            (HashMap::new(), HashMap::new(), HashMap::new());
        for (index, chain) in chains.iter().enumerate() {
            chain_of.extend(chain[1..chain.len() - 1].iter().map(|&stop| (stop, index)));
            places.extend(chain.iter().enumerate().map(|(at, &stop)| ((index, stop), at)));
            let pairs = chain.windows(2).flat_map(|it| [[it[0], it[1]], [it[1], it[0]]]);
            links.extend(pairs.map(|pair| (pair, Vec::new())));
        }
        let pick = |leg: Leg| Some(leg).filter(|leg| leg.cost <= longest);
        legs.scan(&vec![(longest + 1) / 2; stops.count()], pick, |leg| {
            let link = links.get_mut(&leg.ends.map(|end| stops.of_end[end as usize]));
            link.into_iter().for_each(|link| link.push(leg));
            Ok(())
        })?;
        Ok(Self { stops, chains, price, chain_of, places, links })
    }

    /// Whether a leg is one that the rule drops.
    pub(super) fn contains(&self, leg: Leg) -> bool {
        let pair = leg.ends.map(|end| self.stops.of_end[end as usize]);
        let stretch = |&chain: &usize| {
            let [from, to] = pair.map(|stop| self.places.get(&(chain, stop)).copied());
            Some((&self.chains[chain], from?, to?))
        };
        let mut stretches = pair.iter().filter_map(|stop| stretch(self.chain_of.get(stop)?));
        stretches.any(|(chain, from, to)| {
            let stop = |step| chain[if from < to { from + step } else { from - step }];
            let links =
                (0..from.abs_diff(to)).map(|step| &self.links[&[stop(step), stop(step + 1)]]);
            from.abs_diff(to) > 1 && self.can_replace(links, leg)
        })
    }

    /// Whether a leg of each link, with the switches before, between and after them, costs no more than `leg`.
    fn can_replace<'l>(&self, links: impl Iterator<Item = &'l Vec<Leg>>, leg: Leg) -> bool {
        let port = |end: u32| {
            let ends = self.stops.ends(self.stops.of_end[end as usize]);
            (end as usize - ends.start) % (ends.len() / 2)
        };
        // The cheapest way to be at an end, given the ends of its stop that were reached with their costs.
        let at = |reached: &[(u32, Cost)], end: u32| {
            let switch = |other| if port(other) == port(end) { 0 } else { self.price };
            let costs = reached.iter().map(|&(other, cost)| cost + switch(other));
            costs.min().filter(|&cost| cost <= leg.cost)
        };
        let mut reached = vec![(leg.ends[0], 0)];
        for legs in links {
            let take = |next: &Leg| Some((next.ends[1], at(&reached, next.ends[0])? + next.cost));
            reached = legs.iter().filter_map(take).collect();
            if reached.is_empty() {
                break;
            }
        }
        at(&reached, leg.ends[1]).is_some()
    }
}
