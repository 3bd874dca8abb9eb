//! Every method against exhaustive search, on seeded random instances.

use std::collections::{BinaryHeap, HashSet};

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Options, Status, ladder, methods_for, solve};
use crate::games::{Instance, Kind, Recipe, Sense};
use crate::problem::{Random, seeded};

/// Runs every method and bound, and checks every proof.
fn check(game: &str, text: &str, optimum: i64, seed: u64) {
    let instance = Instance::parse(game, text).unwrap();
    let beats = |a: i64, b: i64| instance.kind.sense.prefers(&a, &b);
    let options = Options::default().threads(1 + seed as usize % 2).seed(seed);
    for method in methods_for(&instance) {
        let context = format!("{method}, seed {seed}, optimum {optimum}:\n{text}");
        let solution =
            solve(&instance, &options.clone().method(method).proof(method == "branch-cut"))
                .unwrap_or_else(|error| panic!("{error}\n{context}"));
        if let Some(score) = &solution.score {
            assert!(!beats(score.value(), optimum), "score {score} from {context}");
            assert_eq!(&instance.game.replay(solution.route.as_ref().unwrap()).score, score);
        }
        assert!(
            solution.bound.iter().all(|bound| !beats(optimum, bound.value())),
            "{solution:?} from {context}"
        );
        if ["branch-cut", "mip", "dp"].contains(&method) {
            assert_eq!(solution.status, Status::Optimal, "{solution:?} from {context}");
        }
        if let Some(proof) = &solution.proof {
            let shown =
                proof.verify(&instance).unwrap_or_else(|error| panic!("{error}\n{context}"));
            assert_eq!(shown.value(), optimum, "{context}");
        }
    }
    let rungs = ladder(&instance, &options).unwrap().rungs;
    assert!(
        rungs.iter().filter_map(|rung| rung.value).all(|bound| !beats(optimum, bound)),
        "{rungs:?}\n{text}"
    );
    assert_eq!(rungs.last().unwrap().value, Some(optimum), "{text}");
}

/// Dijkstra over (tile, heading, coins), straight from the rules.
fn best_walk(rows: &[Vec<u8>]) -> i64 {
    let tiles =
        || (0..rows.len()).flat_map(|row| (0..rows[0].len()).map(move |column| (row, column)));
    let coins: Vec<_> = tiles().filter(|&(row, column)| rows[row][column] == b'c').collect();
    let start = tiles().find(|&(row, column)| rows[row][column] == b's').unwrap();
    let mut queue = BinaryHeap::from([(0i64, start, 0, 0u32)]);
    let mut seen = HashSet::new();
    while let Some((minus_cost, (row, column), heading, mut held)) = queue.pop() {
        held |= coins.iter().position(|&coin| coin == (row, column)).map_or(0, |coin| 1 << coin);
        if held.count_ones() as usize == coins.len() {
            return -minus_cost;
        }
        if seen.insert((row, column, heading, held)) {
            queue.extend((0..4).map(|turned| (minus_cost - 1, (row, column), turned, held)));
            let ahead = [
                (row.wrapping_sub(1), column),
                (row, column + 1),
                (row + 1, column),
                (row, column.wrapping_sub(1)),
            ][heading];
            if let Some(&tile) = rows.get(ahead.0).and_then(|row| row.get(ahead.1)) {
                let cost = if (tile == b'#') == (rows[row][column] == b'#') { 1 } else { 8 };
                queue.push((minus_cost - cost, ahead, heading, held));
            }
        }
    }
    unreachable!("every coin can be reached")
}

#[test]
fn chem_man_mazes_agree_with_exhaustive_search() {
    for seed in 0..400 {
        let mut random = seeded(seed);
        let side = [3, 5, 8][seed as usize % 3];
        let (width, height) = (random.random_range(1..=side), random.random_range(1..=side));
        let walls = [0.0, 0.2, 0.4, 0.7][random.random_range(0..4usize)];
        let mut cells: Vec<_> = (0..width * height)
            .map(|_| if random.random_bool(walls) { b'#' } else { b'.' })
            .collect();
        let coins =
            (cells.len() - 1).min(if seed % 2 == 0 { 8 } else { random.random_range(0..=9) });
        cells[..coins].fill(b'c');
        cells[coins] = b's';
        cells.shuffle(&mut random);
        let rows: Vec<_> = cells.chunks(width).map(<[u8]>::to_vec).collect();
        check("chemman", &String::from_utf8(rows.join(&b'\n')).unwrap(), best_walk(&rows), seed);
    }
}

/// A matrix in TSPLIB's form. Narrow ranges of costs give many zeros and ties.
fn random_matrix(
    nodes: usize,
    sets: usize,
    random: &mut Random,
) -> (String, Vec<Vec<i64>>, Vec<Vec<usize>>) {
    let (most, is_symmetric) =
        ([0, 1, 3, 100, 1_000_000, 1_000_000_000][random.random_range(0..6usize)], random.random());
    let mut costs = vec![vec![0; nodes]; nodes];
    for (a, b) in (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))) {
        costs[a][b] =
            if is_symmetric && b < a { costs[b][a] } else { random.random_range(0..=most) };
    }
    let mut members: Vec<_> = (0..sets).map(|node| vec![node]).collect();
    (sets..nodes).for_each(|node| members[random.random_range(0..sets)].push(node));
    let list = |numbers: &mut dyn Iterator<Item = i64>| {
        numbers.map(|number| format!("{number} ")).collect::<String>()
    };
    let (kind, count) = if sets < nodes {
        ("AGTSP", format!("GTSP_SETS: {sets}\n"))
    } else {
        ("ATSP", String::new())
    };
    let mut text = format!(
        "TYPE: {kind}\nDIMENSION: {nodes}\n{count}EDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n{}\n",
        list(&mut costs.iter().flatten().copied())
    );
    if sets < nodes {
        text += "GTSP_SET_SECTION\n";
        for (set, number) in members.iter().zip(1..) {
            text += &format!("{number} {}-1\n", list(&mut set.iter().map(|&node| node as i64 + 1)));
        }
    }
    (text, costs, members)
}

/// Tries every order of the sets and every choice of their nodes.
fn best_cycle(costs: &[Vec<i64>], left: &[&Vec<usize>], first: usize, here: usize) -> i64 {
    let onward = (0..left.len()).flat_map(|next| {
        let rest = [&left[..next], &left[next + 1..]].concat();
        left[next]
            .iter()
            .map(move |&node| costs[here][node] + best_cycle(costs, &rest, first, node))
    });
    onward.min().unwrap_or(if here == first { 0 } else { costs[here][first] })
}

#[test]
fn atsp_and_gtsp_instances_agree_with_exhaustive_search() {
    for seed in 0..400 {
        let mut random = seeded(seed);
        let sets = random.random_range(1..=if seed % 4 < 2 { 9 } else { 6 });
        let nodes = sets + if seed % 4 < 2 { 0 } else { random.random_range(1..=9) };
        let (text, costs, members) = random_matrix(nodes, sets, &mut random);
        let rest: Vec<_> = members[1..].iter().collect();
        let optimum =
            members[0].iter().map(|&first| best_cycle(&costs, &rest, first, first)).min().unwrap();
        check("tsplib", &text, optimum, seed);
    }
}

/// These are large enough to need combs and branching, so the exact methods check each other.
#[test]
fn the_exact_methods_agree_on_larger_instances_and_their_proofs_verify() {
    let styles = [
        ("chemman", "arcade", 30),
        ("chemman", "open", 25),
        ("chemman", "corridors", 25),
        ("chemman", "rooms", 25),
        ("tsplib", "tsp", 45),
        ("tsplib", "atsp", 40),
        ("tsplib", "gtsp", 45),
        ("agent", "", 25),
    ];
    for (seed, (game, style, items)) in (0..48).zip(styles.into_iter().cycle()) {
        let size = (style == "open").then_some(9);
        let text = Kind::named(game)
            .unwrap()
            .make(Recipe { style, size, items: Some(items), seed })
            .unwrap();
        let instance = Instance::parse(game, &text).unwrap();
        let options = Options::default().threads(1 + seed as usize / 8 % 2).seed(seed);
        let reference = solve(&instance, &options.clone().method("mip")).unwrap();
        let solution = solve(&instance, &options.proof(true)).unwrap();
        assert_eq!(
            (solution.status, reference.status),
            (Status::Optimal, Status::Optimal),
            "{text}"
        );
        assert_eq!(solution.score, reference.score, "{text}");
        assert_eq!(solution.proof.unwrap().verify(&instance).ok(), reference.score, "{text}");
    }
}

#[test]
fn cities_agree_with_the_subset_dp() {
    for seed in 0..120 {
        let recipe = Recipe {
            size: Some(14 + seed as usize % 9),
            items: Some(seed as usize % 11),
            seed,
            ..Recipe::default()
        };
        let text = Kind::named("agent").unwrap().make(recipe).unwrap();
        let instance = Instance::parse("agent", &text).unwrap();
        assert_eq!(instance.kind.sense, Sense::Maximise);
        let optimum = solve(&instance, &Options::default().method("dp")).unwrap().score.unwrap();
        check("agent", &text, optimum.value(), seed);
    }
}
