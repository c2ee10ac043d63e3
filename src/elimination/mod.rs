//! elimination.
