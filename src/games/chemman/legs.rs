//! The legs between coins, from one search over tiles for each coin.
//!
//! Any turn costs 1, so the four headings on a tile differ by at most 1 and the tile is settled
//! once for all of them. A label also carries the set of departure headings that attain its cost;
//! the others cost exactly 1 more. So one search serves all 16 pairs of headings.

use super::Maze;
use super::rules::{CLIMB, STEP, TURN};
use crate::problem::{Cost, DEPOT, Leg, LegsFrom, Port, Stop};

/// A cost above four bits that hold a set of departure headings.
type Label = u32;

const UNREACHED: u32 = 1 << 27;
/// A power of two above the dearest turn and move.
const BUCKETS: usize = 16;
const _: () = assert!(STEP == 1 && TURN == 1 && CLIMB + TURN < BUCKETS as Cost);

/// The cheaper label, or on a tie the union of the two.
#[inline(always)]
fn best(a: Label, b: Label) -> Label {
    if a >> 4 == b >> 4 { a | b } else { a.min(b) }
}

/// A search's memory. Its grid has a margin of one tile that can never be improved.
pub(super) struct Search<'a> {
    maze: &'a Maze,
    width: usize,
    /// For each tile, the headings in which a move is a climb.
    climbs: Vec<u8>,
    /// For each tile and heading, the best arrival by a move.
    labels: Vec<[Label; 4]>,
    /// For each tile, the least cost over its headings.
    least: Vec<u32>,
    buckets: [Vec<u32>; BUCKETS],
}

impl<'a> Search<'a> {
    pub(super) fn new(maze: &'a Maze) -> Self {
        let width = maze.grid.width + 2;
        let tiles = width * (maze.grid.height + 2);
        let mut search = Self {
            maze,
            width,
            climbs: vec![0; tiles],
            labels: vec![[0; 4]; tiles],
            least: vec![0; tiles],
            buckets: Default::default(),
        };
        let mut wall = vec![false; tiles];
        for cell in maze.grid.all(super::WALL) {
            wall[search.tile_of(cell)] = true;
        }
        for tile in width..tiles - width {
            let ahead = search.neighbours(tile);
            search.climbs[tile] = (0..4).map(|k| u8::from(wall[ahead[k]] != wall[tile]) << k).sum();
        }
        search
    }

    fn tile_of(&self, cell: usize) -> usize {
        let tile = self.maze.grid.tile(cell);
        (tile.row + 1) * self.width + tile.column + 1
    }

    #[inline(always)]
    fn neighbours(&self, tile: usize) -> [usize; 4] {
        [tile - self.width, tile + 1, tile + self.width, tile - 1]
    }

    pub(super) fn legs_from(&mut self, from: Stop) -> LegsFrom {
        let stops = &self.maze.stops;
        // The start has one port, in which the Chem-Man heads North.
        let (departures, source) = match from {
            DEPOT => (1, [1, UNREACHED << 4, UNREACHED << 4, UNREACHED << 4]),
            _ => (4, [1, 2, 4, 8]),
        };
        self.run(self.tile_of(stops[from]), source);
        LegsFrom::collect(stops.len(), |to, legs| {
            if to == DEPOT {
                legs.extend((0..departures).map(|leave| Leg::new(leave, 0, 0)));
            } else if to != from {
                self.append_legs(self.tile_of(stops[to]), departures, legs);
            }
        })
    }

    fn run(&mut self, source: usize, labels: [Label; 4]) {
        for row in 1..=self.maze.grid.height {
            let inside = row * self.width + 1..(row + 1) * self.width - 1;
            self.labels[inside.clone()].fill([UNREACHED << 4; 4]);
            self.least[inside].fill(UNREACHED);
        }
        (self.labels[source], self.least[source]) = (labels, 0);
        self.buckets[0].push(source as u32);
        let (mut cost, mut idle) = (0, 0);
        while idle < BUCKETS {
            let mut bucket = std::mem::take(&mut self.buckets[cost as usize % BUCKETS]);
            idle = if bucket.is_empty() { idle + 1 } else { 0 };
            for tile in bucket.drain(..) {
                if self.least[tile as usize] == cost {
                    self.settle(tile as usize, cost);
                }
            }
            self.buckets[cost as usize % BUCKETS] = bucket;
            cost += 1;
        }
    }

    #[inline(always)]
    fn settle(&mut self, tile: usize, cost: u32) {
        let (arrivals, climbs, ahead) =
            (self.labels[tile], self.climbs[tile], self.neighbours(tile));
        let turned = arrivals.into_iter().fold(UNREACHED << 4, best) + (1 << 4);
        let price = |k: usize| if climbs >> k & 1 == 1 { CLIMB as u32 } else { 1 } << 4;
        for k in 0..4 {
            // The tile behind may wait in this same bucket, and its step would tie with a turn.
            let behind = ahead[k ^ 2];
            let late = self.labels[behind][k] + price(k ^ 2);
            let late = if self.least[behind] == cost && cost > 0 { late } else { turned };
            let label = best(best(arrivals[k], turned), late) + price(k);
            let next = ahead[k];
            self.labels[next][k] = best(self.labels[next][k], label);
            if label >> 4 < self.least[next] {
                self.least[next] = label >> 4;
                self.buckets[(label >> 4) as usize % BUCKETS].push(next as u32);
            }
        }
    }

    /// Appends the legs of the least cost m, and those of cost m + 1 that share neither heading
    /// with one of them. Every other leg is no cheaper than one of these plus its turns.
    fn append_legs(&self, tile: usize, departures: Port, legs: &mut Vec<Leg>) {
        let (labels, least) = (self.labels[tile], self.least[tile]);
        let cheapest_departures = labels.into_iter().fold(UNREACHED << 4, best) & 15;
        for leave in 0..departures {
            let allowed = least + u32::from(cheapest_departures >> leave & 1 == 0);
            for (enter, label) in (0..).zip(labels) {
                if label >> 4 == allowed && label >> leave & 1 == 1 {
                    legs.push(Leg::new(leave, enter, allowed.into()));
                }
            }
        }
    }
}
