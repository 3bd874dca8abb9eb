//! Builds or keeps the rows that steps use, so that time and memory stay linear in the proof's size.
//!
//! A row can be thousands of times as large as its text, so keeping all rows would take too much
//! memory. But a text can be of any length, since ends and fees may repeat, so building each row at
//! each use would take quadratic time. Hence a row is kept only if its text is long.

use std::borrow::Cow;

use serde::Serialize;

use super::format::{Branch, Cut};
use super::rules::{Checked, Inequality};
use super::stops::Stops;

/// A text is long if it has more bytes than this for each end of the instance. A row has at most
/// one entry for each end, so a kept row is within a fixed multiple of its text.
const LONG: usize = 16;

#[cfg(test)]
thread_local! {
    /// The bytes of text that this thread has built rows from.
    pub(super) static BUILT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
}

/// What the proof says about a row.
#[derive(Clone, Copy, Serialize)]
pub(super) enum Text<'a> {
    Cut(&'a Cut),
    Lower(&'a Branch),
    Upper(&'a Branch),
}

impl Text<'_> {
    fn len(self) -> usize {
        serde_json::to_vec(&self).expect("a step is plain data").len()
    }

    fn build(self, is_known: bool, stops: &Stops) -> Checked<Inequality> {
        #[cfg(test)]
        BUILT.set(BUILT.get() + self.len());
        match self {
            Self::Cut(cut) if is_known => Inequality::of_known_cut(cut, stops),
            Self::Cut(cut) => Inequality::of_cut(cut, stops),
            Self::Lower(branch) => Inequality::of_branch(branch, false, stops),
            Self::Upper(branch) => Inequality::of_branch(branch, true, stops),
        }
    }
}

/// A row whose conditions hold.
#[derive(Clone)]
pub(super) enum Source<'a> {
    Short(Text<'a>),
    Kept(Box<Inequality>),
}

impl<'a> Source<'a> {
    pub(super) fn new(text: Text<'a>, stops: &Stops) -> Checked<Self> {
        let row = text.build(false, stops)?;
        let is_long = text.len() > LONG * stops.of_end.len();
        Ok(if is_long { Self::Kept(Box::new(row)) } else { Self::Short(text) })
    }

    pub(super) fn row(&self, stops: &Stops) -> Checked<Cow<'_, Inequality>> {
        match self {
            Self::Short(text) => text.build(true, stops).map(Cow::Owned),
            Self::Kept(row) => Ok(Cow::Borrowed(row)),
        }
    }
}
