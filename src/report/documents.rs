//! The Markdown summary and the HTML page. Both are the same list of blocks.

use std::collections::{BTreeSet, HashMap};

use super::charts::Chart;
use super::markup::{self, html_text, markdown_text};
use super::study::Study;
use super::tables::{self, Table};
use crate::experiment::Results;

const STYLE: &str = include_str!("report.css");

const ABOUT_METHODS: &str = "Each run is proven (optimal or infeasible), claimed (the same, on an \
    outside solver's word), unsolved, refused or failed. Verified runs are proven ones whose proof \
    the checker accepted. Best score counts the runs that found the best score known. The mean gap \
    is to the best proven bound, and seconds is the geometric mean of the solving time.";
const ABOUT_INSTANCES: &str = "Score, bound and gap are those of the median run, and seconds is \
    the median solving time. The gap is |score - bound| / |score|, first to the run's own bound \
    and then to the best bound that chemman proved. A score in parts is written a/b/c.";

pub(super) struct Document<'a> {
    study: &'a Study<'a>,
    pub(super) by_method: Table,
    pub(super) by_instance: Table,
    troubles: Table,
    /// Each with its SVG.
    pub(super) charts: Vec<(&'static Chart, String)>,
    pub(super) warnings: Vec<String>,
}

enum Block<'a> {
    Heading(&'a str),
    Text(&'a str),
    List(&'a [String]),
    Alarm(&'a [String]),
    Table(&'a Table),
    Chart(&'a Chart, &'a str),
}

impl<'a> Document<'a> {
    pub(super) fn new(study: &'a Study<'a>, charts: Vec<(&'static Chart, String)>) -> Self {
        Self {
            study,
            by_method: tables::by_method(study),
            by_instance: tables::by_instance(study),
            troubles: tables::troubles(study),
            charts,
            warnings: warnings(study.results),
        }
    }

    fn title(&self) -> String {
        let manifests = self.study.results.manifests.iter();
        let titles = listed(manifests.map(|it| it.title.as_ref().unwrap_or(&it.name)));
        if titles.is_empty() { "Results".into() } else { titles }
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

    fn render(&self, render: impl Fn(Block<'_>) -> String) -> String {
        let facts = [self.facts(), self.warnings.clone()].concat();
        let mut blocks = vec![Block::List(&facts)];
        if !self.study.contradictions.is_empty() {
            blocks.extend([
                Block::Heading("Contradictions"),
                Block::Alarm(&self.study.contradictions),
            ]);
        }
        blocks.extend([
            Block::Heading("Methods"),
            Block::Table(&self.by_method),
            Block::Text(ABOUT_METHODS),
        ]);
        for (chart, svg) in &self.charts {
            blocks.extend([
                Block::Heading(chart.title),
                Block::Chart(chart, svg),
                Block::Text(chart.caption),
            ]);
        }
        blocks.extend([
            Block::Heading("Instances"),
            Block::Text(ABOUT_INSTANCES),
            Block::Table(&self.by_instance),
        ]);
        if !self.troubles.rows.is_empty() {
            blocks
                .extend([Block::Heading("Failed and refused runs"), Block::Table(&self.troubles)]);
        }
        blocks.into_iter().map(render).collect::<Vec<_>>().join("\n")
    }

    pub(super) fn markdown(&self) -> String {
        let list = |items: &[String], lead: &str| {
            items.iter().map(|item| format!("- {lead}{}\n", markdown_text(item))).collect()
        };
        let body = self.render(|block| match block {
            Block::Heading(text) => format!("## {text}\n"),
            Block::Text(text) => format!("{text}\n"),
            Block::List(items) => list(items, ""),
            Block::Alarm(items) => list(items, "**CONTRADICTION** "),
            Block::Table(table) => markup::markdown(table),
            Block::Chart(chart, _) => format!("![{}]({}.svg)\n", chart.title, chart.name),
        });
        format!("# {}\n\n{body}", markdown_text(&self.title()))
    }

    pub(super) fn html(&self) -> String {
        let list = |items: &[String], class: &str| {
            let items: String =
                items.iter().map(|it| format!("<li>{}</li>\n", html_text(it))).collect();
            format!("<ul class=\"{class}\">\n{items}</ul>")
        };
        let body = self.render(|block| match block {
            Block::Heading(text) => format!("<h2>{text}</h2>"),
            Block::Text(text) => format!("<p>{}</p>", html_text(text)),
            Block::List(items) => list(items, "facts"),
            Block::Alarm(items) => list(items, "alarm"),
            Block::Table(table) => markup::html(table),
            Block::Chart(chart, svg) => {
                format!("<figure role=\"img\" aria-label=\"{}\">{svg}</figure>", chart.title)
            }
        });
        let title = html_text(&self.title());
        format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n{body}</html>\n"
        )
    }
}

/// The distinct values, in one line.
fn listed(values: impl Iterator<Item = impl ToString>) -> String {
    let distinct: BTreeSet<_> = values.map(|value| value.to_string()).collect();
    Vec::from_iter(distinct).join("; ")
}

fn warnings(Results { manifests, rows, .. }: &Results) -> Vec<String> {
    let mut warnings = Vec::new();
    let plans: HashMap<_, _> = manifests.iter().map(|it| (&it.name, it.planned_runs)).collect();
    let planned = plans.into_values().fold(0, usize::saturating_add);
    if rows.len() < planned {
        warnings.push(format!("Incomplete: {} of {planned} planned runs are here", rows.len()));
    }
    let failed = rows.iter().filter(|row| row.found.status.is_failure()).count();
    if failed > 0 {
        warnings
            .push(format!("Failed: {failed} of {} runs; summary.md has the causes", rows.len()));
    }
    warnings
}
