//! The models in good_lp: the one with lazy cuts that every exact method shares, and a compact one.

use std::sync::Arc;

use good_lp::solvers::highs::HighsProblem;
use good_lp::{Expression, ProblemVariables, SolverModel, Variable, VariableDefinition, variable};

use super::{Excess, Highs};
use crate::error::{Error, Result};
use crate::solver::compact::{Program, Relation};
use crate::solver::lp::matrix::Matrix;
use crate::solver::lp::sparse::RowWriter;
use crate::solver::lp::{Edge, LpRow, Model};
use crate::solver::problem::Cost;

#[derive(Clone, Copy)]
pub(in crate::solver) enum Integrality {
    Binary,
    Relaxed,
}

impl Integrality {
    /// A variable between 0 and 1.
    fn share(self) -> VariableDefinition {
        match self {
            Self::Binary => variable().binary(),
            Self::Relaxed => variable().clamp(0, 1),
        }
    }
}

/// The model over `edges`, relaxed and without cuts.
pub(in crate::solver::lp) fn formulate_relaxed(model: &Model<'_>, edges: &[Edge]) -> Result<Highs> {
    let costs: Vec<_> = model.costs(edges).collect();
    let (problem, _) = degree_equations(model, edges, &costs, Integrality::Relaxed);
    let mut highs = into_solver(problem, costs)?;
    highs.prepare_for_simplex();
    Ok(highs)
}

/// The integer model over `edges` with `cuts`, whose objective is the excess over a floor.
pub(in crate::solver) fn formulate_integer(
    model: &Model<'_>,
    edges: &[Edge],
    cuts: &[Arc<LpRow>],
    excess: Excess,
) -> Result<Highs> {
    let (mut problem, columns) = degree_equations(model, edges, &excess.costs, Integrality::Binary);
    let mut writer = RowWriter::new(model, edges);
    let rows =
        cuts.iter().map(|cut| (cut, false)).chain(excess.tight.iter().map(|cut| (cut, true)));
    for (cut, is_tight) in rows {
        let row = writer.write(cut);
        let sum = sum(&columns, row.entries);
        problem.add_constraint(if is_tight { sum.eq(row.rhs) } else { sum.geq(row.rhs) });
    }
    into_solver(problem, excess.costs)
}

/// Each stop is entered once and left once, unless it is left out. HiGHS keeps the order of
/// creation: the stops' own columns and then the edges, the degree equations and then any cuts.
fn degree_equations(
    model: &Model<'_>,
    edges: &[Edge],
    costs: &[Cost],
    integrality: Integrality,
) -> (HighsProblem, Vec<Variable>) {
    let mut variables = ProblemVariables::new();
    let columns = variables.add_vector(integrality.share(), costs.len());
    let objective = sum(&columns, costs.iter().map(|&cost| cost as f64).enumerate());
    let mut problem = variables.minimise(objective).using(good_lp::highs);
    let mut rows = Matrix::default();
    rows.transpose(&model.degree_columns(edges), model.degree_stops.len());
    for row in 0..rows.lines() {
        problem.add_constraint(sum(&columns, rows.line(row)).eq(model.degree(row)));
    }
    (problem, columns)
}

fn sum(
    columns: &[Variable],
    terms: impl IntoIterator<Item = (usize, impl Into<f64>)>,
) -> Expression {
    let terms = terms.into_iter();
    let mut sum = Expression::with_capacity(terms.size_hint().0);
    terms.for_each(|(column, coefficient)| sum.add_mul(coefficient.into(), columns[column]));
    sum
}

pub(in crate::solver) fn formulate_compact(
    program: &Program,
    integrality: Integrality,
) -> Result<Highs> {
    let mut variables = ProblemVariables::new();
    let definitions = program.columns.iter().map(|column| {
        if column.variable.is_binary() { integrality.share() } else { variable().min(0) }
    });
    let columns: Vec<_> = variables.add_all(definitions);
    let costs: Vec<_> = program.columns.iter().map(|column| column.cost).collect();
    let objective = sum(&columns, costs.iter().map(|&cost| cost as f64).enumerate());
    let mut problem = variables.minimise(objective).using(good_lp::highs);
    for constraint in &program.constraints {
        let sum =
            sum(&columns, constraint.terms.iter().map(|&(column, times)| (column as usize, times)));
        problem.add_constraint(match constraint.relation {
            Relation::AtMost => sum.leq(constraint.limit),
            Relation::Equal => sum.eq(constraint.limit),
        });
    }
    into_solver(problem, costs)
}

/// good_lp offers neither the dual bound nor warm starts, so HiGHS is driven directly from here.
fn into_solver(problem: HighsProblem, costs: Vec<Cost>) -> Result<Highs> {
    let mut solver = problem.try_into_inner().map(Highs::new).map_err(Error::solver)?;
    solver.allow_costs(costs.into_iter().map(|cost| cost as f64));
    Ok(solver)
}
