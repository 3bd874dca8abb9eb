//! The integer model and its linear relaxation: variables, rows, the engine that solves it, and
//! exact bounds from its duals.

pub(super) mod dominance;
mod engine;
mod fees;
mod general;
#[cfg(feature = "highs")]
pub(super) mod highs;
mod local;
mod mark;
mod matrix;
mod model;
mod pricing;
mod relaxation;
mod row;
mod simplex;
mod sparse;
mod support;

pub(super) use engine::LpStatus;
pub(super) use general::{Classes, Coefficients};
pub(super) use local::NodeWeights;
pub(super) use mark::Mark;
pub(super) use model::{Edge, Model};
pub(super) use pricing::{Live, Multipliers, ReducedCosts, UNIT};
pub(super) use relaxation::{Relaxation, Snapshot};
pub(super) use row::{Domino, LpRow, Marks, RowKind, in_domino, in_set};
pub(super) use support::{Support, merge_edges};
