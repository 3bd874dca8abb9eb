//! Methods that find good tours and prove nothing. They see only a `Problem`.

mod baselines;

pub(crate) use baselines::{insertion, nearest, two_opt};
