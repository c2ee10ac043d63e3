//! The distinct keys of a summary, numbered in the order in which they came.

use std::borrow::Borrow;
use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::fields;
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
    groups: HashTable<usize>,
    hasher: DefaultHashBuilder,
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
        self.groups.len()
    }

    pub fn of(&self, group: usize) -> &[Value] {
        &self.fields[group * self.width..][..self.width]
    }

    pub fn bytes(&self) -> usize {
        fields::bytes(&self.fields) + self.groups.allocation_size()
    }

    /// The group of `key`, which is a new one if none has it yet.
    ///
    /// An undecided field is written as empty, so it shares that group, and makes its key undecided.
    #[inline]
    pub fn group(&mut self, key: impl Iterator<Item = impl Borrow<Value>> + Clone) -> usize {
        let Self { width, fields, groups, hasher, .. } = self;
        let hash = hash_of(hasher, key.clone());
        let is_alike = |a: &Value, b: &Value| a == b || (a.is_empty() && b.is_empty());
        let is_key = |&group: &usize| {
            key.clone().zip(&fields[group * *width..]).all(|(a, b)| is_alike(a.borrow(), b))
        };
        if let Some(&group) = groups.find(hash, is_key) {
            for (field, known) in key.zip(&mut fields[group * *width..]) {
                if matches!(field.borrow(), Value::Undecided) {
                    *known = Value::Undecided;
                }
            }
            return group;
        }
        let group = groups.len();
        fields.extend(key.map(|field| field.borrow().clone()));
        groups.insert_unique(hash, group, |&group| {
            hash_of(hasher, fields[group * *width..][..*width].iter())
        });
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
        let mut groups = Vec::from_iter(0..self.len());
        groups.sort_unstable_by(|&a, &b| self.compare(a, b));
        groups
    }

    /// The order of two groups. They are equal only where nothing tells their real keys apart.
    pub fn compare(&self, a: usize, b: usize) -> std::cmp::Ordering {
        let mut orders = self.of(a).iter().zip(self.of(b)).map(|(a, b)| fields::compare(a, b));
        orders.find(|order| order.is_ne()).unwrap_or(std::cmp::Ordering::Equal)
    }
}

#[inline]
fn hash_of(builder: &DefaultHashBuilder, key: impl Iterator<Item = impl Borrow<Value>>) -> u64 {
    let mut hasher = builder.build_hasher();
    key.for_each(|field| fields::hash(field.borrow(), &mut hasher));
    hasher.finish()
}
