//! The sweep and the leap on a GPU, through wgpu.
//!
//! A [`DeviceSearch`] finds the hits of some steps. It takes them down the rows as one batch, or as
//! several if their hits outgrow the buffer. A batch is sent a slice of rows at a time, with the
//! next slice queued, while the processor follows a few of its lanes to check it.

mod backend;
mod batch;
mod block;
mod device;
mod goals;
mod leaps;
mod pace;
mod sample;
mod search;
#[cfg(test)]
mod tests;

pub use backend::OnGpu;
pub use device::{AdapterKind, Gpu};
pub use goals::Goals;
pub use search::DeviceSearch;

/// The threads of a workgroup, and the rows whose residues they work out together.
const THREADS: usize = 128;

/// The positions that the shader keeps in each thread, and in a workgroup.
const THREAD_LANES: usize = 16;
const BLOCK_LANES: usize = THREAD_LANES * THREADS;

/// The threads that share a leap. With more, the span of their steps would shorten it.
const TEAM: usize = 32;

/// Where the denominators would have to be smaller, a leap costs more than the sweep of its rows.
const LEAST_ORDER: u64 = 16;

/// The sum of two residues must fit in 32 bits.
const LAST_ROW: u64 = 1 << 31;

/// Beyond this, one chunk's residues would not fit in a dispatch.
const MOST_STEP_BITS: u64 = 4096;
