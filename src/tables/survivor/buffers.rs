//! Reusing the buffers of answers, since fresh pages from the system are slow to fill.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The allocator keeps smaller buffers by itself.
const SMALLEST: usize = 1 << 12;

pub(super) struct Buffers {
    spare: Mutex<Vec<Vec<u64>>>,
    most_words: usize,
}

impl Buffers {
    pub fn new(most_words: usize) -> Self {
        Self { spare: Mutex::default(), most_words }
    }

    /// An empty buffer with room for `len` words, and for no more than twice that.
    pub fn take(&self, len: usize) -> Vec<u64> {
        let spare = if len < SMALLEST { None } else { self.lock().pop() };
        let fitting = spare.filter(|buffer| (len..=2 * len).contains(&buffer.capacity()));
        fitting.unwrap_or_else(|| Vec::with_capacity(len + len / 8))
    }

    pub fn give_back(&self, mut buffer: Vec<u64>) {
        if buffer.capacity() < SMALLEST {
            return;
        }
        let mut spare = self.lock();
        if spare.iter().map(Vec::capacity).sum::<usize>() < self.most_words {
            buffer.clear();
            spare.push(buffer);
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Vec<u64>>> {
        self.spare.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
