//! Scatter plots and heat maps.

use plotters::style::RGBColor;

use super::axis::Axis;
use super::canvas::Canvas;
use super::columns::Extent;
use super::curves::Curves;
use super::frame::Frame;
use super::points::Points;
use super::raster::{self, Band, Coverage};
use super::scene::{BLUE, MOST_MARKS, PAPER, Raster, Scene, mix, shade};
use crate::Result;

/// A z column whose points fill less of their grid than this is drawn as coloured dots.
const LEAST_OCCUPANCY: f64 = 0.15;

/// A scatter plot of `points`, or a heat map if they have a z.
pub(crate) fn chart(
    mut points: Points,
    curves: &Curves,
    title: Option<&str>,
    canvas: Canvas,
) -> Result<Scene> {
    let z = points.extent.axes.get(2).map(|z| z.padded(0.0));
    let is_few = points.extent.count <= MOST_MARKS;
    if z.is_some() || !is_few {
        points.bins.add(&points.loose);
    }
    let Points { bins, extent: Extent { axes, shifts, count, notes, .. }, series, .. } = &points;
    let cells = z.as_ref().map(|_| raster::cells(bins, *shifts));
    let cells = cells.filter(|cells| raster::occupancy(bins, cells) >= LEAST_OCCUPANCY);
    let [x, y] = [0, 1].map(|at| match &cells {
        Some(cells) => spanning(&axes[at], &cells[at]),
        None => axes[at].padded(0.025),
    });

    let (mut scene, size) = (Scene::new(canvas), canvas.units());
    scene.notes.clone_from(notes);
    let frame = Frame::new(
        size,
        [x, y],
        z.as_ref(),
        series.legend_width(),
        title.is_some(),
        curves.legend_height(size),
    );
    let colour = |value: f64| z.as_ref().map_or(BLUE, |z| shade(z.share(value + shifts[2])));
    let mut shows_means = false;
    if cells.is_none() && is_few {
        frame.draw_grid(&mut scene);
        let radius = (9.0 / (*count as f64).powf(0.2)).clamp(1.2, 4.0);
        let place = |&[x, y, _]: &[f64; 3]| frame.place(x + shifts[0], y + shifts[1]);
        if series.is_wanted() {
            let all = [(&points.loose, true), (&points.beyond, false)].into_iter();
            let numbered = all.flat_map(|(points, is_within)| {
                points.iter().map(move |point| (place(point), point[2] as usize, is_within))
            });
            series.draw(&mut scene, &frame, &Vec::from_iter(numbered), radius);
            let [_, top, right, _] = frame.edges();
            series.draw_legend(&mut scene, (right + 16.0, top));
        } else {
            points
                .loose
                .iter()
                .for_each(|point| scene.disc(place(point), radius, colour(point[2])));
        }
    } else {
        let (Frame { x, y, left, top, size, .. }, is_crisp) = (&frame, cells.is_some());
        let unit = |axis: &Axis, units: u32| (axis.high - axis.low) / f64::from(units);
        let bands = cells.unwrap_or_else(|| {
            let across = raster::dots(bins.x, shifts[0], unit(x, size.width));
            [across, raster::dots(bins.y, shifts[1], unit(y, size.height))]
        });
        let (left, top, size) = canvas.block(*left, *top, *size);
        let coverage = Coverage::new(bins, &bands, [x, y], size, is_crisp);
        let densest = coverage.densest();
        shows_means = densest > 1.01;
        let rgb = coverage.paint(|count, z_mean| match z {
            Some(_) => colour(z_mean),
            None => density_colour(count, densest),
        });
        scene.rasters.push(Raster { left, top, size, rgb });
    }
    curves.draw(&mut scene, &frame, series.colours())?;
    frame.draw_axes(&mut scene);
    if let Some(mut z) = z {
        if shows_means {
            z.label += if z.is_log { " (geometric mean)" } else { " (mean)" };
        }
        frame.draw_colour_bar(&mut scene, &z);
    }
    scene.title(title);
    Ok(scene)
}

/// A limit does not cut the cell that it falls in.
fn spanning(axis: &Axis, bands: &[Band]) -> Axis {
    let (low, high) = (bands[0].from, bands[bands.len() - 1].to);
    let low = if axis.is_fixed[0] { low.min(axis.low) } else { low };
    let high = if axis.is_fixed[1] { high.max(axis.high) } else { high };
    Axis { low, high, ..axis.clone() }.padded(0.0)
}

/// Pale blue for one point, deepening with the logarithm of their number.
fn density_colour(count: f64, densest: f64) -> RGBColor {
    let (one, most) = (RGBColor(120, 172, 220), RGBColor(6, 38, 92));
    if count <= 1.0 {
        return mix(PAPER, one, count);
    }
    mix(one, most, count.ln() / densest.max(2.0).ln())
}
