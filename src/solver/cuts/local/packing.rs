//! The LP that packs as much of some walks as it can into a chunk's solution, by the primal simplex
//! method with a dense inverse. Its duals are weights under which each of those walks weighs at
//! least 1, and the solution as little as it can.

use super::chunk::Walk;

const TOLERANCE: f64 = 1e-7;
const MAX_PIVOTS: usize = 1_000;

pub(super) struct Packing {
    walks: Vec<Walk>,
    /// The inverse of the basis, column by column, and the values of the basic variables.
    inverse: Vec<f64>,
    basics: Vec<f64>,
    pub(super) duals: Vec<f64>,
    packed: f64,
    pivots: usize,
}

impl Packing {
    pub(super) fn new(capacities: &[f64], walks: Vec<Walk>) -> Self {
        let size = capacities.len();
        let inverse = (0..size * size).map(|at| f64::from(at % (size + 1) == 0)).collect();
        // This breaks ties, and gives a variable of value 0 no more weight than it needs.
        let nudged =
            |(at, capacity): (usize, &f64)| capacity + 1e-6 * (1.0 + (at as f64 * 0.618).fract());
        let basics = capacities.iter().enumerate().map(nudged).collect();
        Self { walks, inverse, basics, duals: vec![0.0; size], packed: 0.0, pivots: 0 }
    }

    fn gain(&self, walk: &[u16]) -> f64 {
        1.0 - walk.iter().map(|&it| self.duals[usize::from(it)]).sum::<f64>()
    }

    /// Takes in a walk if it weighs less than 1, and says so.
    pub(super) fn offer(&mut self, walk: Walk) -> bool {
        let gains = self.gain(&walk) > TOLERANCE;
        self.walks.extend(gains.then_some(walk));
        gains
    }

    /// Solves it for the walks so far. `None` once it has packed `enough`, or if it fails.
    pub(super) fn solve(&mut self, enough: f64) -> Option<()> {
        while self.packed < enough && self.pivots < MAX_PIVOTS {
            let slack = self.duals.iter().position(|&dual| dual < -TOLERANCE);
            let (column, gain) = match slack {
                Some(row) => (self.column(&[row as u16]), -self.duals[row]),
                None => {
                    let gains = self.walks.iter().map(|walk| (walk, self.gain(walk)));
                    match gains.reduce(|best, it| if it.1 > best.1 { it } else { best }) {
                        Some((walk, gain)) if gain > TOLERANCE => (self.column(walk), gain),
                        _ => return Some(()),
                    }
                }
            };
            self.pivot(column, gain)?;
        }
        None
    }

    /// A walk in terms of the basis.
    fn column(&self, walk: &[u16]) -> Vec<f64> {
        let (size, mut column) = (self.duals.len(), vec![0.0; self.duals.len()]);
        for &variable in walk {
            let own = &self.inverse[usize::from(variable) * size..][..size];
            column.iter_mut().zip(own).for_each(|(sum, it)| *sum += it);
        }
        column
    }

    fn pivot(&mut self, column: Vec<f64>, gain: f64) -> Option<()> {
        let ratio = |row: usize| self.basics[row] / column[row];
        let rows = (0..column.len()).filter(|&row| column[row] > TOLERANCE);
        let row = rows.min_by(|&a, &b| ratio(a).total_cmp(&ratio(b)))?;
        let eliminate = |vector: &mut [f64]| {
            let factor = vector[row] / column[row];
            if factor != 0.0 {
                vector.iter_mut().zip(&column).for_each(|(it, entry)| *it -= factor * entry);
                vector[row] = factor;
            }
            factor
        };
        for (vector, dual) in self.inverse.chunks_mut(column.len()).zip(&mut self.duals) {
            *dual += gain * eliminate(vector);
        }
        self.packed += gain * eliminate(&mut self.basics);
        self.pivots += 1;
        Some(())
    }
}
