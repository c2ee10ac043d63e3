//! The threads that run the tasks of one run.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Barrier};
use std::{io, thread};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

use super::{Cancel, Machine};
use crate::limits::memory;
use crate::limits::system::ulimit_room;
use crate::math::interrupt;
use crate::{Error, Result};

/// A thread's stack of 2 MiB, and room to set itself up.
const THREAD_BYTES: u64 = 4 << 20;

#[derive(Clone)]
pub(crate) struct Workers {
    pub pool: Arc<ThreadPool>,
    is_stopped: Arc<AtomicBool>,
    memory: Option<u64>,
}

impl Workers {
    pub fn new(machine: &Machine) -> Result<Self> {
        let (threads, memory) = (machine.threads()?, machine.memory()?);
        let has_ulimit = ulimit_room().is_some();
        let builder = ThreadPoolBuilder::new().num_threads(threads);
        let pool = builder.spawn_handler(|worker| start(worker, memory, has_ulimit)).build();
        let pool = pool.map_err(|cause| {
            Error::unfinished(format!("cannot start {threads} threads ({cause}); lower --threads"))
        })?;
        Ok(Self { pool: Arc::new(pool), is_stopped: Arc::default(), memory })
    }

    /// Tasks that have not begun never do, and long ones fail at their next look.
    pub(super) fn stop(&self) {
        self.is_stopped.store(true, Ordering::SeqCst);
    }

    pub(super) fn stop_with(&self, cancel: &Cancel) {
        cancel.pass_on_to(&self.is_stopped);
    }

    /// Does `work` on this thread as a worker would: within the run's memory, and so that it notices
    /// when the run is stopped.
    pub(super) fn watching<T>(&self, work: impl FnOnce() -> T) -> T {
        memory::within(self.memory, || interrupt::watching(&self.is_stopped, work))
    }

    /// Tasks begin in the order given.
    pub(super) fn spawn(&self, task: impl FnOnce() + Send + 'static) {
        let is_stopped = self.is_stopped.clone();
        self.pool.spawn_fifo(move || interrupt::watching(&is_stopped, task));
    }
}

/// A thread that gets its stack, but no memory to set itself up, aborts the process. So under
/// `ulimit` they start one at a time, each with room to spare.
fn start(worker: ThreadBuilder, memory: Option<u64>, has_ulimit: bool) -> io::Result<()> {
    let run = move || memory::within(memory, || worker.run());
    if !has_ulimit {
        return thread::Builder::new().spawn(run).map(drop);
    }
    if ulimit_room().is_some_and(|room| room < THREAD_BYTES) {
        return Err(io::Error::other("`ulimit` leaves no memory for their stacks"));
    }
    let begun = Arc::new(Barrier::new(2));
    let has_begun = begun.clone();
    thread::Builder::new().spawn(move || {
        has_begun.wait();
        run();
    })?;
    begun.wait();
    Ok(())
}
