//! Shortest paths, minimum cuts, assignments and near points. Nothing here knows a game.

mod assignment;
mod curve;
mod flow;
mod kd_tree;
mod lists;
mod paths;
mod spanning;
mod union_find;

pub(crate) use assignment::assignment_prices;
pub(crate) use curve::along_a_curve;
pub(crate) use flow::{LightCut, Network};
pub(crate) use kd_tree::KdTree;
pub(crate) use lists::Lists;
pub(crate) use paths::Paths;
pub(crate) use spanning::Dendrogram;
pub(crate) use union_find::UnionFind;
