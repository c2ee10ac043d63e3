//! Turning keys and their answers into rows.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::Cell;
use crate::engine::{Column, Rows, Value};
use crate::tables::Counting;

const BATCH: usize = 2048;

/// Circles with fewer rows than this share a batch.
const FEW: usize = 64;

/// Adds rows in batches. What it holds back is added when it is dropped, so also after an error.
pub(super) struct Writer<'a> {
    rows: &'a mut Rows,
    counting: &'a Counting,
    is_by_seat: bool,
    /// The columns n, p, key and answer.
    held: [Vec<u64>; 4],
}

impl<'a> Writer<'a> {
    pub fn new(rows: &'a mut Rows, counting: &'a Counting, is_by_seat: bool) -> Self {
        Self { rows, counting, is_by_seat, held: Default::default() }
    }

    pub fn write(&mut self, cell: &Cell, keys: &[u64], answers: &[u64]) {
        if let (Some(n), Some(p), true) = (cell.n.to_u64(), cell.p.to_u64(), keys.len() < FEW) {
            for (&key, &answer) in keys.iter().zip(answers) {
                self.held.iter_mut().zip([n, p, key, answer]).for_each(|(held, x)| held.push(x));
            }
            if self.held[0].len() >= BATCH {
                self.flush();
            }
            return;
        }
        self.flush();
        let (n, p) = (cell.n.clone().into(), cell.p.clone().into());
        for (keys, answers) in keys.chunks(BATCH).zip(answers.chunks(BATCH)) {
            let (n, p) = (Column::Same(&n), Column::Same(&p));
            self.add(keys.len(), [n, p, Column::Words(keys), Column::Words(answers)]);
        }
    }

    pub fn write_big(&mut self, cell: &Cell, key: BigUint, answer: BigUint) {
        self.flush();
        let fields = [cell.n.clone(), cell.p.clone(), key, answer].map(Value::from);
        self.add(1, fields.each_ref().map(Column::Same));
    }

    pub fn write_with_remaining(
        &mut self,
        cell: &Cell,
        turn: BigUint,
        seat: BigUint,
        remaining: Value,
    ) {
        let [n, p, turn, seat] = [cell.n.clone(), cell.p.clone(), turn, seat].map(Value::from);
        self.counting.write(self.rows, 1, [&n, &p, &turn, &seat, &remaining].map(Column::Same));
    }

    fn flush(&mut self) {
        if !self.held[0].is_empty() {
            let mut held = std::mem::take(&mut self.held);
            self.add(held[0].len(), held.each_ref().map(|column| Column::Words(column)));
            held.iter_mut().for_each(Vec::clear);
            self.held = held;
        }
    }

    fn add(&mut self, len: usize, [n, p, key, answer]: [Column; 4]) {
        let (turn, seat) = if self.is_by_seat { (answer, key) } else { (key, answer) };
        self.counting.write(self.rows, len, [n, p, turn, seat, Column::Same(&Value::Empty)]);
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
