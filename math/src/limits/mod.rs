//! Refusing, before any work, what would not fit in memory or in a lifetime.

pub mod memory;
pub mod system;

use num_traits::ToPrimitive;

pub use self::memory::ensure_memory;
use crate::text::{SECONDS_IN_A_YEAR, duration};
use crate::{BigUint, Error, Result};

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
