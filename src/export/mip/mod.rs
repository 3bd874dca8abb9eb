//! A problem as a complete integer program, which needs no callback and no cuts.

mod flow;
mod lp;
mod mps;

use super::{Export, Reduced};
use crate::games::Sense;
use crate::problem::Cost;

/// What each family of names means. Both formats print it as a comment.
const LEGEND: &[&str] = &[
    "leg_A_to_B   1 if the tour goes from A to B. A name ends in its port if it has several.",
    "flow_A_to_B  The stops left to visit on that way. It rules out subtours.",
    "switch_A     1 if the tour arrives in port A and leaves by another.",
    "skip_A       1 if the optional stop A is left out.",
    "one          Fixed at 1. It carries the constant part of the score.",
];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Domain {
    Binary,
    NotNegative,
}

struct Column {
    name: String,
    domain: Domain,
    /// Its coefficient in the objective that is minimised.
    cost: Cost,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Relation {
    AtMost,
    Equal,
}

/// A column's number and its coefficient.
type Term = (u32, i32);

struct Row {
    name: String,
    terms: Vec<Term>,
    relation: Relation,
    limit: i32,
}

/// Minimising it gives the score, or minus the score in a game that maximises.
struct Model {
    name: String,
    sense: Sense,
    columns: Vec<Column>,
    rows: Vec<Row>,
}

impl Model {
    fn figures(&self) -> Vec<(&'static str, i64)> {
        vec![("variables", self.columns.len() as i64), ("constraints", self.rows.len() as i64)]
    }
}

pub(super) fn lp(reduced: &Reduced<'_>) -> Result<Export<'static>, String> {
    let model = flow::model(reduced)?;
    Ok(Export {
        figures: model.figures(),
        score: "objective".into(),
        warnings: Vec::new(),
        write: Box::new(move |out| lp::write(&model, out)),
    })
}

pub(super) fn mps(reduced: &Reduced<'_>) -> Result<Export<'static>, String> {
    let model = flow::model(reduced)?;
    Ok(Export {
        figures: model.figures(),
        score: if model.sense == Sense::Minimise { "objective" } else { "-objective" }.into(),
        warnings: Vec::new(),
        write: Box::new(move |out| mps::write(&model, out)),
    })
}
