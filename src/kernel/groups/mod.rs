//! Kernels: groups.
