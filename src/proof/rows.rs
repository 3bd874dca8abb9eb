//! Checks that each cut holds for every tour and that each branching covers all tours, and
//! builds their rows `terms >= rhs`.

use std::collections::BTreeMap;

use super::format::{Branch, Cut, Set};
use super::legs::Stops;
use crate::problem::{Stop, Switch};

type Checked<T> = Result<T, String>;

const MAX_TEETH: usize = 64;

/// Where an end lies in a row's sets.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Place {
    in_set: bool,
    /// For each half of a tooth, a bit for each tooth in whose half it lies.
    in_half: [u64; 2],
}

#[derive(Debug, Clone, Copy)]
enum Count {
    /// The legs with one end in the set.
    Crossings,
    /// The ends of legs in the set.
    Touches,
    /// The legs between the halves of tooth 0.
    Between,
    Comb,
}

#[derive(Debug, Clone)]
pub(super) struct Row {
    count: Count,
    sign: i128,
    /// Every other end lies in no set, and a leg between two such ends does not count.
    pub(super) places: BTreeMap<usize, Place>,
    /// The coefficients of "the stop is left out", and of "the tour switches at the stop".
    pub(super) skips: Vec<(Stop, i128)>,
    pub(super) switches: Vec<Stop>,
    pub(super) rhs: i128,
}

impl Row {
    /// The coefficient of a leg whose ends lie in these places.
    pub(super) fn coefficient(&self, a: Place, b: Place) -> i128 {
        let crosses = u32::from(a.in_set != b.in_set);
        let between = (a.in_half[0] & b.in_half[1] | a.in_half[1] & b.in_half[0]).count_ones();
        let leaves_teeth =
            ((a.in_half[0] | a.in_half[1]) ^ (b.in_half[0] | b.in_half[1])).count_ones();
        self.sign
            * i128::from(match self.count {
                Count::Crossings => crosses,
                Count::Touches => u32::from(a.in_set) + u32::from(b.in_set),
                Count::Between => between,
                Count::Comb => leaves_teeth + between + (crosses + between) % 2,
            })
    }

    pub(super) fn of_cut(cut: &Cut, stops: &Stops) -> Checked<Self> {
        match cut {
            // A tour that visits both stops goes into the set and out again.
            Cut::Subtour { set, inside, outside } => {
                let mut row = Self::on_set(Count::Crossings, set, stops, 2)?;
                row.check_closed(stops, &[])?;
                for (&stop, side, name) in [(inside, true, "inside"), (outside, false, "outside")] {
                    let holds = ends_of(stop, stops)?.all(|end| row.holds(end) == side);
                    ensure(holds, || format!("stop {stop} is not wholly {name} the set"))?;
                    row.skips.push((stop, 2));
                }
                Ok(row)
            }
            // A tour that passes straight through the stop uses an end in the set.
            Cut::Switch { set, stop } => {
                let row = Self::on_set(Count::Touches, set, stops, 1)?;
                ends_of(*stop, stops)?;
                let covers = stops.passes(*stop).all(|pass| pass.iter().any(|&end| row.holds(end)));
                ensure(covers, || format!("a straight pass through stop {stop} misses the set"))?;
                Ok(Self { skips: vec![(*stop, 1)], switches: vec![*stop], ..row })
            }
            Cut::Comb { handle, teeth, splits } => Self::comb(handle, teeth, splits, stops),
        }
    }

    /// Each tooth's terms add up to at least 3, and are 3 only if it has an odd number of legs
    /// between its halves. The handle is crossed an even number of times, once inside each split
    /// stop that has no switch. With an odd number of teeth and splits, something must give.
    fn comb(
        handle: &Set,
        teeth: &[[Vec<Stop>; 2]],
        splits: &[Stop],
        stops: &Stops,
    ) -> Checked<Self> {
        ensure(stops.prizes.iter().all(Option::is_none), || {
            "a comb is not valid where stops are optional".into()
        })?;
        ensure(teeth.len() <= MAX_TEETH, || format!("a comb may have at most {MAX_TEETH} teeth"))?;
        ensure((teeth.len() + splits.len()) % 2 == 1, || {
            "the number of teeth and splits is even".into()
        })?;
        ensure(splits.is_sorted_by(|a, b| a < b), || "the splits are not in rising order".into())?;
        let mut row = Self::on_set(Count::Comb, handle, stops, 3 * teeth.len() as i128 + 1)?;
        row.check_closed(stops, splits)?;
        for &stop in splits {
            ends_of(stop, stops)?;
            let is_split = stops
                .passes(stop)
                .all(|[arrival, departure]| row.holds(arrival) != row.holds(departure));
            ensure(is_split, || {
                format!("the handle does not split every pass through stop {stop}")
            })?;
        }
        for (index, halves) in teeth.iter().enumerate() {
            let is_proper = !halves[0].is_empty()
                && !halves[1].is_empty()
                && halves[0].len() + halves[1].len() < stops.count();
            ensure(is_proper, || format!("tooth {index} has an empty half or holds every stop"))?;
            row.add_tooth(
                index,
                &halves.clone().map(|stops| Set { stops, ends: Vec::new() }),
                stops,
            )?;
        }
        Ok(Self { switches: splits.to_vec(), ..row })
    }

    /// The rows of the lower and the upper child.
    pub(super) fn of_branch(branch: &Branch, stops: &Stops) -> Checked<[Self; 2]> {
        let (row, at_most, step) = match branch {
            Branch::Between(halves) => {
                let mut row = Self::on_set(Count::Between, &Set::default(), stops, 0)?;
                row.add_tooth(0, halves, stops)?;
                (row, 0, 1)
            }
            Branch::Crossings { set, at_most } => {
                let row = Self::on_set(Count::Crossings, set, stops, 0)?;
                row.check_closed(stops, &[])?;
                ensure(at_most % 2 == 0, || {
                    format!("the children miss tours that cross {} times", u64::from(*at_most) + 1)
                })?;
                (row, i128::from(*at_most), 2)
            }
        };
        Ok([Self { sign: -1, rhs: -at_most, ..row.clone() }, Self { rhs: at_most + step, ..row }])
    }

    fn on_set(count: Count, set: &Set, stops: &Stops, rhs: i128) -> Checked<Self> {
        let place = Place { in_set: true, ..Place::default() };
        let places = members(set, stops)?.into_iter().map(|end| (end, place)).collect();
        Ok(Self { count, sign: 1, places, skips: Vec::new(), switches: Vec::new(), rhs })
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

    fn holds(&self, end: usize) -> bool {
        self.places.get(&end).is_some_and(|place| place.in_set)
    }

    /// No tour may enter or leave the set inside a stop, other than those of `except`.
    fn check_closed(&self, stops: &Stops, except: &[Stop]) -> Checked<()> {
        let mut touched: Vec<_> = self.places.keys().map(|&end| stops.of_end[end]).collect();
        touched.dedup();
        for stop in touched.into_iter().filter(|stop| except.binary_search(stop).is_err()) {
            let is_closed = match stops.switch {
                Switch::Price(_) => stops.ends(stop).all(|end| self.holds(end)),
                Switch::Forbidden => stops
                    .passes(stop)
                    .all(|[arrival, departure]| self.holds(arrival) == self.holds(departure)),
            };
            ensure(is_closed, || format!("a tour can leave the set inside stop {stop}"))?;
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
    ensure(ends.iter().all(|&end| end < stops.of_end.len()), || {
        "a set holds an end that does not exist".into()
    })?;
    Ok(ends)
}

pub(super) fn ensure(holds: bool, why: impl FnOnce() -> String) -> Checked<()> {
    if holds { Ok(()) } else { Err(why()) }
}
