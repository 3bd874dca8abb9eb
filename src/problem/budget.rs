//! What a run may use (time, threads, a seed), how it is interrupted, and how it reports progress.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rand::SeedableRng;
use rayon::prelude::*;

use super::Cost;

/// The same seed gives the same numbers on every machine, which `StdRng` does not promise.
pub(crate) type Random = rand_chacha::ChaCha8Rng;

pub(crate) fn seeded(seed: u64) -> Random {
    Random::seed_from_u64(seed)
}

/// Hears of a tour's cost or of a lower bound, whenever a method has a new one.
type Listener<'a> = &'a (dyn Fn(Option<Cost>, Option<Cost>) + Sync);

#[derive(Clone)]
pub(crate) struct Budget<'a> {
    pub(crate) deadline: Option<Instant>,
    pub(crate) threads: usize,
    pub(crate) seed: u64,
    pub(crate) interrupt: Option<Arc<AtomicBool>>,
    pub(crate) listener: Option<Listener<'a>>,
}

impl Default for Budget<'_> {
    /// One thread, seed 0 and no limit.
    fn default() -> Self {
        Self { deadline: None, threads: 1, seed: 0, interrupt: None, listener: None }
    }
}

impl Budget<'_> {
    /// Whether the time is up or the user has asked to stop.
    pub(crate) fn is_spent(&self) -> bool {
        self.interrupt.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub(crate) fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// The same budget with only a share of the remaining time.
    pub(crate) fn share(&self, share: f64) -> Self {
        let deadline = self.remaining().map(|left| Instant::now() + left.mul_f64(share));
        Self { deadline, ..self.clone() }
    }

    pub(crate) fn report_cost(&self, cost: Cost) {
        self.listener.inspect(|listener| listener(Some(cost), None));
    }

    pub(crate) fn report_bound(&self, bound: Cost) {
        self.listener.inspect(|listener| listener(None, Some(bound)));
    }

    /// Maps `0..count` on this budget's threads, or gives `None` if the budget runs out first.
    /// `scratch` makes the working memory that a thread reuses.
    pub(crate) fn map<S, T: Send>(
        &self,
        count: usize,
        scratch: impl Fn() -> S + Sync + Send,
        job: impl Fn(&mut S, usize) -> T + Sync + Send,
    ) -> Option<Vec<T>> {
        let step = |scratch: &mut S, index| (!self.is_spent()).then(|| job(scratch, index));
        let threads = self.threads.min(count);
        let pool =
            (threads > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(threads).build());
        if let Some(Ok(pool)) = pool {
            return pool.install(|| (0..count).into_par_iter().map_init(scratch, step).collect());
        }
        let mut scratch = scratch();
        (0..count).map(|index| step(&mut scratch, index)).collect()
    }
}
