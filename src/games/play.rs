//! What a game shows to a person who plays it move by move.

use super::grid::Grid;

/// A game that can be played in a terminal.
pub(crate) trait Playable {
    /// The aim, the tiles and the moves, in a few lines.
    fn instructions(&self) -> String;

    /// How things stand after the legal part of a route.
    fn position(&self, route: &str) -> Position;
}

pub(crate) struct Position {
    /// The moves that were made: the route without its first illegal move and all after it.
    pub(crate) route: String,
    /// The tiles as they are now, with the player's marker.
    pub(crate) board: Grid,
    /// The player's cell, once there is one.
    pub(crate) player: Option<usize>,
    /// The score or energy, and what is left to do.
    pub(crate) standing: String,
    /// Whether the last move was legal and lost the game.
    pub(crate) is_lost: bool,
    /// Whether moves name columns, so that the board should number them.
    pub(crate) numbers_columns: bool,
}

impl Position {
    pub(super) const PLAYER: u8 = b'@';

    pub(super) fn new(
        route: impl Into<String>,
        mut board: Grid,
        player: Option<usize>,
        standing: String,
    ) -> Self {
        if let Some(cell) = player {
            board.cells[cell] = Self::PLAYER;
        }
        let route = route.into();
        Self { route, board, player, standing, is_lost: false, numbers_columns: false }
    }
}
