//! Solving times with a line for each series, so that many variants of like speed stay apart.

use super::notes::{selection, without_proof};
use super::rows::{dot, values};
use crate::lab::RunRecord;
use crate::lab::report::plotting::{
    Axis, Body, Figure, LabelledAxis, Strip, StripColumn, StripLine, Strips,
};
use crate::lab::report::sample::{LEAST_SECONDS, Sample};
use crate::lab::report::study::{Case, Study};
use crate::lab::report::tables::seconds;

/// Of more instances than this, the last by game and size are drawn.
const MAX_STRIPS: usize = 40;

pub(super) fn figure(study: &Study<'_>) -> Option<Figure> {
    let has_variant = |case: &&Case<'_>| case.rows().any(|run| run.variant().is_some());
    let cases: Vec<_> = study.cases.iter().filter(has_variant).collect();
    let cases = cases.rchunks(MAX_STRIPS).next()?;
    let strip = |case: &&Case<'_>| Strip {
        label: case.label.clone(),
        lines: case.samples.iter().map(|(&series, sample)| line(series, sample)).collect(),
    };
    let strips: Vec<_> = cases.iter().map(strip).collect();
    let columns = vec![StripColumn::Dots(LabelledAxis::new(
        "solving time",
        "s",
        Axis::log(values(&strips, 0)),
    ))];
    let selection = selection(study, cases.len(), "of those that a variant ran on");
    Some(Figure {
        compares: strips.len() > 1 || strips[0].lines.len() > 1,
        body: Body::Strips(Strips {
            columns,
            note_label: "time, nodes",
            strips,
            ..Strips::default()
        }),
        series: study.series.clone(),
        keys: without_proof(study).into_iter().chain(selection).collect(),
    })
}

fn line(series: usize, sample: &Sample<'_>) -> StripLine {
    let time = |RunRecord { result, .. }: &RunRecord| {
        result.status.has_result().then(|| result.solving_seconds().max(LEAST_SECONDS))
    };
    let nodes = sample.typical().result.nodes.map(|nodes| format!(", {nodes}")).unwrap_or_default();
    let note = sample.seconds().map(|middle| format!("{} s{nodes}", seconds(middle)));
    StripLine { series, cells: vec![dot(sample, time)], note: note.unwrap_or_default() }
}
