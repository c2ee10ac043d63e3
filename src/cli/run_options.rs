//! The options that say how and where a table is made. None of them changes its bytes.

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::flags::Group;
use super::meter::{Meter, say_note};
use super::signals;
use crate::engine::{Format, Machine, Outcome, Settings, files};
use crate::{ErrorKind, Result};

impl Group<Machine> {
    /// Settings for this machine, with every note on stderr.
    pub fn settings(&self) -> Settings {
        Settings { machine: self.0.clone(), ..Settings::new().on_note(say_note) }
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub(super) struct RunOptions {
    #[command(flatten)]
    machine: Group<Machine>,

    /// Write to this file, which appears only when complete, with FILE.manifest.json beside it
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Go on from the checkpoint; start if there is none; do nothing if FILE is complete
    #[arg(long, requires = "output")]
    resume: bool,

    /// Discard an unfinished run of FILE, and start again
    #[arg(long, requires = "output", conflicts_with = "resume")]
    restart: bool,

    #[command(flatten)]
    manner: Manner,
}

/// The options that `resume` has too.
#[derive(clap::Args)]
pub(super) struct Manner {
    /// Replace FILE even if it is not a table that is easily made again
    #[arg(long, requires = "output")]
    overwrite: bool,

    /// The time between checkpoints
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    #[arg(allow_hyphen_values = true, requires = "output")]
    checkpoint_every: Duration,

    /// Show progress on stderr even if it is not a terminal
    #[arg(long)]
    progress: bool,

    /// Say nothing on stderr unless something is wrong
    #[arg(short, long, conflicts_with = "progress")]
    quiet: bool,
}

pub(super) fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("give a number of seconds above 0, such as 60 or 0.5")
}

impl RunOptions {
    pub fn resuming(output: PathBuf, machine: Group<Machine>, manner: Manner) -> Self {
        Self { machine, output: Some(output), resume: true, restart: false, manner }
    }

    fn path(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }

    /// The output, if it is a file that has checkpoints.
    pub fn file(&self) -> Option<&Path> {
        self.path().filter(|path| !files::is_stream(path))
    }

    pub fn settings(&self) -> Settings {
        let settings = Settings { may_overwrite: self.manner.overwrite, ..self.machine.settings() };
        let settings = settings.checkpoint_every(self.manner.checkpoint_every);
        match (self.resume, self.restart) {
            (true, _) => settings.resume(),
            (_, true) => settings.restart(),
            _ => settings,
        }
    }

    /// Writes a table to the file of `-o`, or else to stdout, with signals, progress and notes.
    pub fn write(
        &self,
        format: Format,
        to_file: impl FnOnce(&Path, &Settings) -> Result<Outcome>,
        to_stdout: impl FnOnce(&mut dyn Write, &Settings) -> Result<Outcome>,
    ) -> Result<()> {
        let (meter, is_quiet) = (Meter::default(), self.manner.quiet);
        let shown = meter.clone();
        let mut settings = self.settings().on_note(move |note| {
            if note.is_warning() || !is_quiet {
                shown.aside(|| say_note(note));
            }
        });
        // A bar would wipe out a list, which stays on one line.
        let shares_a_line =
            format == Format::List && self.output.is_none() && io::stdout().is_terminal();
        if !is_quiet && !shares_a_line && (self.manner.progress || io::stderr().is_terminal()) {
            settings = meter.watch(settings);
        }
        signals::listen(settings.cancel.clone(), self.file().is_some());
        let outcome = match self.path() {
            Some(path) => to_file(path, &settings),
            None => to_stdout(&mut meter.stdout(), &settings),
        };
        meter.clear();
        match outcome {
            Ok(outcome) => outcome.verdict().into_iter().for_each(|line| settings.notes.tell(line)),
            // The exit code is the signal's.
            Err(stopped) if stopped.kind() == ErrorKind::Cancelled => {
                self.file().inspect(|_| settings.notes.tell(stopped));
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }
}
