use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Plot {}

impl Plot {
    pub fn run(self) -> Result<()> {
        Err(Error::unfinished("not built yet"))
    }
}
