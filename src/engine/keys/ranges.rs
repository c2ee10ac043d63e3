//! The keys of a job in which a flag such as `--lives` is written as a range or a list.
//!
//! They are every combination of the flags that order the rows, and then of those flags. Their
//! order is frozen, as a checkpoint and the bounds of a shard count them.

use std::sync::Arc;

use num_traits::{One, ToPrimitive};
use smallvec::SmallVec;

use super::{Key, KeyList, Keys};
use crate::engine::range::{Numbers, RangeSpec, SIGNED_OFFSET, is_several};
use crate::engine::{Flag, Schema, Spec, Value, column_of, with_keys};
use crate::math::interrupt;
use crate::{BigInt, BigUint, Error, Result};

/// The keys of up to this many circles are counted one circle at a time.
const MOST_COUNTED: usize = 1 << 22;

/// The numbers of one flag.
#[derive(Clone)]
pub(super) struct Axis {
    flag: Flag,
    range: RangeSpec,
}

impl Axis {
    fn new(flag: Flag, text: &str) -> Result<Self> {
        let parse = if flag.is_signed { RangeSpec::parse_raised } else { RangeSpec::parse };
        Ok(Self { flag, range: parse(flag.name, text)? })
    }

    fn at(&self, n: Option<&BigUint>) -> Result<Numbers> {
        match (n, self.range.fixed()) {
            (Some(n), _) if self.flag.is_in_circle => self.range.within(n),
            (_, Some(numbers)) => Ok(numbers.clone()),
            (Some(n), None) => self.range.at(n),
            (None, None) => Err(Error::bad_input(format!(
                "{}: a range cannot use n in this table; give numbers",
                self.flag.name
            ))),
        }
    }

    fn value(&self, member: BigUint) -> Value {
        (BigInt::from(member) - if self.flag.is_signed { SIGNED_OFFSET } else { 0 }).into()
    }
}

/// `spec` with one number for each flag that is written as several, and those flags.
pub(super) fn without_varied(spec: &dyn Spec) -> Result<(Box<dyn Spec>, Vec<Axis>)> {
    let (mut spec, mut varied) = (spec.cloned(), Vec::new());
    for (flag, field) in spec.fields().into_iter().filter(|(flag, _)| flag.may_vary) {
        if let Some(text) = field.texts().pop().filter(|text| is_several(text)) {
            varied.push(Axis::new(flag, &text)?);
        }
    }
    if !varied.is_empty() {
        spec = with_keys(&*spec, &Vec::from_iter(varied.iter().map(|axis| axis.flag.name)))?;
    }
    Ok((spec, varied))
}

pub(super) struct Ranges {
    /// Each of its keys is combined with the axes.
    file: Option<Arc<dyn KeyList>>,
    axes: Arc<[Axis]>,
    flags: Vec<&'static str>,
    len: Option<u64>,
}

impl Ranges {
    pub fn new(
        file: Option<Arc<dyn KeyList>>,
        spec: &dyn Spec,
        schema: &Schema,
        varied: Vec<Axis>,
    ) -> Result<Self> {
        let mut flags = file.as_ref().map_or(Vec::new(), |file| file.flags().to_vec());
        let (mut axes, order) = (Vec::new(), spec.about().order);
        for (flag, field) in spec.cloned().fields() {
            let is_column =
                order.contains(&flag.name) && schema.place(&column_of(flag.name)).is_some();
            if let Some(text) = field.texts().pop().or(flag.default.map(Into::into))
                && is_column
                && !flags.contains(&flag.name)
            {
                axes.push(Axis::new(flag, &text)?);
            }
        }
        axes.extend(varied);
        flags.extend(axes.iter().map(|axis| axis.flag.name));
        let is_single =
            |axis: &Axis| axis.range.fixed().and_then(Numbers::len).is_some_and(|len| len.is_one());
        let has_n = flags.contains(&"-n");
        let is_endless = |axis: &Axis| axis.range.is_open() && !(axis.flag.is_in_circle && has_n);
        if let Some(at) = axes.iter().rposition(is_endless)
            && (file.is_some() || !axes[..at].iter().all(is_single))
        {
            return Err(Error::bad_input(format!(
                "{}: a range with no end would never let the table reach the next case; give it an end",
                axes[at].flag.name
            )));
        }
        let is_counted =
            !axes.iter().any(is_endless) && file.as_ref().is_none_or(|file| file.len().is_some());
        let mut ranges = Self { file, axes: axes.into(), flags, len: None };
        ranges.len = is_counted.then(|| ranges.count()).flatten();
        if ranges.len == Some(0) && ranges.file.is_none() {
            let flag = ranges.flags[ranges.flags.len() - 1];
            return Err(Error::bad_input(format!(
                "{flag}: no circle of -n has any of these; choose some in 1..n"
            )));
        }
        Ok(ranges)
    }

    /// `None` if they are too many to count. A fault ends the count, and the run reports it.
    fn count(&self) -> Option<u64> {
        let varies = |axis: &Axis| axis.range.uses_n() || axis.flag.is_in_circle;
        if self.file.is_none() && !self.axes.iter().any(varies) {
            return self
                .axes
                .iter()
                .map(|axis| axis.at(None).ok()?.len())
                .product::<Option<BigUint>>()?
                .to_u64();
        }
        let mut circles = self.circles(|file| file.keys(0, u64::MAX)).ok()?;
        let mut counts =
            circles.by_ref().take(MOST_COUNTED).map_while(Result::ok).map(|circle| circle.len());
        let count = counts.try_fold(0u64, |sum, count| sum.checked_add(count?))?;
        circles.next().is_none().then_some(count)
    }

    /// The keys that have one `n`, or one row of the file, in common.
    fn circles(
        &self,
        read: fn(&dyn KeyList) -> Result<Keys>,
    ) -> Result<impl Iterator<Item = Result<Combinations>> + Send + use<>> {
        let (axes, size_at) = (self.axes.clone(), self.flags.iter().position(|&flag| flag == "-n"));
        let stems: Keys = match &self.file {
            Some(file) => read(&**file)?,
            None => Box::new(std::iter::once(Ok(Key::new(0, [])))),
        };
        // The other ranges may use `n`, so it is a part of the stem.
        let sizes =
            axes.first().filter(|axis| axis.flag.name == "-n").map(|n| n.at(None)).transpose()?;
        let others = usize::from(sizes.is_some());
        let stems = stems.flat_map(move |stem| -> Keys {
            let (Ok(stem), Some(sizes)) = (&stem, sizes.clone()) else {
                return Box::new([stem].into_iter());
            };
            let stem = stem.clone();
            let sizes = std::iter::successors(sizes.first(), move |n| sizes.next_from(&(n + 1u8)));
            Box::new(sizes.map(move |n| {
                let mut stem = stem.clone();
                stem.numbers.push(n.into());
                Ok(stem)
            }))
        });
        Ok(stems.map(move |stem| {
            interrupt::check()?;
            let stem = stem?;
            let n = size_at.and_then(|at| stem.numbers[at].to_integer()?.to_biguint());
            let sets = axes[others..]
                .iter()
                .map(|axis| axis.at(n.as_ref()))
                .collect::<Result<Vec<_>>>()?;
            let next = sets.iter().map(Numbers::first).collect();
            Ok(Combinations { stem, axes: axes.clone(), sets, next })
        }))
    }

    fn between(
        &self,
        (after, through): (u64, u64),
        read: fn(&dyn KeyList) -> Result<Keys>,
    ) -> Result<Keys> {
        let mut to_skip = after;
        let keys = self.circles(read)?.flat_map(move |circle| -> Keys {
            match circle {
                Ok(circle) => Box::new(circle.past(&mut to_skip).map(Ok)),
                Err(error) => Box::new(std::iter::once(Err(error))),
            }
        });
        let placed =
            (after..through).zip(keys).map(|(before, key)| Ok(Key { place: before + 1, ..key? }));
        Ok(Box::new(placed))
    }
}

/// The keys that begin with `stem`.
struct Combinations {
    stem: Key,
    axes: Arc<[Axis]>,
    /// For the last so many axes.
    sets: Vec<Numbers>,
    next: Option<SmallVec<[BigUint; 3]>>,
}

impl Combinations {
    fn len(&self) -> Option<u64> {
        self.sets.iter().map(Numbers::len).product::<Option<BigUint>>()?.to_u64()
    }

    /// Passes over `count` keys or all of them, and lowers `count` by as many.
    fn past(mut self, count: &mut u64) -> Self {
        if let Some(len) = self.len().filter(|len| len <= count) {
            (self.next, *count) = (None, *count - len);
        }
        let members = self.next.as_deref_mut().unwrap_or_default();
        for (member, set) in members.iter_mut().zip(&self.sets).rev() {
            let len = set.len().and_then(|len| len.to_u64()).unwrap_or(u64::MAX);
            *member = set.nth(&(*count % len).into()).expect("it is below the length");
            *count /= len;
        }
        self
    }
}

impl Iterator for Combinations {
    type Item = Key;

    fn next(&mut self) -> Option<Key> {
        let (mut members, mut key) = (self.next.take()?, self.stem.clone());
        let axes = &self.axes[self.axes.len() - self.sets.len()..];
        key.numbers
            .extend(axes.iter().zip(&members).map(|(axis, member)| axis.value(member.clone())));
        for (at, set) in self.sets.iter().enumerate().rev() {
            if let Some(next) = set.next_from(&(&members[at] + 1u8)) {
                members[at] = next;
                self.next = Some(members);
                break;
            }
            members[at] = set.first()?;
        }
        Some(key)
    }
}

impl KeyList for Ranges {
    fn flags(&self) -> &[&'static str] {
        &self.flags
    }

    fn keys(&self, after: u64, through: u64) -> Result<Keys> {
        self.between((after, through), |file| file.keys(0, u64::MAX))
    }

    fn sample(&self, after: u64, through: u64) -> Result<Keys> {
        self.between((after, through), |file| file.sample(0, u64::MAX))
    }

    fn len(&self) -> Option<u64> {
        self.len
    }

    fn has_end(&self) -> bool {
        let has_n = self.flags.contains(&"-n");
        self.axes.iter().all(|axis| !axis.range.is_open() || (axis.flag.is_in_circle && has_n))
    }

    fn needs_rows(&self) -> bool {
        false
    }

    fn has_circles(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.has_circles())
    }

    fn locate(&self, key: &Key, error: Error) -> Error {
        let flags =
            self.flags.iter().zip(&key.numbers).map(|(flag, it)| format!("{flag} {}", it.brief()));
        let error = error.about(format_args!("with {}", Vec::from_iter(flags).join(" ")));
        self.file.iter().fold(error, |error, file| file.locate(key, error))
    }

    fn notes(&self) -> &[String] {
        self.file.as_ref().map_or(&[], |file| file.notes())
    }
}
