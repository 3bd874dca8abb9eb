//! What two series can be compared by. In every measure, less is better.

use serde::Serialize;

use super::maths::{self, CONFIDENCE, mean, median};
use super::sample::Sample;
use crate::instance::Score;
use crate::lab::RunRecord;
use crate::text::counted;

#[derive(Clone, Copy, PartialEq, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Measure {
    /// The solving time
    Time,
    /// The nodes of the search tree
    Nodes,
    /// The simplex iterations
    Iterations,
    /// The gap from the bound before any branching to the best score known
    RootGap,
    /// The excess of the score over the best one known
    Score,
}

/// A mean over instances, with Student's confidence interval.
#[derive(Serialize)]
pub(super) struct Estimate {
    pub(super) value: f64,
    pub(super) interval: Option<[f64; 2]>,
    confidence: f64,
    pub(super) count: usize,
}

impl Measure {
    /// Its name and its unit.
    pub(super) fn quantity(self) -> (&'static str, &'static str) {
        match self {
            Self::Time => ("time", "s"),
            Self::Nodes => ("nodes", ""),
            Self::Iterations => ("iterations", ""),
            Self::RootGap => ("root gap", "%"),
            Self::Score => ("excess", "%"),
        }
    }

    /// Whether two values are compared by their ratio. A percentage may be 0, so it has a difference.
    pub(super) fn is_ratio(self) -> bool {
        !matches!(self, Self::RootGap | Self::Score)
    }

    /// The median over the seeds. `seconds` is the time that the sample is charged, and `best` the
    /// best score that either series knows. A search that was cut short has no count of nodes or
    /// iterations, as it needs more than it did.
    pub(super) fn of(self, sample: &Sample<'_>, seconds: f64, best: Option<&Score>) -> Option<f64> {
        let is_whole = sample.is_finished();
        let of_run = |run: &RunRecord| match self {
            Self::Time => Some(seconds),
            Self::Nodes => run.result.nodes.filter(|_| is_whole).map(|it| it.max(1) as f64),
            Self::Iterations => run.statistic("lp_iterations").filter(|&it| is_whole && it > 0.0),
            Self::RootGap => Some(100.0 * run.root_gap(best?)?),
            Self::Score => Some(100.0 * run.result.score.as_ref()?.excess_over(best?)?),
        };
        median(sample.runs.iter().copied().filter_map(of_run))
    }
}

impl Estimate {
    pub(super) fn mean(values: &[f64]) -> Option<Self> {
        Some(Self {
            value: mean(values.iter().copied())?,
            interval: maths::interval(values),
            confidence: CONFIDENCE,
            count: values.len(),
        })
    }

    /// The geometric mean of the ratios whose logarithms these are.
    pub(super) fn ratio(logs: &[f64]) -> Option<Self> {
        Some(Self::mean(logs)?.map(f64::exp))
    }

    /// `change` must rise or fall throughout.
    pub(super) fn map(&self, change: impl Fn(f64) -> f64) -> Self {
        let ends = self.interval.map(|ends| ends.map(&change));
        let interval = ends.map(|[a, b]| [a.min(b), a.max(b)]);
        Self { value: change(self.value), interval, ..*self }
    }

    /// Such as `95% interval 1.11 to 7.12, on 7 instances`.
    pub(super) fn basis(&self, show: impl Fn(f64) -> String) -> String {
        let instances = format!("on {}", counted(self.count, "instance"));
        let Some([low, high]) = self.interval.map(|ends| ends.map(show)) else { return instances };
        format!("{:.0}% interval {low} to {high}, {instances}", 100.0 * self.confidence)
    }
}

/// A ratio or a difference, with at least two digits that count.
pub(super) fn figure(value: f64) -> String {
    if value != 0.0 && value.abs() < 0.1 { format!("{value:.4}") } else { format!("{value:.2}") }
}
