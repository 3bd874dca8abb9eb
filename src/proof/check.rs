//! Walks a proof's tree, and checks that its leaves cover every tour and show the bound.
//!
//! Threads share the steps below the root in blocks. Each walks down to its block on its own, and
//! passes over the subtrees that end before it.

use std::collections::BTreeMap;
use std::ops::Range;

use rayon::prelude::*;

use super::chains::Shortcuts;
use super::format::{Branch, Multipliers, Step, UNIT};
use super::legs::{Leg, Legs};
use super::prices::{Gains, Prices};
use super::rules::{Checked, ensure};
use super::source::{Source, Text};
use super::spanning;
use crate::solver::problem::Cost;

/// The most legs that a step may leave live or give a negative reduced cost. It is above the number
/// of legs between 5,000 stops.
const MAX_LEGS: usize = 1 << 26;

/// The blocks for each thread. Each repeats the steps above it, and more of them share the work better.
const BLOCKS: usize = 3;

/// A step's line, and what is wrong with it.
type Fault = (usize, String);

/// A branch on the way from the root to the current node.
#[derive(Clone)]
struct Turn<'a> {
    branch: &'a Branch,
    line: usize,
    is_upper: bool,
    /// The row of the child that leads to the current node.
    row: Source<'a>,
    /// The live legs that both children start with.
    live: Option<usize>,
}

#[derive(Clone)]
struct Checker<'a> {
    legs: &'a Legs<'a>,
    /// The first `live` of these are the legs that a tour of this node below the bound could use.
    /// Until a step has dropped some, there is no list and all legs are live.
    listed: Vec<Leg>,
    live: Option<usize>,
    /// Legs that are not live anywhere.
    shortcuts: Option<&'a Shortcuts<'a>>,
    bound: Cost,
    /// Each with its line.
    cuts: &'a [(usize, Source<'a>)],
    path: Vec<Turn<'a>>,
    is_complete: bool,
}

/// Checks that no tour costs less than `bound`. Of several faults it gives the first.
pub(super) fn tree(legs: &Legs<'_>, bound: Cost, steps: &[(usize, Step)]) -> Result<(), Fault> {
    let last_line = steps.last().map_or(1, |step| step.0);
    let (shortcuts, mut steps) = match steps {
        [(line, Step::Chains(chains)), rest @ ..] => {
            let invalid = |why| (*line, format!("the chains are invalid: {why}"));
            (Some(Shortcuts::new(chains, legs).map_err(invalid)?), rest)
        }
        _ => (None, steps),
    };
    let (cuts, fault) = valid_cuts(legs, steps);
    if let Some((line, _)) = fault {
        steps = &steps[..steps.partition_point(|step| step.0 < line)];
    }
    let mut root = Checker {
        legs,
        shortcuts: shortcuts.as_ref(),
        listed: Vec::new(),
        live: None,
        bound,
        cuts: &cuts,
        path: Vec::new(),
        is_complete: false,
    };
    let first = steps.iter().position(|step| matches!(step.1, Step::Branch(_)));
    let (own, below) = steps.split_at(first.unwrap_or(steps.len()));
    own.iter().try_for_each(|(line, step)| root.step(step, *line).map_err(|why| (*line, why)))?;

    let (ends, count) = (subtree_ends(below), BLOCKS * rayon::current_num_threads());
    let count = if count == BLOCKS { 1 } else { count.min(below.len().max(1)) };
    let check = |index: usize| {
        let mut checker = root.clone();
        let [start, end] = [index, index + 1].map(|it| it * below.len() / count);
        checker.walk(below, &ends, start..end)?;
        if index + 1 == count && fault.is_none() { checker.conclude(last_line) } else { Ok(()) }
    };
    let first = (0..count).into_par_iter().find_map_first(|index| check(index).err());
    first.or(fault).map_or(Ok(()), Err)
}

/// The cuts before the first that is invalid, each with its line, and the fault of that one.
fn valid_cuts<'a>(
    legs: &Legs<'_>,
    steps: &'a [(usize, Step)],
) -> (Vec<(usize, Source<'a>)>, Option<Fault>) {
    let check = |(line, step): &'a (usize, Step)| match step {
        Step::Cut(cut) => Some((*line, Source::new(Text::Cut(cut), &legs.stops))),
        _ => None,
    };
    let mut cuts = Vec::new();
    for (line, row) in steps.par_iter().filter_map(check).collect::<Vec<_>>() {
        match row {
            Ok(row) => cuts.push((line, row)),
            Err(why) => {
                let why = format!("cut {} is invalid: {why}", cuts.len());
                return (cuts, Some((line, why)));
            }
        }
    }
    (cuts, None)
}

/// For each step, where the subtree of its node ends. That of an unfinished one is beyond all steps.
fn subtree_ends(steps: &[(usize, Step)]) -> Vec<usize> {
    let mut ends = vec![usize::MAX; steps.len()];
    // The steps of each node above this one, and whether its lower child is done.
    let (mut path, mut first) = (Vec::new(), 0);
    for (next, (_, step)) in (1..).zip(steps) {
        match step {
            Step::Branch(_) => path.push((first..next, false)),
            Step::Leaf(_) | Step::Tree(_) => {
                ends[first..next].fill(next);
                while let Some((node, _)) = path.pop_if(|node| node.1) {
                    ends[node].fill(next);
                }
                path.last_mut().into_iter().for_each(|node| node.1 = true);
            }
            _ => continue,
        }
        first = next;
    }
    ends
}

fn overflow() -> String {
    "a number overflows 128 bits".into()
}

fn ensure_few(legs: usize) -> Checked<()> {
    ensure(legs <= MAX_LEGS, || format!("the step involves more than the limit of {MAX_LEGS} legs"))
}

impl<'a> Checker<'a> {
    /// Checks a block of steps, and those above it.
    fn walk(
        &mut self,
        steps: &'a [(usize, Step)],
        ends: &[usize],
        block: Range<usize>,
    ) -> Result<(), Fault> {
        let mut at = 0;
        while let Some((line, step)) = steps[..block.end].get(at) {
            let is_passed = ends[at] <= block.start;
            let done = if is_passed { self.end_node() } else { self.step(step, *line) };
            done.map_err(|why| (*line, why))?;
            at = if is_passed { ends[at] } else { at + 1 };
        }
        Ok(())
    }

    /// After the last step.
    fn conclude(&self, last_line: usize) -> Result<(), Fault> {
        match self.path.last() {
            _ if self.is_complete => Ok(()),
            Some(turn) => {
                let side = if turn.is_upper { "upper" } else { "lower" };
                Err((turn.line, format!("the {side} child of this branch is missing")))
            }
            None => Err((last_line, "the proof has no leaf".into())),
        }
    }

    fn step(&mut self, step: &'a Step, line: usize) -> Checked<()> {
        ensure(!self.is_complete, || "this step comes after the last leaf".into())?;
        match step {
            Step::Cut(_) => {}
            Step::Branch(branch) => {
                let row = Source::new(Text::Lower(branch), &self.legs.stops)
                    .map_err(|why| format!("the branch is invalid: {why}"))?;
                self.path.push(Turn { branch, line, is_upper: false, row, live: self.live });
            }
            Step::Reduce(multipliers) => self.reduce(&self.prices(multipliers, line)?)?,
            Step::Leaf(multipliers) => {
                self.close(self.least_cost(&self.prices(multipliers, line)?)?)?
            }
            Step::Tree(tree) => self.close(spanning::least_cost(self.legs, tree)?)?,
            Step::Chains(_) => return Err("only the first step may give chains".into()),
        }
        Ok(())
    }

    /// The most that a tour below the bound costs, in units.
    fn ceiling(&self) -> i128 {
        (i128::from(self.bound) - 1) * UNIT
    }

    /// Ends a node whose tours cost at least `value` units.
    fn close(&mut self, value: i128) -> Checked<()> {
        ensure(value > self.ceiling(), || {
            let shown = value.div_euclid(UNIT) + i128::from(value.rem_euclid(UNIT) > 0);
            format!("the leaf shows a cost of only {shown}, not {}", self.bound)
        })?;
        self.end_node()
    }

    /// Goes on to the node that follows this one's subtree.
    fn end_node(&mut self) -> Checked<()> {
        while self.path.pop_if(|turn| turn.is_upper).is_some() {}
        match self.path.last_mut() {
            Some(turn) => {
                turn.row = Source::new(Text::Upper(turn.branch), &self.legs.stops)?;
                (turn.is_upper, self.live) = (true, turn.live);
            }
            None => self.is_complete = true,
        }
        Ok(())
    }

    fn reduce(&mut self, prices: &Prices<'_>) -> Checked<()> {
        let room = self.ceiling().saturating_sub(self.least_cost(prices)?);
        let Some(mut live) = self.live else {
            let mut kept = Vec::new();
            if room >= 0 {
                self.each_cheap_leg(prices, room, |leg, _| {
                    ensure_few(kept.len()).map(|()| kept.push(leg))
                })?;
            }
            (self.live, self.listed) = (Some(kept.len()), kept);
            return Ok(());
        };
        // Dropped legs move behind the live ones, where the node's siblings find them again.
        for index in (0..live).rev() {
            if prices.reduced(self.listed[index], room).ok_or_else(overflow)?.max(0) > room {
                live -= 1;
                self.listed.swap(index, live);
            }
        }
        self.live = Some(live);
        Ok(())
    }

    /// The least cost of this node's tours, in units.
    fn least_cost(&self, prices: &Prices<'_>) -> Checked<i128> {
        let mut gains = Gains::default();
        self.each_cheap_leg(prices, -1, |leg, reduced| {
            gains.offer(&self.legs.stops, leg, reduced);
            ensure_few(gains.len())
        })?;
        prices.least_cost(&gains).ok_or_else(overflow)
    }

    /// Meets each live leg whose reduced cost is at most `limit`, with that cost.
    fn each_cheap_leg(
        &self,
        prices: &Prices<'_>,
        limit: i128,
        mut meet: impl FnMut(Leg, i128) -> Checked<()>,
    ) -> Checked<()> {
        let pick = |leg| {
            Some((leg, prices.reduced(leg, limit)))
                .filter(|(_, cost)| cost.is_none_or(|cost| cost <= limit))
        };
        let take = |(leg, cost): (Leg, Option<i128>)| meet(leg, cost.ok_or_else(overflow)?);
        match self.live {
            Some(live) => self.listed[..live].iter().copied().filter_map(pick).try_for_each(take),
            None => {
                let is_live = |it: &(Leg, _)| self.shortcuts.iter().all(|all| !all.contains(it.0));
                self.legs.scan(&prices.reach(limit), |leg| pick(leg).filter(is_live), take)
            }
        }
    }

    fn prices(&self, multipliers: &Multipliers, line: usize) -> Checked<Prices<'a>> {
        let (Multipliers { enter, leave, cuts, branches }, stops) = (multipliers, &self.legs.stops);
        ensure(
            [enter, leave].iter().all(|list| list.is_empty() || list.len() == stops.count()),
            || format!("there must be multipliers for {} stops", stops.count()),
        )?;
        ensure(branches.len() == self.path.len(), || {
            format!("there must be multipliers for {} branches", self.path.len())
        })?;
        let mut prices = Prices::new(stops, enter, leave).ok_or_else(overflow)?;
        for (turn, &multiplier) in self.path.iter().zip(branches).filter(|pair| *pair.1 != 0) {
            ensure(multiplier > 0, || {
                format!("the multiplier of the branch in line {} is negative", turn.line)
            })?;
            prices.add(&*turn.row.row(stops)?, multiplier).ok_or_else(overflow)?;
        }
        // A cut that is mentioned many times is built once.
        let mut totals = BTreeMap::new();
        for &(number, multiplier) in cuts {
            ensure(self.cuts.get(number).is_some_and(|cut| cut.0 < line), || {
                format!("cut {number} is not defined")
            })?;
            ensure(multiplier >= 0, || format!("the multiplier of cut {number} is negative"))?;
            let total: &mut i128 = totals.entry(number).or_default();
            *total = total.checked_add(multiplier).ok_or_else(overflow)?;
        }
        for (number, multiplier) in totals {
            prices.add(&*self.cuts[number].1.row(stops)?, multiplier).ok_or_else(overflow)?;
        }
        Ok(prices)
    }
}
