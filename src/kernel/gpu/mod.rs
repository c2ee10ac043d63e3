//! Kernels: gpu.
