//! The wrappers of Concorde, linkern, LKH and GA-EAX, around a mock of each.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;

use crate::lab::{Lab, cells, column};
use crate::support::{chemman, repository};

const SQUARE: &str = "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EUC_2D\nNODE_COORD_SECTION\n\
    1 0 0\n2 0 10\n3 10 10\n4 10 0\nEOF\n";

/// Notes how it was called, and finds the number of nodes.
const MOCK: &str = "#!/bin/sh
echo \"$*\" >>\"$LAB/calls\"; pwd >>\"$LAB/folders\"; touch litter
n=$(sed -n 's/^DIMENSION *: *//p' problem.tsp)
";

/// Runs a peer on a TSPLIB file and on a maze with a climb, with `script` as its executable.
fn run(peer: &str, time_limit: u32, script: &str) -> Lab {
    let wrapper = repository(&format!("experiments/peers/{peer}.py"));
    let lab = Lab::new(&format!(
        "instances = ['square.tsp', {{ files = ['wall.in'], climb = 3 }}]\nmethods = ['peer']\n\
         seeds = [6]\ntime_limit = {time_limit}\nsolvers.peer.command = ['python3', '-B', {wrapper:?}, \
         '--chemman={{chemman}}', '--climb={{climb}}', '--seed={{seed}}']"
    ));
    lab.0.file("square.tsp", SQUARE);
    lab.0.file("wall.in", "s#c.c\n");
    let mock = lab.0.file("mock", format!("{MOCK}{script}"));
    fs::set_permissions(&mock, Permissions::from_mode(0o755)).unwrap();
    let (mut command, variable) = (chemman(), peer.trim_end_matches("_tsplib").to_uppercase());
    command.current_dir(lab.0.path("")).env(variable, mock).env("LAB", lab.0.path(""));
    command.args(["run", "spec.toml", "--out", "out"]).assert().success();
    let folders = lab.read("folders");
    assert!(folders.lines().count() == 2 && folders.lines().all(|it| !fs::exists(it).unwrap()));
    lab
}

#[test]
#[ignore = "needs python3"]
fn a_finished_concorde_claims_its_bound_whatever_its_exit_status() {
    let script = "{ echo $n; seq 0 $((n - 1)); } >tour; echo 'Optimal Solution: 40.00'; exit 255";
    let lab = run("concorde", 60, script);
    let rows = lab.rows();
    assert_eq!(
        column(&rows, "status score bound bound_claimed"),
        ["optimal 40 40 true", "optimal 9 9 true"]
    );
    assert_eq!(lab.read("calls"), "-s 7 -o tour problem.tsp\n".repeat(2));
    for row in rows {
        let [own, whole] = ["solver_seconds", "seconds"].map(|it| row[it].parse::<f64>().unwrap());
        assert!(0.0 < own && own < whole);
    }
}

#[test]
#[ignore = "needs python3"]
fn a_concorde_that_fails_or_runs_out_of_time_claims_nothing() {
    let lab = run("concorde", 60, "seq 0 $n >tour; echo 'out of luck'; exit 1");
    assert_eq!(cells(&lab.rows()[0], "status bound"), "crash ");
    assert!(lab.rows()[0]["error"].contains("out of luck"));
    let lab = run("concorde", 3, "sleep 600");
    assert_eq!(column(&lab.rows(), "status timed_out bound"), ["unknown true "; 2]);
}

#[test]
#[ignore = "needs python3"]
fn the_edges_of_linkern_become_a_route_with_no_bound() {
    let script =
        "echo $n $n >tour; for i in $(seq $n); do echo $((i - 1)) $((i % n)) 10; done >>tour";
    let lab = run("linkern", 60, script);
    assert_eq!(column(&lab.rows(), "status score bound"), ["feasible 40 ", "feasible 9 "]);
    assert!(lab.read("calls").starts_with("-s 7 -Q -t "));
}

#[test]
#[ignore = "needs python3"]
fn the_tour_file_of_lkh_becomes_a_route() {
    let save = "{ echo TOUR_SECTION; seq $n; echo -1; } >tour; cat parameters >>\"$LAB/calls\"";
    let lab = run("lkh_tsplib", 60, save);
    assert_eq!(column(&lab.rows(), "status score bound"), ["feasible 40 ", "feasible 9 "]);
    let calls = lab.read("calls");
    assert!(["SEED = 7", "= DELAUNAY", "= ALPHA"].iter().all(|it| calls.contains(it)), "{calls}");
}

#[test]
#[ignore = "needs python3"]
fn the_best_tour_of_ga_eax_becomes_a_route() {
    let lab = run("ga_eax", 60, "{ echo $n 40; seq $n; } >tour_BestSol");
    assert_eq!(column(&lab.rows(), "status score bound"), ["feasible 40 ", "feasible 9 "]);
    assert!(lab.read("calls").starts_with("1 tour 100 30 problem.tsp\n"));
}
