//! The one error type of the crate.

use std::io;

/// What went wrong, in the terms that decide what to do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A check failed: a counterexample, or two computations that disagree.
    CheckFailed,
    /// The question is malformed, or the chosen algorithm does not take it.
    BadInput,
    /// The question is sound but cannot be finished: time, memory, disk or device.
    Unfinished,
    /// The caller has cancelled the work.
    Cancelled,
}

impl ErrorKind {
    #[doc(hidden)]
    pub fn exit_code(self) -> u8 {
        match self {
            Self::CheckFailed => 1,
            Self::BadInput => 2,
            Self::Unfinished | Self::Cancelled => 3,
        }
    }
}

/// An error whose message names the cause and what to do about it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// What the system said, if it would not open, read or write a file.
    io: Option<(io::ErrorKind, Option<i32>)>,
    is_for_want_of_rows: bool,
}

/// A result whose error is this crate's [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// The kind of failure.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    #[doc(hidden)]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { kind, message, io: None, is_for_want_of_rows: false }
    }

    #[doc(hidden)]
    pub fn check_failed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::CheckFailed, message)
    }

    #[doc(hidden)]
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    #[doc(hidden)]
    pub fn unfinished(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unfinished, message)
    }

    #[doc(hidden)]
    pub fn cancelled() -> Self {
        Self::new(ErrorKind::Cancelled, "the run was cancelled")
    }

    /// A question that is sound, but for that no circle has its seats, its start or its steps.
    #[doc(hidden)]
    pub fn no_rows(message: impl Into<String>) -> Self {
        Self { is_for_want_of_rows: true, ..Self::bad_input(message) }
    }

    #[doc(hidden)]
    pub fn is_for_want_of_rows(&self) -> bool {
        self.is_for_want_of_rows
    }

    /// Puts `subject` (a flag, a file or a row) before the message.
    #[doc(hidden)]
    pub fn about(self, subject: impl std::fmt::Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }

    #[doc(hidden)]
    pub fn followed_by(self, text: impl std::fmt::Display) -> Self {
        Self { message: format!("{}{text}", self.message), ..self }
    }

    #[doc(hidden)]
    pub fn caused_by(self, cause: &io::Error) -> Self {
        Self { io: Some((cause.kind(), cause.raw_os_error())), ..self }
    }

    #[doc(hidden)]
    pub fn io_cause(&self) -> Option<io::Error> {
        self.io.map(|(kind, code)| code.map_or(kind.into(), io::Error::from_raw_os_error))
    }
}
