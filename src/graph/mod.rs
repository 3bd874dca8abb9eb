//! Shortest paths, minimum cuts and assignments. Nothing here knows a game.

mod assignment;
#[cfg(feature = "highs")]
mod flow;
mod paths;
mod union_find;

pub(crate) use assignment::assignment_prices;
#[cfg(feature = "highs")]
pub(crate) use flow::Network;
pub(crate) use paths::Paths;
pub(crate) use union_find::UnionFind;
