//! Searching the OEIS file `stripped`, whose lines are like `A000045 ,0,1,1,2,`.

use std::borrow::Cow;
use std::fmt::Write;

use memchr::memmem::Finder;
use num_bigint::BigInt;

use crate::engine::input::{self, Lines, excerpt};
use crate::{Error, Result};

const MOST_DROPPED: usize = 3;

/// Terms are dropped only while this many are left; fewer would match by chance.
const LEAST_KEPT: usize = 5;

/// The terms that must agree, at least, where an entry ends before the query does.
const LEAST_OVERLAP: usize = 6;

/// The terms sought: as they are, with one added and with one taken away.
pub(crate) struct Query {
    variants: Vec<Variant>,
    most_dropped: usize,
}

struct Variant {
    name: Option<&'static str>,
    terms: Vec<String>,
    /// The terms that every match holds, however many are dropped, as the file spells them.
    core: Finder<'static>,
    /// For each number dropped, the terms that a match begins with.
    openings: Vec<Finder<'static>>,
}

/// Sorts best first.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Match {
    /// The terms dropped, and whether the rest were shifted.
    distance: (usize, bool),
    /// Where in the entry the first term that was kept lies, from 1.
    pub position: usize,
    pub id: String,
    pub how: String,
}

impl Query {
    pub fn new(terms: &[BigInt]) -> Result<Self> {
        if terms.is_empty() {
            return Err(Error::bad_input(
                "there are no terms to look up; give some, as in 1,2,5,14",
            ));
        }
        let most_dropped = terms.len().saturating_sub(LEAST_KEPT).min(MOST_DROPPED);
        let variant = |(shift, name): (i32, _)| {
            let terms: Vec<String> = terms.iter().map(|term| (term + shift).to_string()).collect();
            let finder = |from: usize, to: usize| {
                let list = format!(",{},", terms[from..terms.len().min(to)].join(","));
                Finder::new(&list).into_owned()
            };
            let openings =
                (0..=most_dropped).map(|from| finder(from, from + LEAST_OVERLAP)).collect();
            Variant { name, core: finder(most_dropped, LEAST_OVERLAP), openings, terms }
        };
        let shifts = [(0, None), (1, Some("plus-one")), (-1, Some("minus-one"))];
        Ok(Self { variants: shifts.map(variant).into(), most_dropped })
    }

    /// `list` has a comma before and after each term.
    fn best_match(&self, id: &str, list: &str) -> Option<Match> {
        let holds = |terms: &Finder| terms.find(list.as_bytes()).is_some();
        let likely =
            self.variants.iter().filter(|v| holds(&v.core) && v.openings.iter().any(holds));
        let mut matches = Vec::new();
        for variant in likely {
            let entry: Vec<&str> = list.trim_matches(',').split(',').collect();
            matches.extend((0..=self.most_dropped).find_map(|dropped| {
                let position = position(&entry, &variant.terms[dropped..])?;
                let cut = (dropped > 0).then(|| format!("dropped-{dropped}"));
                let words: Vec<&str> = cut.as_deref().into_iter().chain(variant.name).collect();
                let how = if words.is_empty() { "exact".to_owned() } else { words.join(" ") };
                let distance = (dropped, variant.name.is_some());
                Some(Match { distance, position, id: id.to_owned(), how })
            }));
        }
        matches.into_iter().min()
    }
}

/// The file keeps only the start of each sequence, so `terms` may run past the end of `entry`, if
/// they cover at least half of it.
fn position(entry: &[&str], terms: &[String]) -> Option<usize> {
    let overlap = terms.len().min(LEAST_OVERLAP.max(entry.len() / 2));
    let fits = |&at: &usize| entry[at..].iter().zip(terms).all(|(known, term)| known == term);
    (0..=entry.len().checked_sub(overlap)?).find(fits).map(|at| at + 1)
}

/// The best match in each entry of `database` that has one, best first.
pub(crate) fn search(query: &Query, mut database: Lines) -> Result<Vec<Match>> {
    let (mut matches, mut has_entries) = (Vec::new(), false);
    while database.advance()? {
        let line = database.text().trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let (id, list) = entry(line).map_err(|error| database.locate(error))?;
        matches.extend(query.best_match(id, &list));
        has_entries = true;
    }
    if !has_entries {
        return Err(not_stripped("there are no sequences").about(database.name()));
    }
    matches.sort();
    Ok(matches)
}

/// The A-number, and the terms as `,0,1,1,2,`.
fn entry(line: &str) -> Result<(&str, Cow<'_, str>)> {
    let malformed = || not_stripped(&format!("`{}` is not a sequence", excerpt(line)));
    let number = line.trim_start_matches('"').strip_prefix(['A', 'a']).ok_or_else(malformed)?;
    let list = number.trim_start_matches(|c: char| c.is_ascii_digit());
    if list.len() == number.len() {
        return Err(malformed());
    }
    let (id, list) = (line[..line.len() - list.len()].trim_start_matches('"'), list.trim_start());
    // With no early exit, the compiler checks many bytes at once.
    let is_plain = list.bytes().fold(true, |all, b| all & matches!(b, b'0'..=b'9' | b',' | b'-'));
    if is_plain && list.starts_with(',') && list.ends_with(',') {
        return Ok((id, list.into()));
    }
    let mut plain = String::from(",");
    for word in input::words(list) {
        let term = input::integer(word).map_err(|error| not_stripped(&error.to_string()))?;
        write!(plain, "{},", term.unwrap_or_default()).map_err(|_| malformed())?;
    }
    Ok((id, plain.into()))
}

fn not_stripped(problem: &str) -> Error {
    Error::bad_input(format!(
        "{problem}; --db takes the OEIS file `stripped`, whose lines are like `A000045 ,0,1,1,2,`"
    ))
}
