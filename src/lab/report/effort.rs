//! The statistics that the methods with an LP record, for their table and their chart.

use std::collections::BTreeSet;

use super::sample::Sample;
use super::study::{Case, Study};
use crate::lab::RunRecord;

const CUTS: &str = "cuts.";
const SECONDS: &str = "seconds.";

/// One series on one instance.
pub(super) struct Effort<'a> {
    pub(super) case: &'a Case<'a>,
    pub(super) series: usize,
    pub(super) sample: &'a Sample<'a>,
    pub(super) typical: &'a RunRecord,
}

/// By instance, and then by series.
pub(super) fn of<'a>(study: &'a Study<'a>) -> Vec<Effort<'a>> {
    let all = study.cases.iter().flat_map(|case| {
        let samples = case.samples.iter();
        samples.map(move |(&series, sample)| Effort {
            case,
            series,
            sample,
            typical: sample.typical(),
        })
    });
    let has_tree =
        |run: &RunRecord| run.result.nodes.is_some() && run.statistics("").next().is_some();
    all.filter(|effort| has_tree(effort.typical)).collect()
}

/// The families of which any cut was made.
pub(super) fn families(all: &[Effort<'_>]) -> Vec<String> {
    names_in_use(all, CUTS)
}

/// The phases in which any time was spent.
pub(super) fn phases(all: &[Effort<'_>]) -> Vec<String> {
    let mut phases = names_in_use(all, SECONDS);
    phases.sort_by_key(|phase| phase == "other");
    phases
}

fn names_in_use(all: &[Effort<'_>], prefix: &str) -> Vec<String> {
    let figures = all.iter().flat_map(|effort| effort.typical.statistics(prefix));
    let names: BTreeSet<_> = figures.filter(|&(_, it)| it > 0.0).map(|(name, _)| name).collect();
    names.into_iter().map(Into::into).collect()
}

impl Effort<'_> {
    /// From a run's bound at the root to the best score known.
    pub(super) fn root_gap(&self, run: &RunRecord) -> Option<f64> {
        run.root_gap(self.case.best_score?)
    }

    pub(super) fn cuts(&self, families: &[String]) -> Vec<f64> {
        self.amounts(CUTS, families)
    }

    pub(super) fn seconds(&self, phases: &[String]) -> Vec<f64> {
        self.amounts(SECONDS, phases)
    }

    fn amounts(&self, prefix: &str, names: &[String]) -> Vec<f64> {
        let amount = |name| self.typical.statistic(&format!("{prefix}{name}")).unwrap_or(0.0);
        names.iter().map(amount).collect()
    }
}
