//! `chemman demo`, away from the checkout.

use predicates::prelude::*;
use predicates::str::contains;

use crate::lab::{LINE, Lab, column};

#[test]
fn the_demo_works_in_any_folder_and_takes_in_the_official_mazes_when_they_come() {
    let lab = Lab::new("");
    lab.command("demo")
        .success()
        .stdout(contains("out/demo/gap.png"))
        .stdout(contains("make official"));
    let built_in = column(&lab.table("out/demo/runs.csv"), "instance method status score");
    if cfg!(feature = "highs") {
        assert!(built_in.contains(&"example1.in branch-cut optimal 21".into()));
        assert!(built_in.contains(&"example2.in mip optimal 25".into()));
    }

    std::fs::create_dir_all(lab.0.path("mazes/official")).unwrap();
    for name in ["simple", "level1", "level2", "level3"] {
        lab.0.file(&format!("mazes/official/{name}.in"), LINE);
    }
    lab.command("demo")
        .success()
        .stdout(contains("level3.in").and(contains("make official").not()));
    assert_eq!(lab.table("out/demo/runs.csv").len(), built_in.len() / 5 * 9);
}
