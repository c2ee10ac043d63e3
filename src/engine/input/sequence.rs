//! Sequences of integers: b-files, and terms as people type or paste them.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::layout::{bare, is_decoration};
use super::{Lines, column_name, excerpt, integer};
use crate::{Error, Result};

/// A line of a b-file.
pub(crate) struct Term {
    pub line: u64,
    pub index: i64,
    pub value: BigInt,
}

/// Lines of `index value`, perhaps after a spreadsheet has been through them.
pub(crate) struct BFile {
    lines: Lines,
    has_begun: bool,
    columns: Option<Columns>,
}

/// Where a header puts the index and the value.
#[derive(Clone, Copy)]
struct Columns {
    width: usize,
    places: [usize; 2],
}

impl Columns {
    fn named_by(header: &[&str]) -> Option<Self> {
        let find =
            |names: &[&str]| header.iter().position(|label| names.contains(&&*column_name(label)));
        let index = find(&["n", "index"])?;
        let only_other = (header.len() == 2).then(|| 1 - index);
        let value = find(&["a(n)", "a", "value", "term"]).or(only_other)?;
        Some(Self { width: header.len(), places: [index, value] })
    }
}

impl BFile {
    pub fn new(lines: Lines) -> Self {
        Self { lines, has_begun: false, columns: None }
    }

    pub fn name(&self) -> &str {
        self.lines.name()
    }

    pub fn next_term(&mut self) -> Result<Option<Term>> {
        while self.lines.advance()? {
            let text = uncommented(self.lines.text());
            let mut fields = fields(text);
            if fields.is_empty() {
                continue;
            }
            if let Some(columns) = self.columns.filter(|columns| columns.width == fields.len()) {
                fields = columns.places.map(|place| fields[place]).into();
            }
            // Titles and a header may stand above the first term.
            if !self.has_begun && !fields.iter().take(2).any(|field| has_digit_first(field)) {
                self.columns = Columns::named_by(&self::fields(text));
                continue;
            }
            self.has_begun = true;
            let (index, value) = pair(text, &fields).map_err(|error| self.lines.locate(error))?;
            return Ok(Some(Term { line: self.lines.number(), index, value }));
        }
        Ok(None)
    }
}

fn uncommented(line: &str) -> &str {
    const CELL_ERRORS: [&str; 6] = ["DIV/0!", "N/A", "NAME?", "NUM!", "REF!", "VALUE!"];
    match line.split_once('#') {
        _ if is_decoration(line) => "",
        Some((text, rest)) if !CELL_ERRORS.iter().any(|error| rest.starts_with(error)) => text,
        _ => line,
    }
}

fn has_digit_first(word: &str) -> bool {
    word.trim_start_matches(['-', '+', '\u{2212}']).starts_with(char::is_numeric)
}

/// Commas separate only where nothing else does: they may be inside a number.
fn fields(text: &str) -> Vec<&str> {
    let split = |is_separator: fn(char) -> bool| -> Vec<&str> {
        let fields = text.split(is_separator).map(|field| bare(field.trim_matches(',')));
        fields.filter(|field| !field.is_empty()).collect()
    };
    let fields = split(|c| matches!(c, ' ' | '\t' | ';'));
    if fields.len() == 1 { split(|c| c == ',' || c.is_whitespace()) } else { fields }
}

fn pair(text: &str, fields: &[&str]) -> Result<(i64, BigInt)> {
    let malformed = || {
        let text = excerpt(text.trim());
        Error::bad_input(format!("`{text}` is not an index and a value, as in `5 120`"))
    };
    let [index, value] = fields else { return Err(malformed()) };
    let index = integer(index)?.and_then(|index| index.to_i64()).ok_or_else(malformed)?;
    Ok((index, integer(value)?.ok_or_else(malformed)?))
}

/// The items of a list such as `1, 2, 5`, `[1 2 5]` or `{1; 2; 5; ...}`.
pub(crate) fn words(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split(|c: char| c.is_whitespace() || ",;[]{}\"".contains(c));
    words.map(|word| word.trim_end_matches(['.', '…'])).filter(|word| !word.is_empty())
}

/// The first `most` terms of a list, of a table with one column, or of a b-file.
pub(crate) fn terms(mut lines: Lines, most: usize) -> Result<Vec<BigInt>> {
    let (mut rows, mut count, mut header_width) = (Vec::<Vec<BigInt>>::new(), 0, None);
    while count < 2 * most && lines.advance()? {
        let words: Vec<&str> = words(uncommented(lines.text())).take(2 * most).collect();
        if words.is_empty() {
            continue;
        }
        if rows.is_empty() && !words.iter().any(|word| has_digit_first(word)) {
            header_width = Some(words.len());
            continue;
        }
        let row = words.iter().filter_map(|word| integer(word).transpose()).collect::<Result<_>>();
        rows.push(row.map_err(|error| lines.locate(error))?);
        count += words.len();
    }
    let are_pairs = rows.len() > 2 && rows.iter().all(|row| row.len() == 2);
    if are_pairs && rows.windows(2).all(|two| &two[0][0] + 1 == two[1][0]) {
        return Ok(rows.into_iter().filter_map(|mut row| row.pop()).collect());
    }
    if header_width.is_some_and(|width| width > 1 && rows.iter().all(|row| row.len() == width)) {
        let problem = "this is a table of several columns; pick one with --format list";
        return Err(Error::bad_input(problem).about(lines.name()));
    }
    Ok(rows.into_iter().flatten().take(most).collect())
}
