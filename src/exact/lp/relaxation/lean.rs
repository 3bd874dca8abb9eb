//! Breaking the LP's ties in favour of a tour.
//!
//! Where costs are small integers, the LP has many optimal solutions. If the tour's edges are cheaper
//! by next to nothing, the solution follows the tour wherever it can do no better, and no cuts are
//! spent there. Costs only fall, so the duals still give a bound, and it is priced with the true costs.

use super::Relaxation;
use crate::error::Result;
use crate::exact::lp::Edge;
use crate::problem::Tour;

/// What is taken off the whole tour. The LP's value falls by about as much.
const DISCOUNT: f64 = 0.06;
/// Every edge gets up to this share of a tour's edge's discount, which settles the other ties.
const JITTER: f64 = 0.3;

impl Relaxation<'_> {
    pub(in crate::exact) fn lean_toward(&mut self, tour: &Tour) -> Result<()> {
        let mut favoured: Vec<_> = self.model.edges_of(tour).collect();
        favoured.sort_unstable();
        let discount = DISCOUNT / tour.order().len() as f64;
        let cost = |edge: &Edge| {
            let hash = (edge.a.wrapping_mul(0x9E37_79B9) ^ edge.b).wrapping_mul(0x85EB_CA6B);
            let jitter = JITTER * f64::from(hash) / f64::from(u32::MAX);
            f64::from(edge.cost)
                - discount * (f64::from(favoured.binary_search(edge).is_ok()) + jitter)
        };
        let own = self.model.stop_columns.iter().map(|&(_, cost)| cost as f64);
        (self.is_solved, self.leans_toward) = (false, Some(tour.cutoff()));
        self.solver.set_costs(&own.chain(self.edges.iter().map(cost)).collect::<Vec<_>>())
    }
}
