//! A bounded dual simplex method, for LPs whose columns all lie between 0 and 1.
//!
//! It follows the textbooks, such as Chvátal (1983) and Koberstein's thesis (2005), and knows nothing
//! of tours. Each row has a slack variable, which is the row's value, so that A x - s = 0. A slack gets a
//! bound beyond the row's reach where it has none. Then every variable has two bounds, and the method
//! needs no first phase.
//!
//! This file has the LP and its changes. The steepest-edge weights outlast all of them, and travel
//! with a basis. The factors outlast changes of columns and bounds, and a return to their basis.

mod dual;
mod inverse;
mod kernels;
mod markowitz;
mod ratio;
#[cfg(test)]
mod tests;

use super::engine::{Basis, Engine, LpStatus, PrimalDual, Standing};
use super::matrix::{Matrix, delete};
use crate::error::Result;
use crate::solver::problem::Budget;
use dual::{Basics, Scratch};
use inverse::Inverse;
use ratio::RatioTest;

const PRIMAL_TOLERANCE: f64 = 1e-8;
/// The weight of a variable that has none yet.
const UNKNOWN: f64 = 0.0;

/// The columns, and then the slack of each row.
#[derive(Default)]
struct Variables {
    costs: Vec<f64>,
    lower: Vec<f64>,
    upper: Vec<f64>,
    standings: Vec<Standing>,
    /// Of those that are basic, between solves.
    weights: Vec<f64>,
    /// These two are valid during and after a solve. A direction is 1 at the lower bound, -1 at the
    /// upper one, and 0 for a variable that is basic or fixed.
    reduced: Vec<f64>,
    directions: Vec<f64>,
}

impl Variables {
    fn insert(&mut self, at: usize, costs: &[f64], standing: Standing) {
        let copies = |value| std::iter::repeat_n(value, costs.len());
        self.costs.splice(at..at, costs.iter().copied());
        self.lower.splice(at..at, copies(0.0));
        self.upper.splice(at..at, copies(1.0));
        self.weights.splice(at..at, copies(UNKNOWN));
        self.standings.splice(at..at, std::iter::repeat_n(standing, costs.len()));
    }

    fn delete(&mut self, first: usize, doomed: &[bool]) {
        for list in [&mut self.costs, &mut self.lower, &mut self.upper, &mut self.weights] {
            delete(list, first, doomed);
        }
        delete(&mut self.standings, first, doomed);
    }

    #[inline]
    fn stand(&mut self, variable: usize, standing: Standing) {
        const DIRECTIONS: [f64; 4] = [1.0, 0.0, -1.0, 1.0];
        let can_move = self.lower[variable] < self.upper[variable];
        self.standings[variable] = standing;
        self.directions[variable] = if can_move { DIRECTIONS[standing as usize] } else { 0.0 };
    }

    fn flip(&mut self, variable: usize) {
        let rises = self.directions[variable] > 0.0;
        self.stand(variable, if rises { Standing::AtUpper } else { Standing::AtLower });
    }

    /// What a flip adds to the variable.
    fn stride(&self, variable: usize) -> f64 {
        self.directions[variable] * (self.upper[variable] - self.lower[variable])
    }

    /// 0 for a basic variable.
    #[inline]
    fn nonbasic_value(&self, variable: usize) -> f64 {
        let (lower, upper) = (self.lower[variable], self.upper[variable]);
        [lower, 0.0, upper, lower][self.standings[variable] as usize]
    }
}

#[derive(Default)]
pub(super) struct Simplex {
    rows: Matrix,
    /// The transpose of `rows`, unless that has changed since the last solve.
    columns: Matrix,
    has_changed: bool,
    /// For each row: its bounds as they were given, and a size that its value cannot reach.
    row_bounds: Vec<[f64; 2]>,
    reaches: Vec<f64>,
    variables: Variables,
    basics: Basics,
    inverse: Inverse,
    /// The basic variables when the basis was factorised, unless the factors are of no more use.
    factorised: Option<Vec<u32>>,
    ratio_test: RatioTest,
    scratch: Scratch,
    dual_tolerance: f64,
    objective: f64,
    ray: Vec<f64>,
    last_iterations: u64,
    iterations: u64,
}

impl Simplex {
    /// An LP without columns, whose rows must have these values.
    pub(super) fn with_equations(values: &[f64]) -> Self {
        let mut simplex = Self::default();
        values.iter().for_each(|_| simplex.rows.push([]));
        simplex.row_bounds.extend(values.iter().map(|&value| [value; 2]));
        simplex.variables.insert(0, &vec![0.0; values.len()], Standing::Basic);
        simplex.has_changed = true;
        simplex
    }

    fn width(&self) -> usize {
        self.variables.costs.len() - self.rows.lines()
    }

    /// Brings all that follows from the LP up to date.
    fn prepare(&mut self) {
        let width = self.width();
        if std::mem::take(&mut self.has_changed) {
            self.columns.transpose(&self.rows, width);
            let reach = |row| self.rows.line(row).fold(1.0, |sum, (_, entry)| sum + entry.abs());
            self.reaches = (0..self.rows.lines()).map(reach).collect();
            // Below this, the rounding of the largest costs would pass for a reduced cost.
            let largest = self.variables.costs.iter().fold(0.0, |most, cost| cost.abs().max(most));
            self.dual_tolerance = (1e-13 * largest).max(1e-8);
        }
        for ((&[lower, upper], &reach), slack) in
            self.row_bounds.iter().zip(&self.reaches).zip(width..)
        {
            self.variables.lower[slack] = lower.max((-reach).min(upper));
            self.variables.upper[slack] = upper.min(reach.max(lower));
        }
        if self.factorised.is_none() {
            self.factorise();
        }
    }

    /// A singular basis is mended. Variables that have no weight yet get their exact one.
    fn factorise(&mut self) {
        let Variables { standings, weights, .. } = &mut self.variables;
        let heads = self
            .inverse
            .factorise(&self.rows, &self.columns, |it| standings[it] == Standing::Basic)
            .to_vec();
        for standing in standings.iter_mut() {
            *standing = if *standing == Standing::Basic { Standing::AtLower } else { *standing };
        }
        heads.iter().for_each(|&head| standings[head as usize] = Standing::Basic);
        let is_trivial = heads.iter().all(|&head| head as usize >= self.columns.lines());
        let unknown = (0..heads.len()).filter(|&row| weights[heads[row] as usize] == UNKNOWN);
        for rows in unknown.collect::<Vec<_>>().chunks(4) {
            let exact = if is_trivial { [1.0; 4] } else { self.inverse.weights(rows) };
            rows.iter().zip(exact).for_each(|(&row, weight)| weights[heads[row] as usize] = weight);
        }
        self.basics.heads.clone_from(&heads);
        self.factorised = Some(heads);
        self.load_weights();
    }

    /// Follows a change of the variables' numbers. The factors are lost if a basic one is.
    fn renumber(&mut self, number: impl Fn(u32) -> Option<u32>) {
        let renumbered =
            |heads: &[u32]| heads.iter().map(|&head| number(head)).collect::<Option<Vec<_>>>();
        let both = self
            .factorised
            .take()
            .and_then(|it| renumbered(&it).zip(renumbered(&self.basics.heads)));
        if let Some((factorised, heads)) = both {
            (self.factorised, self.basics.heads) = (Some(factorised), heads);
        }
        self.has_changed = true;
    }
}

impl Engine for Simplex {
    fn add_rows(&mut self, lower: &[f64], rows: &Matrix) -> Result<()> {
        self.variables.insert(self.variables.costs.len(), &vec![0.0; lower.len()], Standing::Basic);
        (0..rows.lines()).for_each(|row| self.rows.push(rows.line(row)));
        self.row_bounds.extend(lower.iter().map(|&lower| [lower, f64::INFINITY]));
        (self.has_changed, self.factorised) = (true, None);
        Ok(())
    }

    fn add_columns(&mut self, costs: &[f64], columns: &Matrix) -> Result<()> {
        let (width, mut by_rows) = (self.width(), Matrix::default());
        by_rows.transpose(columns, self.rows.lines());
        self.rows.widen(&by_rows, width);
        self.variables.insert(width, costs, Standing::AtLower);
        self.renumber(|it| Some(if it < width as u32 { it } else { it + costs.len() as u32 }));
        Ok(())
    }

    fn delete_rows(&mut self, doomed: &[bool]) -> Result<()> {
        self.variables.delete(self.width(), doomed);
        self.rows.delete_lines(doomed);
        delete(&mut self.row_bounds, 0, doomed);
        (self.has_changed, self.factorised) = (true, None);
        Ok(())
    }

    fn delete_columns(&mut self, doomed: &[bool]) -> Result<()> {
        let (mut next, slacks) = (0.., std::iter::repeat_n(&false, self.rows.lines()));
        let number = |is_doomed: &bool| if *is_doomed { None } else { next.next() };
        let numbers: Vec<_> = doomed.iter().chain(slacks).map(number).collect();
        self.rows.renumber(&numbers);
        self.variables.delete(0, doomed);
        self.renumber(|variable| numbers[variable as usize]);
        Ok(())
    }

    fn cap_columns(&mut self, upper: &[f64]) -> Result<()> {
        self.variables.upper[..upper.len()].copy_from_slice(upper);
        Ok(())
    }

    fn set_row_bounds(&mut self, row: usize, lower: f64, upper: f64) -> Result<()> {
        self.row_bounds[row] = [lower, upper];
        Ok(())
    }

    fn basis(&mut self) -> Basis {
        let Variables { standings, weights, .. } = &self.variables;
        if standings.iter().zip(weights).any(|it| it == (&Standing::Basic, &UNKNOWN)) {
            self.prepare();
        }
        let (columns, rows) = self.variables.standings.split_at(self.width());
        let weights = self.variables.weights.iter().map(|&weight| weight as f32).collect();
        Basis { columns: columns.into(), rows: rows.into(), weights }
    }

    fn set_basis(&mut self, basis: &Basis) {
        let Variables { standings, weights, .. } = &mut self.variables;
        *standings = [&basis.columns[..], &basis.rows].concat();
        weights.fill(UNKNOWN);
        weights.iter_mut().zip(&basis.weights).for_each(|(weight, &given)| *weight = given.into());
        let basic = standings.iter().filter(|&&standing| standing == Standing::Basic).count();
        let is_known = |&head: &u32| {
            standings[head as usize] == Standing::Basic && weights[head as usize] != UNKNOWN
        };
        self.factorised.take_if(|heads| heads.len() != basic || !heads.iter().all(is_known));
        if let Some(heads) = &self.factorised {
            self.basics.heads.clone_from(heads);
            self.inverse.forget_pivots();
            self.load_weights();
        }
    }

    fn start_afresh(&mut self) {
        let (columns, rows) =
            (vec![Standing::AtLower; self.width()], vec![Standing::Basic; self.rows.lines()]);
        self.set_basis(&Basis { columns, rows, weights: Vec::new() });
    }

    fn solve(&mut self, cutoff: f64, iterations: Option<usize>, budget: &Budget<'_>) -> LpStatus {
        self.last_iterations = 0;
        let status = self
            .optimise(cutoff, iterations.map_or(u64::MAX, |it| it as u64), || budget.is_spent());
        self.keep_weights();
        self.iterations += self.last_iterations;
        status
    }

    fn objective(&mut self) -> f64 {
        self.objective
    }

    fn solution(&mut self) -> PrimalDual {
        let Variables { reduced, .. } = &self.variables;
        let mut values: Vec<_> =
            (0..reduced.len()).map(|it| self.variables.nonbasic_value(it)).collect();
        self.basics
            .heads
            .iter()
            .zip(&self.basics.values)
            .for_each(|(&head, &value)| values[head as usize] = value);
        values.truncate(self.width());
        let (reduced, duals) = reduced.split_at(self.width());
        PrimalDual { values, reduced: reduced.into(), duals: duals.into() }
    }

    fn ray(&mut self) -> Option<Vec<f64>> {
        Some(std::mem::take(&mut self.ray))
    }

    fn last_iterations(&mut self) -> u64 {
        self.last_iterations
    }

    fn iterations(&self) -> u64 {
        self.iterations
    }

    fn size(&mut self) -> [u64; 3] {
        [self.rows.lines(), self.width(), self.rows.nonzeros()].map(|count| count as u64)
    }
}
