//! Whatever the checker accepts, against every tour of tiny instances.

use std::collections::BTreeMap;

use rand::RngExt;
use rand::seq::{IndexedMutRandom, IndexedRandom, SliceRandom};

use super::chains::Shortcuts;
use super::format::{Branch, Chains, Cut, Fees, Set, Tree, UNIT};
use super::legs::{Leg, MAX_REACH};
use super::prices::{Gains, Prices};
use super::rules::Inequality;
use super::stops::Stops;
use crate::solver::problem::{Budget, Cost, DEPOT, Random, Stop, Switch, seeded};
use crate::{Instance, Options, solve};

/// The checker's legs, with all of them in a list.
struct Legs<'a> {
    all: Vec<Leg>,
    stops: &'a Stops,
    source: &'a super::legs::Legs<'a>,
}

fn within(source: &super::legs::Legs<'_>, reach: &[Cost]) -> Vec<Leg> {
    let mut legs = Vec::new();
    source
        .scan(reach, Some, |leg| {
            legs.push(leg);
            Ok(())
        })
        .unwrap();
    legs.sort_unstable();
    legs
}

fn with_legs(instance: &Instance, test: impl FnOnce(&Legs<'_>)) {
    let graph = instance.routing("test").unwrap().state_graph();
    let source = &super::legs::Legs::new(&graph);
    test(&Legs {
        all: within(source, &vec![MAX_REACH; graph.ports.len()]),
        stops: &source.stops,
        source,
    });
}

struct Tour {
    legs: Vec<usize>,
    skips: Vec<Stop>,
    switches: Vec<Stop>,
    cost: Cost,
}

impl Tour {
    fn of(path: &[usize], Legs { all, stops, .. }: &Legs) -> Option<Self> {
        let (mut skips, mut switches): (Vec<_>, _) = ((0..stops.count()).collect(), Vec::new());
        let mut cost = path.iter().map(|&leg| all[leg].cost).sum();
        for (&before, &after) in path.iter().zip(path.iter().cycle().skip(1)) {
            let pass = [all[before].ends[1] as usize, all[after].ends[0] as usize];
            let stop = stops.of_end[pass[0]];
            skips.retain(|&other| other != stop);
            if stops.passes(stop).all(|straight| straight != pass) {
                let Switch::Price(price) = stops.switch else { return None };
                cost += price;
                switches.push(stop);
            }
        }
        cost += skips.iter().map(|&stop| stops.prizes[stop]).sum::<Option<Cost>>()?;
        Some(Self { legs: path.to_vec(), skips, switches, cost })
    }

    fn obeys(&self, row: &Inequality, legs: &Legs) -> bool {
        let term = |&leg: &usize| {
            row.formula.coefficient(legs.all[leg].ends.map(|end| row.place(end as usize)))
        };
        let skips = self.skips.iter().filter_map(|stop| row.skips.get(stop));
        let switches = self.switches.iter().filter_map(|stop| row.switches.get(stop));
        self.legs.iter().map(term).chain(skips.chain(switches).copied()).sum::<i128>() >= row.rhs
    }
}

/// Every tour that begins with `path`.
fn tours(legs: &Legs, path: &[usize]) -> Vec<Tour> {
    let stop = |leg: usize, side: usize| legs.stops.of_end[legs.all[leg].ends[side] as usize];
    let here = path.last().map(|&leg| stop(leg, 1));
    if here == Some(DEPOT) {
        return Tour::of(path, legs).into_iter().collect();
    }
    (0..legs.all.len())
        .filter(|&leg| stop(leg, 0) == here.unwrap_or(DEPOT))
        .filter(|&leg| path.iter().all(|&earlier| stop(earlier, 1) != stop(leg, 1)))
        .flat_map(|leg| tours(legs, &[path, &[leg]].concat()))
        .collect()
}

/// An instance of each game in turn, with one to six stops.
fn tiny(seed: u64, random: &mut Random) -> Instance {
    let items = (seed / 5 % 6) as usize;
    let mut grid = |tiles: String| {
        let mut cells: Vec<_> = format!("{tiles:.<16}").into_bytes();
        cells.shuffle(random);
        cells.chunks(4).collect::<Vec<_>>().join(&b'\n')
    };
    let (game, text) = match seed % 5 {
        0 => ("chemman", grid(format!("s###{}", "c".repeat(items.min(4))))),
        1 => ("agent", [b"4 4 4\n".to_vec(), grid(format!("sG#{}", "c".repeat(items)))].concat()),
        2 => ("energy", grid(format!("sG#{}", "9".repeat(items.min(3))))),
        kind => {
            let (sets, size) = if kind == 3 { (items + 1, 1) } else { (items.min(3) + 1, 2) };
            let nodes = sets * size;
            let mut text = format!(
                "DIMENSION: {nodes}\nGTSP_SETS: {sets}\nEDGE_WEIGHT_TYPE: EXPLICIT\n\
                 EDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n"
            );
            text.extend((0..nodes * nodes).map(|_| format!("{} ", random.random_range(-5..9))));
            text += "\nGTSP_SET_SECTION\n";
            for set in 1..=sets {
                let members = (set..=nodes).step_by(sets).map(|node| format!("{node} "));
                text += &format!("{set} {}-1\n", members.collect::<String>());
            }
            ("tsplib", text.into_bytes())
        }
    };
    Instance::parse(game, text).unwrap()
}

/// Runs `test` on each instance that has a tour.
fn for_each_case(mut test: impl FnMut(&Instance, &Legs, &[Tour], &mut Random)) {
    for seed in 0..150 {
        let mut random = seeded(seed);
        let instance = tiny(seed, &mut random);
        with_legs(&instance, |legs| {
            let tours = tours(legs, &[]);
            if !tours.is_empty() {
                test(&instance, legs, &tours, &mut random);
            }
        });
    }
}

/// Two sets that mostly keep stops whole and seldom overlap.
fn random_sets(stops: &Stops, random: &mut Random) -> [Set; 2] {
    let mut sets: [Set; 3] = Default::default();
    for stop in 0..stops.count() {
        if random.random_bool(0.8) {
            sets[random.random_range(0..3usize)].stops.push(stop);
        } else {
            stops.ends(stop).for_each(|end| sets[random.random_range(0..3usize)].ends.push(end));
        }
    }
    if random.random_bool(0.05) {
        sets[0].ends.push(random.random_range(0..=stops.of_end.len()));
    }
    let [first, second, _] = sets;
    [first, second]
}

/// Three teeth and up to three handles. Most teeth reach through all of them, as they must.
fn random_star(stops: &Stops, random: &mut Random) -> Cut {
    let (mut layers, mut teeth) =
        (vec![Vec::new(); random.random_range(1..4)], vec![Vec::new(); 3]);
    let mut order: Vec<_> = (0..stops.count()).collect();
    order.shuffle(random);
    for (at, stop) in order.into_iter().enumerate() {
        let is_tip = at < 6 && random.random_bool(0.95);
        let level =
            if is_tip { at / 3 * layers.len() } else { random.random_range(0..=layers.len()) };
        let tooth = if is_tip { at % 3 } else { random.random_range(0..4) };
        level.checked_sub(1).into_iter().for_each(|layer| layers[layer].push(stop));
        teeth.get_mut(tooth).into_iter().for_each(|tooth| tooth.push(stop));
    }
    Cut::Star { layers, teeth }
}

/// Random weights between the stops and some of their ends, with the largest right side that the checker accepts.
fn random_local(stops: &Stops, random: &mut Random) -> Cut {
    let mut nodes = vec![Set::default(); random.random_range(1..9)];
    for stop in 0..stops.count() {
        if random.random_bool(0.6) {
            nodes.choose_mut(random).unwrap().stops.push(stop);
        } else {
            stops.ends(stop).for_each(|end| nodes.choose_mut(random).unwrap().ends.push(end));
        }
    }
    let mut weights: Vec<Vec<_>> = (1..=nodes.len())
        .map(|row| (0..row).map(|_| random.random_range(0..5)).collect())
        .collect();
    weights[0][0] = 0;
    let anchors: Vec<_> = (0..stops.count())
        .filter(|&stop| random.random_bool(if stops.prizes[stop].is_none() { 0.9 } else { 0.05 }))
        .collect();
    let switches: Vec<_> =
        (0..stops.count()).map(|stop| (stop, random.random_range(0..4))).collect();
    let cut = |least| Cut::Local {
        nodes: nodes[1..].to_vec(),
        weights: weights.clone(),
        anchors: anchors.clone(),
        least,
        switches: switches.clone(),
    };
    cut((1..)
        .take_while(|&least| Inequality::of_cut(&cut(least), stops).is_ok())
        .last()
        .unwrap_or(0))
}

/// A cut that the checker accepts, with its fees lowered for as long as it does.
fn random_cut(stops: &Stops, random: &mut Random) -> Option<(Cut, Inequality)> {
    let [set, _] = random_sets(stops, random);
    let [inside, outside] = [(); 2].map(|()| random.random_range(0..stops.count()));
    let fees = Fees {
        switches: (0..stops.count()).map(|stop| (stop, random.random_range(0..3))).collect(),
        ends: (0..stops.of_end.len()).map(|end| (end, 2)).collect(),
    };
    let mut cut = match random.random_range(0..11usize) {
        10 => random_local(stops, random),
        8 | 9 => random_star(stops, random),
        0 => Cut::Switch { set, stop: inside },
        1 | 2 => Cut::Subtour { set, inside, outside, fees },
        _ => {
            let teeth: Vec<_> =
                (0..random.random_range(0..4usize)).map(|_| random_sets(stops, random)).collect();
            // Mostly in their right parts.
            let anchors_of = |[a, b]: &[Set; 2]| {
                let rest = (0..stops.count())
                    .filter(|stop| !a.stops.contains(stop) && !b.stops.contains(stop))
                    .collect();
                [&a.stops, &b.stops, &rest].map(|part| {
                    part.choose(random)
                        .copied()
                        .filter(|_| random.random_bool(0.9))
                        .unwrap_or(outside)
                })
            };
            let anchors =
                teeth.iter().filter(|_| stops.required < stops.count()).map(anchors_of).collect();
            Cut::Comb {
                handle: set,
                teeth,
                anchors,
                splits: [inside, outside][..random.random_range(0..3usize)].to_vec(),
                fees,
            }
        }
    };
    let mut row = Inequality::of_cut(&cut, stops).ok()?;
    for _ in 0..8 * stops.of_end.len() {
        let mut lowered = cut.clone();
        let (Cut::Subtour { fees, .. } | Cut::Comb { fees, .. }) = &mut lowered else { break };
        let terms = if random.random_bool(0.7) { &mut fees.ends } else { &mut fees.switches };
        let index = random.random_range(0..terms.len());
        terms[index].1 -= 1;
        if let Ok(tighter) = Inequality::of_cut(&lowered, stops) {
            (cut, row) = (lowered, tighter);
        }
    }
    Some((cut, row))
}

#[test]
fn the_cheapest_tour_over_the_checkers_legs_is_never_beaten_by_a_route() {
    for_each_case(|instance, _, tours, _| {
        let (routing, sense) = (instance.routing("test").unwrap(), instance.kind.sense);
        let cheapest = tours.iter().map(|tour| tour.cost).min().unwrap();
        let bound = sense.score(routing.base_score(), cheapest);
        let best = solve(instance, &Options::default().method("dp")).unwrap().score;
        assert!(best.iter().all(|best| !sense.prefers(best, &bound)));
        let is_exact = routing.reduce(&Budget::default()).is_exact();
        assert!(!is_exact || best == Some(bound), "{}", instance.game.canonical());
    });
}

#[test]
fn every_accepted_cut_holds_for_every_tour() {
    let mut tight = BTreeMap::new();
    for_each_case(|instance, legs, tours, random| {
        for (cut, mut row) in (0..800).filter_map(|_| random_cut(legs.stops, random)) {
            let holds = |row: &Inequality| tours.iter().all(|tour| tour.obeys(row, legs));
            assert!(holds(&row), "{cut:?}\n{}", instance.game.canonical());
            row.rhs += 1;
            let kind = match cut {
                Cut::Subtour { .. } => "subtour",
                Cut::Switch { .. } => "switch",
                Cut::Star { .. } => "star",
                Cut::Local { .. } => "local",
                Cut::Comb { anchors, .. } if !anchors.is_empty() => "anchored",
                Cut::Comb { teeth, .. } if teeth.is_empty() => "parity",
                Cut::Comb { .. } => "comb",
            };
            *tight.entry(kind).or_insert(0) += usize::from(!holds(&row));
        }
    });
    // Slack cuts would hold under a careless checker too.
    assert!(
        ["subtour", "switch", "parity", "comb", "anchored", "local"]
            .iter()
            .all(|kind| tight[kind] >= 100),
        "{tight:?}"
    );
}

/// Stars need more stops than the other tests have.
#[test]
fn every_accepted_star_holds_for_every_tour_of_nine_cities() {
    let cities = Instance::open("mazes/nine.tsp").unwrap();
    with_legs(&cities, |legs| {
        let (tours, random) = (tours(legs, &[]), &mut seeded(0));
        let (mut tight, mut refused) = (0, 0);
        for _ in 0..120 {
            let cut = random_star(legs.stops, random);
            let Ok(mut row) = Inequality::of_cut(&cut, legs.stops) else {
                refused += 1;
                continue;
            };
            assert!(tours.iter().all(|tour| tour.obeys(&row, legs)), "{cut:?}");
            row.rhs += 1;
            let is_nested = matches!(&cut, Cut::Star { layers, .. } if layers.len() > 1);
            tight += usize::from(is_nested && !tours.iter().all(|tour| tour.obeys(&row, legs)));
        }
        assert!(tight > 20 && refused > 5, "{tight} tight, {refused} refused");
    });
}

#[test]
fn faulty_stars_and_anchors_are_refused() {
    let refusal = |file: &str, cut: &str| {
        let graph_of = Instance::open(file).unwrap();
        let stops = Stops::new(&graph_of.routing("test").unwrap().state_graph());
        Inequality::of_cut(&serde_json::from_str(cut).unwrap(), &stops).unwrap_err()
    };
    let star =
        |layers: &str, teeth: &str| format!(r#"{{"star":{{"layers":{layers},"teeth":{teeth}}}}}"#);
    let (cities, city) = ("mazes/nine.tsp", "mazes/agent/streets-60.agent");
    for (file, layers, teeth, why) in [
        (cities, "[[0,1,2]]", "[[0,3],[1,4]]", "not odd"),
        (cities, "[[0,1,2]]", "[[0,3]]", "at least 3"),
        (cities, "[[0,1,2]]", "[[0,3],[1,3],[2,5]]", "in the teeth twice"),
        (cities, "[[0],[0,1,2]]", "[[0,3],[1,4],[2,5]]", "in the layers twice"),
        (cities, "[[2],[0,1]]", "[[0,3],[1,4],[2,5]]", "tooth 2 needs a stop in every handle"),
        (cities, "[[0,1,2,3]]", "[[0,3],[1,4],[2,5]]", "tooth 0 needs"),
        (cities, "[[0,1,2]]", "[[0,3],[1,4],[2,9]]", "no stop 9"),
        (city, "[[0,1,2]]", "[[0,3],[1,4],[2,5]]", "optional"),
    ] {
        assert!(refusal(file, &star(layers, teeth)).contains(why), "{why}");
    }
    let comb = |rest: &str| format!(r#"{{"comb":{{"handle":{{"stops":[1]}},{rest}}}}}"#);
    let tooth = r#""teeth":[[{"stops":[1]},{"stops":[2]}]],"splits":[]"#;
    assert!(refusal(city, &comb(tooth)).contains("unless each tooth has anchors"));
    assert!(
        refusal(city, &comb(&format!(r#"{tooth},"anchors":[[1,0,2]]"#)))
            .contains("stop 0 is not wholly")
    );
    assert!(refusal(city, &comb(r#""teeth":[],"splits":[1]"#)).contains("a split is optional"));
}

#[test]
fn faulty_local_cuts_are_refused() {
    let verdict = |file: &str, changes: serde_json::Value| {
        // The comb of the nine cities, whose teeth are each two nodes.
        let mut cut = serde_json::json!({
            "nodes": [[[0]], [[1]], [[2]], [[3]], [[4]], [[5]]],
            "weights": [[0], [2, 0], [2, 2, 0], [2, 2, 2, 0], [1, 1, 3, 3, 0], [1, 3, 1, 3, 2, 0], [1, 3, 3, 1, 2, 2, 0]],
            "anchors": [0, 1, 2, 3, 4, 5, 6],
            "least": 10,
        });
        changes.as_object().unwrap().iter().for_each(|(key, value)| cut[key] = value.clone());
        let cut = serde_json::from_value(serde_json::json!({"local": cut})).unwrap();
        let instance = Instance::open(file).unwrap();
        Inequality::of_cut(&cut, &Stops::new(&instance.routing("test").unwrap().state_graph()))
            .err()
    };
    let cities = "mazes/nine.tsp";
    assert_eq!(verdict(cities, serde_json::json!({})), None);
    for (file, changes, why) in [
        (cities, r#"{"least":11}"#, "a walk weighs only 10"),
        (cities, r#"{"anchors":[0,1,3,4,5,6]}"#, "a walk weighs only"),
        (cities, r#"{"anchors":[]}"#, "from 1 to 13 anchors"),
        (cities, r#"{"anchors":[0,1,1]}"#, "listed twice"),
        (cities, r#"{"anchors":[0,9]}"#, "no required stop"),
        ("mazes/agent/streets-60.agent", "{}", "anchor 1 is no required stop"),
        (cities, r#"{"nodes":[[[0]],[[0]]],"weights":[[0],[1,0],[1,1,0]]}"#, "in two nodes"),
        (cities, r#"{"nodes":[[[0]]],"weights":[[0],[1]]}"#, "no triangle"),
        (cities, r#"{"nodes":[],"weights":[[2]]}"#, "within node 0"),
        (cities, r#"{"switches":[[9,1]]}"#, "no stop 9"),
    ] {
        let refusal = verdict(file, serde_json::from_str(changes).unwrap());
        assert!(refusal.as_ref().is_some_and(|it| it.contains(why)), "{refusal:?} for {changes}");
    }
}

#[test]
fn accepted_chains_leave_a_cheapest_tour() {
    let (mut thinned, mut refused) = (0, 0);
    for seed in 0..60 {
        let random = &mut seeded(seed);
        let mut cells = *b"s##ccccc....";
        cells.shuffle(random);
        let rows = cells.chunks([12, 6, 4][seed as usize % 3]).collect::<Vec<_>>().join(&b'\n');
        with_legs(&Instance::parse("chemman", rows).unwrap(), |legs| {
            let mut cheapest = tours(legs, &[]);
            let least = cheapest.iter().map(|tour| tour.cost).min().unwrap();
            cheapest.retain(|tour| tour.cost == least);
            for _ in 0..100 {
                let mut chain = |_| {
                    let mut stops = Vec::from_iter(1..legs.stops.count());
                    stops.shuffle(random);
                    stops.split_off(random.random_range(0..4usize).min(2))
                };
                let chains =
                    Chains { stops: (0..=seed % 2).map(&mut chain).collect(), longest: 20 };
                let Ok(shortcuts) = Shortcuts::new(&chains, legs.source) else {
                    refused += 1;
                    continue;
                };
                let is_lost =
                    |tour: &&Tour| tour.legs.iter().any(|&leg| shortcuts.contains(legs.all[leg]));
                let lost = cheapest.iter().filter(is_lost).count();
                assert!(lost < cheapest.len(), "{chains:?}, seed {seed}");
                thinned += usize::from(lost > 0);
            }
        });
    }
    assert!(thinned > 50 && refused > 50, "{thinned} thinned, {refused} refused");
}

#[test]
fn faulty_chains_are_refused() {
    let refusal = |file: &str, steps: &[&str]| {
        let instance = Instance::open(file).unwrap();
        let (game, hash) = (instance.game(), instance.hash());
        let header = serde_json::json!({
            "format": "chemman-proof", "version": 3, "game": game, "instance": hash, "bound": 0,
        });
        let steps = steps.iter().map(|it| format!(r#"{{"chains":{{"stops":{it},"longest":9}}}}"#));
        let text =
            format!("{header}\n{}\n{{\"leaf\":{{}}}}\n\"end\"", Vec::from_iter(steps).join("\n"));
        super::Proof::read(text.as_bytes(), "p")
            .unwrap()
            .verify(&instance)
            .err()
            .map(|it| it.to_string())
    };
    let maze = "mazes/arcade.in";
    assert_eq!(refusal(maze, &["[[1,2,3],[2,4,3]]"]), None);
    for (file, steps, why) in [
        (maze, &["[[1,2,3]]", "[[4,5,6]]"][..], "line 3: only the first step"),
        (maze, &["[[1,2,3],[4,3,5]]"], "stop 3 is inside chain 1, and in an earlier one"),
        (maze, &["[[1,2,1]]"], "in chain 0 twice"),
        (maze, &["[[0,1,2]]"], "stop 0 is no coin"),
        (maze, &["[[1,2,999]]"], "stop 999 is no coin"),
        (maze, &["[[1,2]]"], "fewer than three"),
        ("mazes/nine.tsp", &["[[1,2,3]]"], "only a maze"),
    ] {
        assert!(refusal(file, steps).is_some_and(|it| it.contains(why)), "{why}");
    }
}

#[test]
fn every_accepted_branch_covers_every_tour() {
    let mut dividing = [0, 0];
    for_each_case(|instance, legs, tours, random| {
        for kind in (0..2).cycle().take(100) {
            let [set, other] = random_sets(legs.stops, random);
            let branch = match kind {
                0 => Branch::Between([set, other]),
                _ => Branch::Crossings { set, at_most: random.random_range(0..5) },
            };
            let rows = [false, true].map(|side| Inequality::of_branch(&branch, side, legs.stops));
            let [Ok(lower), Ok(upper)] = rows else { continue };
            let covers =
                tours.iter().all(|tour| tour.obeys(&lower, legs) != tour.obeys(&upper, legs));
            assert!(covers, "{branch:?}\n{}", instance.game.canonical());
            let is_used = |row: &Inequality| tours.iter().any(|tour| tour.obeys(row, legs));
            dividing[kind] += usize::from(is_used(&lower) && is_used(&upper));
        }
    });
    assert!(dividing.iter().all(|&count| count >= 100), "{dividing:?}");
}

/// A hill climb on the multipliers looks for a bound that is too high, for a tour or for a leg.
#[test]
fn no_multipliers_price_a_tour_above_its_cost() {
    let mut reached = 0;
    for_each_case(|instance, legs, tours, random| {
        let count = legs.stops.count();
        let rows: Vec<_> = (0..40).filter_map(|_| random_cut(legs.stops, random)).collect();
        let (mut best, mut kept) = (i128::MIN, vec![0; 2 * count + rows.len()]);
        for _ in 0..300 {
            let mut tried = kept.clone();
            tried[random.random_range(0..kept.len())] += random.random_range(-4..=4) * UNIT / 2;
            let (enter, leave) = tried[..2 * count].split_at(count);
            let mut prices = Prices::new(legs.stops, enter, leave).unwrap();
            for ((cut, _), multiplier) in rows.iter().zip(&tried[2 * count..]) {
                prices
                    .add(&Inequality::of_cut(cut, legs.stops).unwrap(), multiplier.abs())
                    .unwrap();
            }
            let reduced = |leg| prices.reduced(leg, i128::MAX).unwrap();
            let mut gains = Gains::default();
            legs.all.iter().for_each(|&leg| gains.offer(legs.stops, leg, reduced(leg)));
            let value = prices.least_cost(&gains).unwrap();
            for tour in tours {
                let dearest =
                    tour.legs.iter().map(|&leg| reduced(legs.all[leg])).fold(0, i128::max);
                let is_true = value + dearest <= i128::from(tour.cost) * UNIT;
                assert!(is_true, "{tried:?}\n{}", instance.game.canonical());
            }
            if value >= best {
                (best, kept) = (value, tried);
            }
        }
        reached += usize::from(tours.iter().any(|tour| i128::from(tour.cost - 1) * UNIT < best));
    });
    assert!(reached >= 50, "only {reached} climbs reached the optimum");
}

/// A hill climb on the prices and levels looks for a bound that is too high.
#[test]
fn no_spanning_tree_prices_a_tour_above_its_cost() {
    let mut reached = 0;
    for_each_case(|instance, legs, tours, random| {
        let best = i128::from(tours.iter().map(|tour| tour.cost).min().unwrap()) * UNIT;
        let levels = vec![9 * UNIT as i64; legs.stops.count()];
        let mut kept = (i128::MIN, Tree { prices: vec![0; legs.stops.of_end.len()], levels });
        for _ in 0..150 {
            let mut tried = kept.1.clone();
            let list = if random.random_bool(0.8) { &mut tried.prices } else { &mut tried.levels };
            *list.choose_mut(random).unwrap() += random.random_range(-4..=4) * UNIT as i64 / 2;
            let Ok(value) = super::spanning::least_cost(legs.source, &tried) else { return };
            assert!(value <= best, "{tried:?}\n{}", instance.game.canonical());
            if value >= kept.0 {
                kept = (value, tried);
            }
        }
        reached += usize::from(kept.0 > best - UNIT);
    });
    assert!(reached >= 20, "only {reached} climbs reached the optimum");
}

/// A leg between clusters is far longer than its neighbours, so a search that stops early misses it.
#[test]
fn pricing_within_reach_finds_what_pricing_every_leg_finds() {
    let mut beyond = 0;
    for seed in 0..80 {
        let random = &mut seeded(seed);
        with_legs(&crate::instance::clustered(seed, 24), |legs| {
            let most = legs.all.iter().map(|leg| i128::from(leg.cost)).max().unwrap() * UNIT;
            // Most multipliers are small, and a few reach across.
            let draw = |random: &mut Random| {
                (most as f64 * (random.random::<f64>().powi(8) - 0.01)) as i128
            };
            let [enter, leave]: [Vec<_>; 2] =
                [(); 2].map(|()| (0..legs.stops.count()).map(|_| draw(random)).collect());
            let mut prices = Prices::new(legs.stops, &enter, &leave).unwrap();
            let branch = Branch::Between(random_sets(legs.stops, random));
            let branch = Inequality::of_branch(&branch, random.random(), legs.stops).ok();
            let cuts: Vec<_> =
                (0..6).filter_map(|_| random_cut(legs.stops, random)).map(|(_, row)| row).collect();
            cuts.into_iter()
                .chain(branch)
                .for_each(|row| prices.add(&row, draw(random).abs() / 8).unwrap());
            for limit in [-1, most / 20] {
                let found = within(legs.source, &prices.reach(limit));
                beyond += legs.all.len() - found.len();
                let cheap = |legs: &[Leg], limit_to_tell| -> Vec<_> {
                    legs.iter()
                        .copied()
                        .filter(|&leg| prices.reduced(leg, limit_to_tell).unwrap() <= limit)
                        .collect()
                };
                assert_eq!(cheap(&found, limit), cheap(&legs.all, i128::MAX), "seed {seed}");
            }
        });
    }
    assert!(beyond > 10_000, "only {beyond} legs were out of reach");
}
