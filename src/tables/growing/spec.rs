//! The flags of `growing`, and its job.

use super::{ALGORITHMS, GrowingTable};
use crate::engine::range::{Numbers, parse_positive};
use crate::engine::{
    About, AnyQuestion, Checks, Flag, Heading, Index, Integer, Job, Range, Request, Schema, Spec,
    Trial, erased, flags,
};
use crate::math::growing::{Goal, LIMIT, Shuffle};
use crate::{BigUint, Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus growing --kind guy --card 1..100 --within 1e9   when each card first comes to the top
  josephus growing --kind kimberling --stage 1..20         the card that each stage expels
  josephus growing --kind guy --card 1 --stage 1..20       where card 1 is after each stage

A wait can be far longer than those before it, so give --within unless you can wait.";

flags! {
    /// Guy's and Kimberling's shuffles of an endless deck: the columns `card` and `stage`, and with
    /// both of those flags `position`.
    pub struct Growing {
        /// The shuffle: guy, kimberling, or kimberling:CODE, such as kimberling:rolo
        kind: Option<String> = Flag::new("--kind", "KIND").stored_as(canonical).required(),
        /// The cards to follow
        card: Option<Range> = Flag::range("--card", "RANGE"),
        /// The stages; without --card, the card that each brings to the top or expels
        stage: Option<Range> = Flag::range("--stage", "RANGE"),
        /// Leave a card undecided if its stage is past K
        within: Option<Integer> = Flag::number("--within", "K").excludes(&["--stage"]),
    }
}

impl Growing {
    /// The table for this shuffle. It still needs cards, stages or both.
    pub fn new(kind: impl Into<String>) -> Self {
        Self::default().kind(kind)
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
            keys: &[],
            order: &[],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let kind = self.kind.as_deref().unwrap_or_default();
        let range = |flag, range: &Option<Range>| {
            range
                .as_ref()
                .map(|range| limited(flag, Numbers::parse(flag, range.text())?))
                .transpose()
        };
        let within = self.within.as_ref().map(|bound| {
            let bound = parse_positive("--within", bound.text())?;
            u64::try_from(bound)
                .ok()
                .filter(|&it| it <= LIMIT)
                .ok_or_else(|| past_limit("--within"))
        });
        Ok(Box::new(GrowingJob {
            shuffle: kind.parse().map_err(|error: Error| error.about("--kind"))?,
            cards: range("--card", &self.card)?,
            stages: range("--stage", &self.stage)?,
            within: within.transpose()?,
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

impl Checks for Growing {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Published("--kind guy --stage 1..12", "2, 3, 1, 6, 5, 9, 1, 4, 2, 16, 10, 12"),
            Trial::Literal("--kind guy --card 1..300 --within 9000"),
            Trial::Literal("--kind kimberling --stage 1..3000"),
            Trial::Literal("--kind kimberling:roli --card 1..9000:37 --stage 1..3,8000"),
        ]
    }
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
            Goal::Stage => vec![card, stage.if_empty("no stage was found; raise --within")],
            Goal::Card => vec![stage, card],
            Goal::Position => {
                vec![card, stage, Heading::number("position").if_empty("the card was expelled")]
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

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        GrowingTable::new(self, request).map(erased)
    }
}
