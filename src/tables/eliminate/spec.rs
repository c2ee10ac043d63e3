//! The flags of `eliminate`, and its job.

use super::quick::Traces;
use super::{ALGORITHMS, Departures, Selection};
use crate::Result;
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{
    About, AnyQuestion, Checks, Chosen, Flag, Heading, Index, InputFlags, Job, Kind, QuickRows,
    Range, Request, Schema, Shape, Spec, Trial, erased, flags, text_or,
};
use crate::tables::grid::index_of;
use crate::tables::{Circles, CountingFlags};

const EXAMPLES: &str = "\
Examples:
  josephus eliminate -n 7 -p 3 --format list      the whole order
  josephus eliminate -n 41 -p 3 --last 2          the last two to leave
  josephus eliminate -n 1..100 --seat 1           when seat 1 leaves
  josephus eliminate -n 10^30 -p 7 --turn n//2    one turn of a huge circle
  josephus eliminate -n 52 --pattern DU --by-seat the turn of every card
  josephus eliminate -n 7 --columns remaining     who is still in after each turn";

flags! {
    /// Who leaves on which turn: the columns `n`, `p`, `turn` and `seat`, and on request
    /// `remaining`.
    pub struct Eliminate {
        /// How many people are in the circle
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        counting: CountingFlags,
        /// Only these turns; turn n is the survivor's. May use n
        turn: Option<Range> = Flag::range("--turn", "RANGE").in_circle(),
        /// Only the last K turns. May use n
        last: Option<Range> = Flag::range("--last", "K").excludes(&["--turn"]),
        /// Only these seats, sorted by seat. May use n
        seat: Option<Range> = Flag::range("--seat", "RANGE").in_circle().excludes(&["--turn", "--last"]),
        /// Every seat, sorted by seat
        by_seat: Option<bool> = Flag::switch("--by-seat").excludes(&["--turn", "--last", "--seat"]),
        file: InputFlags,
    }
}

impl Eliminate {
    /// The table for these numbers of people.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }

    fn selection(&self) -> Result<Selection> {
        match (&self.turn, &self.last, &self.seat) {
            (Some(turns), ..) => RangeSpec::parse("--turn", turns.text()).map(Selection::Turns),
            (_, Some(count), _) => RangeSpec::parse("--last", count.text()).map(Selection::Last),
            (.., Some(seats)) => RangeSpec::parse("--seat", seats.text()).map(Selection::Seats),
            _ if self.by_seat == Some(true) => {
                RangeSpec::parse("--by-seat", "1..").map(Selection::Seats)
            }
            _ => RangeSpec::parse("--turn", "1..").map(Selection::Turns),
        }
    }
}

impl Spec for Eliminate {
    fn about(&self) -> &'static About {
        &About {
            name: "eliminate",
            summary: "The order of leaving",
            examples: EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: &["-n", "-p", "--start", "--first-out", "--lives", "--turn", "--last", "--seat"],
            order: &["-n", "-p"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        let circles = self.counting.circles(text_or(&self.n, ""))?;
        Ok(Box::new(EliminateJob { circles, selection: self.selection()? }))
    }
}

impl Checks for Eliminate {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Published("-n 41 -p 3 --last 2", "16, 31"),
            Trial::Literal("-n 1..70 -p 1..5,63..65"),
            Trial::Literal("-n 1023..1025,16385 -p 2,3,17,1e9+7"),
            Trial::Literal("-n 1..70,2049 --counts 3,3,-3,-70 --start n//2+1"),
            Trial::Literal("-n 1..70,2049 --rule letters(turn)+left%5"),
            Trial::Literal("-n 1..70,2049 -p 2,900 --rule p+last+before"),
            Trial::Literal("-n 1..70 -p 2,65 --last 9 --columns remaining"),
            Trial::Literal("-n 1..40,2049 -p 700,1..3 --line"),
            Trial::Literal("-n 129,1..40 -p 1,6,10^30 --lives 20"),
            Trial::Literal("-n 129,1..40 -p 1,6,10^30 --lives 5 --line --first-out n"),
        ]
    }

    fn shapes(&self) -> &'static [Shape] {
        const { &[Shape::new(&["n", "turn"], &["seat", "remaining"])] }
    }
}

#[derive(Clone)]
struct EliminateJob {
    circles: Circles,
    selection: Selection,
}

impl EliminateJob {
    fn lists_remaining(&self, request: &Request) -> Result<bool> {
        Ok(self.schema()?.place("remaining").is_some_and(|place| request.needed[place]))
    }
}

impl Job for EliminateJob {
    fn schema(&self) -> Result<Schema> {
        let mut headings = self.circles.counting.headings(&["turn", "seat"]);
        headings.push(Heading::new("remaining", Kind::List).on_request());
        Ok(Schema { headings })
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let Self { circles, selection } = self.clone();
        let lists = self.lists_remaining(request)?;
        Departures::new(circles.sizes()?, circles.counting, selection, lists, request).map(erased)
    }

    fn circles(&self) -> Option<Numbers> {
        Some(self.circles.asked.clone())
    }

    fn index(&self) -> Result<Index> {
        index_of(&self.circles.sizes()?, &[&self.circles.counting, &self.selection])
    }

    fn several_rows(&self) -> Option<&'static str> {
        let is_one = match &self.selection {
            Selection::Turns(chosen) | Selection::Seats(chosen) => !chosen.is_open(),
            Selection::Last(count) => count.fixed().and_then(Numbers::last) == Some(1u8.into()),
        };
        (!is_one).then_some("choose them with --turn or --seat")
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        self.selection = match chosen.flag {
            "--turn" => Selection::Turns(chosen.range()?),
            "--last" => Selection::Last(chosen.range()?),
            "--seat" => Selection::Seats(chosen.range()?),
            _ => return self.circles.set(chosen),
        };
        Ok(())
    }

    fn chooses_nothing(&self) -> bool {
        let n = self.circles.asked.only();
        n.is_some_and(|n| self.selection.keys(&n).is_ok_and(|keys| keys.is_empty()))
    }

    fn quick_rows(&self, flags: &[&str], request: &Request) -> Result<Option<Box<dyn QuickRows>>> {
        if self.lists_remaining(request)? {
            return Ok(None);
        }
        Ok(Traces::new(flags, &self.circles, &self.selection, request).map(|it| Box::new(it) as _))
    }
}
