//! The checker's work is linear in the size of the proof, and threads share it without loss.

use serde_json::json;

use super::Proof;
use super::format::UNIT;
use super::source::BUILT;
use crate::{Instance, Result};

/// Checks a proof of `bound`, and returns the bytes that rows were built from for each byte of it.
fn work(instance: &Instance, bound: i64, steps: &[String]) -> Result<usize> {
    let header = json!({
        "format": "chemman-proof", "version": 2,
        "game": instance.game(), "instance": instance.hash(), "bound": bound,
    });
    let text = format!("{header}\n{}\n\"end\"", steps.join("\n"));
    // Each thread has a count of its own.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        Proof::read(text.as_bytes(), "p")?.verify(instance)?;
        Ok(BUILT.get().div_ceil(text.len()))
    })
}

#[test]
fn a_long_cut_is_built_once_however_many_steps_use_it() {
    let cities = Instance::open("mazes/nine.tsp").unwrap();
    let set = json!({"stops": [1], "ends": vec![2; 5_000]});
    let fees = |key: &str| json!({key: vec![[1, 0]; 5_000]});
    let mut layers = vec![Vec::new(); 5_000];
    layers.push(vec![0, 1, 2]);
    for cut in [
        json!({"switch": {"set": set, "stop": 1}}),
        json!({"subtour": {"set": set, "inside": 1, "outside": 0}}),
        json!({"subtour": {"set": [[1]], "inside": 1, "outside": 0, "fees": fees("ends")}}),
        json!({"subtour": {"set": [[1]], "inside": 1, "outside": 0, "fees": fees("switches")}}),
        json!({"comb": {"handle": {}, "teeth": [[set, [[2]]]], "splits": []}}),
        json!({"star": {"layers": layers, "teeth": [[0, 3], [1, 4], [2, 5]]}}),
    ] {
        let mut steps = vec![json!({"cut": cut}).to_string()];
        steps.extend(vec![json!({"reduce": {"cuts": [[0, 1], [0, 1]]}}).to_string(); 200]);
        steps.push(json!({"leaf": {}}).to_string());
        assert_eq!(work(&cities, 0, &steps).unwrap(), 1);
    }
}

#[test]
fn a_long_branch_is_built_once_for_each_child() {
    let cities = Instance::open("mazes/nine.tsp").unwrap();
    let set = json!({"stops": [1], "ends": vec![2; 5_000]});
    for branch in [json!({"between": [set, [[2]]]}), json!({"crossings": [set, 2]})] {
        let mut child = vec![json!({"reduce": {"branches": [1]}}).to_string(); 200];
        child.push(json!({"leaf": {"branches": [1]}}).to_string());
        let steps = [vec![json!({"branch": branch}).to_string()], child.clone(), child].concat();
        assert!(work(&cities, 0, &steps).unwrap() <= 2);
    }
}

/// No tour of this maze avoids its coin, so the lower child is empty. The upper one is not.
#[test]
fn a_kept_branch_gives_each_child_its_own_row() {
    let maze = Instance::parse("chemman", "sc").unwrap();
    let branch = json!({"branch": {"between": [{"ends": vec![1; 5_000]}, [[1]]]}}).to_string();
    let ray = json!({"leaf": {"enter": [0, 9 * UNIT], "branches": [9 * UNIT]}}).to_string();
    let error = work(&maze, 9, &[branch, ray.clone(), ray]).unwrap_err().to_string();
    assert!(error.contains("line 4: the leaf shows a cost of only 2"), "{error}");
}

/// A `tree` step lists nothing for the branches above it, so it must not visit them either.
#[test]
fn a_deep_tree_takes_no_stack_and_builds_no_row_above_its_leaves() {
    const DEPTH: usize = 20_000;
    let maze = Instance::parse("chemman", "sc").unwrap();
    let mut steps = vec![json!({"branch": {"between": [{}, {}]}}).to_string(); DEPTH];
    let tree = json!({"tree": {"prices": vec![0; 10], "levels": [0, 0]}});
    steps.extend(vec![tree.to_string(); DEPTH + 1]);
    assert_eq!(work(&maze, 0, &steps).unwrap(), 1);
}

#[test]
fn any_number_of_threads_finds_the_same_first_fault() {
    let maze = Instance::open("tests/proofs/open-22.in").unwrap();
    let text = std::fs::read_to_string("tests/proofs/open-22.proof").unwrap();
    let lines: Vec<_> = text.lines().collect();
    let pools =
        [1, 2, 9].map(|it| rayon::ThreadPoolBuilder::new().num_threads(it).build().unwrap());
    let mut faults = std::collections::BTreeSet::new();
    for at in 1..lines.len() - 1 {
        let weak = r#"{"leaf":{}}"#;
        for new in [&[][..], &[weak], &[lines[at], lines[at]], &[lines[at], weak]] {
            let text = [&lines[..at], new, &lines[at + 1..]].concat().join("\n");
            let proof = Proof::read(text.as_bytes(), "p").unwrap();
            let verdict = || proof.verify(&maze).map_err(|error| error.to_string());
            let [one, two, nine] = pools.each_ref().map(|pool| pool.install(verdict));
            assert!(one == two && one == nine, "{one:?}, {two:?}, {nine:?}");
            faults.extend(one.err());
        }
    }
    assert!(faults.len() > lines.len(), "{faults:?}");
}
