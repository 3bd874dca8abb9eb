//! Each way for a proof to be wrong, and the message that names the step.

use chemman::Instance;
use sha2::{Digest, Sha256};

use super::{OPTIMUM, maze, stored, verdict};

#[track_caller]
fn assert_rejected(instance: &Instance, proof: &str, line: usize, why: &str) {
    let message = verdict(instance, proof).unwrap_err();
    assert!(message.contains(&format!("p: line {line}: ")) && message.contains(why), "{message}");
}

/// The stored proof with the first `old` of a line replaced.
fn edited(line: usize, old: &str, new: &str) -> String {
    let mut lines: Vec<_> = stored().lines().map(String::from).collect();
    assert!(lines[line - 1].contains(old));
    lines[line - 1] = lines[line - 1].replacen(old, new, 1);
    lines.join("\n")
}

/// The first lines of the stored proof, more steps, and the closing line.
fn continued(lines: usize, steps: &[&str]) -> String {
    let stored = stored();
    let lines = stored.lines().take(lines).chain(steps.iter().copied());
    lines.chain(["\"end\""]).collect::<Vec<_>>().join("\n")
}

/// An instance from its clean text, and a proof for it that follows `docs/formats/proofs.md`.
fn written(game: &str, text: &str, bound: i64, steps: &[&str]) -> (Instance, String) {
    let hash = Sha256::digest(format!("{game}\n{text}"));
    let hash: String = hash.iter().map(|byte| format!("{byte:02x}")).collect();
    let header = serde_json::json!({
        "format": "chemman-proof", "version": 1, "game": game, "instance": hash, "bound": bound,
    });
    (Instance::parse(game, text).unwrap(), format!("{header}\n{}\n\"end\"", steps.join("\n")))
}

#[test]
fn a_proof_cut_short_is_rejected_wherever_it_ends() {
    let (maze, whole) = (maze(), stored());
    let mut start = 0;
    for (text, line) in whole.split_inclusive('\n').zip(1..) {
        assert_rejected(&maze, &whole[..start], line, "cut short");
        let why = if line == 1 { "not the header" } else { "cut short" };
        assert_rejected(&maze, &whole[..start + text.len() / 2], line, why);
        start += text.len();
    }
}

#[test]
fn an_altered_claim_or_multiplier_fails_at_its_leaf() {
    let raised = edited(1, "\"bound\":55", "\"bound\":56");
    assert_rejected(&maze(), &raised, 48, "shows a cost of only");
    assert_rejected(&maze(), &edited(57, "[-74", "[-974"), 57, "not 55");
}

#[test]
fn a_proof_for_another_maze_or_game_is_rejected() {
    let other = Instance::parse("chemman", "s.c").unwrap();
    assert_rejected(&other, &stored(), 1, "for another instance");
    assert_rejected(&maze(), &edited(1, ":\"chemman\"", ":\"agent\""), 1, "for another instance");
}

#[test]
fn a_forged_hash_does_not_carry_a_proof_to_an_easier_maze() {
    let (text, stored) =
        (std::fs::read_to_string(super::repository(super::MAZE)).unwrap(), stored());
    let steps: Vec<_> = stored.lines().skip(1).filter(|&line| line != "\"end\"").collect();
    let (same, proof) = written("chemman", &text, OPTIMUM, &steps);
    assert_eq!(verdict(&same, proof), Ok(OPTIMUM));
    let (easier, proof) = written("chemman", &text.replace('#', "."), OPTIMUM, &steps);
    assert_rejected(&easier, &proof, 48, "shows a cost of only");
}

#[test]
fn each_invalid_cut_is_named_with_its_fault() {
    let subtour = |set: &str, rest: &str| format!(r#"{{"subtour":{{"set":{set},{rest}}}}}"#);
    let comb = |handle: &str, teeth: &str, splits: &str| {
        format!(r#"{{"comb":{{"handle":{handle},"teeth":[{teeth}],"splits":[{splits}]}}}}"#)
    };
    let (one, torn) = (r#"{"stops":[1]}"#, r#"{"stops":[1],"ends":[10]}"#);
    let (sides, tooth) = (r#""inside":1,"outside":0"#, r#"[{"stops":[1]},{"stops":[2]}]"#);
    let fees = |fees: &str| format!(r#"{sides},"fees":{fees}"#);
    let all_others = format!(r#"[{{"stops":[0]}},{{"stops":{:?}}}]"#, Vec::from_iter(1..23));
    let cases = [
        (subtour(one, r#""inside":2,"outside":0"#), "stop 2 is not wholly inside"),
        (subtour(torn, r#""inside":1,"outside":2"#), "stop 2 is not wholly outside"),
        (subtour(torn, sides), "cross inside stop 2 without a fee"),
        (subtour(torn, &fees(r#"{"switches":[[2,1]]}"#)), "cross inside stop 2"),
        (subtour(one, &fees(r#"{"ends":[[18,-1]]}"#)), "cross inside stop 3"),
        (subtour(one, &fees(r#"{"switches":[[4,-1]]}"#)), "cross inside stop 4"),
        (subtour(one, &fees(r#"{"switches":[[23,1]]}"#)), "there is no stop 23"),
        (subtour(one, &fees(r#"{"ends":[[178,1]]}"#)), "there is no end 178"),
        (subtour(r#"{"stops":[1,23]}"#, sides), "there is no stop 23"),
        (subtour(r#"{"stops":[1,1]}"#, sides), "not in rising order"),
        (subtour(r#"{"ends":[178]}"#, sides), "there is no end 178"),
        (r#"{"switch":{"set":{"ends":[2,3,4]},"stop":1}}"#.into(), "through stop 1 misses the set"),
        (comb(one, &[tooth; 2].join(","), ""), "teeth and splits is even"),
        (comb(one, &[tooth; 65].join(","), ""), "at most 64 teeth"),
        (comb(one, tooth, "3,3"), "splits are not in rising order"),
        (comb(one, "", "3"), "cross inside stop 3"),
        (comb(torn, tooth, ""), "cross inside stop 2"),
        (comb(one, r#"[{"stops":[1]},{"stops":[1,2]}]"#, ""), "end 2 is in both halves"),
        (comb(one, r#"[{"stops":[1]},{}]"#, ""), "tooth 0 needs a whole stop"),
        (comb(one, &all_others, ""), "tooth 0 needs a whole stop"),
    ];
    for (cut, why) in cases {
        let proof = continued(2, &[&format!(r#"{{"cut":{cut}}}"#)]);
        assert_rejected(&maze(), &proof, 3, "cut 1 is invalid");
        assert_rejected(&maze(), &proof, 3, why);
    }
}

/// Fetching the coins costs 25 and leaving them out 21, with the step to the goal.
const CITY: &str = "14 1 1\ncc..........sG\n";

#[test]
fn a_comb_on_optional_stops_is_rejected() {
    let comb =
        r#"{"cut":{"comb":{"handle":{},"teeth":[[{"stops":[1]},{"stops":[2]}]],"splits":[]}}}"#;
    let (city, proof) = written("agent", CITY, 0, &[comb, r#"{"leaf":{}}"#]);
    assert_rejected(&city, &proof, 2, "not valid where stops are optional");
}

#[test]
fn a_subtour_cut_does_not_force_a_visit_to_an_optional_stop() {
    let cut = r#"{"cut":{"subtour":{"set":{"stops":[1,2]},"inside":1,"outside":0}}}"#;
    // As a plain cut, 11 for each of two crossings would show a cost of 22.
    let leaf = format!(r#"{{"leaf":{{"cuts":[[0,{}]]}}}}"#, 11 << 24);
    let (city, proof) = written("agent", CITY, 22, &[cut, &leaf]);
    assert_rejected(&city, &proof, 3, "a cost of only 10, not 22");
    let (city, proof) = written("agent", CITY, 10, &[cut, &leaf]);
    assert_eq!(verdict(&city, proof), Ok(100 + 20 - 10));
}

#[test]
fn a_missing_child_is_named_by_its_branch() {
    assert_rejected(&maze(), &continued(47, &[]), 47, "the lower child of this branch is missing");
    assert_rejected(&maze(), &continued(48, &[]), 47, "the upper child of this branch is missing");
    assert_rejected(&maze(), &continued(56, &[]), 34, "the upper child of this branch is missing");
    assert_rejected(&maze(), &continued(33, &[]), 33, "no leaf");
    assert_rejected(&maze(), &continued(57, &[r#"{"leaf":{}}"#]), 58, "after the last leaf");
}

#[test]
fn a_branch_that_misses_tours_is_rejected() {
    let odd = edited(34, "\"at_most\":2", "\"at_most\":3");
    assert_rejected(&maze(), &odd, 34, "miss tours that cross 4 times");
    let torn = edited(34, "]}", "],\"ends\":[58]}");
    assert_rejected(&maze(), &torn, 34, "cross inside stop 8");
}

#[test]
fn legs_dropped_in_one_child_return_in_its_sibling() {
    // The lower child has no tour and drops every leg. Without them the last leaf would pass.
    let branch = r#"{"branch":{"crossings":{"set":{"stops":[1]},"at_most":0}}}"#;
    let steep = r#"{"enter":[0,9999999999],"leave":[0,9999999999],"branches":[9999999999]}"#;
    let (reduce, leaf) = (format!(r#"{{"reduce":{steep}}}"#), format!(r#"{{"leaf":{steep}}}"#));
    let legless = r#"{"leaf":{"enter":[0,9999999999],"branches":[0]}}"#;
    let (maze, proof) = written("chemman", "2 1\nsc\n", 9, &[branch, &reduce, &leaf, legless]);
    assert_rejected(&maze, &proof, 5, "a cost of only 2, not 9");
}

#[test]
fn a_multiplier_of_the_wrong_sign_or_for_no_row_is_rejected() {
    for (multipliers, why) in [
        (r#""branches":[0,-1]"#, "the branch in line 47 is negative"),
        (r#""branches":[0,0],"cuts":[[7,1],[7,-1]]"#, "of cut 7 is negative"),
        (r#""branches":[0,0],"cuts":[[42,1]]"#, "cut 42 is not defined"),
        (r#""branches":[0]"#, "for 2 branches"),
        (r#""branches":[0,0],"leave":[1]"#, "for 23 stops"),
    ] {
        for step in ["leaf", "reduce"] {
            let step = format!(r#"{{"{step}":{{{multipliers}}}}}"#);
            assert_rejected(&maze(), &continued(47, &[&step]), 48, why);
        }
    }
}

#[test]
fn an_overflowing_number_is_rejected() {
    let enter = |number: &str| edited(48, "-60486278", number);
    assert_rejected(&maze(), &enter(&i128::MAX.to_string()), 48, "overflows 128 bits");
    assert_rejected(&maze(), &enter(&"9".repeat(40)), 48, "out of range");
    assert_rejected(&maze(), &enter("1e400"), 48, "malformed");
    let product = format!(r#"{{"leaf":{{"cuts":[[0,{0}],[0,{0}]]}}}}"#, i128::MAX);
    assert_rejected(&maze(), &continued(2, &[&product]), 3, "overflows 128 bits");
    let claim = |bound: &str| edited(1, "\"bound\":55", &format!("\"bound\":{bound}"));
    assert_rejected(&maze(), &claim(&i64::MIN.to_string()), 1, "too large");
    assert_rejected(&maze(), &claim(&u64::MAX.to_string()), 1, "header is malformed");
}

#[test]
fn a_newer_version_is_refused_whatever_else_its_header_holds() {
    let newer = r#"{"format":"chemman-proof","version":4,"bound":[1,2]}"#;
    assert_rejected(&maze(), newer, 1, "format version 4, and this chemman reads versions 1 to 3");
}

#[test]
fn version_1_has_no_trees() {
    let tree = r#"{"tree":{"prices":[],"levels":[]}}"#;
    assert_rejected(&maze(), &continued(1, &[tree]), 2, "format version 1 has no such step");
}

#[test]
fn a_message_repeats_only_a_little_plain_text_of_the_file() {
    let step = format!(r#"{{"\u001b[2J\n{}":0}}"#, "x".repeat(100_000));
    let message = verdict(&maze(), continued(1, &[&step])).unwrap_err();
    assert!(message.len() < 1_000 && !message.contains(char::is_control), "{message}");
}
