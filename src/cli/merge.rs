//! `josephus merge`.

use std::path::PathBuf;

use super::canonical;
use super::run_options::{MachineOptions, OutputOptions};
use super::table::Table;
use crate::engine::{Manifest, Shards, Sweep};
use crate::{Error, Result};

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
    machine: MachineOptions,

    #[command(flatten)]
    output: OutputOptions,
}

impl Merge {
    pub fn run(mut self) -> Result<()> {
        // `part*` also matches the manifests.
        let given = self.shards.clone();
        self.shards.retain(|path| {
            let table = path.to_str().and_then(|name| name.strip_suffix(".manifest.json"));
            table.is_none_or(|table| !given.contains(&table.into()))
        });
        let output = self.output.output.as_ref().and_then(|path| path.canonicalize().ok());
        let is_output = |path: &PathBuf| output.is_some() && path.canonicalize().ok() == output;
        let mut inputs =
            self.shards.iter().flat_map(|path| [path.clone(), Manifest::path_for(path)]);
        if let Some(shard) = inputs.find(is_output) {
            let name = shard.display();
            return Err(Error::bad_input(format!(
                "-o: {name} is one of the shards or their manifests; choose another name"
            )));
        }
        let shards = Shards::gather(&self.shards, canonical::restated)?;
        let mut invocation = Table::parse(&shards.job().0)?;
        invocation.options.machine = self.machine;
        invocation.options.output = self.output.clone();
        self.output.drive(Sweep { shards: Some(shards), ..invocation.sweep()? })
    }
}
