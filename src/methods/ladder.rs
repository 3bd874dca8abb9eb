//! The ladder of bounds, from the cheapest to compute to the best that time allows.

use std::time::Instant;

use super::Options;
use crate::error::Result;
use crate::exact::bounds;
use crate::games::Instance;
use crate::proof::Proof;

/// One bound on the score. It is unknown if it does not apply or time ran out.
#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct Rung {
    pub(crate) name: &'static str,
    pub(crate) value: Option<i64>,
    /// The time of this rung alone, without the shortest paths.
    pub(crate) seconds: f64,
}

pub(crate) struct Ladder {
    pub(crate) rungs: Vec<Rung>,
    /// The proof of the last rung, if the options ask for one.
    pub(crate) proof: Option<Proof>,
}

pub(crate) fn ladder(instance: &Instance, options: &Options) -> Result<Ladder> {
    let budget = options.budget(options.started.unwrap_or_else(Instant::now));
    let routing = instance.routing("bound")?;
    let mut rungs = Vec::new();
    if let Some(problem) = routing.reduce(&budget) {
        let score = |cost| instance.kind.sense.score(routing.base_score(), cost).value();
        rungs.push(Rung {
            name: "spanning-tree",
            value: bounds::spanning_tree(&problem).map(score),
            seconds: 0.0,
        });
        rungs.push(Rung {
            name: "assignment",
            value: bounds::assignment(&problem, &budget).map(score),
            seconds: 0.0,
        });
    }
    Ok(Ladder { rungs, proof: None })
}
