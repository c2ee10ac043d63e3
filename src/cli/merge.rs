//! `josephus merge`.

use std::path::PathBuf;

use super::run_options::RunOptions;
use crate::Result;
use crate::engine::{Format, Manifest};
use crate::tables::{Table, merge, merge_to};

const EXAMPLES: &str = "\
Examples:
  for i in 1 2 3; do josephus least-step -n 1..1e5 --shard $i/3 -o part$i.csv; done
  josephus merge part?.csv -o least-step.csv";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Merge {
    /// Every shard of one job, in any order, each with its manifest beside it
    #[arg(value_name = "FILE", required = true)]
    shards: Vec<PathBuf>,

    #[command(flatten)]
    run: RunOptions,
}

impl Merge {
    pub fn run(self) -> Result<()> {
        self.run.write(
            self.format().unwrap_or(Format::Csv),
            |path, settings| merge(&self.shards, path, settings),
            |out, settings| merge_to(&self.shards, out, settings),
        )
    }

    fn format(&self) -> Option<Format> {
        let manifest = self.shards.iter().find_map(|path| Manifest::of(path).ok()?)?;
        Some(Table::from_words(&manifest.job.0).ok()?.options.format())
    }
}
