//! Walks a proof's tree, and evaluates its multipliers in checked 128-bit integers.
//!
//! A tour's cost is at least y.b plus the reduced costs of all that it uses, for any multipliers y
//! of the right signs. So it is at least y.b plus every negative reduced cost that it could use.

use std::collections::HashMap;

use super::format::{Multipliers, Step, UNIT};
use super::legs::{Leg, Legs, Stops};
use super::rows::{Row, ensure};
use crate::problem::{Cost, Switch};

/// The upper child of a branch, which waits while the lower one is checked.
struct Waiting {
    row: Row,
    depth: usize,
    live: usize,
    line: usize,
}

struct Checker {
    stops: Stops,
    /// The first `live` are those that a tour of this node below the bound could use.
    legs: Vec<Leg>,
    live: usize,
    /// The most that a tour below the bound costs, in units.
    ceiling: i128,
    cuts: Vec<Row>,
    /// The branches from the root to the current node.
    path: Vec<Row>,
    waiting: Vec<Waiting>,
    is_complete: bool,
}

/// Checks that no tour costs less than `bound`. An error holds the line of the failing step.
pub(super) fn tree(
    legs: Legs,
    bound: Cost,
    steps: &[(usize, Step)],
) -> Result<(), (usize, String)> {
    let mut checker = Checker {
        stops: legs.stops,
        live: legs.all.len(),
        legs: legs.all,
        ceiling: (i128::from(bound) - 1) * UNIT,
        cuts: Vec::new(),
        path: Vec::new(),
        waiting: Vec::new(),
        is_complete: false,
    };
    for (line, step) in steps {
        checker.step(step, *line).map_err(|why| (*line, why))?;
    }
    let line = checker.waiting.last().map(|child| child.line).or(steps.last().map(|step| step.0));
    ensure(checker.is_complete, || {
        "a branch is missing: the proof ends before every case has a leaf".into()
    })
    .map_err(|why| (line.unwrap_or(1), why))
}

impl Checker {
    fn step(&mut self, step: &Step, line: usize) -> Result<(), String> {
        ensure(!self.is_complete, || "this step comes after the last leaf".into())?;
        match step {
            Step::Cut(cut) => {
                let row = Row::of_cut(cut, &self.stops)
                    .map_err(|why| format!("cut {} is invalid: {why}", self.cuts.len()))?;
                self.cuts.push(row);
            }
            Step::Branch(branch) => {
                let [lower, row] = Row::of_branch(branch, &self.stops)
                    .map_err(|why| format!("the branch is invalid: {why}"))?;
                self.waiting.push(Waiting { row, depth: self.path.len(), live: self.live, line });
                self.path.push(lower);
            }
            Step::Reduce(multipliers) => {
                let (value, reduced) = self.evaluate(multipliers)?;
                // Dropped legs move behind the live ones, where the node's siblings find them again.
                for index in (0..self.live).rev() {
                    if value.saturating_add(reduced[index].max(0)) > self.ceiling {
                        self.live -= 1;
                        self.legs.swap(index, self.live);
                    }
                }
            }
            Step::Leaf(multipliers) => {
                let (value, _) = self.evaluate(multipliers)?;
                ensure(value > self.ceiling, || {
                    let shown = value.div_euclid(UNIT) + i128::from(value.rem_euclid(UNIT) > 0);
                    format!(
                        "the leaf shows a cost of only {shown}, not {}",
                        self.ceiling / UNIT + 1
                    )
                })?;
                match self.waiting.pop() {
                    Some(Waiting { row, depth, live, .. }) => {
                        self.path.truncate(depth);
                        self.path.push(row);
                        self.live = live;
                    }
                    None => self.is_complete = true,
                }
            }
        }
        Ok(())
    }

    /// The least cost of this node's tours, and the reduced cost of each live leg, in units.
    fn evaluate(&self, multipliers: &Multipliers) -> Result<(i128, Vec<i128>), String> {
        let Multipliers { enter, leave, cuts, branches } = multipliers;
        let stops = self.stops.count();
        ensure([enter, leave].iter().all(|list| list.is_empty() || list.len() == stops), || {
            format!("there must be multipliers for {stops} stops")
        })?;
        ensure(branches.len() == self.path.len(), || {
            format!("there must be multipliers for {} branches", self.path.len())
        })?;
        let mut rows: Vec<_> = self.path.iter().zip(branches.iter().copied()).collect();
        for &(cut, multiplier) in cuts {
            rows.push((
                self.cuts.get(cut).ok_or_else(|| format!("cut {cut} is not defined"))?,
                multiplier,
            ));
        }
        ensure(rows.iter().all(|row| row.1 >= 0), || {
            "the multiplier of an inequality is negative".into()
        })?;
        self.price(enter, leave, &rows).ok_or_else(|| "a number overflows 128 bits".into())
    }

    fn price(
        &self,
        enter: &[i128],
        leave: &[i128],
        rows: &[(&Row, i128)],
    ) -> Option<(i128, Vec<i128>)> {
        let (stops, legs) = (&self.stops, &self.legs[..self.live]);
        let of = |list: &[i128], stop: usize| list.get(stop).copied().unwrap_or(0);
        let units = |cost: Cost| i128::from(cost) * UNIT;
        let charge = |cost: &mut i128, multiplier: i128, times: i128| {
            *cost = cost.checked_sub(multiplier.checked_mul(times)?)?;
            Some(())
        };
        // The reduced cost of leaving each stop out and of switching there, where that can be done.
        let mut skips: Vec<_> = stops.prizes.iter().map(|prize| prize.map(units)).collect();
        let switch = |stop| match stops.switch {
            Switch::Price(price) if stops.passes(stop).count() > 1 => Some(units(price)),
            _ => None,
        };
        let mut switches: Vec<_> = (0..stops.count()).map(switch).collect();
        let mut value = 0;
        for (stop, skip) in skips.iter_mut().enumerate() {
            let both = of(enter, stop).checked_add(of(leave, stop))?;
            charge(&mut value, both, -1)?;
            skip.iter_mut().try_for_each(|skip| charge(skip, both, 1))?;
        }
        let mut reduced = Vec::with_capacity(legs.len());
        let mut touching = vec![Vec::new(); stops.of_end.len()];
        for (index, leg) in legs.iter().enumerate() {
            let [from, to] = leg.ends.map(|end| stops.of_end[end as usize]);
            reduced.push(units(leg.cost).checked_sub(of(leave, from))?.checked_sub(of(enter, to))?);
            leg.ends.iter().for_each(|&end| touching[end as usize].push(index as u32));
        }
        let mut places = vec![None; stops.of_end.len()];
        for &(row, multiplier) in rows {
            charge(&mut value, multiplier, -row.rhs)?;
            for &(stop, times) in &row.skips {
                skips[stop].iter_mut().try_for_each(|skip| charge(skip, multiplier, times))?;
            }
            for (&stop, &times) in &row.switches {
                switches[stop]
                    .iter_mut()
                    .try_for_each(|switch| charge(switch, multiplier, times))?;
            }
            row.places.iter().for_each(|(&end, &place)| places[end] = Some(place));
            for &end in row.places.keys() {
                for index in touching[end].iter().map(|&index| index as usize) {
                    let [a, b] = legs[index].ends.map(|end| end as usize);
                    // A leg with both ends in the row's sets is counted at its first.
                    if end == a || places[a].is_none() {
                        charge(
                            &mut reduced[index],
                            multiplier,
                            row.coefficient([a, b].map(|end| places[end].unwrap_or_default())),
                        )?;
                    }
                }
            }
            row.places.keys().for_each(|&end| places[end] = None);
        }
        let own = skips.into_iter().chain(switches).flatten().map(|cost| cost.min(0));
        let value = own.chain(self.gains(&reduced)).try_fold(value, i128::checked_add)?;
        Some((value, reduced))
    }

    /// The negative reduced costs that one tour can collect. It takes at most one leg from a stop
    /// to another, and it goes both ways between them only if it visits nothing else.
    fn gains(&self, reduced: &[i128]) -> impl Iterator<Item = i128> {
        let prizes = &self.stops.prizes;
        let required = prizes.iter().filter(|prize| prize.is_none()).count();
        let mut best = HashMap::new();
        for (leg, &cost) in self.legs.iter().zip(reduced).filter(|(_, cost)| **cost < 0) {
            let [from, to] = leg.ends.map(|end| self.stops.of_end[end as usize]);
            let may_return =
                [from, to].iter().filter(|&&stop| prizes[stop].is_none()).count() == required;
            let pair = best
                .entry(if may_return { (from, to) } else { (from.min(to), from.max(to)) })
                .or_insert(0);
            *pair = cost.min(*pair);
        }
        best.into_values()
    }
}
