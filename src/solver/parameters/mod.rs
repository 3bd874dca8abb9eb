//! The solver's settings. Keys, defaults and meanings all come from these types, so flags, specs
//! and help need no lists of their own. No setting can make an exact method inexact.
//!
//! A part of the solver declares its own group of parameters, beside the code that uses them.

mod keys;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{branching, cuts, heuristics, lp, rounds};

/// Declares a group of parameters, each as `name: type = default`. A number also has its range.
macro_rules! parameters {
    ($(#[$about:meta])* $group:ident {
        $($(#[$meaning:meta])* $name:ident: $type:ty = $default:expr $(, $least:literal..=$most:literal)?;)*
    }) => {
        $(#[$about])*
        #[derive(Debug, Clone, Copy, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        pub(crate) struct $group {
            $($(#[$meaning])* $(#[schemars(range(min = $least, max = $most))])? pub(crate) $name: $type,)*
        }

        impl $group {
            pub(crate) const DEFAULT: Self = Self { $($name: $default),* };
        }
    };
}
pub(super) use parameters;

parameters!(Settings {
    /// How mip rules out subtours: by lazy cuts, or by a compact model
    formulation: Formulation = Formulation::Subtour;
    cuts: Cuts = Cuts::DEFAULT;
    heuristic: Heuristic = Heuristic::DEFAULT;
    lp: Lp = Lp::DEFAULT;
    /// On a large problem, begin with Held and Karp's ascent, for an early bound and better neighbours
    ascent: bool = true;
    /// Drop the legs that reduced costs show to be in no better tour
    elimination: bool = true;
    /// In a maze that is dense with coins, drop the legs that pass over the coins of a chain
    dominance: bool = true;
    /// Let a leg and its reverse share one variable in branch-cut, where they cost the same
    folding: bool = true;
    /// Merge the places that repeat another, where that changes no optimum
    merging: bool = true;
    /// How branch-cut chooses what to branch on
    branching: BranchingRule = BranchingRule::Strong;
    /// Which open node branch-cut takes next
    order: NodeOrder = NodeOrder::BestBound;
    /// To how many near stops the legs of each are found before any others are asked for
    neighbours: usize = 24, 1..=1000;
    local_search: heuristics::SearchParameters = heuristics::SearchParameters::DEFAULT;
    eax: heuristics::eax::Parameters = heuristics::eax::Parameters::DEFAULT;
    held_karp: heuristics::AscentParameters = heuristics::AscentParameters::DEFAULT;
    rounds: rounds::Parameters = rounds::Parameters::DEFAULT;
    comb: cuts::comb::Parameters = cuts::comb::Parameters::DEFAULT;
    star: cuts::star::Parameters = cuts::star::Parameters::DEFAULT;
    cluster: cuts::cluster::Parameters = cuts::cluster::Parameters::DEFAULT;
    local: cuts::local::Parameters = cuts::local::Parameters::DEFAULT;
    port: cuts::port::Parameters = cuts::port::Parameters::DEFAULT;
    chains: lp::dominance::Parameters = lp::dominance::Parameters::DEFAULT;
    candidates: branching::Parameters = branching::Parameters::DEFAULT;
});

impl Settings {
    /// For a run that is after a bound. It needs a tour only to drop legs and to close nodes.
    pub(crate) fn bound_first(mut self, stops: usize) -> Self {
        /// A smaller problem is likely to be solved, and then the best tour makes the best bound.
        const LARGE: usize = 2_000;
        if stops >= LARGE {
            self.eax.share /= 8.0;
            self.local_search.effort /= 20.0;
        }
        self
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::DEFAULT
    }
}

parameters!(
    /// The families that the model is complete without, and what all cuts share.
    Cuts {
        /// Blossoms, combs and other domino-parity cuts
        comb: bool = true;
        /// Path and star inequalities, which have nested handles, and tightened combs
        star: bool = true;
        /// Local cuts, which follow no template, unless combs are off
        local: bool = true;
        /// Combs and local cuts around whole clusters of near stops, unless combs are off
        cluster: bool = true;
        /// Subtour cuts that run through a coin between its two axes, in branch-cut
        fork: bool = true;
        /// Subtour cuts over single nodes of the sets of a GTSP
        port: bool = true;
        /// Seek port cuts first where they cross few short legs, by creep flow
        creep: bool = true;
        /// The least violation of a comb, star or fork cut that is worth a row in the LP
        min_violation: f64 = 0.02, 0.001..=1.0;
        /// A round adds this many combs, stars and cuts of the pool, and one more for every 16 stops
        per_round: usize = 20, 1..=10000;
        /// The most ends that the cuts in the pool may mention together
        pool: usize = 20_000, 0..=100000000;
    }
);

impl Cuts {
    /// Most local cuts are combs, so a run that wants no combs has none.
    pub(crate) fn has_locals(self) -> bool {
        self.local && self.comb
    }
}

parameters!(Lp {
    /// Which simplex method solves the LPs of branch-cut
    engine: EngineName = EngineName::Own;
    /// Beyond this many stops HiGHS solves them anyway, as it makes more of their sparsity
    own_limit: usize = 12_000, 0..=1000000;
    /// Bring priced legs in under a low upper bound, which doubles while it binds, unless the problem is small
    caps: bool = true;
    /// The upper bound under which a priced leg comes in
    first_cap: f64 = 0.03, 0.001..=1.0;
    /// Let HiGHS use steepest-edge weights where its solves are long
    steepest_edge: bool = true;
});

parameters!(Heuristic {
    /// Improve the first tour by local search before any LP, unless the problem is small
    start: bool = true;
    /// Round fractional LP solutions to tours, and let them seed populations or guide local search
    guided: bool = true;
    /// The share of the LP's work that the guided search may take in a small problem
    share: f64 = 0.05, 0.0..=100.0;
    /// The share that it keeps however long it finds nothing
    least_share: f64 = 0.008, 0.0..=100.0;
    /// The kicks for each stop that the LP is unsure of, in the first guided search. Later ones take up to 8 times as many
    kicks: f64 = 0.15, 0.0..=100.0;
});

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Formulation {
    Subtour,
    Mtz,
    LiftedMtz,
    Flow,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum BranchingRule {
    Strong,
    Pseudocost,
    MostFractional,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum NodeOrder {
    BestBound,
    DepthFirst,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum EngineName {
    Own,
    Highs,
}
