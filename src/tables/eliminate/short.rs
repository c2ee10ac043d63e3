//! Work that one task does whole: small circles, and quick single questions.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::circle::{Circle, note_turns, simulated_size};
use super::route::{Engine, Quote, Route};
use super::selection::keys_between;
use super::writer::Writer;
use super::{Cell, Departures};
use crate::Result;
use crate::engine::range::{Numbers, Words};
use crate::math::circle::Rule;
use crate::math::survivor::{seat_at_turn, seat_at_turn_big, turn_of_seat, turn_of_seat_big};
use crate::tables::grid::CellRun;

/// Small circles of one size, which take the same route.
pub(super) struct SmallCircles {
    pub cells: CellRun,
    pub keys: Numbers,
    pub quote: Quote,
}

/// Keys listed once for many circles: as machine words, where the circle's size is one.
pub(super) enum Listed {
    Words { n: u64, keys: Vec<u64> },
    Big(Vec<BigUint>),
}

impl Listed {
    pub fn new(n: &BigUint, keys: &Numbers) -> Self {
        match n.to_u64() {
            Some(n) => Self::Words { n, keys: keys_between(&keys.words(), 1, n) },
            None => Self::Big(keys.iter().collect()),
        }
    }
}

impl Departures {
    pub(super) fn run_small(&self, circles: &SmallCircles, writer: &mut Writer) -> Result<()> {
        let SmallCircles { cells, keys, quote } = circles;
        if keys.is_empty() {
            return Ok(());
        }
        let Route::Simulate(engine) = quote.route else {
            let listed = Listed::new(&cells.n, keys);
            return cells.cells().try_for_each(|cell| {
                self.ask_each(&cell, &self.grid.rule(&cell)?, quote.route, &listed, writer)
            });
        };
        let (n, wanted) = (simulated_size(&cells.n, quote)?, keys.words());
        let keys = keys_between(&wanted, 1, n);
        for cell in cells.cells() {
            let answers = self.simulate(n, &self.grid.rule(&cell)?, engine, &wanted, &keys)?;
            writer.write(&cell, &keys, &answers);
        }
        Ok(())
    }

    /// The answer for each of `keys`, which list `wanted` and are not empty.
    pub(super) fn simulate(
        &self,
        n: u64,
        rule: &Rule,
        engine: Engine,
        wanted: &Words,
        keys: &[u64],
    ) -> Result<Vec<u64>> {
        let mut circle = Circle::new(n, rule, engine, self.level)?;
        if !self.router.selection.is_by_seat() {
            return Ok(seats_at(keys, 0, circle.next_seats(keys[keys.len() - 1])));
        }
        let mut turns = vec![0; keys.len()];
        note_turns(wanted, 0, &circle.next_seats(n), &mut turns);
        Ok(turns)
    }

    /// Asks a single question for each key.
    pub(super) fn ask_each(
        &self,
        cell: &Cell,
        rule: &Rule,
        route: Route,
        keys: &Listed,
        writer: &mut Writer,
    ) -> Result<()> {
        let is_by_seat = self.router.selection.is_by_seat();
        let is_confirmed = route == Route::TraceBothWays;
        match keys {
            Listed::Words { n, keys } => {
                let ask = |of_seat, key| match of_seat {
                    true => turn_of_seat(*n, key, rule),
                    false => seat_at_turn(*n, key, rule),
                };
                for &key in keys {
                    let answer = ask(is_by_seat, key)?;
                    if is_confirmed {
                        self.router.confirm(
                            cell,
                            &key.into(),
                            &ask(!is_by_seat, answer)?.into(),
                        )?;
                    }
                    writer.write(cell, &[key], &[answer]);
                }
            }
            Listed::Big(keys) => {
                let ask = |of_seat, key: &BigUint| match of_seat {
                    true => turn_of_seat_big(&cell.n, key, rule),
                    false => seat_at_turn_big(&cell.n, key, rule),
                };
                for key in keys {
                    let answer = ask(is_by_seat, key)?;
                    if is_confirmed {
                        self.router.confirm(cell, key, &ask(!is_by_seat, &answer)?)?;
                    }
                    writer.write_big(cell, key.clone(), answer);
                }
            }
        }
        Ok(())
    }
}

/// Of `seats`, who follow `gone`, those who leave on `turns`.
pub(super) fn seats_at(turns: &[u64], gone: u64, seats: Vec<u64>) -> Vec<u64> {
    if turns.len() == seats.len() {
        return seats;
    }
    turns.iter().map(|turn| seats[(turn - gone - 1) as usize]).collect()
}
