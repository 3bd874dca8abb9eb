//! `chemman compare`, on solvers that state made-up times.

use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::lab::Lab;
use crate::support::{chemman, json};

/// Solves a corridor, and prints the argument whose position is the corridor's length.
const SOLVER: &str = r#"steps=$(($(wc -c) - 2)); shift $((steps - 1))
echo "E$(printf "%${steps}s" | tr ' ' F)"
if [ "$1" = late ]; then echo timeout; else echo "seconds $1"; fi"#;

/// Runs each solver, given by its name and its seconds on each corridor, into `folder`.
fn run(lab: &Lab, folder: &str, solvers: &[(&str, &str)]) {
    let mut spec =
        format!("time_limit = 50\nmethods = {:?}\n", Vec::from_iter(solvers.iter().map(|it| it.0)));
    let count = solvers[0].1.split(' ').count();
    let names: Vec<_> = (1..=count).map(|steps| format!("{steps}.in")).collect();
    for (dots, name) in names.iter().enumerate() {
        lab.0.file(name, format!("s{}c\n", ".".repeat(dots)));
    }
    spec += &format!("instances = {names:?}\n");
    for (name, times) in solvers {
        let command: Vec<_> = ["sh", "solver.sh"].into_iter().chain(times.split(' ')).collect();
        spec += &format!("solvers.{name}.command = {command:?}\n");
    }
    lab.0.file("solver.sh", SOLVER);
    lab.0.file("spec.toml", spec);
    lab.command(&format!("run spec.toml --out {folder}")).success();
}

fn compare(lab: &Lab, words: &str) -> Vec<Value> {
    let all = json(chemman().current_dir(lab.0.path("")).arg("compare").args(words.split(' ')));
    all["comparisons"].as_array().unwrap().clone()
}

/// The figures are SciPy's, from `gmean`, `ttest_1samp` and `wilcoxon` on the logarithms.
#[test]
fn two_series_get_a_ratio_its_interval_wins_a_test_and_a_plot() {
    let lab = Lab::new("");
    run(&lab, "r", &[("slow", "2 9 1 20 7 late 3"), ("fast", "1 3 1.5 4 1 5 3")]);
    let found = compare(&lab, "slow fast --in r --shift 10").remove(0);
    for (pointer, expected) in [
        ("/speed_ratio/value", 2.81479559),
        ("/speed_ratio/interval/0", 1.11344551),
        ("/speed_ratio/interval/1", 7.11581674),
        ("/finished_speed_ratio/value", 2.27870448),
        ("/wilcoxon/statistic", 1.0),
        ("/wilcoxon/p_value", 0.0625),
        ("/old/shifted_mean_seconds", 9.30057867),
        ("/new/shifted_mean_seconds", 2.56273425),
    ] {
        let figure = found.pointer(pointer).unwrap().as_f64().unwrap();
        assert!((figure - expected).abs() < 1e-7, "{pointer}: {figure}");
    }
    assert_eq!(json!([found["wins"], found["losses"], found["ties"]]), json!([5, 1, 1]));
    assert_eq!(compare(&lab, "r:slow r:fast --shift 10"), [found]);
    lab.command("compare r:fast r:slow --out plot --format pdf")
        .success()
        .stdout(contains("slow takes 2.81 times as long as fast").and(contains("shift of 1 s")));
    let plot = lab.read("plot/compare.svg");
    assert!(plot.contains("fast is faster") && plot.contains("time-out"));
    assert!(lab.0.path("plot/compare.pdf").exists());
}

#[test]
fn two_folders_are_compared_series_by_series_on_the_instances_that_both_have() {
    let lab = Lab::new("");
    run(&lab, "v1", &[("a", "2 4 8"), ("b", "1 2 1"), ("gone", "1 1 1")]);
    run(&lab, "v2", &[("a", "1 2"), ("b", "2 1")]);
    let [a, b] = &compare(&lab, "v1 v2")[..] else { panic!("two series are in both") };
    assert_eq!(json!([a["old"]["name"], a["new"]["name"]]), json!(["a (v1)", "a (v2)"]));
    assert_eq!(json!([a["speed_ratio"]["value"], a["old"]["unpaired"]]), json!([2.0, 1]));
    assert_eq!(json!([b["speed_ratio"]["value"], b["wilcoxon"]["p_value"]]), json!([1.0, 1.0]));
    lab.command("compare v1:b v2").success().stdout(contains("No clear difference"));
    let by_score = compare(&lab, "v1:a v2:a --by score").remove(0);
    assert_eq!(json!([by_score["by"], by_score["gain"]["value"]]), json!(["score", 0.0]));
    assert_eq!(compare(&lab, "v1:a v1:a")[0]["wilcoxon"], Value::Null);
    for (words, complaint) in [
        ("v1:c v2", "no series 'c'. v1 has 'a', 'b', 'gone'"),
        ("v1:gone v2", "no series is in both"),
        ("v1 v2 --by nodes", "no instance in common whose nodes both recorded"),
        ("v1 v3", "cannot read the folder v3"),
        ("v1 v2 --width 8.5", "such as 8.5cm"),
        ("v1 v2 --shift=-1", "expected seconds"),
    ] {
        lab.command(&format!("compare {words}")).code(2).stderr(contains(complaint));
    }
}

#[test]
fn each_game_has_a_comparison_of_its_own() {
    let lab = Lab::new("methods = ['dp', 'nearest']\ninstances = ['line.in', 'two.csv']");
    lab.0.file("two.csv", "x,y\n0,0\n300,400\n");
    lab.run().success();
    let found = compare(&lab, "nearest dp --in out");
    let games = found.iter().map(|it| json!([it["game"], it["gain"]["count"]]));
    assert_eq!(Value::from_iter(games), json!([["chemman", 1], ["table", 1]]));
}
