//! Whether a b-file is indexed by `n`. This is worked out for every size, and never sampled.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use crate::Result;
use crate::engine::Index;
use crate::engine::range::{Numbers, RangeSpec};
use crate::math::interrupt;
use crate::tables::Starts;
use crate::tables::counting::Counting;

/// Strides that double and then halve find the edge of a range below 2^256 in so many rounds.
const ROUNDS_WITH_BOUNDS: u32 = 1 << 10;

/// Sizes that bounds do not settle are tried one by one, if they are no more than this.
const MOST_SIZES: u32 = 1 << 20;

/// Of more sizes, only so many are tried: they may show a gap, but not that there is none.
const FIRST_SIZES: u32 = 1 << 14;

/// A factor in the number of rows that each `n` has.
pub(crate) trait RowFactor {
    /// Whether `n` has one member, or else none. `None` if it has several.
    fn has_one(&self, n: &BigUint) -> Result<Option<bool>>;

    /// Whether each `n` in `least..=most` has one member, or else none, if either is sure.
    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool>;
}

/// [`RowFactor::has_one`] for these `members`.
pub(crate) fn one_or_none(members: &Numbers) -> Option<bool> {
    members.len().filter(|len| len.bits() <= 1).map(|len| len.is_one())
}

impl RowFactor for Starts {
    fn has_one(&self, n: &BigUint) -> Result<Option<bool>> {
        Ok(Some(self.at(n)?.is_some()))
    }

    /// The sizes of a table begin with the first that holds a fixed start.
    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        self.formula()
            .map_or(Some(true), |seat| Within(seat.range()).has_one_throughout(least, most))
    }
}

impl RowFactor for Counting {
    fn has_one(&self, n: &BigUint) -> Result<Option<bool>> {
        match (self.start.has_one(n)?, &self.steps) {
            (Some(true), Some(steps)) => Ok(one_or_none(&steps.at(n)?)),
            (is_inside, _) => Ok(is_inside),
        }
    }

    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        match (self.start.has_one_throughout(least, most), &self.steps) {
            (Some(true), Some(steps)) => steps.has_one_throughout(least, most, false),
            (is_inside, _) => is_inside,
        }
    }
}

/// Seats or turns, of which only those in `1..=n` count.
pub(crate) struct Within<'a>(pub &'a RangeSpec);

impl RowFactor for Within<'_> {
    fn has_one(&self, n: &BigUint) -> Result<Option<bool>> {
        Ok(one_or_none(&self.0.within(n)?))
    }

    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        self.0.has_one_throughout(least, most, true)
    }
}

/// The product of the factors.
impl RowFactor for [&dyn RowFactor] {
    fn has_one(&self, n: &BigUint) -> Result<Option<bool>> {
        let mut all = Some(true);
        for factor in self {
            match factor.has_one(n)? {
                Some(false) => return Ok(Some(false)),
                has_one => all = all.and(has_one),
            }
        }
        Ok(all)
    }

    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        let mut all = Some(true);
        for factor in self {
            match factor.has_one_throughout(least, most) {
                Some(false) => return Some(false),
                has_one => all = all.and(has_one),
            }
        }
        all
    }
}

/// The index is `n` if, from the least that has a row, each `n` has exactly one.
pub(crate) fn index_of(sizes: &Numbers, factors: &[&dyn RowFactor]) -> Result<Index> {
    let Some(mut n) = sizes.first().filter(|_| sizes.is_consecutive()) else {
        return Ok(Index::from_one());
    };
    let (last, mut first, mut stride) = (sizes.last(), None, BigUint::ZERO);
    let are_few = sizes.len().is_some_and(|len| len <= MOST_SIZES.into());
    for round in 0..ROUNDS_WITH_BOUNDS + if are_few { MOST_SIZES } else { FIRST_SIZES } {
        interrupt::check()?;
        let sure = |most: Option<BigUint>| {
            let is_tried = round < ROUNDS_WITH_BOUNDS;
            Some((is_tried.then(|| factors.has_one_throughout(&n, most.as_ref()))??, most))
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
                None => match factors.has_one(&n) {
                    Ok(Some(has_one)) => (has_one, Some(n.clone())),
                    Ok(None) => return Ok(Index::from_one()),
                    // The table ends here, with this error.
                    Err(_) => return Ok(first.map_or_else(Index::from_one, Index::from)),
                },
            },
        };
        // If the first row is that of n = 1, the later rows cannot change the index.
        if (has_one && n.is_one()) || (!has_one && first.is_some()) {
            return Ok(Index::from_one());
        } else if has_one {
            first.get_or_insert_with(|| n.clone());
        }
        let Some(through) = through.filter(|through| Some(through) != last.as_ref()) else {
            return Ok(first.map_or_else(Index::from_one, Index::from));
        };
        stride = (&through - &n) * 2u8 + 1u8;
        n = through + 1u8;
    }
    Ok(Index::UNKNOWN)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_seated(sizes: &str, seats: &str) -> Option<BigUint> {
        let seats = RangeSpec::parse("--seat", seats).unwrap();
        index_of(&Numbers::parse("-n", sizes).unwrap(), &[&Within(&seats)]).unwrap().first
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
                assert_eq!(
                    first_seated(&sizes, seats),
                    Some(expected.unwrap_or(1).into()),
                    "{seats}"
                );
            }
        }
    }

    #[test]
    fn ranges_too_long_to_try_are_settled_by_bounds() {
        for (seats, first) in [("n//2", 2u64), ("n%7+1", 7), ("n-1e12", 1_000_000_000_001)] {
            assert_eq!(first_seated("1..", seats), Some(first.into()), "{seats}");
        }
        for seats in ["1e12-n", "1,1e12+1", "n+1"] {
            assert_eq!(first_seated("5..", seats), Some(1u8.into()), "{seats}");
        }
        assert_eq!(first_seated("5..", "n%1e9"), None);
    }
}
