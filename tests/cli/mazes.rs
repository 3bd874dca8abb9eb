//! What the tests on Chem-Man mazes share: the methods, and a check of what `solve` returns.

use assert_cmd::Command;
use serde_json::Value;

use crate::support::{chemman, json, repository};

pub(crate) const EXACT: [&str; 3] = ["branch-cut", "mip", "dp"];
const HEURISTIC: [&str; 5] = ["eax", "local-search", "two-opt", "insertion", "nearest"];

pub(crate) fn every_method() -> impl Iterator<Item = &'static str> {
    EXACT.into_iter().chain(HEURISTIC)
}

/// The program with these words, and `input` on its standard input.
pub(crate) fn piped(words: &str, input: &str) -> Command {
    let mut command = chemman();
    command.args(words.split_whitespace()).write_stdin(input);
    command
}

pub(crate) fn generated(flags: &str) -> String {
    let run = piped(&format!("generate {flags}"), "").assert().success();
    String::from_utf8(run.get_output().stdout.clone()).unwrap()
}

/// A relative path starts at the top of the checkout.
pub(crate) fn text_of(path: impl AsRef<std::path::Path>) -> String {
    std::fs::read_to_string(repository("").join(path)).unwrap()
}

/// Asserts that the route is valid and has the score, and that the status and gap follow from
/// score and bound. Returns those two.
pub(crate) fn checked(maze: &str, result: &Value) -> (i64, i64) {
    let number = |key: &str| result[key].as_i64().unwrap_or_else(|| panic!("no {key}: {result}"));
    let (score, bound) = (number("score"), number("bound"));
    let instance = chemman::Instance::parse("chemman", maze).unwrap();
    let replay = instance.replay(result["route"].as_str().unwrap()).unwrap();
    assert_eq!((replay.verdict, replay.score.value()), (chemman::Verdict::Valid, score));
    assert!(bound <= score, "{result}");
    assert_eq!(result["status"], if score == bound { "optimal" } else { "feasible" });
    let gap = (score - bound) as f64 / score.max(1) as f64;
    assert!((result["gap"].as_f64().unwrap() - gap).abs() < 1e-9, "{result}");
    (score, bound)
}

/// The checked score and bound of `solve` with these flags.
pub(crate) fn solved(maze: &str, flags: &str) -> (i64, i64) {
    checked(maze, &json(&mut piped(&format!("solve - {flags}"), maze)))
}
