//! QR codes in PNG files.

use chemman::Instance;
use png::{BitDepth, ColorType};

use crate::support::{chemman, json, repository};

/// The pixels of a dark and of a light module, in some colour type.
type Ink<'a> = (ColorType, BitDepth, &'a [u8], &'a [u8]);

const GREY: Ink<'_> = (ColorType::Grayscale, BitDepth::Eight, &[0], &[255]);

fn sample() -> String {
    std::fs::read_to_string(repository("mazes/qr/chemman.qr")).unwrap()
}

/// `margins` are in pixels: before the code and after it.
fn picture(scale: f64, margins: (usize, usize), (color, depth, dark, light): Ink<'_>) -> Vec<u8> {
    let text = sample();
    let rows: Vec<_> = text.lines().skip(1).map(str::as_bytes).collect();
    let side = margins.0 + (rows.len() as f64 * scale).ceil() as usize + margins.1;
    let module = |at: usize| Some((at.checked_sub(margins.0)? as f64 / scale) as usize);
    let is_dark = |x, y| Some(*rows.get(module(y)?)?.get(module(x)?)? == b'1');
    let pixel = |at| if is_dark(at % side, at / side) == Some(true) { dark } else { light };
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, side as u32, side as u32);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if color == ColorType::Indexed {
        encoder.set_palette(&[255, 255, 200, 0, 0, 90][..]);
    }
    let pixels: Vec<_> = (0..side * side).flat_map(pixel).copied().collect();
    encoder.write_header().unwrap().write_image_data(&pixels).unwrap();
    bytes
}

fn drawing(bytes: impl Into<Vec<u8>>) -> String {
    let result = json(chemman().args(["solve", "-", "--game", "qr"]).write_stdin(bytes));
    result["drawing"].as_str().unwrap().into()
}

fn refusal(bytes: &[u8]) -> String {
    Instance::parse("qr", bytes).unwrap_err().to_string()
}

#[test]
fn every_whole_scale_and_quiet_zone_gives_the_same_code() {
    let expected = drawing(sample());
    for scale in [1.0, 2.0, 3.0, 7.0, 20.0] {
        for margins in [(0, 0), (1, 0), (5, 13), (80, 80)] {
            assert_eq!(drawing(picture(scale, margins, GREY)), expected, "{scale} {margins:?}");
        }
    }
    assert_eq!(json(chemman().args(["solve", "mazes/qr/chemman.png"]))["drawing"], expected);
}

#[test]
fn every_colour_type_gives_the_same_code() {
    let expected = drawing(sample());
    for ink in [
        (ColorType::Grayscale, BitDepth::Eight, &[150][..], &[240][..]),
        (ColorType::Grayscale, BitDepth::Sixteen, &[0, 255], &[255, 0]),
        (ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 255], &[0, 0]),
        (ColorType::Rgb, BitDepth::Eight, &[200, 0, 0], &[255, 255, 0]),
        (ColorType::Rgba, BitDepth::Eight, &[0, 0, 0, 255], &[0, 0, 0, 0]),
        (ColorType::Indexed, BitDepth::Eight, &[1], &[0]),
    ] {
        assert_eq!(drawing(picture(3.0, (4, 4), ink)), expected, "{ink:?}");
    }
}

#[test]
fn a_picture_that_would_be_misread_is_refused() {
    assert!(refusal(&picture(3.5, (8, 8), GREY)).contains("whole number of pixels"));
    let inverted = (GREY.0, GREY.1, GREY.3, GREY.2);
    assert!(refusal(&picture(2.0, (8, 8), inverted)).contains("dark on light"));
    let blank = (GREY.0, GREY.1, GREY.3, GREY.3);
    assert!(refusal(&picture(2.0, (8, 8), blank)).contains("of one colour"));
    assert!(refusal(b"\xFF\xD8\xFF\xE0").contains("JPEG"));
}

#[test]
fn a_damaged_or_enormous_picture_is_refused() {
    let whole = picture(2.0, (8, 8), GREY);
    for length in 4..whole.len() / 2 {
        assert!(refusal(&whole[..length]).contains("damaged or cut short"), "{length}");
    }
    let mut header = Vec::new();
    drop(png::Encoder::new(&mut header, 100_000, 100_000).write_header().unwrap());
    assert!(refusal(&header).contains("100000 x 100000 pixels is beyond the limit"));
}
