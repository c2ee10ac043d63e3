//! The search under a rule in `turn` alone, which follows the seats of many sizes at once.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::search::SizeSearch;
use super::{SizeMethod, SizesTable, StepPlan};
use crate::engine::{Column, Request};
use crate::math::simd::Level;
use crate::math::sizes::{Person, RunningSums, SeatRange, SizeCosts, Survivors, WordRange};
use crate::{Error, Result};

/// With more seats than this in a circle, it is faster to find its survivor.
pub(super) const MOST_SEATS: u64 = 32;

/// Fewer sizes leave the vectors idle, and more people do not fit the cache.
pub(super) const LEAST_SIZES: usize = 256;
const MOST_PEOPLE: usize = 1 << 14;

/// The followers of the steps in hand, so that a step's tasks share its running sums.
pub(super) struct Followers {
    /// The last one used is at the back.
    recent: Mutex<VecDeque<(BigUint, Arc<RunningSums>)>>,
    pub most: usize,
    level: Level,
}

impl Followers {
    pub fn new(request: &Request) -> Self {
        Self { recent: Mutex::default(), most: request.threads + 1, level: request.level }
    }

    pub fn of(&self, step: &StepPlan) -> Arc<RunningSums> {
        let mut recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner);
        let known = recent.iter().position(|(p, _)| *p == step.p).and_then(|at| recent.remove(at));
        let new = || Arc::new(RunningSums::new(step.rule.clone(), self.level));
        let follower = known.map_or_else(new, |(_, follower)| follower);
        if recent.len() == self.most {
            recent.pop_front();
        }
        recent.push_back((step.p.clone(), follower.clone()));
        follower
    }
}

impl StepPlan {
    /// How many seats are wanted in a circle of `n`, if they are to be followed.
    fn seats_to_follow(&self, n: u64) -> Option<u64> {
        // A formula that fails is reported when the search comes to it.
        let seats = self.seats.words_within(n).map_or(1, |seats| seats.len());
        (self.method == SizeMethod::Follow && seats <= MOST_SEATS).then_some(seats)
    }

    /// The time for a circle of `n` among its neighbours, unless it needs [`Survivors`].
    pub(super) fn following_seconds(&self, n: u64, costs: &SizeCosts) -> Option<f64> {
        let followed =
            self.seats_to_follow(n).map(|seats| seats.max(1) as f64 * costs.seat_seconds);
        followed.or(costs.trace_seconds)
    }
}

impl SizeSearch<'_, '_> {
    /// Tests the size `first`, and some after it up to `last`.
    pub(super) fn by_following(
        &mut self,
        follower: &RunningSums,
        survivors: &mut Survivors,
        first: &BigUint,
        last: Option<&BigUint>,
    ) -> Result<()> {
        let word = |n: &BigUint| n.to_u64().unwrap_or(u64::MAX);
        let (step, n) = (self.step, word(first));
        if let (_, Some(failure)) = follower.reach(n)? {
            return Err(failure);
        }
        let costs = match &mut self.costs {
            Some((known, costs)) if n / 2 < *known => costs,
            costs => &costs.insert((n, SizeCosts::new(&step.rule, n))).1,
        };
        let each = step.following_seconds(n, costs).unwrap_or(0.0);
        if step.seats_to_follow(n).is_some() {
            let most = ((*self.seconds / each) as usize).clamp(LEAST_SIZES, MOST_PEOPLE);
            // A search that `--first` ends should not list counts far beyond its last row.
            let last = last.map_or(u64::MAX, word).min(n + n / 2 + 16);
            let sizes = self.table.size_words.iter_from(n).take_while(|&n| n <= last);
            let mut sizes = Vec::from_iter(sizes.take(most));
            let reach = follower.reach(sizes[sizes.len() - 1])?.0;
            sizes.truncate(sizes.partition_point(|&n| n <= reach));
            let done = self.follow(follower, &sizes)?;
            *self.seconds -= done as f64 * each;
            return Ok(());
        }
        *self.seconds -= each;
        let seat = match follower.trace(n) {
            Some(seat) => Some(self.table.seat_of(Person { n, seat })?.into()),
            None => self.survivor(survivors, first)?,
        };
        seat.map_or(Ok(()), |seat| self.test(first.clone(), seat))
    }

    /// Tests at least one of `sizes`, and says how many.
    fn follow(&mut self, follower: &RunningSums, sizes: &[u64]) -> Result<usize> {
        let step = self.step;
        let ranges = step.ranges.as_ref();
        let ranges =
            ranges.and_then(|all| all.iter().map(SeatRange::in_words).collect::<Option<Vec<_>>>());
        let (mut people, mut done) = (Vec::with_capacity(2 * sizes.len()), 0);
        for &n in sizes {
            if people.len() >= MOST_PEOPLE {
                break;
            }
            match self.table.add_people(step, n, ranges.as_deref(), &mut people) {
                Ok(true) => done += 1,
                Err(error) if done == 0 => return Err(error),
                // The next block begins here.
                Ok(false) | Err(_) => break,
            }
        }
        let mut found = follower.survivors(&people)?;
        found.dedup();
        let wanted = self.table.first.map_or(u64::MAX, |first| first - self.at.found);
        found.truncate(wanted.try_into().unwrap_or(usize::MAX));
        let seats = found.iter().map(|&it| self.table.seat_of(it)).collect::<Result<Vec<_>>>()?;
        let ns = Vec::from_iter(found.iter().map(|person| person.n));
        self.keep(found.len(), [Column::Words(&seats), Column::Words(&ns)]);
        self.at.found += found.len() as u64;
        self.at.n = (sizes[done - 1] + 1).into();
        Ok(done)
    }
}

impl SizesTable {
    /// How many seats come before the start in a circle of `n`, unless that is outside it.
    #[inline]
    fn offset(&self, n: u64) -> Result<Option<u64>> {
        let starts = &self.counting.start;
        let quick = match starts.formula() {
            Some(formula) => formula.word_at(n),
            None => starts.fixed().and_then(|start| start.seat().to_u64()),
        };
        let exact = || Ok(starts.at(&n.into())?.and_then(|start| start.seat().to_u64()));
        Ok(quick.map_or_else(exact, |seat| Ok::<_, Error>(Some(seat)))?.map(|seat| seat - 1))
    }

    /// The seat of someone whom [`RunningSums`] number from the start.
    fn seat_of(&self, Person { n, seat }: Person) -> Result<u64> {
        Ok(turned(seat, self.offset(n)?.expect("only circles with a start are tested"), n))
    }

    /// Adds the seats wanted in a circle of `n`, counted from the start. False if they are too many.
    #[inline]
    fn add_people(
        &self,
        step: &StepPlan,
        n: u64,
        ranges: Option<&[WordRange]>,
        people: &mut Vec<Person>,
    ) -> Result<bool> {
        let Some(offset) = self.offset(n)? else { return Ok(true) };
        let person = |seat| Person { n, seat: turned(seat, n - offset, n) };
        if let Some(ranges) = ranges {
            let before = people.len();
            let most = before + MOST_SEATS as usize;
            for range in ranges {
                people.extend(range.within(n).take(most + 1 - people.len()).map(person));
            }
            if people.len() <= most {
                return Ok(true);
            }
            // They may be few all the same, since ranges can overlap.
            people.truncate(before);
        }
        let seats = step.seats.words_within(n)?;
        let are_few = seats.len() <= MOST_SEATS;
        people.extend(seats.iter().take_while(|_| are_few).map(person));
        Ok(are_few)
    }
}

/// The seat that is `by` further on in a circle of `n`, where `by` is at most `n`.
fn turned(seat: u64, by: u64, n: u64) -> u64 {
    if seat + by > n { seat + by - n } else { seat + by }
}
