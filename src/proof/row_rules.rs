//! The checker's rules for single cuts and branches, for a search that takes them from a file.

use super::StateSpace;
use super::format::{Branch, Chains, Cut};
use super::rules::Inequality;
use super::stops::Stops;

pub(crate) struct RowRules(Stops);

impl RowRules {
    pub(crate) fn new(space: &dyn StateSpace) -> Self {
        Self(Stops::new(&space.state_graph()))
    }

    /// Fails unless the cut holds for every tour.
    pub(crate) fn check_cut(&self, cut: &Cut) -> Result<(), String> {
        Inequality::of_cut(cut, &self.0).map(drop)
    }

    /// Fails unless some best tour does without the legs that the chains drop.
    pub(crate) fn check_chains(&self, chains: &Chains) -> Result<(), String> {
        super::chains::check(chains, &self.0).map(drop)
    }

    /// Fails unless the two children cover all tours.
    pub(crate) fn check_branch(&self, branch: &Branch) -> Result<(), String> {
        Inequality::of_branch(branch, false, &self.0).map(drop)
    }
}
