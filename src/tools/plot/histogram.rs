//! How the values of one column are distributed.

use std::io::{self, BufReader, BufWriter, Read, Seek, Write};

use tempfile::SpooledTempFile;

use super::axis::Axis;
use super::columns::{Extent, Variable, read_columns};
use super::curves::Curves;
use super::frame::Frame;
use super::intervals::Intervals;
use super::scene::{BLUE, INK, PAPER, Scene, Shape, Size, TITLE_SIZE, mix};
use crate::engine::input::Lines;
use crate::{Error, Result};

/// The intervals are known only after the last row, so values wait: past this, in a temporary file.
const BYTES_IN_MEMORY: usize = 16 << 20;

/// Bars this many pixels wide are set apart.
const WIDE_BAR: f64 = 5.0;

pub(crate) struct Histogram {
    x: Axis,
    intervals: Intervals,
    /// The rows in each interval.
    counts: Vec<u64>,
    notes: Vec<String>,
}

impl Histogram {
    /// Counts the values of the first variable in `bars` intervals, or in as many as suit them.
    pub fn read(lines: Lines, variables: &[Variable], bars: Option<u32>) -> Result<Self> {
        let mut waiting = BufWriter::new(SpooledTempFile::new(BYTES_IN_MEMORY));
        let keep = |[x, ..]: [f64; 3], _: &str| waiting.write_all(&x.to_ne_bytes()).map_err(lost);
        let Extent { mut axes, shifts, count, mut notes } =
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
        for _ in 0..count {
            values.read_exact(&mut bytes).map_err(lost)?;
            counts[intervals.index(f64::from_ne_bytes(bytes) + shifts[0])] += 1;
        }
        Ok(Self { x, intervals, counts, notes })
    }

    pub fn draw(
        self,
        y_label: Option<&str>,
        is_log: bool,
        curves: &Curves,
        title: Option<&str>,
        size: Size,
    ) -> Result<Scene> {
        let label = y_label.map_or_else(|| self.name_of_counts(), str::to_owned);
        let Self { x, intervals: Intervals { edges, .. }, counts, notes } = self;
        let height = |count: u64| if is_log { (count as f64).log10() } else { count as f64 };
        // On a log axis, the bars rise from below a count of 1, but above the tick at a half.
        let low = if is_log { 0.6f64.log10() } else { 0.0 };
        let high = low + 1.05 * (height(counts.iter().copied().max().unwrap_or(1)) - low);
        let y = Axis { label, low, high, is_log, is_whole: true, origin: 0.0 };
        let x = Axis { low: edges[0], high: edges[counts.len()], ..x }.padded(0.025);

        let mut scene = Scene { notes, ..Scene::new(size) };
        let frame =
            Frame::new(size, [x, y], None, None, title.is_some(), curves.legend_height(size));
        frame.draw_grid(&mut scene);
        // Paler than a point, so that a curve stands out on it.
        let colour = mix(BLUE, PAPER, 0.25);
        for (ends, count) in edges.windows(2).zip(counts).filter(|(_, count)| *count > 0) {
            let (left, bottom) = frame.place(ends[0], low);
            let (right, top) = frame.place(ends[1], height(count));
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
        if let Some(title) = title {
            scene.caption(title, 24.0, TITLE_SIZE, INK);
        }
        Ok(scene)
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
