//! The columns of a table, read row by row as coordinates.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::axis::Axis;
use crate::engine::input::{self, Lines, TableReader, column_name, decimal, excerpt, is_digits};
use crate::{Error, Result};

/// Integers this large are read as distances from the first, which `f64` can still tell apart.
const LARGE: f64 = 1e12;

/// Leaves room to add and subtract values within `f64`.
const LARGEST_LINEAR: f64 = 1e290;

/// A column to plot, as the user asked for it.
pub(crate) struct Variable<'a> {
    pub column: &'a str,
    /// What the axis is called, if not after the column.
    pub label: Option<&'a str>,
    pub is_log: bool,
}

/// One column on its way to an axis.
struct Coordinate {
    letter: char,
    column: usize,
    axis: Axis,
    origin: Option<BigInt>,
}

enum Reading {
    Value(f64),
    Empty,
    NotPositive,
}

/// `gergonne` writes a range where a position is open, and that counts as empty.
fn is_range(field: &str) -> bool {
    field.split_once("..").is_some_and(|(first, last)| is_digits(first) && is_digits(last))
}

impl Coordinate {
    fn read(&mut self, field: &str, may_group_with_points: bool) -> Result<Reading> {
        let number = match input::real(field, may_group_with_points) {
            Ok(Some(number)) => number,
            Err(error) if !is_range(field) => return Err(error),
            _ => return Ok(Reading::Empty),
        };
        if self.axis.is_log {
            return Ok(number.log10().map_or(Reading::NotPositive, Reading::Value));
        }
        let value = number.value();
        if value.abs() > LARGEST_LINEAR {
            return Err(Error::bad_input(format!(
                "`{}` is too large for a linear axis; add --log-{}",
                excerpt(field),
                self.letter
            )));
        }
        if self.axis.low > self.axis.high {
            let first = decimal(field).filter(|_| value.abs() >= LARGE);
            self.origin = first.map(|first| first / 1000 * 1000);
        }
        let Some(origin) = &self.origin else { return Ok(Reading::Value(value)) };
        let distance = decimal(field).and_then(|exact| (exact - origin).to_f64());
        Ok(Reading::Value(distance.unwrap_or_else(|| value - origin.to_f64().unwrap_or(0.0))))
    }

    fn include(&mut self, value: f64) {
        self.axis.low = self.axis.low.min(value);
        self.axis.high = self.axis.high.max(value);
        self.axis.is_whole &= value == (value as i64) as f64;
    }

    /// The axis, and what to add to a point's coordinate to place it there.
    fn finish(self) -> (Axis, f64) {
        let Some(origin) = self.origin else { return (self.axis, 0.0) };
        let (Axis { low, high, .. }, shift) = (&self.axis, origin.to_f64().unwrap_or(0.0));
        if high - low > shift.abs() * 1e-3 {
            return (Axis { low: low + shift, high: high + shift, ..self.axis }, shift);
        }
        let digits = origin.magnitude().to_string();
        let lead = digits.trim_end_matches('0');
        let size =
            if lead.len() <= 3 { format!("{lead}e{}", digits.len() - lead.len()) } else { digits };
        let label = format!("{} {} {size}", self.axis.label, if shift < 0.0 { '+' } else { '−' });
        (Axis { label, origin: shift, ..self.axis }, 0.0)
    }
}

/// What is known of the columns once every row has been read.
pub(super) struct Extent {
    /// One for each variable.
    pub axes: Vec<Axis>,
    /// What to add to each coordinate of a point, to place it on its axis.
    pub shifts: [f64; 3],
    pub count: u64,
    /// What was left out, for the user.
    pub notes: Vec<String>,
}

/// Gives `take` the variables of each row of a table, and its field in the column `by`.
pub(super) fn read_columns(
    lines: Lines,
    variables: &[Variable],
    by: Option<&str>,
    mut take: impl FnMut([f64; 3], &str) -> Result<()>,
) -> Result<Extent> {
    let names: Vec<String> =
        (variables.iter().map(|v| v.column)).chain(by).map(column_name).collect();
    let wanted =
        format!("the column{} {}", if names.len() > 1 { "s" } else { "" }, names.join(" and "));
    let is_header = |header: &[String]| names.iter().all(|name| header.contains(name));
    let mut reader = TableReader::new(lines, &wanted, is_header)?;
    let mut coordinates = Vec::new();
    for (&Variable { column, label, is_log }, letter) in variables.iter().zip(['x', 'y', 'z']) {
        let (low, high) = (f64::INFINITY, f64::NEG_INFINITY);
        let axis = Axis {
            label: label.unwrap_or(column).to_owned(),
            low,
            high,
            is_log,
            is_whole: true,
            origin: 0.0,
        };
        coordinates.push(Coordinate { letter, column: reader.column(column)?, axis, origin: None });
    }

    let by = by.map(|label| reader.column(label)).transpose()?;
    let (file, may_group_with_points) = (reader.name().to_owned(), reader.may_group_with_points());
    let mut count = 0;
    let mut empty = LeftOut::because("an empty field");
    let mut not_positive = LeftOut::because("zero or less on a log axis");
    while let Some(row) = reader.next_row()? {
        let (mut point, mut left_out) = ([0.0; 3], None);
        for ((coordinate, slot), Variable { column, .. }) in
            coordinates.iter_mut().zip(&mut point).zip(variables)
        {
            let reading = coordinate.read(row.field(coordinate.column), may_group_with_points);
            let locate =
                |e: Error| e.about(format!("{file}, line {}, column {column}", row.line()));
            match reading.map_err(locate)? {
                Reading::Value(value) => *slot = value,
                Reading::Empty => left_out = Some(true),
                Reading::NotPositive => left_out = left_out.or(Some(false)),
            }
        }
        if let Some(is_empty) = left_out {
            if is_empty { &mut empty } else { &mut not_positive }.add(row.line());
            continue;
        }
        coordinates.iter_mut().zip(point).for_each(|(c, value)| c.include(value));
        take(point, by.map_or("", |by| row.field(by)))
            .map_err(|e| e.about(format!("{file}, line {}", row.line())))?;
        count += 1;
    }

    let notes: Vec<String> = [empty, not_positive].iter().filter_map(LeftOut::note).collect();
    if count == 0 {
        let cause = if notes.is_empty() { "no row follows the header" } else { &notes.join("; ") };
        return Err(Error::bad_input(format!("there is nothing to plot: {cause}")).about(file));
    }
    let (axes, shifts): (Vec<_>, Vec<_>) = coordinates.into_iter().map(Coordinate::finish).unzip();
    let shifts = std::array::from_fn(|at| shifts.get(at).copied().unwrap_or(0.0));
    Ok(Extent { axes, shifts, count, notes })
}

struct LeftOut {
    reason: &'static str,
    rows: u64,
    first_line: Option<u64>,
}

impl LeftOut {
    fn because(reason: &'static str) -> Self {
        Self { reason, rows: 0, first_line: None }
    }

    fn add(&mut self, line: u64) {
        self.rows += 1;
        self.first_line.get_or_insert(line);
    }

    fn note(&self) -> Option<String> {
        let (reason, line) = (self.reason, self.first_line?);
        Some(match self.rows {
            1 => format!("left out 1 row with {reason}, on line {line}"),
            rows => format!("left out {rows} rows with {reason}, the first on line {line}"),
        })
    }
}
