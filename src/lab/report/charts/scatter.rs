//! Two series against each other, with a marker for each instance.

use crate::lab::report::comparison::{Comparison, Pair};
use crate::lab::report::measure::Measure;
use crate::lab::report::plotting::{
    Axis, Body, Curve, Figure, Key, LabelledAxis, Plot, Stroke, Symbol,
};

/// The comparisons are by the same measure.
pub(crate) fn figure(comparisons: &[Comparison]) -> Figure {
    let plots: Vec<_> = comparisons.iter().map(plot).collect();
    let mut keys = vec![Key::Solid("equal")];
    keys.extend(
        plots.iter().any(|it| it.guides.len() > 1).then_some(Key::Dashed("ten times apart")),
    );
    let timed = comparisons.iter().filter(|it| it.by == Measure::Time);
    if timed.flat_map(|it| &it.instances).any(|pair| !pair.is_finished()) {
        keys.push(Key::Note("A run that timed out or failed is drawn at the time limit".into()));
    }
    if comparisons.iter().any(Comparison::has_unequal_results) {
        keys.push(Key::Note("The two also differ in their scores or proofs".into()));
    }
    keys.extend(comparisons.iter().filter_map(Comparison::omissions).map(Key::Note));
    Figure { body: Body::Plots(plots), series: vec!["an instance".into()], keys, compares: true }
}

fn plot(comparison @ Comparison { by, old, new, instances, .. }: &Comparison) -> Plot {
    let marker = |pair: &Pair| {
        let mark = match [&pair.old, &pair.new] {
            _ if pair.is_finished() => Symbol::Filled,
            sides if sides.iter().any(|side| side.timed_out) => Symbol::Hollow,
            _ => Symbol::Cross,
        };
        ((pair.old.value, pair.new.value), mark)
    };
    let curve = Curve { markers: instances.iter().map(marker).collect(), ..Curve::default() };
    let values = curve.points().flat_map(|(old, new)| [old, new]);
    let axis = if by.is_ratio() { Axis::log(values) } else { Axis::linear(values) };
    let (low, high) = (axis.low(), axis.high());
    let mut guides = vec![(Stroke::Solid, [(low, low), (high, high)])];
    if by.is_ratio() && high > 10.0 * low {
        guides.push((Stroke::Dashed, [(10.0 * low, low), (high, high / 10.0)]));
        guides.push((Stroke::Dashed, [(low, 10.0 * low), (high / 10.0, high)]));
    }
    let (quantity, unit) = by.quantity();
    let [x, y] = [old, new]
        .map(|side| LabelledAxis::new(&format!("{quantity} of {}", side.name), unit, axis.clone()));
    let better = if *by == Measure::Time { "faster" } else { "better" };
    let corners = Some([old, new].map(|side| format!("{} is {better}", side.name)));
    Plot { guides, corners, ..Plot::new(comparison.title(), x, y, vec![curve]) }
}
