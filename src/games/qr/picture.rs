//! The modules of a QR code, from a PNG at any whole scale and with any quiet zone.

use std::io::Cursor;

use png::{ColorType, Decoder, DecodingError, Transformations};

use super::{BLACK, WHITE};
use crate::games::grid::{Grid, check_size};

/// A picture of this side with no two rows alike takes 256 MiB.
const MAX_SIDE: u32 = 16_384;
/// An interlaced picture cannot be read row by row.
const MAX_INTERLACED_BYTES: usize = 256 << 20;
const FINDER: usize = 7;

pub(super) fn is_png(bytes: &[u8]) -> bool {
    bytes.starts_with(b"\x89PNG")
}

/// The name of a format that people mistake for PNG.
pub(super) fn other_format(bytes: &[u8]) -> Option<&'static str> {
    match bytes {
        [0xFF, 0xD8, 0xFF, ..] => Some("JPEG"),
        [b'G', b'I', b'F', b'8', ..] => Some("GIF"),
        [b'R', b'I', b'F', b'F', ..] => Some("WebP"),
        _ => None,
    }
}

pub(super) fn modules(bytes: &[u8]) -> Result<Grid, String> {
    let mut bands = Bands::decode(bytes)?;
    bands.threshold();
    let grid = bands.sample()?;
    if !has_finder(&grid) {
        return Err("no corner of the picture has a QR code's finder pattern; it must show one \
                    upright code, dark on light, at a whole number of pixels a module"
            .into());
    }
    Ok(grid)
}

/// A grey picture in which each run of equal rows is kept once, with its first row's number.
#[derive(Default)]
struct Bands {
    bands: Vec<(usize, Vec<u8>)>,
    height: usize,
    /// The last row as it was decoded.
    last: Vec<u8>,
}

impl Bands {
    fn decode(bytes: &[u8]) -> Result<Self, String> {
        let broken = |cause: DecodingError| format!("the PNG is damaged or cut short: {cause}");
        let mut decoder = Decoder::new(Cursor::new(bytes));
        decoder.set_transformations(Transformations::normalize_to_color8());
        decoder.set_ignore_text_chunk(true);
        decoder.set_ignore_iccp_chunk(true);
        let (width, height) = decoder.read_header_info().map_err(broken)?.size();
        if width.max(height) > MAX_SIDE {
            return Err(format!(
                "a picture of {width} x {height} pixels is beyond the limit of {MAX_SIDE} a side"
            ));
        }
        let mut reader = decoder.read_info().map_err(broken)?;
        let (color, _) = reader.output_color_type();
        let mut bands = Self::default();
        if reader.info().interlaced {
            let size = reader.output_buffer_size().filter(|&size| size <= MAX_INTERLACED_BYTES);
            let size = size.ok_or("the picture is too large; save it without interlacing")?;
            let mut pixels = vec![0; size];
            let frame = reader.next_frame(&mut pixels).map_err(broken)?;
            let rows = pixels.chunks(frame.line_size).take(frame.height as usize);
            rows.for_each(|row| bands.push(row, color));
        } else {
            while let Some(row) = reader.next_row().map_err(broken)? {
                bands.push(row.data(), color);
            }
        }
        Ok(bands)
    }

    fn push(&mut self, row: &[u8], color: ColorType) {
        if row != self.last {
            row.clone_into(&mut self.last);
            self.bands.push((self.height, row.chunks_exact(color.samples()).map(grey).collect()));
        }
        self.height += 1;
    }

    /// Makes every pixel black or white, by the middle between the darkest and the lightest.
    fn threshold(&mut self) {
        let pixels = || self.bands.iter().flat_map(|(_, row)| row).copied();
        let (darkest, lightest) = (pixels().min().unwrap_or(0), pixels().max().unwrap_or(0));
        let middle = darkest + (lightest - darkest).div_ceil(2);
        for (_, row) in &mut self.bands {
            row.iter_mut().for_each(|pixel| *pixel = if *pixel < middle { BLACK } else { WHITE });
        }
        self.bands.dedup_by(|(_, below), (_, above)| below == above);
    }

    /// Crops to the black pixels. A module's side is the largest that divides every edge's place.
    fn sample(&self) -> Result<Grid, String> {
        let is_inked = |(_, row): &(usize, Vec<u8>)| row.contains(&BLACK);
        let first = self.bands.iter().position(is_inked).ok_or("the picture is of one colour")?;
        let last = self.bands.iter().rposition(is_inked).unwrap_or(first);
        let bands = &self.bands[first..=last];
        let bottom = self.bands.get(last + 1).map_or(self.height, |&(top, _)| top);
        let rows = Axis::through(bands.iter().map(|&(top, _)| top).chain([bottom]).collect());

        let width = bands[0].1.len();
        let mut is_edge = vec![false; width + 1];
        for (_, row) in bands {
            is_edge[0] |= row[0] == BLACK;
            is_edge[width] |= row[width - 1] == BLACK;
            for (is_edge, pair) in is_edge[1..].iter_mut().zip(row.windows(2)) {
                *is_edge |= pair[0] != pair[1];
            }
        }
        let columns = Axis::through((0..=width).filter(|&x| is_edge[x]).collect());

        check_size(columns.count, rows.count).map_err(|cause| {
            format!("{cause}; is the code drawn at a whole number of pixels a module?")
        })?;
        let band = |y: usize| &bands[bands.partition_point(|&(top, _)| top <= y) - 1].1;
        let cells = rows.places().map(band).flat_map(|row| columns.places().map(|x| row[x]));
        Ok(Grid { width: columns.count, height: rows.count, cells: cells.collect() })
    }
}

/// The brightness of a pixel that lies on white paper.
fn grey(pixel: &[u8]) -> u8 {
    let luma = |r, g, b| (77 * u32::from(r) + 150 * u32::from(g) + 29 * u32::from(b)) >> 8;
    let (value, alpha) = match *pixel {
        [value, alpha] => (value.into(), alpha),
        [r, g, b] => (luma(r, g, b), u8::MAX),
        [r, g, b, alpha] => (luma(r, g, b), alpha),
        _ => return pixel[0],
    };
    (255 - (255 - value) * u32::from(alpha) / 255) as u8
}

/// Evenly spaced modules along one side of the picture.
struct Axis {
    first: usize,
    scale: usize,
    count: usize,
}

impl Axis {
    /// `edges` are at least two, in rising order.
    fn through(edges: Vec<usize>) -> Self {
        fn gcd(a: usize, b: usize) -> usize {
            if b == 0 { a } else { gcd(b, a % b) }
        }
        let first = edges[0];
        let scale = edges.iter().fold(0, |scale, edge| gcd(scale, edge - first));
        Self { first, scale, count: (edges[edges.len() - 1] - first) / scale }
    }

    fn places(&self) -> impl Iterator<Item = usize> {
        (0..self.count).map(|index| self.first + index * self.scale)
    }
}

/// Without this check, a blurred or oddly scaled code would pass as a grid of its pixels.
fn has_finder(grid: &Grid) -> bool {
    let (Some(bottom), Some(right)) =
        (grid.height.checked_sub(FINDER), grid.width.checked_sub(FINDER))
    else {
        return false;
    };
    [(0, 0), (0, right), (bottom, 0), (bottom, right)].into_iter().any(|(top, left)| {
        (0..FINDER * FINDER).map(|at| (at / FINDER, at % FINDER)).all(|(row, column)| {
            let ring = row.abs_diff(3).max(column.abs_diff(3));
            (grid.cells[(top + row) * grid.width + left + column] == WHITE) == (ring == 2)
        })
    })
}
