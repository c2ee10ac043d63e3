//! From bins to pixels: the density of a scatter plot, and the cells of a heat map.

use plotters::style::RGBColor;

use super::axis::Axis;
use super::bins::{Bins, Division};
use super::canvas::Size;
use super::scene::PAPER;

/// The values that one column or row of bins is drawn over.
pub(super) struct Band {
    slot: usize,
    pub from: f64,
    pub to: f64,
}

/// Bands that are wide enough for a lone point to be seen.
///
/// Each is a whole number of bins wide, so that evenly filled bins overlap evenly, with no stripes.
pub(super) fn dots(division: Division, shift: f64, unit: f64) -> Vec<Band> {
    let width = (1.8 * unit / division.width).ceil() * division.width;
    let band = |(start, slot): (f64, usize)| {
        let from = start + shift + (division.width - width) / 2.0;
        Band { slot, from, to: from + width }
    };
    division.bins().map(band).collect()
}

/// The columns and the rows that hold a point, each reaching half way to its neighbours.
pub(super) fn cells(bins: &Bins, shifts: [f64; 3]) -> [Vec<Band>; 2] {
    let is_used = |column: usize, row: usize| bins.at(column, row)[0] > 0.0;
    let columns = bins.x.bins().filter(|&(_, c)| bins.y.bins().any(|(_, r)| is_used(c, r)));
    let rows = bins.y.bins().filter(|&(_, r)| bins.x.bins().any(|(_, c)| is_used(c, r)));
    [tile(columns.collect(), shifts[0]), tile(rows.collect(), shifts[1])]
}

/// A gap far wider than the one beside it is missing data, and stays blank.
fn tile(starts: Vec<(f64, usize)>, shift: f64) -> Vec<Band> {
    const WIDEST_RATIO: f64 = 3.0;
    let gap = |at: usize| Some(starts.get(at)?.0 - starts.get(at.checked_sub(1)?)?.0);
    let reach = |near: Option<f64>, far: Option<f64>| match (near, far) {
        (Some(near), Some(far)) if near > WIDEST_RATIO * far => far / 2.0,
        _ => near.or(far).unwrap_or(1.0) / 2.0,
    };
    let band = |(at, &(start, slot)): (usize, &(f64, usize))| {
        let (before, after) = (gap(at).or(gap(2)), gap(at + 1).or(gap(at.saturating_sub(1))));
        let (below, above) = (gap(at).or(after), gap(at + 1).or(before));
        let centre = start + shift;
        let (down, up) = (reach(below, after), reach(above, before));
        Band { slot, from: centre - down, to: centre + up }
    };
    starts.iter().enumerate().map(band).collect()
}

/// The share of the crossings of columns and rows that hold a point.
pub(super) fn occupancy(bins: &Bins, [columns, rows]: &[Vec<Band>; 2]) -> f64 {
    let used =
        |column: &Band| rows.iter().filter(|r| bins.at(column.slot, r.slot)[0] > 0.0).count();
    columns.iter().map(used).sum::<usize>() as f64 / (columns.len() * rows.len()) as f64
}

/// For each pixel, top row first, the points that cover it and the sum of their z.
pub(super) struct Coverage(Vec<[f64; 2]>);

impl Coverage {
    /// With `is_crisp`, bands that are a pixel wide or more end on a pixel's edge.
    pub fn new(
        bins: &Bins,
        bands: &[Vec<Band>; 2],
        axes: [&Axis; 2],
        size: Size,
        is_crisp: bool,
    ) -> Self {
        let (width, height) = (size.width as usize, size.height as usize);
        let spread = |bands: &[Band], axis: &Axis, pixels: usize| -> Vec<_> {
            bands.iter().map(|band| (band.slot, overlaps(band, axis, pixels, is_crisp))).collect()
        };
        let rows = spread(&bands[1], axes[1], height);
        let mut pixels = vec![[0.0; 2]; width * height];
        for (column, across) in spread(&bands[0], axes[0], width) {
            let mut strip = vec![[0.0; 2]; height];
            for (row, up) in &rows {
                let cell = bins.at(column, *row);
                up.iter().for_each(|&(y, share)| accumulate(&mut strip[y], cell, share));
            }
            for (line, cell) in pixels.chunks_mut(width).rev().zip(strip) {
                across.iter().for_each(|&(x, share)| accumulate(&mut line[x], cell, share));
            }
        }
        Self(pixels)
    }

    pub fn densest(&self) -> f64 {
        self.0.iter().map(|pixel| pixel[0]).fold(0.0, f64::max)
    }

    /// Colours each pixel that holds anything by its number of points and their mean z.
    pub fn paint(&self, colour: impl Fn(f64, f64) -> RGBColor) -> Vec<u8> {
        let pixel = |&[count, sum]: &[f64; 2]| {
            let RGBColor(red, green, blue) =
                if count > 0.0 { colour(count, sum / count) } else { PAPER };
            [red, green, blue]
        };
        self.0.iter().flat_map(pixel).collect()
    }
}

fn accumulate(total: &mut [f64; 2], cell: [f64; 2], share: f64) {
    *total = [total[0] + cell[0] * share, total[1] + cell[1] * share];
}

/// The pixels that a band touches, with how much of each.
fn overlaps(band: &Band, axis: &Axis, pixels: usize, is_crisp: bool) -> Vec<(usize, f64)> {
    let [mut from, mut to] = [band.from, band.to].map(|end| axis.share(end) * pixels as f64);
    if is_crisp && to - from >= 1.0 {
        (from, to) = (from.round(), to.round());
    }
    let overlap = |pixel: usize| (pixel, to.min(pixel as f64 + 1.0) - from.max(pixel as f64));
    (from as usize..pixels.min(to.ceil() as usize)).map(overlap).collect()
}
