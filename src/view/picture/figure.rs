//! The few shapes that every output format can draw. Lengths are in pixels, and y points down.

use std::ops::{Add, Mul, Sub};

pub(super) type Colour = [u8; 3];

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Point {
    pub(super) x: f32,
    pub(super) y: f32,
}

pub(super) enum Shape {
    /// Open lines with round ends and corners.
    Lines {
        lines: Vec<Vec<Point>>,
        width: f32,
        colour: Colour,
    },
    Polygons {
        polygons: Vec<Vec<Point>>,
        colour: Colour,
    },
    Discs {
        centres: Vec<Point>,
        radius: f32,
        colour: Colour,
    },
    Text {
        centre: Point,
        size: f32,
        colour: Colour,
        text: String,
    },
    /// Squares of one colour each, row by row from (0, 0).
    Mosaic {
        columns: usize,
        side: f32,
        colours: Vec<Colour>,
    },
}

pub(super) struct Figure {
    pub(super) width: u32,
    pub(super) height: u32,
    pub(super) paper: Colour,
    /// From the bottom up, each with the place of its origin.
    pub(super) layers: Vec<(Point, Vec<Shape>)>,
}

impl Figure {
    pub(super) fn on(paper: Colour) -> Self {
        Self { width: 0, height: 0, paper, layers: Vec::new() }
    }
}

impl Shape {
    pub(super) fn lines(lines: Vec<Vec<Point>>, width: f32, colour: Colour) -> Self {
        Self::Lines { lines, width, colour }
    }

    pub(super) fn disc(centre: Point, radius: f32, colour: Colour) -> Self {
        Self::Discs { centres: vec![centre], radius, colour }
    }

    /// The colour of a shape that has only one.
    pub(super) fn colour(&self) -> Option<Colour> {
        match self {
            Self::Lines { colour, .. }
            | Self::Polygons { colour, .. }
            | Self::Discs { colour, .. }
            | Self::Text { colour, .. } => Some(*colour),
            Self::Mosaic { .. } => None,
        }
    }
}

pub(super) fn rectangle(from: Point, to: Point) -> Vec<Point> {
    vec![from, Point::new(to.x, from.y), to, Point::new(from.x, to.y)]
}

/// The two strokes of an X.
pub(super) fn cross(centre: Point, reach: f32) -> [Vec<Point>; 2] {
    [Point::new(reach, reach), Point::new(reach, -reach)]
        .map(|arm| vec![centre - arm, centre + arm])
}

impl Point {
    pub(super) const ORIGIN: Self = Self::new(0.0, 0.0);

    pub(super) const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    pub(super) fn length(self) -> f32 {
        self.x.hypot(self.y)
    }

    /// The same direction with length 1. A vector of no length points up.
    pub(super) fn unit(self) -> Self {
        let length = self.length();
        if length > 0.0 { self * length.recip() } else { Self::new(0.0, -1.0) }
    }

    /// A quarter turn clockwise: the right hand of someone who walks this way.
    pub(super) fn right(self) -> Self {
        Self::new(-self.y, self.x)
    }

    pub(super) fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    pub(super) fn towards(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Point {
    type Output = Self;

    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}
