//! A short list of counts that repeats and in which some go backward, taken whole periods at a time.
//!
//! One row of the climb adds a *move* to the position, modulo the size: `c` for a count of `c`, and
//! `1 - c` for a count of `-c`. Over a period in which the gap never passes the person, the
//! position gains the sum of the moves, and the room behind it gains the rest of the new people.

use num_integer::Integer;
use num_traits::{Signed, ToPrimitive};

/// `i128` for a circle that fits a word, and `BigInt` for any.
pub(crate) trait SignedSize: Integer + Signed + ToPrimitive + From<i128> + Clone {}

impl<T: Integer + Signed + ToPrimitive + From<i128> + Clone> SignedSize for T {}

#[derive(Debug)]
pub struct Turning {
    /// By rising size, which is by falling turn.
    pub(super) moves: Vec<i64>,
    sum: i128,
    /// Someone this far from the gap on both sides is not reached within a period, from any phase.
    margin: i128,
    /// The size of every count, if they are all the same.
    pub(super) only_count: Option<u64>,
}

/// Where a person stands, from 0 at the next to be counted, while `size` people are left.
#[derive(Clone)]
pub(crate) struct Spot<T> {
    pub size: T,
    pub position: T,
}

impl<T: SignedSize> Spot<T> {
    /// How many stand behind.
    pub(super) fn room(&self) -> T {
        self.size.clone() - self.position.clone() - T::one()
    }
}

impl Turning {
    /// The move at `size` is that at `(size + phase) mod len`, where `n + phase` is a multiple of
    /// `len`.
    pub fn new(counts: &[i64]) -> Self {
        let by_size = counts[..1].iter().chain(counts[1..].iter().rev());
        let moves: Vec<i64> = by_size.map(|&count| count + i64::from(count < 0)).collect();
        let (mut sum, mut least, mut most) = (0, 0, 0);
        for &step in &moves {
            sum += i128::from(step);
            (least, most) = (sum.min(least), sum.max(most));
        }
        let is_steady = counts[0] < 0 && counts.iter().all(|&count| count == counts[0]);
        let only_count = is_steady.then_some(counts[0].unsigned_abs());
        Self { margin: most - least + sum.abs() + moves.len() as i128 + 1, moves, sum, only_count }
    }

    pub fn len(&self) -> u64 {
        self.moves.len() as u64
    }

    /// About how many rows are looked at each time the gap passes a person.
    pub fn rows_a_lap(&self) -> u128 {
        2 * self.margin as u128
    }

    /// The size from which a climb is one stride, if the gap falls behind nobody in the long run.
    pub(super) fn last_lap(&self) -> Option<u128> {
        (0..=self.len().into()).contains(&self.sum).then(|| self.least_large::<i128>() as u128)
    }

    fn index<T: SignedSize>(&self, size: &T, phase: u64) -> usize {
        let index = (size.clone() + T::from(phase.into())).mod_floor(&T::from(self.len().into()));
        index.to_usize().expect("it is less than the length")
    }

    /// The move at `size`, less whole laps.
    pub(super) fn residue<T: SignedSize>(&self, size: &T, phase: u64) -> T {
        T::from(self.moves[self.index(size, phase)].into()).mod_floor(size)
    }

    /// Goes back in time by many periods or by one, to at most a circle of `to`.
    pub(super) fn climb<T: SignedSize>(&self, spot: &mut Spot<T>, phase: u64, to: &T) {
        let periods =
            |spot: &Spot<T>| (to.clone() - spot.size.clone()) / T::from(self.len().into());
        self.skip(spot, periods(spot), 1);
        let before = spot.clone();
        let (earlier, later) = self.moves.split_at(self.index(&spot.size, phase) + 1);
        for &step in later.iter().chain(earlier) {
            if spot.size == *to {
                return;
            }
            spot.size = spot.size.clone() + T::one();
            spot.position = wrapped(spot.position.clone() + T::from(step.into()), &spot.size);
        }
        self.stay_by_gap(spot, &before, periods(spot));
    }

    /// Goes forward in time by many periods or by one. True if the person is then the next to leave.
    pub(super) fn descend<T: SignedSize>(&self, spot: &mut Spot<T>, phase: u64) -> bool {
        let len = T::from(self.len().into());
        self.skip(spot, spot.size.clone() / len.clone(), -1);
        let before = spot.clone();
        let (earlier, later) = self.moves.split_at(self.index(&spot.size, phase) + 1);
        for &step in later.iter().chain(earlier).rev() {
            let position = wrapped(spot.position.clone() - T::from(step.into()), &spot.size);
            let size = spot.size.clone() - T::one();
            if position == size {
                return true;
            }
            *spot = Spot { size, position };
        }
        self.stay_by_gap(spot, &before, (spot.size.clone() - self.least_large()) / len);
        false
    }

    /// Takes up to `most` periods in `direction`, which is 1 for a climb, while the person stays
    /// beyond the margin.
    fn skip<T: SignedSize>(&self, spot: &mut Spot<T>, most: T, direction: i128) {
        let (gain, growth) = (direction * self.sum, direction * i128::from(self.len()));
        let mut periods = most;
        for (distance, change) in [(spot.position.clone(), gain), (spot.room(), growth - gain)] {
            let spare = distance - T::from(self.margin);
            if spare.is_negative() {
                return;
            } else if change < 0 {
                periods = periods.min(spare / T::from(-change) + T::one());
            }
        }
        spot.size = spot.size.clone() + periods.clone() * T::from(growth);
        spot.position = spot.position.clone() + periods * T::from(gain);
    }

    /// From this size on, the far side of the circle plays no part near the gap within a period.
    fn least_large<T: SignedSize>(&self) -> T {
        T::from(8 * self.margin)
    }

    /// A person whom one period left at the same short distance from the gap stays there, as under
    /// the counts 2, -2. If that is so since `before`, takes `periods` more.
    fn stay_by_gap<T: SignedSize>(&self, spot: &mut Spot<T>, before: &Spot<T>, periods: T) {
        if !periods.is_positive() || before.size < self.least_large() {
            return;
        }
        let growth = periods * (spot.size.clone() - before.size.clone());
        let stays = |now: T, then: T| now == then && now < T::from(2 * self.margin);
        if stays(spot.room(), before.room()) {
            spot.position = spot.position.clone() + growth.clone();
        } else if !stays(spot.position.clone(), before.position.clone()) {
            return;
        }
        spot.size = spot.size.clone() + growth;
    }
}

#[inline]
pub(super) fn wrapped<T: SignedSize>(position: T, size: &T) -> T {
    if position.is_negative() || position >= *size { position.mod_floor(size) } else { position }
}

#[cfg(test)]
mod tests {
    use num_bigint::BigUint;
    use proptest::prelude::*;

    use crate::circle::{Rule, Simulation};
    use crate::survivor::{
        recurrence, seat_at_turn, seat_at_turn_big, survivor, survivor_big, turn_of_seat,
        turn_of_seat_big,
    };
    use crate::testing::seeded;

    fn rules() -> impl Strategy<Value = Rule> {
        let count = prop_oneof![-3..0i64, 1..4i64, -9..0i64, 1..10i64];
        prop::collection::vec(count, 1..6).prop_map(|counts| Rule::signed_counts(&counts).unwrap())
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn jumps_match_the_simulation(rule in rules(), n in prop_oneof![1..60u64, 900..1500u64]) {
            let order: Vec<u64> = Simulation::new(n, &rule).unwrap().collect();
            prop_assert_eq!(recurrence(n, &rule).unwrap(), order[n as usize - 1]);
            for turn in (1..=n).rev().take(9).chain((1..=n).step_by(97)) {
                let seat = order[turn as usize - 1];
                prop_assert_eq!(seat_at_turn(n, turn, &rule).unwrap(), seat);
                prop_assert_eq!(turn_of_seat(n, seat, &rule).unwrap(), turn);
            }
        }

        #[test]
        fn a_seat_leads_back_to_its_turn_on_both_sides_of_a_word(
            rule in rules(),
            offset in 0..9u8,
            later in prop_oneof![0..3u64, any::<u32>().prop_map(u64::from)],
        ) {
            let n = BigUint::from(u64::MAX - 4) + offset;
            let turn = &n - later;
            let seat = seat_at_turn_big(&n, &turn, &rule).unwrap();
            prop_assert_eq!(turn_of_seat_big(&n, &seat, &rule).unwrap(), turn);
        }
    }

    #[test]
    fn a_backward_step_is_the_mirror_image_of_a_forward_one() {
        let n = BigUint::from(10u8).pow(40);
        let forward = survivor_big(&n, &Rule::step(7).unwrap()).unwrap();
        let backward = survivor_big(&n, &Rule::signed_counts(&[-7]).unwrap()).unwrap();
        assert_eq!(forward + backward, n + 1u8);
    }

    #[test]
    fn a_person_can_stay_by_the_gap_for_ever() {
        assert_eq!(survivor(u64::MAX, &Rule::signed_counts(&[2, -2]).unwrap()).unwrap(), 1);
    }
}
