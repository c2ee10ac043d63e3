//! The numbered lines of a text file, in bounded memory.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use super::source::{self, Source};
use crate::{Error, Result};

/// Holds the pile of a shuffle of eight million cards.
pub(super) const LONGEST_LINE: usize = 64 << 20;

const LATEX: &str = "this is a LaTeX table, which is not read back; write it as CSV or Markdown (`verify` can compare it with its manifest or --job, without --sample)";

/// A file's lines, whether they end in LF, CRLF or CR.
pub(crate) struct Lines {
    name: String,
    source: BufReader<Source>,
    text: String,
    number: u64,
    follows_cr: bool,
    has_text: bool,
    unread: VecDeque<(u64, String)>,
}

impl Lines {
    /// Opens `path`, or standard input for `-`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::new(Self::name_of(path), Self::source_of(path)?)
    }

    /// What messages call the file that `open` reads.
    pub fn name_of(path: &Path) -> String {
        if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
    }

    /// The bytes that `open` reads.
    pub fn source_of(path: &Path) -> Result<Source> {
        if path == Path::new("-") {
            return Ok(Box::new(io::stdin()));
        }
        let file = File::open(path).map_err(|error| {
            Error::bad_input(format!("cannot open {}: {error}", path.display())).caused_by(&error)
        })?;
        Ok(Box::new(file))
    }

    pub fn new(name: impl Display, source: Source) -> Result<Self> {
        let source = source::decode(source)
            .map_err(|error| Error::bad_input(error.to_string()).about(&name))?;
        Ok(Self {
            name: name.to_string(),
            source: BufReader::with_capacity(1 << 16, source),
            text: String::new(),
            number: 0,
            follows_cr: false,
            has_text: false,
            unread: VecDeque::new(),
        })
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The current line, without its end.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The current line's number, from 1, as an editor shows it.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// `error`, said of the current line.
    pub fn locate(&self, error: Error) -> Error {
        error.about(format_args!("{}, line {}", self.name, self.number))
    }

    /// Moves to the next line, if there is one. Fails on a file that is empty or is not text.
    pub fn advance(&mut self) -> Result<bool> {
        if let Some(line) = self.unread.pop_front() {
            (self.number, self.text) = line;
            return Ok(true);
        }
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        bytes.clear();
        if !self.read_line(&mut bytes)? {
            if !self.has_text {
                return Err(self.refuse("the file is empty; check the command that made it"));
            }
            return Ok(false);
        }
        // Text that is not UTF-8 comes from a Windows code page, and the digits are the same in all.
        self.text = String::from_utf8(bytes).unwrap_or_else(|error| {
            encoding_rs::WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned()
        });
        if self.text.starts_with('\u{FEFF}') {
            // Files joined by `cat` keep their marks.
            self.text.remove(0);
        }
        if !self.has_text && !self.text.trim().is_empty() {
            self.has_text = true;
            if self.text.trim_start().starts_with("\\begin{tabular}") {
                return Err(self.refuse(LATEX));
            }
        }
        Ok(true)
    }

    /// Gives back `lines`, which must be the last ones read.
    pub(super) fn unread(&mut self, lines: impl IntoIterator<Item = (u64, String)>) {
        self.unread = lines.into_iter().collect();
    }

    fn read_line(&mut self, line: &mut Vec<u8>) -> Result<bool> {
        loop {
            let chunk = match self.source.fill_buf() {
                Ok(chunk) => chunk,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(self.refuse(error)),
            };
            if chunk.is_empty() {
                self.number += u64::from(!line.is_empty());
                return Ok(!line.is_empty());
            }
            if std::mem::take(&mut self.follows_cr) && chunk[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = memchr::memchr3(b'\n', b'\r', 0, chunk);
            let (len, ending) = (end.unwrap_or(chunk.len()), end.map(|at| chunk[at]));
            if ending == Some(0) || line.len() + len > LONGEST_LINE {
                self.number += 1;
                return Err(self.locate(if ending == Some(0) { zero_byte() } else { too_long() }));
            }
            line.extend_from_slice(&chunk[..len]);
            self.source.consume(len + usize::from(end.is_some()));
            if end.is_some() {
                self.follows_cr = ending == Some(b'\r');
                self.number += 1;
                return Ok(true);
            }
        }
    }

    fn refuse(&self, reason: impl Display) -> Error {
        Error::bad_input(reason.to_string()).about(&self.name)
    }
}

/// Whether `path` is standard input, a pipe or a device.
pub(crate) fn is_read_once(path: &str) -> bool {
    path == "-" || crate::engine::files::is_stream(path.as_ref())
}

fn zero_byte() -> Error {
    Error::bad_input(
        "a zero byte shows a binary file, such as a workbook, or UTF-16 with no byte-order mark; \
         save the file as UTF-8 text",
    )
}

pub(super) fn too_long() -> Error {
    Error::bad_input(format!(
        "the line is longer than the limit of {} MiB; leave out the long column, or check that \
         the file has line ends",
        LONGEST_LINE >> 20
    ))
}
