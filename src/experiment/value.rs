//! A score or a bound as the result files hold it, apart from its game.

use std::fmt::{self, Display};

use serde::{Deserialize, Serialize};

use super::table::{Fields, Parsed};
use crate::games::Score;

/// One number or several. It has names only if it has parts.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Value {
    pub(crate) parts: Vec<i64>,
    pub(crate) names: Vec<String>,
}

impl Value {
    pub(crate) fn single(value: i64) -> Self {
        Self { parts: vec![value], names: Vec::new() }
    }

    /// The number, or the first part.
    pub(crate) fn first(&self) -> i64 {
        self.parts[0]
    }

    /// Such as `black=3 white=70`, and empty for one number.
    pub(super) fn named_parts(&self) -> String {
        let pairs = self.names.iter().zip(&self.parts).map(|(name, part)| format!("{name}={part}"));
        pairs.collect::<Vec<_>>().join(" ")
    }

    pub(super) fn read(fields: &Fields<'_>, number: &str, in_parts: &str) -> Parsed<Option<Self>> {
        let Some(first) = fields.optional(number)? else { return Ok(None) };
        let Some(text) = fields.optional::<String>(in_parts)? else {
            return Ok(Some(Self::single(first)));
        };
        let pair = |pair: &str| {
            let (name, part) = pair.split_once('=')?;
            Some((name.to_owned(), part.parse::<i64>().ok()?))
        };
        match text.split_whitespace().map(pair).collect::<Option<(Vec<_>, Vec<_>)>>() {
            Some((names, parts)) if parts.first() == Some(&first) => {
                Ok(Some(Self { parts, names }))
            }
            _ => Err(format!("{in_parts}: expected name=number pairs that begin with {first}")),
        }
    }
}

impl From<&Score> for Value {
    fn from(score: &Score) -> Self {
        let (names, parts): (Vec<_>, Vec<_>) =
            score.parts().map(|(name, part)| (name.to_owned(), part)).unzip();
        if parts.is_empty() { Self::single(score.value()) } else { Self { parts, names } }
    }
}

impl Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.parts.iter().map(i64::to_string).collect::<Vec<_>>().join("/"))
    }
}
