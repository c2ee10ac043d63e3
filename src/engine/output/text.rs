//! A buffer that can be written past its end without being cleared first.

/// Bytes, followed by room that keeps its old contents, so that reuse costs nothing.
#[derive(Debug, Default)]
pub(crate) struct Text {
    bytes: Vec<u8>,
    len: usize,
}

impl Text {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// At least `size` bytes after the end. `keep` makes those written part of the text.
    #[inline]
    pub(super) fn room(&mut self, size: usize) -> &mut [u8] {
        if self.bytes.len() < self.len + size {
            self.bytes.resize(self.len + size, 0);
        }
        &mut self.bytes[self.len..]
    }

    #[inline]
    pub(super) fn keep(&mut self, written: usize) {
        self.len += written;
    }

    #[inline]
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.room(bytes.len())[..bytes.len()].copy_from_slice(bytes);
        self.keep(bytes.len());
    }

    #[inline]
    pub(super) fn push_word(&mut self, word: u64) {
        let written = super::digits::write(word, self.room(super::digits::ROOM));
        self.keep(written);
    }
}

impl From<Vec<u8>> for Text {
    fn from(bytes: Vec<u8>) -> Self {
        Self { len: bytes.len(), bytes }
    }
}
