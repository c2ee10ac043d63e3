//! `josephus shuffle`.

use super::TableCommand;
use super::counting::CountingArgs;
use crate::engine::range::parse_number;
use crate::engine::{Algorithm, AnyQuestion, Request, Schema, erased};
use crate::math::shuffle::{self, Kind};
use crate::tables::shuffle::{ALGORITHMS, Decks};
use crate::{BigInt, Error, Result};

const EXAMPLES: &str = "\
Columns: n, p, order, cycles, fixed_points, longest_cycle; and through --columns:
  pile        the deck after the shuffle, top first
  positions   where each card ends: stack a deck so, and the shuffle sorts it
  sign        1 or -1
  cycle_type  the cycle lengths, longest first
  cycle_list  the cycles, from i to pile[i]

Examples:
  josephus shuffle -n 1..100 -p 3
  josephus shuffle -n 52 --kind monge,faro-in --times 3 --columns pile
  josephus shuffle -n 1e12 --kind faro-out --columns order
  josephus shuffle -n 2..1e5 -p 3 --kind elimination --where 'cycles==1' --columns n";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Shuffle {
    /// The number of cards: 52, 1..1000, 2..
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true)]
    n: String,

    #[command(flatten)]
    kinds: KindArgs,

    #[command(flatten)]
    counting: CountingArgs,
}

#[derive(clap::Args)]
pub(crate) struct KindArgs {
    /// josephus, elimination, monge, milk, faro-out or faro-in; a list does one after the other
    #[arg(long, value_name = "KIND", value_delimiter = ',', default_value = "josephus")]
    #[arg(action = clap::ArgAction::Set)]
    kind: Vec<Kind>,

    /// Repeat the whole T times; a negative T undoes it
    #[arg(long, value_name = "T", default_value = "1", allow_hyphen_values = true)]
    times: String,
}

impl KindArgs {
    pub fn names(&self) -> Vec<&str> {
        self.kind.iter().map(|kind| kind.name()).collect()
    }

    pub fn times(&self) -> Result<BigInt> {
        parse_number("--times", &self.times)
    }

    /// Fails if `counting` was given to kinds that have no use for it.
    pub fn shuffle(&self, counting: &CountingArgs) -> Result<shuffle::Shuffle> {
        let shuffle = shuffle::Shuffle::new(&self.kind)?.repeated(self.times()?);
        if !shuffle.counts() && counting.is_given() {
            return Err(Error::bad_input(format!(
                "--kind {} counts no cards out; leave out -p and the other counting flags",
                self.names().join(",")
            )));
        }
        Ok(shuffle)
    }
}

impl Shuffle {
    fn decks(&self) -> Result<Decks> {
        let shuffle = self.kinds.shuffle(&self.counting)?;
        let (sizes, counting) = (self.counting.sizes(&self.n)?, self.counting.counting()?);
        Ok(Decks { shuffle, sizes, counting })
    }
}

impl TableCommand for Shuffle {
    const ALGORITHMS: &[Algorithm] = ALGORITHMS;

    fn schema(&self) -> Result<Schema> {
        Ok(self.decks()?.schema())
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        Ok(erased(self.decks()?.question(request)?))
    }
}
