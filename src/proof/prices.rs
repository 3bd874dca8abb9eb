//! The bound that multipliers give, in checked 128-bit integers. `None` means an overflow.
//!
//! A tour's cost is at least y.b plus the reduced costs of all that it uses, for any multipliers y
//! of the right signs. So it is at least y.b plus every negative reduced cost that it could use.

use std::collections::HashMap;

use super::format::UNIT;
use super::legs::{Leg, MAX_REACH};
use super::rules::{Formula, Inequality, Place};
use super::stops::Stops;
use crate::solver::problem::{Cost, Stop, Switch};

/// What the multipliers of one step take off each variable, in multiples of 1 / `UNIT`.
pub(super) struct Prices<'a> {
    stops: &'a Stops,
    rows: Vec<(Formula, i128)>,
    /// For each end, the rows that mention it, in order.
    places: Vec<Vec<(u32, Place)>>,
    /// For each end, what the multipliers take off a leg from it to an end in none of its rows.
    loads: Vec<i128>,
    /// For each end, a share such that they take off no leg more than the shares of its two ends.
    shares: Vec<i128>,
    /// The dual objective y.b: each multiplier times the right-hand side of its row.
    constant: i128,
    /// The reduced cost of leaving each stop out and of switching there, where that can be done.
    skips: Vec<Option<i128>>,
    switches: Vec<Option<i128>>,
}

fn add(sum: &mut i128, multiplier: i128, times: i128) -> Option<()> {
    *sum = sum.checked_add(multiplier.checked_mul(times)?)?;
    Some(())
}

/// A number of units as a cost that is no smaller, unless it is beyond any leg's.
pub(super) fn reach_of(units: i128) -> Cost {
    (units.div_euclid(UNIT) + 1).clamp((-MAX_REACH).into(), MAX_REACH.into()) as Cost
}

impl<'a> Prices<'a> {
    /// The prices with the equations that each stop is entered and left once, or left out.
    pub(super) fn new(stops: &'a Stops, enter: &[i128], leave: &[i128]) -> Option<Self> {
        let of = |list: &[i128], stop: usize| list.get(stop).copied().unwrap_or(0);
        let units = |cost: Cost| i128::from(cost) * UNIT;
        let switch = |stop| match stops.switch {
            Switch::Price(price) if stops.ends(stop).len() > 2 => Some(units(price)),
            _ => None,
        };
        let (mut loads, mut constant) = (vec![0; stops.of_end.len()], 0);
        let mut skips: Vec<_> = stops.prizes.iter().map(|prize| prize.map(units)).collect();
        for (stop, skip) in skips.iter_mut().enumerate() {
            let both = of(enter, stop).checked_add(of(leave, stop))?;
            add(&mut constant, both, 1)?;
            skip.iter_mut().try_for_each(|skip| add(skip, both, -1))?;
            stops
                .passes(stop)
                .for_each(|[a, b]| (loads[a], loads[b]) = (of(enter, stop), of(leave, stop)));
        }
        let (places, switches) =
            (vec![Vec::new(); loads.len()], (0..stops.count()).map(switch).collect());
        Some(Self {
            stops,
            rows: Vec::new(),
            places,
            shares: loads.clone(),
            loads,
            constant,
            skips,
            switches,
        })
    }

    /// Takes in an inequality. Its multiplier must not be negative.
    pub(super) fn add(&mut self, row: &Inequality, multiplier: i128) -> Option<()> {
        add(&mut self.constant, multiplier, row.rhs)?;
        for (costs, terms) in [(&mut self.skips, &row.skips), (&mut self.switches, &row.switches)] {
            for (&stop, &times) in terms {
                costs[stop].iter_mut().try_for_each(|cost| add(cost, multiplier, -times))?;
            }
        }
        let formula = row.formula.clone();
        for (end, place) in row.places() {
            add(&mut self.loads[end], multiplier, formula.coefficient([place, Place::default()]))?;
            add(&mut self.shares[end], multiplier, formula.share(place))?;
            self.places[end].push((self.rows.len() as u32, place));
        }
        self.rows.push((formula, multiplier));
        Some(())
    }

    /// For each stop a reach, such that a leg beyond the sum of its two has a reduced cost above `limit`.
    pub(super) fn reach(&self, limit: i128) -> Vec<Cost> {
        let share = |stop| self.stops.ends(stop).map(|end| self.shares[end]).max().unwrap_or(0);
        let reach: Vec<_> =
            (0..self.stops.count()).map(|stop| share(stop).saturating_add(limit / 2 + 1)).collect();
        // A reach that is cut off at the top must not be offset by one far below 0.
        let is_tame =
            reach.iter().all(|reach| reach.unsigned_abs() < (MAX_REACH as u128 - 1) * UNIT as u128);
        reach.into_iter().map(|reach| if is_tame { reach_of(reach) } else { MAX_REACH }).collect()
    }

    /// A leg's reduced cost, or the largest number if that is plainly above `limit`.
    pub(super) fn reduced(&self, leg: Leg, limit: i128) -> Option<i128> {
        let ([a, b], cost) = (leg.ends.map(|end| end as usize), i128::from(leg.cost) * UNIT);
        if cost.checked_sub(self.shares[a])?.checked_sub(self.shares[b])? > limit {
            return Some(i128::MAX);
        }
        // The loads are right but for the rows that mention both ends.
        let mut reduced = cost.checked_sub(self.loads[a])?.checked_sub(self.loads[b])?;
        let (mut left, mut right) = (&self.places[a][..], &self.places[b][..]);
        while let ([(i, x), ..], [(j, y), ..]) = (left, right) {
            if i == j {
                let ((row, multiplier), outside) = (&self.rows[*i as usize], Place::default());
                let apart = row.coefficient([*x, outside]) + row.coefficient([*y, outside]);
                add(&mut reduced, *multiplier, apart - row.coefficient([*x, *y]))?;
            }
            (left, right) = (&left[usize::from(i <= j)..], &right[usize::from(j <= i)..]);
        }
        Some(reduced)
    }

    /// No tour that keeps to the rows, and whose legs gain no more than `gains`, costs less.
    pub(super) fn least_cost(&self, gains: &Gains) -> Option<i128> {
        let own = self.skips.iter().chain(&self.switches).flatten().map(|&cost| cost.min(0));
        own.chain(gains.0.values().copied()).try_fold(self.constant, i128::checked_add)
    }
}

/// The negative reduced costs that one tour can collect. It takes at most one leg from a stop to
/// another, and it goes both ways between them only if it visits nothing else.
#[derive(Default)]
pub(super) struct Gains(HashMap<(Stop, Stop), i128>);

impl Gains {
    pub(super) fn offer(&mut self, stops: &Stops, leg: Leg, reduced: i128) {
        let [from, to] = leg.ends.map(|end| stops.of_end[end as usize]);
        let required = [from, to].iter().filter(|&&stop| stops.prizes[stop].is_none()).count();
        let pair =
            if required == stops.required { (from, to) } else { (from.min(to), from.max(to)) };
        let gain = self.0.entry(pair).or_insert(0);
        *gain = reduced.min(*gain);
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }
}
