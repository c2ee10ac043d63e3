//! Formulas drawn over a chart, with their legend above it.

use plotters::style::text_anchor::HPos;

use super::axis::Axis;
use super::canvas::Size;
use super::font::text_width;
use super::frame::Frame;
use super::scene::{LABEL_SIZE, PALETTE, PAPER, Point, Scene, Text};
use crate::engine::expr::Curve;
use crate::engine::input::{column_name, excerpt};
use crate::{Error, Result};

/// The legend of more would fill the smallest picture.
const MOST_CURVES: usize = 8;

const LINE_WIDTH: f64 = 2.0;

/// The units from one value of a curve to the next.
const STRIDE: f64 = 2.0;

const ROW_HEIGHT: u32 = 18;
const SWATCH_WIDTH: f64 = 30.0;
const ENTRY_GAP: f64 = 24.0;

struct Entry {
    /// The formula as it was typed.
    text: String,
    /// What the legend calls it. An empty label keeps it out of the legend.
    label: String,
    curve: Curve,
}

pub(crate) struct Curves(Vec<Entry>);

impl Curves {
    /// `texts` are formulas in the name of the x column, as typed or as `column_name` gives it.
    pub fn parse(texts: &[String], labels: &[String], column: &str) -> Result<Self> {
        if texts.len() > MOST_CURVES {
            return Err(Error::bad_input(format!(
                "--curve: a plot has room for {MOST_CURVES} curves; leave some out"
            )));
        }
        if !labels.is_empty() && labels.len() != texts.len() {
            return Err(Error::bad_input(
                "--curve-label: give one for each --curve, in the same order; '' keeps a curve out \
                 of the legend",
            ));
        }
        let parse = |(at, text): (usize, &String)| {
            let curve = Curve::parse("--curve", text, &column_name(column))
                .or_else(|error| Curve::parse("--curve", text, column).map_err(|_| error))?;
            let label = labels.get(at).unwrap_or(text).trim().to_owned();
            Ok(Entry { text: text.trim().to_owned(), label, curve })
        };
        texts.iter().enumerate().map(parse).collect::<Result<_>>().map(Self)
    }

    /// The legend's rows, each as the widths of its entries.
    fn legend_rows(&self, picture: Size) -> Vec<Vec<f64>> {
        let (room, mut rows) = (f64::from(picture.width), Vec::<Vec<f64>>::new());
        for Entry { label, .. } in self.0.iter().filter(|entry| !entry.label.is_empty()) {
            let width = (SWATCH_WIDTH + text_width(label, LABEL_SIZE) + ENTRY_GAP).min(room);
            match rows.last_mut().filter(|row| row.iter().sum::<f64>() + width <= room) {
                Some(row) => row.push(width),
                None => rows.push(vec![width]),
            }
        }
        rows
    }

    pub(super) fn legend_height(&self, picture: Size) -> u32 {
        self.legend_rows(picture).len() as u32 * ROW_HEIGHT
    }

    /// The chart's own marks have `taken` the first colours of the palette.
    pub(super) fn draw(&self, scene: &mut Scene, frame: &Frame, taken: usize) -> Result<()> {
        let is_too_fine = |axis: &Axis| axis.high - axis.low < axis.origin.abs() * 1e-12;
        if !self.0.is_empty() && (is_too_fine(&frame.x) || is_too_fine(&frame.y)) {
            return Err(Error::bad_input(
                "--curve is computed in double precision, which cannot tell these values apart; \
                 plot a column of their differences, which --add can make",
            ));
        }
        let rows = self.legend_rows(scene.canvas.units());
        let mut places = Vec::new();
        for (row, above) in rows.iter().zip((0..rows.len() as u32).rev()) {
            let y = f64::from(frame.top - above * ROW_HEIGHT) - 14.0;
            let mut left = (scene.width() - row.iter().sum::<f64>() + ENTRY_GAP) / 2.0;
            for width in row {
                places.push((left, y));
                left += width;
            }
        }
        let colours = PALETTE.into_iter().cycle().skip(taken);
        let mut places = places.into_iter();
        for (Entry { text, label, curve }, colour) in self.0.iter().zip(colours) {
            let (pieces, dots) = Trace { curve, frame }.marks();
            if pieces.is_empty() && dots.is_empty() {
                let text = excerpt(text);
                scene.notes.push(format!("--curve: `{text}` has no value within the picture"));
            }
            // A pale border keeps a curve in sight on a heat map, which has every colour.
            if !scene.rasters.is_empty() {
                pieces.iter().for_each(|&piece| scene.line(piece, 2.0 * LINE_WIDTH, PAPER));
                dots.iter().for_each(|&dot| scene.disc(dot, LINE_WIDTH + 0.5, PAPER));
            }
            dots.into_iter().for_each(|dot| scene.disc(dot, LINE_WIDTH - 0.5, colour));
            // One line for each piece, since plotters draws sharp corners as long spikes.
            pieces.into_iter().for_each(|piece| scene.line(piece, LINE_WIDTH, colour));
            let Some((left, y)) = (!label.is_empty()).then(|| places.next()).flatten() else {
                continue;
            };
            scene.line([(left, y), (left + SWATCH_WIDTH - 8.0, y)], LINE_WIDTH, colour);
            let left = left + SWATCH_WIDTH;
            let name = Text::new(label, (left, y), LABEL_SIZE).within(scene.width() - left - 4.0);
            scene.text(Text { align: HPos::Left, ..name });
        }
        Ok(())
    }
}

/// One curve, in the units of a frame.
struct Trace<'a> {
    curve: &'a Curve,
    frame: &'a Frame,
}

impl Trace<'_> {
    /// The point at `across` units, which may lie above or below the frame.
    fn point(&self, across: f64) -> Option<Point> {
        let (Frame { x, y, .. }, [left, _, right, _]) = (self.frame, self.frame.edges());
        let at = x.low + (x.high - x.low) * (across - left) / (right - left);
        let argument = if x.is_log { 10f64.powf(at) } else { at + x.origin };
        let value = self.curve.at(argument)?;
        let (_, down) =
            self.frame.place(at, if y.is_log { value.log10() } else { value - y.origin });
        down.is_finite().then_some((across, down))
    }

    /// The straight pieces that lie within the frame, and the points there that no piece reaches, as
    /// on a staircase with narrow steps.
    fn marks(&self) -> (Vec<[Point; 2]>, Vec<Point>) {
        let [left, _, right, _] = self.frame.edges();
        let steps = ((right - left) / STRIDE).ceil();
        let across = |step: u32| left + (right - left) * f64::from(step) / steps;
        let points: Vec<_> = (0..=steps as u32).map(|step| self.point(across(step))).collect();
        let piece = |pair: &[Option<Point>]| {
            let (from, to) = (pair[0]?, pair[1]?);
            self.frame.clip([from, to]).filter(|_| self.is_unbroken(from, to))
        };
        let pieces: Vec<_> = points.windows(2).map(piece).collect();
        let is_lone = |at: usize| {
            pieces.iter().skip(at.saturating_sub(1)).take(at.min(1) + 1).all(Option::is_none)
        };
        let lone = (0..points.len()).filter(|&at| is_lone(at)).filter_map(|at| points[at]);
        let dots = lone.filter(|&dot| self.frame.holds(dot)).collect();
        (pieces.into_iter().flatten().collect(), dots)
    }

    /// A steep rise shrinks when its steeper half is taken again and again. A jump or a pole does not.
    fn is_unbroken(&self, mut from: Point, mut to: Point) -> bool {
        const HALVINGS: u32 = 30;
        let rise = |from: Point, to: Point| (to.1 - from.1).abs();
        for _ in 0..HALVINGS {
            if rise(from, to) < 2.0 * STRIDE {
                return true;
            }
            let Some(middle) = self.point((from.0 + to.0) / 2.0) else { return false };
            (from, to) =
                if rise(from, middle) > rise(middle, to) { (from, middle) } else { (middle, to) };
        }
        false
    }
}
