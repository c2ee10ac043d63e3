//! Which columns of a file stand for which flags.

use crate::engine::input::{
    ColumnMap, Lines, Mentions, Roles, TableReader, Vocabulary, column_name,
};
use crate::engine::{Flag, Schema, Spec, column_of, leading_keys, text_of, with_keys};
use crate::{Error, Result};

#[derive(Clone)]
pub(super) struct Columns {
    /// The flags that the file gives, in the order of the table's keys.
    pub flags: Vec<Flag>,
    pub roles: Roles,
    /// What was taken for the step, and what is left unread.
    pub notes: Vec<String>,
}

impl Columns {
    pub fn flag_names(&self) -> Vec<&'static str> {
        self.flags.iter().map(|flag| flag.name).collect()
    }

    pub fn carried(&self) -> Vec<String> {
        self.roles.carried.iter().map(|(name, _)| name.clone()).collect()
    }
}

/// Finds the header. The flags are those that its columns may stand for.
pub(super) fn find_header(
    lines: Lines,
    spec: &dyn Spec,
    mentioned: &Mentions,
) -> Result<(TableReader, Vocabulary, Vec<Flag>)> {
    let is_given = |flag: &Flag| text_of(spec, flag.name).is_some();
    let map =
        text_of(spec, "--map").as_deref().map(ColumnMap::parse).transpose()?.unwrap_or_default();
    let flags = Vec::from_iter(spec.cloned().fields().into_iter().map(|(flag, _)| flag));
    let declared = |name: &&str| flags.iter().find(|flag| flag.name == *name).copied();
    let keys = Vec::from_iter(spec.about().keys.iter().filter_map(declared));
    let names = |flags: &[Flag]| Vec::from_iter(flags.iter().map(|flag| column_of(flag.name)));
    let schema = schema_with(spec, &[])?;
    let leading = leading_keys(spec);
    // Together they may give the table other columns.
    let missing = Vec::from_iter(leading.iter().copied().filter(|key| !is_given(key)));
    let widest = schema_with(spec, &missing).unwrap_or_else(|_| schema.clone());
    let known = Vec::from_iter(widest.headings.iter().map(|heading| heading.name().to_owned()));
    let mappable = Vec::from_iter(
        known.iter().cloned().chain(names(&keys).into_iter().filter(|name| !known.contains(name))),
    );
    let to_carry = lacking(&mappable, mentioned);
    let read = Vec::from_iter(mappable.iter().chain(&to_carry).map(|name| column_name(name)));
    map.ensure_read(&Vec::from_iter(read.iter().map(String::as_str)))?;
    let step = keys.iter().find(|flag| flag.name == "-p");
    let seeks_step =
        step.is_some_and(|&step| !is_given(&step) && schema_with(spec, &[step]).is_ok());
    // The last column is the answer, even where a flag has its name, as `-p` has in `least-step`.
    let answer = schema.headings.iter().rfind(|heading| heading.shown_by_default);
    let is_no_answer = |flag: &&Flag| answer.is_none_or(|last| last.name != column_of(flag.name));
    let mut vocabulary = Vocabulary {
        read: Vec::new(),
        flags: flags.iter().filter(is_no_answer).copied().collect(),
        known: known.clone(),
        mentioned: mentioned.all.clone(),
        to_carry,
        seeks_step,
        step_advice: seeks_step.then_some("give -p"),
    };

    let needed = names(if leading.iter().any(is_given) { &keys } else { &leading });
    let is_header =
        |header: &[String]| needed.iter().any(|name| vocabulary.place(header, name).is_some());
    let wanted =
        format!("a column {} (--map '{}=COLUMN' names one)", needed.join(" or "), needed[0]);
    let reader = TableReader::mapped(lines, &map, &wanted, is_header)?;
    // With a turn, the seat is the answer.
    let is_present =
        |flag: &Flag| is_given(flag) || reader.header().contains(&column_of(flag.name));
    let is_answer = |flag: &Flag| {
        let mut rivals = keys.iter().filter(|other| flag.excludes.contains(&other.name));
        known.contains(&column_of(flag.name)) && rivals.any(is_present)
    };
    let shape = spec.shape_of(&[reader.header(), &mentioned.wanted].concat());
    let is_fact = |flag: &Flag| shape.is_some_and(|it| it.facts.contains(&&*column_of(flag.name)));
    vocabulary.flags.retain(|flag| !is_fact(flag));
    let flags = Vec::from_iter(keys.iter().copied().filter(|it| !is_answer(it) && !is_fact(it)));
    vocabulary.read = names(&flags);
    Ok((reader, vocabulary, flags))
}

pub(super) fn read_header(
    lines: Lines,
    spec: &dyn Spec,
    mentioned: &Mentions,
) -> Result<(TableReader, Columns)> {
    let (reader, vocabulary, mut flags) = find_header(lines, spec, mentioned)?;
    let (file, roles) = (reader.name(), vocabulary.roles(&reader)?);

    flags.retain(|flag| roles.has(&column_of(flag.name)));
    if let Some(Flag { name, .. }) = flags.iter().find(|flag| text_of(spec, flag.name).is_some()) {
        let column = column_of(name);
        let problem =
            format!("both {name} and a column give {column}; leave out the flag, or the column");
        return Err(Error::bad_input(problem).about(file));
    }
    schema_with(spec, &flags).map_err(|error| {
        let flags = Vec::from_iter(flags.iter().map(|flag| flag.name));
        error.about(format_args!("the columns of {file} stand for {}", flags.join(" and ")))
    })?;

    let mut notes = Vec::new();
    if let Some(label) = &roles.step_label {
        notes.push(format!("{file}: the column {label} is taken for the step p"));
    } else if vocabulary.seeks_step && !roles.has("p") {
        notes.push(format!("{file} has no column p, so the step is 2; -p gives another"));
    }
    if !roles.unread_labels.is_empty() {
        let noun = if roles.unread_labels.len() == 1 { "column" } else { "columns" };
        notes.push(format!("{file}: left unread: the {noun} {}", roles.unread_labels.join(", ")));
    }
    let unread_key = |key: &Flag| roles.unread.contains(&column_of(key.name));
    if let Some(key) = leading_keys(spec).into_iter().find(unread_key)
        && let Ok(both) = schema_with(spec, &leading_keys(spec))
        && let Some(last) = both.headings.last()
    {
        let (key, last) = (column_of(key.name), last.name());
        notes.push(format!(
            "{file}: the column {key} is taken for the answer; to read it too, name {last} in --columns"
        ));
    }
    let is_hidden = |name: &&String| {
        let has = |name: &String| reader.header().contains(name) && !roles.has(name);
        vocabulary.known.contains(name) && has(name)
    };
    notes.extend(mentioned.wanted.iter().filter(is_hidden).map(|name| {
        format!("{file}: {name} means the table's own column; --map 'given={name}' lets the job name the file's")
    }));
    Ok((reader, Columns { flags, roles, notes }))
}

/// The names that are wanted, and none of the table's `own` in any letter case.
pub(super) fn lacking(own: &[String], mentioned: &Mentions) -> Vec<String> {
    let wanted = mentioned.wanted.iter().filter(|name| !own.contains(&column_name(name)));
    wanted.cloned().collect()
}

/// What a file must give beside `flags`, as no flag does.
pub(super) fn needed_flag(spec: &dyn Spec, flags: &[Flag]) -> Option<&'static str> {
    let leading = leading_keys(spec);
    let is_given = |key: &Flag| {
        text_of(spec, key.name).is_some() || flags.iter().any(|it| it.name == key.name)
    };
    leading.first().filter(|_| !leading.iter().any(is_given)).map(|key| key.name)
}

/// The columns of `spec` when a file gives it `flags`, whatever their numbers are.
pub(super) fn schema_with(spec: &dyn Spec, flags: &[Flag]) -> Result<Schema> {
    let flags = Vec::from_iter(flags.iter().map(|flag| flag.name).chain(needed_flag(spec, flags)));
    with_keys(spec, &flags)?.job()?.schema()
}
