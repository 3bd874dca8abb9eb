//! Nodes with costs between them, and the cheapest tour or path through them. TSPLIB files, tables
//! and [`Places`] all become a [`Network`].

mod atlas;
mod course;
pub(crate) mod formats;
mod instance;
mod itinerary;
mod labels;
mod metric;
mod places;
mod precision;
mod repeats;
mod roads;
mod routing;
mod rules;
mod scale;
mod stops;
mod stranded;
mod sweep;
mod write;

pub(crate) use course::Course;
pub use formats::table::ReadOptions;
use itinerary::UNIQUE_NAME;
use labels::Labels;
pub use places::Places;
use places::{Listing, is_stand_in};
pub(crate) use scale::shown;

use std::sync::OnceLock;

use crate::error::ParseError;
use crate::files;
use crate::instance::scene::{Map, Scene};
use crate::instance::{Game, Replay, Routing};
use crate::solver::problem::{Cost, MAX_TABLE_STOPS};
use metric::{Metric, Point, Ruler};
use scale::Scale;
use stops::Stops;

/// The most nodes of a matrix, of all sets together, or beside fixed edges. All their legs are stored.
const MAX_NODES: usize = MAX_TABLE_STOPS;

#[derive(Clone)]
enum Weights {
    Coordinates(Metric, Vec<Point>),
    /// Row by row, with zeros on the diagonal. Infinity means that there is no leg.
    Matrix(Vec<f64>),
}

/// Legs that every route must use. They are only between nodes that are in no set.
#[derive(Clone, Default)]
struct FixedEdges {
    /// In order, and each once. The lower node comes first unless they are directed.
    edges: Vec<[usize; 2]>,
    /// If not, costs are symmetric and either direction will do.
    are_directed: bool,
}

/// What was read, and so how routes are written and what the numbers mean.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    Tsplib,
    Table,
    /// A program's doubles, which are not quite the decimals that they look like.
    Memory,
}

/// Nodes count from 0 here, and have their [`Labels`] in every text.
#[derive(Clone)]
pub(crate) struct Network {
    weights: Weights,
    /// The coordinates as [`Metric::prepare`] leaves them.
    prepared: Vec<Point>,
    scale: Scale,
    /// A route visits one node of each. A city is a set of one.
    sets: Vec<Vec<usize>>,
    set_of: Vec<usize>,
    /// For each set, what it costs to leave it out, if that is allowed. Empty if it never is.
    prizes: Vec<Option<f64>>,
    fixed: FixedEdges,
    course: Course,
    /// It follows from the fields above, once it is needed.
    stops: OnceLock<Stops>,
    origin: Origin,
    labels: Labels,
    /// The name of each set, in a table with groups.
    group_names: Vec<String>,
    /// Each node's name as its table has it, if some are the same. The labels tell those apart.
    repeated_names: Vec<String>,
    /// The columns of a table that play no part: each header, with a cell for each node.
    other_columns: Vec<(String, Vec<String>)>,
    /// How a table was read, in words.
    pub(crate) reading: Option<String>,
    /// Where to draw the nodes, if not at the coordinates of their weights.
    display: Option<Vec<Point>>,
    warnings: Vec<String>,
}

impl Network {
    /// `sets` holds every node once, and `prizes` is empty or has an entry for each set.
    fn new(weights: Weights, sets: Vec<Vec<usize>>, prizes: Vec<Option<f64>>) -> Self {
        let mut set_of = vec![0; sets.iter().map(Vec::len).sum()];
        for (index, set) in sets.iter().enumerate() {
            set.iter().for_each(|&node| set_of[node] = index);
        }
        let prepared = match &weights {
            Weights::Coordinates(metric, points) => {
                points.iter().map(|&point| metric.prepare(point)).collect()
            }
            Weights::Matrix(_) => Vec::new(),
        };
        let mut network = Self {
            scale: Scale::WHOLE,
            weights,
            prepared,
            sets,
            set_of,
            prizes,
            fixed: FixedEdges::default(),
            course: Course::default(),
            stops: OnceLock::new(),
            origin: Origin::Tsplib,
            labels: Labels::Numbers { first: 1 },
            group_names: Vec::new(),
            repeated_names: Vec::new(),
            other_columns: Vec::new(),
            reading: None,
            display: None,
            warnings: Vec::new(),
        };
        network.scale = network.natural_scale();
        network
    }

    pub(crate) fn nodes(&self) -> usize {
        self.set_of.len()
    }

    pub(crate) fn name_of(&self, node: usize) -> String {
        self.labels.of(node)
    }

    pub(crate) fn has_names(&self) -> bool {
        !self.labels.names().is_empty()
    }

    pub(crate) fn has_prizes(&self) -> bool {
        !self.prizes.is_empty()
    }

    /// The nodes of a route in its clean spelling.
    pub(crate) fn nodes_of(&self, route: &str) -> Vec<usize> {
        self.labels.nodes_of(route)
    }

    pub(crate) fn spell(&self, nodes: impl IntoIterator<Item = usize>) -> String {
        self.labels.spell(nodes)
    }

    /// Whether the sets are anything but the nodes in their own order.
    fn has_sets(&self) -> bool {
        self.set_of.iter().enumerate().any(|(node, &set)| node != set)
    }

    fn ruler(&self, metric: Metric) -> Ruler {
        Ruler { metric, factor: self.scale.factor, nudge: self.scale.nudge() }
    }

    /// What the leg between two nodes costs in the problem, unless there is none or it is left out.
    #[inline]
    fn cost(&self, from: usize, to: usize) -> Option<Cost> {
        let length = self.length(from, to).filter(|&length| self.scale.keeps(length));
        length.map(|length| self.scale.cost(length))
    }

    /// The length of the leg between two nodes, if there is one.
    #[inline]
    fn length(&self, from: usize, to: usize) -> Option<f64> {
        match &self.weights {
            _ if from == to => Some(0.0),
            Weights::Matrix(matrix) => {
                Some(matrix[from * self.nodes() + to]).filter(|length| length.is_finite())
            }
            Weights::Coordinates(metric, _) => {
                Some(metric.length(self.prepared[from], self.prepared[to]))
            }
        }
    }
}

impl Game for Network {
    fn canonical(&self) -> String {
        self.to_string()
    }

    fn size(&self) -> usize {
        self.sets.len()
    }

    fn warnings(&self) -> &[String] {
        &self.warnings
    }

    fn read_route(&self, bytes: &[u8], warn: &mut dyn FnMut(String)) -> Result<String, ParseError> {
        self.read_nodes(&files::decode(bytes), warn).map(|nodes| self.spell(nodes))
    }

    fn route_file(&self, route: &str) -> String {
        self.route_file_as(route, "")
    }

    fn replay(&self, route: &str) -> Replay {
        self.judge(&self.nodes_of(route))
    }

    fn scene(&self, route: Option<&str>) -> Result<Scene, String> {
        let points = match (&self.display, &self.weights) {
            (Some(points), _) => points.iter().map(|&[x, y, _]| (x, y)).collect(),
            (None, Weights::Coordinates(metric, points)) => metric.project(points),
            (None, Weights::Matrix(_)) => {
                return Err("it has a matrix of costs and no coordinates to draw".into());
            }
        };
        let tour = self.nodes_of(route.unwrap_or_default()).into_iter();
        Ok(Scene::Map(Map {
            points,
            names: self.labels.in_picture(self.nodes()),
            groups: if self.has_sets() { self.set_of.clone() } else { Vec::new() },
            tour: tour.take_while(|&node| node < self.nodes()).collect(),
            is_open: self.course.is_open,
        }))
    }

    fn network(&self) -> Option<&Self> {
        Some(self)
    }

    fn network_mut(&mut self) -> Option<&mut Self> {
        Some(self)
    }

    fn routing(&self) -> Option<&dyn Routing> {
        Some(self)
    }
}
