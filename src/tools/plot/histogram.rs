//! How the values of one column are distributed.

use std::f64::consts::LN_10;
use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::axis::{Axis, LARGEST_LINEAR};
use super::canvas::Canvas;
use super::columns::{Extent, Row, Variable, read_columns};
use super::curves::Curves;
use super::frame::Frame;
use super::intervals::Intervals;
use super::limits::Limits;
use super::scene::{BLUE, PAPER, Scene, Shape, mix};
use crate::engine::input::Lines;
use crate::{Error, Result};

/// The intervals are known only after the last row, so values wait: past this, in a temporary file.
const BYTES_IN_MEMORY: usize = 16 << 20;

/// Bars this many units wide are set apart.
const WIDE_BAR: f64 = 5.0;

/// What the heights of the bars show, as the user asked for it.
pub(crate) struct Heights<'a> {
    pub label: Option<&'a str>,
    pub is_log: bool,
    /// A bar's area is then its share of the rows.
    pub is_density: bool,
    pub limits: Limits,
}

pub(crate) struct Histogram {
    x: Axis,
    intervals: Intervals,
    /// The rows in each interval, also where a limit cuts it.
    counts: Vec<u64>,
    /// Those outside the limits too, so that limits do not change a density.
    rows: u64,
    notes: Vec<String>,
}

impl Histogram {
    /// Counts the values of the first variable in `bars` intervals, or in as many as suit them.
    pub fn read(lines: Lines, variables: &[Variable], bars: Option<u32>) -> Result<Self> {
        let mut waiting = BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY));
        let mut rows = 0;
        let keep = |row: Row| {
            rows += 1;
            waiting.write_all(&row.point[0].to_ne_bytes()).map_err(lost)
        };
        let Extent { mut axes, shifts, count, mut notes, .. } =
            read_columns(lines, variables, None, keep)?;
        let x = axes.swap_remove(0);
        let intervals = Intervals::covering(&x, count, bars);
        if let Some(bars) = bars.filter(|&bars| bars as usize != intervals.count()) {
            let reason = match x.low < x.high && x.is_whole && !x.is_log {
                true => "each must hold equally many integers",
                false => "the values cannot be told apart",
            };
            notes
                .push(format!("--bins: drew {} and not {bars}, since {reason}", intervals.count()));
        }

        waiting.rewind().map_err(lost)?;
        let mut values = BufReader::new(waiting.get_mut());
        let (mut counts, mut bytes) = (vec![0; intervals.count()], [0; 8]);
        for _ in 0..rows {
            values.read_exact(&mut bytes).map_err(lost)?;
            if let Some(at) = intervals.index(f64::from_ne_bytes(bytes) + shifts[0]) {
                counts[at] += 1;
            }
        }
        Ok(Self { x, intervals, counts, rows, notes })
    }

    pub fn draw(
        self,
        heights: &Heights,
        curves: &Curves,
        title: Option<&str>,
        canvas: Canvas,
    ) -> Result<Scene> {
        let bars = self.bars(heights);
        let (axes, size) = ([self.x_axis(), self.y_axis(heights, &bars)?], canvas.units());
        let mut scene = Scene { notes: self.notes, ..Scene::new(canvas) };
        let frame = Frame::new(size, axes, None, None, title.is_some(), curves.legend_height(size));
        frame.draw_grid(&mut scene);

        let Frame { x, y, .. } = &frame;
        let cut = bars.iter().filter(|bar| !(y.low..=y.high).contains(&bar.1)).count();
        if cut > 0 {
            scene.notes.push(format!(
                "--y-limits: the top of {cut} of the {} bars is outside",
                bars.len()
            ));
        }
        let base = if y.is_log { y.low } else { y.low.max(0.0) };
        // Paler than a point, so that a curve stands out on it.
        let colour = mix(BLUE, PAPER, 0.25);
        for &([from, to], height) in bars.iter().filter(|bar| bar.1 >= base && base < y.high) {
            let (left, bottom) = frame.place(from.max(x.low), base);
            let (right, top) = frame.place(to.min(x.high), height.min(y.high));
            // A lone value in the tail must show beside a bar of millions.
            let top = top.min(bottom - 1.5);
            let (left, right) = match right - left {
                WIDE_BAR.. => (left.floor() + 1.0, right.floor()),
                _ => (left, right.max(left + 1.0)),
            };
            let corners = vec![(left, bottom), (left, top), (right, top), (right, bottom)];
            scene.shapes.push(Shape::Polygon { corners, colour });
        }
        curves.draw(&mut scene, &frame, 1)?;
        frame.draw_axes(&mut scene);
        scene.title(title);
        Ok(scene)
    }

    /// The ends and the height of each bar that holds a row.
    fn bars(&self, heights: &Heights) -> Vec<([f64; 2], f64)> {
        let bar = |(ends, &count): (&[f64], &u64)| {
            let (count, [from, to]) = (count as f64, [ends[0], ends[1]]);
            // In logarithms, since the width of a bar on a log axis may be past the range of `f64`.
            let width = match self.x.is_log {
                true => to + (-((from - to) * LN_10).exp_m1()).log10(),
                false => (to - from).log10(),
            };
            let height = match (heights.is_density, heights.is_log) {
                (false, false) => count,
                (false, true) => count.log10(),
                (true, true) => (count / self.rows as f64).log10() - width,
                (true, false) if self.x.is_log => count / self.rows as f64 / 10f64.powf(width),
                (true, false) => count / self.rows as f64 / (to - from),
            };
            ([from, to], height)
        };
        let counted = self.intervals.edges.windows(2).zip(&self.counts);
        counted.filter(|(_, count)| **count > 0).map(bar).collect()
    }

    fn x_axis(&self) -> Axis {
        let (x, edges) = (&self.x, &self.intervals.edges);
        // An integer at a limit keeps the whole width of its bar.
        let (low, high) = match x.is_whole && !x.is_log {
            true => (x.low.min(x.low.ceil() - 0.5), x.high.max(x.high.floor() + 0.5)),
            false => (x.low, x.high),
        };
        let low = if x.is_fixed[0] { low } else { edges[0] };
        let high = if x.is_fixed[1] { high } else { edges[self.counts.len()] };
        Axis { low, high, ..x.clone() }.padded(0.025)
    }

    fn y_axis(&self, heights: &Heights, bars: &[([f64; 2], f64)]) -> Result<Axis> {
        let &Heights { label, is_log, is_density, ref limits } = heights;
        let all = || bars.iter().map(|bar| bar.1);
        let (least, most) = (all().fold(f64::MAX, f64::min), all().fold(f64::MIN, f64::max));
        if !is_log && !(LARGEST_LINEAR.recip()..LARGEST_LINEAR).contains(&most) || !most.is_finite()
        {
            return Err(Error::bad_input(
                "--density: these densities do not fit a linear axis; add --log-y",
            ));
        }
        // On a log axis, the bars rise from below a count of 1, but above the tick at a half.
        let base = if is_log { 0.6f64.log10() + if is_density { least } else { 0.0 } } else { 0.0 };
        let limits = limits.0.each_ref().map(|limit| limit.as_ref().map(|limit| limit.value));
        let low = limits[0].unwrap_or(base);
        let name = || if is_density { "density".to_owned() } else { self.name_of_counts() };
        let (label, high) = (label.map_or_else(name, str::to_owned), low + 1.05 * (most - low));
        let y = Axis { label, low, high, is_log, is_whole: !is_density, ..Axis::default() }
            .limited(limits);
        if y.high - y.low <= y.high.abs() * 1e-13 {
            return Err(Error::bad_input(
                "--y-limits: no bar ends within these limits; widen them",
            ));
        }
        Ok(y)
    }

    /// It gives the bars' width, which a curve needs to match their height.
    fn name_of_counts(&self) -> String {
        let width = self.intervals.width;
        if self.x.is_log || width == 1.0 || self.counts.len() == 1 {
            return "count".to_owned();
        }
        let short: f64 = format!("{width:.3e}").parse().unwrap_or(width);
        let about = if (short / width - 1.0).abs() < 1e-12 { "" } else { "about " };
        match short {
            1e-5..1e9 => format!("count, in bars of width {about}{short}"),
            _ => format!("count, in bars of width {about}{short:e}"),
        }
    }
}

fn lost(cause: io::Error) -> Error {
    Error::unfinished(format!(
        "cannot keep the values in a temporary file ({cause}); set TMPDIR to a folder with room"
    ))
}
