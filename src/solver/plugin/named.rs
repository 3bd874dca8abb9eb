//! The plug-ins that the options list, each under its name.

use std::sync::Arc;

use super::{Brancher, Constraint, Heuristic, Separator};
use crate::error::{Error, Result};
use crate::solver::cuts::FAMILIES;

pub(super) type Name = Arc<str>;
pub(super) type Named<P> = Vec<(Name, Arc<P>)>;

#[derive(Clone, Default)]
pub(crate) struct Plugins {
    pub(crate) separators: Named<dyn Separator + Send + Sync>,
    pub(crate) constraints: Named<dyn Constraint + Send + Sync>,
    pub(crate) branchers: Named<dyn Brancher + Send + Sync>,
    pub(crate) heuristics: Named<dyn Heuristic + Send + Sync>,
}

fn names<P: ?Sized>(plugins: &Named<P>) -> impl Iterator<Item = &str> {
    plugins.iter().map(|(name, _)| &**name)
}

impl Plugins {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        let rows = names(&self.separators).chain(names(&self.constraints));
        rows.chain(names(&self.branchers)).chain(names(&self.heuristics))
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.names().next().is_none()
    }

    /// Fails on a name that the statistics cannot hold.
    pub(crate) fn check_names(&self) -> Result<()> {
        let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-".contains(it);
        for name in self.names() {
            if name.is_empty() || !name.chars().all(is_plain) {
                let why = "may have only ASCII letters, digits, _ and -";
                return Err(Error::input(format!("the plug-in's name '{name}' {why}")));
            } else if FAMILIES.iter().any(|family| family.name == name) {
                let why = "is that of a built-in family of cuts; choose another";
                return Err(Error::input(format!("the plug-in's name '{name}' {why}")));
            }
        }
        Ok(())
    }

    /// The first plug-in whose rows a proof or a checkpoint might not hold.
    pub(crate) fn unprovable(&self) -> Option<&str> {
        let separators = self.separators.iter().filter(|it| !it.1.is_provable()).map(|it| &*it.0);
        let branchers = self.branchers.iter().filter(|it| !it.1.is_provable()).map(|it| &*it.0);
        names(&self.constraints).chain(separators).chain(branchers).next()
    }
}
