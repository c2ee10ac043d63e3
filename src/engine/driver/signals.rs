//! SIGINT and SIGTERM: ask the driver to save, and see that the process ends in time.

use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};

static EXIT_CODE: AtomicU8 = AtomicU8::new(0);
static HAS_WORK_TO_SAVE: AtomicBool = AtomicBool::new(false);
static IS_SAVING: AtomicBool = AtomicBool::new(false);

/// The exit code for the signal received, if there was one.
pub(crate) fn received() -> Option<u8> {
    Some(EXIT_CODE.load(Ordering::SeqCst)).filter(|&code| code != 0)
}

pub(super) fn allow_time_to_save() {
    HAS_WORK_TO_SAVE.store(true, Ordering::SeqCst);
}

/// Runs `save` to its end, however long the disk takes, unless a second signal comes.
pub(super) fn while_saving<T>(save: impl FnOnce() -> T) -> T {
    IS_SAVING.store(true, Ordering::SeqCst);
    let saved = save();
    IS_SAVING.store(false, Ordering::SeqCst);
    saved
}

/// Starts to listen. If that fails, a signal kills the process, and the last checkpoint stands.
#[cfg(unix)]
pub(crate) fn listen() {
    use std::time::{Duration, Instant};

    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // Once SIGXFSZ is caught, a write past `ulimit -f` is an error like a full disk.
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else {
        return;
    };
    let watch = move || {
        let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) else { return };
        EXIT_CODE.store(128 + signal as u8, Ordering::SeqCst);
        // The driver may be stuck behind a full pipe, or in one long step.
        let has_work = HAS_WORK_TO_SAVE.load(Ordering::SeqCst);
        let grace = Duration::from_millis(if has_work { 1_700 } else { 150 });
        let since = Instant::now();
        while since.elapsed() < grace || IS_SAVING.load(Ordering::SeqCst) {
            std::thread::sleep(Duration::from_millis(10));
            // `timeout` and schedulers send the same signal twice in a row.
            if signals.pending().any(|signal| signal == SIGINT) && since.elapsed() > grace {
                break;
            }
        }
        signal_hook::low_level::exit(128 + signal);
    };
    let _ = std::thread::Builder::new().spawn(watch);
}

#[cfg(not(unix))]
pub(crate) fn listen() {}
