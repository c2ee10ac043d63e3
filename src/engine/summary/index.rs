//! How the group of a key is found, by the cheapest way that the keys so far allow.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::hash::{BuildHasher, Hasher};

use hashbrown::{DefaultHashBuilder, HashTable};

use super::fields;
use crate::engine::Value;

/// An array may span this many words for each key, and so many more.
const SPAN_A_KEY: u64 = 8;
const FREE_SPAN: u64 = 1 << 14;

const UNSEEN: u32 = u32::MAX;

/// Millions of groups in a hash table cost a cache miss or two for each row, and a sort at the end.
/// The other two ways cost neither.
#[derive(Debug, Default)]
pub(super) enum KeyIndex {
    /// The keys are words, and each came after those below it.
    #[default]
    Ascending,
    /// Each key is one word, and they lie close together. The group of `first + i` is at `i`.
    Array {
        first: u64,
        groups: Vec<u32>,
    },
    Hashed(HashTable<usize>, DefaultHashBuilder),
}

/// `len` keys, end to end.
#[derive(Clone, Copy)]
pub(super) struct Known<'a> {
    pub fields: &'a [Value],
    pub width: usize,
    pub len: usize,
}

impl<'a> Known<'a> {
    pub fn of(self, group: usize) -> &'a [Value] {
        &self.fields[group * self.width..][..self.width]
    }

    /// The order of two groups. They are equal only where nothing tells their real keys apart.
    pub fn compare(self, a: usize, b: usize) -> Ordering {
        let mut orders = self.of(a).iter().zip(self.of(b)).map(|(a, b)| fields::compare(a, b));
        orders.find(|order| order.is_ne()).unwrap_or(Ordering::Equal)
    }
}

impl KeyIndex {
    /// The group of `key`. That of a new key is `known.len`, and the caller must then add the key.
    #[inline]
    pub fn group(
        &mut self,
        known: Known,
        key: impl Iterator<Item = impl Borrow<Value>> + Clone,
    ) -> usize {
        loop {
            match self.try_group(known, key.clone()) {
                Some(group) => return group,
                None => *self = Self::with_room(known, key.clone().next().and_then(word)),
            }
        }
    }

    /// `None` if this index cannot tell, or has no room for the key.
    #[inline]
    fn try_group(
        &mut self,
        known: Known,
        mut key: impl Iterator<Item = impl Borrow<Value>> + Clone,
    ) -> Option<usize> {
        match self {
            Self::Ascending if !key.clone().all(|field| word(field).is_some()) => None,
            Self::Ascending => {
                let Some(last) = known.len.checked_sub(1) else { return Some(0) };
                match key.map(word).cmp(known.of(last).iter().map(word)) {
                    Ordering::Less => None,
                    Ordering::Equal => Some(last),
                    Ordering::Greater => Some(known.len),
                }
            }
            Self::Array { first, groups } => {
                let place = word(key.next()?)?.checked_sub(*first)?;
                let group = groups.get_mut(usize::try_from(place).ok()?)?;
                if *group == UNSEEN {
                    *group = known.len as u32;
                }
                Some(*group as usize)
            }
            Self::Hashed(groups, hasher) => {
                let hash = hash_of(hasher, key.clone());
                let is_alike = |a: &Value, b: &Value| a == b || (a.is_empty() && b.is_empty());
                let is_key = |&group: &usize| {
                    key.clone().zip(known.of(group)).all(|(a, b)| is_alike(a.borrow(), b))
                };
                if let Some(&group) = groups.find(hash, is_key) {
                    return Some(group);
                }
                let rehash = |&group: &usize| hash_of(hasher, known.of(group).iter());
                (groups.len() < groups.capacity())
                    .then(|| *groups.insert_unique(hash, known.len, rehash).get())
            }
        }
    }

    /// An index with room for a key that begins with the word `next`, and for many more.
    #[cold]
    fn with_room(known: Known, next: Option<u64>) -> Self {
        let widen = |(least, most): (u64, u64), field| {
            word(field).map(|word| (least.min(word), most.max(word)))
        };
        let ends = next.filter(|_| known.width == 1);
        let ends = ends.and_then(|next| known.fields.iter().try_fold((next, next), widen));
        let widest = (SPAN_A_KEY * known.len as u64 + FREE_SPAN).min(1 << 30);
        if let Some((least, most)) = ends.filter(|(least, most)| most - least < widest) {
            let margin = (most - least) / 2 + 1;
            let first = least.saturating_sub(margin);
            let mut groups = vec![UNSEEN; (most - first + margin) as usize];
            for (group, word) in (0..).zip(known.fields.iter().filter_map(word)) {
                groups[(word - first) as usize] = group;
            }
            return Self::Array { first, groups };
        }
        let hasher = DefaultHashBuilder::default();
        let mut groups = HashTable::with_capacity(known.len + known.len / 2 + 1);
        let hash = |&group: &usize| hash_of(&hasher, known.of(group).iter());
        (0..known.len).for_each(|group| _ = groups.insert_unique(hash(&group), group, hash));
        Self::Hashed(groups, hasher)
    }

    /// The groups, in the order of their keys.
    pub fn ascending(&self, known: Known) -> Vec<usize> {
        match self {
            Self::Ascending => (0..known.len).collect(),
            Self::Array { groups, .. } => {
                groups.iter().filter(|&&it| it != UNSEEN).map(|&it| it as usize).collect()
            }
            Self::Hashed(..) => {
                // A first word beside its group spares most comparisons a look at the keys.
                let led = |group| (word(&known.of(group)[0]).unwrap_or(0), group);
                let mut groups = Vec::from_iter((0..known.len).map(led));
                groups.sort_unstable_by(|&(x, a), &(y, b)| match x != y && x.min(y) > 0 {
                    true => x.cmp(&y),
                    false => known.compare(a, b),
                });
                groups.into_iter().map(|(_, group)| group).collect()
            }
        }
    }

    /// Whether every field of every key is sure to be a word.
    pub fn has_only_words(&self) -> bool {
        !matches!(self, Self::Hashed(..))
    }

    pub fn bytes(&self) -> usize {
        match self {
            Self::Ascending => 0,
            Self::Array { groups, .. } => size_of_val(groups.as_slice()),
            Self::Hashed(groups, _) => groups.allocation_size() + groups.len() * size_of::<u64>(),
        }
    }
}

#[inline]
fn word(field: impl Borrow<Value>) -> Option<u64> {
    if let Value::Word(word) = field.borrow() { Some(*word) } else { None }
}

#[inline]
fn hash_of(builder: &DefaultHashBuilder, key: impl Iterator<Item = impl Borrow<Value>>) -> u64 {
    let mut hasher = builder.build_hasher();
    key.for_each(|field| fields::hash(field.borrow(), &mut hasher));
    hasher.finish()
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use proptest::prelude::*;

    use super::super::keys::Keys;
    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn every_index_finds_and_orders_keys_as_a_map_does(
            runs in prop::collection::vec((
                prop_oneof![0..300u64, 0..40_000u64, u64::MAX - 900..=u64::MAX],
                prop::sample::select(vec![-3, -1, 0, 1, 2, 97]),
                1..400i64,
            ), 1..5),
            width in 1..3usize,
        ) {
            let (mut keys, mut map) = (Keys::new(width), BTreeMap::new());
            for (first, stride, len) in runs {
                for word in (0..len).filter_map(|at| first.checked_add_signed(stride * at)) {
                    let key = [word / 4, word][2 - width..].to_vec();
                    let (group, next) = (keys.group(key.iter().map(|&it| Value::Word(it))), map.len());
                    prop_assert_eq!(group, *map.entry(key).or_insert(next));
                }
            }
            prop_assert_eq!(keys.ascending(), Vec::from_iter(map.into_values()));
        }
    }
}
