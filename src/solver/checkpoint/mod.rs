//! Checkpoints: a search in the proof format's terms, with its best tour and the LPs of its open nodes.
//!
//! A checkpoint is not trusted. The checker's rules check its cuts and its floor, and
//! the search that goes on from it prices all its multipliers again.

mod checkpointer;
mod format;
mod shares;
mod tree;

use std::fmt::Display;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::error::{Error, ParseError};
use crate::proof::{Certificate, Chains, Cut};
use crate::solver::problem::{Cost, Port, Reversible, Stop};
pub use checkpointer::CheckpointStatus;
pub(crate) use checkpointer::{Checkpointed, Checkpointer, Request};
use format::Header;
#[cfg(any(all(test, feature = "highs"), feature = "fuzzing"))]
pub(crate) use format::sealed;
use tree::Node;
pub(crate) use tree::{Dual, Lp, Node as SavedNode, Place};

/// The contents of a checkpoint's file.
pub(crate) struct Checkpoint {
    header: Header,
    search: Search,
    /// The file's name in messages.
    label: Arc<str>,
    /// It tells this file from every other.
    checksum: String,
}

/// All that it takes to go on with a search.
pub(crate) struct Search {
    /// How far legs share a variable with their reverse. A search cannot change that on its way.
    pub(crate) folding: Reversible,
    pub(crate) best: Sourced<Best>,
    pub(crate) floor: Sourced<Floor>,
    pub(crate) chains: Option<Sourced<Chains>>,
    pub(crate) cuts: Vec<Sourced<Cut>>,
    /// The whole tree in preorder.
    pub(crate) nodes: Vec<Sourced<Node>>,
}

/// The best tour.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Best {
    pub(crate) cost: Cost,
    /// The port by which it leaves the depot.
    pub(crate) port: Port,
    pub(crate) order: Vec<Stop>,
    /// The best route, in a game whose tours need not be routes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) route: Option<String>,
}

/// The bound from before the first LP.
#[derive(Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Floor {
    /// How many turns of the warm-up are over.
    pub(crate) turns: usize,
    pub(crate) certificate: Certificate,
}

/// A part of a search, which knows the file and the line that it was read from.
#[derive(Clone)]
pub(crate) struct Sourced<T> {
    pub(crate) value: T,
    source: Option<(Arc<str>, usize)>,
}

impl<T> From<T> for Sourced<T> {
    fn from(value: T) -> Self {
        Self { value, source: None }
    }
}

impl<T> Sourced<T> {
    /// The error for a part that is not what it claims to be.
    pub(crate) fn refuse(&self, why: impl Display) -> Error {
        let why = format!("the checkpoint is not valid: {why}");
        match &self.source {
            Some((file, line)) => ParseError::on_line(*line, why).in_file(file),
            None => Error::solver(why),
        }
    }
}
