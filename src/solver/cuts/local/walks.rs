//! The lightest closed walk through all sets of a chunk, by Held and Karp's dynamic program over
//! the shortest ways between nodes. A walk may pass a set more than once.

use fearless_simd::{Level, dispatch};

use super::chunk::{Chunk, MAX_NODES, Walk};

/// No way is heavier. Twice this fits 16 bits.
pub(super) const FAR: i16 = 16_000;

type Square<T> = Vec<[T; MAX_NODES]>;

/// How the lightest way from one arrival to another begins.
#[derive(Clone, Copy)]
struct Move {
    switch: Option<u16>,
    edge: u16,
    arrival: u8,
}

pub(super) struct Walks<'a> {
    chunk: &'a Chunk,
    /// The weight of the lightest way from arriving at one node to arriving at another.
    pub(super) ways: Square<i16>,
    /// For each node, the moves from arriving there, with their weights.
    moves: Vec<Vec<(Move, i16)>>,
}

impl<'a> Walks<'a> {
    /// `weights` are those of the chunk's variables.
    pub(super) fn new(chunk: &'a Chunk, weights: &[i32]) -> Self {
        let count = chunk.nodes.len();
        let (mut ways, mut moves) = (vec![[FAR; MAX_NODES]; count], vec![Vec::new(); count]);
        for (edge, &[a, b]) in chunk.edges.iter().enumerate() {
            for [from, to] in [[a, b], [b, a]] {
                let near = from.saturating_sub(3)..count.min(from + 4);
                for node in near.filter(|&it| chunk.nodes[it].set == chunk.nodes[from].set) {
                    let switch = chunk.switch(node, from);
                    let weight =
                        (weights[edge] + switch.map_or(0, |it| weights[it])).min(FAR.into()) as i16;
                    let (switch, edge) = (switch.map(|it| it as u16), edge as u16);
                    moves[node].push((Move { switch, edge, arrival: to as u8 }, weight));
                    ways[node][to] = ways[node][to].min(weight);
                }
            }
        }
        for via in 0..count {
            let onward = ways[via];
            for row in &mut ways {
                *row = lighter(*row, row[via], &onward);
            }
        }
        Self { chunk, ways, moves }
    }

    /// The weight of the lightest walk, and that walk if no weight is 0. `table` is only memory.
    pub(super) fn lightest(&self, table: &mut Vec<i16>) -> (i32, Walk) {
        let nodes = &self.chunk.nodes;
        let width = match nodes.len() {
            ..=16 => dispatch!(Level::new(), _ => self.fill::<16>(table)),
            17..=32 => dispatch!(Level::new(), _ => self.fill::<32>(table)),
            _ => dispatch!(Level::new(), _ => self.fill::<MAX_NODES>(table)),
        };
        let reached = |sets: usize, node: usize| table[sets * width + node];
        let (mut sets, mut to, mut walk) = ((1 << self.chunk.sets()) - 1, 0, Vec::new());
        let weight = reached(sets, 0);
        loop {
            let last = (1..nodes.len()).filter(|&node| sets >> nodes[node].set & 1 == 1);
            let before = |node: usize| sets ^ 1 << nodes[node].set;
            let from = last.min_by_key(|&node| reached(before(node), node) + self.ways[node][to]);
            self.spell(from.unwrap_or(0), to, &mut walk);
            let Some(from) = from else { return (weight.into(), walk) };
            (sets, to) = (before(from), from);
        }
    }

    /// For each subset of the sets and each node: the lightest walk from the rest that passes those
    /// sets and then arrives at that node. Returns the width of the table.
    #[inline(always)]
    fn fill<const WIDTH: usize>(&self, table: &mut Vec<i16>) -> usize {
        table.resize(WIDTH << self.chunk.sets(), 0);
        let (table, _) = table.as_chunks_mut::<WIDTH>();
        let ways: Vec<[i16; WIDTH]> =
            self.ways.iter().map(|row| std::array::from_fn(|it| row[it])).collect();
        let mut nodes_of = vec![0_u64; self.chunk.sets() + 1];
        self.chunk.nodes.iter().enumerate().for_each(|(at, node)| nodes_of[node.set] |= 1 << at);
        table[0] = ways[0];
        for sets in 1..table.len() {
            let mut best = [FAR; WIDTH];
            for set in bits(sets as u64) {
                for node in bits(nodes_of[set]) {
                    best = lighter(best, table[sets ^ 1 << set][node], &ways[node]);
                }
            }
            table[sets] = best;
        }
        WIDTH
    }

    /// Appends the variables along the lightest way between two arrivals.
    fn spell(&self, mut from: usize, to: usize, walk: &mut Walk) {
        for _ in 0..self.ways.len() {
            let total = |&&(next, weight): &&(Move, i16)| {
                let arrival = usize::from(next.arrival);
                weight + if arrival == to { 0 } else { self.ways[arrival][to] }
            };
            let Some(&(next, _)) = self.moves[from].iter().min_by_key(total) else { return };
            walk.extend(next.switch.into_iter().chain([next.edge]));
            from = next.arrival.into();
            if from == to {
                return;
            }
        }
    }
}

/// The lesser of each weight and of `before` plus the one beside it.
#[inline(always)]
fn lighter<const WIDTH: usize>(
    best: [i16; WIDTH],
    before: i16,
    onward: &[i16; WIDTH],
) -> [i16; WIDTH] {
    std::array::from_fn(|at| best[at].min(before.wrapping_add(onward[at])))
}

#[inline(always)]
fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}
