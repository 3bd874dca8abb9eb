//! When the cutting of a subproblem prices, turns to slower cuts, and stops, by the course of its LP's value.

use super::cuts::Tier;
use super::parameters::{Cuts, Settings, parameters};
use crate::solver::problem::Problem;

parameters!(
    /// The gap is what the LP's value lacks of the incumbent's cost.
    Parameters {
        /// The root stops cutting when this many rounds have gained less than rounds.root_gain
        root: usize = 12, 1..=10000;
        /// The same number of rounds, for a root at which stars have paid
        root_with_stars: usize = 20, 1..=10000;
        /// The share of the gap that those rounds at the root must close
        root_gain: f64 = 0.03, 0.0..=1.0;
        /// Any other node stops cutting when this many rounds have gained less than rounds.node_gain
        node: usize = 5, 1..=10000;
        /// The share of the gap that those rounds at a node must close
        node_gain: f64 = 0.06, 0.0..=1.0;
        /// From 1,000 to 3,000 stops, this stands for rounds.root_gain
        large_root_gain: f64 = 0.15, 0.0..=1.0;
        /// From 1,000 to 3,000 stops, this stands for rounds.node
        large_node: usize = 2, 1..=10000;
        /// From 1,000 to 3,000 stops, this stands for rounds.node_gain
        large_node_gain: f64 = 0.2, 0.0..=1.0;
        /// The root tries stars if the other cuts leave a gap of more than this many usual legs, or 4 times that in a small problem
        star_gap: f64 = 0.3, 0.0..=1000.0;
        /// A node tries stars, and then local cuts, if its depth is a multiple of this
        star_depth: u64 = 5, 1..=1000;
        /// The share of the gap that the first two rounds with stars or local cuts must close
        star_trial_gain: f64 = 0.02, 0.0..=1.0;
        /// Stars have paid, and are sought in all nodes below, once they close this share of the gap
        star_gain: f64 = 0.4, 0.0..=1.0;
        /// The root tries local cuts if stars leave a gap of more than this many usual legs, or 4 times that in a small problem
        local_gap: f64 = 0.5, 0.0..=1000.0;
        /// A cut leaves the LP after more than this many solves without a dual; at most 1 in a GTSP
        patience: u32 = 3, 0..=1000;
        /// Below 1,000 stops, legs are priced once in this many rounds
        pricing: usize = 4, 1..=1000;
        /// Once in this many rounds, pricing goes on until no leg is missing
        full_pricing: usize = 32, 1..=1000;
        /// This many rounds of a node pass before its solution guides the local search
        unguided: usize = 5, 0..=1000;
        /// Cutting goes on if the last pricing lowers the LP's value by this share of the gap
        pricing_loss: f64 = 0.05, 0.0..=1.0;
    }
);

/// From this many stops on, a round takes so long that each should raise the bound.
const LARGE: usize = 1_000;
/// From this many stops on, a tree is out of reach, and the root's cuts are all that raises the bound.
const HUGE: usize = 3_000;
/// The first cuts of the root change the LP most, and with it the edges that it needs.
const EARLY_ROUNDS: usize = 4;
/// After so many rounds a root is long. Its combs are tailing off, so it seeks stars too. And as its
/// LP runs on one thread, it must gain far more to keep the others waiting.
const LONG_ROOT: usize = 30;
const AWAITED_GAIN: f64 = 0.24;
/// The rounds in which a slower tier must show its worth.
const TRIAL_ROUNDS: usize = 2;
/// Local cuts are dear, so they must keep up their gain over this few rounds of the root.
const LOCAL_ROUNDS: usize = 5;

/// How much pricing a round has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Pricing {
    None,
    /// The missing edges come in together with the round's cuts, which saves their own solves.
    Once,
    Full,
}

/// How hard to cut.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effort {
    /// Subtour and switch cuts, until none is violated.
    Subtours,
    /// The other cuts too, for as long as they help at all.
    Root,
    /// The other cuts too, for as long as they help more than branching would.
    Node { depth: u64 },
}

pub(super) struct Rounds {
    parameters: Parameters,
    cuts: Cuts,
    effort: Effort,
    /// The LP's value in each round.
    values: Vec<f64>,
    /// Whether the last round's solution is integer. It then leaves nothing to branch on.
    is_integer: bool,
    /// The last tier of cuts that is sought.
    pub(super) tier: Tier,
    /// The round in which it turned to that tier, if it has turned to any.
    escalated: Option<usize>,
    /// Whether other threads wait for its children.
    pub(super) is_awaited: bool,
}

impl Rounds {
    pub(super) fn new(
        problem: &Problem,
        settings: &Settings,
        effort: Effort,
        needs_all_cuts: bool,
    ) -> Self {
        let (mut parameters, cuts) = (settings.rounds, settings.cuts);
        let tier = match effort {
            Effort::Subtours => Tier::Basic,
            _ if needs_all_cuts => Tier::Stars,
            _ => Tier::Ranked,
        };
        // Where ports bind, a round has many cuts.
        if problem.has_binding_ports() {
            parameters.patience = parameters.patience.min(1);
        }
        if problem.is_small() {
            parameters.star_gap *= 4.0;
            parameters.local_gap *= 4.0;
        } else if problem.stops() >= LARGE {
            parameters.pricing = 1;
        }
        // Here the last cuts of a node gain less in their time than its children would.
        if (LARGE..HUGE).contains(&problem.stops()) {
            parameters.root_with_stars = parameters.root_with_stars.min(LOCAL_ROUNDS);
            parameters.root_gain = parameters.large_root_gain;
            (parameters.node, parameters.node_gain) =
                (parameters.large_node, parameters.large_node_gain);
        }
        let (values, escalated) = (Vec::new(), None);
        Self {
            parameters,
            cuts,
            effort,
            values,
            is_integer: false,
            tier,
            escalated,
            is_awaited: false,
        }
    }

    /// The pricing of the next round. Beside long solves, it costs little.
    pub(super) fn pricing(&self, solves_are_long: bool) -> Pricing {
        let Parameters { pricing, full_pricing, .. } = self.parameters;
        let round = self.values.len() + 1;
        let is_early = !matches!(self.effort, Effort::Node { .. }) && round <= EARLY_ROUNDS;
        if round.is_multiple_of(full_pricing) || (is_early && round == EARLY_ROUNDS) {
            Pricing::Full
        } else if is_early
            || (solves_are_long && round.is_multiple_of(2))
            || round.is_multiple_of(pricing)
        {
            Pricing::Once
        } else {
            Pricing::None
        }
    }

    /// Takes in the solution of a round.
    pub(super) fn note(&mut self, value: f64, is_integer: bool) {
        self.values.push(value);
        self.is_integer = is_integer;
        let is_long = self.effort == Effort::Root && self.values.len() == LONG_ROOT;
        if is_long && self.tier == Tier::Ranked && self.cuts.star {
            // The others have not stalled, so this counts as if its trial were over.
            (self.tier, self.escalated) = (Tier::Stars, Some(LONG_ROOT - TRIAL_ROUNDS - 2));
        }
    }

    fn value(&self) -> f64 {
        self.values[self.values.len() - 1]
    }

    /// Whether the cutting may end although a cut is violated.
    fn may_stop(&self) -> bool {
        self.effort != Effort::Subtours && !self.is_integer
    }

    /// For how many solves an idle cut may stay, if any is to leave now. Where stalling cannot end
    /// the cutting, purging without progress could make it cycle.
    pub(super) fn patience(&self) -> Option<u32> {
        let mut earlier = self.values.iter().rev().skip(1);
        (self.may_stop() || earlier.all(|earlier| self.value() > earlier + 1e-6))
            .then_some(self.parameters.patience)
    }

    /// The first solutions are too far from a tour to guide the local search, and each is much like the last.
    pub(super) fn can_guide(&self) -> bool {
        self.values.len() > self.parameters.unguided && self.values.len().is_multiple_of(2)
    }

    /// Turns to the next tier of cuts, if there is one to be tried. The root does if its gap is
    /// more than a few branchings would close. A tree that grows deep tries again.
    pub(super) fn escalate(&mut self, cutoff: f64, usual_leg: impl FnOnce() -> f64) -> bool {
        let given = self.parameters;
        let (tier, gap) = match self.tier {
            Tier::Ranked if self.cuts.star => (Tier::Stars, given.star_gap),
            Tier::Ranked | Tier::Stars if self.cuts.has_locals() => (Tier::Local, given.local_gap),
            _ => return false,
        };
        let escalates = self.may_stop()
            && match self.effort {
                Effort::Node { depth } => depth % given.star_depth == 0,
                _ => (cutoff - self.value()) / usual_leg() > gap,
            };
        if escalates {
            (self.tier, self.escalated) = (tier, Some(self.values.len() - 1));
        }
        escalates
    }

    /// Whether stars have closed a good part of the gap that the other cuts left.
    pub(super) fn has_escalation_paid(&self, cutoff: f64) -> bool {
        let before =
            self.escalated.filter(|_| self.tier == Tier::Stars).map(|round| self.values[round]);
        before.is_some_and(|it| self.value() - it > self.parameters.star_gain * (cutoff - it))
    }

    /// Whether the last rounds have closed too small a share of the gap to go on.
    pub(super) fn have_stalled(&self, cutoff: f64) -> bool {
        let (given, values) = (self.parameters, &self.values[self.escalated.unwrap_or(0)..]);
        let (rounds, share) = match self.effort {
            _ if self.escalated.is_some() && values.len() == TRIAL_ROUNDS + 1 => {
                (TRIAL_ROUNDS, given.star_trial_gain)
            }
            Effort::Root if self.tier == Tier::Local => (LOCAL_ROUNDS, given.root_gain),
            Effort::Root if self.has_escalation_paid(cutoff) => {
                (given.root_with_stars, given.root_gain)
            }
            Effort::Root if self.is_awaited && self.values.len() > LONG_ROOT => {
                (given.root, given.root_gain.max(AWAITED_GAIN))
            }
            Effort::Root => (given.root, given.root_gain),
            _ => (given.node, given.node_gain),
        };
        let gain = || self.value() - values[values.len() - 1 - rounds];
        self.may_stop() && values.len() > rounds && gain() < share * (cutoff - self.value())
    }

    /// Whether the cutting may end, now that pricing has lowered the last round's value to `priced`.
    pub(super) fn have_survived_pricing(&self, priced: f64, cutoff: f64) -> bool {
        self.may_stop()
            && self.value() - priced < self.parameters.pricing_loss * (cutoff - self.value())
    }
}
