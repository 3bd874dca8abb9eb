//! The iterations of the dual simplex method, with the steepest edge of Forrest and Goldfarb (1992).

use super::{PRIMAL_TOLERANCE, Simplex, kernels};
use crate::solver::lp::engine::{LpStatus, Standing};

/// After so many iterations without a gain, costs are perturbed until the LP is solved.
const STALL: u64 = 500;
/// An infeasibility below this may be noise.
const LEAST_INFEASIBILITY: f64 = 1e-6;

/// The basic variables, by the row that each is basic in.
#[derive(Default)]
pub(super) struct Basics {
    pub(super) heads: Vec<u32>,
    pub(super) values: Vec<f64>,
    lower: Vec<f64>,
    upper: Vec<f64>,
    /// The squared length of the row of the inverse.
    weights: Vec<f64>,
}

/// Working memory.
#[derive(Default)]
pub(super) struct Scratch {
    /// The leaving variable's row of the inverse, and of the tableau.
    inverse_row: Vec<f64>,
    pivot_row: Vec<f64>,
    /// The entering column, and the sum of the flipped ones.
    column: Vec<f64>,
    flipped: Vec<f64>,
    list: Vec<u32>,
}

enum Setback {
    /// With the infeasibility that no flip can remove.
    NoPivot(f64),
    /// The pivot is not the same in its row and in its column.
    Unstable,
}

impl Simplex {
    pub(super) fn optimise(
        &mut self,
        cutoff: f64,
        limit: u64,
        is_stopped: impl Fn() -> bool,
    ) -> LpStatus {
        let most = 2_000 + 30 * self.rows.lines() as u64;
        let (mut perturbed, mut gained) = (None, (0, f64::NEG_INFINITY));
        self.prepare();
        self.refresh(None);
        // Whether the solution was computed from the factors, and not updated since.
        let mut is_fresh = true;
        loop {
            let Basics { values, lower, upper, weights, .. } = &self.basics;
            let leaving = kernels::steepest(
                [values, lower, upper, weights],
                PRIMAL_TOLERANCE,
                &mut self.scratch.column,
            );
            let mut refactorises = false;
            match leaving {
                _ if !self.objective.is_finite() || self.last_iterations > most => {
                    return LpStatus::Failed;
                }
                None if is_fresh => return LpStatus::Optimal,
                Some(_) if self.objective > cutoff && is_fresh => return LpStatus::CutOff,
                Some(row) if self.objective <= cutoff => {
                    if self.last_iterations >= limit
                        || (self.last_iterations % 32 == 31 && is_stopped())
                    {
                        return LpStatus::Stopped;
                    }
                    let is_exact = is_fresh && self.inverse.pivots() == 0;
                    match self.iterate(row) {
                        Err(Setback::NoPivot(left))
                            if left > LEAST_INFEASIBILITY && (is_exact || left > 1e-2) =>
                        {
                            return LpStatus::Infeasible;
                        }
                        Err(_) if is_exact => return LpStatus::Failed,
                        Err(_) => perturbed = None,
                        Ok(()) => {
                            self.last_iterations += 1;
                            is_fresh = false;
                            if self.objective > gained.1 + self.dual_tolerance {
                                gained = (self.last_iterations, self.objective);
                            }
                            if !self.inverse.is_long() {
                                continue;
                            }
                        }
                    }
                    refactorises = true;
                    if self.last_iterations > gained.0 + STALL {
                        (perturbed, gained.0) =
                            (Some(self.perturbed_costs()), self.last_iterations);
                    }
                }
                _ => perturbed = None,
            }
            if refactorises {
                self.keep_weights();
                self.factorise();
            }
            self.refresh(perturbed.as_deref());
            is_fresh = perturbed.is_none();
        }
    }

    /// Costs under which few reduced costs are equal, and the basis stays dual feasible.
    fn perturbed_costs(&self) -> Vec<f64> {
        let moves = self.variables.costs.iter().zip(&self.variables.directions).zip(0u32..);
        let noise =
            |index: u32| 1.0 + f64::from(index.wrapping_mul(0x9E37_79B9)) / f64::from(u32::MAX);
        moves
            .map(|((cost, way), index)| cost + way * noise(index) * 1e3 * self.dual_tolerance)
            .collect()
    }

    /// Computes the duals, the basic values and the objective from the factors.
    fn refresh(&mut self, perturbed: Option<&[f64]>) {
        let Self { variables, basics, scratch, inverse, rows, columns, .. } = self;
        let (height, width) = (rows.lines(), columns.lines());
        let costs = perturbed.unwrap_or(&variables.costs);
        for vector in [&mut scratch.inverse_row, &mut scratch.column, &mut scratch.flipped] {
            vector.resize(height, 0.0);
        }
        scratch.pivot_row.resize(width + height, 0.0);

        let negated = &mut scratch.column;
        negated
            .iter_mut()
            .zip(&basics.heads)
            .for_each(|(entry, &head)| *entry = -costs[head as usize]);
        inverse.solve_transposed(negated);
        variables.reduced.clear();
        variables.reduced.extend(costs);
        kernels::nonzeros(negated, &mut scratch.list);
        rows.add_lines(&scratch.list, negated, &mut variables.reduced);
        kernels::subtract(&mut variables.reduced[width..], 1.0, negated);
        basics.heads.iter().for_each(|&head| variables.reduced[head as usize] = 0.0);

        // Every variable has two bounds, so any basis is dual feasible once each is at the right one.
        let values = &mut scratch.pivot_row;
        variables.directions.resize(width + height, 0.0);
        for (variable, value) in values.iter_mut().enumerate() {
            variables.stand(variable, variables.standings[variable]);
            if variables.reduced[variable] * variables.directions[variable]
                < -10.0 * self.dual_tolerance
            {
                variables.flip(variable);
            }
            *value = variables.nonbasic_value(variable);
        }
        basics.values.clear();
        basics.values.resize(height, 0.0);
        kernels::nonzeros(&values[..width], &mut scratch.list);
        columns.add_lines(&scratch.list, values, &mut basics.values);
        basics.values.iter_mut().zip(&values[width..]).for_each(|(sum, slack)| *sum = slack - *sum);
        inverse.solve::<1>(&mut [&mut basics.values]);
        basics
            .heads
            .iter()
            .zip(&basics.values)
            .for_each(|(&head, &value)| values[head as usize] = value);
        self.objective = kernels::dot(perturbed.unwrap_or(&variables.costs), values);
        for (own, all) in
            [(&mut basics.lower, &variables.lower), (&mut basics.upper, &variables.upper)]
        {
            own.clear();
            own.extend(basics.heads.iter().map(|&head| all[head as usize]));
        }
    }

    /// Gives each row the weight that its variable has kept.
    pub(super) fn load_weights(&mut self) {
        let Basics { heads, weights, .. } = &mut self.basics;
        weights.clear();
        weights.extend(heads.iter().map(|&head| self.variables.weights[head as usize]));
    }

    /// The reverse, so that the weights outlast changes of the LP.
    pub(super) fn keep_weights(&mut self) {
        for (&head, &weight) in self.basics.heads.iter().zip(&self.basics.weights) {
            self.variables.weights[head as usize] = weight;
        }
    }

    /// One iteration, in which the variable that is basic in `row` leaves.
    fn iterate(&mut self, row: usize) -> Result<(), Setback> {
        let Self { variables, basics, scratch, inverse, rows, columns, ratio_test, .. } = self;
        let Scratch { inverse_row, pivot_row, column, flipped, list } = scratch;
        let (width, is_above) = (columns.lines(), basics.values[row] > basics.upper[row]);
        let bound = if is_above { basics.upper[row] } else { basics.lower[row] };

        inverse.row(row, inverse_row);
        pivot_row.fill(0.0);
        kernels::nonzeros(inverse_row, list);
        rows.add_lines(list, inverse_row, pivot_row);
        kernels::subtract(&mut pivot_row[width..], 1.0, inverse_row);
        let excess = basics.values[row] - bound;
        let entering =
            ratio_test.run(variables, pivot_row, excess, self.dual_tolerance).map_err(|left| {
                self.ray = inverse_row.iter().map(|entry| entry * excess.signum()).collect();
                Setback::NoPivot(left)
            })?;

        let add_column =
            |sum: &mut [f64], variable: usize, times: f64| match variable.checked_sub(width) {
                Some(row) => sum[row] -= times,
                None => columns.line(variable).for_each(|(row, entry)| sum[row] += times * entry),
            };
        column.fill(0.0);
        add_column(column, entering, 1.0);
        let (weight, flips) = (kernels::dot(inverse_row, inverse_row), &ratio_test.flips);
        if flips.is_empty() {
            inverse.solve::<2>(&mut [column, inverse_row]);
        } else {
            flipped.fill(0.0);
            flips
                .iter()
                .for_each(|&it| add_column(flipped, it as usize, variables.stride(it as usize)));
            inverse.solve::<4>(&mut [column, inverse_row, flipped]);
        }
        let (pivot, products) = (column[row], &*inverse_row);
        if (pivot - pivot_row[entering]).abs() > 1e-7 * pivot.abs() {
            return Err(Setback::Unstable);
        }

        for variable in flips.iter().map(|&variable| variable as usize) {
            self.objective += variables.reduced[variable] * variables.stride(variable);
            variables.flip(variable);
        }
        if !flips.is_empty() {
            kernels::subtract(&mut basics.values, 1.0, flipped);
        }
        // A reduced cost of the wrong sign is within the tolerance, and counts as 0.
        let way = variables.directions[entering];
        let reduced = way * (way * variables.reduced[entering]).max(0.0);
        let (primal_step, dual_step) = ((basics.values[row] - bound) / pivot, reduced / pivot);
        self.objective += reduced * primal_step;
        kernels::subtract(&mut basics.values, primal_step, column);
        if dual_step != 0.0 {
            kernels::subtract(&mut variables.reduced, dual_step, pivot_row);
        }
        kernels::update_weights(&mut basics.weights, inverse.pivot(row, column), products, weight);

        let leaving = std::mem::replace(&mut basics.heads[row], entering as u32) as usize;
        basics.values[row] = variables.nonbasic_value(entering) + primal_step;
        (basics.lower[row], basics.upper[row]) =
            (variables.lower[entering], variables.upper[entering]);
        basics.weights[row] = weight / (pivot * pivot);
        (variables.reduced[entering], variables.reduced[leaving]) = (0.0, -dual_step);
        variables.stand(entering, Standing::Basic);
        variables.stand(leaving, if is_above { Standing::AtUpper } else { Standing::AtLower });
        Ok(())
    }
}
