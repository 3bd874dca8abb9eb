//! Proofs of bounds, and their checker.

use crate::error::Result;
use crate::games::{Instance, Score};
use crate::problem::Cost;

#[derive(Debug, Clone, Default)]
pub(crate) struct Argument {}

/// A proof that no route of an instance scores better than a bound. It holds no route.
#[derive(Debug, Clone)]
pub struct Proof {}

impl Proof {
    pub(crate) fn new(_: &Instance, _: Argument) -> Self {
        Self {}
    }

    pub(crate) fn cost_bound(&self) -> Option<Cost> {
        None
    }

    /// Writes the proof to a file, atomically.
    pub fn save(&self, _path: impl AsRef<std::path::Path>) -> Result<()> {
        unimplemented!()
    }

    /// Checks the proof and returns the bound that it shows, if it shows one.
    pub fn verify(&self, _: &Instance) -> Result<Option<Score>> {
        unimplemented!()
    }
}
