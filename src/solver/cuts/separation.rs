//! A round of separation: the families and the user's separators in turn, and the choice of their cuts.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

use super::{FAMILIES, MIN_VIOLATION, Pool, Tier};
use crate::solver::lp::{LpRow, Marks, Model};
use crate::solver::plugin::{LpSolution, Separator};
use crate::solver::problem::{Stats, Task};

struct Source<'a> {
    name: Arc<str>,
    tier: Tier,
    separator: Box<dyn Separator + 'a>,
}

/// One thread's separators.
pub(in crate::solver) struct Separation<'a> {
    sources: Vec<Source<'a>>,
    marks: Marks,
    pub(in crate::solver) pool: &'a Pool,
}

impl<'a> Separation<'a> {
    pub(in crate::solver) fn new(task: Task<'a>, model: &Model<'_>, pool: &'a Pool) -> Self {
        let built_in = FAMILIES.iter().filter_map(|family| {
            let separator = (family.separator)(model, task.settings, task.budget)?;
            Some(Source { name: family.name.into(), tier: family.tier, separator })
        });
        let plugged_in = task.host.separators();
        let plugged_in =
            plugged_in.map(|(name, separator)| Source { name, tier: Tier::Plugin, separator });
        Self { sources: built_in.chain(plugged_in).collect(), marks: Marks::new(model), pool }
    }

    /// Violated cuts, of the tiers up to `last`. If there are none, an integer solution is a tour
    /// that no constraint vetoes.
    pub(in crate::solver) fn separate(
        &mut self,
        lp: LpSolution<'_>,
        mut last: Tier,
        stats: &mut Stats,
    ) -> Vec<Arc<LpRow>> {
        let (support, marks, stops) = (lp.support, &mut self.marks, lp.model.problem.stops());
        let clearly = lp.settings.cuts.min_violation;
        let mut seen = HashSet::new();
        let mut cuts = lp.host.enforce(lp, self.pool, marks);
        cuts.retain(|row| seen.insert(row.key));
        let (mut violations, mut ranked): (Vec<_>, Vec<_>) =
            self.pool.violated(support, marks).into_iter().unzip();
        let mut has_cuts = false;
        for Source { name, tier, separator } in &self.sources {
            if *tier > last || lp.budget.is_spent() {
                continue;
            }
            let since = Instant::now();
            let found = separator.separate(&LpSolution { ranked: &ranked, has_cuts, ..lp });
            let found = lp.host.rows_of(name, found, lp);
            has_cuts |= !found.is_empty();
            if *tier == Tier::Connectivity && found.len() > 5 + stops / 20 {
                last = Tier::Basic;
            }
            let is_fine = matches!(tier, Tier::Fine | Tier::Clusters);
            let least = if is_fine { clearly } else { MIN_VIOLATION };
            for row in found {
                if *tier >= Tier::Ranked && !is_fine {
                    violations.push(support.violation(&row, marks));
                    ranked.push(row);
                } else if seen.insert(row.key) && support.violation(&row, marks) > least {
                    cuts.push(row);
                }
            }
            stats.time_separation(name, since);
        }
        let ranked = violations.into_iter().zip(ranked);
        let ranked = ranked.filter(|(violation, row)| *violation > clearly && seen.insert(row.key));
        cuts.extend(deepest(ranked, lp.settings.cuts.per_round + stops / 16));
        cuts.iter().filter_map(|cut| cut.family.as_ref()).for_each(|it| stats.count_cuts(it, 1));
        cuts
    }
}

/// The cuts that are most violated for their size.
fn deepest(
    cuts: impl Iterator<Item = (f64, Arc<LpRow>)>,
    most: usize,
) -> impl Iterator<Item = Arc<LpRow>> {
    let depth = |(violation, row): (f64, Arc<LpRow>)| (violation / (row.size() as f64).sqrt(), row);
    let mut cuts: Vec<_> = cuts.map(depth).collect();
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
    cuts.into_iter().take(most).map(|(_, row)| row)
}
