use super::TableCommand;
use crate::sweep::{Algorithm, AnyQuestion, Request};
use crate::table::Schema;
use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Shuffle {}

impl TableCommand for Shuffle {
    const ALGORITHMS: &[Algorithm] = &[];

    fn schema(&self) -> Result<Schema> {
        Err(Error::unfinished("not built yet"))
    }

    fn question(&self, _request: &Request) -> Result<Box<dyn AnyQuestion>> {
        Err(Error::unfinished("not built yet"))
    }
}
