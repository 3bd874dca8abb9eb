//! `chemman view`. What the page does in a browser is tested in `tests/browser`.

use std::fs;
use std::path::Path;

use assert_cmd::Command;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::support::{Scratch, chemman, repository};

const MAZE: &str = "mazes/example1.in";
const BEST: &str = "EFFFFFFFSFFFWFFFFFFNF";
const CLIMBING: &str = "SUDEFSFEFFFF";

/// The command, started in the scratch folder.
fn view(scratch: &Scratch, instance: impl AsRef<Path>) -> Command {
    let mut command = chemman();
    command.current_dir(scratch.path("")).arg("view").arg(repository("").join(instance));
    command
}

fn read(scratch: &Scratch, name: &str) -> String {
    fs::read_to_string(scratch.path(name)).unwrap()
}

/// The data that the example's page holds.
fn data(scratch: &Scratch) -> Value {
    let page = read(scratch, "example1.view.html");
    let (_, rest) = page.split_once(r#"id="data">"#).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn the_page_is_named_after_the_maze_and_refers_to_no_other_file() {
    let scratch = Scratch::new();
    view(&scratch, MAZE).assert().success().stdout("wrote example1.view.html\n");
    let page = read(&scratch, "example1.view.html");
    assert!(!page.contains("src=") && !page.contains("\nimport ") && !page.contains("url("));
    assert_eq!(page.matches("href=\"").count(), page.matches("href=\"data:").count());
    assert_eq!(data(&scratch)["maze"], fs::read_to_string(repository(MAZE)).unwrap());
}

#[test]
fn an_invalid_route_is_shown_and_its_fault_is_printed() {
    let scratch = Scratch::new();
    let run = view(&scratch, MAZE).arg("-").write_stdin("effsf").assert();
    run.success().stdout(contains("invalid, score 5: move 5 (F) at row 1, column 3"));
    let route = json!({"name": "standard input", "moves": "EFFSF", "review": null});
    assert_eq!(data(&scratch)["routes"], json!([route]));
}

#[test]
fn solve_gives_the_bound_and_its_route_takes_the_place_that_is_free() {
    let scratch = Scratch::new();
    scratch.file("mine.out", CLIMBING);
    scratch.file("yours.out", "EF");
    for (arguments, expected) in [
        (&[][..], &[BEST][..]),
        (&["mine.out"], &[CLIMBING, BEST]),
        (&["--compare", "yours.out"], &[BEST, "EF"]),
        (&["mine.out", "--compare", "yours.out"], &[CLIMBING, "EF"]),
    ] {
        view(&scratch, MAZE).arg("--solve").args(arguments).assert().success();
        let data = data(&scratch);
        let routes = data["routes"].as_array().unwrap();
        assert_eq!(routes.iter().map(|route| &route["moves"]).collect::<Vec<_>>(), expected);
        assert_eq!(data["bound"], 21);
    }
    let run = view(&scratch, MAZE).args(["mine.out", "--solve"]).assert();
    run.stdout(contains("mine.out: valid, score 26, bound 21, gap 19.23%"));
}

#[test]
fn a_sample_of_every_game_gives_every_picture() {
    let scratch = Scratch::new();
    for sample in [
        MAZE,
        "mazes/example.tsp",
        "mazes/example.gtsp",
        "mazes/ton/small.ton",
        "mazes/qr/chemman.png",
        "mazes/energy/grid-5.energy",
        "mazes/agent/small.agent",
    ] {
        for (name, start) in [
            ("x.svg", &b"<svg"[..]),
            ("x.PNG", b"\x89PNG"),
            ("x.pdf", b"%PDF"),
            ("x.gif", b"GIF89a"),
        ] {
            let run = view(&scratch, sample).args(["--solve", "--out", name]).assert();
            run.success().stdout(contains("optimal, score"));
            assert!(fs::read(scratch.path(name)).unwrap().starts_with(start), "{sample} {name}");
        }
    }
}

#[test]
fn a_picture_compares_two_routes_and_keeps_names_as_text() {
    let scratch = Scratch::new();
    let maze = scratch.file("<a>&\u{1}.in", fs::read(repository(MAZE)).unwrap());
    scratch.file("a.out", CLIMBING);
    scratch.file("b.out", BEST);
    let arguments = ["a.out", "--compare", "b.out", "--theme", "light", "--out", "x.svg"];
    view(&scratch, maze).args(arguments).assert().success();
    let svg = read(&scratch, "x.svg");
    for part in ["<title>&lt;a&gt;&amp;\u{FFFD}.in<", "score 26<", "score 21<", "#ffffff"] {
        assert!(svg.contains(part), "{part}");
    }
}

#[test]
fn a_game_with_no_page_gets_a_picture_and_says_which_formats_apply() {
    let scratch = Scratch::new();
    view(&scratch, "mazes/example.tsp").assert().success().stdout("wrote example.view.svg\n");
    let run = view(&scratch, "mazes/example.tsp").args(["--out", "x.html"]).assert();
    run.code(2)
        .stderr(contains("tsplib has no replay page; end --out in .svg, .png, .pdf or .gif"));
    view(&scratch, "mazes/example.atsp").assert().code(2).stderr(contains("coordinates"));
}

#[test]
fn a_tsplib_picture_numbers_its_nodes_as_the_file_does() {
    let scratch = Scratch::new();
    for (file, first) in [("tests/cases/five.tsp", 1), ("tests/cases/nodes-from-0.tsp", 0)] {
        view(&scratch, file).args(["--out", "x.svg"]).assert().success();
        let svg = read(&scratch, "x.svg");
        let numbers = (0..9).filter(|number| svg.contains(&format!(">{number}</text>")));
        assert_eq!(Vec::from_iter(numbers.take(4)), Vec::from_iter(first..first + 4), "{file}");
    }
}

#[test]
fn wrong_arguments_are_refused_and_no_input_is_overwritten() {
    let scratch = Scratch::new();
    scratch.file("route.svg", BEST);
    for (arguments, complaint) in [
        (&["--out", "x.eps"][..], "must end in .html, .svg, .png, .pdf or .gif"),
        (&["--out", "missing/x.png"], "cannot write"),
        (&["route.svg", "--out", "./route.svg"], "is a route to show"),
        (&["--compare", "route.svg"], "--compare needs a first route"),
        (&["-", "--compare", "-"], "only one file can be standard input"),
        (&["--time-limit", "1"], "--solve"),
        (&["--out", "-", "--open"], "--open needs a file"),
    ] {
        view(&scratch, MAZE).args(arguments).assert().code(2).stderr(contains(complaint));
    }
    assert_eq!(read(&scratch, "route.svg"), BEST);
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);
}

#[test]
fn a_dash_prints_the_page_alone() {
    let output = chemman().args(["view", MAZE, "--solve", "--out", "-"]).output().unwrap();
    assert!(output.stdout.starts_with(b"<!doctype") && output.stdout.ends_with(b"</html>\n"));
}

#[cfg(unix)]
#[test]
fn open_hands_the_page_to_the_browser_and_a_failure_is_a_warning() {
    use std::os::unix::fs::PermissionsExt;
    let scratch = Scratch::new();
    let browser = scratch.file("browser", "#!/bin/sh\ncp \"$1\" draft && mv draft opened\n");
    fs::set_permissions(&browser, fs::Permissions::from_mode(0o755)).unwrap();
    view(&scratch, MAZE).arg("--open").env("BROWSER", browser).assert().success().stderr("");
    // The program does not wait for a slow browser.
    (0..600).take_while(|_| !scratch.path("opened").exists()).for_each(|_| {
        std::thread::sleep(std::time::Duration::from_millis(50));
    });
    assert_eq!(read(&scratch, "opened"), read(&scratch, "example1.view.html"));
    let run = view(&scratch, MAZE).arg("--open").env("BROWSER", scratch.path("none")).assert();
    run.success().stderr(contains("warning: cannot open example1.view.html"));
}
