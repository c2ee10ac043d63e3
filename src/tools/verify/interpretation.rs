//! What kind of table a header shows, and where its columns are.

use super::rule::has_a_step;
use super::shape::{Family, Shape};
use crate::Result;
use crate::engine::input::{Roles, TableReader, Vocabulary};
use crate::engine::{StoredJob, Table};

/// The table that `header` shows, where the step may have another of its names.
pub(super) fn shape_of(header: &[String], job: Option<&StoredJob>) -> Option<Shape> {
    let sizes = Shape::of_sizes(header).filter(|shape| job.is_some_and(|job| shape.fits(job)));
    let with_step = || {
        let shape = Shape::of(&[header, &["p".to_owned()]].concat())?;
        let names = Vocabulary { read: names_of(&shape), seeks_step: true, ..Default::default() };
        let takes_step = job.is_none_or(has_a_step) || shape.finds_step();
        let has_step = shape.columns.contains(&"p") && names.place(header, "p").is_some();
        (takes_step && has_step).then_some(shape)
    };
    let shape = sizes.or_else(with_step).or_else(|| Shape::of(header));
    shape.filter(|shape| job.is_none_or(|job| shape.fits(job)))
}

fn names_of(shape: &Shape) -> Vec<String> {
    shape.columns.iter().map(|&name| name.to_owned()).collect()
}

/// Where `reader` has the columns of `shape`.
pub(super) fn roles(reader: &TableReader, shape: &Shape, job: Option<&StoredJob>) -> Result<Roles> {
    let required = if shape.family == Family::Gergonne { "--piles=3" } else { "-n=1" };
    let table = match job {
        Some(job) => Table::from_words(&job.0)?,
        None => Table::from_words(&[shape.command(), required])?,
    };
    let may_count =
        matches!(shape.family, Family::Survivor | Family::Elimination | Family::Shuffle);
    let step_advice = (job.is_none() && may_count).then_some("give the command with --job");
    Vocabulary { step_advice, ..vocabulary(table, names_of(shape)) }.roles(reader)
}

/// The names of a file that should have the columns `read` of `table`.
pub(super) fn vocabulary(mut table: Table, read: Vec<String>) -> Vocabulary {
    let mentioned = table.mentioned();
    let flags = table.spec_mut().fields().into_iter().map(|(flag, _)| flag);
    // `--add` may make a column that is named like a flag.
    let is_a_column =
        |flag: &str| mentioned.contains(&flag.trim_start_matches('-').replace('-', "_"));
    let flags = flags.filter(|flag| !is_a_column(flag.name)).collect();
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
