//! Reviews as JSON.

use serde_json::{Value, json};

use super::{Entry, spans};
use crate::review::{Figures, Hint, Review, Span, Stretch};

pub(super) fn of(entries: &[Entry], total: Option<Figures>) -> Value {
    let total = total.map(|total| {
        let mut json = json!({ "score": total.score, "exact": total.is_exact() });
        add_figures(&mut json, Some(total));
        json
    });
    json!({ "routes": entries.iter().map(Entry::json).collect::<Value>(), "total": total })
}

/// A figure is null unless it is exact, and its bounds stand beside it.
fn add_span(json: &mut Value, key: &str, span: Option<Span>) {
    json[key] = span.and_then(Span::value).into();
    json[format!("{key}_bounds")] = span.map(|span| vec![span.least, span.most]).into();
}

fn add_figures(json: &mut Value, figures: Option<Figures>) {
    for (key, span) in spans(figures.unwrap_or_default()) {
        add_span(json, key, figures.and(Some(span)));
    }
}

fn stretch_json(Stretch { moves, tile, loss }: &Stretch) -> Value {
    let mut json = json!({
        "row": tile.row + 1,
        "column": tile.column + 1,
        "first_move": moves.start(),
        "move": moves.end(),
    });
    add_span(&mut json, "loss", Some(*loss));
    json
}

fn hint_json(hint: Hint) -> Value {
    json!({
        "after_move": hint.after_move,
        "row": hint.coin.map(|tile| tile.row + 1),
        "column": hint.coin.map(|tile| tile.column + 1),
        "exact": hint.is_proven,
        "text": hint.to_string(),
    })
}

impl Entry {
    fn json(&self) -> Value {
        let review = self.review.as_ref();
        let mut json = json!({
            "instance": self.instance.name(),
            "route_file": self.name,
            "verdict": self.replay.verdict.to_string(),
            "reason": self.replay.reason,
            "score": self.replay.score.value(),
            "exact": review.map(Review::is_exact),
        });
        add_figures(&mut json, review.map(|review| review.figures));
        json["coins"] = review.iter().flat_map(|review| &review.coins).map(stretch_json).collect();
        json["tail"] = review.and_then(|review| review.tail.as_ref()).map(stretch_json).into();
        json["hint"] = review.and_then(|review| review.hint).map(hint_json).into();
        json
    }
}
