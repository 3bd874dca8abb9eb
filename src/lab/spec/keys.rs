//! The keys of a spec, as they are written.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, value::MapAccessDeserializer};
use toml::Spanned;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Body {
    #[serde(rename = "version")]
    _version: Option<i64>,
    pub(crate) title: Option<String>,
    pub(crate) takes: Option<String>,
    pub(super) needs: Option<String>,
    pub(super) methods: Option<Spanned<Vec<Spanned<String>>>>,
    pub(super) seeds: Option<Spanned<Vec<u64>>>,
    pub(super) threads: Option<Spanned<usize>>,
    pub(super) time_limit: Option<Spanned<f64>>,
    pub(super) memory_limit_mib: Option<Spanned<u64>>,
    pub(super) climb: Option<Spanned<Prices>>,
    pub(super) no_return: Option<bool>,
    pub(super) first: Option<PlaceName>,
    pub(super) last: Option<PlaceName>,
    pub(super) revisit: Option<bool>,
    pub(super) columns: Option<Columns>,
    pub(super) no_leg: Option<NoLeg>,
    pub(super) one_way: Option<bool>,
    #[serde(default)]
    pub(crate) proofs: bool,
    pub(super) routes: Option<bool>,
    #[serde(default)]
    pub(crate) ladder: bool,
    pub(crate) instances: Vec<Spanned<Entry>>,
    #[serde(default)]
    pub(crate) solvers: BTreeMap<String, Solver>,
    #[serde(default)]
    pub(crate) variants: BTreeMap<String, VariantTable>,
}

/// A group of instances, written as a table or as one bare file name.
pub(crate) struct Entry(pub(crate) Group);

/// Instances that share their settings. What a group leaves out comes from the top of the spec.
/// Those keys are listed twice, because serde's `flatten` would lose their lines and admit unknown keys.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Group {
    #[serde(default)]
    pub(crate) files: Vec<String>,
    #[serde(default)]
    pub(crate) exclude: Vec<String>,
    pub(crate) generate: Option<Sweep>,
    pub(crate) game: Option<String>,
    pub(super) methods: Option<Spanned<Vec<Spanned<String>>>>,
    pub(super) seeds: Option<Spanned<Vec<u64>>>,
    pub(super) threads: Option<Spanned<usize>>,
    pub(super) time_limit: Option<Spanned<f64>>,
    pub(super) memory_limit_mib: Option<Spanned<u64>>,
    pub(super) climb: Option<Spanned<Prices>>,
    pub(super) no_return: Option<bool>,
    pub(super) first: Option<PlaceName>,
    pub(super) last: Option<PlaceName>,
    pub(super) revisit: Option<bool>,
    pub(super) columns: Option<Columns>,
    pub(super) no_leg: Option<NoLeg>,
    pub(super) one_way: Option<bool>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a climb price or a list of them, such as [1, 8, 64]")]
pub(crate) enum Prices {
    One(u32),
    Many(Vec<u32>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected the name of a place or the number of a node")]
pub(super) enum PlaceName {
    Text(String),
    Number(u64),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected roles and columns, such as \"name=City,lat=Y,lon=X\"")]
pub(super) enum Columns {
    Text(String),
    Table(BTreeMap<String, PlaceName>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or \"none\"")]
pub(super) enum NoLeg {
    Number(f64),
    Text(String),
}

impl PlaceName {
    pub(super) fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Number(number) => number.to_string(),
        }
    }
}

impl Columns {
    /// As `--columns` takes them.
    pub(super) fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Table(roles) => {
                let pairs = roles.iter().map(|(role, column)| format!("{role}={}", column.text()));
                Vec::from_iter(pairs).join(",")
            }
        }
    }
}

impl NoLeg {
    pub(super) fn text(&self) -> String {
        match self {
            Self::Number(number) => number.to_string(),
            Self::Text(text) => text.clone(),
        }
    }
}

/// Generated instances: every kind with every size, number of coins and seed.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Sweep {
    pub(crate) kinds: Option<Vec<String>>,
    pub(crate) sizes: Option<Vec<usize>>,
    #[serde(alias = "items")]
    pub(crate) coins: Option<Vec<usize>>,
    pub(crate) seeds: Option<Vec<u64>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Solver {
    pub(crate) command: Spanned<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct VariantTable {
    pub(crate) method: Spanned<String>,
    #[serde(rename = "settings")]
    _settings: Option<toml::Table>,
    pub(crate) gap: Option<Spanned<f64>>,
    pub(crate) node_limit: Option<Spanned<u64>>,
}

impl Prices {
    pub(crate) fn all(&self) -> &[u32] {
        match self {
            Self::One(price) => std::slice::from_ref(price),
            Self::Many(prices) => prices,
        }
    }
}

// By hand, because an untagged enum would hide which key of a group is wrong.
impl<'de> Deserialize<'de> for Entry {
    fn deserialize<D: de::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        struct Visitor;
        impl<'de> de::Visitor<'de> for Visitor {
            type Value = Group;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a file name, a glob, or a table with `files` or `generate`")
            }

            fn visit_str<E>(self, file: &str) -> Result<Group, E> {
                Ok(Group { files: vec![file.into()], ..Group::default() })
            }

            fn visit_map<M: de::MapAccess<'de>>(self, table: M) -> Result<Group, M::Error> {
                Group::deserialize(MapAccessDeserializer::new(table))
            }
        }
        input.deserialize_any(Visitor).map(Self)
    }
}
