//! The exact methods' own statistics: root gap, nodes, cuts by family and time by phase.

use super::notes::selection;
use super::rows::{dot, values};
use crate::lab::RunRecord;
use crate::lab::report::effort::{self, Effort};
use crate::lab::report::plotting::{
    Axis, Body, Figure, LabelledAxis, Strip, StripCell, StripColumn, StripLine, Strips,
};
use crate::lab::report::study::Study;

/// Of more lines than this, those of the slowest instances are drawn.
const MAX_LINES: usize = 40;

pub(super) fn figure(study: &Study<'_>) -> Option<Figure> {
    let all = effort::of(study);
    let (families, phases) = (effort::families(&all), effort::phases(&all));
    let cases: Vec<_> = all.chunk_by(|a, b| std::ptr::eq(a.case, b.case)).collect();
    let shown = slowest(&cases);
    let line = |it: &Effort<'_>| StripLine {
        series: it.series,
        cells: vec![
            dot(it.sample, |run| Some(it.root_gap(run)? * 100.0)),
            // A run that ends at the root has done one node, even if HiGHS counts none.
            dot(it.sample, |run: &RunRecord| Some(run.result.nodes?.max(1) as f64)),
            StripCell::Shares(it.cuts(&families)),
            StripCell::Shares(it.seconds(&phases)),
        ],
        note: String::new(),
    };
    let strip = |of: &&[Effort<'_>]| Strip {
        label: of[0].case.label.clone(),
        lines: of.iter().map(line).collect(),
    };
    let strips: Vec<_> = shown.iter().map(strip).collect();
    let columns = vec![
        StripColumn::Dots(LabelledAxis::new("root gap", "%", Axis::with_zero(values(&strips, 0)))),
        StripColumn::Dots(LabelledAxis::new(
            "nodes",
            "",
            Axis::log(values(&strips, 1).chain([1.0, 10.0])),
        )),
        StripColumn::Shares { title: "cuts by family", parts: families },
        StripColumn::Shares { title: "time by phase", parts: phases },
    ];
    (!strips.is_empty()).then(|| Figure {
        body: Body::Strips(Strips { columns, strips, ..Strips::default() }),
        series: study.series.clone(),
        keys: Vec::from_iter(selection(study, shown.len(), "the slowest of those with statistics")),
        compares: true,
    })
}

/// The slowest instances that fit in `MAX_LINES`, in their old order.
fn slowest<'a, 'b>(cases: &[&'a [Effort<'b>]]) -> Vec<&'a [Effort<'b>]> {
    let time = |at: &usize| cases[*at].iter().filter_map(|it| it.sample.seconds()).sum::<f64>();
    let mut order: Vec<_> = (0..cases.len()).collect();
    order.sort_by(|a, b| time(b).total_cmp(&time(a)));
    let mut lines = 0;
    order.retain(|&at| {
        let is_first = lines == 0;
        lines += cases[at].len();
        is_first || lines <= MAX_LINES
    });
    order.sort_unstable();
    order.into_iter().map(|at| cases[at]).collect()
}
