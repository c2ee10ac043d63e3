use crate::{Error, Result};

#[derive(clap::Args)]
pub(super) struct Bench {}

impl Bench {
    pub fn run(self) -> Result<()> {
        Err(Error::unfinished("not built yet"))
    }
}
