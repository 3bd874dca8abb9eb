//! Shortest paths and minimum cuts. Nothing here knows a game.

#[cfg(feature = "highs")]
mod flow;
mod paths;
#[cfg(feature = "highs")]
mod union_find;

#[cfg(feature = "highs")]
pub(crate) use flow::Network;
pub(crate) use paths::Paths;
#[cfg(feature = "highs")]
pub(crate) use union_find::UnionFind;
