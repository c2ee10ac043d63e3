//! Ctrl-C, SIGTERM and SIGHUP: cancel the run, and see that the process ends in time.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use crate::engine::Cancel;

/// Windows has no way to wait for a signal, so the flags are looked at this often.
const PAUSE: Duration = Duration::from_millis(20);

/// After a long save, the time that the driver has to let go of its files and say what is kept.
const LAST_WORDS: Duration = Duration::from_millis(500);

/// The number of the latest signal, or 0.
static RECEIVED: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

fn received() -> Option<c_int> {
    Some(RECEIVED.load(Ordering::SeqCst) as c_int).filter(|&signal| signal != 0)
}

/// Ends the process if a signal has come, so that a shell shows 128 plus its number.
pub(super) fn end_if_received() {
    let Some(signal) = received() else { return };
    // A shell leaves a loop only if its command died of the signal; it takes a mere exit code to
    // mean that Ctrl-C was dealt with. The first process of a container cannot die so.
    if cfg!(unix) && signal != SIGTERM && std::process::id() != 1 {
        let _ = low_level::emulate_default_handler(signal);
    }
    low_level::exit(128 + signal);
}

/// Starts to listen. If that fails, a signal kills the process, and the last checkpoint stands.
///
/// The process waits for a save, however long the disk takes, unless Ctrl-C comes again.
pub(super) fn listen(cancel: Cancel, has_work_to_save: bool) {
    // The driver may be stuck behind a full pipe, or in one long step.
    let grace = Duration::from_millis(if has_work_to_save { 1_700 } else { 150 });
    let has_ctrl_c = Arc::new(AtomicBool::new(false));
    let seen = has_ctrl_c.clone();
    if std::thread::Builder::new().spawn(move || watch(&cancel, grace, &seen)).is_err() {
        return;
    }
    for signal in stopping_signals() {
        let _ = flag::register_usize(signal, RECEIVED.clone(), signal as usize);
    }
    let _ = flag::register(SIGINT, has_ctrl_c);
    // Once SIGXFSZ is caught, a write past `ulimit -f` is an error like a full disk.
    #[cfg(unix)]
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}

fn watch(cancel: &Cancel, grace: Duration, has_ctrl_c: &AtomicBool) {
    while received().is_none() {
        std::thread::sleep(PAUSE);
    }
    cancel.cancel();
    let since = Instant::now();
    let mut deadline = since + grace;
    while Instant::now() < deadline || cancel.is_saving() {
        std::thread::sleep(PAUSE);
        if cancel.is_saving() {
            deadline = deadline.max(Instant::now() + LAST_WORDS);
        }
        // `timeout` and schedulers send the same signal twice in a row.
        if has_ctrl_c.swap(false, Ordering::SeqCst) && since.elapsed() > grace {
            break;
        }
    }
    end_if_received();
}

#[cfg(unix)]
fn stopping_signals() -> impl Iterator<Item = c_int> {
    // Under `nohup` a run must outlive its terminal.
    let hangup = Some(signal_hook::consts::SIGHUP).filter(|&signal| !is_ignored(signal));
    [SIGINT, SIGTERM].into_iter().chain(hangup)
}

#[cfg(windows)]
fn stopping_signals() -> impl Iterator<Item = c_int> {
    [SIGINT, SIGTERM, signal_hook::consts::SIGBREAK].into_iter()
}

#[cfg(unix)]
#[allow(unsafe_code)]
fn is_ignored(signal: c_int) -> bool {
    // SAFETY: all zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
