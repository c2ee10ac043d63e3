use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Oeis {}

impl Oeis {
    pub fn run(self) -> Result<()> {
        Err(Error::unfinished("not built yet"))
    }
}
