//! Tables in LaTeX that fit the text width of `article`. They need no package but `booktabs`, and
//! `longtable` if they are longer than a page.

mod text;

use super::tables::{Align, TextTable};

/// In points, with some to spare, since the widths of letters are estimates.
const TEXT_WIDTH: f64 = 340.0;
/// The least and the most space between two columns.
const GAP: f64 = 5.0;
const WIDEST_GAP: f64 = 12.0;
/// A longer table would not fit on one page.
const MAX_PAGE_LINES: f64 = 54.0;
/// Columns that a paper can do without.
const LEFT_OUT: [&str; 1] = ["with start-up"];

/// A table as it is set.
struct Setting<'a> {
    table: &'a TextTable,
    /// The columns that are not in the heading of a group, each with its width.
    widths: Vec<(usize, f64)>,
}

pub(super) fn file(tables: &[TextTable]) -> String {
    let settings: Vec<_> = tables.iter().map(Setting::new).collect();
    let is_long = settings.iter().map(Setting::lines).sum::<f64>() > MAX_PAGE_LINES;
    let body: Vec<_> = settings.iter().map(|setting| setting.environment(is_long)).collect();
    let body = body.join("\\par\\bigskip\n");
    format!(
        "% Needs \\usepackage{{booktabs{}}}\n{}\\begingroup\\footnotesize\n{body}\\endgroup\n",
        if is_long { ",longtable" } else { "" },
        text::definitions_for(&body),
    )
}

impl<'a> Setting<'a> {
    fn new(table: &'a TextTable) -> Self {
        let is_kept = |&at: &usize| !LEFT_OUT.contains(&table.columns[at].0.as_str());
        let kept: Vec<_> = (table.group_columns()..table.columns.len()).filter(is_kept).collect();
        let widths = kept.iter().copied().zip(fitted_widths(table, &kept)).collect();
        Self { table, widths }
    }

    fn gap(&self) -> f64 {
        let spare = TEXT_WIDTH - self.widths.iter().map(|&(_, width)| width).sum::<f64>();
        (spare / (self.widths.len() - 1) as f64).floor().clamp(GAP, WIDEST_GAP)
    }

    fn width(&self) -> f64 {
        self.widths.iter().map(|&(_, width)| width + self.gap()).sum::<f64>() - self.gap()
    }

    /// About how many lines it takes.
    fn lines(&self) -> f64 {
        let of_row = |cells: &Vec<String>| {
            let wrapped =
                self.widths.iter().map(|&(at, room)| (text::width(&cells[at]) / room).ceil());
            wrapped.fold(1.0, f64::max)
        };
        let headings = self.table.headings().iter().flatten().count() as f64;
        self.table.cells().map(of_row).sum::<f64>() + 1.5 * headings + 4.0
    }

    fn environment(&self, is_long: bool) -> String {
        let letter = |&(at, _): &(usize, f64)| if self.is_left(at) { 'l' } else { 'r' };
        let columns: String = self.widths.iter().map(letter).collect();
        let (start, name, repeat) =
            if is_long { ("", "longtable", "\\endhead\n") } else { ("\\noindent", "tabular", "") };
        let mut body = String::new();
        for (cells, heading) in self.table.cells().zip(self.table.headings()) {
            if let Some(heading) = heading {
                let space = if body.is_empty() { "" } else { "\\addlinespace\n" };
                // The star keeps a heading on the page of its first row.
                body += &format!("{space}{} \\\\*\n", self.across("\\itshape ", &heading));
            }
            body += &self.row(cells, 't');
        }
        let notes = self.table.notes.iter().map(|note| self.across("", note) + " \\\\\n");
        format!(
            "\\setlength{{\\tabcolsep}}{{{}pt}}%\n{start}\\begin{{{name}}}{{@{{}}{columns}@{{}}}}\n\\toprule\n{}\\midrule\n{repeat}\
             {body}\\bottomrule\n{}\\end{{{name}}}%\n",
            self.gap() / 2.0,
            self.row(&self.table.header(), 'b'),
            notes.collect::<String>()
        )
    }

    fn is_left(&self, column: usize) -> bool {
        self.table.columns[column].1 == Align::Left
    }

    /// A cell that spans all columns.
    fn across(&self, font: &str, words: &str) -> String {
        let cell = text::boxed(words, self.width(), 't', Align::Left);
        format!("\\multicolumn{{{}}}{{@{{}}l@{{}}}}{{{font}{cell}}}", self.widths.len())
    }

    /// `edge` says which line of a wrapped cell stands level with the row.
    fn row(&self, cells: &[String], edge: char) -> String {
        let cell = |&(at, room): &(usize, f64)| {
            text::boxed(&cells[at], room, edge, self.table.columns[at].1)
        };
        self.widths.iter().map(cell).collect::<Vec<_>>().join(" & ") + " \\\\\n"
    }
}

/// Narrows the widest columns until all fit: first between words, then within the words of text
/// and headers, and last within figures.
fn fitted_widths(table: &TextTable, columns: &[usize]) -> Vec<f64> {
    const LEAST: f64 = 15.0;
    const LONGEST_WORD: f64 = 60.0;
    let widest = |texts: &mut dyn Iterator<Item = &str>| texts.map(text::width).fold(0.0, f64::max);
    let stages = |&at: &usize| {
        let ((name, align), cells) = (&table.columns[at], || table.cells().map(|it| &*it[at]));
        let header = widest(&mut name.split_inclusive('-').flat_map(|it| it.split(' ')));
        let word = widest(&mut cells().flat_map(text::words));
        let unbroken = if *align == Align::Right { word } else { word.min(LONGEST_WORD) };
        let figure = if *align == Align::Right { word } else { unbroken.min(2.0 * LEAST) };
        [widest(&mut cells()).max(header), unbroken.max(header), figure.max(LEAST), LEAST]
    };
    let stages: Vec<_> = columns.iter().map(stages).collect();
    let room = TEXT_WIDTH - GAP * (columns.len() - 1) as f64;
    let capped = |(stage, cap): (usize, u32)| -> Vec<f64> {
        let width = |it: &[f64; 4]| f64::from(cap).max(it[stage + 1]).min(it[stage]).ceil();
        stages.iter().map(width).collect()
    };
    let tries = (0..3).flat_map(|stage| (0..=TEXT_WIDTH as u32).rev().map(move |cap| (stage, cap)));
    let fitting = tries.map(capped).find(|widths| widths.iter().sum::<f64>() <= room);
    fitting.unwrap_or_else(|| capped((2, 0)))
}
