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
    // Each whole stop is cut from all those before it. In a scattered order some of those are soon
    // near every stop, so the flows stay short.
    let mut order: Vec<_> = (0..nodes).filter(|&node| support.is_whole(node)).collect();
    order.sort_unstable_by_key(|&node| ((node - outside) as u32).wrapping_mul(0x9E37_79B9));
    let mut is_sink = vec![false; nodes];
    let mut cuts = Vec::new();
    for node in order {
        if node != outside
            && !is_sink[node]
            && let Some((_, side)) =
                network.cut_below(&[node], |other| is_sink[other], 2.0 - MIN_COMB_VIOLATION)
        {
            let set: Vec<_> = side.iter().flat_map(|&node| support.ends(model, node)).collect();
            cuts.push(Row::subtour(model, &set, node, outside).with_fees(model, point));
        }
        // A stop that a whole link ties to a sink can join the sink's side of any cut for free.
        let mut open = vec![node];
        while let Some(node) = open.pop() {
            if !std::mem::replace(&mut is_sink[node], true) {
                let is_tied = |&&(other, edge): &&(usize, usize)| {
                    support.is_whole(other) && support.edges[edge].2 > 1.0 - 1e-6
                };
                open.extend(around[node].iter().filter(is_tied).map(|next| next.0));
            }
        }
    }
    cuts
}
