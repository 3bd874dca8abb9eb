//! The root of branch-and-cut by itself: its subtour bound, and its LP.

use super::cuts::{Notation, Pool};
use super::cutting::Cutter;
use super::incumbent::Incumbent;
use super::lp::{LpRow, Model, Support};
use super::parameters::Heuristic;
use super::plugin::Legend;
use super::rounds::Effort;
use super::subproblem::Subproblem;
use super::tree::{FIRST_EFFORT, Record};
use super::warm_up::{WarmUp, warm_up};
use crate::error::Result;
use crate::proof::{Certificate, Cut};
use crate::solver::problem::{Cost, End, Leg, Settings, Stop, Task};

/// The root's LP when no more cuts are worth their time.
pub(crate) struct Root {
    pub(crate) bound: Cost,
    /// The legs in use, each with its stops and its value. If the root proves a tour optimal, they
    /// are that tour's. A folded leg stands for its reverse too.
    pub(crate) legs: Vec<(Stop, Stop, Leg, f64)>,
}

/// The root's LP in full, with costs as its unit.
pub(crate) struct RootLp {
    pub(crate) value: f64,
    pub(crate) columns: Vec<Column>,
    /// Each cut's family, its sets of places, and its dual.
    pub(crate) cuts: Vec<(String, Vec<Vec<usize>>, f64)>,
}

/// A leg, whether it stands for its reverse too, its value and its reduced cost.
type Column = ((Stop, Stop, Leg), bool, f64, f64);

/// A root that has been cut. It has no solution if it is closed, or if the budget ran out.
struct Ended<'a> {
    model: &'a Model<'a>,
    incumbent: &'a Incumbent<'a>,
    root: Subproblem<'a>,
    solution: Option<&'a Support>,
}

impl Ended<'_> {
    /// `None` if the budget ran out.
    fn bound(&self) -> Option<Cost> {
        let (bound, cost) = (self.root.bound, self.incumbent.cost());
        (self.solution.is_some() || bound >= cost).then(|| bound.min(cost))
    }
}

/// The root as `branch-cut` leaves it, or `None` if the budget runs out first.
pub(crate) fn root(task: Task<'_>) -> Result<Option<Root>> {
    cut_root(task, Effort::Root, 0, |ended| {
        let legs: Vec<_> = match ended.solution {
            Some(it) => {
                it.edges.iter().map(|&(edge, value)| (ended.model.leg(edge), value)).collect()
            }
            None => ended.incumbent.tour().legs().map(|leg| (leg, 1.0)).collect(),
        };
        let legs =
            legs.into_iter().map(|((from, to, leg), value)| (from, to, leg, value)).collect();
        Ok(ended.bound().map(|bound| Root { bound, legs }))
    })
}

/// The subtour LP's bound, or `None` if the budget runs out first. Its proof raises the `best` one.
pub(crate) fn subtour_bound(task: Task<'_>, best: &mut Certificate) -> Result<Option<Cost>> {
    // Over only the legs that elimination leaves, the LP could be worth more than the subtour LP.
    let heuristic = Heuristic { guided: false, ..task.settings.heuristic };
    let settings = &Settings { elimination: false, heuristic, ..*task.settings };
    cut_root(Task { settings, ..task }, Effort::Subtours, 0, |ended| {
        let Some(bound) = ended.bound() else { return Ok(None) };
        let mut record = Record::default();
        record.insert(0, ended.root.dual_bounds, Vec::new());
        best.raise(record.certificate(ended.model, bound)?);
        Ok(Some(bound))
    })
}

/// The root's LP over all legs, which is solved to its end even where a tour meets its bound.
/// `None` if the budget runs out first, or if it shows that there is no tour.
pub(crate) fn root_lp(task: Task<'_>, subtours_only: bool) -> Result<Option<RootLp>> {
    /// No bound gets this far above a tour's cost.
    const MARGIN: Cost = 2;
    let task = Task { settings: &Settings { elimination: false, ..*task.settings }, ..task };
    let read = |Ended { model, root, solution, .. }: Ended<'_>| {
        let is_folded = |end| model.ends.is_folded(model.ends.stop(end));
        let columns = root.lp.columns().map(|(edge, value, reduced)| {
            (model.leg(edge), is_folded(edge.a) && is_folded(edge.b), value, reduced)
        });
        let notation = Notation::new(model);
        let cuts = root.lp.duals().map(|(row, dual)| {
            let family = row.family.as_deref().unwrap_or_default().into();
            (family, sets_of(row, &notation, task.host.legend()), dual)
        });
        Ok(solution.map(|_| RootLp {
            value: root.lp.value,
            columns: columns.collect(),
            cuts: cuts.collect(),
        }))
    };
    let effort = if subtours_only { Effort::Subtours } else { Effort::Root };
    let first = cut_root(task, effort, MARGIN, read)?;
    if task.host.takes_up_directions() { cut_root(task, effort, MARGIN, read) } else { Ok(first) }
}

/// The set of a cut, or its handles and then its teeth, or its nodes. A general row has none.
fn sets_of(row: &LpRow, notation: &Notation<'_>, legend: &Legend) -> Vec<Vec<usize>> {
    let ends = &notation.model.ends;
    let whole = |stops: &[Stop]| stops.iter().flat_map(|&stop| ends.of(stop)).collect::<Vec<End>>();
    let sets: Vec<Vec<End>> = match notation.write(row) {
        None => Vec::new(),
        Some(Cut::Star { layers, teeth }) => {
            let handles = (0..layers.len()).map(|level| whole(&layers[level..].concat()));
            handles.chain(teeth.iter().map(|tooth| whole(tooth))).collect()
        }
        Some(Cut::Local { nodes, .. }) => {
            nodes.iter().map(|node| notation.read_set(node)).collect()
        }
        Some(_) => {
            let teeth = row.dominoes().into_iter().map(|halves| halves.concat());
            std::iter::once(row.set().collect()).chain(teeth).collect()
        }
    };
    sets.into_iter().map(|set| legend.places_at(ends, set.into_iter())).collect()
}

fn cut_root<T>(
    task: Task<'_>,
    effort: Effort,
    margin: Cost,
    read: impl FnOnce(Ended<'_>) -> Result<Option<T>>,
) -> Result<Option<T>> {
    let first_effort = if effort == Effort::Subtours { 0 } else { FIRST_EFFORT };
    let Some(WarmUp { mut incumbent, .. }) =
        warm_up(task, first_effort).filter(|_| !task.budget.is_spent())
    else {
        return Ok(None);
    };
    incumbent.margin = margin;
    let incumbent = &incumbent;
    let (model, pool) = (&Model::folded(task), &Pool::new(task.settings));
    let mut root = Subproblem::whole(model, incumbent)?;
    let mut cutter = Cutter::new(task, model, incumbent, pool, 0);
    let solution = cutter.cut(&mut root, effort, &mut |_, _| ())?;
    read(Ended { model, incumbent, root, solution: solution.as_deref() })
}
