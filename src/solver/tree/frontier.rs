//! The open nodes of the search, shared by its threads.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use crate::solver::branching::Lesson;
use crate::solver::incumbent::lock;
use crate::solver::lp::{Live, LpRow, Snapshot};
use crate::solver::parameters::NodeOrder;
use crate::solver::problem::{Budget, Cost};
use crate::solver::subproblem::DualBound;

pub(super) struct Node {
    pub(super) id: usize,
    /// The number of branchings above it.
    pub(super) depth: u64,
    pub(super) live: Live,
    pub(super) start: Start,
    /// What an earlier run has shown of it.
    pub(super) dual_bounds: Vec<DualBound>,
    /// What the pseudocosts are to learn from its LP, if they have not seen it yet.
    pub(super) lesson: Option<Lesson>,
}

/// Where the work on a node begins.
#[derive(Clone)]
pub(super) struct Start {
    /// Proven, by the node or an ancestor.
    pub(super) bound: Cost,
    /// The LP value that strong branching expects, in thousandths.
    pub(super) estimate: i64,
    pub(super) needs_all_cuts: bool,
    pub(super) snapshot: Arc<Snapshot>,
    /// The row to add, if the LP is the parent's and not the node's own.
    pub(super) branch: Option<Arc<LpRow>>,
}

pub(super) enum Work {
    Node(Node),
    /// Other threads may yet make nodes.
    Wait,
    Done,
}

struct State {
    /// By bound, then by estimate, and then the youngest first. So where branching gains nothing,
    /// the search dives through upper children, toward a tour.
    open: BTreeMap<(Cost, i64, Reverse<usize>), Node>,
    /// The bound of the node that each thread is working on.
    active: Vec<Option<Cost>>,
    /// The least bound of the nodes that ended without children.
    leaves: Cost,
    /// The least bound of the nodes that an earlier run has closed, or that another share holds.
    settled: Cost,
    ids: usize,
    nodes: u64,
    has_ended: bool,
}

impl State {
    fn add(&mut self, nodes: Vec<Node>) {
        let key = |node: &Node| (node.start.bound, node.start.estimate, Reverse(node.id));
        self.open.extend(nodes.into_iter().map(|node| (key(&node), node)));
    }
}

pub(super) struct Frontier {
    order: NodeOrder,
    node_limit: u64,
    state: Mutex<State>,
    changed: Condvar,
    root_is_done: Arc<AtomicBool>,
}

impl Frontier {
    /// Thread 0 starts with the root, which is node 0.
    pub(super) fn new(order: NodeOrder, budget: &Budget<'_>) -> Self {
        let mut active = vec![None; budget.threads];
        active[0] = Some(Cost::MIN);
        let state = State {
            open: BTreeMap::new(),
            active,
            leaves: Cost::MAX,
            settled: Cost::MAX,
            ids: 0,
            nodes: 0,
            has_ended: false,
        };
        let node_limit = budget.node_limit.unwrap_or(u64::MAX);
        Self {
            order,
            node_limit,
            state: state.into(),
            changed: Condvar::new(),
            root_is_done: Arc::default(),
        }
    }

    /// Goes on with a tree of `size` nodes, whose other leaves are `settled` at that bound. An open
    /// root is handed back, for thread 0.
    pub(super) fn resume(&self, mut open: Vec<Node>, settled: Cost, size: usize) -> Option<Node> {
        let root = open.pop_if(|node| node.id == 0);
        let mut state = lock(&self.state);
        state.active[0] = root.as_ref().map(|root| root.start.bound);
        (state.settled, state.ids) = (settled, size);
        state.add(open);
        root
    }

    /// Counts nodes that were done before this search began.
    pub(super) fn count(&self, nodes: u64) {
        lock(&self.state).nodes += nodes;
    }

    /// The next of the open nodes that the incumbent's cost does not close.
    pub(super) fn next(&self, thread: usize, incumbent: Cost) -> Work {
        let mut state = lock(&self.state);
        if state.has_ended {
            return Work::Done;
        }
        state.open.split_off(&(incumbent, i64::MIN, Reverse(usize::MAX)));
        let key = match self.order {
            NodeOrder::BestBound => state.open.first_key_value(),
            NodeOrder::DepthFirst => state.open.iter().min_by_key(|(_, node)| Reverse(node.depth)),
        };
        let begun = state.nodes + state.active.iter().flatten().count() as u64;
        let key = key.map(|(&key, _)| key).filter(|_| begun < self.node_limit);
        match key.and_then(|key| state.open.remove(&key)) {
            Some(node) => {
                state.active[thread] = Some(node.start.bound);
                Work::Node(node)
            }
            None if state.active.iter().any(Option::is_some) => Work::Wait,
            None => Work::Done,
        }
    }

    pub(super) fn new_id(&self) -> usize {
        let mut state = lock(&self.state);
        state.ids += 1;
        state.ids
    }

    /// Ends a thread's node. Without children its bound is final, whether or not it closes the node.
    pub(super) fn finish(&self, thread: usize, bound: Cost, children: Vec<Node>) {
        let mut state = lock(&self.state);
        state.active[thread] = None;
        state.nodes += 1;
        if children.is_empty() {
            state.leaves = state.leaves.min(bound);
        }
        state.add(children);
        self.root_is_done.store(true, Ordering::Relaxed);
        self.changed.notify_all();
    }

    /// No tour that beats the incumbent costs less.
    pub(super) fn bound(&self) -> Cost {
        let state = lock(&self.state);
        let open = state.open.keys().next().map(|key| key.0);
        state
            .active
            .iter()
            .flatten()
            .copied()
            .chain(open)
            .fold(state.leaves.min(state.settled), Cost::min)
    }

    /// Whether no node is left that this cost does not close.
    pub(super) fn is_over(&self, incumbent: Cost) -> bool {
        let state = lock(&self.state);
        let open = state.open.keys().next().map(|key| key.0);
        state.active.iter().flatten().copied().chain(open).all(|bound| bound >= incumbent)
    }

    /// Whether a node has ended without children, though it leaves room below this cost.
    pub(super) fn has_abandoned(&self, incumbent: Cost) -> bool {
        lock(&self.state).leaves < incumbent
    }

    pub(super) fn nodes(&self) -> u64 {
        lock(&self.state).nodes
    }

    /// Sleeps until a node ends, or for a moment.
    pub(super) fn wait(&self) {
        drop(self.changed.wait_timeout(lock(&self.state), Duration::from_millis(2)));
    }

    /// A flag that is set once the threads that wait for the root should come back.
    pub(super) fn wake_flag(&self) -> &Arc<AtomicBool> {
        &self.root_is_done
    }

    /// A guard that ends the search for all threads when it is dropped.
    pub(super) fn end_guard(&self) -> impl Drop + '_ {
        struct Guard<'a>(&'a Frontier);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                lock(&self.0.state).has_ended = true;
                self.0.root_is_done.store(true, Ordering::Relaxed);
                self.0.changed.notify_all();
            }
        }
        Guard(self)
    }
}
