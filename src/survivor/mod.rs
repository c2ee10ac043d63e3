//! survivor.
