//! What each chart says about made-up rows.

use super::{ALL, gaps, profile, progress, sizes};
use crate::lab::RungRecord;
use crate::lab::report::made_up::{results, trace};
use crate::lab::report::plotting::{
    Body, Curve, Figure, Key, Plot, StripColumn, Strips, Stroke, Symbol,
};
use crate::lab::report::study::Study;

fn plots(figure: &Figure) -> &[Plot] {
    let Body::Plots(plots) = &figure.body else { panic!("it has strips") };
    plots
}

fn strips(figure: &Figure) -> &Strips {
    let Body::Strips(strips) = &figure.body else { panic!("it has plots") };
    strips
}

fn curve(plot: &Plot, series: usize, stroke: Stroke) -> &Curve {
    plot.curves.iter().find(|curve| (curve.series, curve.stroke) == (series, stroke)).unwrap()
}

fn end(curve: &Curve) -> (f64, f64) {
    *curve.lines[0].last().unwrap()
}

fn has_note(figure: &Figure, words: &str) -> bool {
    figure.keys.iter().any(|key| matches!(key, Key::Note(note) if note.contains(words)))
}

/// The values of each dot in one column of the first strip.
fn dots(figure: &Figure, column: usize) -> Vec<Vec<f64>> {
    strips(figure).strips[0].dots(column).map(|dot| dot.values.clone()).collect()
}

#[test]
fn a_profile_counts_the_instances_that_a_method_did_not_run() {
    let results = results(
        "a 1 all 5 5 2\nb 2 all 5 5 2\nc 3 all 5 5 2\nd 4 all 6 5 10
         a 1 dp 5 5 1",
    );
    let figure = profile::figure(&Study::new(&results)).unwrap();
    let [all, dp] = [0, 1].map(|series| curve(&plots(&figure)[0], series, Stroke::Solid));
    assert_eq!((all.lines[0][0], end(all).1), ((1.0, 50.0), 75.0));
    assert!(all.lines[0].contains(&(2.0, 75.0)));
    assert!(dp.points().all(|(_, share)| share == 25.0));
    assert!(has_note(&figure, "dp ran on only 1 of 4 instances"));
}

#[test]
fn a_profile_takes_the_recorded_time_to_the_best_score_or_is_left_out() {
    let ours = "a 1 ours 5 5 4 best_route_seconds=1\na 1 theirs 5 5 8 claimed";
    let mut results = results(ours);
    trace(&mut results, 1, &[(8.0, 5, 5)]);
    let figure = profile::figure(&Study::new(&results)).unwrap();
    assert!(matches!(plots(&figure), [only] if only.title.starts_with("Time to a proof")));
    assert!(has_note(&figure, "best score found: not drawn"));
    trace(&mut results, 1, &[(3.0, 5, 4)]);
    let figure = profile::figure(&Study::new(&results)).unwrap();
    assert!(curve(&plots(&figure)[1], 1, Stroke::Solid).lines[0].contains(&(3.0, 100.0)));
}

#[test]
fn a_profile_of_flat_lines_is_not_on_the_page() {
    let exact = "a 1 exact 5 5 2 best_route_seconds=1\nb 2 exact 5 5 2 best_route_seconds=1";
    let worse = results(&format!("{exact}\na 1 quick 6 - 1\nb 2 quick 6 - 1"));
    assert!(!profile::figure(&Study::new(&worse)).unwrap().compares);
    let as_good = results(&format!("{exact}\na 1 quick 5 - 0.5\nb 2 quick 6 - 1"));
    let figure = profile::figure(&Study::new(&as_good)).unwrap();
    assert!(matches!(plots(&figure), [only] if only.title.starts_with("Time to the best")));
    assert!(has_note(&figure, "Time to a proof: never reached by quick"));
    assert!(has_note(&figure, "no earlier time for their score: quick"));
}

#[test]
fn the_gap_chart_has_bars_of_the_excess_on_one_unbroken_axis() {
    let results = results("a 1 exact 255 255 1\na 1 greedy 306 - 1\na 1 good 256 - 1");
    let figure = gaps::figure(&Study::new(&results)).unwrap();
    assert_eq!(dots(&figure, 0), [[20.0], [1.0 / 255.0 * 100.0]]);
    let Strips { heading, columns, strips, .. } = strips(&figure);
    let [column @ StripColumn::Bars(_)] = &columns[..] else { panic!("it has one column of bars") };
    assert_eq!(column.title(), "excess over the optimum (%)");
    assert_eq!(column.axis().unwrap().break_at(), None);
    assert_eq!(heading, "At the optimum in every run: exact");
    assert_eq!(strips[0].lines[0].note, "306 against 255");
}

#[test]
fn the_gap_chart_counts_the_instances_on_which_only_optimal_methods_ran() {
    let results = results("a 1 exact 5 5 1\nb 2 exact 5 5 1\na 1 greedy 6 - 1");
    assert!(has_note(&gaps::figure(&Study::new(&results)).unwrap(), "Shown: 1 of 2 instances"));
}

#[test]
fn the_gap_chart_shows_the_gap_that_a_stopped_search_had_left() {
    let results = results("a 1 exact 100 100 1\na 1 mip 100 82 10\na 1 greedy 125 - 1");
    let figure = gaps::figure(&Study::new(&results)).unwrap();
    assert_eq!(dots(&figure, 0), [[0.0], [25.0]]);
    assert_eq!((dots(&figure, 1), strips(&figure).columns.len()), (vec![vec![18.0], vec![]], 2));
}

#[test]
fn without_a_proven_bound_no_chart_has_a_distance_to_the_optimum() {
    let mut results = results("a 1 mine 110 110 1 claimed\na 1 other 120 - 1");
    trace(&mut results, 0, &[(1.0, 110, 110)]);
    let study = Study::new(&results);
    let figure = gaps::figure(&study).unwrap();
    assert!(dots(&figure, 0).iter().all(Vec::is_empty));
    assert!(has_note(&figure, "no proven bound") && has_note(&figure, "the bounds of mine"));
    assert_eq!(plots(&progress::figure(&study).unwrap())[0].title, "a: unproven best 110");
}

#[test]
fn many_instances_without_a_gap_share_a_strip() {
    let closed: String = (0..30).map(|number| format!("closed{number} 1 m 5 5 1\n")).collect();
    let results = results(&format!("{closed}open 2 m 10 9 10"));
    let figure = gaps::figure(&Study::new(&results)).unwrap();
    let labels: Vec<_> = strips(&figure).strips.iter().map(|strip| &strip.label).collect();
    assert_eq!(labels, ["open †", "30 other instances"]);
}

const TWO_FAMILIES: &str = "
    open-10.in 10 m 5 5 1\nopen-20.in 20 m 5 5 2\nopen-40.in 40 m 5 5 4\nopen-80.in 80 m 10 9 10
    rooms-15.in 15 m 5 5 3\nrooms-30.in 30 m 5 5 6\nrooms-60.in 60 m - - 7 crash
    level1.in 12 m 5 5 1\nlevel2.in 24 m 5 5 1";

#[test]
fn each_family_has_a_line_of_times_that_ends_at_its_last_finished_size() {
    let results = results(TWO_FAMILIES);
    let figure = sizes::time(&Study::new(&results)).unwrap();
    let [open, rooms, other] = plots(&figure) else { panic!("there are two families") };
    assert_eq!([&open.title, &rooms.title, &other.title], ["open", "rooms", "other instances"]);
    assert_eq!(open.curves[0].lines, [[(10.0, 1.0), (20.0, 2.0), (40.0, 4.0)]]);
    assert_eq!(open.curves[0].markers[3], ((80.0, 10.0), Symbol::Hollow));
    assert_eq!(rooms.curves[0].lines, [[(15.0, 3.0), (30.0, 6.0)]]);
    assert_eq!(rooms.curves[0].markers[2], ((60.0, 7.0), Symbol::Cross));
    assert!(other.curves[0].lines.is_empty());
}

#[test]
fn gap_and_memory_are_charted_against_size_also_where_time_ran_out() {
    let mut results = results(TWO_FAMILIES);
    for run in &mut results.rows {
        run.result.peak_memory_mib = Some(run.info.size as f64 * 3.0);
    }
    let study = Study::new(&results);
    let (gap, memory) = (sizes::gap(&study).unwrap(), sizes::memory(&study).unwrap());
    for (stroke, percent) in [(Stroke::Solid, 1.0 / 9.0 * 100.0), (Stroke::Dashed, 10.0)] {
        assert_eq!(end(curve(&plots(&gap)[0], 0, stroke)), (80.0, percent));
    }
    assert_eq!(end(&plots(&memory)[0].curves[0]), (80.0, 240.0));
    assert_eq!(plots(&memory)[1].curves[0].markers[2], ((60.0, 180.0), Symbol::Cross));
}

#[test]
fn instances_of_no_family_are_points_in_every_chart_against_size() {
    let mut results = results(TWO_FAMILIES);
    results.rows.iter_mut().for_each(|run| run.result.peak_memory_mib = Some(9.0));
    let study = Study::new(&results);
    for chart in [sizes::time, sizes::gap, sizes::memory] {
        let figure = chart(&study).unwrap();
        let sizes = curve(&plots(&figure)[2], 0, Stroke::Solid).points().map(|point| point.0);
        assert_eq!(Vec::from_iter(sizes), [12.0, 24.0]);
    }
    assert!(!has_note(&sizes::memory(&study).unwrap(), "Shown"));
}

#[test]
fn a_chart_that_leaves_instances_out_says_so() {
    let row = |at| format!("m{} {at} v 6 5 1 nodes=2 root_bound=4 mib=9\n", at / 2);
    let mut results = results(&(0..100).map(row).collect::<String>());
    for (at, run) in results.rows.iter_mut().enumerate() {
        (run.info.hash, run.info.climb) = (at.to_string(), Some(at as u32 % 2 + 1));
        run.base_method = "branch-cut".into();
    }
    (0..100).for_each(|row| trace(&mut results, row, &[(0.5, 7, 4)]));
    let info = results.rows[0].info.clone();
    results.ladder.push(RungRecord {
        info,
        rung: "root".into(),
        bound: Some(4),
        ..Default::default()
    });
    let study = Study::new(&results);
    let shown = ALL.iter().map(|chart| {
        let keys = (chart.figure)(&study).unwrap().keys;
        keys.iter().find_map(|key| match key {
            Key::Note(note) => note.strip_prefix("Shown: ")?.split_once(" of 100")?.0.parse().ok(),
            _ => None,
        })
    });
    // Only the gap chart and the profile have them all.
    let expected = [40, 12, 100, 6, 1, 99, 99, 99, 100, 40];
    assert_eq!(Vec::from_iter(shown.map(|count| count.unwrap_or(100))), expected);
}

#[test]
fn a_marker_is_hollow_in_every_chart_or_in_none() {
    for (second_seed, mark) in [("5 5 2", Symbol::Filled), ("5 4 10", Symbol::Hollow)] {
        let mut results = results(&format!("a 1 m 5 5 1\na 1 m {second_seed}\na 1 m 5 4 10"));
        trace(&mut results, 1, &[(0.5, 6, 3)]);
        let study = Study::new(&results);
        for figure in [sizes::time(&study).unwrap(), progress::figure(&study).unwrap()] {
            assert_eq!(plots(&figure)[0].curves[0].markers[0].1, mark);
        }
        let gaps = gaps::figure(&study).unwrap();
        assert!(strips(&gaps).strips[0].dots(0).all(|it| it.is_hollow == (mark == Symbol::Hollow)));
    }
}

#[test]
fn progress_shows_a_bound_that_never_rose() {
    let mut results = results("a 1 mip 100 80 10");
    trace(&mut results, 0, &[(0.1, 110, 80), (10.0, 100, 80)]);
    let figure = progress::figure(&Study::new(&results)).unwrap();
    let bound = curve(&plots(&figure)[0], 0, Stroke::Dashed);
    assert_eq!((bound.lines[0][0], end(bound)), ((0.1, -20.0), (10.0, -20.0)));
}

#[test]
fn progress_draws_a_score_in_parts_by_the_first_that_differs() {
    let mut results = results("a 1 exact 3/100 3/100 1\na 1 bfs 3/125 - 2\na 1 worse 6/50 - 3");
    trace(&mut results, 1, &[(1.0, 3, 0), (2.0, 3, 0)]);
    let figure = progress::figure(&Study::new(&results)).unwrap();
    let [exact, bfs, worse] = [0, 1, 2].map(|it| curve(&plots(&figure)[0], it, Stroke::Solid));
    assert_eq!([exact, bfs, worse].map(|curve| end(curve).1.round()), [0.0, 25.0, 100.0]);
    assert!(bfs.points().all(|(_, percent)| percent == 25.0));
    assert_eq!([&bfs.remark, &worse.remark], ["white 125", "black 6"]);
}

#[test]
fn one_proven_run_has_nothing_to_compare() {
    let mut results = results("a 1 m 5 5 1");
    trace(&mut results, 0, &[(1.0, 5, 5)]);
    let study = Study::new(&results);
    let figures: Vec<_> = ALL.iter().filter_map(|chart| (chart.figure)(&study)).collect();
    assert!(figures.len() == 5 && figures.iter().all(|figure| !figure.compares));
}
