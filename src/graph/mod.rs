//! Shortest paths, minimum cuts and assignments. Nothing here knows a game.

mod assignment;
#[cfg(feature = "highs")]
mod flow;
mod paths;
#[cfg(feature = "highs")]
mod union_find;

pub(crate) use assignment::assignment_prices;
#[cfg(feature = "highs")]
pub(crate) use flow::Network;
pub(crate) use paths::Paths;
#[cfg(feature = "highs")]
pub(crate) use union_find::UnionFind;
