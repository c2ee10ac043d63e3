//! A slice of the search of one step.

use num_bigint::BigUint;
use num_traits::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::{SizeMethod, SizesTable, StepPlan};
use crate::Result;
use crate::engine::{Column, Rows, Value};
use crate::math::runs;
use crate::math::sizes::{
    ClassSearch, Halt, LapSearch, SeatRange, SizeCosts, Survivors, row_by_row,
};
use crate::math::survivor::TraceState;

/// Sizes that fit a word are tested, and their rows written, this many at a time.
const SIZES_AT_ONCE: u64 = 4096;

/// The time to test such a size, and to write a row. The second also bounds the text of a task.
const WORD_SECONDS: f64 = 30e-9;
const BYTE_SECONDS: f64 = 20e-9;

/// How far the table has come. A stored format, and the same for every algorithm.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SizeCursor {
    /// The steps below this are done.
    pub p: BigUint,
    /// And so are the sizes below this, for the step `p`.
    pub n: BigUint,
    /// The rows that they gave.
    pub found: u64,
    /// The survivor of some size up to `n`.
    pub place: Option<TraceState>,
}

impl SizeCursor {
    pub fn after_step(p: &BigUint) -> Self {
        Self { p: p + 1u8, ..Self::default() }
    }
}

/// Where the rows go.
pub(super) enum Found<'a> {
    Written(&'a mut Rows),
    /// Seats and sizes, for a task that cannot know how many rows `--first` leaves it.
    Held(&'a mut Vec<[Value; 2]>),
}

pub(super) struct SizeSearch<'a, 'b> {
    pub table: &'a SizesTable,
    pub step: &'a StepPlan,
    pub at: &'a mut SizeCursor,
    pub found: &'a mut Found<'b>,
    /// The time that is left.
    pub seconds: &'a mut f64,
    /// The costs of following, and the size that they were found for.
    pub costs: Option<(u64, SizeCosts)>,
    /// How far each class of sizes has come. It is not saved, as climbing finds it again.
    pub classes: &'a mut Option<ClassSearch>,
}

impl SizesTable {
    pub(super) fn write(&self, rows: &mut Rows, p: &BigUint, len: usize, [seat, n]: [Column; 2]) {
        let p = p.clone().into();
        rows.batch(len, &[Column::Same(&p), seat, n][usize::from(!self.counting.has_p())..]);
    }
}

impl SizeSearch<'_, '_> {
    /// Searches the sizes up to `last`. False if the time ran out first.
    pub fn run(&mut self, last: Option<&BigUint>) -> Result<bool> {
        let Self { table, step, .. } = *self;
        let all = [SeatRange::all()];
        let ranges = step.ranges.as_deref().unwrap_or(&all);
        if let Some(period) = step.period.filter(|_| step.method.takes_laps()) {
            return self.by_classes(period, ranges, last);
        }
        let mut survivors = step.method.survivors(&step.rule, self.at.place.take());
        let by_labels = step.method == SizeMethod::Ceiling;
        let plain = step.plain.as_ref();
        let laps = plain.filter(|_| step.method.takes_laps());
        let laps = laps.map(|p| LapSearch::new(p, ranges, by_labels));
        let has_rows = survivors.alone().is_none() && table.sizes.is_consecutive();
        let word_step = plain.and_then(ToPrimitive::to_u64).filter(|_| has_rows);
        let follower = step.method.takes_sums().then(|| table.followers.of(step));
        let is_done = loop {
            let Some(n) = self.next_size(last)? else { break true };
            self.at.n.clone_from(&n);
            if *self.seconds <= 0.0 {
                break false;
            }
            if let Some(follower) = &follower {
                self.by_following(follower, &mut survivors, &n, last)?;
                continue;
            }
            if step.forecast().is_some() && self.by_forecast(&survivors, &n, last)? {
                continue;
            }
            let Some(seat) = self.survivor(&mut survivors, &n)? else { break false };
            match (&laps, word_step.zip(n.to_u64().zip(seat.to_u64()))) {
                (Some(laps), _) => self.by_laps(laps, &mut survivors, [n, seat], last)?,
                (None, Some((p, (n, seat)))) => {
                    let last = last.and_then(ToPrimitive::to_u64).unwrap_or(u64::MAX);
                    let mut at = [n, seat];
                    self.test_words([n, last], |n| row_by_row(&mut at, p, n))?;
                    survivors.know(at[0].into(), &at[1].into());
                }
                (None, None) => self.test(n, seat)?,
            }
        };
        self.at.place = survivors.place();
        Ok(is_done)
    }

    /// [`Self::run`], by the laps of counts that repeat after `period` turns.
    fn by_classes(
        &mut self,
        period: u64,
        ranges: &[SeatRange],
        last: Option<&BigUint>,
    ) -> Result<bool> {
        let Self { table, step, .. } = *self;
        let fresh = || ClassSearch::new(period, ranges, step.method == SizeMethod::JumpedLaps);
        let mut classes = self.classes.take().unwrap_or_else(fresh);
        self.at.place = None;
        while let Some(n) = self.next_size(last)? {
            if *self.seconds <= 0.0 {
                (self.at.n, *self.classes) = (n, Some(classes));
                return Ok(false);
            }
            let rule = |n: &BigUint| table.class_rule(step, n, period);
            match classes.advance(&n, last, rule, self.seconds)? {
                Some([n, seat]) if table.sizes.contains(&n) => self.test(n, seat)?,
                _ => self.at.n.clone_from(classes.least()),
            }
        }
        Ok(true)
    }

    /// The next circle to test, which holds its starting seat.
    fn next_size(&self, last: Option<&BigUint>) -> Result<Option<BigUint>> {
        let is_wanted = |n: &BigUint| !self.is_full() && last.is_none_or(|last| n <= last);
        match self.table.counting.start.next_size(&self.table.sizes, &self.at.n) {
            Ok(next) => Ok(next.filter(is_wanted)),
            Err((n, error)) if is_wanted(&n) => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// `None` if the time ran out first.
    pub(super) fn survivor(
        &mut self,
        survivors: &mut Survivors,
        n: &BigUint,
    ) -> Result<Option<BigUint>> {
        let counting = &self.table.counting;
        let Some(alone) = survivors.alone() else {
            let seat = survivors.seat(n, self.seconds)?;
            return seat.map(|seat| counting.start.turned(&seat, n)).transpose();
        };
        *self.seconds -= survivors.next_seconds(n);
        alone.seat(n, &counting.rule_at(n, &self.step.p)?).map(Some)
    }

    pub(super) fn is_full(&self) -> bool {
        self.table.first.is_some_and(|first| self.at.found >= first)
    }

    /// Goes on to the next candidates, and tests some of them.
    fn by_laps(
        &mut self,
        laps: &LapSearch,
        survivors: &mut Survivors,
        [mut size, mut seat]: [BigUint; 2],
        last: Option<&BigUint>,
    ) -> Result<()> {
        let halt = laps.walk(&mut size, &mut seat, last, self.seconds);
        survivors.know(size.clone(), &seat);
        self.at.n = &size + u8::from(halt == Halt::Passed);
        let Halt::Candidates(last) = halt else { return Ok(()) };
        let p = self.step.plain.as_ref().and_then(ToPrimitive::to_u64);
        match ([&size, &last, &seat].map(ToPrimitive::to_u64), p) {
            ([Some(size), Some(last), Some(seat)], Some(p)) => {
                self.test_words([size, last], |n| seat + (n - size) * p)
            }
            _ if self.table.sizes.contains(&size) => self.test(size, seat),
            _ => Ok(()),
        }
    }

    pub(super) fn test(&mut self, n: BigUint, seat: BigUint) -> Result<()> {
        let (next, bytes) = (&n + 1u8, 24 + n.bits());
        if self.step.seats.contains(&n, &seat)? {
            self.at.found += 1;
            *self.seconds -= bytes as f64 * BYTE_SECONDS;
            self.keep(1, [&seat.into(), &n.into()].map(Column::Same));
        }
        self.at.n = next;
        Ok(())
    }

    /// Tests the first of the table's sizes in `first..=last`, in order.
    fn test_words(
        &mut self,
        [first, last]: [u64; 2],
        mut survivor: impl FnMut(u64) -> u64,
    ) -> Result<()> {
        let run = self.table.size_words.run_from(first, SIZES_AT_ONCE);
        let Some(run) = run.and_then(|run| runs::up_to(run, last)) else {
            self.at.n = BigUint::from(last) + 1u8;
            return Ok(());
        };
        let (mut seats, mut sizes, mut outcome) = (Vec::new(), Vec::new(), Ok(()));
        for n in runs::members(run) {
            let seat = survivor(n);
            match self.step.seats.contains_word(n, seat) {
                Ok(false) => continue,
                Ok(true) => self.at.found += 1,
                Err(error) => {
                    outcome = Err(error);
                    break;
                }
            }
            seats.push(seat);
            sizes.push(n);
            if self.is_full() {
                break;
            }
        }
        *self.seconds -= run.len as f64 * WORD_SECONDS + 24.0 * sizes.len() as f64 * BYTE_SECONDS;
        self.keep(sizes.len(), [Column::Words(&seats), Column::Words(&sizes)]);
        self.at.n = BigUint::from(run.last()) + 1u8;
        outcome
    }

    pub(super) fn keep(&mut self, len: usize, columns: [Column; 2]) {
        match self.found {
            Found::Written(_) if len == 0 => {}
            Found::Written(rows) => self.table.write(rows, &self.step.p, len, columns),
            Found::Held(held) => {
                held.extend((0..len).map(|row| columns.map(|column| column.at(row).into_owned())));
            }
        }
    }
}
