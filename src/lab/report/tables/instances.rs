//! A row for each series on each instance.

use std::collections::BTreeMap;

use super::Align::{Left, Right};
use super::{NONE, TextRow, TextTable, columns, percent, seconds};
use crate::lab::report::maths::median;
use crate::lab::report::sample::Sample;
use crate::lab::report::study::{Case, Study, brief};
use crate::lab::{RunRecord, RunResult, RunStatus};
use crate::solver::problem::Termination;

/// Only the first row of an instance names it.
pub(crate) fn by_instance(study: &Study<'_>) -> TextTable {
    let mut rows = Vec::new();
    for case in &study.cases {
        let mut head = [case.label.clone(), case.info.size.to_string()];
        for (&series, sample) in &case.samples {
            let mut cells = Vec::from(std::mem::take(&mut head));
            cells.push(study.series[series].clone());
            cells.extend(outcome(case, sample));
            let is_proven = |it: &RunResult| it.status.is_settled() && !it.bound_claimed;
            rows.push(TextRow { cells, is_unproven: !sample.results().all(is_proven) });
        }
    }
    let columns = [
        ("instance", Left),
        ("size", Right),
        ("method", Left),
        ("status", Left),
        ("score", Right),
        ("range", Right),
        ("bound", Right),
        ("gap", Right),
        ("excess", Right),
        ("seconds", Right),
        ("with start-up", Right),
        ("MiB", Right),
    ];
    TextTable::new(&columns, rows)
}

fn outcome(case: &Case<'_>, sample: &Sample<'_>) -> [String; 9] {
    let typical = sample.typical();
    let RunResult { score, bound, .. } = &typical.result;
    let scores = || sample.results().filter_map(|result| result.score.as_ref());
    let ends = scores().min().zip(scores().max());
    let range = ends
        .filter(|(low, high)| low != high)
        .map(|(low, high)| format!("{} to {}", brief(low), brief(high)));
    let apart = sample.worked().filter(|result| result.solver_seconds.is_some());
    [
        statuses(&sample.runs),
        score.as_ref().map_or(NONE.into(), brief),
        range.unwrap_or_default(),
        bound.as_ref().map_or(NONE.into(), |bound| {
            format!(
                "{}{}",
                if typical.result.bound_claimed { "claimed " } else { "" },
                brief(bound)
            )
        }),
        percent(typical.result.gap()),
        percent(case.excess(typical)),
        sample.seconds().map_or(NONE.into(), seconds),
        median(apart.map(|result| result.seconds)).map(seconds).unwrap_or_default(),
        sample.memory_mib().map(|mib| format!("{mib:.0}")).unwrap_or_default(),
    ]
}

/// Such as `optimal`, or `2 optimal, 1 time-out`.
fn statuses(runs: &[&RunRecord]) -> String {
    let mut counts = BTreeMap::<_, usize>::new();
    for RunRecord { result, .. } in runs {
        let name = result.status;
        let word = match result.status {
            status if status.is_settled() && result.bound_claimed => format!("claimed {name}"),
            status if status.is_settled() && result.proof_verified == Some(true) => {
                format!("verified {name}")
            }
            RunStatus::Feasible | RunStatus::Unknown if result.timed_out => "time-out".into(),
            RunStatus::Feasible | RunStatus::Unknown => match result.termination {
                None | Some(Termination::Finished) => name.to_string(),
                Some(cause) => cause.to_string(),
            },
            _ => name.to_string(),
        };
        *counts.entry(word).or_default() += 1;
    }
    let is_mixed = counts.len() > 1;
    let phrase = |(word, count)| if is_mixed { format!("{count} {word}") } else { word };
    counts.into_iter().map(phrase).collect::<Vec<_>>().join(", ")
}

/// The runs that failed, were refused or were killed. Seeds with the same cause share a row.
pub(crate) fn troubles(study: &Study<'_>) -> TextTable {
    let mut rows = Vec::new();
    for case in &study.cases {
        for (&series, sample) in &case.samples {
            let mut seeds = BTreeMap::<_, Vec<_>>::new();
            for RunRecord { result, seed, .. } in
                sample.runs.iter().filter(|it| !it.result.status.has_result() || it.was_killed())
            {
                seeds
                    .entry((result.status.to_string(), &result.error))
                    .or_default()
                    .push(seed.to_string());
            }
            rows.extend(seeds.into_iter().map(|((status, cause), seeds)| {
                let (instance, method) = (case.label.clone(), study.series[series].clone());
                vec![instance, method, seeds.join(" "), status, cause.clone()]
            }));
        }
    }
    TextTable::new(&columns(&["instance", "method", "seeds", "status", "cause"], &[]), rows)
}
