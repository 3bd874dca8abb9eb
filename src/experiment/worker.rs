//! The process that does one job, so that a crash, the memory and the CPU time are that job's own.
//! It reads an order from standard input, and lives only as long as that stays open.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::outside::Program;
use super::row::{Finding, Limits, RunStatus};
use super::value::Value;
use super::{os, outside};
use crate::error::{Error, ErrorKind, Result};
use crate::games::Instance;
use crate::methods::{Options, Progress, Solution, Status, ladder, solve};
use crate::proof::Proof;

/// Sets the reply apart from whatever a library prints.
pub(super) const REPLY_MARK: &str = "chemman-reply ";
const MAX_TRACE_POINTS: usize = 200;
const POLL: Duration = Duration::from_millis(20);
/// A method that is still at work this long after twice its limit is taken to hang.
const PATIENCE: f64 = 30.0;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) enum Work {
    Method { proof: bool },
    Outside(Program),
    Ladder,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Order {
    pub(super) file: PathBuf,
    pub(super) game: String,
    pub(super) hash: String,
    pub(super) method: String,
    pub(super) seed: u64,
    pub(super) limits: Limits,
    pub(super) work: Work,
    pub(super) proof_file: PathBuf,
}

/// Seconds, score and bound.
pub(super) type Moment = (f64, Option<i64>, Option<i64>);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(super) struct Reply {
    pub(super) found: Finding,
    /// The contents of the file for the best route.
    pub(super) route_file: Option<String>,
    pub(super) trace: Vec<Moment>,
    /// The name, bound and seconds of each rung.
    pub(super) rungs: Vec<(String, Option<i64>, f64)>,
}

impl Reply {
    pub(super) fn failure(status: RunStatus, cause: impl Display, seconds: f64) -> Self {
        let found = Finding { status, error: cause.to_string(), seconds, ..Finding::default() };
        Self { found, ..Self::default() }
    }

    /// Ends the trace with the final result, and thins it out. A run that failed has none.
    fn finish(mut self) -> Self {
        let Finding { score, bound, .. } = &self.found;
        let (score, bound) = (score.as_ref().map(Value::first), bound.as_ref().map(Value::first));
        if score.is_none() && bound.is_none() {
            return Self { found: self.found, rungs: self.rungs, ..Self::default() };
        }
        let stride = self.trace.len().div_ceil(MAX_TRACE_POINTS).max(1);
        self.trace = self.trace.into_iter().rev().step_by(stride).rev().collect();
        self.trace.push((self.found.solving_seconds(), score, bound));
        self
    }
}

/// The body of the hidden subcommand `worker`.
pub(crate) fn serve() -> Result<()> {
    let mut line = String::new();
    io::stdin().read_line(&mut line).map_err(|cause| Error::io("read the order", cause))?;
    let order: Order = serde_json::from_str(&line)
        .map_err(|_| Error::input("`worker` takes its orders from `chemman run`"))?;
    thread::spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        os::end_offspring_and_exit();
    });
    let started = Instant::now();
    let reply = work(&order, started).unwrap_or_else(|error| {
        Reply::failure(RunStatus::Error, error, started.elapsed().as_secs_f64())
    });
    send(&reply.finish());
    Ok(())
}

fn send(reply: &Reply) {
    if let Ok(json) = serde_json::to_string(reply) {
        // If the runner is gone, nobody is left to tell.
        let _ = writeln!(io::stdout(), "\n{REPLY_MARK}{json}");
    }
}

fn work(order: &Order, started: Instant) -> Result<Reply> {
    let instance = Instance::load(&order.file, Some(&order.game))?;
    let options = Options { started: Some(started), ..Options::default() }
        .time_limit(Duration::from_secs_f64(order.limits.seconds))
        .threads(order.limits.threads)
        .seed(order.seed);
    let reply = match &order.work {
        Work::Outside(program) => outside::run(program, order, &instance)?,
        Work::Method { proof } => {
            run_method(order, &instance, options.method(&order.method).proof(*proof), started)?
        }
        Work::Ladder => {
            let rungs = guarded(order.limits, started, || ladder(&instance, &options))?.rungs;
            let rungs = rungs.into_iter().map(|rung| (rung.name.into(), rung.value, rung.seconds));
            Reply { rungs: rungs.collect(), ..Reply::default() }
        }
    };
    // Last, so that hashing is not timed.
    if instance.hash() != order.hash {
        return Err(Error::input(format!("{} changed during the experiment", instance.name())));
    }
    Ok(reply)
}

fn run_method(
    order: &Order,
    instance: &Instance,
    mut options: Options,
    started: Instant,
) -> Result<Reply> {
    let trace = Arc::new(Mutex::new(Vec::new()));
    let shared = Arc::clone(&trace);
    options.observer = Some(Arc::new(move |Progress { seconds, score, bound }| {
        if let Ok(mut trace) = shared.lock() {
            trace.push((seconds, score, bound));
        }
    }));
    let solved = guarded(order.limits, started, || solve(instance, &options));
    let mut found = cost_so_far(started);
    let solution = match solved {
        Ok(solution) => solution,
        Err(error) if error.kind() == ErrorKind::Input => {
            found.fail(RunStatus::Refused, error);
            return Ok(Reply { found, ..Reply::default() });
        }
        Err(error) => return Err(error),
    };
    found = Finding {
        status: match solution.status {
            Status::Optimal => RunStatus::Optimal,
            Status::Feasible => RunStatus::Feasible,
            Status::Infeasible => RunStatus::Infeasible,
            Status::Unknown => RunStatus::Unknown,
        },
        score: solution.score.as_ref().map(Value::from),
        bound: solution.bound.as_ref().map(Value::from),
        seconds: solution.seconds,
        timed_out: solution.stopped,
        nodes: solution.nodes,
        cuts: solution.cuts,
        ..found
    };
    check_proof(order, instance, &solution, &mut found)?;
    order.limits.enforce_memory(&mut found);
    Ok(Reply {
        found,
        route_file: solution.route.map(|route| instance.game.route_file(&route)),
        trace: trace.lock().map(|trace| trace.clone()).unwrap_or_default(),
        rungs: Vec::new(),
    })
}

/// Saves and checks the run's proof, if it has one. The run's costs have been taken by now.
fn check_proof(
    order: &Order,
    instance: &Instance,
    solution: &Solution,
    found: &mut Finding,
) -> Result<()> {
    let Some(proof) = &solution.proof else { return Ok(()) };
    proof.save(&order.proof_file)?;
    let started = Instant::now();
    // The file is checked, because that is what others will be given.
    let trouble = match Proof::open(&order.proof_file).and_then(|saved| saved.verify(instance)) {
        Ok(shown) if Some(&shown) == solution.bound.as_ref() => None,
        Ok(_) => Some("it shows another bound than the one reported".into()),
        Err(error) => Some(error.to_string()),
    };
    found.verify_seconds = Some(started.elapsed().as_secs_f64());
    found.proof_verified = Some(trouble.is_none());
    if let Some(trouble) = trouble {
        found.fail(RunStatus::Error, format!("the proof was rejected: {trouble}"));
    }
    Ok(())
}

fn cost_so_far(started: Instant) -> Finding {
    let usage = os::own_usage();
    Finding {
        seconds: started.elapsed().as_secs_f64(),
        cpu_seconds: Some(usage.cpu_seconds),
        peak_memory_mib: Some(usage.peak_mib),
        ..Finding::default()
    }
}

/// Does `work`, and ends the process with a reply of failure if it outgrows its memory or hangs.
fn guarded<T>(limits: Limits, started: Instant, work: impl FnOnce() -> T) -> T {
    let (_at_work, done) = mpsc::channel::<()>();
    thread::spawn(move || {
        while done.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
            let mut found = cost_so_far(started);
            limits.enforce_memory(&mut found);
            if found.seconds > 2.0 * limits.seconds + PATIENCE {
                found.timed_out = true;
                found.fail(RunStatus::Error, "the method did not stop at its time limit");
            }
            if found.status.is_failure() {
                send(&Reply { found, ..Reply::default() });
                os::end_offspring_and_exit();
            }
        }
    });
    work()
}

impl Limits {
    /// Fails a run whose peak was over the limit, even if it ended before anyone looked.
    pub(super) fn enforce_memory(&self, found: &mut Finding) {
        if let (Some(limit), Some(peak)) = (self.memory_mib, found.peak_memory_mib)
            && peak > limit as f64
        {
            let cause = format!("used {peak:.1} MiB of memory; the limit is {limit} MiB");
            found.fail(RunStatus::OutOfMemory, cause);
        }
    }
}
