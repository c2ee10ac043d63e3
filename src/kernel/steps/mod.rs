//! Kernels: steps.
