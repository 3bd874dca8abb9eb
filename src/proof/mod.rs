//! Proofs of bounds, and their checker.
//!
//! The checker trusts nothing from the solver. It takes only the game's state graph, derives the
//! legs from it (`legs`), checks and builds every row (`rules`, `source`), prices every leg
//! (`prices`, `spanning`) and walks the tree (`check`), all in integers.

mod ceiling;
mod chains;
mod check;
mod format;
mod graph;
mod identity;
mod legs;
mod paths;
mod prices;
mod row_rules;
mod rules;
mod source;
mod spanning;
mod stops;
#[cfg(test)]
mod tests;
#[cfg(test)]
mod work_tests;

pub(crate) use format::{Branch, Chains, Cut, Multipliers, Step, Tree, UNIT, quote};
pub(crate) use format::{Fees, Set};
pub(crate) use graph::{Costs, Moves, Near, StateGraph, StateSpace, Travel};
pub(crate) use identity::{Identity, Scaling};
pub(crate) use row_rules::RowRules;

use std::fmt::Display;

use crate::error::{Error, ErrorKind, Result};
use crate::outputs::Input;
use crate::solver::problem::{Cost, DEPOT, Stop};
use format::Header;

/// The steps that show that no tour of a problem costs less than `bound`.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Certificate {
    pub(crate) bound: Cost,
    pub(crate) steps: Vec<Step>,
}

impl Certificate {
    /// The bound that needs no legs: each stop is entered at its least cost.
    pub(crate) fn without_legs(space: &dyn StateSpace) -> Self {
        let (prizes, [home, other]) = (space.state_graph().prizes, space.least_arrivals());
        let least: Vec<_> =
            (0..prizes.len()).map(|stop| if stop == DEPOT { home } else { other }).collect();
        Self::of_degrees(&least, &[], |stop| prizes[stop])
    }

    /// No leg costs less than the price of leaving its first stop, if those are given, plus that of
    /// entering its second. So each stop costs its two prices, or else its prize is forfeited.
    pub(crate) fn of_degrees(
        enter: &[Cost],
        leave: &[Cost],
        prize: impl Fn(Stop) -> Option<Cost>,
    ) -> Self {
        let paid = |stop: Stop| {
            let price = enter[stop] + leave.get(stop).unwrap_or(&0);
            prize(stop).map_or(price, |prize| prize.min(price))
        };
        let units =
            |prices: &[Cost]| prices.iter().map(|&price| i128::from(price) * UNIT).collect();
        let leaf = Step::Leaf(Multipliers {
            enter: units(enter),
            leave: units(leave),
            ..Multipliers::default()
        });
        Self { bound: (0..enter.len()).map(paid).sum(), steps: vec![leaf] }
    }

    /// Becomes the other certificate, if that shows as much or more.
    pub(crate) fn raise(&mut self, other: Self) {
        if other.bound >= self.bound {
            *self = other;
        }
    }
}

/// A proof that no route of an instance scores better than a bound. It holds no route.
#[derive(Debug, Clone)]
pub struct Proof {
    header: Header,
    /// Each with its line in the file.
    steps: Vec<(usize, Step)>,
    /// The proof's name in messages.
    label: String,
    /// The file of the instance that it was made for, which it is never saved over.
    instance_file: Input,
}

impl Proof {
    pub(crate) fn new(identity: Identity, certificate: Certificate, instance_file: Input) -> Self {
        let version = certificate.steps.iter().map(Step::version).max().unwrap_or(1);
        let header = Header::new(identity, certificate.bound, version);
        let steps = (2..).zip(certificate.steps).collect();
        Self { header, steps, label: "proof".into(), instance_file }
    }

    /// Adds the claim that no tour could reach the bound, so that there is none.
    pub(crate) fn claim_infeasible(&mut self) {
        (self.header.infeasible, self.header.version) = (true, self.header.version.max(2));
    }

    /// Whether it claims that no route is valid. [`Proof::verify`] then checks that, and the score
    /// that it returns is only one that no route could reach.
    pub fn claims_infeasible(&self) -> bool {
        self.header.infeasible
    }

    /// The claim: no tour costs less.
    pub(crate) fn bound(&self) -> Cost {
        self.header.bound
    }

    /// The instance that it claims to be for.
    pub(crate) fn identity(&self) -> Identity {
        self.header.identity()
    }

    /// Fails unless the steps show the claims for `space`. The caller compares the identities.
    pub(crate) fn check(&self, space: &dyn StateSpace) -> Result<()> {
        let Header { bound, infeasible, .. } = self.header;
        // This keeps the score from overflowing.
        if bound.unsigned_abs() > 1 << 60 {
            return Err(self.reject_header("the bound is too large a number"));
        } else if space.cost_of_left_out().is_some_and(|least| infeasible || bound > least) {
            let why = "it claims too much of the routes that its scale leaves out";
            return Err(self.reject_header(why));
        }
        let graph = space.state_graph();
        let legs = &legs::Legs::new(&graph);
        if infeasible {
            ceiling::check_no_tour_reaches(legs, bound).map_err(|why| self.reject_header(why))?;
        }
        check::tree(legs, bound, &self.steps).map_err(|(line, why)| self.reject(line, why))
    }

    pub(crate) fn reject_header(&self, why: impl Display) -> Error {
        self.reject(1, why)
    }

    fn reject(&self, line: usize, why: impl Display) -> Error {
        Error::new(ErrorKind::Rejected, format_args!("{}: line {line}: {why}", self.label))
    }
}
