//! How a table is run. Nothing here changes its rows.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use super::{Cancel, Progress};
use crate::engine::range::parse_word;
use crate::engine::{Flag, Integer, NamedRow, Restart, Size, choices, flags};
use crate::limits::memory;
use crate::math::simd::Level;
use crate::text::excerpt;
use crate::{Error, Result};

const MOST_THREADS: u64 = 4096;

choices! {
    /// A set of vector instructions.
    pub enum Simd {
        /// No vector instructions.
        None = "none",
        /// The 128-bit vectors of Arm.
        Neon = "neon",
        /// The 256-bit vectors of x86.
        Avx2 = "avx2",
        /// The 512-bit vectors of x86.
        Avx512 = "avx512",
    }
}

choices! {
    /// What the step searches run on.
    pub enum Device {
        /// The processor.
        Cpu = "cpu",
        /// A GPU. It needs the feature `gpu`.
        Gpu = "gpu",
    }
}

flags! {
    struct Machine with machine_setters {
        /// How many threads compute [default: the cores this process may use]
        threads: Option<Integer> = Flag::new("--threads", "N").under("Machine"),
        /// The most memory that a job may use, such as 500M or 8G [default: what the machine reports]
        memory: Option<Size> = Flag::new("--memory", "SIZE"),
        /// Use no vector instructions wider than these
        simd: Option<Simd> = Flag::new("--simd", "LEVEL"),
        /// Where the step searches run
        device: Option<Device> = Flag::new("--device", "DEVICE").default("cpu"),
    }
}

Machine!(Settings[machine]);

impl Machine {
    pub fn threads(&self) -> Result<usize> {
        let Some(threads) = &self.threads else {
            return Ok(std::thread::available_parallelism().map_or(1, usize::from));
        };
        match parse_word("--threads", threads.text())? {
            threads @ ..=MOST_THREADS => Ok(threads as usize),
            _ => Err(Error::bad_input(format!(
                "--threads: the most is {MOST_THREADS}; ask for fewer"
            ))),
        }
    }

    /// In bytes, if a limit is given.
    pub fn memory(&self) -> Result<Option<u64>> {
        let Some(size) = &self.memory else { return Ok(None) };
        match parse_size::Config::new().with_binary().parse_size(size.text().trim()) {
            Ok(bytes @ 1..) => Ok(Some(bytes)),
            _ => Err(Error::bad_input(format!(
                "--memory: `{}` is not an amount of memory; write one such as 500M or 8G",
                excerpt(size.text())
            ))),
        }
    }

    /// Does `work` on this thread, under the limit on memory.
    pub fn within_memory<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        memory::within(self.memory()?, work)
    }

    pub fn level(&self) -> Level {
        let is_cap = |name| self.simd.is_some_and(|simd| simd.name() == name);
        let cap = Level::CAPS.into_iter().find(|&(name, _)| is_cap(name));
        cap.map_or_else(Level::best, |(_, bits)| Level::at_most(bits))
    }

    pub fn device(&self) -> Device {
        self.device.unwrap_or(Device::Cpu)
    }
}

type Callback<T> = Option<Arc<dyn Fn(&T) + Send + Sync>>;

/// How a table is run: on what, who hears of it, and what becomes of an earlier run's files.
///
/// A run prints nothing and owns nothing global, so any number of them can share a process.
///
/// ```
/// use josephus::tables::{Cancel, Settings};
/// let cancel = Cancel::new();
/// let settings = Settings::new()
///     .threads(2)
///     .cancel(&cancel)
///     .on_progress(|status| eprintln!("{} rows", status.rows()));
/// ```
#[derive(Clone)]
pub struct Settings {
    pub(crate) machine: Machine,
    pub(crate) cancel: Cancel,
    pub(crate) restart: Restart,
    pub(crate) may_overwrite: bool,
    pub(crate) checkpoint_every: Duration,
    /// Use the algorithm that would check the one that the table names.
    pub(crate) wants_second_opinion: bool,
    pub(crate) notes: Notes,
    pub(crate) on_progress: Callback<Status>,
    /// Told the row on which `--assert` ends the table. It is empty if a shard found it.
    pub(crate) on_counterexample: Callback<NamedRow>,
}

impl Settings {
    /// Every core, no callbacks, and a checkpoint each minute where there is a file.
    pub fn new() -> Self {
        Self {
            machine: Machine::default(),
            cancel: Cancel::new(),
            restart: Restart::Refuse,
            may_overwrite: false,
            checkpoint_every: Duration::from_secs(60),
            wants_second_opinion: false,
            notes: Notes::default(),
            on_progress: None,
            on_counterexample: None,
        }
    }

    /// Stop when `cancel` is cancelled.
    pub fn cancel(self, cancel: &Cancel) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Call `report` at the start, about twenty times a second, and at the end, on the thread that
    /// reads or writes the table.
    pub fn on_progress(self, report: impl Fn(&Status) + Send + Sync + 'static) -> Self {
        Self { on_progress: Some(Arc::new(report)), ..self }
    }

    /// Call `tell` with each remark that the command line would put on its standard error.
    pub fn on_note(self, tell: impl Fn(&Note) + Send + Sync + 'static) -> Self {
        Self { notes: Notes(Some(Arc::new(tell))), ..self }
    }

    /// Go on from the file's checkpoint, start if there is none, and do nothing if it is complete.
    pub fn resume(self) -> Self {
        Self { restart: Restart::Resume, ..self }
    }

    /// Discard an unfinished run of the file, and start again.
    pub fn restart(self) -> Self {
        Self { restart: Restart::Discard, ..self }
    }

    /// Replace the file, whatever it holds. Without this, only a file that is empty or is easily
    /// made again is replaced.
    pub fn overwrite(self) -> Self {
        Self { may_overwrite: true, ..self }
    }

    /// The time between checkpoints.
    pub fn checkpoint_every(self, checkpoint_every: Duration) -> Self {
        Self { checkpoint_every, ..self }
    }
}

impl Default for Settings {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Settings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut fields = out.debug_struct("Settings");
        fields.field("machine", &self.machine).field("restart", &self.restart);
        fields.field("may_overwrite", &self.may_overwrite);
        fields.field("checkpoint_every", &self.checkpoint_every).finish_non_exhaustive()
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Status {
    pub(crate) progress: Progress,
    pub(crate) awaited: Option<super::Awaited>,
    pub(crate) rows: u64,
    pub(crate) is_finished: bool,
}

impl Status {
    /// The share of the work that is done, from 0 to 1, if the job has an end. It is an estimate.
    pub fn fraction(&self) -> Option<f64> {
        if self.is_finished { Some(1.0) } else { self.progress.fraction() }
    }

    /// The rows given so far.
    pub fn rows(&self) -> u64 {
        self.rows
    }

    /// What holds up the table, such as "card 3464 at stage 1000000", in one that says so.
    pub fn awaited(&self) -> Option<String> {
        self.awaited.map(|awaited| awaited.to_string())
    }

    /// Whether the table has ended.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }
}

/// A remark on a run, for a person to read, such as where it resumed.
#[derive(Clone, Debug)]
pub struct Note {
    message: String,
    is_warning: bool,
}

impl Note {
    /// Whether something may be wrong, so that even a quiet program should pass it on.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }
}

impl fmt::Display for Note {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.message)
    }
}

/// Where a run's notes go.
#[derive(Clone, Default)]
pub(crate) struct Notes(Callback<Note>);

impl Notes {
    pub fn tell(&self, message: impl fmt::Display) {
        self.send(&message, false);
    }

    pub fn warn(&self, message: impl fmt::Display) {
        self.send(&message, true);
    }

    fn send(&self, message: &dyn fmt::Display, is_warning: bool) {
        if let Some(callback) = &self.0 {
            callback(&Note { message: message.to_string(), is_warning });
        }
    }
}
