//! SHA-256 of what passes by.

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::files::read_error;
use crate::Result;

/// Writes through to `inner`, and hashes and counts the bytes.
pub(crate) struct Hashing<W> {
    pub inner: W,
    hasher: Sha256,
    bytes: u64,
}

impl Hashing<io::Sink> {
    /// Hashes all of `input`.
    pub fn of(input: impl Read) -> io::Result<Self> {
        let mut hashing = Self::new(io::sink());
        io::copy(&mut BufReader::with_capacity(1 << 18, input), &mut hashing)?;
        Ok(hashing)
    }

    /// Goes on with the same hash, writing to `inner`.
    pub fn continued<W>(self, inner: W) -> Hashing<W> {
        Hashing { inner, hasher: self.hasher, bytes: self.bytes }
    }
}

impl<W> Hashing<W> {
    pub fn new(inner: W) -> Self {
        Self { inner, hasher: Sha256::new(), bytes: 0 }
    }

    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    pub fn digest(&self) -> [u8; 32] {
        self.hasher.clone().finalize().into()
    }

    pub fn hex(&self) -> String {
        hex(&self.digest())
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

fn hex(digest: &[u8]) -> String {
    digest.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(super) fn hash_bytes(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

pub(crate) fn hash_file(path: &Path) -> Result<String> {
    Ok(File::open(path).and_then(Hashing::of).map_err(|cause| read_error(path, &cause))?.hex())
}
