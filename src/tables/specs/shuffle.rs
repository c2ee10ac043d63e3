//! The spec of `shuffle`.

use super::{CountingFlags, InputFlags};
use crate::engine::range::parse_number;
use crate::engine::{
    About, AnyQuestion, Flag, Integer, Range, Request, Schema, Spec, Spelled, erased, flags,
};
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

flags! {
    /// The order and cycles of a shuffle: the columns `n`, `p`, `order`, `cycles`, `fixed_points`
    /// and `longest_cycle`, and on request `pile`, `positions`, `sign`, `cycle_type` and `cycle_list`.
    pub struct Shuffle {
        /// The number of cards: 52, 1..1000, 2..
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        kinds: KindFlags,
        counting: CountingFlags,
        file: InputFlags,
    }
}

flags! {
    struct KindFlags in [Shuffle.kinds] {
        /// josephus, elimination, monge, milk, faro-out or faro-in; a list does one after the other
        kind: Option<Kinds> = Flag::unspaced("--kind", "KIND").default("josephus"),
        /// Repeat the whole T times; a negative T undoes it
        times: Option<Integer> = Flag::number("--times", "T").default("1"),
    }
}

/// Shuffles that are done one after the other: a [`Kind`], an array of them, or text such as
/// `"monge,faro-in"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kinds(String);

impl Kinds {
    fn parsed(&self) -> Result<Vec<Kind>> {
        self.0.split(',').map(str::parse).collect()
    }
}

impl From<&str> for Kinds {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

impl From<Kind> for Kinds {
    fn from(kind: Kind) -> Self {
        [kind].into()
    }
}

impl<const LEN: usize> From<[Kind; LEN]> for Kinds {
    fn from(kinds: [Kind; LEN]) -> Self {
        Self(kinds.map(Kind::name).join(","))
    }
}

impl Spelled for Kinds {
    fn read(text: &str) -> Result<Self> {
        let kinds = Self::from(text);
        kinds.parsed().map(|_| kinds)
    }

    fn spelled(&self) -> Option<String> {
        Some(self.0.clone())
    }
}

impl KindFlags {
    fn kinds(&self) -> Result<Vec<Kind>> {
        let kinds = self.kind.as_ref().map_or(Ok(vec![Kind::Josephus]), Kinds::parsed);
        kinds.map_err(|error| error.about("--kind"))
    }

    pub fn names(&self) -> Result<Vec<&str>> {
        Ok(self.kinds()?.into_iter().map(Kind::name).collect())
    }

    pub fn times(&self) -> Result<BigInt> {
        parse_number("--times", self.times.as_ref().map_or("1", Integer::text))
    }

    /// Fails if `counting` was given to kinds that have no use for it.
    pub fn shuffle(&self, counting: &CountingFlags) -> Result<shuffle::Shuffle> {
        let shuffle = shuffle::Shuffle::new(&self.kinds()?)?.repeated(self.times()?);
        if !shuffle.counts() && counting.is_given() {
            return Err(Error::bad_input(format!(
                "--kind {} counts no cards out; leave out -p and the other counting flags",
                self.names()?.join(",")
            )));
        }
        Ok(shuffle)
    }
}

impl Shuffle {
    /// The table for decks of these sizes.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }

    fn decks(&self) -> Result<Decks> {
        let shuffle = self.kinds.shuffle(&self.counting)?;
        let (sizes, counting) = (self.counting.sizes(&self.n)?, self.counting.counting()?);
        Ok(Decks { shuffle, sizes, counting })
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
        }
    }

    fn schema(&self) -> Result<Schema> {
        Ok(self.decks()?.schema())
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        Ok(erased(self.decks()?.question(request)?))
    }

    fn input_columns(&self, _: &[String]) -> &'static [&'static str] {
        &["n", "p"]
    }
}
