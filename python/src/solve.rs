//! Solving one instance or many, with callbacks on the caller's thread.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Sender;

use chemman::{Progress, Score};
use pyo3::prelude::*;
use rayon::prelude::*;
use serde_json::json;

use crate::background::Background;
use crate::errors::{about, exception};
use crate::instance::{Instance, parts};
use crate::options::Options;
use crate::proof::Proof;

#[pyclass(frozen, module = "chemman._native")]
pub(crate) struct Solution {
    instance: Arc<chemman::Instance>,
    solution: chemman::Solution,
    proof: Option<Arc<chemman::Proof>>,
    /// The instance's, and then the run's.
    warnings: Vec<String>,
}

#[pymethods]
impl Solution {
    /// The plain fields of Python's `Solution`, as JSON.
    fn fields(&self) -> String {
        let solution = &self.solution;
        let fields = json!({
            "status": solution.status.to_string(),
            "reason": solution.reason,
            "read": self.instance.reading(),
            "termination": solution.termination,
            "method": solution.method,
            "score": solution.score.as_ref().map(Score::value),
            "bound": solution.bound.as_ref().map(Score::value),
            "gap": solution.gap(),
            "parts": parts(solution.score.as_ref()),
            "bound_parts": parts(solution.bound.as_ref()),
            "route": solution.route,
            "order": solution.order,
            "length": solution.length,
            "missed_prizes": solution.missed_prizes,
            "length_bound": solution.length_bound,
            "scale": solution.scale,
            "seconds": solution.seconds,
            "nodes": solution.nodes,
            "stats": solution.stats,
            "checkpoint": solution.checkpoint,
            "warnings": self.warnings,
        });
        fields.to_string()
    }

    fn proof(&self) -> Option<Proof> {
        self.proof.clone().map(Proof)
    }

    /// The bound with its units, for `Instance.svg`.
    fn bound(&self) -> String {
        json!(self.solution.bound).to_string()
    }
}

enum Message {
    Step(Progress),
    Solved(usize, chemman::Result<Box<Solution>>),
}

/// An instance, and the options to solve it with.
type Job = (Arc<chemman::Instance>, chemman::Options);

/// Solves each instance, on `workers` threads or on all cores for 0. `keep(index, solution)` gets
/// the solutions, then `on_solved(index)` hears of each. `on_step` gets the parts of a `Progress`.
///
/// The first exception, from a callback, a signal or a run, stops all runs. It is raised once `keep`
/// has what they found, or at a second one.
#[pyfunction]
pub(crate) fn solve<'py>(
    jobs: Vec<(PyRef<'py, Instance>, PyRef<'py, Options>)>,
    workers: usize,
    keep: Bound<'py, PyAny>,
    on_step: Option<Bound<'py, PyAny>>,
    on_solved: Option<Bound<'py, PyAny>>,
) -> PyResult<()> {
    let jobs: Vec<Job> = jobs.iter().map(|job| (Arc::clone(&job.0.0), job.1.0.clone())).collect();
    let is_batch = jobs.len() > 1;
    let stop = Arc::new(AtomicBool::new(false));
    let (flag, is_followed) = (Arc::clone(&stop), on_step.is_some());
    let workers = if workers == 0 { jobs.len() } else { workers.min(jobs.len()) };
    let mut runs = Background::start(workers, move |sender| {
        solve_all(jobs, is_followed, &flag, sender);
    })?;
    let listener = Listener { keep, on_step, on_solved, is_batch };
    listener.follow(&mut runs).inspect_err(|_| {
        stop.store(true, Ordering::Relaxed);
        _ = Listener { on_step: None, on_solved: None, ..listener }.follow(&mut runs);
    })
}

/// Sending fails only when nobody listens any more, and then `stop` is set.
fn solve_all(jobs: Vec<Job>, is_followed: bool, stop: &Arc<AtomicBool>, sender: Sender<Message>) {
    let waiting = jobs.into_iter().enumerate().take_while(|_| !stop.load(Ordering::Relaxed));
    waiting.par_bridge().for_each(|(index, (instance, options))| {
        let mut options = options.interrupt(Arc::clone(stop));
        if is_followed {
            let sender = sender.clone();
            options = options.on_progress(move |step| _ = sender.send(Message::Step(step)));
        }
        let solved = chemman::solve(&instance, &options).map(|mut solution| {
            let warnings = [instance.warnings(), &solution.warnings(&instance)].concat();
            let proof = solution.proof.take().map(Arc::new);
            Box::new(Solution { instance, solution, proof, warnings })
        });
        _ = sender.send(Message::Solved(index, solved));
    });
}

struct Listener<'py> {
    keep: Bound<'py, PyAny>,
    on_step: Option<Bound<'py, PyAny>>,
    on_solved: Option<Bound<'py, PyAny>>,
    is_batch: bool,
}

impl Listener<'_> {
    fn follow(&self, runs: &mut Background<Message>) -> PyResult<()> {
        let py = self.keep.py();
        while let Some(message) = runs.next(py)? {
            match message {
                Message::Step(step) => self.step(step)?,
                Message::Solved(index, Ok(solved)) => self.solved(index, *solved)?,
                Message::Solved(index, Err(error))
                    if self.is_batch && error.plugin_error().is_none() =>
                {
                    return Err(about(py, format_args!("instance {index}"), &exception(error)));
                }
                Message::Solved(_, Err(error)) => return Err(exception(error)),
            }
        }
        Ok(())
    }

    fn step(&self, step: Progress) -> PyResult<()> {
        let parts = (step.scale, step.seconds, step.score, step.bound, step.gap(), step.nodes);
        self.on_step.iter().try_for_each(|on_step| on_step.call1(parts).map(drop))
    }

    fn solved(&self, index: usize, solved: Solution) -> PyResult<()> {
        let unsaved = solved.solution.checkpoint.as_ref().and_then(|status| status.error.clone());
        self.keep.call1((index, solved))?;
        self.on_solved.iter().try_for_each(|on_solved| on_solved.call1((index,)).map(drop))?;
        unsaved.map_or(Ok(()), |error| Err(exception(error)))
    }
}
