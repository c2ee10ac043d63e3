//! `josephus verify`.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::flags::Group;
use super::meter::Meter;
use super::stdout::print_with;
use super::table::TableCommand;
use crate::engine::input::ColumnMap;
use crate::engine::range::parse_word;
use crate::engine::{Machine, Table};
use crate::tools::verify::{Sample, Verifier};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus verify least-step.csv
  josephus verify least-step.csv --sample 1000
  josephus verify book.md --map 'n=people,survivor=J(n)'
  josephus verify orders.csv --job 'shuffle -n 1..500 --kind monge,faro-in'
  josephus verify orders.csv --job 'shuffle --pattern DU'

With a manifest or --job, the whole table is computed again, so a missing row is found too.
A --job with no -n takes its cases from the file's columns, and each row is checked on its own.
With neither, the header tells the table. A row is then called wrong (exit code 1) only if the file
has columns for n and the step, and is not a shuffle's. A file that fits no guess at its job, or
of which nothing was checked, is exit code 2.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Verify {
    /// The table; `-` is standard input
    file: PathBuf,

    /// Recompute only this many rows, chosen at random
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    sample: Option<String>,

    /// Another seed chooses another sample
    #[arg(long, default_value_t = 1, requires = "sample")]
    seed: u64,

    /// The command that made the table, in place of a manifest; it may leave out what the columns give
    #[arg(long, value_name = "COMMAND")]
    job: Option<String>,

    /// What the file calls the columns, as in 'n=people,survivor=J(n)'
    #[arg(long, value_name = "NAME=COLUMN,...")]
    map: Option<String>,

    #[command(flatten)]
    machine: Group<Machine>,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let size = self.sample.as_ref().map(|text| parse_word("--sample", text)).transpose()?;
        let sample = size.map(|size| Sample { size, seed: self.seed });
        let job = self.job.as_deref().map(typed_job).transpose()?;
        let map = self.map.as_deref().map(ColumnMap::parse).transpose()?.unwrap_or_default();
        let (meter, mut settings) = (Meter::default(), self.machine.settings());
        if std::io::stderr().is_terminal() {
            settings = meter.watch(settings);
        }
        let report = Verifier::new(&self.file, map, settings).report(job.as_ref(), sample);
        meter.clear();
        let report = report?;
        print_with(|out| writeln!(out, "{}: {report}", self.file.display()))
    }
}

fn typed_job(text: &str) -> Result<Table> {
    let words =
        shlex::split(text).ok_or_else(|| Error::bad_input("--job: a quote is not closed"))?;
    let words = words.strip_prefix(&["josephus".to_owned()]).unwrap_or(&words);
    Ok(TableCommand::parse(words).map_err(|error| error.about("--job"))?.table)
}
