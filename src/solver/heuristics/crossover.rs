//! Partition crossover (Whitley, Hains and Howe, 2009):
//! two good tours differ in many separate places, and each is the better one
//! in some of them. On a large problem this keeps the gains of a search that lost on the whole.

use std::collections::HashSet;

use super::neighbours::Neighbours;
use super::patch::patch;
use crate::graph::UnionFind;
use crate::solver::problem::{Budget, Cost, End, Stop, Tour};

/// Each place that is tried alone takes a pass over all stops. This limits the two counts' product.
const MAX_WORK: usize = 1_000_000;

/// A tour from the parts of two, which costs no more than either. Once the budget is spent, it
/// tries no more parts.
pub(crate) fn crossover(
    neighbours: &Neighbours<'_>,
    a: &Tour,
    b: &Tour,
    budget: &Budget<'_>,
) -> Tour {
    let places = Places::new(neighbours, [a, b]);
    let graft = |host: Tour, donor, chosen: &dyn Fn(Stop) -> bool| {
        let is_inside: Vec<_> = places.place_of.iter().map(|&place| chosen(place)).collect();
        let tour = graft(neighbours, &host, donor, &is_inside, budget);
        tour.filter(|tour| tour.cost() < host.cost()).unwrap_or(host)
    };
    // Places that give a tour only together stay as they are, so each tour is the host once.
    let [first, second] = [(a, b, 1), (b, a, -1)].map(|(host, donor, sign)| {
        let gain = |place: Stop| sign * places.excess[place];
        let (mut tangled, free): (Vec<_>, Vec<_>) = (0..places.excess.len())
            .filter(|&place| gain(place) > 0)
            .partition(|place| places.tangled.contains(place));
        let mut host = host.clone();
        if !free.is_empty() && !budget.is_spent() {
            host = graft(host, donor, &|place| free.binary_search(&place).is_ok());
        }
        tangled.sort_by_key(|&place| -gain(place));
        let tangled = tangled.into_iter().take(MAX_WORK / places.excess.len());
        tangled
            .take_while(|_| !budget.is_spent())
            .fold(host, |host, place| graft(host, donor, &|other| other == place))
    });
    if second.cost() < first.cost() { second } else { first }
}

/// The places where two tours differ: sets of stops that are connected by legs of only one of them.
/// A place is known by one of its stops.
struct Places {
    place_of: Vec<Stop>,
    /// For each place, how much more the first tour pays there.
    excess: Vec<Cost>,
    /// The places that the tours enter and leave by different pairs of stops. Any of the others can
    /// be exchanged, all at once, and leave a tour.
    tangled: HashSet<Stop>,
}

impl Places {
    fn new(Neighbours { problem, ends, .. }: &Neighbours<'_>, tours: [&Tour; 2]) -> Self {
        let stops = problem.stops();
        let edges = |tour: &Tour| {
            let sorted = |a: End, b: End| [a.min(b), a.max(b)];
            let legs = tour.legs();
            let mut edges: Vec<_> = legs
                .map(|(from, to, leg)| {
                    sorted(ends.departure(from, leg.leave), ends.arrival(to, leg.enter))
                })
                .collect();
            edges.sort_unstable();
            edges
        };
        let (mut sets, mut differs) = (UnionFind::new(stops), vec![false; stops]);
        for edge in unmatched(tours.map(edges)) {
            let [a, b] = edge.map(|end| ends.stop(end));
            sets.join(a, b);
            (differs[a], differs[b]) = (true, true);
        }
        let place_of: Vec<_> = (0..stops).map(|stop| sets.find(stop)).collect();

        let switch = problem.switch().price();
        let mut excess = vec![0; stops];
        for (tour, sign) in tours.into_iter().zip([1, -1]) {
            for ((from, to, leg), (_, _, next)) in
                tour.legs().zip(tour.legs().skip(1).chain(tour.legs()))
            {
                let travel = Cost::from(place_of[from] == place_of[to]) * leg.cost();
                let pass =
                    Cost::from(leg.enter != next.leave) * switch - problem.prize(to).unwrap_or(0);
                excess[place_of[to]] += sign * (travel + pass);
            }
        }

        let passages = |tour: &Tour| {
            let order: Vec<_> =
                tour.order().iter().copied().filter(|&stop| differs[stop]).collect();
            let tips = |run: &[Stop]| match [run[0], run[run.len() - 1]] {
                [first, last] if first > last && ends.is_folded(first) => [last, first],
                tips => tips,
            };
            let mut passages: Vec<_> =
                order.chunk_by(|&a, &b| place_of[a] == place_of[b]).map(tips).collect();
            passages.sort_unstable();
            passages
        };
        let tangled = unmatched(tours.map(passages)).map(|[stop, _]| place_of[stop]).collect();
        Self { place_of, excess, tangled }
    }
}

/// What is in only one of two sorted lists.
fn unmatched<T: Ord + Copy>([a, b]: [Vec<T>; 2]) -> impl Iterator<Item = T> {
    let only = |own: &[T], other: &[T]| -> Vec<_> {
        own.iter().copied().filter(|item| other.binary_search(item).is_err()).collect()
    };
    only(&a, &b).into_iter().chain(only(&b, &a))
}

/// The donor's legs between the stops that are inside and the host's elsewhere, patched if they form subtours.
fn graft(
    neighbours: &Neighbours<'_>,
    host: &Tour,
    donor: &Tour,
    is_inside: &[bool],
    budget: &Budget<'_>,
) -> Option<Tour> {
    let mut is_visited = vec![false; is_inside.len()];
    let mut pairs = Vec::with_capacity(is_inside.len());
    for (tour, inside) in [(donor, true), (host, false)] {
        for (from, to, _) in tour.legs() {
            is_visited[from] |= is_inside[from] == inside;
            if (is_inside[from] && is_inside[to]) == inside {
                pairs.push((from, to));
            }
        }
    }
    patch(neighbours, &pairs, |stop| !is_visited[stop], budget)
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::SliceRandom;

    use super::*;
    use crate::solver::problem::{ProblemBuilder, Site, Task, seeded};

    #[test]
    fn it_takes_the_better_half_of_each_tour() {
        let budget = &Budget::default();
        // Stops on a line. Each tour has one pair the wrong way round.
        let problem = ProblemBuilder::new(vec![Site::required(1); 12])
            .complete(budget, |(a, _), (b, _)| a.abs_diff(b) as i64)
            .unwrap();
        let neighbours = Neighbours::new(Task::new(&problem, budget)).unwrap();
        let [a, b] = [2, 7].map(|at| {
            let mut order: Vec<_> = (0..12).collect();
            order.swap(at, at + 1);
            Tour::new(&problem, order)
        });
        let cost = |budget| crossover(&neighbours, &a, &b, &budget).cost();
        assert_eq!([a.cost(), b.cost(), cost(Budget::default())], [24, 24, 22]);
        let spent = Budget { deadline: Some(std::time::Instant::now()), ..Budget::default() };
        assert_eq!(cost(spent), 24);
    }

    #[test]
    fn the_result_is_a_tour_that_is_no_worse_than_either() {
        for seed in 0..2_000 {
            let mut random = seeded(seed);
            let stops = random.random_range(1..14usize);
            let (is_symmetric, has_prizes): (bool, bool) = random.random();
            let mut sites = vec![Site::required(1); stops];
            for site in sites[1..].iter_mut().filter(|_| has_prizes) {
                site.prize = random.random_bool(0.7).then(|| random.random_range(1..30));
            }
            let costs: Vec<i64> = (0..stops * stops).map(|_| random.random_range(0..20)).collect();
            let budget = &Budget::default();
            let problem = ProblemBuilder::new(sites)
                .complete(budget, |(a, _), (b, _)| {
                    if is_symmetric {
                        costs[a.min(b) * stops + a.max(b)]
                    } else {
                        costs[a * stops + b]
                    }
                })
                .unwrap();
            let is_required = |&stop: &Stop| problem.prize(stop).is_none();
            let mut order: Vec<_> = (0..stops).collect();
            order.shuffle(&mut random);
            let [a, b] = [(); 2].map(|()| {
                for _ in 0..2 {
                    let at = random.random_range(0..stops);
                    order[at..stops.min(at + 3)].reverse();
                }
                let kept = order.iter().filter(|stop| is_required(stop) || random.random_bool(0.8));
                Tour::new(&problem, kept.copied().collect())
            });
            let tour =
                crossover(&Neighbours::new(Task::new(&problem, budget)).unwrap(), &a, &b, budget);
            assert!(tour.cost() <= a.cost().min(b.cost()), "seed {seed}");
            for stop in 0..stops {
                let visits = tour.order().iter().filter(|&&other| other == stop).count();
                assert!(visits == 1 || (visits == 0 && !is_required(&stop)), "seed {seed}");
            }
        }
    }
}
