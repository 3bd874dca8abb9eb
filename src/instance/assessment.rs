//! A route held against a bound. This is the one place that decides what is optimal.

use super::{Instance, Replay, Score, Verdict};
use crate::error::{Error, Result};

/// How good a route is shown to be.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Assessment {
    /// The route as the rules judge it. Its score is in the units of the bound.
    pub replay: Replay,
    /// Whether it is valid and meets the bound. With places, the rounding of lengths must not matter.
    pub is_optimal: bool,
    /// |score - bound| / |score| for a valid route. With places, it is that of the unrounded lengths.
    pub gap: Option<f64>,
    /// Whether it would be optimal if it met the bound.
    pub(crate) is_precise: bool,
}

impl Instance {
    /// Holds a route against a bound from [`Proof::verify`](crate::Proof::verify) or a solution.
    ///
    /// # Errors
    /// If the text is no route.
    pub fn assess(&self, route: &str, bound: &Score) -> Result<Assessment> {
        let rescaled = self.rescaled_like(bound).map_err(Error::input)?;
        let route = self.parse_route(route)?;
        Ok(rescaled.as_ref().unwrap_or(self).assess_replay(&route, bound))
    }

    /// The same for a route in its clean spelling, and a bound in this instance's scale.
    pub(crate) fn assess_replay(&self, route: &str, bound: &Score) -> Assessment {
        let mut replay = self.game.replay(route);
        replay.score = replay.score.scaled_like(bound);
        let is_valid = replay.verdict == Verdict::Valid;
        let is_precise = self.network().is_none_or(|network| network.is_precise_for(&replay));
        let is_optimal = is_valid && replay.score == *bound && is_precise;
        let gap = match self.network().zip(replay.total_length()) {
            _ if !is_valid => None,
            _ if is_optimal => Some(0.0),
            Some((network, length)) => length_gap(length, network.length_bound(bound.value())),
            None => replay.score.gap_to(bound),
        };
        Assessment { replay, is_optimal, gap, is_precise }
    }
}

/// The gap of a route that is not shown to be optimal, from its length with its missed prizes.
pub(crate) fn length_gap(length: f64, bound: f64) -> Option<f64> {
    (length != 0.0).then(|| ((length - bound) / length.abs()).max(f64::EPSILON))
}
