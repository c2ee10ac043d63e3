//! Whether some step sends given seats out first, by solving for the step from the last turn back.
//!
//! This shares nothing with the search that proposes the seats, so it can confirm them.

use num_integer::Integer;
use num_traits::One;

use crate::interrupt;
use crate::{BigUint, Result};

/// A turn, and how its congruence joins those of the first turn and of the later ones.
struct JoinedTurn {
    size: u64,
    /// What those others fix the step modulo.
    modulus: BigUint,
    /// The greatest common divisor of `size` and `modulus`.
    shared: u64,
    /// The inverse of `modulus / shared`, modulo `size / shared`.
    inverse: u64,
}

/// Neighbours who must leave.
struct Gap {
    /// How many of those who stay sit before them.
    stayers: u64,
    seats: u64,
    /// How many have been put back.
    filled: u64,
}

struct Tree {
    /// From the last turn to the second.
    turns: Vec<JoinedTurn>,
    gaps: Vec<Gap>,
    /// The place of the first to leave.
    first: u64,
}

fn remainder(number: &BigUint, modulus: u64) -> u64 {
    (number % modulus).iter_u64_digits().next().unwrap_or(0)
}

/// Whether any step at all sends the ascending seats `leave` out of a circle of `n` before the rest.
///
/// The time is about lcm(1..k) for `k` seats, or far less if the last turns contradict the first.
pub fn can_leave_first(n: u64, leave: &[u64]) -> Result<bool> {
    let (mut turns, mut modulus) = (Vec::new(), BigUint::from(n));
    for size in (1..leave.len() as u64).rev().map(|gone| n - gone) {
        interrupt::check()?;
        let shared = remainder(&modulus, size).gcd(&size);
        let added = BigUint::from(size / shared);
        let inverse = (&modulus / shared).modinv(&added).filter(|_| !added.is_one());
        let inverse = inverse.map_or(0, |inverse| remainder(&inverse, size));
        turns.push(JoinedTurn { size, modulus: modulus.clone(), shared, inverse });
        modulus *= added;
    }
    let stayers = Vec::from_iter(leave.iter().zip(1..).map(|(seat, rank)| seat - rank));
    let gap = |run: &[u64]| Gap { stayers: run[0], seats: run.len() as u64, filled: 0 };
    let mut tree = Tree { turns, gaps: stayers.chunk_by(u64::eq).map(gap).collect(), first: 0 };
    for seat in leave {
        tree.first = seat - 1;
        let count = BigUint::from(tree.first);
        if tree.put_back(|tree, last| tree.reaches_the_start(0, last, &count))? {
            return Ok(true);
        }
    }
    Ok(leave.is_empty())
}

impl Tree {
    /// Whether `succeeds` at any place where one more person can be put back.
    fn put_back(&mut self, succeeds: impl Fn(&mut Self, u64) -> Result<bool>) -> Result<bool> {
        let mut back_before = 0;
        for at in 0..self.gaps.len() {
            let Gap { stayers, seats, filled } = self.gaps[at];
            if filled < seats {
                self.gaps[at].filled += 1;
                for slot in 0..=filled {
                    if succeeds(self, stayers + back_before + slot)? {
                        return Ok(true);
                    }
                }
                self.gaps[at].filled -= 1;
            }
            back_before += filled;
        }
        Ok(false)
    }

    /// The turn at `depth` removed `place`, and `p - 1` is `count` modulo that turn's modulus.
    fn reaches_the_start(&mut self, depth: usize, place: u64, count: &BigUint) -> Result<bool> {
        interrupt::check()?;
        let Some(&JoinedTurn { size, shared, inverse, .. }) = self.turns.get(depth) else {
            return Ok(place == self.first);
        };
        let (wide, counted) = (u128::from(size), u128::from(remainder(count, size)));
        self.put_back(|tree, earlier| {
            let lack = (2 * wide + u128::from(place) - u128::from(earlier) - counted) % wide;
            let (quotient, misfit) = lack.div_rem(&shared.into());
            if misfit != 0 {
                return Ok(false);
            }
            let times = quotient * u128::from(inverse) % u128::from(size / shared);
            let count = count + &tree.turns[depth].modulus * times;
            tree.reaches_the_start(depth + 1, earlier, &count)
        })
    }
}
