//! A shuffle's cycles, each as a ring of its cards.

use std::f64::consts::{PI, TAU};

use plotters::style::RGBColor;

use super::canvas::Canvas;
use super::captions::Captions;
use super::ring::{Ring, width};
use super::scene::{GREY, LABEL_SIZE, PALETTE, Point, Scene, Text};

/// Lengths are in disc radii until the picture's scale is known.
const CARD_SPACING: f64 = 3.5;
const RING_MARGIN: f64 = 1.6;
const LARGEST_DISC: f64 = 32.0;

/// `cycles` holds each of the cards `1..=n` once, and `names` has their labels. `order` is the
/// shuffle's, as text.
pub(crate) fn cycles(
    mut cycles: Vec<Vec<u64>>,
    names: &[String],
    order: &str,
    captions: &Captions,
    canvas: Canvas,
) -> Scene {
    cycles.sort_by_key(|cycle| std::cmp::Reverse(cycle.len()));
    let widest = names.iter().map(width).fold(0.0, f64::max);
    let mut scene = Scene::new(canvas);
    let (width, (top, height)) = (scene.width() - 24.0, captions.room(&scene));
    let mut scale = LARGEST_DISC;
    let centres = loop {
        match pack(&cycles, width / scale, height / scale) {
            Some(centres) => break centres,
            None => scale *= 0.97,
        }
    };

    let lengths = cycles.chunk_by(|one, next| one.len() == next.len());
    let coloured = lengths.zip(PALETTE.iter().cycle()).flat_map(|(same, &colour)| {
        same.iter().map(move |cycle| (cycle, if cycle.len() == 1 { GREY } else { colour }))
    });
    for ((cycle, colour), (x, y)) in coloured.zip(centres) {
        let ring = Ring {
            centre: (12.0 + x * scale, top + y * scale),
            radius: ring_radius(cycle.len()) * scale,
            places: cycle.len(),
            disc_radius: scale,
            widest,
        };
        draw_cycle(&mut scene, &ring, cycle, names, colour);
    }

    let count =
        if cycles.len() == 1 { "1 cycle".into() } else { format!("{} cycles", cycles.len()) };
    let key = format!(
        "{count}, order {order}. An arrow leads from each card to the one that takes its place."
    );
    captions.draw(&mut scene, &key);
    scene
}

fn ring_radius(cards: usize) -> f64 {
    if cards == 1 { 0.0 } else { CARD_SPACING / 2.0 / (PI / cards as f64).sin() }
}

/// The centres of the rings, set in centred rows, or `None` if they do not fit.
fn pack(cycles: &[Vec<u64>], width: f64, height: f64) -> Option<Vec<Point>> {
    let side = |cycle: &Vec<u64>| 2.0 * (ring_radius(cycle.len()) + RING_MARGIN);
    let mut sides = cycles.iter().map(side).peekable();
    let (mut centres, mut top): (Vec<Point>, f64) = (Vec::new(), 0.0);
    // The rings come largest first, so the first of a row sets its height.
    while let Some(&row_height) = sides.peek() {
        let (first, mut used) = (centres.len(), 0.0);
        while let Some(side) = sides.next_if(|side| used + side <= width) {
            centres.push((used + side / 2.0, top + row_height / 2.0));
            used += side;
        }
        top += row_height;
        if top > height || centres.len() == first {
            return None;
        }
        centres[first..].iter_mut().for_each(|centre| centre.0 += (width - used) / 2.0);
    }
    Some(centres.into_iter().map(|(x, y)| (x, y + (height - top) / 2.0)).collect())
}

fn draw_cycle(scene: &mut Scene, ring: &Ring, cycle: &[u64], names: &[String], colour: RGBColor) {
    const PIECES: u32 = 8;
    if ring.radius - ring.disc_radius > 40.0 {
        let length = Text::new(format!("length {}", cycle.len()), ring.centre, LABEL_SIZE);
        scene.text(Text { colour: GREY, ..length });
    }
    for (place, &card) in cycle.iter().enumerate() {
        if cycle.len() > 1 {
            // The share of the arc between two cards that each one's disc covers.
            let covered =
                2.0 * (0.55 * ring.disc_radius / ring.radius).asin() * ring.places as f64 / TAU;
            let share =
                |piece| covered + (1.0 - 2.0 * covered) * f64::from(piece) / f64::from(PIECES);
            let path = (0..=PIECES).map(|piece| ring.point(place as f64 + share(piece), 0.0));
            let width = (ring.disc_radius / 10.0).max(0.5 * scene.pixel());
            scene.arrow(path.collect(), width, 0.6 * ring.disc_radius, GREY);
        }
        ring.draw_disc(scene, place, &names[card as usize - 1], colour);
    }
}
