//! The one good_lp builder, which makes the model of every exact method.

use std::sync::Arc;

use good_lp::{Expression, ProblemVariables, SolverModel, variable};

use super::highs::Solver;
use super::model::{Link, Model};
use super::row::Row;
use super::sparse::RowWriter;
use crate::error::{Error, Result};

/// The model over `links`, with its degree equations and `cuts`. HiGHS keeps the order of
/// creation: the stops' own columns and then the links, the degree equations and then the cuts.
pub(in crate::exact) fn formulate(
    model: &Model<'_>,
    links: &[Link],
    cuts: &[Arc<Row>],
    integer: bool,
) -> Result<Solver> {
    let mut variables = ProblemVariables::new();
    let share = if integer { variable().binary() } else { variable().clamp(0, 1) };
    let columns = variables.add_vector(share, model.stop_columns.len() + links.len());
    let sum = |terms: &mut dyn Iterator<Item = (usize, f64)>| {
        let mut sum = Expression::with_capacity(terms.size_hint().0);
        terms.for_each(|(column, coefficient)| sum.add_mul(coefficient, columns[column]));
        sum
    };

    let own_costs = model.stop_columns.iter().map(|&(_, cost)| cost as f64);
    let costs = own_costs.chain(links.iter().map(|link| f64::from(link.cost)));
    let mut problem = variables.minimise(sum(&mut costs.enumerate())).using(good_lp::highs);

    // Each stop is entered once and left once, unless it is left out.
    let skip = |row: usize| {
        model.skip_column(model.degree_stops[row]).map(|column| (column, model.degree(row).into()))
    };
    let mut degrees: Vec<Vec<_>> =
        (0..model.degree_stops.len()).map(|row| skip(row).into_iter().collect()).collect();
    for (link, column) in links.iter().zip(model.stop_columns.len()..) {
        degrees[model.degree_row(link.a)].push((column, 1.0));
        degrees[model.degree_row(link.b)].push((column, 1.0));
    }
    for (row, terms) in degrees.into_iter().enumerate() {
        problem.add_constraint(sum(&mut terms.into_iter()).eq(model.degree(row)));
    }

    let mut writer = RowWriter::new(model, links);
    for cut in cuts {
        let row = writer.write(cut);
        let mut terms =
            row.entries.iter().map(|&(column, coefficient)| (column, coefficient.into()));
        problem.add_constraint(sum(&mut terms).geq(row.rhs));
    }
    // good_lp offers neither the dual bound nor warm starts, so HiGHS is driven directly from here.
    problem.try_into_inner().map(Solver::new).map_err(Error::solver)
}
