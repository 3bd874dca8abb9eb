//! A warm LP over some of the edges and some of the cuts.

mod caps;
mod duals;
mod snapshot;
mod strong_branching;
#[cfg(all(test, feature = "highs"))]
mod tests;

use std::sync::Arc;

use super::engine::{self, Basis, Engine, LpStatus, PrimalDual, Standing};
use super::matrix::{Matrix, delete};
use super::model::{Edge, Model};
use super::row::{LpRow, Marks};
use super::sparse::RowWriter;
use super::support::Support;
use crate::error::Result;
use crate::solver::parameters::{EngineName, Lp};
use crate::solver::problem::{Budget, Stats};

/// Solves count as long if they take more than this many iterations for each row.
const LONG_PACE: f64 = 0.12;

/// All that it takes to set an LP up again, on any thread.
#[derive(Default)]
pub(in crate::solver) struct Snapshot {
    edges: Vec<Edge>,
    rows: Vec<Arc<LpRow>>,
    basis: Option<Basis>,
}

impl Snapshot {
    pub(in crate::solver) fn of_edges(edges: Vec<Edge>) -> Self {
        Self { edges, ..Self::default() }
    }
}

struct Active {
    row: Arc<LpRow>,
    /// The multiples of degree equations that were taken off it.
    shifts: Vec<(usize, i32)>,
    rhs: i32,
    /// For how many solves in a row its dual has been 0.
    idle: u32,
}

pub(in crate::solver) struct Relaxation<'a> {
    pub(in crate::solver) model: &'a Model<'a>,
    engine: Box<dyn Engine>,
    engine_name: EngineName,
    /// The iterations of our own engine, if HiGHS has taken over from it.
    before_takeover: Option<u64>,
    edges: Vec<Edge>,
    rows: Vec<Active>,
    /// The upper bound of each column. It is 1 for those beyond this list.
    caps: Vec<f64>,
    last: PrimalDual,
    /// Whether the last solution is optimal for the LP as it is now.
    is_solved: bool,
    /// The iterations for each row in the last few solves.
    pace: f64,
    /// The objective of the last solve.
    pub(in crate::solver) value: f64,
    /// A measure of the time spent that does not depend on the clock.
    pub(in crate::solver) work: u64,
}

impl<'a> Relaxation<'a> {
    pub(in crate::solver) fn new(
        model: &'a Model<'a>,
        snapshot: &Snapshot,
        given: Lp,
    ) -> Result<Self> {
        let is_large = cfg!(feature = "highs") && model.problem.stops() > given.own_limit;
        let engine_name = if is_large { EngineName::Highs } else { given.engine };
        let mut lp = Self {
            model,
            engine: engine::open(engine_name, model, &snapshot.edges)?,
            engine_name,
            before_takeover: None,
            edges: snapshot.edges.clone(),
            rows: Vec::new(),
            caps: Vec::new(),
            last: PrimalDual::default(),
            is_solved: false,
            pace: 0.0,
            value: f64::NEG_INFINITY,
            work: 0,
        };
        lp.add_rows(&snapshot.rows)?;
        snapshot.basis.iter().for_each(|basis| lp.engine.set_basis(basis));
        Ok(lp)
    }

    pub(in crate::solver) fn snapshot(&mut self) -> Snapshot {
        Snapshot {
            edges: self.edges.clone(),
            rows: self.rows().cloned().collect(),
            basis: Some(self.engine.basis()),
        }
    }

    pub(in crate::solver) fn edges(&self) -> &[Edge] {
        &self.edges
    }

    pub(in crate::solver) fn rows(&self) -> impl Iterator<Item = &Arc<LpRow>> {
        self.rows.iter().map(|active| &active.row)
    }

    pub(in crate::solver) fn add_rows(&mut self, rows: &[Arc<LpRow>]) -> Result<()> {
        let mut writer = RowWriter::new(self.model, &self.edges);
        let (mut lower, mut vectors) = (Vec::new(), Matrix::default());
        for row in rows {
            let sparse = writer.write(row);
            lower.push(row.weighed(sparse.rhs));
            vectors.push(sparse.entries.iter().map(|&(column, it)| (column, row.weighed(it))));
            self.rows.push(Active {
                row: Arc::clone(row),
                shifts: sparse.shifts,
                rhs: sparse.rhs,
                idle: 0,
            });
        }
        self.is_solved = false;
        self.engine.add_rows(&lower, &vectors)
    }

    /// Adds edges of negative reduced cost, each with `cap` as its upper bound.
    fn add_columns(&mut self, edges: &[Edge], cap: f64) -> Result<()> {
        let model = self.model;
        let equations = |edge: &Edge| [model.degree_row(edge.a), model.degree_row(edge.b)];
        let mut columns: Vec<_> =
            edges.iter().map(|edge| equations(edge).map(|row| (row, 1.0)).to_vec()).collect();
        let (mut marks, mut shifts) = (Marks::new(model), vec![0; model.degree_stops.len()]);
        for (active, index) in self.rows.iter().zip(shifts.len()..) {
            active.shifts.iter().for_each(|&(equation, shift)| shifts[equation] = shift);
            marks.with(&active.row, |marks| {
                for (edge, column) in edges.iter().zip(&mut columns) {
                    let [a, b] = equations(edge);
                    let coefficient = marks.coefficient(&active.row, *edge) - shifts[a] - shifts[b];
                    column.extend(
                        (coefficient != 0).then_some((index, active.row.weighed(coefficient))),
                    );
                }
            });
            active.shifts.iter().for_each(|&(equation, _)| shifts[equation] = 0);
        }
        let mut vectors = Matrix::default();
        columns.into_iter().for_each(|column| vectors.push(column));
        self.caps.resize(self.width(), 1.0);
        self.edges.extend(edges);
        self.caps.resize(self.width(), cap);
        self.is_solved = false;
        self.engine.add_columns(
            &edges.iter().map(|edge| edge.cost.into()).collect::<Vec<_>>(),
            &vectors,
        )?;
        self.engine.cap_columns(&self.caps)
    }

    /// Adds edges of negative reduced cost.
    pub(in crate::solver) fn add_edges(&mut self, edges: &[Edge]) -> Result<()> {
        self.add_columns(edges, 1.0)
    }

    /// Takes out the cuts that have not mattered for more than `patience` solves. The last
    /// solution stays optimal, so the basis stays valid.
    pub(in crate::solver) fn purge_rows(&mut self, patience: u32) -> Result<Vec<Arc<LpRow>>> {
        let first = self.model.degree_stops.len();
        let status = self.engine.basis().rows;
        let is_doomed = |(active, status): (&Active, &Standing)| {
            active.idle > patience && *status == Standing::Basic && !active.row.is_branch
        };
        let doomed: Vec<_> = self.rows.iter().zip(&status[first..]).map(is_doomed).collect();
        if doomed.contains(&true) {
            self.is_solved = false;
            self.engine.delete_rows(&[&vec![false; first], &doomed[..]].concat())?;
        }
        let mut doomed = doomed.into_iter();
        Ok(self
            .rows
            .extract_if(.., |_| doomed.next() == Some(true))
            .map(|active| active.row)
            .collect())
    }

    /// Takes out unused edges whose reduced cost is above `limit`, and the dearest beyond a few
    /// for each stop. Pricing brings them back if they are needed.
    pub(in crate::solver) fn purge_edges(&mut self, limit: f64) -> Result<()> {
        let first = self.model.stop_columns.len();
        let for_each_end = if self.model.problem.has_binding_ports() { 3 } else { 1 };
        let most =
            (3 * self.model.degree_stops.len()).max(for_each_end * self.model.ends.count()) + 100;
        let mut sorted = self.last.reduced[first..].to_vec();
        let limit = if sorted.len() > most {
            limit.min(sorted.select_nth_unstable_by(most, f64::total_cmp).1.max(1e-6))
        } else {
            limit
        };
        let status = self.engine.basis().columns;
        let doomed: Vec<_> = (0..status.len())
            .map(|at| {
                at >= first && status[at] == Standing::AtLower && self.last.reduced[at] > limit
            })
            .collect();
        if doomed.contains(&true) {
            self.engine.delete_columns(&doomed)?;
            delete(&mut self.edges, 0, &doomed[first..]);
            for list in [&mut self.caps, &mut self.last.values, &mut self.last.reduced] {
                delete(list, 0, &doomed);
            }
        }
        Ok(())
    }

    /// Solves, and stops early if the objective passes `cutoff`.
    pub(in crate::solver) fn solve(
        &mut self,
        cutoff: f64,
        budget: &Budget<'_>,
    ) -> Result<LpStatus> {
        if self.is_solved {
            return Ok(LpStatus::Optimal);
        }
        let mut status = self.run(cutoff, None, budget);
        let rows = self.model.degree_stops.len() + self.rows.len();
        self.pace +=
            ((self.engine.last_iterations() as f64 / rows as f64).min(1.0) - self.pace) / 3.0;
        if status == LpStatus::Failed
            && cfg!(feature = "highs")
            && self.engine_name == EngineName::Own
        {
            self.hand_over()?;
            status = self.run(cutoff, None, budget);
        }
        if status == LpStatus::Failed {
            self.engine.start_afresh();
            status = self.run(cutoff, None, budget);
        }
        self.is_solved = status == LpStatus::Optimal;
        if matches!(status, LpStatus::Optimal | LpStatus::CutOff) {
            self.value = self.engine.objective();
            self.last = self.engine.solution();
            for (active, dual) in
                self.rows.iter_mut().zip(&self.last.duals[self.model.degree_stops.len()..])
            {
                active.idle = if *dual > 1e-9 { 0 } else { active.idle + 1 };
            }
        }
        Ok(status)
    }

    /// Lets HiGHS go on with the LP.
    fn hand_over(&mut self) -> Result<()> {
        (self.engine_name, self.before_takeover) =
            (EngineName::Highs, Some(self.engine.iterations()));
        self.engine = engine::open(self.engine_name, self.model, &self.edges)?;
        let rows: Vec<_> = self.rows.drain(..).map(|active| active.row).collect();
        self.add_rows(&rows)?;
        self.caps.resize(self.width(), 1.0);
        self.engine.cap_columns(&self.caps)
    }

    fn run(&mut self, cutoff: f64, iterations: Option<usize>, budget: &Budget<'_>) -> LpStatus {
        /// Setting a solve up takes about as long as this many iterations.
        const SET_UP: u64 = 20;
        let status = self.engine.solve(cutoff, iterations, budget);
        self.work += (self.engine.last_iterations() + SET_UP)
            * (self.model.degree_stops.len() + self.rows.len()) as u64;
        status
    }

    /// Lets the next solve use steepest edge, if that is allowed and is likely to pay.
    pub(in crate::solver) fn choose_weights(&mut self, allows_steepest_edge: bool) {
        self.engine.expect_long_solve(allows_steepest_edge && self.has_long_solves());
    }

    /// The simplex iterations of all its solves.
    pub(in crate::solver) fn iterations(&self) -> u64 {
        self.engine.iterations() + self.before_takeover.unwrap_or(0)
    }

    /// Whether the last solves took many iterations for the size of the LP, as all do where ports bind.
    pub(in crate::solver) fn has_long_solves(&self) -> bool {
        (self.pace > LONG_PACE && !self.rows.is_empty()) || self.model.problem.has_binding_ports()
    }

    /// Adds the figures of all its solves.
    pub(in crate::solver) fn count(&self, stats: &mut Stats) {
        stats.lp_iterations += self.iterations();
        stats.lp_takeovers += u64::from(self.before_takeover.is_some());
    }

    /// See [`Engine::size`].
    pub(in crate::solver) fn size(&mut self) -> [u64; 3] {
        self.engine.size()
    }

    /// Each edge with its value and its reduced cost in the last solve.
    pub(in crate::solver) fn columns(&self) -> impl Iterator<Item = (Edge, f64, f64)> {
        let figures = self.last.values.iter().zip(&self.last.reduced);
        let figures = figures.skip(self.model.stop_columns.len());
        self.edges.iter().zip(figures).map(|(&edge, (&value, &reduced))| (edge, value, reduced))
    }

    /// Each row with its dual in the last solve.
    pub(in crate::solver) fn duals(&self) -> impl Iterator<Item = (&Arc<LpRow>, f64)> {
        self.rows().zip(self.last.duals[self.model.degree_stops.len()..].iter().copied())
    }

    pub(in crate::solver) fn solution(&self) -> Support {
        Support::new(self.model, &self.edges, &self.last.values)
    }
}
