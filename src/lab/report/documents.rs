//! The Markdown summary and the HTML page. Both are the same list of blocks.

use std::collections::{BTreeSet, HashMap};

use minijinja::value::Serde;
use minijinja::{Environment, context};
use serde::{Serialize, Serializer};

use super::charts::Chart;
use super::headline::{self, Headline};
use super::markup::{self, markdown_text};
use super::study::Study;
use super::tables::{self, TextTable};
use crate::error::{Error, Result};
use crate::lab::Results;
use crate::solver::problem::Termination;
use crate::text::printable;

const PAGE: &str = include_str!("report.html");
const STYLE: &str = include_str!("report.css");

const ABOUT_METHODS: &str = "Each run is proven (optimal or infeasible), claimed (the same, on an \
    outside solver's word), unsolved, refused or failed. Verified runs are proven ones whose proof \
    the checker accepted. Best found counts the runs that no other run here beat, which need not \
    be optimal. The excess is over the best proven bound, and each instance counts once in a mean.";
const ABOUT_INSTANCES: &str = "Score, bound and gap are those of the median run, and seconds and \
    MiB are the medians of solving time and peak memory. The gap is |score - bound| / |score| with \
    the run's own bound. The excess is |score - bound| / |bound| with the best bound that chemman \
    proved, which is the optimum where one is known. A score in parts is written a/b/c.";
const ABOUT_STATISTICS: &str = "The figures of the median run. The root gap is from the bound \
    before any branching to the best score known.";

pub(super) struct Document<'a> {
    study: &'a Study<'a>,
    pub(super) headlines: Vec<Headline>,
    pub(super) by_method: TextTable,
    pub(super) by_instance: TextTable,
    pub(super) totals: TextTable,
    pub(super) statistics: [TextTable; 2],
    variants: TextTable,
    troubles: TextTable,
    pictures: Vec<InlineChart>,
    pub(super) warnings: Vec<String>,
}

/// A chart as SVG, laid out for a screen and for a phone.
#[derive(Serialize)]
pub(super) struct InlineChart {
    pub(super) chart: &'static Chart,
    pub(super) wide: String,
    pub(super) narrow: String,
}

#[derive(Serialize)]
#[serde(tag = "kind", content = "body")]
enum Block<'a> {
    Headline(&'a Headline),
    Heading(&'a str),
    Text(&'a str),
    List(Vec<String>),
    Warnings(Vec<String>),
    Alarm(Vec<String>),
    #[serde(serialize_with = "with_groups")]
    Table(&'a TextTable),
    Chart(&'a InlineChart),
}

impl<'a> Document<'a> {
    pub(super) fn new(study: &'a Study<'a>, pictures: Vec<InlineChart>, shift: f64) -> Self {
        Self {
            study,
            headlines: headline::of(study, shift),
            by_method: tables::by_method(study, shift),
            by_instance: tables::by_instance(study),
            totals: tables::totals(study),
            statistics: tables::statistics(study),
            variants: tables::variants(study),
            troubles: tables::troubles(study),
            pictures,
            warnings: warnings(study),
        }
    }

    fn title(&self) -> String {
        let manifests = self.study.results.manifests.iter();
        let titles = listed(manifests.map(|it| it.title.as_ref().unwrap_or(&it.name)));
        if titles.is_empty() { "Results".into() } else { printable(&titles) }
    }

    fn facts(&self) -> Vec<String> {
        let Results { manifests, rows, .. } = self.study.results;
        let limits = || rows.iter().map(|row| row.limits);
        let each = || manifests.iter();
        let facts = [
            ("Runs", rows.len().to_string()),
            ("Instances", self.study.cases.len().to_string()),
            ("Time limit of a run", listed(limits().map(|it| format!("{} s", it.seconds)))),
            (
                "Memory limit",
                listed(limits().filter_map(|it| Some(format!("{} MiB", it.memory_mib?)))),
            ),
            ("Threads of a run", listed(limits().map(|it| it.threads))),
            ("Runs at a time", listed(each().map(|it| it.jobs))),
            ("chemman", listed(each().map(|it| &it.chemman))),
            ("HiGHS", listed(each().filter_map(|it| it.highs.as_ref()))),
            ("Machine", listed(each().flat_map(|it| &it.machines))),
        ];
        let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
        known.map(|(name, value)| format!("{name}: {value}")).collect()
    }

    fn blocks(&self) -> Vec<Block<'_>> {
        let lines = |lines: &[String]| lines.iter().map(|line| printable(line)).collect();
        let mut blocks = Vec::from_iter(self.headlines.iter().map(Block::Headline));
        if !self.warnings.is_empty() {
            blocks.push(Block::Warnings(lines(&self.warnings)));
        }
        if !self.study.contradictions.is_empty() {
            blocks.extend([
                Block::Heading("Contradictions"),
                Block::Alarm(lines(&self.study.contradictions)),
            ]);
        }
        blocks.extend([
            Block::List(lines(&self.facts())),
            Block::Heading("Methods"),
            Block::Table(&self.by_method),
            Block::Text(ABOUT_METHODS),
        ]);
        if !self.variants.rows.is_empty() {
            blocks.push(Block::Table(&self.variants));
        }
        if !self.totals.rows.is_empty() {
            blocks.extend([Block::Heading("Totals"), Block::Table(&self.totals)]);
        }
        for picture @ InlineChart { chart, .. } in &self.pictures {
            blocks.extend([
                Block::Heading(chart.title),
                Block::Chart(picture),
                Block::Text(chart.caption),
            ]);
        }
        blocks.extend([
            Block::Heading("Instances"),
            Block::Text(ABOUT_INSTANCES),
            Block::Table(&self.by_instance),
        ]);
        if !self.statistics[0].rows.is_empty() {
            blocks
                .extend([Block::Heading("The solver's statistics"), Block::Text(ABOUT_STATISTICS)]);
            blocks.extend(self.statistics.iter().map(Block::Table));
        }
        if !self.troubles.rows.is_empty() {
            blocks
                .extend([Block::Heading("Failed and refused runs"), Block::Table(&self.troubles)]);
        }
        blocks
    }

    pub(super) fn markdown(&self) -> String {
        let list = |items: &[String], lead: &str| -> String {
            items.iter().map(|item| format!("- {lead}{}\n", markdown_text(item))).collect()
        };
        let parts = self.blocks().into_iter().map(|block| match block {
            Block::Headline(Headline { subject, sentences }) => {
                format!("**{}**\n\n{}", markdown_text(subject), list(sentences, ""))
            }
            Block::Heading(text) => format!("## {text}\n"),
            Block::Text(text) => format!("{text}\n"),
            Block::List(items) => list(&items, ""),
            Block::Warnings(items) => list(&items, "**Warning.** "),
            Block::Alarm(items) => list(&items, "**CONTRADICTION** "),
            Block::Table(table) => markup::markdown(table),
            Block::Chart(InlineChart { chart, .. }) => {
                format!("![{}]({}.svg)\n", chart.title, chart.name)
            }
        });
        format!("# {}\n\n{}", markdown_text(&self.title()), Vec::from_iter(parts).join("\n"))
    }

    pub(super) fn html(&self) -> Result<String> {
        let values =
            context! { title => self.title(), style => STYLE, blocks => Serde(self.blocks()) };
        // The name's extension turns escaping on.
        let page = Environment::new().render_named_str("report.html", PAGE, values);
        page.map_err(|cause| Error::io("fill in the report's page", cause))
    }
}

/// On the page, what names a group of rows is a heading, so that one narrow column names each row.
fn with_groups<S: Serializer>(table: &&TextTable, out: S) -> std::result::Result<S::Ok, S::Error> {
    (table, table.group_columns(), table.headings()).serialize(out)
}

/// The distinct values, in one line.
fn listed(values: impl Iterator<Item = impl ToString>) -> String {
    let distinct: BTreeSet<_> = values.map(|value| value.to_string()).collect();
    Vec::from_iter(distinct).join("; ")
}

fn warnings(study: &Study<'_>) -> Vec<String> {
    let Results { manifests, rows, .. } = study.results;
    let mut warnings = Vec::new();
    let plans: HashMap<_, _> = manifests.iter().map(|it| (&it.name, it.planned_runs)).collect();
    let planned = plans.into_values().fold(0, usize::saturating_add);
    if rows.len() < planned {
        warnings.push(format!("Incomplete: {} of {planned} planned runs are here", rows.len()));
    }
    let failed = rows.iter().filter(|row| row.result.status.is_failure()).count();
    if failed > 0 {
        warnings
            .push(format!("Failed: {failed} of {} runs; summary.md has the causes", rows.len()));
    }
    if let count @ 1.. = rows.iter().filter(|run| run.was_killed()).count() {
        warnings
            .push(format!("Killed: {count} of {} runs did not stop at the time limit", rows.len()));
    }
    if let count @ 1.. = study.cases.iter().filter(|case| case.lacks_bound()).count() {
        warnings.push(format!(
            "No proven bound: {count} of {} instances have none, so their routes may be any \
             distance from the optimum. To get one, add an exact method such as branch-cut to the \
             spec's methods",
            study.cases.len()
        ));
    }
    let ends = rows.iter().filter_map(|run| run.result.termination);
    if let count @ 1.. = ends.filter(|&end| end == Termination::Numerical).count() {
        warnings
            .push(format!("Numerical: {count} of {} runs ended on an LP that failed", rows.len()));
    }
    warnings
}
