//! The weights of the seats of a table of certificates.

use crate::engine::range::{RangeSpec, Words};
use crate::tables::certificate::{END, Place, Seats};

const BANDS: u64 = 1024;

/// Neighbouring sizes, all taken to weigh what the middle one does.
pub(crate) struct Band {
    first_index: u64,
    sizes: u64,
    weight: f64,
    pub middle: f64,
    pub rows: f64,
}

pub(crate) fn bands(sizes: &Words, seats: &RangeSpec) -> Vec<Band> {
    let width = sizes.len().div_ceil(BANDS);
    let band = |first_index: u64| {
        let count = width.min(sizes.len() - first_index);
        let middle = sizes.nth(first_index + count / 2).unwrap_or(1);
        let rows = seats.words_within(middle).map_or(1, |seats| seats.len()) as f64 * count as f64;
        let n = middle as f64;
        let weight = rows * (1e-6 + 3e-8 * n + (1e-10 * n * n).min(1.2e-8 * n * n.sqrt()));
        Band { first_index, sizes: count, weight, middle: n, rows }
    };
    (0..sizes.len().div_ceil(width)).map(|at| band(at * width)).collect()
}

impl Seats {
    /// Where shard `index` begins, in the walk of the whole job.
    pub(crate) fn bound(&self, index: u64, count: u64) -> Place {
        match index {
            0 => self.start,
            _ if index == count => END,
            _ => self.place_at(self.weight_before(END) * index as f64 / count as f64),
        }
    }

    pub(crate) fn weight_before(&self, at: Place) -> f64 {
        let share = |seats: Words| seats.count_below(at.seat) as f64 / seats.len().max(1) as f64;
        let is_a_size = self.sizes.contains(at.n);
        let within = if is_a_size { self.seats.words_within(at.n).map_or(0.0, share) } else { 0.0 };
        let index = self.sizes.count_below(at.n) as f64 + within;
        let passed =
            |band: &Band| ((index - band.first_index as f64) / band.sizes as f64).clamp(0.0, 1.0);
        self.bands.iter().map(|band| band.weight * passed(band)).sum()
    }

    /// The inverse of [`Self::weight_before`].
    fn place_at(&self, mut weight: f64) -> Place {
        for band in &self.bands {
            if weight < band.weight {
                let offset = weight / band.weight * band.sizes as f64;
                let Some(n) = self.sizes.nth(band.first_index.saturating_add(offset as u64)) else {
                    break;
                };
                let seats = self.seats.words_within(n).ok();
                let seat =
                    seats.and_then(|seats| seats.nth((offset.fract() * seats.len() as f64) as u64));
                return Place { n, seat: seat.unwrap_or(1) };
            }
            weight -= band.weight;
        }
        END
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Shard;
    use crate::engine::range::Numbers;

    #[test]
    fn shards_begin_where_the_first_release_began_them() {
        let jobs = [
            ("1..300", "all", [(163, 93), (232, 26), (287, 78)]),
            ("1..5000", "1", [(2546, 1), (3735, 1), (4743, 1)]),
            ("1..30000", "2..n:2", [(17452, 11180), (23620, 9172), (28718, 5750)]),
            ("1000", "all", [(1000, 143), (1000, 429), (1000, 858)]),
            ("5..2000:7,20000", "1,n", [(1209, 1), (1804, 1), (20000, 20000)]),
        ];
        for (n, seat, firsts) in jobs {
            let found = [1, 3, 6].map(|index| {
                let (sizes, seats) = (Numbers::parse("-n", n), RangeSpec::parse("--seat", seat));
                let shard = Some(Shard { index, count: 7 });
                let walk = Seats::new(&sizes.unwrap(), seats.unwrap(), shard, |_| 1.0).unwrap();
                (walk.start.n, walk.start.seat)
            });
            assert_eq!(found, firsts, "{n} {seat}");
        }
    }
}
