//! The forms of a grid file that read like the clean one, and those that are refused.

use predicates::str::contains;
use serde_json::Value;

use crate::support::{Scratch, chemman, json};

/// A game, its extension, a clean grid and its start tile. Only the energy grid is square.
const GRIDS: [(&str, &str, &str, Option<char>); 6] = [
    ("chemman", "in", "s.#c\n.#..\nc..#\n", Some('s')),
    ("ton", "ton", "S.X?\n.X?.\nX?XE\n", Some('S')),
    ("ton-basic", "ton", "S.X?\n.X?.\nX?XE\n", Some('S')),
    ("qr", "qr", "1001\n0110\n1011\n", None),
    ("energy", "energy", "s.#3\n.#..\n1..G\n..#.\n", Some('s')),
    ("agent", "agent", "s.#c\n.X..\nc..G\n", Some('s')),
];

fn header(rows: &str) -> String {
    format!("4 {}\n", rows.lines().count())
}

fn answer(game: &str, bytes: &[u8]) -> [Value; 4] {
    let mut command = chemman();
    let result =
        json(command.args(["solve", "-", "--threads=1", "--game", game]).write_stdin(bytes));
    ["status", "score", "route", "drawing"].map(|key| result[key].clone())
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_harmless_form_reads_like_the_clean_file() {
    for (game, _, rows, _) in GRIDS {
        let expected = answer(game, rows.as_bytes());
        assert_eq!(expected[0], "optimal");
        for clean in [rows.to_owned(), header(rows) + rows] {
            let texts = [
                clean.clone(),
                format!("\u{feff}{clean}"),
                clean.replace('\n', "\r\n"),
                clean.replace('\n', "\r"),
                format!("\n \t\n{}\n", clean.replace('\n', "\n\n")),
                clean.trim_end().into(),
                format!("\t{}", clean.replace(' ', " \t ").replace('\n', " \t\n  ")),
                clean.to_uppercase(),
                clean.to_lowercase(),
            ];
            let windows = clean.replace('\n', "\r\n");
            let wide = [utf16(&windows, u16::to_le_bytes), utf16(&clean, u16::to_be_bytes)];
            for form in texts.map(String::into_bytes).into_iter().chain(wide) {
                let shown = String::from_utf8_lossy(&form);
                assert_eq!(answer(game, &form), expected, "{game}: {shown:?}");
            }
        }
    }
}

/// `rows` with other text in place of the second tile of its second row.
fn with(rows: &str, tile: &str) -> String {
    format!("{}{tile}{}", &rows[..6], &rows[7..])
}

#[test]
fn every_wrong_form_is_refused_with_file_line_column_and_cause() {
    let scratch = Scratch::new();
    for (game, _, rows, start) in GRIDS {
        let (height, head) = (rows.lines().count(), header(rows));
        let mut cases = vec![
            (with(rows, "%"), "line 2, column 2: unknown tile '%'"),
            (with(rows, "é"), "line 2, column 2: unknown tile 'é'"),
            (format!("\n  {}", rows.replacen("\n", "\n\t%", 1)), "line 3, column 2: unknown tile"),
            (with(rows, ""), "line 2, column 4: this row has length 3, but the grid's width is 4"),
            (with(rows, &rows[6..7].repeat(2)), "line 2, column 5: this row has length 5"),
            (
                format!("{head}{}{}", &rows[..3], &rows[4..]),
                "line 2, column 4: this row has length 3",
            ),
            (format!("9 {height}\n{rows}"), "line 1, column 1: the header says width 9"),
            (format!("4 9\n{rows}"), "line 1, column 1: the header says width 4 and height 9"),
            (format!("4 x\n{rows}"), "line 1, column 1: the header must be W H"),
            (format!("4 3 1 1\n{rows}"), "line 1, column 1: the header must be W H"),
            (format!("0 0\n{rows}"), "line 1, column 1: a grid of 0 x 0 has no tiles"),
            (format!("99999 99999\n{rows}"), "line 1, column 1: a grid of 99999 x 99999 is beyond"),
            (String::new(), "line 1, column 1: the file has no rows"),
            (head.clone(), "line 2, column 1: the file has no rows"),
        ];
        if height != 4 {
            let swapped = "line 1, column 1: the header says width 3 and height 4, but the rows \
                           have width 4 and height 3: W and H are swapped";
            cases.push((format!("3 4\n{rows}"), swapped));
        }
        if let Some(start) = start {
            cases.push((rows.replace(start, "."), "line 1, column 1: no start"));
            let several = "line 2, column 2: several starts: the first is on line 1, column 1";
            cases.push((with(rows, &start.to_string()), several));
        }
        for (goal, missing, several) in [
            ("G", "line 1, column 1: no goal", "line 3, column 4: several goals"),
            ("E", "line 1, column 1: no end", "line 3, column 4: several ends"),
        ] {
            if rows.contains(goal) {
                cases.extend([(rows.replace(goal, "."), missing), (with(rows, goal), several)]);
            }
        }
        for (text, message) in cases {
            let file = scratch.file("wrong.txt", text);
            let run = chemman().args(["solve", "--game", game]).arg(file).assert();
            run.code(2).stdout("").stderr(contains(format!("wrong.txt: {message}")));
        }
    }
}

#[test]
fn the_extension_picks_the_game_and_an_unknown_one_means_chemman() {
    let scratch = Scratch::new();
    let game_of = |name: String, rows| {
        json(chemman().arg("solve").arg(scratch.file(&name, rows)))["game"].clone()
    };
    for (game, extension, rows, _) in GRIDS.into_iter().filter(|grid| grid.0 != "ton-basic") {
        assert_eq!(game_of(format!("grid.{extension}"), rows), game);
        assert_eq!(game_of(format!("GRID.{}", extension.to_uppercase()), rows), game);
    }
    assert_eq!(game_of("grid.txt".into(), GRIDS[0].2), "chemman");
}
