//! Specs, and the rows that they give.

use predicates::str::contains;

use crate::lab::{LINE, Lab, cells, column};
use crate::support::{Scratch, chemman, csv_rows, json, repository};

#[test]
fn a_mistake_in_a_spec_is_named_with_its_line_before_anything_runs() {
    let good = "instances = ['line.in']\nmethods = ['dp']";
    for (spec, complaint) in [
        (format!("{good}\ntimelimit = 3"), "line 3, column 1: unknown key `timelimit`"),
        (format!("{good}\ntime_limit = nan"), "line 3: time_limit must be more than 0"),
        (format!("{good}\nthreads = 0"), "line 3: threads must be 1 to 256"),
        (format!("{good}\nclimb = []"), "line 3: climb is empty"),
        (format!("{good}\nclimb = [1, 0]"), "line 3: line.in: the climb price must be from 1"),
        (format!("{good}\nclimb = 2.5"), "line 3, column 9: expected a climb price"),
        (format!("{good}\nseeds = []"), "line 3: seeds is empty"),
        (format!("{good}\nversion = 2\nfuture = 1"), "format version 2 is newer"),
        (format!("{good}\nsolvers.dp.command = ['sh']"), "line 3: dp is one of chemman's"),
        (good.replace("'dp'", "'dp',\n'magic'"), "line 3: unknown method 'magic'"),
        (good.replace("'dp'", "'a-star'"), "line 2: the method a-star does not apply"),
        (good.replace("line.in", "*.maze"), "line 1: no file matches '*.maze'"),
        (good.replace("'line.in'", "{ file = 'x' }"), "line 1, column 16: unknown key `file`"),
        (good.replace("'line.in'", "{ files = ['*.in'], exclude = ['x'] }"), "line 1: exclude 'x'"),
        (
            good.replace("'line.in'", "{ generate.kinds = ['x'] }"),
            "line 1: x-s0.in: chemman has no kind",
        ),
        (good.replace("line.in", "spec.toml"), "this seems to be the spec of an experiment"),
        (good.replace("dp", "x") + "\nsolvers.x.command = ['./no']", "line 3: there is no program"),
        (
            good.replace("dp", "x") + "\nsolvers.x.command = ['sh', '{maze}']",
            "line 3: unknown {maze}",
        ),
        ("instances = ['line.in']".into(), "line 1: these instances have no methods"),
    ] {
        let lab = Lab::new(&spec);
        lab.run().code(2).stderr(contains(format!("spec.toml: {complaint}")));
        assert!(!lab.0.path("out").exists(), "{spec}");
    }
}

#[test]
#[cfg(feature = "highs")]
fn the_tiny_spec_proves_verifies_and_reports() {
    let out = Scratch::new();
    chemman()
        .args(["run", "experiments/tiny.toml", "--jobs=2", "--out"])
        .arg(out.path(""))
        .assert()
        .success();
    let rows = csv_rows(&out.path("runs.csv"));
    assert_eq!(rows.len(), 6 * 6 * 2);
    for row in &rows {
        let is_exact = ["branch-cut", "mip", "dp"].contains(&row["method"].as_str());
        assert!(!is_exact || row["status"] == "optimal", "{row:?}");
        assert_eq!(row["proof_verified"], if row["method"] == "branch-cut" { "true" } else { "" });
    }
    let rungs = "spanning-tree assignment mtz-lp lifted-mtz-lp flow-lp subtour-lp root best";
    assert_eq!(column(&csv_rows(&out.path("ladder.csv")), "rung").join(" "), [rungs; 6].join(" "));
    let chart = std::fs::read_to_string(out.path("ladder.svg")).unwrap();
    assert!(rungs.split(' ').all(|rung| chart.contains(rung)));
    let first = &rows[0];
    let score =
        json(chemman().args(["score", "mazes/example1.in"]).arg(out.path(&first["route_file"])));
    assert_eq!(score["score"].to_string(), first["score"]);
    let proof = first["route_file"].replace("routes/", "proofs/").replace(".out", ".proof");
    chemman().args(["verify", "mazes/example1.in"]).arg(out.path(&proof)).assert().success();
    for file in ["runs.csv", "manifest.json", "report.html"] {
        let text = std::fs::read_to_string(out.path(file)).unwrap();
        assert!(!text.contains(repository("mazes").to_str().unwrap()), "{file} names a path");
    }
    assert_eq!(std::fs::read_to_string(out.path("routes/.gitignore")).unwrap(), "*\n");
}

#[test]
fn groups_have_their_own_game_and_methods_and_a_score_keeps_its_parts() {
    let lab = Lab::new(
        "methods = ['shortest-path']\ninstances = ['wall.ton', { files = ['wall.ton'], game = \
         'ton-basic' }, { files = ['far.agent'], methods = ['dp'] }]",
    );
    lab.0.file("wall.ton", "SX?E\n");
    lab.0.file("far.agent", "4 1 60\ns.cG\n");
    lab.run().success().stdout(contains("wall.ton (ton-basic)"));
    let rows = lab.rows();
    assert_eq!(
        column(&rows, "game sense status score"),
        ["ton minimise optimal 1", "ton-basic minimise infeasible ", "agent maximise optimal -70"]
    );
    assert_eq!(rows[0]["score_parts"], "obstacles=1 superpositions=1 length=3");
    assert_eq!(rows[0]["bound_parts"], rows[0]["score_parts"]);
}

#[test]
fn a_sweep_has_every_combination_and_a_refusal_is_a_row() {
    let lab = Lab::new(
        "methods = ['dp']\n[[instances]]\n\
         generate = { kinds = ['open', 'rooms'], coins = [3, 25], seeds = [4, 5] }",
    );
    lab.run().success();
    let rows = lab.rows();
    assert_eq!(rows.len(), 8);
    assert_eq!(cells(&rows[1], "instance size status"), "open-3-s5.in 3 optimal");
    assert_eq!(cells(&rows[6], "instance size status"), "rooms-25-s4.in 25 refused");
    assert!(rows[6]["error"].contains("25 coins are beyond the limit"));
    let generated = lab.read("out/generated/chemman/open-3-s5.in");
    lab.command("generate --kind open --coins 3 --seed 5").stdout(generated);
}

#[test]
fn a_method_over_its_memory_limit_is_a_row_and_the_rest_go_on() {
    let lab = Lab::new(
        "methods = ['dp']\ninstances = [{ files = ['line.in'], memory_limit_mib = 1 }, 'line.in']",
    );
    lab.run().success().stderr(contains("Failed: 1 of 2 runs"));
    assert_eq!(column(&lab.rows(), "status score"), ["out-of-memory ", "optimal 3"]);
}

#[test]
fn a_method_that_overruns_its_time_limit_is_killed_and_recorded_as_a_time_out() {
    // The first run leaves a pipe in place of the maze, which the second can never open.
    let lab = Lab::with_solver("time_limit = 2", "rm line.in; mkfifo line.in; echo EFF");
    lab.run().success().stderr(contains("Killed: 1 of 2 runs"));
    let late = &lab.rows()[1];
    assert_eq!(
        cells(late, "method status timed_out termination score"),
        "dp unknown true time-limit "
    );
    assert_eq!(late["error"], "killed 1 s after the time limit, with no result");
    assert!(lab.read("out/summary.md").contains(&late["error"]));
}

#[test]
fn different_files_of_one_name_stay_apart_and_one_file_runs_once() {
    let lab = Lab::new("methods = ['dp']\ninstances = ['line.in', '*.in', 'other/line.in']");
    std::fs::create_dir(lab.0.path("other")).unwrap();
    lab.0.file("other/line.in", LINE.replace('.', ".."));
    lab.run().success();
    let rows = lab.rows();
    assert_eq!(column(&rows, "score"), ["3", "4"]);
    assert_eq!(rows[1]["instance"], format!("line.in ({})", &rows[1]["hash"][..6]));
}

#[test]
fn shards_together_equal_a_whole_run() {
    let lab = Lab::new(
        "methods = ['dp', 'nearest']\nseeds = [0, 1]\nladder = true\n\
         instances = ['line.in', { generate.coins = [4, 8] }]",
    );
    lab.run().success();
    for shard in 1..=3 {
        lab.command(&format!("run spec.toml --shard {shard}/3 --out parts/{shard}")).success();
        assert_eq!(lab.table(&format!("parts/{shard}/runs.csv")).len(), 4);
        lab.command(&format!("run spec.toml --shard {shard}/3 --out one")).success();
    }
    lab.command("report parts/1 parts/2").success().stderr(contains("8 of 12 planned runs"));
    lab.command("report parts parts/1 --out merged").success().stderr("");
    let sorted = |file: &str, columns| {
        let mut lines = column(&lab.table(file), columns);
        lines.sort();
        lines
    };
    for (file, columns) in [
        ("runs.csv", "instance hash method seed status score bound gap run"),
        ("trace.csv", "run score bound"),
        ("ladder.csv", "instance rung bound"),
    ] {
        let whole = sorted(&format!("out/{file}"), columns);
        assert_eq!(sorted(&format!("merged/merged-{file}"), columns), whole);
        assert_eq!(sorted(&format!("one/{file}"), columns), whole);
    }
    lab.command("run spec.toml --shard 0/3").code(2).stderr(contains("K from 1 to N"));
}

#[test]
fn each_climb_price_is_an_instance_and_the_usual_one_is_the_plain_maze() {
    let spec = "instances = ['line.in']\nmethods = ['dp', 'mine']\nladder = true\n\
        solvers.mine.command = ['sh', '-c', 'echo EUD; echo bound $0', '{climb}']";
    let lab = Lab::new(spec);
    lab.0.file("line.in", "s#c\n");
    lab.run().success();
    assert!(!lab.0.path("out/climb.svg").exists());

    lab.0.file("spec.toml", format!("climb = [100, 8, 1]\n{spec}"));
    lab.run().success().stderr(contains("6 to run, 3 done"));
    assert_eq!(
        column(&lab.rows(), "climb score bound"),
        ["100 201 201", "100 201 100", "8 17 17", "8 17 8", "1 3 3", "1 3 1"]
    );
    let mut best = lab.table("out/ladder.csv");
    best.retain(|step| step["rung"] == "best");
    assert_eq!(column(&best, "instance climb"), ["line.in 100", "line.in 8", "line.in 1"]);
    let summary = lab.read("out/summary.md");
    let places =
        [1, 8, 100].map(|price| summary.find(&format!("| line.in, climb {price} |")).unwrap());
    assert!(places.is_sorted());
    assert!(lab.read("out/climb.svg").contains("price of a climb"));
}

#[test]
fn a_climb_price_is_refused_where_the_game_has_none() {
    let lab = Lab::new("methods = ['shortest-path']\ninstances = ['a.ton']\nclimb = 3");
    lab.0.file("a.ton", "SX?E\n");
    lab.run().code(2).stderr(contains("line 3: a.ton: a climb price does not apply to ton"));
}
