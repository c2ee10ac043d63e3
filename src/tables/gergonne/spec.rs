//! The flags of `gergonne`, and its job.

use num_bigint::BigUint;

use super::{ALGORITHMS, GergonneTable, Selection, schema};
use crate::engine::range::{Numbers, RangeSpec, parse_ordered, parse_positive, parse_word};
use crate::engine::{
    About, AnyQuestion, Flag, Game, Integer, Job, Range, Request, Schema, Spec, erased, flags,
};
use crate::math::gergonne::Trick;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus gergonne --piles 3                      where each list of ranks brings the card
  josephus gergonne --piles 4 --ranks 3,4,1,2      position 126
  josephus gergonne --piles 3 --position all       the performer's crib
  josephus gergonne --piles 3 --cards 21 --face-up --ranks 2,2,2
  josephus gergonne --play                         see the trick performed";

flags! {
    /// Where lists of ranks bring the card in Gergonne's trick: the columns `ranks` and `position`.
    pub struct Gergonne {
        /// The number of piles, M
        piles: Option<Integer> = Flag::number("--piles", "M").default("3"),
        /// The size of the deck: any multiple of M [default: M^M]
        cards: Option<Integer> = Flag::number("--cards", "N"),
        /// How often the cards are dealt and gathered [default: the least r with M^r >= N]
        rounds: Option<Integer> = Flag::number("--rounds", "R"),
        /// Deal face up, which does not reverse the piles
        face_up: Option<bool> = Flag::switch("--face-up"),
        /// The rank from the top at which the card's pile is gathered in each round; repeat the flag
        /// for each spectator
        ranks: Vec<Range> = Flag::new("--ranks", "LIST").excludes(&["--position"]),
        /// List the ranks that surely bring the card to these positions; `all` is the whole deck
        position: Option<Range> = Flag::range("--position", "RANGE"),
    }
}

impl Gergonne {
    /// The table for the trick with this many piles.
    pub fn new(piles: impl Into<Integer>) -> Self {
        Self::default().piles(piles)
    }

    pub(crate) fn trick(&self) -> Result<Trick> {
        let piles = parse_word("--piles", self.piles.as_ref().map_or("3", Integer::text))?;
        let mut trick = match &self.cards {
            Some(cards) if piles > 1 => {
                Trick::with_cards(piles, parse_positive("--cards", cards.text())?)
                    .map_err(|error| error.about("--cards"))?
            }
            _ => Trick::new(piles).map_err(|error| error.about("--piles"))?,
        };
        if let Some(rounds) = &self.rounds {
            trick = trick
                .with_rounds(parse_word("--rounds", rounds.text())?)
                .map_err(|error| error.about("--rounds"))?;
        }
        Ok(if self.face_up == Some(true) { trick.face_up() } else { trick })
    }

    fn selection(&self, trick: &Trick) -> Result<Selection> {
        if let Some(range) = &self.position {
            return positions(range.text(), trick).map(Selection::Positions);
        }
        let lists: Vec<_> =
            self.ranks.iter().map(|list| ranks(list.text(), trick)).collect::<Result<_>>()?;
        Ok(if lists.is_empty() { Selection::Everything } else { Selection::Ranks(lists) })
    }
}

fn ranks(text: &str, trick: &Trick) -> Result<Vec<u64>> {
    let about_flag = |error: Error| error.about("--ranks");
    let stretches = parse_ordered("--ranks", text)?;
    let count: Option<u128> = stretches.iter().map(|stretch| stretch.len.map(u128::from)).sum();
    let count = count.ok_or_else(|| Error::bad_input("--ranks: a range of ranks needs an end"))?;
    trick.ensure_rank_count(count).map_err(about_flag)?;
    let ranks: Vec<u64> = stretches
        .iter()
        .flat_map(|stretch| {
            (0..stretch.len.unwrap_or(0)).map(|at| stretch.first + at * stretch.stride)
        })
        .collect();
    trick.ensure_ranks(&ranks).map_err(about_flag)?;
    Ok(ranks)
}

/// Here `n` is the number of cards, and a range with no end stops at the bottom of the deck.
fn positions(text: &str, trick: &Trick) -> Result<Numbers> {
    let positions = RangeSpec::parse("--position", text)?.at(trick.cards())?;
    let named = positions.progressions().map(|(first, _, last)| last.unwrap_or(first));
    let deepest = named.max().unwrap_or(BigUint::ZERO);
    trick.ensure_position(&deepest).map_err(|error| error.about("--position"))?;
    Ok(positions.at_most(trick.cards()))
}

impl Spec for Gergonne {
    fn about(&self) -> &'static About {
        &About {
            name: "gergonne",
            summary: "Gergonne's pile trick",
            examples: EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: &[],
            order: &[],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let trick = self.trick()?;
        Ok(Box::new(GergonneJob { selection: self.selection(&trick)?, trick }))
    }

    fn footnote(&self) -> Option<String> {
        super::play::key_to_crib(self)
    }

    fn game(&self) -> Option<&dyn Game> {
        Some(self)
    }
}

#[derive(Clone)]
struct GergonneJob {
    trick: Trick,
    selection: Selection,
}

impl Job for GergonneJob {
    fn schema(&self) -> Result<Schema> {
        Ok(schema())
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        Ok(erased(GergonneTable::new(self.trick.clone(), self.selection.clone(), request)?))
    }
}

#[cfg(test)]
mod tests {
    use crate::tables::testing::assert_resumable;

    #[test]
    fn the_tables_can_be_stopped_anywhere() {
        assert!(assert_resumable("gergonne --piles 3 --cards 21 --rounds 10") > 1);
        assert!(assert_resumable("gergonne --piles 3 --cards 21 --rounds 9 --position 2..:2") > 1);
    }
}
