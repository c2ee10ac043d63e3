//! Kernels: shuffle.
