//! Summaries and charts, made from result files alone.

mod charts;
mod compare;
mod comparison;
mod documents;
mod effort;
mod headline;
mod latex;
#[cfg(test)]
mod made_up;
mod markup;
mod maths;
mod measure;
mod plotting;
mod sample;
mod series;
mod study;
mod tables;

use std::fs;
use std::path::Path;

use rayon::prelude::*;

use crate::draw::{raster, svg};
use crate::error::Result;
use crate::files;
use crate::lab::Results;
use charts::Chart;
pub(crate) use compare::{SCATTER, Side, compare};
use documents::{Document, InlineChart};
pub(crate) use measure::Measure;
pub(crate) use plotting::Width;
use plotting::{Figure, PHONE, SCREEN};
use study::Study;
pub(crate) use study::brief;

/// The seconds that are added to each time in a geometric mean, unless the user says otherwise.
pub(crate) const USUAL_SHIFT: f64 = 1.0;
/// A PNG has twice the resolution of its SVG, so that it is sharp on a dense screen.
const PNG_ZOOM: u32 = 2;
/// A terminal gets the table of every instance only if it is no longer than this.
const MAX_TERMINAL_ROWS: usize = 80;

/// What a user should hear once the report is written.
pub(crate) struct Report {
    /// The result in words, and then tables in plain text.
    pub(crate) overview: String,
    /// The names of the charts, each of which is an SVG and a PNG file.
    pub(crate) charts: Vec<&'static str>,
    /// The names of the LaTeX files.
    pub(crate) tables: Vec<&'static str>,
    pub(crate) warnings: Vec<String>,
    /// Bounds that a valid score beats, and proofs that were rejected.
    pub(crate) contradictions: Vec<String>,
}

/// What a user may choose about tables and charts.
#[derive(Clone, Copy)]
pub(crate) struct ReportStyle {
    /// Whether each chart is a PDF too.
    pub(crate) pdf: bool,
    /// The width of the charts in print. Without it SVG and PNG are made for a screen.
    pub(crate) width: Option<Width>,
    pub(crate) shift: f64,
}

impl Default for ReportStyle {
    fn default() -> Self {
        Self { pdf: false, width: None, shift: USUAL_SHIFT }
    }
}

pub(crate) fn write(results: &Results, folder: &Path, style: ReportStyle) -> Result<Report> {
    files::create_folder(folder)?;
    let study = Study::new(results);
    let drawn = charts::ALL.par_iter().map(|chart| draw(chart, &study, folder, style));
    let drawn = drawn.collect::<Result<Vec<_>>>()?;
    let (charts, pictures): (_, Vec<_>) = drawn.into_iter().flatten().unzip();
    let document = Document::new(&study, pictures.into_iter().flatten().collect(), style.shift);
    files::write(&folder.join("summary.md"), document.markdown())?;
    files::write(&folder.join("report.html"), document.html()?)?;
    let tables = write_latex(&document, folder)?;

    let is_short = |table: &&tables::TextTable| (1..=MAX_TERMINAL_ROWS).contains(&table.rows.len());
    let shown = [&document.by_instance, &document.totals].into_iter().filter(is_short);
    let plain = shown.chain([&document.by_method]).map(markup::plain);
    let headlines = document.headlines.iter();
    let headlines =
        headlines.map(|it| format!("{}:\n  {}\n", it.subject, it.sentences.join("\n  ")));
    let overview: Vec<_> = headlines.chain(plain).collect();
    Ok(Report {
        overview: overview.join("\n"),
        charts,
        tables,
        warnings: document.warnings,
        contradictions: study.contradictions.clone(),
    })
}

/// Writes a chart's files, if it has anything to show. Gives their name, and a picture for the
/// documents if the chart compares anything.
fn draw(
    chart: &'static Chart,
    study: &Study<'_>,
    folder: &Path,
    style: ReportStyle,
) -> Result<Option<(&'static str, Option<InlineChart>)>> {
    let Some(figure) = (chart.figure)(study) else {
        for extension in ["svg", "png", "pdf"] {
            remove_stale(&folder.join(chart.name).with_extension(extension));
        }
        return Ok(None);
    };
    save(&figure, folder, chart.name, style)?;
    let svg = |width| svg::write(&figure.canvas(width), None);
    let picture = || Ok(InlineChart { chart, wide: svg(SCREEN)?, narrow: svg(PHONE)? });
    Ok(Some((chart.name, figure.compares.then(picture).transpose()?)))
}

fn save(figure: &Figure, folder: &Path, name: &str, style: ReportStyle) -> Result<()> {
    let path = |extension| folder.join(name).with_extension(extension);
    let canvas = figure.canvas(style.width.map_or(SCREEN, Width::pixels));
    files::write(&path("svg"), svg::write(&canvas, None)?)?;
    files::write(&path("png"), raster::png(&raster::render(&canvas, PNG_ZOOM)?)?)?;
    if style.pdf {
        files::write(&path("pdf"), figure.pdf(style.width.unwrap_or(Width::ARTICLE))?)?;
    }
    Ok(())
}

/// Gives the names of the files.
fn write_latex(document: &Document<'_>, folder: &Path) -> Result<Vec<&'static str>> {
    use std::slice::from_ref;
    let mut written = Vec::new();
    for (name, tables, is_optional) in [
        ("table.tex", from_ref(&document.by_instance), false),
        ("methods.tex", from_ref(&document.by_method), false),
        ("totals.tex", from_ref(&document.totals), true),
        ("statistics.tex", &document.statistics, true),
    ] {
        if is_optional && tables[0].rows.is_empty() {
            remove_stale(&folder.join(name));
        } else {
            files::write(&folder.join(name), latex::file(tables))?;
            written.push(name);
        }
    }
    Ok(written)
}

/// A file from earlier results must not pass for one of these. Mostly there is none.
fn remove_stale(path: &Path) {
    let _ = fs::remove_file(path);
}
