//! Separation: finding cuts that a point violates.

mod combs;
mod cycles;
mod forks;
mod pieces;
mod pool;
mod ports;
mod subtours;
mod support;
mod switches;
mod teeth;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::sync::Arc;

pub(super) use subtours::separate as subtour_cuts;
pub(super) use support::Support;
pub(super) use switches::all_switch_cuts;
pub(super) use teeth::clusters;

use super::lp::{Marks, Model, Point, Row};
use crate::problem::Random;
use pool::Pool;
use ports::PortCuts;

/// A smaller violation is taken for rounding noise.
const MIN_VIOLATION: f64 = 1e-4;
/// Combs are optional, and a weak one costs more in the LP than it gives.
const MIN_COMB_VIOLATION: f64 = 0.02;

pub(super) struct Separator<'a> {
    model: &'a Model<'a>,
    marks: Marks,
    pool: Pool,
    ports: Option<PortCuts>,
    /// How many cuts were handed out.
    pub(super) count: u64,
}

impl<'a> Separator<'a> {
    pub(super) fn new(model: &'a Model<'a>) -> Self {
        let ports = model.problem.has_binding_ports().then(|| PortCuts::new(model));
        Self { model, marks: Marks::new(model), pool: Pool::default(), ports, count: 0 }
    }

    /// Keeps cuts that left the LP, for when they are violated again.
    pub(super) fn remember(&mut self, rows: Vec<Arc<Row>>) {
        rows.into_iter().for_each(|row| self.pool.insert(row));
    }

    pub(super) fn remembered(&self) -> &[Arc<Row>] {
        self.pool.rows()
    }

    /// Violated cuts. If there are none, an integer point is a tour. With `combs`, which names
    /// the rows of the LP and the source of chance, it looks for combs too.
    pub(super) fn separate(
        &mut self,
        point: &Point,
        combs: Option<(&[Arc<Row>], &mut Random)>,
    ) -> Vec<Arc<Row>> {
        let model = self.model;
        let stops = model.problem.stops();
        let mut found = subtours::separate(model, point);
        let subtours = found.len();
        found.extend(switches::separate(model, point));
        if let Some(ports) = &mut self.ports {
            found.extend(ports.separate(model, point, found.is_empty()));
        }
        let mut seen = HashSet::new();
        let mut cuts: Vec<_> = found.into_iter().map(Arc::new).collect();
        cuts.retain(|row| {
            seen.insert(row.key) && point.violation(row, &mut self.marks) > MIN_VIOLATION
        });

        let mut optional = self.pool.violated(point, &mut self.marks);
        if let Some((rows, random)) =
            combs.filter(|_| subtours <= 5 + stops / 20 && !model.problem.has_optional_stops())
        {
            let forks: Vec<_> = forks::separate(model, point).into_iter().map(Arc::new).collect();
            cuts.extend(forks.into_iter().filter(|row| {
                seen.insert(row.key) && point.violation(row, &mut self.marks) > MIN_COMB_VIOLATION
            }));
            let combs = combs::separate(model, point, rows, random).into_iter().map(Arc::new);
            optional.extend(combs.map(|row| (point.violation(&row, &mut self.marks), row)));
        }
        optional.retain(|(violation, row)| *violation > MIN_COMB_VIOLATION && seen.insert(row.key));
        cuts.extend(deepest(optional, 20 + stops / 12));
        self.count += cuts.len() as u64;
        cuts
    }
}

/// The cuts that are most violated for their size.
fn deepest(cuts: Vec<(f64, Arc<Row>)>, most: usize) -> impl Iterator<Item = Arc<Row>> {
    let depth = |(violation, row): (f64, Arc<Row>)| {
        (violation / (row.marks().len() as f64).sqrt().sqrt(), row)
    };
    let mut cuts: Vec<_> = cuts.into_iter().map(depth).collect();
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
    cuts.into_iter().take(most).map(|(_, row)| row)
}
