//! Stopping a run from another thread.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::time::{Duration, Instant};

/// Stops the runs that were given it, or a clone of it. It stays cancelled.
///
/// Their workers stop within a second, a run that writes a file saves its work first, and each ends
/// with an error of the kind [`Cancelled`](crate::ErrorKind::Cancelled).
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    flag: Arc<AtomicBool>,
    followers: Mutex<Vec<Weak<AtomicBool>>>,
    saves: AtomicUsize,
    since: OnceLock<Instant>,
}

impl Cancel {
    /// A token that is not cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Asks the runs to stop, and returns at once.
    pub fn cancel(&self) {
        let followers = self.0.followers.lock().unwrap_or_else(PoisonError::into_inner);
        self.0.since.get_or_init(Instant::now);
        self.0.flag.store(true, Ordering::SeqCst);
        followers.iter().filter_map(Weak::upgrade).for_each(|f| f.store(true, Ordering::SeqCst));
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.0.flag.load(Ordering::SeqCst)
    }

    pub(super) fn has_waited(&self, time: Duration) -> bool {
        self.0.since.get().is_some_and(|since| since.elapsed() > time)
    }

    pub(crate) fn flag(&self) -> &Arc<AtomicBool> {
        &self.0.flag
    }

    /// Sets `flag` too, when this is cancelled.
    pub(super) fn pass_on_to(&self, flag: &Arc<AtomicBool>) {
        let mut followers = self.0.followers.lock().unwrap_or_else(PoisonError::into_inner);
        followers.retain(|follower| follower.strong_count() > 0);
        followers.push(Arc::downgrade(flag));
        flag.fetch_or(self.is_cancelled(), Ordering::SeqCst);
    }

    /// Whether a run is writing a checkpoint, so that its process should not be ended yet.
    pub(crate) fn is_saving(&self) -> bool {
        self.0.saves.load(Ordering::SeqCst) > 0
    }

    pub(super) fn while_saving<T>(&self, save: impl FnOnce() -> T) -> T {
        self.0.saves.fetch_add(1, Ordering::SeqCst);
        let saved = save();
        self.0.saves.fetch_sub(1, Ordering::SeqCst);
        saved
    }
}
