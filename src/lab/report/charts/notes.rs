//! Notes below a chart, which say what it does not show.

use std::collections::BTreeSet;

use crate::lab::report::plotting::Key;
use crate::lab::report::sample::Sample;
use crate::lab::report::study::{Case, Study};

/// Says whose bounds are only claimed, if any are.
pub(super) fn claims(study: &Study<'_>) -> Option<Key> {
    naming(study, "Claimed, not checked: the bounds of", |_, sample| {
        sample.results().any(|it| it.bound_claimed)
    })
}

/// Names the series that finish without a proof, whose times could be taken for those of proofs.
pub(super) fn without_proof(study: &Study<'_>) -> Option<Key> {
    naming(study, "May end without a proof:", |_, sample| sample.ends_without_proof())
}

/// Names the series that have a sample to which something `applies`.
pub(super) fn naming(
    study: &Study<'_>,
    lead: &str,
    applies: impl Fn(&Case<'_>, &Sample<'_>) -> bool,
) -> Option<Key> {
    let samples =
        study.cases.iter().flat_map(|case| case.samples.iter().filter(|(_, it)| applies(case, it)));
    let series: BTreeSet<_> = samples.map(|(&series, _)| series).collect();
    (!series.is_empty()).then(|| Key::Note(format!("{lead} {}", names(study, series))))
}

pub(super) fn names(study: &Study<'_>, series: impl IntoIterator<Item = usize>) -> String {
    Vec::from_iter(series.into_iter().map(|series| &*study.series[series])).join(", ")
}

/// Says how many instances a chart shows and `which`, unless that is all of them.
pub(super) fn selection(study: &Study<'_>, shown: usize, which: &str) -> Option<Key> {
    let all = study.attempted().len();
    (shown < all).then(|| Key::Note(format!("Shown: {shown} of {all} instances, {which}")))
}
