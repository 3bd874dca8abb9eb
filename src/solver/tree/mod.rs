//! Branch-and-cut: a search in which every node is cut and priced on a warm LP.
//!
//! A node carries all that it takes to set its LP up again, so any thread can take any node.

mod among;
mod frontier;
mod reader;
mod record;
mod restore;
mod search;
mod unfold;
mod writer;

use std::sync::{Arc, Mutex};

use super::branching::{self, Pseudocosts};
use super::cuts::Pool;
use super::cutting::Cutter;
use super::improver::Guide;
use super::incumbent::{Incumbent, lock};
use super::lp::{Model, Relaxation, Support};
use super::rounds::Effort;
use super::subproblem::Subproblem;
use crate::error::Result;
use crate::solver::problem::{Budget, Cost, Event, Phase, Stats, Task};
pub(super) use among::search_among;
use frontier::{Frontier, Node, Start, Work};
pub(super) use record::Record;
pub(crate) use search::{branch_cut, branch_cut_with_checkpoint};

/// The first local search is short, because the root LP soon guides a better one.
pub(super) const FIRST_EFFORT: usize = 1;

struct Tree<'a> {
    task: Task<'a>,
    model: &'a Model<'a>,
    incumbent: &'a Incumbent<'a>,
    budget: &'a Budget<'a>,
    frontier: &'a Frontier,
    pseudocosts: Mutex<Pseudocosts>,
    record: Option<&'a Mutex<Record>>,
    /// Whether the record is for a checkpoint, and so holds the nodes that are not done too.
    is_saved: bool,
    root: Mutex<Root>,
    pool: Pool,
    /// The root's latest solution, which guides the threads that wait for the root.
    guide: Mutex<Option<Arc<Support>>>,
}

/// What is left to do at the root.
#[derive(Default)]
enum Root {
    #[default]
    Fresh,
    Resumed(Node),
    Done,
}

impl<'a> Tree<'a> {
    fn bound(&self) -> Cost {
        self.frontier.bound().max(self.incumbent.floor).min(self.incumbent.cost())
    }

    /// One thread's work, until the search ends.
    fn work(&self, thread: usize) -> Result<Stats> {
        // However this thread ends, the others must not wait for it.
        let _guard = self.frontier.end_guard();
        let mut cutter =
            Cutter::new(self.task, self.model, self.incumbent, &self.pool, thread as u64);

        if thread == 0 && !self.budget.is_spent() {
            self.process_root(&mut cutter)?;
        }
        while !self.budget.is_spent() {
            match self.frontier.next(thread, self.incumbent.cost()) {
                Work::Done => break,
                Work::Node(node) => self.process(&mut cutter, thread, node)?,
                Work::Wait => self.wait(&mut cutter),
            }
        }
        Ok(cutter.meter.finish())
    }

    /// Looks for tours while the root is cut, and otherwise sleeps.
    fn wait(&self, cutter: &mut Cutter<'_>) {
        let guide = lock(&self.guide).clone();
        if let Some(solution) = guide.filter(|_| self.task.settings.heuristic.guided) {
            cutter.meter.enter(Phase::Heuristic);
            let budget = self.budget.until(self.frontier.wake_flag());
            let (model, bound) = (self.model, self.bound());
            let guide = Guide { model, solution: &solution, bound, has_stalled: false };
            cutter.improver.search(guide, &budget);
        } else {
            cutter.meter.enter(Phase::Other);
            self.frontier.wait();
        }
    }

    fn process_root(&self, cutter: &mut Cutter<'_>) -> Result<()> {
        cutter.meter.enter(Phase::Pricing);
        let mut root = match std::mem::replace(&mut *lock(&self.root), Root::Done) {
            Root::Fresh => Subproblem::whole(self.model, self.incumbent)?,
            Root::Resumed(node) => self.set_up(node)?,
            Root::Done => return Ok(()),
        };
        cutter.has_helpers = self.budget.threads > 1;
        let solution = cutter.cut(&mut root, Effort::Root, &mut |solution, root| {
            *lock(&self.guide) = Some(Arc::clone(solution));
            self.note_progress(0, root);
            let bound = root.bound.max(self.incumbent.floor).min(self.incumbent.cost());
            self.budget.report(Event::Bound(bound));
        });
        *lock(&self.guide) = None;
        cutter.has_helpers = false;
        cutter.measure_root(&mut root);
        let children = self.branch(cutter, &mut root, solution?)?;
        self.finish(cutter, 0, 0, root, children);
        Ok(())
    }

    fn process(&self, cutter: &mut Cutter<'_>, thread: usize, mut node: Node) -> Result<()> {
        let (id, depth, lesson) = (node.id, node.depth, node.lesson.take());
        self.budget.report(Event::Bound(self.bound()));
        cutter.meter.enter(Phase::Lp);
        cutter.meter.stats.depth = cutter.meter.stats.depth.max(depth);
        let mut subproblem = self.set_up(node)?;
        let solution =
            cutter.cut(&mut subproblem, Effort::Node { depth }, &mut |_, subproblem| {
                self.note_progress(id, subproblem);
            })?;
        if let Some(lesson) = lesson {
            let value = if solution.is_some() { subproblem.lp.value } else { cutter.cutoff() };
            lock(&self.pseudocosts).learn_from_child(&lesson, value);
        }
        let children = self.branch(cutter, &mut subproblem, solution)?;
        self.finish(cutter, thread, id, subproblem, children);
        Ok(())
    }

    fn set_up(&self, Node { depth, live, start, dual_bounds, .. }: Node) -> Result<Subproblem<'a>> {
        let Start { bound, needs_all_cuts, snapshot, branch, .. } = start;
        let mut lp = Relaxation::new(self.model, &snapshot, self.task.settings.lp)?;
        branch.into_iter().try_for_each(|row| lp.add_rows(&[row]))?;
        Ok(Subproblem { lp, depth, live, bound, needs_all_cuts, dual_bounds, last_room: i128::MAX })
    }

    /// Records a node as far as it has come, so that a checkpoint loses no round of its cuts.
    fn note_progress(&self, id: usize, subproblem: &mut Subproblem<'_>) {
        let Some(record) = self.record.filter(|_| self.is_saved) else { return };
        let start = start_of(subproblem);
        let mut record = lock(record);
        record.insert(id, subproblem.dual_bounds.clone(), Vec::new());
        record.starts.insert(id, start);
    }

    /// The children of a subproblem that was cut. It has none if it has no fractional solution.
    fn branch(
        &self,
        cutter: &mut Cutter<'_>,
        subproblem: &mut Subproblem<'_>,
        solution: Option<Arc<Support>>,
    ) -> Result<Vec<Node>> {
        let Some(solution) = solution else { return Ok(Vec::new()) };
        cutter.purge(subproblem, 0, true)?;
        cutter.meter.enter(Phase::Branching);
        let children = branching::choose(cutter, subproblem, &solution, &self.pseudocosts)?;
        let start = start_of(subproblem);
        let nodes = children.into_iter().map(|child| Node {
            id: self.frontier.new_id(),
            depth: subproblem.depth + 1,
            live: subproblem.live.clone(),
            start: Start {
                estimate: thousandths(child.estimate),
                branch: Some(child.row),
                ..start.clone()
            },
            dual_bounds: Vec::new(),
            lesson: child.lesson,
        });
        let nodes = nodes.collect();
        cutter.meter.enter(Phase::Heuristic);
        cutter.keep_pace(subproblem, &solution, true);
        Ok(nodes)
    }

    fn finish(
        &self,
        cutter: &mut Cutter<'_>,
        thread: usize,
        id: usize,
        mut subproblem: Subproblem<'_>,
        children: Vec<Node>,
    ) {
        cutter.meter.enter(Phase::Other);
        subproblem.lp.count(&mut cutter.meter.stats);
        let bound = subproblem.bound;
        if self.is_saved && children.is_empty() && bound < self.incumbent.cost() {
            // The node was interrupted or its LP failed, so the next run takes it up again.
            self.note_progress(id, &mut subproblem);
        } else if let Some(mut record) = self.record.map(lock) {
            let branch = |child: &Node| Some((child.id, child.start.branch.clone()?));
            record.insert(id, subproblem.dual_bounds, children.iter().filter_map(branch).collect());
            record.starts.remove(&id);
            let saved = children.iter().filter(|_| self.is_saved);
            record.starts.extend(saved.map(|child| (child.id, child.start.clone())));
        }
        self.frontier.finish(thread, bound, children);
        self.budget.report(Event::Nodes(self.frontier.nodes()));
    }
}

/// Where the work on a subproblem would go on.
fn start_of(subproblem: &mut Subproblem<'_>) -> Start {
    Start {
        bound: subproblem.bound,
        estimate: thousandths(subproblem.lp.value),
        needs_all_cuts: subproblem.needs_all_cuts,
        snapshot: Arc::new(subproblem.lp.snapshot()),
        branch: None,
    }
}

fn thousandths(value: f64) -> i64 {
    (value * 1e3).round() as i64
}
