//! The rule for local cuts, after Applegate, Bixby, Chvátal and Cook, "TSP cuts which do not conform
//! to the template paradigm" (2001).
//!
//! Seen only by the nodes that its ends lie in, a tour is a closed walk that makes a pass of each
//! anchor. A dynamic program over the anchors finds the lightest such walk.

use std::collections::BTreeMap;

use super::{Checked, Count, Inequality, Place, ends_of, ensure, members};
use crate::proof::format::Set;
use crate::proof::stops::Stops;
use crate::solver::problem::{Stop, Switch};

const MAX_NODES: usize = 64;
const MAX_ANCHORS: usize = 13;
/// Heavier than any walk, and far from overflowing.
const NO_WAY: i32 = 1 << 29;

/// A number for each two nodes.
type Square = Vec<Vec<i32>>;

impl Inequality {
    /// The row alone. It holds only if [`Inequality::check_walks`] says so.
    pub(super) fn local(
        nodes: &[Set],
        weights: &[Vec<u16>],
        switches: &[(Stop, u16)],
        least: u16,
        stops: &Stops,
    ) -> Checked<Self> {
        ensure(nodes.len() < MAX_NODES, || format!("there may be at most {MAX_NODES} nodes"))?;
        let is_triangle = weights.iter().map(Vec::len).eq(1..=nodes.len() + 1);
        ensure(is_triangle, || "the weights are no triangle with a row for each node".into())?;
        ensure(weights[0][0] == 0, || "the weight within node 0 is not 0".into())?;
        let row_of =
            |a: usize| (0..weights.len()).map(|b| weights[a.max(b)][a.min(b)].into()).collect();
        let count = Count::Weights((0..weights.len()).map(row_of).collect());
        let mut row = Self::on_set(count, &Set::default(), stops, least.into())?;
        for (set, node) in nodes.iter().zip(1..) {
            for end in members(set, stops)? {
                let old = row.places.insert(end, Place { node, ..Place::default() });
                ensure(old.is_none_or(|old| old.node == node), || {
                    format!("end {end} is in two nodes")
                })?;
            }
        }
        switches.iter().try_for_each(|&(stop, _)| ends_of(stop, stops).map(drop))?;
        row.switches = switches.iter().map(|&(stop, fee)| (stop, fee.into())).collect();
        Ok(row)
    }

    /// Fails if a closed walk through the anchors weighs less than the right side.
    pub(super) fn check_walks(&self, anchors: &[Stop], stops: &Stops) -> Checked<()> {
        ensure((1..=MAX_ANCHORS).contains(&anchors.len()), || {
            format!("there must be from 1 to {MAX_ANCHORS} anchors")
        })?;
        for (at, anchor) in anchors.iter().enumerate() {
            ensure(stops.prizes.get(*anchor) == Some(&None), || {
                format!("anchor {anchor} is no required stop")
            })?;
            ensure(!anchors[..at].contains(anchor), || format!("anchor {anchor} is listed twice"))?;
        }
        let Count::Weights(weights) = &self.formula.count else {
            unreachable!("it is a local cut")
        };
        let ways = self.ways(weights, stops);
        // For each anchor and each node where a pass of it arrives: the lightest way on to each arrival.
        let onward = |&anchor: &Stop| {
            let mut onward = BTreeMap::new();
            for ([arrival, departure], fee) in self.passes(anchor, stops) {
                let row = onward.entry(arrival).or_insert(vec![NO_WAY; ways.len()]);
                lighten(row, fee, &ways[departure]);
            }
            onward
        };
        let onward: Vec<_> = anchors.iter().map(onward).collect();
        let (first, others) = onward.split_last().expect("there is an anchor");
        for (&home, start) in first {
            // For each subset of the other anchors, the lightest way through them to each arrival.
            let mut lightest = vec![start.clone()];
            for subset in 1..1_usize << others.len() {
                let mut row = vec![NO_WAY; ways.len()];
                for last in (0..others.len()).filter(|last| subset >> last & 1 == 1) {
                    for (&arrival, on) in &others[last] {
                        lighten(&mut row, lightest[subset ^ 1 << last][arrival], on);
                    }
                }
                lightest.push(row);
            }
            let weight = lightest[lightest.len() - 1][home];
            ensure(i128::from(weight) >= self.rhs, || format!("a walk weighs only {weight}"))?;
        }
        Ok(())
    }

    /// The lightest way from a departure in each node to an arrival in each: legs, with passes between them.
    fn ways(&self, weights: &[Vec<i32>], stops: &Stops) -> Square {
        let mut passes = BTreeMap::from([([0, 0], 0)]);
        for (nodes, fee) in
            self.touched(stops).into_iter().flat_map(|stop| self.passes(stop, stops))
        {
            passes.entry(nodes).and_modify(|least| *least = fee.min(*least)).or_insert(fee);
        }
        // Floyd's algorithm, from departure to departure.
        let mut ways = vec![vec![NO_WAY; weights.len()]; weights.len()];
        for (from, row) in ways.iter_mut().enumerate() {
            row[from] = 0;
            for (&[arrival, to], fee) in &passes {
                row[to] = row[to].min(weights[from][arrival] + fee);
            }
        }
        for via in 0..ways.len() {
            let onward = ways[via].clone();
            ways.iter_mut().for_each(|row| {
                let before = row[via];
                lighten(row, before, &onward);
            });
        }
        let with_last_leg = |row: &Vec<i32>| {
            let mut arrivals = vec![NO_WAY; row.len()];
            row.iter()
                .zip(weights)
                .for_each(|(&before, legs)| lighten(&mut arrivals, before, legs));
            arrivals
        };
        ways.iter().map(with_last_leg).collect()
    }

    /// The passes that the game allows at a stop: the nodes of the arrival and the departure, and the fee.
    fn passes(&self, stop: Stop, stops: &Stops) -> Vec<([usize; 2], i32)> {
        let (fee, mut passes) = (self.switches.get(&stop).map_or(0, |&fee| fee as i32), Vec::new());
        for [arrival, straight] in stops.passes(stop) {
            let nodes = |departure| [arrival, departure].map(|end| self.place(end).node.into());
            passes.push((nodes(straight), 0));
            if stops.switch != Switch::Forbidden {
                passes.extend(stops.passes(stop).map(|[_, departure]| (nodes(departure), fee)));
            }
        }
        passes
    }
}

/// Lowers each entry of `row` to `before` plus that of `onward`, where that is less.
fn lighten(row: &mut [i32], before: i32, onward: &[i32]) {
    row.iter_mut().zip(onward).for_each(|(least, on)| *least = (*least).min(before + on));
}
