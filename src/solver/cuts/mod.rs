//! Separation: finding cuts that a solution violates.
//!
//! A family of cuts is one file or folder here, with its parameters, its separator, its row and
//! its translation to and from proofs. The checker has its own rule for it, in `proof::rules`.

pub(super) mod cluster;
pub(super) mod comb;
mod fork;
pub(super) mod local;
mod notation;
mod pool;
pub(super) mod port;
mod separation;
pub(super) mod star;
pub(super) mod subtour;
pub(super) mod switch;
#[cfg(all(test, feature = "highs"))]
mod tests;

pub(super) use notation::Notation;
pub(super) use pool::Pool;
pub(super) use separation::Separation;

use super::lp::{LpRow, Model};
use super::plugin::Separator;
use super::problem::{Budget, Settings};
use crate::proof::Cut;

/// A smaller violation is taken for rounding noise.
pub(super) const MIN_VIOLATION: f64 = 1e-4;

/// In the order in which they are sought.
pub(super) const FAMILIES: [Family; 8] = [
    subtour::FAMILY,
    switch::FAMILY,
    port::FAMILY,
    fork::FAMILY,
    comb::FAMILY,
    cluster::FAMILY,
    star::FAMILY,
    local::FAMILY,
];

pub(super) struct Family {
    pub(super) name: &'static str,
    tier: Tier,
    /// One thread's separator, unless the family is off or does not apply.
    separator: fn(&Model<'_>, &Settings, &Budget<'_>) -> Option<Box<dyn Separator>>,
    /// `None` if its rows are of another family's kind.
    translation: Option<Translation>,
}

/// Between one kind of row and its cut in a proof. Each gives `None` for other kinds.
struct Translation {
    write: fn(&Notation<'_>, &LpRow) -> Option<Cut>,
    /// It also gives `None` for a cut that does not fit a row.
    read: fn(&Notation<'_>, &Cut) -> Option<LpRow>,
}

/// When a family is sought, and which of its cuts are taken.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Tier {
    /// First, and every violated cut. While these are many, only `Basic` is sought beside them.
    Connectivity,
    /// Always, and every violated cut.
    Basic,
    /// Once few subtours are left, and every cut that is clearly violated.
    Fine,
    /// The user's separators: once few subtours are left, and every violated cut.
    Plugin,
    /// Like `Fine`, but its cuts compete with the pool's for a few places.
    Ranked,
    /// Like `Fine`, but sought only where stars are.
    Clusters,
    /// Like `Ranked`, but so slow to find that it is sought only where the others stall.
    Stars,
    /// Slower still, and sought only where stars stall too.
    Local,
}
