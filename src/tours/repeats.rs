//! Places that repeat another, and are merged with it where that changes no optimum.
//!
//! A repeat has the same legs as its original, and costs nothing to reach from it. If no detour by way
//! of it is shorter than the direct leg, any route can visit it right after the original at no loss.
//! Proofs rest on this choice, so `docs/formats/proofs.md` specifies it.

use std::collections::{HashMap, HashSet};

use super::{Network, Weights};
use crate::proof::Scaling;
use crate::solver::problem::Cost;

/// The most detours that are looked at, which takes about a second.
const MAX_DETOURS: usize = 200_000_000;

impl Network {
    /// The scaling in which to search. A few repeats do no harm, and leave a proof in an older format.
    pub(crate) fn merged_scaling(&self) -> Scaling {
        let repeats = self.originals().iter().zip(0..).filter(|&(&it, node)| it != node).count();
        Scaling { merged: 20 * repeats > self.nodes(), ..self.scaling() }
    }

    /// For each node, the one that it is merged with, or itself.
    pub(super) fn originals(&self) -> Vec<usize> {
        let mut originals = self.alike();
        let is_metric = match self.weights {
            Weights::Coordinates(metric, _) => !metric.is_rounded() && !self.lacks_far_legs(),
            Weights::Matrix(_) => false,
        };
        if is_metric {
            return originals;
        }
        let distinct: Vec<_> = (0..self.nodes()).filter(|&node| originals[node] == node).collect();
        let mut is_repeated = vec![false; self.nodes()];
        originals.iter().zip(0..).for_each(|(&it, node)| is_repeated[it] |= it != node);
        let repeated = distinct.iter().copied().filter(|&node| is_repeated[node]);
        let affordable = repeated.take(MAX_DETOURS / distinct.len().pow(2));
        let merged: HashSet<_> =
            affordable.filter(|&it| !self.is_shortcut(it, &distinct)).collect();
        for (original, node) in originals.iter_mut().zip(0..) {
            *original = if merged.contains(original) { *original } else { node };
        }
        originals
    }

    /// For each node, the first one with the same legs. Only required places count that are in no
    /// group, and that are not the first or the last of the route.
    fn alike(&self) -> Vec<usize> {
        let (nodes, prizes) = (self.nodes(), self.optional_prizes());
        let is_plain = self.fixed.edges.is_empty() && !self.course.revisits;
        let is_free = |&node: &usize| {
            let set = self.set_of[node];
            is_plain
                && self.sets[set].len() == 1
                && prizes[set].is_none()
                && self.pinned(set).is_none()
        };
        let (mut alike, mut at_point) = (Vec::from_iter(0..nodes), HashMap::new());
        for node in (0..nodes).filter(is_free) {
            let is_same = |&first: &usize| {
                let has_same_legs = |other| {
                    self.length(first, other) == self.length(node, other)
                        && self.length(other, first) == self.length(other, node)
                };
                alike[first] == first && is_free(&first) && (0..nodes).all(has_same_legs)
            };
            let first = match &self.weights {
                Weights::Coordinates(_, points) => {
                    Some(*at_point.entry(points[node].map(f64::to_bits)).or_insert(node))
                }
                Weights::Matrix(matrix) => {
                    (0..node).filter(|first| matrix[node * nodes + first] == 0.0).find(is_same)
                }
            };
            // On TSPLIB's globe, two cities at one place are a kilometre apart.
            alike[node] =
                first.filter(|&first| self.length(first, node) == Some(0.0)).unwrap_or(node);
        }
        alike
    }

    /// Whether a route could gain by a second visit to `via`, between two of `nodes` or at its end.
    fn is_shortcut(&self, via: usize, nodes: &[usize]) -> bool {
        // Exact costs add up without the error of decimal fractions.
        let weight = |from, to| match self.scale.is_exact {
            true => self.cost(from, to).map(|cost| cost as f64),
            false => self.length(from, to).filter(|&length| self.scale.keeps(length)),
        };
        let weight = |from, to| weight(from, to).unwrap_or(f64::INFINITY);
        let onward: Vec<_> = nodes.iter().map(|&to| weight(via, to)).collect();
        nodes.iter().any(|&from| {
            let there = weight(from, via);
            let gains =
                |(&to, &onward): (&usize, &f64)| onward < 0.0 || there + onward < weight(from, to);
            there < 0.0 || nodes.iter().zip(&onward).any(gains)
        })
    }

    /// What a route's legs cost without its later visits to merged places.
    pub(super) fn cost_without_repeats(&self, nodes: &[usize]) -> Cost {
        let (originals, mut seen) = (&self.stops().originals, HashSet::new());
        let firsts: Vec<_> =
            nodes.iter().copied().filter(|&it| seen.insert(originals[it])).collect();
        self.total(self.legs_of(&firsts).filter_map(|(a, b)| self.length(a, b))).1
    }
}
