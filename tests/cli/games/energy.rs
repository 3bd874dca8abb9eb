//! The energy grid.

use std::collections::HashMap;
use std::time::Duration;

use chemman::{Instance, Options, Status};
use predicates::str::contains;
use rand::RngExt;

use super::{FOUR_WAYS, Tiles, printed, score, seeded, solved, value};
use crate::support::{chemman, csv_rows, json, repository};

/// Plays every move from every position: the items as they lie, and the player's cell.
fn exhaustive(tiles: &Tiles) -> Option<i64> {
    let (side, n, goal) = (tiles.width, tiles.width as i64, tiles.find(b'G'));
    let item = |&tile: &u8| if tile.is_ascii_alphabetic() { b'.' } else { tile };
    let first = (tiles.cells.iter().map(item).collect::<Vec<_>>(), tiles.find(b's'));
    let mut most = HashMap::from([(first.clone(), 2 * n)]);
    let mut open = std::collections::VecDeque::from([first]);
    let mut best = None;
    while let Some(position) = open.pop_front() {
        let (energy, (items, player)) = (most[&position], position);
        if player == goal && !items.iter().any(u8::is_ascii_digit) {
            best = best.max(Some(energy));
            continue;
        }
        let mut moves = Vec::new();
        for (down, right) in FOUR_WAYS {
            let wrap = |at: usize, by| (at + side).strict_add_signed(by) % side;
            let next = wrap(player / side, down) * side + wrap(player % side, right);
            moves.push((items.clone(), next, if items[next] == b'#' { 1 + 4 * n } else { 1 }));
        }
        let mut turned = items;
        for _ in 0..4 {
            let source = |at: usize| (side - 1 - at % side) * side + at / side;
            turned = (0..side * side).map(|at| turned[source(at)]).collect();
            if turned[player] != b'#' {
                moves.push((turned.clone(), player, n / 3));
            }
        }
        for (mut items, player, cost) in moves {
            let mut energy = energy - cost;
            if items[player].is_ascii_digit() {
                energy += n * i64::from(std::mem::replace(&mut items[player], b'.') - b'0');
            }
            let position = (items, player);
            if energy > most.get(&position).copied().unwrap_or(0) {
                most.insert(position.clone(), energy);
                open.push_back(position);
            }
        }
    }
    best
}

#[test]
fn dp_matches_exhaustive_search_and_no_other_method_beats_it() {
    let (mut unwinnable, mut baseline_lost) = (0, 0);
    for seed in 0..10_000 {
        let mut rng = seeded(seed);
        let side = rng.random_range(3..=10);
        let richest = if seed % 3 == 0 { b'9' } else { b'2' };
        let mut placed = b"sG".to_vec();
        for _ in 0..rng.random_range(0..=if side < 7 { 5 } else { 3 }) {
            placed.push(rng.random_range(b'1'..=richest));
        }
        let filling = &b"#####....."[rng.random_range(0..4)..rng.random_range(6..=10)];
        let tiles = Tiles::random((side, side), &placed, filling, &mut rng);
        let (text, best) = (tiles.text(), exhaustive(&tiles));
        let (exact, baseline) =
            (solved("energy", &text, "dp"), solved("energy", &text, "nearest-food"));
        let status = if best.is_some() { Status::Optimal } else { Status::Infeasible };
        assert_eq!((value(&exact), exact.status), (best, status), "{text}");
        assert!(value(&baseline) <= best && baseline.bound.is_none(), "{text}");
        unwinnable += usize::from(best.is_none());
        baseline_lost += usize::from(best.is_some() && baseline.status == Status::Unknown);
        if cfg!(feature = "highs") && seed % 50 == 0 {
            let general = solved("energy", &text, "branch-cut");
            assert!(value(&general) <= best, "{text}");
            assert!(general.bound.map(|bound| bound.value()) >= best, "{text}");
        }
    }
    assert!(unwinnable > 200 && baseline_lost > 20, "{unwinnable} {baseline_lost}");
}

#[test]
fn a_dearer_way_that_ends_in_a_rotation_is_taken_when_energy_is_too_short_for_the_step() {
    for (rows, best) in [
        (
            "#######7# #.##.##.# #.##.#### #####.### #8##.#... ###.##### ######### ##.G###.. #..#..##s",
            33,
        ),
        (
            ".2#.###.#.#. 4####.#####. .#####.#...# ###.#.####.# #..###...##. ....##.s#### \
             #.#.####.#G# #.########## .#.##....### .##....###.# ###.#.###.## ######.##..#",
            46,
        ),
    ] {
        let cells = rows.replace(' ', "").into_bytes();
        let tiles = Tiles { width: cells.len().isqrt(), height: cells.len().isqrt(), cells };
        assert_eq!(exhaustive(&tiles), Some(best));
        assert_eq!(value(&solved("energy", &tiles.text(), "dp")), Some(best));
    }
}

#[test]
fn the_sample_grids_get_their_known_answers() {
    let rows = csv_rows(&repository("mazes/energy/expected.csv"));
    assert_eq!(rows.len(), 6);
    for row in rows {
        let result =
            json(chemman().arg("solve").arg(repository("mazes/energy").join(&row["file"])));
        let (status, score) = match row["optimum"].parse::<i64>() {
            Ok(optimum) => ("optimal", Some(optimum)),
            Err(_) => ("infeasible", None),
        };
        assert_eq!((result["status"].as_str(), result["score"].as_i64()), (Some(status), score));
    }
}

fn generated(foods: &str) -> Instance {
    let run = chemman().args(["generate", "--game", "energy", "--items", foods]).assert();
    Instance::parse("energy", printed(run)).unwrap()
}

#[test]
fn sixteen_foods_are_solved_exactly_and_a_spent_limit_still_gives_a_route_and_a_true_bound() {
    let instance = generated("16");
    let exact = chemman::solve(&instance, &Options::default()).unwrap();
    assert_eq!((exact.method, exact.status), ("dp", Status::Optimal));
    let hasty = chemman::solve(&instance, &Options::default().time_limit(Duration::ZERO)).unwrap();
    assert!(hasty.score.unwrap() <= exact.score.clone().unwrap());
    assert!(hasty.bound >= exact.score);
}

#[test]
fn beyond_the_table_there_is_a_route_and_a_bound() {
    let instance = generated("30");
    let refusal = chemman::solve(&instance, &Options::default().method("dp")).unwrap_err();
    assert!(refusal.to_string().contains("30 foods are beyond the limit of 20 for dp"));
    let options = Options::default().time_limit(Duration::from_secs(1));
    let solution = chemman::solve(&instance, &options).unwrap();
    assert!(solution.score.unwrap() <= solution.bound.unwrap());
}

#[test]
fn routes_are_judged_after_every_step_and_rotation() {
    let grid = "s.2\n.#.\n#.G\n";
    let judged = |route, code, text: &str| {
        score("energy", grid, route).code(code).stdout(contains(text));
    };
    judged("L1U1", 0, "10\nsteps");
    judged("l 1\nu", 0, "10\nsteps");
    // The food is turned onto the player, and an obstacle onto the goal and off again.
    judged("A1U1L1", 1, "move 3 (L1) at row 3, column 3: the energy runs out");
    judged("A1C1L1U1", 0, "8\nsteps");
    judged("A5C9L1U1", 0, "8\nsteps");
    judged("C1", 1, "move 1 (C1) at row 1, column 1: an obstacle would end on the player");
    judged("D1R6", 1, "move 2 (R6) at row 2, column 2: the energy runs out");
    judged("R1L1R1L1R1L1", 1, "move 6 (L1) at row 1, column 1: the energy runs out");
    judged("D1L1D1", 1, "1 food left");
    judged("R2", 1, "the goal at row 3, column 3 is not reached");
    judged("L1U2", 1, "won already");
    score("energy", grid, "R1 2").code(2).stderr(contains("line 1, column 4: unknown move '2'"));
    score("energy", grid, "R99999999999999999999999").code(2).stderr(contains("limit"));
}

#[test]
fn a_grid_that_is_not_square_too_small_or_too_rich_is_refused() {
    let refusal = |text: &str| Instance::parse("energy", text).unwrap_err().to_string();
    assert!(refusal("4 3\ns...\n....\n...G").contains("line 2, column 1: the grid is 4 x 3"));
    assert!(refusal("s.\n.G").contains("at least 3 x 3"));
    let rich = format!("sG{}\n{}", "1".repeat(38), format!("{}\n", "1".repeat(40)).repeat(39));
    assert!(refusal(&rich).contains("line 26, column 3: 1598 foods are beyond the limit"));
}
