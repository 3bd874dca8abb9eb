//! How far each method's score is from the optimum, and where a search stopped short, the gap that
//! it had left.

use std::collections::BTreeSet;

use super::notes::{claims, names, selection};
use super::rows::{self, dot, values};
use crate::instance::Sense;
use crate::lab::report::plotting::{
    Axis, Body, Figure, Key, LabelledAxis, Strip, StripColumn, StripLine, Strips,
};
use crate::lab::report::sample::Sample;
use crate::lab::report::study::{Case, Study, brief, series_in};
use crate::lab::{RunRecord, RunStatus};
use crate::solver::problem::Termination;

/// With more instances than this, those with no gap at all share one strip.
const MAX_CLOSED: usize = 20;
const NO_BOUND: &str = "‡ no proven bound, so the distance to the optimum is unknown";
const NO_OPTIMUM: &str = "† no proven optimum, so the true excess may be smaller";
const MAXIMISED: &str = "Where a higher score is better, the excess is what a score falls short";

pub(super) fn figure(study: &Study<'_>) -> Option<Figure> {
    let cases = study.attempted();
    // Bars of length 0 show nothing, so a series that has no others is only named.
    let is_perfect = |&series: &usize| cases.iter().all(|case| is_optimal(case, series));
    let (perfect, others): (BTreeSet<_>, BTreeSet<_>) =
        series_in(&cases).into_iter().partition(is_perfect);
    let drawn = if others.is_empty() { &perfect } else { &others };
    let has_line = |case: &&Case<'_>| case.samples.keys().any(|series| drawn.contains(series));
    let cases: Vec<_> = cases.into_iter().filter(has_line).collect();
    let strips = strips(&cases, drawn);
    let selection = selection(study, cases.len(), "as only the methods above ran on the others");
    let heading = (!perfect.is_empty())
        .then(|| format!("At the optimum in every run: {}", names(study, perfect.iter().copied())));

    let signs: BTreeSet<_> = cases.iter().map(|case| sign(case)).collect();
    let is_maximised = cases.iter().any(|case| case.info.sense == Sense::Maximise);
    let notes = [
        (signs.contains(" ‡"), NO_BOUND),
        (signs.contains(" †"), NO_OPTIMUM),
        (is_maximised, MAXIMISED),
    ];
    let notes = notes.into_iter().filter(|it| it.0).map(|(_, note)| Key::Note(note.into()));
    let reference = if signs.contains(" †") { "best proven bound" } else { "optimum" };
    let axis = Axis::linear(values(&strips, 0).chain(values(&strips, 1)));
    let column = |title: &str| StripColumn::Bars(LabelledAxis::new(title, "%", axis.clone()));
    let mut columns = vec![column(&format!("excess over the {reference}"))];
    if values(&strips, 1).any(|gap| gap > 0.0) {
        columns.push(column("gap to its own bound when it stopped"));
    }
    let compares = values(&strips, 0).chain(values(&strips, 1)).any(|value| value > 0.0);
    (!strips.is_empty()).then(|| Figure {
        body: Body::Strips(Strips {
            heading: heading.unwrap_or_default(),
            columns,
            note_label: "score",
            strips,
        }),
        series: study.series.clone(),
        keys: notes.chain(claims(study)).chain(selection).collect(),
        compares,
    })
}

/// The gap of a run that was after a proof. A heuristic's own bound says nothing about it.
fn own_gap(run: &RunRecord) -> Option<f64> {
    run.result.gap().filter(|_| run.result.termination != Some(Termination::Finished))
}

/// Whether every run of the series found the optimum, and none stopped short of a proof.
fn is_optimal(case: &Case<'_>, series: usize) -> bool {
    let mut runs = case.samples.get(&series).into_iter().flat_map(|sample| &sample.runs);
    runs.all(|run| {
        let is_best = match case.best_score {
            Some(_) => case.excess(run) == Some(0.0),
            None => run.result.status == RunStatus::Infeasible,
        };
        is_best && own_gap(run).is_none_or(|gap| gap == 0.0)
    })
}

fn strips(cases: &[&Case<'_>], drawn: &BTreeSet<usize>) -> Vec<Strip> {
    let lines = |case: &Case<'_>| {
        let samples = case.samples.iter().filter(|(series, _)| drawn.contains(series));
        samples.map(|(&series, sample)| line(case, series, sample)).collect::<Vec<_>>()
    };
    let is_closed = |case: &&Case<'_>| drawn.iter().all(|&series| is_optimal(case, series));
    let (mut closed, mut shown): (Vec<_>, Vec<_>) = cases.iter().copied().partition(is_closed);
    if closed.len() <= MAX_CLOSED {
        (closed, shown) = (Vec::new(), cases.to_vec());
    }
    let mut strips = rows::by_size(&shown, sign, lines);
    if !closed.is_empty() {
        let other = if shown.is_empty() { "" } else { "other " };
        let lines = rows::pooled(closed.iter().flat_map(|case| lines(case)));
        strips.push(Strip { label: format!("{} {other}instances", closed.len()), lines });
    }
    strips
}

fn sign(case: &Case<'_>) -> &'static str {
    match (case.best_score, case.optimum()) {
        _ if case.lacks_bound() => " ‡",
        (Some(_), None) => " †",
        _ => "",
    }
}

fn line(case: &Case<'_>, series: usize, sample: &Sample<'_>) -> StripLine {
    let typical = &sample.typical().result;
    let excess = dot(sample, |run| Some(case.excess(run)? * 100.0));
    let note = match (&typical.score, case.optimum()) {
        (Some(score), Some(optimum)) if score != optimum => {
            format!("{} against {}", brief(score), brief(optimum))
        }
        (Some(score), _) => brief(score),
        (None, _) => typical.status.to_string(),
    };
    StripLine { series, cells: vec![excess, dot(sample, |run| Some(own_gap(run)? * 100.0))], note }
}
