//! `josephus gergonne`.

mod play;

use num_bigint::BigUint;

use super::TableCommand;
use super::output::print_with;
use crate::engine::range::{Numbers, RangeSpec, parse_ordered, parse_positive, parse_word};
use crate::engine::{Algorithm, AnyQuestion, Request, Schema, erased};
use crate::math::gergonne::Trick;
use crate::tables::gergonne::{self, GergonneTable, Selection};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus gergonne --piles 3                      where each list of ranks brings the card
  josephus gergonne --piles 4 --ranks 3,4,1,2      position 126
  josephus gergonne --piles 3 --position all       the performer's crib
  josephus gergonne --piles 3 --cards 21 --face-up --ranks 2,2,2
  josephus gergonne --play                         see the trick performed";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Gergonne {
    /// The number of piles, M
    #[arg(long, value_name = "M", default_value = "3", allow_hyphen_values = true)]
    piles: String,

    /// The size of the deck: any multiple of M [default: M^M]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    cards: Option<String>,

    /// How often the cards are dealt and gathered [default: the least r with M^r >= N]
    #[arg(long, value_name = "R", allow_hyphen_values = true)]
    rounds: Option<String>,

    /// Deal face up, which does not reverse the piles
    #[arg(long)]
    face_up: bool,

    /// The rank from the top at which the card's pile is gathered in each round; repeat the flag
    /// for each spectator
    #[arg(long, value_name = "LIST", allow_hyphen_values = true, conflicts_with_all = ["position", "play"])]
    ranks: Vec<String>,

    /// List the ranks that surely bring the card to these positions; `all` is the whole deck
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true)]
    position: Option<String>,

    /// Perform the trick in the terminal
    #[arg(long)]
    play: bool,
}

impl Gergonne {
    pub fn plays(&self) -> bool {
        self.play
    }

    pub fn play(&self) -> Result<()> {
        let trick = self.trick()?;
        let position =
            self.position.as_ref().map(|text| parse_positive("--position", text)).transpose()?;
        let performance = play::Performance::new(&trick, position)?;
        print_with(|out| performance.give(&mut std::io::stdin().lock(), out))
    }

    fn trick(&self) -> Result<Trick> {
        let piles = parse_word("--piles", &self.piles)?;
        let mut trick = match &self.cards {
            Some(cards) if piles > 1 => Trick::with_cards(piles, parse_positive("--cards", cards)?)
                .map_err(|error| error.about("--cards"))?,
            _ => Trick::new(piles).map_err(|error| error.about("--piles"))?,
        };
        if let Some(rounds) = &self.rounds {
            trick = trick
                .with_rounds(parse_word("--rounds", rounds)?)
                .map_err(|error| error.about("--rounds"))?;
        }
        Ok(if self.face_up { trick.face_up() } else { trick })
    }

    fn selection(&self, trick: &Trick) -> Result<Selection> {
        if let Some(text) = &self.position {
            return positions(text, trick).map(Selection::Positions);
        }
        let lists: Vec<_> =
            self.ranks.iter().map(|text| ranks(text, trick)).collect::<Result<_>>()?;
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

impl TableCommand for Gergonne {
    const ALGORITHMS: &[Algorithm] = gergonne::ALGORITHMS;

    fn schema(&self) -> Result<Schema> {
        if self.play {
            return Err(Error::bad_input("--play writes no table; leave it out"));
        }
        Ok(gergonne::schema())
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let trick = self.trick()?;
        let selection = self.selection(&trick)?;
        Ok(erased(GergonneTable::new(trick, selection, request)))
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
