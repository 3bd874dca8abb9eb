//! What can be branched on.

use std::sync::Arc;

use crate::solver::cuts::comb::Merging;
use crate::solver::lp::{LpRow, Model, Support};
use crate::solver::plugin::LpSolution;
use crate::solver::problem::{End, Reversible, Stop};

/// The noise in growing the sets, as a share of a leg.
const NOISE: f64 = 0.2;
/// A larger set is a candidate if its count is at least this far from a whole number.
const MIN_DISTANCE: f64 = 0.25;

/// A count that is whole in every tour.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum BranchingObject {
    /// All edges between two stops.
    Pair(Stop, Stop),
    Edge(End, End),
    /// Half the crossings of a set of stops. For one optional stop, whether it is visited.
    Set(Vec<Stop>),
    /// Whether a port is used, where switches are forbidden. It is named by one of its ends.
    Port(End),
}

/// A count that is whole in every tour, and is not in the LP's solution. Branching on it rounds it
/// down in one child and up in the other.
#[derive(Debug, Clone, PartialEq)]
pub struct Candidate {
    pub(super) object: BranchingObject,
    pub(super) value: f64,
}

impl Candidate {
    /// The count in the LP's solution.
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Whether it counts how often the tour enters a set of places. If not, it counts the use of
    /// legs between two places.
    pub fn is_set(&self) -> bool {
        matches!(self.object, BranchingObject::Set(_) | BranchingObject::Port(_))
    }

    /// The places of the set, or those at the legs.
    pub fn places(&self, lp: &LpSolution<'_>) -> Vec<usize> {
        let (legend, ends) = (lp.host.legend(), &lp.model.ends);
        match &self.object {
            BranchingObject::Pair(a, b) => legend.places_at(ends, ends.of(*a).chain(ends.of(*b))),
            BranchingObject::Edge(a, b) => legend.places_at(ends, [*a, *b].into_iter()),
            BranchingObject::Set(stops) => {
                legend.places_at(ends, stops.iter().flat_map(|&stop| ends.of(stop)))
            }
            BranchingObject::Port(end) => legend.places_at(ends, [*end].into_iter()),
        }
    }

    /// How far the count must move down, and up.
    pub(super) fn distances(&self) -> [f64; 2] {
        [self.value.fract(), 1.0 - self.value.fract()]
    }

    /// The rows of the lower and the upper child.
    pub(super) fn rows(&self, model: &Model<'_>) -> [Arc<LpRow>; 2] {
        let ends =
            |stops: &[Stop]| stops.iter().flat_map(|&stop| model.ends.of(stop)).collect::<Vec<_>>();
        [false, true].map(|above| {
            let at_most = 2 * self.value as i32;
            Arc::new(match &self.object {
                BranchingObject::Pair(a, b) => LpRow::between(&[ends(&[*a]), ends(&[*b])], above),
                BranchingObject::Edge(a, b) => LpRow::between(&[vec![*a], vec![*b]], above),
                BranchingObject::Set(stops) => LpRow::crossings(&ends(stops), at_most, above),
                BranchingObject::Port(end) => {
                    LpRow::crossings(&[*end, model.ends.opposite(*end)], at_most, above)
                }
            })
        })
    }
}

/// The fractional counts of single pairs or edges, and then those of sets or ports.
pub(super) fn candidates(lp: &LpSolution<'_>) -> Vec<Candidate> {
    let &LpSolution { model, support: solution, .. } = lp;
    let stops = model.problem.stops();
    let fractional = |(object, value): (BranchingObject, f64)| {
        Support::is_fraction(value).then_some(Candidate { object, value })
    };
    let pairs = solution
        .pairs
        .iter()
        .filter(|edge| edge.2 < 1.0)
        .map(|&(a, b, value)| (BranchingObject::Pair(a, b), value));
    let mut small: Vec<_> = pairs.filter_map(fractional).collect();
    if small.len() < 4 || model.problem.reversible() == Reversible::Nowhere {
        small.extend(
            solution
                .edges
                .iter()
                .filter(|(edge, _)| model.ends.stop(edge.a) != model.ends.stop(edge.b))
                .map(|(edge, value)| (BranchingObject::Edge(edge.a, edge.b), *value))
                .filter_map(fractional),
        );
    }
    let forest = Merging::new(model, solution).finish(NOISE, &mut lp.random.borrow_mut(), &mut ());
    let is_wide = |&cluster: &usize| {
        cluster < stops
            || (forest.sizes[cluster] > 2
                && (MIN_DISTANCE..1.0 - MIN_DISTANCE)
                    .contains(&(forest.crossings[cluster] / 2.0).fract()))
    };
    let sets = (0..forest.sizes.len()).filter(is_wide).map(|cluster| {
        (BranchingObject::Set(forest.members(cluster)), forest.crossings[cluster] / 2.0)
    });
    let mut large: Vec<_> = sets.filter_map(fractional).collect();
    if model.problem.has_binding_ports() {
        let passes = (0..model.ends.count() as End)
            .map(|end| [end, model.ends.opposite(end)])
            .filter(|[a, b]| a <= b);
        let used = |[a, b]: [End; 2]| {
            (
                BranchingObject::Port(a),
                (solution.flow(a) + if a == b { 0.0 } else { solution.flow(b) }) / 2.0,
            )
        };
        large.extend(passes.map(used).filter_map(fractional));
    }
    [small, large].concat()
}
