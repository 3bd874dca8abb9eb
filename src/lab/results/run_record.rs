//! One run and what came of it: a row of `runs.csv`. The fields are its columns, in their order.

use std::fmt::Display;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::cells::{Cells, CsvLine, Parsed, cells_of, is_statistic};
use super::csv_file::Record;
use super::score_text;
use crate::games::USUAL_CLIMB;
use crate::instance::{Instance, Score, Sense, length_gap};
use crate::solver::problem::{Stats, Termination};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(crate) struct RunRecord {
    #[serde(flatten, skip_deserializing)]
    pub(crate) info: InstanceInfo,
    pub(crate) method: String,
    /// The method of chemman that ran, which differs from `method` in a variant.
    #[serde(default)]
    pub(crate) base_method: String,
    /// What the variant changes.
    #[serde(default)]
    pub(crate) settings: String,
    pub(crate) seed: u64,
    #[serde(flatten, skip_deserializing)]
    pub(crate) limits: RunLimits,
    #[serde(flatten, skip_deserializing)]
    pub(crate) result: RunResult,
    /// Relative to the folder of results, and empty if there is no route or the spec keeps none.
    #[serde(default)]
    pub(crate) route_file: String,
    /// Where it came from, if merged results hold several versions of its method.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) folder: String,
    #[serde(rename = "run")]
    pub(crate) id: String,
    /// The solver's statistics, and any other column that no field names. They stay cells, so that
    /// a file keeps the ones that it has, whichever release wrote it.
    #[serde(skip)]
    pub(crate) other_cells: Cells,
}

/// What the result files say about an instance.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct InstanceInfo {
    #[serde(rename = "instance")]
    pub(crate) name: String,
    pub(crate) game: String,
    pub(crate) sense: Sense,
    pub(crate) hash: String,
    pub(crate) size: u64,
    pub(crate) unit: String,
    /// The price of a climb, in a Chem-Man maze.
    pub(crate) climb: Option<u32>,
    /// These five are for an instance with places.
    pub(crate) no_return: Option<bool>,
    pub(crate) first: Option<String>,
    pub(crate) last: Option<String>,
    pub(crate) scale: Option<f64>,
    pub(crate) revisit: Option<bool>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RunLimits {
    pub(crate) threads: usize,
    #[serde(rename = "time_limit")]
    pub(crate) seconds: f64,
    #[serde(rename = "memory_limit_mib")]
    pub(crate) memory_mib: Option<u64>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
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
pub(crate) struct RunResult {
    pub(crate) status: RunStatus,
    pub(crate) seconds: f64,
    /// An outside solver's own account of its solving time.
    pub(crate) solver_seconds: Option<f64>,
    pub(crate) cpu_seconds: Option<f64>,
    pub(crate) peak_memory_mib: Option<f64>,
    pub(crate) timed_out: bool,
    /// The bound, or the infeasibility, is only an outside solver's claim.
    pub(crate) bound_claimed: bool,
    /// The checker's answer, if the run wrote a proof.
    pub(crate) proof_verified: Option<bool>,
    pub(crate) verify_seconds: Option<f64>,
    pub(crate) nodes: Option<u64>,
    pub(crate) cuts: Option<u64>,
    #[serde(rename = "score_parts", default, with = "score_text")]
    pub(crate) score: Option<Score>,
    #[serde(rename = "bound_parts", default, with = "score_text")]
    pub(crate) bound: Option<Score>,
    #[serde(default)]
    pub(crate) error: String,
    pub(crate) termination: Option<Termination>,
    /// These three are unrounded, for an instance with places.
    pub(crate) length: Option<f64>,
    pub(crate) missed_prizes: Option<f64>,
    pub(crate) length_bound: Option<f64>,
}

/// The columns behind `status`, which give score and bound as plain numbers.
#[derive(Serialize, Deserialize)]
struct Headline {
    score: Option<i64>,
    bound: Option<i64>,
    #[serde(skip_deserializing)]
    gap: Option<f64>,
}

impl RunRecord {
    /// What its method stands for, if that is a variant: `branch-cut with cuts.comb=false`.
    pub(crate) fn variant(&self) -> Option<String> {
        let Self { method, base_method, settings, .. } = self;
        let with = if settings.is_empty() { "" } else { " with " };
        (!base_method.is_empty() && base_method != method)
            .then(|| format!("{base_method}{with}{settings}"))
    }

    /// Whether one of chemman's methods overran its time limit, and so has no result.
    pub(crate) fn was_killed(&self) -> bool {
        let RunResult { status, termination, error, .. } = &self.result;
        *status == RunStatus::Unknown && termination.is_some() && !error.is_empty()
    }

    /// The cells of the columns that a user added.
    pub(crate) fn notes(&self) -> impl Iterator<Item = &(String, String)> {
        self.other_cells.iter().filter(|(column, _)| !is_statistic(column))
    }

    /// The number in the column `stats.NAME`.
    pub(crate) fn statistic(&self, name: &str) -> Option<f64> {
        self.statistics("").find(|&(found, _)| found == name).map(|(_, number)| number)
    }

    /// The gap from its bound before any branching to `best`.
    pub(crate) fn root_gap(&self, best: &Score) -> Option<f64> {
        best.gap_to(&Score::single(self.statistic("root_bound")? as i64))
    }

    /// The numbers in the columns `stats.PREFIX*`, each with the rest of its name.
    pub(crate) fn statistics(&self, prefix: &str) -> impl Iterator<Item = (&str, f64)> {
        self.other_cells.iter().filter_map(move |(column, cell)| {
            let name = column.strip_prefix("stats.")?.strip_prefix(prefix)?;
            Some((name, number_in(cell)?))
        })
    }
}

impl InstanceInfo {
    pub(crate) const PLACE_COLUMNS: [&str; 5] = ["no_return", "first", "last", "scale", "revisit"];

    pub(crate) fn of(instance: &Instance) -> Self {
        let course = instance.course_described().map(|words| format!(", {words}"));
        let [first, last] = instance.end_names();
        Self {
            name: instance.name().to_owned() + &course.unwrap_or_default(),
            game: instance.game().into(),
            sense: instance.kind.sense,
            hash: instance.hash(),
            size: instance.game.size() as u64,
            unit: instance.kind.unit.into(),
            climb: instance.climb(),
            no_return: instance.network().map(|network| network.course().is_open),
            first,
            last,
            scale: instance.scale(),
            revisit: instance.network().map(|network| network.course().revisits),
        }
    }

    pub(crate) fn unusual_climb(&self) -> Option<u32> {
        self.climb.filter(|&price| price != USUAL_CLIMB)
    }

    /// The name, with the price of a climb if there is one.
    pub(crate) fn priced_name(&self) -> String {
        self.climb.map_or(self.name.clone(), |price| format!("{}, climb {price}", self.name))
    }

    /// The name, with the price of a climb unless that is the usual one.
    pub(crate) fn label(&self) -> String {
        if self.unusual_climb().is_some() { self.priced_name() } else { self.name.clone() }
    }
}

impl RunLimits {
    /// How long a run may go on after its time limit, to hand in what it has.
    pub(crate) const GRACE_SECONDS: f64 = 1.0;

    /// Fails a run whose peak was over the limit, even if it ended before anyone looked.
    pub(crate) fn enforce_memory(&self, result: &mut RunResult) {
        if let (Some(limit), Some(peak)) = (self.memory_mib, result.peak_memory_mib)
            && peak > limit as f64
        {
            let cause = format!("used {peak:.1} MiB of memory; the limit is {limit} MiB");
            result.fail(RunStatus::OutOfMemory, cause);
        }
    }
}

impl RunStatus {
    /// Whether something went wrong, as opposed to an instance that stayed unsolved.
    pub(crate) fn is_failure(self) -> bool {
        matches!(self, Self::Crash | Self::Invalid | Self::OutOfMemory | Self::Error)
    }

    /// Whether the method did its work, with or without success.
    pub(crate) fn has_result(self) -> bool {
        !self.is_failure() && self != Self::Refused
    }

    /// Whether the run is optimal or infeasible.
    pub(crate) fn is_settled(self) -> bool {
        matches!(self, Self::Optimal | Self::Infeasible)
    }
}

impl RunResult {
    /// The time to compare: an outside solver's own, if it gave one.
    pub(crate) fn solving_seconds(&self) -> f64 {
        self.solver_seconds.unwrap_or(self.seconds)
    }

    /// Whether the run settled its instance within the time limit.
    pub(crate) fn is_settled_in_time(&self) -> bool {
        self.status.is_settled() && !self.timed_out
    }

    /// The gap to the run's own bound.
    pub(crate) fn gap(&self) -> Option<f64> {
        match self.length.zip(self.length_bound).filter(|_| self.status == RunStatus::Feasible) {
            Some((length, bound)) => length_gap(length + self.missed_prizes.unwrap_or(0.0), bound),
            None => self.score.as_ref()?.gap_to(self.bound.as_ref()?),
        }
    }

    /// Turns the run into a failure. Its times and memory stay, and its score and bound are
    /// dropped.
    pub(crate) fn fail(&mut self, status: RunStatus, cause: impl Display) {
        (self.status, self.error) = (status, cause.to_string());
        (self.score, self.bound, self.bound_claimed) = (None, None, false);
        (self.termination, self.length, self.missed_prizes, self.length_bound) = Default::default();
    }
}

impl Record for RunRecord {
    const FILE: &str = "runs.csv";

    fn later_columns() -> Vec<String> {
        let stats = stats_cells(&Stats::default()).into_iter().map(|(column, _)| column);
        // New columns go last, so that those of a release keep their places.
        let new = [".lp_takeovers", ".local", ".cluster"];
        let is_new = |column: &String| new.iter().any(|ending| column.ends_with(ending));
        let (newest, stats): (Vec<_>, Vec<_>) = stats.partition(is_new);
        let named = ["climb", "base_method", "settings", "termination"];
        let named = named.into_iter().map(Into::into);
        let lengths = ["length", "missed_prizes", "length_bound"].map(Into::into);
        named
            .chain(stats)
            .chain(InstanceInfo::PLACE_COLUMNS.map(Into::into))
            .chain(lengths)
            .chain(newest)
            .collect()
    }

    fn cells(&self) -> Cells {
        let [score, bound] =
            [&self.result.score, &self.result.bound].map(|it| it.as_ref().map(Score::value));
        let mut cells = Cells::new();
        for (column, mut cell) in cells_of(self) {
            // A score that is one number has no parts to show.
            if column.ends_with("_parts") && !cell.contains('=') {
                cell.clear();
            }
            let is_status = column == "status";
            cells.push((column, cell));
            if is_status {
                cells.extend(cells_of(&Headline { score, bound, gap: self.result.gap() }));
            }
        }
        cells.extend(self.other_cells.iter().cloned());
        cells
    }

    fn read(line: CsvLine) -> Parsed<Self> {
        check_statistics(&line.other_cells)?;
        let (headline, mut result): (Headline, RunResult) = (line.parse()?, line.parse()?);
        result.score = whole_score("score", headline.score, result.score)?;
        result.bound = whole_score("bound", headline.bound, result.bound)?;
        let (info, limits, rest) = (line.parse()?, line.parse()?, line.parse()?);
        Ok(Self { info, limits, result, other_cells: line.other_cells, ..rest })
    }
}

pub(crate) fn stats_cells(stats: &impl Serialize) -> Cells {
    cells_of(&serde_json::json!({ "stats": stats }))
}

fn number_in(cell: &str) -> Option<f64> {
    cell.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// Refuses text where the solver's statistics are numbers, since a report would leave it out.
fn check_statistics(cells: &Cells) -> Parsed<()> {
    static KNOWN: LazyLock<Cells> = LazyLock::new(|| stats_cells(&Stats::default()));
    let mut texts = cells.iter().filter(|it| !it.1.trim().is_empty() && number_in(&it.1).is_none());
    match texts.find(|(column, _)| KNOWN.iter().any(|(name, _)| name == column)) {
        Some((column, cell)) => Err(format!("{column}: expected a number, found '{cell}'")),
        None => Ok(()),
    }
}

/// Joins the cell `column` to that of its parts.
fn whole_score(column: &str, first: Option<i64>, parts: Option<Score>) -> Parsed<Option<Score>> {
    let Some(first) = first else { return Ok(None) };
    match parts {
        Some(parts) if parts.value() != first => {
            Err(format!("{column}_parts: expected name=number pairs that begin with {first}"))
        }
        parts => Ok(parts.or(Some(Score::single(first)))),
    }
}
