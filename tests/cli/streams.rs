//! Standard streams, files that cannot be written, and shell completion.

use std::fs;
use std::process::{Command, Stdio};

use assert_cmd::assert::OutputAssertExt;
use predicates::str::contains;

use crate::mazes::{piped, text_of};
use crate::support::{Scratch, chemman, repository};

const PRINTERS: [&str; 7] = [
    "solve mazes/example1.in",
    "solve mazes/example1.in --json",
    "solve mazes/example1.in --proof -",
    "bound mazes/example1.in",
    "score tests/route-verdicts/no-coins.in /dev/null",
    "generate",
    "completions bash",
];

fn printing_to(out: impl Into<Stdio>, words: &str) -> assert_cmd::assert::Assert {
    let mut command = Command::new(env!("CARGO_BIN_EXE_chemman"));
    command.current_dir(repository("")).args(words.split(' ')).stdout(out).assert()
}

#[test]
fn a_closed_pipe_is_no_error() {
    for words in PRINTERS {
        let (_, writer) = std::io::pipe().unwrap();
        printing_to(writer, words).success().stderr("");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_standard_output_is_an_error() {
    for words in PRINTERS {
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        printing_to(full, words).code(2).stderr(contains("cannot write to standard output"));
    }
}

#[test]
fn a_dash_is_a_standard_stream() {
    piped("solve - --out -", "s.c").assert().success().stdout("EFF");
    let run = piped("solve mazes/example1.in --proof -", "").assert().success();
    let proof = String::from_utf8_lossy(&run.get_output().stdout).into_owned();
    piped("verify mazes/example1.in -", &proof).assert().success().stdout(contains("below 21"));
    piped("solve -", "s?c").assert().code(2).stderr(contains("standard input: line 1, column 2"));
    for words in ["score - -", "solve - --start -"] {
        piped(words, "s.c")
            .assert()
            .code(2)
            .stderr(contains("only one file can be standard input"));
    }
}

#[test]
fn a_failed_write_leaves_the_old_file_whole_and_still_prints_the_result() {
    for (words, printed) in [
        ("solve maze.in --out old", "EFF"),
        ("solve maze.in --proof old", "EFF"),
        ("bound maze.in --proof old", "best"),
        ("generate --out old", ""),
    ] {
        let scratch = Scratch::new();
        scratch.file("maze.in", "s.c");
        let old = scratch.file("old", "precious");
        // With this limit, files can be created but take no byte, as on a full disk.
        let script = format!("ulimit -f 0; exec \"$0\" {words}");
        let mut shell = Command::new("sh");
        shell.current_dir(scratch.path("")).args(["-c", &script, env!("CARGO_BIN_EXE_chemman")]);
        shell.assert().code(2).stderr(contains("cannot write old")).stdout(contains(printed));
        assert_eq!(text_of(old), "precious");
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
    }
}

#[test]
fn an_output_that_would_fail_or_destroy_another_file_is_refused_before_the_work() {
    let scratch = Scratch::new();
    let (maze, route) = (scratch.file("maze.in", "s.c"), scratch.file("route", "EFF"));
    for (words, complaint) in [
        ("solve maze.in --out missing/route", "cannot write missing/route"),
        ("solve maze.in --out .", "cannot write ."),
        ("solve maze.in --out ./maze.in", "is the instance"),
        ("bound maze.in --proof maze.in", "is the instance"),
        ("solve maze.in --out new --proof ./new", "--out and --proof name the same file"),
        ("solve maze.in --out - --proof -", "--out and --proof name the same file"),
        ("solve maze.in --start route --proof ./route", "--start and --proof name the same file"),
        ("solve missing.in", "cannot read missing.in"),
    ] {
        let run = chemman().current_dir(scratch.path("")).args(words.split(' ')).assert();
        run.code(2).stdout("").stderr(contains(complaint));
    }
    assert_eq!([text_of(maze), text_of(route)], ["s.c", "EFF"]);
}

#[test]
fn every_shell_gets_a_script_with_the_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let run = chemman().args(["completions", shell]).assert().success();
        run.stdout(contains("generate")).stdout(contains("time-limit"));
    }
    chemman().args(["completions", "cmd"]).assert().code(2).stderr(contains("zsh"));
}

#[test]
fn bash_completes_commands_flags_and_methods() {
    let script = r#"eval "$("$0" completions bash)"
        COMP_WORDS=(chemman "$@") COMP_CWORD=$#
        _chemman chemman "${COMP_WORDS[$#]}" "${COMP_WORDS[$# - 1]}"
        echo -n "${COMPREPLY[*]}""#;
    for (typed, completed) in
        [("so", "solve"), ("bound --ti", "--time-limit"), ("solve --method loc", "local-search")]
    {
        let mut bash = Command::new("bash");
        bash.args(["-c", script, env!("CARGO_BIN_EXE_chemman")]).args(typed.split(' '));
        bash.assert().success().stdout(completed);
    }
}
