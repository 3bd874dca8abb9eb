//! Small random instances, each with its optimum from an exhaustive search.

use std::collections::{BinaryHeap, HashSet};
use std::ops::RangeInclusive;

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};

use crate::instance::{Instance, Kind, Recipe};
use crate::methods::{Options, solve};
use crate::solver::problem::{MAX_COST, Random};

pub(super) struct Case {
    pub(super) instance: Instance,
    pub(super) optimum: i64,
    /// What a failing test prints.
    pub(super) text: String,
}

pub(super) fn maze(random: &mut Random) -> Case {
    let side = *[3, 5, 8, 10].choose(random).unwrap();
    let (width, height) = (random.random_range(1..=side), random.random_range(1..=side));
    let walls = *[0.0, 0.2, 0.4, 0.7].choose(random).unwrap();
    let tile = |_| if random.random_bool(walls) { b'#' } else { b'.' };
    let mut cells: Vec<_> = (0..width * height).map(tile).collect();
    let coins = (cells.len() - 1).min(if random.random() { 8 } else { random.random_range(0..=9) });
    cells[..coins].fill(b'c');
    cells[coins] = b's';
    cells.shuffle(random);
    // 6 and 7 lie on either side of a doubling of the leg search's buckets.
    let prices =
        [8, 8, 8, 1, 2, 6, 7, random.random_range(3..40), random.random_range(40..1000), 1000];
    let (rows, climb): (Vec<_>, _) =
        (cells.chunks(width).collect(), *prices.choose(random).unwrap());
    let text = String::from_utf8(rows.join(&b'\n')).unwrap();
    let instance = Instance::parse("chemman", &text).unwrap().with_climb(climb).unwrap();
    Case {
        instance,
        optimum: best_walk(&rows, climb.into()),
        text: format!("climb {climb}\n{text}"),
    }
}

/// An ATSP or a GTSP. Narrow ranges of costs give many zeros and ties, and the last two strain HiGHS.
pub(super) fn matrix(random: &mut Random) -> Case {
    let ranges =
        [0..=0, 0..=1, 0..=3, 0..=100, 0..=1_000_000, 0..=MAX_COST, MAX_COST - 100..=MAX_COST];
    let (range, has_sets): (_, bool) = (ranges.choose(random).unwrap().clone(), random.random());
    let sets = random.random_range(1..=if has_sets { 6 } else { 9 });
    let nodes = sets + if has_sets { random.random_range(1..=9) } else { 0 };
    let (text, costs, members) = random_matrix(nodes, sets, range, random);
    let rest: Vec<_> = members[1..].iter().collect();
    let cycles = members[0].iter().map(|&first| best_cycle(&costs, &rest, first, first));
    Case {
        instance: Instance::parse("tsplib", &text).unwrap(),
        optimum: cycles.min().unwrap(),
        text,
    }
}

/// An agent's city, whose optimum is that of the dynamic program over subsets.
pub(super) fn city(random: &mut Random) -> Case {
    let (size, items) = (Some(random.random_range(14..23)), Some(random.random_range(0..11)));
    let recipe = Recipe { size, items, seed: random.random(), ..Recipe::default() };
    let text = Kind::named("agent").unwrap().make(recipe).unwrap();
    let instance = Instance::parse("agent", &text).unwrap();
    let best = solve(&instance, &Options::default().method("dp")).unwrap().score.unwrap();
    Case { instance, optimum: best.value(), text }
}

/// Dijkstra over (tile, heading, coins), straight from the rules.
fn best_walk(rows: &[&[u8]], climb: i64) -> i64 {
    let tile = |(row, column): (usize, usize)| rows.get(row)?.get(column).copied();
    let places = (0..rows.len()).flat_map(|row| (0..rows[0].len()).map(move |at| (row, at)));
    let coins: Vec<_> = places.clone().filter(|&at| tile(at) == Some(b'c')).collect();
    let start = places.clone().find(|&at| tile(at) == Some(b's')).unwrap();
    let (mut queue, mut seen) = (BinaryHeap::from([(0, start, 0, 0u32)]), HashSet::new());
    loop {
        let (minus_cost, here, heading, mut held) = queue.pop().unwrap();
        held |= coins.iter().position(|&coin| coin == here).map_or(0, |coin| 1 << coin);
        if held.count_ones() as usize == coins.len() {
            return -minus_cost;
        }
        if seen.insert((here, heading, held)) {
            queue.extend((0..4).map(|turned| (minus_cost - 1, here, turned, held)));
            let (down, right) = [(-1, 0), (0, 1), (1, 0), (0, -1)][heading];
            let ahead = (here.0.wrapping_add_signed(down), here.1.wrapping_add_signed(right));
            if let Some(next) = tile(ahead) {
                let is_level = (next == b'#') == (tile(here) == Some(b'#'));
                queue.push((minus_cost - if is_level { 1 } else { climb }, ahead, heading, held));
            }
        }
    }
}

/// A matrix in TSPLIB's form, with its costs and its sets.
pub(super) fn random_matrix(
    nodes: usize,
    sets: usize,
    range: RangeInclusive<i64>,
    random: &mut Random,
) -> (String, Vec<Vec<i64>>, Vec<Vec<usize>>) {
    let is_symmetric: bool = random.random();
    let mut costs = vec![vec![0; nodes]; nodes];
    for (a, b) in (0..nodes).flat_map(|a| (0..nodes).map(move |b| (a, b))) {
        costs[a][b] =
            if is_symmetric && b < a { costs[b][a] } else { random.random_range(range.clone()) };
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

/// Distances on a coarse grid, so that many tours tie, with a little noise in each direction. Half are paths.
pub(super) fn almost_symmetric(random: &mut Random) -> (Instance, String) {
    let count = random.random_range(4..60);
    let points: Vec<_> =
        (0..count).map(|_| [(); 2].map(|()| f64::from(random.random_range(0..14)))).collect();
    let mut length = |a: &[f64; 2], b: &[f64; 2]| {
        (1e5 * (a[0] - b[0]).hypot(a[1] - b[1])).round() + f64::from(random.random_range(0..4))
    };
    let pairs = points.iter().flat_map(|a| points.iter().map(move |b| (a, b)));
    let matrix: Vec<_> = pairs.map(|(a, b)| length(a, b)).collect();
    let text = format!("{matrix:?}");
    let instance = crate::Places::matrix(matrix).build().unwrap();
    (if random.random() { instance.with_no_return().unwrap() } else { instance }, text)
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

/// An instance that is large enough to need combs and branching, and its text.
pub(super) fn larger(seed: u64) -> (Instance, String) {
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
    let (game, style, items) = styles[seed as usize % styles.len()];
    let recipe = Recipe { style, size: (style == "open").then_some(9), items: Some(items), seed };
    let text = Kind::named(game).unwrap().make(recipe).unwrap();
    (Instance::parse(game, &text).unwrap(), text)
}
