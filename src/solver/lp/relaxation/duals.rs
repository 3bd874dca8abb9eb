//! From the LP's duals to exact multipliers, and from their prices back to missing edges.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::Relaxation;
use crate::solver::lp::{Edge, Multipliers, UNIT};

impl Relaxation<'_> {
    /// The duals of the last solve.
    pub(in crate::solver) fn multipliers(&self) -> Multipliers {
        self.round(&self.last.duals, 1.0)
    }

    /// After an infeasible solve: multipliers along the ray, so large that their bound on the
    /// LP's own edges is far above `cost`.
    pub(in crate::solver) fn ray(&mut self, cost: f64) -> Option<Multipliers> {
        let ray = self.engine.ray()?;
        let largest = ray.iter().fold(f64::MIN_POSITIVE, |largest, y| y.abs().max(largest));
        // They must also outweigh all that edges of negative cost could gain.
        let gain: f64 = self.edges.iter().map(|edge| -f64::from(edge.cost.min(0))).sum();
        Some(self.round(&ray, (cost + gain) * 1e6 / largest))
    }

    fn round(&self, duals: &[f64], scale: f64) -> Multipliers {
        /// Keeps every sum of the pricing far inside 128 bits.
        const LARGEST: f64 = 1e26;
        let exact =
            |dual: &f64| (dual * scale * UNIT as f64).round().clamp(-LARGEST, LARGEST) as i128;
        let (degrees, rows) = duals.split_at(self.model.degree_stops.len());
        let mut multipliers =
            Multipliers { degrees: degrees.iter().map(exact).collect(), rows: Vec::new() };
        let rows = self.rows.iter().zip(rows);
        let rows = rows.map(|(active, dual)| (active, exact(&(dual * active.row.weight))));
        for (active, multiplier) in rows.filter(|row| row.1 > 0) {
            for &(equation, shift) in &active.shifts {
                multipliers.degrees[equation] -= multiplier * i128::from(shift);
            }
            multipliers.rows.push((Arc::clone(&active.row), multiplier));
        }
        multipliers
    }

    /// The edges of `priced` that are not in the LP and would improve it, the best first.
    pub(in crate::solver) fn missing(&self, priced: &[(Edge, i128)]) -> Vec<Edge> {
        let mut negative: Vec<_> = priced
            .iter()
            .filter(|edge| edge.1 < -UNIT / 100_000)
            .map(|&(edge, cost)| (cost, edge))
            .collect();
        let present: FxHashSet<_> = self.edges.iter().map(|edge| (edge.a, edge.b)).collect();
        negative.retain(|(_, edge)| !present.contains(&(edge.a, edge.b)));
        negative.sort_unstable();
        // One poor dual makes every edge at its stop look good, so each stop gets only a few.
        let mut taken = vec![0; self.model.degree_stops.len()];
        let few = 4 + 200 / taken.len();
        negative.retain(|(_, edge)| {
            let rows = [edge.a, edge.b].map(|end| self.model.degree_row(end));
            let has_room = rows.iter().all(|&row| taken[row] < few);
            rows.iter().for_each(|&row| taken[row] += usize::from(has_room));
            has_room
        });
        negative.into_iter().map(|(_, edge)| edge).collect()
    }
}
