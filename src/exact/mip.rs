//! The `mip` method: the directed model, solved by HiGHS's own branch-and-bound. HiGHS takes no
//! lazy constraints, so subtour cuts from its integer solutions are added and it starts again.

use std::collections::HashSet;
use std::sync::Arc;

use super::cutting::{Cutter, Effort, Region};
use super::incumbent::Incumbent;
use super::lp::{Ending, Link, MipEvent, Model, Point, Row, UNIT, formulate, price};
use super::separate::{all_switch_cuts, subtour_cuts};
use crate::error::Result;
use crate::heuristics::nearest;
use crate::problem::{Budget, Cost, Outcome, Problem, Reversible, Tour};

/// The model shrinks with the incumbent's cost, so the local search is thorough, both before the
/// LP and along its solution.
const FIRST_KICKS_PER_STOP: usize = 60;
const GUIDED_SEARCHES: usize = 40;
/// How many links HiGHS is given at first. Far more, and it overruns a time limit in its set-up.
const FIRST_LINKS: usize = 8_000;

/// The subtour LP's bound, or `None` if the budget ran out before the LP was solved.
pub(crate) fn subtour_bound(problem: &Problem, budget: &Budget<'_>) -> Result<Option<Cost>> {
    let Some(incumbent) = Incumbent::new(problem, None, 0, budget) else { return Ok(None) };
    let model = Model::new(problem, problem.reversible());
    let mut region = Region::whole(&model, &incumbent)?;
    let point = Cutter::new(&model, &incumbent, budget, 0).cut(
        &mut region,
        Effort::Subtours,
        &mut |_, _| (),
    )?;
    Ok((point.is_some() || region.bound >= incumbent.cost())
        .then(|| region.bound.min(incumbent.cost())))
}

pub(crate) fn mip(problem: &Problem, start: Option<Tour>, budget: &Budget<'_>) -> Result<Outcome> {
    let Some(incumbent) = &Incumbent::new(problem, start, FIRST_KICKS_PER_STOP, budget) else {
        return Ok(nearest(problem).into());
    };
    let model = &Model::new(problem, Reversible::Nowhere);
    let mut cutter = Cutter::new(model, incumbent, budget, 0);
    let mut region = Region::whole(model, incumbent)?;
    let point = cutter.cut(&mut region, Effort::Subtours, &mut |_, bound| {
        budget.report_bound(bound.min(incumbent.cost()))
    })?;
    let mut rounds =
        Rounds { bound: region.bound, nodes: 0, cuts: Vec::new(), room: FIRST_LINKS, cutter };
    if let Some(point) = point {
        (0..GUIDED_SEARCHES).for_each(|_| rounds.cutter.improver.search(model, &point, budget));
        let multipliers = region.lp.multipliers();
        let mut pricing = price(model, &multipliers, &region.live, Some(incumbent.cost()));
        pricing.cheap.sort_unstable_by_key(|&(link, reduced)| (reduced, link));
        // No tour that uses a link costs less than the LP's value plus the link's reduced cost.
        let floor = |&(link, reduced): &(Link, i128)| {
            (link, (pricing.value + reduced.max(0) + UNIT - 1).div_euclid(UNIT) as Cost)
        };
        let links: Vec<_> = pricing.cheap.iter().map(floor).collect();
        let known = region.lp.rows().chain(rounds.cutter.separator.remembered());
        let mut seen = HashSet::new();
        rounds.cuts =
            known.filter(|row| !row.is_switch() && seen.insert(row.key)).cloned().collect();
        while rounds.bound < incumbent.cost() && !budget.is_spent() && rounds.solve(&links)? {}
    }
    let (tour, cuts) = (incumbent.tour(), rounds.cutter.separator.count);
    Ok(Outcome {
        bound: Some(rounds.bound.min(tour.cost())),
        tour,
        nodes: Some(rounds.nodes),
        cuts: Some(cuts),
    })
}

struct Rounds<'a> {
    cutter: Cutter<'a>,
    /// No tour that beats the incumbent costs less.
    bound: Cost,
    nodes: u64,
    cuts: Vec<Arc<Row>>,
    /// The most links for the next model.
    room: usize,
}

impl Rounds<'_> {
    /// One run of HiGHS. `floors` holds each link with the least cost of a tour through it, in
    /// that order. Returns whether another run could get further.
    fn solve(&mut self, floors: &[(Link, Cost)]) -> Result<bool> {
        let Cutter { model, incumbent, budget, .. } = self.cutter;
        let tour = incumbent.tour();
        let kept = floors.partition_point(|&(_, floor)| floor < tour.cost()).min(self.room);
        // A model with links left out bounds only itself.
        let left_out = floors.get(kept).map_or(Cost::MAX, |&(_, floor)| floor);
        let mut links: Vec<_> =
            floors[..kept].iter().map(|&(link, _)| link).chain(model.links_of(&tour)).collect();
        links.sort_unstable();
        links.dedup();
        let switches = all_switch_cuts(model, &links).into_iter().map(Arc::new);
        let mut solver = formulate(
            model,
            &links,
            &switches.chain(self.cuts.iter().cloned()).collect::<Vec<_>>(),
            true,
        )?;

        let (before, mut known) =
            (self.cuts.len(), self.cuts.iter().map(|row| row.key).collect::<HashSet<_>>());
        let (ending, nodes) =
            solver.solve_mip(&model.values_of(&tour, &links), budget, &mut |event| {
                match event {
                    MipEvent::Solution(values) => {
                        let whole: Vec<_> = values.iter().map(|value| value.round()).collect();
                        let point = Point::new(model, &links, &whole);
                        self.cuts.extend(
                            subtour_cuts(model, &point)
                                .into_iter()
                                .filter(|row| known.insert(row.key))
                                .map(Arc::new),
                        );
                        incumbent.round(model, &point, budget);
                        self.cutter.improver.search(model, &point, budget);
                    }
                    MipEvent::Bound(bound) if bound.is_finite() => {
                        let noise = (1e-4 + 1e-10 * bound.abs()).min(0.5);
                        self.bound = self
                            .bound
                            .max(((bound - noise).ceil() as Cost).min(left_out).min(tour.cost()));
                        budget.report_bound(self.bound.min(incumbent.cost()));
                    }
                    MipEvent::Bound(_) => {}
                }
                // A run that has met a subtour must be repeated anyway, so it need not finish its proof.
                self.bound >= incumbent.cost() || self.cuts.len() > before || budget.is_spent()
            })?;
        self.nodes += nodes;
        self.cutter.separator.count += (self.cuts.len() - before) as u64;
        let is_cramped = self.bound >= left_out;
        self.room *= if is_cramped { 2 } else { 1 };
        Ok(matches!(ending, Ending::Optimal | Ending::Stopped)
            && (is_cramped || self.cuts.len() > before || incumbent.cost() < tour.cost()))
    }
}
