//! The column `remaining`: the seats that are still in after each turn.
//!
//! A row takes about as long to write as its circle takes to count. So each task counts for itself,
//! and a checkpoint needs only the next key.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::route::{Route, RouteCost, roughly};
use super::short::Listed;
use super::writer::Writer;
use super::{Cell, Departures};
use crate::Result;
use crate::engine::Value;
use crate::engine::range::Numbers;
use crate::limits::ensure_memory;
use crate::math::circle::Rule;
use crate::math::elimination::Circle;
use crate::math::interrupt;
use crate::math::survivor::{seat_at_turn_big, turn_of_seat_big};

/// About a megabyte of text.
pub(super) const SEATS_A_TASK: f64 = 2e5;
const SECONDS_A_SEAT: f64 = 1e-8;
const TURNS_AT_ONCE: u64 = 1 << 16;

/// The turn of whoever was still in when the simulation stopped.
const LATER: u64 = u64::MAX;

/// The size of the column for one circle. A seat may leave on any turn, so by seat it is a bound.
pub(super) struct Lists {
    /// The turn of the longest list, and all after it.
    pub turns: Numbers,
    n: f64,
    rows: f64,
    longest: f64,
    mean: f64,
}

impl Lists {
    /// `None` if there are no `keys`.
    pub fn of(n: &BigUint, keys: &Numbers, is_by_seat: bool) -> Result<Option<Self>> {
        let (Some(first), Some(last)) = (keys.first(), keys.last()) else { return Ok(None) };
        let (first, last) = if is_by_seat { (1u8.into(), n.clone()) } else { (first, last) };
        let [longest, shortest] = [&first, &last].map(|turn| roughly(Some(&(n - turn))));
        Ok(Some(Self {
            turns: Numbers::span(first, n.clone())?,
            n: roughly(Some(n)),
            rows: roughly(keys.len().as_ref()),
            longest,
            mean: (longest + shortest) / 2.0,
        }))
    }

    /// The cost of the rows, where `once` is that of finding every departure that they need.
    pub fn cost(&self, once: RouteCost) -> RouteCost {
        let rows_a_share = (SEATS_A_TASK.max(once.turns) / (self.longest + 1.0)).floor();
        let rows_a_share = rows_a_share.clamp(1.0, self.rows);
        let listed = (self.rows * self.mean).min(1e300);
        let text = 2.0 * (self.n.log10() + 2.0);
        let (bitmap, bytes_a_departure) = match once.route {
            Route::Simulate(_) => (self.n / 8.0, 16.0),
            _ => (0.0, 64.0 + text),
        };
        let lists = self.longest * (bytes_a_departure + 8.0 + rows_a_share * text);
        let counting = (self.rows / rows_a_share).ceil() * once.seconds;
        RouteCost {
            rows: self.rows,
            seconds: (counting + listed * SECONDS_A_SEAT).min(1e300),
            first_row_seconds: once.seconds + self.longest * SECONDS_A_SEAT,
            bytes: once.bytes + bitmap + lists,
            listed,
            rows_a_share,
            ..once
        }
    }
}

impl RouteCost {
    pub(super) fn ensure_room_for_lists(&self) -> Result<()> {
        ensure_memory(self.bytes, "the column `remaining`")
    }
}

impl Departures {
    /// [`Self::answer`], with the column.
    pub(super) fn answer_with_remaining(
        &self,
        cell: &Cell,
        rule: &Rule,
        route: Route,
        keys: &Listed,
        writer: &mut Writer,
    ) -> Result<()> {
        match (keys, route) {
            (Listed::Words { n, keys, .. }, Route::Simulate(kind)) => {
                self.simulate(cell, (*n, Circle::new(*n, rule, kind, self.level)?), keys, writer)
            }
            (Listed::Words { keys, .. }, _) => {
                let keys = Vec::from_iter(keys.iter().map(|&key| key.into()));
                self.trace(cell, rule, route, &keys, writer)
            }
            (Listed::Big(keys), _) => self.trace(cell, rule, route, keys, writer),
        }
    }

    fn simulate(
        &self,
        cell: &Cell,
        (n, mut circle): (u64, Circle),
        keys: &[u64],
        writer: &mut Writer,
    ) -> Result<()> {
        let is_by_seat = self.router.selection.is_by_seat();
        let last_turn = if is_by_seat { n } else { keys[keys.len() - 1] };
        // Up to the earliest turn of any row, a bit for each seat. From then on, a seat and its
        // turn for each who was still in.
        let (mut has_left, mut later) = (vec![0u64; (n / 64 + 1) as usize], Vec::new());
        let bit = |seat: u64| ((seat / 64) as usize, 1 << (seat % 64));
        let (mut departures, mut found) = (vec![None; keys.len()], 0);
        let (mut turn, mut count) = (0, Ok(()));
        while found < keys.len() && count.is_ok() {
            let seats;
            (seats, count) = circle.seats_until_failure(TURNS_AT_ONCE.min(last_turn - turn));
            for seat in seats {
                turn += 1;
                if found == 0 {
                    has_left[bit(seat).0] |= bit(seat).1;
                } else if let Ok(at) = later.binary_search_by_key(&seat, |&(seat, _)| seat) {
                    later[at].1 = turn;
                }
                let Ok(row) = keys.binary_search(if is_by_seat { &seat } else { &turn }) else {
                    continue;
                };
                if found == 0 {
                    let still_in = (1..=n).filter(|&it| has_left[bit(it).0] & bit(it).1 == 0);
                    later.reserve_exact((n - turn) as usize);
                    later.extend(still_in.map(|seat| (seat, LATER)));
                }
                (departures[row], found) = (Some((turn, seat)), found + 1);
            }
        }
        for departure in departures {
            // A count that failed matters only to the rows that it did not reach.
            let Some((turn, seat)) = departure else { return count };
            let remaining = later.iter().filter(|&&(_, leaves)| leaves > turn);
            let remaining = Value::List(remaining.map(|&(seat, _)| seat).collect());
            writer.write_with_remaining(cell, turn.into(), seat.into(), remaining);
        }
        Ok(())
    }

    /// Those who remain are those who leave on the later turns.
    fn trace(
        &self,
        cell: &Cell,
        rule: &Rule,
        route: Route,
        keys: &[BigUint],
        writer: &mut Writer,
    ) -> Result<()> {
        let (n, is_by_seat) = (&cell.n, self.router.selection.is_by_seat());
        let question = |of_seat: bool, key: &BigUint| {
            interrupt::check()?;
            if of_seat { turn_of_seat_big(n, key, rule) } else { seat_at_turn_big(n, key, rule) }
        };
        let turn_of = |key: &BigUint| match is_by_seat {
            true => self.ask(cell, route, true, key, question),
            false => Ok(key.clone()),
        };
        let turns = keys.iter().map(turn_of).collect::<Result<Vec<_>>>()?;
        let Some(earliest) = turns.iter().min() else { return Ok(()) };
        let departure = |turn| Ok((self.ask(cell, route, false, &turn, question)?, turn));
        let later = Numbers::span(earliest.clone(), n.clone())?;
        let in_order = later.iter().map(departure).collect::<Result<Vec<_>>>()?;
        let mut by_seat = Vec::from_iter(&in_order);
        by_seat.sort_unstable();
        for turn in &turns {
            let seats = by_seat.iter().filter(|(_, leaves)| leaves > turn).map(|(seat, _)| seat);
            let remaining = match seats.clone().map(ToPrimitive::to_u64).collect() {
                Some(words) => Value::List(words),
                None => Value::Text(Vec::from_iter(seats.map(ToString::to_string)).join(" ")),
            };
            let (seat, _) = &in_order[in_order.partition_point(|(_, leaves)| leaves < turn)];
            writer.write_with_remaining(cell, turn.clone(), seat.clone(), remaining);
        }
        Ok(())
    }
}
