use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Verify {}

impl Verify {
    pub fn run(self) -> Result<()> {
        Err(Error::unfinished("not built yet"))
    }
}
