//! Labelled discs, evenly spaced clockwise from the top of a circle.

use std::f64::consts::TAU;
use std::fmt::Display;

use plotters::style::RGBColor;

use super::font::text_width;
use super::scene::{INK, PAPER, Point, Scene, Text};

/// Text of fewer pixels cannot be read, and is left out.
pub(super) const LEAST_TEXT_SIZE: f64 = 5.5;

pub(super) struct Ring {
    pub centre: Point,
    pub radius: f64,
    pub places: usize,
    pub disc_radius: f64,
    /// The [`width`] of the widest label on any disc of the picture.
    pub widest: f64,
}

impl Ring {
    /// The point `outward` units outside the ring, at a place counted from 0.
    pub fn point(&self, place: f64, outward: f64) -> Point {
        let (sin, cos) = (TAU * place / self.places as f64).sin_cos();
        let radius = self.radius + outward;
        (self.centre.0 + radius * sin, self.centre.1 - radius * cos)
    }

    pub fn discs(&self) -> Discs {
        Discs { radius: self.disc_radius, widest: self.widest }
    }

    pub fn draw_disc(&self, scene: &mut Scene, place: usize, label: &str, colour: RGBColor) {
        self.discs().draw(scene, self.point(place as f64, 0.0), label, colour);
    }
}

/// That of a label in text of size 1.
pub(super) fn width(label: impl Display) -> f64 {
    text_width(&label.to_string(), 1.0)
}

/// Discs of one size, with no label wider than `widest`.
#[derive(Clone, Copy)]
pub(super) struct Discs {
    pub radius: f64,
    pub widest: f64,
}

impl Discs {
    /// The size at which every label fits on its disc.
    pub fn text_size(self) -> f64 {
        self.radius * (1.65 / self.widest).min(1.05)
    }

    pub fn draw(self, scene: &mut Scene, centre: Point, label: impl Display, colour: RGBColor) {
        scene.disc(centre, self.radius, colour);
        let size = self.text_size();
        if size >= LEAST_TEXT_SIZE * scene.pixel() {
            let [red, green, blue] = [colour.0, colour.1, colour.2].map(f64::from);
            let is_light = 0.3 * red + 0.59 * green + 0.11 * blue > 135.0;
            scene.text(Text {
                colour: if is_light { INK } else { PAPER },
                ..Text::new(label, centre, size)
            });
        }
    }
}
