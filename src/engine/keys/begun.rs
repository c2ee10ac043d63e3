//! What a checkpoint holds of a lot whose keys are not yet written. A stored format.

use serde::{Deserialize, Serialize};

use crate::engine::{Array, Batch, Value};

/// A lot of one group.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Begun {
    /// How many keys it has.
    pub keys: usize,
    /// That of its question, unless that has ended.
    #[serde(with = "serde_bytes")]
    pub state: Option<Vec<u8>>,
    /// The columns of the rows that it holds.
    found: Vec<Vec<Field>>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Field {
    Empty,
    Undecided,
    #[serde(untagged)]
    Word(u64),
}

impl Begun {
    /// `None` if a row holds anything that is not stored.
    pub fn new(keys: usize, state: Option<Vec<u8>>, found: &Batch) -> Option<Self> {
        let field = |value| match value {
            Value::Empty => Some(Field::Empty),
            Value::Undecided => Some(Field::Undecided),
            Value::Word(word) => Some(Field::Word(word)),
            _ => None,
        };
        let columns = found.columns().iter().map(|column| column.values().map(field).collect());
        Some(Self { keys, state, found: columns.collect::<Option<_>>()? })
    }

    pub fn found(&self) -> Batch {
        let value = |field: &Field| match *field {
            Field::Empty => Value::Empty,
            Field::Undecided => Value::Undecided,
            Field::Word(word) => Value::Word(word),
        };
        let column = |fields: &Vec<Field>| Array::from_values(fields.iter().map(value).collect());
        Batch::of(self.found.iter().map(column).collect())
    }
}
