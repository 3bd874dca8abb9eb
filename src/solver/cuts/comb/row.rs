//! A comb as a row, and in a proof.

use crate::proof::Cut;
use crate::solver::cuts::Notation;
use crate::solver::lp::{Domino, LpRow, Mark, Model, RowKind, in_domino, in_set};
use crate::solver::problem::{End, Stop};

impl LpRow {
    /// It holds only after [`LpRow::with_fees`].
    pub(in crate::solver) fn comb(handle: &[End], dominoes: &[Domino], splits: Vec<Stop>) -> Self {
        assert!(dominoes.len() <= Mark::MAX_DOMINOES && (dominoes.len() + splits.len()) % 2 == 1);
        let mut marks = in_set(handle.iter().copied());
        marks.reserve(dominoes.iter().flatten().map(Vec::len).sum());
        dominoes.iter().zip(0..).for_each(|(domino, index)| marks.extend(in_domino(domino, index)));
        Self::new(
            RowKind::Comb { splits, anchors: Vec::new() },
            marks,
            Vec::new(),
            3 * dominoes.len() as i32 + 1,
        )
    }

    /// Makes a comb hold where stops are optional.
    pub(in crate::solver) fn with_anchors(
        mut self,
        model: &Model<'_>,
        stops: Vec<[Stop; 3]>,
    ) -> Self {
        let mut columns: Vec<_> =
            stops.iter().flatten().filter_map(|&stop| model.skip_column(stop)).collect();
        columns.sort_unstable();
        let skips =
            columns.chunk_by(|a, b| a == b).map(|same| (same[0], 2 * same.len() as i32)).collect();
        if let RowKind::Comb { anchors, .. } = &mut self.kind {
            *anchors = stops;
        }
        self.extended(Vec::new(), skips)
    }

    /// Its dominoes by the stops whose first ends they hold. They are kept, because every round asks.
    pub(in crate::solver) fn teeth(&self, model: &Model<'_>) -> &[[Vec<Stop>; 2]] {
        let first =
            |end| Some(model.ends.stop(end)).filter(|&stop| model.ends.of(stop).start == end);
        let stops = |half: Vec<End>| half.into_iter().filter_map(first).collect();
        self.teeth
            .get_or_init(|| self.dominoes().into_iter().map(|domino| domino.map(stops)).collect())
    }
}

pub(super) fn write(notation: &Notation<'_>, row: &LpRow) -> Option<Cut> {
    let RowKind::Comb { splits, anchors } = &row.kind else { return None };
    Some(Cut::Comb {
        anchors: anchors.clone(),
        handle: notation.write_set(row.set()),
        teeth: notation.write_dominoes(row),
        splits: splits.clone(),
        fees: notation.write_fees(row),
    })
}

pub(super) fn read(notation: &Notation<'_>, cut: &Cut) -> Option<LpRow> {
    let Cut::Comb { handle, teeth, splits, anchors, fees } = cut else { return None };
    (teeth.len() <= Mark::MAX_DOMINOES).then_some(())?;
    let dominoes: Vec<_> = teeth.iter().map(|tooth| notation.read_domino(tooth)).collect();
    let comb = LpRow::comb(&notation.read_set(handle), &dominoes, splits.clone());
    notation.read_fees(comb.with_anchors(notation.model, anchors.clone()), fees)
}
