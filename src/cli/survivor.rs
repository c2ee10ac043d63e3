//! `josephus survivor`

use super::TableCommand;
use super::counting::CountingArgs;
use crate::Result;
use crate::engine::{Algorithm, AnyQuestion, Request, Schema, erased};
use crate::tables::survivor::{self, Survivors};

const EXAMPLES: &str = "\
Examples:
  josephus survivor -n 41 -p 3                        one circle
  josephus survivor -n 1..1000 -p 2..10 -o grid.csv   every n with every p
  josephus survivor -n 1..100 -p n --format bfile     a step that depends on n
  josephus survivor -n 10^1000 -p 3                   numbers of any size
  josephus survivor -n 52 --pattern DU                deal one card, put one under";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Survivor {
    /// The number of people: 41, 1..100, 10^100
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true)]
    n: String,

    #[command(flatten)]
    counting: CountingArgs,
}

impl TableCommand for Survivor {
    const ALGORITHMS: &[Algorithm] = survivor::ALGORITHMS;

    fn schema(&self) -> Result<Schema> {
        Ok(survivor::schema(&self.counting.sizes(&self.n)?, &self.counting.counting()?))
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (sizes, counting) = (self.counting.sizes(&self.n)?, self.counting.counting()?);
        Survivors::new(sizes, counting, request).map(erased)
    }
}
