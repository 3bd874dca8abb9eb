//! Many short lists in one allocation, such as the edges at each node of a graph.

use std::ops::{Index, Range};

#[derive(Clone)]
pub(crate) struct Lists<T> {
    /// Where each list begins, and where the last one ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy + Default> Lists<T> {
    /// `count` lists. Each entry is the number of a list and an item for it. Items keep their order.
    pub(crate) fn grouped(count: usize, entries: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 2];
        entries.clone().for_each(|(list, _)| starts[list + 2] += 1);
        (2..starts.len()).for_each(|list| starts[list] += starts[list - 1]);
        let mut items = vec![T::default(); starts[count + 1] as usize];
        entries.for_each(|(list, item)| {
            items[starts[list + 1] as usize] = item;
            starts[list + 1] += 1;
        });
        starts.pop();
        Self { starts, items }
    }
}

impl<T> Lists<T> {
    /// The number of lists.
    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[T]> + Clone {
        (0..self.len()).map(|list| &self[list])
    }

    /// Where a list lies among [`Lists::into_items`].
    #[inline]
    pub(crate) fn range(&self, list: usize) -> Range<usize> {
        self.starts[list] as usize..self.starts[list + 1] as usize
    }

    /// All lists, one after another.
    pub(crate) fn into_items(self) -> Vec<T> {
        self.items
    }
}

impl<T> Index<usize> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: usize) -> &[T] {
        &self.items[self.range(list)]
    }
}
