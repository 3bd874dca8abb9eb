//! Canvases as the pages of a PDF: vector shapes, and text in an embedded font.

use std::collections::BTreeMap;
use std::io::Read;

use ab_glyph::Font as _;
use flate2::Compression;
use flate2::bufread::ZlibEncoder;
use pdf_writer::types::{
    CidFontType, FontFlags, LineCapStyle, LineJoinStyle, SystemInfo, UnicodeCmap,
};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;

use super::{Canvas, Colour, Font, Point, Shape, Text, rectangle};
use crate::error::{Error, Result};

const FONT_KEY: Name<'_> = Name(b"F");
const IDENTITY: SystemInfo<'_> =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// `scale` is the size of a pixel in points. All pages get the font of the first.
pub(crate) fn write(pages: &[Canvas], scale: f32) -> Result<Vec<u8>> {
    let (mut pdf, mut subset, mut ids) = (Pdf::new(), FontSubset::new(pages[0].font), Ref::new(1));
    let [catalog, tree, font] = [(); 3].map(|()| ids.bump());
    let mut kids = Vec::new();
    for canvas in pages {
        let [id, stream] = [(); 2].map(|()| ids.bump());
        let size = Point::new(canvas.width as f32, canvas.height as f32);
        let mut content = Content::new();
        content.set_line_join(LineJoinStyle::RoundJoin).set_line_cap(LineCapStyle::RoundCap);
        let corner = Point::new(0.0, -size.y);
        let polygons = vec![rectangle(Point::ORIGIN, size)];
        let paper = Shape::Polygons { polygons, colour: canvas.paper };
        let mut painter =
            Painter { content, subset: &mut subset, scale, origin: corner, mosaics: Vec::new() };
        painter.shape(&paper);
        for (origin, shapes) in &canvas.layers {
            painter.origin = corner + *origin;
            shapes.iter().for_each(|shape| painter.shape(shape));
        }
        pdf.stream(stream, &painter.content.finish());
        let images =
            painter.mosaics.iter().map(|&mosaic| embed_image(&mut pdf, ids.bump(), mosaic));
        let images = images.collect::<Result<Vec<_>>>()?;
        let mut page = pdf.page(id);
        let area = Rect::new(0.0, 0.0, size.x * scale, size.y * scale);
        page.parent(tree).media_box(area).contents(stream);
        let mut resources = page.resources();
        resources.fonts().pair(FONT_KEY, font);
        let keys: Vec<_> = (0..images.len()).map(image_key).collect();
        resources.x_objects().pairs(keys.iter().map(|key| Name(key.as_bytes())).zip(images));
        kids.push(id);
    }
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).count(kids.len() as i32).kids(kids);
    subset.embed(&mut pdf, font, &mut ids)?;
    Ok(pdf.finish())
}

fn image_key(number: usize) -> String {
    format!("M{number}")
}

/// A mosaic may have millions of tiles, so it is a bitmap with a pixel for each.
fn embed_image(pdf: &mut Pdf, id: Ref, (columns, colours): (usize, &[Colour])) -> Result<Ref> {
    let mut packed = Vec::new();
    let mut packer = ZlibEncoder::new(colours.as_flattened(), Compression::default());
    packer.read_to_end(&mut packed).map_err(|cause| Error::io("pack a picture", cause))?;
    let mut image = pdf.image_xobject(id, &packed);
    image.filter(Filter::FlateDecode);
    image.width(columns as i32).height((colours.len() / columns) as i32).bits_per_component(8);
    image.color_space().device_rgb();
    Ok(id)
}

struct Painter<'a> {
    content: Content,
    subset: &'a mut FontSubset,
    scale: f32,
    /// The origin of the layer, in pixels from the lower left corner of the page.
    origin: Point,
    /// The columns and the colours of each that the page refers to.
    mosaics: Vec<(usize, &'a [Colour])>,
}

impl<'a> Painter<'a> {
    /// Converts to the coordinates of a PDF, in which y points up.
    fn at(&self, point: Point) -> (f32, f32) {
        let Point { x, y } = (self.origin + point) * self.scale;
        (x, -y)
    }

    fn set_colour(&mut self, colour: Colour) {
        let [red, green, blue] = colour.map(|it| f32::from(it) / 255.0);
        self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
    }

    fn path(&mut self, points: &[Point]) {
        for (number, &point) in points.iter().enumerate() {
            let (x, y) = self.at(point);
            let step = if number == 0 { Content::move_to } else { Content::line_to };
            step(&mut self.content, x, y);
        }
    }

    /// A circle, as four Bézier curves.
    fn circle(&mut self, centre: Point, radius: f32) {
        const HANDLE: f32 = 0.552_284_8;
        let mut arm = Point::new(radius, 0.0);
        self.path(&[centre + arm]);
        for _ in 0..4 {
            let next = arm.right();
            let [a, b, end] = [arm + next * HANDLE, next + arm * HANDLE, next];
            let [a, b, end] = [a, b, end].map(|offset| self.at(centre + offset));
            self.content.cubic_to(a.0, a.1, b.0, b.1, end.0, end.1);
            arm = next;
        }
    }

    fn shape(&mut self, shape: &'a Shape) {
        match shape {
            Shape::Lines { lines, width, colour } if !lines.is_empty() => {
                self.set_colour(*colour);
                self.content.set_line_width(width * self.scale);
                lines.iter().for_each(|line| self.path(line));
                self.content.stroke();
            }
            Shape::Polygons { polygons, colour } if !polygons.is_empty() => {
                self.set_colour(*colour);
                polygons.iter().for_each(|corners| self.path(corners));
                self.content.fill_nonzero();
            }
            Shape::Discs { centres, radius, colour } if !centres.is_empty() => {
                self.set_colour(*colour);
                centres.iter().for_each(|&centre| self.circle(centre, *radius));
                self.content.fill_nonzero();
            }
            Shape::Lines { .. } | Shape::Polygons { .. } | Shape::Discs { .. } => {}
            Shape::Text(text) => self.text(text),
            Shape::Mosaic { columns, side, colours } => {
                let size = Point::new(*columns as f32, (colours.len() / columns) as f32) * *side;
                let ((left, bottom), size) = (self.at(Point::new(0.0, size.y)), size * self.scale);
                self.content.save_state().transform([size.x, 0.0, 0.0, size.y, left, bottom]);
                self.content.x_object(Name(image_key(self.mosaics.len()).as_bytes()));
                self.content.restore_state();
                self.mosaics.push((*columns, colours));
            }
        }
    }

    fn text(&mut self, text: &Text) {
        let (codes, width) = self.subset.encode(&text.text);
        let ((x, y), ahead) = (self.at(text.start(width)), text.direction());
        self.set_colour(text.colour);
        self.content.begin_text().set_font(FONT_KEY, text.size * self.scale);
        self.content.set_text_matrix([ahead.x, -ahead.y, ahead.y, ahead.x, x, y]);
        self.content.show(Str(&codes)).end_text();
    }
}

/// The part of a font that is in use.
struct FontSubset {
    font: Font,
    glyphs: GlyphRemapper,
    /// The letter of each code, so that the text can be searched and copied.
    meanings: BTreeMap<u16, char>,
}

impl FontSubset {
    fn new(font: Font) -> Self {
        Self { font, glyphs: GlyphRemapper::new(), meanings: BTreeMap::new() }
    }

    /// Converts a length from the font's units to those of a PDF, which are thousandths of an em.
    fn thousandths(&self, length: f32) -> f32 {
        1000.0 * self.font.ems(length)
    }

    /// The codes of `text`, and its width in ems. What the font lacks shows as U+FFFD.
    fn encode(&mut self, text: &str) -> (Vec<u8>, f32) {
        let face = self.font.face();
        let text = text.replace(|letter| face.glyph_id(letter).0 == 0, "\u{FFFD}");
        let mut codes = Vec::new();
        for letter in text.chars() {
            let code = self.glyphs.remap(face.glyph_id(letter).0);
            self.meanings.insert(code, letter);
            codes.extend(code.to_be_bytes());
        }
        (codes, self.font.width(&text))
    }

    fn embed(&self, pdf: &mut Pdf, id: Ref, ids: &mut Ref) -> Result<()> {
        let [descendant, descriptor, file, meanings] = [(); 4].map(|()| ids.bump());
        let face = self.font.face();
        // The tag in front says that the font is a subset.
        let name = Name(match self.font {
            Font::Sans => b"CHEMAN+DejaVuSans",
            Font::MonoBold => b"CHEMAN+DejaVuSansMono-Bold",
        });
        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(descendant)
            .to_unicode(meanings);
        let advance = |glyph| face.h_advance_unscaled(ab_glyph::GlyphId(glyph));
        let widths = self.glyphs.remapped_gids().map(|glyph| self.thousandths(advance(glyph)));
        let mut font = pdf.cid_font(descendant);
        font.subtype(CidFontType::Type2).base_font(name).system_info(IDENTITY);
        font.font_descriptor(descriptor).cid_to_gid_map_predefined(Name(b"Identity"));
        font.widths().consecutive(0, widths);
        font.finish();
        let [ascent, descent] = [face.ascent_unscaled(), face.descent_unscaled()]
            .map(|length| self.thousandths(length));
        pdf.font_descriptor(descriptor)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(0.0, descent, 2000.0, ascent))
            .italic_angle(0.0)
            .ascent(ascent)
            .descent(descent)
            .cap_height(729.0)
            .stem_v(80.0)
            .font_file2(file);
        let subset = subsetter::subset(self.font.file(), 0, &self.glyphs);
        pdf.stream(file, &subset.map_err(|cause| Error::io("embed the font in a PDF", cause))?);
        let mut map = UnicodeCmap::new(Name(b"Custom"), IDENTITY);
        self.meanings.iter().for_each(|(&code, &letter)| map.pair(code, letter));
        pdf.cmap(meanings, &map.finish());
        Ok(())
    }
}
