//! The rows of a table, streamed: CSV with any common separator, JSON lines, aligned text or a b-file.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::Range;

use csv::StringRecord;

use super::header::Header;
use super::layout::{
    InputLayout, MOST_FIELDS, aligned_spans, bare, csv_reader, is_decoration, json_members,
    not_a_pair, pair_fields, too_many_fields, uncommented, unescape_markdown,
};
use super::lines::{LONGEST_LINE, too_long};
use super::number::ungrouped;
use super::{ColumnMap, Lines, column_name, excerpt, is_digits};
use crate::{Error, Result};

pub(crate) struct TableReader {
    header: Header,
    /// Layouts with no quoting take their lines straight from the feed.
    parser: csv::Reader<Feed>,
    record: StringRecord,
}

pub(crate) struct Row<'a> {
    record: &'a StringRecord,
    line: u64,
    layout: InputLayout,
}

impl<'a> Row<'a> {
    /// The line of the file on which the row begins.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Trimmed; empty where the row stops short, as spreadsheets and editors leave it.
    pub fn field(&self, column: usize) -> &'a str {
        let field = self.record.get(column).map_or("", bare);
        if column + 1 < self.record.len() || !field.contains('#') {
            return field;
        }
        // A comment may follow the number that ends a line, but other text keeps its `#`.
        let number = uncommented(field);
        let is_number = number.ends_with([' ', '\t']) && is_digits(number.trim_end());
        if is_number { number.trim_end() } else { field }
    }

    /// A field that is to be read as a number. Where commas separate the fields, decimals have a
    /// point, so a comma within a number separates thousands.
    pub fn number(&self, column: usize) -> Cow<'a, str> {
        let field = self.field(column);
        if self.layout == InputLayout::Delimited(b',') { ungrouped(field) } else { field.into() }
    }
}

impl TableReader {
    /// Finds the header whose names `is_header` accepts. `wanted` completes the message "found no
    /// header with ...".
    pub fn new(lines: Lines, wanted: &str, is_header: impl Fn(&[String]) -> bool) -> Result<Self> {
        Self::mapped(lines, &ColumnMap::default(), wanted, is_header)
    }

    /// As `new`, with the columns under the names that `map` gives them.
    pub fn mapped(
        mut lines: Lines,
        map: &ColumnMap,
        wanted: &str,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Self> {
        let accepts = |names: &[String]| map.rename(names).is_some_and(|names| is_header(&names));
        let mut header = Header::find(&mut lines, &map.add_to(wanted), accepts)?;
        header.names = map.rename(&header.names).expect("the header was accepted");
        Ok(Self::below(header, lines))
    }

    /// Reads a b-file, or a table that holds one, as the `B_FILE_COLUMNS`.
    pub fn b_file(mut lines: Lines) -> Result<Self> {
        Ok(Self::below(Header::of_b_file(&mut lines)?, lines))
    }

    /// Reads a table that has these columns, and need have no header.
    pub fn with_columns(mut lines: Lines, names: &[&str]) -> Result<Self> {
        Ok(Self::below(Header::or_assumed(&mut lines, names)?, lines))
    }

    fn below(header: Header, lines: Lines) -> Self {
        let delimiter =
            if let InputLayout::Delimited(delimiter) = header.layout { delimiter } else { b',' };
        let feed = Feed {
            lines,
            layout: header.layout,
            sent: None,
            row_line: 0,
            row_bytes: 0,
            separators: 0,
            failure: None,
        };
        Self { header, parser: csv_reader(delimiter, feed), record: StringRecord::new() }
    }

    /// What messages call the file.
    pub fn name(&self) -> &str {
        self.parser.get_ref().lines.name()
    }

    /// The names of the columns, as `column_name` gives them.
    pub fn header(&self) -> &[String] {
        &self.header.names
    }

    /// The name of a column as the file spells it.
    pub fn label(&self, column: usize) -> &str {
        &self.header.labels[column]
    }

    /// The one column that has this name.
    pub fn column(&self, label: &str) -> Result<usize> {
        let name = column_name(label);
        let mut columns = (0..self.header().len()).filter(|&at| self.header()[at] == name);
        let problem = match (columns.next(), columns.next()) {
            (Some(column), None) => return Ok(column),
            (None, _) => format!("there is no column {name}"),
            _ => format!("two columns are called {name}; rename one"),
        };
        Err(Error::bad_input(problem).about(self.name()))
    }

    /// Semicolons come from places where `1.234` may mean a thousand and more.
    pub fn may_group_with_points(&self) -> bool {
        self.header.layout == InputLayout::Delimited(b';')
    }

    /// Passes over blank rows, comments and repeats of the header.
    pub fn next_row(&mut self) -> Result<Option<Row<'_>>> {
        self.next(false)
    }

    /// As `next_row`, but a blank line is a row too, as it is where all of a row's fields are empty.
    pub fn next_row_or_blank(&mut self) -> Result<Option<Row<'_>>> {
        self.next(true)
    }

    fn next(&mut self, keeps_blanks: bool) -> Result<Option<Row<'_>>> {
        while self.read_record()? {
            let feed = self.parser.get_ref();
            let width = self.header.names.len();
            if let Some(extra) = self.record.iter().skip(width).find(|f| !bare(f).is_empty()) {
                return Err(feed.locate(Error::bad_input(format!(
                    "the header has {width} columns, and `{}` is in none of them; name the column, \
                     or look for a stray separator",
                    excerpt(extra)
                ))));
            }
            let fields = || self.record.iter().map(bare);
            let is_header = fields().eq(self.header.labels.iter().map(String::as_str));
            if !is_header && (keeps_blanks || !fields().all(str::is_empty)) {
                let (line, layout) = (feed.row_line, feed.layout);
                return Ok(Some(Row { record: &self.record, line, layout }));
            }
        }
        Ok(None)
    }

    fn read_record(&mut self) -> Result<bool> {
        self.parser.get_mut().row_bytes = 0;
        if let InputLayout::Delimited(delimiter) = self.header.layout {
            let found = self.parser.read_record(&mut self.record);
            unescape_markdown(delimiter, &mut self.record);
            return found.map_err(|error| {
                let feed = self.parser.get_mut();
                feed.failure
                    .take()
                    .unwrap_or_else(|| feed.locate(Error::bad_input(error.to_string())))
            });
        }
        let feed = self.parser.get_mut();
        if !feed.advance()? {
            return Ok(false);
        }
        let text = feed.lines.text();
        self.record.clear();
        let width = self.header.names.len();
        // Only what has no column can be a comment: a field may begin with `#` too.
        let trimmed = |fields: usize| if fields > width { uncommented(text) } else { text };
        match self.header.layout {
            _ if text.trim().is_empty() => Ok(()),
            InputLayout::Spaced if uncommented(text).is_empty() => Ok(()),
            InputLayout::Json => json_fields(&self.header, text, &mut self.record),
            InputLayout::Aligned => {
                aligned_fields(&self.header, trimmed(aligned_spans(text).count()), &mut self.record)
            }
            InputLayout::Pairs => {
                self.record.extend(pair_fields(text));
                if self.record.len() > width { Err(not_a_pair(text)) } else { Ok(()) }
            }
            _ => {
                self.record.extend(trimmed(text.split_whitespace().count()).split_whitespace());
                Ok(())
            }
        }
        .map_err(|error| feed.locate(error))?;
        Ok(true)
    }
}

fn json_fields(header: &Header, text: &str, record: &mut StringRecord) -> Result<()> {
    let members = json_members(text).ok_or_else(|| {
        Error::bad_input(format!("`{}` is not one JSON object; mend the line", excerpt(text)))
    })?;
    for label in &header.labels {
        let member = (members.iter().find(|(key, _)| key == label))
            .or_else(|| members.iter().find(|(key, _)| column_name(key) == column_name(label)));
        record.push_field(member.map_or("", |(_, field)| field));
    }
    Ok(())
}

/// An empty field leaves no trace in aligned text, so in a short row each field goes to the column
/// whose name it lines up with.
fn aligned_fields(header: &Header, text: &str, record: &mut StringRecord) -> Result<()> {
    let spans: Vec<Range<usize>> = aligned_spans(text).collect();
    if spans.len() >= header.names.len() {
        record.extend(spans.into_iter().map(|span| &text[span]));
        return Ok(());
    }
    let mut spans = spans.into_iter().peekable();
    for heading in aligned_spans(&header.text) {
        let span = spans.next_if(|span| span.start == heading.start || span.end == heading.end);
        record.push_field(span.map_or("", |span| &text[span]));
    }
    match spans.peek() {
        None => Ok(()),
        Some(_) => Err(Error::bad_input(
            "the row has too few fields, and they do not line up with the header; write the table \
             as CSV",
        )),
    }
}

/// Hands the CSV parser one line at a time, so that each row's line and length are known.
struct Feed {
    lines: Lines,
    layout: InputLayout,
    /// How much of the current line the parser has, until it has the line's end.
    sent: Option<usize>,
    row_line: u64,
    row_bytes: usize,
    /// Those in the row, which are counted once it is long enough to have too many.
    separators: usize,
    failure: Option<Error>,
}

impl Feed {
    /// Moves to the next line of the row, or to the first of a new row if `row_bytes` is 0.
    fn advance(&mut self) -> Result<bool> {
        while self.lines.advance()? {
            if self.row_bytes == 0 {
                let text = self.lines.text();
                if is_decoration(text) && !text.trim().is_empty() {
                    continue;
                }
                (self.row_line, self.separators) = (self.lines.number(), 0);
            }
            self.row_bytes += self.lines.text().len() + 1;
            if self.row_bytes > LONGEST_LINE + 1 {
                return Err(self.locate(too_long().about("a quote is left open")));
            }
            if self.row_bytes > MOST_FIELDS {
                self.separators += self.layout.separators(self.lines.text());
                if self.separators >= MOST_FIELDS {
                    return Err(self.locate(too_many_fields()));
                }
            }
            return Ok(true);
        }
        if self.row_bytes > 0 {
            let message = "a quote opens here and never closes; close it or remove it";
            return Err(self.locate(Error::bad_input(message)));
        }
        Ok(false)
    }

    fn locate(&self, error: Error) -> Error {
        error.about(format_args!("{}, line {}", self.lines.name(), self.row_line))
    }
}

impl Read for Feed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let sent = match self.sent.take() {
            Some(sent) => sent,
            None => match self.advance() {
                Ok(true) => 0,
                Ok(false) => return Ok(0),
                Err(error) => {
                    self.failure = Some(error);
                    return Err(io::ErrorKind::InvalidData.into());
                }
            },
        };
        // The parser would pass over a blank line, which is a row where a table has one column.
        let is_blank = self.lines.text().is_empty() && self.row_bytes == 1;
        let text = if is_blank { "\"\"" } else { self.lines.text() };
        let len = (&text.as_bytes()[sent..]).read(buffer)?;
        if len == buffer.len() {
            self.sent = Some(sent + len);
            return Ok(len);
        }
        buffer[len] = b'\n';
        Ok(len + 1)
    }
}
