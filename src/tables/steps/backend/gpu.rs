//! Tiles on a GPU.

use std::sync::Arc;

use crate::Result;
use crate::engine::Notes;
use crate::math::simd::Level;
use crate::math::steps::Backend;
use crate::math::steps::gpu::{AdapterKind, Gpu, OnGpu};

/// The adapter that `--device gpu` uses, or why there is none.
pub(crate) fn gpu_name() -> Result<String> {
    Ok(Gpu::shared()?.name.clone())
}

/// To be called before the process ends.
pub(crate) fn close_gpu() {
    Gpu::close_shared();
}

/// `level` is for the processor's samples.
pub(super) fn backend(level: Level, may_leap: bool, notes: &Notes) -> Result<Arc<dyn Backend>> {
    let gpu = Gpu::shared()?;
    if gpu.kind == AdapterKind::Software {
        notes.warn(format_args!(
            "josephus: {} is not a GPU: it runs on the processor, far slower than --device cpu",
            gpu.name
        ));
    }
    Ok(Arc::new(OnGpu::new(gpu, level, may_leap)))
}
