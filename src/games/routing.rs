//! The side of a game that leads to a [`Problem`] and back, and its raw form for the checker.

use super::{Score, Sense};
use crate::problem::{Budget, Cost, Problem, Stop, Switch, Tour};

/// A game whose routes are tours. The general methods and the proofs apply to it.
pub(crate) trait Routing: Sync {
    /// The problem, or `None` if the budget ran out first. No valid route may score better than
    /// the problem's cheapest tour.
    fn reduce(&self, budget: &Budget<'_>) -> Option<Problem>;

    /// The route that follows `tour`. The rules replay it before anyone sees it, so where the
    /// problem is only a relaxation of the game, it need not be valid.
    fn expand(&self, tour: &Tour) -> String;

    /// The stops in the order that a valid route first reaches them, as a cycle with the depot.
    fn order_of(&self, route: &str) -> Vec<Stop>;

    /// What can be said at once, when there is no time for the problem or its tour does not
    /// replay.
    fn fallback(&self, budget: &Budget<'_>) -> Answer;

    /// The score of a tour that costs nothing. See [`Sense::score`].
    fn base_score(&self) -> i64 {
        0
    }

    /// A cost of at most 0 that no leg falls below, found without the problem.
    fn leg_floor(&self) -> Cost {
        0
    }

    /// Whether every tour expands to a valid route that scores at least as well.
    fn is_exact(&self) -> bool {
        true
    }

    /// Whether no valid route scores as badly as `score`. A bound like that proves that there is none.
    fn is_losing(&self, _score: &Score) -> bool {
        false
    }

    /// Whether it is plain, before any reduction, that no route is valid.
    fn is_infeasible(&self) -> bool {
        false
    }

    /// The rules as a graph, from which the checker derives its own legs.
    fn state_graph(&self) -> StateGraph<'_>;
}

impl Sense {
    /// The score of a tour of this cost, in a game with this base score.
    pub(crate) fn score(self, base: i64, cost: Cost) -> Score {
        Score::single(match self {
            Self::Minimise => base + cost,
            Self::Maximise => base - cost,
        })
    }
}

/// A result in a game's own terms.
#[derive(Debug, Clone, Default)]
pub(crate) struct Answer {
    /// The rules replay it, and drop it if it is not valid.
    pub(crate) route: Option<String>,
    /// No valid route scores better.
    pub(crate) bound: Option<Score>,
    /// It is proven that no route is valid.
    pub(crate) infeasible: bool,
}

/// Calls its second argument with each successor of a state and the cost of the move.
pub(crate) type Moves<'a> = Box<dyn Fn(usize, &mut dyn FnMut(usize, Cost)) + Sync + 'a>;

/// States and moves, with stops and ports numbered as in the game's [`Problem`].
pub(crate) struct StateGraph<'a> {
    pub(crate) states: usize,
    pub(crate) moves: Moves<'a>,
    /// For each stop, the state of each port.
    pub(crate) ports: Vec<Vec<usize>>,
    /// For each stop, its prize if it is optional.
    pub(crate) prizes: Vec<Option<Cost>>,
    pub(crate) switch: Switch,
    pub(crate) travel: Travel,
}

/// How legs arise from moves.
pub(crate) enum Travel {
    /// A leg is a shortest path, and the route may end anywhere.
    PathEndingAnywhere,
    /// A leg is a shortest path, and the route ends in one of these states.
    PathEndingAt(Vec<usize>),
    /// A leg is a single move, and the last one returns to the port where the first began.
    ClosedTour,
}
