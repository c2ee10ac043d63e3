//! The circle or the line, with the order in which its seats leave.

use std::collections::HashSet;
use std::f64::consts::PI;

use plotters::style::RGBColor;

use super::canvas::Canvas;
use super::captions::Captions;
use super::ring::{Discs, LEAST_TEXT_SIZE, Ring, width};
use super::scene::{GREY, Point, RED, Scene, Text, shade};

/// How many straight pieces make a curve.
const PIECES: u32 = 24;

/// So many red seats can be enlarged, and still be told apart.
const FEW: usize = 50;

/// Those who have left, where the picture is about those who have not.
const GONE: RGBColor = RGBColor(200, 204, 210);

/// Where the seats lie in the picture. Places count from 0.
trait Layout {
    /// For the key: where the turns are written, and which way the seats run.
    const WORDS: [&str; 2];

    /// The point `outward` units from a place, on the side of its labels.
    fn beside(&self, place: f64, outward: f64) -> Point;

    /// A curve between two places, clear of the discs between.
    fn hop(&self, from: u64, to: u64) -> Vec<Point>;
}

/// A count of `n` people, as far as it is drawn.
pub(crate) struct Count {
    pub n: u64,
    /// Those who have left, in order. The other seats are still in.
    pub gone: Vec<u64>,
    /// Unless it is stopped at a turn, all have left, and the last of them is the survivor.
    pub is_stopped: bool,
}

impl Count {
    /// The seats to mark in red, and what the key says of them.
    fn marked(&self) -> (Vec<u64>, String) {
        if let Some(&survivor) = self.gone.last().filter(|_| !self.is_stopped) {
            return (vec![survivor], format!("Seat {survivor} survives."));
        }
        let gone: HashSet<_> = self.gone.iter().collect();
        let seats = Vec::from_iter((1..=self.n).filter(|seat| !gone.contains(seat)));
        let words = match seats[..] {
            [] => "Nobody is still in.".to_owned(),
            [seat] => format!("Seat {seat} is still in."),
            _ => format!("The {} in red are still in.", seats.len()),
        };
        (seats, words)
    }
}

pub(crate) fn circle(count: &Count, captions: &Captions, canvas: Canvas) -> Scene {
    let scene = Scene::new(canvas);
    let (top, height) = captions.room(&scene);
    let n = count.n as usize;
    let room = (scene.width() - 16.0).min(height) / 2.0;
    let disc_radius = (0.72 * PI * room / (n as f64 + 7.0)).clamp(scene.pixel(), room / 13.0);
    let ring = Ring {
        centre: (scene.width() / 2.0, top + height / 2.0),
        radius: room - (3.0 * disc_radius).max(28.0),
        places: n,
        disc_radius,
        widest: width(n),
    };
    draw(scene, &ring, ring.discs(), count, captions)
}

/// The same for people who stand in a line.
pub(crate) fn line(count: &Count, captions: &Captions, canvas: Canvas) -> Scene {
    let scene = Scene::new(canvas);
    let (top, height) = captions.room(&scene);
    let (length, room) = (scene.width() - 48.0, height / 2.0);
    let spacing = length / count.n as f64;
    let disc_radius = (0.42 * spacing).min(room / 13.0).max(scene.pixel());
    let below = (3.0 * disc_radius).max(28.0);
    let row = Row {
        first: (24.0 + spacing / 2.0, top + height / 2.0),
        spacing,
        clearances: [1.1 * disc_radius, below],
        steepness: ((room - below) / length).min(0.5),
    };
    draw(scene, &row, Discs { radius: disc_radius, widest: width(count.n) }, count, captions)
}

fn draw<L: Layout>(
    mut scene: Scene,
    layout: &L,
    discs: Discs,
    count: &Count,
    captions: &Captions,
) -> Scene {
    let (n, order, disc_radius) = (count.n as usize, &count.gone, discs.radius);
    let least_text_size = LEAST_TEXT_SIZE * scene.pixel();
    let has_numbers = discs.text_size() >= least_text_size;
    let colour = |turn: usize| match count.is_stopped {
        true => GONE,
        false if turn == n => RED,
        // The palest end of the scale would be lost on white.
        false => shade(0.9 * turn as f64 / n as f64),
    };

    let width = (disc_radius / 10.0).clamp(0.5 * scene.pixel(), 2.0);
    for (turn, pair) in (1..).zip(order.windows(2)) {
        let path = layout.hop(pair[0] - 1, pair[1] - 1);
        scene.arrow(path, width, (0.6 * disc_radius).min(14.0), colour(turn));
    }
    for (turn, &seat) in (1..).zip(order) {
        discs.draw(&mut scene, layout.beside(seat as f64 - 1.0, 0.0), seat, colour(turn));
        if has_numbers {
            let at = layout.beside(seat as f64 - 1.0, 2.0 * disc_radius);
            let size = (0.85 * discs.text_size()).max(least_text_size);
            scene.text(Text {
                colour: if colour(turn) == RED { RED } else { GREY },
                ..Text::new(turn, at, size)
            });
        }
    }
    if !has_numbers {
        let stride = n.div_ceil(12).next_multiple_of(10usize.pow((n / 12).max(1).ilog10()));
        for seat in (stride..=n).step_by(stride) {
            let at = layout.beside(seat as f64 - 1.0, disc_radius + 17.0);
            scene.text(Text { colour: GREY, ..Text::new(seat, at, 11.0) });
        }
    }
    let (marked, words) = count.marked();
    for &seat in &marked {
        let centre = layout.beside(seat as f64 - 1.0, 0.0);
        if !has_numbers && disc_radius < 4.0 && marked.len() <= FEW {
            scene.disc(centre, 4.0, RED);
        } else if count.is_stopped {
            discs.draw(&mut scene, centre, seat, RED);
        }
    }

    let [side, direction] = L::WORDS;
    let key = match has_numbers {
        true => format!("Seats are on the discs, and turns {side}."),
        false if count.is_stopped => format!("Seats run {direction}."),
        false => format!("Seats run {direction}. The darkest leave first."),
    };
    captions.draw(&mut scene, &format!("{key} {words}"));
    scene
}

impl Layout for Ring {
    const WORDS: [&str; 2] = ["outside", "clockwise from the top"];

    fn beside(&self, place: f64, outward: f64) -> Point {
        self.point(place, outward)
    }

    /// Inside the ring, where short hops bow inwards.
    fn hop(&self, from: u64, to: u64) -> Vec<Point> {
        let [start, end] =
            [from, to].map(|place| self.point(place as f64, -1.1 * self.disc_radius));
        let hop = (end.0 - start.0).hypot(end.1 - start.1) / (2.0 * self.radius);
        let kept = (1.0 - 1.5 * hop.powf(0.8)).max(0.35);
        let along = |start: f64, end: f64, centre: f64, t: f64| {
            let control = centre + kept * ((start + end) / 2.0 - centre);
            (1.0 - t).powi(2) * start + 2.0 * t * (1.0 - t) * control + t * t * end
        };
        let point =
            |t| (along(start.0, end.0, self.centre.0, t), along(start.1, end.1, self.centre.1, t));
        (0..=PIECES).map(|piece| point(f64::from(piece) / f64::from(PIECES))).collect()
    }
}

/// Places evenly spaced from left to right.
struct Row {
    first: Point,
    spacing: f64,
    /// How far above the row, and how far below it, the curves end.
    clearances: [f64; 2],
    /// The height of a curve, for each unit of its width.
    steepness: f64,
}

impl Layout for Row {
    const WORDS: [&str; 2] = ["below", "from left to right"];

    fn beside(&self, place: f64, outward: f64) -> Point {
        (self.first.0 + place * self.spacing, self.first.1 + outward)
    }

    /// Above the row to the right, and below it to the left.
    fn hop(&self, from: u64, to: u64) -> Vec<Point> {
        let outward = if to > from { -self.clearances[0] } else { self.clearances[1] };
        let [start, end] = [from, to].map(|place| self.beside(place as f64, outward));
        let width = end.0 - start.0;
        let point = |piece| {
            let (sin, cos) = (PI * f64::from(piece) / f64::from(PIECES)).sin_cos();
            (start.0 + width * (1.0 - cos) / 2.0, start.1 - self.steepness * width * sin)
        };
        (0..=PIECES).map(point).collect()
    }
}
