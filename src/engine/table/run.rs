//! The ways to run a table: as batches, as text, into a file, or only on paper.

use std::io::Write;
use std::path::Path;
use std::sync::Arc;

use super::files::Parsed;
use super::{Options, Share, Table};
use crate::engine::expr::{Formula, suggestion};
use crate::engine::keys::Reading;
use crate::engine::range::Numbers;
use crate::engine::{
    AnyQuestion, Batches, Choice, Claim, Estimate, Form, Heading, Job, Layout, Origin,
    OtherCircles, Outcome, Prepared, Request, Restart, Settings, Store, Summary, double_checked,
    files, summed_up,
};
use crate::math::interrupt;
use crate::{Error, ErrorKind, Result};

impl Table {
    /// The columns that [`batches`](Self::batches) gives.
    ///
    /// # Errors
    /// If the job is malformed.
    pub fn headings(&self) -> Result<Vec<Heading>> {
        let request = Settings::new().request(Vec::new(), Choice::Auto)?;
        let parsed = self.parsed_by(Reading::Header, &Default::default())?;
        Ok(self.layout(&parsed, vec![request], Form::Typed)?.shown_headings())
    }

    /// The rough cost of the job. It is quick, and computes no row. Where the time or the memory
    /// depends on what the rows hold, as on how many groups a summary has, it gives the least.
    ///
    /// # Errors
    /// If the job is malformed.
    pub fn estimate(&self, settings: &Settings) -> Result<Estimate> {
        Ok(self.prepare(Form::Text, settings)?.plan().0)
    }

    /// Starts the job, and gives its rows as typed columns while they come. The options that shape
    /// text, such as the format, have no effect.
    ///
    /// # Errors
    /// If the job is malformed, is a shard, or would not fit in memory or in a year.
    ///
    /// ```
    /// use josephus::tables::{Settings, Survivor, Table};
    /// let table = Table::new(Survivor::new(1..=1000).p(3)).columns("survivor");
    /// let mut sum = 0;
    /// for batch in table.batches(&Settings::new())? {
    ///     sum += batch?.columns()[0].as_words().map_or(0, |seats| seats.iter().sum());
    /// }
    /// assert_eq!(sum, 252_632);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn batches(&self, settings: &Settings) -> Result<Batches> {
        let prepared = self.prepare(Form::Typed, settings)?;
        prepared.ensure_needs_no_file()?;
        prepared.batches()
    }

    /// Writes the table as text, and flushes `out` after each block. A broken pipe ends the run, as
    /// its reader wants no more.
    ///
    /// # Errors
    /// As for [`batches`](Self::batches), or if a write or a check fails, the pipe breaks before a
    /// check has its verdict, or the run is cancelled.
    pub fn write_to(&self, mut out: impl Write, settings: &Settings) -> Result<Outcome> {
        self.prepare(Form::Text, settings)?.deliver_to(&mut out, "the output")
    }

    /// Writes the table to a file, which appears only when it is complete, with a manifest beside
    /// it. Until then there are checkpoints, from which [`Settings::resume`] or the command line can
    /// go on. A device or a named pipe gets the bytes alone.
    ///
    /// # Errors
    /// If the job is malformed or too large, the file belongs to another run or needs
    /// [`Settings::overwrite`], a write fails, or the run is cancelled. If a check fails, the file is
    /// complete, and the error holds the verdict.
    pub fn write(&self, path: impl AsRef<Path>, settings: &Settings) -> Result<Outcome> {
        let (path, prepared) = (path.as_ref(), self.prepare(Form::Text, settings));
        self.deliver(&prepared.map_err(|error| self.with_way_on(error, path, settings))?, path)
    }

    /// The command that began a run in an earlier release may be no job at all today.
    fn with_way_on(&self, error: Error, path: &Path, settings: &Settings) -> Error {
        let is_refused = error.kind() == ErrorKind::BadInput && settings.restart == Restart::Resume;
        let Some(Ok(Origin::StoredJob(stored))) = is_refused.then(|| Store::origin_of(path)) else {
            return error;
        };
        match self.restated(&stored) {
            Ok(stored) if stored.without("--file-hash") != self.job().without("--file-hash") => {
                let (name, command) = (path.display(), stored.resumption(path));
                error.followed_by(format_args!("\nThe job of {name} goes on with\n  {command}"))
            }
            _ => error,
        }
    }

    pub(crate) fn deliver(&self, prepared: &Prepared, path: &Path) -> Result<Outcome> {
        if files::is_stream(path) {
            prepared.ensure_needs_no_file()?;
            let mut out = files::open_stream(path)?;
            return prepared.deliver_to(&mut out, &path.display().to_string());
        }
        let write = |claim: &Claim| prepared.write_file(path, claim);
        match (self.claiming(path, &prepared.settings, write), self.pipe()) {
            (Err(error), Some(pipe)) if error.kind() == ErrorKind::Cancelled => Err(Error::new(
                error.kind(),
                format!("stopped; {pipe} cannot be resumed: start again with --restart"),
            )),
            (outcome, _) => outcome?.unless_failed(),
        }
    }

    /// Fails if writing `path` would be refused because of what it holds.
    pub(crate) fn ensure_open_to(&self, path: &Path, settings: &Settings) -> Result<()> {
        self.claiming(path, settings, |claim| Store::ensure_open_to(path, claim))
    }

    pub(crate) fn prepare(&self, form: Form, settings: &Settings) -> Result<Prepared> {
        // Evaluating the job's numbers can itself take long.
        interrupt::watching(settings.cancel.flag(), || {
            self.ensure_readable(settings.restart)?;
            let parsed = settings.machine.within_memory(|| self.parsed(&settings.notes))?;
            let layout = self.layout(&parsed, self.requests_of_calls(settings)?, form)?;
            let rows = layout.summarised.as_deref().unwrap_or(&layout);
            let question =
                settings.machine.within_memory(|| self.question(&*parsed.job, rows, settings))?;
            let is_endless = |summary: &Arc<Summary>| {
                !question.has_end() || summary.sizes.as_ref().is_some_and(Numbers::is_open)
            };
            if rows.summary.as_ref().is_some_and(is_endless) {
                return Err(Error::bad_input(
                    "this job has no end, so its summary would never come; give each range an end (--limit applies after the summary)",
                ));
            }
            Ok(Prepared {
                question,
                layout: Arc::new(layout),
                settings: settings.clone(),
                shards: None,
            })
        })
    }

    /// The rows that a call such as `survivor(n-1)` reads are found by the methods of the table's own.
    fn requests_of_calls(&self, settings: &Settings) -> Result<Vec<Request>> {
        let choice = self.choice()?;
        let choices = match self.options.double_check {
            _ if settings.wants_second_opinion => vec![choice.second()],
            Some(true) => vec![choice, choice.second()],
            _ => vec![choice],
        };
        let request =
            |choice| Ok(Request { on_gpu: false, threads: 1, ..settings.request(vec![], choice)? });
        choices.into_iter().map(request).collect()
    }

    fn layout(&self, parsed: &Parsed, calls: Vec<Request>, form: Form) -> Result<Layout> {
        let job = &*parsed.job;
        let schema = OtherCircles::schema(parsed.spec.clone(), job, calls)?;
        let lay_out = |schema| match form {
            Form::Text => self.options.final_layout(job, schema, form),
            Form::Typed => Options { format: None, offset: None, ..self.options.clone() }
                .final_layout(job, schema, form),
        };
        // A name that is at fault may be a slip for a column of `--input`, or a call of one.
        lay_out(schema.clone())
            .map_err(|error| lay_out(self.with_unread_columns(job, schema)).err().unwrap_or(error))
    }

    fn question(
        &self,
        job: &dyn Job,
        layout: &Layout,
        settings: &Settings,
    ) -> Result<Box<dyn AnyQuestion>> {
        let shard = self.options.shard.as_ref().map(Share::shard).transpose();
        let added = &layout.added[..self.options.add.len()];
        let request = Request {
            // A row that is skipped must not hide an error in `--add`, which comes first.
            filter: layout.filter.clone().filter(|_| !added.iter().any(Formula::can_fail)),
            shard: shard.map_err(|error| error.about("--shard"))?,
            may_end_early: layout.limit.is_some() && !layout.is_shard,
            ..settings.request(layout.needed()[..layout.supplied()].to_vec(), self.choice()?)?
        };
        if request.on_gpu && !self.about().has_gpu_kernel {
            return Err(Error::unfinished(
                "--device gpu: this command has no GPU kernel, as only the searches for a step do; leave the flag out",
            ));
        }
        let question = job.question(&request)?;
        let second_opinion = || {
            // It runs on the processor, and the first has given the warnings already.
            let (algorithm, notes) = (request.algorithm.second(), Default::default());
            job.question(&Request { algorithm, on_gpu: false, notes, ..request.clone() })
        };
        if settings.wants_second_opinion {
            second_opinion()
        } else if layout.is_double_checked {
            let second = second_opinion()?;
            Ok(double_checked([question, second].map(|question| match &layout.summary {
                Some(summary) => summed_up(question, summary),
                None => question,
            })))
        } else {
            Ok(question)
        }
    }

    pub(crate) fn choice(&self) -> Result<Choice> {
        let Some(wanted) = self.options.algorithm.as_deref().filter(|&name| name != "auto") else {
            return Ok(Choice::Auto);
        };
        let names: Vec<_> = self.about().algorithms.iter().map(|known| known.name).collect();
        names.iter().copied().find(|&name| name == wanted).map(Choice::Named).ok_or_else(|| {
            Error::bad_input(format!(
                "--algorithm: this command has no `{wanted}`.{} It has auto, {}",
                suggestion(wanted, &names),
                names.join(", ")
            ))
        })
    }
}

impl Prepared {
    pub fn deliver_to(&self, out: &mut dyn Write, name: &str) -> Result<Outcome> {
        self.ensure_needs_no_file()?;
        self.write_to(out, name)?.unless_failed()
    }

    pub fn ensure_needs_no_file(&self) -> Result<()> {
        if self.layout.is_shard {
            return Err(Error::bad_input("--shard writes a file for `merge`; add -o FILE"));
        }
        let flag = match self.settings.restart {
            Restart::Refuse => return Ok(()),
            Restart::Resume => "--resume",
            Restart::Discard => "--restart",
        };
        Err(Error::bad_input(format!(
            "{flag}: a pipe or a device has no checkpoint; give -o a file, or leave the flag out"
        )))
    }
}
