//! The time that a search has left, and running a table within it.

use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::{Duration, Instant};

use crate::engine::{Cancel, Settings};
use crate::{Error, ErrorKind, Result};

/// How often the time, and the caller's wish to stop, are looked at during a run.
const PAUSE: Duration = Duration::from_millis(10);

pub(super) struct Clock<'a> {
    began: Instant,
    allowed: Duration,
    settings: &'a Settings,
}

impl<'a> Clock<'a> {
    pub fn start(allowed: Duration, settings: &'a Settings) -> Self {
        Self { began: Instant::now(), allowed, settings }
    }

    /// A clock for this share of the time that is left.
    pub fn share(&self, share: f64) -> Self {
        let left = self.allowed.saturating_sub(self.began.elapsed());
        let part = Duration::try_from_secs_f64(left.as_secs_f64() * share);
        Self::start(part.unwrap_or(left), self.settings)
    }

    pub fn settings(&self) -> &'a Settings {
        self.settings
    }

    pub fn has_run_out(&self) -> bool {
        self.began.elapsed() >= self.allowed || self.settings.cancel.is_cancelled()
    }

    /// Fails if the caller has cancelled the whole search.
    pub fn ensure_wanted(&self) -> Result<()> {
        if self.settings.cancel.is_cancelled() { Err(Error::cancelled()) } else { Ok(()) }
    }

    /// Does `work` with silent settings that are cancelled when the time runs out, which is no error.
    pub fn run(&self, work: impl FnOnce(&Settings) -> Result<()>) -> Result<()> {
        let cancel = &Cancel::new();
        let machine = self.settings.machine.clone();
        let settings = Settings { machine, ..Settings::new().cancel(cancel) };
        let outcome = std::thread::scope(|scope| {
            let (_working, ended) = channel::<()>();
            let watch = move || {
                while ended.recv_timeout(PAUSE) == Err(RecvTimeoutError::Timeout) {
                    if self.has_run_out() {
                        return cancel.cancel();
                    }
                }
            };
            std::thread::Builder::new()
                .spawn_scoped(scope, watch)
                .map_err(|cause| Error::unfinished(format!("cannot start a thread: {cause}")))?;
            work(&settings)
        });
        match outcome {
            Err(error) if error.kind() == ErrorKind::Cancelled => self.ensure_wanted(),
            outcome => outcome,
        }
    }
}
