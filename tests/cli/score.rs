//! `chemman score`.

use predicates::str::{contains, is_match};

use crate::support::{Scratch, chemman, csv_rows, json, repository};

#[test]
fn every_verdict_and_score_is_the_official_viewers() {
    let folder = repository("tests/route-verdicts");
    let rows = csv_rows(&folder.join("verdicts.csv"));
    assert_eq!(rows.len(), 30);
    for row in rows {
        let mut command = chemman();
        command
            .arg("score")
            .arg(folder.join(&row["maze"]))
            .arg("-")
            .write_stdin(row["route"].as_str());
        let result = json(&mut command);
        assert_eq!(result["verdict"], row["verdict"], "{row:?}");
        assert_eq!(result["score"].to_string(), row["score"], "{row:?}");
        command.assert().code(i32::from(row["verdict"] != "valid"));
    }
}

fn score(route: impl Into<Vec<u8>>) -> assert_cmd::assert::Assert {
    chemman().args(["score", "mazes/example1.in", "-"]).write_stdin(route).assert()
}

#[test]
fn the_first_illegal_move_is_named_with_its_tile_and_reason() {
    score("EFFSFU").code(1).stdout(contains("move 5 (F) at row 1, column 3: a wall is ahead"));
}

#[test]
fn the_coins_left_are_named() {
    score("EF").code(1).stdout(contains("2 coins left: row 3, column 2; row 4, column 6"));
}

#[test]
fn what_the_official_viewer_refuses_is_read_with_a_warning() {
    score("EFFFFFFFSFFFWFFFFFFNF\r\n").success().stderr("");
    score("EFFFFFFF\nSFFFWFFFFFFNF").success().stderr(contains("white space"));
    score("\u{feff}EFFFFFFFSFFFWFFFFFFNF").success().stderr(contains("byte-order mark"));
}

#[test]
fn a_letter_that_is_no_move_is_bad_input() {
    let scratch = Scratch::new();
    let route = scratch.file("mine.out", "EF\n 21");
    let run = chemman().args(["score", "mazes/example1.in"]).arg(route).assert();
    run.code(2).stderr(contains("mine.out: line 2, column 2: unknown move '2'"));
}

#[test]
fn several_routes_are_added_up_if_all_are_valid() {
    let scratch = Scratch::new();
    let best = scratch.file("best.out", "EFFFFFFFSFFFWFFFFFFNF");
    let both = |second: &str| {
        let mut command = chemman();
        command.args(["score", "mazes/example1.in"]).arg(&best);
        command.args(["mazes/example2.in", "-"]).write_stdin(second);
        command
    };
    let result = json(&mut both("SUDFEFFFFFF"));
    assert_eq!([&result["routes"][1]["score"], &result["total"]], [25, 46]);
    both("SUDFEFFFFFF").assert().success().stdout(is_match(r"total +46\n$").unwrap());
    assert!(json(&mut both("S"))["total"].is_null());
    both("S").assert().code(1).stdout(is_match("standard input: .* left").unwrap());
    both("S").arg("mazes/rooms.in").assert().code(2).stderr(contains("rooms.in has no route"));
}
