//! Guy's and Kimberling's shuffles, which take in more of the endless deck 1, 2, 3, ... at each stage.
//!
//! A card is *found* at the stage that brings it to the top (Guy) or expels it (Kimberling).
//!
//! ```
//! # use josephus_math as josephus;
//! use josephus::growing::Shuffle;
//! let kimberling: Shuffle = "kimberling".parse()?;
//! assert_eq!(kimberling.stage_of(19, 100_000)?, Some(49_595));
//! assert_eq!(kimberling.card_at(49_595)?, 19);
//! assert_eq!(Shuffle::GUY.position(1, 11)?, Some(16));
//! # Ok::<(), josephus::Error>(())
//! ```

mod deck;
mod doubling;
#[allow(missing_docs)]
mod follower;
mod kernel;
mod shuffle;
#[cfg(test)]
mod tests;

#[doc(hidden)]
pub use follower::{Follower, Goal, Method, Walk};
pub use shuffle::Shuffle;
#[doc(hidden)]
pub use shuffle::Spot;

use crate::simd::Level;
use crate::{Error, Result};

/// The largest card and stage. Four times it is below 2^61, as a leap needs.
pub const LIMIT: u64 = 500_000_000_000_000_000;

/// The effort between two looks at whether the work was cancelled.
const EFFORT_AT_ONCE: u64 = 1 << 20;

impl Shuffle {
    /// The first stage, from 1, that finds `card`, or `None` if no stage up to `within` does.
    ///
    /// The time is proportional to the wait. Fails on a number that is 0 or past [`LIMIT`].
    pub fn stage_of(self, card: u64, within: u64) -> Result<Option<u64>> {
        let spot = self.finish(Goal::Stage, card, within)?;
        Ok(self.is_found(spot).then_some(spot.stage))
    }

    /// The card that `stage` finds.
    ///
    /// The time is proportional to `stage`. Fails if that is 0 or past [`LIMIT`].
    pub fn card_at(self, stage: u64) -> Result<u64> {
        Ok(self.untouched_card(self.finish(Goal::Card, stage, stage)?))
    }

    /// The place of `card` after `stage`, or `None` if it has been expelled.
    ///
    /// The time is proportional to `stage`. Fails on a number that is 0 or past [`LIMIT`].
    pub fn position(self, card: u64, stage: u64) -> Result<Option<u64>> {
        Ok(Some(self.finish(Goal::Position, card, stage)?.place).filter(|&place| place > 0))
    }

    fn finish(self, goal: Goal, key: u64, until: u64) -> Result<Spot> {
        if ![key, until].iter().all(|number| (1..=LIMIT).contains(number)) {
            return Err(Error::bad_input("a card or a stage must be from 1 to 5*10^17"));
        }
        let mut follower = Follower::new(self, goal, Method::Fast, Level::best());
        let mut walks = [follower.start(key, until)];
        while !follower.is_over(&walks[0]) {
            crate::interrupt::check()?;
            follower.advance(&mut walks, EFFORT_AT_ONCE)?;
        }
        Ok(walks[0].spot)
    }
}
