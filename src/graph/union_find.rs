//! Disjoint sets of nodes.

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

    /// The members of every set.
    pub(crate) fn sets(&mut self) -> Vec<Vec<usize>> {
        let mut sets = vec![Vec::new(); self.parent.len()];
        for node in 0..self.parent.len() {
            sets[self.find(node)].push(node);
        }
        sets.retain(|set| !set.is_empty());
        sets
    }
}
