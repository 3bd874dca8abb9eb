//! One run and what came of it: a row of `runs.csv`.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use super::table::{Cells, Fields, Parsed, Record};
use super::value::Value;
use crate::games::{Instance, Sense, gap};

/// What the result files say about an instance.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Subject {
    pub(crate) name: String,
    pub(crate) game: String,
    pub(crate) sense: Sense,
    pub(crate) hash: String,
    pub(crate) size: u64,
    pub(crate) unit: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Limits {
    pub(crate) threads: usize,
    pub(crate) seconds: f64,
    pub(crate) memory_mib: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum RunStatus {
    Optimal,
    Feasible,
    Infeasible,
    #[default]
    Unknown,
    /// The method does not take this instance.
    Refused,
    Crash,
    /// An outside solver printed something that is no valid route.
    Invalid,
    OutOfMemory,
    Error,
}

/// What a run found, and what it cost.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub(crate) status: RunStatus,
    pub(crate) score: Option<Value>,
    pub(crate) bound: Option<Value>,
    pub(crate) seconds: f64,
    /// An outside solver's own account of its solving time.
    pub(crate) solver_seconds: Option<f64>,
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) peak_memory_mib: Option<f64>,
    pub(crate) timed_out: bool,
    /// The bound, or the infeasibility, is an outside solver's word.
    pub(crate) bound_claimed: bool,
    /// The checker's answer, if the run wrote a proof.
    pub(crate) proof_verified: Option<bool>,
    pub(crate) verify_seconds: Option<f64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) cuts: Option<u64>,
    pub(crate) error: String,
}

#[derive(Debug, Clone)]
pub(crate) struct Row {
    pub(crate) subject: Subject,
    pub(crate) method: String,
    pub(crate) seed: u64,
    pub(crate) limits: Limits,
    pub(crate) found: Finding,
    /// Relative to the folder of results, and empty if there is no route.
    pub(crate) route_file: String,
    pub(crate) id: String,
}

impl Subject {
    pub(super) fn of(instance: &Instance) -> Self {
        Self {
            name: instance.name().into(),
            game: instance.game().into(),
            sense: instance.kind.sense,
            hash: instance.hash(),
            size: instance.game.size() as u64,
            unit: instance.kind.unit.into(),
        }
    }

    pub(super) fn write(&self, cells: &mut Cells) {
        cells.text(&self.name).text(&self.game).text(self.sense.name()).text(&self.hash);
        cells.plain(self.size).text(&self.unit);
    }

    pub(super) fn read(fields: &Fields<'_>) -> Parsed<Self> {
        Ok(Self {
            name: fields.required("instance")?,
            game: fields.required("game")?,
            sense: fields.one_of("sense", &[Sense::Minimise, Sense::Maximise], Sense::name)?,
            hash: fields.required("hash")?,
            size: fields.required("size")?,
            unit: fields.required("unit")?,
        })
    }
}

impl RunStatus {
    const ALL: [Self; 9] = {
        use RunStatus::*;
        [Optimal, Feasible, Infeasible, Unknown, Refused, Crash, Invalid, OutOfMemory, Error]
    };

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Optimal => "optimal",
            Self::Feasible => "feasible",
            Self::Infeasible => "infeasible",
            Self::Unknown => "unknown",
            Self::Refused => "refused",
            Self::Crash => "crash",
            Self::Invalid => "invalid",
            Self::OutOfMemory => "out-of-memory",
            Self::Error => "error",
        }
    }

    /// Whether something went wrong, as opposed to an instance that stayed unsolved.
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Crash | Self::Invalid | Self::OutOfMemory | Self::Error)
    }

    /// Whether the method did its work, with or without success.
    pub(crate) fn has_result(self) -> bool {
        !self.is_failure() && self != Self::Refused
    }

    /// Whether the run says that nothing is left to find out.
    pub(crate) fn is_settled(self) -> bool {
        matches!(self, Self::Optimal | Self::Infeasible)
    }
}

impl Finding {
    /// The time to compare: an outside solver's own, if it gave one.
    pub(crate) fn solving_seconds(&self) -> f64 {
        self.solver_seconds.unwrap_or(self.seconds)
    }

    /// Turns the run into a failure. What it cost stays, and what it found is not believed.
    pub(super) fn fail(&mut self, status: RunStatus, cause: impl Display) {
        (self.status, self.error) = (status, cause.to_string());
        (self.score, self.bound, self.bound_claimed) = (None, None, false);
    }
}

impl Record for Row {
    const FILE: &str = "runs.csv";
    const HEADER: &str = "instance,game,sense,hash,size,unit,method,seed,threads,time_limit,\
        memory_limit_mib,status,score,bound,gap,seconds,solver_seconds,cpu_seconds,\
        peak_memory_mib,timed_out,bound_claimed,proof_verified,verify_seconds,nodes,cuts,\
        score_parts,bound_parts,error,route_file,run";

    fn write(&self, cells: &mut Cells) {
        let Self { limits, found, .. } = self;
        let (score, bound) = (found.score.as_ref(), found.bound.as_ref());
        let gap = score.zip(bound).and_then(|(score, bound)| gap(&score.parts, &bound.parts));
        self.subject.write(cells);
        cells.text(&self.method).plain(self.seed);
        cells.plain(limits.threads).plain(limits.seconds).maybe(limits.memory_mib);
        cells.text(found.status.name());
        cells.maybe(score.map(Value::first)).maybe(bound.map(Value::first)).maybe(gap);
        cells.measure(found.seconds).measure(found.solver_seconds).measure(found.cpu_seconds);
        cells.maybe(found.peak_memory_mib.map(|mib| format!("{mib:.1}")));
        cells.plain(found.timed_out).plain(found.bound_claimed).maybe(found.proof_verified);
        cells.measure(found.verify_seconds).maybe(found.nodes).maybe(found.cuts);
        for value in [score, bound] {
            cells.text(&value.map(Value::named_parts).unwrap_or_default());
        }
        cells.text(&found.error).text(&self.route_file).text(&self.id);
    }

    fn read(fields: &Fields<'_>) -> Parsed<Self> {
        let found = Finding {
            status: fields.one_of("status", &RunStatus::ALL, RunStatus::name)?,
            score: Value::read(fields, "score", "score_parts")?,
            bound: Value::read(fields, "bound", "bound_parts")?,
            seconds: fields.required("seconds")?,
            solver_seconds: fields.optional("solver_seconds")?,
            cpu_seconds: fields.optional("cpu_seconds")?,
            peak_memory_mib: fields.optional("peak_memory_mib")?,
            timed_out: fields.required("timed_out")?,
            bound_claimed: fields.required("bound_claimed")?,
            proof_verified: fields.optional("proof_verified")?,
            verify_seconds: fields.optional("verify_seconds")?,
            nodes: fields.optional("nodes")?,
            cuts: fields.optional("cuts")?,
            error: fields.optional("error")?.unwrap_or_default(),
        };
        Ok(Self {
            subject: Subject::read(fields)?,
            method: fields.required("method")?,
            seed: fields.required("seed")?,
            limits: Limits {
                threads: fields.required::<u64>("threads")? as usize,
                seconds: fields.required("time_limit")?,
                memory_mib: fields.optional("memory_limit_mib")?,
            },
            found,
            route_file: fields.optional("route_file")?.unwrap_or_default(),
            id: fields.run_id()?,
        })
    }
}
