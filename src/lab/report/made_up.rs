//! Rows for tests, whose right charts and tables are known.

use crate::instance::Score;
use crate::lab::{Results, RunRecord, RunStatus, TracePoint};

/// A run for each line of `instance size method score bound seconds`, under a limit of 10 s. A `-`
/// is a missing score or bound, and `3/70` has parts. The word `crash` or `claimed` may follow,
/// and so may statistics such as `nodes=3` or `root_bound=4`.
pub(super) fn results(lines: &str) -> Results {
    let lines = lines.lines().filter(|line| !line.trim().is_empty());
    Results { rows: lines.enumerate().map(run).collect(), ..Results::default() }
}

fn run((number, line): (usize, &str)) -> RunRecord {
    let words: Vec<_> = line.split_whitespace().collect();
    let mut run = RunRecord::default();
    (run.id, run.seed, run.method) = (number.to_string(), number as u64, words[2].into());
    (run.info.name, run.info.hash) = (words[0].into(), words[0].into());
    (run.info.game, run.info.size) = ("chemman".into(), words[1].parse().unwrap());
    run.limits.seconds = 10.0;
    let result = &mut run.result;
    (result.score, result.bound) = (score(words[3]), score(words[4]));
    result.seconds = words[5].parse().unwrap();
    result.timed_out = result.seconds >= 10.0;
    result.bound_claimed = words.contains(&"claimed");
    result.status = match &result.score {
        _ if words.contains(&"crash") => RunStatus::Crash,
        None => RunStatus::Unknown,
        _ if result.score == result.bound => RunStatus::Optimal,
        _ => RunStatus::Feasible,
    };
    for (name, value) in words.iter().filter_map(|word| word.split_once('=')) {
        match name {
            "nodes" => run.result.nodes = value.parse().ok(),
            "mib" => run.result.peak_memory_mib = value.parse().ok(),
            _ => run.other_cells.push((format!("stats.{name}"), value.into())),
        }
    }
    run
}

fn score(word: &str) -> Option<Score> {
    let parts: Vec<i64> = word.split('/').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    Some(match parts[..] {
        [only] => Score::single(only),
        _ => Score::in_parts(&["black", "white"], parts),
    })
}

/// Gives the run of line `row` a trace of seconds, score and bound.
pub(super) fn trace(results: &mut Results, row: usize, points: &[(f64, i64, i64)]) {
    results.trace.extend(points.iter().map(|&(seconds, score, bound)| TracePoint {
        seconds,
        score: Some(score),
        bound: Some(bound),
        id: row.to_string(),
        ..TracePoint::default()
    }));
}
