//! Sparse Gaussian elimination of a basis: singletons first, and then the rule of Markowitz (1957)
//! with threshold pivoting, as in Suhl and Suhl (1990).

use super::kernels::Step;
use crate::solver::lp::matrix::Matrix;

/// A pivot is at least this share of the largest entry in its column.
const THRESHOLD: f64 = 0.1;
const LEAST_PIVOT: f64 = 1e-9;
/// An entry that falls below this has cancelled out.
const ZERO: f64 = 1e-12;
/// So many rows and columns are searched for a pivot.
const SEARCHED: usize = 2;
const NONE: u32 = u32::MAX;

/// The working memory of a factorisation, and its result.
#[derive(Default)]
pub(super) struct Elimination {
    /// For each row, the variable that it is the pivot row of, and the inverse of that pivot.
    pub(super) heads: Vec<u32>,
    pub(super) scales: Vec<f64>,
    /// The steps that make the basis diagonal: those of L, and then those of U.
    pub(super) steps: Vec<Step>,
    /// The rows whose slack is basic, and the sources and factors of the steps to each. Those steps
    /// come after all others.
    pub(super) slacks: Vec<u32>,
    pub(super) slack_rows: Matrix,
    /// The entries of U in the order of their rows. Their sources are still columns.
    upper: Vec<Step>,
    /// For each column, its entries in rows that have no pivot yet. It is 0 unless it awaits one.
    counts: Vec<u32>,
    row_counts: Vec<u32>,
    row_of: Vec<u32>,
    queue: Vec<u32>,
    nucleus: Nucleus,
}

impl Elimination {
    /// Variables are the columns and then a slack for each row, whose column is minus a unit
    /// vector. Dependent columns are left out, and slacks fill the rows that remain.
    pub(super) fn run(
        &mut self,
        rows: &Matrix,
        columns: &Matrix,
        is_basic: impl Fn(usize) -> bool,
    ) {
        let (height, width) = (rows.lines(), columns.lines());
        refill(&mut self.heads, height, NONE);
        refill(&mut self.scales, height, -1.0);
        refill(&mut self.row_of, width, NONE);
        self.steps.clear();
        self.upper.clear();
        refill(&mut self.counts, width, 0);
        for row in 0..height {
            if is_basic(width + row) {
                self.heads[row] = (width + row) as u32;
            } else {
                rows.line(row).for_each(|(column, _)| self.counts[column] += 1);
            }
        }
        self.counts.iter_mut().zip(0..).for_each(|(count, at)| *count *= u32::from(is_basic(at)));
        self.queue.clear();
        self.queue.extend((0..width as u32).filter(|&column| self.counts[column as usize] == 1));
        self.take_column_singletons(rows, columns);
        self.take_row_singletons(rows, columns);
        self.eliminate_nucleus(columns);
        self.scales.iter_mut().for_each(|pivot| *pivot = pivot.recip());
        for &Step { source, target, factor } in self.upper.iter().rev() {
            let source = self.row_of[source as usize];
            if source != NONE {
                let factor = factor * self.scales[source as usize];
                self.steps.push(Step { source, target, factor });
            }
        }
        self.list_slack_rows(rows, width);
    }

    /// A row that was left without a pivot gets its slack too.
    fn list_slack_rows(&mut self, rows: &Matrix, width: usize) {
        self.slacks.clear();
        self.slack_rows.clear();
        for (row, head) in self.heads.iter_mut().enumerate() {
            let is_slack = *head == (width + row) as u32;
            *head = if *head == NONE { (width + row) as u32 } else { *head };
            if is_slack {
                self.slack_rows.push_some(rows.line(row).map(|(column, value)| {
                    let source = self.row_of[column] as usize;
                    let scale = self.scales[source.min(self.scales.len() - 1)];
                    (source != NONE as usize, source, value * scale)
                }));
                self.slacks.push(row as u32);
            }
        }
    }

    fn pivot(&mut self, row: usize, column: usize, value: f64) {
        (self.heads[row], self.scales[row]) = (column as u32, value);
        (self.row_of[column], self.counts[column]) = (row as u32, 0);
    }

    /// Moves a row that has its pivot to U.
    fn retire_row(&mut self, rows: &Matrix, row: usize) {
        for (column, factor) in rows.line(row) {
            let count = &mut self.counts[column];
            if *count > 0 {
                *count -= 1;
                self.upper.push(Step { source: column as u32, target: row as u32, factor });
                if *count == 1 {
                    self.queue.push(column as u32);
                }
            }
        }
    }

    fn take_column_singletons(&mut self, rows: &Matrix, columns: &Matrix) {
        while let Some(column) = self.queue.pop().map(|column| column as usize) {
            let entry = columns.line(column).find(|&(row, _)| self.heads[row] == NONE);
            if let Some((row, value)) = entry.filter(|entry| entry.1.abs() > LEAST_PIVOT) {
                self.pivot(row, column, value);
                self.retire_row(rows, row);
            }
        }
    }

    fn take_row_singletons(&mut self, rows: &Matrix, columns: &Matrix) {
        refill(&mut self.row_counts, rows.lines(), 0);
        for column in (0..columns.lines()).filter(|&column| self.counts[column] > 0) {
            columns.line(column).for_each(|(row, _)| self.row_counts[row] += 1);
        }
        let is_single = |&row: &usize| self.row_counts[row] == 1 && self.heads[row] == NONE;
        self.queue.extend((0..rows.lines()).filter(is_single).map(|row| row as u32));
        while let Some(source) = self.queue.pop() {
            let entry = rows.line(source as usize).find(|&(column, _)| self.counts[column] > 0);
            let Some((column, pivot)) = entry.filter(|it| it.1.abs() > LEAST_PIVOT) else {
                continue;
            };
            self.pivot(source as usize, column, pivot);
            for (row, value) in columns.line(column).filter(|&(row, _)| self.heads[row] == NONE) {
                self.steps.push(Step { source, target: row as u32, factor: value / pivot });
                self.row_counts[row] -= 1;
                if self.row_counts[row] == 1 {
                    self.queue.push(row as u32);
                }
            }
        }
    }

    fn eliminate_nucleus(&mut self, columns: &Matrix) {
        let mut nucleus = std::mem::take(&mut self.nucleus);
        let waiting = (0..columns.lines()).filter(|&column| self.counts[column] > 0);
        nucleus.load(columns, waiting, &self.heads);
        while let Some((row, index)) = nucleus.choose() {
            let pivot = nucleus.eliminate(row, index, &mut self.steps, &mut self.upper);
            self.pivot(row, nucleus.names[index] as usize, pivot);
        }
        self.nucleus = nucleus;
    }
}

fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}

/// What the singletons leave. Its columns have numbers of their own.
#[derive(Default)]
struct Nucleus {
    names: Vec<u32>,
    /// The rows and values of each column, and the columns of each row.
    columns: Vec<Vec<(u32, f64)>>,
    rows: Vec<Vec<u32>>,
    columns_by_count: Buckets,
    rows_by_count: Buckets,
    /// The pivot's column, spread out, and which of its rows the current column has.
    factors: Vec<f64>,
    is_met: Vec<bool>,
    columns_left: usize,
}

impl Nucleus {
    fn load(&mut self, matrix: &Matrix, waiting: impl Iterator<Item = usize>, heads: &[u32]) {
        self.names.clear();
        self.names.extend(waiting.map(|column| column as u32));
        let (height, width) = (heads.len(), self.names.len());
        self.columns.resize_with(self.columns.len().max(width), Vec::new);
        self.rows.resize_with(self.rows.len().max(height), Vec::new);
        self.rows.iter_mut().for_each(Vec::clear);
        self.columns_by_count.reset(width, height);
        self.rows_by_count.reset(height, width);
        for (index, (&name, column)) in self.names.iter().zip(&mut self.columns).enumerate() {
            column.clear();
            for (row, value) in matrix.line(name as usize).filter(|&(row, _)| heads[row] == NONE) {
                column.push((row as u32, value));
                self.rows[row].push(index as u32);
            }
            self.columns_by_count.set(index, column.len());
        }
        (0..height).for_each(|row| self.rows_by_count.set(row, self.rows[row].len()));
        refill(&mut self.factors, height, 0.0);
        refill(&mut self.is_met, height, false);
        self.columns_left = width;
    }

    /// The row and the column of a pivot that makes little fill.
    fn choose(&self) -> Option<(usize, usize)> {
        let (mut best, mut least, mut searched) = (None, usize::MAX, 0);
        let floor = |column: &[(u32, f64)]| {
            let largest = column
                .iter()
                .fold(0.0, |most, it| if it.1.abs() > most { it.1.abs() } else { most });
            (THRESHOLD * largest).max(LEAST_PIVOT)
        };
        let longest = self.columns_by_count.first.len().max(self.rows_by_count.first.len());
        for count in (1..longest).take_while(|_| self.columns_left > 0) {
            // No pivot that is still to be searched makes less fill.
            let is_done = |least, searched| {
                least <= (count - 1) * (count - 1) || (searched >= SEARCHED && least < usize::MAX)
            };
            for index in self.columns_by_count.members(count) {
                let floor = floor(&self.columns[index]);
                for &(row, value) in &self.columns[index] {
                    let fill = (count - 1) * (self.rows[row as usize].len() - 1);
                    if fill < least && value.abs() >= floor {
                        (best, least) = (Some((row as usize, index)), fill);
                    }
                }
                searched += 1;
                if is_done(least, searched) {
                    return best;
                }
            }
            for row in self.rows_by_count.members(count) {
                for &index in &self.rows[row] {
                    let column = &self.columns[index as usize];
                    let fill = (count - 1) * (column.len() - 1);
                    let is_large =
                        |it: &(u32, f64)| it.0 == row as u32 && it.1.abs() >= floor(column);
                    if fill < least && column.iter().any(is_large) {
                        (best, least) = (Some((row, index as usize)), fill);
                    }
                }
                searched += 1;
                if is_done(least, searched) {
                    return best;
                }
            }
        }
        best
    }

    /// Returns the pivot.
    fn eliminate(
        &mut self,
        row: usize,
        index: usize,
        lower: &mut Vec<Step>,
        upper: &mut Vec<Step>,
    ) -> f64 {
        let take = |column: &mut Vec<(u32, f64)>| {
            let at = column.iter().position(|entry| entry.0 == row as u32);
            column.swap_remove(at.expect("rows and columns agree")).1
        };
        let forget = |row: &mut Vec<u32>, index: u32| {
            row.swap_remove(
                row.iter().position(|&it| it == index).expect("rows and columns agree"),
            );
        };
        let (pivot, first) = (take(&mut self.columns[index]), lower.len());
        for &(target, value) in &self.columns[index] {
            lower.push(Step { source: row as u32, target, factor: value / pivot });
            self.factors[target as usize] = value / pivot;
            forget(&mut self.rows[target as usize], index as u32);
        }
        let (steps, others) = (&lower[first..], std::mem::take(&mut self.rows[row]));
        for &other in others.iter().filter(|&&other| other != index as u32) {
            let column = &mut self.columns[other as usize];
            let entry = take(column);
            upper.push(Step {
                source: self.names[other as usize],
                target: row as u32,
                factor: entry,
            });
            steps.iter().for_each(|step| self.is_met[step.target as usize] = false);
            let mut has_cancelled = false;
            for (target, value) in column.iter_mut() {
                *value -= self.factors[*target as usize] * entry;
                self.is_met[*target as usize] = true;
                has_cancelled |= value.abs() < ZERO;
            }
            if has_cancelled {
                for (target, _) in column.extract_if(.., |entry| entry.1.abs() < ZERO) {
                    forget(&mut self.rows[target as usize], other);
                    self.rows_by_count.set(target as usize, self.rows[target as usize].len());
                }
            }
            for step in steps.iter().filter(|step| !self.is_met[step.target as usize]) {
                column.push((step.target, -step.factor * entry));
                self.rows[step.target as usize].push(other);
            }
            self.columns_by_count.set(other as usize, column.len());
        }
        self.rows[row] = others;
        for target in steps.iter().map(|step| step.target as usize) {
            self.factors[target] = 0.0;
            self.rows_by_count.set(target, self.rows[target].len());
        }
        self.rows_by_count.set(row, 0);
        self.columns_by_count.set(index, 0);
        self.columns_left -= 1;
        pivot
    }
}

/// Items in a doubly linked list for each count. Those with the count 0 are in none.
#[derive(Default)]
struct Buckets {
    first: Vec<u32>,
    /// For each item: its count, the one before it and the one after.
    links: Vec<[u32; 3]>,
}

impl Buckets {
    fn reset(&mut self, items: usize, most: usize) {
        refill(&mut self.first, most + 1, NONE);
        refill(&mut self.links, items, [0, NONE, NONE]);
    }

    #[inline]
    fn set(&mut self, item: usize, count: usize) {
        let [old, before, after] = self.links[item];
        if old as usize == count {
            return;
        } else if old > 0 {
            *self
                .links
                .get_mut(before as usize)
                .map_or(&mut self.first[old as usize], |it| &mut it[2]) = after;
            self.links.get_mut(after as usize).into_iter().for_each(|link| link[1] = before);
        }
        let after =
            if count > 0 { std::mem::replace(&mut self.first[count], item as u32) } else { NONE };
        self.links[item] = [count as u32, NONE, after];
        self.links.get_mut(after as usize).into_iter().for_each(|link| link[1] = item as u32);
    }

    fn members(&self, count: usize) -> impl Iterator<Item = usize> {
        let item = |item: u32| (item != NONE).then_some(item as usize);
        let first = self.first.get(count).copied().and_then(item);
        std::iter::successors(first, move |&at| item(self.links[at][2]))
    }
}
