//! Every cut that the separators find is checked against an optimal tour and against random ones.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Notation, Pool, Separation, Tier};
use crate::instance::{Instance, Kind, Recipe};
use crate::proof::{Cut, RowRules};
use crate::solver::lp::{LpRow, LpStatus, Marks, Model, Relaxation, RowKind, Snapshot, Support};
use crate::solver::mip;
use crate::solver::plugin::LpSolution;
use crate::solver::problem::{Budget, Random, Reversible, Settings, Stats, Task, Tour, seeded};

/// The tour with a few stretches reversed or shuffled. It stays near the faces that cuts define.
fn disturbed(model: &Model<'_>, tour: &Tour, random: &mut Random) -> Tour {
    let mut order = tour.order().to_vec();
    for _ in 0..random.random_range(1..4) {
        let [a, b] = [0; 2].map(|_| random.random_range(1..=order.len()));
        let stretch = &mut order[a.min(b)..a.max(b)];
        if stretch.len() < 6 { stretch.shuffle(random) } else { stretch.reverse() }
    }
    order.retain(|&stop| model.problem.prize(stop).is_none() || random.random_bool(0.9));
    Tour::new(model.problem, order)
}

/// Cuts the root until nothing is violated, checks each cut, and returns them all.
fn checked_cuts(game: &str, text: &str, seed: u64) -> Vec<Arc<LpRow>> {
    let (budget, mut random) = (Budget::default(), seeded(seed));
    let instance = Instance::parse(game, text).unwrap();
    let problem = instance.routing("a test").unwrap().reduce(&budget).into_problem().unwrap();
    let problem = problem.tabulate(&budget).unwrap();
    let best = mip(Task::new(&problem, &budget)).unwrap().unwrap();
    assert_eq!(best.bound, Some(best.tour.cost()));

    let folding = if seed.is_multiple_of(4) { Reversible::Nowhere } else { problem.reversible() };
    let model = Model::new(&problem, folding);
    let others: Vec<_> = (0..40).map(|_| disturbed(&model, &best.tour, &mut random)).collect();
    let solution_of = |tour: &Tour| {
        let edges: Vec<_> = model.edges_of(tour).collect();
        Support::new(&model, &edges, &model.values_of(tour, &edges))
    };
    let tours: Vec<_> = others.iter().chain([&best.tour]).map(solution_of).collect();

    let mut lp =
        Relaxation::new(&model, &Snapshot::of_edges(model.all_edges()), Settings::DEFAULT.lp)
            .unwrap();
    let (task, random) = (Task::new(&problem, &budget), random.into());
    let pool = Pool::new(task.settings);
    let (mut separation, mut marks) = (Separation::new(task, &model, &pool), Marks::new(&model));
    let (notation, rules) =
        (Notation::new(&model), RowRules::new(instance.routing("a test").unwrap()));
    let mut all = Vec::new();
    for _ in 0..25 {
        assert_eq!(lp.solve(f64::INFINITY, &budget).unwrap(), LpStatus::Optimal);
        assert!(lp.value < best.tour.cost() as f64 + 1e-4, "{text}");
        let solution = lp.solution();
        let view = LpSolution::new(task, &model, &solution, &random);
        let view = LpSolution { columns: lp.edges(), rows: &all, ..view };
        let cuts = separation.separate(view, Tier::Local, &mut Stats::default());
        for cut in &cuts {
            assert!(solution.violation(cut, &mut marks) > 0.0);
            let is_valid = tours.iter().all(|tour| tour.violation(cut, &mut marks) <= 0.0);
            assert!(is_valid, "{cut:?} cuts off a tour of\n{text}");
            let mut written = notation.write(cut).unwrap();
            rules.check_cut(&written).unwrap();
            if let Cut::Local { .. } = written {
                assert_eq!(notation.read(&written).unwrap().key, cut.key);
            }
            if let Cut::Local { least, .. } = &mut written {
                *least += 1;
                assert!(rules.check_cut(&written).is_err(), "{written:?} could be stronger");
            }
        }
        lp.add_rows(&cuts).unwrap();
        all.extend(cuts);
    }
    all
}

fn cuts_of(game: &str, style: &str, size: Option<usize>, items: usize) -> Vec<Arc<LpRow>> {
    let recipe = |seed| Recipe { style, size, items: Some(items), seed };
    let text = |seed| Kind::named(game).unwrap().make(recipe(seed)).unwrap();
    (0..8).flat_map(|seed| checked_cuts(game, &text(seed), seed)).collect()
}

fn is_comb(cut: &Arc<LpRow>) -> bool {
    matches!(cut.kind, RowKind::Comb { .. })
}

#[test]
fn cuts_of_dense_mazes_are_valid_and_of_every_kind() {
    let cuts =
        [cuts_of("chemman", "arcade", None, 30), cuts_of("chemman", "open", Some(8), 22)].concat();
    assert!(cuts.iter().any(|cut| cut.is_switch()));
    assert!(cuts.iter().any(|cut| !is_comb(cut) && cut.fees().next().is_some()));
    assert!(cuts.iter().any(|cut| is_comb(cut) && cut.fees().next().is_some()));
    assert!(
        cuts.iter()
            .any(|cut| matches!(&cut.kind, RowKind::Comb { splits, .. } if !splits.is_empty()))
    );
}

#[test]
fn cuts_of_plain_tours_are_valid_and_hold_blossoms_and_wider_combs() {
    let cuts = [cuts_of("tsplib", "tsp", None, 50), cuts_of("tsplib", "atsp", None, 30)].concat();
    let widest = |cut: &Arc<LpRow>| cut.dominoes().iter().flatten().map(Vec::len).max();
    assert!(cuts.iter().any(|cut| widest(cut) == Some(1)));
    assert!(cuts.iter().any(|cut| widest(cut) > Some(2)));
}

#[test]
fn cuts_over_ports_are_valid() {
    let cuts = cuts_of("tsplib", "gtsp", None, 40);
    assert!(cuts.iter().any(|cut| cut.is_switch()));
    assert!(cuts.iter().filter(|cut| !cut.is_switch()).count() > 100);
}

#[test]
fn cuts_around_optional_stops_are_valid_and_hold_combs() {
    let cuts = cuts_of("agent", "", None, 25);
    assert!(cuts.iter().any(|cut| !cut.stop_terms.is_empty()));
    assert!(cuts.iter().any(|cut| is_comb(cut) && !cut.stop_terms.is_empty()));
}

#[test]
fn stars_are_valid_in_mazes_and_among_cities() {
    for cuts in [cuts_of("chemman", "corridors", None, 40), cuts_of("tsplib", "tsp", None, 60)] {
        assert!(cuts.iter().any(|cut| cut.kind == RowKind::Star));
    }
}

#[test]
fn local_cuts_are_valid_among_cities_and_over_ports() {
    let is_local = |cut: &&Arc<LpRow>| matches!(cut.kind, RowKind::Local(_));
    assert!(cuts_of("tsplib", "tsp", None, 60).iter().any(|cut| is_local(&cut)));
    let cuts = cuts_of("chemman", "arcade", None, 40);
    assert!(cuts.iter().filter(is_local).any(|cut| !cut.stop_terms.is_empty()));
}

#[test]
fn cuts_around_clusters_are_valid_and_hold_combs_and_local_cuts() {
    let clustered = |seed| {
        let mut random = seeded(seed);
        let mut point = |most| [(); 2].map(|()| random.random_range(0..most));
        let centres: Vec<_> = (0..24).map(|_| point(1000)).collect();
        let row = |[x, y]: &[i32; 2], [dx, dy]: [i32; 2]| format!("{},{}\n", x + dx, y + dy);
        let rows = centres.iter().cycle().take(72).map(|centre| row(centre, point(20)));
        checked_cuts("table", &format!("x,y\n{}", rows.collect::<String>()), seed)
    };
    let mut cuts: Vec<_> = (0..8).flat_map(clustered).collect();
    cuts.retain(|cut| cut.family.as_deref() == Some("cluster"));
    assert!(cuts.iter().any(is_comb));
    assert!(cuts.iter().any(|cut| matches!(cut.kind, RowKind::Local(_))));
}
