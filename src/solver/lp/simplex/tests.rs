//! Random sequences of changes to random LPs. Every answer is checked by duality, and against HiGHS.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::Simplex;
use crate::solver::lp::engine::{Engine, LpStatus};
use crate::solver::lp::matrix::{Matrix, delete};
use crate::solver::problem::{Budget, Random, seeded};

/// An LP as a dense table, and engines that hold it too.
struct Twins {
    costs: Vec<f64>,
    caps: Vec<f64>,
    rows: Vec<(Vec<f64>, [f64; 2])>,
    engines: Vec<Box<dyn Engine>>,
}

fn sparse(lines: &[Vec<f64>]) -> Matrix {
    let mut vectors = Matrix::default();
    lines
        .iter()
        .for_each(|line| vectors.push(line.iter().copied().enumerate().filter(|it| it.1 != 0.0)));
    vectors
}

impl Twins {
    fn new() -> Self {
        let engines: Vec<Box<dyn Engine>> = vec![
            Box::new(Simplex::with_equations(&[])),
            #[cfg(feature = "highs")]
            Box::new(crate::solver::lp::highs::Highs::empty()),
        ];
        Self { costs: Vec::new(), caps: Vec::new(), rows: Vec::new(), engines }
    }

    fn change(&mut self, kind: u32, costs: [i32; 2], random: &mut Random) {
        let (count, height, width) =
            (random.random_range(1..12), self.rows.len(), self.costs.len());
        let mut lines = |length: usize| -> Vec<Vec<f64>> {
            let mut entry = || {
                *[1.0, 1.0, 1.0, 2.0, -1.0].choose(random).unwrap()
                    * f64::from(random.random_bool(0.25))
            };
            (0..count).map(|_| (0..length).map(|_| entry()).collect()).collect()
        };
        match kind {
            0 => {
                let columns = lines(height);
                let costs: Vec<_> =
                    (0..count).map(|_| random.random_range(costs[0]..=costs[1]).into()).collect();
                self.rows
                    .iter_mut()
                    .enumerate()
                    .for_each(|(at, row)| row.0.extend(columns.iter().map(|it| it[at])));
                self.costs.extend(&costs);
                self.caps.resize(width + count, 1.0);
                self.engines
                    .iter_mut()
                    .for_each(|it| it.add_columns(&costs, &sparse(&columns)).unwrap());
            }
            1 => {
                let rows = lines(width);
                let lower: Vec<_> =
                    rows.iter().map(|row| (row.iter().sum::<f64>() / 3.0).floor()).collect();
                self.engines.iter_mut().for_each(|it| it.add_rows(&lower, &sparse(&rows)).unwrap());
                self.rows
                    .extend(rows.into_iter().zip(lower.into_iter().map(|it| [it, f64::INFINITY])));
            }
            2 => {
                let doomed: Vec<_> =
                    (0..height).map(|at| at > 0 && random.random_bool(0.2)).collect();
                delete(&mut self.rows, 0, &doomed);
                self.engines.iter_mut().for_each(|it| it.delete_rows(&doomed).unwrap());
            }
            3 => {
                let doomed: Vec<_> =
                    (0..width).map(|at| at > 0 && random.random_bool(0.1)).collect();
                let lists = self.rows.iter_mut().map(|row| &mut row.0);
                lists
                    .chain([&mut self.costs, &mut self.caps])
                    .for_each(|list| delete(list, 0, &doomed));
                self.engines.iter_mut().for_each(|it| it.delete_columns(&doomed).unwrap());
            }
            4 => self.caps.fill_with(|| *[1.0, 1.0, 1.0, 0.5, 0.03].choose(random).unwrap()),
            _ => {
                let (row, limit, far) = (
                    random.random_range(0..height),
                    random.random_range(0..3).into(),
                    f64::INFINITY,
                );
                let [lower, upper] = *[[limit, limit], [-far, limit], [limit, far], [-far, far]]
                    .choose(random)
                    .unwrap();
                self.rows[row].1 = [lower, upper];
                self.engines
                    .iter_mut()
                    .for_each(|it| it.set_row_bounds(row, lower, upper).unwrap());
            }
        }
        self.engines.iter_mut().for_each(|it| it.cap_columns(&self.caps).unwrap());
    }

    /// The lower bound that multipliers of the rows show, with the costs taken so many times.
    fn dual_bound(&self, duals: &[f64], times: f64) -> f64 {
        let mut reduced: Vec<_> = self.costs.iter().map(|cost| times * cost).collect();
        let mut bound = 0.0;
        for ((row, bounds), &dual) in self.rows.iter().zip(duals) {
            let limit = bounds[usize::from(dual < 0.0)];
            if limit.is_finite() {
                bound += dual * limit;
                reduced.iter_mut().zip(row).for_each(|(reduced, entry)| *reduced -= dual * entry);
            }
        }
        bound
            + reduced
                .iter()
                .zip(&self.caps)
                .map(|(reduced, cap)| reduced.min(0.0) * cap)
                .sum::<f64>()
    }

    fn solve(&mut self, context: &str) -> LpStatus {
        let (budget, dot) = (Budget::default(), super::kernels::dot);
        let slack = 1e-6 + 1e-10 * self.costs.iter().fold(0.0, |most, cost| cost.abs().max(most));
        let status = self.engines[0].solve(f64::INFINITY, None, &budget);
        let objective = self.engines[0].objective();
        if status == LpStatus::Infeasible {
            let ray = self.engines[0].ray().unwrap();
            assert!(self.dual_bound(&ray, 0.0) > 1e-7, "{context}");
        } else {
            assert_eq!(status, LpStatus::Optimal, "{context}");
            let solution = self.engines[0].solution();
            let is_within =
                |value: f64, [lower, upper]: [f64; 2]| lower - 1e-7 < value && value < upper + 1e-7;
            assert!(
                solution.values.iter().zip(&self.caps).all(|(&it, &cap)| is_within(it, [0.0, cap]))
            );
            assert!(
                self.rows
                    .iter()
                    .all(|(row, bounds)| is_within(dot(row, &solution.values), *bounds))
            );
            assert!((dot(&self.costs, &solution.values) - objective).abs() < slack, "{context}");
            assert!((self.dual_bound(&solution.duals, 1.0) - objective).abs() < slack, "{context}");
        }
        for other in &mut self.engines[1..] {
            // As in a search, HiGHS gets a second try where it fails.
            let mut theirs = other.solve(f64::INFINITY, None, &budget);
            if theirs == LpStatus::Failed {
                other.start_afresh();
                theirs = other.solve(f64::INFINITY, None, &budget);
            }
            assert_eq!(theirs, status, "{context}");
            let is_alike = (other.objective() - objective).abs() < 1e3 * slack;
            assert!(status == LpStatus::Infeasible || is_alike, "{context}");
        }
        status
    }
}

#[test]
fn the_engines_agree_through_random_changes() {
    const BILLION: i32 = 1_000_000_000;
    let mut infeasible = 0;
    for seed in 0..250 {
        let (random, mut twins) = (&mut seeded(seed), Twins::new());
        let costs =
            [[1, 1], [0, 2], [-50, 100], [0, BILLION], [BILLION - 100, BILLION]][seed as usize % 5];
        [0, 0, 0, 1].into_iter().for_each(|kind| twins.change(kind, costs, random));
        for step in 0..60 {
            let context = format!("seed {seed}, step {step}");
            let kind = *[0, 0, 1, 1, 2, 3, 4, 5, 5].choose(random).unwrap();
            twins.change(kind, costs, random);
            // As in strong branching: a few iterations, and back.
            if random.random_bool(0.2) {
                let basis = twins.engines[0].basis();
                twins.engines[0].solve(f64::INFINITY, Some(3), &Budget::default());
                twins.engines[0].set_basis(&basis);
            }
            if random.random_bool(0.7) {
                infeasible += usize::from(twins.solve(&context) == LpStatus::Infeasible);
            }
        }
    }
    assert!((100..8_000).contains(&infeasible), "{infeasible}");
}
