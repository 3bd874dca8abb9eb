//! `chemman relaxation` and `chemman view --relaxation`.

use std::fs;

use assert_cmd::Command;
use predicates::str::contains;

use crate::support::{Scratch, chemman, outside_data, repository};

/// Two triangles joined by three short edges. Subtour cuts leave a half on each side of both.
const PRISM: &str =
    "TYPE: TSP\nDIMENSION: 6\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: UPPER_ROW
EDGE_WEIGHT_SECTION\n10 10 1 99 99\n10 99 1 99\n99 99 1\n10 10\n10
DISPLAY_DATA_SECTION\n1 0 0\n2 2 2\n3 0 4\n4 9 0\n5 7 2\n6 9 4\n";

fn view(scratch: &Scratch, flags: &str) -> Command {
    let mut command = chemman();
    command.current_dir(scratch.path("")).args(["view", "--relaxation"]);
    command.args(flags.split_whitespace());
    command
}

#[test]
fn the_halves_of_the_prism_are_drawn_until_a_comb_cuts_them_off() {
    let scratch = Scratch::new();
    scratch.file("prism.tsp", PRISM);
    let halves =
        || fs::read_to_string(scratch.path("prism.view.svg")).unwrap().matches(">.50<").count();
    let run = view(&scratch, "prism.tsp --set cuts.comb=false").assert();
    run.success().stdout(contains("root relaxation: bound 33, 6 of 9 legs fractional\n"));
    assert_eq!(halves(), 6);
    view(&scratch, "prism.tsp").assert().stdout(contains("bound 42, 0 of 6 legs fractional\n"));
    assert_eq!(halves(), 0);
}

#[test]
fn the_json_has_the_unrounded_value_with_the_legs_and_the_cuts() {
    let run = |flags: &[&str]| -> serde_json::Value {
        let mut command = chemman();
        let run =
            command.args(["relaxation", "-", "--game", "tsplib"]).args(flags).write_stdin(PRISM);
        serde_json::from_slice(&run.assert().success().get_output().stdout).unwrap()
    };
    let (loose, tight) = (run(&["--subtours-only"]), run(&[]));
    assert_eq!((loose["value"].as_f64(), tight["value"].as_f64()), (Some(33.0), Some(42.0)));
    let halves = loose["legs"].as_array().unwrap().iter().filter(|leg| leg["value"] == 0.5);
    assert_eq!(halves.count(), 6);
    let comb =
        tight["cuts"].as_array().unwrap().iter().find(|cut| cut["family"] == "comb").unwrap();
    assert_eq!((comb["sets"].as_array().unwrap().len(), comb["dual"].as_f64()), (4, Some(9.0)));
}

#[test]
#[ignore = "needs CHEMMAN_DATA"]
fn the_held_karp_bound_of_eil51_is_a_half() {
    let mut command = chemman();
    command.args(["relaxation", "--subtours-only"]).arg(outside_data("tsplib/tsp/eil51.tsp"));
    let lp: serde_json::Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert!((lp["value"].as_f64().unwrap() - 422.5).abs() < 1e-6, "{}", lp["value"]);
}

#[test]
fn a_maze_gets_a_picture_with_the_end_of_the_route_beside_the_route_itself() {
    let scratch = Scratch::new();
    view(&scratch, "--solve").arg(repository("mazes/example1.in")).assert().success();
    let svg = fs::read_to_string(scratch.path("example1.view.svg")).unwrap();
    for part in ["root relaxation", "½ or more", "the route ends here", "optimal, score 21"] {
        assert!(svg.contains(part), "{part}");
    }
}

#[test]
fn every_game_with_stops_has_one_and_only_a_maze_ends_anywhere() {
    let scratch = Scratch::new();
    for sample in ["example.gtsp", "energy/grid-5.energy", "agent/small.agent"] {
        let sample = repository("mazes").join(sample);
        view(&scratch, "--out x.png").arg(&sample).assert().success();
        assert!(fs::read(scratch.path("x.png")).unwrap().starts_with(b"\x89PNG"));
        let svg = view(&scratch, "--out -").arg(&sample).output().unwrap().stdout;
        let svg = String::from_utf8(svg).unwrap();
        assert!(svg.contains("legs fractional") && !svg.contains("ends here"), "{sample:?}");
    }
}

#[test]
fn what_cannot_be_drawn_is_refused() {
    let scratch = Scratch::new();
    for (sample, flags, complaint) in [
        ("example1.in", "--out x.html", "must end in .svg, .png or .pdf"),
        ("example1.in", "--out x.gif", "must end in .svg, .png or .pdf"),
        ("rooms.in", "--time-limit 0", "the run ended before the root was solved"),
        ("example.atsp", "", "no coordinates"),
        ("ton/small.ton", "", "the relaxation does not apply to ton"),
    ] {
        let run = view(&scratch, flags).arg(repository("mazes").join(sample)).assert();
        run.code(2).stderr(contains(complaint));
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 0);
}
