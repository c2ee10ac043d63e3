//! From a scene to the bytes of a file, through plotters.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::path::Path;

use ab_glyph::{Font, FontRef};
use base64::prelude::{BASE64_STANDARD, Engine};
use plotters::prelude::{BitMapBackend, Color, DrawingBackend, SVGBackend};
use plotters::style::FontTransform;
use plotters::style::text_anchor::{Pos, VPos};

use super::canvas::Size;
use super::font::{BITMAP_EMS, FONT, font};
use super::scene::{Point, Raster, Scene, Shape};
use crate::engine::seal;
use crate::text::excerpt;
use crate::{Error, Result};

/// A font's size as each backend of plotters counts it, in ems.
const SVG_EMS: f64 = 1.24;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Format {
    Svg,
    Png,
}

/// Plotters takes whole coordinates only, so each format is drawn larger and then scaled down.
struct Enlargement {
    scale: u32,
    font_ems: f64,
    /// How far below a text's middle its anchor must be, in ems, to centre its digits.
    anchor: (VPos, f64),
}

impl Format {
    pub fn of(path: &Path) -> Result<Self> {
        match path.extension().map(|extension| extension.to_ascii_lowercase()) {
            Some(extension) if extension == "svg" => Ok(Self::Svg),
            Some(extension) if extension == "png" => Ok(Self::Png),
            _ => Err(Error::bad_input(format!(
                "-o: the name {} does not say which kind of picture; end it in .svg or .png",
                path.display()
            ))),
        }
    }

    /// What the picture leaves out in this format, for the user.
    pub fn notes(self, scene: &Scene) -> Vec<String> {
        let on_font = match self {
            Self::Svg => None,
            Self::Png => note_on_missing_letters(scene),
        };
        scene.notes.iter().cloned().chain(on_font).collect()
    }

    pub fn render(self, scene: &Scene) -> Result<Vec<u8>> {
        match self {
            Self::Svg => svg(scene).map(sealed_svg),
            Self::Png => png(scene).map(sealed_png),
        }
    }
}

fn sealed_svg(svg: String) -> Vec<u8> {
    let mut bytes = format!("{}<!-- ", svg.trim_end().trim_end_matches("</svg>")).into_bytes();
    seal::add(&mut bytes);
    bytes.extend(b" -->\n</svg>\n");
    bytes
}

/// The seal is a comment, in a chunk before the empty one that ends every PNG.
fn sealed_png(mut png: Vec<u8>) -> Vec<u8> {
    const KEYWORD: &[u8] = b"Comment\0";
    let last_chunk = png.split_off(png.len() - 12);
    png.extend(((KEYWORD.len() + seal::BYTES) as u32).to_be_bytes());
    let start = png.len();
    png.extend([b"tEXt", KEYWORD].concat());
    seal::add(&mut png);
    let mut checksum = flate2::Crc::new();
    checksum.update(&png[start..]);
    png.extend(checksum.sum().to_be_bytes().into_iter().chain(last_chunk));
    png
}

fn note_on_missing_letters(scene: &Scene) -> Option<String> {
    let font = FontRef::try_from_slice(FONT).expect("the font is built in");
    let letters = scene.shapes.iter().flat_map(|shape| match shape {
        Shape::Text(text) => text.text.chars(),
        _ => "".chars(),
    });
    let missing: BTreeSet<char> = letters.filter(|&letter| font.glyph_id(letter).0 == 0).collect();
    (!missing.is_empty()).then(|| {
        format!(
            "the built-in font lacks `{}`, so the picture has boxes there; an .svg file uses the viewer's fonts",
            excerpt(&String::from_iter(missing))
        )
    })
}

fn draw<B: DrawingBackend>(scene: &Scene, backend: &mut B, by: &Enlargement) -> Result<()> {
    let scale = f64::from(by.scale) * scene.canvas.zoom;
    let length = |units: f64| ((units * scale).round() as u32).max(1);
    let place = |&(x, y): &Point| ((x * scale).round() as i32, (y * scale).round() as i32);
    for shape in &scene.shapes {
        match shape {
            Shape::Line { path, width, colour } => {
                let mut path: Vec<_> = path.iter().map(place).collect();
                path.dedup();
                backend.draw_path(path, &colour.stroke_width(length(*width)))
            }
            Shape::Polygon { corners, colour } => {
                backend.fill_polygon(corners.iter().map(place), &colour.filled())
            }
            Shape::Disc { centre, radius, colour } => {
                backend.draw_circle(place(centre), length(*radius), &colour.filled(), true)
            }
            Shape::Text(text) => {
                let (x, y, drop) = (text.at.0, text.at.1, by.anchor.1 * text.size);
                let (at, turn) = match text.reads_upwards {
                    true => ((x + drop, y), FontTransform::Rotate270),
                    false => ((x, y + drop), FontTransform::None),
                };
                let font = font((text.size * scale).round() * by.font_ems).transform(turn);
                let style = font.color(&text.colour).pos(Pos::new(text.align, by.anchor.0));
                backend.draw_text(&text.text, &style, place(&at))
            }
        }
        .map_err(failure)?;
    }
    backend.present().map_err(failure)
}

fn svg(scene: &Scene) -> Result<String> {
    let by = Enlargement { scale: 10, font_ems: SVG_EMS, anchor: (VPos::Center, 0.09) };
    let Size { width, height } = scene.canvas.pixels;
    let (across, down) = (width * by.scale, height * by.scale);
    let mut drawn = String::new();
    draw(scene, &mut SVGBackend::with_string(&mut drawn, (across, down)), &by)?;

    // Plotters can neither scale an SVG nor put an image in one, so its first line is replaced.
    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" \
         viewBox=\"0 0 {across} {down}\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n"
    );
    for Raster { left, top, size, rgb } in &scene.rasters {
        let [x, y, width, height] = [left, top, &size.width, &size.height].map(|v| v * by.scale);
        svg += &format!(
            "<image x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" \
             image-rendering=\"optimizeSpeed\" href=\"data:image/png;base64,{}\"/>\n",
            BASE64_STANDARD.encode(encode_png(*size, rgb)?)
        );
    }
    Ok(svg + drawn.split_once('\n').map_or("", |(_, shapes)| shapes))
}

fn png(scene: &Scene) -> Result<Vec<u8>> {
    let Size { width, height } = scene.canvas.pixels;
    // At most 192 MB, at the largest size.
    let scale = if width * height <= 2_000_000 { 4 } else { 2 };
    let by = Enlargement { scale, font_ems: BITMAP_EMS, anchor: (VPos::Top, -0.22) };
    let (scale, row_bytes) = (scale as usize, (3 * width * scale) as usize);
    let mut large = vec![u8::MAX; row_bytes * height as usize * scale];
    for raster in &scene.rasters {
        let rows = raster.rgb.chunks(3 * raster.size.width as usize);
        let lines = large.chunks_mut(row_bytes * scale).skip(raster.top as usize);
        for (row, lines) in rows.zip(lines) {
            let wide: Vec<u8> = row.chunks(3).flat_map(|pixel| pixel.repeat(scale)).collect();
            for line in lines.chunks_mut(row_bytes) {
                line[3 * raster.left as usize * scale..][..wide.len()].copy_from_slice(&wide);
            }
        }
    }
    let size = (width * by.scale, height * by.scale);
    draw(scene, &mut BitMapBackend::with_buffer(&mut large, size), &by)?;
    encode_png(scene.canvas.pixels, &shrink(&large, row_bytes, scale))
}

/// Averages each `scale` by `scale` block of pixels.
fn shrink(large: &[u8], row_bytes: usize, scale: usize) -> Vec<u8> {
    let mut small = Vec::with_capacity(large.len() / (scale * scale));
    for lines in large.chunks(row_bytes * scale) {
        let mut sums = vec![0u16; row_bytes];
        for line in lines.chunks(row_bytes) {
            sums.iter_mut().zip(line).for_each(|(sum, &byte)| *sum += u16::from(byte));
        }
        for block in sums.chunks(3 * scale) {
            let sum = |channel: usize| block[channel..].iter().step_by(3).sum::<u16>();
            small.extend([0, 1, 2].map(|channel| (sum(channel) / (scale * scale) as u16) as u8));
        }
    }
    small
}

fn encode_png(size: Size, rgb: &[u8]) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    // Flat colours repeat exactly, and filters would hide that from the compressor.
    encoder.set_filter(png::Filter::NoFilter);
    let mut writer = encoder.write_header().map_err(failure)?;
    writer.write_image_data(rgb).and_then(|()| writer.finish()).map_err(failure)?;
    Ok(bytes)
}

fn failure(error: impl Display) -> Error {
    Error::unfinished(format!("could not draw the picture: {error}"))
}
