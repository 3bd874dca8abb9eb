//! Proofs: the `verify` command, the faults that it names, and mutations of true proofs.

mod faults;
mod mutations;
mod verify;

use chemman::{ErrorKind, Instance, Proof};

use crate::support::{Scratch, repository};

const MAZE: &str = "tests/proofs/open-22.in";
/// A proof in format version 1, with every kind of step, cut and branch. Every release must accept
/// this very file, so it is never made anew.
const PROOF: &str = "tests/proofs/open-22.proof";
const OPTIMUM: i64 = 55;

fn maze() -> Instance {
    Instance::open(repository(MAZE)).unwrap()
}

fn stored() -> String {
    std::fs::read_to_string(repository(PROOF)).unwrap()
}

/// The verified bound, or why the proof is rejected.
fn verdict(instance: &Instance, proof: impl AsRef<[u8]>) -> Result<i64, String> {
    let scratch = Scratch::new();
    let bound = Proof::open(scratch.file("p", proof)).and_then(|proof| proof.verify(instance));
    bound.map(|bound| bound.value()).map_err(|error| {
        assert_eq!(error.kind(), ErrorKind::Rejected, "{error}");
        error.to_string()
    })
}
