//! The survivors for pairs `(n, p)` that come in any order.

use super::kernel::MOST_LANES;
use super::strip::{self, Strip};
use super::{ClimbMethod, Place, SLICE_SECONDS, climb_in_slices, reach};
use crate::Result;
use crate::interrupt;
use crate::runs::Run;
use crate::simd::Level;

/// A strip climbs this many rows in some milliseconds, so they need no estimate.
const FEW_ROWS: u64 = 1 << 10;

/// A step, a size, and the place of that pair in the input.
type Pair = (u64, u64, usize);

/// The last seat for each size and step, counting from seat 1. None of them is 0.
///
/// Pairs with the same step share one climb, from the smallest circle to the largest, and evenly
/// spaced steps with the same circles climb side by side.
pub fn survivors_of_pairs(
    sizes: &[u64],
    steps: &[u64],
    method: ClimbMethod,
    level: Level,
) -> Result<Vec<u64>> {
    let mut order: Vec<Pair> = (0..sizes.len()).map(|at| (steps[at], sizes[at], at)).collect();
    order.sort_unstable();
    let by_step: Vec<&[Pair]> = order.chunk_by(|a, b| a.0 == b.0).collect();
    let (mut seats, mut rest) = (vec![0; sizes.len()], &by_step[..]);
    while !rest.is_empty() {
        let steps = side_by_side(rest);
        let (lanes, later) = rest.split_at(steps.len as usize);
        match lanes {
            [alone] => climb_alone(alone, method, &mut seats)?,
            _ => climb_together(Strip::new(steps), lanes, method, level, &mut seats)?,
        }
        rest = later;
    }
    Ok(seats)
}

/// As many of the first steps as can share a strip.
fn side_by_side(by_step: &[&[Pair]]) -> Run {
    let first = by_step[0][0].0;
    let stride = by_step.get(1).map_or(1, |next| next[0].0 - first);
    let follows = |two: &&[&[Pair]]| {
        let (p, sizes) = (two[1][0].0, |at: usize| two[at].iter().map(|pair| pair.1));
        p < u64::MAX / 2 && p - two[0][0].0 == stride && sizes(0).eq(sizes(1))
    };
    let len = 1 + by_step.windows(2).take(MOST_LANES - 1).take_while(follows).count() as u64;
    Run { first, stride, len }
}

fn climb_alone(pairs: &[Pair], method: ClimbMethod, seats: &mut [u64]) -> Result<()> {
    let mut place = Place { size: 1, position: 0 };
    for &(p, size, at) in pairs {
        if size > place.size {
            place = Place { size, position: climb_in_slices(place, size, p, method)? };
        }
        seats[at] = place.position + 1;
    }
    Ok(())
}

fn climb_together(
    mut strip: Strip,
    lanes: &[&[Pair]],
    method: ClimbMethod,
    level: Level,
    seats: &mut [u64],
) -> Result<()> {
    for (row, &(_, size, _)) in lanes[0].iter().enumerate() {
        while strip.size < size {
            interrupt::check()?;
            let cost = |to| strip::seconds(strip.steps(), strip.size, to, method);
            let to = match size - strip.size {
                ..=FEW_ROWS => size,
                _ => reach(strip.size, size, &mut { SLICE_SECONDS }, cost),
            };
            strip.climb(to, method, level);
        }
        for (lane, position) in lanes.iter().zip(&strip.positions) {
            seats[lane[row].2] = position + 1;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circle::Rule;
    use crate::survivor::naive;

    #[test]
    fn grids_and_stray_pairs_match_the_literal_count() {
        let steps = (1..1100).chain((2000..2100).step_by(3)).chain(u64::MAX - 20..=u64::MAX);
        let grid = steps.flat_map(|p| [(41, p), (1, p), (7, p), (41, p)]);
        let long = (5000..5040).map(|p| (3000, p));
        let (sizes, steps): (Vec<_>, Vec<_>) = grid.chain(long).chain([(9, 500), (2, 3)]).unzip();
        let literal = |(&n, &p)| naive(n, &Rule::step(p).unwrap()).unwrap();
        let expected: Vec<u64> = sizes.iter().zip(&steps).map(literal).collect();
        for level in Level::available() {
            assert_eq!(
                survivors_of_pairs(&sizes, &steps, ClimbMethod::Auto, level).unwrap(),
                expected
            );
        }
    }
}
