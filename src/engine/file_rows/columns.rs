//! Which columns of a file stand for which flags.

use super::{flag_of, schema_with, text_of};
use crate::engine::input::{ColumnMap, Lines, StepColumn, TableReader, excerpt};
use crate::engine::{Notes, Spec};
use crate::{Error, Result};

/// The columns that are read, with `n` first if it is one of them.
#[derive(Clone)]
pub(super) struct Columns {
    pub names: Vec<&'static str>,
    /// Where the file has each.
    pub places: Vec<usize>,
}

/// Reads the header, and says in `notes` what was taken for the step and what is left unread.
pub(super) fn read_header(
    lines: Lines,
    spec: &dyn Spec,
    notes: &Notes,
) -> Result<(TableReader, Columns)> {
    let text_of = |flag: &str| text_of(&mut *spec.cloned(), flag);
    let map = text_of("--map").as_deref().map(ColumnMap::parse).transpose()?.unwrap_or_default();
    let schema = schema_with(spec, &[])?;
    let known: Vec<&str> = schema.headings.iter().map(|heading| heading.name()).collect();
    let readable = spec.input_columns(&[]);
    map.ensure_read(&known)?;
    let wants_step =
        readable.contains(&"p") && text_of("-p").is_none() && schema_with(spec, &["p"]).is_ok();
    let step = |header: &[String]| match wants_step {
        true => StepColumn::of(header, &known),
        false => StepColumn::None,
    };

    let needed = if text_of("-n").is_some() { readable } else { &["n"] };
    let is_header = |header: &[String]| {
        header.iter().any(|name| needed.contains(&name.as_str()))
            || (needed.contains(&"p") && step(header) != StepColumn::None)
    };
    let wanted = format!("a column {} (--map 'n=COLUMN' names one)", needed.join(" or "));
    let reader = TableReader::mapped(lines, &map, &wanted, is_header)?;
    let (file, header) = (reader.name(), reader.header());
    let refuse = |problem: String| Error::bad_input(problem).about(file);

    let mut columns = Columns { names: Vec::new(), places: Vec::new() };
    for &name in spec.input_columns(header).iter().filter(|&name| header.iter().any(|h| h == name))
    {
        let flag = flag_of(name);
        if text_of(&flag).is_some() {
            return Err(refuse(format!(
                "both {flag} and a column give {name}; leave out the flag, or the column"
            )));
        }
        columns.names.push(name);
        columns.places.push(reader.column(name)?);
    }
    let label = |place: usize| excerpt(reader.label(place));
    match step(header) {
        StepColumn::None if wants_step && !columns.names.contains(&"p") => {
            notes.tell(format_args!("{file} has no column p, so the step is 2; -p gives another"));
        }
        StepColumn::None => {}
        StepColumn::Taken(place) => {
            notes.tell(format_args!("{file}: the column {} is taken for the step p", label(place)));
            columns.names.push("p");
            columns.places.push(place);
        }
        StepColumn::Guessed(places) => {
            let label = label(places[0]);
            return Err(refuse(format!(
                "the column {label} may be the step, or something else; if it is, add --map 'p={label}', and if not, give -p"
            )));
        }
    }
    schema_with(spec, &columns.names).map_err(|error| {
        let flags: Vec<String> = columns.names.iter().map(|name| flag_of(name)).collect();
        error.about(format_args!("the columns of {file} stand for {}", flags.join(" and ")))
    })?;
    let unread = reader.unread_labels(&columns.places);
    if !unread.is_empty() {
        let noun = if unread.len() == 1 { "column" } else { "columns" };
        notes.tell(format_args!("{file}: left unread: the {noun} {}", unread.join(", ")));
    }
    Ok((reader, columns))
}
