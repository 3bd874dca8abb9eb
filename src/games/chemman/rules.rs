//! The rules of Chem-Man: what each move does and costs, and the verdict on a route.

use super::Maze;
use crate::games::replay::Fault;
use crate::games::{Replay, Score};
use crate::problem::{Cost, Stop};

pub(super) const STEP: Cost = 1;
pub(super) const TURN: Cost = 1;
pub(super) const CLIMB: Cost = 8;

/// A heading's number is its port.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Heading {
    North,
    East,
    South,
    West,
}

impl Heading {
    pub(super) const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub(super) fn letter(self) -> char {
        ['N', 'E', 'S', 'W'][self as usize]
    }

    /// Rows down and columns right.
    pub(super) fn offset(self) -> (isize, isize) {
        [(-1, 0), (0, 1), (1, 0), (0, -1)][self as usize]
    }
}

/// The legal part of a route.
pub(super) struct Walk {
    /// The cells stood on, from the start.
    pub(super) cells: Vec<usize>,
    /// The index of the first illegal move, and why it is illegal.
    pub(super) illegal: Option<(usize, &'static str)>,
}

impl Maze {
    /// The one move that leads from a cell to its neighbour, and its cost.
    pub(super) fn advance(&self, from: usize, to: usize) -> (char, Cost) {
        match (self.is_wall(from), self.is_wall(to)) {
            (false, true) => ('U', CLIMB),
            (true, false) => ('D', CLIMB),
            _ => ('F', STEP),
        }
    }

    pub(super) fn walk(&self, route: &str) -> Walk {
        let (mut cell, mut heading) = (self.stops[0], Heading::North);
        let mut cells = vec![cell];
        for (index, letter) in route.chars().enumerate() {
            if let Some(turned) = Heading::ALL.into_iter().find(|to| to.letter() == letter) {
                heading = turned;
                continue;
            }
            let why = match self.grid.beside(cell, heading.offset()) {
                None => "it would leave the maze",
                Some(ahead) if self.advance(cell, ahead).0 == letter => {
                    cell = ahead;
                    cells.push(cell);
                    continue;
                }
                Some(ahead) => match (letter, self.is_wall(cell), self.is_wall(ahead)) {
                    ('F', false, _) => "a wall is ahead, and only U climbs it",
                    ('F', true, _) => "the wall ends ahead, and only D climbs down",
                    ('U', true, _) => "the Chem-Man is on a wall already",
                    ('U', false, _) => "there is no wall ahead to climb",
                    (_, false, _) => "the Chem-Man is not on a wall",
                    (_, true, _) => "there is no floor ahead to climb down to",
                },
            };
            return Walk { cells, illegal: Some((index, why)) };
        }
        Walk { cells, illegal: None }
    }

    /// The stop of the coin on a cell.
    pub(super) fn coin_at(&self, cell: usize) -> Option<Stop> {
        let is_coin = self.grid.cells[cell] == super::COIN;
        is_coin.then(|| 1 + self.stops[1..].partition_point(|&coin| coin < cell))
    }
}

impl Walk {
    /// The coins in the order of their collection, and those that are left.
    pub(super) fn coins(&self, maze: &Maze) -> (Vec<Stop>, Vec<Stop>) {
        let mut is_left = vec![true; maze.stops.len()];
        let coins = self.cells.iter().filter_map(|&cell| maze.coin_at(cell));
        let collected = coins.filter(|&coin| std::mem::take(&mut is_left[coin])).collect();
        (collected, (1..is_left.len()).filter(|&coin| is_left[coin]).collect())
    }

    /// The score counts every move of `route`, also those after an illegal one.
    pub(super) fn judge(&self, maze: &Maze, route: &str) -> Replay {
        let count = |letters: &str| route.chars().filter(|&c| letters.contains(c)).count() as i64;
        let (steps, turns, climbs) = (count("F"), count("NESW"), count("UD"));
        let score = Score::single(steps * STEP + turns * TURN + climbs * CLIMB);
        let (_, left) = self.coins(maze);
        let replay = if let Some((index, why)) = self.illegal {
            let tile = self.cells.last().map(|&cell| maze.grid.tile(cell));
            Replay::invalid(score, Fault { number: index + 1, tile }, &route[index..=index], why)
        } else if left.is_empty() {
            Replay::valid(score)
        } else {
            const NAMED: usize = 10;
            let place = |&coin: &Stop| maze.grid.tile(maze.stops[coin]).to_string();
            let places: Vec<_> = left.iter().take(NAMED).map(place).collect();
            let coins = if left.len() == 1 { "coin" } else { "coins" };
            let more = if left.len() > NAMED { "; and more" } else { "" };
            Replay::incomplete(
                score,
                format!("{} {coins} left: {}{more}", left.len(), places.join("; ")),
            )
        };
        let left = left.len() as i64;
        replay.with_counts([
            ("steps", steps),
            ("turns", turns),
            ("climbs", climbs),
            ("coins_left", left),
        ])
    }
}
