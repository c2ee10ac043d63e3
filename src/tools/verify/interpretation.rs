//! What table a header shows, and where its columns are.

use std::cmp::Reverse;

use crate::Result;
use crate::engine::input::{Roles, Vocabulary};
use crate::engine::{Flag, Shape, Spec, Table, column_of, text_of, with_keys};
use crate::tables::blank_tables;

/// A header, as that of one table.
pub(super) struct Interpretation {
    /// The table, without the flags that the file's columns give.
    pub spec: Box<dyn Spec>,
    pub shape: Shape,
    /// The columns that are read: those that the shape needs, then other keys, then facts.
    pub columns: Vec<String>,
    /// The flags that columns stand for, each with its place in `columns`.
    pub keys: Vec<(Flag, usize)>,
    /// The place in `columns` of the first fact.
    pub facts_from: usize,
}

impl Interpretation {
    /// That of `job`, or else of any table, which reads the most columns of `header`.
    pub fn of(header: &[String], job: Option<&Table>) -> Option<Self> {
        let tables = job.map_or_else(blank_tables, |job| vec![job.clone()]);
        let all = tables.iter().flat_map(|table| {
            let shapes = shapes_of(table.spec(), header).into_iter();
            let shapes = shapes.filter(|(shape, _)| shape.is_assumed || job.is_some());
            shapes.filter_map(|(shape, facts)| Self::new(header, table, shape, facts))
        });
        all.min_by_key(|it| Reverse(it.columns.len()))
    }

    fn new(header: &[String], table: &Table, shape: Shape, facts: Vec<String>) -> Option<Self> {
        let mut spec = table.spec().recomputed_by().unwrap_or_else(|| table.spec().cloned());
        let is_needed = |flag: &&str| shape.needs.contains(&column_of(flag).as_str());
        let (mut keys, key_names) = (Vec::new(), spec.about().keys);
        for (flag, field) in spec.fields() {
            if chooses_rows(shape, &flag) {
                field.clear();
            }
            if key_names.contains(&flag.name)
                && (is_needed(&flag.name) || !chooses_rows(shape, &flag))
            {
                keys.push(flag);
            }
        }
        let others = keys.iter().map(|flag| column_of(flag.name)).filter(|name| {
            ![shape.needs, shape.ignores].concat().contains(&name.as_str())
                && !facts.contains(name)
                && !is_added(table, name)
        });
        let others = Vec::from_iter(others);
        let mut columns = Vec::from_iter(shape.needs.iter().map(|&name| name.to_owned()));
        let names = Vocabulary {
            read: [&columns[..], &others, &facts].concat(),
            seeks_step: shape.needs.contains(&"p") || takes_step(&*spec),
            ..Default::default()
        };
        let has = |name: &String| names.place(header, name).is_some();
        columns.iter().all(has).then_some(())?;
        columns.extend(others.into_iter().filter(has));
        let facts_from = columns.len();
        columns.extend(facts.into_iter().filter(has));
        let place = |flag: Flag| {
            Some((flag, columns[..facts_from].iter().position(|it| *it == column_of(flag.name))?))
        };
        let keys = Vec::from_iter(keys.into_iter().filter_map(place));
        for (flag, _) in &keys {
            spec.field(flag.name)?.clear();
        }
        let says_something = columns.len() > facts_from || spec.row_check(&shape).is_some();
        says_something.then_some(Self { spec, shape, columns, keys, facts_from })
    }

    pub fn place(&self, column: &str) -> Option<usize> {
        self.columns.iter().position(|name| name == column)
    }

    /// Whether `flag` is a key that neither a column nor `spec` gives.
    pub fn lacks(&self, spec: &dyn Spec, flag: &str) -> bool {
        spec.about().keys.contains(&flag)
            && self.place(&column_of(flag)).is_none()
            && text_of(spec, flag).is_none()
    }

    /// Whether `spec` counts by 2 for want of a step.
    pub fn lacks_step(&self, spec: &dyn Spec) -> bool {
        self.lacks(spec, "-p") && takes_step(spec)
    }
}

/// Such a flag says which rows there are, and nothing of any one.
pub(super) fn chooses_rows(shape: Shape, flag: &Flag) -> bool {
    let is_needed = |flag: &&str| shape.needs.contains(&column_of(flag).as_str());
    is_needed(&flag.name)
        || flag.excludes.iter().any(is_needed)
        || matches!(flag.name, "--input" | "--map")
}

/// Each shape of `spec` that `header` may have, with its facts.
fn shapes_of(spec: &dyn Spec, header: &[String]) -> Vec<(Shape, Vec<String>)> {
    let with_facts =
        |shape: &Shape| (*shape, shape.facts.iter().map(|&name| name.to_owned()).collect());
    if let Some(shape) = spec.shape_of(header) {
        return vec![with_facts(&shape)];
    }
    let keys = spec.about().keys;
    if !spec.shapes().is_empty() || !keys.contains(&"-n") {
        return spec.shapes().iter().map(with_facts).collect();
    }
    let schema = |spec: &dyn Spec| with_keys(spec, &["-n"])?.job()?.schema();
    let schema = schema(spec).or_else(|_| schema(&*spec.blank()));
    let names = schema.into_iter().flat_map(|it| it.headings).map(|it| it.name().to_owned());
    let facts = names.filter(|name| !keys.iter().any(|key| column_of(key) == *name));
    vec![(Shape::new(&["n"], &[]), facts.collect())]
}

/// Whether the job can be given `-p` as a key.
fn takes_step(spec: &dyn Spec) -> bool {
    let keys = spec.about().keys;
    let is_wanted = |flag: &&str| matches!(*flag, "-n" | "-p") || text_of(spec, flag).is_some();
    let flags = Vec::from_iter(keys.iter().copied().filter(is_wanted));
    let job = || -> Result<_> { with_keys(spec, &flags)?.job() };
    keys.contains(&"-p") && job().is_ok()
}

/// `--add` may make a column that is named like a flag.
fn is_added(table: &Table, column: &str) -> bool {
    let mut names = table.options.add.iter().filter_map(|text| text.split('=').next());
    names.any(|name| name.trim().eq_ignore_ascii_case(column))
}

/// The names of a file that should have the columns `read` of `table`.
pub(super) fn vocabulary(table: &Table, read: Vec<String>) -> Vocabulary {
    let mut spec = table.spec().cloned();
    let flags = spec.fields().into_iter().map(|(flag, _)| flag);
    let flags = flags.filter(|flag| !is_added(table, &column_of(flag.name))).collect();
    Vocabulary { read, flags, seeks_step: true, ..Default::default() }
}

/// The line of a report that says which column was taken for the step.
pub(super) fn taken_for_step(roles: &Roles) -> Option<String> {
    roles.step_label.as_ref().map(|label| format!("assumed: that the column {label} is the step p"))
}

/// The line that says which columns are not read.
pub(super) fn unread_columns(roles: &Roles) -> Option<String> {
    let labels = &roles.unread_labels;
    (!labels.is_empty()).then(|| format!("not checked: the columns {}", labels.join(", ")))
}
