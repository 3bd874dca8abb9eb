//! A sparse matrix, stored line by line. A line is a row, or a column in the transpose.

pub(in crate::solver) struct Matrix {
    /// Where each line begins, and where the last one ends.
    pub(super) starts: Vec<u32>,
    pub(super) indices: Vec<u32>,
    pub(super) values: Vec<f64>,
}

impl Default for Matrix {
    fn default() -> Self {
        Self { starts: vec![0], indices: Vec::new(), values: Vec::new() }
    }
}

impl Matrix {
    pub(super) fn lines(&self) -> usize {
        self.starts.len() - 1
    }

    pub(super) fn nonzeros(&self) -> usize {
        self.indices.len()
    }

    #[inline]
    pub(super) fn line(
        &self,
        line: usize,
    ) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone + '_ {
        let range = self.starts[line] as usize..self.starts[line + 1] as usize;
        let entries = self.indices[range.clone()].iter().zip(&self.values[range]);
        entries.map(|(&index, &value)| (index as usize, value))
    }

    pub(super) fn push(&mut self, entries: impl IntoIterator<Item = (usize, f64)>) {
        for (index, value) in entries {
            self.indices.push(index as u32);
            self.values.push(value);
        }
        self.starts.push(self.indices.len() as u32);
    }

    /// The same for those of the entries that are marked. It has no branch to mispredict.
    pub(super) fn push_some(&mut self, entries: impl ExactSizeIterator<Item = (bool, usize, f64)>) {
        let mut end = self.nonzeros();
        self.indices.resize(end + entries.len(), 0);
        self.values.resize(end + entries.len(), 0.0);
        for (is_kept, index, value) in entries {
            (self.indices[end], self.values[end]) = (index as u32, value);
            end += usize::from(is_kept);
        }
        self.starts.push(end as u32);
        self.truncate();
    }

    pub(super) fn clear(&mut self) {
        self.starts.truncate(1);
        self.truncate();
    }

    /// Becomes the transpose of `other`, whose lines have indices below `width`.
    pub(super) fn transpose(&mut self, other: &Self, width: usize) {
        let Self { starts, indices, values } = self;
        starts.clear();
        starts.resize(width + 2, 0);
        other.indices.iter().for_each(|&index| starts[index as usize + 2] += 1);
        (2..starts.len()).for_each(|line| starts[line] += starts[line - 1]);
        indices.resize(other.nonzeros(), 0);
        values.resize(other.nonzeros(), 0.0);
        for line in 0..other.lines() {
            for (index, value) in other.line(line) {
                let at = &mut starts[index + 1];
                (indices[*at as usize], values[*at as usize]) = (line as u32, value);
                *at += 1;
            }
        }
        starts.pop();
    }

    /// Puts the lines of `other` behind its own, with their indices raised by `offset`.
    pub(super) fn widen(&mut self, other: &Self, offset: usize) {
        let (mut end, size) = (self.nonzeros(), self.nonzeros() + other.nonzeros());
        self.indices.resize(size, 0);
        self.values.resize(size, 0.0);
        for line in (0..self.lines()).rev() {
            let (start, shift) = (self.starts[line] as usize, other.starts[line] as usize);
            self.indices.copy_within(start..end, start + shift);
            self.values.copy_within(start..end, start + shift);
            for ((index, value), at) in other.line(line).zip(end + shift..) {
                (self.indices[at], self.values[at]) = ((index + offset) as u32, value);
            }
            self.starts[line + 1] += other.starts[line + 1];
            end = start;
        }
    }

    pub(super) fn delete_lines(&mut self, doomed: &[bool]) {
        let (mut start, mut kept) = (0, 0);
        for (line, &is_doomed) in doomed.iter().enumerate() {
            let end = self.starts[line + 1] as usize;
            if !is_doomed {
                let to = self.starts[kept] as usize;
                self.indices.copy_within(start..end, to);
                self.values.copy_within(start..end, to);
                kept += 1;
                self.starts[kept] = (to + end - start) as u32;
            }
            start = end;
        }
        self.starts.truncate(kept + 1);
        self.truncate();
    }

    /// Gives each index its new number, and drops the entries of those that have none.
    pub(super) fn renumber(&mut self, numbers: &[Option<u32>]) {
        let (mut start, mut kept) = (0, 0);
        for end in &mut self.starts[1..] {
            for at in start..*end as usize {
                let number = numbers[self.indices[at] as usize];
                (self.indices[kept], self.values[kept]) = (number.unwrap_or(0), self.values[at]);
                kept += usize::from(number.is_some());
            }
            start = std::mem::replace(end, kept as u32) as usize;
        }
        self.truncate();
    }

    fn truncate(&mut self) {
        let size = self.starts[self.lines()] as usize;
        self.indices.truncate(size);
        self.values.truncate(size);
    }

    /// Adds to `sum` some lines, each times its entry of `factors`.
    pub(super) fn add_lines(&self, lines: &[u32], factors: &[f64], sum: &mut [f64]) {
        for line in lines.iter().map(|&line| line as usize) {
            let factor = factors[line];
            self.line(line).for_each(|(index, value)| sum[index] += factor * value);
        }
    }
}

/// Removes the items that `doomed` marks, which begins at `first`.
pub(super) fn delete<T>(list: &mut Vec<T>, first: usize, doomed: &[bool]) {
    let mut doomed = std::iter::repeat_n(&false, first).chain(doomed);
    list.retain(|_| doomed.next() != Some(&true));
}
