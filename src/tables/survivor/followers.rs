//! The survivors of several circles under one formula, with what work they can share.

use std::sync::Arc;

use num_bigint::BigUint;

use super::known::{ChainFact, KnownPlaces};
use crate::Result;
use crate::math::circle::{Formula, Rule};
use crate::math::interrupt;
use crate::math::simd::Level;
use crate::math::survivor::cost::{FORMULA_LANE, FORMULA_ROW};
use crate::math::survivor::follower::{Follower, timed};
use crate::math::survivor::{Place, TraceState, low_word, window};

/// Fewer circles than this climb faster one by one.
const FEWEST_LANES: usize = 3;

/// The most sizes, wanted or not, that climb side by side, and the widest gap between wanted ones.
const MOST_LANES: u64 = 512;
const WIDEST_GAP: u64 = 16;

#[derive(Default)]
pub(super) struct Followers {
    /// By ascending size, each with the key under which its place is known.
    circles: Vec<(BigUint, Follower)>,
    /// How many have their answer.
    done: usize,
    /// Whether a count was met that lanes do not hold.
    must_go_alone: bool,
}

impl Followers {
    /// Whether a circle of `n`, which is larger than all before, gains from joining them.
    pub fn takes(&self, n: &BigUint) -> bool {
        let (Some((_, last)), Ok(n)) = (self.circles.last(), u64::try_from(n)) else {
            return false;
        };
        let is_near = n - last.n() <= WIDEST_GAP && n / MOST_LANES == last.n() / MOST_LANES;
        last.formula().reads_only_left() || (is_near && window::takes(last.formula(), n))
    }

    pub fn want(
        &mut self,
        n: &BigUint,
        rule: &Rule,
        key: BigUint,
        known: &KnownPlaces,
    ) -> Result<()> {
        let mut follower = Follower::leaving_on(low_word(n), n, rule)?;
        follower.place = known.chain(&key, &(n - 1u8)).word_place().unwrap_or(Place::SURVIVOR);
        self.circles.push((key, follower));
        Ok(())
    }

    fn formula(&self) -> Option<&Formula> {
        self.circles.first().map(|(_, first)| first.formula())
    }

    fn is_one_climb(&self) -> bool {
        self.formula().is_some_and(|formula| formula.reads_only_left())
    }

    /// The size up to which they climb side by side, if they have not all come so far.
    fn end_of_lanes(&self) -> Option<u64> {
        let end = self.circles.first()?.1.n() - 1;
        let has_lanes =
            self.circles.len() >= FEWEST_LANES && !self.must_go_alone && !self.is_one_climb();
        (has_lanes && self.circles.iter().any(|(_, it)| it.place.size < end)).then_some(end)
    }

    pub fn seconds(&self) -> f64 {
        let left = &self.circles[self.done..];
        let Some(((_, first), (_, last))) = left.first().zip(left.last()) else { return 0.0 };
        if self.is_one_climb() {
            return FORMULA_ROW * (last.n() - first.place.size) as f64;
        }
        match self.end_of_lanes() {
            Some(end) => {
                let lanes = (last.n() - end) as f64;
                (FORMULA_ROW + FORMULA_LANE * lanes) * (last.n() - first.place.size) as f64
            }
            None => left.iter().map(|(_, follower)| follower.seconds_to_climb()).sum(),
        }
    }

    /// Works for about `seconds`, less what it used, and adds the answers that it finds to `seats`.
    /// True once it has them all.
    pub fn advance(
        &mut self,
        level: Level,
        seats: &mut Vec<BigUint>,
        seconds: &mut f64,
    ) -> Result<bool> {
        if let Some(end) = self.end_of_lanes() {
            self.climb_in_lanes(level, end, seconds)?;
            if self.end_of_lanes().is_some() {
                return Ok(false);
            }
        }
        let is_one_climb = self.is_one_climb();
        while let Some((_, follower)) = self.circles.get_mut(self.done) {
            let Some(seat) = follower.climb(seconds)? else { return Ok(false) };
            let place = follower.place;
            seats.push(seat.into());
            self.done += 1;
            if let Some((_, next)) = self.circles.get_mut(self.done).filter(|_| is_one_climb) {
                next.place = place;
            }
        }
        Ok(true)
    }

    fn climb_in_lanes(&mut self, level: Level, end: u64, seconds: &mut f64) -> Result<()> {
        let (first, last) = (&self.circles[0].1, &self.circles[self.circles.len() - 1].1);
        let (formula, n) = (first.formula().clone(), first.n());
        let mut positions = vec![0; (last.n() - n + 1) as usize];
        let mut size = first.place.size;
        // After a resume they may have come from different groups.
        if self.circles.iter().all(|(_, follower)| follower.place.size == size) {
            for (_, follower) in &self.circles {
                positions[(follower.n() - n) as usize] = follower.place.position as i32;
            }
        } else {
            size = 1;
        }
        while size < end && *seconds > 0.0 && !self.must_go_alone {
            interrupt::check()?;
            let to = end.min(size + Formula::TURNS_AT_ONCE as u64);
            match timed(seconds, || window::climb(level, &formula, n, &mut positions, size, to)) {
                true => size = to,
                false => self.must_go_alone = true,
            }
        }
        for (_, follower) in &mut self.circles {
            follower.place =
                Place { size, position: positions[(follower.n() - n) as usize] as u64 };
        }
        Ok(())
    }

    /// What serves a run that is resumed before the first circle.
    pub fn starts(&self) -> Vec<ChainFact> {
        let count = if self.is_one_climb() { 1 } else { usize::MAX };
        self.circles.iter().take(count).filter_map(fact).collect()
    }

    /// What serves larger circles.
    pub fn end(&self) -> Vec<ChainFact> {
        let last = self.circles[..self.done].last().filter(|_| self.is_one_climb());
        last.and_then(fact).into_iter().collect()
    }
}

/// `None` for a place that is found again in a moment.
fn fact((key, follower): &(BigUint, Follower)) -> Option<ChainFact> {
    let state = || Arc::new(TraceState::from(follower.place));
    (follower.place.size > Formula::TURNS_AT_ONCE as u64)
        .then(|| ChainFact { key: key.clone(), state: state() })
}
