//! Free MPS, because the fixed form allows names of only eight characters.

use std::io::{self, Write};

use super::{Domain, LEGEND, Model, Relation};
use crate::games::Sense;

pub(super) fn write(model: &Model, out: &mut dyn Write) -> io::Result<()> {
    // Readers disagree on how MPS says "maximise", so the file always minimises.
    let (objective, meaning) = match model.sense {
        Sense::Minimise => ("score", "the score"),
        Sense::Maximise => ("minus_score", "minus the score"),
    };
    writeln!(out, "* {} from chemman. The objective is {meaning}.", model.name)?;
    LEGEND.iter().try_for_each(|line| writeln!(out, "* {line}"))?;
    // Without the word FREE, CBC takes short lines for the fixed form.
    writeln!(out, "NAME {} FREE\nROWS\n N {objective}", model.name)?;
    for row in &model.rows {
        writeln!(out, " {} {}", if row.relation == Relation::Equal { 'E' } else { 'L' }, row.name)?;
    }
    let mut entries = vec![Vec::new(); model.columns.len()];
    for (row, at) in model.rows.iter().zip(0_u32..) {
        for &(column, coefficient) in &row.terms {
            entries[column as usize].push((at, coefficient));
        }
    }
    let in_domain = |domain| {
        model.columns.iter().zip(&entries).filter(move |(column, _)| column.domain == domain)
    };
    writeln!(out, "COLUMNS\n binaries 'MARKER' 'INTORG'")?;
    for domain in [Domain::Binary, Domain::NotNegative] {
        for (column, entries) in in_domain(domain) {
            if column.cost != 0 {
                writeln!(out, " {} {objective} {}", column.name, column.cost)?;
            }
            for &(row, coefficient) in entries {
                writeln!(out, " {} {} {coefficient}", column.name, model.rows[row as usize].name)?;
            }
        }
        if domain == Domain::Binary {
            writeln!(out, " binaries_end 'MARKER' 'INTEND'")?;
        }
    }
    writeln!(out, "RHS")?;
    for row in model.rows.iter().filter(|row| row.limit != 0) {
        writeln!(out, " rhs {} {}", row.name, row.limit)?;
    }
    writeln!(out, "BOUNDS")?;
    in_domain(Domain::Binary)
        .try_for_each(|(column, _)| writeln!(out, " UP bound {} 1", column.name))?;
    writeln!(out, "ENDATA")
}
