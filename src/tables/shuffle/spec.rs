//! The flags of `shuffle`, and its job.

use std::borrow::Cow;
use std::sync::Arc;

use super::deck::{Deck, Names, canonical_cards};
use super::kinds::Kinds;
use super::{ALGORITHMS, ChosenCards, Decks, Shuffles};
use crate::engine::range::{Numbers, RangeSpec, parse_number};
use crate::engine::{
    About, Checks, Flag, InputFlags, Job, Range, Shape, Spec, Trial, flags, text_or,
};
use crate::math::shuffle::Kind;
use crate::tables::{Circles, Counting, CountingFlags};
use crate::{BigInt, Result};

const EXAMPLES: &str = "\
Columns: n, p, order, cycles, fixed_points, longest_cycle; and through --columns:
  pile        the deck after the shuffle, top first
  positions   where each card ends: stack a deck so, and the shuffle sorts it
  sign        1 or -1
  cycle_type  the cycle lengths, longest first
  cycle_list  the cycles, from i to pile[i]
With --card: n, p, card, position; and with --deck too, name.

Examples:
  josephus shuffle -n 1..100 -p 3
  josephus shuffle -n 52 --kind monge,faro-in --times 3 --columns pile
  josephus shuffle --deck AS,2D,3H,4C --kind monge --columns pile
  josephus shuffle -n 1..20 --kind piles:p -p 1..n --columns n,p,order
  josephus shuffle -n 1e12 --kind faro-out --columns order
  josephus shuffle -n 1e12+39 --kind increment:7,cut:3 --times 1e15 --card 2020
  josephus shuffle -n 2..1e5 -p 3 --kind elimination --where 'cycles==1' --columns n";

flags! {
    struct KindFlags with kind_setters {
        /// josephus, elimination, monge, milk, faro-out, faro-in, reverse, cut:K, piles:K, faro-out:K, faro-in:K, increment:K, reverse:K, gather:2:1:3 or given:@FILE, where K may use n and p; a list does one after the other, and `K*KIND` repeats one
        kind: Option<Kinds> = Flag::new("--kind", "KIND").stored_as(Kinds::canonical).default("josephus"),
        /// The names of the cards from the top, in letters and digits: AS,2D,3H or @FILE. It gives n
        deck: Option<Deck> = Flag::new("--deck", "CARDS").stored_as(Deck::canonical),
        /// Repeat the whole T times; a negative T undoes it; a range gets a column
        times: Option<Range> = Flag::varying("--times", "T").signed().default("1"),
    }
}

impl KindFlags {
    fn kinds(&self) -> Cow<'_, Kinds> {
        self.kind.as_ref().map_or_else(|| Cow::Owned(Kind::Josephus.into()), Cow::Borrowed)
    }

    pub fn names(&self) -> Vec<String> {
        self.kinds().names()
    }

    pub fn card_names(&self) -> Result<Option<Names>> {
        self.deck.as_ref().map(Names::new).transpose().map_err(|error| error.about("--deck"))
    }

    pub fn times(&self) -> Result<BigInt> {
        parse_number("--times", text_or(&self.times, "1"))
    }

    /// The shuffles, and their rules.
    pub fn shuffles(&self, flags: &CountingFlags) -> Result<(Shuffles, Counting)> {
        let names = self.card_names()?;
        let items = self.kinds().items(names.as_ref()).map_err(|error| error.about("--kind"))?;
        let shuffles = Shuffles::new("--kind", items, self.times()?)?;
        let counting = shuffles.counting(flags, &self.names())?;
        Ok((shuffles, counting))
    }
}

flags! {
    /// The order and cycles of a shuffle: the columns `n`, `p`, `order`, `cycles`, `fixed_points`
    /// and `longest_cycle`, and on request `pile`, `positions`, `sign`, `cycle_type` and `cycle_list`.
    /// For chosen cards, the columns are `n`, `p`, `card` and `position`.
    pub struct Shuffle {
        /// The number of cards: 52, 1..1000, 2..
        n: Option<Range> = Flag::range("-n", "RANGE").required().unless("--deck"),
        kinds: KindFlags,
        /// Give where each of these cards ends, in place of the cycles. May use n, or the names of --deck
        card: Option<Range> = Flag::new("--card", "RANGE").stored_as(canonical_cards).in_circle(),
        counting: CountingFlags,
        file: InputFlags,
    }
}

impl Shuffle {
    /// The table for decks of these sizes.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }
}

impl Spec for Shuffle {
    fn about(&self) -> &'static About {
        &About {
            name: "shuffle",
            summary: "The order and cycles of a shuffle",
            examples: EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: &["-n", "-p", "--times", "--start", "--first-out", "--lives", "--card"],
            order: &["-n", "-p"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let (shuffles, counting) = self.kinds.shuffles(&self.counting)?;
        let circles = Circles { asked: Numbers::parse("-n", text_or(&self.n, ""))?, counting };
        let decks = Decks { shuffles, circles, names: self.kinds.card_names()?.map(Arc::new) };
        let Some(cards) = &self.card else { return Ok(Box::new(decks)) };
        let cards = match &decks.names {
            Some(names) => names.chosen(cards.text())?,
            None => RangeSpec::parse("--card", cards.text())?,
        };
        Ok(Box::new(ChosenCards { decks, cards }))
    }
}

impl Checks for Shuffle {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Published("-n 52 --kind faro-out --columns order", "8"),
            Trial::Literal("-n 1..300 -p 2,3,7"),
            Trial::Literal("-n 1..200 --kind faro-out"),
            Trial::Literal("-n 1..100 --kind monge,milk --times 3"),
            Trial::Literal("-n 1..1300 -p 3 --kind elimination --where cycles==1"),
            Trial::Literal("-n 4..100 --kind increment:n-1,3*faro-in,reverse:4,gather:2:1:3"),
            Trial::Literal("-n 1..99:2 --kind increment:2,cut:5,1e20*faro-out --card all"),
            Trial::Literal("-n 1..70 -p 3 --kind josephus,2*milk,piles:3 --times=-2 --card 1,n"),
        ]
    }

    /// With no `--card`, a column of the file may give it.
    fn shapes(&self) -> &'static [Shape] {
        const OF_A_DECK: &[&str] = &[
            "order",
            "cycles",
            "fixed_points",
            "longest_cycle",
            "pile",
            "positions",
            "sign",
            "cycle_type",
            "cycle_list",
        ];
        match self.card {
            Some(_) => &[],
            None => {
                const {
                    &[
                        Shape { ignores: &["card"], ..Shape::new(&["n"], OF_A_DECK) },
                        Shape::new(&["n", "card"], &["position"]),
                    ]
                }
            }
        }
    }

    fn guesses(&self, columns: &[String], _: &[&[String]]) -> Option<Vec<Box<dyn Spec>>> {
        use Kind::{Elimination, FaroIn, FaroOut, Josephus, Milk, Monge};
        let has_step = columns.iter().any(|name| name == "p");
        let fixed = [FaroOut, FaroIn, Monge, Milk].into_iter().filter(|_| !has_step);
        let kinds = fixed.chain([Josephus, Elimination]);
        Some(kinds.map(|kind| Box::new(Self::default().kind(kind)) as _).collect())
    }
}
