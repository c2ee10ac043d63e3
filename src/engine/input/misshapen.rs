//! Naming the cause, where a file's numbers are laid out in a way that is not read.

use super::is_digits;
use super::layout::{bare, has_digit_first};

pub(super) const LEADING_COUNT: &str = "the first number looks like a count of what follows, as in a programming contest; remove that line, and give a table a header such as n,p";

const SIDEWAYS: &str = "the table lies sideways, with each quantity along a row; transpose it, so that each has a column";

const GRID: &str = "this is a grid, with one quantity along the top and another down the side; write a row for each of its cells, under a header such as n,p,survivor";

/// A line's shape shows in this many cells.
const MOST_CELLS: usize = 1000;

fn cells(text: &str) -> Vec<&str> {
    let text = text.trim_end().trim_matches('|');
    match [';', '\t', '|', ','].into_iter().find(|&mark| text.contains(mark)) {
        Some(mark) => text.trim_end_matches(mark).split(mark).map(bare).take(MOST_CELLS).collect(),
        None => {
            // Indented text may have an empty corner.
            let corner = text.starts_with("  ").then_some("");
            corner.into_iter().chain(text.split_whitespace()).take(MOST_CELLS).collect()
        }
    }
}

fn are_numbers(cells: &[&str]) -> bool {
    !cells.is_empty() && cells.iter().all(|cell| is_digits(cell))
}

fn has_label(cells: &[&str]) -> bool {
    matches!(cells, [label, rest @ ..] if !has_digit_first(label) && !label.is_empty() && are_numbers(rest))
}

/// Whether `text` is a name and then numbers, as in `n, 5, 6, 7`.
pub(super) fn is_labelled(text: &str) -> bool {
    has_label(&cells(text))
}

/// What is wrong with a file that opens with these lines, if they have a shape that is often met.
pub(super) fn misshapen<'a>(lines: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    let lines: Vec<Vec<&str>> = lines.map(cells).collect();
    if let [count, next, ..] = &lines[..]
        && count.len() == 1
        && are_numbers(count)
        && next.len() > 1
        && are_numbers(next)
    {
        return Some(LEADING_COUNT);
    }
    if matches!(&lines[..], [indices, values] if is_bare_and_sideways(indices, values)) {
        return Some(SIDEWAYS);
    }
    // Titles may come first, but no row of numbers.
    let mut neighbours = lines.windows(2).take_while(|two| !are_numbers(&two[0]));
    neighbours.find_map(|two| shape_of(&two[0], &two[1]))
}

fn shape_of(top: &[&str], next: &[&str]) -> Option<&'static str> {
    // The top of a grid is like `n\p, 2, 3` or `n, p=2, p=3`.
    let is_heading = |cell: &&str| is_digits(cell.rsplit('=').next().unwrap_or(cell).trim());
    let next_numbers = next.strip_prefix(&[""]).unwrap_or(next);
    if has_label(top) && has_label(next) && top.len() == next.len() {
        Some(SIDEWAYS)
    } else {
        let is_grid = top.len() > 2 && top[1..].iter().all(is_heading);
        (is_grid && next_numbers.len() == top.len() && are_numbers(next_numbers)).then_some(GRID)
    }
}

/// `1 2 3 4` above `2 5 2 4`, which does not go on from it as the next line of a list might.
fn is_bare_and_sideways(indices: &[&str], values: &[&str]) -> bool {
    let counts_from = |first: usize| indices.iter().zip(first..).all(|(i, at)| i.parse() == Ok(at));
    indices.len() > 3
        && indices.len() == values.len()
        && (counts_from(0) || counts_from(1))
        && are_numbers(values)
        && values[0].parse().is_ok_and(|first: usize| first < indices.len())
}
