//! Refusing, before any work, what would not fit in memory or in a lifetime.

pub mod memory;
pub mod system;

use num_traits::ToPrimitive;

pub use self::memory::ensure_memory;
use crate::{BigUint, Error, Result};

const SECONDS_IN_A_YEAR: f64 = 365.25 * 86_400.0;

/// Fails, with the estimate, if `what` would take over a year.
pub fn ensure_time(seconds: f64, what: &str) -> Result<()> {
    if seconds <= SECONDS_IN_A_YEAR {
        return Ok(());
    }
    Err(Error::unfinished(format!(
        "{what} would take about {}, and the limit is one year; ask for smaller numbers or a faster algorithm",
        duration(seconds)
    )))
}

/// The nearest `f64`, which may be infinite.
pub fn rough(number: &BigUint) -> f64 {
    number.to_f64().unwrap_or(f64::INFINITY)
}

/// A number of bytes, for people to read.
pub fn size(bytes: f64) -> String {
    let units = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
    let mut amount = bytes / 1024.0;
    for unit in units {
        if amount < 1024.0 {
            return format!("{amount:.1} {unit}");
        }
        amount /= 1024.0;
    }
    format!("{} bytes", magnitude(bytes))
}

/// A number of seconds, for people to read.
pub fn duration(seconds: f64) -> String {
    match seconds {
        ..120.0 => format!("{seconds:.1} seconds"),
        ..7_200.0 => format!("{:.0} minutes", seconds / 60.0),
        ..172_800.0 => format!("{:.0} hours", seconds / 3_600.0),
        ..SECONDS_IN_A_YEAR => format!("{:.0} days", seconds / 86_400.0),
        _ => format!("{} years", magnitude(seconds / SECONDS_IN_A_YEAR)),
    }
}

/// An estimated amount, for people to read.
pub fn magnitude(amount: f64) -> String {
    match amount {
        ..10.0 if amount.fract() != 0.0 => format!("{amount:.1}"),
        ..1e6 => format!("{amount:.0}"),
        ..=f64::MAX => format!("{amount:.1e}"),
        _ => "1e308 or more".to_owned(),
    }
}

/// Text for a message, with the middle left out if it is long.
pub fn abridged(text: &str) -> String {
    let letters = text.chars().count();
    if letters <= 120 {
        return text.to_owned();
    }
    let start: String = text.chars().take(50).collect();
    let end: String = text.chars().skip(letters - 50).collect();
    format!("{start}...{end} ({letters} characters)")
}

/// A user's text, cut short and with no control characters, for a message.
pub fn excerpt(text: &str) -> String {
    const SHOWN: usize = 60;
    let visible = |c: char| if c.is_control() { ' ' } else { c };
    let mut shown: String = text.chars().take(SHOWN).map(visible).collect();
    if text.chars().nth(SHOWN).is_some() {
        shown.push_str("...");
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_give_the_estimate() {
        let error = ensure_time(1e10, "the row").unwrap_err().to_string();
        assert!(error.contains("317 years"), "{error}");
        let error = ensure_memory(2e18, "the deck").unwrap_err().to_string();
        assert!(error.contains("1.7 EiB"), "{error}");
        assert!(ensure_time(f64::NAN, "the row").is_err());
        assert!(ensure_time(1e7, "the row").is_ok());
    }
}
