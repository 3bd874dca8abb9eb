//! Time, gap and memory against the size of the instance, with a plot for each family.

use std::collections::{BTreeMap, BTreeSet};

use super::mark;
use super::notes::{claims, selection, without_proof};
use crate::lab::report::maths::median;
use crate::lab::report::plotting::{
    Axis, Body, Curve, Figure, Key, LabelledAxis, Plot, Stroke, Symbol,
};
use crate::lab::report::sample::Sample;
use crate::lab::report::study::{Case, Study, series_in};
use crate::lab::{InstanceInfo, RunResult};

/// Fewer sizes than this show no trend.
const MIN_SIZES: usize = 3;
/// With more sizes than this, a line through the medians would be noise.
const MAX_JOINED_SIZES: usize = 24;
const MAX_FAMILIES: usize = 12;
const SHORTEST: f64 = 1e-5;

/// The instances of one plot, by rising size.
struct Group<'a> {
    title: String,
    cases: Vec<&'a Case<'a>>,
    /// Whether they are alike but for their size, so that a line may join them.
    is_family: bool,
}

/// What is drawn of one series on one instance.
#[derive(Clone, Copy)]
struct Quantity {
    stroke: Stroke,
    value: fn(&Case<'_>, &Sample<'_>) -> Option<f64>,
    /// Whether a line may lead to it.
    is_joined: fn(&Sample<'_>) -> bool,
}

pub(super) fn time(study: &Study<'_>) -> Option<Figure> {
    let seconds = Quantity {
        stroke: Stroke::Solid,
        value: |_, sample| {
            let failures = sample.results().filter(|result| result.status.is_failure());
            Some(sample.seconds().or(median(failures.map(|it| it.seconds)))?.max(SHORTEST))
        },
        is_joined: |sample| sample.is_finished(),
    };
    let groups = groups(study);
    let mut plots =
        plots(&groups, &[seconds], |all| LabelledAxis::new("time", "s", Axis::log(all)));
    for (plot, group) in plots.iter_mut().zip(&groups) {
        let stopped = group.cases.iter().flat_map(|it| it.rows()).filter(|it| it.result.timed_out);
        let limits: BTreeSet<_> = stopped.map(|row| row.limits.seconds.to_bits()).collect();
        let within = limits.into_iter().map(f64::from_bits).filter(|&it| it <= plot.y.axis.high());
        plot.guides = within.map(|it| (Stroke::Dashed, [(0.0, it), (f64::INFINITY, it)])).collect();
    }
    let has_limit = plots.iter().any(|plot| !plot.guides.is_empty());
    let mut keys = Vec::from_iter(has_limit.then_some(Key::Dashed("time limit")));
    keys.extend(without_proof(study));
    figure(study, plots, keys, &[seconds], "a time")
}

pub(super) fn gap(study: &Study<'_>) -> Option<Figure> {
    let to_best = Quantity {
        stroke: Stroke::Solid,
        value: |case, sample| {
            Some(median(sample.runs.iter().filter_map(|it| case.excess(it)))? * 100.0)
        },
        is_joined: |_| true,
    };
    let own = Quantity {
        stroke: Stroke::Dashed,
        value: |_, sample| Some(median(sample.results().filter_map(RunResult::gap))? * 100.0),
        ..to_best
    };
    let ruler = |all| LabelledAxis::new("excess or gap", "%", Axis::with_zero(all));
    let plots = plots(&groups(study), &[to_best, own], ruler);
    let has_gap =
        plots.iter().flat_map(|it| &it.curves).flat_map(Curve::points).any(|it| it.1 > 0.0);
    let mut keys = vec![
        Key::Solid("excess over the best proven bound"),
        Key::Dashed("gap to its own bound, with small markers"),
    ];
    keys.extend(claims(study));
    Some(Figure { compares: has_gap, ..figure(study, plots, keys, &[to_best, own], "a gap")? })
}

pub(super) fn memory(study: &Study<'_>) -> Option<Figure> {
    let peak = Quantity {
        stroke: Stroke::Solid,
        value: |_, sample| sample.memory_mib(),
        is_joined: |sample| sample.worked().next().is_some(),
    };
    let ruler = |all| LabelledAxis::new("memory", "MiB", Axis::log(all));
    figure(study, plots(&groups(study), &[peak], ruler), Vec::new(), &[peak], "a known memory")
}

/// `needs` names the quantities, for a note on the instances that lack them.
fn figure(
    study: &Study<'_>,
    mut plots: Vec<Plot>,
    mut keys: Vec<Key>,
    quantities: &[Quantity],
    needs: &str,
) -> Option<Figure> {
    let is_drawn = |case: &&Case<'_>| {
        case.samples.values().any(|it| quantities.iter().any(|by| (by.value)(case, it).is_some()))
    };
    let which = format!("those with {needs} and a size above 0");
    keys.extend(selection(study, sized(study).filter(is_drawn).count(), &which));
    plots.retain(|plot| !plot.curves.is_empty());
    let markers = |plot: &Plot| plot.curves.iter().map(|curve| curve.markers.len()).sum::<usize>();
    let (compares, series) = (plots.iter().any(|plot| markers(plot) > 1), study.series.clone());
    (!plots.is_empty()).then_some(Figure { body: Body::Plots(plots), series, keys, compares })
}

/// What stands before `-` and a digit in the name, as `rooms` in `rooms-40-s1.in`.
fn family(info: &InstanceInfo) -> Option<String> {
    let is_number = |&at: &usize| info.name[at + 1..].starts_with(|it: char| it.is_ascii_digit());
    let end = info.name.match_indices('-').map(|(at, _)| at).find(is_number)?;
    let climb = info.unusual_climb().map(|price| format!(", climb {price}")).unwrap_or_default();
    Some(format!("{}{climb}", &info.name[..end]))
}

fn sized<'a>(study: &'a Study<'_>) -> impl Iterator<Item = &'a Case<'a>> {
    // A logarithmic axis has no place for a size of 0.
    study.cases.iter().filter(|case| case.info.size > 0 && !case.samples.is_empty())
}

fn families<'a>(study: &'a Study<'_>) -> Vec<Group<'a>> {
    let mut all = BTreeMap::<_, Vec<_>>::new();
    for case in sized(study) {
        if let Some(name) = family(case.info) {
            all.entry((&case.info.game, name)).or_default().push(case);
        }
    }
    all.retain(|_, cases| cases.chunk_by(|a, b| a.info.size == b.info.size).count() >= MIN_SIZES);
    let group = |((_, title), cases)| Group { title, cases, is_family: true };
    all.into_iter().take(MAX_FAMILIES).map(group).collect()
}

/// The families, and for each game the instances that are in none.
fn groups<'a>(study: &'a Study<'_>) -> Vec<Group<'a>> {
    let mut groups = families(study);
    let taken: BTreeSet<_> = groups.iter().flat_map(|it| &it.cases).map(|it| &it.label).collect();
    let rest: Vec<_> = sized(study).filter(|case| !taken.contains(&case.label)).collect();
    for cases in rest.chunk_by(|a, b| a.info.game == b.info.game) {
        let has_family = groups.iter().any(|it| it.cases[0].info.game == cases[0].info.game);
        let is_swept = cases.iter().any(|case| case.info.climb != cases[0].info.climb);
        let title = format!(
            "{} instances{}",
            if has_family { "other" } else { "all" },
            if is_swept { ", at several climb prices" } else { "" }
        );
        groups.push(Group { title, cases: cases.into(), is_family: false });
    }
    groups.sort_by_key(|group| &group.cases[0].info.game);
    groups
}

/// A plot for each group. Those of one game have the same axes.
fn plots(
    groups: &[Group<'_>],
    quantities: &[Quantity],
    y: impl Fn(Vec<f64>) -> LabelledAxis,
) -> Vec<Plot> {
    let games: Vec<_> =
        groups.chunk_by(|a, b| a.cases[0].info.game == b.cases[0].info.game).collect();
    let mut plots = Vec::new();
    for groups in &games {
        let info = groups[0].cases[0].info;
        let of_group =
            |group| quantities.iter().flat_map(|&it| curves(group, it)).collect::<Vec<_>>();
        let all: Vec<_> = groups.iter().map(of_group).collect();
        let (sizes, values): (Vec<_>, Vec<_>) =
            all.iter().flatten().flat_map(Curve::points).unzip();
        let (x, y) = (LabelledAxis::new(&info.unit, "", Axis::log(sizes)), y(values));
        let game = if games.len() > 1 { format!("{}: ", info.game) } else { String::new() };
        plots.extend(groups.iter().zip(all).map(|(group, curves)| {
            Plot::new(format!("{game}{}", group.title), x.clone(), y.clone(), curves)
        }));
    }
    plots
}

fn curves(group: &Group<'_>, quantity: Quantity) -> Vec<Curve> {
    let sizes: Vec<_> = group.cases.chunk_by(|a, b| a.info.size == b.info.size).collect();
    let curve = |series: usize| {
        let mut curve = Curve { series, stroke: quantity.stroke, ..Curve::default() };
        let mut joints = Vec::new();
        for cases in &sizes {
            let (size, mut values, mut is_joined) = (cases[0].info.size as f64, Vec::new(), true);
            for (case, sample) in cases.iter().filter_map(|it| Some((it, it.samples.get(&series)?)))
            {
                let value = (quantity.value)(case, sample);
                let mark =
                    if sample.worked().next().is_none() { Symbol::Cross } else { mark(sample) };
                curve.markers.extend(value.map(|value| ((size, value), mark)));
                values.extend(value);
                is_joined &= value.is_some() && (quantity.is_joined)(sample);
            }
            joints.push(median(values).filter(|_| is_joined).map(|middle| (size, middle)));
        }
        if group.is_family && sizes.len() <= MAX_JOINED_SIZES {
            let lines = joints.split(Option::is_none).filter(|line| line.len() > 1);
            curve.lines = lines.map(|line| line.iter().flatten().copied().collect()).collect();
        }
        curve
    };
    series_in(&group.cases).into_iter().map(curve).filter(|it| !it.markers.is_empty()).collect()
}
