//! A picture has no manifest, so it ends with its own hash, which shows that nobody has edited it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use super::hashing::{Hashing, hash_bytes};

const MARK: &str = "josephus sha256 ";

pub(crate) const BYTES: usize = MARK.len() + 64;

/// No format needs more than this to close after the seal.
const MOST_BYTES_AFTER: usize = 16;

/// Adds the hash of all that `picture` holds so far.
pub(crate) fn add(picture: &mut Vec<u8>) {
    picture.extend(format!("{MARK}{}", hash_bytes(picture)).bytes());
}

pub(super) fn is_intact(path: &Path) -> bool {
    let check = || -> io::Result<bool> {
        let (mut file, mut end) = (File::open(path)?, Vec::new());
        let start = file.metadata()?.len().saturating_sub((BYTES + MOST_BYTES_AFTER) as u64);
        file.seek(SeekFrom::Start(start))?;
        file.read_to_end(&mut end)?;
        let Some(at) = memchr::memmem::find(&end, MARK.as_bytes()) else { return Ok(false) };
        file.rewind()?;
        let hash = Hashing::of(file.take(start + at as u64))?.hex();
        Ok(end[at + MARK.len()..].starts_with(hash.as_bytes()))
    };
    check().unwrap_or(false)
}
