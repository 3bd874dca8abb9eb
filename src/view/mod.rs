//! Shows an instance and its routes: as a replay page, a still picture or an animation.

mod caption;
mod page;
mod picture;

use std::path::Path;

pub(crate) use caption::{bound_figure, verdict};
pub(crate) use page::{NamedRoute, page};
pub(crate) use picture::{Panel, Picture, Theme};

use crate::error::{Error, Result};
use crate::instance::scene::Scene;
use crate::instance::{Instance, Score};

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::EnumString)]
#[strum(ascii_case_insensitive)]
pub(crate) enum Format {
    #[strum(serialize = "html", serialize = "htm")]
    Html,
    Svg,
    Png,
    Pdf,
    Gif,
}

impl Format {
    /// The format that the extension of `path` picks.
    pub(crate) fn of(path: &Path) -> Option<Self> {
        path.extension()?.to_str()?.parse().ok()
    }

    pub(crate) fn extensions(self) -> &'static [&'static str] {
        match self {
            Self::Html => &["html", "htm"],
            Self::Svg => &["svg"],
            Self::Png => &["png"],
            Self::Pdf => &["pdf"],
            Self::Gif => &["gif"],
        }
    }
}

pub(crate) fn scene(instance: &Instance, route: Option<&str>) -> Result<Scene> {
    instance.game.scene(route).map_err(|why| Error::input(format!("{}: {why}", instance.name())))
}

impl Instance {
    /// A picture of the instance and a route, as SVG on white. The caption compares the route with
    /// `bound`.
    ///
    /// ```
    /// # fn main() -> chemman::Result<()> {
    /// let places = chemman::Places::plane([[0.0, 0.0], [3.0, 4.0]]).names(["Home", "Work"]).build()?;
    /// let svg = places.svg(Some(&places.route_of(&[0, 1])?), None)?;
    /// assert!(svg.contains(">Work<") && svg.contains("valid, length 10"));
    /// # Ok(())
    /// # }
    /// ```
    ///
    /// # Errors
    /// If the text is no route, or there is nothing to draw, as with a matrix.
    pub fn svg(&self, route: Option<&str>, bound: Option<&Score>) -> Result<String> {
        let route = route.map(|route| self.parse_route(route)).transpose()?;
        let title = format!("{}{}", self.name(), self.remark());
        let verdict = route.iter().flat_map(|route| verdict(self, route, bound));
        let caption = [title.clone()].into_iter().chain(verdict).collect();
        let panel = Panel { scene: scene(self, route.as_deref())?, support: None, caption };
        Picture { title, panels: vec![panel], theme: Theme::Light }.svg()
    }
}
