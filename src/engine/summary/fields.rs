//! Fields of every kind as the keys of groups: their order, hash and size.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use num_bigint::BigInt;

use crate::engine::Value;

/// Numbers come first, then lists and text, and an empty field last.
#[inline]
pub(super) fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Word(a), Value::Word(b)) => a.cmp(b),
        (Value::List(a), Value::List(b)) => a.cmp(b),
        (Value::Text(a), Value::Text(b)) => numbers_in(a).cmp(numbers_in(b)).then(a.cmp(b)),
        _ => a.compare(b).then(a.is_empty().cmp(&b.is_empty())),
    }
}

/// The runs of digits in `text`, ordered as numbers, so that `9..10` comes before `12..13`.
fn numbers_in(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let runs = text.split(|letter: char| !letter.is_ascii_digit());
    runs.filter(|run| !run.is_empty()).map(|run| (run.len(), run))
}

#[inline]
pub(super) fn hash(field: &Value, hasher: &mut impl Hasher) {
    match field {
        Value::Empty | Value::Undecided => hasher.write_u8(0),
        Value::Word(word) => hasher.write_u64(*word),
        Value::Big(number) => number.hash(hasher),
        Value::Fraction(fraction) => (fraction.numer(), fraction.denom()).hash(hasher),
        Value::Double(double) => hasher.write_u64(double.to_bits()),
        Value::Real(real) => hasher.write_u64(real.bucket()),
        Value::List(words) => words.hash(hasher),
        Value::Text(text) => text.hash(hasher),
    }
}

/// The memory that `fields` hold, with their room to grow.
pub(super) fn bytes(fields: &Vec<Value>) -> usize {
    let outside = |field: &Value| match field {
        Value::Empty | Value::Undecided | Value::Word(_) | Value::Double(_) => 0,
        Value::Big(number) => digit_bytes(number),
        Value::Fraction(fraction) => {
            size_of_val(&**fraction) + digit_bytes(fraction.numer()) + digit_bytes(fraction.denom())
        }
        Value::Real(real) => real.bytes(),
        Value::List(words) => size_of_val(words.as_slice()),
        Value::Text(text) => text.len(),
    };
    fields.capacity() * size_of::<Value>() + fields.iter().map(outside).sum::<usize>()
}

pub(super) fn digit_bytes(number: &BigInt) -> usize {
    size_of::<u64>() * number.iter_u64_digits().len()
}
