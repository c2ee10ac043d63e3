//! What every table command shares: formats, files, checkpoints, shards and checks.

mod damage;
mod files;
mod kills;
mod options;
mod running;
mod shards;
mod stored_formats;
mod tools;
mod verify;
