//! Scores, which may have ordered parts, and the direction in which they improve.

use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::proof::Scaling;

/// Whether a game wants its score low or high.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Sense {
    #[default]
    Minimise,
    Maximise,
}

impl Sense {
    /// Whether `a` is strictly better than `b`.
    pub(crate) fn prefers<T: Ord>(self, a: &T, b: &T) -> bool {
        match self {
            Self::Minimise => a < b,
            Self::Maximise => a > b,
        }
    }
}

/// A score or a bound on it: one number, or several parts of which the earlier ones count first.
#[derive(Debug, Clone, Serialize)]
pub struct Score {
    parts: Vec<i64>,
    names: &'static [&'static str],
    /// The scale of its units, if that is not the instance's own.
    scaling: Option<Scaling>,
    /// Whether it is that of a problem with merged places. The units are the same, so no comparison minds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    merged: bool,
}

impl Ord for Score {
    fn cmp(&self, other: &Self) -> Ordering {
        (&self.parts, self.names, self.scaling).cmp(&(&other.parts, other.names, other.scaling))
    }
}

impl PartialOrd for Score {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Score {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Score {}

impl Score {
    pub(crate) fn single(value: i64) -> Self {
        Self { parts: vec![value], names: &[], scaling: None, merged: false }
    }

    pub(crate) fn in_parts(names: &'static [&'static str], parts: Vec<i64>) -> Self {
        assert!(!names.is_empty() && names.len() == parts.len());
        Self { parts, names, scaling: None, merged: false }
    }

    /// A score of one number for each of `names`, or of a single number if there are none.
    pub(crate) fn named(names: &[&str], parts: Vec<i64>) -> Self {
        // A score's names are static, as a game's are. So each list of them is kept for good, once.
        static LISTS: Mutex<BTreeSet<&[&str]>> = Mutex::new(BTreeSet::new());
        if names.is_empty() {
            return Self::single(parts[0]);
        }
        let mut lists = LISTS.lock().unwrap_or_else(PoisonError::into_inner);
        let list = lists.iter().copied().find(|&list| list == names).unwrap_or_else(|| {
            names.iter().map(|&name| &*name.to_owned().leak()).collect::<Vec<_>>().leak()
        });
        lists.insert(list);
        Self::in_parts(list, parts)
    }

    /// The number, or the first part of a score in parts.
    pub fn value(&self) -> i64 {
        self.parts[0]
    }

    /// The named parts in order of importance. A score that is one number has none.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, i64)> + '_ {
        self.names.iter().copied().zip(self.parts.iter().copied())
    }

    /// Its scaling, in an instance whose own is `usual`.
    pub(crate) fn scaling(&self, usual: Scaling) -> Scaling {
        Scaling { merged: self.merged, ..self.scaling.unwrap_or(usual) }
    }

    /// The reverse.
    pub(crate) fn set_scaling(&mut self, scaling: Scaling, usual: Scaling) {
        self.scaling = Some(Scaling { merged: false, ..scaling }).filter(|&it| it != usual);
        self.merged = scaling.merged;
    }

    /// The same numbers in the units of `other`.
    pub(crate) fn scaled_like(self, other: &Self) -> Self {
        Self { scaling: other.scaling, merged: other.merged, ..self }
    }

    pub(crate) fn gap_to(&self, bound: &Self) -> Option<f64> {
        gap(&self.parts, &bound.parts)
    }

    /// How much worse it is than `reference`, as a share of that. A gap is a share of the score.
    #[cfg(feature = "cli")]
    pub(crate) fn excess_over(&self, reference: &Self) -> Option<f64> {
        gap(&reference.parts, &self.parts)
    }
}

/// |score - bound| / |score| on the first part that differs: 0 if none does, and `None` if that
/// part of the score is 0.
pub(crate) fn gap(score: &[i64], bound: &[i64]) -> Option<f64> {
    match score.iter().zip(bound).find(|(score, bound)| score != bound) {
        None => Some(0.0),
        Some((0, _)) => None,
        Some((score, bound)) => Some(score.abs_diff(*bound) as f64 / score.unsigned_abs() as f64),
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Stored {
            parts: Vec<i64>,
            names: Vec<String>,
            scaling: Option<Scaling>,
            #[serde(default)]
            merged: bool,
        }
        let Stored { parts, names, scaling, merged } = Stored::deserialize(input)?;
        if parts.len() != names.len().max(1) {
            return Err(de::Error::custom("a score has one number for each of its names"));
        }
        Ok(Self {
            scaling,
            merged,
            ..Self::named(&names.iter().map(String::as_str).collect::<Vec<_>>(), parts)
        })
    }
}

impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.names.is_empty() {
            return self.value().fmt(out);
        }
        let parts: Vec<_> = self.parts().map(|(name, value)| format!("{name} {value}")).collect();
        out.pad(&parts.join(", "))
    }
}

#[cfg(test)]
mod tests {
    use super::gap;

    #[test]
    fn the_gap_is_taken_on_the_first_part_that_differs() {
        assert_eq!(gap(&[7, 100], &[7, 75]), Some(0.25));
        assert_eq!(gap(&[-10], &[-5]), Some(0.5));
        assert_eq!(gap(&[0], &[0]), Some(0.0));
        assert_eq!(gap(&[0], &[3]), None);
    }
}
