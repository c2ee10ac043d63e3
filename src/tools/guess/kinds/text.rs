//! Sums as a mathematician writes them.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};

/// The sum of multiples of names. The empty name stands for 1.
pub(super) fn sum<C: Into<BigInt>, N: AsRef<str>>(
    parts: impl IntoIterator<Item = (C, N)>,
) -> String {
    let parts = parts.into_iter().map(|(multiple, name)| (multiple.into(), name));
    let mut parts: Vec<(BigInt, N)> = parts.filter(|(multiple, _)| !multiple.is_zero()).collect();
    if let Some(positive) = parts.iter().position(|(multiple, _)| multiple.is_positive()) {
        parts[..=positive].rotate_right(1);
    }
    let signed = |(multiple, name): &(BigInt, N)| match name.as_ref() {
        "" => format!("{multiple:+}"),
        name if multiple.is_one() => format!("+{name}"),
        name if multiple.magnitude().is_one() => format!("-{name}"),
        name => format!("{multiple:+}*{name}"),
    };
    let text: String = parts.iter().map(signed).collect();
    if text.is_empty() { "0".to_owned() } else { text.trim_start_matches('+').to_owned() }
}

/// The text, in brackets unless it is a single name or number.
pub(super) fn bracketed(text: &str) -> String {
    if text.chars().all(char::is_alphanumeric) { text.to_owned() } else { format!("({text})") }
}

/// A quotient, without a denominator of 1.
pub(super) fn over(numerator: &str, denominator: impl Into<BigInt>) -> String {
    match denominator.into() {
        one if one.is_one() => numerator.to_owned(),
        denominator if !numerator.contains(['+', '-']) => format!("{numerator}/{denominator}"),
        denominator => format!("({numerator})/{denominator}"),
    }
}
