//! Checks that each cut holds for every tour and that each branching covers all tours, and
//! builds their rows `terms >= rhs`. Each kind of cut has its rule in a file of its own.
//!
//! A tour is a closed walk over ends, whose edges are legs and passes through stops by turns. The
//! cuts are facts about that walk. Passes have no variables, so fees must cover what they count.
//!
//! The cuts extend those of Dantzig, Fulkerson and Johnson, "Solution of a large-scale
//! traveling-salesman problem" (1954), for subtours; Grötschel and Padberg, "On the symmetric
//! travelling salesman problem I: inequalities" (1979), for combs; and Fleischmann, "A new class of
//! cutting planes for the symmetric travelling salesman problem" (1988), for stars.

mod comb;
mod local;
mod star;
mod subtour;
mod switch;

use std::collections::BTreeMap;
use std::sync::Arc;

use super::format::{Branch, Cut, Fees, Set};
use super::stops::Stops;
use crate::solver::problem::{Stop, Switch};

pub(super) type Checked<T> = Result<T, String>;

/// Where an end lies in a row's sets.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(super) struct Place {
    in_set: bool,
    /// For each half of a tooth, a bit for each tooth in whose half it lies.
    in_half: [u64; 2],
    fee: i32,
    /// In a star: how many handles hold it, its tooth counted from 1, and that tooth's weight.
    level: u32,
    tooth: u32,
    weight: u32,
    /// In a local cut.
    node: u8,
}

#[derive(Debug, Clone)]
enum Count {
    /// The edges with one end in the set.
    Crossings,
    /// The ends of edges in the set.
    Touches,
    /// The edges between the halves of tooth 0.
    Between,
    Comb,
    Star,
    /// A weight for each two nodes.
    Weights(Arc<[Vec<i32>]>),
}

/// How a row's coefficients follow from the places of a leg's ends.
#[derive(Debug, Clone)]
pub(super) struct Formula {
    count: Count,
    sign: i128,
}

#[derive(Debug, Clone)]
pub(super) struct Inequality {
    pub(super) formula: Formula,
    /// For each end that lies in a set or has a fee. An edge between two other ends counts nothing.
    places: BTreeMap<usize, Place>,
    /// The coefficients of "the stop is left out".
    pub(super) skips: BTreeMap<Stop, i128>,
    /// The coefficients of "the tour switches at the stop".
    pub(super) switches: BTreeMap<Stop, i128>,
    pub(super) rhs: i128,
}

impl Formula {
    /// What an edge between two places counts.
    fn count(&self, [a, b]: [Place; 2]) -> i128 {
        let crosses = u32::from(a.in_set != b.in_set);
        let between = (a.in_half[0] & b.in_half[1] | a.in_half[1] & b.in_half[0]).count_ones();
        let leaves_teeth =
            ((a.in_half[0] | a.in_half[1]) ^ (b.in_half[0] | b.in_half[1])).count_ones();
        i128::from(match &self.count {
            Count::Weights(weights) => weights[usize::from(a.node)][usize::from(b.node)] as u32,
            Count::Crossings => crosses,
            Count::Touches => u32::from(a.in_set) + u32::from(b.in_set),
            Count::Between => between,
            Count::Star => {
                a.level.abs_diff(b.level) + u32::from(a.tooth != b.tooth) * (a.weight + b.weight)
            }
            Count::Comb => leaves_teeth + between + (crosses + between) % 2,
        })
    }

    /// The coefficient of a leg between two places.
    pub(super) fn coefficient(&self, [a, b]: [Place; 2]) -> i128 {
        self.sign * self.count([a, b]) + i128::from(a.fee) + i128::from(b.fee)
    }

    /// A number for each place such that no coefficient exceeds the sum for its two places. The
    /// default place has 0.
    pub(super) fn share(&self, place: Place) -> i128 {
        match &self.count {
            _ if self.sign < 0 => 0,
            // An edge to node b weighs at most this plus the weight between b and node 0, which b's share covers.
            Count::Weights(weights) => {
                let beyond = weights[usize::from(place.node)].iter().zip(&weights[0]);
                beyond.map(|(direct, onward)| direct - onward).fold(0, i32::max).into()
            }
            Count::Between => i128::from(place.in_half[0]),
            // An edge counts no more than two edges from its ends to a place outside all sets.
            _ => self.coefficient([place, Place::default()]),
        }
    }
}

impl Inequality {
    pub(super) fn place(&self, end: usize) -> Place {
        self.places.get(&end).copied().unwrap_or_default()
    }

    pub(super) fn places(&self) -> impl Iterator<Item = (usize, Place)> {
        self.places.iter().map(|(&end, &place)| (end, place))
    }

    /// The row of a cut that holds for every tour.
    pub(super) fn of_cut(cut: &Cut, stops: &Stops) -> Checked<Self> {
        let row = Self::of_known_cut(cut, stops)?;
        match cut {
            Cut::Subtour { .. } => row.check_cover(&[], stops)?,
            Cut::Comb { splits, .. } => row.check_cover(splits, stops)?,
            Cut::Local { anchors, .. } => row.check_walks(anchors, stops)?,
            Cut::Switch { .. } | Cut::Star { .. } => {}
        }
        Ok(row)
    }

    /// The same for a cut that [`Inequality::of_cut`] has accepted, without the checks that take long.
    pub(super) fn of_known_cut(cut: &Cut, stops: &Stops) -> Checked<Self> {
        match cut {
            Cut::Local { nodes, weights, switches, least, .. } => {
                Self::local(nodes, weights, switches, *least, stops)
            }
            Cut::Subtour { set, inside, outside, fees } => {
                Self::subtour(set, [*inside, *outside], stops)?.with_fees(fees, stops)
            }
            Cut::Switch { set, stop } => Self::switch(set, *stop, stops),
            Cut::Star { layers, teeth } => Self::star(layers, teeth, stops),
            Cut::Comb { handle, teeth, splits, anchors, fees } => {
                Self::comb(handle, teeth, splits, stops)?
                    .with_anchors(anchors, teeth.len(), stops)?
                    .with_fees(fees, stops)
            }
        }
    }

    /// The row of the lower or the upper child.
    pub(super) fn of_branch(branch: &Branch, is_upper: bool, stops: &Stops) -> Checked<Self> {
        let (row, at_most, step) = match branch {
            Branch::Between(halves) => {
                let mut row = Self::on_set(Count::Between, &Set::default(), stops, 0)?;
                row.add_tooth(0, halves, stops)?;
                (row, 0, 1)
            }
            // If no pass crosses the set, an even number of legs do.
            Branch::Crossings { set, at_most } => {
                ensure(at_most % 2 == 0, || {
                    format!("the children miss tours that cross {} times", u64::from(*at_most) + 1)
                })?;
                let row = Self::on_set(Count::Crossings, set, stops, 0)?;
                row.check_cover(&[], stops)?;
                (row, i128::from(*at_most), 2)
            }
        };
        let (sign, rhs) = if is_upper { (1, at_most + step) } else { (-1, -at_most) };
        Ok(Self { formula: Formula { sign, ..row.formula }, rhs, ..row })
    }

    fn on_set(count: Count, set: &Set, stops: &Stops, rhs: i128) -> Checked<Self> {
        let inside = Place { in_set: true, ..Place::default() };
        let places = members(set, stops)?.into_iter().map(|end| (end, inside)).collect();
        let formula = Formula { count, sign: 1 };
        Ok(Self { formula, places, skips: BTreeMap::new(), switches: BTreeMap::new(), rhs })
    }

    fn add_tooth(&mut self, index: usize, halves: &[Set; 2], stops: &Stops) -> Checked<()> {
        for (half, set) in halves.iter().enumerate() {
            for end in members(set, stops)? {
                let place = self.places.entry(end).or_default();
                ensure(place.in_half[1 - half] >> index & 1 == 0, || {
                    format!("end {end} is in both halves")
                })?;
                place.in_half[half] |= 1 << index;
            }
        }
        Ok(())
    }

    fn with_fees(mut self, fees: &Fees, stops: &Stops) -> Checked<Self> {
        for &(end, fee) in &fees.ends {
            ensure(end < stops.of_end.len(), || format!("there is no end {end}"))?;
            self.places.entry(end).or_default().fee = fee;
        }
        self.switches = fees.switches.iter().map(|&(stop, fee)| (stop, fee.into())).collect();
        Ok(self)
    }

    /// The stops that have an end in a set or with a fee, in order.
    fn touched(&self, stops: &Stops) -> Vec<Stop> {
        let mut touched: Vec<_> = self.places.keys().map(|&end| stops.of_end[end]).collect();
        touched.dedup();
        touched
    }

    /// Fails unless the fees cover every way to pass every stop.
    fn check_cover(&self, splits: &[Stop], stops: &Stops) -> Checked<()> {
        for &stop in self.touched(stops).iter().chain(splits).chain(self.switches.keys()) {
            ends_of(stop, stops)?;
            let is_split = splits.binary_search(&stop).is_ok();
            let is_covered = |arrival: usize, departure: usize, switch_fee: i128| {
                let (mut a, b) = (self.place(arrival), self.place(departure));
                a.in_set ^= is_split;
                self.formula.count([a, b]) <= switch_fee + i128::from(a.fee) + i128::from(b.fee)
            };
            let switch_fee = self.switches.get(&stop).copied().unwrap_or(0);
            let covers = stops.passes(stop).all(|[arrival, straight]| {
                let mut others = stops
                    .passes(stop)
                    .map(|[_, departure]| departure)
                    .filter(|&departure| departure != straight);
                is_covered(arrival, straight, 0)
                    && (stops.switch == Switch::Forbidden
                        || others.all(|departure| is_covered(arrival, departure, switch_fee)))
            });
            ensure(covers, || {
                format!("a tour can cross inside stop {stop} without a fee that covers it")
            })?;
        }
        Ok(())
    }
}

fn ends_of(stop: Stop, stops: &Stops) -> Checked<std::ops::Range<usize>> {
    ensure(stop < stops.count(), || format!("there is no stop {stop}"))?;
    Ok(stops.ends(stop))
}

fn members(set: &Set, stops: &Stops) -> Checked<Vec<usize>> {
    ensure(set.stops.is_sorted_by(|a, b| a < b), || {
        "the stops of a set are not in rising order".into()
    })?;
    let mut ends = set.ends.clone();
    for &stop in &set.stops {
        ends.extend(ends_of(stop, stops)?);
    }
    match ends.iter().find(|&&end| end >= stops.of_end.len()) {
        Some(end) => Err(format!("there is no end {end}")),
        None => Ok(ends),
    }
}

pub(super) fn ensure(holds: bool, why: impl FnOnce() -> String) -> Checked<()> {
    if holds { Ok(()) } else { Err(why()) }
}
