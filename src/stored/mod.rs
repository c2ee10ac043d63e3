//! All that later releases must read as this one wrote it: checkpoints, manifests and shards, where
//! shards are cut, and the migration of version 1. See docs/internals/formats.md.

mod checkpoint;
mod claim;
pub(crate) mod files;
mod hashing;
mod job;
mod lock;
mod manifest;
mod merge;
mod paths;
pub(crate) mod seal;
pub(crate) mod shards;
mod store;
mod v1;

pub(crate) use claim::{Canonical, Claim, Restart, ensure_open_to_picture};
pub(crate) use hashing::{Hashing, hash_file};
pub(crate) use job::StoredJob;
pub(crate) use manifest::Manifest;
pub(crate) use merge::Shards;
pub(crate) use paths::Paths;
pub(crate) use store::{Opened, Origin, Store};
