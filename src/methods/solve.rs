//! `solve`: reduces an instance to a problem, runs a method on it, and replays its tour by the rules.

use super::passes::{Handover, in_passes, tour_of};
use super::plugins::{check_plugins, host, reduce};
use super::progress::Tracker;
use super::registry::{BRANCH_CUT, Choice, Method, choose};
use super::{Options, Solution, Status};
use crate::error::{Error, Result};
use crate::instance::{Answer, Instance, Reduction, Routing, Score, SideConstraint, Verdict};
use crate::proof::{Certificate, Proof};
use crate::solver::checkpoint::Checkpointer;
use crate::solver::plugin::Host;
use crate::solver::problem::{Budget, Cost, Meter, Phase, Problem, Stats, Task, Termination};
use crate::solver::{bounds, heuristics};

/// Finds the best route that the method and the limits allow, and a bound on the score.
///
/// # Errors
/// If the method is unknown or cannot take the instance, or the route to start from is not valid.
/// Also if the checkpoint is damaged or of another instance. It is then left as it is.
/// And if a plug-in fails, or does not go with the instance, the method, a proof or a checkpoint.
pub fn solve(instance: &Instance, options: &Options) -> Result<Solution> {
    let mut nodes = 0;
    in_passes(instance, options, |scaled, options, stats| {
        let mut solution = solve_once(scaled, options, stats)?;
        nodes += solution.nodes.unwrap_or(0);
        solution.nodes = solution.nodes.map(|_| nodes);
        for score in solution.score.iter_mut().chain(&mut solution.bound) {
            score.set_scaling(scaled.scaling(), instance.scaling());
        }
        let Solution { route, termination, stats, .. } = &solution;
        let handover =
            Handover { route: route.clone(), termination: *termination, stats: stats.clone() };
        Ok((solution, handover))
    })
}

fn solve_once(instance: &Instance, options: &Options, stats: Stats) -> Result<Solution> {
    let budget = options.budget()?;
    if options.proof {
        instance.routing("a proof")?;
    }
    if options.checkpoint.path.is_some() {
        instance.routing("a checkpoint")?;
    }
    check_plugins(instance, options)?;
    let needs = [
        (options.proof, "writes no proof"),
        (options.checkpoint.path.is_some(), "keeps no checkpoint"),
        (!options.plugins.is_empty(), "takes no plug-ins"),
    ];
    let lack = needs.into_iter().find_map(|(is_needed, lack)| is_needed.then_some(lack));
    let choice = choose(instance, options.method.as_deref().or(lack.map(|_| BRANCH_CUT.name)))?;
    let method = match choice {
        Choice::General(method) => method.name,
        Choice::Own(own) => own.name,
    };
    if let Some(lack) = lack.filter(|_| method != BRANCH_CUT.name) {
        return Err(Error::input(format!("{method} {lack}; use --method {}", BRANCH_CUT.name)));
    }
    let checkpointer = Checkpointer::open(&options.checkpoint, instance)?;
    let tracker = &Tracker::new(options, budget.started, instance);
    let mut run = Solving {
        instance,
        options,
        budget: budget.until(&tracker.is_close_enough),
        tracker,
        checkpointer: checkpointer.as_ref(),
        hint: None,
        solution: Solution {
            method,
            status: Status::Unknown,
            reason: None,
            route: None,
            score: None,
            bound: None,
            order: None,
            length: None,
            missed_prizes: None,
            length_bound: None,
            scale: instance.scale(),
            seconds: 0.0,
            proof: None,
            termination: Termination::Finished,
            nodes: None,
            stats,
            checkpoint: None,
            gap: None,
        },
    };
    if let Some(start) = &options.start {
        let route = instance.parse_route(start)?;
        if let Some(reason) = instance.game.replay(&route).reason {
            return Err(Error::input(format!("the route to start from is not valid: {reason}")));
        }
        if run.is_constrained() {
            run.hint = Some(route);
        } else {
            run.offer_route(route);
        }
    }
    checkpointer
        .iter()
        .flat_map(Checkpointer::take_routes)
        .for_each(|route| _ = run.offer_route(route));
    match choice {
        Choice::General(method) => run.general(method)?,
        Choice::Own(own) => {
            let answer = run.timed(Phase::Search, |budget| (own.run)(&*instance.game, budget));
            run.offer(answer);
        }
    }
    run.finish()
}

/// One pass of `solve`, with the best route and bound so far.
struct Solving<'a> {
    instance: &'a Instance,
    options: &'a Options,
    budget: Budget<'a>,
    tracker: &'a Tracker<'a>,
    checkpointer: Option<&'a Checkpointer>,
    /// The route to start from, if constraints have yet to judge it.
    hint: Option<String>,
    solution: Solution,
}

impl Solving<'_> {
    /// Under a constraint, only the tours that the search has accepted are routes.
    fn is_constrained(&self) -> bool {
        !self.options.plugins.constraints.is_empty()
    }

    fn general(&mut self, method: &Method) -> Result<()> {
        let instance = self.instance;
        let routing = instance.routing(method.name)?;
        let (options, checkpointer) = (self.options, self.checkpointer);
        self.budget.reserve_a_pass(instance.game.size());
        let reduction = self.timed(Phase::Legs, |budget| {
            reduce(instance, routing, options, &Checkpointer::budget_for_legs(checkpointer, budget))
        })?;
        // Spelling a tour out searches the grid again, for a part of what its legs took.
        self.budget.reserve(self.solution.stats.seconds_in(Phase::Legs) / 3.0);
        let (mut problem, constraint) = match reduction {
            Reduction::Exact(problem) => (Some(problem), None),
            Reduction::Relaxed(problem, left_out) => (Some(problem), Some(left_out)),
            Reduction::OutOfTime => (None, None),
            Reduction::Infeasible => {
                self.solution.status = Status::Infeasible;
                return Ok(());
            }
        };
        // This comes before all else, so that no run that is stopped does worse than `nearest`.
        let walk = self.timed(Phase::Heuristic, |budget| {
            let budget = &Checkpointer::budget_for_legs(checkpointer, budget);
            let problem = problem.as_ref().filter(|_| options.plugins.constraints.is_empty())?;
            heuristics::nearest(problem, budget).map(|tour| routing.expand(&tour))
        });
        if method.needs_table {
            problem = self.timed(Phase::Legs, |budget| problem?.tabulate(budget));
        }
        let mut certificate = Certificate::without_legs(routing);
        self.offer_bound(instance.kind.sense.score(routing.base_score(), certificate.bound));
        if let Some(problem) = &problem {
            self.search(
                method,
                routing,
                problem,
                constraint,
                Some(&mut certificate).filter(|_| self.options.proof),
            )?;
        }
        if !self.is_constrained() {
            self.fall_back(method, routing, walk);
        }
        let ceiling = problem.map_or(Cost::MAX, |problem| problem.ceiling());
        self.solution.proof =
            self.options.proof.then(|| Proof::below(instance, certificate, ceiling));
        if let (Some(constraint), Some(bound)) = (constraint, &self.solution.bound)
            && constraint.excludes(bound)
        {
            self.solution.status = Status::Infeasible;
        }
        Ok(())
    }

    /// Offers the `walk` to the nearest stop unless the method has run to its end, so that a baseline
    /// still shows its own result. The game's quick route stands in for a walk that ran out of time.
    fn fall_back(&mut self, method: &Method, routing: &dyn Routing, walk: Option<String>) {
        let (is_spent, has_walked) = (self.budget.is_spent(), walk.is_some());
        if method.is_the_walk || is_spent || self.solution.termination != Termination::Finished {
            walk.into_iter().for_each(|route| _ = self.offer_route(route));
        }
        if is_spent && (!has_walked || self.solution.route.is_none()) {
            routing.quick_route().into_iter().for_each(|route| _ = self.offer_route(route));
        }
    }

    /// Runs `method` on the problem. `constraint` is the rule that the problem leaves out, if any.
    fn search(
        &mut self,
        method: &Method,
        routing: &dyn Routing,
        problem: &Problem,
        constraint: Option<&dyn SideConstraint>,
        certificate: Option<&mut Certificate>,
    ) -> Result<()> {
        let (tracker, is_exact) = (self.tracker, constraint.is_none());
        let (sense, base) = (self.instance.kind.sense, routing.base_score());
        let score = |cost: Cost| sense.score(base, cost);
        // A quick bound for the methods without an LP. The others find a better one, and can prove it.
        if !method.has_lp
            && let Some(bound) =
                self.timed(Phase::Ascent, |budget| bounds::quick(problem, &budget.share(0.3)))
        {
            self.offer_cost_bound(routing, problem, bound);
        }
        if self.solution.status == Status::Infeasible
            || self.solution.termination == Termination::Precision
        {
            return Ok(());
        }
        // Where tours need not be routes, an exact method gives the bound and the game the route.
        if let Some(constraint) = constraint.filter(|_| method.is_exact) {
            let answer = self.timed(Phase::Search, |budget| constraint.search(&budget.share(0.5)));
            self.offer(answer);
            if let Some(checkpointer) = self.checkpointer {
                checkpointer.keep_route(self.solution.route.clone());
            } else if certificate.is_none() && self.is_settled() {
                return Ok(());
            }
        }
        let own = (!self.options.plugins.is_empty())
            .then(|| host(self.instance, routing, problem, self.options));
        let host = own.as_ref().unwrap_or(Host::none());
        let listener = |event| {
            host.admits(event).then(|| tracker.listen(routing, is_exact, problem.ceiling(), event));
        };
        let start = self.solution.route.as_ref().or(self.hint.as_ref());
        let start = start.and_then(|route| tour_of(self.instance, problem, route));
        let start =
            start.map(|tour| host.vet(problem, tour)).filter(|it| it.cost() < problem.ceiling());
        let budget = &Budget { listener: Some(&listener), ..self.budget.until(&host.halt) };
        let settings = &self.options.settings;
        let task = Task { problem, settings, budget, start: start.as_ref(), host };
        let outcome = method.run(task, certificate, self.checkpointer)?;
        self.solution.stats.merge(&host.conclude()?);
        let Some(outcome) = outcome.or_else(|| start.filter(|_| host.is_active()).map(Into::into))
        else {
            return Ok(());
        };
        let counts = outcome.tour.cost() < problem.ceiling() || !self.is_constrained();
        let replayed = counts.then(|| self.offer_route(routing.expand(&outcome.tour))).flatten();
        if host.is_active() && replayed.is_some() && replayed == self.solution.score {
            self.solution.order = Some(host.legend().order_of(&outcome.tour));
        }
        if let Some(checkpointer) = self.checkpointer.filter(|_| !is_exact) {
            checkpointer.keep_route(self.solution.route.clone());
        }
        let promised = score(outcome.tour.cost());
        let is_real = is_exact && outcome.tour.cost() < problem.ceiling();
        if is_real && replayed.is_none_or(|score| sense.prefers(&promised, &score)) {
            return Err(Error::solver(format!("a tour of score {promised} does not replay")));
        }
        if let Some(bound) = outcome.bound {
            self.offer_cost_bound(routing, problem, bound);
        }
        let Solution { nodes, termination, stats, .. } = &mut self.solution;
        *nodes = outcome.nodes;
        if *termination != Termination::Precision {
            *termination = outcome.termination;
        }
        stats.merge(&outcome.stats);
        let root_bound = stats.root_bound.filter(|&cost| cost < problem.ceiling());
        stats.root_bound = root_bound.map(|cost| score(cost).value());
        Ok(())
    }

    fn timed<T>(&mut self, phase: Phase, work: impl FnOnce(&Budget<'_>) -> T) -> T {
        let meter = Meter::start(phase);
        let result = work(&self.budget);
        self.solution.stats.merge(&meter.finish());
        result
    }

    fn is_settled(&self) -> bool {
        let Solution { status, score, bound, .. } = &self.solution;
        *status == Status::Infeasible || (score.is_some() && score == bound)
    }

    fn offer(&mut self, answer: Answer) {
        if let Some(route) = answer.route {
            self.offer_route(route);
        }
        if let Some(bound) = answer.bound {
            self.offer_bound(bound);
        }
        if answer.infeasible {
            self.solution.status = Status::Infeasible;
        }
    }

    /// Keeps the route if it is valid and the best so far. Returns its score if it is valid.
    fn offer_route(&mut self, route: String) -> Option<Score> {
        let replay = self.instance.game.replay(&route);
        let score = Some(replay.score).filter(|_| replay.verdict == Verdict::Valid)?;
        if self
            .solution
            .score
            .as_ref()
            .is_none_or(|old| self.instance.kind.sense.prefers(&score, old))
        {
            self.tracker.note_score(&score);
            (self.solution.length, self.solution.missed_prizes) =
                (replay.length, replay.missed_prizes);
            (self.solution.route, self.solution.score) = (Some(route), Some(score.clone()));
        }
        Some(score)
    }

    /// No tour of `problem` costs less than `bound`.
    fn offer_cost_bound(&mut self, routing: &dyn Routing, problem: &Problem, bound: Cost) {
        let most = problem.ceiling().min(routing.cost_of_left_out().unwrap_or(Cost::MAX));
        if bound >= most && routing.cost_of_left_out().is_none() {
            self.solution.status = Status::Infeasible;
            return;
        } else if bound >= most {
            self.solution.termination = Termination::Precision;
        }
        self.offer_bound(self.instance.kind.sense.score(routing.base_score(), bound.min(most)));
    }

    fn offer_bound(&mut self, bound: Score) {
        if self
            .solution
            .bound
            .as_ref()
            .is_none_or(|old| self.instance.kind.sense.prefers(old, &bound))
        {
            self.tracker.note_bound(&bound);
            self.solution.bound = Some(bound);
        }
    }

    fn finish(self) -> Result<Solution> {
        let Solution { route, score, bound, status, termination, .. } = &self.solution;
        match (score, bound) {
            (Some(score), _) if *status == Status::Infeasible => {
                return Err(Error::solver(format!(
                    "an infeasible instance has a route of score {score}"
                )));
            }
            (Some(score), Some(bound)) if self.instance.kind.sense.prefers(score, bound) => {
                return Err(Error::solver(format!("the score {score} beats the bound {bound}")));
            }
            _ => {}
        }
        let assess = |(route, bound): (&String, _)| self.instance.assess_replay(route, bound);
        let assessment = route.as_ref().zip(bound.as_ref()).map(assess);
        let status = match &assessment {
            Some(assessment) if assessment.is_optimal => Status::Optimal,
            _ if route.is_some() => Status::Feasible,
            _ => *status,
        };
        let (gap, is_precise) = assessment.map_or((None, true), |it| (it.gap, it.is_precise));
        let termination = match status {
            Status::Infeasible => Termination::Proven,
            _ => self.tracker.termination(&self.budget, (gap, is_precise), *termination),
        };
        let checkpoint = self.checkpointer.map(Checkpointer::status);
        let mut solution = Solution { status, gap, termination, checkpoint, ..self.solution };
        if status == Status::Infeasible {
            solution.bound = None;
            solution.reason = self.instance.network().and_then(|network| network.stranded_place());
        }
        let places = self.instance.network().zip(solution.route.as_ref());
        solution.order = places.map(|(network, route)| network.nodes_of(route)).or(solution.order);
        solution.length_bound =
            solution.bound.as_ref().and_then(|it| self.instance.length_bound(it));
        solution.seconds = self.budget.seconds();
        solution.stats.best_route_seconds = self.tracker.best_route_seconds();
        solution.stats.book_rest(solution.seconds);
        Ok(solution)
    }
}
