//! Figures and tables as they end up in a paper.

use std::fs;
use std::process::Command;

use crate::lab::Lab;
use crate::support::{chemman, repository};

const NAMES: [&str; 5] = [
    "λαβύρινθος.in",
    "迷宫.in",
    "Größe ő ą 🙂.in",
    "[a]--{b}\"#$%&~^_`\\.in",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWWW.in",
];

/// Results for mazes with awkward names, with figures for one column of a paper.
fn awkward(methods: &str) -> Lab {
    let lab = Lab::new(&format!(
        "instances = ['*.in']\nmethods = [{methods}]\nvariants.'方法 α'.method = 'nearest'"
    ));
    for (number, name) in NAMES.iter().enumerate() {
        lab.0.file(name, format!("s.c{}c\n", ".".repeat(number)));
    }
    lab.run().success();
    lab.command("report out --format pdf --width 8.5cm").success();
    lab
}

fn tool(lab: &Lab, words: &str) -> String {
    let mut words = words.split(' ');
    let mut command = Command::new(words.next().unwrap());
    let output = command.args(words).current_dir(lab.0.path("")).output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout).into_owned();
    assert!(output.status.success(), "{text}");
    text
}

/// Compiles an article with every table in `folder` and then `more`, and gives its text.
fn compile(lab: &Lab, folder: &str, more: &str) -> String {
    let files = fs::read_dir(lab.0.path(folder)).unwrap().map(|it| it.unwrap().file_name());
    let tables = files.filter_map(|it| it.into_string().ok()).filter(|it| it.ends_with(".tex"));
    let inputs: String = tables.map(|name| format!("\\input{{{folder}/{name}}}\n\n")).collect();
    lab.0.file(
        "paper.tex",
        format!(
            "\\documentclass{{article}}\\usepackage{{booktabs,longtable,graphicx}}\n\
             \\begin{{document}}\n{inputs}{more}\\end{{document}}\n"
        ),
    );
    // A long table has its final widths in the second pass.
    let [_, log] = [(); 2].map(|()| tool(lab, "pdflatex -interaction=nonstopmode paper.tex"));
    assert!(!log.contains("Overfull") && !log.contains("too large"), "{folder}: {log}");
    tool(lab, "pdftotext paper.pdf -")
}

#[test]
fn a_pdf_has_the_width_that_was_asked_for_and_no_text_under_seven_points() {
    let lab = awkward("'dp', '方法 α'");
    for chart in ["gap", "progress", "time", "profile", "variants"] {
        let bytes = fs::read(lab.0.path(&format!("out/{chart}.pdf"))).unwrap();
        let pdf = String::from_utf8_lossy(&bytes);
        assert!(pdf.contains("/MediaBox [0 0 240.94") && !pdf.contains("/Image"), "{chart}");
        let sizes = pdf.lines().filter_map(|line| line.strip_prefix("/F ")?.strip_suffix(" Tf"));
        let least = sizes.map(|size| size.parse::<f64>().unwrap()).reduce(f64::min).unwrap();
        assert!(least >= 7.0, "{chart}: {least}");
    }
}

#[test]
#[ignore = "needs pdftoppm"]
fn a_pdf_of_a_large_board_has_its_walls_where_they_are() {
    let lab = Lab::new("");
    let row = |row| if row < 150 { "#".repeat(150) + &".".repeat(150) } else { ".".repeat(300) };
    lab.0.file("large.in", Vec::from_iter((0..299).map(row)).join("\n") + "\ns" + &".".repeat(299));
    lab.command("view large.in --theme light --out large.pdf").success();
    tool(&lab, "pdftoppm -gray -singlefile -scale-to-x 8 -scale-to-y 8 large.pdf large");
    let bytes = fs::read(lab.0.path("large.pgm")).unwrap();
    let [wall, right, below, across] = [9, 13, 41, 45].map(|at| bytes[bytes.len() - 64 + at]);
    assert!(wall < right && [below, across] == [right; 2], "{wall} {right} {below} {across}");
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn tables_and_a_figure_compile_and_fit_whatever_the_names() {
    for methods in ["'dp'", "'dp', '方法 α'"] {
        let lab = awkward(methods);
        let text =
            compile(&lab, "out", "\\begin{figure}\\includegraphics{out/gap.pdf}\\end{figure}");
        for words in ["[U+8FF7][U+5BAB].in", "λαβ", "λαβύρινθος.in", "excess over"] {
            assert!(text.contains(words), "{words} is not in {text}");
        }
    }
}

#[test]
#[ignore = "needs pdflatex and pdftotext"]
fn the_tables_of_every_published_result_fit_an_article() {
    let lab = Lab::new("");
    let folders = fs::read_dir(repository("results")).unwrap().map(|it| it.unwrap().path());
    for folder in folders.filter(|folder| folder.join("runs.csv").exists()) {
        let name = folder.file_name().unwrap().to_str().unwrap();
        chemman().arg("report").arg(&folder).arg("--out").arg(lab.0.path(name)).assert().success();
        assert!(compile(&lab, name, "").contains("method"));
    }
}
