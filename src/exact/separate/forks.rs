//! Subtour cuts whose border runs through forked stops, between their two passes.

use super::MIN_COMB_VIOLATION;
use super::support::Support;
use crate::exact::lp::{Model, Point, Row};
use crate::graph::Network;

pub(super) fn separate(model: &Model<'_>, point: &Point) -> Vec<Row> {
    let support = Support::forked(model, point, |_| true);
    let nodes = support.nodes();
    let Some(outside) =
        (0..nodes).find(|&node| support.is_whole(node)).filter(|_| nodes > model.problem.stops())
    else {
        return Vec::new();
    };
    let around = support.around();
    let mut network = Network::new(nodes, support.edges.iter().copied());
    // Each whole stop is cut from all those before it, in the order of a breadth-first search.
    let (mut is_sink, mut is_seen) = (vec![false; nodes], vec![false; nodes]);
    (is_sink[outside], is_seen[outside]) = (true, true);
    let mut open = std::collections::VecDeque::from([outside]);
    let mut cuts = Vec::new();
    while let Some(node) = open.pop_front() {
        open.extend(
            around[node]
                .iter()
                .map(|next| next.0)
                .filter(|&next| !std::mem::replace(&mut is_seen[next], true)),
        );
        if !support.is_whole(node) || node == outside {
            continue;
        }
        // A stop that a whole link ties to a sink can join the sink's side of any cut for free.
        let is_tied = around[node]
            .iter()
            .any(|&(other, edge)| is_sink[other] && support.edges[edge].2 > 1.0 - 1e-6);
        if !is_tied
            && let Some((_, side)) =
                network.cut_below(&[node], |other| is_sink[other], 2.0 - MIN_COMB_VIOLATION)
        {
            let set: Vec<_> = side.iter().flat_map(|&node| support.ends(model, node)).collect();
            cuts.push(Row::subtour(model, &set, node, outside).with_fees(model, point));
        }
        is_sink[node] = true;
    }
    cuts
}
