//! Which columns of a file stand for which flags.

use super::{flag_of, schema_with, text_of};
use crate::engine::Spec;
use crate::engine::input::{ColumnMap, Lines, Roles, TableReader, Vocabulary};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Columns {
    /// The columns that are read, with `n` first if it is one of them.
    pub names: Vec<&'static str>,
    pub roles: Roles,
    /// What was taken for the step, and what is left unread.
    pub notes: Vec<String>,
}

/// `mentioned` are the names in the job's expressions and `--columns`.
pub(super) fn read_header(
    lines: Lines,
    spec: &dyn Spec,
    mentioned: &[String],
) -> Result<(TableReader, Columns)> {
    let text_of = |flag: &str| text_of(&mut *spec.cloned(), flag);
    let map = text_of("--map").as_deref().map(ColumnMap::parse).transpose()?.unwrap_or_default();
    let schema = schema_with(spec, &[])?;
    let known: Vec<&str> = schema.headings.iter().map(|heading| heading.name()).collect();
    let readable = spec.input_columns(&[]);
    map.ensure_read(&known)?;
    let seeks_step =
        readable.contains(&"p") && text_of("-p").is_none() && schema_with(spec, &["p"]).is_ok();
    // The last column is the answer, even where a flag has its name, as `-p` has in `least-step`.
    let answer = known.last().map(|name| flag_of(name)).unwrap_or_default();
    let flags = Vec::from_iter(spec.cloned().fields().into_iter().map(|(flag, _)| flag));
    let mut vocabulary = Vocabulary {
        read: Vec::new(),
        known: known.iter().map(|&name| name.to_owned()).collect(),
        mentioned: mentioned.to_vec(),
        flags: flags.into_iter().filter(|flag| flag.name != answer).collect(),
        seeks_step,
        step_advice: seeks_step.then_some("give -p"),
    };

    let needed = if text_of("-n").is_some() { readable } else { &["n"] };
    let is_header =
        |header: &[String]| needed.iter().any(|name| vocabulary.place(header, name).is_some());
    let wanted = format!("a column {} (--map 'n=COLUMN' names one)", needed.join(" or "));
    let reader = TableReader::mapped(lines, &map, &wanted, is_header)?;
    let (file, readable) = (reader.name(), spec.input_columns(reader.header()));
    vocabulary.read = readable.iter().map(|&name| name.to_owned()).collect();
    let roles = vocabulary.roles(&reader)?;

    let names = Vec::from_iter(readable.iter().copied().filter(|name| roles.has(name)));
    if let Some(name) = names.iter().find(|name| text_of(&flag_of(name)).is_some()) {
        let flag = flag_of(name);
        let problem =
            format!("both {flag} and a column give {name}; leave out the flag, or the column");
        return Err(Error::bad_input(problem).about(file));
    }
    schema_with(spec, &names).map_err(|error| {
        let flags: Vec<String> = names.iter().map(|name| flag_of(name)).collect();
        error.about(format_args!("the columns of {file} stand for {}", flags.join(" and ")))
    })?;

    let mut notes = Vec::new();
    if let Some(label) = &roles.step_label {
        notes.push(format!("{file}: the column {label} is taken for the step p"));
    } else if seeks_step && !roles.has("p") {
        notes.push(format!("{file} has no column p, so the step is 2; -p gives another"));
    }
    if !roles.unread_labels.is_empty() {
        let noun = if roles.unread_labels.len() == 1 { "column" } else { "columns" };
        notes.push(format!("{file}: left unread: the {noun} {}", roles.unread_labels.join(", ")));
    }
    Ok((reader, Columns { names, roles, notes }))
}
