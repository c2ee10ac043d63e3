//! The size of a picture, and of what is drawn on it.
//!
//! A picture is laid out in units, which are pixels at its usual size. A larger one has larger units,
//! so its text, lines, marks and margins grow together.

use std::str::FromStr;

use super::scene::LABEL_SIZE;
use crate::{Error, Result};

/// The margins and a full legend need this many units.
const LEAST_SIDE: u32 = 300;

const LEAST_TEXT_PIXELS: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Size {
    pub width: u32,
    pub height: u32,
}

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        let side =
            |text: &str| text.trim().parse().ok().filter(|side| (LEAST_SIDE..=4000).contains(side));
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        let size = side(width).zip(side(height)).map(|(width, height)| Self { width, height });
        size.ok_or("give a width and a height from 300 to 4000 pixels, as in 1200x800")
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Canvas {
    pub(super) pixels: Size,
    /// The pixels in a unit.
    pub(super) zoom: f64,
}

impl Canvas {
    /// Without a `text_size`, text grows past the `usual` size. It never shrinks, so as to stay legible.
    pub fn new(pixels: Size, usual: Size, text_size: Option<u32>) -> Result<Self> {
        let Size { width, height } = pixels;
        let largest = width.min(height) * LABEL_SIZE as u32 / LEAST_SIDE;
        let ratio = |side: u32, usual: u32| f64::from(side) / f64::from(usual);
        let zoom = match text_size {
            None => ratio(width, usual.width).min(ratio(height, usual.height)).max(1.0),
            Some(size) if (LEAST_TEXT_PIXELS..=largest).contains(&size) => {
                f64::from(size) / LABEL_SIZE
            }
            Some(_) => {
                return Err(Error::bad_input(format!(
                    "--text-size: a picture of {width}x{height} takes text of {LEAST_TEXT_PIXELS} \
                     to {largest} pixels; for larger text, raise --size"
                )));
            }
        };
        Ok(Self { pixels, zoom })
    }

    pub(super) fn units(self) -> Size {
        let units = |pixels: u32| (f64::from(pixels) / self.zoom).round() as u32;
        Size { width: units(self.pixels.width), height: units(self.pixels.height) }
    }

    /// The pixels under a rectangle that is given in units: their top left corner, and their size.
    pub(super) fn block(self, left: u32, top: u32, size: Size) -> (u32, u32, Size) {
        let [left, top, right, bottom] = [left, top, left + size.width, top + size.height]
            .map(|units| (f64::from(units) * self.zoom).round() as u32);
        (left, top, Size { width: right - left, height: bottom - top })
    }
}
