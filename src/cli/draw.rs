use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Draw {}

impl Draw {
    pub fn run(self) -> Result<()> {
        Err(Error::unfinished("not built yet"))
    }
}
