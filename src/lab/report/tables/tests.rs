//! What each table says about made-up rows.

use super::{TextTable, by_instance, by_method, totals};
use crate::lab::report::made_up::results;
use crate::lab::report::study::Study;

fn column<'a>(table: &'a TextTable, name: &str) -> Vec<&'a str> {
    let at = table.header().iter().position(|found| found == name).unwrap();
    table.cells().map(|cells| cells[at].as_str()).collect()
}

#[test]
fn a_mean_over_some_of_the_instances_is_marked() {
    let results = results("a 1 all 10 10 1\nb 2 all 10 8 1\na 1 dp 10 10 3");
    let table = by_method(&Study::new(&results), 1.0);
    assert_eq!(column(&table, "mean excess"), ["12.50%", "0% (1 of 2)"]);
    assert_eq!(column(&table, "seconds"), ["1.00", "3.00 (1 of 2)"]);
    assert!(table.notes[1].contains("covers only k of the n instances"));
}

#[test]
fn an_instance_counts_once_in_a_mean_however_many_seeds_it_has() {
    let results = results("a 1 m 10 8 1\na 1 m 10 8 1\na 1 m 10 8 1\nb 2 m 10 10 7");
    let table = by_method(&Study::new(&results), 1.0);
    assert_eq!([column(&table, "mean excess"), column(&table, "seconds")], [["12.50%"], ["3.00"]]);
}

#[test]
fn time_outs_and_failures_count_at_the_limit_in_the_shifted_mean() {
    // With a shift of 6: the cube root of 6.75 * 16 * 16 is 12.
    let results = results("a 1 m 5 5 0.75\nb 2 m 5 4 23\nc 3 m - - 0.1 crash");
    let table = by_method(&Study::new(&results), 6.0);
    assert_eq!(column(&table, "seconds"), ["6.00"]);
    assert!(table.notes[0].contains("a shift of 6 s"));
}

#[test]
fn without_a_proven_bound_there_is_no_gap_and_no_proven_row() {
    let results = results("a 1 mine 110 - 1\nb 2 mine 117 117 1 claimed");
    let study = Study::new(&results);
    assert_eq!(column(&by_method(&study, 1.0), "mean excess"), ["-"]);
    assert_eq!(column(&totals(&study), "excess"), ["-"]);
    let instances = by_instance(&study);
    assert_eq!(column(&instances, "excess"), ["-", "-"]);
    assert!(instances.rows.iter().all(|row| row.is_unproven));
}

#[test]
fn a_contestant_sees_their_sum_beside_that_of_the_three_levels() {
    let results = results(
        "simple.in 10 exact 88 88 1\nlevel1.in 24 exact 255 255 1
         level2.in 42 exact 808 808 1\nlevel3.in 101 exact 3155 3155 1
         level1.in 24 mine 300 - 1\nlevel1.in 24 mine 290 - 1
         level2.in 42 mine 900 - 1\nlevel3.in 101 mine 3800 - 1",
    );
    let table = totals(&Study::new(&results));
    assert_eq!(column(&table, "instances"), ["levels 1 to 3", "", "all 4 of chemman", ""]);
    assert_eq!(column(&table, "total"), ["4218", "5000", "4306", "- (3 of 4)"]);
    assert_eq!(column(&table, "best seeds"), ["", "4990", "", ""]);
    assert_eq!(column(&table, "optimum"), ["4218", "4218", "4306", "4306"]);
    assert_eq!(column(&table, "excess"), ["0%", "18.54%", "0%", "-"]);
}

#[test]
fn scores_in_parts_and_lengths_have_no_total() {
    assert!(totals(&Study::new(&results("a 1 m 3/7 3/7 1\nb 2 m 3/9 3/9 1"))).rows.is_empty());
    let mut tours = results("a 1 m 7 7 1\nb 2 m 9 9 1");
    for game in ["tsplib", "table"] {
        tours.rows.iter_mut().for_each(|run| run.info.game = game.into());
        assert!(totals(&Study::new(&tours)).rows.is_empty(), "{game}");
    }
}

#[test]
fn the_excess_is_a_share_of_the_optimum_and_the_own_gap_a_share_of_the_score() {
    let results = results("a 1 exact 255 255 1 mib=31\na 1 quick 306 153 1 mib=12.4");
    let table = by_instance(&Study::new(&results));
    assert_eq!(column(&table, "excess"), ["0%", "20.00%"]);
    assert_eq!(column(&table, "gap"), ["0%", "50.00%"]);
    assert_eq!(column(&table, "MiB"), ["31", "12"]);
}

#[test]
fn no_mean_mixes_games() {
    let mut results = results("a 1 m 5 5 1\na 1 n 6 - 2\nb 2 m 5 5 7");
    results.rows[2].info.game = "tsplib".into();
    let table = by_method(&Study::new(&results), 1.0);
    assert_eq!(column(&table, "game"), ["chemman", "", "tsplib"]);
    assert_eq!(column(&table, "seconds"), ["1.00", "2.00", "7.00"]);
}
