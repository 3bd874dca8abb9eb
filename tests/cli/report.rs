//! Reports, from result files alone.

use std::fs;

use predicates::str::contains;

use crate::lab::{LINE, Lab};

const CHARTS: [&str; 6] = ["gap", "progress", "ladder", "time", "gap-by-size", "profile"];

fn finished() -> Lab {
    let lab = Lab::with_solver("ladder = true\nseeds = [0, 1, 2]", "echo NEFF; [ $1 != 2 ]");
    lab.run().success();
    lab
}

#[test]
fn a_report_needs_nothing_but_the_result_files() {
    let lab = finished();
    for input in ["spec.toml", "line.in", "mine.sh"] {
        fs::remove_file(lab.0.path(input)).unwrap();
    }
    lab.command("report out --out again").success();
    for chart in CHARTS {
        assert_eq!(lab.read(&format!("again/{chart}.svg")), lab.read(&format!("out/{chart}.svg")));
        assert!(
            fs::read(lab.0.path(&format!("again/{chart}.png"))).unwrap().starts_with(b"\x89PNG")
        );
    }
    let page = lab.read("again/report.html");
    assert_eq!(page.matches("<figure").count(), CHARTS.len());
    assert_eq!(page.matches(r#"<svg width="360""#).count(), CHARTS.len());
    assert_eq!(page.matches(r#" unproven">"#).count(), 1);
    assert!(!page.contains("src=") && !page.contains("href="));
    // Runs, proven, unsolved, failed, time-outs, best found, mean excess.
    let summary = lab.read("again/summary.md");
    assert!(summary.contains("| mine | 3 | 0 | 2 | 1 | 0 | 0 | 33.33% |"), "{summary}");
    let first: Vec<_> = summary.lines().skip(2).take(3).collect();
    assert_eq!(first, ["**chemman, 1 instance**", "", "- dp proves 1 of 1."]);
    assert!(summary.contains("| dp | 3 | 3 | 0 | 0 | 0 | 3 | 0% |"));
    assert!(summary.contains("| line.in | mine | 2 | crash | exit status 1 |"));
}

#[test]
fn a_claimed_bound_is_never_the_reference_of_a_gap() {
    let lab = Lab::new(
        "instances = ['line.in']\nmethods = ['mine']\n\
         solvers.mine.command = ['sh', '-c', 'echo NEFF; echo bound 2']",
    );
    lab.run().success().stderr(contains("No proven bound")).stderr(contains("branch-cut"));
    assert!(lab.read("out/summary.md").contains("| 4 | claimed 2 | 50.00% | - |"));
    assert!(lab.read("out/gap.svg").contains("no proven bound"));
}

#[test]
fn a_name_stays_text_in_every_format() {
    let lab = Lab::new("title = '<i>'\ninstances = ['=*']\nmethods = ['dp']");
    lab.0.file("=<b>&_%|.in", LINE);
    lab.run().success();
    assert_eq!(lab.rows()[0]["instance"], "'=<b>&_%|.in");
    for file in ["out/report.html", "out/gap.svg"] {
        let text = lab.read(file);
        assert!(text.contains("=&lt;b&gt;&amp;_%|.in") && !text.contains("'="), "{file}");
        assert!(!text.contains("<b>") && !text.contains("<i>"), "{file}");
    }
    assert!(lab.read("out/summary.md").contains(r"| =\<b\>\&\_%\|.in |"));
    assert!(
        lab.read("out/table.tex").contains(r"=\textless{}b\textgreater{}\&\_\%\textbar{}.in &")
    );
}

#[test]
fn settings_that_vary_on_one_instance_make_separate_series() {
    let lab =
        Lab::new("methods = ['dp']\ninstances = ['line.in', { files = ['line.in'], threads = 2 }]");
    lab.run().success().stdout(contains("dp (1 thread)")).stdout(contains("dp (2 threads)"));
}

/// Runs two shards of `mine.sh` and `dp` into `folder`.
fn run_version(lab: &Lab, folder: &str, script: &str) {
    lab.0.file("mine.sh", script);
    for shard in 1..=2 {
        lab.command(&format!("run spec.toml --shard {shard}/2 --out {folder}/{shard}")).success();
    }
}

#[test]
fn two_versions_of_a_solver_are_two_series_named_by_folder() {
    let lab = Lab::with_solver("seeds = [0, 1]", "");
    run_version(&lab, "v1", "echo NEFF");
    run_version(&lab, "v2", "echo EFF");
    lab.command("report v1 v2 --out both").success();
    let summary = lab.read("both/summary.md");
    for row in ["| mine (v1) | 2 | 0 | 2 | 0 | 0 | 0 | 33.33% |", "| mine (v2) | 2 |", "| dp | 2 |"]
    {
        assert!(summary.contains(row), "{summary}");
    }
    lab.0.file("both/runs.csv", lab.read("both/merged-runs.csv"));
    lab.command("report both").stdout(contains("mine (v1)")).stdout(contains("mine (v2)"));
    // These two shards have no run in common, so only their manifests tell them apart.
    lab.command("report v1/1 v2/2").stdout(contains("mine (v1/1)")).stdout(contains("mine (v2/2)"));
}

#[test]
fn shards_of_another_build_or_another_experiment_do_not_merge() {
    let lab = Lab::with_solver("seeds = [0, 1]", "");
    run_version(&lab, "v", "echo EFF");
    let manifest: serde_json::Value = serde_json::from_str(&lab.read("v/2/manifest.json")).unwrap();
    for (key, mine) in [("build", "mine  "), ("name", "mine (2)")] {
        let mut changed = manifest.clone();
        changed[key] = "another".into();
        lab.0.file("v/2/manifest.json", changed.to_string());
        lab.command("report v").success().stdout(contains("dp (2)")).stdout(contains(mine));
    }
}

#[test]
fn a_chart_with_nothing_to_compare_is_a_file_but_not_on_the_page() {
    let lab = Lab::new("methods = ['dp']\ninstances = ['line.in']");
    lab.run().success();
    assert!(lab.0.path("out/profile.svg").exists());
    assert!(!lab.read("out/report.html").contains("Performance profile"));
}

#[test]
fn a_maze_with_no_coins_and_an_empty_shard_have_reports() {
    let lab = Lab::new("methods = ['dp']\ninstances = ['line.in']");
    lab.0.file("line.in", "s\n");
    lab.run().success();
    assert!(lab.0.path("out/gap.png").exists() && !lab.0.path("out/time.png").exists());
    lab.command("run spec.toml --shard 2/2").success();
    assert!(lab.read("out/spec/shard-2-of-2/summary.md").contains("0 of 1 planned runs"));
}

#[test]
fn damaged_or_newer_results_are_refused_by_name() {
    let lab = finished();
    let runs = lab.read("out/runs.csv");
    let width = lab.rows()[0].len();
    for (text, complaint) in [
        (
            runs.replacen("feasible,4", "feasible,four", 1),
            "runs.csv: line 2: score: expected a whole",
        ),
        (runs.replace(',', "|"), "runs.csv: line 1: no column 'instance'"),
        (
            runs.replacen(",mine,", ",", 1),
            &format!("runs.csv: line 2: {} cells where the header has {width}", width - 1),
        ),
    ] {
        lab.0.file("out/runs.csv", &text);
        lab.command("report out").code(2).stderr(contains(complaint));
        lab.run().code(2);
        assert_eq!(lab.read("out/runs.csv"), text);
    }
    lab.0.file("out/manifest.json", r#"{"version": 2}"#);
    lab.command("report out").code(2).stderr(contains("manifest.json: format version 2 is newer"));
    lab.command("report out/routes").code(2).stderr(contains("no runs.csv here"));
}

#[test]
fn results_that_a_spreadsheet_saved_again_give_the_same_report() {
    let lab = finished();
    let runs = lab.read("out/runs.csv").replace("false", "FALSE").replace(",4,", ",4.0,");
    lab.0.file("out/runs.csv", format!("\u{FEFF}{}", runs.trim_end().replace('\n', "\r\n")));
    lab.command("report out --out again").success();
    assert_eq!(lab.read("again/summary.md"), lab.read("out/summary.md"));
}
