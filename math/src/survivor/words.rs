//! The loops for one step `p`, on machine words.

use std::hint::select_unpredictable;

use crate::arithmetic::add_mod;

/// Where a person stands, from 0 at the next to be counted, while `size` people are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub size: u64,
    pub position: u64,
}

impl Place {
    pub const SURVIVOR: Self = Self { size: 1, position: 0 };
}

/// `number mod size`, with no division where it is already less.
#[inline(always)]
pub(super) fn reduced(number: u64, size: u64) -> u64 {
    if number < size { number } else { number % size }
}

/// Division by one number, many times, with a multiplication.
#[derive(Clone, Copy, Debug)]
pub struct Divisor {
    divisor: u64,
    reciprocal: u64,
}

impl Divisor {
    pub fn new(divisor: u64) -> Self {
        Self { divisor, reciprocal: u64::MAX / divisor }
    }

    #[inline(always)]
    pub fn div_rem(self, x: u64) -> (u64, u64) {
        // The reciprocal is at most 1 below 2^64 / divisor, so this quotient is at most 1 short.
        let quotient = ((u128::from(x) * u128::from(self.reciprocal)) >> 64) as u64;
        let remainder = x - quotient * self.divisor;
        let (reduced, is_right) = remainder.overflowing_sub(self.divisor);
        (quotient + u64::from(!is_right), select_unpredictable(is_right, remainder, reduced))
    }
}

/// The recurrence as it is written, with a division on each row.
pub(super) fn divide_rows(from: Place, to: u64, p: u64) -> u64 {
    (from.size..to).fold(from.position, |x, before| add_mod(x, p % (before + 1), before + 1))
}

/// The recurrence. `p / size` stays the same over long stretches of rows, and within one
/// `p mod size` falls by that quotient from row to row, with no division.
pub(super) fn rows(from: Place, to: u64, p: u64) -> u64 {
    // A stretch is about size² / p rows long, so those before this have under 16.
    let mut size = (4 * (p as f64).sqrt() as u64).clamp(from.size, to);
    let mut x = divide_rows(from, size, p);
    while size < to {
        let (quotient, mut residue) = (p / (size + 1), p % (size + 1));
        let end = p.checked_div(quotient).map_or(to, |end| end.min(to));
        while size < end {
            size += 1;
            x = add_mod(x, residue, size);
            residue = residue.wrapping_sub(quotient);
        }
    }
    x
}

/// The recurrence, taking each lap (a run of rows that ends as the position wraps) in one stride.
pub(super) fn jump(from: Place, to: u64, p: u64) -> u64 {
    let mut place = from;
    if place.size < p {
        place.size = to.min(p);
        place.position = rows(from, place.size, p);
    }
    let q = p - 1;
    if (to - place.size).saturating_mul(q) < place.size - place.position {
        return place.position + (to - place.size) * p;
    }
    let by_q = Divisor::new(q);
    // The sizes at which `laps_by_digits` does 64 laps or more for its few divisions.
    let digits_until = match q {
        ..=0x7fff_ffff_ffff_ffff => q.saturating_mul(q).saturating_mul(q / 64),
        _ => 0,
    };
    loop {
        // Each row takes q from the room behind the position, until there is none.
        let room = place.size - place.position - 1;
        let (rows, spare) = by_q.div_rem(room);
        if rows >= to - place.size {
            return place.position + (to - place.size) * p;
        }
        place = Place { size: place.size + rows + 1, position: q - 1 - spare };
        if place.size < digits_until && (to - place.size) / 64 > rows {
            place = laps_by_digits(place, (to - place.size) / (to / q + 1), q);
        }
    }
}

/// [`jump`] from `position` in a circle of `from`.
pub fn jump_rows(position: u64, from: u64, to: u64, p: u64) -> u64 {
    jump(Place { size: from, position }, to, p)
}

/// Up to `laps` laps from a position below `q`, with no division in the loop.
///
/// A lap adds `size / q` rows, and one more if `size mod q` exceeds the position. With the size
/// written in base `q`, that adds each digit to the one below it. Stops early when the middle
/// digit would carry.
fn laps_by_digits(from: Place, laps: u64, q: u64) -> Place {
    let (mut low, mut middle, high) = (from.size % q, from.size / q % q, from.size / q / q);
    let mut x = from.position;
    for _ in 0..laps {
        let (difference, is_longer) = x.overflowing_sub(low);
        x = select_unpredictable(is_longer, difference.wrapping_add(q), difference);
        let sum = low + middle + u64::from(is_longer);
        let (reduced, fits) = sum.overflowing_sub(q);
        low = select_unpredictable(fits, sum, reduced);
        middle += high + u64::from(!fits);
        if middle >= q {
            break;
        }
    }
    Place { size: (high * q + middle) * q + low, position: x }
}

/// The iteration `d -> ceil(d p / (p - 1))` on the label `d = p * size - position`.
pub(super) fn ceiling(from: Place, to: u64, p: u64) -> u64 {
    if p == 1 {
        return from.position + (to - from.size);
    }
    let (p, q, to) = (u128::from(p), u128::from(p - 1), u128::from(to));
    let mut label = p * u128::from(from.size) - u128::from(from.position);
    while label <= q * to {
        label += label.div_ceil(q);
    }
    (p * to - label) as u64
}

/// For `p = 2`, a lap doubles the label, so all of them are one shift.
pub(super) fn doubling(from: Place, to: u64) -> u64 {
    let to = u128::from(to);
    let label = 2 * u128::from(from.size) - u128::from(from.position);
    let label = label << label.leading_zeros().saturating_sub(to.leading_zeros());
    (2 * to - if label <= to { 2 * label } else { label }) as u64
}
