//! The rows arranged by instance and method, with the best that is known of each instance.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::maths::mean;
use super::sample::Sample;
use super::series;
use crate::instance::Score;
use crate::lab::{InstanceInfo, Results, RunRecord, RunStatus, RungRecord, TracePoint};
use crate::solver::problem::Termination;

pub(super) struct Study<'a> {
    pub(super) results: &'a Results,
    /// The name of each method, with its folder and its limits where they vary.
    pub(super) series: Vec<String>,
    /// By game, size, name and climb price.
    pub(super) cases: Vec<Case<'a>>,
    pub(super) contradictions: Vec<String>,
    traces: HashMap<&'a str, Vec<&'a TracePoint>>,
}

/// One instance.
pub(super) struct Case<'a> {
    pub(super) info: &'a InstanceInfo,
    pub(super) label: String,
    /// The runs of each series that has any, by the position of the series.
    pub(super) samples: BTreeMap<usize, Sample<'a>>,
    pub(super) ladder: Vec<&'a RungRecord>,
    pub(super) best_score: Option<&'a Score>,
    /// The best bound that chemman computed. An outside solver's claim is never it.
    pub(super) proven_bound: Option<Score>,
}

impl<'a> Study<'a> {
    pub(super) fn new(results: &'a Results) -> Self {
        let (series, series_of_row) = series::name(results);
        let mut cases = BTreeMap::new();
        for (row, series) in results.rows.iter().zip(series_of_row) {
            case_of(&mut cases, &row.info).samples.entry(series).or_default().runs.push(row);
        }
        for step in &results.ladder {
            case_of(&mut cases, &step.info).ladder.push(step);
        }
        let mut cases: Vec<_> = cases.into_values().collect();
        cases.sort_by_key(|&Case { info, .. }| (&info.game, info.size, &info.name, info.climb));
        if cases.iter().any(|case| case.info.unusual_climb().is_some()) {
            cases.iter_mut().for_each(|case| case.label = case.info.priced_name());
        }
        tell_apart(&mut cases);
        let contradictions = find_best_and_contradictions(&mut cases);
        let mut traces = HashMap::<_, Vec<_>>::new();
        for point in &results.trace {
            traces.entry(point.id.as_str()).or_default().push(point);
        }
        traces.values_mut().for_each(|trace| trace.sort_by(|a, b| a.seconds.total_cmp(&b.seconds)));
        Self { results, series, cases, contradictions, traces }
    }

    /// The instances that any method ran on.
    pub(super) fn attempted(&self) -> Vec<&Case<'a>> {
        self.cases.iter().filter(|case| !case.samples.is_empty()).collect()
    }

    /// The same, game by game. No list is empty.
    pub(super) fn games(&self) -> Vec<Vec<&Case<'a>>> {
        self.attempted().chunk_by(|a, b| a.info.game == b.info.game).map(Vec::from).collect()
    }

    pub(super) fn trace(&self, row: &RunRecord) -> &[&'a TracePoint] {
        self.traces.get(row.id.as_str()).map_or(&[], Vec::as_slice)
    }
}

impl<'a> Case<'a> {
    pub(super) fn rows(&self) -> impl Iterator<Item = &'a RunRecord> + '_ {
        self.samples.values().flat_map(|sample| &sample.runs).copied()
    }

    /// The excess of a run's score over the proven bound. Without such a bound there is none.
    pub(super) fn excess(&self, row: &RunRecord) -> Option<f64> {
        row.result.score.as_ref()?.excess_over(self.proven_bound.as_ref()?)
    }

    /// The mean over the runs of a series, so that an instance counts once however many seeds it has.
    pub(super) fn mean_excess(&self, series: usize) -> Option<f64> {
        mean(self.samples.get(&series)?.runs.iter().filter_map(|run| self.excess(run)))
    }

    pub(super) fn has_best_score(&self, row: &RunRecord) -> bool {
        self.best_score.is_some() && row.result.score.as_ref() == self.best_score
    }

    /// Whether it has a route, and no proven bound to measure that against.
    pub(super) fn lacks_bound(&self) -> bool {
        self.best_score.is_some() && self.proven_bound.is_none()
    }

    /// The best score, if a proven bound meets it.
    pub(super) fn optimum(&self) -> Option<&'a Score> {
        let is_precise =
            self.rows().all(|row| row.result.termination != Some(Termination::Precision));
        self.best_score.filter(|&best| is_precise && Some(best) == self.proven_bound.as_ref())
    }

    /// Every bound, with who gave it and whether it is a mere claim.
    fn bounds(&self) -> impl Iterator<Item = (Score, Source<'a>, bool)> + '_ {
        let of_runs = self.rows().filter_map(|row| {
            Some((row.result.bound.clone()?, Source::Run(row), row.result.bound_claimed))
        });
        let of_rungs = self.ladder.iter().filter_map(|&step| {
            Some((Score::single(step.bound?), Source::Rung(&step.rung), false))
        });
        of_runs.chain(of_rungs)
    }
}

/// The series that ran on any of `cases`.
pub(super) fn series_in(cases: &[&Case<'_>]) -> BTreeSet<usize> {
    cases.iter().flat_map(|case| case.samples.keys().copied()).collect()
}

/// Those of `cases` that a series ran on, each with its runs.
pub(super) fn samples_of<'a>(
    cases: &[&'a Case<'a>],
    series: usize,
) -> impl Iterator<Item = (&'a Case<'a>, &'a Sample<'a>)> {
    cases.iter().filter_map(move |&case| Some((case, case.samples.get(&series)?)))
}

/// A score in few letters. One in parts is written `3/70`.
pub(crate) fn brief(score: &Score) -> String {
    let parts: Vec<_> = score.parts().map(|(_, part)| part.to_string()).collect();
    if parts.is_empty() { score.to_string() } else { parts.join("/") }
}

/// What must be the same for two scores to be compared: the instance's content, and their units.
type Content<'a> = (&'a str, Option<u64>);

fn content(info: &InstanceInfo) -> Content<'_> {
    (&info.hash, info.scale.filter(|&scale| scale != 1.0).map(f64::to_bits))
}

type Cases<'a> = BTreeMap<(&'a str, u64, &'a str, Content<'a>), Case<'a>>;

fn case_of<'a, 'b>(cases: &'b mut Cases<'a>, info: &'a InstanceInfo) -> &'b mut Case<'a> {
    let InstanceInfo { name, game, size, .. } = info;
    cases.entry((game, *size, name, content(info))).or_insert_with(|| Case {
        info,
        label: name.clone(),
        samples: BTreeMap::new(),
        ladder: Vec::new(),
        best_score: None,
        proven_bound: None,
    })
}

/// Adds the game to labels that are equal, and if that is not enough, the hash and then the scale.
fn tell_apart(cases: &mut [Case<'_>]) {
    let marks: [fn(&InstanceInfo) -> String; 3] = [
        |info| info.game.clone(),
        |info| info.hash.chars().take(6).collect(),
        |info| format!("scale {}", info.scale.unwrap_or(1.0)),
    ];
    for mark in marks {
        let mut counts = HashMap::<_, usize>::new();
        cases.iter().for_each(|case| *counts.entry(case.label.clone()).or_default() += 1);
        for case in cases.iter_mut().filter(|case| counts[&case.label] > 1) {
            case.label = format!("{} ({})", case.label, mark(case.info));
        }
    }
}

#[derive(Clone, Copy)]
enum Source<'a> {
    Run(&'a RunRecord),
    Rung(&'a str),
}

impl std::fmt::Display for Source<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Run(RunRecord { method, seed, folder, .. }) => {
                let comma = if folder.is_empty() { "" } else { ", " };
                write!(out, "{method} ({folder}{comma}seed {seed})")
            }
            Self::Rung(name) => write!(out, "the rung {name}"),
        }
    }
}

/// Finds each case's best score and bound, and lists what cannot all be true. Instances with the
/// same content share their best score, whatever they are called.
fn find_best_and_contradictions(cases: &mut [Case<'_>]) -> Vec<String> {
    let mut best_runs = HashMap::<_, (&Score, &RunRecord)>::new();
    for row in cases.iter().flat_map(Case::rows) {
        let Some(score) = &row.result.score else { continue };
        let best_run = best_runs.entry(content(&row.info)).or_insert((score, row));
        if row.info.sense.prefers(score, best_run.0) {
            *best_run = (score, row);
        }
    }
    let mut contradictions = Vec::new();
    for case in cases {
        let (sense, label) = (case.info.sense, &case.label);
        let best_run = best_runs.get(&content(case.info));
        let mut proven: Option<Score> = None;
        for (bound, source, is_claim) in case.bounds() {
            match best_run.filter(|(score, _)| sense.prefers(*score, &bound)) {
                Some(&(score, row)) => contradictions.push(format!(
                    "{label}: {source} {} the bound {}, but {} has a valid route of score {}",
                    if is_claim { "claims" } else { "gives" },
                    brief(&bound),
                    Source::Run(row),
                    brief(score)
                )),
                None if is_claim => {}
                None if proven.as_ref().is_some_and(|old| sense.prefers(&bound, old)) => {}
                None => proven = Some(bound),
            }
        }
        for row in case.rows() {
            let source = Source::Run(row);
            if let Some((score, other)) =
                best_run.filter(|_| row.result.status == RunStatus::Infeasible)
            {
                contradictions.push(format!(
                    "{label}: {source} says infeasible, but {} has a valid route of score {}",
                    Source::Run(other),
                    brief(score)
                ));
            }
            if row.result.proof_verified == Some(false) {
                contradictions.push(format!("{label}: {source}: {}", row.result.error));
            }
        }
        (case.best_score, case.proven_bound) = (best_run.map(|&(score, _)| score), proven);
    }
    contradictions
}
