//! The distinct keys of a summary, numbered in the order in which they came.

use std::borrow::Borrow;

use super::fields;
use super::index::{KeyIndex, Known};
use crate::engine::{Column, Value};

/// Words below this find their group in an array, with no hash.
const SMALL_WORDS: u64 = 1 << 14;

/// Fewer rows than this do not repay setting up that array.
const FEWEST_ROWS: usize = 64;

const UNSEEN: usize = usize::MAX;

#[derive(Debug, Default)]
pub(super) struct Keys {
    width: usize,
    /// The keys, end to end.
    fields: Vec<Value>,
    len: usize,
    index: KeyIndex,
    /// The group of each small word, where the rest of the key is `beside_word`.
    by_word: Vec<usize>,
    /// `None` stands for the word.
    beside_word: Vec<Option<Value>>,
}

impl Keys {
    pub fn new(width: usize) -> Self {
        Self { width, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    fn known(&self) -> Known<'_> {
        Known { fields: &self.fields, width: self.width, len: self.len }
    }

    pub fn of(&self, group: usize) -> &[Value] {
        self.known().of(group)
    }

    pub fn bytes(&self) -> usize {
        let fields = match self.index.has_only_words() {
            true => self.fields.capacity() * size_of::<Value>(),
            false => fields::bytes(&self.fields),
        };
        fields + self.index.bytes()
    }

    /// The group of `key`, which is a new one if none has it yet.
    ///
    /// An undecided field is written as empty, so it shares that group, and makes its key undecided.
    #[inline]
    pub fn group(&mut self, key: impl Iterator<Item = impl Borrow<Value>> + Clone) -> usize {
        let Self { width, fields, len, index, .. } = self;
        let group = index.group(Known { fields, width: *width, len: *len }, key.clone());
        if group == *len {
            key.for_each(|field| {
                fields.push(match *field.borrow() {
                    Value::Word(word) => Value::Word(word),
                    ref other => other.clone(),
                })
            });
            *len += 1;
        } else {
            for (field, known) in key.zip(&mut fields[group * *width..]) {
                if matches!(field.borrow(), Value::Undecided) {
                    *known = Value::Undecided;
                }
            }
        }
        group
    }

    /// Sets `groups` to the group of each of `rows`, whose keys are in `columns`.
    pub fn assign(
        &mut self,
        columns: &[Column],
        rows: impl ExactSizeIterator<Item = usize>,
        groups: &mut Vec<usize>,
    ) {
        groups.clear();
        let key = |row: usize| columns.iter().map(move |column| column.at(row));
        let mut varying = columns.iter().filter(|column| !matches!(column, Column::Same(_)));
        match (varying.next(), varying.next()) {
            (None, _) => groups.resize(rows.len(), self.group(key(0))),
            (Some(Column::Words(words)), None) if rows.len() >= FEWEST_ROWS => {
                let mut by_word = self.take_by_word(columns);
                groups.extend(rows.map(|row| match by_word.get(words[row] as usize) {
                    Some(&group) if group != UNSEEN && words[row] < SMALL_WORDS => group,
                    _ => self.group_of_word(words[row], key(row), &mut by_word),
                }));
                self.by_word = by_word;
            }
            _ => groups.extend(rows.map(|row| self.group(key(row)))),
        }
    }

    /// What is known of the groups of small words, beside the fixed fields of `columns`.
    fn take_by_word(&mut self, columns: &[Column]) -> Vec<usize> {
        let fixed = columns.iter().map(|column| match *column {
            Column::Same(field) => Some(field),
            _ => None,
        });
        if !fixed.clone().eq(self.beside_word.iter().map(Option::as_ref)) {
            self.beside_word = fixed.map(|field| field.cloned()).collect();
            self.by_word.clear();
        }
        std::mem::take(&mut self.by_word)
    }

    /// Not inlined, which keeps the loop over words that are known small.
    #[inline(never)]
    fn group_of_word(
        &mut self,
        word: u64,
        key: impl Iterator<Item = impl Borrow<Value>> + Clone,
        by_word: &mut Vec<usize>,
    ) -> usize {
        let group = self.group(key);
        if word < SMALL_WORDS {
            by_word.resize(by_word.len().max(word as usize + 1), UNSEEN);
            by_word[word as usize] = group;
        }
        group
    }

    /// The groups, in the order of their keys.
    pub fn ascending(&self) -> Vec<usize> {
        self.index.ascending(self.known())
    }

    /// Whether nothing tells the keys of two groups apart, as may be where they are real numbers.
    pub fn are_too_close(&self, a: usize, b: usize) -> bool {
        !self.index.has_only_words() && self.known().compare(a, b).is_eq()
    }
}
