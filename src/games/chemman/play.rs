//! Chem-Man as a game in the terminal.

use super::rules::{CLIMB, Heading, STEP, TURN};
use super::{FLOOR, Maze};
use crate::games::{Game, Playable, Position};

impl Playable for Maze {
    fn instructions(&self) -> String {
        format!(
            "Collect every coin c for the lowest score. You are the arrow, which shows your heading.\n\
             N E S W set the heading for {TURN}, and F steps forward for {STEP}. U climbs onto the wall #\n\
             ahead and D climbs down, for {CLIMB} each. A line may hold many moves, as in: EFFSF."
        )
    }

    fn position(&self, route: &str) -> Position {
        let walk = self.walk(route);
        let route = &route[..walk.illegal.map_or(route.len(), |(index, _)| index)];
        let (collected, left) = walk.coins(self);
        let mut board = self.grid.clone();
        for stop in collected {
            board.cells[self.stops[stop]] = FLOOR;
        }
        let cell = walk.cells[walk.cells.len() - 1];
        let level = if self.is_wall(cell) { ", on a wall" } else { "" };
        let standing =
            format!("score {}, coins left {}{level}", self.replay(route).score, left.len());
        let turn = |letter| Heading::ALL.into_iter().find(|heading| heading.letter() == letter);
        let heading = route.chars().rev().find_map(turn).unwrap_or(Heading::North);
        let mut position = Position::new(route, board, Some(cell), standing);
        position.board.cells[cell] = b"^>v<"[heading as usize];
        position
    }
}
