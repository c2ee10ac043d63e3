//! `@FILE` in place of a list.

use super::{Flag, Flags};
use crate::engine::Notes;
use crate::engine::input::{Lines, List, excerpt, names_in_file, typed_names};
use crate::limits::ensure_memory;
use crate::{Error, Result};

fn file_of(list: &str) -> Option<&str> {
    list.trim().strip_prefix('@')
}

/// The files that stand for lists, in the order of the flags.
pub(crate) fn list_files(flags: &mut dyn Flags) -> Vec<String> {
    let lists = flags.fields().into_iter().flat_map(|(_, field)| field.lists());
    lists.filter_map(|list| file_of(list).map(str::to_owned)).collect()
}

/// Whether the flag's lists are piles of cards. The flag checks them itself, and a stored job holds
/// them in place of their files.
pub(crate) fn holds_piles(flag: &Flag) -> bool {
    matches!(flag.value_name, "KIND" | "CARDS")
}

/// Puts the numbers or the names of each such file in its place. A `--deck` then gives `-n`.
pub(crate) fn read_list_files(flags: &mut dyn Flags, notes: &Notes) -> Result<()> {
    read_some_list_files(flags, notes, |_, _| true)?;
    if let Some(deck) = deck(flags)
        && let Some(n) = flags.field("-n").filter(|n| n.texts().is_empty())
    {
        let names = typed_names(&deck).map_err(|error| error.about("--deck"))?;
        n.read(&names.len().max(1).to_string())?;
    }
    Ok(())
}

fn deck(flags: &mut dyn Flags) -> Option<String> {
    flags.field("--deck")?.texts().pop()
}

/// [`read_list_files`] for the flags and files that are `wanted`.
pub(crate) fn read_some_list_files(
    flags: &mut dyn Flags,
    notes: &Notes,
    wanted: impl Fn(&Flag, &str) -> bool,
) -> Result<()> {
    let has_names = deck(flags).is_some();
    for (flag, field) in flags.fields() {
        for list in field.lists() {
            if let Some(file) = file_of(list).filter(|file| wanted(&flag, file)) {
                let items = open(file).and_then(|lines| {
                    match has_names && (holds_piles(&flag) || flag.name == "--card") {
                        true => names_in_file(lines, |note| notes.tell(format_args!("{note}"))),
                        false => numbers_in(lines, &flag, notes),
                    }
                });
                *list = items.map_err(|error| error.about(flag.name))?;
            }
        }
    }
    Ok(())
}

fn open(file: &str) -> Result<Lines> {
    if file.is_empty() {
        return Err(Error::bad_input("the name of a file must follow `@`, as in @sizes.txt"));
    }
    Lines::open(file)
}

fn numbers_in(lines: Lines, flag: &Flag, notes: &Notes) -> Result<String> {
    let name = lines.name().to_owned();
    // A `RANGE` is a set, and a pile that lacks a card is refused in any case.
    let is_ordered = flag.value_name == "LIST";
    let list = List::read_all(lines, is_ordered)?;
    if list.is_b_file {
        notes.tell(format_args!(
            "{name} is read as a b-file: the second number of each line is used"
        ));
    }
    let is_refused =
        |term: &str| term.starts_with(['-', '0']) && !flag.is_signed && !holds_piles(flag);
    let refused = list.terms().zip(1u64..).find(|(term, _)| is_refused(term));
    let problem = match refused {
        Some((term, place)) => format!(
            "number {place} of the list is {}, and each must be at least 1; correct or remove it",
            excerpt(term)
        ),
        None if list.text.is_empty() => {
            "the file has no numbers; check the command that made it".into()
        }
        None => {
            ensure_memory(bytes_to_hold(&list, flag), &format!("the list in {name}"))?;
            return Ok(list.text);
        }
    };
    Err(Error::bad_input(problem).about(name))
}

/// The most that a job takes for the list: a few copies of its text, and its numbers.
fn bytes_to_hold(list: &List, flag: &Flag) -> f64 {
    let each = match flag.value_name {
        "LIST" => 160,
        "KIND" => 80,
        _ if list.terms().all(|term| term.parse::<u64>().is_ok()) => 24,
        _ => 1000,
    };
    (4 * list.text.len() + each * list.terms().count()) as f64
}
