//! Sets a saved search up again. Every bound and every list of live edges is derived anew, by the
//! same exact pricing that a fresh search rests on.

use std::collections::HashMap;
use std::sync::Arc;

use super::frontier::{Node, Start};
use super::reader::Reader;
use super::record::Record;
use crate::error::Result;
use crate::proof::RowRules;
use crate::solver::checkpoint::{Best, Dual, Place, SavedNode, Search};
use crate::solver::lp::dominance::Dominance;
use crate::solver::lp::{Live, LpRow, Model, ReducedCosts, Snapshot, UNIT};
use crate::solver::problem::{Budget, Cost, DEPOT, Problem, Tour};
use crate::solver::subproblem::DualBound;

type Checked<T> = std::result::Result<T, String>;

/// No search keeps a longer list, and no proof may.
const MAX_LIVE_EDGES: usize = 1 << 26;

pub(super) struct Restored {
    pub(super) tour: Tour,
    pub(super) record: Record,
    /// A root that has no LP yet is not among them.
    pub(super) open: Vec<Node>,
    /// The least bound of the other leaves.
    pub(super) settled: Cost,
    pub(super) cuts: Vec<Arc<LpRow>>,
    /// The root's bound, if it has been cut to the end.
    pub(super) root_bound: Option<Cost>,
}

/// What a node takes over from its parent.
#[derive(Clone)]
struct Heritage {
    bound: Cost,
    live: Live,
    /// The LP, and whether it needs all cuts.
    lp: Option<(Arc<Snapshot>, bool)>,
    branch: Option<Arc<LpRow>>,
}

struct Restorer<'a> {
    model: &'a Model<'a>,
    reader: Reader<'a>,
    budget: Budget<'a>,
    floor: Cost,
    places: Vec<Place>,
    /// For the nodes whose parents have been read.
    heritages: HashMap<usize, Heritage>,
    restored: Restored,
}

/// The model that a search had, which it cannot change on its way.
pub(super) fn saved_model<'a>(
    problem: &'a Problem,
    search: &Search,
    rules: &RowRules,
) -> Result<Model<'a>> {
    let mut model = Model::new(problem, search.folding.min(problem.reversible()));
    if let Some(chains) = &search.chains {
        rules.check_chains(&chains.value).map_err(|why| chains.refuse(why))?;
        model.dominance = Some(Dominance::new(problem, chains.value.clone()));
    }
    Ok(model)
}

/// It takes no notice of the budget's limits, or a short run would report less than was saved.
pub(super) fn restore(
    model: &Model<'_>,
    search: &Search,
    rules: Option<&RowRules>,
    budget: &Budget<'_>,
) -> Result<Restored> {
    let tour = tour(model.problem, &search.best.value).map_err(|why| search.best.refuse(why))?;
    let mut reader = Reader::new(model, rules);
    for cut in &search.cuts {
        reader.define(&cut.value).map_err(|why| cut.refuse(why))?;
    }
    let whole = Heritage { bound: Cost::MIN, live: Live::All, lp: None, branch: None };
    let mut restorer = Restorer {
        model,
        budget: budget.unlimited(),
        floor: search.floor.value.certificate.bound,
        places: search.places()?,
        heritages: [(0, whole)].into(),
        restored: Restored {
            tour,
            record: Record::default(),
            open: Vec::new(),
            settled: Cost::MAX,
            cuts: reader.cuts.clone(),
            root_bound: None,
        },
        reader,
    };
    for (id, node) in search.nodes.iter().enumerate() {
        restorer.node(id, &node.value).map_err(|why| node.refuse(why))?;
    }
    Ok(restorer.restored)
}

fn tour(problem: &Problem, Best { cost, port, order, .. }: &Best) -> Checked<Tour> {
    let mut is_visited = vec![false; problem.stops()];
    let is_new =
        |&stop: &usize| is_visited.get_mut(stop).is_some_and(|it| !std::mem::replace(it, true));
    let is_tour = order.iter().all(is_new)
        && (0..problem.stops()).all(|stop| is_visited[stop] || problem.prize(stop).is_some())
        && order.first() == Some(&DEPOT)
        && *port < problem.ports(DEPOT);
    let tour = is_tour.then(|| Tour::from_port(problem, order.clone(), *port));
    tour.filter(|tour| tour.cutoff() <= *cost).ok_or(format!("it has no tour of cost {cost}"))
}

impl Restorer<'_> {
    fn node(&mut self, id: usize, node: &SavedNode) -> Checked<()> {
        let mut own = self.heritages.remove(&id).expect("a parent comes before its children");
        let depth = self.places[id].depth;
        self.reader.path.truncate(depth.saturating_sub(1));
        self.reader.path.extend(own.branch.clone());
        let dual_bounds = node.duals.iter().map(|dual| self.price(dual, &mut own));
        let dual_bounds = dual_bounds.collect::<Checked<Vec<_>>>()?;
        if let Some(lp) = &node.lp {
            (own.lp, own.branch) = (Some((self.reader.snapshot(lp)?.into(), lp.all_cuts)), None);
        }
        let is_closed = own.bound.max(self.floor) >= self.restored.tour.cutoff();
        if id == 0 && (is_closed || node.branch.is_some()) {
            self.restored.root_bound = Some(own.bound);
        }
        let mut children = Vec::new();
        if let Some(branch) = &node.branch {
            let ids = [id + 1, self.places[id + 1].subtree.end];
            children.extend(ids.into_iter().zip(self.reader.branch(branch)?));
            own.lp = own.lp.filter(|_| node.lp.is_some());
            for (child, row) in &children {
                self.heritages
                    .insert(*child, Heritage { branch: Some(row.clone()), ..own.clone() });
            }
        } else if is_closed || node.elsewhere {
            self.restored.settled = self.restored.settled.min(own.bound);
            self.restored.record.elsewhere.extend(node.elsewhere.then_some(id));
        } else if let Heritage { bound, live, lp: Some((snapshot, needs_all_cuts)), branch } = own {
            let estimate = node.estimate.unwrap_or(0);
            let start = Start { bound, estimate, needs_all_cuts, snapshot, branch };
            self.restored.record.starts.insert(id, start.clone());
            let (depth, dual_bounds) = (depth as u64, dual_bounds.clone());
            self.restored.open.push(Node { id, depth, live, start, dual_bounds, lesson: None });
        } else if id > 0 || !dual_bounds.is_empty() {
            return Err("the node is open and has no LP".into());
        }
        self.restored.record.insert(id, dual_bounds, children);
        Ok(())
    }

    /// The tour is no dearer than any that the search has had, so no more edges stay live than
    /// then, and the multipliers show at least what they did.
    fn price(&self, dual: &Dual, own: &mut Heritage) -> Checked<DualBound> {
        let multipliers = self.reader.multipliers(&dual.multipliers)?;
        let costs = ReducedCosts::new(self.model, &multipliers);
        let pricing = costs.price(&own.live, &self.budget).expect("the budget has no limit");
        let pricing = pricing.once_for_each_pair(self.model);
        let bound = pricing.bound();
        if bound < dual.bound {
            return Err(format!("the multipliers show only {bound}, not {}", dual.bound));
        }
        own.bound = own.bound.max(bound);
        if dual.reduces {
            let room =
                (i128::from(self.restored.tour.cutoff() - 1) * UNIT).saturating_sub(pricing.value);
            let cheap = costs.cheap(&own.live, room, MAX_LIVE_EDGES, &self.budget);
            let cheap = cheap.ok_or("the multipliers leave too many legs live")?;
            own.live = Live::Only(Arc::new(cheap.into_iter().map(|(edge, _)| edge).collect()));
        }
        Ok(DualBound { multipliers, bound, drops_edges: dual.reduces })
    }
}
