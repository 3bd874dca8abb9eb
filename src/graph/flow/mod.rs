//! Minimum cuts of an undirected graph, by Dinic's blocking flows. A flow here is small and seldom
//! goes far, so a search touches only what it reaches.

mod preflow;

const SATURATED: f64 = 1e-9;
const UNSEEN: u32 = u32::MAX;

#[derive(Clone, Copy, Default)]
struct Arc {
    head: u32,
    /// The other way along the same edge.
    back: u32,
    residual: f64,
}

/// The nodes on one side of a cut, with a terminal among them and one beyond.
pub(crate) struct LightCut {
    pub(crate) side: Vec<usize>,
    pub(crate) inside: usize,
    pub(crate) outside: usize,
}

pub(crate) struct Network {
    /// The arcs that leave a node are those from its start to the next node's.
    starts: Vec<u32>,
    arcs: Vec<Arc>,
    capacity: Vec<f64>,
    /// The distance of each node from the source, in the last search.
    level: Vec<u32>,
    /// Room for the arcs of one path.
    path: Vec<usize>,
}

impl Network {
    pub(crate) fn new(nodes: usize, edges: impl IntoIterator<Item = (usize, usize, f64)>) -> Self {
        let edges: Vec<_> = edges.into_iter().filter(|(a, b, _)| a != b).collect();
        let mut starts = vec![0; nodes + 1];
        edges.iter().flat_map(|&(a, b, _)| [a, b]).for_each(|node| starts[node] += 1);
        (1..=nodes).for_each(|node| starts[node] += starts[node - 1]);
        let mut arcs = vec![Arc::default(); 2 * edges.len()];
        for &(a, b, residual) in &edges {
            (starts[a], starts[b]) = (starts[a] - 1, starts[b] - 1);
            arcs[starts[a] as usize] = Arc { head: b as u32, back: starts[b], residual };
            arcs[starts[b] as usize] = Arc { head: a as u32, back: starts[a], residual };
        }
        let capacity = arcs.iter().map(|arc| arc.residual).collect();
        Self { starts, arcs, capacity, level: vec![UNSEEN; nodes], path: Vec::new() }
    }

    /// If a cut lighter than `limit` separates `source` from the sinks: the weight of the
    /// lightest, and the smallest side of such a cut that holds the source.
    pub(crate) fn cut_below(
        &mut self,
        source: usize,
        is_sink: impl Fn(usize) -> bool,
        limit: f64,
    ) -> Option<(f64, Vec<usize>)> {
        self.clear();
        self.augment(source, is_sink, limit, &mut Default::default())
    }

    /// Cuts lighter than `limit` between terminals of one connected part. If there is any, the
    /// lightest is among them.
    ///
    /// Each terminal is cut from all those before it, in depth-first order. As in Hao and Orlin's
    /// algorithm (1994), the flow of one cut stays for the next, which then has little to reroute.
    pub(crate) fn light_cuts(
        &mut self,
        is_terminal: impl Fn(usize) -> bool,
        limit: f64,
        is_stopped: impl Fn() -> bool,
    ) -> Vec<LightCut> {
        self.clear();
        let (nodes, mut cuts, mut lists) = (self.level.len(), Vec::new(), Default::default());
        let (mut is_seen, mut open) = (vec![false; nodes], Vec::new());
        for root in (0..nodes).filter(|&node| is_terminal(node)) {
            open.push(root);
            while let Some(node) = open.pop() {
                if is_seen[node] {
                    continue;
                } else if node % 64 == 63 && is_stopped() {
                    return cuts;
                }
                let is_sink = |other: usize| is_seen[other] && is_terminal(other);
                if node != root
                    && is_terminal(node)
                    && let Some((_, side)) = self.augment(node, is_sink, limit, &mut lists)
                {
                    cuts.push(LightCut { side, inside: node, outside: root });
                }
                is_seen[node] = true;
                open.extend(self.arcs[self.arcs_of(node)].iter().map(|arc| arc.head as usize));
            }
        }
        cuts
    }

    /// [`Network::cut_below`], on top of a flow that begins and ends at sinks.
    fn augment(
        &mut self,
        source: usize,
        is_sink: impl Fn(usize) -> bool,
        limit: f64,
        [seen, sinks]: &mut [Vec<usize>; 2],
    ) -> Option<(f64, Vec<usize>)> {
        let mut flow = 0.0;
        while flow < limit {
            self.search(source, &is_sink, seen, sinks);
            flow += sinks.iter().map(|&sink| self.draw(sink)).sum::<f64>();
            seen.iter().chain(&*sinks).for_each(|&node| self.level[node] = UNSEEN);
            if sinks.is_empty() {
                return Some((flow, seen.clone()));
            }
        }
        None
    }

    /// Takes back the flow of the last cut.
    fn clear(&mut self) {
        self.arcs.iter_mut().zip(&self.capacity).for_each(|(arc, &it)| arc.residual = it);
    }

    fn push(&mut self, arc: usize, amount: f64) {
        let back = self.arcs[arc].back as usize;
        self.arcs[arc].residual -= amount;
        self.arcs[back].residual += amount;
    }

    fn arcs_of(&self, node: usize) -> std::ops::Range<usize> {
        self.starts[node] as usize..self.starts[node + 1] as usize
    }

    /// Gives levels to the nodes that flow can reach, up to a little beyond the nearest sink.
    fn search(
        &mut self,
        source: usize,
        is_sink: impl Fn(usize) -> bool,
        seen: &mut Vec<usize>,
        sinks: &mut Vec<usize>,
    ) {
        seen.clear();
        sinks.clear();
        seen.push(source);
        self.level[source] = 0;
        let (mut next, mut last) = (0, UNSEEN);
        while let Some(&node) = seen.get(next).filter(|&&node| self.level[node] < last) {
            next += 1;
            let level = self.level[node] + 1;
            for arc in &self.arcs[self.arcs_of(node)] {
                let head = arc.head as usize;
                if self.level[head] == UNSEEN && arc.residual > SATURATED {
                    self.level[head] = level;
                    if is_sink(head) {
                        sinks.push(head);
                        last = last.min(level + 1);
                    } else {
                        seen.push(head);
                    }
                }
            }
        }
    }

    /// Brings all that it can from the source to `sink` along rising levels, and says how much.
    fn draw(&mut self, sink: usize) -> f64 {
        let (mut path, mut node, mut total) = (std::mem::take(&mut self.path), sink, 0.0);
        loop {
            if self.level[node] == 0 {
                let amount =
                    path.iter().map(|&arc| self.arcs[arc].residual).fold(f64::INFINITY, f64::min);
                path.drain(..).for_each(|arc| self.push(arc, amount));
                (total, node) = (total + amount, sink);
            }
            let feeds = |arc: &&Arc| {
                self.level[arc.head as usize] == self.level[node] - 1
                    && self.arcs[arc.back as usize].residual > SATURATED
            };
            if let Some(arc) = self.arcs[self.arcs_of(node)].iter().find(feeds) {
                path.push(arc.back as usize);
                node = arc.head as usize;
            } else {
                self.level[node] = UNSEEN;
                let Some(arc) = path.pop() else { break };
                node = self.arcs[arc].head as usize;
            }
        }
        self.path = path;
        total
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::RngExt;

    #[test]
    fn the_cut_is_the_lightest_of_all_subsets() {
        let mut random = crate::solver::problem::seeded(1);
        for _ in 0..300 {
            let mut node = || random.random_range(0..7usize);
            let edges: Vec<_> = (0..12).map(|_| (node(), node(), node() as f64 / 4.0)).collect();
            let weight = |set: usize| -> f64 {
                edges.iter().filter(|(a, b, _)| (set >> a ^ set >> b) & 1 == 1).map(|e| e.2).sum()
            };
            let lightest = (0..32).map(|rest| weight(1 | rest << 2)).fold(f64::MAX, f64::min);
            let mut network = Network::new(7, edges.iter().copied());
            let (found, side) = network.cut_below(0, |node| node == 1, 99.0).unwrap();
            assert_eq!(found, lightest);
            assert_eq!(weight(side.iter().map(|node| 1 << node).sum()), lightest);
            assert!(network.cut_below(0, |node| node == 1, lightest).is_none());
            let (far, far_side) = network.far_cut(&[0], &[1]);
            assert_eq!((far, far_side.len()), (lightest, side.len()));
            assert!(far_side.iter().all(|node| side.contains(node)));
        }
    }

    #[test]
    fn the_lightest_cut_between_any_terminals_is_among_the_light_cuts() {
        let mut random = crate::solver::problem::seeded(2);
        for _ in 0..300 {
            let mut node = || random.random_range(0..8usize);
            let ring = (0..8).map(|a| (a, (a + 1) % 8, 0.25));
            let edges: Vec<_> =
                (0..9).map(|_| (node(), node(), node() as f64 / 4.0)).chain(ring).collect();
            let weight = |set: usize| -> f64 {
                edges.iter().filter(|(a, b, _)| (set >> a ^ set >> b) & 1 == 1).map(|e| e.2).sum()
            };
            // The nodes below 5 are the terminals.
            let separating = (0..256).filter(|set| (1..31).contains(&(set % 32)));
            let lightest = separating.map(weight).fold(f64::MAX, f64::min);
            let mut network = Network::new(8, edges.iter().copied());
            assert!(network.light_cuts(|node| node < 5, lightest, || false).is_empty());
            let cuts = network.light_cuts(|node| node < 5, lightest + 0.1, || false);
            assert!(!cuts.is_empty());
            for LightCut { side, inside, outside } in cuts {
                assert_eq!(weight(side.iter().map(|node| 1 << node).sum()), lightest);
                assert!(side.contains(&inside) && !side.contains(&outside));
            }
        }
    }
}
