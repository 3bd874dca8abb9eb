//! Proves the best route of a Chem-Man maze.

mod cli;
mod error;
mod exact;
mod experiment;
mod export;
mod files;
mod games;
mod graph;
mod heuristics;
mod methods;
mod problem;
mod proof;
mod report;
mod view;

#[doc(hidden)]
pub use cli::command_line;
pub use error::{Error, ErrorKind, Result};
pub use games::{Instance, Replay, Score, Verdict};
pub use methods::{Options, Solution, Status, solve};
pub use proof::Proof;
