//! Distances between coordinates: TSPLIB's, each with its own rounding, and two that have none.
//! TSPLIB is described in Reinelt, "TSPLIB: a traveling salesman problem library" (1991).

use crate::solver::problem::Cost;

pub(super) type Point = [f64; 3];

/// The Earth's radius in TSPLIB, in kilometres.
const TSPLIB_RADIUS: f64 = 6_378.388;
/// The mean radius of the WGS 84 ellipsoid, in kilometres.
pub(super) const MEAN_RADIUS: f64 = 6_371.008_8;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Metric {
    Euclidean {
        axes: usize,
    },
    Manhattan {
        axes: usize,
    },
    Maximum {
        axes: usize,
    },
    Ceiling,
    /// Whole kilometres, from degrees and minutes.
    Geographic,
    /// Whole metres, from decimal degrees.
    GeographicMetres,
    PseudoEuclidean,
    /// Euclidean, and not rounded.
    Exact {
        axes: usize,
    },
    /// Kilometres from decimal degrees, not rounded.
    GreatCircle,
}

/// The values of `EDGE_WEIGHT_TYPE`. A matrix has no metric.
pub(super) const WEIGHT_TYPES: &[(&str, Option<Metric>)] = &[
    ("EXPLICIT", None),
    ("EUC_2D", Some(Metric::Euclidean { axes: 2 })),
    ("EUC_3D", Some(Metric::Euclidean { axes: 3 })),
    ("MAN_2D", Some(Metric::Manhattan { axes: 2 })),
    ("MAN_3D", Some(Metric::Manhattan { axes: 3 })),
    ("MAX_2D", Some(Metric::Maximum { axes: 2 })),
    ("MAX_3D", Some(Metric::Maximum { axes: 3 })),
    ("CEIL_2D", Some(Metric::Ceiling)),
    ("GEO", Some(Metric::Geographic)),
    ("GEOM", Some(Metric::GeographicMetres)),
    ("ATT", Some(Metric::PseudoEuclidean)),
    ("EXACT_2D", Some(Metric::Exact { axes: 2 })),
    ("EXACT_3D", Some(Metric::Exact { axes: 3 })),
];

impl Metric {
    pub(super) fn name(self) -> &'static str {
        let entry = WEIGHT_TYPES.iter().find(|(_, metric)| *metric == Some(self));
        entry.map_or("GREAT_CIRCLE", |entry| entry.0)
    }

    pub(super) fn axes(self) -> usize {
        match self {
            Self::Euclidean { axes }
            | Self::Manhattan { axes }
            | Self::Maximum { axes }
            | Self::Exact { axes } => axes,
            _ => 2,
        }
    }

    /// Whether its lengths are whole numbers by definition.
    pub(super) fn is_rounded(self) -> bool {
        !matches!(self, Self::Exact { .. } | Self::GreatCircle)
    }

    /// Whether its coordinates are a latitude and a longitude.
    pub(super) fn is_on_globe(self) -> bool {
        matches!(self, Self::Geographic | Self::GeographicMetres | Self::GreatCircle)
    }

    /// The radius of the sphere, where coordinates are decimal degrees.
    fn radius(self) -> Option<f64> {
        match self {
            Self::GeographicMetres => Some(1e3 * TSPLIB_RADIUS),
            Self::GreatCircle => Some(MEAN_RADIUS),
            _ => None,
        }
    }

    /// Coordinates as distances are computed from them. Decimal degrees become a place in space,
    /// which leaves one call of trigonometry for each distance.
    pub(super) fn prepare(self, point: Point) -> Point {
        let Some(radius) = self.radius() else { return point };
        on_sphere([point[0].to_radians(), point[1].to_radians()], radius)
    }

    /// The distance between prepared points.
    #[inline]
    pub(super) fn length(self, a: Point, b: Point) -> f64 {
        match self {
            Self::Exact { .. } => norm(difference(a, b)),
            Self::GreatCircle => MEAN_RADIUS * angle(a, b),
            _ => Ruler { metric: self, factor: 1.0, nudge: 0.0 }.cost(a, b) as f64,
        }
    }

    /// A coordinate in decimal degrees, if it is on a globe, and else as it is.
    pub(super) fn decimal(self, written: f64) -> f64 {
        if self == Self::Geographic { degrees(written) } else { written }
    }

    /// Where to draw the points.
    pub(super) fn project(self, points: &[Point]) -> Vec<(f64, f64)> {
        if !self.is_on_globe() {
            return points.iter().map(|&[x, y, _]| (x, y)).collect();
        }
        let mut places: Vec<_> =
            points.iter().map(|point| (self.decimal(point[1]), self.decimal(point[0]))).collect();
        let range = |of: &dyn Fn(&(f64, f64)) -> f64| {
            [f64::min, f64::max].map(|pick| places.iter().map(of).reduce(pick).unwrap_or(0.0))
        };
        let ([west, east], [south, north]) = (range(&|place| place.0), range(&|place| place.1));
        let [from, to] = range(&|place| place.0.rem_euclid(360.0));
        let spans_date_line = to - from < (east - west) / 2.0;
        // Meridians draw together towards the poles.
        let narrowing = f64::midpoint(south, north).to_radians().cos().max(0.1);
        for (x, _) in &mut places {
            *x = narrowing * if spans_date_line { x.rem_euclid(360.0) } else { *x };
        }
        places
    }
}

/// A metric with the factor that turns its lengths into costs. That is 1 if it rounds by itself.
#[derive(Clone, Copy)]
pub(super) struct Ruler {
    pub(super) metric: Metric,
    pub(super) factor: f64,
    /// What is added to an exact length times the factor, before that is rounded down.
    pub(super) nudge: f64,
}

impl Ruler {
    /// Between prepared points. A distance too large for a cost becomes the largest one.
    #[inline]
    pub(super) fn cost(self, a: Point, b: Point) -> Cost {
        let [x, y, z] = difference(a, b).map(f64::abs);
        let square = x * x + y * y + z * z;
        // Casts round down, and unlike `floor` and `ceil` they call no library.
        let nearest = |length: f64| (length + 0.5) as Cost;
        let up = |length: f64| {
            (length as Cost).saturating_add(Cost::from((length as Cost as f64) < length))
        };
        match self.metric {
            Metric::Euclidean { .. } => nearest(square.sqrt()),
            Metric::Manhattan { .. } => nearest(x + y + z),
            Metric::Maximum { .. } => nearest(x.max(y).max(z)),
            Metric::Ceiling => up(square.sqrt()),
            Metric::PseudoEuclidean => up((square / 10.0).sqrt()),
            Metric::Geographic => kilometres(a, b) as Cost,
            Metric::GeographicMetres => (1e3 * TSPLIB_RADIUS * angle(a, b) + 1.0) as Cost,
            Metric::Exact { .. } => (square.sqrt() * self.factor + self.nudge) as Cost,
            Metric::GreatCircle => (MEAN_RADIUS * angle(a, b) * self.factor) as Cost,
        }
    }

    /// A place in space for a prepared point, such that [`Ruler::span`] holds.
    pub(super) fn embed(self, point: Point) -> Point {
        if self.metric == Metric::Geographic {
            on_sphere(radians(point), TSPLIB_RADIUS)
        } else {
            point
        }
    }

    /// How far apart in a straight line two embedded points can be whose cost is at most `cost`.
    pub(super) fn span(self, cost: Cost) -> f64 {
        let (stretch, rounding) = match self.metric {
            Metric::Maximum { axes } => ((axes as f64).sqrt(), 1.0),
            Metric::PseudoEuclidean => (10_f64.sqrt(), 1.0),
            // Rounding down takes off up to a whole unit, and floating point a trifle more.
            Metric::Exact { .. } | Metric::GreatCircle => (self.factor.recip(), 1.01),
            _ => (1.0, 1.0),
        };
        // A chord is shorter than its arc.
        stretch * (cost.max(-1) as f64 + rounding)
    }
}

/// The opposite corners of the box around some points.
pub(super) fn corners(points: &[Point]) -> [Point; 2] {
    [f64::min, f64::max].map(|pick| {
        points.iter().fold(points[0], |a, b| [0, 1, 2].map(|axis| pick(a[axis], b[axis])))
    })
}

#[inline]
pub(super) fn difference(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

#[inline]
pub(super) fn norm([x, y, z]: Point) -> f64 {
    (x * x + y * y + z * z).sqrt()
}

fn on_sphere([north, east]: [f64; 2], radius: f64) -> Point {
    [north.cos() * east.cos(), north.cos() * east.sin(), north.sin()].map(|unit| radius * unit)
}

/// Between two places on one sphere. Kahan's formula is precise for near places and opposite ones.
#[inline]
fn angle(a: Point, b: Point) -> f64 {
    2.0 * norm(difference(a, b)).atan2(norm([a[0] + b[0], a[1] + b[1], a[2] + b[2]]))
}

/// Degrees from TSPLIB's spelling `DDD.MM`, where the fraction counts minutes.
fn degrees(written: f64) -> f64 {
    written.trunc() + 5.0 * written.fract() / 3.0
}

fn radians(point: Point) -> [f64; 2] {
    #[expect(clippy::approx_constant, reason = "the published optima rest on this short pi")]
    const PI: f64 = 3.141_592;
    [0, 1].map(|axis| PI * degrees(point[axis]) / 180.0)
}

/// The distance on an ideal sphere between points given as latitude and longitude.
fn kilometres(a: Point, b: Point) -> f64 {
    let ([north_a, east_a], [north_b, east_b]) = (radians(a), radians(b));
    let across = (east_a - east_b).cos();
    let (apart, together) = ((north_a - north_b).cos(), (north_a + north_b).cos());
    let cosine = 0.5 * ((1.0 + across) * apart - (1.0 - across) * together);
    (TSPLIB_RADIUS * cosine.clamp(-1.0, 1.0).acos() + 1.0).floor()
}
