//! Where the count begins in each circle of a table.

use num_bigint::BigUint;
use num_traits::One;

use crate::engine::range::{Numbers, SeatFormula, parse_positive};
use crate::math::arithmetic::add_mod;
use crate::math::circle::Start;
use crate::tables::grid::past_empty_sizes;
use crate::text::abridged;
use crate::{Error, Result};

/// A circle that does not hold its starting seat has no rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Starts {
    /// At seat 1, if the seat is a formula.
    start: Start,
    formula: Option<SeatFormula>,
}

impl From<Start> for Starts {
    fn from(start: Start) -> Self {
        Self { start, formula: None }
    }
}

impl Starts {
    /// The seat `text`, for the kind of start that `kind` is.
    pub fn parse(kind: fn(BigUint) -> Start, text: &str) -> Result<Self> {
        let origin = Self::from(kind(BigUint::one()));
        Ok(match SeatFormula::parse(origin.flag(), text)? {
            None => kind(parse_positive(origin.flag(), text)?).into(),
            formula => Self { formula, ..origin },
        })
    }

    pub fn is_first_out(&self) -> bool {
        matches!(self.start, Start::FirstOut(_))
    }

    pub fn flag(&self) -> &'static str {
        if self.is_first_out() { "--first-out" } else { "--start" }
    }

    /// The start of every circle, unless it depends on `n`.
    pub fn fixed(&self) -> Option<&Start> {
        self.formula.is_none().then_some(&self.start)
    }

    pub fn formula(&self) -> Option<&SeatFormula> {
        self.formula.as_ref()
    }

    /// What the circles can share: the start, or if it depends on `n` the same kind at seat 1.
    pub fn shared(&self) -> Start {
        self.start.clone()
    }

    /// Turns `seat`, which was found from [`Self::shared`], to the start of its own circle. That is
    /// right under a rule that has a recurrence.
    pub fn turned(&self, seat: &BigUint, n: &BigUint) -> Result<BigUint> {
        if self.formula.is_none() {
            return Ok(seat.clone());
        }
        Ok((seat + self.require_at(n)?.seat() - 2u8) % n + 1u8)
    }

    /// The same for many circles, each of which holds its starting seat.
    pub fn turn_words(&self, seats: &mut [u64], sizes: &[u64]) {
        let Some(formula) = &self.formula else { return };
        let mut known = (0, 0);
        for (seat, &n) in seats.iter_mut().zip(sizes) {
            if known.0 != n {
                known = (n, formula.word_at(n).expect("a circle without the seat has no rows"));
            }
            *seat = add_mod(*seat - 1, known.1 - 1, n) + 1;
        }
    }

    /// `None` where the seat is outside the circle.
    pub fn at(&self, n: &BigUint) -> Result<Option<Start>> {
        match &self.formula {
            Some(formula) => Ok(formula.at(n)?.map(|seat| self.start.moved_to(seat))),
            None => Ok((self.start.seat() <= n).then(|| self.start.clone())),
        }
    }

    /// The start for a circle that is asked about by itself. A fixed one may be outside it.
    pub fn require_at(&self, n: &BigUint) -> Result<Start> {
        let Some(formula) = &self.formula else { return Ok(self.start.clone()) };
        self.at(n)?.ok_or_else(|| self.outside(formula.range(), &format!("a circle of {n}")))
    }

    /// Those of `sizes` from the first that may hold the seat.
    pub fn fitting(&self, sizes: &Numbers) -> Result<Numbers> {
        let circles = || format!("every circle of -n {}", abridged(&sizes.to_string()));
        let Some(formula) = &self.formula else {
            let fitting = Some(sizes.at_least(self.start.seat())).filter(|it| !it.is_empty());
            return fitting.ok_or_else(|| self.outside(self.start.seat(), &circles()));
        };
        match self.next_size(sizes, &BigUint::ZERO) {
            Ok(Some(first)) | Err((first, _)) => Ok(sizes.at_least(&first)),
            Ok(None) => Err(self.outside(formula.range(), &circles())),
        }
    }

    /// Whether each of `sizes`, which are [fitting](Self::fitting), surely holds the seat.
    pub fn is_inside_all(&self, sizes: &Numbers) -> bool {
        let holds = |formula: &SeatFormula| {
            let (least, most) = (sizes.first().unwrap_or_default(), sizes.last());
            formula.range().has_one_throughout(&least, most.as_ref(), true) == Some(true)
        };
        self.formula.as_ref().is_none_or(holds)
    }

    /// The least of `sizes` from `least` on that holds the seat, or the one at which the search fails.
    pub fn next_size(
        &self,
        sizes: &Numbers,
        least: &BigUint,
    ) -> std::result::Result<Option<BigUint>, (BigUint, Error)> {
        /// Looking through this many takes about a second, and may never end.
        const MOST_TRIED: u32 = 1 << 20;
        /// Bounds take far longer than one size does.
        const TRIED_BETWEEN_BOUNDS: u32 = 256;
        let Some(formula) = &self.formula else {
            return Ok(sizes.next_from(least.max(self.start.seat())));
        };
        let (range, mut next) = (formula.range(), least.clone());
        for tried in 1..=MOST_TRIED {
            let Some(n) = sizes.next_from(&next) else { return Ok(None) };
            if formula.at(&n).map_err(|error| (n.clone(), error))?.is_some() {
                return Ok(Some(n));
            }
            next = n + 1u8;
            if tried % TRIED_BETWEEN_BOUNDS == 0 {
                if range.has_one_throughout(&next, None, true) == Some(false) {
                    return Ok(None);
                }
                next = past_empty_sizes(&next, |least, most| range.has_none_within(least, most));
            }
        }
        let circles = format!("{MOST_TRIED} circles in a row");
        Err((least.clone(), self.outside(range, &circles)))
    }

    fn outside(&self, seat: &impl ToString, circles: &str) -> Error {
        let (flag, seat) = (self.flag(), seat.to_string());
        let seat = abridged(&seat);
        Error::no_rows(format!("{flag}: seat {seat} is outside {circles}; choose a seat in 1..n"))
    }
}
