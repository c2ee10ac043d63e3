//! Where jobs are cut into shards. All of this is frozen.
//!
//! Shards from different releases and machines must meet exactly, so no number here may change, nor
//! the order of any operation on them. The weights look like the cost models, but share nothing with
//! them. They use `libm` and not the platform's `ln`, whose last bits differ between systems.
//!
//! A new table needs no file here. It takes an [`even_share`], or gives its grid a plain weight.

pub(crate) mod bands;
pub(crate) mod certificate;
pub(crate) mod eliminate;
pub(crate) mod gergonne;
pub(crate) mod grid;
pub(crate) mod groups;
pub(crate) mod growing;
pub(crate) mod profile;
pub(crate) mod shuffle;
pub(crate) mod sizes;
pub(crate) mod steps;
pub(crate) mod survivor;

use std::ops::Range;

use crate::engine::Shard;

/// Part `index` of `count` nearly equal parts of `whole`.
pub(crate) fn even_share(whole: &Range<u64>, index: u64, count: u64) -> Range<u64> {
    let len = u128::from(whole.end - whole.start);
    let boundary = |index| whole.start + (len * u128::from(index) / u128::from(count)) as u64;
    boundary(index)..boundary(index + 1)
}

/// The shard's part of the places `1..=len`: those past the first, up to the second.
pub(crate) fn share_of_places(len: u64, Shard { index, count }: Shard) -> (u64, u64) {
    let Range { start, end } = even_share(&(0..len), index, count);
    (start, if index + 1 == count { u64::MAX } else { end })
}

#[test]
fn nothing_frozen_reads_a_cost_model_or_the_platform() {
    let inexact = "ln ln_1p log log2 log10 exp exp2 exp_m1 powf powi cbrt hypot sin cos tan";
    let calls = inexact.split(' ').flat_map(|name| [format!(".{name}("), format!("f64::{name}(")]);
    let banned = Vec::from_iter(calls.chain(["cost::", "costs::", "Request"].map(str::to_owned)));
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let files = root.join("src/stored/shards").read_dir().unwrap().map(|file| file.unwrap().path());
    for path in files.chain([root.join("math/src/groups/units.rs")]) {
        let source = std::fs::read_to_string(&path).unwrap();
        let code = source.split("#[test]").next().unwrap();
        assert_eq!(banned.iter().find(|word| code.contains(*word)), None, "{}", path.display());
    }
}
