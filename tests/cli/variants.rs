//! Variants of a method in a spec, and the solver's statistics in the results.

use std::fs;

use chemman::{Instance, Options, solve};
use predicates::str::contains;

use crate::lab::{Lab, cells, column};
use crate::support::repository;

/// Its maze `hard.in` is not proven at the root without combs.
fn lab(spec: &str) -> Lab {
    let lab = Lab::new(&format!("instances = ['hard.in']\n{spec}"));
    let maze = repository("tests/released/c8b05f6/proofs/branches.in");
    lab.0.file("hard.in", fs::read(maze).unwrap());
    lab
}

#[test]
fn a_mistake_in_a_variant_is_named_with_its_line() {
    for (lines, complaint) in [
        ("settings.cuts.fork = false\nsettings.cuts.combs = false", "line 6: unknown setting"),
        ("settings.combs = false", "did you mean cuts.comb?"),
        ("[variants.v.settings]\n\norder = 'deep'", "line 7: the setting order takes"),
        ("settings.folding = [true]", "line 5: the setting folding takes"),
        ("settings = 'folding=false'", "line 5, column 12: invalid type"),
        ("gap = nan", "line 5: gap must be"),
        ("node_limit = 0", "line 5: node_limit must be at least 1"),
        ("nodes = 1", "line 5, column 1: unknown key `nodes`"),
        ("[variants.w]\nmethod = 'v'", "line 6: unknown method 'v'"),
        ("[variants.mip]\nmethod = 'mip'", "line 6: mip is already a method"),
        ("[solvers.v]\ncommand = ['sh']", "line 4: v is already a method"),
    ] {
        let lab = lab(&format!("methods = ['v']\n[variants.v]\nmethod = 'branch-cut'\n{lines}"));
        lab.run().code(2).stderr(contains("spec.toml: line")).stderr(contains(complaint));
        assert!(!lab.0.path("out").exists(), "{lines}");
    }
}

#[test]
fn each_variant_is_a_series_that_runs_with_its_settings() {
    let lab = lab("methods = ['branch-cut', 'no combs', 'root', 'near']\nproofs = true
        variants.'no combs' = { method = 'branch-cut', settings.cuts.comb = false }
        variants.root = { method = 'branch-cut', node_limit = 1, settings.cuts.comb = false }
        variants.near = { method = 'mip', gap = 0.9 }");
    lab.run().success().stdout(contains("node-limit"));
    let rows = lab.rows();
    assert_eq!(
        column(&rows, "method base_method settings termination timed_out proof_verified"),
        [
            "branch-cut branch-cut  proven false true",
            "no combs branch-cut cuts.comb=false proven false true",
            "root branch-cut cuts.comb=false node_limit=1 node-limit false true",
            "near mip gap=0.9 gap-limit false ",
        ]
    );
    assert!(rows[0]["stats.cuts.comb"] != "0" && rows[1]["stats.cuts.comb"] == "0");
    assert!(lab.read("out/summary.md").contains("| no combs | branch-cut with cuts.comb=false |"));
    assert!(lab.read("out/variants.svg").contains("no combs"));
}

#[test]
fn a_variant_runs_again_when_its_settings_change_and_not_when_their_spelling_does() {
    let spec = |variant: &str| {
        format!("instances = ['line.in']\nmethods = ['dp', 'v']\nvariants.v = {{ {variant} }}")
    };
    let lab = Lab::new(&spec("method = 'mip', settings.elimination = false"));
    lab.run().success();
    lab.command("run spec.toml --out first").success();
    for (variant, open) in [
        ("method = 'mip', settings = { 'cuts.comb' = true, elimination = 'off' }", 0),
        ("method = 'branch-cut', settings.elimination = false", 1),
        ("method = 'branch-cut'", 1),
        ("method = 'branch-cut', node_limit = 5", 1),
        ("method = 'branch-cut', node_limit = 5, gap = 0.5", 1),
    ] {
        lab.0.file("spec.toml", spec(variant));
        lab.run().success().stderr(contains(format!("{open} to run, {} done", 2 - open)));
    }
    lab.command("report first out --out both").success();
    let summary = lab.read("both/summary.md");
    assert!(summary.contains("| v (first) | mip with elimination=false |"));
    assert!(summary.contains(r"| v (out) | branch-cut with gap=0.5 node\_limit=5 |"));
}

#[test]
fn the_statistics_in_a_row_are_those_of_the_library() {
    let lab = lab("methods = ['mine', 'plain']
        solvers.mine.command = ['sh', '-c', 'echo timeout']
        variants.plain = { method = 'branch-cut', settings.cuts.comb = false }");
    lab.run().success();
    let rows = lab.rows();
    assert_eq!(cells(&rows[0], "termination stats.lp_iterations"), " ");
    let maze = Instance::open(lab.0.path("hard.in")).unwrap();
    let plain = Options::default().threads(1).set("cuts.comb", false).unwrap();
    let stats = solve(&maze, &plain).unwrap().stats;
    assert_eq!(
        cells(&rows[1], "stats.root_bound stats.lp_iterations stats.depth"),
        format!("{} {} {}", stats.root_bound.unwrap(), stats.lp_iterations, stats.depth)
    );
    let sum = |prefix: &str| -> f64 {
        let parts = rows[1].iter().filter(|(column, _)| column.starts_with(prefix));
        parts.map(|(_, cell)| cell.parse::<f64>().unwrap()).sum()
    };
    assert_eq!(sum("stats.cuts.").to_string(), rows[1]["cuts"]);
    assert!(sum("stats.seconds.") > 0.0);

    let score: f64 = rows[1]["score"].parse().unwrap();
    let root_gap = 100.0 * (score - stats.root_bound.unwrap() as f64) / score;
    let start = format!("| hard.in | plain | {root_gap:.2}% | {} |", rows[1]["nodes"]);
    let summary = lab.read("out/summary.md");
    let line = summary.lines().find(|line| line.starts_with(&start)).expect(&summary);
    let cuts = line[start.len()..].split('|').filter_map(|cell| cell.trim().parse::<u64>().ok());
    assert_eq!(cuts.sum::<u64>().to_string(), rows[1]["cuts"]);
    let chart = lab.read("out/statistics.svg");
    assert!(["root gap", "nodes", "subtour", "separation"].iter().all(|it| chart.contains(it)));
}

#[test]
fn statistics_that_this_build_lacks_are_kept_and_ones_that_a_row_lacks_stay_empty() {
    let spec = "instances = ['line.in']\nmethods = ['dp']";
    let lab = Lab::new(spec);
    lab.run().success();
    let runs = lab.read("out/runs.csv").replace("stats.cuts.comb", "stats.cuts.crown");
    lab.0.file("out/runs.csv", runs);
    lab.0.file("spec.toml", format!("{spec}\nseeds = [0, 1]"));
    lab.run().success().stderr(contains("1 to run, 1 done"));
    assert_eq!(column(&lab.rows(), "stats.cuts.crown stats.cuts.comb"), ["0 ", " 0"]);
    assert!(lab.read("out/runs.csv").lines().next().unwrap().ends_with(",run"));
}
