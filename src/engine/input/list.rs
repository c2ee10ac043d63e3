//! A sequence of integers as people type or paste it: a list, one column, or a b-file.

use num_bigint::BigInt;

use super::layout::{has_digit_first, is_cell_error, uncommented};
use super::{Lines, excerpt, typed_integer};
use crate::{Error, Result};

/// Two of these with nothing between them enclose an empty field.
const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

/// What programs write for a missing number. At the top of a column, it is no header.
const MISSING_VALUES: [&str; 6] = ["na", "n/a", "nan", "null", "inf", "infinity"];

pub(crate) struct List {
    pub terms: Vec<BigInt>,
    /// The terms are the second numbers of their lines, which the user should be told.
    pub is_b_file: bool,
}

/// A line that has terms.
struct Line {
    number: u64,
    text: String,
    terms: Vec<BigInt>,
    /// The number of a line with no term, between this line and the one before.
    gap: Option<u64>,
}

/// An error, and the number of its line.
type Fault = (u64, Error);

impl List {
    pub fn typed(text: &str) -> Result<Self> {
        let line = Line::new(1, text, None, usize::MAX)?;
        Self::of(vec![line], None).map_err(|(_, error)| error)
    }

    /// The first `most` terms of a file.
    pub fn read(file: Lines, most: usize) -> Result<Self> {
        Self::read_terms(file, most, true)
    }

    /// All the terms of a file. Unless it `is_ordered`, an empty row shifts nothing and is skipped.
    pub fn read_all(file: Lines, is_ordered: bool) -> Result<Self> {
        Self::read_terms(file, usize::MAX, is_ordered)
    }

    fn read_terms(mut file: Lines, most: usize, is_ordered: bool) -> Result<Self> {
        let (mut lines, mut count, mut header, mut gap) = (Vec::new(), 0, None, None);
        while count < most.saturating_mul(2) && file.advance()? {
            let text = uncommented(file.text());
            let is_term = |word: &str| {
                let is_missing =
                    MISSING_VALUES.iter().any(|name| text.trim().eq_ignore_ascii_case(name));
                has_digit_first(word) || is_cell_error(word) || is_missing
            };
            if words(text).next().is_none() {
                // A spreadsheet shows a number that is too wide for its cell as `####`.
                let whole = file.text().trim();
                let is_too_wide = whole.len() >= 3 && whole.bytes().all(|byte| byte == b'#');
                let is_comment = text.trim().is_empty() && !whole.is_empty() && !is_too_wide;
                gap = gap.or((!is_comment && !lines.is_empty()).then(|| file.number()));
            } else if lines.is_empty() && !words(text).any(is_term) {
                header = Some(text.to_owned());
            } else {
                let gap = gap.take().filter(|_| is_ordered);
                let line = Line::new(file.number(), text, gap, most.saturating_mul(2));
                let line = line.map_err(|error| file.locate(error))?;
                count += line.terms.len();
                lines.push(line);
            }
        }
        let locate = |(line, error): Fault| error.about(format!("{}, line {line}", file.name()));
        let mut list = Self::of(lines, header.as_deref()).map_err(locate)?;
        list.terms.truncate(most);
        Ok(list)
    }

    fn of(lines: Vec<Line>, header: Option<&str>) -> std::result::Result<Self, Fault> {
        if !header.is_some_and(|header| header.contains(',')) {
            ensure_ungrouped(&lines)?;
        }
        let is_b_file = lines.len() > 1
            && lines.iter().all(|line| line.terms.len() == 2)
            && lines.windows(2).all(|two| &two[0].terms[0] + 1 == two[1].terms[0]);
        if !is_b_file {
            ensure_one_sequence(&lines, header)?;
        }
        let terms =
            lines.into_iter().flat_map(|line| line.terms.into_iter().skip(is_b_file.into()));
        Ok(Self { terms: terms.collect(), is_b_file })
    }
}

impl Line {
    fn new(number: u64, text: &str, gap: Option<u64>, most: usize) -> Result<Self> {
        let has_no_term = |field: &&str| words(field).next().is_none();
        // Tabs only pad where there is another separator.
        let separators = &SEPARATORS[..if text.contains([',', ';', '|']) { 3 } else { 4 }];
        let fields = text.split(separators).take(most).skip_while(has_no_term);
        let is_elided = |word: &&str| word.chars().all(|c| ".…".contains(c));
        let after_dots = text.split_whitespace().skip_while(has_no_term);
        if !fields.skip_while(|field| !has_no_term(field)).all(|field| has_no_term(&field))
            || !after_dots.skip_while(|word| !is_elided(word)).all(|word| has_no_term(&word))
        {
            return Err(empty_term());
        }
        if let Some(cell) = text.split('"').skip(1).step_by(2).find(|cell| is_grouped(cell)) {
            return Err(grouped(cell));
        }
        let is_group = |word: &&str| word.len() == 3 && word.starts_with('0');
        let mut later = words(text).take(most).skip(1);
        if later.any(|word| is_group(&word) && word.bytes().all(|byte| byte.is_ascii_digit())) {
            return Err(grouped(text.trim()));
        }
        let terms = words(text).take(most).filter_map(|word| typed_integer(word).transpose());
        Ok(Self { number, text: text.trim().to_owned(), terms: terms.collect::<Result<_>>()?, gap })
    }
}

/// The items of a list such as `1, 2, 5`, `[1 2 5]` or `{1; 2; 5; ...}`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;|[]{}\"".contains(c));
    words.map(|word| word.trim_end_matches(['.', '…'])).filter(|word| !word.is_empty())
}

/// Whether `text` has the shape of `1,872` or `93 313`.
fn is_grouped(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['-', '+', '\u{2212}']);
    let mut groups = unsigned.split(|c: char| c == ',' || (c.is_whitespace() && c != '\t'));
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && first.len() < unsigned.len()
        && is_digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group))
}

/// Where something else separates the terms, a mark that only ever stands before three digits may
/// separate thousands.
fn ensure_ungrouped(lines: &[Line]) -> std::result::Result<(), Fault> {
    let is_break = |c: char| c.is_ascii_whitespace() || ";|[]{}\"".contains(c);
    let is_edge = |c: char| c.is_whitespace() || ",.…".contains(c);
    let mut pieces = Vec::new();
    for line in lines {
        let trimmed = line.text.split(is_break).map(|piece| piece.trim_matches(is_edge));
        pieces.extend(trimmed.filter(|piece| !piece.is_empty()).map(|piece| (line.number, piece)));
    }
    // In a column, a plain space is such a mark too.
    let is_column = lines.first().is_some_and(|line| line.terms.len() == 1);
    let whole_lines = lines.iter().filter(|_| is_column).map(|line| (line.number, &*line.text));
    for pieces in [pieces, whole_lines.collect()] {
        let mut divided = pieces.iter().filter(|(_, piece)| words(piece).nth(1).is_some());
        if pieces.len() > 1
            && divided.clone().all(|(_, piece)| is_grouped(piece))
            && let Some((line, piece)) = divided.next()
        {
            return Err((*line, grouped(piece)));
        }
    }
    Ok(())
}

/// Fails on a table of several columns, a damaged b-file, or a column with an empty field.
fn ensure_one_sequence(lines: &[Line], header: Option<&str>) -> std::result::Result<(), Fault> {
    let widest = lines.iter().map(|line| line.terms.len()).max().unwrap_or(0);
    let is_wrapped = || lines[0].text.ends_with(',');
    let pairs = lines.iter().filter(|line| line.terms.len() == 2).count();
    let has_columns = header.is_some_and(|header| widest > 1 && words(header).count() == widest);
    if has_columns || (lines.len() > 2 && 2 * pairs > lines.len() && !is_wrapped()) {
        let problem = "this is a table of several columns, or a b-file that lacks a term; give one \
                       column, as --format list does";
        return Err((lines[0].number, Error::bad_input(problem)));
    }
    // A blank line after every term is only spacing.
    let is_spaced = lines.len() > 2 && lines[1..].iter().all(|line| line.gap.is_some());
    match lines.iter().find_map(|line| line.gap) {
        Some(gap) if widest == 1 && !is_spaced => Err((gap, empty_term())),
        _ => Ok(()),
    }
}

fn empty_term() -> Error {
    Error::bad_input(
        "a term is empty or left out, which would shift those after it; fill it in, or end the \
         terms before it",
    )
}

fn grouped(text: &str) -> Error {
    Error::bad_input(format!(
        "a mark in `{}` may separate thousands or terms; write the numbers without thousands \
         separators, and with `, ` between them",
        excerpt(text)
    ))
}
