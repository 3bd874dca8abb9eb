//! `chemman review`, and the hints of `play`.

use assert_cmd::Command;
use predicates::prelude::PredicateBooleanExt;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{Scratch, chemman, json, outside_data};

const EXAMPLE: &str = "mazes/example1.in";
const BEST: &str = "EFFFFFFFSFFFWFFFFFFNF";
const CLIMBING: &str = "SUDEFSFEFFFF";

fn review(route: &str) -> Command {
    let mut command = chemman();
    command.args(["review", EXAMPLE, "-"]).write_stdin(route);
    command
}

fn figures(result: &Value) -> Value {
    ["score", "best_open", "optimum", "loss", "path_loss", "order_loss"]
        .map(|key| result[key].clone())
        .to_vec()
        .into()
}

#[test]
fn each_route_is_split_into_its_losses_and_they_are_added_up() {
    let scratch = Scratch::new();
    let idle = scratch.file("idle.out", format!("N{BEST}EF"));
    let result = json(review(CLIMBING).arg(EXAMPLE).arg(&idle));
    assert_eq!(figures(&result["routes"][0]), json!([26, 26, 21, 5, 1, 4]));
    assert_eq!(figures(&result["routes"][1]), json!([24, 24, 21, 3, 3, 0]));
    assert_eq!(figures(&result["total"]), json!([50, 50, 42, 8, 4, 4]));
    let coin = |coin: &Value| {
        ["row", "column", "first_move", "move", "loss"].map(|key| coin[key].as_i64().unwrap())
    };
    let coins: Vec<_> = result["routes"][1]["coins"].as_array().unwrap().iter().map(coin).collect();
    assert_eq!(coins, [[4, 6, 1, 16, 1], [3, 2, 17, 24, 2]]);
    review(CLIMBING)
        .arg(EXAMPLE)
        .arg(idle)
        .assert()
        .success()
        .stdout(contains("total").and(contains("1 to 5")));
}

#[test]
fn only_a_hint_names_a_better_step() {
    assert_eq!(json(&mut review(CLIMBING))["routes"][0]["hint"], Value::Null);
    review(CLIMBING).assert().stdout(contains("Hint").not().and(contains("FF").not()));
    for (route, hint) in [
        (
            CLIMBING,
            "From the start, go to the coin at row 4, column 6 instead of the one at row 3, column 2.",
        ),
        (
            "NEFFFFFFFSFFFWFF",
            "From the start, the coin at row 4, column 6 is right, but there is a better way",
        ),
        ("EFF", "After move 3, go to the coin at row 4, column 6."),
        (&format!("{BEST}S"), "After move 21, stop"),
        (BEST, "No move loses anything."),
    ] {
        review(route).arg("--hint").assert().success().stdout(contains(hint));
    }
}

#[test]
fn an_unfinished_route_has_the_best_score_that_is_still_open() {
    let result = json(&mut review("SU"));
    assert_eq!(figures(&result["routes"][0]), json!([9, 26, 21, 5, 5, 0]));
    assert_eq!(result["routes"][0]["tail"]["loss"], 5);
    review("SU").assert().success().stdout(contains("the best score still open is 26"));
    assert_eq!(json(review("SU").args(["--climb", "1"]))["routes"][0]["loss"], 0);
}

#[test]
fn an_illegal_route_is_named_and_the_others_are_reviewed() {
    let scratch = Scratch::new();
    let mut command = review("SF");
    command.arg(EXAMPLE).arg(scratch.file("best.out", BEST));
    command.assert().code(1).stdout(contains("Illegal move 2 (F)").and(contains("No move loses")));
    let result = json(&mut command);
    assert_eq!(
        [&result["routes"][0]["loss"], &result["routes"][1]["loss"], &result["total"]],
        [&json!(null), &json!(0), &json!(null)]
    );
}

#[test]
fn bad_arguments_are_refused() {
    review(BEST).arg(EXAMPLE).assert().code(2).stderr(contains("example1.in has no route"));
    review(BEST).args([EXAMPLE, "-"]).assert().code(2).stderr(contains("only one file"));
    review("EF7").assert().code(2).stderr(contains("line 1, column 3"));
    chemman()
        .args(["review", "mazes/example.tsp", "-"])
        .assert()
        .code(2)
        .stderr(contains("only for chemman"));
    let picture = ["view", EXAMPLE, "-", "--review", "--out", "none.png"];
    chemman().args(picture).assert().code(2).stderr(contains(".html"));
}

#[test]
fn under_a_time_limit_a_figure_that_is_only_bounded_says_so() {
    let route = json(review(CLIMBING).args(["--time-limit", "0"]))["routes"][0].take();
    assert_eq!(
        [&route["exact"], &route["optimum"], &route["path_loss"]],
        [&json!(false), &json!(null), &json!(1)]
    );
    let [least, most] = [0, 1].map(|end| route["optimum_bounds"][end].as_i64().unwrap());
    assert!((least..=most).contains(&21));
    review(CLIMBING)
        .args(["--time-limit", "0"])
        .assert()
        .success()
        .stdout(contains("only known within"));
}

#[test]
fn play_gives_hints_in_chem_man() {
    let run = chemman().args(["play", EXAMPLE]).write_stdin("hint\nSUD\nhint\n").assert();
    run.stdout(
        contains("row 4, column 6. The best score still open is 21.")
            .and(contains("row 3, column 2. The best score still open is 26.")),
    );
    let other = chemman().args(["play", "mazes/ton/small.ton"]).write_stdin("hint\n").assert();
    other.success().stdout(contains("only for chemman"));
}

#[test]
#[ignore = "needs the official mazes in CHEMMAN_DATA"]
fn the_three_levels_stand_beside_4218() {
    let (scratch, mut command) = (Scratch::new(), chemman());
    command.arg("review");
    for level in ["level1", "level2", "level3"] {
        let (maze, route) =
            (outside_data(&format!("chem-man/mazes/{level}.in")), scratch.path(level));
        chemman()
            .arg("solve")
            .arg(&maze)
            .args(["--method", "nearest", "--out"])
            .arg(&route)
            .assert()
            .success();
        command.arg(maze).arg(route);
    }
    let result = json(&mut command);
    assert_eq!(result["total"]["optimum"], 4218);
    for route in result["routes"].as_array().unwrap() {
        let losses =
            route["coins"].as_array().unwrap().iter().map(|coin| coin["loss"].as_i64().unwrap());
        assert_eq!(route["loss"], losses.sum::<i64>());
    }
}

#[test]
fn a_spec_can_keep_the_routes_out_of_its_folder() {
    let scratch = Scratch::new();
    scratch.file("maze.in", "s..c");
    let spec = scratch
        .file("spec.toml", "routes = false\ninstances = ['maze.in']\nmethods = ['branch-cut']");
    chemman().arg("run").arg(spec).arg("--out").arg(scratch.path("out")).assert().success();
    let rows = crate::support::csv_rows(&scratch.path("out/runs.csv"));
    assert_eq!([&rows[0]["score"], &rows[0]["route_file"]], ["4", ""]);
    assert_eq!(glob::glob(scratch.path("out/**/*.out").to_str().unwrap()).unwrap().count(), 0);
}
