//! Settings, limits beside that of time, statistics and the log.

use assert_cmd::Command;
use predicates::str::{contains, is_match};
use serde_json::Value;

use crate::support::{Scratch, chemman, json};

/// A maze whose proof needs branching, unless there are combs.
const MAZE: &str = "tests/released/c8b05f6/proofs/branches.in";
const ROOT_ALONE: &str = "--node-limit 1 --set cuts.comb=false";

fn run(command: &str, flags: &str) -> Command {
    let mut run = chemman();
    run.args([command, MAZE, "--threads", "1"]).args(flags.split_whitespace());
    run
}

fn sum(group: &Value) -> f64 {
    group.as_object().unwrap().values().map(|figure| figure.as_f64().unwrap()).sum()
}

#[test]
fn the_statistics_add_up_and_a_setting_changes_them_but_not_the_optimum() {
    let usual = json(&mut run("solve", ""));
    let plain = json(&mut run("solve", "--set cuts.comb=false --set order=depth-first"));
    for result in [&usual, &plain] {
        let stats = &result["stats"];
        assert_eq!(result["termination"], "proven");
        assert_eq!(sum(&stats["cuts"]), result["cuts"].as_f64().unwrap());
        assert!((sum(&stats["seconds"]) - result["seconds"].as_f64().unwrap()).abs() < 1e-3);
        assert!(stats["root_bound"].as_i64().unwrap() <= result["bound"].as_i64().unwrap());
    }
    assert_eq!(usual["score"], plain["score"]);
    assert_ne!(usual["stats"]["cuts"]["comb"], 0);
    assert_eq!(plain["stats"]["cuts"]["comb"], 0);
}

#[test]
fn a_run_that_stops_short_says_why() {
    for (flags, termination, text) in [
        (ROOT_ALONE, "node-limit", "feasible (stopped early, at the node limit)\n"),
        ("--gap 0.2", "gap-limit", "feasible (stopped early, at the gap limit)\n"),
        ("--time-limit 0", "time-limit", "feasible (stopped early, at the time limit)\n"),
        ("--method nearest", "finished", "feasible\n"),
    ] {
        assert_eq!(json(&mut run("solve", flags))["termination"], termination);
        run("solve", flags).assert().success().stdout(contains(text)).stderr("");
    }
    assert!(json(&mut run("solve", "--gap 0.2"))["gap"].as_f64().unwrap() <= 0.2);
    assert_eq!(json(&mut run("solve", ROOT_ALONE))["nodes"], 1);
}

#[test]
fn a_gap_that_looks_like_a_percentage_gets_a_warning() {
    let warning = "warning: --gap 5 means 500%; for 5% give 0.05\n";
    run("solve", "--gap 5").assert().success().stderr(warning);
}

#[test]
fn bound_takes_the_settings_and_stops_at_the_root_with_a_proof() {
    let scratch = Scratch::new();
    let proof = scratch.path("proof");
    let best = |flags: &str| {
        let ladder = json(run("bound", flags).args(["--node-limit", "1", "--proof"]).arg(&proof));
        let best = ladder["bounds"].as_array().unwrap().last().unwrap()["value"].as_i64().unwrap();
        assert_eq!(json(chemman().args(["verify", MAZE]).arg(&proof))["bound"], best);
        best
    };
    assert!(best("--set cuts.comb=false --set cuts.fork=false") < best(""));
}

#[test]
fn help_lists_settings_whose_defaults_are_accepted() {
    for command in ["solve", "bound", "view"] {
        let help = chemman().args([command, "--help"]).output().unwrap().stdout;
        let help = String::from_utf8(help).unwrap();
        let setting = |line: &str| {
            let (key, rest) = line.trim().split_once('=')?;
            Some(format!("--set={key}={}", rest.split_once("[default: ")?.1.strip_suffix(']')?))
        };
        let listing = help.split_once("Settings for --set:").unwrap().1;
        let flags: Vec<_> = listing.lines().filter_map(setting).collect();
        assert!(flags.contains(&"--set=cuts.comb=true".into()), "{help}");
        chemman().args(["solve", "mazes/example1.in"]).args(flags).assert().success();
    }
}

#[test]
fn a_slip_is_refused_with_a_hint() {
    for (flags, hint) in [
        ("--set cuts.combs=false", "did you mean cuts.comb?"),
        ("--set branching=stong", "did you mean strong?"),
        ("--set folding", "such as cuts.comb=false"),
        ("--gap 1%", "such as 0.01 for 1%"),
        ("--gap -0.1", "0 or more"),
        ("--gap NaN", "0 or more"),
        ("--node-limit 0", "--node-limit"),
    ] {
        for command in ["solve", "bound"] {
            run(command, flags).assert().code(2).stdout("").stderr(contains(hint));
        }
    }
}

#[test]
fn the_table_of_statistics_follows_the_text_and_keeps_out_of_json_and_routes() {
    let table = r"(?s)statistic +value\nnodes +\d+\nroot_bound +\d+\n.*\nseconds\.lp +\d+\.\d{3}\n";
    let table = || is_match(table).unwrap();
    run("solve", "--stats --gap 0.01").assert().success().stdout(table()).stderr("");
    let output = run("solve", "--stats --gap 0.01 --json").assert().stderr(table());
    assert!(serde_json::from_slice::<Value>(&output.get_output().stdout).is_ok());
    let route = is_match("^[NESWFUD]+$").unwrap();
    run("solve", "--stats --gap 0.01 --out -").assert().stdout(route).stderr(table());
}

#[test]
fn the_log_closes_the_gap_line_by_line_with_no_terminal() {
    for command in ["solve", "bound"] {
        let output = run(command, "--log").output().unwrap();
        let log = String::from_utf8(output.stderr).unwrap();
        let lines: Vec<Vec<_>> =
            log.lines().map(|line| line.split_whitespace().collect()).collect();
        assert_eq!(lines[0], ["seconds", "nodes", "score", "bound", "gap"]);
        let column = |at: usize| lines.iter().filter_map(move |line| line[at].parse::<f64>().ok());
        assert!(lines.len() > 4 && column(0).is_sorted() && column(1).is_sorted(), "{log}");
        assert!(column(2).rev().is_sorted() && column(3).is_sorted(), "{log}");
        assert_eq!(column(2).next_back(), Some(659.0), "{log}");
        assert!(lines.last().unwrap()[4] == "0%", "{log}");
    }
}
