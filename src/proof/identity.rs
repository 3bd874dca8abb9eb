//! What a proof or a checkpoint records about its instance. The formats only store it: an instance
//! supplies its own, and judges whether a stored one fits.

use serde::{Deserialize, Serialize};

use crate::solver::problem::Cost;

#[derive(Debug, Clone)]
pub(crate) struct Identity {
    pub(crate) game: String,
    pub(crate) hash: String,
    /// The price of a climb, unless it is the usual one.
    pub(crate) climb: Option<u32>,
    /// Where routes begin and end, in words, unless they are plain tours. The hash covers it, so
    /// it only serves messages. Checkpoints do not store it.
    pub(crate) course: Option<String>,
    pub(crate) scale: Scaling,
}

/// How lengths become whole costs. The default is the plain scale,
/// which fits the largest length or prize and leaves nothing out.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Scaling {
    /// A length of 1 costs ten to this power.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) exponent: Option<i32>,
    /// A leg that would cost more is left out, and a place with such a prize is required.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) limit: Option<Cost>,
    /// Whether places that repeat another are one stop with it, where that changes no optimum.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) merged: bool,
    /// Whether a length that falls just short of a whole cost is rounded up to it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) nudged: bool,
}

impl Scaling {
    pub(crate) fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}
