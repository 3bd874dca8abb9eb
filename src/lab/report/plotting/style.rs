//! One colour and one marker for each method. The colours are from Okabe and Ito's and Paul Tol's
//! sets, which stay apart for colour-blind readers; the markers do so in black and white.

use std::f64::consts::TAU;

use super::plotter::{Coord, PAPER, Plotter};
use crate::draw::{Colour, rgb};

/// chemman's general methods look the same in every report.
const RESERVED: [(&str, Colour); 8] = [
    ("branch-cut", rgb(0x0072B2)),
    ("mip", rgb(0xD55E00)),
    ("local-search", rgb(0x009E73)),
    ("two-opt", rgb(0xE69F00)),
    ("insertion", rgb(0xCC79A7)),
    ("nearest", rgb(0x56B4E9)),
    ("dp", rgb(0x000000)),
    ("eax", rgb(0x882255)),
];
const SPARE: [Colour; 3] = [rgb(0x888888), rgb(0x332288), rgb(0x999933)];
/// For the parts of bars: Paul Tol's dark colours, and his light ones. Two kinds of bar in one
/// chart share no colour.
const FILLS: [&[u32]; 2] = [
    &[0x332288, 0xCC6677, 0x117733, 0x882255, 0x999933, 0x225555, 0xAA4499, 0x663333, 0x555555],
    &[
        0x77AADD, 0xEE8866, 0xEEDD88, 0x44BB99, 0xFFAABB, 0x99DDFF, 0xBBCC33, 0xCCBBEE, 0xBBBBBB,
        0xAAAA00,
    ],
];
/// Regular polygons: corners, the turn of the first from straight up, and a radius that makes them
/// look equally large. No corners means a disc.
const MARKERS: [(u32, f64, f64); 8] = [
    (0, 0.0, 1.0),
    (4, 0.125, 1.25),
    (3, 0.0, 1.4),
    (4, 0.0, 1.3),
    (3, 0.5, 1.4),
    (3, 0.25, 1.4),
    (3, 0.75, 1.4),
    (5, 0.0, 1.2),
];

#[derive(Clone, Copy)]
pub(super) struct SeriesStyle {
    pub(super) colour: Colour,
    marker: usize,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Symbol {
    Filled,
    /// A time-out.
    Hollow,
    /// A failure.
    Cross,
    /// No number to show, though nothing failed.
    Dash,
}

/// The colour of a part of a bar in the given column.
pub(super) fn fill(column: usize, part: usize) -> Colour {
    let fills = FILLS[column % FILLS.len()];
    rgb(fills[part % fills.len()])
}

pub(super) fn styles(names: &[String]) -> Vec<SeriesStyle> {
    let colours: Vec<_> = RESERVED.iter().map(|&(_, colour)| colour).chain(SPARE).collect();
    let reserved = |name: &String| RESERVED.iter().position(|(known, _)| known == name);
    let taken: Vec<_> = names.iter().filter_map(reserved).collect();
    let unused = (0..RESERVED.len()).filter(|slot| !taken.contains(slot));
    let free = (RESERVED.len()..colours.len()).chain(unused.clone()).chain(colours.len()..);
    // The counts of colours and markers share no factor, so their pairs are slow to repeat.
    let mut free = free.zip(unused.chain(taken.iter().copied()).cycle());
    let slots =
        names.iter().filter_map(|name| reserved(name).map(|it| (it, it)).or_else(|| free.next()));
    slots
        .map(|(colour, marker)| SeriesStyle { colour: colours[colour % colours.len()], marker })
        .collect()
}

impl SeriesStyle {
    pub(super) const fn plain(colour: Colour) -> Self {
        Self { colour, marker: 0 }
    }

    pub(super) fn mark(self, plotter: &mut Plotter, mark: Symbol, (x, y): Coord, radius: f64) {
        let mut stroke = |dy: f64| {
            plotter.line([(x - radius, y - dy), (x + radius, y + dy)], radius * 0.45, self.colour);
        };
        match mark {
            Symbol::Dash => stroke(0.0),
            Symbol::Cross => [radius, -radius].into_iter().for_each(stroke),
            Symbol::Filled => self.fill(plotter, (x, y), radius, self.colour),
            Symbol::Hollow => {
                self.fill(plotter, (x, y), radius * 1.15, self.colour);
                self.fill(plotter, (x, y), radius * 0.7, PAPER);
            }
        }
    }

    fn fill(self, plotter: &mut Plotter, (x, y): Coord, radius: f64, colour: Colour) {
        let (corners, turn, stretch) = MARKERS[self.marker];
        let corner = |number: u32| {
            let (sin, cos) = ((turn + f64::from(number) / f64::from(corners)) * TAU).sin_cos();
            (x + sin * radius * stretch, y - cos * radius * stretch)
        };
        match corners {
            0 => plotter.disc((x, y), radius, colour),
            _ => plotter.polygon((0..corners).map(corner).collect(), colour),
        }
    }
}
