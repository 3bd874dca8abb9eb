//! Places that repeat another: merged where that is exact, and only there.

use chemman::{Instance, Options, Places, Solution, Status, solve};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::Scratch;

/// Solves with a proof that is saved and verified, and says whether places were merged.
fn proven(instance: &Instance) -> (Solution, bool) {
    let solution = solve(instance, &Options::default().threads(1).proof(true)).unwrap();
    let (scratch, proof) = (Scratch::new(), solution.proof.as_ref().unwrap());
    proof.save(scratch.path("proof")).unwrap();
    let bound = chemman::Proof::open(scratch.path("proof")).unwrap().verify(instance).unwrap();
    assert!(solution.status == Status::Infeasible || Some(&bound) == solution.bound.as_ref());
    let text = std::fs::read_to_string(scratch.path("proof")).unwrap();
    (solution, text.contains(r#""merged":true"#))
}

fn with_course(instance: Instance, course: u64) -> Instance {
    match course % 5 {
        0 => instance.with_no_return(),
        1 => instance.with_first(3),
        2 => instance.with_last(1).and_then(|it| it.with_first(4)),
        _ => Ok(instance),
    }
    .unwrap()
}

/// The lengths are random, so many a place is a shortcut, and a few legs are missing or negative.
#[test]
fn merging_keeps_the_optimum_of_points_and_of_any_matrix() {
    let (mut merged, mut kept_apart) = (0, 0);
    for seed in 0..600 {
        let random = &mut ChaCha8Rng::seed_from_u64(seed);
        let sites: Vec<usize> = (0..9).map(|_| random.random_range(0..5)).collect();
        let places = if seed % 3 == 0 {
            let mut coordinate = || f64::from(random.random_range(0..4)) * 0.7;
            let points: Vec<_> = (0..5).map(|_| [coordinate(), coordinate()]).collect();
            Places::plane(sites.iter().map(|&site| points[site]))
        } else {
            let length = |_| match random.random_range(0..60) {
                0 => f64::INFINITY,
                1 => -2.0,
                _ => f64::from(random.random_range(4..12)) / [1.0, 3.0][seed as usize % 2],
            };
            let lengths: Vec<_> = (0..25).map(length).collect();
            let length = |a: usize, b: usize| if a == b { 0.0 } else { lengths[5 * a + b] };
            Places::matrix(
                sites
                    .iter()
                    .flat_map(|&a| sites.iter().map(move |&b| (a, b)))
                    .map(|(a, b)| length(a, b)),
            )
        };
        let prizes = (0..9).map(|place| (seed % 7 == 0 && place % 4 == 2).then_some(1.0));
        let instance = with_course(places.prizes(prizes).build().unwrap(), seed);
        let plain = Options::default().method("dp").set("merging", false).unwrap();
        let (reference, (solution, is_merged)) =
            (solve(&instance, &plain).unwrap(), proven(&instance));
        assert_eq!(solution.status, reference.status, "{seed}");
        let total = |it: &Solution| it.length.unwrap_or(0.0) + it.missed_prizes.unwrap_or(0.0);
        assert!((total(&solution) - total(&reference)).abs() < 1e-6, "{seed}");
        // On a line, a route that passes a place twice may seem shorter by its rounding.
        if let Some(route) = reference.route {
            let again = solve(&instance, &Options::default().threads(1).start(route)).unwrap();
            assert_eq!(again.status, reference.status, "{seed}");
        }
        (merged, kept_apart) = (merged + u32::from(is_merged), kept_apart + u32::from(!is_merged));
    }
    assert!(merged > 250 && kept_apart > 50, "{merged} {kept_apart}");
}

#[test]
fn thousands_of_rows_at_a_few_addresses_are_as_long_as_those_alone() {
    let random = &mut ChaCha8Rng::seed_from_u64(1);
    let addresses: Vec<[f64; 2]> = (0..20).map(|_| random.random()).collect();
    let rows: Vec<_> = (0..10_000).map(|_| addresses[random.random_range(0..20)]).collect();
    let (alone, is_merged) = proven(&Places::plane(addresses).build().unwrap());
    let (all, are_merged) = proven(&Places::plane(rows).build().unwrap());
    assert_eq!((is_merged, are_merged, all.status), (false, true, Status::Optimal));
    assert_eq!(all.order.unwrap().len(), 10_000);
    assert!((all.length.unwrap() - alone.length.unwrap()).abs() < 1e-7);
}

#[test]
fn a_checkpoint_goes_on_with_the_stops_that_it_was_saved_with() {
    let random = &mut ChaCha8Rng::seed_from_u64(2);
    let addresses: Vec<[f64; 2]> = (0..12).map(|_| random.random()).collect();
    let instance = Places::plane(addresses.repeat(2)).build().unwrap();
    let length = proven(&instance).0.length.unwrap();
    for merging in [true, false] {
        let scratch = Scratch::new();
        let options = Options::default().threads(1).checkpoint(scratch.path("checkpoint"));
        solve(&instance, &options.clone().set("merging", merging).unwrap().node_limit(1)).unwrap();
        let resumed =
            solve(&instance, &options.set("merging", !merging).unwrap().proof(true)).unwrap();
        assert!(resumed.checkpoint.unwrap().resumed && resumed.status == Status::Optimal);
        assert_eq!(Some(resumed.proof.unwrap().verify(&instance).unwrap()), resumed.bound);
        assert!((resumed.length.unwrap() - length).abs() < 1e-7);
    }
}
