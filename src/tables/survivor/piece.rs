//! A piece of a band: a tile or a chain, which can go on by itself.

use super::chain::Chain;
use super::class_climb::ClassClimb;
use super::job::Plan;
use super::known::Facts;
use super::tile::SurvivorTile;
use crate::Result;
use crate::math::interrupt;
use crate::math::survivor::strip::climbs_in_lanes;

/// A row of lanes has a fixed cost of about 60 lanes.
pub(super) const NARROWEST_LANES: u64 = 128;

pub(super) enum BandWork {
    Tile(SurvivorTile),
    Chain(Box<Chain>),
    Classes(Box<ClassClimb>),
}

/// Work that can go on by itself.
pub(super) struct Piece {
    pub work: BandWork,
    /// An estimate of what is left.
    pub seconds: f64,
    pub is_done: bool,
}

impl Piece {
    pub fn new(work: BandWork) -> Self {
        Self { seconds: work.approach_seconds() + work.unsliced_seconds(), work, is_done: false }
    }

    /// Works for about `seconds`, less what it used.
    pub fn advance(&mut self, job: &Plan, seconds: &mut f64) -> Result<()> {
        interrupt::check()?;
        self.is_done = match &mut self.work {
            BandWork::Tile(tile) => tile.advance(job.level, |len| job.buffers.take(len), seconds),
            BandWork::Chain(chain) => chain.advance(job.level, seconds)?,
            BandWork::Classes(climb) => climb.advance(job, seconds),
        };
        let left = || self.work.approach_seconds() + self.work.unsliced_seconds();
        self.seconds = if self.is_done { 0.0 } else { left() };
        Ok(())
    }

    /// What is known on the way to its first cells, and so serves a run that is resumed before them.
    pub fn starts(&self) -> Facts {
        match &self.work {
            BandWork::Tile(tile) => tile.starts(),
            BandWork::Chain(chain) => chain.starts(),
            BandWork::Classes(climb) => climb.starts(),
        }
    }

    /// Once its rows are written.
    pub fn recycle(self, job: &Plan) {
        match self.work {
            BandWork::Tile(tile) => job.buffers.give_back(tile.into_positions()),
            BandWork::Classes(climb) => job.buffers.give_back(climb.into_seats()),
            BandWork::Chain(_) => {}
        }
    }

    /// What is known once it is done.
    pub fn end(&self) -> Facts {
        match &self.work {
            BandWork::Tile(tile) => tile.end(),
            BandWork::Chain(chain) => chain.end(),
            BandWork::Classes(climb) => climb.end(),
        }
    }
}

impl BandWork {
    pub fn approach_seconds(&self) -> f64 {
        match self {
            Self::Tile(tile) => tile.approach_seconds(),
            Self::Chain(chain) => chain.approach_seconds(),
            Self::Classes(climb) => climb.approach_seconds(),
        }
    }

    pub fn unsliced_seconds(&self) -> f64 {
        match self {
            Self::Tile(tile) => tile.unsliced_seconds(),
            Self::Chain(chain) => chain.unsliced_seconds(),
            Self::Classes(climb) => climb.unsliced_seconds(),
        }
    }

    /// How many threads it can keep busy at full speed, if cut up.
    pub fn threads(&self, job: &Plan) -> f64 {
        match self {
            Self::Tile(tile) if climbs_in_lanes(tile.steps(), tile.first_size(), job.method) => {
                tile.steps().len as f64 / NARROWEST_LANES as f64
            }
            Self::Tile(tile) => tile.steps().len as f64,
            Self::Chain(_) | Self::Classes(_) => 1.0,
        }
    }
}
