//! The options that say how and where a table is made. None of them changes its bytes.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::time::Duration;

use super::canonical;
use crate::engine::range::parse_word;
use crate::engine::{Destination, Display, Drive, Format, Restart, Sweep, files, signals};
use crate::math::simd::Level;
use crate::{Error, Result};

const MOST_THREADS: u64 = 4096;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Device {
    Cpu,
    Gpu,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Machine")]
pub(crate) struct MachineOptions {
    /// How many threads compute [default: the cores this process may use]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    pub threads: Option<String>,

    /// Use no vector instructions wider than these
    #[arg(long, value_name = "LEVEL", value_parser = Level::CAPS.map(|(name, _)| name))]
    pub simd: Option<String>,

    /// Where the step searches run
    #[arg(long, value_enum, default_value = "cpu")]
    pub device: Device,
}

impl MachineOptions {
    pub fn threads(&self) -> Result<usize> {
        let Some(text) = &self.threads else {
            return Ok(std::thread::available_parallelism().map_or(1, usize::from));
        };
        match parse_word("--threads", text)? {
            threads @ ..=MOST_THREADS => Ok(threads as usize),
            _ => Err(Error::bad_input(format!(
                "--threads: the most is {MOST_THREADS}; ask for fewer"
            ))),
        }
    }

    pub fn level(&self) -> Level {
        let cap = Level::CAPS.into_iter().find(|(name, _)| self.simd.as_deref() == Some(name));
        cap.map_or_else(Level::best, |(_, bits)| Level::at_most(bits))
    }
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Output")]
pub(crate) struct OutputOptions {
    /// Write to this file, which appears only when complete, with FILE.manifest.json beside it
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Go on from the checkpoint; start if there is none; do nothing if FILE is complete
    #[arg(long, requires = "output")]
    resume: bool,

    /// Discard an unfinished run of FILE, and start again
    #[arg(long, requires = "output", conflicts_with = "resume")]
    restart: bool,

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

pub(crate) fn seconds(text: &str) -> std::result::Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|&seconds: &f64| seconds > 0.0);
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("give a number of seconds above 0, such as 60 or 0.5")
}

impl OutputOptions {
    pub fn destination(&self) -> Destination {
        let restart = match (self.resume, self.restart) {
            (true, _) => Restart::Resume,
            (_, true) => Restart::Discard,
            _ => Restart::Refuse,
        };
        match self.output.clone().filter(|path| path.as_os_str() != "-") {
            None => Destination::Stdout,
            Some(path) if files::is_stream(&path) => Destination::Stream(path),
            Some(path) => {
                let (checkpoint_every, canonical) = (self.checkpoint_every, canonical::restated);
                Destination::File { path, restart, checkpoint_every, canonical }
            }
        }
    }

    /// Writes the table, and turns a verdict of failure into an error.
    pub fn drive(&self, sweep: Sweep) -> Result<()> {
        let destination = self.destination();
        if (self.resume || self.restart) && !matches!(destination, Destination::File { .. }) {
            let flag = if self.resume { "--resume" } else { "--restart" };
            return Err(Error::bad_input(format!(
                "{flag}: a pipe or a device has no checkpoint; give -o a file, or leave the flag out"
            )));
        }
        // A bar would wipe out a list, which stays on one line.
        let shares_a_line = sweep.layout.format == Format::List
            && self.output.is_none()
            && std::io::stdout().is_terminal();
        let display = match (self.quiet, self.progress || std::io::stderr().is_terminal()) {
            (true, _) => Display::Nothing,
            (_, true) if !shares_a_line => Display::Progress,
            _ => Display::Notices,
        };
        signals::listen();
        let verdict = Drive { sweep, display }.to(destination)?;
        let Some(verdict) = verdict else { return Ok(()) };
        if let Some(kind) = verdict.failure {
            return Err(Error::new(kind, verdict.message));
        }
        display.notice(verdict.message);
        Ok(())
    }
}
