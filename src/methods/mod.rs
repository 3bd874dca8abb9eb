//! The one table from a method's name to its code, and `solve`, which leads through it.

mod ladder;
mod options;
mod solution;
mod solve;
mod table;
#[cfg(all(test, feature = "highs"))]
mod tests;

pub(crate) use ladder::{Rung, ladder};
pub use options::Options;
pub(crate) use options::Progress;
pub use solution::{Solution, Status};
pub use solve::solve;
pub(crate) use table::{all_methods, methods_for, writes_proofs};
