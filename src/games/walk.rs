//! The legal part of a route in the games where every move goes to a neighbouring tile.

use std::fmt::Display;

use super::grid::Grid;
use super::replay::Fault;
use super::scene::{Board, Look, Scene};
use super::{Replay, Score};

/// Rows down and columns right.
pub(super) type Offset = (isize, isize);

#[derive(Default)]
pub(super) struct Walk {
    /// The cells stood on, from the first.
    pub(super) cells: Vec<usize>,
    /// The move after the last cell as it is written, and why it is illegal.
    illegal: Option<(String, &'static str)>,
}

impl Walk {
    /// Follows `moves` for as long as `step` gives the next cell.
    pub(super) fn along<M: Display + Copy>(
        start: usize,
        moves: impl IntoIterator<Item = M>,
        step: impl Fn(usize, M) -> Result<usize, &'static str>,
    ) -> Self {
        let mut cells = vec![start];
        for written in moves {
            match step(cells[cells.len() - 1], written) {
                Ok(next) => cells.push(next),
                Err(why) => return Self { cells, illegal: Some((written.to_string(), why)) },
            }
        }
        Self { cells, illegal: None }
    }

    pub(super) fn last(&self) -> Option<usize> {
        self.cells.last().copied()
    }

    /// `left` says what is left to do, if anything is.
    pub(super) fn judge(&self, grid: &Grid, score: Score, left: Option<String>) -> Replay {
        match (&self.illegal, left) {
            (Some((written, why)), _) => {
                let tile = self.last().map(|cell| grid.tile(cell));
                Replay::invalid(score, Fault { number: self.cells.len(), tile }, written, why)
            }
            (None, Some(left)) => Replay::incomplete(score, left),
            (None, None) => Replay::valid(score),
        }
    }

    pub(super) fn scene(&self, grid: &Grid, look: impl Fn(u8) -> Look) -> Scene {
        scene(grid, look, &self.cells, self.illegal.is_some())
    }
}

pub(super) fn scene(grid: &Grid, look: impl Fn(u8) -> Look, trail: &[usize], fails: bool) -> Scene {
    Scene::Board(Board {
        width: grid.width,
        height: grid.height,
        looks: grid.cells.iter().copied().map(look).collect(),
        trail: trail.iter().map(|&cell| grid.tile(cell)).collect(),
        fails,
    })
}

/// The names of the moves that lead along `cells`, each a neighbour of the one before.
pub(super) fn spell<M: Copy>(
    grid: &Grid,
    moves: &[(M, Offset)],
    cells: &[usize],
) -> impl Iterator<Item = M> {
    cells.windows(2).map(move |pair| {
        let leads = |(_, offset): &&(M, Offset)| grid.beside(pair[0], *offset) == Some(pair[1]);
        moves.iter().find(leads).expect("a path joins neighbours").0
    })
}

/// The cell that the named move leads to, if it is on the grid.
pub(super) fn ahead<M: PartialEq>(
    grid: &Grid,
    moves: &[(M, Offset)],
    cell: usize,
    name: M,
) -> Option<usize> {
    grid.beside(cell, moves.iter().find(|(known, _)| *known == name)?.1)
}
