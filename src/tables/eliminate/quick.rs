//! The departures for small keys under the plain step, each traced by itself.

use std::ops::RangeInclusive;

use super::Selection;
use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{Choice, Column, QuickRows, Request, Rows, Value};
use crate::math::circle::{Rule, Start};
use crate::math::interrupt;
use crate::math::simd::Level;
use crate::math::survivor::{ClimbMethod, seat_at_turn, survivors_of_pairs, turn_of_seat};
use crate::tables::Circles;
use crate::tables::counting::small::{MOST_SECONDS, SmallKeys, word};

/// With more, it is quicker to count the circle out.
const MOST_ROWS: u64 = 32;

pub(super) struct Traces {
    keys: SmallKeys,
    selection: Selection,
    /// The place in a key of its turn, its seat or its `--last`, if it has one.
    chosen: Option<usize>,
    /// The `K` of `--last`, if it is one word.
    last: Option<u64>,
    level: Level,
}

impl Traces {
    /// `None` if every key needs a question.
    pub fn new(
        flags: &[&str],
        circles: &Circles,
        selection: &Selection,
        request: &Request,
    ) -> Option<Self> {
        let is_plain = circles.counting.family.is_plain()
            && circles.counting.fixed_start() == Some(&Start::default());
        let keys = SmallKeys::new(flags, circles).filter(|keys| {
            is_plain && !keys.give_the_start() && request.algorithm == Choice::Auto
        })?;
        let chosen = flags.iter().position(|flag| matches!(*flag, "--turn" | "--seat" | "--last"));
        let lone = |counts: &Numbers| {
            counts.first().filter(|_| counts.first() == counts.last())?.try_into().ok()
        };
        let last = if let Selection::Last(count) = selection {
            count.fixed().and_then(lone)
        } else {
            None
        };
        Some(Self { keys, selection: selection.clone(), chosen, last, level: request.level })
    }

    /// The turns or the seats of `key`, if they follow each other.
    fn chosen(&self, key: &[Value], n: u64) -> Option<RangeInclusive<u64>> {
        let given =
            self.chosen.map_or(Some(self.last), |place| word(&key[place]).map(|&it| Some(it)))?;
        match (&self.selection, given) {
            (Selection::Last(_), Some(count)) => Some(n.saturating_sub(count) + 1..=n),
            (Selection::Last(_), None) => None,
            (_, Some(one)) => (one <= n).then_some(one..=one),
            (_, None) => {
                let all = self.selection.word_keys(n).ok().filter(|all| all.is_consecutive())?;
                Some(all.first()?..=all.last()?)
            }
        }
    }
}

impl QuickRows for Traces {
    fn add(&self, key: &[Value], cells: &mut Vec<[u64; 3]>) -> Option<f64> {
        let (n, steps) = self.keys.size_and_steps(key)?;
        let chosen = self.chosen(key, n).filter(|all| all.end() - all.start() < MOST_ROWS)?;
        let trace = |&p: &u64| 25e-9 + 3e-9 * n.min(p.saturating_mul(64)) as f64;
        let seconds =
            steps.iter().map(trace).sum::<f64>() * (chosen.end() - chosen.start() + 1) as f64;
        (seconds <= MOST_SECONDS).then(|| {
            steps.iter().for_each(|&p| cells.extend(chosen.clone().map(|chosen| [n, p, chosen])));
            seconds
        })
    }

    fn write(&self, cells: &[[u64; 3]], rows: &mut Rows) -> Result<()> {
        let is_by_seat = self.selection.is_by_seat();
        // The last turns share their climbs.
        let is_last = |&&[n, _, turn]: &&[u64; 3]| turn == n && !is_by_seat;
        let (sizes, steps): (Vec<_>, Vec<_>) =
            cells.iter().filter(is_last).map(|&[n, p, _]| (n, p)).unzip();
        let mut survivors =
            survivors_of_pairs(&sizes, &steps, ClimbMethod::Auto, self.level)?.into_iter();
        let answer = |cell @ &[n, p, chosen]: &[u64; 3]| {
            if is_last(&cell) {
                return Ok(survivors.next().expect("each was asked for"));
            }
            interrupt::check()?;
            let trace = if is_by_seat { turn_of_seat } else { seat_at_turn };
            trace(n, chosen, &Rule::step(p)?)
        };
        let answers = cells.iter().map(answer).collect::<Result<Vec<u64>>>()?;
        let [sizes, steps, chosen] =
            [0, 1, 2].map(|at| Vec::from_iter(cells.iter().map(|cell| cell[at])));
        let [turns, seats] = if is_by_seat { [&answers, &chosen] } else { [&chosen, &answers] };
        let [n, p, turn, seat] = [&sizes, &steps, turns, seats].map(|words| Column::Words(words));
        rows.batch(cells.len(), &[n, p, turn, seat, Column::Same(&Value::Empty)]);
        Ok(())
    }
}
