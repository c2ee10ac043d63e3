//! The flags of `bring`, and its job.

use super::moves::Moves;
use super::search::Method;
use super::walk::Journeys;
use super::{ALGORITHMS, BringRows, METHODS};
use crate::Result;
use crate::engine::cells::CellTable;
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{
    About, AnyQuestion, Checks, Chosen, Flag, Heading, Index, InputFlags, Job, Kind, Range,
    Request, Schema, Shape, Spec, Trial, erased, flags, text_or,
};
use crate::tables::grid::{Within, index_of};
use crate::tables::shuffle::Shuffles;
use crate::tables::{Circles, CountingFlags};

const FAROS: &str = "faro-out,faro-in";

const EXAMPLES: &str = "\
Examples:
  josephus bring -n 52 --from 37                   the faros that bring card 37 to the top
  josephus bring -n 52 --from 1 --to all
  josephus bring -n 20 --moves 'monge,[cut:1,faro-in]'

The column moves numbers them as --moves lists them. Of several shortest lists, it is the first in
dictionary order. It and length are empty where no list will do.";

flags! {
    /// The fewest shuffles that take a card from one place to another: the columns `n`, `from`,
    /// `to`, `length` and `moves`.
    pub struct Bring {
        /// The number of cards: 52, 1..1000, 2..
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        /// Where the card starts, counted from the top; may use n
        from: Option<Range> = Flag::range("--from", "RANGE").in_circle().default("all"),
        /// Where it is to end; may use n, or be `all`
        to: Option<Range> = Flag::range("--to", "RANGE").in_circle().default("1"),
        /// The kinds of shuffle to choose from; several in square brackets are one move
        moves: Option<Moves> = Flag::new("--moves", "KIND").stored_as(Moves::canonical).default(FAROS),
        counting: CountingFlags,
        file: InputFlags,
    }
}

impl Bring {
    /// The table for decks of these sizes.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }
}

impl Spec for Bring {
    fn about(&self) -> &'static About {
        &About {
            name: "bring",
            summary: "The fewest shuffles that take a card from one place to another",
            examples: EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: &["-n", "-p", "--from", "--to", "--start", "--first-out", "--lives"],
            order: &["-n", "-p", "--from", "--to"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let faros = FAROS.into();
        let (moves, counting) = self.moves.as_ref().unwrap_or(&faros).shuffles(&self.counting)?;
        Ok(Box::new(BringJob {
            moves,
            decks: Circles { asked: Numbers::parse("-n", text_or(&self.n, ""))?, counting },
            from: RangeSpec::parse("--from", text_or(&self.from, "all"))?,
            to: RangeSpec::parse("--to", text_or(&self.to, "1"))?,
        }))
    }
}

impl Checks for Bring {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Literal("-n 1..20 --to all"),
            Trial::Literal("-n 2..40 -p 3 --from n --to all --moves [cut:1,milk],elimination"),
        ]
    }

    fn shapes(&self) -> &'static [Shape] {
        const { &[Shape::new(&["n", "from"], &["length", "moves"])] }
    }

    /// The default moves have no step, so a file with one was made by others.
    fn guesses(&self, columns: &[String], _: &[&[String]]) -> Option<Vec<Box<dyn Spec>>> {
        let guess = |moves| Box::new(Self::default().moves(moves)) as _;
        columns
            .iter()
            .any(|name| name == "p")
            .then(|| vec![guess("josephus"), guess("elimination")])
    }
}

#[derive(Clone)]
pub(super) struct BringJob {
    pub moves: Vec<Shuffles>,
    pub decks: Circles,
    pub from: RangeSpec,
    pub to: RangeSpec,
}

impl BringJob {
    fn has_p(&self) -> bool {
        self.moves.iter().any(|shuffles| shuffles.has_p(&self.decks.counting))
    }
}

impl Job for BringJob {
    fn schema(&self) -> Result<Schema> {
        let keys = ["n", "p", "from", "to"].into_iter().filter(|&key| key != "p" || self.has_p());
        let length = Heading::number("length")
            .if_empty("no list of these moves will do; allow other --moves");
        let headings = keys.map(Heading::key).chain([length, Heading::new("moves", Kind::List)]);
        Ok(Schema { headings: headings.collect() })
    }

    fn circles(&self) -> Option<Numbers> {
        Some(self.decks.asked.clone())
    }

    fn index(&self) -> Result<Index> {
        let Self { decks, from, to, .. } = self;
        index_of(&decks.sizes()?, &[&decks.counting, &Within(from), &Within(to)])
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        match chosen.flag {
            "--from" => self.from = chosen.range()?,
            "--to" => self.to = chosen.range()?,
            _ => self.decks.set(chosen)?,
        }
        Ok(())
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let method = METHODS.choose_plainly(request.algorithm, Method::Spread, Method::Naive)?;
        let lists_moves = request.needed.last() == Some(&true);
        let walk = Journeys::new(self, method, lists_moves, request)?;
        let estimate = walk.estimate(METHODS.name(method).unwrap_or_default(), request);
        let function = BringRows { has_p: self.has_p(), level: request.level };
        Ok(erased(CellTable { estimate, walk, function }))
    }
}
