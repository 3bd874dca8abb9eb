//! Random settings and every formulation stay exact, and each switch does what it says.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::cases::{self, Case};
use super::{assert_proves, assert_sound, solve};
use crate::instance::{Instance, Kind, Recipe};
use crate::methods::Options;
use crate::solver::problem::{MAX_COST, Random, Settings, Stats, Termination, seeded};

fn random_options(random: &mut Random) -> Options {
    let mut options = Options::default().threads(random.random_range(1..=2)).seed(random.random());
    for key in Settings::keys() {
        let values = key.values();
        let choices: Vec<_> =
            if values.contains('|') { values.split('|').collect() } else { vec!["0", "1", "2"] };
        // A count cannot be 0, and stays as it is then.
        options =
            options.clone().set(&key.name, choices.choose(random).unwrap()).unwrap_or(options);
    }
    options
}

fn larger(seed: u64) -> Case {
    let (instance, text) = cases::larger(seed);
    let best = solve(&instance, &Options::default().threads(1)).unwrap().score.unwrap();
    Case { instance, optimum: best.value(), text }
}

#[test]
fn random_settings_agree_with_exhaustive_search() {
    for seed in 0..600 {
        let random = &mut seeded(1_000 + seed);
        let case = [cases::maze, cases::matrix, cases::city][seed as usize % 3](random);
        let options = random_options(random);
        assert_proves(&case, &options.clone().proof(true));
        assert_proves(&case, &options.method("mip"));
    }
}

#[test]
fn random_settings_are_sound_on_instances_that_need_a_tree() {
    let mut proven_trees = 0;
    for seed in 0..48 {
        // Some settings are so weak that their tree would not end in a test's time.
        let options = random_options(&mut seeded(seed)).node_limit(60).proof(true);
        let solution = assert_sound(&larger(seed), &options);
        assert!(
            solution.termination == Termination::Proven || solution.nodes == Some(60),
            "{options:?}"
        );
        proven_trees +=
            usize::from(solution.termination == Termination::Proven && solution.stats.depth > 1);
    }
    assert!(proven_trees > 5, "{proven_trees}");
}

#[test]
fn chains_change_no_optimum_and_their_proofs_verify() {
    let (mut chained, folder) = (0, tempfile::tempdir().unwrap());
    let arcade = |seed| {
        let recipe = Recipe { style: "arcade", items: Some(30 + seed as usize), seed, size: None };
        let text = Kind::named("chemman").unwrap().make(recipe).unwrap();
        let instance = Instance::parse("chemman", &text).unwrap();
        let best = solve(&instance, &Options::default().set("dominance", false).unwrap()).unwrap();
        Case { instance, optimum: best.score.unwrap().value(), text }
    };
    let small = (0..300).map(|seed| cases::maze(&mut seeded(seed)));
    for (case, seed) in small.chain((0..30).map(arcade)).zip(0..) {
        let keys = ["chains.least_stops", "chains.least_share"];
        let options = Options::default().threads(1).set("folding", seed % 4 > 0).unwrap();
        let options = keys.iter().fold(options, |it, key| it.set(key, 0).unwrap());
        let path = folder.path().join(seed.to_string());
        assert_sound(&case, &options.checkpoint(&path).node_limit(1));
        // The checkpoint has the chains, whatever the settings say now.
        let solution = assert_proves(&case, &Options::default().checkpoint(&path).proof(true));
        let mut proof = Vec::new();
        solution.proof.unwrap().write(&mut proof).unwrap();
        chained += usize::from(String::from_utf8(proof).unwrap().contains("{\"chains\":"));
    }
    assert!(chained > 60, "{chained}");
}

#[test]
fn costs_near_the_limit_are_proven() {
    for seed in 0..24 {
        let (nodes, sets) = if seed % 2 == 0 { (15, 15) } else { (40, 10) };
        let least = [0, MAX_COST / 10 * 9, MAX_COST - 100][seed as usize / 2 % 3];
        let (text, ..) = cases::random_matrix(nodes, sets, least..=MAX_COST, &mut seeded(seed));
        let instance = Instance::parse("tsplib", &text).unwrap();
        let best = solve(&instance, &Options::default().method("dp")).unwrap().score.unwrap();
        let (case, options) =
            (Case { instance, optimum: best.value(), text }, Options::default().threads(1));
        assert_proves(&case, &options.clone().proof(true));
        assert_proves(&case, &options.method("mip"));
    }
}

#[test]
fn a_family_that_is_switched_off_adds_no_cut() {
    for (family, seeds) in [("comb", [0, 4]), ("fork", [0, 8]), ("port", [6, 14])] {
        let cuts = |is_on: bool| -> u64 {
            let options =
                Options::default().threads(1).set(&format!("cuts.{family}"), is_on).unwrap();
            seeds
                .iter()
                .map(|&seed| assert_proves(&larger(seed), &options).stats.cuts[family])
                .sum()
        };
        assert_eq!((cuts(true) > 0, cuts(false)), (true, 0), "{family}");
    }
}

#[test]
fn stars_raise_the_root_with_combs_and_without() {
    let instance = Instance::open("tests/cases/three-lines.tsp").unwrap();
    for has_combs in [true, false] {
        let [with, without] = [true, false].map(|has_stars| {
            let options = Options::default().threads(1).node_limit(1).set("cuts.comb", has_combs);
            solve(&instance, &options.unwrap().set("cuts.star", has_stars).unwrap()).unwrap().stats
        });
        assert!(with.cuts["star"] > 0 && without.cuts["star"] == 0, "{with:?}");
        assert_eq!(with.cuts["comb"] > 0, has_combs);
        assert!(with.root_bound > without.root_bound, "{with:?} {without:?}");
    }
}

#[test]
fn every_other_setting_changes_the_search() {
    let cases = [0, 1, 4, 6, 9].map(larger);
    let course = |options: &Options| {
        cases.each_ref().map(|case| {
            let solution = assert_proves(case, &options.clone().proof(true));
            let Stats { lp_iterations, lp_columns, depth, .. } = solution.stats;
            format!("{lp_iterations} {lp_columns} {depth} {:?}", solution.proof)
        })
    };
    let weak = Options::default()
        .threads(1)
        .set("cuts.comb", false)
        .unwrap()
        .set("cuts.fork", false)
        .unwrap();
    let weak = weak.set("heuristic.start", false).unwrap();
    let usual = course(&weak);
    for (key, value) in [
        ("heuristic.start", "true"),
        ("heuristic.guided", "false"),
        ("lp.caps", "false"),
        ("lp.engine", "highs"),
        ("cuts.creep", "false"),
        ("elimination", "false"),
        ("folding", "false"),
        ("branching", "pseudocost"),
        ("branching", "most-fractional"),
        ("order", "depth-first"),
        ("eax.share", "1000"),
    ] {
        assert!(course(&weak.clone().set(key, value).unwrap()) != usual, "{key}={value}");
    }
    let searching = weak.clone().set("heuristic.start", true).unwrap();
    assert!(
        course(&searching) != course(&searching.clone().set("local_search.effort", 0).unwrap())
    );
    let highs = weak.set("lp.engine", "highs").unwrap();
    assert!(course(&highs) != course(&highs.clone().set("lp.steepest_edge", false).unwrap()));
}
