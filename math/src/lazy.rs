//! A global that is made on first use, and is safe across `fork`.

use std::ops::Deref;

use once_cell::race::OnceBox;

/// Like `LazyLock`, but no thread waits for another: each that finds no value makes one, and the
/// first is kept. The child of a `fork` would wait for ever, as it has only the thread that forked.
pub struct Lazy<T> {
    value: OnceBox<T>,
    make: fn() -> T,
}

impl<T> Lazy<T> {
    pub const fn new(make: fn() -> T) -> Self {
        Self { value: OnceBox::new(), make }
    }
}

impl<T> Deref for Lazy<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.value.get_or_init(|| Box::new((self.make)()))
    }
}
