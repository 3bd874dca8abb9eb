//! A table as plain text, Markdown, HTML and LaTeX. Whatever is in a cell stays text.

use super::tables::{Align, Table};

/// A longer table would not fit on one page of a paper.
const MAX_PAGE_ROWS: usize = 45;

impl Table {
    fn header(&self) -> Vec<String> {
        self.columns.iter().map(|&(name, _)| name.into()).collect()
    }

    fn alignments<T: Copy>(&self, left: T, right: T) -> impl Iterator<Item = T> {
        self.columns.iter().map(move |&(_, align)| if align == Align::Left { left } else { right })
    }
}

/// Replaces what no document and no terminal may hold.
pub(super) fn printable(text: &str) -> String {
    text.replace(
        |letter: char| letter.is_control() || ('\u{FFFE}'..='\u{FFFF}').contains(&letter),
        " ",
    )
}

pub(super) fn plain(table: &Table) -> String {
    let header = table.header();
    let lines = || std::iter::once(&header).chain(&table.rows);
    let width = |at: usize| lines().map(|cells| cells[at].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..header.len()).map(width).collect();
    let line = |cells: &Vec<String>| {
        let cells = cells.iter().map(|cell| printable(cell));
        let padded =
            cells.zip(&widths).zip(&table.columns).map(|((cell, &width), column)| match column.1 {
                Align::Left => format!("{cell:<width$}  "),
                Align::Right => format!("{cell:>width$}  "),
            });
        padded.collect::<String>().trim_end().to_owned() + "\n"
    };
    lines().map(line).collect()
}

pub(super) fn markdown_text(text: &str) -> String {
    let escape = |letter| match letter {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '~' | '&' | '#' | '$' => {
            format!("\\{letter}")
        }
        _ => letter.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

pub(super) fn markdown(table: &Table) -> String {
    let line = |cells: &Vec<String>| {
        cells.iter().map(|cell| format!("| {} ", markdown_text(cell))).collect::<String>() + "|\n"
    };
    let rule: String = table.alignments("|---", "|--:").collect();
    format!("{}{rule}|\n{}", line(&table.header()), table.rows.iter().map(line).collect::<String>())
}

pub(super) fn html_text(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;").replace('"', "&quot;");
    text.replace('<', "&lt;").replace('>', "&gt;")
}

pub(super) fn html(table: &Table) -> String {
    let line = |tag: &str, cells: &[String]| {
        let cell =
            |(cell, class): (&String, _)| format!("<{tag}{class}>{}</{tag}>", html_text(cell));
        let all: String =
            cells.iter().zip(table.alignments("", " class=\"n\"")).map(cell).collect();
        let class = if cells[0].is_empty() { "" } else { " class=\"first\"" };
        format!("<tr{class}>{all}</tr>\n")
    };
    let body: String = table.rows.iter().map(|cells| line("td", cells)).collect();
    let head = line("th", &table.header());
    format!(
        "<div class=\"wide\"><table>\n<thead>{head}</thead>\n<tbody>\n{body}</tbody></table></div>\n"
    )
}

fn latex_text(text: &str) -> String {
    let escape = |letter| match letter {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{letter}"),
        // At the start of a row, the line break before would take these for its arguments.
        '[' | ']' | '*' => format!("{{{letter}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        _ => letter.to_string(),
    };
    printable(text).chars().map(escape).collect()
}

pub(super) fn latex(table: &Table) -> String {
    let line = |cells: &[String]| {
        cells.iter().map(|cell| latex_text(cell)).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    };
    let (packages, environment, repeat) = match table.rows.len() {
        ..=MAX_PAGE_ROWS => ("booktabs", "tabular", ""),
        _ => ("booktabs,longtable", "longtable", "\\endhead\n"),
    };
    let has_groups = table.rows.iter().any(|cells| cells[0].is_empty());
    let spaced = table.rows.iter().enumerate().map(|(number, cells)| {
        let starts_group = has_groups && number > 0 && !cells[0].is_empty();
        format!("{}{}", if starts_group { "\\addlinespace\n" } else { "" }, line(cells))
    });
    let (head, body) = (line(&table.header()), spaced.collect::<String>());
    let columns: String = table.alignments('l', 'r').collect();
    format!(
        "% Needs \\usepackage{{{packages}}}\n\\begin{{{environment}}}{{{columns}}}\n\\toprule\n\
         {head}\\midrule\n{repeat}{body}\\bottomrule\n\\end{{{environment}}}\n"
    )
}
