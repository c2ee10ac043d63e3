//! What surrounds a chart's marks: the axes, the grid and the colour bar.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::axis::{Axis, Tick};
use super::canvas::Size;
use super::font::text_width;
use super::scene::{FAINT, GREY, LABEL_SIZE, Point, Raster, Scene, Text, shade};

const NAME_SIZE: f64 = 15.0;
const BAR_WIDTH: u32 = 16;

/// The rectangle that the marks fall in.
pub(super) struct Frame {
    pub x: Axis,
    pub y: Axis,
    pub left: u32,
    pub top: u32,
    pub size: Size,
    x_ticks: Vec<Tick>,
    y_ticks: Vec<Tick>,
}

fn widest(ticks: &[Tick]) -> f64 {
    ticks.iter().map(|(_, label)| text_width(label, LABEL_SIZE)).fold(0.0, f64::max)
}

fn upright_ticks(axis: &Axis, height: u32) -> Vec<Tick> {
    axis.ticks(f64::from(height) / 50.0)
}

impl Frame {
    pub fn new(
        picture: Size,
        [x, y]: [Axis; 2],
        z: Option<&Axis>,
        legend_width: Option<f64>,
        has_title: bool,
        legend_height: u32,
    ) -> Self {
        let top = if has_title { 46 } else { 20 } + legend_height;
        let height = picture.height - top - 58;
        let y_ticks = upright_ticks(&y, height);
        let margin = |pixels: f64| (pixels as u32).min(picture.width * 2 / 5);
        let left = margin(48.0 + widest(&y_ticks));
        let right = margin(match (z, legend_width) {
            (_, Some(width)) => 26.0 + width,
            (Some(z), _) => 78.0 + widest(&upright_ticks(z, height)),
            _ => 12.0 + widest(&x.ticks(10.0)).max(24.0) / 2.0,
        });
        let width = picture.width - left - right;
        let room = (widest(&x.ticks(f64::from(width) / 75.0)) + 24.0).max(75.0);
        let x_ticks = x.ticks(f64::from(width) / room);
        Self { x, y, left, top, size: Size { width, height }, x_ticks, y_ticks }
    }

    /// The left, top, right and bottom edges.
    pub fn edges(&self) -> [f64; 4] {
        let (right, bottom) = (self.left + self.size.width, self.top + self.size.height);
        [self.left, self.top, right, bottom].map(f64::from)
    }

    pub fn place(&self, x: f64, y: f64) -> Point {
        let [left, top, right, bottom] = self.edges();
        (left + self.x.share(x) * (right - left), bottom - self.y.share(y) * (bottom - top))
    }

    pub fn holds(&self, (x, y): Point) -> bool {
        let [left, top, right, bottom] = self.edges();
        (left..=right).contains(&x) && (top..=bottom).contains(&y)
    }

    /// The part of a straight line that lies within the frame.
    pub fn clip(&self, ends: [Point; 2]) -> Option<[Point; 2]> {
        const FAR: f64 = 1e300;
        let [left, top, right, bottom] = self.edges();
        let mut ends = ends.map(|(x, y)| [x, y].map(|along| along.clamp(-FAR, FAR)));
        for (at, edge, outward) in
            [(0, left, -1.0), (0, right, 1.0), (1, top, -1.0), (1, bottom, 1.0)]
        {
            let (moved, kept) = match ends.map(|end| (end[at] - edge) * outward > 0.0) {
                [true, true] => return None,
                [true, false] => (0, ends[1]),
                [false, true] => (1, ends[0]),
                [false, false] => continue,
            };
            let (end, other) = (&mut ends[moved], 1 - at);
            end[other] = kept[other]
                + (end[other] - kept[other]) * ((edge - kept[at]) / (end[at] - kept[at]));
            end[at] = edge;
        }
        Some(ends.map(|[x, y]| (x, y)))
    }

    /// Where a tick's line runs: along the middle of a unit, so that it is sharp, and along the
    /// frame's own line at either end.
    fn place_tick(&self, value: f64) -> Point {
        let ((x, y), [left, top, right, bottom]) = (self.place(value, value), self.edges());
        let snap = |at: f64, first: f64, last: f64| match at {
            _ if at < first + 0.01 => first - 0.5,
            _ if at > last - 0.01 => last + 0.5,
            _ => at.floor() + 0.5,
        };
        (snap(x, left, right), snap(y, top, bottom))
    }

    pub fn draw_grid(&self, scene: &mut Scene) {
        let [left, top, right, bottom] = self.edges();
        for (x, _) in self.x_ticks.iter().map(|tick| self.place_tick(tick.0)) {
            scene.line([(x, top), (x, bottom)], 1.0, FAINT);
        }
        for (_, y) in self.y_ticks.iter().map(|tick| self.place_tick(tick.0)) {
            scene.line([(left, y), (right, y)], 1.0, FAINT);
        }
    }

    pub fn draw_axes(&self, scene: &mut Scene) {
        let [left, top, right, bottom] = self.edges();
        for y in [top - 0.5, bottom + 0.5] {
            scene.line([(left - 1.0, y), (right + 1.0, y)], 1.0, GREY);
        }
        for x in [left - 0.5, right + 0.5] {
            scene.line([(x, top), (x, bottom)], 1.0, GREY);
        }
        for (value, label) in &self.x_ticks {
            let (x, _) = self.place_tick(*value);
            scene.line([(x, bottom), (x, bottom + 6.0)], 1.0, GREY);
            scene.text(Text::new(label, (x, bottom + 17.0), LABEL_SIZE));
        }
        for (value, label) in &self.y_ticks {
            let (_, y) = self.place_tick(*value);
            scene.line([(left - 6.0, y), (left, y)], 1.0, GREY);
            scene
                .text(Text { align: HPos::Right, ..Text::new(label, (left - 9.0, y), LABEL_SIZE) });
        }
        let name = Text::new(&self.x.label, ((left + right) / 2.0, bottom + 40.0), NAME_SIZE);
        scene.text(name.within(right - left));
        self.draw_upright_name(scene, &self.y, 18.0);
    }

    fn draw_upright_name(&self, scene: &mut Scene, axis: &Axis, x: f64) {
        let [_, top, _, bottom] = self.edges();
        let name =
            Text::new(&axis.label, (x, (top + bottom) / 2.0), NAME_SIZE).within(bottom - top);
        // One or two letters read better level, and a turned n is a c.
        scene.text(Text { reads_upwards: axis.label.chars().count() > 2, ..name });
    }

    pub fn draw_colour_bar(&self, scene: &mut Scene, z: &Axis) {
        let [_, top, _, bottom] = self.edges();
        let (left, height) = (self.left + self.size.width + 16, self.size.height);
        let edge = f64::from(left + BAR_WIDTH);
        let bar = scene.canvas.block(left, self.top, Size { width: BAR_WIDTH, height });
        let size = bar.2;
        let row = |up: u32| {
            let RGBColor(red, green, blue) = shade((f64::from(up) + 0.5) / f64::from(size.height));
            [red, green, blue].repeat(size.width as usize)
        };
        let rgb = (0..size.height).rev().flat_map(row).collect();
        scene.rasters.push(Raster { left: bar.0, top: bar.1, size, rgb });
        for (value, label) in upright_ticks(z, height) {
            let y = (bottom - z.share(value) * (bottom - top - 1.0)).round() - 0.5;
            scene.line([(edge, y), (edge + 5.0, y)], 1.0, GREY);
            scene.text(Text { align: HPos::Left, ..Text::new(label, (edge + 8.0, y), LABEL_SIZE) });
        }
        self.draw_upright_name(scene, z, scene.width() - 20.0);
    }
}
