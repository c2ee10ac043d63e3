//! Arithmetic on runs of evenly spaced numbers.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The numbers `first, first + stride, ...`: `len` of them. Its uses differ in their types of number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spaced<T, Len> {
    pub first: T,
    pub stride: T,
    pub len: Len,
}

/// Members of a set, with no other member between them.
pub type Run = Spaced<u64, u64>;

/// A [`Run`] of numbers of any size.
pub type BigRun = Spaced<BigUint, u64>;

impl BigRun {
    /// As much of its start as fits words.
    #[inline]
    pub fn in_words(&self) -> Option<Run> {
        let first = self.first.to_u64()?;
        Some(match self.stride.to_u64() {
            Some(stride) => {
                Run { first, stride, len: self.len.min((u64::MAX - first) / stride + 1) }
            }
            None => Run { first, stride: 1, len: 1 },
        })
    }
}

impl Run {
    #[inline]
    pub fn last(&self) -> u64 {
        self.first + self.stride * (self.len - 1)
    }
}

#[inline]
pub fn single(member: u64) -> Run {
    Run { first: member, stride: 1, len: 1 }
}

#[inline]
pub fn members(run: Run) -> impl Iterator<Item = u64> {
    (0..run.len).map(move |index| run.first + index * run.stride)
}

pub fn width(row: &[Run]) -> u64 {
    row.iter().map(|steps| steps.len).sum()
}

/// All but the first `count` members, if that leaves any.
#[inline]
pub fn skip(run: Run, count: u64) -> Option<Run> {
    (count < run.len).then(|| Run {
        first: run.first + count * run.stride,
        len: run.len - count,
        ..run
    })
}

/// The members up to `most`, if there are any.
#[inline]
pub fn up_to(run: Run, most: u64) -> Option<Run> {
    Some(Run { len: run.len.min(most.checked_sub(run.first)? / run.stride + 1), ..run })
}

/// The longest start of `wanted` whose members are all in `held`.
#[inline]
pub fn start_within(wanted: Run, held: Run) -> Option<Run> {
    let start = up_to(wanted, held.last())?;
    if wanted.first.checked_sub(held.first)? % held.stride != 0 {
        return None;
    }
    Some(if wanted.stride.is_multiple_of(held.stride) { start } else { Run { len: 1, ..start } })
}

/// The members of all `runs`, as ascending runs of which none reaches into the next.
pub fn union(runs: impl Iterator<Item = Run> + Clone) -> Vec<Run> {
    // Any two or three members may be evenly spaced by chance.
    let broken = |longest| {
        let mut parts = Vec::new();
        for run in runs.clone() {
            if run.len > longest { parts.push(run) } else { parts.extend(members(run).map(single)) }
        }
        parts.sort_unstable_by_key(|run| (run.first, u64::MAX - run.len));
        parts
    };
    joined(broken(3)).or_else(|| joined(broken(u64::MAX))).expect("single members never interleave")
}

/// `None` if two of the sorted runs interleave.
fn joined(sorted: Vec<Run>) -> Option<Vec<Run>> {
    let mut union: Vec<Run> = Vec::new();
    for run in sorted {
        let Some(last) = union.last_mut() else {
            union.push(run);
            continue;
        };
        let offset = run.first - last.first;
        let stride = if last.len == 1 { offset.max(1) } else { last.stride };
        let is_in_step = offset.is_multiple_of(stride) && (run.len == 1 || run.stride == stride);
        if is_in_step && offset / stride <= last.len {
            *last = Run { first: last.first, stride, len: last.len.max(offset / stride + run.len) };
        } else if run.first > last.last() {
            union.push(run);
        } else {
            return None;
        }
    }
    Some(union)
}
