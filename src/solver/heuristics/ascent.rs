//! The ascent of Held and Karp (1971), on a few legs at each stop: prices on the ends of legs, under which the
//! cheapest spanning tree comes ever closer to being a tour.
//!
//! A stop that the tree meets more than twice gets dearer. So does an end that the tree uses more
//! than its opposite, by as much as a switch can justify. The prices rank legs for the local search,
//! and `solver::tree_bound` turns them into a bound over all legs.

use crate::graph::Dendrogram;
use crate::solver::parameters::parameters;
use crate::solver::problem::{Budget, Cost, DEPOT, End, Ends, Problem, Reversible, Stop};

parameters!(Parameters {
    /// The steps of the first ascent, which bring its bound within about 0.3% of the subtour LP's
    steps: usize = 60, 0..=100000;
    /// The size of its first step, as a share of a usual leg
    first_step: f64 = 0.2, 0.0001..=10.0;
    /// The size of its last step, as a share of a usual leg
    last_step: f64 = 0.01, 0.0001..=10.0;
    /// The share of each step's direction that is the last step's, which damps zigzags
    momentum: f64 = 0.5, 0.0..=0.99;
    /// How much faster the price of one side of a coin moves than that of the coin
    side_rate: f64 = 4.0, 0.0..=100.0;
    /// How much faster the prices of a whole cluster move than that of one stop
    cluster_rate: f64 = 0.4, 0.0..=10.0;
});

/// The cheapest tree under the prices.
struct Tree {
    /// The ends of its legs, with those of a leg out of the depot and one into it.
    used: Vec<End>,
    forest: Dendrogram<f32>,
    /// Each merge of two clusters, with its weight, the root that was kept and the other.
    merges: Vec<(f32, [usize; 2])>,
}

#[derive(Clone, Copy)]
struct Edge {
    ends: [End; 2],
    stops: [u32; 2],
    cost: f32,
}

pub(crate) struct Ascent<'a> {
    problem: &'a Problem,
    parameters: Parameters,
    pub(crate) ends: Ends,
    /// The pairs of stops that have their legs in `edges`, the lower first and in order.
    pairs: Vec<(Stop, Stop)>,
    edges: Vec<Edge>,
    /// The legs out of the depot and those into it, each by its other end.
    depot_edges: [Vec<(End, f32)>; 2],
    /// For each stop, the size of its price's steps: the cost of a usual leg there.
    scales: Vec<f32>,
    /// What is taken off the cost of every leg at a stop.
    potentials: Vec<f32>,
    /// What is taken off as well at an end. That of the opposite end is its negative.
    offsets: Vec<f32>,
    /// For each end, how much the recent trees have used it.
    usage: Vec<f32>,
}

impl<'a> Ascent<'a> {
    /// Whether trees say much about the tours of a problem.
    pub(crate) fn suits(problem: &Problem) -> bool {
        problem.is_undirected() && problem.stops() > 3
    }

    /// `pairs` must hold a tour, or the prices could rise for ever. `None` if the budget runs out.
    pub(crate) fn new(
        problem: &'a Problem,
        parameters: Parameters,
        pairs: impl IntoIterator<Item = (Stop, Stop)>,
        budget: &Budget<'_>,
    ) -> Option<Self> {
        let (stops, ends) = (problem.stops(), Ends::new(problem, problem.reversible()));
        let mut depot_edges = [Vec::new(), Vec::new()];
        for stop in 1..stops {
            let (out, home) = (problem.legs(DEPOT, stop), problem.legs(stop, DEPOT));
            depot_edges[0]
                .extend(out.iter().map(|leg| (ends.arrival(stop, leg.enter), leg.cost() as f32)));
            depot_edges[1].extend(
                home.iter().map(|leg| (ends.departure(stop, leg.leave), leg.cost() as f32)),
            );
        }
        let mut ascent = Self {
            problem,
            parameters,
            pairs: Vec::new(),
            edges: Vec::new(),
            depot_edges,
            scales: Vec::new(),
            potentials: vec![0.0; stops],
            offsets: vec![0.0; ends.count()],
            usage: vec![0.0; ends.count()],
            ends,
        };
        ascent.include(pairs);
        let usual = |stop| {
            let near = problem.nearest(stop, 4, &|_, _| true);
            near.iter().map(|&(cost, _)| cost.abs() as f32).sum::<f32>() / near.len() as f32
        };
        let scales = (0..stops).map(|stop| (!budget.is_spent()).then(|| usual(stop)));
        ascent.scales = scales.collect::<Option<_>>()?;
        Some(ascent)
    }

    /// Lets the trees use the legs between more pairs of stops.
    pub(crate) fn include(&mut self, pairs: impl IntoIterator<Item = (Stop, Stop)>) {
        let mut new: Vec<_> = pairs.into_iter().map(|(a, b)| (a.min(b), a.max(b))).collect();
        new.sort_unstable();
        new.dedup();
        new.retain(|pair| pair.0 != DEPOT && self.pairs.binary_search(pair).is_err());
        for &(from, to) in &new {
            self.edges.extend(self.problem.legs(from, to).iter().map(|leg| Edge {
                ends: [self.ends.departure(from, leg.leave), self.ends.arrival(to, leg.enter)],
                stops: [from as u32, to as u32],
                cost: leg.cost() as f32,
            }));
        }
        self.pairs.extend(new);
        self.pairs.sort_unstable();
    }

    pub(crate) fn pairs(&self) -> &[(Stop, Stop)] {
        &self.pairs
    }

    pub(crate) fn potential(&self, stop: Stop) -> f32 {
        self.potentials[stop]
    }

    /// What is taken off the cost of every leg at an end.
    pub(crate) fn price(&self, end: End) -> f32 {
        self.potentials[self.ends.stop(end)] + self.offsets[end as usize]
    }

    /// Goes on from earlier prices, whose ends are numbered as if nothing were folded.
    pub(super) fn restore(&mut self, prices: &[f32]) {
        const MOST: f32 = 4.0 * crate::solver::problem::MAX_COST as f32;
        let directed = Ends::new(self.problem, Reversible::Nowhere);
        for stop in 1..self.problem.stops() {
            let price = |port| prices[directed.departure(stop, port) as usize].clamp(-MOST, MOST);
            let ports = 0..self.problem.ports(stop);
            let mean = ports.clone().map(price).sum::<f32>() / ports.len() as f32;
            self.potentials[stop] = mean;
            ports.for_each(|port| {
                self.offsets[self.ends.departure(stop, port) as usize] = price(port) - mean
            });
        }
    }

    /// Takes `steps` steps, whose size falls from `first` to `last`, as shares of a usual leg.
    pub(crate) fn climb(&mut self, steps: usize, [first, last]: [f32; 2], budget: &Budget<'_>) {
        let Parameters { momentum, side_rate, cluster_rate, .. } = self.parameters;
        let [momentum, side_rate, cluster_rate] =
            [momentum, side_rate, cluster_rate].map(|it| it as f32);
        let most_offset = self.problem.switch().price() as f32 / 2.0;
        for step in (0..steps).take_while(|_| !budget.is_spent()) {
            self.usage.iter_mut().for_each(|usage| *usage *= momentum);
            let tree = self.tree();
            let size = first * (last / first).powf(step as f32 / steps as f32);
            self.shift_clusters(&tree, size * cluster_rate);
            for end in tree.used {
                self.usage[end as usize] += 1.0 - momentum;
            }
            for stop in 1..self.problem.stops() {
                let mut degree = 0.0;
                for end in self.ends.of(stop) {
                    let [own, opposite] =
                        [end, self.ends.opposite(end)].map(|end| self.usage[end as usize]);
                    let offset = &mut self.offsets[end as usize];
                    *offset = (*offset + side_rate * size * most_offset * (opposite - own))
                        .clamp(-most_offset, most_offset);
                    degree += own;
                }
                self.potentials[stop] += size * self.scales[stop] * (2.0 - degree);
            }
        }
    }

    /// A cluster that the tree does not cross twice moves as a whole, by a share of its distance
    /// from the rest. Steps of single stops would take very long to get there.
    fn shift_clusters(&mut self, Tree { used, merges, .. }: &Tree, size: f32) {
        let stops = self.problem.stops();
        // For each root: what its cluster lacks of two ends a stop, and the weight at which it formed.
        let (mut lacks, mut formed) = (vec![2.0_f32; stops], vec![f32::INFINITY; stops]);
        used.iter().for_each(|&end| lacks[self.ends.stop(end)] -= 1.0);
        let mut steps = Vec::with_capacity(merges.len());
        for &(weight, [kept, merged]) in merges {
            steps.push([kept, merged].map(|root| {
                size * lacks[root].clamp(-1.0, 1.0) * (weight - formed[root]).max(0.0)
            }));
            (lacks[kept], formed[kept]) = (lacks[kept] + lacks[merged], weight);
        }
        let mut shifts = vec![0.0; stops];
        for (&(_, [kept, merged]), [own, other]) in merges.iter().zip(steps).rev() {
            (shifts[kept], shifts[merged]) = (shifts[kept] + own, shifts[kept] + other);
        }
        self.potentials
            .iter_mut()
            .zip(shifts)
            .skip(1)
            .for_each(|(potential, shift)| *potential += shift);
    }

    fn tree(&self) -> Tree {
        let prices: Vec<_> = (0..self.ends.count() as End).map(|end| self.price(end)).collect();
        let weight =
            |edge: &Edge| edge.cost - prices[edge.ends[0] as usize] - prices[edge.ends[1] as usize];
        // Only the lightest edge of a pair of stops can be in the tree.
        let lightest = |edges: &[Edge]| {
            let weighed = edges.iter().map(|edge| Edge { cost: weight(edge), ..*edge });
            weighed.reduce(|best, edge| if edge.cost < best.cost { edge } else { best })
        };
        let mut order = Vec::with_capacity(self.pairs.len());
        order.extend(self.edges.chunk_by(|a, b| a.stops == b.stops).filter_map(lightest));
        radsort::sort_by_key(&mut order, |edge| edge.cost);
        let (mut forest, mut used) = (Dendrogram::new(self.problem.stops()), Vec::new());
        let mut merges = Vec::new();
        for Edge { ends, stops, cost: weight } in order {
            let roots = stops.map(|stop| forest.root(stop as usize));
            if forest.join(roots[0], roots[1], weight) {
                merges.push((
                    weight,
                    if forest.root(roots[0]) == roots[0] { roots } else { [roots[1], roots[0]] },
                ));
                used.extend(ends);
            }
        }
        let weight = |&(end, cost): &(End, f32)| cost - prices[end as usize];
        let cheapest = self
            .depot_edges
            .iter()
            .filter_map(|edges| edges.iter().min_by(|a, b| weight(a).total_cmp(&weight(b))));
        used.extend(cheapest.map(|&(end, _)| end));
        Tree { used, forest, merges }
    }

    /// Helsgaun's alpha-nearness (2000) of two stops, given the cost between them: how much dearer the tree
    /// gets if it must join them. Good tours join stops that are near in this sense.
    pub(super) fn nearness(&self) -> impl Fn(Stop, Stop, Cost) -> f32 {
        let forest = self.tree().forest;
        move |a, b, cost| {
            cost as f32
                - self.potentials[a]
                - self.potentials[b]
                - forest.bottleneck(a, b).unwrap_or(0.0)
        }
    }
}
