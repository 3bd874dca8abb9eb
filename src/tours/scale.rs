//! From lengths to whole costs, and from a bound on costs back to one on lengths.
//!
//! Decimals with few places scale exactly. All else is rounded down, so that no route is shorter
//! than its cost says. Legs and prizes above a limit are left out, so that they take no digits from
//! the others. `precision` chooses the scale.

use std::f64::consts::PI;

use super::metric::{MEAN_RADIUS, Metric, corners, difference, norm};
use super::{MAX_NODES, Network, Origin, Weights};
use crate::proof::Scaling;
use crate::solver::problem::{Cost, MAX_COST};

/// The largest size of a coordinate, a length or a prize that is scaled.
pub(super) const MAX_VALUE: f64 = 1e18;
/// Where a score stops growing. Only a route with a leg or a prize that is left out gets there.
pub(super) const MAX_SCORE: Cost = 1 << 60;
/// Every whole number up to this one is a double.
const MAX_LIMIT: Cost = 1 << 53;
/// Every power of ten up to this one is a double.
const MAX_EXPONENT: i32 = 22;
/// A hundredth of a millimetre. Places on the globe are known to a thousandth of that.
const MAX_GLOBE_EXPONENT: i32 = 8;
/// The usual limit for rounded costs where legs are missing. The local search takes a missing leg for
/// one of twice [`MAX_COST`], and it must not prefer that to a long detour.
pub(super) const MAX_COST_BESIDE_GAPS: Cost = 10_000_000;

/// Far above the error of a scaled length, and far below a unit.
pub(super) const NUDGE: f64 = 1.0 / 1_024.0;

#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub(super) scaling: Scaling,
    pub(super) exponent: i32,
    /// The cost of a length of 1.
    pub(super) factor: f64,
    /// The largest length or prize that is not left out.
    largest_kept: f64,
    /// Whether every length and prize that is kept becomes a whole number without rounding.
    pub(super) is_exact: bool,
    /// The size of the numbers that lengths are computed from, which bounds their error.
    magnitude: f64,
}

pub(super) fn power_of_ten(exponent: i32) -> f64 {
    let power = 10_u128.pow(exponent.unsigned_abs()) as f64;
    if exponent < 0 { power.recip() } else { power }
}

/// The length of so many units. A negative power of ten is no double, so it is not used.
fn unscaled(units: f64, exponent: i32) -> f64 {
    let power = power_of_ten(exponent.abs());
    if exponent < 0 { units * power } else { units / power }
}

/// The largest exponent up to `most` that keeps `largest` within `limit`.
fn exponent_for(largest: f64, limit: f64, most: i32) -> i32 {
    let fits = |&exponent: &i32| largest * power_of_ten(exponent) <= limit;
    if largest == 0.0 { 0 } else { (-MAX_EXPONENT..=most).rev().find(fits).unwrap_or(0) }
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.map(f64::abs).fold(0.0, f64::max)
}

impl Scale {
    /// Lengths that are their own costs.
    pub(super) const WHOLE: Self = Self {
        scaling: Scaling { exponent: None, limit: None, merged: false, nudged: false },
        exponent: 0,
        factor: 1.0,
        largest_kept: f64::INFINITY,
        is_exact: true,
        magnitude: 0.0,
    };

    #[inline]
    pub(super) fn keeps(self, value: f64) -> bool {
        value <= self.largest_kept
    }

    #[inline]
    pub(super) fn cost(self, length: f64) -> Cost {
        let scaled = length * self.factor;
        (if self.is_exact { scaled.round() } else { (scaled + self.nudge()).floor() }) as Cost
    }

    pub(super) fn nudge(self) -> f64 {
        if self.scaling.nudged { NUDGE } else { 0.0 }
    }
}

/// The lengths and prizes of a network up to some size.
#[derive(Clone, Copy)]
pub(super) struct Kept<'a> {
    pub(super) network: &'a Network,
    pub(super) up_to: f64,
}

impl Kept<'_> {
    fn values(self) -> impl Iterator<Item = f64> {
        self.network.values().filter(move |&value| value <= self.up_to)
    }

    /// The size of the largest leg or prize of the problem.
    fn largest(self) -> f64 {
        let Self { network, up_to } = self;
        let path = if network.course.revisits { network.longest_path(up_to) } else { 0.0 };
        largest(self.values()).max(network.longest_between_points().min(up_to)).max(path)
    }

    pub(super) fn is_all(self) -> bool {
        !self.lacks_legs() && self.network.values().all(|value| value <= self.up_to)
    }

    fn lacks_legs(self) -> bool {
        let is_beyond = |&length: &f64| length.is_finite() && length > self.up_to;
        self.network.longest_between_points() > self.up_to
            || self.network.matrix().iter().any(is_beyond)
    }

    pub(super) fn has_gaps(self) -> bool {
        self.network.matrix().contains(&f64::INFINITY) || self.lacks_legs()
    }

    fn are_whole(self, exponent: i32) -> bool {
        let factor = power_of_ten(exponent);
        matches!(self.network.weights, Weights::Matrix(_))
            && self.values().all(|value| unscaled((value * factor).round(), exponent) == value)
    }

    /// The largest exponent that keeps their costs within `most`.
    pub(super) fn finest_exponent(self, most: Cost) -> i32 {
        let top = if self.network.is_on_globe() { MAX_GLOBE_EXPONENT } else { MAX_EXPONENT };
        exponent_for(self.largest(), most as f64, top)
    }

    /// The least exponent that makes them whole costs. It is negative only if it has to be.
    pub(super) fn exact_exponent(self) -> Option<i32> {
        let finest = self.finest_exponent(MAX_COST);
        (finest.min(0)..=finest).find(|&exponent| self.are_whole(exponent))
    }
}

impl Network {
    pub(super) fn matrix(&self) -> &[f64] {
        if let Weights::Matrix(matrix) = &self.weights { matrix } else { &[] }
    }

    /// The prizes, and the lengths if they are listed.
    pub(super) fn values(&self) -> impl Iterator<Item = f64> {
        let lengths = self.matrix().iter().copied().filter(|length| length.is_finite());
        lengths.chain(self.prizes.iter().flatten().copied())
    }

    /// No leg between coordinates is longer. It is 0 for a matrix.
    pub(super) fn longest_between_points(&self) -> f64 {
        let Weights::Coordinates(metric, _) = self.weights else { return 0.0 };
        let [low, high] = corners(&self.prepared);
        let diagonal = norm(difference(low, high));
        // No arc is longer than a half circle on its chord. The margin is for floating point.
        if metric.is_on_globe() { 1.001 * PI * MEAN_RADIUS.min(diagonal / 2.0) } else { diagonal }
    }

    /// Whether some legs between coordinates may be left out, so that all must be listed.
    pub(super) fn lacks_far_legs(&self) -> bool {
        !self.scale.keeps(self.longest_between_points())
    }

    pub(super) fn plain_scale(&self) -> Scale {
        if matches!(self.weights, Weights::Coordinates(metric, _) if metric.is_rounded()) {
            return Scale::WHOLE;
        }
        let all = Kept { network: self, up_to: f64::INFINITY };
        let exact = all.exact_exponent().filter(|&exponent| exponent >= 0);
        let most = if all.has_gaps() { MAX_COST_BESIDE_GAPS } else { MAX_COST };
        let exponent = exact.unwrap_or_else(|| all.finest_exponent(most));
        self.scale_of(all, Scaling::default(), exponent, exact.is_some())
    }

    /// The scale that is meant, or why the network cannot have it.
    pub(super) fn scale_by(&self, scaling: Scaling) -> Result<Scale, String> {
        let refusal = |why: &str| Err(format!("its scale {why}"));
        let exponent = match scaling.exponent {
            _ if scaling.is_plain() => return Ok(self.plain_scale()),
            Some(exponent) if (-MAX_EXPONENT..=MAX_EXPONENT).contains(&exponent) => exponent,
            _ => return refusal(&format!("needs an exponent within {MAX_EXPONENT} of 0")),
        };
        let up_to = scaling.limit.map_or(f64::INFINITY, |limit| unscaled(limit as f64, exponent));
        let kept = Kept { network: self, up_to };
        if matches!(self.weights, Weights::Coordinates(metric, _) if metric.is_rounded()) {
            refusal("does not apply, because the distances are whole by definition")
        } else if scaling.nudged
            && !matches!(self.weights, Weights::Coordinates(Metric::Exact { .. }, _))
        {
            refusal("is nudged, and the lengths are not those of points in a plane or in space")
        } else if scaling.limit.is_some_and(|limit| !(0..=MAX_LIMIT).contains(&limit)) {
            refusal("has a limit that is negative or too large")
        } else if kept.largest() > 0.0 && exponent > kept.finest_exponent(MAX_COST) {
            refusal("is too fine for the largest leg or prize")
        } else if self.nodes() > MAX_NODES && kept.lacks_legs() {
            refusal(&format!("leaves out legs between more than {MAX_NODES} points"))
        } else {
            Ok(self.scale_of(kept, scaling, exponent, kept.are_whole(exponent)))
        }
    }

    fn scale_of(&self, kept: Kept<'_>, scaling: Scaling, exponent: i32, is_exact: bool) -> Scale {
        let coordinates = match self.weights {
            Weights::Coordinates(metric, _) if metric.is_on_globe() => 2.0 * PI * MEAN_RADIUS,
            Weights::Coordinates(..) if !kept.lacks_legs() => {
                largest(corners(&self.prepared).into_iter().flatten())
            }
            _ => 0.0,
        };
        let (factor, magnitude) = (power_of_ten(exponent), coordinates.max(kept.largest()));
        Scale { scaling, exponent, factor, largest_kept: kept.up_to, is_exact, magnitude }
    }

    /// The cost of a length of 1.
    pub(crate) fn scale(&self) -> f64 {
        self.scale.factor
    }

    pub(crate) fn scaling(&self) -> Scaling {
        self.scale.scaling
    }

    /// The same places with another scale, or why they cannot have it.
    pub(crate) fn rescaled(&self, scaling: Scaling) -> Result<Self, String> {
        let scale = Scale { scaling, ..self.scale_by(Scaling { merged: false, ..scaling })? };
        Ok(Self { scale, stops: Default::default(), ..self.clone() })
    }

    /// Whether a score is anything but the length itself.
    pub(crate) fn is_scaled(&self) -> bool {
        !self.scale.is_exact || self.scale.factor != 1.0 || self.has_prizes()
    }

    /// Whether costs are the lengths, but for the place of the decimal point.
    fn is_decimal(&self) -> bool {
        self.scale.is_exact && (self.origin != Origin::Memory || self.scale.factor == 1.0)
    }

    /// The sum of some lengths or prizes, and that of their costs.
    pub(super) fn total(&self, values: impl Iterator<Item = f64>) -> (f64, Cost) {
        let (mut sum, mut cost, mut is_decimal) = (0.0, 0, self.is_decimal());
        for value in values {
            sum += value;
            cost = self.scale.cost(value).saturating_add(cost).min(MAX_SCORE);
            is_decimal &= self.scale.keeps(value);
        }
        (if is_decimal { unscaled(cost as f64, self.scale.exponent) } else { sum }, cost)
    }

    /// What no route's length and missed prizes come to less than, if none scores below `bound`.
    pub(crate) fn length_bound(&self, bound: Cost) -> f64 {
        let value = unscaled(bound as f64, self.scale.exponent);
        if self.is_decimal() {
            return value;
        }
        // Each term is off by a few roundings of the numbers that it came from, and by one of the sum.
        let error = f64::EPSILON * (16.0 * self.scale.magnitude + value.abs());
        let slack = self.sets.len() as f64 * (error + self.scale.nudge() / self.scale.factor);
        if value < slack && self.least_cost() == 0 { 0.0 } else { value - slack }
    }

    /// What no leg is shorter than. It is at most 0.
    pub(super) fn least_length(&self) -> f64 {
        self.matrix().iter().copied().fold(0.0, f64::min)
    }

    pub(super) fn least_cost(&self) -> Cost {
        self.scale.cost(self.least_length())
    }

    /// What every route costs at least that takes a leg or misses a prize that is left out.
    pub(super) fn cost_of_left_out(&self) -> Option<Cost> {
        self.scale
            .scaling
            .limit
            .map(|limit| limit + (self.sets.len() as Cost - 1) * self.least_cost())
    }
}

/// A length with at most ten digits, for people. A lower bound is rounded down.
pub(crate) fn shown(length: f64, is_bound: bool) -> String {
    let power = power_of_ten(exponent_for(length.abs(), 1e10 - 1.0, MAX_EXPONENT).max(0));
    let nearest = (length * power).round();
    let digits = if is_bound && nearest / power > length { nearest - 1.0 } else { nearest };
    (digits / power + 0.0).to_string()
}
