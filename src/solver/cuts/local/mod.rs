//! Local cuts, after Applegate, Bixby, Chvátal and Cook (2001), which follow no template.
//!
//! The solution is shrunk to a *chunk*: a few sets of stops, and the rest as one more. A tour becomes
//! a closed walk through all of them. If the shrunk solution is no mixture of such walks, an LP finds
//! weights under which it is lighter than every walk, and those are the cut.

mod chunk;
mod packing;
mod row;
mod shrinking;
mod walks;

use std::cell::RefCell;

use rand::seq::SliceRandom;
use rustc_hash::FxHashSet;

use super::{Family, Tier, Translation};
use crate::solver::lp::{LpRow, NodeWeights};
use crate::solver::parameters::parameters;
use crate::solver::plugin::{self, LpSolution, Row, Separator};
use chunk::Chunk;
use packing::Packing;
use row::{read, write};
use shrinking::Shrunk;
use walks::Walks;

pub(in crate::solver) const FAMILY: Family = Family {
    name: "local",
    tier: Tier::Local,
    separator: |model, settings, _| {
        let applies = settings.cuts.has_locals() && !model.problem.has_optional_stops();
        applies.then(|| Box::new(Locals::default()) as _)
    },
    translation: Some(Translation { write, read }),
};

parameters!(Parameters {
    /// The most sets in a chunk, beside the rest. Each one more doubles the time of a cut
    sets: usize = 10, 3..=12;
    /// A round tries this many chunks, and one more for every 20 stops
    chunks: usize = 10, 1..=100000;
});

/// A chunk whose walks can make up this much of the solution has no cut that is worth a row.
const NEARLY_ALL: f64 = 0.98;
/// The most chunks without a cut that are remembered.
const MEMORY: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Locals {
    /// The keys of chunks that had no cut. Most of a solution is as it was in the last round.
    barren: RefCell<FxHashSet<u64>>,
}

impl Separator for Locals {
    fn separate(&self, lp: &LpSolution<'_>) -> plugin::Result<Vec<Row>> {
        Ok(Row::all_built(
            self.search(lp, lp.settings.local.chunks + lp.model.problem.stops() / 20),
        ))
    }
}

impl Locals {
    /// Tries some chunks around random centres, at each of a few degrees of shrinking.
    pub(super) fn search(&self, lp: &LpSolution<'_>, chunks: usize) -> Vec<LpRow> {
        const DEGREES: usize = 3;
        /// A set is no centre once it has been in so many chunks.
        const MOST_USES: usize = 3;
        let &LpSolution { model, support: solution, settings, budget, .. } = lp;
        let (random, barren) = (&mut *lp.random.borrow_mut(), &mut *self.barren.borrow_mut());
        if barren.len() > MEMORY {
            barren.clear();
        }
        let (mut left, mut table) = (chunks, Vec::new());
        let mut rows = Vec::new();
        for degree in 0..DEGREES {
            let shrunk = Shrunk::new(model, solution, degree, random);
            let (mut centres, mut uses) = (shrunk.centres(), vec![0; model.problem.stops()]);
            centres.shuffle(random);
            let later = left - left / (DEGREES - degree);
            for centre in centres {
                if left == later || budget.is_spent() {
                    break;
                } else if uses[centre] >= MOST_USES {
                    continue;
                }
                let sets = shrunk.grow(centre, settings.local.sets, random);
                let chunk = (sets.len() > 2).then(|| Chunk::new(model, solution, &shrunk, &sets));
                let mut row = None;
                if let Some(chunk) = chunk.filter(|chunk| !barren.contains(&chunk.key())) {
                    left -= 1;
                    row = cut(&chunk, &mut table).map(|it| chunk.row(model, &it.0, it.1));
                    barren.extend(row.is_none().then(|| chunk.key()));
                }
                sets.iter().for_each(|&set| uses[set] += if row.is_some() { MOST_USES } else { 1 });
                rows.extend(row);
            }
        }
        rows
    }
}

/// Whole weights for a chunk's variables, with the weight of its lightest walk, which is above the solution's.
fn cut(chunk: &Chunk, table: &mut Vec<i16>) -> Option<(Vec<i32>, i32)> {
    /// The walks are sought under the LP's duals times this, as they take 16 bits.
    const SCALE: f64 = 8_000.0;
    const MOST_SEARCHES: usize = 150;
    let mut packing = Packing::new(&chunk.values, chunk.tight_walks());
    for _ in 0..MOST_SEARCHES {
        packing.solve(NEARLY_ALL)?;
        let weights = packing.duals.iter().map(|dual| (dual.min(1.5) * SCALE) as i32 + 1);
        if !packing.offer(Walks::new(chunk, &weights.collect::<Vec<_>>()).lightest(table).1) {
            break;
        }
    }
    let weights = whole_multiple(&packing.duals)?;
    let (least, _) = Walks::new(chunk, &weights).lightest(table);
    let own: f64 = weights.iter().zip(&chunk.values).map(|(&a, x)| f64::from(a) * x).sum();
    (own < NEARLY_ALL * f64::from(least) && least <= NodeWeights::MAX).then_some((weights, least))
}

/// The least multiple of some fractions that is whole, if it is small.
fn whole_multiple(fractions: &[f64]) -> Option<Vec<i32>> {
    const LARGEST: i32 = 200;
    let times =
        |factor: i32| fractions.iter().map(move |it| it.clamp(0.0, 1.0) * f64::from(factor));
    let factor = (1..=LARGEST).find(|&it| times(it).all(|it| (it - it.round()).abs() < 1e-3))?;
    Some(times(factor).map(|it| it.round() as i32).collect())
}
