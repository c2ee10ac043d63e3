//! The numbers that a version 1 job took from each `@FILE`, of which it stored the name and the hash.

use std::io::{Cursor, Read};

use flate2::read::MultiGzDecoder;

use super::super::{StoredJob, hash_file};
use super::formula::{self, Part};
use super::words::doubled;
use crate::engine::input::{Lines, List, decimal, integer, is_read_once, words};
use crate::engine::range::parse_number;

/// The job with the numbers in place of each `@FILE` that is refused today, or is read otherwise.
/// A file that is gone or has changed is left as it is, for the run to refuse.
pub(super) fn with_lists_as_before(job: &StoredJob) -> StoredJob {
    let word_as_before = |word: &String| {
        let (flag, file) = word.split_once("=@").filter(|(flag, _)| *flag != "--input")?;
        let hash = job.value_of(&format!("--file-hash={file}")).filter(|_| !is_read_once(file))?;
        hash_file(file.as_ref()).ok().filter(|found| found == hash)?;
        let numbers = numbers_in(lines_of(file)?)?;
        let is_ordered = matches!(flag, "--counts" | "--ranks");
        let today = Lines::open(file).and_then(|lines| List::read_all(lines, is_ordered));
        (!today.is_ok_and(|list| list.text == numbers)).then(|| format!("{flag}={numbers}"))
    };
    let words = Vec::from_iter(job.0.iter().map(|it| word_as_before(it).unwrap_or(it.clone())));
    let is_read = |file: &str| {
        job.value_of("--input") == Some(file)
            || words.iter().any(|word| word.ends_with(&format!("@{file}")))
    };
    let is_needed = |word: &&String| {
        let hashed = word.strip_prefix("--file-hash=").and_then(|rest| rest.rsplit_once('='));
        hashed.is_none_or(|(file, _)| is_read(file))
    };
    StoredJob(words.iter().filter(is_needed).cloned().collect())
}

/// UTF-16 needed no byte-order mark.
pub(super) fn lines_of(file: &str) -> Option<Lines> {
    let mut bytes = std::fs::read(file).ok()?;
    let mut unpacked = Vec::new();
    if MultiGzDecoder::new(&bytes[..]).read_to_end(&mut unpacked).is_ok() {
        bytes = unpacked;
    }
    let mark: &[u8] = match bytes[..] {
        [_, 0, ..] => b"\xFF\xFE",
        [0, ..] => b"\xFE\xFF",
        _ => b"",
    };
    Lines::new(file, Box::new(mark.chain(Cursor::new(bytes)))).ok()
}

/// The list as it would be typed. Version 1 accepted these very bytes, so its checks are left out.
fn numbers_in(mut file: Lines) -> Option<String> {
    let mut lines: Vec<Vec<String>> = Vec::new();
    while file.advance().ok()? {
        let text = file.text().split('#').next()?.trim();
        let is_decoration =
            text.starts_with("```") || text.chars().all(|c| "-+|: \t\x1A".contains(c));
        let has_digit_first = |word: &str| {
            word.trim_start_matches(['-', '+', '\u{2212}']).starts_with(char::is_numeric)
        };
        let is_title = lines.is_empty() && !words(text).any(has_digit_first);
        if !is_decoration && !is_title && words(text).next().is_some() {
            lines.push(words(text).map(number).collect::<Option<_>>()?);
        }
    }
    let index = |line: &[String]| decimal(&line[0]).or_else(|| parse_number("", &line[0]).ok());
    let is_b_file = lines.len() > 1
        && lines.iter().all(|line| line.len() == 2)
        && lines.windows(2).all(|two| index(&two[0]).map(|it| it + 1) == index(&two[1]));
    let terms = lines.into_iter().flat_map(|line| line.into_iter().skip(is_b_file.into()));
    Some(Vec::from_iter(terms).join(","))
}

/// A formula whose doubles may have misled version 1 stays one, so that the work is held in doubt.
pub(super) fn number(word: &str) -> Option<String> {
    if let Ok(Some(number)) = integer(word) {
        return Some(number.to_string());
    }
    let plain = |c: char| match c {
        '\'' | '\u{2019}' => None,
        '\u{2212}' | '\u{2013}' => Some('-'),
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(u32::from(c) - 0xFEE0),
        _ => Some(c),
    };
    let mut text: String = word.chars().filter_map(plain).collect();
    if !text.contains(['e', 'E', '^']) {
        // A mark separated thousands, as in `2.667`, unless only zeros followed it.
        let float = text.rsplit_once(['.', ',']).filter(|(_, it)| it.bytes().all(|b| b == b'0'));
        text = float.map_or(&*text, |(whole, _)| whole).replace(['.', ',', '_'], "");
    }
    let (part, slashes) = formula::read(&text, &|_| Part::default())?;
    let value = parse_number("", &doubled(&text, &slashes.between_integers));
    Some(value.ok().filter(|_| !part.may_be_wrong).map_or(text, |value| value.to_string()))
}
