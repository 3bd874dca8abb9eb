//! Scales and their ticks. Plotters' own hang on an empty logarithmic range and have no place
//! for zero.

pub(super) struct Axis {
    scale: Scale,
    low: f64,
    high: f64,
    ticks: Vec<f64>,
}

#[derive(Clone, Copy)]
enum Scale {
    Linear,
    Log,
    /// Linear within this distance of zero, and logarithmic on both sides of that.
    Signed(f64),
}

impl Axis {
    /// From 0 to 100, with a margin that keeps a line at either end off the frame.
    pub(super) fn percent() -> Self {
        let ticks = vec![0.0, 20.0, 40.0, 60.0, 80.0, 100.0];
        Self { scale: Scale::Linear, low: -4.0, high: 104.0, ticks }
    }

    /// Covers those of `values` that are positive, out to the next ticks.
    pub(super) fn log(values: impl IntoIterator<Item = f64>) -> Self {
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
    pub(super) fn signed(values: impl IntoIterator<Item = f64>, finest: f64) -> Self {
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
            Scale::Log => value.ln(),
            Scale::Signed(linear) => (value / linear).asinh(),
        };
        let low = warp(self.low);
        (warp(value.clamp(self.low, self.high)) - low) / (warp(self.high) - low)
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
        steps.map(every).find(|ticks| fits(ticks)).unwrap_or_default()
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
    fn a_signed_axis_has_a_tick_at_zero() {
        assert_eq!(labels(&Axis::signed([-12.0, 3.0], 0.1)), "−10 −1 −0.1 0 0.1 1");
    }
}
