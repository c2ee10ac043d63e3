//! Rows told apart by the text of a column, each kind with its own colour.

use plotters::style::RGBColor;
use plotters::style::text_anchor::HPos;

use super::font::text_width;
use super::frame::Frame;
use super::scene::{GREY, LABEL_SIZE, MOST_MARKS, PALETTE, Point, Scene, Text};
use crate::engine::input::excerpt;
use crate::{Error, Result};

/// A series this short is joined by a line without being asked.
const FEW_POINTS: usize = 40;

const SWATCH_WIDTH: f64 = 18.0;

/// How the points of a scatter plot are coloured and joined.
pub(crate) struct Series {
    pub(super) column: Option<String>,
    is_joined: bool,
    /// In order of first appearance.
    names: Vec<String>,
}

impl Series {
    pub fn new(column: Option<String>, is_joined: bool) -> Self {
        Self { column, is_joined, names: Vec::new() }
    }

    /// The number of the series called `name`, for the row after `rows` others.
    pub(super) fn number(&mut self, name: &str, rows: u64) -> Result<usize> {
        if rows >= MOST_MARKS {
            return Err(Error::bad_input(format!(
                "--by and --lines draw at most {MOST_MARKS} rows; thin the table, or leave them out"
            )));
        }
        if let Some(known) = self.names.iter().position(|known| known == name) {
            return Ok(known);
        }
        if self.names.len() == PALETTE.len() {
            return Err(Error::bad_input(format!(
                "--by has colours for {} values, and `{}` is one more; for numbers, use -z",
                PALETTE.len(),
                excerpt(name)
            )));
        }
        self.names.push(name.to_owned());
        Ok(self.names.len() - 1)
    }

    /// How many of the palette's colours the points take.
    pub(super) fn colours(&self) -> usize {
        self.names.len().max(1)
    }

    /// Whether rows need their series' number.
    pub(super) fn is_wanted(&self) -> bool {
        self.column.is_some() || self.is_joined
    }

    /// Each of `points` has its series' number, and whether it is within the limits.
    pub(super) fn draw(
        &self,
        scene: &mut Scene,
        frame: &Frame,
        points: &[(Point, usize, bool)],
        radius: f64,
    ) {
        for (number, &colour) in PALETTE.iter().enumerate() {
            let own = points.iter().filter(|point| point.1 == number);
            let mut own: Vec<(Point, bool)> = own.map(|point| (point.0, point.2)).collect();
            own.sort_by(|(one, _), (other, _)| one.0.total_cmp(&other.0));
            let pieces = || own.windows(2).map(|two| [two[0].0, two[1].0]);
            let is_curve = own.len() <= FEW_POINTS && pieces().all(|[from, to]| from.0 < to.0);
            // One line for each piece, since plotters draws sharp corners as long spikes.
            for piece in pieces()
                .filter(|_| self.is_joined || is_curve)
                .filter_map(|piece| frame.clip(piece))
            {
                scene.line(piece, (radius / 2.0).min(1.75), colour);
            }
            own.iter()
                .filter(|point| point.1)
                .for_each(|point| scene.disc(point.0, radius, colour));
        }
    }

    /// `None` if there is no legend.
    pub(super) fn legend_width(&self) -> Option<f64> {
        let names = self.names.iter().chain([self.column.as_ref()?]);
        let widest = names.map(|name| text_width(name, LABEL_SIZE)).fold(0.0, f64::max);
        Some(SWATCH_WIDTH + widest + 4.0)
    }

    pub(super) fn draw_legend(&self, scene: &mut Scene, (left, top): Point) {
        let Some(column) = &self.column else { return };
        let label = |scene: &mut Scene, name: &str, at: Point, colour: Option<RGBColor>| {
            let text = Text::new(name, at, LABEL_SIZE).within(scene.width() - at.0 - 4.0);
            scene.text(Text { align: HPos::Left, colour: colour.unwrap_or(text.colour), ..text });
        };
        label(scene, column, (left, top + 8.0), Some(GREY));
        for ((name, colour), row) in self.names.iter().zip(PALETTE).zip(1..) {
            let y = top + 8.0 + 21.0 * f64::from(row);
            scene.disc((left + 5.0, y), 5.0, colour);
            label(scene, name, (left + SWATCH_WIDTH, y), None);
        }
    }
}
