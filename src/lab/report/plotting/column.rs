//! One column of a table of [strips](super::strips): its axis, and its dots and bars.

use std::ops::Range;

use super::axis::extent;
use super::legend::Key;
use super::pages::Page;
use super::plotter::{GREY, GRID, INK, Plotter, SMALL, text_width, wrapped};
use super::strips::{Dot, LINE, StripCell, StripColumn};
use super::style::{self, SeriesStyle, Symbol};
use crate::draw::Anchor;
use crate::lab::report::maths::median;
use crate::text::percent;

/// The part of a column for what is no number.
const BLANK_WIDTH: f64 = 24.0;
/// The part of a column of bars for the figure behind the longest.
pub(super) const FIGURE_WIDTH: f64 = 52.0;

/// A column at its place.
pub(super) struct PlacedColumn<'a> {
    number: usize,
    column: &'a StripColumn,
    pub(super) title: Vec<String>,
    left: f64,
    /// The length of its axis.
    width: f64,
    /// The middle of the part for blanks, if it has one.
    blanks: Option<f64>,
}

impl<'a> PlacedColumn<'a> {
    /// It lies within `span`, but its title may be `title_width` wide.
    pub(super) fn new(
        (number, column): (usize, &'a StripColumn),
        span: Range<f64>,
        title_width: f64,
        has_blanks: bool,
    ) -> Self {
        let has_blanks = has_blanks && column.axis().is_some();
        let blank_width = if has_blanks { BLANK_WIDTH } else { 0.0 };
        let figure_width = if matches!(column, StripColumn::Bars(_)) { FIGURE_WIDTH } else { 0.0 };
        Self {
            number,
            column,
            title: wrapped(&column.title(), SMALL, title_width),
            left: span.start,
            width: span.end - span.start - blank_width - figure_width,
            blanks: has_blanks.then_some(span.end - BLANK_WIDTH / 4.0),
        }
    }

    fn x(&self, share: f64) -> f64 {
        self.left + share * self.width
    }

    /// Draws the title, and the grid between the heights `body`.
    pub(super) fn frame(&self, Page { plotter, legend }: &mut Page<'a>, body: &Range<f64>) {
        let middle = self.left.midpoint(self.blanks.unwrap_or(self.x(1.0)));
        for (number, line) in self.title.iter().rev().enumerate() {
            let y = body.start - 10.0 - (number + 1) as f64 * LINE;
            plotter.text(line, (middle, y), SMALL, Anchor::Middle, INK);
        }
        if let StripColumn::Shares { title, parts } = self.column {
            legend.list_parts(self.number, title, parts);
        }
        let ticks = match self.column.axis() {
            Some(axis) => axis.ticks(|label| (text_width(label, SMALL) + 7.0) / self.width),
            None => vec![(0.0, "0".into()), (0.5, "50".into()), (1.0, "100".into())],
        };
        let edges = [body.start - 9.0, body.end + 10.0];
        for (share, label) in ticks {
            let x = self.x(share);
            plotter.line([(x, body.start), (x, body.end)], 0.75, GRID);
            // The last one must keep clear of the next column.
            let x = x.min(self.x(1.0) + 4.0 - text_width(&label, SMALL) / 2.0);
            for y in edges {
                plotter.text(&label, (x, y), SMALL, Anchor::Middle, INK);
            }
        }
        plotter.line([(self.x(0.0), body.end), (self.x(1.0), body.end)], 1.0, GREY);
        for (x, y) in self.blanks.into_iter().flat_map(|x| edges.map(|y| (x, y))) {
            plotter.text("n/a", (x, y), SMALL, Anchor::Middle, GREY);
        }
        if let Some(share) = self.column.axis().and_then(|axis| axis.break_at()) {
            plotter.axis_break((self.x(share), body.start), (self.x(share), body.end + 4.0));
        }
    }

    /// Draws its cell of the line at the height `y`, which is `pitch` from the next.
    pub(super) fn cell(
        &self,
        page: &mut Page<'_>,
        cells: &[StripCell],
        style: SeriesStyle,
        (y, pitch): (f64, f64),
    ) {
        let radius = (pitch * 0.5).clamp(2.5, 4.0);
        match &cells[self.number] {
            StripCell::Shares(amounts) => self.shares(&mut page.plotter, amounts, y, radius * 1.25),
            StripCell::Dot(dot) => {
                self.values(page, dot, style, (y, pitch), radius);
                for (number, &mark) in dot.blanks.iter().enumerate() {
                    let shift = (number as f64 - (dot.blanks.len() - 1) as f64 / 2.0) * 9.0;
                    let at = (self.blanks.unwrap_or_default() + shift, y);
                    style.mark(&mut page.plotter, page.legend.mark(mark), at, radius * 0.9);
                }
            }
        }
    }

    /// A marker or a bar for the median, and whiskers for the least and the most.
    fn values(
        &self,
        Page { plotter, legend }: &mut Page<'_>,
        dot: &Dot,
        style: SeriesStyle,
        (y, pitch): (f64, f64),
        radius: f64,
    ) {
        let values = || dot.values.iter().copied();
        let (Some(axis), Some((low, high)), Some(value)) =
            (self.column.axis(), extent(values()), median(values()))
        else {
            return;
        };
        let [zero, low, high, middle] = [0.0, low, high, value].map(|it| self.x(axis.share(it)));
        let is_bar = matches!(self.column, StripColumn::Bars(_));
        if is_bar {
            // A bar that is not 0 never vanishes.
            let (end, reach) = (middle.max(zero + 1.5), pitch * 0.38);
            if value > 0.0 {
                plotter.rectangle((zero, y - reach), (end, y + reach), style.colour);
            }
            if pitch >= LINE {
                let at = (high + if dot.is_hollow { 9.0 } else { 5.0 }, y);
                plotter.text(&percent(Some(value / 100.0)), at, SMALL, Anchor::Start, INK);
            }
        }
        if high - low > radius {
            let colour = if is_bar { GREY } else { style.colour };
            legend.explain(Key::Solid("least to most"));
            plotter.line([(low, y), (high, y)], radius * 0.35, colour);
            for x in [low, high] {
                plotter.line([(x, y - radius * 0.7), (x, y + radius * 0.7)], 1.0, colour);
            }
        }
        if dot.is_hollow || !is_bar || pitch < LINE {
            let mark = legend.mark(if dot.is_hollow { Symbol::Hollow } else { Symbol::Filled });
            style.mark(plotter, mark, (middle, y), radius);
        }
    }

    fn shares(&self, plotter: &mut Plotter, amounts: &[f64], y: f64, reach: f64) {
        let (total, mut before) = (amounts.iter().sum::<f64>(), 0.0);
        for (part, amount) in amounts.iter().enumerate().filter(|&(_, &amount)| amount > 0.0) {
            let (from, to) = (self.x(before / total), self.x((before + amount) / total));
            plotter.rectangle((from, y - reach), (to, y + reach), style::fill(self.number, part));
            before += amount;
        }
    }
}
