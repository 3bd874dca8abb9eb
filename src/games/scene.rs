//! What a picture of an instance and a route shows, in terms that no game owns.

use super::grid::Tile;

pub(crate) enum Scene {
    Board(Board),
    /// A square board whose hazards and food turn about its centre during the walk.
    Turning(Board, Vec<Turn>),
    Map(Map),
}

impl Scene {
    /// The same board, with `turns` in the order they are made.
    pub(super) fn turning(self, turns: Vec<Turn>) -> Self {
        match self {
            Self::Board(board) => Self::Turning(board, turns),
            other => other,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Turn {
    /// How many steps of the trail come before it.
    pub(crate) after: usize,
    /// Clockwise.
    pub(crate) quarters: usize,
}

/// Points in the plane and a tour through them.
pub(crate) struct Map {
    /// `(x, y)`, with y pointing up.
    pub(crate) points: Vec<(f64, f64)>,
    /// The set of each point. Empty when there are no sets.
    pub(crate) groups: Vec<usize>,
    /// Indices of points. The tour is closed: its last point leads back to its first.
    pub(crate) tour: Vec<usize>,
}

pub(crate) struct Board {
    pub(crate) width: usize,
    pub(crate) height: usize,
    /// Row by row.
    pub(crate) looks: Vec<Look>,
    /// The tiles that the legal part of the route stands on, in order, with its first tile.
    /// Tiles that follow each other but do not touch are a wrap around the edge.
    pub(crate) trail: Vec<Tile>,
    /// Whether the route's next move after the trail is illegal.
    pub(crate) fails: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Look {
    Floor,
    Wall,
    Coin,
    Start,
    Goal,
    /// Passable at a price, or blocked by something that is not a wall.
    Hazard,
    /// Something to collect that has a value from 1 to 9.
    Food(u8),
    /// A module of a printed code.
    Black,
    White,
}
