//! Methods that find good tours and prove nothing. They see only a `Problem`.

mod ascent;
mod baselines;
mod circuit;
mod crossover;
pub(crate) mod eax;
mod exchange;
mod iterated;
mod neighbours;
mod opening;
mod patch;
mod ring;
mod ruin_recreate;
mod slot;
#[cfg(test)]
mod tests;
mod visits;

pub(crate) use ascent::{Ascent, Parameters as AscentParameters};
pub(crate) use baselines::{insertion, nearest, two_opt};
pub(crate) use crossover::crossover;
pub(crate) use iterated::{LocalSearch, Parameters as SearchParameters, local_search};
pub(crate) use neighbours::Neighbours;
pub(crate) use opening::Opening;
pub(crate) use patch::patch;
