//! The flags of `growing`, and its job.

use super::{ALGORITHMS, GrowingTable};
use crate::engine::range::{Numbers, parse_positive};
use crate::engine::{
    About, AnyQuestion, Chosen, Flag, Heading, Index, InputFlags, Integer, Job, Range, Request,
    Schema, Spec, erased, flags,
};
use crate::math::growing::{Goal, LIMIT, Shuffle};
use crate::{BigUint, Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus growing --kind guy --card 1..100 --within 1e9   when each is on top
  josephus growing --kind kimberling --stage 1..20         the cards expelled
  josephus growing --kind guy --card 1 --stage 1..20       where card 1 goes

A wait can be far longer than those before it, so give --within unless you can wait.";

flags! {
    /// Guy's and Kimberling's shuffles of an endless deck: the columns `card` and `stage`, and with
    /// both of those flags `position`.
    pub struct Growing {
        /// The shuffle: guy, kimberling, or kimberling:CODE, such as kimberling:rolo
        kind: Option<String> = Flag::new("--kind", "KIND").stored_as(canonical).required(),
        /// The cards to follow
        card: Option<Range> = Flag::range("--card", "RANGE").required().unless("--stage"),
        /// The stages; without --card, the card that each brings to the top or expels
        stage: Option<Range> = Flag::range("--stage", "RANGE"),
        /// Leave a card undecided if its stage is past K
        within: Option<Integer> = Flag::number("--within", "K").excludes(&["--stage"]),
        file: InputFlags,
    }
}

impl Growing {
    /// The table for this shuffle. It still needs cards, stages or both.
    pub fn new(kind: impl Into<String>) -> Self {
        Self::default().kind(kind)
    }

    pub(super) fn shuffle(&self) -> Result<Shuffle> {
        // `--input` may stand for a required flag, but no column gives this one.
        let kind = self.kind.as_ref().ok_or_else(|| Error::bad_input("--kind is missing; give it"));
        kind?.parse().map_err(|error: Error| error.about("--kind"))
    }

    pub(super) fn bound(&self) -> Result<Option<u64>> {
        let Some(bound) = &self.within else { return Ok(None) };
        let bound = u64::try_from(parse_positive("--within", bound.text())?).ok();
        bound.filter(|&bound| bound <= LIMIT).map(Some).ok_or_else(|| past_limit("--within"))
    }
}

fn canonical(kind: &str) -> Option<String> {
    kind.parse::<Shuffle>().ok().map(|shuffle| shuffle.to_string())
}

impl Spec for Growing {
    fn about(&self) -> &'static About {
        &About {
            name: "growing",
            summary: "Guy's and Kimberling's shuffles of an endless deck",
            examples: EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: &["--card", "--stage"],
            order: &["--card", "--stage"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let range = |flag, range: &Option<Range>| {
            range
                .as_ref()
                .map(|range| limited(flag, Numbers::parse(flag, range.text())?))
                .transpose()
        };
        Ok(Box::new(GrowingJob {
            shuffle: self.shuffle()?,
            cards: range("--card", &self.card)?,
            stages: range("--stage", &self.stage)?,
            within: self.bound()?,
        }))
    }
}

/// A range with no end is cut at the limit, and fails if it gets there.
fn limited(flag: &str, numbers: Numbers) -> Result<Numbers> {
    let mut named = numbers.progressions().map(|(first, _, last)| last.unwrap_or(first));
    let is_past = named.any(|number| number > BigUint::from(LIMIT));
    drop(named);
    if is_past { Err(past_limit(flag)) } else { Ok(numbers) }
}

pub(super) fn past_limit(flag: &str) -> Error {
    Error::bad_input(format!("{flag}: the limit is 5*10^17; ask for smaller numbers"))
}

#[derive(Clone)]
pub(super) struct GrowingJob {
    pub shuffle: Shuffle,
    pub cards: Option<Numbers>,
    pub stages: Option<Numbers>,
    pub within: Option<u64>,
}

impl GrowingJob {
    /// What is asked, and the flag and the numbers of which it is asked.
    pub fn keys(&self) -> Result<(Goal, &'static str, &Numbers)> {
        match (&self.cards, &self.stages) {
            (Some(cards), None) => Ok((Goal::Stage, "--card", cards)),
            (Some(cards), Some(_)) => Ok((Goal::Position, "--card", cards)),
            (None, Some(stages)) => Ok((Goal::Card, "--stage", stages)),
            (None, None) => Err(Error::bad_input("give --card, --stage or both")),
        }
    }
}

impl Job for GrowingJob {
    fn schema(&self) -> Result<Schema> {
        let (card, stage) = (Heading::key("card"), Heading::key("stage"));
        let headings = match self.keys()?.0 {
            Goal::Stage => {
                vec![
                    card,
                    Heading::number("stage").if_empty(
                        "no stage was found for that card; raise --within if it is given",
                    ),
                ]
            }
            Goal::Card => vec![stage, Heading::number("card")],
            Goal::Position => {
                vec![
                    card,
                    stage,
                    Heading::number("position")
                        .if_empty("the card has been expelled; end --stage earlier"),
                ]
            }
        };
        Ok(Schema { headings })
    }

    fn index(&self) -> Result<Index> {
        let several = |numbers: &&Numbers| numbers.first() != numbers.last();
        let ranges = Vec::from_iter([&self.cards, &self.stages].into_iter().flatten());
        let running = match Vec::from_iter(ranges.iter().copied().filter(several))[..] {
            [] => ranges.first().copied(),
            [one] => Some(one),
            _ => None,
        };
        let first = running.filter(|numbers| numbers.is_consecutive()).and_then(Numbers::first);
        Ok(first.map_or_else(Index::from_one, Index::from))
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        let numbers = Some(limited(chosen.flag, chosen.set()?)?);
        match chosen.flag {
            "--card" => self.cards = numbers,
            "--stage" => self.stages = numbers,
            _ => return Err(chosen.is_no_key()),
        }
        Ok(())
    }

    fn has_long_keys(&self) -> bool {
        true
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        GrowingTable::new(self, request).map(erased)
    }
}
