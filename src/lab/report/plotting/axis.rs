//! Scales and their ticks. Those of plotters hang on an empty logarithmic range, and cannot show
//! zero beside a logarithmic part.

/// On a broken axis: the shares at which zero, the break and the logarithmic part lie.
const ZERO_AT: f64 = 0.04;
const BREAK_AT: f64 = 0.13;
const LOG_FROM: f64 = 0.2;

#[derive(Clone)]
pub(crate) struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
    ticks: Vec<f64>,
}

#[derive(Clone, Copy)]
enum Scale {
    Linear,
    Log,
    /// Zero, a break, and then logarithmic.
    Broken,
    /// Linear within this distance of zero, and logarithmic on both sides of that.
    Signed(f64),
}

impl Axis {
    /// From 0 to 100, with a margin that keeps a line at either end off the frame.
    pub(crate) fn percent() -> Self {
        let ticks = vec![0.0, 20.0, 40.0, 60.0, 80.0, 100.0];
        Self { scale: Scale::Linear, low: -4.0, high: 104.0, ticks }
    }

    /// Covers zero and `values`, none of which is negative. It is linear, unless a value that is
    /// not zero would then look like zero.
    pub(crate) fn with_zero(values: impl IntoIterator<Item = f64>) -> Self {
        const MAX_LINEAR_SPREAD: f64 = 40.0;
        let positive = values.into_iter().filter(|value| *value > 0.0 && value.is_finite());
        let (least, most) = extent(positive).unwrap_or((1.0, 1.0));
        if most / least > MAX_LINEAR_SPREAD {
            let (low, high) = (least / 1.5, most * 1.5);
            let powers = low.log10().ceil() as i32..=high.log10().floor() as i32;
            let ticks = powers.map(|power| decimal(1.0, power)).collect();
            return Self { scale: Scale::Broken, low, high, ticks };
        }
        Self::linear([most])
    }

    /// From zero to the largest of `values`, out to the next tick.
    pub(crate) fn linear(values: impl IntoIterator<Item = f64>) -> Self {
        let positive = values.into_iter().filter(|value| *value > 0.0 && value.is_finite());
        let most = positive.reduce(f64::max).unwrap_or(1.0);
        let power = (most / 5.0).log10().floor() as i32;
        let fits = |step: &f64| decimal(step * 5.0, power) >= most;
        let step = [1.0, 2.0, 5.0].into_iter().find(fits).unwrap_or(10.0);
        let count = (most / decimal(step, power)).ceil();
        let ticks = (0..=count as u32).map(|at| decimal(step * f64::from(at), power)).collect();
        let high = decimal(step * count, power);
        Self { scale: Scale::Linear, low: -0.04 * high, high: 1.04 * high, ticks }
    }

    /// Covers those of `values` that are positive, out to the next ticks.
    pub(crate) fn log(values: impl IntoIterator<Item = f64>) -> Self {
        let drawable = values.into_iter().filter(|value| *value > 0.0 && value.is_finite());
        let (low, high) = extent(drawable).unwrap_or((1.0, 10.0));
        let (low, high) = if high < low * 2.0 { (low / 1.5, high * 1.5) } else { (low, high) };
        let steps: &[f64] = if high / low < 150.0 { &[1.0, 2.0, 5.0] } else { &[1.0] };
        let powers = low.log10().floor() as i32 - 1..=high.log10().ceil() as i32 + 1;
        let all = powers.flat_map(|power| steps.iter().map(move |step| decimal(*step, power)));
        let all: Vec<_> = all.collect();
        // A run that ends just after its limit is not worth another decade.
        let first = all.partition_point(|&tick| tick <= low * 1.15) - 1;
        let ticks = all[first..=all.partition_point(|&tick| tick < high / 1.15)].to_vec();
        let (low, high) = (low.min(ticks[0]), high.max(ticks[ticks.len() - 1]));
        let margin = (high / low).powf(0.03);
        Self { scale: Scale::Log, low: low / margin, high: high * margin, ticks }
    }

    /// Covers `values` of either sign. `finest` is a power of ten: the tick nearest to zero.
    pub(crate) fn signed(values: impl IntoIterator<Item = f64>, finest: f64) -> Self {
        const MARGIN: f64 = 1.8;
        let (low, high) = extent(values.into_iter().chain([-finest, finest])).unwrap_or_default();
        let side = |reach: f64| {
            let powers = finest.log10().round() as i32..=(reach * MARGIN).log10().floor() as i32;
            powers.map(|power| decimal(1.0, power))
        };
        let ticks = side(-low).rev().map(|tick| -tick).chain([0.0]).chain(side(high)).collect();
        Self { scale: Scale::Signed(finest / 4.0), low: low * MARGIN, high: high * MARGIN, ticks }
    }

    /// Where `value` lies, from 0 at the low end to 1 at the high end.
    pub(super) fn share(&self, value: f64) -> f64 {
        let warp = |value: f64| match self.scale {
            Scale::Linear => value,
            Scale::Log | Scale::Broken => value.ln(),
            Scale::Signed(linear) => (value / linear).asinh(),
        };
        let low = warp(self.low);
        let share = (warp(value.clamp(self.low, self.high)) - low) / (warp(self.high) - low);
        match self.scale {
            Scale::Broken if value <= 0.0 => ZERO_AT,
            Scale::Broken => LOG_FROM + share * (1.0 - LOG_FROM),
            _ => share,
        }
    }

    /// The share at which the axis is broken.
    pub(crate) fn break_at(&self) -> Option<f64> {
        matches!(self.scale, Scale::Broken).then_some(BREAK_AT)
    }

    pub(crate) fn low(&self) -> f64 {
        self.low
    }

    pub(crate) fn high(&self) -> f64 {
        self.high
    }

    /// `quantity` with its unit and its scale, as in `time (s, log scale)`.
    pub(super) fn caption(&self, quantity: &str, unit: &str) -> String {
        let scale = if matches!(self.scale, Scale::Linear) { "" } else { "log scale" };
        let remarks: Vec<_> = [unit, scale].into_iter().filter(|it| !it.is_empty()).collect();
        if remarks.is_empty() {
            quantity.into()
        } else {
            format!("{quantity} ({})", remarks.join(", "))
        }
    }

    /// The share and label of as many ticks as fit, if each needs `room` as a share of the axis.
    pub(super) fn ticks(&self, room: impl Fn(&str) -> f64) -> Vec<(f64, String)> {
        let all: Vec<_> = self.ticks.iter().map(|&tick| (self.share(tick), label(tick))).collect();
        let fits = |ticks: &[(f64, String)]| {
            ticks
                .windows(2)
                .all(|two| two[1].0 - two[0].0 >= room(&two[0].1).midpoint(room(&two[1].1)))
        };
        // Counting from a round tick keeps 0, or the powers of ten, when others go.
        let place = |round: fn(f64) -> bool| self.ticks.iter().position(|&tick| round(tick));
        let anchor = place(|tick| tick == 0.0).or(place(|tick| tick == 1.0));
        let anchor = anchor.or(place(|tick| tick.log10().fract() == 0.0)).unwrap_or(0);
        let every =
            |step| all.iter().skip(anchor % step).step_by(step).cloned().collect::<Vec<_>>();
        let has_thirds = self.ticks.windows(2).any(|two| two[1] == two[0] * 2.5);
        let steps = (1..=all.len()).filter(|step| !has_thirds || *step == 1 || step % 3 == 0);
        let mut ticks = steps.map(every).find(|ticks| fits(ticks)).unwrap_or_default();
        if self.break_at().is_some() {
            ticks.insert(0, (ZERO_AT, "0".into()));
            if ticks.len() > 2 && !fits(&ticks[..2]) {
                ticks.remove(1);
            }
        }
        ticks
    }
}

pub(super) fn extent(values: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let points = values.into_iter().map(|value| (value, value));
    points.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// `step` times ten to the `power`, as the nearest float, so that it prints in few digits.
fn decimal(step: f64, power: i32) -> f64 {
    let scale = 10_f64.powi(power.abs());
    if power < 0 { step / scale } else { step * scale }
}

fn label(tick: f64) -> String {
    let is_short = tick == 0.0 || (1e-4..1e6).contains(&tick.abs());
    if is_short { tick.to_string() } else { format!("{tick:e}") }.replace('-', "−")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.ticks(|_| 0.0).into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_log_axis_has_round_ticks_around_any_values() {
        assert_eq!(labels(&Axis::log([0.0, f64::INFINITY])), "1 2 5 10");
        assert_eq!(labels(&Axis::log([104.0])), "50 100 200");
        assert_eq!(labels(&Axis::log([0.003, 82.0])), "0.001 0.01 0.1 1 10 100");
    }

    #[test]
    fn gaps_of_one_magnitude_get_a_linear_axis() {
        let axis = Axis::with_zero([0.0, 5.0, 17.0]);
        assert_eq!((labels(&axis).as_str(), axis.break_at()), ("0 5 10 15 20", None));
        let from_zero = |value| axis.share(value) - axis.share(0.0);
        assert!((from_zero(15.0) - 3.0 * from_zero(5.0)).abs() < 1e-12);
        assert_eq!(labels(&Axis::with_zero([0.27])), "0 0.1 0.2 0.3");
    }

    #[test]
    fn gaps_of_many_magnitudes_get_a_break_between_zero_and_the_least() {
        let axis = Axis::with_zero([0.0, 0.02, 80.0]);
        assert_eq!(labels(&axis), "0 0.1 1 10 100");
        assert!((axis.share(0.0)..axis.share(0.02)).contains(&axis.break_at().unwrap()));
        assert_eq!(axis.caption("gap", "%"), "gap (%, log scale)");
    }

    #[test]
    fn a_signed_axis_has_a_tick_at_zero() {
        assert_eq!(labels(&Axis::signed([-12.0, 3.0], 0.1)), "−10 −1 −0.1 0 0.1 1");
    }
}
