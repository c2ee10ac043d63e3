//! `josephus eliminate`: who leaves on which turn.

use super::TableCommand;
use super::counting::CountingArgs;
use crate::Result;
use crate::engine::range::RangeSpec;
use crate::engine::{Algorithm, AnyQuestion, Request, Schema, erased};
use crate::tables::eliminate::{self, Departures, Selection};

const EXAMPLES: &str = "\
Examples:
  josephus eliminate -n 7 -p 3 --format list      the whole order
  josephus eliminate -n 41 -p 3 --last 2          the last two to leave
  josephus eliminate -n 1..100 --seat 1           when seat 1 leaves
  josephus eliminate -n 10^30 -p 7 --turn n/2     one turn of a huge circle
  josephus eliminate -n 52 --pattern DU --by-seat the turn of every card";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("selection").args(["turn", "last", "seat", "by_seat"]))]
pub(crate) struct Eliminate {
    /// How many people are in the circle
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true)]
    n: String,

    #[command(flatten)]
    counting: CountingArgs,

    /// Only these turns; turn n is the survivor's. May use n
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true)]
    turn: Option<String>,

    /// Only the last K turns. May use n
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    last: Option<String>,

    /// Only these seats, sorted by seat. May use n
    #[arg(long, value_name = "RANGE", allow_hyphen_values = true)]
    seat: Option<String>,

    /// Every seat, sorted by seat
    #[arg(long)]
    by_seat: bool,
}

impl Eliminate {
    fn selection(&self) -> Result<Selection> {
        match (&self.turn, &self.last, &self.seat) {
            (Some(turns), ..) => RangeSpec::parse("--turn", turns).map(Selection::Turns),
            (_, Some(count), _) => RangeSpec::parse("--last", count).map(Selection::Last),
            (.., Some(seats)) => RangeSpec::parse("--seat", seats).map(Selection::Seats),
            _ if self.by_seat => RangeSpec::parse("--by-seat", "1..").map(Selection::Seats),
            _ => RangeSpec::parse("--turn", "1..").map(Selection::Turns),
        }
    }
}

impl TableCommand for Eliminate {
    const ALGORITHMS: &[Algorithm] = eliminate::ALGORITHMS;

    fn schema(&self) -> Result<Schema> {
        let (sizes, counting) = (self.counting.sizes(&self.n)?, self.counting.counting()?);
        Ok(Departures::schema(&sizes, &counting, &self.selection()?))
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (sizes, counting) = (self.counting.sizes(&self.n)?, self.counting.counting()?);
        Ok(erased(Departures::new(sizes, counting, self.selection()?, request)?))
    }
}
