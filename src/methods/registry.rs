//! Every general method, and the choice among them and a game's own.

use crate::error::{Error, Result};
use crate::instance::{Instance, KINDS, OwnMethod, Routing};
use crate::proof::Certificate;
use crate::solver::checkpoint::Checkpointer;
use crate::solver::problem::{MAX_STOPS, MAX_TABLE_STOPS, Meter, Outcome, Phase, Task, Tour};
use crate::solver::{self, heuristics};

/// A method leaves the proof of its bound in the certificate, if it writes proofs and is given one.
/// It has no outcome if the budget runs out before it has a tour.
type Solver = fn(Task<'_>, Option<&mut Certificate>) -> Result<Option<Outcome>>;

/// The same with a checkpoint.
type Resume = fn(Task<'_>, Option<&mut Certificate>, &Checkpointer) -> Result<Option<Outcome>>;

pub(super) struct Method {
    pub(super) name: &'static str,
    about: &'static str,
    /// The most stops beside the depot.
    max_stops: usize,
    /// Whether it looks at every pair of stops, so that they should all be in a table.
    pub(super) needs_table: bool,
    /// Whether it ends, given time, with a bound that meets its tour.
    pub(super) is_exact: bool,
    pub(super) has_lp: bool,
    /// Whether its result is the walk to the nearest stop, with which every run begins.
    pub(super) is_the_walk: bool,
    /// Whether it cannot leave a stop out.
    visits_all: bool,
    run: Solver,
    resume: Option<Resume>,
}

impl Method {
    const fn new(name: &'static str, about: &'static str, run: Solver) -> Self {
        Self {
            name,
            about,
            max_stops: MAX_STOPS,
            needs_table: false,
            is_exact: false,
            has_lp: false,
            is_the_walk: false,
            visits_all: false,
            run,
            resume: None,
        }
    }

    pub(super) fn run(
        &self,
        task: Task<'_>,
        certificate: Option<&mut Certificate>,
        checkpointer: Option<&Checkpointer>,
    ) -> Result<Option<Outcome>> {
        match self.resume.zip(checkpointer) {
            Some((resume, checkpointer)) => resume(task, certificate, checkpointer),
            None => (self.run)(task, certificate),
        }
    }

    fn applies_to(&self, instance: &Instance) -> bool {
        let is_optional =
            |routing: &dyn Routing| routing.state_graph().prizes.iter().any(Option::is_some);
        instance.game.routing().is_some_and(|routing| !self.visits_all || !is_optional(routing))
    }

    const fn on_table(self) -> Self {
        Self { max_stops: MAX_TABLE_STOPS, needs_table: true, ..self }
    }
}

/// The default, and the one method that writes proofs, keeps checkpoints and takes plug-ins.
pub(super) const BRANCH_CUT: Method = Method {
    is_exact: true,
    has_lp: true,
    resume: Some(solver::branch_cut_with_checkpoint),
    ..Method::new(
        DEFAULT,
        "Branch-and-cut on warm LPs: exact, the fastest, and writes proofs",
        solver::branch_cut,
    )
};
const DEFAULT: &str = "branch-cut";

const METHODS: &[Method] = &[
    BRANCH_CUT,
    #[cfg(feature = "highs")]
    Method {
        is_exact: true,
        has_lp: true,
        max_stops: MAX_TABLE_STOPS,
        ..Method::new(
            "mip",
            "The directed MIP in HiGHS, with lazy subtour cuts: exact",
            |task, _| super::gaps::from_a_real_tour(task, solver::mip),
        )
    },
    Method {
        max_stops: solver::MAX_DP_STOPS,
        is_exact: true,
        ..Method::new("dp", "Held-Karp over subsets: exact, up to 20 stops", dp).on_table()
    },
    Method {
        visits_all: true,
        ..Method::new(
            "eax",
            "Edge assembly crossover: the best tours, but proves nothing",
            |task, _| heuristic(|| heuristics::eax::eax(task)),
        )
    },
    Method::new("local-search", "Chained Lin-Kernighan: strong, but proves nothing", |task, _| {
        heuristic(|| heuristics::local_search(task))
    }),
    Method::new("two-opt", "Baseline: nearest, then reversed stretches", |task, _| {
        let start =
            || task.start.cloned().or_else(|| heuristics::nearest(task.problem, task.budget));
        heuristic(|| Some(heuristics::two_opt(task.problem, start()?, task.budget)))
    })
    .on_table(),
    Method::new("insertion", "Baseline: farthest insertion", |task, _| {
        heuristic(|| Some(heuristics::insertion(task.problem, task.budget)))
    })
    .on_table(),
    Method {
        is_the_walk: true,
        ..Method::new("nearest", "Baseline: always the nearest stop", |_, _| Ok(None))
    },
];

fn heuristic(find: impl FnOnce() -> Option<Tour>) -> Result<Option<Outcome>> {
    let meter = Meter::start(Phase::Heuristic);
    Ok(find().map(|tour| Outcome { stats: meter.finish(), ..tour.into() }))
}

fn dp(task: Task<'_>, _: Option<&mut Certificate>) -> Result<Option<Outcome>> {
    let meter = Meter::start(Phase::Search);
    let found = solver::held_karp(task.problem, task.budget).map_err(|why| {
        Error::input(format!("dp cannot take this instance: {why}; use --method {DEFAULT}"))
    })?;
    Ok(found.map(|tour| Outcome { bound: Some(tour.cost()), stats: meter.finish(), ..tour.into() }))
}

pub(super) enum Choice {
    General(&'static Method),
    /// One of the game's own, which hides a general method of the same name.
    Own(&'static OwnMethod),
}

/// Every method's name with a line of help: the general ones, then those of single games.
pub(crate) fn all_methods() -> Vec<(&'static str, &'static str)> {
    let general = METHODS.iter().map(|method| (method.name, method.about));
    let own = KINDS.iter().flat_map(|kind| kind.methods).map(|own| (own.name, own.about));
    distinct(general.chain(own))
}

/// The names of the methods that apply to `instance`.
pub(crate) fn methods_for(instance: &Instance) -> Vec<&'static str> {
    let general = METHODS.iter().filter(|method| method.applies_to(instance));
    let own = instance.kind.methods.iter().map(|own| (own.name, own.about));
    let methods = own.chain(general.map(|method| (method.name, method.about)));
    distinct(methods).into_iter().map(|(name, _)| name).collect()
}

fn distinct<'a>(methods: impl Iterator<Item = (&'a str, &'a str)>) -> Vec<(&'a str, &'a str)> {
    let mut seen = std::collections::HashSet::new();
    methods.filter(|(name, _)| seen.insert(*name)).collect()
}

/// Whether the named method would write a proof for `instance`.
pub(crate) fn writes_proofs(instance: &Instance, name: &str) -> bool {
    matches!(choose(instance, Some(name)), Ok(Choice::General(method)) if method.name == DEFAULT)
}

/// Fails if the default method would refuse the instance.
pub(crate) fn check_solvable(instance: &Instance) -> Result<()> {
    choose(instance, None).map(drop)
}

pub(super) fn choose(instance: &Instance, name: Option<&str>) -> Result<Choice> {
    let Instance { kind, game, .. } = instance;
    let preferred = kind.methods.iter().find(|own| own.is_exact && game.size() <= own.max_size);
    let name = name.or(preferred.map(|own| own.name)).unwrap_or(DEFAULT);
    if let Some(own) = kind.methods.iter().find(|own| own.name == name) {
        return check_size(instance, name, own.max_size).map(|()| Choice::Own(own));
    }
    let Some(method) =
        METHODS.iter().find(|method| method.name == name && game.routing().is_some())
    else {
        let trouble = if all_methods().iter().any(|(known, _)| *known == name) {
            format!("the method {name} does not apply to {}", kind.name)
        } else {
            format!("unknown method '{name}'")
        };
        let methods = methods_for(instance).join(", ");
        return Err(Error::input(format!(
            "{trouble}; the methods for {} are {methods}",
            kind.name
        )));
    };
    instance.routing(name)?;
    if !method.applies_to(instance) {
        let file = instance.name();
        return Err(Error::input(format!(
            "{file}: {name} cannot leave out a stop for its prize; use --method local-search"
        )));
    }
    check_size(instance, name, method.max_stops).map(|()| Choice::General(method))
}

fn check_size(instance: &Instance, method: &str, most: usize) -> Result<()> {
    let (name, size, unit) = (instance.name(), instance.game.size(), instance.kind.unit);
    if size > most {
        return Err(Error::input(format!(
            "{name}: {size} {unit} are beyond the limit of {most} for {method}; use --method {DEFAULT}"
        )));
    }
    Ok(())
}
