//! The survivors for small keys, whose pairs `(n, p)` come in any order.

use num_bigint::BigUint;
use num_traits::One;

use super::ways::ROW_SECONDS;
use super::ways::{Approach, Ways};
use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{Column, QuickRows, Request, Rows, Value};
use crate::math::arithmetic::add_mod;
use crate::math::circle::Rule;
use crate::math::interrupt;
use crate::math::simd::Level;
use crate::math::survivor::{
    ClimbMethod, CountAtSize, recurrence, rotate_seats, survivor, survivors_of_pairs,
};
use crate::tables::Circles;
use crate::tables::counting::small::{MOST_SECONDS, SmallKeys};
use crate::tables::grid::Cell;

/// Keys with few starts lose the work that a grid shares, which is worth more past this time.
const MOST_TURNED_SECONDS: f64 = 50e-6;

/// A cell is a size, a step, and the seats by which the start turns the circle.
pub(crate) struct Pairs {
    keys: SmallKeys,
    /// The rule for `p = 1`, if there is a `p`. It holds the start, or seat 1 if that depends on `n`.
    rule: Rule,
    ways: Ways,
    method: ClimbMethod,
    level: Level,
}

impl Pairs {
    /// `None` if every key needs a question.
    pub fn new(flags: &[&str], circles: &Circles, request: &Request) -> Result<Option<Self>> {
        let Some(keys) = SmallKeys::new(flags, circles) else { return Ok(None) };
        let counting = &keys.counting;
        // A refusal may be for the numbers that stand in for a key's own.
        let Ok(ways) = Ways::new(&Numbers::parse("-n", "1")?, counting, request.algorithm) else {
            return Ok(None);
        };
        let Ways { method, approach, .. } = ways;
        let is_taken = match method {
            // Only under a recurrence does a start merely turn the circle.
            _ if keys.give_the_start() && approach != Approach::Recurrence => false,
            ClimbMethod::Auto | ClimbMethod::Recurrence => approach != Approach::Literal,
            ClimbMethod::Binary => false,
            _ => ways.is_step_p(),
        };
        let rule = counting.family.rule(&BigUint::one())?.with_start(counting.start.shared())?;
        Ok(is_taken.then_some(Self { keys, rule, ways, method, level: request.level }))
    }

    /// No less than the time for one pair. That of the usual method must be quick to find.
    fn seconds(&self, n: u64, p: u64) -> f64 {
        let climb = |step: CountAtSize| step.seconds(&BigUint::one(), &n.into(), self.method);
        ROW_SECONDS
            + match self.method {
                _ if !self.ways.is_step_p() => {
                    self.ways.climb(&Cell { n: n.into(), p: p.into() }, &BigUint::one(), false)
                }
                ClimbMethod::Auto if p < 1 << 16 => 2e-9 * n.min(64 * p) as f64,
                _ => climb(CountAtSize::Word(p)),
            }
    }
}

impl QuickRows for Pairs {
    fn add(&self, key: &[Value], pairs: &mut Vec<[u64; 3]>) -> Option<f64> {
        let (n, steps) = self.keys.size_and_steps(key)?;
        let turn = self.keys.turn(key, n)?;
        let seconds: f64 = match pairs.last() {
            Some(&[size, p, _]) if size == n && *steps == [p] => ROW_SECONDS,
            _ => steps.iter().map(|&p| self.seconds(n, p)).sum(),
        };
        let most = if self.keys.give_the_start() { MOST_TURNED_SECONDS } else { MOST_SECONDS };
        (seconds <= most).then(|| {
            pairs.extend(steps.iter().map(|&p| [n, p, turn]));
            seconds
        })
    }

    fn write(&self, pairs: &[[u64; 3]], rows: &mut Rows) -> Result<()> {
        let (sizes, steps): (Vec<u64>, Vec<u64>) = pairs.iter().map(|&[n, p, _]| (n, p)).unzip();
        let (mut seats, mut outcome) = (Vec::new(), Ok(()));
        if self.ways.is_step_p() {
            seats = survivors_of_pairs(&sizes, &steps, self.method, self.level)?;
            rotate_seats(&self.rule, &mut seats, &sizes, &steps);
            self.keys.counting.start.turn_words(&mut seats, &sizes);
        } else {
            let last = if self.method == ClimbMethod::Auto { survivor } else { recurrence };
            outcome = pairs.chunk_by(|a, b| a[..2] == b[..2]).try_for_each(|alike| {
                let [n, p, _] = alike[0];
                let seat = last(n, &self.keys.counting.rule_at(&n.into(), &p.into())?);
                interrupt::check()?;
                let seat = seat.map_err(|error| error.about(format!("the row with n = {n}")))?;
                seats.resize(seats.len() + alike.len(), seat);
                Ok(())
            });
        }
        for (seat, &[n, _, turn]) in seats.iter_mut().zip(pairs) {
            *seat = add_mod(*seat - 1, turn, n) + 1;
        }
        let columns = [&sizes, &steps, &seats].map(|all| Column::Words(&all[..seats.len()]));
        self.keys.counting.write(rows, seats.len(), columns);
        outcome
    }
}
