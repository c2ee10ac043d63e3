//! The columns of a table, read row by row as coordinates.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::axis::{Axis, LARGEST_LINEAR};
use super::limits::Limits;
use crate::engine::input::{self, Lines, TableReader, column_name, decimal, excerpt, is_digits};
use crate::{Error, Result};

/// Integers this large are read as distances from the first, which `f64` can still tell apart.
const LARGE: f64 = 1e12;

/// Stands for a value too large for a linear axis, which is no error outside the limits.
const TOO_LARGE: f64 = 1e300;

/// A column to plot, as the user asked for it.
pub(crate) struct Variable<'a> {
    pub column: &'a str,
    /// What the axis is called, if not after the column.
    pub label: Option<&'a str>,
    pub is_log: bool,
    pub limits: Limits,
}

/// One column on its way to an axis.
struct Coordinate {
    column: usize,
    axis: Axis,
    origin: Option<BigInt>,
    limits: [Option<f64>; 2],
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
    fn new(variable: &Variable, column: usize) -> Result<Self> {
        let axis = Axis {
            label: variable.label.unwrap_or(variable.column).to_owned(),
            low: f64::INFINITY,
            high: f64::NEG_INFINITY,
            is_log: variable.is_log,
            is_whole: true,
            ..Axis::default()
        };
        let mut coordinate = Self { column, axis, origin: None, limits: [None; 2] };
        for (end, limit) in variable.limits.0.iter().enumerate() {
            if let Some(limit) = limit
                && let Reading::Value(value) = coordinate.read(&limit.field, false)?
            {
                coordinate.limits[end] = Some(value);
                coordinate.include(value);
            }
        }
        Ok(coordinate)
    }

    /// The origin follows the values until one is included, so a row that is left out cannot set it.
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
            return Ok(Reading::Value(TOO_LARGE.copysign(value)));
        }
        if self.axis.low > self.axis.high {
            let first = decimal(field).filter(|_| value.abs() >= LARGE);
            self.origin = first.map(|first| first / 1000 * 1000);
        }
        let Some(origin) = &self.origin else { return Ok(Reading::Value(value)) };
        let distance = decimal(field).and_then(|exact| (exact - origin).to_f64());
        Ok(Reading::Value(distance.unwrap_or_else(|| value - origin.to_f64().unwrap_or(0.0))))
    }

    fn admits(&self, value: f64) -> bool {
        let [low, high] = self.limits;
        low.is_none_or(|low| low <= value) && high.is_none_or(|high| value <= high)
    }

    fn include(&mut self, value: f64) {
        self.axis.low = self.axis.low.min(value);
        self.axis.high = self.axis.high.max(value);
    }

    /// The axis, and what to add to a point's coordinate to place it there.
    fn finish(mut self) -> (Axis, f64) {
        self.axis = self.axis.limited(self.limits);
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
    /// What the coordinates of the points within the limits are distances from.
    pub origins: Origins,
    /// The rows within the limits.
    pub count: u64,
    /// What was left out, for the user.
    pub notes: Vec<String>,
}

pub(super) type Origins = [BigInt; 3];

fn origins(coordinates: &[Coordinate]) -> Origins {
    std::array::from_fn(|at| coordinates.get(at).and_then(|c| c.origin.clone()).unwrap_or_default())
}

/// A row that has a value for each variable.
pub(super) struct Row<'a> {
    pub point: [f64; 3],
    /// Its field in the column `by`.
    pub name: &'a str,
    /// For a row outside the limits, what its own coordinates are distances from.
    pub outside: Option<Origins>,
}

/// Gives `take` each row of a table.
pub(super) fn read_columns(
    lines: Lines,
    variables: &[Variable],
    by: Option<&str>,
    mut take: impl FnMut(Row) -> Result<()>,
) -> Result<Extent> {
    let names: Vec<String> =
        (variables.iter().map(|v| v.column)).chain(by).map(column_name).collect();
    let wanted =
        format!("the column{} {}", if names.len() > 1 { "s" } else { "" }, names.join(" and "));
    let is_header = |header: &[String]| names.iter().all(|name| header.contains(name));
    let mut reader = TableReader::new(lines, &wanted, is_header)?;
    let mut coordinates = Vec::new();
    for variable in variables {
        coordinates.push(Coordinate::new(variable, reader.column(variable.column)?)?);
    }

    let by = by.map(|label| reader.column(label)).transpose()?;
    let (file, may_group_with_points) = (reader.name().to_owned(), reader.may_group_with_points());
    let mut count = 0;
    let mut empty = LeftOut::because("with an empty field");
    let mut not_positive = LeftOut::because("with zero or less on a log axis");
    let mut beyond = LeftOut::because("outside the limits");
    while let Some(row) = reader.next_row()? {
        let place = |column: &str| format!("{file}, line {}, column {column}", row.line());
        let (mut point, mut left_out) = ([0.0; 3], None);
        for ((coordinate, slot), Variable { column, .. }) in
            coordinates.iter_mut().zip(&mut point).zip(variables)
        {
            let reading = coordinate.read(row.field(coordinate.column), may_group_with_points);
            match reading.map_err(|e| e.about(place(column)))? {
                Reading::Value(value) => *slot = value,
                Reading::Empty => left_out = Some(true),
                Reading::NotPositive => left_out = left_out.or(Some(false)),
            }
        }
        if let Some(is_empty) = left_out {
            if is_empty { &mut empty } else { &mut not_positive }.add(row.line());
            continue;
        }
        let is_within = coordinates.iter().zip(point).all(|(c, value)| c.admits(value));
        if is_within {
            for (at, (coordinate, value)) in coordinates.iter_mut().zip(point).enumerate() {
                if value.abs() == TOO_LARGE {
                    let (field, letter) =
                        (excerpt(row.field(coordinate.column)), ['x', 'y', 'z'][at]);
                    let cause =
                        format!("`{field}` is too large for a linear axis; add --log-{letter}");
                    return Err(Error::bad_input(cause).about(place(variables[at].column)));
                }
                coordinate.include(value);
                coordinate.axis.is_whole &= value == (value as i64) as f64;
            }
            count += 1;
        } else {
            beyond.add(row.line());
        }
        let (name, outside) =
            (by.map_or("", |by| row.field(by)), (!is_within).then(|| origins(&coordinates)));
        take(Row { point, name, outside })
            .map_err(|e| e.about(format!("{file}, line {}", row.line())))?;
    }

    let notes: Vec<String> =
        [empty, not_positive, beyond].iter().filter_map(LeftOut::note).collect();
    if count == 0 {
        let cause = if notes.is_empty() { "no row follows the header" } else { &notes.join("; ") };
        return Err(Error::bad_input(format!("there is nothing to plot: {cause}")).about(file));
    }
    let origins = origins(&coordinates);
    let (axes, shifts): (Vec<_>, Vec<_>) = coordinates.into_iter().map(Coordinate::finish).unzip();
    let shifts = std::array::from_fn(|at| shifts.get(at).copied().unwrap_or(0.0));
    Ok(Extent { axes, shifts, origins, count, notes })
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
            1 => format!("left out 1 row {reason}, on line {line}"),
            rows => format!("left out {rows} rows {reason}, the first on line {line}"),
        })
    }
}
