//! Pictures. A scene becomes a canvas of plain shapes, and a canvas becomes SVG, PNG, PDF or GIF,
//! so that every game gets every format.

mod animation;
mod board;
mod items;
mod lanes;
mod map;
mod names;
mod support;
mod terrain;
mod theme;
mod trail;

use crate::draw::{Canvas, Font, Layer, Point, Shape, pdf, raster, svg};
use crate::error::Result;
use crate::instance::scene::{Scene, Support};
use board::BoardDrawing;
use map::MapDrawing;
use theme::Palette;
pub(crate) use theme::Theme;

const MARGIN: f32 = 20.0;
const LINE_HEIGHT: f32 = 22.0;
const CAPTION_SIZE: f32 = 15.0;
/// The width of a letter of DejaVu Sans Mono, as a share of its size.
const LETTER_WIDTH: f32 = 0.602;
/// A narrow scene still gets this much room, for its caption.
const MIN_WIDTH: f32 = 380.0;

/// Sizes in pixels.
#[derive(Clone, Copy)]
struct SizeLimits {
    /// What a scene's longer side aims for.
    usual: f32,
    /// The side grows beyond that to give tiles this size.
    legible_tile: f32,
    /// It never grows beyond this.
    most: f32,
}

const STILL: SizeLimits = SizeLimits { usual: 960.0, legible_tile: 18.0, most: 2600.0 };
const ANIMATED: SizeLimits = SizeLimits { usual: 640.0, legible_tile: 10.0, most: 1300.0 };

/// A scene with the lines of text below it.
pub(crate) struct Panel {
    pub(crate) scene: Scene,
    /// A fractional solution to draw on it.
    pub(crate) support: Option<Support>,
    pub(crate) caption: Vec<String>,
}

/// Panels side by side.
pub(crate) struct Picture {
    pub(crate) title: String,
    pub(crate) panels: Vec<Panel>,
    pub(crate) theme: Theme,
}

/// A scene, scaled to pixels with its top left corner at (0, 0).
trait Drawing {
    fn size(&self) -> Point;

    /// The middle of a board's cell, or a map's point.
    fn place(&self, index: usize) -> Point;

    /// How far the mark of a coin or a point reaches from its place.
    fn stop_radius(&self) -> f32;

    /// How many steps the route takes.
    fn steps(&self) -> usize;

    /// What stays the same while the route is walked.
    fn backdrop(&self) -> Vec<Shape>;

    /// What lies on the backdrop after `time` steps.
    fn action(&self, time: f32) -> Vec<Shape>;
}

/// The drawings of a picture in their places.
struct Composition<'a> {
    drawings: Vec<(Point, Box<dyn Drawing + 'a>)>,
    backdrop: Canvas,
    /// What lies on top of a still picture.
    labels: Vec<Layer>,
}

impl Picture {
    pub(crate) fn svg(&self) -> Result<String> {
        svg::write(&self.lay_out(STILL).into_still(), Some(&self.title))
    }

    pub(crate) fn png(&self) -> Result<Vec<u8>> {
        raster::png(&raster::render(&self.lay_out(STILL).into_still(), 1)?)
    }

    pub(crate) fn pdf(&self) -> Result<Vec<u8>> {
        const POINTS_PER_PIXEL: f32 = 0.75;
        pdf::write(&[self.lay_out(STILL).into_still()], POINTS_PER_PIXEL)
    }

    pub(crate) fn gif(&self) -> Result<Vec<u8>> {
        animation::gif(&self.lay_out(ANIMATED))
    }

    fn lay_out(&self, room: SizeLimits) -> Composition<'_> {
        let palette = self.theme.palette();
        let mut backdrop = Canvas::new(palette.paper, Font::MonoBold);
        let (mut drawings, mut labels) = (Vec::new(), Vec::new());
        let (mut left, mut bottom) = (MARGIN, 0.0_f32);
        for Panel { scene, support, caption } in &self.panels {
            let drawing: Box<dyn Drawing> = match scene {
                Scene::Board(board) => Box::new(BoardDrawing::new(board, &[], room, palette)),
                Scene::Turning(board, turns) => {
                    Box::new(BoardDrawing::new(board, turns, room, palette))
                }
                Scene::Map(map) => Box::new(MapDrawing::new(map, support.as_ref(), room, palette)),
            };
            let size = drawing.size();
            let width = size.x.max(MIN_WIDTH);
            let corner = Point::new(left + ((width - size.x) / 2.0).floor(), MARGIN);
            backdrop.layers.push((corner, drawing.backdrop()));
            let mut top = MARGIN + size.y;
            if let Some(support) = support {
                backdrop.layers.push((corner, support::lines(support, &*drawing, palette)));
                labels.push((corner, support::labels(support, &*drawing, palette)));
                let (legend, height) = support::legend(support, width, palette);
                backdrop.layers.push((Point::new(left, top), legend));
                top += height;
            }
            let (text, height) = caption_shapes(caption, width, palette);
            backdrop.layers.push((Point::new(left, top), text));
            drawings.push((corner, drawing));
            left += width.ceil() + MARGIN;
            bottom = bottom.max(top + height + MARGIN);
        }
        (backdrop.width, backdrop.height) = (left as u32, bottom.ceil() as u32);
        Composition { drawings, backdrop, labels }
    }
}

impl Composition<'_> {
    fn steps(&self) -> usize {
        self.drawings.iter().map(|(_, drawing)| drawing.steps()).max().unwrap_or(0)
    }

    fn action(&self, time: f32) -> Vec<Layer> {
        let layers = self.drawings.iter();
        layers
            .map(|(at, drawing)| (*at, drawing.action(time.min(drawing.steps() as f32))))
            .collect()
    }

    fn into_still(mut self) -> Canvas {
        self.backdrop.layers.extend(self.action(f32::INFINITY));
        self.backdrop.layers.extend(self.labels);
        self.backdrop
    }
}

/// By how much the text below a large scene grows.
fn text_zoom(width: f32) -> f32 {
    (width / STILL.usual).max(1.0)
}

/// The caption, centred in `width`, and its height.
fn caption_shapes(caption: &[String], width: f32, palette: &Palette) -> (Vec<Shape>, f32) {
    let zoom = text_zoom(width);
    let size = CAPTION_SIZE * zoom;
    let mut shapes = Vec::new();
    let mut y = 0.0;
    for (index, text) in caption.iter().enumerate() {
        for line in wrap(text, (width / (size * LETTER_WIDTH)) as usize) {
            y += LINE_HEIGHT * zoom;
            let colour = if index == 0 { palette.ink } else { palette.faint_ink };
            shapes.push(Shape::text(line, Point::new(width / 2.0, y), size, colour));
        }
    }
    (shapes, y + size / 2.0)
}

/// Breaks `text` into lines of at most `most` letters, after a comma or between words if it can.
fn wrap(text: &str, most: usize) -> Vec<String> {
    let letters: Vec<char> = text.chars().collect();
    let (mut rest, mut lines) = (&letters[..], Vec::new());
    while rest.len() > most {
        let comma = rest[..=most].windows(2).rposition(|pair| pair == [',', ' ']).map(|at| at + 1);
        let space = comma.or_else(|| rest[..=most].iter().rposition(|&c| c == ' '));
        lines.push(rest[..space.unwrap_or(most)].iter().collect());
        rest = &rest[space.map_or(most, |space| space + 1)..];
    }
    lines.push(rest.iter().collect());
    lines
}

#[cfg(test)]
mod tests;
