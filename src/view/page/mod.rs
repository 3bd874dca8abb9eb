//! The replay page: one HTML file that holds its style, its script and its data.

use minijinja::{Environment, context};
use serde_json::{Value, json};

use crate::error::{Error, Result};
use crate::instance::{Instance, Score};
use crate::review::{Review, Stretch};
use crate::solver::problem::Termination;

const STYLES: &[&str] = &[
    include_str!("style.css"),
    include_str!("board.css"),
    include_str!("transport.css"),
    include_str!("card.css"),
    include_str!("phone.css"),
];

/// The script's modules, each after those that it imports.
const MODULES: &[&str] = &[
    include_str!("read.js"),
    include_str!("kinds.js"),
    include_str!("rules.js"),
    include_str!("trail.js"),
    include_str!("dom.js"),
    include_str!("findings.js"),
    include_str!("camera.js"),
    include_str!("gestures.js"),
    include_str!("terrain.js"),
    include_str!("sprites.js"),
    include_str!("board.js"),
    include_str!("clock.js"),
    include_str!("transport.js"),
    include_str!("card.js"),
    include_str!("history.js"),
    include_str!("packing.js"),
    include_str!("storage.js"),
    include_str!("files.js"),
    include_str!("app.js"),
    include_str!("keys.js"),
    include_str!("main.js"),
];

/// A route, and what to call it.
pub(crate) struct NamedRoute {
    pub(crate) name: String,
    pub(crate) moves: String,
    pub(crate) review: Option<Review>,
}

impl NamedRoute {
    /// Of a review, the page gets only the losses.
    fn json(&self) -> Value {
        let loss = |Stretch { moves, tile, loss }: &Stretch| {
            let (column, row, is_exact) = (tile.column, tile.row, loss.value().is_some());
            json!({ "move": moves.end(), "place": [column, row], "loss": loss.least, "isExact": is_exact })
        };
        let review = self.review.as_ref().map(|review| {
            let losses: Vec<_> =
                review.stretches().filter(|it| it.loss.least > 0).map(loss).collect();
            let figures = &review.figures;
            let [whole, path, order] =
                [figures.loss, figures.path_loss, figures.order_loss].map(|it| it.to_string());
            json!({ "losses": losses, "whole": whole, "path": path, "order": order, "isExact": review.is_exact() })
        });
        json!({ "name": self.name, "moves": self.moves, "review": review })
    }
}

/// The page for a game that [has one](crate::instance::Kind::has_replay_page). The first of
/// `routes` is the one to play with, and the second stands beside it. `stop` says why the bound may
/// be weak.
pub(crate) fn page(
    instance: &Instance,
    routes: &[NamedRoute],
    bound: Option<&Score>,
    stop: Option<Termination>,
) -> Result<String> {
    let (name, climb) = (instance.name(), instance.climb());
    let data = json!({
        "name": name,
        "maze": instance.game.canonical(),
        "climb": climb,
        "routes": routes.iter().map(NamedRoute::json).collect::<Value>(),
        "stop": stop,
        "bound": bound.map(Score::value),
    });
    // With no `<` left, nothing in the data can close its element or open a comment.
    let data = data.to_string().replace('<', "\\u003c");
    let is_unusual = instance.unusual_climb().is_some();
    let slots =
        context! { name, climb, is_unusual, data, style => STYLES.concat(), script => script() };
    let page = Environment::new().render_named_str("page.html", include_str!("page.html"), slots);
    page.map_err(Error::solver)
}

/// The modules as one. They share its scope, so their imports are left out.
fn script() -> String {
    let mut script = String::new();
    let mut is_in_import = false;
    for line in MODULES.iter().flat_map(|module| module.split_inclusive('\n')) {
        if is_in_import || line.starts_with("import ") {
            is_in_import = !line.contains(';');
        } else {
            script.push_str(line);
        }
    }
    script
}
