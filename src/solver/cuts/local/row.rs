//! A local cut as a row, and in a proof.

use std::collections::BTreeMap;

use super::chunk::Chunk;
use super::walks::Walks;
use crate::proof::Cut;
use crate::solver::cuts::Notation;
use crate::solver::lp::{LpRow, Model, NodeWeights, RowKind};

impl Chunk {
    /// The row with these weights for the variables, whose lightest walk weighs `least`. Any other
    /// edge weighs as much as the lightest way between its nodes, so it makes no walk lighter.
    pub(super) fn row(&self, model: &Model<'_>, weights: &[i32], least: i32) -> LpRow {
        let (ways, count) = (Walks::new(self, weights).ways, self.nodes.len());
        let mut between = vec![vec![least; count]; count];
        for (&[a, b], &weight) in self.edges.iter().zip(weights) {
            for [from, next] in [[a, b], [b, a]] {
                for (to, best) in between[from].iter_mut().enumerate() {
                    let onward = if to == next { 0 } else { ways[next][to].into() };
                    *best = (*best).min(weight + onward);
                }
            }
        }
        let whole = (0..count).filter(|&node| self.nodes[node].split.is_none());
        whole.for_each(|node| between[node][node] = 0);

        // The ends of a split stop that are out of use get one node, a switch away from each of the others.
        let mut stand_ins: Vec<_> = (0..count).map(|node| (vec![node], 0)).collect();
        let (mut node_of, mut switches) = (self.node_of.clone(), Vec::new());
        for (&stop, &fee) in self.splits.iter().zip(&weights[self.edges.len()..]) {
            let used: Vec<_> =
                model.ends.of(stop).filter_map(|end| node_of.get(&end).copied()).collect();
            model.ends.of(stop).for_each(|end| _ = node_of.entry(end).or_insert(stand_ins.len()));
            stand_ins.extend((used.len() < model.ends.of(stop).len()).then_some((used, fee)));
            switches.extend(model.column_of(stop).filter(|_| fee > 0).map(|column| (column, fee)));
        }
        switches.sort_unstable();
        let weight = |a: usize, b: usize| {
            let [(from, first), (to, second)] = [a, b].map(|node| &stand_ins[node]);
            let ways = from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to)));
            ways.map(|(from, to)| first + between[from][to] + second).fold(least, i32::min)
        };
        let weights = NodeWeights::new(stand_ins.len(), weight, self.anchors.clone());
        LpRow::local(node_of.into_iter(), weights, switches, least)
    }
}

pub(super) fn write(notation: &Notation<'_>, row: &LpRow) -> Option<Cut> {
    let RowKind::Local(weights) = &row.kind else { return None };
    let members = |node| row.marks().iter().filter(move |it| it.1.node() == node).map(|it| it.0);
    let nodes = 0..weights.nodes();
    Some(Cut::Local {
        nodes: nodes.clone().skip(1).map(|node| notation.write_set(members(node))).collect(),
        weights: nodes.map(|a| (0..=a).map(|b| weights.between(a, b) as u16).collect()).collect(),
        anchors: weights.anchors.clone(),
        least: row.rhs as u16,
        switches: notation
            .write_fees(row)
            .switches
            .into_iter()
            .map(|it| (it.0, it.1 as u16))
            .collect(),
    })
}

pub(super) fn read(notation: &Notation<'_>, cut: &Cut) -> Option<LpRow> {
    let Cut::Local { nodes, weights, anchors, least, switches } = cut else { return None };
    weights.iter().flatten().all(|&weight| i32::from(weight) <= NodeWeights::MAX).then_some(())?;
    let ends = nodes
        .iter()
        .zip(1..)
        .flat_map(|(set, node)| notation.read_set(set).into_iter().map(move |end| (end, node)));
    let weight = |a: usize, b: usize| weights[a.max(b)][a.min(b)].into();
    Some(LpRow::local(
        BTreeMap::from_iter(ends).into_iter(),
        NodeWeights::new(weights.len(), weight, anchors.clone()),
        notation.read_switches(switches.iter().map(|&(stop, fee)| (stop, fee.into()))),
        (*least).into(),
    ))
}
