//! The solver. It knows a [`problem::Problem`] and nothing of games, places or files.
//!
//! Without the feature `highs` there is no `mip`, and what only that uses lies idle.
#![cfg_attr(not(feature = "highs"), allow(dead_code, unused_imports))]

pub(crate) mod bounds;
mod branching;
pub(crate) mod checkpoint;
pub(crate) mod compact;
mod cuts;
mod cutting;
mod dp;
pub(crate) mod heuristics;
mod improver;
mod incumbent;
mod lp;
#[cfg(feature = "highs")]
mod mip;
pub(crate) mod parameters;
pub mod plugin;
pub(crate) mod problem;
mod root;
mod rounds;
mod subproblem;
mod tree;
mod tree_bound;
mod warm_up;

pub(crate) use dp::{MAX_DP_STOPS, held_karp};
pub(crate) use root::{RootLp, root, root_lp, subtour_bound};
pub(crate) use tree::{branch_cut, branch_cut_with_checkpoint};
#[cfg(feature = "highs")]
pub(crate) use {compact::solve::compact_bound, lp::highs::highs_version, mip::mip};
