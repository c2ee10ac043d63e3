//! What every table command shares: formats, files, checkpoints, shards and checks.

#[path = "../common/mod.rs"]
mod common;

mod damage;
mod files;
mod kills;
mod options;
mod running;
mod shards;
mod stored_formats;
mod tools;
mod verify;
