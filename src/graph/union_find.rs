//! Disjoint sets of nodes.

use super::Lists;

pub(crate) struct UnionFind {
    parent: Vec<usize>,
}

impl UnionFind {
    pub(crate) fn new(nodes: usize) -> Self {
        Self { parent: (0..nodes).collect() }
    }

    pub(crate) fn find(&mut self, mut node: usize) -> usize {
        while self.parent[node] != node {
            self.parent[node] = self.parent[self.parent[node]];
            node = self.parent[node];
        }
        node
    }

    /// Joins two sets under the root of `a`, and says whether they were apart.
    pub(crate) fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.parent[b] = a;
        a != b
    }

    /// The number of sets, and each node's set. They are numbered in the order of their first nodes.
    pub(crate) fn numbers(&mut self) -> (usize, Vec<usize>) {
        let (mut count, mut numbers) = (0, vec![usize::MAX; self.parent.len()]);
        for node in 0..numbers.len() {
            let root = self.find(node);
            if numbers[root] == usize::MAX {
                (numbers[root], count) = (count, count + 1);
            }
            numbers[node] = numbers[root];
        }
        (count, numbers)
    }

    /// The members of every set.
    pub(crate) fn sets(&mut self) -> Lists<usize> {
        let (count, numbers) = self.numbers();
        Lists::grouped(count, numbers.iter().copied().zip(0..))
    }
}
