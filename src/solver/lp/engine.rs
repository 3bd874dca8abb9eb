//! What branch-and-cut asks of a linear programming solver.
//!
//! An engine holds one LP, `minimise c.x` with bounds on its rows and columns, and keeps its basis
//! across changes. It is not trusted: every bound is derived anew from its duals, in integers.

use super::matrix::Matrix;
use super::model::{Edge, Model};
use super::simplex::Simplex;
use crate::error::Result;
use crate::solver::parameters::EngineName;
use crate::solver::problem::Budget;

/// How a solve ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::solver) enum LpStatus {
    Optimal,
    Infeasible,
    /// The dual simplex passed the cutoff.
    CutOff,
    /// At a limit of time or iterations, or on request.
    Stopped,
    Failed,
}

/// Where a column or a row stands in a basis.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(in crate::solver) enum Standing {
    AtLower,
    Basic,
    AtUpper,
    /// Not basic, and without a bound to be at.
    Free,
}

#[derive(Clone, Default)]
pub(in crate::solver) struct Basis {
    pub(super) columns: Vec<Standing>,
    pub(super) rows: Vec<Standing>,
    /// The steepest-edge weights of the columns and then the rows, or none.
    pub(super) weights: Vec<f32>,
}

#[derive(Default)]
pub(in crate::solver) struct PrimalDual {
    /// Of each column.
    pub(in crate::solver) values: Vec<f64>,
    /// The reduced cost of each column.
    pub(in crate::solver) reduced: Vec<f64>,
    /// Of each row.
    pub(in crate::solver) duals: Vec<f64>,
}

pub(in crate::solver) trait Engine {
    /// Adds rows `entries >= lower`.
    fn add_rows(&mut self, lower: &[f64], rows: &Matrix) -> Result<()>;

    /// Adds columns of negative reduced cost. [`Engine::cap_columns`] must follow.
    fn add_columns(&mut self, costs: &[f64], columns: &Matrix) -> Result<()>;

    /// `doomed` has an entry for each row.
    fn delete_rows(&mut self, doomed: &[bool]) -> Result<()>;

    /// `doomed` has an entry for each column.
    fn delete_columns(&mut self, doomed: &[bool]) -> Result<()>;

    /// Bounds each column by 0 and its entry of `upper`.
    fn cap_columns(&mut self, upper: &[f64]) -> Result<()>;

    fn set_row_bounds(&mut self, row: usize, lower: f64, upper: f64) -> Result<()>;

    fn basis(&mut self) -> Basis;

    /// A basis that is singular only costs the warm start.
    fn set_basis(&mut self, basis: &Basis);

    /// After a failure: forgets the basis, and turns on the safeguards that usually cost too much.
    fn start_afresh(&mut self);

    /// Tells whether the next solves are likely to take many iterations.
    fn expect_long_solve(&mut self, _is_long: bool) {}

    /// Runs the dual simplex method until the objective passes `cutoff`, for at most `iterations`.
    fn solve(&mut self, cutoff: f64, iterations: Option<usize>, budget: &Budget<'_>) -> LpStatus;

    fn objective(&mut self) -> f64;

    fn solution(&mut self) -> PrimalDual;

    /// Multipliers of the rows that show an infeasible LP to be so.
    fn ray(&mut self) -> Option<Vec<f64>>;

    /// The simplex iterations of the last solve.
    fn last_iterations(&mut self) -> u64;

    /// Those of all solves so far.
    fn iterations(&self) -> u64;

    /// The numbers of rows, columns and coefficients that are not 0.
    fn size(&mut self) -> [u64; 3];
}

/// An engine that holds the degree equations over `edges`. Its columns are the stops' own and then
/// the edges.
pub(super) fn open(name: EngineName, model: &Model<'_>, edges: &[Edge]) -> Result<Box<dyn Engine>> {
    match name {
        EngineName::Own => own(model, edges),
        #[cfg(feature = "highs")]
        EngineName::Highs => Ok(Box::new(super::highs::formulate_relaxed(model, edges)?)),
        #[cfg(not(feature = "highs"))]
        EngineName::Highs => Err(crate::error::Error::input(
            "this chemman was built without HiGHS; use lp.engine=own",
        )),
    }
}

fn own(model: &Model<'_>, edges: &[Edge]) -> Result<Box<dyn Engine>> {
    let degrees: Vec<f64> =
        (0..model.degree_stops.len()).map(|row| model.degree(row).into()).collect();
    let costs: Vec<_> = model.costs(edges).map(|cost| cost as f64).collect();
    let mut simplex = Simplex::with_equations(&degrees);
    simplex.add_columns(&costs, &model.degree_columns(edges))?;
    Ok(Box::new(simplex))
}
