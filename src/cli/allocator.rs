//! Exit code 3, in place of an abort, when memory runs out.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::{self, Write};

use crate::ErrorKind;
use crate::limits::memory::is_probing;

/// The system's allocator, but a failure ends the process with a message. Only the binary installs
/// it: a program that uses the library keeps its own.
pub struct ExitingAllocator;

// SAFETY: every call goes to `System` unchanged, and so does its result. Nothing here unwinds or
// allocates.
unsafe impl GlobalAlloc for ExitingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc(layout) }, layout.size())
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        checked(unsafe { System.alloc_zeroed(layout) }, layout.size())
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        checked(unsafe { System.realloc(block, layout, bytes) }, bytes)
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract, and `block` came from `System`.
        unsafe { System.dealloc(block, layout) }
    }
}

#[inline]
fn checked(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        exit_unless_probing(bytes);
    }
    block
}

/// Saving needs memory, so the files are left as a kill would leave them, which they withstand.
#[cold]
fn exit_unless_probing(bytes: usize) {
    if is_probing() {
        return;
    }
    // The lock is kept, so that no other thread says the same.
    let mut stderr = io::stderr().lock();
    let _ = writeln!(
        stderr,
        "josephus: out of memory, on asking for {bytes} bytes; ask for less, lower --threads, or \
         allow more memory. With -o, the last checkpoint stands: go on with --resume"
    );
    signal_hook::low_level::exit(ErrorKind::Unfinished.exit_code().into());
}
