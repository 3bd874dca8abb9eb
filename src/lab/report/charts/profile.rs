//! Performance profiles after Dolan and Moré: for the time to a proof, and for the time to the
//! best score, in which heuristics can compete. Each game has its own, as it has its own methods.

use std::collections::BTreeMap;

use super::notes::{claims, names, naming};
use crate::instance::Score;
use crate::lab::RunRecord;
use crate::lab::report::maths::median;
use crate::lab::report::plotting::{
    Axis, Body, Curve, Figure, Key, LabelledAxis, Plot, Symbol, stairs,
};
use crate::lab::report::sample::LEAST_SECONDS;
use crate::lab::report::study::{Case, Study, series_in};

/// For each series, its time over the fastest one's on each instance that it finished, rising.
type Ratios = BTreeMap<usize, Vec<f64>>;

/// When a run reached the goal: infinite if it never did, and `None` if nobody recorded it.
type Goal = fn(&Study<'_>, &Case<'_>, &RunRecord) -> Option<f64>;

const GOALS: [(&str, Goal); 2] =
    [("Time to a proof", time_to_proof), ("Time to the best score found", time_to_best)];

pub(super) fn figure(study: &Study<'_>) -> Option<Figure> {
    let games = study.games();
    let (mut plots, mut keys) =
        (Vec::new(), Vec::from_iter(claims(study).into_iter().chain(whole_runs(study))));
    let mut flat = Vec::new();
    for cases in &games {
        let game =
            if games.len() > 1 { format!(", {}", cases[0].info.game) } else { String::new() };
        for (goal, time) in GOALS {
            let mut note = |words: &str| keys.push(Key::Note(format!("{goal}{game}: {words}")));
            let Some(mut all) = ratios(cases, |case, run| time(study, case, run)) else {
                note("not drawn, as a solver did not record it");
                continue;
            };
            let never: Vec<_> = all.extract_if(.., |_, it| it.is_empty()).map(|it| it.0).collect();
            if !never.is_empty() {
                note(&format!("never reached by {}", names(study, never)));
            }
            let title = format!("{goal}{game} (n = {})", cases.len());
            if all.values().flatten().any(|&ratio| ratio > 1.0) {
                plots.push(plot(title, &all, cases.len()));
            } else if !all.is_empty() {
                note("no method that got there was slower than another");
                flat.push(plot(title, &all, cases.len()));
            }
        }
        keys.extend(absences(study, cases));
    }
    // Flat lines say nothing. They are drawn only if there is nothing else, and not on the page.
    let (compares, series) = (!plots.is_empty(), study.series.clone());
    let plots = if compares { plots } else { flat };
    (!plots.is_empty()).then_some(Figure { body: Body::Plots(plots), series, keys, compares })
}

/// A note for each series that cannot reach the top, because it did not run on every instance.
fn absences(study: &Study<'_>, cases: &[&Case<'_>]) -> Vec<Key> {
    let note = |series: usize| {
        let count = cases.iter().filter(|case| case.samples.contains_key(&series)).count();
        let (name, all) = (&study.series[series], cases.len());
        (count < all).then(|| Key::Note(format!("{name} ran on only {count} of {all} instances")))
    };
    series_in(cases).into_iter().filter_map(note).collect()
}

fn plot(title: String, all: &Ratios, instances: usize) -> Plot {
    let axis = Axis::log(all.values().flatten().map(|ratio| ratio * 1.2).chain([1.0, 2.0]));
    let share = |count: usize| 100.0 * count as f64 / instances as f64;
    let curve = |(place, (&series, ratios)): (usize, (&usize, &Vec<f64>))| {
        let within = |factor: f64| (factor, share(ratios.partition_point(|&it| it <= factor)));
        let steps = [1.0].into_iter().chain(ratios.iter().copied()).chain([axis.high()]);
        // Staggered markers show every one of several lines that lie on each other.
        let spots =
            (0..2).map(|half| (f64::from(half) + (place as f64 + 0.5) / all.len() as f64) / 2.0);
        let markers =
            spots.map(|along| (within(axis.high().powf(along)), Symbol::Filled)).collect();
        Curve { series, lines: vec![stairs(steps.map(within))], markers, ..Curve::default() }
    };
    let curves = all.iter().enumerate().map(curve).collect();
    let x = LabelledAxis::new("time over the fastest method's", "", axis);
    Plot::new(title, x, LabelledAxis::new("instances", "%", Axis::percent()), curves)
}

fn time_to_proof(_: &Study<'_>, _: &Case<'_>, row: &RunRecord) -> Option<f64> {
    Some(if row.result.is_settled_in_time() { row.result.solving_seconds() } else { f64::INFINITY })
}

fn time_to_best(study: &Study<'_>, case: &Case<'_>, row: &RunRecord) -> Option<f64> {
    // Where no route is valid, the best answer is to prove that.
    let Some(best) = case.best_score else { return time_to_proof(study, case, row) };
    if !case.has_best_score(row) {
        return Some(f64::INFINITY);
    }
    // A solver that went on to a proof had its route some unknown time before its end.
    let at_the_end = (!row.result.status.is_settled()).then(|| row.result.solving_seconds());
    recorded_time(study, row, best).or(at_the_end)
}

/// When a run that has the `best` score says that it found it.
fn recorded_time(study: &Study<'_>, row: &RunRecord, best: &Score) -> Option<f64> {
    // A trace holds only the first part of a score in parts, and always ends with the result.
    let trace = if best.parts().count() <= 1 { study.trace(row) } else { &[] };
    let end = row.result.solving_seconds();
    let first = trace.iter().find(|point| point.score == Some(best.value()) && point.seconds < end);
    row.statistic("best_route_seconds").or(first.map(|point| point.seconds))
}

/// Names the heuristics whose time to the best score is that of a whole run.
fn whole_runs(study: &Study<'_>) -> Option<Key> {
    let is_whole = |case: &Case<'_>, run: &RunRecord| {
        let best = case.best_score.filter(|_| case.has_best_score(run));
        !run.result.status.is_settled()
            && best.is_some_and(|it| recorded_time(study, run, it).is_none())
    };
    let lead = "Timed to their end, as they record no earlier time for their score:";
    naming(study, lead, |case, sample| sample.runs.iter().any(|run| is_whole(case, run)))
}

fn ratios(
    cases: &[&Case<'_>],
    time: impl Fn(&Case<'_>, &RunRecord) -> Option<f64>,
) -> Option<Ratios> {
    let mut all: Ratios = series_in(cases).into_iter().map(|it| (it, Vec::new())).collect();
    for case in cases {
        let times = case.samples.iter().map(|(&series, sample)| {
            let times: Option<Vec<_>> = sample.runs.iter().map(|run| time(case, run)).collect();
            Some((series, median(times?)?.max(LEAST_SECONDS)))
        });
        let times: Vec<_> = times.collect::<Option<_>>()?;
        let fastest = times.iter().map(|&(_, time)| time).fold(f64::INFINITY, f64::min);
        for (series, time) in times.into_iter().filter(|(_, time)| time.is_finite()) {
            all.entry(series).or_default().push(time / fastest);
        }
    }
    all.values_mut().for_each(|ratios| ratios.sort_by(f64::total_cmp));
    Some(all)
}
