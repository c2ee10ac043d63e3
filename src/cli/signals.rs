//! SIGINT and SIGTERM: cancel the run, and see that the process ends in time.

use std::sync::atomic::{AtomicU8, Ordering};

use crate::engine::Cancel;

static EXIT_CODE: AtomicU8 = AtomicU8::new(0);

/// The exit code for the signal received, if there was one.
pub(super) fn received() -> Option<u8> {
    Some(EXIT_CODE.load(Ordering::SeqCst)).filter(|&code| code != 0)
}

/// Starts to listen. If that fails, a signal kills the process, and the last checkpoint stands.
///
/// A save runs to its end, however long the disk takes, unless a second signal comes.
#[cfg(unix)]
pub(super) fn listen(cancel: Cancel, has_work_to_save: bool) {
    use std::time::{Duration, Instant};

    use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

    // Once SIGXFSZ is caught, a write past `ulimit -f` is an error like a full disk.
    let Ok(mut signals) = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGXFSZ]) else {
        return;
    };
    let watch = move || {
        let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) else { return };
        EXIT_CODE.store(128 + signal as u8, Ordering::SeqCst);
        cancel.cancel();
        // The driver may be stuck behind a full pipe, or in one long step.
        let grace = Duration::from_millis(if has_work_to_save { 1_700 } else { 150 });
        let since = Instant::now();
        while since.elapsed() < grace || cancel.is_saving() {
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
pub(super) fn listen(_: Cancel, _: bool) {}
