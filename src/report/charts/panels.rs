//! A grid of plots, each with a title and two labelled axes.

use super::axis::Axis;
use super::canvas::{Anchor, Canvas, GREY, GRID, INK, Point, fitted, text_width};

const LEFT: f64 = 68.0;
const RIGHT: f64 = 20.0;
const TOP: f64 = 30.0;
const BOTTOM: f64 = 50.0;
pub(super) const TICK_SIZE: f64 = 11.0;
pub(super) const LABEL_SIZE: f64 = 12.0;

pub(super) struct Grid {
    columns: usize,
    cell: Point,
}

pub(super) struct Panel {
    corner: Point,
    size: Point,
    x: Axis,
    y: Axis,
}

impl Grid {
    /// Room for `count` plots, on a canvas about as wide as a page.
    pub(super) fn new(count: usize) -> (Self, Canvas) {
        let (columns, cell) = if count == 1 { (1, (700.0, 420.0)) } else { (2, (420.0, 310.0)) };
        let mut canvas = Canvas::new(columns as f64 * cell.0);
        canvas.height = count.div_ceil(columns) as f64 * cell.1;
        (Self { columns, cell }, canvas)
    }

    pub(super) fn panel(
        &self,
        canvas: &mut Canvas,
        (number, title): (usize, &str),
        (x, x_label): (Axis, &str),
        (y, y_label): (Axis, &str),
    ) -> Panel {
        let (column, row) = ((number % self.columns) as f64, (number / self.columns) as f64);
        let (left, top) = (column * self.cell.0 + LEFT, row * self.cell.1 + TOP);
        let (width, height) = (self.cell.0 - LEFT - RIGHT, self.cell.1 - TOP - BOTTOM);
        let (right, bottom) = (left + width, top + height);
        for (share, label) in x.ticks(|label| (text_width(label, TICK_SIZE) + 8.0) / width) {
            let at = left + share * width;
            canvas.line([(at, top), (at, bottom)], 0.75, GRID);
            canvas.text(&label, (at, bottom + 12.0), TICK_SIZE, Anchor::Middle, INK);
        }
        for (share, label) in y.ticks(|_| 14.0 / height) {
            let at = bottom - share * height;
            canvas.line([(left, at), (right, at)], 0.75, GRID);
            canvas.text(&label, (left - 6.0, at), TICK_SIZE, Anchor::End, INK);
        }
        canvas.line([(left, top), (left, bottom), (right, bottom)], 1.0, GREY);
        canvas.text(&fitted(title, 13.0, width), (left, top - 13.0), 13.0, Anchor::Start, INK);
        canvas.text(x_label, (left + width / 2.0, bottom + 31.0), LABEL_SIZE, Anchor::Middle, INK);
        canvas.text(y_label, (left - 54.0, top + height / 2.0), LABEL_SIZE, Anchor::Upright, INK);
        Panel { corner: (left, bottom), size: (width, height), x, y }
    }
}

impl Panel {
    /// The pixel of a value. An infinite one lies on the edge.
    pub(super) fn at(&self, (x, y): Point) -> Point {
        (
            self.corner.0 + self.x.share(x) * self.size.0,
            self.corner.1 - self.y.share(y) * self.size.1,
        )
    }

    /// The pixels of a line that holds each value until the next.
    pub(super) fn stairs(&self, values: impl IntoIterator<Item = Point>) -> Vec<Point> {
        let mut corners: Vec<Point> = Vec::new();
        for (x, y) in values.into_iter().map(|value| self.at(value)) {
            corners.extend(corners.last().map(|last| (x, last.1)));
            corners.push((x, y));
        }
        corners
    }
}
