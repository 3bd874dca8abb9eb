//! A network as TSPLIB text, in one clean spelling.

use std::fmt::{self, Display, Formatter};

use super::{Network, Weights};

impl Network {
    fn is_symmetric(&self) -> bool {
        matches!(self.weights, Weights::Coordinates(..))
            || (0..self.nodes()).all(|a| (0..a).all(|b| self.cost(a, b) == self.cost(b, a)))
    }

    fn write_weights(&self, out: &mut Formatter<'_>) -> fmt::Result {
        match &self.weights {
            Weights::Coordinates(metric, points) => {
                writeln!(out, "EDGE_WEIGHT_TYPE : {}\nNODE_COORD_SECTION", metric.name())?;
                points.iter().zip(1..).try_for_each(|(point, node)| {
                    writeln!(out, "{node} {}", spaced(&point[..metric.axes()]))
                })
            }
            Weights::Matrix(matrix) => {
                writeln!(out, "EDGE_WEIGHT_TYPE : EXPLICIT\nEDGE_WEIGHT_FORMAT : FULL_MATRIX")?;
                writeln!(out, "EDGE_WEIGHT_SECTION")?;
                matrix.chunks(self.nodes()).try_for_each(|row| writeln!(out, "{}", spaced(row)))
            }
        }
    }
}

impl Display for Network {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let asymmetric = if self.is_symmetric() { "" } else { "A" };
        let generalised = if self.has_sets() { "G" } else { "" };
        writeln!(out, "TYPE : {asymmetric}{generalised}TSP\nDIMENSION : {}", self.nodes())?;
        if self.has_sets() {
            writeln!(out, "GTSP_SETS : {}", self.sets.len())?;
        }
        self.write_weights(out)?;
        if self.has_sets() {
            writeln!(out, "GTSP_SET_SECTION")?;
            for (set, number) in self.sets.iter().zip(1..) {
                writeln!(out, "{number} {} -1", spaced(set.iter().map(|node| node + 1)))?;
            }
        }
        writeln!(out, "EOF")
    }
}

pub(super) fn spaced(items: impl IntoIterator<Item = impl ToString>) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(" ")
}
