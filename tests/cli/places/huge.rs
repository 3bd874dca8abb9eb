//! Lengths and prizes of very different sizes, and what `optimal` means beside them.

use chemman::{Instance, Options, Places, Solution, Status, Termination, solve};
use predicates::str::contains;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::cases::Case;
use crate::support::{Scratch, chemman, csv_rows, json};

fn total(solution: &Solution) -> f64 {
    solution.length.unwrap() + solution.missed_prizes.unwrap_or(0.0)
}

/// From 1e-3 to 1e18: of every size, of two far apart, or mostly small. `is_short` gives three digits.
fn number(random: &mut ChaCha8Rng, [small, large]: [i32; 2], style: u64, is_short: bool) -> f64 {
    let exponent = match style {
        0 => random.random_range(-3..16),
        1 if random.random_bool(0.5) => large,
        2 if random.random_bool(0.3) => random.random_range(small..16),
        _ => small,
    };
    let digits =
        if is_short { random.random_range(1..1_000).into() } else { random.random_range(1.0..1e3) };
    format!("{digits}e{exponent}").parse().unwrap()
}

#[test]
fn every_optimal_holds_for_the_unrounded_numbers_whatever_their_sizes() {
    let (mut rescaled, mut exact) = (0, 0);
    for seed in 0..3_000_u64 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let sizes = [random.random_range(-3..3), random.random_range(3..16)];
        let (is_short, has_points, has_negatives) = (seed % 2 == 0, seed % 5 == 0, seed % 7 == 0);
        let draw = |random: &mut ChaCha8Rng| {
            let sign = if has_negatives && random.random_bool(0.15) { -1.0 } else { 1.0 };
            sign * number(random, sizes, seed % 3, is_short)
        };
        let (case, instance) = Case::of_numbers(random, &draw, has_points);
        let optimum = case.optimum(&mut Vec::new());
        for method in
            ["branch-cut", ["dp", "mip", "local-search", "nearest"][seed as usize / 6 % 4]]
        {
            let options =
                Options::default().method(method).threads(1).proof(method == "branch-cut");
            let solution = solve(&instance, &options).unwrap_or_else(|it| panic!("{seed}: {it}"));
            let context = format!("seed {seed}, {method}: {optimum:?} {solution:?} {case:?}");
            let is_exact_method = !["local-search", "nearest"].contains(&method);
            let Some(optimum) = optimum else {
                assert!(solution.route.is_none(), "{context}");
                assert!(!is_exact_method || solution.status == Status::Infeasible, "{context}");
                continue;
            };
            // This test's own sums are rounded too.
            let noise =
                1e-14 * optimum.abs() + if has_negatives { 1e-14 * case.largest() } else { 0.0 };
            assert!(solution.length_bound.unwrap() <= optimum + noise, "{context}");
            let is_reachable = is_exact_method && !has_negatives && !has_points;
            assert!(!is_reachable || solution.status == Status::Optimal, "{context}");
            let Some(order) = &solution.order else { continue };
            let (found, bound) = (case.value(order).unwrap(), solution.length_bound.unwrap());
            assert!((found - total(&solution)).abs() <= noise + 1e-14 * found.abs(), "{context}");
            if solution.status == Status::Optimal {
                assert!(found - bound <= 1e-5 * found.abs() + noise, "{context}");
                if is_short && !has_points && !has_negatives && optimum < 1e6 {
                    assert!(found <= optimum + noise, "{context}");
                    exact += 1;
                }
            } else if let Some(gap) = solution.gap() {
                assert!(gap > 0.0 && gap * found.abs() >= found - optimum - noise, "{context}");
                assert!(
                    !is_exact_method || solution.termination == Termination::Precision,
                    "{context}"
                );
            }
            rescaled += usize::from(solution.scale != instance.scale());
            if let Some(proof) = &solution.proof {
                let shown = proof.verify(&instance).unwrap_or_else(|it| panic!("{it} {context}"));
                assert_eq!(Some(&shown), solution.bound.as_ref(), "{context}");
                assert_eq!(instance.length_bound(&shown), solution.length_bound, "{context}");
                let assessment = instance.assess(solution.route.as_ref().unwrap(), &shown).unwrap();
                assert_eq!(assessment.is_optimal, solution.status == Status::Optimal, "{context}");
            }
        }
    }
    assert!(rescaled > 300 && exact > 300, "{rescaled} runs changed scale, {exact} were exact");
}

/// A matrix with a hidden tour of small legs, in which a third of the others are `huge`.
fn sparse_matrix(seed: u64, huge: f64, decimals: i32) -> Vec<f64> {
    let (random, power) = (&mut ChaCha8Rng::seed_from_u64(seed), 10_f64.powi(decimals));
    let cell = |cell: usize| {
        let length = (random.random_range(0.0..power) as u64 + 1) as f64 / power;
        let is_huge = random.random_bool(0.3) && (cell / 40 + 1) % 40 != cell % 40;
        if is_huge { huge } else { length }
    };
    (0..40 * 40).map(cell).collect()
}

#[test]
fn huge_legs_and_prizes_give_the_very_result_of_none() {
    let figures = |places: Places| {
        let solution = solve(&places.build().unwrap(), &Options::default().threads(1)).unwrap();
        assert_eq!(solution.status, Status::Optimal);
        (solution.order, solution.score, solution.length_bound, solution.scale)
    };
    for (seed, huge) in (0..).zip([1e9, 1e12, 123_456_789.5, 1e18, f64::MAX, i64::MAX as f64]) {
        for decimals in [2, 15] {
            let matrix = |huge| figures(Places::matrix(sparse_matrix(seed, huge, decimals)));
            assert_eq!(matrix(huge), matrix(f64::INFINITY), "{huge} {decimals}");
        }
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let points: Vec<_> =
            (0..30).map(|_| [(); 2].map(|()| random.random_range(0.0..9.0))).collect();
        let prized = |huge| {
            let prizes =
                (0..30).map(|at| if at % 5 == 0 { huge } else { Some(f64::from(at) / 20.0) });
            figures(Places::plane(points.clone()).prizes(prizes))
        };
        assert_eq!(prized(Some(huge)), prized(None), "{huge}");
    }
}

#[test]
fn the_largest_numbers_of_programs_mean_no_leg_in_a_table_and_in_tsplib() {
    let largest = "2147483647 9223372036854775807 9.22337E+18 3.4028235e38 1.79769313486232E+308";
    for no_leg in largest.split(' ') {
        let rows = format!("0,1,{no_leg}\n1,0,{no_leg}\n1,1,0\n");
        let header = "TYPE: ATSP\nDIMENSION: 3\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_SECTION\n";
        for (game, text) in
            [("table", rows.clone()), ("tsplib", header.to_owned() + &rows.replace(',', " "))]
        {
            let solution =
                solve(&Instance::parse(game, text).unwrap(), &Options::default()).unwrap();
            assert_eq!(solution.status, Status::Infeasible, "{game} {no_leg}");
        }
    }
}

/// No leg but a huge one leaves the last place, though its own scale leaves those out.
const NEEDS_HUGE: &str = "0,0.5,0.25,0.75\n0.5,0,0.125,0.5\n0.25,0.125,0,0.3\n2e12,1e12,3e12,0\n";
/// One long decimal has all lengths rounded, until the best route shows that it does not matter.
const NEEDS_DIGITS: &str = "0,1.1,1.9,2,7.123456789012\n1.1,0,1.2,1.9,3\n2,1.9,0,1.3,1.9\n\
                            1.9,3,4,0,1.4\n1.5,1.9,5,6,0\n";

#[test]
fn every_command_follows_a_run_into_another_scale() {
    for (text, length) in [(NEEDS_HUGE, 1e12 + 1.0), (NEEDS_DIGITS, 6.5)] {
        let scratch = Scratch::new();
        scratch.file("m.csv", text);
        let run = |arguments: &str| {
            json(chemman().current_dir(scratch.path("")).args(arguments.split(' ')))
        };
        let solved = run("solve m.csv --proof p --out r.csv --checkpoint c");
        assert_eq!(solved["status"], "optimal", "{solved}");
        assert_ne!(solved["scale"], run("score m.csv r.csv")["scale"]);
        let bound = solved["length_bound"].as_f64().unwrap();
        assert!(bound <= length && bound >= length * (1.0 - 1e-5), "{solved}");
        let (verified, resumed) =
            (run("verify m.csv p --route r.csv"), run("solve m.csv --checkpoint c"));
        assert_eq!([&verified["optimal"], &resumed["checkpoint"]["resumed"]], [true; 2]);
        for result in [verified, resumed, run("bound m.csv --proof p"), run("verify m.csv p")] {
            assert_eq!(
                [&result["length_bound"], &result["scale"]],
                [&solved["length_bound"], &solved["scale"]]
            );
        }

        scratch.file("spec.toml", "version = 1\ntime_limit = 30\nmethods = [\"branch-cut\", \"dp\", \"nearest\"]\nproofs = true\nladder = true\n[[instances]]\nfiles = [\"m.csv\"]\n");
        let mut command = chemman();
        command
            .current_dir(scratch.path(""))
            .args(["run", "spec.toml", "--out", "out"])
            .assert()
            .success();
        for row in
            csv_rows(&scratch.path("out/runs.csv")).iter().filter(|row| row["method"] != "nearest")
        {
            assert_eq!(
                (&*row["status"], row["length_bound"].parse()),
                ("optimal", Ok(bound)),
                "{row:?}"
            );
            assert_ne!(row["proof_verified"], "false");
        }
    }
}

#[test]
fn where_no_scale_will_do_the_route_is_only_feasible_and_the_gap_is_true() {
    // Each route takes one leg of about 1e15, and one that makes up for it.
    let text = "0,1e15,1000000000000000.5\n-1e15,0,0.25\n-1e15,0.5,0\n";
    let scratch = Scratch::new();
    scratch.file("m.csv", text);
    let run =
        |arguments: &str| json(chemman().current_dir(scratch.path("")).args(arguments.split(' ')));
    let solved = run("solve m.csv --proof p --out r.csv");
    assert_eq!([&solved["status"], &solved["termination"]], ["feasible", "precision"]);
    assert!(solved["gap"].as_f64().unwrap() > 1.0, "{solved}");
    let verified = run("verify m.csv p --route r.csv");
    assert_eq!((&verified["optimal"], &verified["gap"]), (&false.into(), &solved["gap"]));
}

#[test]
fn a_proof_may_claim_nothing_of_the_routes_that_its_scale_leaves_out() {
    let (scratch, file) = (Scratch::new(), "tests/cases/tables/big-m.csv");
    let proof = scratch.path("proof");
    chemman().args(["solve", file, "--proof"]).arg(&proof).assert().success();
    let text = std::fs::read_to_string(&proof).unwrap();
    let (header, steps) = text.split_once('\n').unwrap();
    for (key, value, message) in [
        ("scale", json!({"exponent": 1, "limit": 18}), "claims too much"),
        ("infeasible", json!(true), "claims too much"),
        ("scale", json!({"exponent": 1}), "too fine"),
        ("scale", json!({"exponent": 99, "limit": 54}), "needs an exponent"),
        ("scale", json!({"limit": 54}), "needs an exponent"),
        ("scale", json!({"exponent": 1, "limit": -1}), "negative"),
        ("version", json!(2), "needs format version 3"),
    ] {
        let mut header: Value = serde_json::from_str(header).unwrap();
        header[key] = value;
        let forged = scratch.file("forged", format!("{header}\n{steps}"));
        chemman().args(["verify", file]).arg(forged).assert().code(1).stdout(contains(message));
    }
}

#[test]
fn equal_legs_of_a_decimal_grid_cost_the_same() {
    let point = |index: u32| [index / 8, index % 8].map(|it| f64::from(it * 254) / 100.0);
    let grid = chemman::Places::plane(Vec::from_iter((0..64).map(point))).build().unwrap();
    let solution = chemman::solve(&grid, &chemman::Options::default().proof(true)).unwrap();
    assert_eq!(solution.status, chemman::Status::Optimal);
    assert_eq!(solution.score.unwrap().value(), 64 * 25_400_000);
    let bound = solution.length_bound.unwrap();
    assert!(bound < 162.56 && bound > 162.559_999, "{bound}");
    assert_eq!(solution.proof.unwrap().verify(&grid).ok(), solution.bound);
}
