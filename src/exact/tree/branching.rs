//! The choice of a branching, by strong branching among candidates that their history ranks.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rand::RngExt;

use crate::error::Result;
use crate::exact::cutting::Cutter;
use crate::exact::incumbent::lock;
use crate::exact::lp::{Model, Point, Relaxation, Row};
use crate::exact::separate::{Support, clusters};

use crate::problem::{End, Random, Reversible, Stop};

/// The simplex iterations of one probe.
const ITERATIONS: usize = 25;

/// A count that is whole in every tour.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
enum Count {
    /// All links between two stops.
    Pair(Stop, Stop),
    Link(End, End),
    /// Half the crossings of a set of stops. For one optional stop, whether it is visited.
    Set(Vec<Stop>),
    /// Whether a port is used, where switches are forbidden. It is named by one of its ends.
    Port(End),
}

struct Candidate {
    count: Count,
    value: f64,
}

impl Candidate {
    /// How far the count must move down, and up.
    fn distances(&self) -> [f64; 2] {
        [self.value.fract(), 1.0 - self.value.fract()]
    }

    fn rows(&self, model: &Model<'_>) -> [Arc<Row>; 2] {
        let ends =
            |stops: &[Stop]| stops.iter().flat_map(|&stop| model.ends.of(stop)).collect::<Vec<_>>();
        [false, true].map(|above| {
            let at_most = 2 * self.value as i32;
            Arc::new(match &self.count {
                Count::Pair(a, b) => Row::between(&[ends(&[*a]), ends(&[*b])], above),
                Count::Link(a, b) => Row::between(&[vec![*a], vec![*b]], above),
                Count::Set(stops) => Row::crossings(&ends(stops), at_most, above),
                Count::Port(end) => {
                    Row::crossings(&[*end, model.ends.opposite(*end)], at_most, above)
                }
            })
        })
    }
}

/// What branching on each count has gained before, for each unit that the count moved.
#[derive(Default)]
pub(super) struct History {
    gains: HashMap<Count, [f64; 2]>,
    total: [f64; 2],
    probes: f64,
}

impl History {
    fn expect(&self, candidate: &Candidate) -> [f64; 2] {
        let average = self.total.map(|total| (total + 1e-3) / (self.probes + 1.0));
        let gains = self.gains.get(&candidate.count).unwrap_or(&average);
        [0, 1].map(|side| gains[side] * candidate.distances()[side])
    }

    fn learn(&mut self, candidate: &Candidate, gains: [f64; 2]) {
        let gains = [0, 1].map(|side| gains[side] / candidate.distances()[side].max(0.05));
        let known = self.gains.entry(candidate.count.clone()).or_insert(gains);
        for side in 0..2 {
            known[side] = f64::midpoint(known[side], gains[side]);
            self.total[side] += gains[side];
        }
        self.probes += 1.0;
    }
}

/// A branching is as good as the product of what its children gain.
fn merit(gains: [f64; 2], gap: f64) -> f64 {
    gains.iter().map(|gain| gain.max(0.0) + 0.005 * gap).product()
}

/// The fractional counts of single pairs or links, and those of sets or ports.
fn candidates(model: &Model<'_>, point: &Point, random: &mut Random) -> [Vec<Candidate>; 2] {
    let stops = model.problem.stops();
    let fractional = |(count, value): (Count, f64)| {
        Point::is_fraction(value).then_some(Candidate { count, value })
    };
    let pairs = point
        .edges
        .iter()
        .filter(|edge| edge.2 < 1.0)
        .map(|&(a, b, value)| (Count::Pair(a, b), value));
    let mut small: Vec<_> = pairs.filter_map(fractional).collect();
    if small.len() < 4 || model.problem.reversible() == Reversible::Nowhere {
        small.extend(
            point
                .links
                .iter()
                .filter(|(link, _)| model.ends.stop(link.a) != model.ends.stop(link.b))
                .map(|(link, value)| (Count::Link(link.a, link.b), *value))
                .filter_map(fractional),
        );
    }
    let forest = clusters(&Support::of_stops(model, point), 0.2, random, &mut ());
    let is_wide = |&cluster: &usize| {
        cluster < stops
            || (forest.sizes[cluster] > 2
                && (0.25..0.75).contains(&(forest.crossings[cluster] / 2.0).fract()))
    };
    let sets = (0..forest.sizes.len())
        .filter(is_wide)
        .map(|cluster| (Count::Set(forest.members(cluster)), forest.crossings[cluster] / 2.0));
    let mut large: Vec<_> = sets.filter_map(fractional).collect();
    if model.problem.has_binding_ports() {
        let passes = (0..model.ends.count() as End)
            .map(|end| [end, model.ends.opposite(end)])
            .filter(|[a, b]| a <= b);
        let used = |[a, b]: [End; 2]| {
            (Count::Port(a), (point.flow(a) + if a == b { 0.0 } else { point.flow(b) }) / 2.0)
        };
        large.extend(passes.map(used).filter_map(fractional));
    }
    [small, large]
}

/// The rows of the lower and the upper child, and the LP values that they are expected to give.
pub(super) struct Branching {
    pub(super) rows: [Arc<Row>; 2],
    pub(super) estimates: [f64; 2],
}

/// The best branching, or `None` if nothing is fractional.
pub(super) fn choose(
    cutter: &mut Cutter<'_>,
    lp: &mut Relaxation<'_>,
    point: &Point,
    history: &Mutex<History>,
) -> Result<Option<Branching>> {
    let (value, cutoff) = (lp.value, cutter.cutoff());
    let gap = (cutoff - value).max(1e-3);
    let mut shortlist = Vec::new();
    for candidates in candidates(cutter.model, point, &mut cutter.random) {
        let history = lock(history);
        // Probing more pays only in a tree that has turned out to be large.
        let most = (2.0 + history.probes / 100.0).min(6.0) as usize;
        let mut rank = |candidate| {
            (
                merit(history.expect(&candidate), gap) * cutter.random.random_range(1.0..1.2),
                candidate,
            )
        };
        let mut ranked: Vec<_> = candidates.into_iter().map(&mut rank).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        shortlist.extend(ranked.into_iter().take(most));
    }
    shortlist.sort_by(|a, b| b.0.total_cmp(&a.0));
    let rows: Vec<_> =
        shortlist.iter().map(|(_, candidate)| candidate.rows(cutter.model)).collect();
    let best = lp.probe(&rows, (cutoff, ITERATIONS), cutter.budget, |probe| {
        let mut best: Option<(f64, usize, [f64; 2])> = None;
        for (index, (_, candidate)) in shortlist.iter().enumerate() {
            let values = probe(index)?;
            let gains = values.map(|child| child - value);
            lock(history).learn(candidate, gains);
            if best.is_none_or(|best| merit(gains, gap) > best.0) {
                best = Some((merit(gains, gap), index, values));
            }
            if values.iter().all(|&child| child >= cutoff) || cutter.budget.is_spent() {
                break;
            }
        }
        Ok(best)
    })?;
    Ok(best.map(|(_, index, values)| Branching { rows: rows[index].clone(), estimates: values }))
}
