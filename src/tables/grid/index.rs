//! Whether a b-file is indexed by `n`. This is worked out for every size, and never sampled.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::Result;
use crate::engine::range::{Numbers, RangeSpec};
use crate::tables::counting::Counting;

/// Strides that double and then halve find the edge of a range below 2^256 in so many rounds.
const ROUNDS_WITH_BOUNDS: u32 = 1 << 10;

/// Sizes that bounds do not settle are tried one by one. A b-file seldom has more rows.
const MOST_ROUNDS: u32 = 1 << 14;

/// A factor in the number of rows that each `n` has.
pub(crate) trait RowFactor {
    fn members(&self, n: &BigUint) -> Result<Numbers>;

    /// Whether each `n` in `least..=most` has one member, or else none, if either is sure.
    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool>;
}

impl RowFactor for Counting {
    fn members(&self, n: &BigUint) -> Result<Numbers> {
        match &self.steps {
            _ if self.start.at(n)?.is_none() => Ok(Numbers::parse("-p", "1")?.at_most(&0u8.into())),
            Some(steps) => steps.at(n),
            None => Numbers::parse("-p", "1"),
        }
    }

    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        let seat = self.start.formula().map(|seat| Within(seat.range()));
        match (seat.map_or(Some(true), |seat| seat.has_one_throughout(least, most)), &self.steps) {
            (Some(true), Some(steps)) => steps.has_one_throughout(least, most, false),
            (is_inside, _) => is_inside,
        }
    }
}

/// Seats or turns, of which only those in `1..=n` count.
pub(crate) struct Within<'a>(pub &'a RangeSpec);

impl RowFactor for Within<'_> {
    fn members(&self, n: &BigUint) -> Result<Numbers> {
        self.0.within(n)
    }

    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        self.0.has_one_throughout(least, most, true)
    }
}

/// [`first_of_single_rows`], where each cell is a row.
pub(crate) fn consecutive_from(sizes: &Numbers, counting: &Counting) -> Option<BigUint> {
    first_of_single_rows(sizes, &[counting])
}

/// The least `n` that has a row, if it is sure that from there on each `n` has exactly one.
pub(crate) fn first_of_single_rows(sizes: &Numbers, factors: &[&dyn RowFactor]) -> Option<BigUint> {
    let (mut n, last) = (sizes.first().filter(|_| sizes.is_consecutive())?, sizes.last());
    let (mut first, mut stride) = (None, BigUint::ZERO);
    for round in 0..MOST_ROUNDS {
        let sure = |most: Option<BigUint>| {
            let is_tried = round < ROUNDS_WITH_BOUNDS;
            Some((is_tried.then(|| has_one_throughout(factors, &n, most.as_ref()))??, most))
        };
        let far = &n + &stride;
        let is_inside = !stride.is_zero() && last.as_ref().is_none_or(|last| far < *last);
        let (has_one, through) = match sure(last.clone()) {
            Some(rest) => rest,
            None => match is_inside.then(|| sure(Some(far))).flatten() {
                Some(stretch) => stretch,
                None if !stride.is_zero() && round < ROUNDS_WITH_BOUNDS => {
                    stride >>= 1u8;
                    continue;
                }
                None => match has_one_row(factors, &n) {
                    Ok(has_one) => (has_one?, Some(n.clone())),
                    // The table ends here, with this error.
                    Err(_) => return first,
                },
            },
        };
        if has_one {
            first.get_or_insert_with(|| n.clone());
        } else if first.is_some() {
            return None;
        }
        let Some(through) = through.filter(|through| Some(through) != last.as_ref()) else {
            return first;
        };
        stride = (&through - &n) * 2u8 + 1u8;
        n = through + 1u8;
    }
    None
}

fn has_one_throughout(
    factors: &[&dyn RowFactor],
    least: &BigUint,
    most: Option<&BigUint>,
) -> Option<bool> {
    let mut all = Some(true);
    for factor in factors {
        match factor.has_one_throughout(least, most) {
            Some(false) => return Some(false),
            Some(true) => {}
            None => all = None,
        }
    }
    all
}

/// Whether `n` has one row, or else none. `None` if it has several.
fn has_one_row(factors: &[&dyn RowFactor], n: &BigUint) -> Result<Option<bool>> {
    let mut all = Some(true);
    for factor in factors {
        let members = factor.members(n)?;
        if members.is_empty() {
            return Ok(Some(false));
        }
        all = all.filter(|_| members.len().is_some_and(|len| len.is_one()));
    }
    Ok(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_seated(sizes: &str, seats: &str) -> Option<BigUint> {
        let seats = RangeSpec::parse("--seat", seats).unwrap();
        first_of_single_rows(&Numbers::parse("-n", sizes).unwrap(), &[&Within(&seats)])
    }

    #[test]
    fn the_index_is_that_of_counting_the_rows_of_every_size() {
        let formulas = "1 7 1,70 n n-1 n+1 n//2 2*n//3 n-n//2 n-90 90-n abs(n-90) n%90 n%7+1 n,n n,90 \
            n..n n-1.. isqrt(n) ilog2(n) min(n,90) max(n,90) max(1,n-90) n*n//90 n^2-90 2^n-n \
            gcd(n,6) josephus(n,3) 2*n-90 (n-90)*(n-90)";
        for seats in formulas.split_whitespace() {
            let spec = RangeSpec::parse("--seat", seats).unwrap();
            for (least, most) in [(1u64, 150), (3, 60), (70, 89), (91, 150)] {
                let rows = |n: u64| spec.words_within(n).unwrap().len();
                let first = (least..=most).find(|&n| rows(n) > 0);
                let expected = first.filter(|&first| (first..=most).all(|n| rows(n) == 1));
                let sizes = format!("{least}..{most}");
                assert_eq!(first_seated(&sizes, seats), expected.map(BigUint::from), "{seats}");
            }
        }
    }

    #[test]
    fn ranges_too_long_to_try_are_settled_by_bounds() {
        for (seats, first) in [("n//2", 2u64), ("n%7+1", 7), ("n-1e12", 1_000_000_000_001)] {
            assert_eq!(first_seated("1..", seats), Some(first.into()), "{seats}");
        }
        for seats in ["1e12-n", "n%1e9", "1,1e12+1", "n+1"] {
            assert_eq!(first_seated("1..", seats), None, "{seats}");
        }
    }
}
