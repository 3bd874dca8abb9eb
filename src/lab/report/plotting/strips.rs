//! A table of dots and bars: a strip for each instance, a line in it for each series, and a column
//! for each quantity. Columns that do not fit side by side follow below.

use std::collections::BTreeSet;
use std::ops::Range;

use super::axis::Axis;
use super::column::{FIGURE_WIDTH, PlacedColumn};
use super::pages::{Page, Pages};
use super::plots::LabelledAxis;
use super::plotter::{GREY, INK, NORMAL, PAPER, SHADE, SMALL, fitted, text_width, wrapped};
use super::style::Symbol;
use crate::draw::Anchor;

/// Up to this many lines, each has its series' name beside it.
const MAX_NAMED: usize = 140;
pub(super) const LINE: f64 = 14.0;
const MARGIN: f64 = 8.0;
const GUTTER: f64 = 18.0;
const LEAST_COLUMN: f64 = 105.0;
const FOOT: f64 = 22.0;

#[derive(Default)]
pub(crate) struct Strips {
    /// Words to read first.
    pub(crate) heading: String,
    pub(crate) columns: Vec<StripColumn>,
    /// What the lines' notes are.
    pub(crate) note_label: &'static str,
    pub(crate) strips: Vec<Strip>,
}

pub(crate) enum StripColumn {
    Dots(LabelledAxis),
    /// Percentages, as bars from zero with their figures behind them.
    Bars(LabelledAxis),
    /// Bars of full length, divided among the named parts.
    Shares {
        title: &'static str,
        parts: Vec<String>,
    },
}

pub(crate) struct Strip {
    pub(crate) label: String,
    pub(crate) lines: Vec<StripLine>,
}

pub(crate) struct StripLine {
    pub(crate) series: usize,
    /// One for each column.
    pub(crate) cells: Vec<StripCell>,
    /// Shown if there is room.
    pub(crate) note: String,
}

pub(crate) enum StripCell {
    Dot(Dot),
    /// The amount of each part.
    Shares(Vec<f64>),
}

/// Some values, which are drawn by their median, their least and their most.
#[derive(Default)]
pub(crate) struct Dot {
    pub(crate) values: Vec<f64>,
    pub(crate) is_hollow: bool,
    /// The signs for runs that have no value.
    pub(crate) blanks: BTreeSet<Symbol>,
}

impl Strip {
    /// The dots in one column.
    pub(crate) fn dots(&self, column: usize) -> impl Iterator<Item = &Dot> {
        self.lines.iter().filter_map(move |line| match &line.cells[column] {
            StripCell::Dot(dot) => Some(dot),
            StripCell::Shares(_) => None,
        })
    }
}

impl StripColumn {
    pub(crate) fn axis(&self) -> Option<&Axis> {
        match self {
            Self::Dots(labelled) | Self::Bars(labelled) => Some(&labelled.axis),
            Self::Shares { .. } => None,
        }
    }

    pub(crate) fn title(&self) -> String {
        match self {
            Self::Dots(labelled) | Self::Bars(labelled) => labelled.caption.clone(),
            Self::Shares { title, .. } => format!("{title} (%)"),
        }
    }
}

struct StripLayout<'a> {
    all: &'a Strips,
    names: &'a [String],
    /// Whether a strip's label is a heading, and its lines are named.
    is_named: bool,
    /// The distance between two lines.
    pitch: f64,
    width: f64,
    label_width: f64,
    /// Zero if there is no room for notes.
    note_width: f64,
    side_by_side: usize,
}

pub(super) fn draw<'a>(all: &'a Strips, pages: &mut Pages<'a>) {
    let layout = StripLayout::new(all, &pages.figure.series, pages.width);
    for line in wrapped(&all.heading, NORMAL, pages.width - 2.0 * MARGIN) {
        let (page, top) = pages.place(LINE + 3.0);
        page.plotter.text(&line, (MARGIN, top + LINE), NORMAL, Anchor::Start, INK);
    }
    pages.place(if all.heading.is_empty() { 0.0 } else { MARGIN });
    for first in (0..all.columns.len()).step_by(layout.side_by_side) {
        let lanes = layout.lanes(first..all.columns.len().min(first + layout.side_by_side));
        let head =
            (lanes.iter().map(|it| it.title.len()).max().unwrap_or(0) + 1) as f64 * LINE + 8.0;
        let mut rest = all.strips.as_slice();
        while !rest.is_empty() {
            let mut height = head + FOOT;
            let fitting = rest.iter().take_while(|strip| {
                height += layout.height(strip);
                height <= pages.room
            });
            let (strips, later) = rest.split_at(fitting.count().max(1));
            let body: f64 = strips.iter().map(|strip| layout.height(strip)).sum();
            let (page, top) = pages.place(head + body + FOOT);
            layout.block(page, &lanes, strips, top + head..top + head + body);
            rest = later;
        }
    }
}

impl<'a> StripLayout<'a> {
    fn new(all: &'a Strips, names: &'a [String], width: f64) -> Self {
        let lines = || all.strips.iter().flat_map(|strip| &strip.lines);
        let widest = |texts: &mut dyn Iterator<Item = &str>| {
            texts.map(|text| text_width(text, SMALL)).fold(0.0, f64::max).min(width * 0.36).ceil()
        };
        let (count, has_one_each) = (lines().count(), lines().count() == all.strips.len());
        let has_one_series = lines().map(|line| line.series).collect::<BTreeSet<_>>().len() == 1;
        let is_named = !has_one_series && count <= MAX_NAMED;
        let is_roomy = is_named || has_one_each;
        let label_width = MARGIN
            + if is_named {
                widest(&mut lines().map(|line| &*names[line.series])) + 8.0
            } else {
                widest(&mut all.strips.iter().map(|strip| &*strip.label))
            };
        let room = width - label_width - MARGIN;
        let fitting = (room / (LEAST_COLUMN + GUTTER)) as usize;
        let rows = all.columns.len().div_ceil(fitting.max(1));
        let side_by_side = all.columns.len().div_ceil(rows);
        let notes = widest(&mut lines().map(|line| &*line.note).chain([all.note_label])) + 12.0;
        let has_bars = all.columns.iter().any(|column| matches!(column, StripColumn::Bars(_)));
        let least = LEAST_COLUMN + GUTTER + if has_bars { FIGURE_WIDTH } else { 0.0 };
        let has_notes = is_roomy && (room - notes) / side_by_side as f64 >= least;
        Self {
            all,
            names,
            is_named,
            pitch: if is_roomy { LINE } else { (2400.0 / count as f64).clamp(0.5, 7.0) },
            width,
            label_width,
            note_width: if has_notes { notes } else { 0.0 },
            side_by_side,
        }
    }

    fn height(&self, strip: &Strip) -> f64 {
        let heading = if self.is_named { LINE } else { 0.0 };
        (heading + self.pitch * strip.lines.len() as f64).max(LINE) + 4.0
    }

    fn lanes(&self, columns: Range<usize>) -> Vec<PlacedColumn<'a>> {
        let room = self.width - self.label_width - self.note_width - MARGIN;
        let step = room / self.side_by_side as f64;
        let mut dots =
            columns.clone().flat_map(|at| self.all.strips.iter().flat_map(move |it| it.dots(at)));
        // All or none have that part, so that equal axes are equally long.
        let has_blanks = dots.any(|dot| !dot.blanks.is_empty());
        let lane = |(place, number): (usize, usize)| {
            let left = self.label_width + place as f64 * step + GUTTER * 0.6;
            let column = (number, &self.all.columns[number]);
            PlacedColumn::new(column, left..left + step - GUTTER, step - 8.0, has_blanks)
        };
        columns.enumerate().map(lane).collect()
    }

    /// Draws `strips` between the heights `body`, with titles above and ticks on both sides.
    fn block(
        &self,
        page: &mut Page<'a>,
        lanes: &[PlacedColumn<'a>],
        strips: &[Strip],
        body: Range<f64>,
    ) {
        let right = self.width - MARGIN;
        let tops = strips.iter().scan(body.start, |next, strip| {
            Some((strip, std::mem::replace(next, *next + self.height(strip))))
        });
        let shade = |number: usize| if number.is_multiple_of(2) { SHADE } else { PAPER };
        for (number, (strip, top)) in tops.clone().enumerate() {
            page.plotter.rectangle(
                (MARGIN / 2.0, top),
                (right, top + self.height(strip)),
                shade(number),
            );
        }
        lanes.iter().for_each(|lane| lane.frame(page, &body));
        if self.note_width > 0.0 {
            let at = (right - 4.0, body.start - 9.0);
            page.plotter.text(self.all.note_label, at, SMALL, Anchor::End, GREY);
        }
        for (number, (strip, top)) in tops.enumerate() {
            let height = self.height(strip);
            let mut first = top + (height - self.pitch * strip.lines.len() as f64) / 2.0;
            if self.is_named {
                let label = fitted(&strip.label, SMALL, right - MARGIN);
                let end = MARGIN + text_width(&label, SMALL) + 2.0;
                page.plotter.rectangle((MARGIN, top), (end, top + LINE + 2.0), shade(number));
                page.plotter.text(&label, (MARGIN, top + 9.0), SMALL, Anchor::Start, INK);
                first += LINE / 2.0;
            } else {
                let label = fitted(&strip.label, SMALL, self.label_width - MARGIN);
                let at = (self.label_width, top + height / 2.0);
                page.plotter.text(&label, at, SMALL, Anchor::End, INK);
            }
            for (place, line) in strip.lines.iter().enumerate() {
                self.line(page, lanes, line, first + (place as f64 + 0.5) * self.pitch);
            }
        }
    }

    fn line(&self, page: &mut Page<'_>, lanes: &[PlacedColumn<'_>], line: &StripLine, y: f64) {
        let style = if self.is_named {
            let name = fitted(&self.names[line.series], SMALL, self.label_width - MARGIN - 8.0);
            page.plotter.text(&name, (self.label_width, y), SMALL, Anchor::End, GREY);
            page.legend.unlisted_style(line.series)
        } else {
            page.legend.style(line.series)
        };
        lanes.iter().for_each(|lane| lane.cell(page, &line.cells, style, (y, self.pitch)));
        if self.note_width > 0.0 {
            let note = fitted(&line.note, SMALL, self.note_width - 12.0);
            page.plotter.text(&note, (self.width - MARGIN - 4.0, y), SMALL, Anchor::End, GREY);
        }
    }
}
