//! `manifest.json`: what is needed to repeat an experiment. It names no host and no path.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{ParseError, Result};
use crate::files;
use crate::lab::FORMAT_VERSION;
use crate::lab::runner::job::Work;
use crate::lab::runner::os;
use crate::lab::spec::Spec;
use crate::lab::spec::plan::{Plan, Shard};
use crate::lab::version_error;
use crate::text::counted;

const FILE: &str = "manifest.json";

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Manifest {
    version: i64,
    pub(crate) name: String,
    pub(crate) title: Option<String>,
    pub(crate) chemman: String,
    pub(crate) build: String,
    pub(crate) highs: Option<String>,
    /// More than one if the experiment was resumed elsewhere.
    pub(crate) machines: Vec<Machine>,
    pub(crate) jobs: usize,
    shard: Option<String>,
    /// In all shards together.
    pub(crate) planned_runs: usize,
    /// In the spec's order.
    pub(crate) methods: Vec<String>,
    /// A hash of each outside solver's command and files. The first release wrote none.
    #[serde(default)]
    solvers: BTreeMap<String, String>,
    spec: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Machine {
    cpu: Option<String>,
    cores: usize,
    memory_mib: Option<u64>,
    os: String,
    arch: String,
}

impl Manifest {
    pub(crate) fn new(spec: &Spec, plan: &Plan, jobs: usize, shard: Option<Shard>) -> Self {
        let machine = Machine {
            cpu: os::cpu_model(),
            cores: std::thread::available_parallelism().map_or(1, usize::from),
            memory_mib: os::total_memory_mib(),
            os: std::env::consts::OS.into(),
            arch: std::env::consts::ARCH.into(),
        };
        let runs = plan.jobs.iter().filter(|job| !matches!(job.work, Work::Ladder));
        let mut seen = std::collections::HashSet::new();
        let methods = runs.clone().map(|job| &job.method).filter(|method| seen.insert(*method));
        Self {
            version: FORMAT_VERSION,
            name: spec.name.clone(),
            title: spec.body.title.clone(),
            chemman: env!("CARGO_PKG_VERSION").into(),
            build: plan.build.clone(),
            #[cfg(feature = "highs")]
            highs: Some(crate::solver::highs_version()),
            #[cfg(not(feature = "highs"))]
            highs: None,
            machines: vec![machine],
            jobs,
            shard: shard.map(|shard| shard.to_string()),
            planned_runs: runs.count(),
            methods: methods.cloned().collect(),
            solvers: plan.solvers.clone(),
            spec: spec.text.clone(),
        }
    }

    /// A text that differs if another build, command or solver's file stood behind `method`.
    pub(crate) fn version_of(&self, method: &str) -> &str {
        self.solvers.get(method).unwrap_or(&self.build)
    }

    pub(crate) fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let text = files::decode(&files::read(&path, files::Limits::MANIFEST)?);
        let wrong = |cause: String| ParseError::in_whole(cause).in_file(path.display());
        let json: serde_json::Value =
            serde_json::from_str(&text).map_err(|why| wrong(why.to_string()))?;
        if let Some(trouble) = json["version"].as_i64().and_then(version_error) {
            return Err(wrong(trouble));
        }
        serde_json::from_str(&text).map(Some).map_err(|why| wrong(why.to_string()))
    }

    pub(crate) fn save(&self, folder: &Path) -> Result<()> {
        files::write_with(&folder.join(FILE), |out| {
            serde_json::to_writer_pretty(&mut *out, self)?;
            writeln!(out)
        })
    }
}

impl fmt::Display for Machine {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { cpu, cores, memory_mib, os, arch } = self;
        let memory = memory_mib.map(|mib| format!(", {:.1} GiB", mib as f64 / 1024.0));
        let (cpu, memory) = (cpu.as_deref().unwrap_or("unknown CPU"), memory.unwrap_or_default());
        write!(out, "{cpu}, {}{memory}, {os} {arch}", counted(*cores, "core"))
    }
}
