//! From decimal digits to an integer, in less than quadratic time.

use num_bigint::{BigInt, BigUint};

/// num-bigint reads digits in quadratic time, so it is given no more than this many at once.
const PIECE_DIGITS: usize = 1024;

/// Whether `text` is digits alone, after a sign if it has one.
pub(crate) fn is_digits(text: &str) -> bool {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// The integer that `text` spells with digits alone, after a sign if it has one.
pub(crate) fn decimal(text: &str) -> Option<BigInt> {
    if !is_digits(text) {
        return None;
    }
    let digits = text.trim_start_matches(['-', '+']).as_bytes();
    // The lowest piece comes first. Each round joins neighbours, and so doubles their length.
    let pieces = digits.rchunks(PIECE_DIGITS).map(|piece| BigUint::parse_bytes(piece, 10));
    let mut pieces: Vec<BigUint> = pieces.collect::<Option<_>>()?;
    let mut last_unit: Option<BigUint> = None;
    while pieces.len() > 1 {
        let first_unit = || BigUint::from(10u8).pow(PIECE_DIGITS as u32);
        let unit = last_unit.map_or_else(first_unit, |unit| &unit * &unit);
        let join = |pair: &[BigUint]| match pair {
            [low, high] => high * &unit + low,
            _ => pair[0].clone(),
        };
        pieces = pieces.chunks(2).map(join).collect();
        last_unit = Some(unit);
    }
    let size = BigInt::from(pieces.pop()?);
    Some(if text.starts_with('-') { -size } else { size })
}
