//! The driver: threads, order, progress, checkpoints and shards, for any [`Question`].

mod checkpoint;
mod destination;
mod double_check;
mod drive;
pub(crate) mod files;
mod hashing;
mod job;
mod manifest;
mod merge;
mod meter;
mod question;
mod request;
mod scheduler;
pub(crate) mod signals;
mod source;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use destination::{Destination, Wants, has_reader_left};
pub(crate) use double_check::double_checked;
pub(crate) use drive::{Drive, Pull, Sweep};
pub(crate) use hashing::{hash_file, hash_stream};
pub(crate) use job::Job;
pub(crate) use manifest::Manifest;
pub(crate) use merge::Shards;
pub(crate) use meter::Display;
pub(crate) use question::{Estimate, Progress, Question, Verdict};
pub(crate) use request::{Algorithm, Choice, Request, Shard};
pub(crate) use scheduler::erased;
pub(crate) use source::{AnyQuestion, Workers};
pub(crate) use store::Restart;
