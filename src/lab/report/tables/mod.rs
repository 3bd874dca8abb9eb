//! The tables, as cells of plain text.

mod comparison;
mod instances;
mod methods;
mod solver;
#[cfg(test)]
mod tests;
mod totals;

use std::iter::once;

use serde::Serialize;

pub(super) use comparison::comparison;
pub(super) use instances::{by_instance, troubles};
pub(super) use methods::{by_method, variants};
pub(super) use solver::statistics;
pub(super) use totals::totals;

use super::sample::LEAST_SECONDS;
use crate::text::{percent, printable};

const NONE: &str = "-";

#[derive(Serialize)]
pub(super) struct TextTable {
    pub(super) columns: Vec<(String, Align)>,
    pub(super) rows: Vec<TextRow>,
    /// What a reader must know wherever the table is shown.
    pub(super) notes: Vec<String>,
}

/// A row whose first cell is empty belongs to the one above.
#[derive(Serialize)]
pub(super) struct TextRow {
    pub(super) cells: Vec<String>,
    pub(super) is_unproven: bool,
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub(super) enum Align {
    Left,
    Right,
}

impl From<Vec<String>> for TextRow {
    fn from(cells: Vec<String>) -> Self {
        Self { cells, is_unproven: false }
    }
}

impl TextTable {
    /// Leaves out the columns that are empty in every row.
    fn new(columns: &[(&str, Align)], rows: impl IntoIterator<Item = impl Into<TextRow>>) -> Self {
        let mut rows: Vec<TextRow> = rows.into_iter().map(Into::into).collect();
        let is_used =
            |&at: &usize| rows.is_empty() || rows.iter().any(|it| !it.cells[at].is_empty());
        let used: Vec<_> = (0..columns.len()).filter(is_used).collect();
        for TextRow { cells, .. } in &mut rows {
            *cells = used.iter().map(|&at| printable(&cells[at])).collect();
        }
        let columns = used.iter().map(|&at| (printable(columns[at].0), columns[at].1)).collect();
        Self { columns, rows, notes: Vec::new() }
    }

    pub(super) fn header(&self) -> Vec<String> {
        self.columns.iter().map(|(name, _)| name.clone()).collect()
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &Vec<String>> {
        self.rows.iter().map(|row| &row.cells)
    }

    /// How many of the first columns describe a group of rows. Where width is scarce, they stand
    /// as a heading above it.
    pub(super) fn group_columns(&self) -> usize {
        let has_groups = self.cells().any(|cells| cells[0].is_empty());
        let method = self.columns.iter().position(|(name, _)| name == "method");
        method.filter(|_| has_groups).unwrap_or(0)
    }

    /// For each row, the heading of the group that it begins, such as `rooms.in, size 25`.
    pub(super) fn headings(&self) -> Vec<Option<String>> {
        let count = self.group_columns();
        let heading = |cells: &Vec<String>| {
            let details = (1..count).map(|at| format!(", {} {}", self.columns[at].0, cells[at]));
            (count > 0 && !cells[0].is_empty())
                .then(|| once(cells[0].clone()).chain(details).collect())
        };
        self.cells().map(heading).collect()
    }
}

/// Columns of words, and then columns of figures.
fn columns<'a>(words: &[&'a str], figures: &[&'a str]) -> Vec<(&'a str, Align)> {
    let words = words.iter().map(|&name| (name, Align::Left));
    words.chain(figures.iter().map(|&name| (name, Align::Right))).collect()
}

fn about_seconds(shift: f64) -> String {
    format!(
        "Seconds: geometric mean with a shift of {shift} s; time-outs and failures count at the limit."
    )
}

pub(super) fn seconds(seconds: f64) -> String {
    match seconds {
        ..LEAST_SECONDS => format!("<{LEAST_SECONDS}"),
        ..1.0 => format!("{seconds:.3}"),
        ..100.0 => format!("{seconds:.2}"),
        _ => format!("{seconds:.0}"),
    }
}
