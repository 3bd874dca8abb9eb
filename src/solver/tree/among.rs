//! A small search of its own among a few legs, as a way to find tours: tour merging, after Cook and
//! Seymour (2003). Its bounds say nothing of the whole problem, so nobody hears of them.

use std::sync::{Arc, Mutex};

use super::frontier::{Frontier, Node, Start};
use super::{Root, Tree};
use crate::solver::cuts::Pool;
use crate::solver::incumbent::Incumbent;
use crate::solver::lp::{Live, Model, Snapshot};
use crate::solver::plugin::Host;
use crate::solver::problem::{Budget, Cost, Event, Stop, Task};

/// Nearly every such search ends at its root.
const MAX_NODES: u64 = 10;

/// Offers the incumbent the best tour that joins only these pairs of stops, or those that it joins itself.
pub(in crate::solver) fn search_among(
    model: &Model<'_>,
    incumbent: &Incumbent<'_>,
    pairs: &[(Stop, Stop)],
    budget: &Budget<'_>,
) {
    let listener = |event| _ = matches!(event, Event::Tour(_)).then(|| budget.report(event));
    let (node_limit, listener) = (Some(MAX_NODES), Some(&listener as _));
    let budget = &Budget { node_limit, listener, threads: 1, ..budget.clone() };
    let mut settings = *incumbent.settings;
    settings.heuristic.guided = false;
    let (problem, settings) = (model.problem, &settings);

    let edges = model.first_edges(pairs.iter().copied(), &incumbent.tour());
    let snapshot = Arc::new(Snapshot::of_edges(edges.clone()));
    let start =
        Start { bound: Cost::MIN, estimate: 0, needs_all_cuts: false, snapshot, branch: None };
    let live = Live::Only(edges.into());
    let root = Node { id: 0, depth: 0, live, start, dual_bounds: Vec::new(), lesson: None };
    let tree = Tree {
        task: Task { problem, settings, budget, start: None, host: Host::none() },
        model,
        incumbent,
        budget,
        frontier: &Frontier::new(settings.order, budget),
        pseudocosts: Mutex::default(),
        record: None,
        is_saved: false,
        root: Root::Resumed(root).into(),
        pool: Pool::new(settings),
        guide: Mutex::default(),
    };
    // An LP that fails here only costs a tour.
    _ = tree.work(0);
}
