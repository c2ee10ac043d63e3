use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Lookup {}

impl Lookup {
    pub fn run(self) -> Result<()> {
        Err(Error::unfinished("not built yet"))
    }
}
