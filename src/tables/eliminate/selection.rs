//! Which departures of a circle become rows.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::engine::range::{Numbers, RangeSpec, Words};
use crate::math::elimination::Seats;
use crate::tables::grid::{RowFactor, Within, one_or_none, past_empty_sizes};
use crate::{Error, Result};

/// The turns or the seats that were asked for. Either is called a key: rows ascend by it.
#[derive(Clone, Debug)]
pub(crate) enum Selection {
    Turns(RangeSpec),
    /// The last so many turns.
    Last(RangeSpec),
    Seats(RangeSpec),
}

impl Selection {
    pub fn is_by_seat(&self) -> bool {
        matches!(self, Self::Seats(_))
    }

    /// The keys of the rows of a circle of `n`.
    pub fn keys(&self, n: &BigUint) -> Result<Numbers> {
        match self {
            Self::Turns(keys) | Self::Seats(keys) => keys.within(n),
            Self::Last(count) => last_turns(count, n),
        }
    }

    /// [`Self::keys`] in machine words, for a selection that it has accepted at some size.
    pub(super) fn word_keys(&self, n: u64) -> Result<Words> {
        let Self::Last(count) = self else { return self.spec().words_within(n) };
        let Some(counts) = count.fixed() else { return Ok(self.keys(&n.into())?.words()) };
        let most = counts.last().and_then(|most| most.to_u64()).unwrap_or(n);
        Words::span(n.saturating_sub(most) + 1, n)
    }

    /// A size from `least` on, below which there is sure to be no key.
    pub(super) fn past_empty_sizes(&self, least: &BigUint) -> BigUint {
        past_empty_sizes(least, |least, most| match self {
            Self::Turns(keys) | Self::Seats(keys) => keys.has_none_within(least, most),
            Self::Last(_) => self.has_one_throughout(least, Some(most)) == Some(false),
        })
    }

    pub(super) fn spec(&self) -> &RangeSpec {
        let (Self::Turns(spec) | Self::Last(spec) | Self::Seats(spec)) = self;
        spec
    }

    /// Whether the number of keys can change abruptly from one size to the next.
    pub(super) fn may_change_abruptly(&self) -> bool {
        match self {
            Self::Last(count) => count.uses_n(),
            Self::Turns(keys) | Self::Seats(keys) => keys.has_varying_range(),
        }
    }
}

impl RowFactor for Selection {
    fn has_one(&self, n: &BigUint) -> Result<Option<bool>> {
        Ok(one_or_none(&self.keys(n)?))
    }

    fn has_one_throughout(&self, least: &BigUint, most: Option<&BigUint>) -> Option<bool> {
        match self {
            Self::Turns(keys) | Self::Seats(keys) => Within(keys).has_one_throughout(least, most),
            Self::Last(count) => match count.fixed() {
                Some(counts) => counts.last().filter(BigUint::is_one).map(|_| true),
                None => count.has_one_throughout(least, most, false).filter(|&has_one| !has_one),
            },
        }
    }
}

/// The range `1..K`, and so `all`, reads as K. Any other range could mean several things.
fn last_turns(count: &RangeSpec, n: &BigUint) -> Result<Numbers> {
    let counts = count.at(n)?;
    let Some(least) = counts.first() else { return Ok(counts) };
    let most = counts.last();
    if most.as_ref() != Some(&least) && !(least.is_one() && counts.is_consecutive()) {
        return Err(Error::bad_input(format!(
            "--last takes one number, and {count} is several; pick turns near the end with --turn n-3..n-1"
        )));
    }
    let before = most.filter(|most| most < n).map_or(BigUint::ZERO, |most| n - most);
    Numbers::span(before + 1u8, n.clone())
}

impl Seats for Words {
    fn len(&self) -> u64 {
        self.len()
    }

    fn consecutive_from(&self) -> Option<u64> {
        self.first().filter(|_| self.is_consecutive())
    }

    fn index_of(&self, seat: u64) -> Option<u64> {
        self.contains(seat).then(|| self.count_below(seat))
    }
}
