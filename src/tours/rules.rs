//! Judging a route, from the network itself and nothing that the solver made of it.

use std::collections::HashSet;

use super::formats::tsplib::lexer::shorten;
use super::scale::MAX_SCORE;
use super::{Network, Origin};
use crate::instance::{Fault, Replay, Score};

/// The most missing nodes or sets that a verdict names.
const NAMED: usize = 10;

impl Network {
    /// Each node with the next one. On a closed tour the last has the first.
    pub(super) fn legs_of<'a>(
        &self,
        nodes: &'a [usize],
    ) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        let closing = nodes.first().filter(|_| !self.course.is_open);
        nodes.iter().copied().zip(nodes.iter().skip(1).chain(closing).copied())
    }

    pub(crate) fn judge(&self, nodes: &[usize]) -> Replay {
        let known: Vec<_> = nodes.iter().copied().filter(|&node| node < self.nodes()).collect();
        let mut left: Vec<_> = self.optional_prizes().into_iter().map(Some).collect();
        known.iter().for_each(|&node| left[self.set_of[node]] = None);
        let missed = left.iter().flatten().flatten().copied();
        let (missed_prizes, forfeit) = self.total(missed);
        let (length, mut travel) =
            self.total(self.legs_of(&known).filter_map(|(a, b)| self.length(a, b)));
        if self.scaling().merged {
            // A detour is no shorter than the direct leg, but its rounded legs may seem so.
            travel = travel.max(self.cost_without_repeats(&known));
        }
        let required: Vec<_> = (0..left.len()).filter(|&set| left[set] == Some(None)).collect();
        Replay {
            length: Some(length),
            missed_prizes: self.has_prizes().then_some(missed_prizes),
            ..self.verdict(nodes, &required, Score::single(MAX_SCORE.min(travel + forfeit)))
        }
    }

    /// `left` holds the required sets that the route misses.
    fn verdict(&self, nodes: &[usize], left: &[usize], score: Score) -> Replay {
        let invalid = |at: usize, node, why| {
            let fault = Fault { number: at + 1, tile: None };
            Replay::invalid(score.clone(), fault, self.labels.described(node), why)
        };
        let mut visited = vec![None; self.sets.len()];
        for (at, &node) in nodes.iter().enumerate() {
            let previous = at.checked_sub(1).map(|before| nodes[before]);
            let legal = self.visit(node, &mut visited).and_then(|()| self.step(previous, node));
            if let Err(why) = legal {
                return invalid(at, node, why);
            }
        }
        if !left.is_empty() {
            return Replay::incomplete(score, self.left_described(left));
        }
        let (first, last) = (nodes[0], nodes[nodes.len() - 1]);
        if !self.course.is_open && self.length(last, first).is_none() {
            let why = format!("no leg leads back to it from {}", self.labels.described(last));
            return invalid(nodes.len(), first, why);
        }
        if let Some(end) = self.course.last.filter(|&end| end != last) {
            return Replay::incomplete(
                score,
                format!("the route must end at {}", self.labels.described(end)),
            );
        }
        match self.unused_fixed_edge(nodes).map(|edge| edge.map(|node| self.name_of(node))) {
            Some([a, b]) => {
                Replay::incomplete(score, format!("the fixed edge {a} {b} is not used"))
            }
            None => Replay::valid(score),
        }
    }

    /// Records a visit in the list of each set's visited node, or says why it is illegal.
    fn visit(&self, node: usize, visited: &mut [Option<usize>]) -> Result<(), String> {
        let set = *self.set_of.get(node).ok_or_else(|| self.labels.range(self.nodes()))?;
        let (verb, other) = match (visited[set].replace(node), self.pinned(set)) {
            _ if self.course.revisits => return Ok(()),
            (Some(earlier), _) if earlier == node => return Err("it was visited before".into()),
            (Some(earlier), _) => ("was", earlier),
            (None, Some(pinned)) if pinned != node => ("must be", pinned),
            (None, _) => return Ok(()),
        };
        let (set, other) = (self.set_described(set), self.labels.described(other));
        Err(format!("{set} {verb} visited at {other}"))
    }

    /// Says why `node` cannot come after `previous`, or at the beginning.
    fn step(&self, previous: Option<usize>, node: usize) -> Result<(), String> {
        let first = self.course.first.filter(|_| self.course.is_open);
        let (why, other) = match (previous, first) {
            (None, Some(first)) if first != node => ("the route must begin at", first),
            (Some(from), _) if previous == self.course.last && !self.course.revisits => {
                ("the route must end at", from)
            }
            (Some(from), _) if self.length(from, node).is_none() => {
                ("no leg leads to it from", from)
            }
            _ => return Ok(()),
        };
        Err(format!("{why} {}", self.labels.described(other)))
    }

    fn unused_fixed_edge(&self, nodes: &[usize]) -> Option<[usize; 2]> {
        self.fixed.edges.first()?;
        let legs: HashSet<_> = self.legs_of(nodes).collect();
        let is_used = |&[a, b]: &[usize; 2]| {
            legs.contains(&(a, b)) || (!self.fixed.are_directed && legs.contains(&(b, a)))
        };
        self.fixed.edges.iter().copied().find(|edge| !is_used(edge))
    }

    pub(super) fn set_described(&self, set: usize) -> String {
        let name = self.group_names.get(set);
        name.map_or(format!("set {}", set + 1), |name| format!("the group {:?}", shorten(name)))
    }

    fn left_described(&self, left: &[usize]) -> String {
        let has_sets = self.has_sets();
        let (thing, between) = match (has_sets, self.group_names.len(), self.labels.names().len()) {
            (true, 0, _) => ("set", " "),
            (true, ..) => ("group", ", "),
            (false, _, 0) if self.origin != Origin::Memory => ("node", " "),
            (false, ..) => ("place", ", "),
        };
        let name = |&set: &usize| match self.group_names.get(set) {
            _ if !has_sets => self.labels.listed(set),
            Some(name) if name.is_empty() => self.labels.listed(self.sets[set][0]),
            Some(name) => name.clone(),
            None => (set + 1).to_string(),
        };
        let named: Vec<_> = left.iter().take(NAMED).map(name).collect();
        let plural = if left.len() == 1 { "" } else { "s" };
        let more = if left.len() > NAMED { " ..." } else { "" };
        format!("{} {thing}{plural} left: {}{more}", left.len(), named.join(between))
    }
}
