//! A whole run of branch-and-cut: the warm-up and the tree, from nothing or from a checkpoint.

use std::sync::{Arc, Mutex, OnceLock};

use super::frontier::Frontier;
use super::record::Record;
use super::restore::{Restored, restore, saved_model};
use super::unfold::unfold;
use super::{FIRST_EFFORT, Root, Tree};
use crate::error::Result;
use crate::proof::{Certificate, RowRules};
use crate::solver::checkpoint::{self, Best, Checkpointer, Floor};
use crate::solver::cuts::Pool;
use crate::solver::incumbent::{Incumbent, lock};
use crate::solver::lp::{LpRow, Model};
use crate::solver::problem::{
    Budget, Cost, DEPOT, Event, Meter, Mirror, Outcome, Phase, Reversible, Stats, Task,
    Termination, Tour,
};
use crate::solver::warm_up::{WarmUp, warm_up_from};

/// The `branch-cut` method. It leaves the proof of its bound in `certificate`, if that is given.
/// There is no outcome if the budget runs out before there is a tour.
pub(crate) fn branch_cut(
    task: Task<'_>,
    certificate: Option<&mut Certificate>,
) -> Result<Option<Outcome>> {
    let search = |task: Task<'_>, model: &Model<'_>, certificate: Option<&mut Certificate>| {
        let search = Search::new(task, model, certificate.is_some());
        let stats = search.run(search.begin_in_mirror()?.unwrap_or_default())?;
        search.conclude(stats, certificate)
    };
    let first = search(task, &Model::thinned(task), certificate)?;
    if !task.host.takes_up_directions() {
        return Ok(first);
    }
    // A plug-in's row tells a leg from its reverse, so the search begins again without folding.
    let real =
        first.iter().map(|first| &first.tour).find(|tour| tour.cost() < task.problem.ceiling());
    let task = Task { start: real.or(task.start), ..task };
    let Some(mut second) = search(task, &Model::thinned(task), None)? else { return Ok(first) };
    first.iter().for_each(|first| second.stats.merge(&first.stats));
    Ok(Some(second))
}

/// The same, going on from the checkpointer's checkpoint and saving to it.
pub(crate) fn branch_cut_with_checkpoint(
    task: Task<'_>,
    certificate: Option<&mut Certificate>,
    checkpointer: &Checkpointer,
) -> Result<Option<Outcome>> {
    let task = Task { budget: &task.budget.until(&checkpointer.has_failed), ..task };
    let earlier = checkpointer.take_earlier();
    let model = match &earlier {
        Some(earlier) => saved_model(task.problem, earlier, &checkpointer.rules)?,
        None => Model::thinned(task),
    };
    let search = Search { is_saved: true, ..Search::new(task, &model, true) };
    let beginning = earlier.map(|it| search.resume(it, Some(&checkpointer.rules))).transpose()?;
    let stats = checkpointer
        .while_saving(|| search.capture(), || search.run(beginning.unwrap_or_default()))?;
    let mut outcome = search.conclude(stats, certificate)?;
    if let Some(outcome) = outcome.as_mut().filter(|_| checkpointer.status().error.is_some()) {
        outcome.termination = Termination::Interrupted;
    }
    Ok(outcome)
}

/// The state of a run, which a checkpoint can capture at any moment.
struct Search<'a> {
    task: Task<'a>,
    model: &'a Model<'a>,
    frontier: Frontier,
    record: Option<Mutex<Record>>,
    is_saved: bool,
    /// The incumbent's.
    margin: Cost,
    /// How far the warm-up has come.
    warmed_up: Mutex<Option<(Tour, Floor)>>,
    incumbent: OnceLock<Incumbent<'a>>,
}

/// What a checkpoint gives to the threads.
#[derive(Default)]
struct Beginning {
    root: Root,
    cuts: Vec<Arc<LpRow>>,
    stats: Stats,
}

impl<'a> Search<'a> {
    fn new(task: Task<'a>, model: &'a Model<'a>, is_recorded: bool) -> Self {
        Self {
            task,
            model,
            frontier: Frontier::new(task.settings.order, task.budget),
            record: is_recorded.then(Mutex::default),
            is_saved: false,
            margin: 0,
            warmed_up: Mutex::default(),
            incumbent: OnceLock::new(),
        }
    }

    /// If the problem is almost symmetric, searches its mirror, which folds, and goes on from there.
    fn begin_in_mirror(&self) -> Result<Option<Beginning>> {
        let Task { problem, settings, budget, start, host } = self.task;
        let may_fold = settings.folding && !host.is_active();
        let Some(Mirror { problem: mirror, margin }) =
            &may_fold.then(|| Mirror::of(problem, budget)).flatten()
        else {
            return Ok(None);
        };
        // A listener must hear of no cost that the tour does not reach.
        let listener = |event| {
            budget.report(if let Event::Tour(it) = event {
                Event::Tour(it + margin)
            } else {
                event
            });
        };
        let budget = &Budget { listener: Some(&listener), ..budget.clone() };
        let start = start.map(|tour| Tour::new(mirror, tour.order().to_vec()));
        let task = Task { problem: mirror, budget, start: start.as_ref(), ..self.task };
        let model = &Model::folded(task);
        let search = Search { is_saved: true, margin: *margin, ..Search::new(task, model, true) };
        let stats = search.run(Beginning::default())?;
        let Some(mut folded) = search.capture() else { return Ok(None) };
        unfold(&mut folded, problem);
        // The last node is taken up again, and counts then.
        self.frontier.count(search.frontier.nodes().saturating_sub(1));
        let mut beginning = self.resume(folded, None)?;
        beginning.stats.merge(&stats);
        Ok(Some(beginning))
    }

    fn resume(&self, earlier: checkpoint::Search, rules: Option<&RowRules>) -> Result<Beginning> {
        let (meter, budget) = (Meter::start(Phase::Proof), self.task.budget);
        let Restored { tour, record, open, settled, cuts, root_bound } =
            restore(self.model, &earlier, rules, budget)?;
        let mut root = Root::Fresh;
        if root_bound.is_some() || !open.is_empty() || settled < Cost::MAX {
            let resumed = self.frontier.resume(open, settled, earlier.nodes.len());
            root = resumed.map_or(Root::Done, Root::Resumed);
        }
        if let Some(own) = &self.record {
            *lock(own) = record;
        }
        let floor = earlier.floor.value;
        let within = |bound: Cost| bound.max(floor.certificate.bound).min(tour.cutoff());
        budget.report(Event::Tour(tour.cost()));
        budget.report(Event::Bound(within(self.frontier.bound())));
        let stats = Stats { root_bound: root_bound.map(within), ..meter.finish() };
        *lock(&self.warmed_up) = Some((tour, floor));
        Ok(Beginning { root, cuts, stats })
    }

    fn run(&self, Beginning { root, cuts, mut stats }: Beginning) -> Result<Stats> {
        let (tour, floor) = lock(&self.warmed_up).clone().unzip();
        if tour.as_ref().is_some_and(|tour| self.frontier.is_over(tour.cutoff())) {
            return Ok(stats);
        }
        let start = tour.iter().chain(self.task.start).min_by_key(|tour| tour.cost());
        let keep = |tour: &Tour, floor| *lock(&self.warmed_up) = Some((tour.clone(), floor));
        let Some(WarmUp { mut incumbent, stats: warm_up }) =
            warm_up_from(self.task, start, FIRST_EFFORT, floor, &keep)
        else {
            return Ok(stats);
        };
        stats.merge(&warm_up);
        incumbent.margin = self.margin;
        let pool = Pool::new(self.task.settings);
        pool.extend(cuts);
        let tree = Tree {
            task: self.task,
            model: self.model,
            incumbent: self.incumbent.get_or_init(|| incumbent),
            budget: self.task.budget,
            frontier: &self.frontier,
            pseudocosts: Mutex::default(),
            record: self.record.as_ref(),
            is_saved: self.is_saved,
            root: root.into(),
            pool,
            guide: Mutex::default(),
        };
        for share in tree.budget.on_each_thread(|thread| tree.work(thread)) {
            stats.merge(&share?);
        }
        Ok(stats)
    }

    /// The best tour and the floor, once there is a tour.
    fn best(&self) -> Option<(Tour, Floor)> {
        let (tour, floor) = lock(&self.warmed_up).clone()?;
        Some((self.incumbent.get().map_or(tour, Incumbent::tour), floor))
    }

    fn capture(&self) -> Option<checkpoint::Search> {
        let mut record = lock(self.record.as_ref()?);
        // Under the lock, so that the tour is as good as any that the record's bounds rest on.
        let (tour, floor) = self.best()?;
        record.starts.retain(|_, start| start.bound < tour.cutoff() + self.margin);
        let copy = record.clone();
        drop(record);
        let (cuts, nodes) = copy.tree(self.model);
        let (_, _, first) = tour.legs().next()?;
        let order = tour.order().to_vec();
        Some(checkpoint::Search {
            folding: folding(self.model),
            chains: self.model.dominance.as_ref().map(|it| it.chains.clone().into()),
            best: Best { cost: tour.cutoff(), port: first.leave, order, route: None }.into(),
            floor: floor.into(),
            cuts: cuts.into_iter().map(Into::into).collect(),
            nodes: nodes.into_iter().map(Into::into).collect(),
        })
    }

    fn conclude(
        &self,
        mut stats: Stats,
        certificate: Option<&mut Certificate>,
    ) -> Result<Option<Outcome>> {
        let Some((tour, Floor { certificate: floor, .. })) = self.best() else { return Ok(None) };
        let (frontier, cost) = (&self.frontier, tour.cutoff());
        let bound = frontier.bound().max(floor.bound).min(cost);
        if let Some((certificate, record)) = certificate.zip(self.record.as_ref()) {
            let meter = Meter::start(Phase::Proof);
            let is_shown = frontier.bound() >= bound;
            certificate.raise(if is_shown {
                lock(record).certificate(self.model, bound)?
            } else {
                floor
            });
            stats.merge(&meter.finish());
        }
        let mut outcome =
            Outcome::of_search(tour, bound, frontier.nodes(), stats, self.task.budget);
        // A share ends with a gap, which the other shares hold.
        if outcome.termination == Termination::Numerical && !frontier.has_abandoned(cost) {
            outcome.termination = Termination::Finished;
        }
        Ok(Some(outcome))
    }
}

fn folding(Model { problem, ends, .. }: &Model<'_>) -> Reversible {
    match [DEPOT, problem.stops() - 1].map(|stop| ends.is_folded(stop)) {
        [true, _] => Reversible::Everywhere,
        [false, true] => Reversible::BetweenStops,
        [false, false] => Reversible::Nowhere,
    }
}
