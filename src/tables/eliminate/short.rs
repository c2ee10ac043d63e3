//! Work that one task does whole: small circles, and quick single questions.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::route::{Route, RouteCost, Router};
use super::writer::Writer;
use super::{Cell, Departures};
use crate::Result;
use crate::engine::range::{Numbers, Words};
use crate::math::circle::Rule;
use crate::math::elimination::{Circle, note_turns};
use crate::math::survivor::{seat_at_turn, seat_at_turn_big, turn_of_seat, turn_of_seat_big};
use crate::tables::grid::CellRun;

/// Small circles of one size, which take the same route.
pub(super) struct SmallCircles {
    pub cells: CellRun,
    pub keys: Numbers,
    pub cost: RouteCost,
}

/// Keys listed once for many circles: as machine words, where the circle's size is one.
pub(super) enum Listed {
    Words { n: u64, set: Words, keys: Vec<u64> },
    Big(Vec<BigUint>),
}

impl Listed {
    pub fn new(n: &BigUint, keys: &Numbers) -> Self {
        match n.to_u64() {
            Some(n) => Self::in_words(n, keys.words()),
            None => Self::Big(keys.iter().collect()),
        }
    }

    pub fn in_words(n: u64, set: Words) -> Self {
        Self::Words { n, keys: set.between(1, n), set }
    }
}

impl Departures {
    pub(super) fn run_small(&self, circles: &SmallCircles, writer: &mut Writer) -> Result<()> {
        let SmallCircles { cells, keys, cost } = circles;
        if keys.is_empty() {
            return Ok(());
        }
        if self.router.lists_remaining {
            cost.ensure_room_for_lists()?;
        }
        if let Route::Simulate(_) = cost.route {
            cost.simulated_size(&cells.n)?;
        }
        let keys = Listed::new(&cells.n, keys);
        let mut cells = cells.cells();
        cells.try_for_each(|cell| {
            self.answer(&cell, &self.grid.rule(&cell)?, cost.route, &keys, writer)
        })
    }

    /// Writes the rows of `keys`, of which there are some.
    pub(super) fn answer(
        &self,
        cell: &Cell,
        rule: &Rule,
        route: Route,
        keys: &Listed,
        writer: &mut Writer,
    ) -> Result<()> {
        if self.router.lists_remaining {
            return self.answer_with_remaining(cell, rule, route, keys, writer);
        }
        let is_by_seat = self.router.selection.is_by_seat();
        match (keys, route) {
            (&Listed::Words { n, ref set, ref keys }, Route::Simulate(kind)) => {
                let mut circle = Circle::new(n, rule, kind, self.level)?;
                if is_by_seat {
                    let mut turns = vec![0; keys.len()];
                    let (seats, outcome) = circle.seats_until_failure(n);
                    note_turns(set, 0, &seats, &mut turns);
                    write_departed(writer, cell, keys, &turns, outcome)?;
                } else {
                    let (seats, outcome) = circle.seats_until_failure(keys[keys.len() - 1]);
                    let keys = &keys[..keys.partition_point(|&turn| turn <= seats.len() as u64)];
                    writer.write(cell, keys, &seats_at(keys, 0, seats));
                    outcome?;
                }
            }
            (&Listed::Words { n, ref keys, .. }, _) => {
                for key in keys {
                    let answer =
                        self.ask(cell, route, is_by_seat, key, |of_seat, &key| match of_seat {
                            true => turn_of_seat(n, key, rule),
                            false => seat_at_turn(n, key, rule),
                        })?;
                    writer.write(cell, &[*key], &[answer]);
                }
            }
            (Listed::Big(keys), _) => {
                for key in keys {
                    let answer =
                        self.ask(cell, route, is_by_seat, key, |of_seat, key| match of_seat {
                            true => turn_of_seat_big(&cell.n, key, rule),
                            false => seat_at_turn_big(&cell.n, key, rule),
                        })?;
                    writer.write_big(cell, key.clone(), answer);
                }
            }
        }
        Ok(())
    }

    /// The answer for `key`. `question` takes a seat to its turn, or else a turn to its seat.
    pub(super) fn ask<T: Clone + Into<BigUint>>(
        &self,
        cell: &Cell,
        route: Route,
        of_seat: bool,
        key: &T,
        question: impl Fn(bool, &T) -> Result<T>,
    ) -> Result<T> {
        let answer = question(of_seat, key)?;
        if route == Route::TraceBothWays {
            let traced_back = question(!of_seat, &answer)?.into();
            Router::confirm(cell, of_seat, &key.clone().into(), &traced_back)?;
        }
        Ok(answer)
    }
}

/// Writes the rows of `seats`. If the count failed, that ends them at the first who had not left.
pub(super) fn write_departed(
    writer: &mut Writer,
    cell: &Cell,
    seats: &[u64],
    turns: &[u64],
    count: Result<()>,
) -> Result<()> {
    let seated = count.is_err().then(|| turns.iter().position(|&turn| turn == 0)).flatten();
    let len = seated.unwrap_or(seats.len());
    writer.write(cell, &seats[..len], &turns[..len]);
    seated.map_or(Ok(()), |_| count)
}

/// Of `seats`, who follow `gone`, those who leave on `turns`.
pub(super) fn seats_at(turns: &[u64], gone: u64, seats: Vec<u64>) -> Vec<u64> {
    if turns.len() == seats.len() {
        return seats;
    }
    turns.iter().map(|turn| seats[(turn - gone - 1) as usize]).collect()
}
