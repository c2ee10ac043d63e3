//! The device and the methods that a request for `steps`, `least-step` or `check` asks for.

#[cfg(feature = "gpu")]
mod gpu;

#[cfg(feature = "gpu")]
pub(crate) use gpu::{close_gpu, gpu_name};

use std::sync::Arc;

use crate::engine::{Choice, Request};
use crate::math::steps::{Backend, Method, Methods, Processor};
use crate::{Error, Result};

/// `methods` are those of `request`, from [`methods`].
pub(crate) fn backend(request: &Request, methods: Methods) -> Result<Arc<dyn Backend>> {
    if !request.on_gpu {
        return Ok(Arc::new(Processor { methods, threads: request.threads }));
    }
    if let Choice::Named(name) = request.algorithm
        && ![Method::Sweep.name(), Method::Leap.name()].contains(&name)
    {
        return Err(Error::bad_input(format!(
            "--algorithm: the GPU has only sweep and leap; leave out --device gpu to use {name}"
        )));
    }
    #[cfg(feature = "gpu")]
    let backend = gpu::backend(request.level, methods.allowed == [Method::Leap], &request.notes);
    #[cfg(not(feature = "gpu"))]
    let backend = Err(no_gpu_support());
    backend.map_err(|error| error.about("--device gpu"))
}

#[cfg(not(feature = "gpu"))]
fn no_gpu_support() -> Error {
    Error::unfinished(
        "this build has no GPU support; build with `--features gpu`, or use --device cpu",
    )
}

#[cfg(not(feature = "gpu"))]
pub(crate) fn gpu_name() -> Result<String> {
    Err(no_gpu_support())
}

#[cfg(not(feature = "gpu"))]
pub(crate) fn close_gpu() {}

/// What the processor may use for `request`. `is_list` says that the steps are not evenly spaced.
pub(crate) fn methods(request: &Request, is_list: bool) -> Methods {
    let fastest = Methods::fastest(request.level, is_list);
    match request.algorithm {
        Choice::Auto => fastest,
        Choice::Second => fastest.others(),
        Choice::Named(name) => {
            let named = Method::ALL.chunks(1).find(|method| method[0].name() == name);
            Methods { allowed: named.unwrap_or(fastest.allowed), ..fastest }
        }
    }
}
