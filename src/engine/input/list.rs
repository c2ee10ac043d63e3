//! A sequence of integers as people type or paste it: a list, one column, or a b-file.

use std::fmt::Write;

use num_bigint::BigInt;

use super::layout::{has_digit_first, indexed, is_cell_error, uncommented};
use super::misshapen::{LEADING_COUNT, misshapen};
use super::{Lines, decimal, excerpt, is_digits, typed_integer};
use crate::limits::ensure_memory;
use crate::{Error, Result};

/// Two of these with nothing between them enclose an empty field.
const SEPARATORS: [char; 4] = [',', ';', '|', '\t'];

/// What programs write for a missing number. At the top of a column, it is no header.
const MISSING_VALUES: [&str; 6] = ["na", "n/a", "nan", "null", "inf", "infinity"];

/// The shape of a table shows in this many lines.
const OPENING_LINES: usize = 4;

pub(crate) struct List {
    /// The terms in plain decimal, with commas between them: a few bytes for each.
    pub text: String,
    /// The terms are the second numbers of their lines, which the user should be told.
    pub is_b_file: bool,
    /// That of a b-file, or else 1.
    pub first_index: BigInt,
}

impl List {
    pub fn typed(text: &str) -> Result<Self> {
        let mut reader = Reader::default();
        reader.add_line(1, text, None, usize::MAX)?;
        reader.finish(None, usize::MAX).map_err(|(_, error)| error)
    }

    /// The first `most` terms of a file.
    pub fn read(file: Lines, most: usize) -> Result<Self> {
        Self::read_terms(file, most, true)
    }

    /// All the terms of a file. Unless it `is_ordered`, an empty row shifts nothing and is skipped.
    pub fn read_all(file: Lines, is_ordered: bool) -> Result<Self> {
        Self::read_terms(file, usize::MAX, is_ordered)
    }

    pub fn terms(&self) -> impl Iterator<Item = &str> {
        self.text.split_terminator(',')
    }

    pub fn integers(&self) -> Vec<BigInt> {
        self.terms().filter_map(decimal).collect()
    }

    fn read_terms(mut file: Lines, most: usize, is_ordered: bool) -> Result<Self> {
        let (mut reader, mut header, mut gap) = (Reader::default(), None, None);
        // A b-file has two numbers for each term.
        let most_numbers = most.saturating_mul(2);
        while reader.numbers < most_numbers && file.advance()? {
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
                gap = gap.or((!is_comment && reader.lines > 0).then(|| file.number()));
            } else if reader.lines == 0 && !words(text).any(is_term) {
                header = Some(text.to_owned());
            } else {
                let gap = gap.take().filter(|_| is_ordered);
                if let Err(error) = reader.add_line(file.number(), text, gap, most_numbers) {
                    return Err(explained(error, &mut file, reader.lines == 0));
                }
            }
        }
        if let Some(text) = header.as_deref().filter(|_| reader.lines == 0) {
            let problem = format!("the file has no numbers, only text such as `{}`", excerpt(text));
            return Err(Error::bad_input(problem).about(file.name()));
        }
        let locate = |(line, error): Fault| error.about(format!("{}, line {line}", file.name()));
        reader.finish(header.as_deref(), most).map_err(locate)
    }
}

/// `error`, said of the current line, unless the lines from there on have a shape that explains it.
fn explained(error: Error, file: &mut Lines, is_first: bool) -> Error {
    let error = file.locate(error);
    let mut opening = vec![file.text().to_owned()];
    while is_first && opening.len() < 2 && file.advance().unwrap_or(false) {
        opening.push(file.text().to_owned());
    }
    let cause = misshapen(opening.iter().map(String::as_str));
    cause.map_or(error, |cause| Error::bad_input(cause).about(file.name()))
}

/// An error, and the number of its line.
type Fault = (u64, Error);

/// Gathers the numbers, and no more of their lines than it takes to tell the file's shape.
#[derive(Default)]
struct Reader {
    /// Each number, and a comma after it.
    text: String,
    numbers: usize,
    /// The lines that have numbers; then those of them with two, and those like `5: 120`.
    lines: usize,
    pairs: usize,
    indexed: usize,
    first_line: u64,
    opening: Vec<String>,
    /// How many numbers the first line has, and the fewest and the most on a later one.
    first_width: usize,
    later_widths: Option<(usize, usize)>,
    /// The index that would come next, while the lines are those of a b-file.
    next_index: Option<BigInt>,
    /// The first line with no term between two that have one, and how many such gaps there are.
    first_gap: Option<u64>,
    gaps: usize,
    /// In the pieces between sure separators, and in whole lines.
    marks: [Marks; 2],
}

impl Reader {
    fn add_line(&mut self, line: u64, text: &str, gap: Option<u64>, most: usize) -> Result<()> {
        let (index, rest) = indexed(text).map_or((None, text), |(index, rest)| (Some(index), rest));
        ensure_plain(rest, most)?;
        let (start, before) = (self.text.len(), self.numbers);
        for word in index.into_iter().chain(words(rest)).take(most) {
            self.add_number(word)?;
        }
        let width = self.numbers - before;
        let first = self.text[start..].split(',').next().filter(|_| width == 2).and_then(decimal);
        let follows = |first: &BigInt| self.lines == 0 || self.next_index.as_ref() == Some(first);
        self.next_index = first.filter(follows).map(|first| first + 1);
        if self.lines == 0 {
            (self.first_line, self.first_width) = (line, width);
        } else {
            let (fewest, most) = self.later_widths.unwrap_or((width, width));
            self.later_widths = Some((fewest.min(width), most.max(width)));
        }
        if self.opening.len() < OPENING_LINES {
            self.opening.push(text.trim_end().to_owned());
        }
        self.lines += 1;
        self.pairs += usize::from(width == 2);
        self.indexed += usize::from(index.is_some());
        self.gaps += usize::from(gap.is_some());
        self.first_gap = self.first_gap.or(gap);

        let is_break = |c: char| c.is_ascii_whitespace() || ";|[]{}\"".contains(c);
        let is_edge = |c: char| c.is_whitespace() || ",.…".contains(c);
        let pieces = index.into_iter().chain(rest.split(is_break));
        let pieces = pieces.map(|piece| piece.trim_matches(is_edge));
        pieces.filter(|piece| !piece.is_empty()).for_each(|piece| self.marks[0].add(line, piece));
        // In a column, a plain space may separate thousands too.
        if self.first_width == 1 {
            self.marks[1].add(line, text.trim());
        }
        Ok(())
    }

    fn add_number(&mut self, word: &str) -> Result<()> {
        let room = self.text.capacity();
        match word.parse::<i64>() {
            Ok(number) => write!(self.text, "{number},"),
            Err(_) => write!(self.text, "{},", typed_integer(word)?.unwrap_or_default()),
        }
        .expect("a string takes any text");
        self.numbers += 1;
        match self.text.capacity() {
            grown if grown > room.max(1 << 20) => ensure_memory(grown as f64, "the list"),
            _ => Ok(()),
        }
    }

    fn finish(self, header: Option<&str>, most: usize) -> std::result::Result<List, Fault> {
        if !header.is_some_and(|header| header.contains(',')) {
            self.marks.iter().try_for_each(Marks::ensure_ungrouped)?;
        }
        let is_b_file = self.lines > 1 && self.next_index.is_some();
        if !is_b_file {
            self.ensure_one_sequence(header)?;
        }
        let first_index =
            self.next_index.filter(|_| is_b_file).map_or(1.into(), |next| next - self.lines);
        let mut text = self.text;
        if is_b_file || self.numbers > most {
            let skipped = usize::from(is_b_file);
            text =
                text.split_inclusive(',').skip(skipped).step_by(1 + skipped).take(most).collect();
        }
        text.pop();
        Ok(List { text, is_b_file, first_index })
    }

    /// Fails on a table of several columns, a damaged b-file, or a column with an empty field.
    fn ensure_one_sequence(&self, header: Option<&str>) -> std::result::Result<(), Fault> {
        let refuse = |problem: &str| Err((self.first_line, Error::bad_input(problem)));
        let (fewest, most) = self.later_widths.unwrap_or_default();
        let widest = most.max(self.first_width);
        let is_wrapped = self.opening.first().is_some_and(|text| text.ends_with(','));
        if fewest == most && most > 1 && !is_wrapped {
            let first = self.text.split(',').next().and_then(|first| first.parse().ok());
            let is_count = [self.lines - 1, self.numbers - 1].map(Some).contains(&first);
            if self.first_width == 1 && is_count {
                return refuse(LEADING_COUNT);
            }
            let shape = misshapen(self.opening.iter().map(String::as_str));
            if let Some(problem) = shape.filter(|_| self.first_width > 1) {
                return refuse(problem);
            }
        }
        let has_columns =
            header.is_some_and(|header| widest > 1 && words(header).count() == widest);
        let is_pairs = self.pairs > 1 && 2 * self.pairs > self.lines && !is_wrapped;
        if has_columns || is_pairs || self.indexed > 0 {
            return refuse(
                "this is a table of several columns, or a b-file that lacks a term; give one \
                 column, as --format list does",
            );
        }
        // A blank line after every term is only spacing.
        let is_spaced = self.lines > 2 && self.gaps == self.lines - 1;
        match self.first_gap {
            Some(gap) if widest == 1 && !is_spaced => Err((gap, empty_term())),
            _ => Ok(()),
        }
    }
}

/// Fails if the line has an empty term, or numbers that may not be terms.
fn ensure_plain(text: &str, most: usize) -> Result<()> {
    let has_no_term = |field: &&str| words(field).next().is_none();
    let position = text.trim_start().strip_prefix('[').and_then(|rest| rest.split_once("] "));
    if let Some((position, terms)) = position
        && is_digits(position.trim_matches(','))
        && !has_no_term(&terms)
        && !terms.trim_start().starts_with(['[', ','])
    {
        return Err(Error::bad_input(format!(
            "`[{}]` is R's number for the line, and no term; remove it, or print the list with cat()",
            excerpt(position)
        )));
    }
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
    let is_group = |word: &str| word.len() == 3 && word.starts_with('0') && is_digits(word);
    if words(text).take(most).skip(1).any(is_group) {
        return Err(grouped(text.trim()));
    }
    Ok(())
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
    let is_plain = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && first.len() < unsigned.len()
        && is_plain(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_plain(group))
}

/// Where something else separates the terms, a mark that only ever stands before three digits may
/// separate thousands.
#[derive(Default)]
struct Marks {
    pieces: usize,
    /// The first piece that has such a mark.
    first: Option<Fault>,
    /// Some piece has a mark that can only separate terms.
    separate_terms: bool,
}

impl Marks {
    fn add(&mut self, line: u64, piece: &str) {
        self.pieces += 1;
        if !self.separate_terms && words(piece).nth(1).is_some() {
            self.separate_terms = !is_grouped(piece);
            self.first.get_or_insert_with(|| (line, grouped(piece)));
        }
    }

    fn ensure_ungrouped(&self) -> std::result::Result<(), Fault> {
        self.first.clone().filter(|_| self.pieces > 1 && !self.separate_terms).map_or(Ok(()), Err)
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
