//! The circle, with the order in which its seats leave.

use std::f64::consts::PI;

use super::ring::{LEAST_TEXT_SIZE, Ring};
use super::scene::{GREY, INK, LABEL_SIZE, Point, RED, Scene, Size, TITLE_SIZE, Text, shade};

/// `order` holds each of the seats `1..=n` once, the survivor last.
pub(crate) fn circle(order: &[u64], title: &str, size: Size) -> Scene {
    let mut scene = Scene::new(size);
    let n = order.len();
    let room = (scene.width() - 16.0).min(scene.height() - 100.0) / 2.0;
    let disc_radius = (0.72 * PI * room / (n as f64 + 7.0)).clamp(1.0, room / 13.0);
    let ring = Ring {
        centre: (scene.width() / 2.0, scene.height() / 2.0 + 2.0),
        radius: room - (3.0 * disc_radius).max(28.0),
        places: n,
        disc_radius,
        largest: n as u64,
    };
    let has_numbers = ring.text_size() >= LEAST_TEXT_SIZE;
    // The palest end of the scale would be lost on white.
    let colour = |turn: usize| if turn == n { RED } else { shade(0.9 * turn as f64 / n as f64) };

    let width = (disc_radius / 10.0).clamp(0.5, 2.0);
    for (turn, pair) in (1..).zip(order.windows(2)) {
        let path = bow(&ring, pair[0] - 1, pair[1] - 1);
        scene.arrow(path, width, (0.6 * disc_radius).min(14.0), colour(turn));
    }
    for (turn, &seat) in (1..).zip(order) {
        ring.draw_disc(&mut scene, seat as usize - 1, seat, colour(turn));
        if has_numbers {
            let at = ring.point(seat as f64 - 1.0, 2.0 * disc_radius);
            let size = (0.85 * ring.text_size()).max(LEAST_TEXT_SIZE);
            scene.text(Text {
                colour: if turn == n { RED } else { GREY },
                ..Text::new(turn, at, size)
            });
        }
    }
    if !has_numbers {
        let stride = n.div_ceil(12).next_multiple_of(10usize.pow((n / 12).max(1).ilog10()));
        for seat in (stride..=n).step_by(stride) {
            let at = ring.point(seat as f64 - 1.0, disc_radius + 17.0);
            scene.text(Text { colour: GREY, ..Text::new(seat, at, 11.0) });
        }
    }
    let Some(&survivor) = order.last() else { return scene };
    if disc_radius < 4.0 {
        scene.disc(ring.point(survivor as f64 - 1.0, 0.0), 4.0, RED);
    }

    scene.caption(title, 24.0, TITLE_SIZE, INK);
    let key = match has_numbers {
        true => "Seats are on the discs, and turns outside.",
        false => "Seats run clockwise from the top. The darkest leave first.",
    };
    let key = format!("{key} Seat {survivor} survives.");
    scene.caption(&key, scene.height() - 22.0, LABEL_SIZE, GREY);
    scene
}

/// A curve inside the ring between two places. Short hops bow inwards, clear of the discs between.
fn bow(ring: &Ring, from: u64, to: u64) -> Vec<Point> {
    const PIECES: u32 = 24;
    let [start, end] = [from, to].map(|place| ring.point(place as f64, -1.1 * ring.disc_radius));
    let hop = (end.0 - start.0).hypot(end.1 - start.1) / (2.0 * ring.radius);
    let kept = (1.0 - 1.5 * hop.powf(0.8)).max(0.35);
    let along = |start: f64, end: f64, centre: f64, t: f64| {
        let control = centre + kept * ((start + end) / 2.0 - centre);
        (1.0 - t).powi(2) * start + 2.0 * t * (1.0 - t) * control + t * t * end
    };
    let point =
        |t| (along(start.0, end.0, ring.centre.0, t), along(start.1, end.1, ring.centre.1, t));
    (0..=PIECES).map(|piece| point(f64::from(piece) / f64::from(PIECES))).collect()
}
