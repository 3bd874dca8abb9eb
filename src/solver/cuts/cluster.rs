//! Combs and local cuts around whole clusters of near stops.
//!
//! Where stops lie in tight clusters, most cuts run through one, and the next solution steps round
//! them at almost no cost. So the clusters are shrunk to single stops, and cuts are sought in that
//! small solution. They cross only long legs, and to step round one is dear.

use rand::RngExt;

use super::local::Locals;
use super::{Family, Tier, comb};
use crate::graph::{Lists, UnionFind};
use crate::solver::lp::{Edge, LpRow, Model, RowKind, Support, merge_edges};
use crate::solver::parameters::parameters;
use crate::solver::plugin::{self, LpSolution, Row, Separator};
use crate::solver::problem::{DEPOT, End, Problem, Reversible, Stop};

pub(in crate::solver) const FAMILY: Family = Family {
    name: "cluster",
    tier: Tier::Clusters,
    separator: |model, settings, _| {
        let applies = settings.cuts.cluster && settings.cuts.comb;
        (applies && !model.problem.has_optional_stops()).then(|| Box::new(Clusters::default()) as _)
    },
    translation: None,
};

parameters!(Parameters {
    /// The finest clusters hold about this many stops on average. Each next ones hold twice as many
    stops: f64 = 3.0, 1.0..=1000.0;
    /// A round takes this many combs, and tries this many chunks, for each size of clusters
    cuts: usize = 10, 1..=10000;
});

/// Fewer stops have no comb.
const LEAST_CLUSTERS: usize = 6;

#[derive(Default)]
struct Clusters {
    locals: Locals,
}

impl Separator for Clusters {
    fn separate(&self, lp: &LpSolution<'_>) -> plugin::Result<Vec<Row>> {
        let cuts = clusterings(lp).into_iter().flat_map(|clusters| self.cuts_around(lp, &clusters));
        Ok(Row::all_built(cuts.collect()))
    }
}

/// Ever larger clusters, by single linkage over the LP's edges. It ends once one holds most stops.
fn clusterings(lp: &LpSolution<'_>) -> Vec<Lists<Stop>> {
    let Model { problem, ends, .. } = lp.model;
    let stops_of = |edge: &Edge| [edge.a, edge.b].map(|end| ends.stop(end));
    let mut edges = lp.columns.to_vec();
    // The legs that close a path are free, however far they go.
    edges.retain(|edge| {
        problem.reversible() == Reversible::Everywhere || !stops_of(edge).contains(&DEPOT)
    });
    radsort::sort_by_key(&mut edges, |edge| edge.cost);
    let (mut sets, mut count) = (UnionFind::new(problem.stops()), problem.stops());
    let mean = lp.settings.cluster.stops * 2_f64.powf(lp.random.borrow_mut().random());
    let (mut wanted, mut found) = ((count as f64 / mean) as usize, Vec::new());
    for alike in edges.chunk_by(|a, b| a.cost == b.cost) {
        count -= alike.iter().map(stops_of).filter(|&[a, b]| sets.join(a, b)).count();
        if (LEAST_CLUSTERS..=wanted).contains(&count) {
            let clusters = sets.sets();
            if clusters.iter().any(|cluster| 2 * cluster.len() > problem.stops()) {
                break;
            }
            found.push(clusters);
            wanted = count / 2;
        }
    }
    found
}

impl Clusters {
    fn cuts_around(&self, lp: &LpSolution<'_>, clusters: &Lists<Stop>) -> Vec<LpRow> {
        let mut cluster_of = vec![0; lp.model.problem.stops()];
        for (cluster, stops) in clusters.iter().enumerate() {
            stops.iter().for_each(|&stop| cluster_of[stop] = cluster);
        }
        let pairs = lp.support.pairs.iter().map(|&(a, b, it)| (cluster_of[a], cluster_of[b], it));
        let edge = |(a, b, value)| (Edge { a: a as End, b: b as End, cost: 0 }, value);
        let (edges, values): (Vec<_>, Vec<_>) = merge_edges(pairs).into_iter().map(edge).unzip();

        // In this model a stop is its only end.
        let problem = Problem::free(clusters.len());
        let model = &Model::new(&problem, Reversible::Everywhere);
        let support = &Support::new(model, &edges, &values);
        let shrunk = LpSolution { model, support, rows: &[], ..*lp };
        let (most, mut cuts) = (lp.settings.cluster.cuts, comb::separate(&shrunk));
        cuts.truncate(most);
        if lp.settings.cuts.local {
            cuts.extend(self.locals.search(&shrunk, most));
        }
        cuts.into_iter().map(|cut| lifted(cut, lp.model, clusters)).collect()
    }
}

/// A cut over clusters, as one over all their ends. No pass of a stop crosses it, so it needs no fees.
fn lifted(cut: LpRow, model: &Model<'_>, clusters: &Lists<Stop>) -> LpRow {
    let ends = |cluster: End| clusters[cluster as usize].iter().flat_map(|&it| model.ends.of(it));
    let marks = cut.marks().iter().flat_map(|&(it, mark)| ends(it).map(move |end| (end, mark)));
    let marks: Vec<_> = marks.collect();
    let RowKind::Local(mut weights) = cut.kind else {
        return LpRow::new(cut.kind, marks, Vec::new(), cut.rhs);
    };
    weights.anchors.iter_mut().for_each(|anchor| *anchor = clusters[*anchor][0]);
    let nodes = marks.into_iter().map(|(end, mark)| (end, mark.node()));
    LpRow::local(nodes, *weights, Vec::new(), cut.rhs)
}
