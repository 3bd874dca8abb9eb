//! A set of tours, and what is known about those among them that beat the incumbent.

use std::sync::Arc;

use super::incumbent::Incumbent;
use super::lp::{Edge, Live, Model, Multipliers, ReducedCosts, Relaxation, Snapshot, UNIT};
use crate::error::Result;
use crate::solver::problem::{Budget, Cost};

/// Multipliers that were priced, as a step of a proof.
#[derive(Clone)]
pub(super) struct DualBound {
    pub(super) multipliers: Multipliers,
    pub(super) bound: Cost,
    /// Whether edges were dropped on its word.
    pub(super) drops_edges: bool,
}

pub(super) struct Subproblem<'a> {
    pub(super) lp: Relaxation<'a>,
    /// The number of branchings that define them.
    pub(super) depth: u64,
    /// They use only these edges.
    pub(super) live: Live,
    /// They cost at least this.
    pub(super) bound: Cost,
    /// Whether stars have paid here or above, so that every round seeks them.
    pub(super) needs_all_cuts: bool,
    /// What those two facts rest on, in order.
    pub(super) dual_bounds: Vec<DualBound>,
    /// The room for reduced costs at the last try to drop edges. The next try waits until it has shrunk by a quarter.
    pub(super) last_room: i128,
}

/// A list of live edges may be this long for each degree equation. A longer one takes too much memory.
const LIVE_EDGES_PER_STOP: usize = 60;

impl<'a> Subproblem<'a> {
    /// All tours, with an LP over the incumbent's edges and the most promising others.
    pub(super) fn whole(model: &'a Model<'a>, incumbent: &Incumbent<'_>) -> Result<Self> {
        let first = model.first_edges(incumbent.promising_pairs(), &incumbent.tour());
        let lp = Relaxation::new(model, &Snapshot::of_edges(first), incumbent.settings.lp)?;
        Ok(Self {
            lp,
            depth: 0,
            live: Live::All,
            bound: Cost::MIN,
            needs_all_cuts: false,
            dual_bounds: Vec::new(),
            last_room: i128::MAX,
        })
    }

    /// Raises the bound and drops edges if it can. Returns the edges that the LP lacks, or `None`
    /// if the budget runs out.
    pub(super) fn price(
        &mut self,
        multipliers: Multipliers,
        incumbent: &Incumbent<'_>,
        budget: &Budget<'_>,
    ) -> Option<Vec<Edge>> {
        let costs = ReducedCosts::new(self.lp.model, &multipliers);
        let pricing = costs.price(&self.live, budget)?;
        let (bound, missing) = (pricing.bound(), self.lp.missing(&pricing.negative));
        let room = i128::from(incumbent.cost() - 1) * UNIT - pricing.value;
        // While much is missing, the bound is far below the LP's value and would drop little.
        let is_close = (room / UNIT) as f64 <= 1.3 * (incumbent.cost() as f64 - self.lp.value);
        let may_drop =
            (missing.is_empty() || is_close) && room >= 0 && incumbent.settings.elimination;
        let drops_edges = may_drop && self.eliminate(&costs, room, incumbent, budget).is_some();
        if bound > self.bound {
            self.bound = bound;
            self.dual_bounds.retain(|dual_bound| dual_bound.drops_edges);
        } else if !drops_edges {
            return Some(missing);
        }
        self.dual_bounds.push(DualBound { multipliers, bound, drops_edges });
        Some(missing)
    }

    /// Keeps only the edges whose reduced cost fits in `room`, unless those are too many to pay for
    /// their memory and their step in the proof.
    fn eliminate(
        &mut self,
        costs: &ReducedCosts<'_>,
        room: i128,
        incumbent: &Incumbent<'_>,
        budget: &Budget<'_>,
    ) -> Option<()> {
        (room <= self.last_room / 4 * 3).then(|| self.last_room = room)?;
        let model = self.lp.model;
        let most = match &self.live {
            Live::Only(edges) => edges.len() * 4 / 5,
            // With room for more than a leg, the searches would cover the whole grid before they gave up.
            Live::All
                if !model.problem.is_tabulated()
                    && room > i128::from(incumbent.usual_leg()) * UNIT =>
            {
                return None;
            }
            Live::All => LIVE_EDGES_PER_STOP * model.degree_stops.len().max(model.ends.count() / 2),
        };
        let cheap = costs.cheap(&self.live, room, most, budget)?;
        self.live = Live::Only(Arc::new(cheap.into_iter().map(|(edge, _)| edge).collect()));
        Some(())
    }
}
