//! Checking a table that was stored, or made elsewhere, with a second algorithm.

mod from_zero;
mod interpretation;
mod reading;
mod row_by_row;
mod whole;

use std::path::Path;

use self::reading::PIPE_IS_GONE;
pub(crate) use self::row_by_row::Sample;
use self::row_by_row::is_partial;
use crate::engine::input::ColumnMap;
use crate::engine::{Format, Manifest, Outcome, Settings, Table, hash_file, holds_piles};
use crate::{Error, ErrorKind, Result};

pub(crate) struct Verifier<'a> {
    file: &'a Path,
    map: ColumnMap,
    settings: Settings,
}

impl<'a> Verifier<'a> {
    pub fn new(file: &'a Path, map: ColumnMap, settings: Settings) -> Self {
        Self { file, map, settings: Settings { wants_second_opinion: true, ..settings } }
    }

    /// What was checked, and what was not. `job` stands in for a manifest, and may leave out what
    /// the file's columns give.
    pub fn report(&self, job: Option<&Table>, sample: Option<Sample>) -> Result<String> {
        let Some(job) = job else {
            return match Manifest::of(self.file)? {
                Some(manifest) => {
                    self.with_manifest(&manifest, &Table::of_stored(&manifest.job)?, sample)
                }
                None => self.row_by_row(None, sample),
            };
        };
        ensure_can_be_sampled(job, sample)?;
        // A summary needs its whole job, which says what it lacks.
        if sample.is_some() || (is_partial(job) && !job.options.has_summary()) {
            self.row_by_row(Some(job), sample)
        } else if job.options.format() == Format::Latex {
            // LaTeX is not read as a table, so it must be as it was written.
            let (method, _) = self.compare_bytes(job, false)?;
            Ok(format!("every byte agrees with {method}, and no row is missing"))
        } else {
            self.compare_rows(job)
        }
    }

    fn compare_rows(&self, job: &Table) -> Result<String> {
        whole::compare_rows(self.file, &self.map, job.clone(), &self.settings)
    }

    fn compare_bytes(&self, job: &Table, is_version_1: bool) -> Result<(String, Outcome)> {
        whole::compare_bytes(self.file, job, is_version_1, &self.settings)
    }

    fn row_by_row(&self, job: Option<&Table>, sample: Option<Sample>) -> Result<String> {
        let checked = row_by_row::check(self.file, &self.map, job, sample, &self.settings)?;
        Ok(checked.report(&["whether rows are missing, as there is no manifest"]))
    }

    fn with_manifest(
        &self,
        manifest: &Manifest,
        table: &Table,
        sample: Option<Sample>,
    ) -> Result<String> {
        ensure_can_be_sampled(table, sample)?;
        let name = self.file.display();
        // The rows of a pipe are gone, so only those that the table shows can be checked.
        let read_a_pipe = table.lacks_a_hash();
        let has_names = whole::has_header(table) || !self.map.is_empty();
        // A stored job names the source of a given pile only if that was a pipe.
        let lacks_pile = table
            .spec()
            .cloned()
            .fields()
            .into_iter()
            .any(|(flag, field)| holds_piles(&flag) && field.texts().concat().contains('@'));
        let is_beyond_checking =
            read_a_pipe && (table.options.has_summary() || !has_names || lacks_pile);
        if hash_file(self.file)? != manifest.sha256 {
            let finding = match sample {
                _ if is_beyond_checking => PIPE_IS_GONE.to_owned(),
                Some(_) => "verify it without --sample to find the line".to_owned(),
                None if read_a_pipe => match self.row_by_row(Some(table), None) {
                    Ok(_) => "its rows are right, but some may be missing or moved".to_owned(),
                    Err(error) => error.to_string(),
                },
                None => self.find_change(table)?,
            };
            return Err(Error::check_failed(format!(
                "{name} does not have the SHA-256 in its manifest: {finding}"
            )));
        }
        if is_beyond_checking {
            return Err(Error::bad_input(format!(
                "{name} has the SHA-256 in its manifest, but {PIPE_IS_GONE}"
            )));
        }
        let report = if sample.is_some() || read_a_pipe {
            let checked =
                row_by_row::check(self.file, &self.map, Some(table), sample, &self.settings)?;
            if checked.rows != manifest.rows {
                return Err(Error::check_failed(format!(
                    "{name} has {} rows, and its manifest says {}",
                    checked.rows, manifest.rows
                )));
            }
            checked.report(if read_a_pipe {
                &["whether these are the rows of the pipe that the job read"]
            } else {
                &[]
            })
        } else {
            let (method, outcome) = self.compare_bytes(table, manifest.is_version_1())?;
            ensure_same_ending(manifest, outcome).map_err(|error| error.about(&name))?;
            let of_a_shard = manifest.job.value_of("--shard").map_or("", |_| {
                "\nnot checked: the state that this shard hands to merge; verify the merged table"
            });
            let of_a_map = match self.map.is_empty() {
                true => "",
                false => "\nnot used: --map, as the manifest names the columns",
            };
            format!("{}{of_a_shard}{of_a_map}", whole::agreement(manifest.rows, &method))
        };
        let failure = manifest.verdict().filter(|verdict| verdict.failure.is_some());
        let ending = failure.map(|verdict| format!("\nits run ended with: {}", verdict.message));
        Ok(format!("the SHA-256 is the manifest's; {report}{}", ending.unwrap_or_default()))
    }

    /// What is different about a file whose hash is.
    fn find_change(&self, job: &Table) -> Result<String> {
        let by_rows = self.compare_rows(job);
        let finding = match by_rows {
            Ok(report) => return Ok(format!("{report}, so it was only saved in another form")),
            Err(error) if error.kind() == ErrorKind::CheckFailed => Err(error),
            Err(error) if whole::has_header(job) => return Err(error),
            Err(_) => self.compare_bytes(job, false).map(|(method, _)| method),
        };
        match finding {
            Ok(_) => Ok("its rows are right, so the manifest is damaged".to_owned()),
            Err(error) if error.kind() == ErrorKind::CheckFailed => Ok(error.to_string()),
            Err(error) => Err(error),
        }
    }
}

/// The rows may be right and their verdict wrong, as where the last row is called a counterexample.
fn ensure_same_ending(manifest: &Manifest, outcome: Outcome) -> Result<()> {
    let (stored, computed) = (manifest.verdict(), outcome.unless_failed().err());
    let stored = stored.filter(|verdict| verdict.failure.is_some());
    if stored.as_ref().and_then(|verdict| verdict.failure) == computed.as_ref().map(Error::kind) {
        return Ok(());
    }
    let ending =
        |message: Option<String>| message.map_or("no failure".into(), |text| format!("`{text}`"));
    Err(Error::check_failed(format!(
        "the rows are right, but its manifest says that the run ended with {}, and it ends with {}",
        ending(stored.map(|verdict| verdict.message)),
        ending(computed.map(|error| error.to_string()))
    )))
}

fn ensure_can_be_sampled(job: &Table, sample: Option<Sample>) -> Result<()> {
    if sample.is_some() && job.options.has_summary() {
        return Err(Error::bad_input(
            "--sample: a row of a summary can depend on the whole job; verify it without --sample",
        ));
    }
    Ok(())
}
