//! Rows that are kept as typed columns.

use super::{Column, Value};

/// One column of a [`Batch`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Array {
    /// Every field is an integer that fits a `u64`.
    Words(Vec<u64>),
    /// At least one field is something else.
    Values(Vec<Value>),
}

impl Array {
    /// The fields as machine words, if they all are.
    pub fn as_words(&self) -> Option<&[u64]> {
        if let Self::Words(words) = self { Some(words) } else { None }
    }

    /// The fields in order, of whatever kind they are.
    pub fn values(&self) -> impl Iterator<Item = Value> + '_ {
        (0..self.len()).map(|row| self.column().at(row).into_owned())
    }

    pub(crate) fn from_values(values: Vec<Value>) -> Self {
        let word = |value: &Value| if let Value::Word(word) = value { Some(*word) } else { None };
        values.iter().map(word).collect::<Option<_>>().map_or(Self::Values(values), Self::Words)
    }

    fn len(&self) -> usize {
        match self {
            Self::Words(words) => words.len(),
            Self::Values(values) => values.len(),
        }
    }

    pub(crate) fn column(&self) -> Column<'_> {
        match self {
            Self::Words(words) => Column::Words(words),
            Self::Values(values) => Column::Values(values),
        }
    }

    /// Appends the fields of `column` in `rows`, which ascend.
    fn extend(&mut self, column: Column, rows: impl ExactSizeIterator<Item = usize>) {
        match (&mut *self, column) {
            (Self::Words(words), Column::Words(more)) if rows.len() == more.len() => {
                words.extend_from_slice(more);
            }
            (Self::Words(words), Column::Words(more)) => words.extend(rows.map(|row| more[row])),
            (Self::Words(words), Column::Same(&Value::Word(word))) => {
                words.resize(words.len() + rows.len(), word);
            }
            _ => rows.for_each(|row| self.push(column.at(row).into_owned())),
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, value: Value) {
        match (&mut *self, value) {
            (Self::Words(words), Value::Word(word)) => words.push(word),
            (Self::Words(_), value) => *self = Self::Values(self.values().chain([value]).collect()),
            (Self::Values(values), value) => values.push(value),
        }
    }
}

/// Consecutive rows of a table, column by column.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Batch {
    columns: Vec<Array>,
}

impl Batch {
    /// How many rows it has.
    pub fn len(&self) -> usize {
        self.columns.first().map_or(0, Array::len)
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The columns, in the order of the table's headings.
    pub fn columns(&self) -> &[Array] {
        &self.columns
    }

    /// The columns, with no copy.
    pub fn into_columns(self) -> Vec<Array> {
        self.columns
    }

    /// Each row, with its fields in the order of the table's headings.
    pub fn rows(&self) -> impl Iterator<Item = Vec<Value>> + '_ {
        let row = |row| self.columns.iter().map(|all| all.column().at(row).into_owned()).collect();
        (0..self.len()).map(row)
    }

    /// Appends `rows` of `columns`, which ascend. A batch that has none yet makes room for `expected`.
    pub(crate) fn extend<'a>(
        &mut self,
        columns: impl Iterator<Item = Column<'a>>,
        rows: impl ExactSizeIterator<Item = usize> + Clone,
        expected: usize,
    ) {
        for (place, column) in columns.enumerate() {
            if place == self.columns.len() {
                self.columns.push(Array::Words(Vec::with_capacity(expected)));
            }
            self.columns[place].extend(column, rows.clone());
        }
    }

    pub(crate) fn of(columns: Vec<Array>) -> Self {
        Self { columns }
    }

    pub(crate) fn push_from(&mut self, other: &Self, rows: std::ops::Range<usize>) {
        self.extend(other.columns.iter().map(Array::column), rows, 0);
    }

    pub(crate) fn append(&mut self, later: &Self) {
        self.extend(later.columns.iter().map(Array::column), 0..later.len(), 0);
    }

    /// A copy of `rows`, which ascend.
    pub(crate) fn select(&self, rows: impl ExactSizeIterator<Item = usize> + Clone) -> Self {
        let mut selected = Self::default();
        selected.extend(self.columns.iter().map(Array::column), rows, 0);
        selected
    }

    /// Applies [`Value::into_double`] to a column.
    pub(crate) fn round_to_doubles(&mut self, column: usize) {
        if let Some(Array::Values(values)) = self.columns.get_mut(column) {
            *values = std::mem::take(values).into_iter().map(Value::into_double).collect();
        }
    }

    pub(crate) fn pop_column(&mut self) -> Option<Array> {
        self.columns.pop()
    }
}
