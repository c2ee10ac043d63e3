//! The device and the methods that a request for `steps`, `least-step` or `check` asks for.

#[cfg(feature = "gpu")]
mod gpu;
mod processor;

#[cfg(feature = "gpu")]
pub(crate) use gpu::{close_gpu, gpu_name};

use std::sync::Arc;

pub(crate) use self::processor::{Processor, TILES_A_THREAD};
use crate::engine::{Choice, Methods, Request, methods};
use crate::math::steps::{Backend, Mixture, Shape, TileMethod};
use crate::{Error, Result};

methods! {
    pub(super) const ALGORITHMS;
    const METHODS: Methods<&[TileMethod], Shape> = for "a search with no --keep, --rule, --lives, --line or --held";

    "naive" => &[TileMethod::Naive], cost "O(n min(n, p)) a step, for each n",
        about "the literal simulation";
    "follow" => &[TileMethod::Follow], cost "O(min(n, p log n)) a step, for each n and seat",
        about "follows the seat from the full circle until it leaves";
    "recurrence" => &[TileMethod::Recurrence], cost "O(n) a step, for all n",
        about "the recurrence, with one division for each cell";
    "jump" => &[TileMethod::Jump], cost "O(min(n, p log n)) a step, for all n",
        about "the recurrence, in one stride from each wrap to the next";
    "reciprocal" => &[TileMethod::Reciprocal], cost "O(n) a step, for all n",
        about "the recurrence on vectors of any steps, dividing in floating point",
        needs "steps and circles below 2^48"
        if |pass| TileMethod::Reciprocal.takes(pass.largest_step, pass.top);
    "sweep" => &[TileMethod::Sweep], cost "O(n) a step, for all n",
        about "the recurrence on vectors of evenly spaced steps, with no division";
    "leap" => &[TileMethod::Leap], cost "O((n p)^(1/3)) a step, for all n",
        about "the sweep, but about (n^2/p)^(1/3) rows at a time wherever that fits";
    "forecast" => &[TileMethod::Forecast], cost "O((n p)^(1/3) + n/p^(1/2)) a step",
        about "the sweep, but drops each step that an early row shows to miss the seat";
}

/// What the processor may use for `request`, whose largest `pass` is given. `is_list` says that the
/// steps are not evenly spaced.
pub(super) fn choose(request: &Request, pass: &Shape, is_list: bool) -> Result<Mixture> {
    let fastest = Mixture::fastest(request.level, is_list);
    let preferred = (fastest.allowed, &[fastest.others().allowed][..]);
    let overlap = |a: &[TileMethod], b: &[TileMethod]| a.iter().any(|method| b.contains(method));
    Ok(Mixture { allowed: METHODS.choose(request.algorithm, pass, preferred, overlap)?, ..fastest })
}

/// The method that does the last rows of `pass`.
pub(super) fn name(request: &Request, methods: Mixture, pass: &Shape) -> &'static str {
    let method = match methods.allowed {
        _ if !request.on_gpu => methods.plan(pass).0,
        &[only] => only,
        _ => TileMethod::Sweep,
    };
    METHODS.entries.iter().find(|entry| entry.code == [method]).map_or("", |entry| entry.name)
}

/// `methods` are those of `request`, from [`choose`].
pub(super) fn backend(request: &Request, methods: Mixture) -> Result<Arc<dyn Backend>> {
    if !request.on_gpu {
        return Ok(Arc::new(Processor { methods, threads: request.threads }));
    }
    if let Choice::Named(name) = request.algorithm
        && !matches!(methods.allowed, [TileMethod::Sweep | TileMethod::Leap])
    {
        return Err(Error::bad_input(format!(
            "--algorithm: the GPU has only sweep and leap; leave out --device gpu to use {name}"
        )));
    }
    #[cfg(feature = "gpu")]
    let backend =
        gpu::backend(request.level, methods.allowed == [TileMethod::Leap], &request.notes);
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
