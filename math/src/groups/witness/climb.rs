//! A local search among the shapes of `k` seats, for one that has a rotation with no order.

use super::orders::{Orders, WIDEST};

pub(super) struct Climb {
    n: u64,
    orders: Orders,
    /// Ascending, and counted from 0.
    shape: Vec<u64>,
    /// The number of orders of its poorest rotation; `None` before the first try.
    fewest: Option<u32>,
    random: u64,
}

impl Climb {
    /// Begins with `k` neighbours.
    pub fn new(n: u64, k: usize) -> Self {
        let (orders, shape) = (Orders::new(n, k as u64, k), (0..k as u64).collect());
        Self { n, orders, shape, fewest: None, random: 1 }
    }

    pub fn tried(&self) -> u64 {
        self.orders.tried
    }

    /// When its turn comes. The 3^k stands for the cost of its next shape, so small shapes go first.
    pub fn due(&self, price: u64) -> u64 {
        (self.tried() + 3u64.pow(self.shape.len() as u32)).saturating_mul(price)
    }

    /// Knuth's linear congruential generator: a crate's stream may change, and the rows with it.
    fn below(&mut self, bound: u64) -> u64 {
        self.random = (self.random.wrapping_mul(6_364_136_223_846_793_005))
            .wrapping_add(1_442_695_040_888_963_407);
        (self.random >> 33) % bound
    }

    /// The shape with one seat moved: anywhere, near another, or a few periods away from another.
    fn neighbour(&mut self) -> Vec<u64> {
        let (mut shape, width) = (self.shape.clone(), self.n.min(WIDEST));
        let seats = shape.len() as u64;
        let seat = loop {
            let near = shape[self.below(seats) as usize] + width + self.below(5) - 2;
            let seat = match self.below(4) {
                0 => self.below(width),
                1 => near + self.below(width) * self.orders.period,
                _ => near,
            };
            if !shape.contains(&(seat % width)) {
                break seat % width;
            }
        };
        shape[self.below(seats) as usize] = seat;
        shape.sort_unstable();
        shape
    }

    /// Tries one more shape, and gives it with its rotation if that has no order.
    pub fn step(&mut self) -> Option<(Vec<u64>, u64)> {
        let (shape, tolerated) = match self.fewest {
            None => (self.shape.clone(), u32::MAX),
            // A worse shape is sometimes taken, to get out of a local minimum.
            Some(fewest) => {
                let slack = (self.below(1 << 30) | 1 << 30).trailing_zeros() / 2;
                (self.neighbour(), fewest + slack * (1 + fewest / 16))
            }
        };
        let period = self.orders.period;
        let (mut orders_of, mut poor_rotations) = (vec![0u32; period as usize], period);
        self.orders.tried += period / 8;
        self.orders.visit(&shape, |first, count| {
            let orders = &mut orders_of[((count + period - first % period) % period) as usize];
            poor_rotations -= u64::from(*orders == tolerated);
            *orders += 1;
            poor_rotations > 0
        });
        let (fewest, rotation) = orders_of.into_iter().zip(0..).min()?;
        if fewest <= tolerated {
            (self.shape, self.fewest) = (shape, Some(fewest));
        }
        (fewest == 0).then(|| (self.shape.clone(), rotation))
    }
}
