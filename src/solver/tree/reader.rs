//! From the proof format's terms back to the solver's rows and multipliers.
//!
//! They come from a file, so the checker's rules see each row twice: as it is given, and as the
//! solver has understood it.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::writer::Writer;
use crate::proof::{self, Branch, Cut, RowRules};
use crate::solver::checkpoint::Lp;
use crate::solver::lp::{Edge, LpRow, Model, Multipliers, Snapshot};
use crate::solver::problem::{DEPOT, End};

type Checked<T> = Result<T, String>;

/// No coefficient of an edge is larger.
const MAX_COEFFICIENT: f64 = 1024.0;
/// Multipliers that weigh less than this, times their rows, keep the pricing inside 128 bits.
const MAX_WEIGHT: f64 = 1e36;

pub(super) struct Reader<'a> {
    model: &'a Model<'a>,
    /// `None` for a search of this same run, which needs no checks.
    rules: Option<&'a RowRules>,
    writer: Writer<'a>,
    /// In a maze, finding an edge may take a search.
    edges: HashMap<[usize; 2], Edge>,
    /// The cuts so far.
    pub(super) cuts: Vec<Arc<LpRow>>,
    /// The branch rows from the root to the current node.
    pub(super) path: Vec<Arc<LpRow>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(model: &'a Model<'a>, rules: Option<&'a RowRules>) -> Self {
        let (writer, edges) = (Writer::new(model), HashMap::new());
        Self { model, rules, writer, edges, cuts: Vec::new(), path: Vec::new() }
    }

    fn check(&self, rule: impl FnOnce(&RowRules) -> Checked<()>) -> Checked<()> {
        self.rules.map_or(Ok(()), rule)
    }

    pub(super) fn define(&mut self, cut: &Cut) -> Checked<()> {
        self.check(|rules| rules.check_cut(cut))?;
        let row =
            self.writer.notation.read(cut).ok_or("the cut is beyond what the solver makes")?;
        let understood = self.writer.notation.write(&row).expect("it was read from a cut");
        if understood != *cut {
            self.check(|rules| rules.check_cut(&understood))?;
        }
        self.cuts.push(Arc::new(row));
        Ok(())
    }

    /// The rows of the lower and the upper child.
    pub(super) fn branch(&self, branch: &Branch) -> Checked<[Arc<LpRow>; 2]> {
        self.check(|rules| rules.check_branch(branch))?;
        let row = |above| match branch {
            Branch::Between(halves) => {
                let halves = self.writer.notation.read_domino(halves);
                halves.iter().all(|half| !half.is_empty()).then(|| LpRow::between(&halves, above))
            }
            Branch::Crossings { set, at_most } => (*at_most as usize <= self.model.problem.stops())
                .then(|| {
                    LpRow::crossings(&self.writer.notation.read_set(set), *at_most as i32, above)
                }),
        };
        let (lower, upper) = row(false).zip(row(true)).ok_or("the branch divides nothing")?;
        self.check(|rules| rules.check_branch(&self.writer.branch(&lower)))?;
        Ok([lower, upper].map(Arc::new))
    }

    pub(super) fn multipliers(&self, given: &proof::Multipliers) -> Checked<Multipliers> {
        let (Model { problem, ends, degree_stops, .. }, stops) = (self.model, given.enter.len());
        if stops != problem.stops() || given.leave.len() != stops {
            return Err(format!("there must be multipliers for {} stops", problem.stops()));
        }
        let mut degrees = vec![0; degree_stops.len()];
        for stop in 0..stops {
            degrees[self.model.degree_row(ends.arrival(stop, 0))] = given.enter[stop];
            degrees[self.model.degree_row(ends.departure(stop, 0))] = given.leave[stop];
        }
        let cuts = given.cuts.iter().map(|&(cut, multiplier)| (&self.cuts[cut], multiplier));
        let rows = self.path.iter().zip(given.branches.iter().copied()).chain(cuts);
        let rows = rows.filter(|row| row.1 != 0).map(|(row, times)| (Arc::clone(row), times));
        let multipliers = Multipliers { degrees, rows: rows.collect() };
        if multipliers.rows.iter().any(|row| row.1 < 0) {
            return Err("a multiplier is negative".into());
        } else if weight(&multipliers) > MAX_WEIGHT {
            return Err("the multipliers are too large".into());
        }
        Ok(multipliers)
    }

    pub(super) fn snapshot(&mut self, lp: &Lp) -> Checked<Snapshot> {
        let edges: Option<Vec<_>> = lp.legs.iter().map(|&leg| self.edge(leg)).collect();
        let edges = edges.ok_or("the LP has a leg that does not exist")?;
        if edges.is_empty() || edges.iter().collect::<HashSet<_>>().len() < edges.len() {
            return Err("the LP has no leg, or one twice".into());
        }
        let mut path = self.path.iter();
        let row = |cut: &Option<usize>| cut.map(|cut| &self.cuts[cut]).or_else(|| path.next());
        let rows = lp.rows.iter().filter_map(row).cloned().collect();
        Ok(Snapshot::from_parts(self.model, edges, rows, &lp.basis))
    }

    fn edge(&mut self, ends: [usize; 2]) -> Option<Edge> {
        if let Some(&edge) = self.edges.get(&ends) {
            return Some(edge);
        }
        let (directed, problem) = (&self.writer.notation.directed, self.model.problem);
        ends.iter().all(|&end| end < directed.count()).then_some(())?;
        let [departure, arrival] = ends.map(|end| end as End);
        let [from, to] = [departure, arrival].map(|end| directed.stop(end));
        let leave = directed.departure_port(departure)?;
        let enter = directed.departure_port(directed.opposite(arrival))?;
        (from != to || (from == DEPOT && problem.may_stay_home())).then_some(())?;
        let legs = problem.legs(from, to);
        let leg = legs.iter().find(|leg| (leg.leave, leg.enter) == (leave, enter));
        let leg = leg.filter(|leg| !leg.is_missing())?;
        Some(*self.edges.entry(ends).or_insert(self.model.edge(from, to, *leg)))
    }
}

/// No reduced cost, and no sum of the right sides and the stops' own terms, is larger.
fn weight(Multipliers { degrees, rows }: &Multipliers) -> f64 {
    let size = |row: &LpRow| {
        let terms = row.stop_terms.iter().map(|term| term.1).chain([row.rhs]);
        MAX_COEFFICIENT + terms.map(|term| f64::from(term).abs()).sum::<f64>()
    };
    let degrees = degrees.iter().map(|&multiplier| 4.0 * (multiplier as f64).abs());
    degrees.chain(rows.iter().map(|(row, multiplier)| *multiplier as f64 * size(row))).sum()
}
