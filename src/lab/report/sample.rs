//! The runs of one series on one instance, which differ only in their seeds. Every chart and table
//! sums them up by the rules here.

use std::cmp::Ordering;

use super::maths::median;
use crate::instance::Score;
use crate::lab::{RunRecord, RunResult, RunStatus};

/// Times below this are noise, and would dominate a mean or a ratio.
pub(super) const LEAST_SECONDS: f64 = 0.001;

#[derive(Default)]
pub(super) struct Sample<'a> {
    /// Never empty.
    pub(super) runs: Vec<&'a RunRecord>,
}

impl<'a> Sample<'a> {
    pub(super) fn results(&self) -> impl Iterator<Item = &'a RunResult> {
        self.runs.iter().map(|run| &run.result)
    }

    /// The results of the runs that neither failed nor were refused.
    pub(super) fn worked(&self) -> impl Iterator<Item = &'a RunResult> {
        self.results().filter(|result| result.status.has_result())
    }

    /// The run in the middle by score and then by time, the worse of two. No score is the worst.
    pub(super) fn typical(&self) -> &'a RunRecord {
        let sense = self.runs[0].info.sense;
        let by_score = |a: &RunRecord, b: &RunRecord| match (&a.result.score, &b.result.score) {
            (Some(a), Some(b)) if sense.prefers(b, a) => Ordering::Greater,
            (Some(a), Some(b)) if sense.prefers(a, b) => Ordering::Less,
            (a, b) => a.is_none().cmp(&b.is_none()),
        };
        let seconds = |run: &RunRecord| run.result.solving_seconds();
        let mut runs = self.runs.clone();
        runs.sort_by(|a, b| by_score(a, b).then(seconds(a).total_cmp(&seconds(b))));
        runs[runs.len() / 2]
    }

    pub(super) fn best_score(&self) -> Option<&'a Score> {
        let sense = self.runs[0].info.sense;
        let scores = self.results().filter_map(|result| result.score.as_ref());
        scores.reduce(|best, score| if sense.prefers(score, best) { score } else { best })
    }

    fn is_half(&self, test: impl Fn(&RunResult) -> bool) -> bool {
        2 * self.results().filter(|result| test(result)).count() >= self.runs.len()
    }

    /// Whether the time limit ended at least half of the runs.
    pub(super) fn timed_out(&self) -> bool {
        self.is_half(|result| result.timed_out)
    }

    /// Whether most runs came to their own end, so that their median time is a real one.
    pub(super) fn is_finished(&self) -> bool {
        !self.is_half(|result| result.timed_out || !result.status.has_result())
    }

    /// Whether most runs settled the instance in time, even if that is only an outside solver's
    /// claim.
    pub(super) fn is_settled(&self) -> bool {
        !self.is_half(|result| !result.is_settled_in_time())
    }

    /// Whether it came to its own end with the instance unsettled, as a heuristic does.
    pub(super) fn ends_without_proof(&self) -> bool {
        self.is_finished() && !self.is_settled()
    }

    /// The median solving time of the runs that worked.
    pub(super) fn seconds(&self) -> Option<f64> {
        median(self.worked().map(RunResult::solving_seconds))
    }

    /// The median peak of the runs' memory.
    pub(super) fn memory_mib(&self) -> Option<f64> {
        let taken = self.results().filter(|result| result.status != RunStatus::Refused);
        median(taken.filter_map(|result| result.peak_memory_mib))
    }

    /// The median solving time, with time-outs and failures at the limit. A refusal has none.
    pub(super) fn charged_seconds(&self) -> Option<f64> {
        let taken = self.runs.iter().filter(|run| run.result.status != RunStatus::Refused);
        median(taken.map(|RunRecord { result, limits, .. }| {
            let is_cut_short = result.timed_out || result.status.is_failure();
            if is_cut_short { limits.seconds } else { result.solving_seconds() }
        }))
    }
}
