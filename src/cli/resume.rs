//! `josephus resume`.

use std::path::PathBuf;

use super::flags::Group;
use super::run_options::{Manner, RunOptions};
use crate::engine::{Format, Machine};
use crate::tables::resume;
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus least-step -n 1..1e5 -o least-step.csv
  josephus resume least-step.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Resume {
    /// The file that the run had for its -o: a table or a shard
    #[arg(value_name = "FILE")]
    output: PathBuf,

    #[command(flatten)]
    machine: Group<Machine>,

    #[command(flatten, next_help_heading = "Output")]
    manner: Manner,
}

impl Resume {
    pub fn run(self) -> Result<()> {
        RunOptions::resuming(self.output, self.machine, self.manner).write(
            Format::Csv,
            |path, settings| resume(path, settings),
            |_, _| Err(Error::bad_input("standard output has no checkpoint; name a file")),
        )
    }
}
