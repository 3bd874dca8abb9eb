//! Lays a [`Figure`] out at any width and plots it on canvases. Nothing here knows what the numbers
//! mean.

mod axis;
mod column;
mod legend;
mod pages;
mod plots;
mod plotter;
mod strips;
mod style;
mod width;

pub(super) use axis::Axis;
pub(super) use legend::Key;
pub(super) use plots::{Curve, LabelledAxis, Plot, Stroke, stairs};
pub(super) use strips::{Dot, Strip, StripCell, StripColumn, StripLine, Strips};
pub(super) use style::Symbol;
pub(crate) use width::Width;

use crate::draw::{Canvas, pdf};
use crate::error::Result;
use pages::Pages;

/// Widths in pixels.
pub(super) const SCREEN: f64 = 840.0;
pub(super) const PHONE: f64 = 360.0;

/// What a chart shows, before it has a size.
pub(super) struct Figure {
    pub(super) body: Body,
    /// The name of each series, which also decides its colour and marker.
    pub(super) series: Vec<String>,
    /// What the legend says besides the series and the markers.
    pub(super) keys: Vec<Key>,
    /// Whether it compares anything. Otherwise it is left out of the report's documents.
    pub(super) compares: bool,
}

pub(super) enum Body {
    Plots(Vec<Plot>),
    Strips(Strips),
}

impl Figure {
    fn pages(&self, width: f64, max_height: f64) -> Vec<Canvas> {
        let mut pages = Pages::new(self, width, max_height);
        match &self.body {
            Body::Plots(plots) => plots::draw(plots, &mut pages),
            Body::Strips(strips) => strips::draw(strips, &mut pages),
        }
        pages.finish()
    }

    /// All of it in one piece, however tall.
    pub(super) fn canvas(&self, width: f64) -> Canvas {
        self.pages(width, f64::INFINITY).swap_remove(0)
    }

    /// With as many pages as it takes for each to fit on a page of a paper.
    pub(super) fn pdf(&self, width: Width) -> Result<Vec<u8>> {
        const MAX_POINTS_HIGH: f64 = 520.0;
        let scale = width.points() / width.pixels();
        pdf::write(&self.pages(width.pixels(), MAX_POINTS_HIGH / scale), scale as f32)
    }
}
