//! Finding the line that names the columns, below any titles.

use super::layout::{
    InputLayout, MOST_FIELDS, has_digit_first, is_decoration, pair_fields, too_many_fields,
    uncommented,
};
use super::lines::LONGEST_LINE;
use super::misshapen::{is_labelled, misshapen};
use super::{Lines, excerpt};
use crate::{Error, Result};

/// A header is sought no further down than this many lines, or lines of numbers.
const MOST_LINES: usize = 1000;
const MOST_NUMBER_LINES: usize = 5;

/// A longer line is not split in search of names, as each way to split it takes several copies.
const LONGEST_HEADER: usize = MOST_FIELDS - 1;

/// The names given to the columns of a b-file, which has no header.
pub(crate) const B_FILE_COLUMNS: [&str; 2] = ["index", "value"];

pub(super) struct Header {
    pub layout: InputLayout,
    pub text: String,
    /// As the file spells them.
    pub labels: Vec<String>,
    pub names: Vec<String>,
}

/// The form in which column names are compared: `Fixed Points` is `fixed_points`.
pub(crate) fn column_name(label: &str) -> String {
    label.split_whitespace().collect::<Vec<_>>().join("_").to_lowercase()
}

impl Header {
    fn new(layout: InputLayout, text: &str) -> Self {
        let labels = layout.split(text);
        let names = labels.iter().map(|label| column_name(label)).collect();
        Self { layout, text: text.to_owned(), labels, names }
    }

    /// The accepted way to divide `text` that gives the most columns; spaces are a last resort.
    fn read(text: &str, accepts: impl Fn(&[String]) -> bool) -> Option<Self> {
        let is_tried = |&layout: &InputLayout| match layout {
            InputLayout::Json => text.trim_start().starts_with('{'),
            _ => text.len() <= LONGEST_HEADER,
        };
        let layouts = InputLayout::ALL.into_iter().rev().filter(is_tried);
        let headers = layouts.map(|layout| Self::new(layout, text));
        headers.filter(|header| !header.names.is_empty() && accepts(&header.names)).max_by_key(
            |h| {
                let is_marked = matches!(h.layout, InputLayout::Delimited(_)) && h.names.len() > 1;
                let is_aligned = h.layout == InputLayout::Aligned && h.names.len() > 1;
                (h.layout == InputLayout::Json, is_marked, is_aligned, h.names.len())
            },
        )
    }

    /// Finds the header that `is_header` accepts, which may be that of a b-file. Like the two
    /// below, it leaves `lines` just before the first row.
    pub fn find(
        lines: &mut Lines,
        wanted: &str,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Self> {
        let Opening { seen, found } = Opening::read(lines, &is_header)?;
        // `n,41` above `p,3` has the names, and no row below them.
        let found = found.filter(|(first_row, header)| {
            !is_labelled(&header.text) || seen[*first_row..].iter().any(|(_, row)| is_numbers(row))
        });
        let (first_pair, pairs) = b_file(&seen);
        let is_pair = seen.get(first_pair).is_some_and(|(_, text)| is_pair(text));
        let pairs = (is_pair && is_header(&pairs.names)).then_some((first_pair, pairs));
        let found = found.or(pairs).ok_or_else(|| missing(&seen, wanted).about(lines.name()))?;
        Ok(rewind(lines, seen, found))
    }

    /// A header that has the `B_FILE_COLUMNS`, whatever the file calls them, if anything.
    pub fn of_b_file(lines: &mut Lines) -> Result<Self> {
        let Opening { seen, found } = Opening::read(lines, |names| pair_places(names).is_some())?;
        let named = found.and_then(|(first_row, mut header)| {
            let places = pair_places(&header.names)?;
            header.names.fill(String::new());
            for (place, name) in places.into_iter().zip(B_FILE_COLUMNS) {
                header.names[place] = name.to_owned();
            }
            // "Table of n, a(n) for n = 1..20" is a title: the rows do not have its columns.
            let row = seen[first_row..].iter().find(|(_, text)| is_numbers(text));
            let row = row.filter(|(_, text)| text.len() <= LONGEST_HEADER);
            let width = row.map_or(usize::MAX, |(_, text)| header.layout.split(text).len());
            places.iter().all(|&place| place < width).then_some((first_row, header))
        });
        let found = named.unwrap_or_else(|| b_file(&seen));
        let (has_header, first_term) = (!found.1.text.is_empty(), seen.get(found.0));
        if !has_header && first_term.is_none_or(|(_, text)| !is_pair(text)) {
            let no_terms = || {
                let text = excerpt(contents(&seen).next().filter(|_| first_term.is_none())?);
                Some(format!("there are no terms such as `5 120`; the first line is `{text}`"))
            };
            if let Some(problem) = misshapen(contents(&seen)).map(str::to_owned).or_else(no_terms) {
                return Err(Error::bad_input(problem).about(lines.name()));
            }
        }
        Ok(rewind(lines, seen, found))
    }

    /// The header that has `names`; with none, the columns are those, in that order.
    pub fn or_assumed(lines: &mut Lines, names: &[&str]) -> Result<Self> {
        let has_all = |header: &[String]| names.iter().all(|name| header.iter().any(|h| h == name));
        let Opening { seen, found } = Opening::read(lines, has_all)?;
        let found = found.unwrap_or_else(|| {
            let row = seen.iter().find(|(_, text)| !is_decoration(text));
            if row.is_some_and(|(_, text)| text.trim_start().starts_with('|')) {
                // A row of Markdown has a separator before its first field.
                return (0, Self::assumed(InputLayout::Delimited(b'|'), &[&[""], names].concat()));
            }
            let text = row.map_or("", |(_, text)| text);
            let fits = |layout: &InputLayout| layout.separators(text) + 1 == names.len();
            let of_a_long_row = || InputLayout::ALL[1..].iter().copied().find(fits);
            let layout = match text.len() <= LONGEST_HEADER {
                true => Self::read(text, |row| row.len() == names.len()).map(|row| row.layout),
                false => of_a_long_row(),
            };
            (0, Self::assumed(layout.unwrap_or(InputLayout::Delimited(b',')), names))
        });
        Ok(rewind(lines, seen, found))
    }

    fn assumed(layout: InputLayout, names: &[&str]) -> Self {
        let names: Vec<String> = names.iter().map(|&name| name.to_owned()).collect();
        Self { layout, text: String::new(), labels: names.clone(), names }
    }
}

fn rewind(lines: &mut Lines, seen: Vec<(u64, String)>, found: (usize, Header)) -> Header {
    let (first_row, header) = found;
    lines.unread(seen.into_iter().skip(first_row));
    header
}

/// The first lines of a file.
struct Opening {
    seen: Vec<(u64, String)>,
    /// The place in `seen` of the first row, and the header.
    found: Option<(usize, Header)>,
}

impl Opening {
    /// A title may hold the names too ("least p for each n"), so the header is the last line that
    /// `is_header` accepts before the numbers begin.
    fn read(lines: &mut Lines, is_header: impl Fn(&[String]) -> bool) -> Result<Self> {
        let mut seen: Vec<(u64, String)> = Vec::new();
        let mut found: Option<(usize, Header)> = None;
        let (mut number_lines, mut bytes) = (0, 0);
        while seen.len() < MOST_LINES
            && number_lines < MOST_NUMBER_LINES
            && bytes <= LONGEST_LINE
            && lines.advance()?
        {
            let text = lines.text();
            bytes += text.len();
            seen.push((lines.number(), text.to_owned()));
            if is_decoration(text) {
                continue;
            }
            if is_numbers(text) {
                number_lines += 1;
                if found.is_some() {
                    break;
                }
            } else if let Some(header) = Header::read(text, &is_header) {
                if header.layout == InputLayout::Json {
                    // An earlier object is a row that is damaged or lacks a key, and no title.
                    let first =
                        seen.iter().position(|(_, text)| text.trim_start().starts_with('{'));
                    found = first.map(|first| (first, header));
                    break;
                }
                found = Some((seen.len(), header));
            }
        }
        Ok(Self { seen, found })
    }
}

/// Whether most of the words of `text` are numbers, as in a row and not in a title.
fn is_numbers(text: &str) -> bool {
    let words =
        uncommented(text).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let lead: i32 = words.take(100).map(|word| if is_number(word) { 1 } else { -1 }).sum();
    lead > 0 && !text.trim_start().starts_with('{')
}

/// Where a header puts the index and the value.
fn pair_places(header: &[String]) -> Option<[usize; 2]> {
    let find = |names: &[&str]| header.iter().position(|name| names.contains(&name.as_str()));
    let index = find(&["n", "index"])?;
    let mut others = (0..header.len()).filter(|&at| at != index && !header[at].is_empty());
    let only_other = others.next().filter(|_| others.next().is_none());
    Some([index, find(&["a(n)", "a", "value", "term"]).or(only_other)?])
}

/// Where a b-file's terms begin, below any titles, and the header that it does not have.
fn b_file(seen: &[(u64, String)]) -> (usize, Header) {
    let is_term = |text: &str| pair_fields(text).into_iter().take(2).any(has_digit_first);
    let first = seen.iter().position(|(_, text)| is_term(text)).unwrap_or(seen.len());
    (first, Header::assumed(InputLayout::Pairs, &B_FILE_COLUMNS))
}

fn is_pair(text: &str) -> bool {
    matches!(pair_fields(text)[..], [index, _] if has_digit_first(index))
}

/// The lines that say something, without their comments.
fn contents(seen: &[(u64, String)]) -> impl Iterator<Item = &str> + Clone {
    seen.iter().map(|(_, text)| uncommented(text)).filter(|text| !text.trim().is_empty())
}

fn missing(seen: &[(u64, String)], wanted: &str) -> Error {
    let first = contents(seen).next().unwrap_or_default();
    let likeliest = contents(seen).take_while(|text| !is_numbers(text)).last();
    let [index, value] = B_FILE_COLUMNS;
    let advice = if let Some(problem) = misshapen(contents(seen)) {
        problem.to_owned()
    } else if is_numbers(first) && is_pair(first) && !first.contains(',') {
        format!("this looks like a b-file, whose columns are called {index} and {value}")
    } else if first.starts_with('[') && !is_numbers(first) {
        "this looks like a JSON array; write one object a line".to_owned()
    } else if contents(seen).any(|text| text.matches([',', ';', '\t', '|']).count() >= MOST_FIELDS)
    {
        too_many_fields().to_string()
    } else if let Some(header) = likeliest.and_then(|text| Header::read(text, |_| true)) {
        let named = header.labels.iter().filter(|label| !label.is_empty());
        let labels = Vec::from_iter(named.take(20).map(|label| excerpt(label))).join(", ");
        match header.text == first {
            true => format!("its columns are {labels}"),
            false => format!("it begins `{}`, and its columns are {labels}", excerpt(first)),
        }
    } else {
        format!("it begins `{}`; add a first line that names the columns", excerpt(first))
    };
    Error::bad_input(format!("found no header with {wanted}; {advice}"))
}
