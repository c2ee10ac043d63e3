//! `josephus impossible`.

use super::TableCommand;
use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{Algorithm, AnyQuestion, Request, Schema, erased};
use crate::tables::impossible::{self, ImpossibleTable};

const EXAMPLES: &str = "\
Examples:
  josephus impossible -n 1..12
  josephus impossible -n 1..28 --count --format bfile -o b208849.txt --resume

Each further person about doubles the time. For one set, use check always-possible --keep.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Impossible {
    /// The number of people: a number, a range or a list
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true)]
    n: String,

    /// Count the sets instead, as n,impossible,possible; the full and empty sets are possible
    #[arg(long)]
    count: bool,
}

impl TableCommand for Impossible {
    const ALGORITHMS: &[Algorithm] = impossible::ALGORITHMS;

    fn schema(&self) -> Result<Schema> {
        Ok(impossible::schema(&Numbers::parse("-n", &self.n)?, self.count))
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        Ok(erased(ImpossibleTable::new(&Numbers::parse("-n", &self.n)?, self.count, request)?))
    }
}

#[cfg(test)]
mod tests {
    use crate::tables::testing::assert_resumable;

    #[test]
    fn the_table_can_be_stopped_anywhere() {
        assert!(assert_resumable("impossible -n 1,2,9,12") > 5);
        assert!(assert_resumable("impossible -n 15 --count --algorithm backtrack") > 5);
        assert!(assert_resumable("impossible -n 1,9,13 --algorithm naive") > 0);
    }
}
