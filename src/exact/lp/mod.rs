//! The integer model and its linear relaxation: variables, rows, HiGHS, and exact bounds from duals.

mod formulation;
mod highs;
mod model;
mod point;
mod pricing;
mod relaxation;
mod row;
mod sparse;

pub(super) use formulation::formulate;
pub(crate) use highs::highs_version;
pub(super) use highs::{Ending, MipEvent};
pub(super) use model::{Link, Model};
pub(super) use point::{Point, merge_edges};
pub(super) use pricing::{Multipliers, UNIT, price};
pub(super) use relaxation::{Relaxation, Snapshot};
pub(super) use row::{Claim, Marks, Row, Tooth};
