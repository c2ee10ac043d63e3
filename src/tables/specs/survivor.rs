//! The spec of `survivor`.

use super::{CountingFlags, InputFlags};
use crate::Result;
use crate::engine::{
    About, AnyQuestion, Flag, Index, Range, Request, Schema, SmallRows, Spec, erased, flags,
};
use crate::tables::grid::index_of;
use crate::tables::survivor::{self, Pairs, Survivors};

const EXAMPLES: &str = "\
Examples:
  josephus survivor -n 41 -p 3                        one circle
  josephus survivor -n 1..1000 -p 2..10 -o grid.csv   every n with every p
  josephus survivor -n 1..100 -p n --format bfile     a step that depends on n
  josephus survivor -n 10^1000 -p 3                   numbers of any size
  josephus survivor -n 52 --pattern DU                deal one card, put one under
  josephus survivor --input pairs.csv                 the columns n and p of a file";

flags! {
    /// The last seat left in each circle: the columns `n`, `p` and `survivor`.
    pub struct Survivor {
        /// The number of people: 41, 1..100, 10^100
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        counting: CountingFlags,
        file: InputFlags,
    }
}

impl Survivor {
    /// The table for these numbers of people.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }
}

impl Spec for Survivor {
    fn about(&self) -> &'static About {
        &About {
            name: "survivor",
            summary: "The last seat left",
            examples: EXAMPLES,
            algorithms: survivor::ALGORITHMS,
            has_gpu_kernel: false,
        }
    }

    fn schema(&self) -> Result<Schema> {
        Ok(Schema { headings: self.counting.counting()?.headings(&["survivor"]) })
    }

    fn index(&self) -> Result<Index> {
        index_of(&self.counting.sizes(&self.n)?, &[&self.counting.counting()?])
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (sizes, counting) = (self.counting.sizes(&self.n)?, self.counting.counting()?);
        Survivors::new(sizes, counting, request).map(erased)
    }

    fn input_columns(&self, _: &[String]) -> &'static [&'static str] {
        &["n", "p"]
    }

    fn small_rows(
        &self,
        columns: &[&str],
        request: &Request,
    ) -> Result<Option<Box<dyn SmallRows>>> {
        let sizes = self.n.is_some().then(|| self.counting.sizes(&self.n)).transpose()?;
        let pairs = Pairs::new(columns, sizes, self.counting.counting()?, request)?;
        Ok(pairs.map(|pairs| Box::new(pairs) as _))
    }
}
