//! What a summary asks for, and the columns that it has.

use super::cost::Spread;
use super::items::Item;
use crate::engine::range::Numbers;
use crate::engine::table::{column, number_column};
use crate::engine::{Heading, Kind, Schema};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Function {
    Min,
    Max,
    Sum,
    Mean,
    Sd,
}

pub(super) const FUNCTIONS: [(&str, Function); 5] = [
    ("min", Function::Min),
    ("max", Function::Max),
    ("sum", Function::Sum),
    ("mean", Function::Mean),
    ("sd", Function::Sd),
];

const NO_VALUES: &str =
    "too few rows of the group have a value; choose the groups with --having and give --offset";

/// A function of one column, such as `max(p)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measure {
    pub function: Function,
    pub column: usize,
    /// The kind of the result.
    pub kind: Kind,
}

#[derive(Debug)]
pub(crate) struct Summary {
    /// The places of the `--group-by` columns.
    pub(super) keys: Vec<usize>,
    /// The items of `--summary` other than `count`.
    pub(super) measures: Vec<Measure>,
    /// How many measures stand before `count`, if that is shown.
    pub(super) count_at: Option<usize>,
    /// The columns of the summary's own rows.
    pub schema: Schema,
    /// The circles that have a row even if their group is empty, where `n` is the only key.
    pub sizes: Option<Numbers>,
    pub(super) spread: Spread,
    /// A b-file's index is the only key, whose first value is known only at the end.
    pub is_indexed_by_key: bool,
    /// Whether anything can tell an undecided key from an empty one, as text cannot.
    pub tells_undecided: bool,
}

impl Summary {
    /// Reads `--group-by` and `--summary` against the columns of the `rows` to be folded.
    /// Those have a column for each of the [formulas](Item::formula) of the `items`, named by its text.
    pub fn parse(group_by: Option<&str>, items: &[Item], rows: &Schema) -> Result<Self> {
        let names = group_by.into_iter().flat_map(|names| names.split(','));
        let keys: Vec<usize> = names
            .map(|name| column("--group-by", name, rows).map_err(advising(name)))
            .collect::<Result<_>>()?;
        let key_heading = |&key: &usize| Heading {
            shown_by_default: true,
            names_the_row: true,
            ..rows.headings[key].clone()
        };
        let mut headings = Vec::from_iter(keys.iter().map(key_heading));
        let (mut measures, mut count_at) = (Vec::new(), None);
        for item in items {
            let name = item.name.clone().into();
            let Some((function, argument)) = &item.measure else {
                if count_at.replace(measures.len()).is_some() {
                    return Err(Error::bad_input(
                        "--summary: the summary would have two columns `count`; leave out one",
                    ));
                }
                headings.push(Heading::named(name, Kind::Number));
                continue;
            };
            let measure =
                Measure::new(*function, number_column("--summary", argument, rows)?, rows);
            headings.push(Heading::named(name, measure.kind).if_empty(NO_VALUES));
            measures.push(measure);
        }
        for (at, heading) in headings.iter().enumerate() {
            if headings[..at].iter().any(|earlier| earlier.name == heading.name) {
                let flag = if at < keys.len() { "--group-by" } else { "--summary" };
                return Err(Error::bad_input(format!(
                    "{flag}: the summary would have two columns `{}`; leave out or rename one",
                    heading.name
                )));
            }
        }
        Ok(Self {
            keys,
            measures,
            count_at,
            schema: Schema { headings },
            sizes: None,
            spread: Spread::default(),
            is_indexed_by_key: false,
            tells_undecided: false,
        })
    }

    /// The column of `--group-by`, if it names just one.
    pub fn only_key(&self) -> Option<&Heading> {
        (self.keys.len() == 1).then(|| &self.schema.headings[0])
    }

    pub fn is_by_size(&self) -> bool {
        self.only_key().is_some_and(|key| key.name == "n")
    }

    /// Whether `--summary` gives columns names like this one.
    pub fn could_name(column: &str) -> bool {
        let function = column.split_once('_').map(|(function, _)| function);
        column == "count" || FUNCTIONS.iter().any(|(name, _)| Some(*name) == function)
    }

    /// The columns that it reads.
    pub fn columns(&self) -> Vec<usize> {
        self.keys.iter().copied().chain(self.measured()).collect()
    }

    /// The columns whose values it needs.
    pub fn measured(&self) -> impl Iterator<Item = usize> {
        self.measures.iter().map(|measure| measure.column)
    }
}

impl Measure {
    fn new(function: Function, column: usize, rows: &Schema) -> Self {
        let kind = match (function, rows.headings[column].kind) {
            (Function::Mean, Kind::Number) => Kind::Fraction,
            (Function::Sd, _) => Kind::Double,
            (_, kind) => kind,
        };
        Self { function, column, kind }
    }
}

/// Tells one who gave a formula for a column's `name` how to make it a column.
fn advising(name: &str) -> impl FnOnce(Error) -> Error {
    move |error| match name.trim().chars().all(|letter| letter.is_alphanumeric() || letter == '_') {
        true => error,
        false => Error::bad_input(format!("{error}. A formula needs a name first: --add 'x=...'")),
    }
}
