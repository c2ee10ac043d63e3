use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct SelfTest {}

impl SelfTest {
    pub fn run(self) -> Result<()> {
        Err(Error::unfinished("not built yet"))
    }
}
