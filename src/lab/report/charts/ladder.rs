//! How far each rung of the ladder of bounds is from the best score.

use super::notes::selection;
use super::rows::{self, values};
use crate::instance::Score;
use crate::lab::RungRecord;
use crate::lab::report::plotting::{
    Axis, Body, Dot, Figure, LabelledAxis, StripCell, StripColumn, StripLine, Strips, Symbol,
};
use crate::lab::report::study::{Case, Study};
use crate::lab::report::tables::seconds;

pub(super) fn figure(study: &Study<'_>) -> Option<Figure> {
    let is_drawable = |case: &&Case<'_>| !case.ladder.is_empty() && case.best_score.is_some();
    let cases: Vec<_> = study.cases.iter().filter(is_drawable).collect();
    let mut rungs: Vec<String> = Vec::new();
    let mut line = |case: &Case<'_>, step: &RungRecord| {
        let series = rungs.iter().position(|known| *known == step.rung).unwrap_or_else(|| {
            rungs.push(step.rung.clone());
            rungs.len() - 1
        });
        let pair = case.best_score.zip(step.bound);
        let dot = match pair.and_then(|(score, bound)| score.gap_to(&Score::single(bound))) {
            Some(gap) => Dot { values: vec![gap * 100.0], ..Dot::default() },
            None => Dot { blanks: [Symbol::Dash].into(), ..Dot::default() },
        };
        let note = step.bound.map(|bound| format!("{bound} in {} s", seconds(step.seconds)));
        StripLine { series, cells: vec![StripCell::Dot(dot)], note: note.unwrap_or_default() }
    };
    let strips =
        rows::by_size(&cases, |_| "", |case| case.ladder.iter().map(|it| line(case, it)).collect());
    let axis = Axis::with_zero(values(&strips, 0));
    let columns = vec![StripColumn::Dots(LabelledAxis::new(
        "gap from the bound to the best score",
        "%",
        axis,
    ))];
    (!strips.is_empty()).then(|| Figure {
        body: Body::Strips(Strips { columns, note_label: "bound", strips, ..Strips::default() }),
        series: rungs,
        keys: Vec::from_iter(selection(study, cases.len(), "those with a ladder and a route")),
        compares: true,
    })
}
