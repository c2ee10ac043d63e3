//! `josephus verify`.

mod fields;
mod row_by_row;
mod shape;
mod step_rows;
mod whole;

use std::path::PathBuf;

use self::row_by_row::Sample;
use super::output::print_with;
use super::run_options::MachineOptions;
use super::table::Table;
use super::table_command::Invocation;
use crate::engine::range::parse_word;
use crate::engine::{Job, Manifest, hash_file};
use crate::{Error, ErrorKind, Result};

const EXAMPLES: &str = "\
Examples:
  josephus verify least-step.csv
  josephus verify least-step.csv --sample 1000
  josephus verify orders.csv --job 'shuffle -n 1..500 --kind monge,faro-in'

With a manifest or --job, the whole table is computed again, so a missing row is found too.
Without, the header tells the table, and each row is checked on its own.";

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

    /// The command that made the table, in place of a manifest
    #[arg(long, value_name = "COMMAND")]
    job: Option<String>,

    #[command(flatten)]
    machine: MachineOptions,
}

impl Verify {
    pub fn run(self) -> Result<()> {
        let size = self.sample.as_ref().map(|text| parse_word("--sample", text)).transpose()?;
        let sample = size.map(|size| Sample { size, seed: self.seed });
        let report = match (&self.job, sample) {
            (Some(text), None) => whole::compare_rows(&self.file, self.second(&typed_job(text)?)?)?,
            (Some(text), _) => self.row_by_row(Some(&typed_job(text)?), sample)?,
            (None, _) => match Manifest::of(&self.file)? {
                Some(manifest) => self.with_manifest(&manifest, sample)?,
                None => self.row_by_row(None, sample)?,
            },
        };
        print_with(|out| writeln!(out, "{}: {report}", self.file.display()))
    }

    fn row_by_row(&self, job: Option<&Job>, sample: Option<Sample>) -> Result<String> {
        let checked = row_by_row::check(&self.file, job, sample, &self.machine)?;
        Ok(checked.report(&["whether rows are missing, as there is no manifest"]))
    }

    fn with_manifest(&self, manifest: &Manifest, sample: Option<Sample>) -> Result<String> {
        let name = self.file.display();
        if hash_file(&self.file)? != manifest.sha256 {
            let finding = match sample {
                Some(_) => "verify it without --sample to find the line".to_owned(),
                None => self.find_change(&manifest.job)?,
            };
            return Err(Error::check_failed(format!(
                "{name} does not have the SHA-256 in its manifest: {finding}"
            )));
        }
        let report = if sample.is_some() {
            let checked =
                row_by_row::check(&self.file, Some(&manifest.job), sample, &self.machine)?;
            if checked.rows != manifest.rows {
                return Err(Error::check_failed(format!(
                    "{name} has {} rows, and its manifest says {}",
                    checked.rows, manifest.rows
                )));
            }
            checked.report(&[])
        } else {
            let method = whole::compare_bytes(&self.file, self.second(&manifest.job)?)?;
            let of_a_shard = manifest.job.value_of("--shard").map_or("", |_| {
                "\nnot checked: the state that this shard hands to merge; verify the merged table"
            });
            format!(
                "all {} rows agree with {method}, and none is missing{of_a_shard}",
                manifest.rows
            )
        };
        let failure = manifest.verdict().filter(|verdict| verdict.failure.is_some());
        let ending = failure.map(|verdict| format!("\nits run ended with: {}", verdict.message));
        Ok(format!("the SHA-256 is the manifest's; {report}{}", ending.unwrap_or_default()))
    }

    /// What is different about a file whose hash is.
    fn find_change(&self, job: &Job) -> Result<String> {
        let by_rows = whole::compare_rows(&self.file, self.second(job)?);
        let finding = match by_rows {
            Ok(report) => return Ok(format!("{report}, so it was only saved in another form")),
            Err(error) if error.kind() == ErrorKind::CheckFailed => Err(error),
            Err(error) if whole::has_header(&self.second(job)?) => return Err(error),
            Err(_) => whole::compare_bytes(&self.file, self.second(job)?),
        };
        match finding {
            Ok(_) => Ok("its rows are right, so the manifest is damaged".to_owned()),
            Err(error) if error.kind() == ErrorKind::CheckFailed => Ok(error.to_string()),
            Err(error) => Err(error),
        }
    }

    fn second(&self, job: &Job) -> Result<Invocation> {
        second_opinion_on(&job.0, &self.machine)
    }
}

fn second_opinion_on(words: &[String], machine: &MachineOptions) -> Result<Invocation> {
    let mut invocation = Table::parse(words)?;
    invocation.options.machine = machine.clone();
    invocation.wants_second_opinion = true;
    Ok(invocation)
}

fn typed_job(text: &str) -> Result<Job> {
    let words =
        shlex::split(text).ok_or_else(|| Error::bad_input("--job: a quote is not closed"))?;
    let words = words.strip_prefix(&["josephus".to_owned()]).unwrap_or(&words);
    Ok(Table::parse(words).map_err(|error| error.about("--job"))?.job())
}
