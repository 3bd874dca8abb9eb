//! Between the solver's rows and the proof format's own, directed terms.

use std::collections::BTreeMap;

use super::FAMILIES;
use crate::proof::{Cut, Fees, Set};
use crate::solver::lp::{Domino, LpRow, Model};
use crate::solver::problem::{End, Ends, Reversible, Stop};

pub(in crate::solver) struct Notation<'a> {
    pub(in crate::solver) model: &'a Model<'a>,
    /// The ends as the format numbers them.
    pub(in crate::solver) directed: Ends,
}

impl<'a> Notation<'a> {
    pub(in crate::solver) fn new(model: &'a Model<'a>) -> Self {
        Self { model, directed: Ends::new(model.problem, Reversible::Nowhere) }
    }

    /// `None` for a branch or a general row.
    pub(in crate::solver) fn write(&self, row: &LpRow) -> Option<Cut> {
        FAMILIES.iter().find_map(|family| (family.translation.as_ref()?.write)(self, row))
    }

    /// `None` if the cut does not fit a row. The checker's rules must have accepted it.
    pub(in crate::solver) fn read(&self, cut: &Cut) -> Option<LpRow> {
        FAMILIES.iter().find_map(|family| (family.translation.as_ref()?.read)(self, cut))
    }

    pub(in crate::solver) fn write_dominoes(&self, row: &LpRow) -> Vec<[Set; 2]> {
        row.dominoes()
            .into_iter()
            .map(|domino| domino.map(|half| self.write_set(half.into_iter())))
            .collect()
    }

    pub(super) fn write_fees(&self, row: &LpRow) -> Fees {
        let switches =
            row.stop_terms.iter().map(|&(column, fee)| (self.model.stop_columns[column].0, fee));
        Fees {
            switches: switches
                .filter(|&(stop, _)| self.model.skip_column(stop).is_none())
                .collect(),
            ends: row
                .fees()
                .flat_map(|(end, fee)| self.unfold(end).map(move |end| (end, fee)))
                .collect(),
        }
    }

    /// A folded end is both a departure and the arrival by the reverse port.
    fn unfold(&self, end: End) -> impl Iterator<Item = usize> + use<> {
        let (ends, stop) = (&self.model.ends, self.model.ends.stop(end));
        let departure = ends.departure_port(end).map(|port| self.directed.departure(stop, port));
        let arrival =
            ends.departure_port(ends.opposite(end)).map(|port| self.directed.arrival(stop, port));
        departure.into_iter().chain(arrival).map(|end| end as usize)
    }

    pub(in crate::solver) fn write_set(&self, members: impl Iterator<Item = End>) -> Set {
        let ends = &self.model.ends;
        let members: Vec<_> = members.collect();
        let mut set = Set::default();
        for group in members.chunk_by(|&a, &b| ends.stop(a) == ends.stop(b)) {
            let stop = ends.stop(group[0]);
            if group.len() == ends.of(stop).len() {
                set.stops.push(stop);
            } else {
                set.ends.extend(group.iter().flat_map(|&end| self.unfold(end)));
            }
        }
        set.ends.sort_unstable();
        set
    }

    /// Of two fees for one end or stop the last counts, as in a proof.
    pub(super) fn read_fees(&self, row: LpRow, fees: &Fees) -> Option<LpRow> {
        let small = |fee: i32| i8::try_from(fee).ok();
        let ends = fees.ends.iter().map(|&(end, fee)| Some((self.fold(end), small(fee)?)));
        let ends: BTreeMap<_, _> = ends.collect::<Option<_>>()?;
        let switches = self.read_switches(fees.switches.iter().copied());
        switches.iter().try_for_each(|&(_, fee)| small(fee).map(drop))?;
        Some(row.with_known_fees(ends.into_iter(), switches))
    }

    /// The fees of stops, as those of their switches' columns.
    pub(super) fn read_switches(
        &self,
        fees: impl Iterator<Item = (Stop, i32)>,
    ) -> Vec<(usize, i32)> {
        let switch =
            |stop| self.model.column_of(stop).filter(|_| self.model.skip_column(stop).is_none());
        let fees = fees.filter_map(|(stop, fee)| Some((switch(stop)?, fee)));
        BTreeMap::from_iter(fees).into_iter().collect()
    }

    pub(in crate::solver) fn read_domino(&self, halves: &[Set; 2]) -> Domino {
        halves.each_ref().map(|half| self.read_set(half))
    }

    pub(in crate::solver) fn read_set(&self, set: &Set) -> Vec<End> {
        let whole = set.stops.iter().flat_map(|&stop| self.model.ends.of(stop));
        let mut ends: Vec<_> = whole.chain(set.ends.iter().map(|&end| self.fold(end))).collect();
        ends.sort_unstable();
        ends.dedup();
        ends
    }

    /// The model's end for one of the format's.
    fn fold(&self, end: usize) -> End {
        let (directed, ends, end) = (&self.directed, &self.model.ends, end as End);
        let stop = directed.stop(end);
        match [end, directed.opposite(end)].map(|end| directed.departure_port(end)) {
            [Some(port), _] => ends.departure(stop, port),
            [None, port] => ends.arrival(stop, port.expect("an arrival's opposite departs")),
        }
    }
}
