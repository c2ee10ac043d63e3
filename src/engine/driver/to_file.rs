//! Running a job into a file, with checkpoints between its blocks.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use super::running::Running;
use super::{Outcome, Prepared, Settings};
use crate::engine::{Claim, Opened, Store};
use crate::math::interrupt;
use crate::{Error, ErrorKind, Result};

/// Once a run is cancelled, how long to wait for a state that can be saved.
const SETTLING_TIME: Duration = Duration::from_millis(800);

/// Once a run is cancelled, how long a large state may take to write before it is given up.
const SAVING_TIME: Duration = Duration::from_millis(1_300);

impl Prepared {
    pub fn write_file(&self, path: &Path, claim: &Claim) -> Result<Outcome> {
        self.ensure_feasible()?;
        let Settings { notes, cancel, .. } = &self.settings;
        let open = || Store::open(path, claim, &self.layout, self.shards.as_ref());
        let (mut store, running) = match interrupt::watching(cancel.flag(), open)? {
            Opened::Complete(manifest) => {
                notes.tell(format_args!("{} is already complete", path.display()));
                return Ok(Outcome::new(manifest.rows, manifest.verdict()));
            }
            Opened::Fresh(store, warning) => {
                warning.inspect(|warning| notes.warn(warning));
                (store, self.start(None))
            }
            Opened::Resumed(mut store, mut checkpoint, warning) => {
                warning.inspect(|warning| notes.warn(warning));
                let state: &mut dyn Read = &mut checkpoint.state;
                let running = self.start(checkpoint.header.sink.map(|sink| (sink, state)));
                if let Ok(running) = &running {
                    store.holds_work = running.has_work();
                    notes.tell(format_args!("resumed at {}", running.place()));
                }
                (store, running)
            }
        };
        match running.and_then(|running| running.fill(&mut store, claim)) {
            Err(error) if error.kind() != ErrorKind::Cancelled => Err(store.abandon(error)),
            outcome => outcome,
        }
    }
}

impl Running {
    fn fill(mut self, store: &mut Store, claim: &Claim) -> Result<Outcome> {
        let Settings { cancel, checkpoint_every, .. } = self.settings.clone();
        let mut last_save = Instant::now();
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
            is_settling = cancel.is_cancelled() || last_save.elapsed() >= checkpoint_every;
            let can_save = is_settling && self.source.can_save();
            if can_save {
                if cancel.is_cancelled() {
                    self.workers.stop();
                }
                let is_saved = self.save(store)?;
                if cancel.is_cancelled() {
                    return Err(self.stopped(store, is_saved));
                }
                (last_save, is_settling) = (Instant::now(), false);
            } else if cancel.has_waited(SETTLING_TIME) {
                return Err(self.stopped(store, false));
            }
        };
        let mut state = (self.sink.is_shard() && !ending.is_cut_short).then(Vec::new);
        if let Some(state) = &mut state {
            self.source.save(state)?;
        }
        let (rows, verdict) = (self.sink.rows(), ending.verdict);
        cancel.while_saving(|| store.commit(claim, rows, verdict.as_ref(), state.as_deref()))?;
        self.report(true);
        Ok(Outcome::new(rows, verdict))
    }

    fn has_work(&self) -> bool {
        self.sink.rows() > 0 || self.source.progress().done > 0.0 || self.source.awaited().is_some()
    }

    /// Gives `false` if the run was cancelled, and the state is too large to save in time.
    fn save(&self, store: &mut Store) -> Result<bool> {
        let cancel = &self.settings.cancel;
        let is_out_of_time = || cancel.has_waited(SAVING_TIME);
        let save = || store.save(self.sink.state(), &*self.source, &is_out_of_time);
        match cancel.while_saving(save) {
            Err(error) if error.kind() == ErrorKind::Cancelled => return Ok(false),
            saved => saved?,
        }
        store.holds_work = self.has_work();
        Ok(true)
    }

    fn stopped(&self, store: &Store, is_saved: bool) -> Error {
        let kept = match (store.holds_work, is_saved) {
            (true, true) => "the work so far is saved: go on",
            (true, false) => "the last checkpoint stands: go on",
            (false, _) => "there is no checkpoint of any work yet: start again",
        };
        let message = format!("stopped at {}; {kept} with --resume", self.place());
        Error::new(ErrorKind::Cancelled, message)
    }
}
