//! Methods that find good tours and prove nothing. They see only a `Problem`.

mod baselines;
mod circuit;
mod exchange;
mod iterated;
mod neighbours;
mod patch;
mod reshape;
mod splice;

pub(crate) use baselines::{insertion, nearest, two_opt};
pub(crate) use iterated::local_search;

#[cfg(feature = "highs")]
pub(crate) use {
    iterated::Search,
    neighbours::Neighbours,
    patch::{greedy, patch},
    splice::splice,
};
