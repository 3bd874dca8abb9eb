//! The one wrapper around HiGHS. It holds all the `unsafe` of the solver, for the calls that the
//! `highs` crate does not offer. Every pointer given to HiGHS is to a slice of the length that
//! the call documents, and the instance is alive as long as `Highs` owns its `highs::Model`.
#![allow(unsafe_code)]

mod excess;
mod formulation;
mod mip;

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr::null_mut;

use highs_sys as sys;
use highs_sys::HighsInt;

pub(in crate::solver) use excess::Excess;
pub(super) use formulation::formulate_relaxed;
pub(in crate::solver) use formulation::{Integrality, formulate_compact, formulate_integer};
pub(in crate::solver) use mip::MipEvent;

pub(in crate::solver) use super::engine::Engine;
use super::engine::{Basis, LpStatus, PrimalDual, Standing};
use super::matrix::Matrix;
use crate::error::{Error, Result};
use crate::solver::problem::Budget;

pub(crate) fn highs_version() -> String {
    // SAFETY: HiGHS returns a static, terminated string.
    unsafe { CStr::from_ptr(sys::Highs_version()) }.to_string_lossy().into_owned()
}

/// In the order of HiGHS's codes for them.
const STANDINGS: [Standing; 4] =
    [Standing::AtLower, Standing::Basic, Standing::AtUpper, Standing::Free];

pub(in crate::solver) struct Highs {
    model: highs::Model,
    largest_cost: f64,
    /// Of all solves so far.
    iterations: u64,
}

fn check(status: HighsInt, action: &str) -> Result<()> {
    if status == sys::STATUS_ERROR {
        Err(Error::solver(format!("HiGHS could not {action}")))
    } else {
        Ok(())
    }
}

/// Where each line begins, and the indices of all lines.
fn packed(matrix: &Matrix) -> [Vec<HighsInt>; 2] {
    [&matrix.starts[..matrix.lines()], &matrix.indices]
        .map(|list| list.iter().map(|&it| it as HighsInt).collect())
}

fn flags(mask: &[bool], length: usize) -> Vec<HighsInt> {
    assert_eq!(mask.len(), length);
    mask.iter().copied().map(HighsInt::from).collect()
}

/// Tells the simplex method at each iteration whether it should stop.
unsafe extern "C" fn interrupt(
    _kind: c_int,
    _message: *const c_char,
    _out: *const sys::HighsCallbackDataOut,
    answer: *mut sys::HighsCallbackDataIn,
    budget: *mut c_void,
) {
    // SAFETY: `budget` is the pointer that `solve` set, and HiGHS passes a valid answer.
    unsafe { (*answer).user_interrupt = (*budget.cast::<&Budget<'_>>()).is_interrupted().into() };
}

impl Highs {
    pub(super) fn new(mut model: highs::Model) -> Self {
        model.make_quiet();
        // A thread's first solve fixes its count of threads, so it is 1 everywhere.
        model.set_option("threads", 1);
        Self { model, largest_cost: 0.0, iterations: 0 }
    }

    #[cfg(test)]
    pub(super) fn empty() -> Self {
        let mut highs = Self::new(highs::RowProblem::default().optimise(highs::Sense::Minimise));
        highs.prepare_for_simplex();
        highs
    }

    /// HiGHS's dual tolerance is absolute, and its default is one ulp of a cost near the limit,
    /// which no solve can meet. Bounds are computed exactly from the duals, however loose it is.
    pub(super) fn allow_costs(&mut self, costs: impl IntoIterator<Item = f64>) {
        self.largest_cost = costs.into_iter().map(f64::abs).fold(self.largest_cost, f64::max);
        self.model.set_option("dual_feasibility_tolerance", (1e-13 * self.largest_cost).max(1e-7));
    }

    /// Sets up for many small changes, each followed by a warm dual simplex.
    pub(super) fn prepare_for_simplex(&mut self) {
        // Presolve would lose the basis and the ray. The rows hold small integers and need no scaling.
        self.model.set_option("presolve", "off");
        self.model.set_option("solver", "simplex");
        self.model.set_option("simplex_scale_strategy", 0);
        // Bounds are computed exactly, so HiGHS need not test each factorisation by solving with it.
        self.model.set_option("rebuild_refactor_solution_error_tolerance", 0.0);
        // Perturbed costs must be cleaned up after each solve, which takes longer than they save.
        self.model.set_option("dual_simplex_cost_perturbation_multiplier", 0.0);
    }

    fn raw(&mut self) -> *mut c_void {
        self.model.as_mut_ptr()
    }

    fn run(&mut self, budget: &Budget<'_>) -> LpStatus {
        self.model.set_option(
            "time_limit",
            budget.remaining().map_or(f64::INFINITY, |left| left.as_secs_f64()),
        );
        // SAFETY: the calls take only the instance.
        let status = unsafe {
            // An LP's time limit would otherwise add up over all its solves.
            sys::Highs_zeroAllClocks(self.raw());
            sys::Highs_run(self.raw());
            sys::Highs_getModelStatus(self.raw())
        };
        self.iterations += self.last_iterations();
        match status {
            sys::MODEL_STATUS_OPTIMAL => LpStatus::Optimal,
            sys::MODEL_STATUS_INFEASIBLE | sys::MODEL_STATUS_UNBOUNDED_OR_INFEASIBLE => {
                LpStatus::Infeasible
            }
            sys::MODEL_STATUS_OBJECTIVE_BOUND => LpStatus::CutOff,
            sys::MODEL_STATUS_REACHED_TIME_LIMIT
            | sys::MODEL_STATUS_REACHED_ITERATION_LIMIT
            | sys::MODEL_STATUS_REACHED_SOLUTION_LIMIT
            | sys::MODEL_STATUS_REACHED_INTERRUPT => LpStatus::Stopped,
            _ => LpStatus::Failed,
        }
    }
}

impl Engine for Highs {
    /// Steepest-edge weights are computed anew after every change of rows, which pays only in a
    /// long solve. Devex starts for free.
    fn expect_long_solve(&mut self, is_long: bool) {
        let (devex, steepest_edge) = (1, 2);
        self.model.set_option(
            "simplex_dual_edge_weight_strategy",
            if is_long { steepest_edge } else { devex },
        );
    }

    fn add_rows(&mut self, lower: &[f64], rows: &Matrix) -> Result<()> {
        let ([starts, indices], values) = (packed(rows), &rows.values);
        assert_eq!(lower.len(), starts.len());
        let upper = vec![f64::INFINITY; lower.len()];
        let (count, entries) = (starts.len() as HighsInt, indices.len() as HighsInt);
        // SAFETY: see the module's comment. HiGHS checks the indices.
        let status = unsafe {
            let (lower, upper) = (lower.as_ptr(), upper.as_ptr());
            sys::Highs_addRows(
                self.raw(),
                count,
                lower,
                upper,
                entries,
                starts.as_ptr(),
                indices.as_ptr(),
                values.as_ptr(),
            )
        };
        check(status, "add rows")
    }

    /// HiGHS starts a column at the bound nearer to 0, which is made the upper one here. At the lower
    /// one the basis would not be dual feasible, and HiGHS's first phase would move every column
    /// that has no reduced cost to 0. Where many costs are equal, that is a good part of the solution.
    fn add_columns(&mut self, costs: &[f64], columns: &Matrix) -> Result<()> {
        let ([starts, indices], values) = (packed(columns), &columns.values);
        assert_eq!(costs.len(), starts.len());
        self.allow_costs(costs.iter().copied());
        let (lower, upper) = (vec![-2.0; costs.len()], vec![1.0; costs.len()]);
        let (count, entries) = (starts.len() as HighsInt, indices.len() as HighsInt);
        // SAFETY: see the module's comment. HiGHS checks the indices.
        let status = unsafe {
            let (costs, lower, upper) = (costs.as_ptr(), lower.as_ptr(), upper.as_ptr());
            sys::Highs_addCols(
                self.raw(),
                count,
                costs,
                lower,
                upper,
                entries,
                starts.as_ptr(),
                indices.as_ptr(),
                values.as_ptr(),
            )
        };
        check(status, "add columns")
    }

    fn delete_rows(&mut self, doomed: &[bool]) -> Result<()> {
        let mut mask = flags(doomed, self.model.num_rows());
        // SAFETY: the mask has an entry for each row.
        check(unsafe { sys::Highs_deleteRowsByMask(self.raw(), mask.as_mut_ptr()) }, "delete rows")
    }

    fn delete_columns(&mut self, doomed: &[bool]) -> Result<()> {
        let mut mask = flags(doomed, self.model.num_cols());
        // SAFETY: the mask has an entry for each column.
        check(
            unsafe { sys::Highs_deleteColsByMask(self.raw(), mask.as_mut_ptr()) },
            "delete columns",
        )
    }

    fn cap_columns(&mut self, upper: &[f64]) -> Result<()> {
        assert_eq!(upper.len(), self.model.num_cols());
        let (last, lower) = (upper.len() as HighsInt - 1, vec![0.0; upper.len()]);
        // SAFETY: there are two bounds for each column.
        let status = unsafe {
            sys::Highs_changeColsBoundsByRange(self.raw(), 0, last, lower.as_ptr(), upper.as_ptr())
        };
        check(status, "change columns")
    }

    fn set_row_bounds(&mut self, row: usize, lower: f64, upper: f64) -> Result<()> {
        // SAFETY: HiGHS checks the index.
        check(
            unsafe { sys::Highs_changeRowBounds(self.raw(), row as HighsInt, lower, upper) },
            "change a row",
        )
    }

    fn basis(&mut self) -> Basis {
        let [mut columns, mut rows] =
            [self.model.num_cols(), self.model.num_rows()].map(|length| vec![0; length]);
        // SAFETY: there is room for each column and row.
        unsafe { sys::Highs_getBasis(self.raw(), columns.as_mut_ptr(), rows.as_mut_ptr()) };
        let standing = |code: HighsInt| *STANDINGS.get(code as usize).unwrap_or(&Standing::AtLower);
        let [columns, rows] =
            [columns, rows].map(|codes| codes.into_iter().map(standing).collect());
        Basis { columns, rows, weights: Vec::new() }
    }

    fn set_basis(&mut self, basis: &Basis) {
        let code = |standing| STANDINGS.iter().position(|known| known == standing).unwrap_or(0);
        let [columns, rows] = [&basis.columns, &basis.rows]
            .map(|standings| standings.iter().map(|it| code(it) as HighsInt).collect::<Vec<_>>());
        assert_eq!((columns.len(), rows.len()), (self.model.num_cols(), self.model.num_rows()));
        // SAFETY: there is a status for each column and row.
        unsafe { sys::Highs_setBasis(self.raw(), columns.as_ptr(), rows.as_ptr()) };
    }

    fn start_afresh(&mut self) {
        self.model.set_option("dual_simplex_cost_perturbation_multiplier", 1.0);
        // SAFETY: the call takes only the instance.
        unsafe { sys::Highs_clearSolver(self.raw()) };
    }

    fn solve(&mut self, cutoff: f64, iterations: Option<usize>, budget: &Budget<'_>) -> LpStatus {
        /// A solve this long may be stalling, which perturbed costs cure.
        const LONG: usize = 2_000;
        self.model.set_option("objective_bound", cutoff);
        let run = |solver: &mut Self, iterations: usize| {
            solver.model.set_option("simplex_iteration_limit", iterations as i32);
            let mut budget = budget;
            // SAFETY: `budget` outlives the run, and the callback is taken off after it.
            unsafe {
                sys::Highs_setCallback(solver.raw(), Some(interrupt), (&raw mut budget).cast());
                sys::Highs_startCallback(solver.raw(), sys::kHighsCallbackSimplexInterrupt);
                let status = solver.run(budget);
                sys::Highs_setCallback(solver.raw(), None, null_mut());
                status
            }
        };
        let status = run(self, iterations.unwrap_or(LONG.max(self.model.num_rows())));
        if status != LpStatus::Stopped || iterations.is_some() || budget.is_spent() {
            return status;
        }
        self.model.set_option("dual_simplex_cost_perturbation_multiplier", 1.0);
        run(self, i32::MAX as usize)
    }

    fn objective(&mut self) -> f64 {
        // SAFETY: the call takes only the instance.
        unsafe { sys::Highs_getObjectiveValue(self.raw()) }
    }

    fn last_iterations(&mut self) -> u64 {
        let mut count = 0;
        // SAFETY: the name is terminated, and `count` outlives the call.
        unsafe {
            sys::Highs_getIntInfoValue(
                self.raw(),
                c"simplex_iteration_count".as_ptr(),
                &raw mut count,
            )
        };
        count.max(0) as u64
    }

    fn solution(&mut self) -> PrimalDual {
        let (columns, rows) = (self.model.num_cols(), self.model.num_rows());
        let [mut values, mut reduced, mut duals] =
            [columns, columns, rows].map(|length| vec![0.0; length]);
        // SAFETY: there is room for each column and row, and HiGHS skips a null pointer.
        unsafe {
            sys::Highs_getSolution(
                self.raw(),
                values.as_mut_ptr(),
                reduced.as_mut_ptr(),
                null_mut(),
                duals.as_mut_ptr(),
            )
        };
        PrimalDual { values, reduced, duals }
    }

    fn ray(&mut self) -> Option<Vec<f64>> {
        let (mut exists, mut ray) = (0, vec![0.0; self.model.num_rows()]);
        // SAFETY: there is room for each row.
        unsafe { sys::Highs_getDualRay(self.raw(), &raw mut exists, ray.as_mut_ptr()) };
        (exists != 0).then_some(ray)
    }

    fn iterations(&self) -> u64 {
        self.iterations
    }

    fn size(&mut self) -> [u64; 3] {
        // SAFETY: the call takes only the instance.
        let nonzeros = unsafe { sys::Highs_getNumNz(self.raw()) };
        [self.model.num_rows() as u64, self.model.num_cols() as u64, nonzeros as u64]
    }
}
