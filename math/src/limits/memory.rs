//! Refusing what would not fit in memory.
//!
//! A run's own limit, from `--memory`, belongs to each thread that works for it, so that two runs in
//! one process can have different ones.

use std::cell::Cell;

use super::system;
use crate::text::size;
use crate::{Error, Result};

/// Asking the system takes longer than a small job does.
const ALWAYS_FITS_BYTES: f64 = (32 << 20) as f64;

thread_local! {
    static LIMIT: Cell<Option<u64>> = const { Cell::new(None) };
    static IS_PROBING: Cell<bool> = const { Cell::new(false) };
}

/// Runs `work` on this thread, where `limit`, if any, takes the place of what the system reports.
pub fn within<T>(limit: Option<u64>, work: impl FnOnce() -> T) -> T {
    struct Restore(Option<u64>);
    impl Drop for Restore {
        fn drop(&mut self) {
            LIMIT.set(self.0);
        }
    }
    let _outer = Restore(LIMIT.replace(limit));
    work()
}

/// Fails, with the size needed, unless this run can have `bytes` more memory for `what`.
pub fn ensure_memory(bytes: f64, what: &str) -> Result<()> {
    shortfall(bytes).map_or(Ok(()), |shortfall| {
        let needed = size(bytes);
        Err(Error::unfinished(format!("{what} needs about {needed} of memory, and {shortfall}")))
    })
}

fn shortfall(bytes: f64) -> Option<String> {
    let limit = LIMIT.get().map(|limit| limit as f64);
    if let Some(limit) = limit.filter(|&limit| bytes > limit) {
        return Some(format!("--memory allows {}; ask for less, or raise that", size(limit)));
    }
    if bytes <= ALWAYS_FITS_BYTES {
        return None;
    }
    let reported = if limit.is_none() { system::room() } else { None };
    match reported.filter(|room| bytes > room.bytes as f64) {
        Some(room) => Some(format!("{} {}", size(room.bytes as f64), room.bound.remark())),
        None => (!can_reserve(bytes as usize)).then(|| {
            "this process may not have that much; ask for less, or use a larger machine".to_owned()
        }),
    }
}

/// Reserving touches no page, and meets the limits that the system does not report.
///
/// Any `try_reserve` must go through here, or its failure ends the command.
fn can_reserve(bytes: usize) -> bool {
    let mut probe = Vec::<u8>::new();
    IS_PROBING.set(true);
    let is_reserved = probe.try_reserve_exact(bytes).is_ok();
    // An allocation that nothing sees may be optimised away, as if it had succeeded.
    std::hint::black_box(&probe);
    IS_PROBING.set(false);
    is_reserved
}

/// Whether this thread is ready for its allocation to fail. It allocates nothing.
pub fn is_probing() -> bool {
    IS_PROBING.get()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_limit_holds_for_its_own_work_on_its_own_thread() {
        let fits = || ensure_memory(2048.0, "the deck");
        within(Some(1024), || {
            let error = fits().unwrap_err().to_string();
            assert!(error.contains("2.0 KiB of memory, and --memory allows 1.0 KiB"), "{error}");
            assert!(std::thread::spawn(fits).join().unwrap().is_ok());
            assert!(within(Some(2048), fits).is_ok());
            assert!(fits().is_err());
        });
        assert!(fits().is_ok());
    }
}
