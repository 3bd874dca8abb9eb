//! How to solve: the method, its limits, and who hears of its progress.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use crate::problem::Budget;

/// The best score and bound so far. It is sent whenever one of them improves.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct Progress {
    pub(crate) seconds: f64,
    pub(crate) score: Option<i64>,
    pub(crate) bound: Option<i64>,
}

pub(crate) type Observer = Arc<dyn Fn(Progress) + Send + Sync>;

/// Settings for [`solve`](crate::solve). The default is the game's best exact method on all
/// cores, with seed 0 and no time limit.
#[derive(Clone, Default)]
#[must_use]
pub struct Options {
    pub(crate) method: Option<String>,
    pub(crate) time_limit: Option<Duration>,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
    pub(crate) start: Option<String>,
    pub(crate) proof: bool,
    pub(crate) interrupt: Option<Arc<AtomicBool>>,
    pub(crate) observer: Option<Observer>,
    /// When the clock began, if that was before `solve`, as it is when a file had to be read.
    pub(crate) started: Option<Instant>,
}

impl Options {
    /// Picks a method by the name it has on the command line, such as `"local-search"`.
    pub fn method(self, name: impl Into<String>) -> Self {
        Self { method: Some(name.into()), ..self }
    }

    /// Limits the whole run. At the limit the best route so far and a true bound are returned.
    pub fn time_limit(self, limit: Duration) -> Self {
        Self { time_limit: Some(limit), ..self }
    }

    /// Sets the number of threads, where 0 means all cores. One thread gives repeatable results.
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets the seed of all random choices.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Starts from a valid route. The result is never worse.
    pub fn start(self, route: impl Into<String>) -> Self {
        Self { start: Some(route.into()), ..self }
    }

    /// Asks for a proof of the bound, which only `branch-cut` can give.
    pub fn proof(self, wanted: bool) -> Self {
        Self { proof: wanted, ..self }
    }

    /// Ends the run, as a time limit would, once `flag` is set.
    pub fn interrupt(self, flag: Arc<AtomicBool>) -> Self {
        Self { interrupt: Some(flag), ..self }
    }

    pub(super) fn budget(&self, started: Instant) -> Budget<'static> {
        // More threads than this only cost memory.
        const MAX_THREADS: usize = 256;
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        Budget {
            deadline: self.time_limit.and_then(|limit| started.checked_add(limit)),
            threads: if self.threads == 0 { cores() } else { self.threads }.min(MAX_THREADS),
            seed: self.seed,
            interrupt: self.interrupt.clone(),
            listener: None,
        }
    }
}

impl fmt::Debug for Options {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Options")
            .field("method", &self.method)
            .field("time_limit", &self.time_limit)
            .field("threads", &self.threads)
            .field("seed", &self.seed)
            .finish_non_exhaustive()
    }
}
