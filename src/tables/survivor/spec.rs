//! The flags of `survivor`, and its job.

use super::{ALGORITHMS, Pairs, Survivors};
use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{
    About, AnyQuestion, Checks, Chosen, Flag, Index, InputFlags, Job, QuickRows, Range, Request,
    Schema, Spec, Trial, erased, flags, text_or,
};
use crate::tables::grid::index_of;
use crate::tables::{Circles, CountingFlags};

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
            algorithms: ALGORITHMS,
            has_gpu_kernel: false,
            keys: Circles::KEYS,
            order: &["-n", "-p"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        Ok(Box::new(SurvivorJob(self.counting.circles(text_or(&self.n, ""))?)))
    }
}

impl Checks for Survivor {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Literal("-n 1..130 -p 1..70"),
            Trial::Literal("-n 1..300 -p n"),
            Trial::Literal("-n 32766..32770,65534..65538 -p 2,3,255..258"),
            Trial::Literal("-n 1..70 -p 2^32-2..2^32+2,2^64-2..2^64+2 --start 1"),
            Trial::Literal("-n 3..200 --counts 3,1,2 --first-out 3"),
            Trial::Literal("-n 1..300 --rule prime(turn)"),
            Trial::Literal("-n 1..70 -p 1..20 --rule (p+left%3)*(-1)^turn --start n"),
            Trial::Literal("-n 1..70,2049 -p 1..4 --held 2,-5,10^30,7..900:9 --start n"),
            Trial::Leaps("-n 1e6 -p 1e6,1e9+7"),
            Trial::Leaps("-n 70000 -p 70000..70099"),
        ]
    }
}

#[derive(Clone)]
struct SurvivorJob(Circles);

impl Job for SurvivorJob {
    fn schema(&self) -> Result<Schema> {
        Ok(Schema { headings: self.0.counting.headings(&["survivor"]) })
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        Survivors::new(self.0.sizes()?, self.0.counting.clone(), request).map(erased)
    }

    fn circles(&self) -> Option<Numbers> {
        Some(self.0.asked.clone())
    }

    fn index(&self) -> Result<Index> {
        index_of(&self.0.sizes()?, &[&self.0.counting])
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        self.0.set(chosen)
    }

    fn quick_rows(&self, flags: &[&str], request: &Request) -> Result<Option<Box<dyn QuickRows>>> {
        Ok(Pairs::new(flags, &self.0, request)?.map(|pairs| Box::new(pairs) as _))
    }
}
