//! Finds the series that a comparison is about, and writes what comes of it.

use std::collections::BTreeSet;
use std::path::Path;

use super::comparison::{Comparison, Entrant};
use super::study::Study;
use super::{Measure, ReportStyle, charts, markup, save, tables};
use crate::error::{Error, Result};
use crate::files;
use crate::lab::Results;
use crate::text::printable;

/// The name of the scatter plot's files.
pub(crate) const SCATTER: &str = "compare";

/// One of the two things to compare.
pub(crate) struct Side<'a> {
    pub(crate) results: &'a Results,
    /// As the user wrote it.
    pub(crate) folder: String,
    /// `None` for whichever the other side has.
    pub(crate) series: Option<&'a str>,
}

pub(crate) struct Compared {
    pub(crate) text: String,
    pub(crate) json: serde_json::Value,
}

/// Also writes the scatter plot into `out`.
pub(crate) fn compare(
    sides: &[Side<'_>; 2],
    by: Measure,
    out: &Path,
    style: ReportStyle,
) -> Result<Compared> {
    let studies = sides.each_ref().map(|side| Study::new(side.results));
    let (olds, news) = (sides[0].choose(&studies[0])?, sides[1].choose(&studies[1])?);
    let name = |side: usize, series: usize| &studies[side].series[series];
    let mut pairs: Vec<_> =
        olds.iter().flat_map(|&old| news.iter().map(move |&new| [old, new])).collect();
    if pairs.len() > 1 {
        pairs.retain(|&[old, new]| name(0, old) == name(1, new));
    }
    if pairs.is_empty() {
        let [old, new] = [0, 1].map(|side| sides[side].offer(&studies[side]));
        return Err(Error::input(format!(
            "no series is in both; name two as DIR:SERIES. {old}. {new}"
        )));
    }
    // No mean mixes games.
    let games = BTreeSet::from_iter(studies[0].cases.iter().map(|case| &case.info.game));
    let compare = |pair: [usize; 2], game: &String| {
        let are_namesakes = name(0, pair[0]) == name(1, pair[1]);
        let [old, new] = [0, 1].map(|side| {
            let (series, folder) = (name(side, pair[side]), &sides[side].folder);
            let name = if are_namesakes { format!("{series} ({folder})") } else { series.clone() };
            let cases = studies[side].cases.iter().filter(|case| case.info.game == *game);
            Entrant { cases: cases.collect(), series: pair[side], name }
        });
        Comparison::new([&old, &new], by, style.shift)
    };
    let of_pair = |&pair| games.iter().filter_map(move |game| compare(pair, game));
    let all: Vec<_> = pairs.iter().flat_map(of_pair).collect();
    if all.is_empty() {
        let quantity = by.quantity().0;
        return Err(Error::input(format!(
            "the two have no instance in common whose {quantity} both recorded"
        )));
    }
    files::create_folder(out)?;
    save(&charts::scatter::figure(&all), out, SCATTER, style)?;
    let text = |comparison: &Comparison| {
        let tables = tables::comparison(comparison).map(|table| markup::plain(&table));
        format!("{}\n{}.\n", tables.join("\n"), printable(&comparison.title()))
    };
    let text = all.iter().map(text).collect::<Vec<_>>().join("\n");
    Ok(Compared { text, json: serde_json::json!({ "comparisons": all }) })
}

impl Side<'_> {
    /// The positions of the series that it stands for.
    fn choose(&self, study: &Study<'_>) -> Result<Vec<usize>> {
        let Some(wanted) = self.series else { return Ok((0..study.series.len()).collect()) };
        let found = study.series.iter().position(|name| name == wanted);
        let unknown = || Error::input(format!("no series '{wanted}'. {}", self.offer(study)));
        Ok(vec![found.ok_or_else(unknown)?])
    }

    fn offer(&self, study: &Study<'_>) -> String {
        let names: Vec<_> = study.series.iter().map(|name| format!("'{name}'")).collect();
        let names = if names.is_empty() { "no runs".into() } else { names.join(", ") };
        format!("{} has {names}", self.folder)
    }
}
