//! Each move's gain against a recount, on random problems of every shape.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::circuit::Circuit;
use super::exchange::Descent;
use super::neighbours::Neighbours;
use super::slot::Slot;
use super::{ruin_recreate, two_opt};
use crate::instance::{Instance, Kind, Recipe};
use crate::solver::problem::{Budget, Problem, Random, Task, Tour, seeded};

/// Calls `check` with problems that have ports, one-way costs, sets and prizes, and a random tour.
pub(super) fn for_random_tours(mut check: impl FnMut(&Problem, &Budget<'_>, Tour, &mut Random)) {
    let styles = [
        ("chemman", "open"),
        ("chemman", "rooms"),
        ("tsplib", "tsp"),
        ("tsplib", "atsp"),
        ("tsplib", "gtsp"),
        ("agent", ""),
    ];
    for (seed, (game, style)) in (0..120).zip(styles.into_iter().cycle()) {
        let recipe =
            Recipe { style, items: Some(8 + seed as usize % 37), seed, ..Recipe::default() };
        let instance =
            Instance::parse(game, Kind::named(game).unwrap().make(recipe).unwrap()).unwrap();
        let problem =
            instance.routing("a test").unwrap().reduce(&Budget::default()).into_problem().unwrap();
        // Every other round of styles has only a few legs at hand.
        let problem =
            problem.prepare(if seed / 6 % 2 == 0 { 32 } else { 2 }, &Budget::default()).unwrap();
        let (mut order, mut random): (Vec<_>, _) = ((0..problem.stops()).collect(), seeded(seed));
        order.shuffle(&mut random);
        check(&problem, &Budget::default(), Tour::new(&problem, order), &mut random);
    }
}

fn assert_visits_all_it_must(problem: &Problem, tour: &Tour) {
    for stop in 0..problem.stops() {
        let visits = tour.order().iter().filter(|&&other| other == stop).count();
        assert!(visits == 1 || (visits == 0 && problem.prize(stop).is_some()));
    }
}

pub(super) fn assert_cost_is_true(problem: &Problem, circuit: &Circuit<'_>) {
    let (ring, next) = (&circuit.ring, |at: usize| (at + 1) % circuit.ring.len());
    assert!(
        (0..ring.len()).all(|at| circuit.mate(ring.exit(at)) == Some(ring.exit(next(at)).twin()))
    );
    assert_eq!(circuit.cost, circuit.recount());
    assert!(circuit.tour().cost() <= circuit.cost);
    assert_visits_all_it_must(problem, &circuit.tour());
}

#[test]
fn an_exchange_gains_what_it_says() {
    let mut gains = 0;
    for_random_tours(|problem, budget, tour, _| {
        let neighbours = Neighbours::new(Task::new(problem, budget)).unwrap();
        let mut circuit = Circuit::new(problem, &neighbours.ends, &tour);
        let mut descent = Descent::new(&neighbours, &[]);
        for slot in Slot::all(problem.stops()) {
            let before = circuit.cost;
            let has_gained = descent.try_chains(&mut circuit, slot);
            assert_eq!((has_gained, circuit.cost <= before), (circuit.cost < before, true));
            assert_cost_is_true(problem, &circuit);
            gains += usize::from(has_gained);
        }
    });
    assert!(gains > 1_000, "{gains}");
}

#[test]
fn a_double_bridge_costs_what_it_says_and_can_be_undone() {
    for_random_tours(|problem, budget, tour, random| {
        let neighbours = Neighbours::new(Task::new(problem, budget)).unwrap();
        let mut circuit = Circuit::new(problem, &neighbours.ends, &tour);
        let mut descent = Descent::new(&neighbours, &[]);
        let mut positions: Vec<_> = (0..problem.stops()).collect();
        for _ in (0..20).filter(|_| problem.stops() >= 4) {
            positions.shuffle(random);
            circuit.commit();
            let before = circuit.tour();
            descent.double_bridge(&mut circuit, positions[..4].try_into().unwrap());
            assert_cost_is_true(problem, &circuit);
            if random.random() {
                descent.run(&mut circuit, budget);
                assert_cost_is_true(problem, &circuit);
            }
            if random.random() {
                circuit.undo();
                assert_cost_is_true(problem, &circuit);
                assert_eq!(circuit.tour(), before);
            }
        }
    });
}

#[test]
fn adding_and_dropping_stops_never_loses_and_a_ruined_tour_is_whole_again() {
    for_random_tours(|problem, budget, tour, random| {
        if problem.has_optional_stops() || problem.has_binding_ports() {
            let neighbours = Neighbours::new(Task::new(problem, budget)).unwrap();
            let (rebuilt, _) = ruin_recreate::rebuild(&neighbours, &tour, random);
            assert_visits_all_it_must(problem, &rebuilt);
            let settled = ruin_recreate::add_and_drop(&neighbours, &rebuilt, 1..problem.stops());
            assert_visits_all_it_must(problem, &settled);
            assert!(settled.cost() <= rebuilt.cost());
        }
    });
}

#[test]
fn two_opt_leaves_no_reversal_that_gains() {
    for_random_tours(|problem, budget, tour, _| {
        if (0..problem.stops()).all(|stop| problem.ports(stop) == 1) {
            let best = two_opt(problem, tour, budget);
            for (first, last) in
                (1..problem.stops()).flat_map(|last| (1..last).map(move |first| (first, last)))
            {
                let mut order = best.order().to_vec();
                order[first..=last].reverse();
                assert!(Tour::new(problem, order).cost() >= best.cost());
            }
        }
    });
}
