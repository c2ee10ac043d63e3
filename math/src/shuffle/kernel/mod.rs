//! Following the cycles of a permutation with many walkers at once.

mod calls;
mod cycles;
mod marks;

pub use calls::{Calls, PROBES};
pub use cycles::{CycleCounter, Link};
pub use marks::is_one_cycle_reversed;
