//! Each child's cost against a recount, on random problems of every shape.

use std::collections::BTreeSet;

use super::mating::Strategy;
use super::population::Population;
use super::regions::regions;
use super::seeds::Seeds;
use super::*;
use crate::solver::heuristics::Neighbours;
use crate::solver::heuristics::circuit::Circuit;
use crate::solver::heuristics::tests::{assert_cost_is_true, for_random_tours};
use crate::solver::incumbent::lock;
use crate::solver::problem::{Budget, Cost, Random, Window};

fn population<'a>(neighbours: &'a Neighbours<'a>, random: &mut Random) -> Population<'a> {
    let mut population = Population::new(neighbours, Parameters::DEFAULT, 6);
    for (tour, _) in Seeds::Random.make(neighbours, &[], 5, random, &Budget::default()) {
        population.admit(&tour);
    }
    population
}

#[test]
fn every_child_is_a_tour_that_costs_what_it_says_and_can_be_undone() {
    let (mut children, mut merged) = (0, 0);
    for_random_tours(|problem, budget, tour, random| {
        let Some(neighbours) =
            Neighbours::new(Task::new(problem, budget)).filter(|_| suits(problem))
        else {
            return;
        };
        let population = population(&neighbours, random);
        let parent = || Circuit::new(problem, &neighbours.ends, &tour);
        for (strategy, b) in [Strategy::Single, Strategy::Block].into_iter().zip(&population.tours)
        {
            let (mut mating, mut a) = (population.mating(strategy), parent());
            a.commit();
            for set in mating.e_sets(&a, &lock(b), random) {
                let slots = set.iter().map(|&cycle| mating.cycles.slots(cycle));
                let mut child = parent();
                if mating.assembly.assemble(&mut child, slots.clone(), Cost::MAX / 4) {
                    child.follow_mates();
                    assert_cost_is_true(problem, &child);
                    children += 1;
                    merged += usize::from(
                        mating.assembly.changes.len() > slots.clone().flatten().count(),
                    );
                }
                mating.assembly.assemble(&mut a, slots, Cost::MAX / 4);
                assert_eq!(a.cost, child.cost);
                a.undo();
                assert_eq!((a.mates(), a.recount()), (parent().mates(), tour.cost()));
            }
        }
    });
    assert!(children > 500 && merged > 200, "{children} {merged}");
}

#[test]
fn generations_keep_the_costs_and_the_frequencies_true() {
    let mut changed = 0;
    for_random_tours(|problem, budget, tour, random| {
        let Some(neighbours) =
            Neighbours::new(Task::new(problem, budget)).filter(|_| suits(problem))
        else {
            return;
        };
        let mut bred = population(&neighbours, random);
        bred.admit(&tour);
        for strategy in [Strategy::Single, Strategy::Single, Strategy::Block] {
            changed += bred.breed(strategy, random, budget);
            let mut recounted = Population::new(&neighbours, Parameters::DEFAULT, 6);
            for tour in bred.tours.iter().map(lock) {
                assert_cost_is_true(problem, &tour);
                recounted.admit(&tour.tour());
            }
            let [kept, true_ones] =
                [&bred, &recounted].map(|it| BTreeSet::from_iter(it.frequencies.all()));
            assert_eq!(kept, true_ones);
        }
    });
    assert!(changed > 300, "{changed}");
}

#[test]
fn a_tour_of_a_window_gains_as_much_when_it_is_spliced_in() {
    let (mut gains, mut links) = (0, 0);
    for_random_tours(|problem, budget, tour, random| {
        let Some(neighbours) =
            Neighbours::new(Task::new(problem, budget)).filter(|_| problem.is_undirected())
        else {
            return;
        };
        let regions = regions(&neighbours, &tour, 12, random);
        let mut covered = regions.concat();
        covered.sort_unstable();
        assert_eq!(covered, Vec::from_iter(1..problem.stops()));
        for stops in &regions {
            let window = Window::new(problem, &tour, stops, budget).unwrap();
            let (within, old) = (neighbours.within(&window), window.tour());
            let seeds = (Seeds::Varied, &Seeds::hints_in(&window, &[])[..]);
            let mut population = Population::new(&within, Parameters::DEFAULT, 6);
            let inner = population.evolve(old.clone(), seeds, random, budget);
            let spliced = window.splice(&tour, &inner).unwrap();
            let circuit = Circuit::new(problem, &neighbours.ends, &spliced);
            assert_cost_is_true(problem, &circuit);
            // Elsewhere the window has only a guess for a far leg.
            if problem.is_tabulated() {
                assert_eq!(tour.cost() - spliced.cost(), old.cost() - inner.cost());
            }
            gains += usize::from(spliced.cost() < tour.cost());
            links += window.originals.iter().skip(1).filter(|it| it.is_none()).count();
        }
    });
    assert!(gains > 50 && links > 500, "{gains} {links}");
}
