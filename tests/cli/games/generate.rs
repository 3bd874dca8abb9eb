//! The generators of the four games.

use assert_cmd::assert::Assert;
use chemman::Status;
use predicates::str::contains;

use super::{printed, solved};
use crate::support::chemman;

fn generate(arguments: &str) -> Assert {
    chemman().args(["generate", "--game"]).args(arguments.split(' ')).assert()
}

#[test]
fn every_kind_is_repeatable_and_has_a_valid_route() {
    for (game, method, recipes) in [
        ("ton", "shortest-path", ["scatter --size 2", "scatter", "walls --size 2", "walls"]),
        ("qr", "shortest-path", ["code --size 21", "code --size 177", "noise --size 2", "noise"]),
        ("energy", "dp", ["sparse --size 3", "sparse", "dense --size 4", "dense --items 6"]),
        (
            "agent",
            "dp",
            ["districts --size 5", "districts --coins 9", "streets --size 5", "streets --size 14"],
        ),
    ] {
        for recipe in recipes {
            let make = |seed| printed(generate(&format!("{game} --seed {seed} --kind {recipe}")));
            let texts: Vec<_> = (0..8).map(make).collect();
            assert_eq!(make(0), texts[0]);
            assert!(texts.iter().any(|text| *text != texts[0]), "{game} {recipe}");
            for text in texts {
                assert_eq!(solved(game, &text, method).status, Status::Optimal, "{text}");
            }
        }
    }
}

#[test]
fn a_qr_code_can_have_each_of_its_sizes() {
    for side in (21..=177).step_by(4) {
        let code = printed(generate(&format!("qr --size {side}")));
        assert!(code.starts_with(&format!("{side} {side}\n")));
    }
}

#[test]
fn an_energy_grid_has_its_start_and_goal_on_the_border() {
    for seed in 0..20 {
        let text = printed(generate(&format!("energy --size 6 --items 5 --seed {seed}")));
        let rows: Vec<_> = text.lines().skip(1).collect();
        assert!(rows[1..5].iter().all(|row| !row[1..5].contains(['s', 'G'])), "{text}");
        assert_eq!(rows.concat().matches(char::is_numeric).count(), 5);
    }
}

#[test]
fn a_recipe_that_cannot_be_followed_is_refused() {
    for (arguments, cause) in [
        ("ton --size 1", "too small"),
        ("ton --coins 3", "no coins"),
        ("qr --size 30", "21, 25, 29"),
        ("qr --kind noise --size 9999", "beyond the limit"),
        ("qr --out code.png", "not a PNG"),
        ("energy --size 2", "too small"),
        ("energy --size 3 --items 8", "room for 7 foods"),
        ("agent --size 5 --coins 50", "has room for"),
        ("agent --coins 99999999", "beyond the limit"),
    ] {
        generate(arguments).code(2).stderr(contains(cause));
    }
}
