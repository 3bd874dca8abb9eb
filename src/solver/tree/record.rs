//! What the search keeps for a proof or a checkpoint.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::frontier::Start;
use super::writer::Writer;
use crate::error::{Error, Result};
use crate::proof::{Certificate, Cut, Step};
use crate::solver::checkpoint::{Dual, SavedNode};
use crate::solver::lp::{LpRow, Model};
use crate::solver::problem::Cost;
use crate::solver::subproblem::DualBound;

#[derive(Default)]
struct Entry {
    dual_bounds: Vec<DualBound>,
    /// Each child's number and row: none, or the lower child and then the upper.
    children: Vec<(usize, Arc<LpRow>)>,
}

/// A copy is cheap, so that a checkpoint is written outside the lock.
#[derive(Clone, Default)]
pub(in crate::solver) struct Record {
    nodes: HashMap<usize, Arc<Entry>>,
    /// Of the nodes that are open or under way. Only a checkpoint needs them.
    pub(super) starts: HashMap<usize, Start>,
    /// The subtrees that other shares hold.
    pub(super) elsewhere: HashSet<usize>,
}

impl Record {
    pub(in crate::solver) fn insert(
        &mut self,
        id: usize,
        dual_bounds: Vec<DualBound>,
        children: Vec<(usize, Arc<LpRow>)>,
    ) {
        self.nodes.insert(id, Arc::new(Entry { dual_bounds, children }));
    }

    /// The part of the tree that shows `bound`. A node that reaches it needs no children.
    pub(in crate::solver) fn certificate(
        &self,
        model: &Model<'_>,
        bound: Cost,
    ) -> Result<Certificate> {
        let chains = model.dominance.iter().map(|it| Step::Chains(it.chains.clone()));
        let (mut writer, mut steps) = (Writer::new(model), Vec::from_iter(chains));
        let mut push = |step, writer: &mut Writer<'_>| {
            steps.extend(writer.cuts.drain(..).map(Step::Cut).chain([step]));
        };
        let mut open = vec![(0, 0, None)];
        while let Some((id, depth, branch)) = open.pop() {
            writer.path.truncate(depth);
            writer.path.extend(branch);
            let hole = || Error::solver(format!("the search tree does not show the bound {bound}"));
            let Entry { dual_bounds, children } = &**self.nodes.get(&id).ok_or_else(hole)?;
            let closing = dual_bounds.iter().position(|dual_bound| dual_bound.bound >= bound);
            let before = &dual_bounds[..closing.unwrap_or(dual_bounds.len())];
            // The proof's bound leaves less room than the incumbent did, so the root can always
            // drop most edges. That spares the checker a search for legs at every leaf.
            let last_of_root = before.last().filter(|_| id == 0 && closing.is_none());
            let is_reduction = |step: &&DualBound| {
                step.drops_edges || last_of_root.is_some_and(|last| std::ptr::eq(last, *step))
            };
            for dual_bound in before.iter().filter(is_reduction) {
                push(Step::Reduce(writer.multipliers(&dual_bound.multipliers)), &mut writer);
            }
            let last = match closing {
                Some(closing) => Step::Leaf(writer.multipliers(&dual_bounds[closing].multipliers)),
                None => {
                    open.extend(visits(children, writer.path.len()));
                    Step::Branch(writer.branch(&children.first().ok_or_else(hole)?.1))
                }
            };
            push(last, &mut writer);
        }
        Ok(Certificate { bound, steps })
    }

    /// The whole tree for a checkpoint: its cuts, and its nodes in preorder.
    pub(super) fn tree(&self, model: &Model<'_>) -> (Vec<Cut>, Vec<SavedNode>) {
        let (mut writer, mut nodes, untouched) = (Writer::new(model), Vec::new(), Entry::default());
        let mut open = vec![(0, 0, None)];
        while let Some((id, depth, branch)) = open.pop() {
            writer.path.truncate(depth);
            writer.path.extend(branch);
            let Entry { dual_bounds, children } = self.nodes.get(&id).map_or(&untouched, |it| it);
            open.extend(visits(children, writer.path.len()));
            let start = self.starts.get(&id);
            let own = start.filter(|start| start.branch.is_none());
            let mut of_children = children.iter().filter_map(|(id, _)| self.starts.get(id));
            let lp = own.or_else(|| of_children.find(|start| start.branch.is_some()));
            let dual = |dual_bound: &DualBound| Dual {
                bound: dual_bound.bound,
                reduces: dual_bound.drops_edges,
                multipliers: writer.multipliers(&dual_bound.multipliers),
            };
            nodes.push(SavedNode {
                elsewhere: self.elsewhere.contains(&id),
                estimate: start.map(|start| start.estimate),
                duals: dual_bounds.iter().map(dual).collect(),
                branch: children.first().map(|(_, row)| writer.branch(row)),
                lp: lp.map(|start| writer.lp(&start.snapshot, start.needs_all_cuts)),
            });
        }
        (writer.cuts, nodes)
    }
}

/// The children of a node at `depth`, for the stack of a walk in preorder.
fn visits(
    children: &[(usize, Arc<LpRow>)],
    depth: usize,
) -> impl Iterator<Item = (usize, usize, Option<&LpRow>)> {
    children.iter().rev().map(move |(id, row)| (*id, depth, Some(&**row)))
}
