//! A comparison of two series.

use super::{NONE, TextTable, about_seconds, columns, percent, seconds};
use crate::lab::report::comparison::{Comparison, Outcome, Pair, Totals};
use crate::lab::report::measure::{Measure, figure};

/// The instances, and then the two series with the statistics as notes.
pub(crate) fn comparison(comparison: &Comparison) -> [TextTable; 2] {
    [instances(comparison), TextTable { notes: notes(comparison), ..sides(comparison) }]
}

fn instances(&Comparison { by, ref instances, .. }: &Comparison) -> TextTable {
    let value = |side: &Outcome| match by {
        Measure::Time if side.finished => seconds(side.value),
        Measure::Time if side.timed_out => format!("time-out {}", seconds(side.value)),
        Measure::Time => format!("failed {}", seconds(side.value)),
        Measure::Nodes | Measure::Iterations => side.value.to_string(),
        Measure::RootGap | Measure::Score => percent(Some(side.value / 100.0)),
    };
    let score = |side: &Outcome| side.score_text.clone().unwrap_or(NONE.into());
    let row = |Pair { instance, old, new, gain, .. }: &Pair| {
        vec![instance.clone(), score(old), score(new), value(old), value(new), figure(*gain)]
    };
    let quantity = if by == Measure::Time { "seconds" } else { by.quantity().0 };
    let [old, new] = ["old", "new"].map(|side| format!("{side} {quantity}"));
    let gain = if by.is_ratio() { "old over new" } else { "old less new" };
    let figures = ["old score", "new score", &old, &new, gain];
    TextTable::new(&columns(&["instance"], &figures), instances.iter().map(row))
}

fn sides(Comparison { old, new, wins, losses, .. }: &Comparison) -> TextTable {
    let row = |(side, totals, wins): (&str, &Totals, &usize)| {
        let Totals { name, settled, unfinished, better_scores, .. } = totals;
        let counts = [wins, better_scores, settled, unfinished].map(usize::to_string);
        [&[side.into(), name.clone()], &counts[..], &[seconds(totals.shifted_mean_seconds)]]
            .concat()
    };
    let figures = ["wins", "better score on", "proven or claimed", "unfinished", "seconds"];
    TextTable::new(
        &columns(&["side", "series"], &figures),
        [("old", old, losses), ("new", new, wins)].map(row),
    )
}

fn notes(comparison: &Comparison) -> Vec<String> {
    let Comparison { by, wins, losses, ties, shift, gain, .. } = comparison;
    let mut notes = vec![about_seconds(*shift), String::new()];
    let finished = comparison.finished_speed_ratio.as_ref();
    notes.extend(finished.filter(|it| *by == Measure::Time && it.count < gain.count).map(|it| {
        format!("Where both finished, old over new is {} ({})", figure(it.value), it.basis(figure))
    }));
    notes.push(format!("Wins of new: {wins}, losses: {losses}, ties: {ties}"));
    notes.extend(comparison.wilcoxon.as_ref().map(|test| {
        let p = if test.p_value < 1e-3 {
            format!("{:.1e}", test.p_value)
        } else {
            format!("{:.3}", test.p_value)
        };
        format!("Wilcoxon signed-rank test: W = {}, p = {p}", test.statistic)
    }));
    notes.extend(comparison.omissions());
    if comparison.has_unequal_results() {
        notes.push("The two also differ in their scores or proofs".into());
    }
    notes
}
