//! A picture as a list of shapes, in the units of its canvas from the top left.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::canvas::{Canvas, Size};
use super::font::text_width;

pub(super) type Point = (f64, f64);

pub(super) const INK: RGBColor = RGBColor(34, 34, 34);
pub(super) const GREY: RGBColor = RGBColor(102, 102, 102);
pub(super) const FAINT: RGBColor = RGBColor(230, 230, 230);
pub(super) const PAPER: RGBColor = RGBColor(255, 255, 255);
pub(super) const BLUE: RGBColor = RGBColor(31, 104, 172);
pub(super) const RED: RGBColor = RGBColor(200, 45, 45);

/// Colours that are told apart at a glance, and all dark enough on white.
pub(super) const PALETTE: [RGBColor; 10] = [
    BLUE,
    RGBColor(214, 96, 16),
    RGBColor(0, 140, 96),
    RGBColor(142, 78, 170),
    RGBColor(190, 30, 70),
    RGBColor(140, 120, 16),
    RGBColor(40, 175, 205),
    RGBColor(230, 120, 185),
    INK,
    RGBColor(130, 190, 60),
];

/// More marks than this hide each other, and make an SVG file slow to open.
pub(super) const MOST_MARKS: u64 = 20_000;

const TITLE_SIZE: f64 = 17.0;
pub(super) const LABEL_SIZE: f64 = 13.0;

/// The colour of a share from 0 to 1, on a scale that also reads in grey and to the colour-blind.
pub(super) fn shade(share: f64) -> RGBColor {
    // Evenly spaced samples of viridis (Smith and van der Walt, CC0).
    const STOPS: [u32; 9] =
        [0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725];
    let stop = |at: usize| {
        let [_, red, green, blue] = STOPS[at].to_be_bytes();
        RGBColor(red, green, blue)
    };
    let along = share.clamp(0.0, 1.0) * (STOPS.len() - 1) as f64;
    let below = (along as usize).min(STOPS.len() - 2);
    mix(stop(below), stop(below + 1), along - below as f64)
}

pub(super) fn mix(from: RGBColor, to: RGBColor, share: f64) -> RGBColor {
    let channel =
        |from: u8, to: u8| (f64::from(from) * (1.0 - share) + f64::from(to) * share).round() as u8;
    RGBColor(channel(from.0, to.0), channel(from.1, to.1), channel(from.2, to.2))
}

pub(super) enum Shape {
    Line { path: Vec<Point>, width: f64, colour: RGBColor },
    Polygon { corners: Vec<Point>, colour: RGBColor },
    Disc { centre: Point, radius: f64, colour: RGBColor },
    Text(Text),
}

/// One line of text, with `at` half way up its digits.
pub(super) struct Text {
    pub text: String,
    pub at: Point,
    pub size: f64,
    pub colour: RGBColor,
    pub align: HPos,
    pub reads_upwards: bool,
}

impl Text {
    pub fn new(text: impl ToString, at: Point, size: f64) -> Self {
        // XML has no way to hold these.
        let is_unprintable = |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}');
        let text = text.to_string().replace(is_unprintable, " ");
        Self { text, at, size, colour: INK, align: HPos::Center, reads_upwards: false }
    }

    /// Shrinks the text by up to a third, and then cuts it, until it fits in `width`.
    pub fn within(mut self, width: f64) -> Self {
        let mut letters: Vec<char> = self.text.chars().take(1000).collect();
        self.text = letters.iter().collect();
        self.size *= (0.99 * width / text_width(&self.text, self.size)).clamp(0.67, 1.0);
        while text_width(&self.text, self.size) > width && letters.pop().is_some() {
            self.text = letters.iter().chain(&['…']).collect();
        }
        self
    }
}

/// A block of pixels, for marks too many to draw one by one. It is placed in pixels too.
pub(super) struct Raster {
    pub left: u32,
    pub top: u32,
    pub size: Size,
    pub rgb: Vec<u8>,
}

pub(crate) struct Scene {
    pub(super) canvas: Canvas,
    /// These lie under the shapes.
    pub(super) rasters: Vec<Raster>,
    pub(super) shapes: Vec<Shape>,
    /// What the picture leaves out, for the user.
    pub(super) notes: Vec<String>,
}

impl Scene {
    pub(super) fn new(canvas: Canvas) -> Self {
        Self { canvas, rasters: Vec::new(), shapes: Vec::new(), notes: Vec::new() }
    }

    pub(super) fn width(&self) -> f64 {
        self.canvas.units().width.into()
    }

    pub(super) fn height(&self) -> f64 {
        self.canvas.units().height.into()
    }

    /// In units. The finest detail is counted in pixels, so a larger picture shows more.
    pub(super) fn pixel(&self) -> f64 {
        self.canvas.zoom.recip()
    }

    pub(super) fn line(&mut self, path: impl Into<Vec<Point>>, width: f64, colour: RGBColor) {
        self.shapes.push(Shape::Line { path: path.into(), width, colour });
    }

    pub(super) fn disc(&mut self, centre: Point, radius: f64, colour: RGBColor) {
        self.shapes.push(Shape::Disc { centre, radius, colour });
    }

    pub(super) fn text(&mut self, text: Text) {
        self.shapes.push(Shape::Text(text));
    }

    /// A line of text centred across the whole picture.
    pub(super) fn caption(&mut self, text: &str, y: f64, size: f64, colour: RGBColor) {
        let text = Text::new(text, (self.width() / 2.0, y), size).within(self.width() - 24.0);
        self.text(Text { colour, ..text });
    }

    pub(super) fn title(&mut self, title: Option<&str>) {
        if let Some(title) = title {
            self.caption(title, 24.0, TITLE_SIZE, INK);
        }
    }

    /// Follows `path`, with a head `head` units long at its end if there is room.
    pub(super) fn arrow(&mut self, mut path: Vec<Point>, width: f64, head: f64, colour: RGBColor) {
        let Some(&tip) = path.last() else { return };
        let distance = |point: Point| (tip.0 - point.0).hypot(tip.1 - point.1);
        let is_seen = head >= 3.0 * self.pixel();
        if let Some(last) = path.iter().rposition(|&point| distance(point) > head && is_seen) {
            let (from, share) = (path[last], head / distance(path[last]));
            let back = ((from.0 - tip.0) * share, (from.1 - tip.1) * share);
            let base = (tip.0 + back.0, tip.1 + back.1);
            let wing = |side: f64| (base.0 + side * back.1, base.1 - side * back.0);
            self.shapes
                .push(Shape::Polygon { corners: vec![tip, wing(0.38), wing(-0.38)], colour });
            path.truncate(last + 1);
            path.push(base);
        }
        self.line(path, width, colour);
    }
}
