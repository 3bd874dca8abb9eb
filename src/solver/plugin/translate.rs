//! From a row in places and floats to one in ends and whole numbers.
//!
//! Every variable is at least 0, so a row `terms >= rhs` stays valid when its coefficients are
//! rounded up. The row in the LP is then a little weaker than the user's, and never stronger.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::OnceLock;

use super::host::shorten;
use super::row::{Form, Sum, Term};
use super::{Legend, LpSolution, Row};
use crate::proof::{Cut, Fees, RowRules, Set};
use crate::solver::cuts::Notation;
use crate::solver::lp::{Classes, Coefficients, LpRow, Model};
use crate::solver::problem::{End, Problem, Stop, Switch};

/// The largest whole coefficient, and the same in a row with a term for the length.
const LARGEST: f64 = (1 << 14) as f64;
const LARGEST_WITH_LENGTH: f64 = (1 << 20) as f64;
const LARGEST_RHS: f64 = (1 << 29) as f64;
/// The class of the ends that only the length concerns. Those of the row's sets come after it.
const REST: u32 = 1;

pub(super) enum Refusal {
    /// It completes "the plug-in ...".
    Flaw(String),
    /// The row tells a leg from its reverse, and the model does not.
    Directed,
}

#[derive(Default)]
pub(super) struct Translator {
    pub(super) legend: Legend,
    /// The checker's, which decide whether a comb or a star is one.
    rules: Option<RowRules>,
    pub(super) is_recorded: bool,
    /// The least and the greatest cost of a leg or a switch.
    costs: OnceLock<[f64; 2]>,
}

/// A row `terms >= rhs` over classes of places that it does not tell apart.
#[derive(Default)]
struct Linear {
    class_of: HashMap<usize, u32>,
    classes: u32,
    legs: BTreeMap<(u32, u32), f64>,
    /// For each edge at a class.
    ends: BTreeMap<u32, f64>,
    /// For the stops' own columns.
    columns: BTreeMap<usize, f64>,
    /// For each unit of cost.
    cost: f64,
    rhs: f64,
}

impl Translator {
    pub(super) fn new(legend: Legend, rules: RowRules, is_recorded: bool) -> Self {
        Self { legend, rules: Some(rules), is_recorded, costs: OnceLock::new() }
    }

    /// What is plainly wrong with a row.
    pub(super) fn flaw(&self, row: &Row) -> Option<String> {
        let last = |sets: &[Vec<usize>]| sets.iter().filter_map(|set| set.last().copied()).max();
        let last = match &row.0 {
            Form::Built(_) => return None,
            Form::Mixed => return Some(malformed(row, "only at_least and at_most take terms")),
            Form::Sum(sum)
                if !sum.terms.iter().map(|it| it.1).chain([sum.limit]).all(f64::is_finite) =>
            {
                return Some(malformed(row, "a number is not finite"));
            }
            Form::Sum(sum) => {
                let place = |(term, _): &(Term, f64)| match term {
                    Term::Legs(sets) => last(sets),
                    Term::Skip(place) => Some(*place),
                    Term::Length => None,
                };
                sum.terms.iter().filter_map(place).max()
            }
            Form::Subtour(set) => set.last().copied(),
            Form::Star { handles, teeth } => last(handles).max(last(teeth)),
        };
        let places = self.legend.places();
        let last = last.filter(|&last| last >= places)?;
        Some(malformed(
            row,
            format!("there is no place {last}, as the {places} places count from 0"),
        ))
    }

    pub(super) fn translate(&self, row: Row, lp: LpSolution<'_>) -> Result<LpRow, Refusal> {
        self.flaw(&row).map_or(Ok(()), |why| Err(Refusal::Flaw(why)))?;
        let cut = match row.0 {
            Form::Built(row) => return Ok(row),
            Form::Sum(ref sum) if !self.is_recorded => return self.general(sum, lp.model),
            Form::Subtour(ref places) => self.subtour(places, lp),
            Form::Star { ref handles, ref teeth } => self.star(handles, teeth),
            Form::Sum(_) | Form::Mixed => {
                let why =
                    format!("says that it is provable, but no proof can hold {}", shorten(&row));
                return Err(Refusal::Flaw(why));
            }
        };
        let read = |cut: Cut| {
            self.rules.iter().try_for_each(|rules| rules.check_cut(&cut))?;
            Notation::new(lp.model).read(&cut).ok_or("it has more than 255 teeth or handles".into())
        };
        cut.and_then(read).map_err(|why: String| Refusal::Flaw(malformed(&row, why)))
    }

    fn stops(&self, places: &[usize]) -> BTreeSet<Stop> {
        places.iter().filter_map(|&place| self.legend.stop_of(place)).collect()
    }

    fn subtour(&self, places: &[usize], lp: LpSolution<'_>) -> Result<Cut, String> {
        let stops = self.stops(places);
        let rest = (0..lp.model.problem.stops()).filter(|stop| !stops.contains(stop));
        let inside = lp.support.most_visited(lp.model, stops.iter().copied());
        let anchors = inside.zip(lp.support.most_visited(lp.model, rest));
        let (inside, outside) = anchors.ok_or("the set must hold some places, and not all")?;
        let set = Set { stops: stops.into_iter().collect(), ends: Vec::new() };
        Ok(Cut::Subtour { set, inside, outside, fees: Fees::default() })
    }

    fn star(&self, handles: &[Vec<usize>], teeth: &[Vec<usize>]) -> Result<Cut, String> {
        let mut handles: Vec<_> = handles.iter().map(|handle| self.stops(handle)).collect();
        handles.sort_by_key(|handle| std::cmp::Reverse(handle.len()));
        if handles.is_empty() || !handles.is_sorted_by(|outer, inner| inner.is_subset(outer)) {
            return Err("its handles must lie one within the other".into());
        }
        handles.push(BTreeSet::new());
        let layers = handles.windows(2).map(|pair| pair[0].difference(&pair[1]).copied().collect());
        let teeth = teeth.iter().map(|tooth| self.stops(tooth).into_iter().collect());
        Ok(Cut::Star { layers: layers.collect(), teeth: teeth.collect() })
    }

    fn general(&self, sum: &Sum, model: &Model<'_>) -> Result<LpRow, Refusal> {
        let mut row = self.linear(sum, model);
        let is_folded =
            |place| self.legend.stop_of(place).is_some_and(|it| model.ends.is_folded(it));
        let folded: BTreeSet<_> =
            row.class_of.iter().filter(|it| is_folded(*it.0)).map(|it| *it.1).collect();
        let is_directed = |(&(from, to), &times): (&(u32, u32), &f64)| {
            let back = row.legs.get(&(to, from)).unwrap_or(&0.0);
            folded.contains(&from) && folded.contains(&to) && *back != times
        };
        if row.legs.iter().any(is_directed) {
            return Err(Refusal::Directed);
        }
        let mut classes: BTreeMap<End, Classes> = BTreeMap::new();
        for (&place, &class) in &row.class_of {
            for (end, is_departure) in self.legend.ends_of(&model.ends, place) {
                classes.entry(end).or_default()[usize::from(!is_departure)] = class;
            }
        }
        if row.cost != 0.0 {
            (0..model.ends.count() as End)
                .for_each(|end| _ = classes.entry(end).or_insert([REST; 2]));
        }
        let (factor, weight) = self.scale(&mut row, model.problem);
        let whole = |times: f64| (factor * times).ceil() as i32;
        if let Switch::Price(price) = model.problem.switch()
            && row.cost != 0.0
        {
            let switches = 0..model.stop_columns.len();
            row.columns.extend(switches.map(|column| (column, row.cost * price as f64 / factor)));
        }
        let mut legs = vec![Vec::new(); row.classes as usize];
        row.legs
            .iter()
            .for_each(|(&(from, to), &times)| legs[from as usize].push((to, whole(times))));
        let ends = (0..row.classes).map(|class| row.ends.get(&class).map_or(0, |&it| whole(it)));
        let coefficients = Coefficients { legs, ends: ends.collect(), cost: row.cost };
        let columns = row.columns.iter().map(|(&column, &times)| (column, whole(times))).collect();
        Ok(LpRow::general(classes.into_iter(), coefficients, columns, whole(row.rhs))
            .weighted(weight))
    }

    fn linear(&self, sum: &Sum, model: &Model<'_>) -> Linear {
        let rhs = sum.sign * sum.limit - 2.0 * sum.tolerance();
        let mut row = Linear { classes: REST + 1, rhs, ..Linear::default() };
        let is_member =
            |place| self.legend.stop_of(place).is_some_and(|it| self.legend.is_group(it));
        for (term, _) in &sum.terms {
            match term {
                Term::Legs(sets) => sets.iter().for_each(|set| row.tell_apart(set)),
                Term::Skip(place) if is_member(*place) => row.tell_apart(&[*place]),
                Term::Skip(_) | Term::Length => {}
            }
        }
        for (term, times) in sum.terms.iter().map(|(term, times)| (term, sum.sign * times)) {
            match *term {
                Term::Legs(ref sets) => {
                    let [from, to] = sets.each_ref().map(|set| {
                        set.iter().map(|place| row.class_of[place]).collect::<BTreeSet<_>>()
                    });
                    for pair in from.iter().flat_map(|&from| to.iter().map(move |&to| (from, to))) {
                        *row.legs.entry(pair).or_default() += times;
                    }
                }
                // A place in a group is left out but for half of the edges at it.
                Term::Skip(place) if is_member(place) => {
                    *row.ends.entry(row.class_of[&place]).or_default() -= times / 2.0;
                    row.rhs -= times;
                }
                Term::Skip(place) => {
                    match self.legend.stop_of(place).map(|it| model.skip_column(it)) {
                        Some(Some(column)) => *row.columns.entry(column).or_default() += times,
                        Some(None) => {}
                        None => row.rhs -= times,
                    }
                }
                Term::Length => row.cost += times / self.legend.units.scale,
            }
        }
        row
    }

    /// The factor that makes the row's numbers whole or large, and the weight that brings them back
    /// near 1. The coefficient of the cost is multiplied here, and made whole if that is possible.
    fn scale(&self, row: &mut Linear, problem: &Problem) -> (f64, f64) {
        let numbers = || row.legs.values().chain(row.ends.values()).chain(row.columns.values());
        let largest =
            numbers().fold(row.rhs.abs() * LARGEST / LARGEST_RHS, |most, it| it.abs().max(most));
        if row.cost == 0.0 {
            let is_exact = |factor: &f64| {
                factor * largest <= LARGEST && numbers().all(|it| (factor * it).fract() == 0.0)
            };
            let factor = [1.0, 2.0].into_iter().find(is_exact).unwrap_or(LARGEST / largest);
            return (factor, 1.0 / (factor * largest).max(1.0));
        }
        let costs = self.costs.get_or_init(|| range_of_costs(problem)).map(|cost| cost * row.cost);
        let largest =
            costs.into_iter().chain([row.rhs.abs(), row.cost.abs()]).fold(largest, f64::max);
        let scaled = row.cost * (LARGEST_WITH_LENGTH / largest);
        let scaled = if scaled.abs() < 1.0 { scaled } else { scaled.trunc() };
        (scaled / std::mem::replace(&mut row.cost, scaled), 1.0 / LARGEST)
    }
}

impl Linear {
    /// Divides the classes so that none has places both in the set and outside it.
    fn tell_apart(&mut self, set: &[usize]) {
        let mut parts = HashMap::new();
        for &place in set {
            let class = self.class_of.entry(place).or_default();
            *class = *parts.entry(*class).or_insert_with(|| {
                self.classes += 1;
                self.classes - 1
            });
        }
    }
}

fn range_of_costs(problem: &Problem) -> [f64; 2] {
    let switch = problem.switch().price();
    let mut range = [0, switch];
    for (from, to) in
        (0..problem.stops()).flat_map(|from| (0..problem.stops()).map(move |to| (from, to)))
    {
        for leg in problem.legs(from, to).iter().filter(|leg| !leg.is_missing()) {
            range = [range[0].min(leg.cost()), range[1].max(leg.cost())];
        }
    }
    range.map(|cost| cost as f64)
}

fn malformed(row: &Row, why: impl std::fmt::Display) -> String {
    format!("gave the malformed row {}: {why}", shorten(row))
}
