//! Subtour cuts whose border runs through a junction, between its two straight passes.
//!
//! A tour gets from one straight pass of a stop to the other only by a switch. Where the solution
//! uses both but pays for few switches, the stop connects them far less than one node would.

use super::{Family, Tier};
use crate::graph::{LightCut, Network, UnionFind};
use crate::solver::lp::{LpRow, Model, Support, merge_edges};
use crate::solver::plugin::{self, LpSolution, Row, Separator};
use crate::solver::problem::{End, Stop, Switch};

pub(in crate::solver) const FAMILY: Family = Family {
    name: "fork",
    tier: Tier::Fine,
    separator: |_, settings, _| settings.cuts.fork.then(|| Box::new(Forks) as _),
    translation: None,
};

struct Forks;

impl Separator for Forks {
    fn separate(&self, lp: &LpSolution<'_>) -> plugin::Result<Vec<Row>> {
        Ok(Row::all_built(separate(lp)))
    }
}

/// A stop of which the solution uses both straight passes.
#[derive(Clone, Copy)]
pub(super) struct Fork {
    /// The ends of one of them.
    pub(super) pass: [End; 2],
    /// The most that can get from one pass to the other.
    pub(super) bends: f64,
    /// How much less that is than one node would let through.
    loss: f64,
}

impl Fork {
    pub(super) fn of(model: &Model<'_>, solution: &Support, stop: Stop) -> Option<Self> {
        let Model { problem, ends, .. } = model;
        (problem.switch() != Switch::Forbidden && ends.is_folded(stop)).then_some(())?;
        let first = ends.of(stop).start;
        let pass = [first, ends.opposite(first)];
        let through: f64 = pass.iter().map(|&end| solution.flow(end)).sum();
        let lesser = Some(through.min(2.0 - through)).filter(|&lesser| lesser > 1e-3)?;
        // A reversal is a switch too, and what is unbalanced beyond the switches must reverse.
        let excess = |end| solution.flow(end) - solution.flow(ends.opposite(end));
        let (unbalanced, switches) =
            (ends.of(stop).map(excess).fold(0.0, f64::max), solution.own(model, stop));
        let bends = switches.min(2.0 * switches - unbalanced).max(0.0);
        Some(Self { pass, bends, loss: lesser - bends })
    }
}

fn separate(lp: &LpSolution<'_>) -> Vec<LpRow> {
    let &LpSolution { model, support: solution, settings, budget, .. } = lp;
    // A stop's first node has the stop's number, and the second nodes of forked stops come after those.
    let (ends, stops) = (&model.ends, model.problem.stops());
    let mut node_of: Vec<_> = (0..ends.count() as End).map(|end| ends.stop(end)).collect();
    let (mut nodes, mut is_whole) = (stops, vec![true; stops]);
    let mut edges = Vec::new();
    for (stop, is_whole) in is_whole.iter_mut().enumerate() {
        if let Some(fork) = Fork::of(model, solution, stop).filter(|fork| fork.loss > 1e-3) {
            fork.pass.iter().for_each(|&end| node_of[end as usize] = nodes);
            edges.push((stop, nodes, fork.bends));
            *is_whole = false;
            nodes += 1;
        }
    }
    if nodes == stops {
        return Vec::new();
    }
    is_whole.resize(nodes, false);
    let legs = solution.edges.iter();
    let legs =
        legs.map(|(edge, value)| (node_of[edge.a as usize], node_of[edge.b as usize], *value));
    edges.extend(legs);

    // Stops that a whole edge ties can be on one side of any cut for free, so they form a group.
    let mut tied = UnionFind::new(nodes);
    for &(a, b, weight) in &edges {
        if weight > 1.0 - 1e-6 && is_whole[a] && is_whole[b] {
            tied.join(a, b);
        }
    }
    let group: Vec<_> = (0..nodes).map(|node| tied.find(node)).collect();
    let edges = merge_edges(edges.into_iter().map(|(a, b, it)| (group[a], group[b], it)));
    let mut network = Network::new(nodes, edges);
    let is_terminal = |node: usize| is_whole[node] && group[node] == node;
    let light =
        network.light_cuts(is_terminal, 2.0 - settings.cuts.min_violation, || budget.is_spent());
    let row = |LightCut { side, inside, outside }| {
        let mut is_inside = vec![false; nodes];
        side.into_iter().for_each(|group| is_inside[group] = true);
        let is_in_set = |&end: &End| is_inside[group[node_of[end as usize]]];
        let set: Vec<_> = (0..ends.count() as End).filter(is_in_set).collect();
        LpRow::subtour(model, &set, inside, outside).with_fees(model, solution)
    };
    light.into_iter().take_while(|_| !budget.is_spent()).map(row).collect()
}
