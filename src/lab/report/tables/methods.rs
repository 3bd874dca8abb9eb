//! A row for each series in each game.

use std::collections::BTreeSet;

use super::{NONE, TextTable, about_seconds, columns, percent, seconds};
use crate::lab::report::maths::{mean, shifted_mean};
use crate::lab::report::sample::Sample;
use crate::lab::report::study::{Case, Study, samples_of, series_in};
use crate::lab::{RunResult, RunStatus};

const COUNTS: [&str; 9] = [
    "runs",
    "proven",
    "claimed",
    "verified",
    "unsolved",
    "refused",
    "failed",
    "time-outs",
    "best found",
];
const SUBSET: &str = "A mean with (k of n) covers only k of the n instances, so it does not \
    compare with one that covers others.";

/// No mean mixes games. If there are several, the first row of each names it.
pub(crate) fn by_method(study: &Study<'_>, shift: f64) -> TextTable {
    let (games, mut rows, mut has_subset) = (study.games(), Vec::new(), false);
    for cases in &games {
        let mut game = if games.len() > 1 { cases[0].info.game.clone() } else { String::new() };
        let mut marked = |mean: String, count: usize| {
            let is_subset = (1..cases.len()).contains(&count);
            has_subset |= is_subset;
            if is_subset { format!("{mean} ({count} of {})", cases.len()) } else { mean }
        };
        for series in series_in(cases) {
            let samples: Vec<_> = samples_of(cases, series).collect();
            let excesses: Vec<_> = cases.iter().filter_map(|it| it.mean_excess(series)).collect();
            let times: Vec<_> = samples.iter().filter_map(|(_, it)| it.charged_seconds()).collect();
            let time = shifted_mean(times.iter().copied(), shift).map_or(NONE.into(), seconds);
            let mut cells = vec![std::mem::take(&mut game), study.series[series].clone()];
            cells.extend(counts(&samples));
            cells.push(marked(percent(mean(excesses.iter().copied())), excesses.len()));
            cells.push(marked(time, times.len()));
            rows.push(cells);
        }
    }
    let mut notes = vec![about_seconds(shift)];
    notes.extend(has_subset.then(|| SUBSET.into()));
    let figures = [&COUNTS[..], &["mean excess", "seconds"]].concat();
    TextTable { notes, ..TextTable::new(&columns(&["game", "method"], &figures), rows) }
}

fn counts(samples: &[(&Case<'_>, &Sample<'_>)]) -> [String; COUNTS.len()] {
    let runs =
        || samples.iter().flat_map(|&(case, it)| it.runs.iter().map(move |&run| (case, run)));
    let count = |test: fn(&RunResult) -> bool| runs().filter(|(_, run)| test(&run.result)).count();
    let or_blank = |count: usize| if count == 0 { String::new() } else { count.to_string() };
    [
        runs().count().to_string(),
        count(|it| it.status.is_settled() && !it.bound_claimed).to_string(),
        or_blank(count(|it| it.status.is_settled() && it.bound_claimed)),
        or_blank(count(|it| it.status.is_settled() && it.proof_verified == Some(true))),
        count(|it| it.status.has_result() && !it.status.is_settled()).to_string(),
        or_blank(count(|it| it.status == RunStatus::Refused)),
        count(|it| it.status.is_failure()).to_string(),
        count(|it| it.timed_out).to_string(),
        runs().filter(|(case, run)| case.has_best_score(run)).count().to_string(),
    ]
}

/// What each variant stands for.
pub(crate) fn variants(study: &Study<'_>) -> TextTable {
    let all = study.cases.iter().flat_map(|case| &case.samples);
    let meanings: BTreeSet<_> =
        all.filter_map(|(&series, sample)| Some((series, sample.runs[0].variant()?))).collect();
    let rows =
        meanings.into_iter().map(|(series, meaning)| vec![study.series[series].clone(), meaning]);
    TextTable::new(&columns(&["variant", "meaning"], &[]), rows)
}
