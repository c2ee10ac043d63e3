//! The seats that a few turns remove, for 32 steps at a time.

use fearless_simd::{Simd, prelude::*, u8x32};

use super::{AffineMap, Filter};
use crate::simd::{Level, vectorized};

pub const LONGEST_SHAPE: usize = 14;
pub(super) const LANES: usize = 32;

/// The seats that some turns remove, counted from 0 at the next to be counted.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shape {
    pub seats: [u8; LONGEST_SHAPE],
    /// Where the count then stands, among those who are left.
    pub position: u8,
    pub number: u64,
    pub mask: u64,
}

/// The shapes of some turns in a circle of up to 64, as a function of the shape's number.
pub struct Shapes {
    pub(super) size: u32,
    /// For each turn, the offset of each number: one period, and a vector more.
    offsets: Vec<Vec<u8>>,
    skips_neighbours: bool,
    filters: Vec<Filter>,
}

impl Shapes {
    /// With `skips_neighbours`, the shapes that remove two neighbours are left out.
    pub fn new(size: u32, turns: impl Iterator<Item = AffineMap>, skips_neighbours: bool) -> Self {
        let table = |offset: AffineMap| {
            (0..u64::from(offset.modulus()) + LANES as u64).map(|u| offset.at(u) as u8).collect()
        };
        Self { size, offsets: turns.map(table).collect(), skips_neighbours, filters: Vec::new() }
    }

    /// The same shapes, less those whose number one of the `filters` does not allow.
    pub fn with_filters(self, filters: Vec<Filter>) -> Self {
        Self { filters, ..self }
    }

    pub(super) fn turns(&self) -> usize {
        self.offsets.len()
    }

    /// Allows the numbers that are not skipped, which repeat after `period`.
    pub fn filter(&self, level: Level, period: u32) -> Filter {
        let (mut list, mut allowed) = (Vec::new(), vec![0; period as usize + LANES]);
        vectorized!(level, simd => self.extend(simd, &mut list, 0, allowed.len() as u64));
        for shape in list.iter().take_while(|shape| shape.number < u64::from(period) + LANES as u64)
        {
            allowed[shape.number as usize] = 1;
        }
        Filter::new(allowed, period)
    }

    /// Adds the shapes from number `first` on, in whole vectors, and returns the number after them.
    #[inline(always)]
    pub(super) fn extend<S: Simd>(
        &self,
        simd: S,
        shapes: &mut Vec<Shape>,
        mut first: u64,
        end: u64,
    ) -> u64 {
        let splat = |byte: u8| u8x32::splat(simd, byte);
        let mut phases = [0; LONGEST_SHAPE];
        for (phase, offsets) in phases.iter_mut().zip(&self.offsets) {
            *phase = (first % (offsets.len() - LANES) as u64) as usize;
        }
        let mut positions = [splat(0); LONGEST_SHAPE];
        let mut seats = [[0; LANES]; LONGEST_SHAPE];
        while first < end {
            let (mut position, mut nearest) = (splat(0), splat(u8::MAX));
            for (turn, (offsets, phase)) in self.offsets.iter().zip(&mut phases).enumerate() {
                let size = offsets.len() - LANES;
                position += u8x32::from_slice(simd, &offsets[*phase..*phase + LANES]);
                position = position.min(position - splat(size as u8));
                *phase += LANES;
                while *phase >= size {
                    *phase -= size;
                }
                positions[turn] = position;
                let mut seat = position;
                for &earlier in positions[..turn].iter().rev() {
                    seat += seat.simd_ge(earlier).select(splat(1), splat(0));
                }
                for earlier in &seats[..turn] {
                    let earlier = u8x32::from_slice(simd, earlier);
                    let apart = seat.max(earlier) - seat.min(earlier);
                    nearest = nearest.min(apart).min(splat(self.size as u8) - apart);
                }
                seat.store_slice(&mut seats[turn]);
            }
            let mut lanes = nearest.simd_gt(splat(self.skips_neighbours.into())).to_bitmask();
            self.filters.iter().for_each(|filter| lanes &= u64::from(filter.allowed_from(first)));
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                lanes &= lanes - 1;
                let number = first + lane as u64;
                shapes.push(Shape { position: position[lane], number, ..Shape::default() });
                let (last, mut mask) = (shapes.len() - 1, 0);
                let shape = &mut shapes[last];
                for (seat, seats) in shape.seats.iter_mut().zip(&seats[..self.turns()]) {
                    *seat = seats[lane];
                    mask |= 1 << seats[lane];
                }
                shape.mask = mask;
            }
            first += LANES as u64;
        }
        first
    }
}
