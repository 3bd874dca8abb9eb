//! Draws points in the plane, their sets and names, and a tour or a path through them.

use std::collections::BTreeMap;

use super::theme::{Palette, hue, mix};
use super::trail::{Segment, Trail};
use super::{Drawing, SizeLimits, names};
use crate::draw::{Point, Shape};
use crate::instance::scene::{Map, Support};

/// Room for the discs of the outermost points.
const PADDING: Point = Point::new(12.0, 12.0);
/// The same with their names.
const PADDING_WITH_NAMES: Point = Point::new(6.0 * names::SIZE, 2.5 * names::SIZE);

pub(super) struct MapDrawing<'a> {
    map: &'a Map,
    palette: &'static Palette,
    size: Point,
    places: Vec<Point>,
    radius: f32,
    trail: Trail,
    support: Option<&'a Support>,
}

impl<'a> MapDrawing<'a> {
    /// Names keep clear of `support`, which is drawn on top.
    pub(super) fn new(
        map: &'a Map,
        support: Option<&'a Support>,
        room: SizeLimits,
        palette: &'static Palette,
    ) -> Self {
        let root = (map.points.len().max(1) as f32).sqrt();
        let side = (24.0 * root).clamp(room.usual, room.most);
        let padding = if shown_names(map).is_empty() { PADDING } else { PADDING_WITH_NAMES };
        let (places, size) = fit(&map.points, side, padding);
        let radius = (side / root / 14.0).clamp(1.2, 5.0);
        let stops = map.tour.iter().map(|&point| places[point]);
        let closing = stops.clone().take(usize::from(!map.is_open));
        let legs = stops.clone().zip(stops.skip(1).chain(closing)).zip(0_u32..);
        let segments: Vec<_> = legs
            .map(|((from, to), index)| {
                let start = index as f32;
                Segment { from, to, start, end: start + 1.0, raised: false }
            })
            .collect();
        let width = 0.6 * radius;
        let long = segments.iter().filter(|leg| (leg.to - leg.from).length() > 12.0 * radius);
        let arrow = |leg: &Segment| {
            (leg.start + 0.5, leg.from.towards(leg.to, 0.5), (leg.to - leg.from).unit())
        };
        let arrows = long.map(arrow).collect();
        let trail = Trail { segments, width, colours: palette.trail, arrows };
        Self { map, palette, size, places, radius, trail, support }
    }

    /// The route's ends get their names first, and then its other points.
    fn names(&self) -> Vec<Shape> {
        let (names, tour) = (shown_names(self.map), &self.map.tour);
        let ends = tour.first().into_iter().chain(tour.last());
        let mut is_new = vec![true; names.len()];
        let points = ends.chain(tour).copied().chain(0..names.len());
        let points = points.filter(|&point| is_new.get_mut(point).is_some_and(std::mem::take));
        let named = points.map(|point| (self.places[point], &*names[point]));
        let discs = (&self.places[..], self.radius);
        let strands = self.support.iter().flat_map(|support| &support.strands);
        let strands = strands.filter_map(|it| Some([it.from, it.to?].map(|end| self.places[end])));
        let legs: Vec<_> =
            self.trail.segments.iter().map(|leg| [leg.from, leg.to]).chain(strands).collect();
        names::shapes(named, discs, &legs, self.size, self.palette)
    }

    /// The places of the points of each set.
    fn sets(&self, points: impl Iterator<Item = usize>) -> BTreeMap<Option<usize>, Vec<Point>> {
        let mut sets: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for point in points {
            sets.entry(self.map.groups.get(point).copied()).or_default().push(self.places[point]);
        }
        sets
    }
}

impl Drawing for MapDrawing<'_> {
    fn size(&self) -> Point {
        self.size
    }

    fn place(&self, point: usize) -> Point {
        self.places[point]
    }

    fn stop_radius(&self) -> f32 {
        self.radius
    }

    fn steps(&self) -> usize {
        self.trail.segments.len()
    }

    /// Spokes tie the points of a set to their middle, because there are more sets than colours
    /// that can be told apart.
    fn backdrop(&self) -> Vec<Shape> {
        let (mut spokes, mut discs) = (Vec::new(), Vec::new());
        for (set, centres) in self.sets(0..self.places.len()) {
            let colour = set.map_or(self.palette.faint_ink, hue);
            if set.is_some() {
                let sum = centres.iter().fold(Point::ORIGIN, |sum, &point| sum + point);
                let middle = sum * (centres.len() as f32).recip();
                let lines = centres.iter().map(|&point| vec![middle, point]).collect();
                spokes.push(Shape::lines(lines, 1.0, mix(colour, self.palette.paper, 0.55)));
            }
            discs.push(Shape::Discs { centres, radius: 0.8 * self.radius, colour });
        }
        spokes.into_iter().chain(discs).chain(self.names()).collect()
    }

    fn action(&self, time: f32) -> Vec<Shape> {
        let Palette { ink, paper, trail, .. } = *self.palette;
        let mut shapes = self.trail.shapes(time);
        if let Some(&first) = self.map.tour.first() {
            let radius = self.radius.max(3.0);
            shapes.push(Shape::disc(self.places[first], 2.3 * radius, trail[0]));
            shapes.push(Shape::disc(self.places[first], 1.7 * radius, paper));
        }
        for (set, centres) in self.sets(self.map.tour.iter().copied().take(time as usize + 1)) {
            let (radius, colour) = set.map_or((1.0, ink), |set| (1.4, hue(set)));
            shapes.push(Shape::Discs { centres, radius: radius * self.radius, colour });
        }
        shapes
    }
}

fn shown_names(map: &Map) -> &[String] {
    if map.names.len() <= names::MAX_NAMED { &map.names } else { &[] }
}

/// The points in pixels, with the longer side of their box scaled to `side`, and the size of all.
fn fit(points: &[(f64, f64)], side: f32, padding: Point) -> (Vec<Point>, Point) {
    // Halves, because the difference of two finite numbers may not be finite.
    let halves = || points.iter().map(|&(x, y)| (x / 2.0, -y / 2.0));
    let least = halves().reduce(|a, b| (a.0.min(b.0), a.1.min(b.1))).unwrap_or_default();
    let most = halves().reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap_or_default();
    let span = (most.0 - least.0).max(most.1 - least.1).max(f64::MIN_POSITIVE);
    let place = |(x, y): (f64, f64)| {
        Point::new(((x - least.0) / span) as f32, ((y - least.1) / span) as f32) * side + padding
    };
    (halves().map(place).collect(), place(most) + padding)
}
