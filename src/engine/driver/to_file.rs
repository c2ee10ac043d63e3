//! Running a job into a file, with checkpoints between its blocks.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use super::running::Running;
use super::{Outcome, Prepared, Settings};
use crate::engine::{Canonical, Job, Opened, Store};
use crate::{Error, ErrorKind, Result};

/// Once a run is cancelled, how long to wait for a state that can be saved.
const SETTLING_TIME: Duration = Duration::from_millis(800);

impl Prepared {
    pub fn write_file(&self, path: &Path, job: &Job, canonical: Canonical) -> Result<Outcome> {
        self.ensure_feasible()?;
        let Settings { notes, restart, .. } = &self.settings;
        let (mut store, running) = match Store::open(path, job, *restart, canonical)? {
            Opened::Complete(manifest) => {
                notes.tell(format_args!("{} is already complete", path.display()));
                return Ok(Outcome::new(manifest.rows, manifest.verdict()));
            }
            Opened::Fresh(store) => (store, self.start(None)),
            Opened::Resumed(store, mut checkpoint, warning) => {
                warning.inspect(|warning| notes.warn(warning));
                let state: &mut dyn Read = &mut checkpoint.state;
                let running = self.start(checkpoint.header.sink.map(|sink| (sink, state)));
                if let Ok(running) = &running {
                    notes.tell(format_args!("resumed at {}", running.place()));
                }
                (store, running)
            }
        };
        match running.and_then(|running| running.fill(&mut store)) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(store.abandon(error)),
            outcome => outcome,
        }
    }
}

impl Running {
    fn fill(mut self, store: &mut Store) -> Result<Outcome> {
        let Settings { cancel, checkpoint_every, .. } = self.settings.clone();
        let (mut last_save, mut cancelled_at) = (Instant::now(), None);
        let mut is_settling = false;
        let ending = loop {
            let mut has_write_failed = false;
            let mut write =
                |bytes: &[u8]| store.write(bytes).inspect_err(|_| has_write_failed = true);
            if let Err(error) = self.advance(is_settling, &mut write) {
                let can_go_on = error.kind() == ErrorKind::Unfinished && !has_write_failed;
                if can_go_on && self.source.can_save() && self.source.progress().done > 0.0 {
                    self.save(store)?;
                }
                return Err(error);
            }
            if let Some(ending) = self.ending.take() {
                break ending;
            }
            cancelled_at = cancelled_at.or_else(|| cancel.is_cancelled().then(Instant::now));
            is_settling = cancelled_at.is_some() || last_save.elapsed() >= checkpoint_every;
            let is_saved = is_settling && self.source.can_save();
            if cancelled_at.is_some_and(|since| is_saved || since.elapsed() > SETTLING_TIME) {
                return self.stop(store, is_saved);
            }
            if is_saved {
                self.save(store)?;
                (last_save, is_settling) = (Instant::now(), false);
            }
        };
        let mut state = (self.sink.is_shard() && !ending.is_cut_short).then(Vec::new);
        if let Some(state) = &mut state {
            self.source.save(state)?;
        }
        let (rows, verdict) = (self.sink.rows(), ending.verdict);
        cancel.while_saving(|| store.commit(rows, verdict.as_ref(), state.as_deref()))?;
        self.report(true);
        Ok(Outcome::new(rows, verdict))
    }

    fn save(&self, store: &mut Store) -> Result<()> {
        self.settings.cancel.while_saving(|| store.save(self.sink.state(), &*self.source))
    }

    fn stop(&self, store: &mut Store, can_save: bool) -> Result<Outcome> {
        self.workers.stop();
        if can_save {
            self.save(store)?;
        }
        let kept = if can_save { "the work so far is saved" } else { "the last checkpoint stands" };
        let message = format!("stopped at {}; {kept}: go on with --resume", self.place());
        Err(Error::new(ErrorKind::Cancelled, message))
    }
}
