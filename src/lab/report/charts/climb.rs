//! Score and solving time against the price of a climb, with two plots for each maze.

use std::collections::BTreeMap;

use super::mark;
use super::notes::{selection, without_proof};
use crate::lab::report::plotting::{Axis, Body, Curve, Figure, LabelledAxis, Plot, Symbol};
use crate::lab::report::sample::{LEAST_SECONDS, Sample};
use crate::lab::report::study::{Case, Study};

const MAX_MAZES: usize = 6;

/// What a plot shows of one series at one price.
type Quantity = fn(&Sample<'_>) -> Option<f64>;

const PLOTS: [(&str, &str, Quantity); 2] = [("score", "", score), ("time", "s", seconds)];

pub(super) fn figure(study: &Study<'_>) -> Option<Figure> {
    let is_swept =
        |cases: &&[Case<'_>]| cases.iter().any(|it| it.info.climb != cases[0].info.climb);
    let mazes =
        study.cases.chunk_by(|a, b| a.info.name == b.info.name && a.info.game == b.info.game);
    let mazes: Vec<_> = mazes.filter(is_swept).collect();
    let plot = |cases: &[Case<'_>], (name, unit, quantity)| {
        let curves = curves(cases, quantity);
        let points = || curves.iter().flat_map(Curve::points);
        let x = LabelledAxis::new("price of a climb", "", Axis::log(points().map(|point| point.0)));
        let y = LabelledAxis::new(name, unit, Axis::log(points().map(|point| point.1)));
        Plot::new(cases[0].info.name.clone(), x, y, curves)
    };
    let largest = mazes.rchunks(MAX_MAZES).next()?;
    let plots = largest.iter().flat_map(|cases| PLOTS.map(|what| plot(cases, what))).collect();
    let shown = largest.iter().map(|cases| cases.len()).sum();
    let selection = selection(study, shown, "the largest mazes that have several prices");
    Some(Figure {
        body: Body::Plots(plots),
        series: study.series.clone(),
        keys: without_proof(study).into_iter().chain(selection).collect(),
        compares: true,
    })
}

/// A logarithmic axis has no place for a score of 0.
fn score(sample: &Sample<'_>) -> Option<f64> {
    Some(sample.typical().result.score.as_ref()?.value() as f64).filter(|&score| score > 0.0)
}

fn seconds(sample: &Sample<'_>) -> Option<f64> {
    Some(sample.seconds()?.max(LEAST_SECONDS))
}

/// No line leads to a time-out.
fn curves(cases: &[Case<'_>], quantity: Quantity) -> Vec<Curve> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for case in cases {
        for (&series, sample) in &case.samples {
            if let Some(point) = case.info.climb.map(f64::from).zip(quantity(sample)) {
                all.entry(series).or_default().push((point, mark(sample)));
            }
        }
    }
    let curve = |(series, markers): (usize, Vec<(_, Symbol)>)| {
        let finished = markers.split(|&(_, mark)| mark == Symbol::Hollow);
        let lines = finished.map(|part| part.iter().map(|&(point, _)| point).collect()).collect();
        Curve { series, lines, markers, ..Curve::default() }
    };
    all.into_iter().map(curve).collect()
}
