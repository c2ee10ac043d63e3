//! The nine shuffles, and what one stage of each does to one card.

use std::fmt;
use std::str::FromStr;

use crate::text::excerpt;
use crate::{Error, Result};

/// Guy's shuffle or one of Kimberling's eight. It is read from `guy`, `kimberling` or
/// `kimberling:CODE`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shuffle(pub(super) Option<Code>);

/// How the cards on the two sides of the expelled one are interleaved. The left is the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Code {
    pub right_leads: bool,
    /// The side is read from the expelled card outward.
    pub right_is_inner: bool,
    pub left_is_inner: bool,
}

/// Where a card is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// The stages that have been done.
    pub stage: u64,
    /// From the top, or 0 if the last of them expelled it.
    pub place: u64,
}

impl Shuffle {
    /// Stage t interleaves the top t cards with the next t, so that card t+1 comes on top.
    pub const GUY: Self = Self(None);

    /// Stage t expels the t-th card, and interleaves the t-1 cards on each side of it, both read
    /// outward, with the lower side leading. Its code is `rili`.
    pub const KIMBERLING: Self =
        Self(Some(Code { right_leads: true, right_is_inner: true, left_is_inner: true }));

    /// Guy's, and then Kimberling's eight.
    pub fn all() -> impl Iterator<Item = Self> {
        let code = |bits: u8| Code {
            right_leads: bits & 4 == 0,
            right_is_inner: bits & 2 == 0,
            left_is_inner: bits & 1 == 0,
        };
        [Self::GUY].into_iter().chain((0..8).map(move |bits| Self(Some(code(bits)))))
    }

    /// Whether the last stage found the card.
    #[doc(hidden)]
    pub fn is_found(self, Spot { stage, place }: Spot) -> bool {
        stage > 0 && place == u64::from(self == Self::GUY)
    }

    /// Whether no later stage moves the card: the top one stays if the left leads from its outer end.
    #[doc(hidden)]
    pub fn is_stuck(self, Spot { stage, place }: Spot) -> bool {
        stage > 0 && place == 1 && self.0.is_some_and(|it| !it.right_leads && !it.left_is_inner)
    }

    /// The last stage before the first that takes in `card`.
    #[doc(hidden)]
    pub fn stages_before(self, card: u64) -> u64 {
        if self == Self::GUY { (card - 1) / 2 } else { (card + 1) / 3 }
    }

    /// Where `card` is after `stage`, if no stage so far has taken it in.
    pub(super) fn untouched_spot(self, card: u64, stage: u64) -> Spot {
        Spot { stage, place: if self == Self::GUY { card } else { card - stage } }
    }

    /// The card at a spot that is below all the interleaved cards.
    #[doc(hidden)]
    pub fn untouched_card(self, Spot { stage, place }: Spot) -> u64 {
        if self == Self::GUY { place } else { place + stage }
    }

    /// How many interleaved cards lie below `spot`. It is negative for an untouched card.
    pub(super) fn cards_below(self, Spot { stage, place }: Spot) -> i64 {
        2 * stage as i64 - if self == Self::GUY { 0 } else { 2 } - place as i64
    }

    /// Where the stage that is `stage` finds its card, as a spot to trace back from.
    pub(super) fn finding_spot(self, stage: u64) -> Spot {
        match self.0 {
            None => Spot { stage, place: 1 },
            Some(_) => Spot { stage: stage - 1, place: stage },
        }
    }

    /// One stage later, for a card that this stage takes in.
    #[inline(always)]
    pub(super) fn next(self, Spot { stage, place }: Spot) -> Spot {
        let stage = stage + 1;
        let Some(code) = self.0 else {
            return Spot { stage, place: (2 * place).min((2 * place).wrapping_sub(2 * stage + 1)) };
        };
        let (is_right, away) = (place > stage, place.abs_diff(stage));
        if away == 0 {
            return Spot { stage, place: 0 };
        }
        let is_inner = (is_right & code.right_is_inner) | (!is_right & code.left_is_inner);
        let rank = std::hint::select_unpredictable(is_inner, away, stage - away);
        Spot { stage, place: 2 * rank - u64::from(is_right == code.right_leads) }
    }

    /// One stage earlier, for a card that the last stage interleaved.
    #[inline(always)]
    pub(super) fn previous(self, Spot { stage, place }: Spot) -> Spot {
        let (rank, leads) = (place.div_ceil(2), place % 2 == 1);
        let (right, left, is_right) = match self.0 {
            None => (stage + rank, rank, leads),
            Some(code) => (
                if code.right_is_inner { stage + rank } else { 2 * stage - rank },
                if code.left_is_inner { stage - rank } else { rank },
                leads == code.right_leads,
            ),
        };
        Spot { stage: stage - 1, place: std::hint::select_unpredictable(is_right, right, left) }
    }
}

impl fmt::Display for Shuffle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(code) = self.0 else { return f.write_str("guy") };
        let right = if code.right_is_inner { "ri" } else { "ro" };
        let left = if code.left_is_inner { "li" } else { "lo" };
        let (first, second) = if code.right_leads { (right, left) } else { (left, right) };
        write!(f, "kimberling:{first}{second}")
    }
}

impl FromStr for Shuffle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = text.trim().to_ascii_lowercase();
        let bare = (name == "kimberling").then_some(Self::KIMBERLING);
        bare.or_else(|| Self::all().find(|shuffle| shuffle.to_string() == name)).ok_or_else(|| {
            Error::bad_input(format!(
                "no growing shuffle is called `{}`; use guy, kimberling, or kimberling:CODE with \
                 the code rili, rilo, roli, rolo, liri, liro, lori or loro",
                excerpt(text)
            ))
        })
    }
}
