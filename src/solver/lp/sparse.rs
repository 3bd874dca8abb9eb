//! The form in which a row goes to the LP: with multiples of degree equations taken off, which
//! leaves the same inequality with far fewer entries.

use super::model::{Edge, Model};
use super::row::{LpRow, Marks};
use crate::graph::Lists;

pub(super) struct SparseRow {
    /// The degree equations that were subtracted, each with its multiple.
    pub(super) shifts: Vec<(usize, i32)>,
    /// Columns with their coefficients.
    pub(super) entries: Vec<(usize, i32)>,
    pub(super) rhs: i32,
}

/// Writes rows over one list of edges.
pub(super) struct RowWriter<'a> {
    model: &'a Model<'a>,
    edges: &'a [Edge],
    marks: Marks,
    /// For each degree equation, the edges in it.
    incident: Lists<u32>,
    coefficients: Vec<i32>,
}

impl<'a> RowWriter<'a> {
    pub(super) fn new(model: &'a Model<'a>, edges: &'a [Edge]) -> Self {
        let sides = edges
            .iter()
            .zip(0..)
            .flat_map(|(edge, index)| [edge.a, edge.b].map(|end| (model.degree_row(end), index)));
        let incident = Lists::grouped(model.degree_stops.len(), sides);
        Self {
            model,
            edges,
            marks: Marks::new(model),
            incident,
            coefficients: vec![0; edges.len()],
        }
    }

    pub(super) fn write(&mut self, row: &LpRow) -> SparseRow {
        let Self { model, edges, marks, incident, coefficients } = self;
        let mut equations: Vec<_> =
            row.marks().iter().map(|&(end, _)| model.degree_row(end)).collect();
        equations.dedup();
        let touched = || {
            equations.iter().flat_map(|&equation| &incident[equation]).map(|&edge| edge as usize)
        };
        marks.with(row, |marks| {
            touched().for_each(|edge| coefficients[edge] = marks.coefficient(row, edges[edge]))
        });
        let mut sparse =
            SparseRow { shifts: Vec::new(), entries: row.stop_terms.clone(), rhs: row.rhs };
        for &equation in &equations {
            let own = incident[equation].iter().map(|&edge| coefficients[edge as usize]);
            let zeros = own.clone().filter(|&coefficient| coefficient == 0).count();
            let shift = if 2 * zeros < own.len() { commonest(own) } else { 0 };
            if shift != 0 {
                incident[equation].iter().for_each(|&edge| coefficients[edge as usize] -= shift);
                sparse.shift(model, equation, shift);
            }
        }
        let first = model.stop_columns.len();
        sparse.entries.retain(|&(_, coefficient)| coefficient != 0);
        touched().for_each(|edge| match std::mem::take(&mut coefficients[edge]) {
            0 => {}
            coefficient => sparse.entries.push((first + edge, coefficient)),
        });
        sparse
    }
}

impl SparseRow {
    fn shift(&mut self, model: &Model<'_>, equation: usize, shift: i32) {
        let amount = shift * model.degree(equation);
        self.shifts.push((equation, shift));
        self.rhs -= amount;
        if let Some(column) = model.skip_column(model.degree_stops[equation]) {
            match self.entries.iter_mut().find(|entry| entry.0 == column) {
                Some(entry) => entry.1 -= amount,
                None => self.entries.push((column, -amount)),
            }
        }
    }
}

/// The small value that occurs most often, and 0 on a tie with it.
fn commonest(values: impl Iterator<Item = i32>) -> i32 {
    let mut counts = [0; 16];
    for value in values.filter(|value| (-4..12).contains(value)) {
        counts[(value + 4) as usize] += 2;
    }
    counts[4] += 1;
    (0..16).max_by_key(|&index| counts[index]).map_or(0, |index| index as i32 - 4)
}
