//! `josephus certificate`.

use super::TableCommand;
use crate::Result;
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{Algorithm, AnyQuestion, Request, Schema, erased};
use crate::tables::certificate::{self, CertificateTable};

const EXAMPLES: &str = "\
Examples:
  josephus certificate -n 5 --seat all
  josephus certificate -n 1000 --seat 777 --format list

The step has about 0.43 n digits, and is checked before it is printed.
For the least step that leaves a seat last, use least-step.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Certificate {
    /// The number of people: a number, a range or a list
    #[arg(short, value_name = "RANGE", allow_hyphen_values = true)]
    n: String,

    /// The seats to leave last; may use n, or be `all`
    #[arg(long, value_name = "RANGE", default_value = "1", allow_hyphen_values = true)]
    seat: String,
}

impl Certificate {
    fn cells(&self) -> Result<(Numbers, RangeSpec)> {
        Ok((Numbers::parse("-n", &self.n)?, RangeSpec::parse("--seat", &self.seat)?))
    }
}

impl TableCommand for Certificate {
    const ALGORITHMS: &[Algorithm] = certificate::ALGORITHMS;

    fn schema(&self) -> Result<Schema> {
        let (sizes, seats) = self.cells()?;
        certificate::schema(&sizes, &seats)
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        let (sizes, seats) = self.cells()?;
        Ok(erased(CertificateTable::new(&sizes, seats, request)?))
    }
}

#[cfg(test)]
mod tests {
    use crate::tables::testing::assert_resumable;

    #[test]
    fn the_table_can_be_stopped_anywhere() {
        assert!(assert_resumable("certificate -n 1..60,900 --seat 2..n:2") > 2);
    }
}
