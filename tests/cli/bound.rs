//! `chemman bound`.

use predicates::str::{contains, is_match};
use serde_json::Value;

use crate::mazes::{generated, piped, solved, text_of};
use crate::support::{Scratch, json};

/// The value of each rung, once its name and time are checked.
fn rungs(result: &Value) -> [Option<i64>; 8] {
    let names = [
        "spanning-tree",
        "assignment",
        "mtz-lp",
        "lifted-mtz-lp",
        "flow-lp",
        "subtour-lp",
        "root",
        "best",
    ];
    assert_eq!(result["bounds"].as_array().unwrap().len(), names.len());
    std::array::from_fn(|at| {
        let rung = &result["bounds"][at];
        assert_eq!(rung["name"], names[at]);
        assert!(rung["seconds"].is_f64());
        rung.get("value").unwrap().as_i64()
    })
}

#[test]
fn the_ladder_rises_to_the_optimum() {
    let kinds = ["corridors", "open", "rooms", "arcade"];
    let mazes = kinds.map(|kind| generated(&format!("--kind {kind} --coins 13")));
    for maze in mazes.iter().map(String::as_str).chain(["s", "sc", "csc"]) {
        let [tree, assignment, mtz, lifted, flow, lp, root, best] =
            rungs(&json(&mut piped("bound -", maze))).map(|value| value.expect(maze));
        assert!([assignment, mtz, flow, lp, root, best].is_sorted(), "{maze}");
        assert!(tree.max(lifted) <= lp, "{maze}");
        assert_eq!(best, solved(maze, "--method dp").0, "{maze}");
    }
}

#[test]
fn the_text_is_a_table_with_a_dash_for_what_did_not_finish() {
    let table = r"^bound +value +seconds\n(\S+ +- +[0-9.]+\n){7}best +[1-9]\d* +[0-9.]+\n$";
    let run = piped("bound mazes/rooms.in --time-limit 0", "").assert();
    run.success().stdout(is_match(table).unwrap());
}

#[test]
fn at_a_time_limit_every_rung_is_true_and_the_last_has_a_proof() {
    let (scratch, maze) = (Scratch::new(), text_of("mazes/benchmark/arcade-213.in"));
    let proof = scratch.path("proof");
    for limit in [0.0, 0.05, 0.5] {
        let mut command = piped(&format!("bound - --time-limit {limit} --proof"), &maze);
        let rungs = rungs(&json(command.arg(&proof)));
        assert!(rungs.iter().flatten().all(|&bound| bound <= 327), "{rungs:?}");
        let verdict = json(piped("verify -", &maze).arg(&proof));
        assert_eq!(verdict["verified"], true);
        assert_eq!(verdict["bound"], rungs[7].unwrap());
    }
}

#[test]
fn a_game_without_stops_is_sent_to_solve() {
    piped("bound mazes/ton/small.ton", "").assert().code(2).stderr(contains("`solve` is exact"));
}

#[test]
fn several_mazes_get_a_ladder_each_in_their_order_and_a_total() {
    let both = "bound mazes/rooms.in mazes/example1.in";
    let result = json(&mut piped(both, ""));
    assert_eq!([0, 1].map(|at| rungs(&result["instances"][at])[7]), [Some(196), Some(21)]);
    assert_eq!(result["total"], 217);
    let text = is_match(r"(?s)^rooms.in\n.*\nexample1.in\n.*\ntotal +217\n$").unwrap();
    piped(both, "").assert().success().stdout(text);
    assert!(json(&mut piped(&format!("{both} mazes/nine.tsp"), ""))["total"].is_null());
    piped(&format!("{both} --proof x"), "").assert().code(2).stderr(contains("--proof"));
}
