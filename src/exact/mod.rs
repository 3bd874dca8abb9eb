//! Methods that prove bounds.

pub(crate) mod bounds;
mod dp;

pub(crate) use dp::{MAX_DP_STOPS, held_karp};
