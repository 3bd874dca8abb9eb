//! The dual ratio test, with the tolerances of Harris (1973) and the bound flipping of Fourer (1994).
//!
//! As the dual step grows, one reduced cost after another reaches 0. The step may pass such a
//! breakpoint if its variable moves to its other bound, for as long as the leaving variable stays
//! infeasible. Breakpoints that lie within the tolerance of each other form a group, from which the
//! largest pivot is taken.

use super::{Variables, kernels};

/// A smaller entry of the pivot row is no pivot.
const LEAST_PIVOT: f64 = 1e-7;
/// The test goes back to an earlier group, rather than take a pivot below this share of its best.
const RELATIVE_PIVOT: f64 = 0.1;

#[derive(Clone, Copy)]
struct Breakpoint {
    variable: u32,
    /// The size of its entry in the pivot row.
    size: f64,
    /// The step that brings its reduced cost to 0.
    ratio: f64,
}

#[derive(Default)]
pub(super) struct RatioTest {
    list: Vec<u32>,
    waiting: Vec<Breakpoint>,
    /// The variables that move to their other bound.
    pub(super) flips: Vec<u32>,
}

impl RatioTest {
    /// The entering variable, when the leaving one is `excess` above its upper bound, or so much below
    /// its lower one if that is negative. If there is none, it gives the infeasibility that remains.
    pub(super) fn run(
        &mut self,
        variables: &Variables,
        row: &[f64],
        excess: f64,
        tolerance: f64,
    ) -> Result<usize, f64> {
        let Variables { directions, reduced, lower, upper, .. } = variables;
        kernels::products_above([row, directions], excess.signum(), LEAST_PIVOT, &mut self.list);
        self.waiting.clear();
        self.waiting.extend(self.list.iter().map(|&variable| {
            let at = variable as usize;
            let (size, room) = (row[at].abs(), reduced[at] * directions[at]);
            Breakpoint { variable, size, ratio: if room > 0.0 { room } else { 0.0 } / size }
        }));
        self.flips.clear();
        let (mut slope, mut largest, mut choice) = (excess.abs(), 0.0_f64, None);
        while !self.waiting.is_empty() {
            let mut limit = f64::INFINITY;
            for point in &self.waiting {
                if point.ratio < limit {
                    limit = limit.min(point.ratio + tolerance / point.size);
                }
            }
            let (passed, mut best) = (self.flips.len(), (0.0, 0));
            let mut at = 0;
            while let Some(&Breakpoint { variable, size, ratio }) = self.waiting.get(at) {
                if ratio > limit {
                    at += 1;
                    continue;
                }
                self.waiting.swap_remove(at);
                self.flips.push(variable);
                slope -= size * (upper[variable as usize] - lower[variable as usize]);
                best = if size > best.0 { (size, variable as usize) } else { best };
            }
            largest = largest.max(best.0);
            if best.0 >= RELATIVE_PIVOT * largest.min(1.0) {
                choice = Some((best.1, passed));
            }
            if slope <= super::PRIMAL_TOLERANCE {
                let (entering, passed) = choice.ok_or(0.0)?;
                self.flips.truncate(passed);
                return Ok(entering);
            }
        }
        Err(slope)
    }
}
