//! What nodes are called, and so how a route is spelled: numbers with spaces between them, or names
//! as one line of CSV.

use std::collections::HashMap;

use super::formats::tsplib::lexer::shorten;
use super::write::{csv_text, spaced};

#[derive(Clone)]
pub(super) enum Labels {
    /// Counted from `first`, which is 0 or 1.
    Numbers {
        first: usize,
    },
    /// Counted from 1 in routes, and from 0 in messages, as the program that gave them counts.
    Indices,
    Names {
        names: Vec<String>,
        nodes: HashMap<String, usize>,
    },
}

/// A name on one line, without space around it.
pub(super) fn clean(name: &str) -> String {
    trimmed(&name.replace(char::is_control, " ")).to_owned()
}

/// A byte-order mark counts as space, because readers drop it from a name that begins a file.
fn trimmed(name: &str) -> &str {
    name.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}')
}

impl Labels {
    /// The error holds two nodes of the same name, and that name.
    pub(super) fn named(names: Vec<String>) -> Result<Self, ([usize; 2], String)> {
        let mut nodes = HashMap::with_capacity(names.len());
        for (node, name) in names.iter().enumerate() {
            if let Some(earlier) = nodes.insert(name.clone(), node) {
                return Err(([earlier, node], shorten(name)));
            }
        }
        Ok(Self::Names { names, nodes })
    }

    /// Empty if nodes have only numbers.
    pub(super) fn names(&self) -> &[String] {
        match self {
            Self::Numbers { .. } | Self::Indices => &[],
            Self::Names { names, .. } => names,
        }
    }

    /// The number of the first node, in a file that lists numbers.
    pub(super) fn first_number(&self) -> usize {
        if let Self::Numbers { first } = self { *first } else { 1 }
    }

    pub(super) fn of(&self, node: usize) -> String {
        self.names().get(node).cloned().unwrap_or_else(|| (node + self.first_number()).to_string())
    }

    /// What a picture writes beside each node. Indices are left out, as they count in two ways.
    pub(super) fn in_picture(&self, nodes: usize) -> Vec<String> {
        let count = if matches!(self, Self::Indices) { 0 } else { nodes };
        (0..count).map(|node| self.of(node)).collect()
    }

    /// A node in a message.
    pub(super) fn described(&self, node: usize) -> String {
        match self.names().get(node) {
            Some(name) => format!("{:?}", shorten(name)),
            None if matches!(self, Self::Indices) => format!("index {node}"),
            None => format!("node {}", self.of(node)),
        }
    }

    /// The same in a list.
    pub(super) fn listed(&self, node: usize) -> String {
        if matches!(self, Self::Indices) { self.described(node) } else { self.of(node) }
    }

    pub(super) fn get(&self, name: &str) -> Option<usize> {
        match self {
            Self::Names { nodes, .. } => nodes.get(trimmed(name)).copied(),
            _ => name.parse::<usize>().ok()?.checked_sub(self.first_number()),
        }
    }

    /// The node of this name among `count`, or why there is none.
    pub(super) fn find(&self, name: &str, count: usize) -> Result<usize, String> {
        let name = clean(name);
        self.get(&name).filter(|&node| node < count).ok_or_else(|| {
            let name = shorten(&name);
            let likeness = |other: &&String| {
                (1e3 * strsim::jaro_winkler(&other.to_lowercase(), &name.to_lowercase())) as u32
            };
            match self.names().iter().rev().max_by_key(likeness) {
                Some(like) => {
                    format!("no place is named {name:?}; the nearest name is {:?}", shorten(like))
                }
                None => format!("there is no node {name:?}; {}", self.range(count)),
            }
        })
    }

    pub(super) fn range(&self, count: usize) -> String {
        let first = self.first_number();
        format!("the nodes are {first} to {}", first + count - 1)
    }

    pub(super) fn spell(&self, nodes: impl IntoIterator<Item = usize>) -> String {
        let labels = nodes.into_iter().map(|node| self.of(node));
        match self {
            Self::Numbers { .. } | Self::Indices => spaced(labels),
            Self::Names { .. } => csv_text(b',', [labels.collect()]).trim_end().to_owned(),
        }
    }

    pub(super) fn nodes_of(&self, route: &str) -> Vec<usize> {
        if self.names().is_empty() {
            return route.split_whitespace().filter_map(|number| self.get(number)).collect();
        }
        let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(route.as_bytes());
        let names = reader.records().next().and_then(Result::ok).unwrap_or_default();
        names.iter().filter_map(|name| self.get(name)).collect()
    }
}
