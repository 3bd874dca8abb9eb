//! Seeded damage to true proofs. It may leave a proof true, but never makes a false one pass.

use chemman::Instance;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng as Random;
use serde_json::Value;

use super::{OPTIMUM, maze, stored, verdict};

fn damage_bytes(bytes: &mut Vec<u8>, random: &mut Random) {
    let at = random.random_range(0..bytes.len());
    let end = bytes.len().min(at + random.random_range(1..40usize));
    match random.random_range(0..5) {
        0 => bytes[at] = random.random(),
        1 => bytes[at] = b"0123456789-,[]{}\n"[random.random_range(0..17usize)],
        2 => drop(bytes.drain(at..end)),
        3 => drop(bytes.splice(at..at, vec![b'9'; end - at])),
        _ => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
    }
}

/// Changes one number or list somewhere in `value`, and keeps it JSON.
fn damage_structure(value: &mut Value, random: &mut Random) {
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let index = random.random_range(0..fields.len());
            damage_structure(fields.values_mut().nth(index).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => {
            let [a, b] = [(); 2].map(|()| random.random_range(0..items.len()));
            match random.random_range(0..9) {
                0 => drop(items.remove(a)),
                1 => items.insert(a, items[b].clone()),
                2 => items.swap(a, b),
                _ => damage_structure(&mut items[a], random),
            }
        }
        Value::Number(number) => {
            let old = number.as_i64().unwrap();
            let near = [1, -1, 2, 1 << 24, 1 << 28].map(|step| old.wrapping_add(step));
            let far = [0, old.wrapping_neg(), old.wrapping_mul(2), i32::MAX.into(), i64::MAX];
            *value = [near, far].concat()[random.random_range(0..10usize)].into();
        }
        _ => {}
    }
}

/// Half of the mutants claim more than the optimum, which `proof` shows.
fn assert_no_false_bound(instance: &Instance, proof: &str, optimum: i64, mutants: u64) {
    let lines: Vec<Value> = proof.lines().map(|line| line.parse().unwrap()).collect();
    let (header, steps) = (&lines[0], &lines[1..lines.len() - 1]);
    let maximises = ["agent", "energy"].contains(&instance.game());
    let (mut accepted, mut failed_at_a_leaf) = (0, 0);
    for seed in 0..mutants {
        let mut random = Random::seed_from_u64(seed);
        let (mut header, mut steps) = (header.clone(), Value::from(steps));
        header["bound"] = (header["bound"].as_i64().unwrap() + seed as i64 % 2).into();
        let (changes, is_structural) = (random.random_range(1..4), random.random_bool(0.7));
        (0..changes)
            .filter(|_| is_structural)
            .for_each(|_| damage_structure(&mut steps, &mut random));
        let steps: String =
            steps.as_array().unwrap().iter().map(|step| format!("{step}\n")).collect();
        let mut bytes = format!("{header}\n{steps}\"end\"\n").into_bytes();
        (0..changes).filter(|_| !is_structural).for_each(|_| damage_bytes(&mut bytes, &mut random));
        match verdict(instance, bytes) {
            Ok(bound) => {
                let is_true = if maximises { bound >= optimum } else { bound <= optimum };
                assert!(is_true, "seed {seed} shows {bound} for the optimum {optimum}:\n{proof}");
                accepted += 1;
            }
            Err(why) => {
                assert!(why.contains("p: line "), "seed {seed}: {why}");
                failed_at_a_leaf += u64::from(why.contains("the leaf shows"));
            }
        }
    }
    // Mutants that do not even parse would test little.
    assert!(accepted > 0 && failed_at_a_leaf > mutants / 20, "{accepted}, {failed_at_a_leaf}");
}

#[test]
fn no_mutant_of_the_stored_proof_shows_a_false_bound() {
    assert_no_false_bound(&maze(), &stored(), OPTIMUM, 1_500);
}

#[test]
fn no_mutant_of_a_fresh_proof_of_any_game_shows_a_false_bound() {
    use crate::support::{Scratch, repository};
    let options = chemman::Options::default().method("branch-cut").threads(1).proof(true);
    for file in
        ["arcade.in", "example.atsp", "example.gtsp", "agent/small.agent", "energy/grid-6.energy"]
    {
        let (instance, scratch) =
            (Instance::open(repository("mazes").join(file)).unwrap(), Scratch::new());
        let solution = chemman::solve(&instance, &options).unwrap();
        solution.proof.unwrap().save(scratch.path("proof")).unwrap();
        let proof = std::fs::read_to_string(scratch.path("proof")).unwrap();
        assert_no_false_bound(&instance, &proof, solution.score.unwrap().value(), 400);
    }
}
