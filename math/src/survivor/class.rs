//! Under counts that repeat, the circles whose sizes are equal modulo the period.
//!
//! They share one climb. While the gap does not pass the survivor, each period adds the same to the
//! position, so the seat is linear in the size. Such a run of circles is a *lap*.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::step::first_count;
use super::turning::{SignedSize, Spot, wrapped};
use super::{ClimbMethod, CountAtSize, Place, Stepping};
use crate::circle::Rule;

/// One such class of circles, under one rule.
pub struct SizeClass {
    step: CountAtSize,
    period: u64,
    /// The sum of a period's moves.
    sum: i128,
    /// The least position, and the least room behind it, from which no row of a period wraps.
    margins: [i128; 2],
    /// No period takes anyone further than this from the gap.
    reach: i128,
    /// The survivor's seat, from 0, is the position plus this, modulo the size.
    pub(crate) offset: BigInt,
}

/// Circles that are a period apart.
pub(crate) struct Lap<T> {
    /// The survivor of the first, from 0.
    pub seat: T,
    /// How many follow the first.
    pub periods: T,
    /// What each of those adds to the seat, and to the position.
    pub rise: T,
    pub gain: i128,
}

impl SizeClass {
    /// The class of `n`, if the counts of `rule` are words that repeat after `period` turns.
    pub fn new(rule: &Rule, n: &BigUint, period: u64) -> Option<Self> {
        let stepping = Stepping::new(rule, ClimbMethod::Auto).filter(|_| rule.lead().is_none())?;
        stepping.period().filter(|&len| period.is_multiple_of(len))?;
        let step = stepping.at(n);
        let offset = BigInt::from(rule.start().seat() - 1u8);
        let mut class = Self { step, period, sum: 0, margins: [0; 2], reach: 0, offset };
        let (mut sum, mut margins, mut reach) = (0, [0; 2], 0);
        for (row, step) in (1..).zip(class.moves()) {
            sum += step;
            margins = [margins[0].max(-sum), margins[1].max(sum - row)];
            reach += step.abs() + 1;
        }
        if let Some(count) = first_count(rule) {
            class.offset += i128::from(count) - class.moves().last()?;
        }
        Some(Self { sum, margins, reach, ..class })
    }

    /// The counts that its circles share.
    pub fn step(&self) -> &CountAtSize {
        &self.step
    }

    /// How far apart its sizes are.
    pub fn period(&self) -> u64 {
        self.period
    }

    /// About how many laps there are while the size grows by a factor of e.
    pub(crate) fn laps_an_e_fold(&self) -> f64 {
        let lost = (self.sum - i128::from(self.period)).max(-self.sum).max(0) as f64;
        (self.period as f64 / lost).ln_1p().recip()
    }

    /// What the rows of one period add to the position, from a size of the class to the next.
    fn moves(&self) -> impl Iterator<Item = i128> {
        // The phase of a step puts its first move at the size of the whole circle.
        let mut index = 0;
        let mut next = move |len: usize| {
            index = if index + 1 == len { 0 } else { index + 1 };
            index
        };
        (0..self.period).map(move |_| match &self.step {
            CountAtSize::Word(p) => (*p).into(),
            CountAtSize::Cycle { counts, .. } => counts[next(counts.len())].into(),
            CountAtSize::Turning { counts, .. } => counts.moves[next(counts.moves.len())].into(),
            CountAtSize::Big(_) | CountAtSize::Listed { .. } => unreachable!("they have no class"),
        })
    }

    /// The lap from `spot` on, cut to `most` periods. `offset` is [`Self::offset`].
    pub(crate) fn lap<T: SignedSize>(&self, spot: &Spot<T>, offset: &T, most: T) -> Lap<T> {
        let period = T::from(self.period.into());
        let (periods, gain) = self.drift(spot, most);
        let (mut seat, mut rise) = (spot.position.clone() + offset.clone(), T::from(gain));
        if offset.is_zero() {
            return Lap { seat, periods, rise, gain };
        }
        if seat.is_negative() || seat >= spot.size {
            let turns;
            (turns, seat) = seat.div_mod_floor(&spot.size);
            rise = rise - turns * period.clone();
        }
        // The seat wraps a little before or after the position does.
        let behind = spot.size.clone() - seat.clone() - T::one();
        let periods = while_not_negative(seat.clone(), rise.clone(), periods);
        let periods = while_not_negative(behind, period - rise.clone(), periods);
        Lap { seat, periods, rise, gain }
    }

    /// For how many periods, up to `most`, the position gains the same, and what it gains.
    fn drift<T: SignedSize>(&self, spot: &Spot<T>, most: T) -> (T, i128) {
        let period = i128::from(self.period);
        let (room, [ahead, behind]) = (spot.room(), self.margins.map(T::from));
        let from_gap = if spot.position < ahead {
            spot.position.clone()
        } else if room < behind {
            -room - T::one()
        } else {
            let mut periods = most;
            for (spare, change) in
                [(spot.position.clone() - ahead, self.sum), (room - behind, period - self.sum)]
            {
                if change < 0 {
                    periods = periods.min(spare / T::from(-change) + T::one());
                }
            }
            return (periods, self.sum);
        };
        // Counted from the gap, with a sign, a row moves a person alike in every large circle. So
        // whoever a period leaves in place stays there for ever, as seat 1 does under 2, -2.
        let stays = |&start: &i128| {
            (0..=period).contains(&self.sum)
                && spot.size > T::from(start.abs() + self.reach)
                && self.moves().fold(start, |at, step| at + step - i128::from(at < 0)) == start
        };
        match from_gap.to_i128().filter(stays) {
            Some(start) => (most, if start < 0 { period } else { 0 }),
            None => (T::zero(), 0),
        }
    }

    /// Goes on by `periods` within `lap`, which begins at `spot`.
    pub(crate) fn slide<T: SignedSize>(&self, spot: &mut Spot<T>, lap: &Lap<T>, periods: T) {
        spot.size = spot.size.clone() + periods.clone() * T::from(self.period.into());
        spot.position = spot.position.clone() + periods * T::from(lap.gain);
    }

    /// Goes on by one period, row by row.
    pub(crate) fn pass<T: SignedSize>(&self, spot: &mut Spot<T>) {
        for step in self.moves() {
            spot.size = spot.size.clone() + T::one();
            spot.position = wrapped(spot.position.clone() + T::from(step), &spot.size);
        }
    }

    /// Adds the survivors of `len` circles to `seats`: that of `from`, and then one every `apart`
    /// sizes, which is a multiple of the period. Gives the place in the last.
    pub fn list_seats(&self, from: Place, apart: u64, len: u64, seats: &mut Vec<u64>) -> Place {
        let offset = self.offset.to_i128().expect("the circle holds its start");
        let (each, mut left, mut place) = (i128::from(apart / self.period), len - 1, from);
        loop {
            let mut spot = Spot { size: place.size.into(), position: place.position.into() };
            let lap = self.lap(&spot, &offset, i128::from(left) * each);
            let more = if lap.periods < each { 0 } else { (lap.periods / each) as u64 };
            // A seat may fall as the size grows. Every seat is a word, so the low words are exact.
            let (first, rise) = (lap.seat as u64 + 1, (lap.rise as u64).wrapping_mul(each as u64));
            seats.extend((0..more + 1).map(|index| first.wrapping_add(index.wrapping_mul(rise))));
            self.slide(&mut spot, &lap, i128::from(more) * each);
            place = Place { size: spot.size as u64, position: spot.position as u64 };
            if more == left {
                return place;
            }
            left -= more + 1;
            let size = place.size + apart;
            place = Place { size, position: self.step.climb(place, size, ClimbMethod::Auto) };
        }
    }
}

/// The largest `t` up to `most` for which `start + t * change` is not negative, as `start` is not.
fn while_not_negative<T: SignedSize>(start: T, change: T, most: T) -> T {
    if change.is_negative() && most.is_positive() { most.min(start / -change) } else { most }
}
