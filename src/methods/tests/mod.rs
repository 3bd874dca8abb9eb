//! Every method against exhaustive search, on seeded random instances.

mod cases;
mod checkpoints;
mod limits;
mod settings;
mod sparse;
mod stopped;

use super::{Options, Solution, Status, methods_for, solve};
use crate::solver::problem::{Termination, seeded};
use cases::Case;

/// Solves, and holds the route, the bound and any proof against the optimum.
fn assert_sound(case: &Case, options: &Options) -> Solution {
    let Case { instance, optimum, text } = case;
    let context = format!("{options:?}, optimum {optimum}:\n{text}");
    let beats = |a: i64, b: i64| instance.kind.sense.prefers(&a, &b);
    let solution = solve(instance, options).expect(&context);
    if let Some(score) = &solution.score {
        assert!(!beats(score.value(), *optimum), "score {score} from {context}");
        assert_eq!(&instance.game.replay(solution.route.as_ref().unwrap()).score, score);
    }
    if let Some(bound) = &solution.bound {
        assert!(!beats(*optimum, bound.value()), "bound {bound} from {context}");
    }
    if let Some(proof) = &solution.proof {
        assert_eq!(Some(proof.verify(instance).expect(&context)), solution.bound, "{context}");
    }
    solution
}

fn assert_proves(case: &Case, options: &Options) -> Solution {
    let solution = assert_sound(case, options);
    let ending = (solution.status, solution.termination);
    assert_eq!(ending, (Status::Optimal, Termination::Proven), "{options:?}\n{}", case.text);
    solution
}

/// Runs every method and bound, and checks every proof.
fn check(case: &Case, seed: u64) {
    let (Case { instance, text, .. }, optimum) = (case, case.optimum);
    let beats = |a: i64, b: i64| instance.kind.sense.prefers(&a, &b);
    let options = Options::default().threads(1 + seed as usize % 2).seed(seed);
    for method in methods_for(instance) {
        let is_exact = ["branch-cut", "mip", "dp"].contains(&method);
        let assert = if is_exact { assert_proves } else { assert_sound };
        assert(case, &options.clone().method(method).proof(method == "branch-cut"));
    }
    assert_proves(case, &options.clone().set("lp.engine", "highs").unwrap().proof(true));
    let rungs = crate::bound(instance, &options).unwrap().rungs;
    assert!(
        rungs.iter().filter_map(|rung| rung.value).all(|bound| !beats(optimum, bound)),
        "{rungs:?}\n{text}"
    );
    assert_eq!(rungs.last().unwrap().value, Some(optimum), "{text}");
}

#[test]
fn chem_man_mazes_agree_with_exhaustive_search_at_any_climb_price() {
    (0..500).for_each(|seed| check(&cases::maze(&mut seeded(seed)), seed));
}

#[test]
fn atsp_and_gtsp_instances_agree_with_exhaustive_search() {
    (0..400).for_each(|seed| check(&cases::matrix(&mut seeded(seed)), seed));
}

#[test]
fn cities_agree_with_the_subset_dp() {
    (0..120).for_each(|seed| check(&cases::city(&mut seeded(seed)), seed));
}

/// These are large enough to need combs and branching, so the exact methods check each other.
#[test]
fn the_exact_methods_agree_on_larger_instances_and_their_proofs_verify() {
    for seed in 0..48 {
        let (instance, text) = cases::larger(seed);
        let options = Options::default().threads(1 + seed as usize / 8 % 2).seed(seed);
        let reference = solve(&instance, &options.clone().method("mip")).unwrap();
        assert_eq!(reference.status, Status::Optimal, "{text}");
        let case = Case { instance, optimum: reference.score.unwrap().value(), text };
        assert_proves(&case, &options.proof(true));
    }
}

#[test]
fn almost_symmetric_matrices_agree_with_a_search_that_never_folds() {
    let mut trees = 0;
    for seed in 0..60 {
        let (instance, text) = cases::almost_symmetric(&mut seeded(seed));
        let options = Options::default().threads(1 + seed as usize % 2).seed(seed).proof(true);
        let reference = solve(&instance, &options.clone().set("folding", false).unwrap()).unwrap();
        let case = Case { instance, optimum: reference.score.unwrap().value(), text };
        assert_sound(&case, &options.clone().node_limit(1));
        assert_proves(&case, &options);
        let weak = options.set("cuts.comb", false).unwrap().set("cuts.star", false).unwrap();
        trees += usize::from(assert_proves(&case, &weak).stats.depth > 1);
    }
    assert!(trees > 10, "{trees}");
}

#[test]
fn eax_finds_most_optima_and_the_same_route_on_any_number_of_threads() {
    let (mut runs, mut optimal) = (0, 0);
    for seed in 0..24 {
        let (instance, text) = cases::larger(seed);
        if methods_for(&instance).contains(&"eax") {
            let options = Options::default().seed(seed);
            let [one, two] = [1, 2]
                .map(|threads| solve(&instance, &options.clone().method("eax").threads(threads)));
            let (one, best) = (one.unwrap(), solve(&instance, &options).unwrap());
            assert_eq!(one.route, two.unwrap().route, "{text}");
            (runs, optimal) = (runs + 1, optimal + u32::from(one.score == best.score));
        }
    }
    assert!(runs >= 15 && optimal + 2 >= runs, "{optimal} of {runs}");
}

#[test]
fn branch_cut_stays_exact_when_it_breeds_all_the_time() {
    for seed in 0..24 {
        let (instance, text) = cases::larger(seed);
        let options = Options::default().threads(1 + seed as usize % 2).seed(seed).proof(true);
        let reference = solve(&instance, &options.clone().set("eax.share", 0).unwrap()).unwrap();
        let case = Case { instance, optimum: reference.score.unwrap().value(), text };
        let options = options.set("eax.share", 1000).unwrap();
        assert_proves(&case, &options);
        assert_proves(&case, &options.set("eax.window", 8).unwrap());
    }
}
