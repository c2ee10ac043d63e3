//! Following the cycles of a permutation with many walkers at once.

mod calls;
mod cycles;
mod marks;

pub(crate) use calls::{Calls, PROBES};
pub(crate) use cycles::{CycleCounter, Link};
pub(crate) use marks::is_one_cycle_reversed;
