//! A position as text. Of a large board, only the part around the player is shown.

use std::io::IsTerminal;
use std::ops::Range;

use crate::games::Position;

const MAX_ROWS: usize = 45;
const MAX_COLUMNS: usize = 100;
/// Up to this width, a space after each tile makes the board about square.
const MAX_SPACED_COLUMNS: usize = 40;

pub(super) fn draw(position: &Position) -> String {
    let board = &position.board;
    let centre = board.tile(position.player.unwrap_or(0));
    let rows = window(centre.row, board.height, MAX_ROWS);
    let columns = window(centre.column, board.width, MAX_COLUMNS);
    let gap = if board.width <= MAX_SPACED_COLUMNS { " " } else { "" };
    let line = |tile: &dyn Fn(usize) -> String| {
        columns.clone().map(tile).collect::<Vec<_>>().join(gap).trim_end().to_owned() + "\n"
    };
    let mut text = String::new();
    if position.numbers_columns {
        // Each column's number reads downwards.
        let digits = columns.end.to_string().len();
        for digit in 0..digits {
            text += &line(&|column| format!("{:digits$}", column + 1)[digit..=digit].into());
        }
    }
    let highlights = std::io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none();
    for row in rows.clone() {
        text += &line(&|column| {
            let cell = row * board.width + column;
            let tile = char::from(board.cells[cell]);
            let is_highlighted = highlights && position.player == Some(cell);
            if is_highlighted { format!("\x1b[1;7m{tile}\x1b[0m") } else { tile.into() }
        });
    }
    if rows.len() < board.height || columns.len() < board.width {
        let part =
            |range: &Range<usize>, all| format!("{} to {} of {all}", range.start + 1, range.end);
        let (rows, columns) = (part(&rows, board.height), part(&columns, board.width));
        text += &format!("(rows {rows}, columns {columns})\n");
    }
    text
}

/// At most `most` of `0..all`, around `centre`.
fn window(centre: usize, all: usize, most: usize) -> Range<usize> {
    let first = centre.saturating_sub(most / 2).min(all.saturating_sub(most));
    first..all.min(first + most)
}
