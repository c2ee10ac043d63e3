//! Kernels: elimination.
