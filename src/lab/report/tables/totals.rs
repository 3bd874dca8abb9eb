//! Each series' scores added up, beside the sum of the optima.

use std::collections::BTreeMap;

use super::{NONE, TextTable, columns, percent};
use crate::instance::Score;
use crate::lab::report::study::{Case, Study};

/// The challenge ranks its contestants by their sum on these mazes.
const LEVELS: [&str; 3] = ["level1.in", "level2.in", "level3.in"];

pub(crate) fn totals(study: &Study<'_>) -> TextTable {
    let figures = ["total", "best seeds", "optimum", "proven bound", "excess"];
    let rows = sets(study).into_iter().flat_map(|(name, cases)| rows(study, name, &cases));
    TextTable::new(&columns(&["instances", "method"], &figures), rows)
}

/// The instances whose scores add up: those of one game at one climb price. Scores in parts do
/// not, and tables and TSPLIB's files each have a unit of their own.
fn sets<'a>(study: &'a Study<'_>) -> Vec<(String, Vec<&'a Case<'a>>)> {
    let is_one_number = |score: &Score| score.parts().next().is_none();
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for case in study.attempted() {
        let is_length = matches!(&*case.info.game, "tsplib" | "table");
        if !is_length && case.best_score.is_none_or(is_one_number) {
            groups.entry((&case.info.game, case.info.climb)).or_default().push(case);
        }
    }
    let mut sets = Vec::new();
    for ((game, _), cases) in groups {
        let climb = cases[0].info.unusual_climb().map(|price| format!(", climb {price}"));
        let climb = climb.unwrap_or_default();
        let level = |name| cases.iter().copied().find(|case| case.info.name == name);
        let levels: Option<Vec<_>> = LEVELS.into_iter().map(level).collect();
        let is_more = cases.len() > levels.as_ref().map_or(1, Vec::len);
        sets.extend(levels.map(|levels| (format!("levels 1 to 3{climb}"), levels)));
        if is_more {
            sets.push((format!("all {} of {game}{climb}", cases.len()), cases));
        }
    }
    sets
}

/// `None` if any is missing, or if the sum is too large.
fn sum<'a>(mut scores: impl Iterator<Item = Option<&'a Score>>) -> Option<i64> {
    scores.try_fold(0_i64, |sum, score| sum.checked_add(score?.value()))
}

/// None if no series has a route on every instance.
fn rows(study: &Study<'_>, mut name: String, cases: &[&Case<'_>]) -> Vec<Vec<String>> {
    let optimum = sum(cases.iter().map(|case| case.optimum()));
    let bound = sum(cases.iter().map(|case| case.proven_bound.as_ref()));
    let text = |sum: Option<i64>| sum.map(|sum| sum.to_string()).unwrap_or_default();
    let (mut rows, mut has_total) = (Vec::new(), false);
    for (series, method) in study.series.iter().enumerate() {
        let samples = || cases.iter().map(|case| case.samples.get(&series));
        if samples().all(|sample| sample.is_none()) {
            continue;
        }
        let typical = || samples().map(|sample| sample?.typical().result.score.as_ref());
        let best = sum(samples().map(|sample| sample?.best_score()));
        let total = sum(typical());
        let excess = || Score::single(total?).excess_over(&Score::single(bound?));
        let missing = || format!("{NONE} ({} of {})", typical().flatten().count(), cases.len());
        has_total |= best.is_some();
        rows.push(vec![
            std::mem::take(&mut name),
            method.clone(),
            total.map_or_else(missing, |total| total.to_string()),
            text(best.filter(|_| best != total)),
            text(optimum),
            text(bound.filter(|_| optimum.is_none())),
            percent(excess()),
        ]);
    }
    if has_total { rows } else { Vec::new() }
}
