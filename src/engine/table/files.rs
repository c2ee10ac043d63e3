//! The files that a job reads, through `--input` and `@FILE`, and their place in a stored job.

use std::path::Path;

use super::{Options, Table};
use crate::engine::input::{Lines, Mentions, is_read_once};
use crate::engine::keys::{InputSteps, Reading, flag_columns, input_steps, job_of, read_all_input};
use crate::engine::{
    Claim, Flags, Heading, Job, Notes, Paths, Restart, Schema, Settings, Spec, StoredJob,
    SummaryItem, ensure_complete, hash_file, holds_piles, list_files, read_list_files,
    read_some_list_files, text_of,
};
use crate::text::excerpt;
use crate::{Error, Result};

/// A job that has read each `@FILE` and the header of `--input`.
pub(super) struct Parsed {
    pub job: Box<dyn Job>,
    /// With the numbers of each `@FILE` in its place.
    pub spec: Box<dyn Spec>,
}

impl Table {
    pub(super) fn parsed(&self, notes: &Notes) -> Result<Parsed> {
        let is_read_twice = self.options.double_check == Some(true);
        self.parsed_by(if is_read_twice { Reading::Twice } else { Reading::Once }, notes)
    }

    pub(super) fn parsed_by(&self, reading: Reading, notes: &Notes) -> Result<Parsed> {
        ensure_complete(&self.clone().fields())?;
        let spec = self.spec_with_lists(notes)?;
        Ok(Parsed { job: job_of(&*spec, &self.mentioned(), reading)?, spec })
    }

    /// The spec with the numbers of each `@FILE` in its place.
    pub(super) fn spec_with_lists(&self, notes: &Notes) -> Result<Box<dyn Spec>> {
        let mut spec = self.spec.cloned();
        read_list_files(&mut *spec, notes)?;
        Ok(spec)
    }

    /// The names that its options use for the columns of its rows.
    fn mentioned(&self) -> Mentions {
        let Options { add, filter, assert, columns, records, group_by, .. } = &self.options;
        let [columns, records] =
            [columns, records].map(|it| it.as_deref().filter(|_| !self.options.has_summary()));
        let texts = add.iter().chain(filter).chain(assert).map(String::as_str).chain(columns);
        let all = Vec::from_iter(texts.clone().flat_map(names_in).map(str::to_lowercase));

        // A mistake in the summary is reported with the layout.
        let items = self.options.summary_items().unwrap_or_default();
        let summed = items.iter().filter_map(SummaryItem::argument).chain(group_by.as_deref());
        let mut seen = Vec::from_iter(self.defined().map(str::to_lowercase));
        let mut wanted = Vec::new();
        for name in texts.chain(records).chain(summed).flat_map(names_in) {
            if !name.starts_with(char::is_numeric) && !seen.contains(&name.to_lowercase()) {
                seen.push(name.to_lowercase());
                wanted.push(name.to_owned());
            }
        }
        Mentions { all, wanted }
    }

    /// The names of the columns of `--add`.
    fn defined(&self) -> impl Iterator<Item = &str> {
        self.options.add.iter().filter_map(|text| names_in(text).next())
    }

    /// `schema` with each further column of `--input` that the job could have named.
    pub(super) fn with_unread_columns(&self, job: &dyn Job, mut schema: Schema) -> Schema {
        for name in job.unread_columns() {
            let own = schema.headings.iter().map(Heading::name);
            let is_taken = own.chain(self.defined()).any(|it| it.eq_ignore_ascii_case(name));
            if !is_taken && names_in(name).eq([name]) {
                schema.headings.push(Heading::carried(name));
            }
        }
        schema
    }

    /// The names of the files that it reads, as they were given.
    fn files(&self) -> Vec<String> {
        list_files(&mut *self.spec.cloned())
            .into_iter()
            .chain(text_of(&*self.spec, "--input"))
            .collect()
    }

    /// The first file that can be read only once, as messages call it.
    pub(crate) fn pipe(&self) -> Option<String> {
        self.files()
            .iter()
            .find(|file| is_read_once(file))
            .map(|file| Lines::name_of(file.as_ref()))
    }

    /// Whether this stored job read a pipe, so that nothing can compute it again.
    pub(crate) fn lacks_a_hash(&self) -> bool {
        let is_hashed = |file: &String| self.hashes().any(|(name, _)| name == file);
        !self.files().iter().all(is_hashed)
    }

    fn hashes(&self) -> impl Iterator<Item = (&str, &str)> {
        self.options.file_hash.iter().map(|word| word.trim().rsplit_once('=').unwrap_or((word, "")))
    }

    /// Fails if a file has changed, or cannot be read as often as the run needs.
    pub(super) fn ensure_readable(&self, restart: Restart) -> Result<()> {
        let files = self.files();
        if files.iter().filter(|file| *file == "-").count() > 1 {
            return Err(Error::bad_input("two flags read standard input; give one of them a file"));
        }
        if let Some(pipe) = self.pipe() {
            let refuse = |what: &str| Err(Error::bad_input(format!("{pipe} cannot be {what}")));
            if self.options.shard.is_some() {
                return refuse("sharded, as it can be read only once; save it to a file first");
            } else if restart == Restart::Resume {
                return refuse(
                    "resumed, as it can be read only once; save it to a file first, or use --restart",
                );
            }
        }
        for (name, hash) in self.hashes() {
            if !files.iter().any(|file| file == name) || is_read_once(name) {
                return Err(Error::bad_input(format!(
                    "--file-hash: `{}` is no file of --input or @FILE; write FILE=SHA256",
                    excerpt(name)
                )));
            }
            let found = hash_file(name.as_ref()).map_err(|error| {
                error.followed_by(
                    "; the job reads that file, so run this in the folder where the job ran",
                )
            })?;
            if !found.eq_ignore_ascii_case(hash) {
                return Err(Error::bad_input(format!(
                    "{name} has changed: it does not have the SHA-256 that the job gives it; restore the file, or compute the table again"
                )));
            }
        }
        Ok(())
    }

    /// Does `work` with this job's claim to `output`.
    pub(super) fn claiming<T>(
        &self,
        output: &Path,
        settings: &Settings,
        work: impl FnOnce(&Claim) -> Result<T>,
    ) -> Result<T> {
        work(&Claim {
            job: self.job_for(output)?,
            reads_a_pipe: self.pipe().is_some(),
            restart: settings.restart,
            may_overwrite: settings.may_overwrite,
            canonical: &|stored| self.restated(stored),
            ensure_input_is_readable: &|| self.ensure_input_is_readable(),
        })
    }

    /// The job as it is stored beside `output`: with the pile of each `given:@FILE`, and the hash of
    /// each other file that it reads.
    fn job_for(&self, output: &Path) -> Result<StoredJob> {
        let (mut table, written) = (self.clone(), Paths::new(output));
        table.options.file_hash.clear();
        for file in self.files() {
            // The shell may have opened the output as standard input.
            if written.include(Path::new(if file == "-" { "/dev/stdin" } else { &file })) {
                return Err(Error::bad_input(format!(
                    "-o: writing {} would replace {}, which this job reads; choose another name",
                    output.display(),
                    Lines::name_of(file.as_ref())
                )));
            }
        }
        // The run itself gives the notes.
        read_some_list_files(&mut *table.spec, &Notes::default(), |flag, file| {
            holds_piles(flag) && !is_read_once(file)
        })?;
        for file in table.files().into_iter().filter(|file| !is_read_once(file)) {
            table.options.file_hash.push(format!("{file}={}", hash_file(file.as_ref())?));
        }
        let job = table.job();
        let plain = job.without("-p");
        let gives_default_step = job.value_of("-p").is_some_and(|step| {
            table.fields().iter().any(|(flag, _)| flag.name == "-p" && flag.default == Some(step))
        });
        let is_same_job = gives_default_step && self.reads_no_steps(&plain);
        Ok(if is_same_job { plain } else { job })
    }

    /// Whether `job`, which reads the same files, would take no step from a column of `--input`.
    fn reads_no_steps(&self, job: &StoredJob) -> bool {
        let steps = self.with_flags(&job.0[1..]).and_then(|table| table.input_steps());
        steps == Ok(Some(InputSteps::Absent))
    }

    /// [`Self::spec_with_lists`], unless to read would use up a pipe.
    fn spec_to_inspect(&self) -> Result<Option<Box<dyn Spec>>> {
        self.pipe().is_none().then(|| self.spec_with_lists(&Notes::default())).transpose()
    }

    fn input_steps(&self) -> Result<Option<InputSteps>> {
        self.spec_to_inspect()?.map(|spec| input_steps(&*spec, &self.mentioned())).transpose()
    }

    /// Whether an unread column of integers keeps the step from being taken to be 2.
    pub(crate) fn has_step_in_doubt(&self) -> bool {
        self.input_steps() == Ok(Some(InputSteps::InDoubt))
    }

    /// The name and the label of each column of `--input` that is named like a flag.
    pub(crate) fn flag_columns(&self) -> Result<Vec<(String, String)>> {
        self.spec_to_inspect()?
            .map_or(Ok(Vec::new()), |spec| flag_columns(&*spec, &self.mentioned()))
    }

    /// Fails if a row of `--input` cannot be read. Version 1 misread some numbers that are now
    /// refused, and a resume or a merge would not meet them in the rows that are done.
    pub(crate) fn ensure_input_is_readable(&self) -> Result<()> {
        self.spec_to_inspect()?.map_or(Ok(()), |spec| read_all_input(&*spec, &self.mentioned()))
    }
}

/// The words of `text`, but for those of functions.
fn names_in(text: &str) -> impl Iterator<Item = &str> {
    let is_other = |c: char| !c.is_alphanumeric() && c != '_';
    let words = text.split_inclusive(is_other).filter(|word| !word.ends_with('('));
    words.map(move |word| word.trim_end_matches(is_other)).filter(|name| !name.is_empty())
}
