//! shuffle.
