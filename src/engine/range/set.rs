//! A union of progressions, which is searched and counted but never expanded.

use std::collections::BTreeMap;
use std::fmt;

use super::listed::{Listed, stretches};
use crate::math::progression::{Progression, Whole};
use crate::{Error, Result};

/// Counting a union is exponential in the strides that overlap: a dozen coprime ones make this many.
const MAX_CORRECTIONS: usize = 1 << 12;

/// The most hops from part to part in one run, so that `1..:2,2..:2` cannot hold up a caller.
const MAX_HOPS: usize = 1 << 12;

/// A cluster takes some hundred bytes, so a list of words that would make more is kept as it is.
const MAX_CLUSTERS_OF_A_LIST: usize = 1 << 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Set<T> {
    /// Ascending; no two reach over the same number.
    clusters: Vec<Cluster<T>>,
    /// All the members, in place of clusters.
    listed: Listed,
}

/// The items of a set, in any order.
#[derive(Default)]
pub(super) struct Parts<T> {
    words: Vec<u64>,
    others: Vec<Progression<T>>,
}

impl<T: Whole> Parts<T> {
    pub fn push(&mut self, part: Progression<T>) {
        match part.first.clone().try_into() {
            Ok(word) if part.last.as_ref() == Some(&part.first) => self.words.push(word),
            _ => self.others.push(part),
        }
    }

    pub fn into_set(self) -> Result<Set<T>> {
        let Self { mut words, mut others } = self;
        words.sort_unstable();
        words.dedup();
        if !others.is_empty() {
            others.extend(words.iter().map(|&word| Progression::span([word, word])));
            Set::new(others)
        } else if stretches(&words).nth(MAX_CLUSTERS_OF_A_LIST).is_some() {
            Ok(Set { clusters: Vec::new(), listed: Listed::new(words) })
        } else {
            Set::new(stretches(&words).map(Progression::span).collect())
        }
    }
}

/// Progressions whose spans overlap. Nearly always there is just one.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Cluster<T> {
    parts: Vec<Progression<T>>,
    /// By inclusion and exclusion, what to add to the counts of the parts, and how many times.
    corrections: Vec<(Progression<T>, i64)>,
    last: Option<T>,
    /// How many members the earlier clusters hold.
    before: T,
}

impl<T: Whole> Cluster<T> {
    fn count_below(&self, x: &T) -> T {
        let mut added = self.parts.iter().fold(T::zero(), |sum, part| sum + part.count_below(x));
        let mut removed = T::zero();
        for (common, times) in &self.corrections {
            let total = if *times > 0 { &mut added } else { &mut removed };
            *total = total.plus(&(common.count_below(x) * times.unsigned_abs().into()));
        }
        added - removed
    }

    fn add(&mut self, part: Progression<T>) -> Result<()> {
        let earlier = self.parts.iter().map(|earlier| (earlier, 1));
        let terms = earlier.chain(self.corrections.iter().map(|(common, times)| (common, *times)));
        let mut changes = BTreeMap::<Progression<T>, i64>::new();
        for (term, times) in terms.filter(|(term, _)| term.reaches(&part.first)) {
            if let Some(common) = part.intersection(term) {
                *changes.entry(common).or_default() -= times;
            }
        }
        changes.retain(|_, times| *times != 0);
        let adds_nothing = changes.len() == 1 && changes.get(&part) == Some(&-1);
        if !adds_nothing {
            self.corrections.extend(changes);
            self.last = self.last.take().zip(part.last.clone()).map(|(a, b)| a.max(b));
            self.parts.push(part);
        }
        if self.corrections.len() > MAX_CORRECTIONS + self.parts.len() {
            return Err(Error::bad_input(
                "too many ranges with different strides overlap; give one range, and pick from it with --where",
            ));
        }
        Ok(())
    }
}

impl<T: Whole> Set<T> {
    pub fn new(mut parts: Vec<Progression<T>>) -> Result<Self> {
        parts.sort_unstable();
        parts.dedup_by(|later, earlier| absorb(earlier, later));
        let mut clusters: Vec<Cluster<T>> = Vec::with_capacity(parts.len());
        for part in parts {
            match clusters.last_mut() {
                Some(cluster) if cluster.last.as_ref().is_none_or(|last| part.first <= *last) => {
                    cluster.add(part)?;
                }
                _ => clusters.push(Cluster {
                    last: part.last.clone(),
                    parts: vec![part],
                    corrections: Vec::new(),
                    before: T::zero(),
                }),
            }
        }
        Ok(Self::counted(clusters, Listed::default()))
    }

    fn counted(mut clusters: Vec<Cluster<T>>, listed: Listed) -> Self {
        for at in 1..clusters.len() {
            let previous = &clusters[at - 1];
            clusters[at].before =
                previous.before.plus(&previous.count_below(&clusters[at].parts[0].first));
        }
        Self { clusters, listed }
    }

    pub fn at_least(&self, least: &T) -> Self {
        let ranks = self.listed.rank(least)..self.listed.len();
        self.mapped(self.listed.part(ranks), |part| part.clipped(least, None))
    }

    pub fn at_most(&self, most: &T) -> Self {
        let ranks = 0..self.listed.rank(&most.successor());
        self.mapped(self.listed.part(ranks), |part| part.clipped(&part.first, Some(most)))
    }

    /// The members that fit a word.
    pub fn words(&self) -> Set<u128> {
        let word = |x: &T| x.clone().try_into().ok();
        let saturated = |x: &T| word(x).unwrap_or(u64::MAX).into();
        self.mapped(self.listed.clone(), |part| {
            let last = part.last.as_ref().map_or(u64::MAX.into(), saturated);
            Progression::new(word(&part.first)?.into(), saturated(&part.stride), Some(last))
        })
    }

    /// The image under `map`, which must keep or drop each number whatever progression holds it.
    fn mapped<U: Whole>(
        &self,
        listed: Listed,
        map: impl Fn(&Progression<T>) -> Option<Progression<U>>,
    ) -> Set<U> {
        let clusters = self.clusters.iter().filter_map(|cluster| {
            let mut parts: Vec<_> = cluster.parts.iter().filter_map(&map).collect();
            parts.sort_unstable();
            let corrections = cluster.corrections.iter();
            let corrections =
                corrections.filter_map(|(common, times)| Some((map(common)?, *times)));
            let lasts = parts.iter().map(|part| part.last.clone());
            let last = lasts.reduce(|a, b| Some(a?.max(b?)))?;
            Some(Cluster { parts, corrections: corrections.collect(), last, before: U::zero() })
        });
        Set::counted(clusters.collect(), listed)
    }

    pub fn parts(&self) -> impl Iterator<Item = Progression<T>> {
        let clustered = self.clusters.iter().flat_map(|cluster| &cluster.parts).cloned();
        clustered.chain(stretches(&self.listed).map(Progression::span))
    }

    fn listed_at(&self, rank: usize) -> Option<T> {
        self.listed.get(rank).map(|&word| word.into())
    }

    pub fn first(&self) -> Option<T> {
        let first = self.clusters.first().map(|cluster| cluster.parts[0].first.clone());
        first.or_else(|| self.listed_at(0))
    }

    pub fn last(&self) -> Option<T> {
        match self.clusters.last() {
            Some(cluster) => cluster.last.clone(),
            None => self.listed.last().map(|&word| word.into()),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.clusters.is_empty() && self.listed.is_empty()
    }

    pub fn is_open(&self) -> bool {
        self.clusters.last().is_some_and(|cluster| cluster.last.is_none())
    }

    /// `None` if there is no end.
    pub fn len(&self) -> Option<T> {
        if self.is_empty() {
            Some(T::zero())
        } else {
            Some(self.count_below(&self.last()?.successor()))
        }
    }

    /// The least common multiple of the strides of the parts with no end.
    pub fn period(&self) -> T {
        let open = self.parts().filter(|part| part.last.is_none());
        open.fold(T::one(), |period, part| period.lcm(&part.stride))
    }

    /// The first number past the start of every part, and the end of every part that has one.
    pub fn periodic_from(&self) -> T {
        let mark = || self.parts().map(|part| part.last.unwrap_or(part.first)).max();
        self.last().or_else(mark).map_or_else(T::zero, |mark| mark.successor())
    }

    pub fn is_consecutive(&self) -> bool {
        let Some(first) = self.first() else { return true };
        let settled = self.periodic_from();
        let end = if self.is_open() { settled + self.period() } else { settled };
        self.count_below(&end) == end - first
    }

    /// The first cluster that does not end below `x`.
    fn cluster_from(&self, x: &T) -> Option<&Cluster<T>> {
        let ends_below = |cluster: &Cluster<T>| cluster.last.as_ref().is_some_and(|last| last < x);
        self.clusters.get(self.clusters.partition_point(ends_below))
    }

    pub fn next_from(&self, x: &T) -> Option<T> {
        match self.cluster_from(x) {
            Some(cluster) => cluster.parts.iter().filter_map(|part| part.next_from(x)).min(),
            None => self.listed_at(self.listed.rank(x)),
        }
    }

    pub fn count_below(&self, x: &T) -> T {
        match self.cluster_from(x).or(self.clusters.last()) {
            Some(cluster) => cluster.before.plus(&cluster.count_below(x)),
            None => (self.listed.rank(x) as u64).into(),
        }
    }

    pub fn nth(&self, index: &T) -> Option<T> {
        if self.clusters.is_empty() {
            return self.listed_at(usize::try_from(index.clone().try_into().ok()?).ok()?);
        }
        let after = self.clusters.partition_point(|cluster| cluster.before <= *index);
        let cluster = &self.clusters[after.checked_sub(1)?];
        let index = index.minus(&cluster.before);
        if let [part] = &cluster.parts[..] {
            return Some(part.nth(&index)).filter(|member| part.reaches(member));
        }
        let endless = || cluster.parts.iter().find(|part| part.last.is_none());
        let mut high = cluster.last.clone().or_else(|| Some(endless()?.nth(&index)))?;
        let mut low = cluster.parts[0].first.clone();
        let is_far_enough = |x: &T| cluster.count_below(&x.successor()) > index;
        while low < high {
            let middle = low.plus(&high) / 2.into();
            if is_far_enough(&middle) { high = middle } else { low = middle.successor() }
        }
        is_far_enough(&low).then_some(low)
    }

    /// The first, stride and length of the evenly spaced members that begin at the least one from
    /// `x`. The run holds at least one member, and may stop early where strides interleave.
    pub fn run_from(&self, x: &T, max_len: u64) -> Option<(T, T, u64)> {
        let first = self.next_from(x)?;
        let Some(second) = self.next_from(&first.successor()) else {
            return Some((first, T::one(), 1));
        };
        let stride = second - first.clone();
        let limit = first.plus(&(stride.clone() * max_len.saturating_sub(1).into()));
        let mut last = first.clone();
        for _ in 0..MAX_HOPS {
            let next = last.plus(&stride);
            if next > limit || self.next_from(&last.successor()).as_ref() != Some(&next) {
                break;
            }
            last = self.end_of_stretch(next, &stride, &limit);
        }
        let len = ((last - first.clone()) / stride.clone()).successor();
        Some((first, stride, len.try_into().ok()?))
    }

    /// How far one part carries on from `member` by `stride`, before another puts a member between.
    fn end_of_stretch(&self, member: T, stride: &T, limit: &T) -> T {
        if self.clusters.is_empty() && stride.is_one() {
            return T::from(self.listed.end_of_stretch(self.listed.rank(&member)))
                .min(limit.clone());
        }
        let parts = self.cluster_from(&member).map_or(&[][..], |cluster| &cluster.parts);
        let Some(own) = parts.iter().find(|part| part.stride == *stride && part.contains(&member))
        else {
            return member;
        };
        let others = parts.iter().filter(|part| *part != own && !stride.is_one());
        let intruders = others.filter_map(|part| part.next_from(&member.successor()));
        let limit = intruders.map(|x| x - T::one()).fold(limit.clone(), T::min);
        own.clipped(&member, Some(&limit)).and_then(|stretch| stretch.last).unwrap_or(member)
    }
}

/// Extends `earlier` over `later`, if the two make one progression with the stride of `earlier`.
fn absorb<T: Whole>(earlier: &mut Progression<T>, later: &Progression<T>) -> bool {
    let continues = (later.stride == earlier.stride || later.last.as_ref() == Some(&later.first))
        && later.first.minus(&earlier.first).is_multiple_of(&earlier.stride)
        && earlier.last.as_ref().is_none_or(|last| later.first <= last.plus(&earlier.stride));
    if continues {
        earlier.last = earlier.last.take().zip(later.last.clone()).map(|(a, b)| a.max(b));
    }
    continues
}

impl<T: Whole> fmt::Display for Set<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts = Vec::from_iter(self.parts().map(|part| part.to_string()));
        f.write_str(&super::unambiguous(&parts.join(",")))
    }
}
