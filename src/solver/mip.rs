//! The `mip` method: the directed model with its root's cuts, solved by HiGHS's own branch-and-bound. HiGHS takes no
//! lazy constraints, so subtour cuts from its integer solutions are added and it starts again.

use std::collections::HashSet;
use std::sync::Arc;

use super::compact::{self, Compact};
use super::cuts::{Pool, subtour, switch};
use super::cutting::Cutter;
use super::improver::Guide;
use super::lp::highs::{Engine, Excess, Highs, MipEvent, formulate_integer};
use super::lp::{Edge, Live, LpRow, LpStatus, Model, Multipliers, ReducedCosts, Support, UNIT};
use super::parameters::EngineName;
use super::plugin::LpSolution;
use super::rounds::Effort;
use super::subproblem::Subproblem;
use super::tree::FIRST_EFFORT;
use super::warm_up::{WarmUp, warm_up};
use crate::error::Result;
use crate::solver::problem::{Cost, Event, Outcome, Phase, Reversible, Task, Tour};

/// The model shrinks with the incumbent's cost, so the local search along the root's solution is thorough.
const GUIDED_SEARCHES: usize = 40;
/// How many edges HiGHS is given at first. Far more, and it overruns a time limit in its set-up.
const FIRST_EDGES: usize = 8_000;

pub(crate) fn mip(task: Task<'_>) -> Result<Option<Outcome>> {
    if let Some(formulation) = Compact::of(task.settings.formulation) {
        return compact::solve::mip(task, formulation);
    }
    let mut settings = *task.settings;
    settings.lp.engine = EngineName::Highs;
    // Each solution of HiGHS gets a search of its own, and a population would take too long for that.
    settings.eax.share = 0.0;
    let task = Task { settings: &settings, ..task };
    let Some(WarmUp { incumbent, mut stats, .. }) = warm_up(task, FIRST_EFFORT) else {
        return Ok(None);
    };
    let (incumbent, budget) = (&incumbent, task.budget);
    let model = &Model::new(task.problem, Reversible::Nowhere);
    let pool = Pool::new(task.settings);
    let mut cutter = Cutter::new(task, model, incumbent, &pool, 0);
    cutter.meter.enter(Phase::Pricing);
    let mut root = Subproblem::whole(model, incumbent)?;
    let solution = cutter.cut(&mut root, Effort::Root, &mut |_, root| {
        budget.report(Event::Bound(root.bound.min(incumbent.cost())));
    })?;
    cutter.measure_root(&mut root);
    root.lp.count(&mut cutter.meter.stats);
    let mut restarts = Restarts::new(cutter, &root);
    if let Some(solution) = solution {
        restarts.cutter.meter.enter(Phase::Heuristic);
        let guide = Guide { model, solution: &solution, bound: root.bound, has_stalled: true };
        (0..GUIDED_SEARCHES).for_each(|_| restarts.cutter.improver.search(guide, budget));
        restarts.multipliers = root.lp.multipliers();
        while restarts.may_go_on() && restarts.run()? {}
    }
    stats.merge(&restarts.cutter.meter.finish());
    Ok(Some(Outcome::of_search(incumbent.tour(), restarts.bound, restarts.nodes, stats, budget)))
}

/// The runs of HiGHS, and what each leaves to the next.
struct Restarts<'a> {
    cutter: Cutter<'a>,
    /// No tour that beats the incumbent costs less.
    bound: Cost,
    nodes: u64,
    cuts: Vec<Arc<LpRow>>,
    /// The keys of `cuts`.
    known: HashSet<u64>,
    /// Those of the root's last LP.
    multipliers: Multipliers,
    live: Live,
    /// The most edges for the next model.
    room: usize,
}

impl<'a> Restarts<'a> {
    /// Begins with the root's cuts, and the subtour cuts that it has dropped.
    fn new(cutter: Cutter<'a>, root: &Subproblem<'_>) -> Self {
        let mut known = HashSet::new();
        let pool = cutter.separation.pool.rows();
        let dropped = pool.iter().filter(|row| row.family.as_deref() == Some(subtour::FAMILY.name));
        let rows = root.lp.rows().chain(dropped);
        let cuts = rows.filter(|row| !row.is_switch() && known.insert(row.key)).cloned().collect();
        let bound = root.bound.max(cutter.incumbent.floor);
        Self {
            cutter,
            bound,
            live: root.live.clone(),
            nodes: 0,
            cuts,
            known,
            multipliers: Multipliers::default(),
            room: FIRST_EDGES,
        }
    }

    fn may_go_on(&self) -> bool {
        let Cutter { incumbent, task: Task { budget, .. }, .. } = self.cutter;
        self.bound < incumbent.cost() && !budget.is_spent() && self.nodes_left() != Some(0)
    }

    fn nodes_left(&self) -> Option<u64> {
        self.cutter.task.budget.node_limit.map(|limit| limit.saturating_sub(self.nodes))
    }

    /// One run of HiGHS. Returns whether another could get further.
    fn run(&mut self) -> Result<bool> {
        let Cutter { model, incumbent, task: Task { budget, .. }, .. } = self.cutter;
        let (tour, cuts, nodes_before) = (incumbent.tour(), self.cuts.len(), self.nodes);
        let Some((edges, left_out)) = self.choose_edges(&tour) else { return Ok(false) };
        let (mut solver, offset) = self.formulate(&edges, tour.cost())?;
        let start = model.values_of(&tour, &edges);
        self.cutter.meter.enter(Phase::Search);
        let (status, nodes) =
            solver.solve_mip(&start, self.nodes_left(), budget, &mut |event| {
                match event {
                    MipEvent::Solution(values) => self.harvest(&edges, values),
                    MipEvent::Bound { bound, nodes } => {
                        // A model with edges left out bounds only itself.
                        self.bound = self
                            .bound
                            .max(bound.saturating_add(offset).min(left_out).min(tour.cost()));
                        budget.report(Event::Nodes(nodes_before + nodes));
                        budget.report(Event::Bound(self.bound.min(incumbent.cost())));
                    }
                }
                // A run that has met a subtour must be repeated anyway, so it need not finish its proof.
                self.bound >= incumbent.cost() || self.cuts.len() > cuts || budget.is_spent()
            })?;
        self.nodes += nodes;
        self.cutter.meter.stats.lp_iterations += solver.iterations();
        let is_cramped = self.bound >= left_out;
        self.room *= if is_cramped { 2 } else { 1 };
        Ok(matches!(status, LpStatus::Optimal | LpStatus::Stopped)
            && (is_cramped || self.cuts.len() > cuts || incumbent.cost() < tour.cost()))
    }

    /// The tour's edges and the most promising others, and what a tour through any of the rest must
    /// cost. That is the root LP's value plus the edge's reduced cost. `None` if the budget runs out.
    fn choose_edges(&mut self, tour: &Tour) -> Option<(Vec<Edge>, Cost)> {
        let Cutter { model, task: Task { settings, budget, .. }, .. } = self.cutter;
        self.cutter.meter.enter(Phase::Pricing);
        let costs = ReducedCosts::new(model, &self.multipliers);
        let value = costs.price(&self.live, budget)?.value;
        let mut room = if settings.elimination {
            i128::from(tour.cost() - 1) * UNIT - value
        } else {
            UNIT << 50
        };
        let cheap = loop {
            match costs.cheap(&self.live, room, self.room.max(3 * model.degree_stops.len()), budget)
            {
                Some(cheap) => break cheap,
                None if budget.is_spent() => return None,
                None if room <= 0 => self.room *= 2,
                None => room = room.min(i128::from(tour.cost()) * UNIT - value) * 3 / 4 - 1,
            }
        };
        let mut edges: Vec<_> =
            cheap.into_iter().map(|(edge, _)| edge).chain(model.edges_of(tour)).collect();
        edges.sort_unstable();
        edges.dedup();
        Some((edges, (value + room.max(-1) + UNIT).div_euclid(UNIT) as Cost))
    }

    /// The model, and what its objective lacks of a tour's cost.
    fn formulate(&mut self, edges: &[Edge], ceiling: Cost) -> Result<(Highs, Cost)> {
        self.cutter.meter.enter(Phase::Lp);
        let switches = switch::all_switch_cuts(self.cutter.model, edges).into_iter().map(Arc::new);
        let rows: Vec<_> = switches.chain(self.cuts.iter().cloned()).collect();
        let excess = Excess::new(self.cutter.model, edges, &self.multipliers, ceiling);
        let offset = excess.offset;
        Ok((formulate_integer(self.cutter.model, edges, &rows, excess)?, offset))
    }

    /// Cuts off the subtours of an integer solution, and patches them into a tour.
    fn harvest(&mut self, edges: &[Edge], values: &[f64]) {
        let (cutter, whole) = (&mut self.cutter, values.iter().map(|value| value.round()));
        let Cutter { model, task, .. } = *cutter;
        cutter.meter.enter(Phase::Separation);
        let solution = Support::new(model, edges, &whole.collect::<Vec<_>>());
        let cuts = subtour::separate(model, &solution, task.budget).into_iter();
        for cut in cuts.filter(|cut| self.known.insert(cut.key)) {
            cutter.meter.stats.count_cuts(subtour::FAMILY.name, 1);
            self.cuts.push(cut.into());
        }
        cutter.meter.enter(Phase::Heuristic);
        cutter.round(LpSolution::new(task, model, &solution, &cutter.random));
        let guide = Guide { model, solution: &solution, bound: self.bound, has_stalled: true };
        cutter.improver.search(guide, task.budget);
        cutter.meter.enter(Phase::Search);
    }
}
