//! Score and bound closing in on the best score over time, with a plot for each instance.

use super::mark;
use super::notes::{claims, selection};
use crate::instance::{Score, Sense};
use crate::lab::report::plotting::{
    Axis, Body, Curve, Figure, Key, LabelledAxis, Plot, Stroke, stairs,
};
use crate::lab::report::sample::Sample;
use crate::lab::report::study::{Case, Study, brief};
use crate::lab::{RunResult, TracePoint};

const MAX_PLOTS: usize = 6;
const EARLIEST: f64 = 1e-4;

/// The score or the bound: how it is drawn, and where a trace and a result hold it.
type Side = (Stroke, fn(&TracePoint) -> Option<i64>, fn(&RunResult) -> Option<&Score>);

const SIDES: [Side; 2] = [
    (Stroke::Solid, |point| point.score, |result| result.score.as_ref()),
    (Stroke::Dashed, |point| point.bound, |result| result.bound.as_ref()),
];

pub(super) fn figure(study: &Study<'_>) -> Option<Figure> {
    let plots: Vec<_> = chosen(study).into_iter().filter_map(|case| plot(study, case)).collect();
    let curves = || plots.iter().flat_map(|plot| &plot.curves);
    let mut keys = vec![Key::Solid("score")];
    keys.extend(curves().any(|it| it.stroke == Stroke::Dashed).then_some(Key::Dashed("bound")));
    keys.extend(claims(study));
    keys.extend(selection(study, plots.len(), "from the slower half of those with a trace"));
    let compares = curves().flat_map(Curve::points).any(|(_, percent)| percent != 0.0);
    let series = study.series.clone();
    (!plots.is_empty()).then_some(Figure { body: Body::Plots(plots), series, keys, compares })
}

/// The instances that have a trace. Of many, an even sample of the harder half by time.
fn chosen<'a>(study: &'a Study<'_>) -> Vec<&'a Case<'a>> {
    let has_trace = |case: &Case<'_>| case.rows().any(|row| !study.trace(row).is_empty());
    let mut cases: Vec<_> =
        study.cases.iter().filter(|case| case.best_score.is_some() && has_trace(case)).collect();
    if cases.len() <= MAX_PLOTS {
        return cases;
    }
    // A plot in which all is at the best score from the start shows nothing.
    let moves = |case: &&Case<'_>| {
        let best = case.best_score.map(Score::value);
        let is_off = |point: &&TracePoint| point.score.is_some() && point.score != best;
        case.rows().any(|row| !case.has_best_score(row) || study.trace(row).iter().any(is_off))
    };
    if cases.iter().copied().filter(moves).count() >= MAX_PLOTS {
        cases.retain(moves);
    }
    let time = |case: &Case<'_>| case.rows().map(|row| row.result.solving_seconds()).sum::<f64>();
    cases.sort_by(|a, b| time(a).total_cmp(&time(b)));
    let hard = &cases[cases.len() - (cases.len() / 2).max(MAX_PLOTS)..];
    (0..MAX_PLOTS).map(|plot| hard[plot * (hard.len() - 1) / (MAX_PLOTS - 1)]).collect()
}

fn plot(study: &Study<'_>, case: &Case<'_>) -> Option<Plot> {
    let best = case.best_score?;
    let of_series = |(&series, sample)| {
        SIDES.map(|side| Some(Curve { series, ..curve(study, sample, best, side)? }))
    };
    let curves: Vec<_> = case.samples.iter().flat_map(of_series).flatten().collect();
    let points = || curves.iter().flat_map(Curve::points);
    // No distance is less than one point of the score.
    let largest = best.parts().map(|(_, part)| part.abs()).max().unwrap_or(best.value());
    let finest = 10_f64.powf(percent_per_point(largest).log10().round()).clamp(0.01, 10.0);
    let x = LabelledAxis::new("time", "s", Axis::log(points().map(|point| point.0)));
    let (reference, quantity) = match case.optimum() {
        Some(_) => ("optimum", "vs. optimum"),
        None => ("unproven best", "vs. best"),
    };
    let y = LabelledAxis::new(quantity, "%", Axis::signed(points().map(|point| point.1), finest));
    let sense = if case.info.sense == Sense::Maximise { " (higher is better)" } else { "" };
    let title = format!("{}: {reference} {}{sense}", case.label, brief(best));
    let zero = (Stroke::Solid, [(0.0, 0.0), (f64::INFINITY, 0.0)]);
    Some(Plot { guides: vec![zero], ..Plot::new(title, x, y, curves) })
}

fn percent_per_point(best: i64) -> f64 {
    100.0 / (best as f64).abs().max(1.0)
}

fn percent_above(best: i64, value: i64) -> f64 {
    (value as f64 - best as f64) * percent_per_point(best)
}

/// One side of the median run.
fn curve(study: &Study<'_>, sample: &Sample<'_>, best: &Score, side: Side) -> Option<Curve> {
    let ((stroke, traced, last), run) = (side, sample.typical());
    let last = last(&run.result)?;
    let differing = last.parts().zip(best.parts()).find(|(part, best)| part != best);
    let (percent, remark) = match differing {
        Some(((name, part), (_, best))) => (percent_above(best, part), format!("{name} {part}")),
        None => (percent_above(best.value(), last.value()), String::new()),
    };
    let end = (run.result.solving_seconds().max(EARLIEST), percent);
    // A trace holds only the first part, which decides nothing once it is that of the best score.
    let is_decisive = |&value: &i64| value != best.value() || best.parts().count() <= 1;
    let earlier = study.trace(run).iter().filter_map(|point| {
        let value = traced(point).filter(is_decisive)?;
        Some((point.seconds.clamp(EARLIEST, end.0), percent_above(best.value(), value)))
    });
    let lines = vec![stairs(earlier.chain([end]))];
    Some(Curve { stroke, lines, markers: vec![(end, mark(sample))], remark, series: 0 })
}
