//! Leaving a long computation when its answer is no longer wanted.
//!
//! The flag belongs to the thread, so that it need not be passed through every function between
//! the one that runs a task and the loop that takes the time.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, Result};

thread_local! {
    static FLAG: RefCell<Option<Arc<AtomicBool>>> = const { RefCell::new(None) };
}

/// Runs `work` on this thread, where [`check`] fails once `flag` is set.
pub fn watching<T>(flag: &Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<Arc<AtomicBool>>);
    impl Drop for Restore {
        fn drop(&mut self) {
            FLAG.set(self.0.take());
        }
    }
    let _outer = Restore(FLAG.replace(Some(flag.clone())));
    work()
}

/// Runs to its end `work` that can fail only by [`check`], for a function that cannot report that.
pub(crate) fn ignoring<T>(work: impl FnOnce() -> Result<T>) -> T {
    watching(&Arc::default(), work).expect("nothing can set the flag")
}

/// Fails if the work of this thread is cancelled. A loop that can run for longer than a tenth of a
/// second calls it every few milliseconds; a call takes about a nanosecond.
#[inline]
pub fn check() -> Result<()> {
    match FLAG.with_borrow(|flag| flag.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))) {
        true => Err(Error::cancelled()),
        false => Ok(()),
    }
}
