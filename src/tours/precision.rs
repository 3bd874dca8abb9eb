//! Choosing a scale that is fine enough for `optimal` to hold for the unrounded lengths.
//!
//! Once a route is known, no better one takes a leg or misses a prize that is larger than the whole
//! route. Those can be left out, and the rest scaled more finely. A network begins with a guess at
//! that scale, and a run that finds the guess wrong goes on with a better one.

use std::collections::BTreeSet;

use super::metric::{Metric, Ruler};
use super::scale::{Kept, MAX_COST_BESIDE_GAPS, NUDGE, Scale, power_of_ten};
use super::{MAX_NODES, Network, Weights};
use crate::graph::UnionFind;
use crate::instance::Replay;
use crate::proof::Scaling;
use crate::solver::problem::{Cost, MAX_COST};

/// Where lengths are rounded, an optimal route's bound is within this fraction of its length.
const TOLERANCE: f64 = 1e-5;
/// Keeps a route within a limit that is rounded down, though its own costs are too.
const MARGIN: f64 = 1.001;

impl Network {
    /// The scale that a network begins with. It is the plain one, unless some numbers dwarf all others
    /// or the points lie on a decimal grid.
    pub(super) fn natural_scale(&self) -> Scale {
        let plain = self.plain_scale();
        if plain.is_exact {
            return plain;
        }
        let length = self.length_below_a_jump();
        if length.is_none() && plain.exponent >= 0 && !self.matrix().contains(&f64::INFINITY) {
            return self.nudged(plain).unwrap_or(plain);
        }
        let scale = self.scale_for(length.unwrap_or(f64::INFINITY), |kept| {
            let exponent = kept.finest_exponent(MAX_COST_BESIDE_GAPS);
            let rounding = self.sets.len() as f64 / power_of_ten(exponent);
            kept.has_gaps() && rounding <= TOLERANCE * self.shortest_legs()
        });
        let is_plain = scale.scaling.limit.is_none() && !scale.is_exact;
        if is_plain && scale.exponent == plain.exponent { plain } else { scale }
    }

    /// The same scale with a nudge, if that makes many legs equal again. On a grid with a pitch of 2.54,
    /// some scale to 25399999.99 and others to 25400000, and a search would have to tell them apart.
    fn nudged(&self, plain: Scale) -> Option<Scale> {
        /// Fewer points are solved at once anyway, and their proof stays in an older format.
        const LEAST_POINTS: usize = 50;
        let Weights::Coordinates(metric @ Metric::Exact { .. }, _) = self.weights else {
            return None;
        };
        (self.prepared.len() >= LEAST_POINTS).then_some(())?;
        let mut points = self.prepared.clone();
        points.sort_by(|a, b| a.partial_cmp(b).expect("coordinates are numbers"));
        let is_even = |three: &[_], nudge| {
            let ruler = Ruler { metric, factor: plain.factor, nudge };
            ruler.cost(three[0], three[1]) == ruler.cost(three[1], three[2])
        };
        let mended = points.windows(3).filter(|it| is_even(it, NUDGE) && !is_even(it, 0.0)).count();
        (20 * mended > points.len()).then_some(())?;
        self.scale_by(Scaling { exponent: Some(plain.exponent), nudged: true, ..plain.scaling })
            .ok()
    }

    /// The finest scale for routes of at most this length, with their missed prizes. Rounded costs
    /// stay within [`MAX_COST_BESIDE_GAPS`] if `leaves_room` says so.
    fn scale_for(&self, length: f64, leaves_room: impl Fn(Kept<'_>) -> bool) -> Scale {
        // Negative legs make up for a longer one. Only a table can do without some legs.
        let most = length - self.sets.len() as f64 * self.least_length();
        let most =
            most.max(if self.nodes() > MAX_NODES { self.longest_between_points() } else { 0.0 });
        let kept = Kept { network: self, up_to: most * (1.0 + 1e-12) };
        let (kept, exponent, limit) = match kept.exact_exponent() {
            Some(exponent) => (kept, exponent, (most * power_of_ten(exponent)).round()),
            None => {
                let kept = Kept { up_to: MARGIN * most, ..kept };
                let room = if leaves_room(kept) { MAX_COST_BESIDE_GAPS } else { MAX_COST };
                let exponent = kept.finest_exponent(room);
                (kept, exponent, (kept.up_to * power_of_ten(exponent)).floor())
            }
        };
        let limit = (!kept.is_all()).then_some(limit as Cost);
        self.scale_by(Scaling { exponent: Some(exponent), limit, ..Scaling::default() })
            .unwrap_or_else(|_| self.plain_scale())
    }

    fn finest_scale_for(&self, replay: &Replay) -> Scale {
        self.scale_for(replay.total_length().unwrap_or(f64::INFINITY), |_| false)
    }

    /// The sum of each set's shortest leg or its prize, which is about the least that a route takes.
    fn shortest_legs(&self) -> f64 {
        let shortest = |(set, nodes): (usize, &Vec<usize>)| {
            let others = (0..self.nodes()).filter(|&to| self.set_of[to] != set);
            let legs =
                others.flat_map(|to| nodes.iter().filter_map(move |&from| self.length(from, to)));
            legs.chain(self.prizes.get(set).copied().flatten()).map(f64::abs).reduce(f64::min)
        };
        self.sets.iter().enumerate().filter_map(shortest).sum()
    }

    /// If some numbers are larger than any route of the others, and the others seem to make a route:
    /// the most that it could take.
    fn length_below_a_jump(&self) -> Option<f64> {
        // The least and the largest value of each binary exponent.
        let mut ranges = [[f64::INFINITY, 0.0]; 2_048];
        for value in self.values().chain([self.longest_between_points()]).filter(|&it| it > 0.0) {
            let [low, high] = &mut ranges[(value.to_bits() >> 52) as usize];
            (*low, *high) = (low.min(value), value.max(*high));
        }
        let ranges: Vec<_> = ranges.into_iter().filter(|range| range[1] > 0.0).collect();
        let (terms, least) = (self.sets.len() as f64, self.least_length());
        let is_jump = |below: f64, above| MARGIN * terms * (below - least) < above;
        let jumps = ranges.windows(2).filter(|pair| is_jump(pair[0][1], pair[1][0]));
        jumps
            .map(|pair| pair[0][1])
            .find(|&below| self.seems_to_have_a_route(below))
            .map(|it| terms * it)
    }

    /// Whether legs of at most this length join the sets that must then be visited, and give each the
    /// two neighbours that it needs. Only a search could tell for sure.
    fn seems_to_have_a_route(&self, longest: f64) -> bool {
        if let Weights::Coordinates(..) = self.weights {
            return longest >= self.longest_between_points();
        }
        let mut joined = UnionFind::new(self.sets.len());
        let mut neighbours = vec![Vec::new(); self.sets.len()];
        for (cell, _) in self.matrix().iter().enumerate().filter(|cell| *cell.1 <= longest) {
            let [a, b] = [cell / self.nodes(), cell % self.nodes()].map(|node| self.set_of[node]);
            joined.join(a, b);
            for (set, other) in [(a, b), (b, a)] {
                if set != other && neighbours[set].len() < 2 && !neighbours[set].contains(&other) {
                    neighbours[set].push(other);
                }
            }
        }
        let prizes = self.optional_prizes();
        let required =
            || (0..prizes.len()).filter(|&set| prizes[set].is_none_or(|it| it > longest));
        let parts: BTreeSet<_> = required().map(|set| joined.find(set)).collect();
        let ends = required().filter(|&set| neighbours[set].len() < 2).count();
        parts.len() == 1
            && (required().count() < 3
                || self.course.revisits
                || ends <= 2 * usize::from(self.course.is_open))
    }

    /// Whether a valid route is optimal if no other scores less. It is if no length that matters is
    /// rounded, or if some must be and that takes next to nothing off the route.
    pub(crate) fn is_precise_for(&self, replay: &Replay) -> bool {
        let (score, length) = (replay.score.value(), replay.total_length().unwrap_or(0.0));
        let is_close = || length - self.length_bound(score) <= TOLERANCE * length.abs();
        self.cost_of_left_out().is_none_or(|least| score <= least)
            && (self.scale.is_exact || (is_close() && !self.finest_scale_for(replay).is_exact))
    }

    /// The scale to go on with after a run that found this route. The run `has_searched_all` if it
    /// showed that nothing scores less without what is left out.
    pub(crate) fn better_scaling(
        &self,
        best: Option<&Replay>,
        has_searched_all: bool,
    ) -> Option<Scaling> {
        let left_out = self.cost_of_left_out();
        let scale = match best {
            None => left_out.map(|_| self.scale_for(f64::INFINITY, |kept| kept.has_gaps())),
            Some(replay) if left_out.is_some_and(|least| replay.score.value() > least) => {
                has_searched_all.then(|| self.finest_scale_for(replay))
            }
            Some(replay) if self.is_precise_for(replay) => None,
            Some(replay) => Some(self.finest_scale_for(replay))
                .filter(|scale| scale.is_exact || scale.exponent > self.scale.exponent),
        };
        let merged = self.scaling().merged;
        scale
            .map(|scale| Scaling { merged, ..scale.scaling })
            .filter(|&scaling| scaling != self.scaling())
    }
}
