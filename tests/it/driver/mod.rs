//! What every table command shares: formats, files, checkpoints, shards and checks.

mod damage;
mod files;
mod kills;
#[cfg(target_os = "linux")]
mod memory;
mod options;
mod others_files;
mod replacing;
pub mod running;
mod shards;
mod stopping;
mod stored_formats;
mod tools;
mod verify;
mod version_1;
