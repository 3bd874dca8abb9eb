//! Subtour cuts over ports, for forbidden switches: a set of ports that holds all of one stop and
//! none of another is crossed twice. They are those of Fischetti, Salazar and Toth (1997) for the GTSP.

use std::cell::RefCell;

use super::{Family, MIN_VIOLATION, Tier};
use crate::graph::{LightCut, Network};
use crate::solver::lp::{LpRow, Marks, Model, Support, merge_edges};
use crate::solver::parameters::parameters;
use crate::solver::plugin::{self, LpSolution, Row, Separator};
use crate::solver::problem::{Budget, End, Settings, Stop, least_few};

pub(in crate::solver) const FAMILY: Family = Family {
    name: "port",
    tier: Tier::Basic,
    separator: |model, settings, budget| {
        let applies = settings.cuts.port && model.problem.has_binding_ports();
        applies.then(|| Box::new(RefCell::new(PortCuts::new(model, settings, budget))) as _)
    },
    translation: None,
};

parameters!(Parameters {
    /// How many near nodes decide on which side of a port cut an unused node lies
    near: usize = 24, 1..=1000;
    /// A search for port cuts that finds none makes about this many minimum cuts, or 3 for each set
    flows: usize = 300, 1..=100000000;
    /// How many of the shortest legs at each node get creep
    creeping_legs: usize = 2, 1..=1000;
    /// The creep on all legs at a usual set together
    creep: f64 = 0.35, 0.0..=10.0;
});

impl Separator for RefCell<PortCuts> {
    fn separate(&self, lp: &LpSolution<'_>) -> plugin::Result<Vec<Row>> {
        let is_thorough = !lp.has_cuts;
        Ok(Row::all_built(self.borrow_mut().separate(lp.model, lp.support, is_thorough, lp.budget)))
    }
}

struct PortCuts {
    parameters: Parameters,
    /// For each port, the nearest ports of other stops. A port is named by its departure.
    near: Vec<Vec<End>>,
    /// The short edges between ports, with their creep.
    creep: Vec<(usize, usize, f64)>,
    marks: Marks,
    /// Changes the pairs of stops that are tried from one call to the next.
    calls: usize,
}

/// The solution's edges, between ports.
fn support<'a>(
    model: &'a Model<'_>,
    solution: &'a Support,
) -> impl Iterator<Item = (usize, usize, f64)> + 'a {
    solution
        .edges
        .iter()
        .map(|(edge, value)| (port_of(model, edge.a), port_of(model, edge.b), *value))
}

fn port_of(model: &Model<'_>, end: End) -> usize {
    end.max(model.ends.opposite(end)) as usize
}

fn ports<'a>(model: &'a Model<'_>, stop: Stop) -> impl Iterator<Item = usize> + 'a {
    (0..model.problem.ports(stop)).map(move |port| model.ends.departure(stop, port) as usize)
}

impl PortCuts {
    fn new(model: &Model<'_>, settings: &Settings, budget: &Budget<'_>) -> Self {
        let Model { problem, ends, .. } = model;
        let parameters = settings.port;
        let mut near = vec![Vec::new(); ends.count()];
        for from in (0..problem.stops()).take_while(|_| !budget.is_spent()) {
            let mut lists = vec![Vec::new(); problem.ports(from).into()];
            for to in (0..problem.stops()).filter(|&to| to != from) {
                for leg in &*problem.legs(from, to) {
                    lists[usize::from(leg.leave)]
                        .push((leg.cost(), ends.departure(to, leg.enter) as usize));
                }
            }
            for (port, list) in ports(model, from).zip(lists) {
                near[port] = least_few(list, parameters.near)
                    .into_iter()
                    .map(|(_, end)| end as End)
                    .collect();
            }
        }
        let short = near.iter().enumerate().flat_map(|(port, near)| {
            near.iter()
                .take(if settings.cuts.creep { parameters.creeping_legs } else { 0 })
                .map(move |&other| (port, other as usize))
        });
        let each = parameters.creep * problem.stops() as f64 / short.clone().count() as f64;
        let creep = merge_edges(short.map(|(a, b)| (a, b, each)));
        Self { parameters, near, creep, marks: Marks::new(model), calls: 0 }
    }

    /// Tries a few pairs of stops. If those give nothing and `thorough` is set, it tries more.
    fn separate(
        &mut self,
        model: &Model<'_>,
        solution: &Support,
        thorough: bool,
        budget: &Budget<'_>,
    ) -> Vec<LpRow> {
        let stops = model.problem.stops();
        let creeping = if self.creep.is_empty() {
            Vec::new()
        } else {
            self.with_creep(model, solution, budget)
        };
        let has_enough = creeping.len() > stops / 20;
        let mut cuts = fans(model, solution);
        cuts.extend(creeping);
        if has_enough {
            return cuts;
        }
        let mut network = Network::new(model.ends.count(), support(model, solution));
        for tried in 1..(2 * stops).min(7.max(2 + 2 * self.parameters.flows / stops)) {
            let light = self.light_cuts(model, &mut network, 2.0 - MIN_VIOLATION, budget);
            cuts.extend(light.iter().map(|cut| self.spread(model, solution, cut)));
            if tried >= 2 && (!cuts.is_empty() || (!thorough && tried >= 4)) {
                break;
            }
        }
        cuts
    }

    /// Koch and Martin's creep flow (1998): every short edge gets a little capacity. The cuts that are then
    /// lightest cross few of those edges, so the next solution cannot step round them cheaply.
    fn with_creep(
        &mut self,
        model: &Model<'_>,
        solution: &Support,
        budget: &Budget<'_>,
    ) -> Vec<LpRow> {
        let edges = merge_edges(support(model, solution).chain(self.creep.iter().copied()));
        let mut network = Network::new(model.ends.count(), edges);
        let light = self.light_cuts(model, &mut network, 2.0 + 3.0 * self.parameters.creep, budget);
        let rows = light.into_iter().map(|LightCut { side, inside, outside }| {
            let mut set: Vec<_> = side
                .iter()
                .flat_map(|&port| [port as End, model.ends.opposite(port as End)])
                .collect();
            set.dedup();
            LpRow::subtour(model, &set, inside, outside)
        });
        rows.filter(|row| solution.violation(row, &mut self.marks) > 0.01).collect()
    }

    /// The minimum cut between every second stop and one other, where that is below `limit`. Its side is of ports.
    fn light_cuts(
        &mut self,
        model: &Model<'_>,
        network: &mut Network,
        limit: f64,
        budget: &Budget<'_>,
    ) -> Vec<LightCut> {
        let stops = model.problem.stops();
        if stops < 2 {
            return Vec::new();
        }
        self.calls += 1;
        // A stride that is prime and larger than any count of stops reaches every distance.
        let distance = 1 + self.calls * 7_919 % (stops - 1);
        let cut = |inside| {
            let outside = (inside + distance) % stops;
            let [near, far] = [inside, outside].map(|stop| ports(model, stop).collect::<Vec<_>>());
            let (weight, side) = network.far_cut(&near, &far);
            (weight < limit).then_some(LightCut { side, inside, outside })
        };
        (self.calls / 3 % 2..stops)
            .step_by(2)
            .take_while(|_| !budget.is_spent())
            .filter_map(cut)
            .collect()
    }

    /// An unused port goes to the side of the nearest used one, or the next solution would step round
    /// the cut through it.
    fn spread(&self, model: &Model<'_>, solution: &Support, cut: &LightCut) -> LpRow {
        let &LightCut { ref side, inside, outside } = cut;
        let mut is_inside = vec![false; model.ends.count()];
        side.iter().for_each(|&port| is_inside[port] = true);
        let is_used = |port: End| !solution.at(port).is_empty();
        let belongs = |&end: &End| {
            let (stop, port) = (model.ends.stop(end), port_of(model, end));
            if stop == inside
                || stop == outside
                || is_used(end)
                || is_used(model.ends.opposite(end))
            {
                is_inside[port]
            } else {
                self.near[port]
                    .iter()
                    .find(|&&near| is_used(near))
                    .is_some_and(|&near| is_inside[near as usize])
            }
        };
        let set: Vec<_> = (0..model.ends.count() as End).filter(belongs).collect();
        LpRow::subtour(model, &set, inside, outside)
    }
}

/// The cuts around a stop and a port that sends it more than half of its flow.
fn fans(model: &Model<'_>, solution: &Support) -> Vec<LpRow> {
    let Model { problem, ends, .. } = model;
    let mut cuts = Vec::new();
    for outside_port in (0..problem.stops()).flat_map(|stop| ports(model, stop)) {
        let mut pass = vec![outside_port as End, ends.opposite(outside_port as End)];
        pass.dedup();
        let edges = || pass.iter().flat_map(|&end| solution.at(end));
        let share = |stop: Stop| {
            edges()
                .map(|&(end, value)| if ends.stop(end) == stop { value } else { -value })
                .sum::<f64>()
        };
        let Some(inside) =
            edges().map(|edge| ends.stop(edge.0)).find(|&stop| share(stop) > MIN_VIOLATION)
        else {
            continue;
        };
        let own = ends.stop(outside_port as End);
        if let Some(outside) = (0..problem.stops()).find(|&stop| stop != inside && stop != own) {
            pass.extend(ends.of(inside));
            cuts.push(LpRow::subtour(model, &pass, inside, outside));
        }
    }
    cuts
}
