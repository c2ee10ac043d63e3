//! Groups as lines of text, in shards and checkpoints. A stored format: see docs/internals/formats.md.

use std::fmt::Write as _;
use std::io::{Read, Write};

use num_traits::{One, Signed};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::Groups;
use super::quotient::Quotient;
use super::sum::Sum;
use super::totals::Totals;
use crate::engine::driver::source::{decode, encode};
use crate::engine::input::decimal;
use crate::engine::{Column, Value};
use crate::text::excerpt;
use crate::{Error, Result};

const FORMAT_VERSION: u64 = 2;

pub(crate) const SHARD_HEADER: &str = "josephus summary 2\n";

/// Gives a shard of version 1, whose lines are valid in version 2, today's header. Says if it was one.
pub(crate) fn upgrade_header(shard: &mut [u8]) -> bool {
    let is_old = shard.starts_with(b"josephus summary 1\n");
    if is_old {
        shard[..SHARD_HEADER.len()].copy_from_slice(SHARD_HEADER.as_bytes());
    }
    is_old
}

/// A checkpoint holds the lines in pieces of this many, so that they are never all in memory.
const LINES_A_PIECE: usize = 4096;

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(rename = "summary_version")]
    version: u64,
    pieces: usize,
}

impl Groups {
    pub(super) fn save(&self, out: &mut dyn Write) -> Result<()> {
        let pieces = self.len().div_ceil(LINES_A_PIECE);
        encode(&Header { version: FORMAT_VERSION, pieces }, out)?;
        (0..self.len()).step_by(LINES_A_PIECE).try_for_each(|start| {
            encode(&ByteBuf::from(self.lines(start..self.len().min(start + LINES_A_PIECE))), out)
        })
    }

    /// The pieces of lines that [`save`](Self::save) wrote.
    pub(super) fn saved_pieces(
        saved: &mut dyn Read,
    ) -> Result<impl Iterator<Item = Result<ByteBuf>>> {
        let Header { version, pieces } = decode(saved)?;
        if !(1..=FORMAT_VERSION).contains(&version) {
            return Err(Error::bad_input(format!(
                "the saved summary has format version {version}, and this release reads up to version {FORMAT_VERSION}; use a newer josephus"
            )));
        }
        Ok((0..pieces).map(move |_| decode(saved)))
    }

    pub(super) fn lines(&self, groups: impl Iterator<Item = usize>) -> Vec<u8> {
        let mut text = String::new();
        for group in groups {
            for field in self.keys.of(group) {
                match field {
                    Value::Undecided if self.summary.tells_undecided => text.push('?'),
                    _ => text += &written(field),
                }
                text.push('\t');
            }
            text += itoa::Buffer::new().format(self.counts[group]);
            for totals in &self.totals {
                text.push('\t');
                match totals {
                    Totals::Extremes(_, extremes) => text += &written(&extremes[group]),
                    Totals::Sums(sums) => write_sum(&sums[group], &mut text),
                    Totals::Deviations(pairs) => {
                        write_sum(&pairs[group][0], &mut text);
                        text.push('\t');
                        write_sum(&pairs[group][1], &mut text);
                    }
                }
            }
            text.push('\n');
        }
        text.into_bytes()
    }

    pub(super) fn merge_lines(&mut self, lines: &[u8]) -> Result<()> {
        String::from_utf8_lossy(lines).lines().try_for_each(|line| {
            self.merge_line(line).ok_or_else(|| {
                Error::bad_input(format!("the saved summary is damaged at `{}`", excerpt(line)))
            })
        })
    }

    fn merge_line(&mut self, line: &str) -> Option<()> {
        let mut fields = line.split('\t');
        let key = self.summary.keys.iter().map(|_| read(fields.next()?));
        let key: Vec<Value> = key.collect::<Option<_>>()?;
        let group = self.keys.group(key.iter());
        self.make_room();
        let count: u64 = fields.next()?.parse().ok()?;
        self.counts[group] = self.counts[group].checked_add(count)?;
        for totals in &mut self.totals {
            let field = fields.next()?;
            match totals {
                Totals::Sums(sums) => {
                    sums[group].merge(&read_sum(field).filter(|sum| sum.terms <= count)?);
                }
                Totals::Deviations(pairs) => {
                    let (sum, squares) = (read_sum(field)?, read_sum(fields.next()?)?);
                    (sum.terms == squares.terms && sum.terms <= count).then_some(())?;
                    pairs[group][0].merge(&sum);
                    pairs[group][1].merge(&squares);
                }
                Totals::Extremes(..) => {
                    totals.fold(Column::Same(&read(field)?), [(0, group)].into_iter())
                }
            }
        }
        fields.next().is_none().then_some(())
    }
}

fn written(field: &Value) -> String {
    match field {
        Value::List(words) => serde_json::Value::from(words.as_slice()).to_string(),
        Value::Text(text) => serde_json::Value::from(text.as_str()).to_string(),
        _ => field.exact_text(),
    }
}

fn read(text: &str) -> Option<Value> {
    match text.as_bytes() {
        b"?" => Some(Value::Undecided),
        [b'[', ..] => serde_json::from_str(text).ok().map(Value::List),
        [b'"', ..] => serde_json::from_str(text).ok().map(Value::Text),
        _ => Value::from_exact_text(text),
    }
}

fn write_sum(sum: &Sum, text: &mut String) {
    *text += itoa::Buffer::new().format(sum.terms);
    for Quotient { numerator, denominator } in [&sum.total()].into_iter().chain(sum.error()) {
        let written = match denominator.is_one() {
            true => write!(text, " {numerator}"),
            false => write!(text, " {numerator}/{denominator}"),
        };
        written.expect("a string takes any text");
    }
}

fn read_sum(text: &str) -> Option<Sum> {
    let quotient = |text: &str| {
        let (numerator, denominator) = text.split_once('/').unwrap_or((text, "1"));
        let denominator = decimal(denominator).filter(Signed::is_positive)?;
        Some(Quotient { numerator: decimal(numerator)?, denominator })
    };
    let is_dyadic = |error: &Quotient| error.denominator.magnitude().count_ones() == 1;
    let (terms, rest) = text.split_once(' ')?;
    let (total, error) = match rest.split_once(' ') {
        Some((total, error)) => (total, Some(quotient(error).filter(is_dyadic)?)),
        None => (rest, None),
    };
    Some(Sum::of(terms.parse().ok()?, quotient(total)?, error))
}
