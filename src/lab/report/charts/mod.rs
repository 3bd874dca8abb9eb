//! What each chart shows. `plotting` gives it a size and writes it.

mod climb;
mod gaps;
mod ladder;
mod notes;
mod profile;
mod progress;
mod rows;
pub(super) mod scatter;
mod sizes;
mod solver;
#[cfg(test)]
mod tests;
mod variants;

use super::plotting::{Figure, Symbol};
use super::sample::Sample;
use super::study::Study;

#[derive(serde::Serialize)]
pub(super) struct Chart {
    /// The name of its files.
    pub(super) name: &'static str,
    pub(super) title: &'static str,
    pub(super) caption: &'static str,
    /// Gives `None` if the results hold nothing for this chart.
    #[serde(skip)]
    pub(super) figure: fn(&Study<'_>) -> Option<Figure>,
}

/// The symbol for a sample in every chart: hollow for a time-out, and else filled.
fn mark(sample: &Sample<'_>) -> Symbol {
    if sample.timed_out() { Symbol::Hollow } else { Symbol::Filled }
}

pub(super) static ALL: [Chart; 10] = [
    Chart {
        name: "variants",
        title: "Time of each variant",
        caption: "A marker is the median solving time over the seeds, and its bar runs from the \
            least to the most. The nodes are those of the median run.",
        figure: variants::figure,
    },
    Chart {
        name: "climb",
        title: "Score and time against the climb price",
        caption: "A marker is the score of the median run, or the median solving time, at one \
            price.",
        figure: climb::figure,
    },
    Chart {
        name: "gap",
        title: "How far each method is from the optimum",
        caption: "The excess is (score - optimum) / optimum. Without a proven optimum, the best \
            bound that chemman proved in any run stands in for it. A bar is the median over the \
            seeds, and its whiskers run from the least to the most.",
        figure: gaps::figure,
    },
    Chart {
        name: "progress",
        title: "Score and bound over time",
        caption: "Each method's median run on up to six instances. The scale is linear near 0 and \
            logarithmic beyond. A score in parts is drawn by the first part that differs from the \
            best score.",
        figure: progress::figure,
    },
    Chart {
        name: "ladder",
        title: "The ladder of bounds",
        caption: "How far each bound is from the best score known. A bound at 0 proves that score \
            optimal.",
        figure: ladder::figure,
    },
    Chart {
        name: "time",
        title: "Time against size",
        caption: "A marker is the median solving time on one instance. Within a family of \
            instances, a line joins the sizes at which the method finished them all. A heuristic \
            finishes without a proof, so read its time with its gap. An outside solver's time is \
            its own, where it reports one.",
        figure: sizes::time,
    },
    Chart {
        name: "gap-by-size",
        title: "Gap against size",
        caption: "A marker is the median over the seeds on one instance, and a line joins the \
            medians of each size. Where no optimum is proven, both figures may overstate the \
            distance to it.",
        figure: sizes::gap,
    },
    Chart {
        name: "memory",
        title: "Peak memory against size",
        caption: "A marker is the median peak of a run's resident memory on one instance. A run \
            that timed out might have needed more.",
        figure: sizes::memory,
    },
    Chart {
        name: "profile",
        title: "Performance profile",
        caption: "The share of all instances of a game that a method finishes within a factor of \
            the fastest method's time, on the median over the seeds. Higher is better. What a \
            method did not run, did not finish or failed on counts against it. Times under a \
            millisecond count as one.",
        figure: profile::figure,
    },
    Chart {
        name: "statistics",
        title: "Inside the solver",
        caption: "The root gap is from the bound before any branching to the best score known. \
            Markers are medians over the seeds, and the divided bars are of the median run.",
        figure: solver::figure,
    },
];
