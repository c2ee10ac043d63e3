//! Numbers as spreadsheets and word processors respell them.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_traits::Signed;

use super::{decimal, excerpt, is_digits};
use crate::engine::expr::{Number, gcd};
use crate::engine::range::parse_number;
use crate::engine::{Fraction, Value};
use crate::{Error, Result};

/// Marks that can only separate thousands. A plain space is not one: it separates a list's numbers.
const GROUP_MARKS: [char; 6] = ['\u{A0}', '\u{202F}', '\u{2009}', '_', '\'', '\u{2019}'];

/// The significant digits that Excel and LibreOffice keep.
const SPREADSHEET_DIGITS: usize = 15;

/// A double holds every integer of up to this many bits, and no longer tells 2^53 from 2^53 + 1.
const DOUBLE_BITS: u64 = 53;

/// The limit of every number, in a file as in a flag.
const MOST_DIGITS: usize = 10_000_000;

/// A longer field is no formula that someone typed, and would take much memory to parse.
const LONGEST_FORMULA: usize = 10_000;

/// `digits` times ten to the `exponent`.
struct Decimal {
    is_negative: bool,
    digits: String,
    exponent: i64,
    /// It has a decimal mark or an exponent, so it may have been a double.
    is_float: bool,
    /// The mark in a number such as `1,234`, read here as a decimal one, that may separate thousands.
    doubtful_mark: Option<char>,
}

impl Decimal {
    fn parse(field: &str) -> Option<Self> {
        // `'12` and `="12"` are how a spreadsheet is told to keep every digit.
        let field = field.strip_prefix("=\"").and_then(|f| f.strip_suffix('"')).unwrap_or(field);
        let text: String = field.trim_start_matches('\'').chars().map(plain).collect();
        let unsigned = text.strip_prefix(['-', '+']).unwrap_or(&text);
        let (mantissa, power) = match unsigned.split_once(['e', 'E']) {
            Some((mantissa, power)) => (mantissa, Some(power.parse::<i32>().ok()?)),
            None => (unsigned, None),
        };
        let point = mantissa.chars().rfind(|c| ".,".contains(*c));
        let point = point.filter(|&mark| mantissa.matches(mark).count() == 1);
        let (whole, fraction) =
            point.and_then(|mark| mantissa.split_once(mark)).unwrap_or((mantissa, ""));
        let groups = whole.split(|c| GROUP_MARKS.contains(&c) || ".,".contains(c));
        let first = groups.clone().next()?;
        let opens_groups = (1..=3).contains(&first.len()) && !first.starts_with('0');
        if !groups.clone().skip(1).all(|group| opens_groups && group.len() == 3) {
            return None;
        }
        let digits: String = groups.chain([fraction]).collect();
        let may_be_grouped = opens_groups && first == whole && fraction.len() == 3;
        (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then(|| Self {
            is_negative: text.starts_with('-'),
            digits,
            exponent: i64::from(power.unwrap_or(0)) - fraction.len() as i64,
            is_float: point.is_some() || power.is_some(),
            doubtful_mark: point.filter(|_| may_be_grouped && power.is_none()),
        })
    }

    /// As `parse`, within the limit on digits.
    fn read(field: &str) -> Result<Option<Self>> {
        if field.len() > MOST_DIGITS && field.matches(char::is_numeric).count() > MOST_DIGITS {
            return Err(too_long(field));
        }
        Ok(Self::parse(field))
    }

    fn signed(&self, digits: &str) -> BigInt {
        let size = decimal(digits).unwrap_or_default();
        if self.is_negative { -size } else { size }
    }
}

fn plain(c: char) -> char {
    match c {
        '\u{2212}' | '\u{2013}' => '-',
        // Full-width forms mirror ASCII.
        '\u{FF01}'..='\u{FF5E}' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    }
}

/// The exact integer in `field`, or `None` if it is empty. Fails rather than guess a digit.
pub(crate) fn integer(field: &str) -> Result<Option<BigInt>> {
    let field = field.trim();
    if field.is_empty() {
        return Ok(None);
    }
    if let Ok(word) = field.parse::<i64>() {
        return Ok(Some(word.into()));
    }
    let number = Decimal::read(field)?.ok_or_else(|| not_a_number(field))?;
    if number.doubtful_mark.is_some() {
        return Err(ambiguous(field));
    }
    if number.exponent > 0 {
        return Err(Error::bad_input(format!(
            "`{}` was rounded, as a spreadsheet does to long numbers, and its last digits are lost; \
             use the original file, or import the column as text",
            excerpt(field)
        )));
    }
    let whole_len = (number.digits.len() as i64 + number.exponent).max(0);
    let (whole, fraction) = number.digits.split_at(whole_len as usize);
    if fraction.bytes().any(|digit| digit != b'0') {
        return Err(Error::bad_input(format!("`{}` is not a whole number", excerpt(field))));
    }
    let value = number.signed(whole);
    if number.is_float { ensure_unrounded(field, value).map(Some) } else { Ok(Some(value)) }
}

/// `value`, which `field` spells as a double, unless other integers round to it too.
fn ensure_unrounded(field: &str, value: BigInt) -> Result<BigInt> {
    if value.bits() <= DOUBLE_BITS {
        return Ok(value);
    }
    Err(Error::bad_input(format!(
        "`{}` is written as a floating-point number, which from 2^53 up may have been rounded; \
         have the column saved as integers or as text",
        excerpt(field)
    )))
}

/// As [`integer`], and also what people type for a large number, as in a flag: `10^100+1` or `1e6`.
/// A program that rounds writes `1E+06`, `1e+06` or `1.0e16`, and a date has no power.
pub(crate) fn typed_integer(field: &str) -> Result<Option<BigInt>> {
    integer(field).or_else(|error| {
        let has_power = |(_, power): (&str, &str)| power.starts_with(|c: char| c.is_ascii_digit());
        let is_typed = field.contains('^') || field.split_once('e').is_some_and(has_power);
        if !is_typed || field.len() > LONGEST_FORMULA {
            return Err(error);
        }
        let value = parse_number("the number", field)?;
        let is_float = field.contains('.') && !field.contains('^');
        if is_float { ensure_unrounded(field, value).map(Some) } else { Ok(Some(value)) }
    })
}

/// The number in `field`, exactly as it is written: an integer, a decimal, or a fraction such as
/// `1/7`. An integer is held to what [`typed_integer`] asks, as its last digits may be lost.
pub(crate) fn exact(field: &str, may_group_with_points: bool) -> Result<Value> {
    if let Ok(word) = field.parse::<u64>() {
        return Ok(word.into());
    }
    let sides = field.split_once('/').map(|(above, below)| [above, below].map(Decimal::read));
    let (above, below) = match (sides, Decimal::read(field)?) {
        (Some([Ok(Some(above)), Ok(Some(below))]), _) if !above.is_float && !below.is_float => {
            (above.signed(&above.digits), below.signed(&below.digits))
        }
        // A program writes a whole double with one place at most.
        (_, Some(number)) if number.exponent < -i64::from(number.digits.ends_with('0')) => {
            if number.doubtful_mark.is_some_and(|mark| mark == ',' || may_group_with_points) {
                return Err(ambiguous(field));
            }
            let places = number.exponent.unsigned_abs() as usize;
            if places > MOST_DIGITS {
                return Err(too_long(field));
            }
            (number.signed(&number.digits), BigInt::from(10).pow(places as u32))
        }
        _ => return typed_integer(field).map(Value::from),
    };
    if below == BigInt::ZERO {
        return Err(not_a_number(field));
    }
    let common = gcd(&above, &below) * below.signum();
    Ok(Number::from(Fraction::new_raw(above / &common, below / common)).into())
}

/// `1,234` as `1234`, where a comma is known to be no decimal mark. `1,000` stays in doubt, since it
/// is an integer either way.
pub(super) fn ungrouped(field: &str) -> Cow<'_, str> {
    let is_grouped = field.len() <= 16
        && field.contains(',')
        && !field.ends_with("000")
        && Decimal::parse(field).is_some_and(|number| number.doubtful_mark.is_some());
    if is_grouped { field.replace(',', "").into() } else { field.into() }
}

/// Whether `found` is `exact` cut or rounded to the digits that a spreadsheet keeps.
pub(crate) fn is_spreadsheet_rounding(found: &BigInt, exact: &BigInt) -> bool {
    let lost = exact.magnitude().to_string().len().saturating_sub(SPREADSHEET_DIGITS);
    let unit = BigInt::from(10).pow(lost as u32);
    found != exact && found % &unit == BigInt::ZERO && (found - exact).abs() < unit
}

/// How a number in a file stands to the right one.
pub(crate) enum Likeness {
    Same,
    /// To the digits that a spreadsheet keeps, or to the decimal places that it shows.
    Rounded,
    Different,
}

/// Compares two decimals exactly, however each is spelled.
pub(crate) fn likeness(found: &str, right: &str) -> Result<Likeness> {
    let (Some(found), Some(right)) = (Decimal::read(found)?, Decimal::parse(right)) else {
        return Ok(Likeness::Different);
    };
    // Numbers that share no place differ, and to line them up could take a billion digits.
    if found.exponent.abs_diff(right.exponent) > (found.digits.len() + right.digits.len()) as u64 {
        return Ok(Likeness::Different);
    }
    let least = found.exponent.min(right.exponent);
    let unit = |number: &Decimal| BigInt::from(10).pow((number.exponent - least) as u32);
    let [a, b] = [&found, &right].map(|number| number.signed(&number.digits) * unit(number));
    Ok(if a == b {
        Likeness::Same
    } else if is_spreadsheet_rounding(&a, &b)
        || (found.exponent < 0 && (a - b).abs() < unit(&found))
    {
        Likeness::Rounded
    } else {
        Likeness::Different
    })
}

/// A number of any size, to the precision of an `f64`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Real {
    mantissa: f64,
    exponent: i64,
}

impl Real {
    /// Infinite past the range of `f64`.
    pub fn value(self) -> f64 {
        match self.exponent {
            0 => self.mantissa,
            _ => self.mantissa * 10f64.powf(self.exponent as f64),
        }
    }

    /// `None` unless the number is positive.
    pub fn log10(self) -> Option<f64> {
        (self.mantissa > 0.0).then(|| self.mantissa.log10() + self.exponent as f64)
    }
}

/// The number in `field`, which may be a fraction such as `1/7`, or `None` if it is empty.
pub(crate) fn real(field: &str, may_group_with_points: bool) -> Result<Option<Real>> {
    if field.is_empty() {
        return Ok(None);
    }
    if let Ok(word) = field.parse::<i64>() {
        return Ok(Some(Real { mantissa: word as f64, exponent: 0 }));
    }
    if let Some((above, below)) =
        field.split_once('/').filter(|(a, b)| is_digits(a) && is_digits(b))
        && let (Some(above), Some(below)) = (real(above, false)?, real(below, false)?)
        && below.mantissa > 0.0
    {
        let (mantissa, exponent) =
            (above.mantissa / below.mantissa, above.exponent - below.exponent);
        return Ok(Some(Real { mantissa, exponent }));
    }
    let number = Decimal::read(field)?.ok_or_else(|| not_a_number(field))?;
    if number.doubtful_mark.is_some_and(|mark| mark == ',' || may_group_with_points) {
        return Err(ambiguous(field));
    }
    let digits = number.digits.trim_start_matches('0');
    let size = number.exponent + digits.len() as i64;
    let exponent = if size.abs() < 300 || digits.is_empty() { 0 } else { size };
    let sign = if number.is_negative { "-" } else { "" };
    let text = format!("{sign}0.{}e{}", &digits[..digits.len().min(20)], size - exponent);
    Ok(Some(Real { mantissa: text.parse().map_err(|_| not_a_number(field))?, exponent }))
}

fn too_long(field: &str) -> Error {
    Error::bad_input(format!(
        "a number may have up to 10^7 digits, and `{}` has more",
        excerpt(field)
    ))
}

fn not_a_number(field: &str) -> Error {
    Error::bad_input(format!("`{}` is not a number; correct or remove it", excerpt(field)))
}

fn ambiguous(field: &str) -> Error {
    Error::bad_input(format!(
        "the mark in `{}` may separate thousands or decimals; if it separates thousands, save \
         the file without such marks",
        excerpt(field)
    ))
}
