//! The inverse of the basis: an LU factorisation, and the product form of Dantzig and Orchard-Hays
//! (1954) for the pivots since.
//!
//! Rows and columns of the inverse are far from sparse in the LPs that this is for. So the factors
//! are one flat list of steps, which runs without a branch, and each pivot's eta vector is dense.

use super::kernels::{self, Step};
use super::markowitz::Elimination;
use crate::solver::lp::matrix::Matrix;

/// A smaller multiple of an eta vector is rounding noise.
const ZERO: f64 = 1e-14;

#[derive(Default)]
pub(super) struct Inverse {
    elimination: Elimination,
    steps: Vec<Step>,
    /// The row of each pivot since. That pivot takes x to x - eta x[row].
    rows: Vec<usize>,
    /// One after another. Those beyond the number of `rows` are stale.
    etas: Vec<f64>,
    /// For each pivot, the entries that the earlier eta vectors have in its row.
    crossings: Vec<f64>,
    multiples: Vec<f64>,
    lanes: Vec<f64>,
}

impl Inverse {
    /// Factorises anew, and gives the basic variable of each row. See [`Elimination::run`].
    pub(super) fn factorise(
        &mut self,
        rows: &Matrix,
        columns: &Matrix,
        is_basic: impl Fn(usize) -> bool,
    ) -> &[u32] {
        self.elimination.run(rows, columns, is_basic);
        self.schedule();
        self.forget_pivots();
        &self.elimination.heads
    }

    /// Orders the steps so that neighbours share no entry, and the processor can overlap them.
    fn schedule(&mut self) {
        let (steps, mut times) = (&self.elimination.steps, vec![0u32; self.size()]);
        let time = |step: &Step| {
            let [source, target] = [step.source as usize, step.target as usize];
            let time = times[source].max(times[target]);
            (times[source], times[target]) = (time + 1, time + 1);
            time
        };
        let levels: Vec<_> = steps.iter().map(time).collect();
        let mut starts = vec![0u32; times.iter().max().map_or(0, |&last| last as usize) + 1];
        levels.iter().for_each(|&level| starts[level as usize + 1] += 1);
        (1..starts.len()).for_each(|level| starts[level] += starts[level - 1]);
        self.steps.resize(steps.len(), Step::default());
        for (&step, level) in steps.iter().zip(levels) {
            self.steps[starts[level as usize] as usize] = step;
            starts[level as usize] += 1;
        }
    }

    /// Goes back to the basis that was factorised.
    pub(super) fn forget_pivots(&mut self) {
        self.rows.clear();
        self.crossings.clear();
    }

    fn size(&self) -> usize {
        self.elimination.heads.len()
    }

    pub(super) fn pivots(&self) -> usize {
        self.rows.len()
    }

    /// Whether the eta vectors have come to cost more than a new factorisation.
    pub(super) fn is_long(&self) -> bool {
        let steps_per_row = self.steps.len() / self.size().max(1);
        self.pivots() >= (40 + 5 * steps_per_row).min(100)
    }

    fn eta(&self, pivot: usize) -> &[f64] {
        &self.etas[pivot * self.size()..][..self.size()]
    }

    /// The entries of the earlier eta vectors in the row of a pivot.
    fn crossing(crossings: &[f64], pivot: usize) -> &[f64] {
        &crossings[pivot * pivot.saturating_sub(1) / 2..][..pivot]
    }

    /// Puts a column, as [`Inverse::solve`] has left it, in the place of that of `row`. Returns its eta vector.
    pub(super) fn pivot(&mut self, row: usize, column: &[f64]) -> &[f64] {
        let (size, count, scale) = (column.len(), self.pivots(), column[row].recip());
        self.crossings.extend((0..count).map(|earlier| self.etas[earlier * size + row]));
        self.rows.push(row);
        self.etas.resize(self.etas.len().max((count + 1) * size), 0.0);
        let eta = &mut self.etas[count * size..][..size];
        eta.iter_mut().zip(column).for_each(|(eta, entry)| *eta = entry * scale);
        eta[row] = 1.0 - scale;
        eta
    }

    /// Multiplies up to `N` vectors by the inverse.
    pub(super) fn solve<const N: usize>(&mut self, vectors: &mut [&mut [f64]]) {
        let (size, Elimination { slacks, slack_rows, .. }) = (self.size(), &self.elimination);
        self.lanes.resize(self.lanes.len().max(N * size), 0.0);
        let lanes = &mut self.lanes.as_chunks_mut::<N>().0[..size];
        let given: [_; N] = std::array::from_fn(|at| &vectors[at.min(vectors.len() - 1)][..size]);
        (0..size).for_each(|row| lanes[row] = std::array::from_fn(|lane| given[lane][row]));
        kernels::take_steps(&self.steps, lanes);
        kernels::gather_steps(slacks, slack_rows, lanes);
        for (lane, vector) in vectors.iter_mut().enumerate().take(N) {
            let solved = lanes.iter().zip(&self.elimination.scales);
            vector
                .iter_mut()
                .zip(solved)
                .for_each(|(entry, (lanes, scale))| *entry = lanes[lane] * scale);
        }
        vectors.iter_mut().for_each(|vector| self.apply_pivots(vector));
    }

    /// The multiple of each eta vector follows from a small triangular system, so that all of them
    /// can then be taken off in a few passes.
    fn apply_pivots(&mut self, vector: &mut [f64]) {
        self.multiples.clear();
        for (pivot, &row) in self.rows.iter().enumerate() {
            let earlier = kernels::dot(Self::crossing(&self.crossings, pivot), &self.multiples);
            self.multiples.push(vector[row] - earlier);
        }
        let (mut group, mut size) = ([0; 4], 0);
        for pivot in (0..self.pivots()).filter(|&pivot| self.multiples[pivot].abs() > ZERO) {
            group[size] = pivot;
            size = (size + 1) % 4;
            if size == 0 {
                kernels::subtract_four(
                    vector,
                    group.map(|it| self.multiples[it]),
                    group.map(|it| self.eta(it)),
                );
            }
        }
        group[..size]
            .iter()
            .for_each(|&it| kernels::subtract(vector, self.multiples[it], self.eta(it)));
    }

    /// Multiplies a vector by the transpose of the inverse.
    pub(super) fn solve_transposed(&mut self, vector: &mut [f64]) {
        self.multiples =
            (0..self.pivots()).map(|pivot| kernels::dot(self.eta(pivot), vector)).collect();
        self.finish_transposed(vector);
    }

    /// Writes a row of the inverse to `vector`.
    pub(super) fn row(&mut self, row: usize, vector: &mut [f64]) {
        vector.fill(0.0);
        vector[row] = 1.0;
        self.multiples.clear();
        self.multiples
            .extend((0..self.rows.len()).map(|pivot| self.etas[pivot * vector.len() + row]));
        self.finish_transposed(vector);
    }

    /// `multiples` holds each eta vector times `vector`.
    fn finish_transposed(&mut self, vector: &mut [f64]) {
        for (pivot, &row) in self.rows.iter().enumerate().rev() {
            let multiple = self.multiples[pivot];
            if multiple.abs() > ZERO {
                vector[row] -= multiple;
                kernels::subtract(
                    &mut self.multiples[..pivot],
                    multiple,
                    Self::crossing(&self.crossings, pivot),
                );
            }
        }
        vector.iter_mut().zip(&self.elimination.scales).for_each(|(entry, scale)| *entry *= scale);
        self.take_steps_back(vector.as_chunks_mut::<1>().0);
    }

    /// Few rows of the inverse have an entry for a basic slack, so most of their steps are skipped.
    fn take_steps_back<const N: usize>(&self, x: &mut [[f64; N]]) {
        let Elimination { slacks, slack_rows, .. } = &self.elimination;
        for (line, &row) in slacks.iter().enumerate() {
            let entry = x[row as usize];
            if entry != [0.0; N] {
                for (source, factor) in slack_rows.line(line) {
                    x[source] = std::array::from_fn(|lane| x[source][lane] - factor * entry[lane]);
                }
            }
        }
        kernels::take_steps_back(&self.steps, x);
    }

    /// The squared lengths of up to four rows of the inverse. There must be no pivot since the factorisation.
    pub(super) fn weights(&self, rows: &[usize]) -> [f64; 4] {
        let mut lanes = vec![[0.0; 4]; self.size()];
        rows.iter()
            .zip(0..)
            .for_each(|(&row, lane)| lanes[row][lane] = self.elimination.scales[row]);
        self.take_steps_back(&mut lanes);
        lanes
            .iter()
            .fold([0.0; 4], |sums, it| std::array::from_fn(|lane| sums[lane] + it[lane] * it[lane]))
    }
}
