//! `chemman play`, with its moves piped in.

use predicates::str::contains;

use super::printed;
use crate::support::{Scratch, chemman, json};

fn play(game: &str, grid: &str, lines: &str) -> String {
    let scratch = Scratch::new();
    let file = scratch.file("grid", grid);
    printed(chemman().args(["play", "--game", game]).arg(file).write_stdin(lines).assert())
}

/// Checks that `output` holds the pieces in this order.
#[track_caller]
fn shows(output: &str, pieces: &[&str]) {
    let mut rest = output;
    for piece in pieces {
        rest = rest.split_once(piece).unwrap_or_else(|| panic!("no {piece:?} in\n{output}")).1;
    }
}

#[test]
fn the_solvers_route_wins_every_game() {
    for (game, file) in [
        ("chemman", "mazes/example1.in"),
        ("ton", "mazes/ton/small.ton"),
        ("ton-basic", "mazes/ton/small.ton"),
        ("qr", "mazes/qr/chemman.png"),
        ("energy", "mazes/energy/grid-8.energy"),
        ("agent", "mazes/agent/small.agent"),
    ] {
        let best = json(chemman().args(["solve", file, "--game", game]));
        let route = best["route"].as_str().unwrap();
        let run = chemman().args(["play", file, "--game", game]).write_stdin(route).assert();
        shows(&printed(run), &["You made it.", "Your route is optimal."]);
    }
}

#[test]
fn an_illegal_or_unknown_move_is_explained_and_the_game_goes_on() {
    let output = play("chemman", "s.#c", "efff\r\njump\r\nU\r\nD\r\n");
    shows(&output, &["^ . # c\nscore 0, coins left 1", "s > # c\nscore 2", "a wall is ahead"]);
    shows(&output, &["unknown move 'j'", "on a wall", "EFUD", "Your route is optimal."]);
}

#[test]
fn lines_can_be_taken_back() {
    let output = play("agent", "c.s.G", "undo\nD\nAAA\nundo\nrestart\nhelp\nDD\n");
    shows(
        &output,
        &["nothing to undo", "score 106", "c . s @ G\nscore 99", "c . @ . G\nscore 100"],
    );
    shows(&output, &["> help", "Moves:", "your score  98", "104", "You are 6 from the optimum."]);
}

#[test]
fn a_score_in_parts_is_compared_on_the_first_that_differs() {
    shows(
        &play("ton", "S?E\n...", "e\ne"),
        &["S @ E", "You are 1 from the optimum in superpositions"],
    );
    shows(&play("qr", "10\n00", "D\n2\nL\nD"), &["1 2\n# .", "begins with its column", "1 from"]);
}

#[test]
fn rotations_move_the_items_and_running_out_of_energy_loses() {
    let output = play("energy", "s.2\n.#.\n#.G", "C\nR\nC\nD\nL");
    shows(&output, &["an obstacle would end on the player", "# @ .\n. # .\n. . 2\nenergy 4"]);
    shows(&output, &["covers the goal", "the energy runs out", "You lost.", "optimum     10"]);
}

#[test]
fn leaving_early_still_shows_the_optimum_or_that_there_is_none() {
    shows(&play("chemman", "sc", "quit\nEF"), &["optimum     2", "You did not finish"]);
    shows(&play("ton-basic", "SXE", ""), &["No route can win this grid."]);
}

#[test]
fn a_large_board_is_shown_around_the_player() {
    let output = play("ton", &format!("E{}S", ".".repeat(298)), "");
    shows(&output, &["...@\n(rows 1 to 1 of 1, columns 201 to 300 of 300)"]);
}

#[test]
fn a_fresh_energy_grid_can_be_won_and_names_its_seed() {
    let fresh = |more: &[&str]| {
        let mut command = chemman();
        printed(command.args(["play", "--game", "energy", "--size", "7"]).args(more).assert())
    };
    let output = fresh(&[]);
    shows(&output, &["energy 14, foods left 7", "it can be done"]);
    let seed = output.lines().next().unwrap().rsplit(' ').next().unwrap();
    assert_eq!(fresh(&["--seed", seed]), output);
}

#[test]
fn what_cannot_be_played_is_refused() {
    chemman().args(["play", "-"]).assert().code(2).stderr(contains("standard input"));
    let run = chemman().args(["play", "--game", "tsplib"]).assert();
    run.code(2).stderr(contains("play does not apply to tsplib"));
}
