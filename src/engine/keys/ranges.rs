//! The keys of a job in which a flag such as `--lives` is written as a range or a list.
//!
//! They are every combination of the flags that order the rows, and then of those flags. Their
//! order is frozen, as a checkpoint and the bounds of a shard count them.

use std::iter::{once, successors};
use std::sync::Arc;

use num_traits::{One, ToPrimitive};
use smallvec::SmallVec;

use super::{Key, KeyList, Keys};
use crate::engine::range::{Numbers, RangeSpec, SIGNED_OFFSET, is_several};
use crate::engine::{Flag, Schema, Spec, Value, column_of, text_of, with_keys};
use crate::limits::rough;
use crate::math::interrupt;
use crate::{BigInt, BigUint, Error, ErrorKind, Result};

/// The keys of up to this many circles are counted one circle at a time.
const MOST_COUNTED: usize = 1 << 22;

/// Looking through this many circles that have no key takes about a second, and may never end.
const MOST_EMPTY: u32 = 1 << 20;

/// So many products are looked at where not all are counted.
const FIRST_PRODUCTS: usize = 1 << 10;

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

    /// `flags` are those of its keys.
    fn is_endless(&self, flags: &[&str]) -> bool {
        self.range.is_open() && !(self.flag.is_in_circle && flags.contains(&"-n"))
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
    /// The circles of `-n`, if it is an axis: those whose other numbers depend on `n`, and then
    /// those that all have the same.
    sizes: Option<(Numbers, Numbers)>,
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
        let is_endless = |axis: &Axis| axis.is_endless(&flags);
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
        let sizes = axes.split_first().filter(|(first, _)| first.flag.name == "-n");
        let sizes =
            sizes.map(|(n, others)| n.at(None).map(|all| split(&all, others))).transpose()?;
        let mut ranges = Self { file, axes: axes.into(), flags, sizes, len: None };
        if is_counted {
            ranges.len = ranges.count()?;
        }
        // In `sizes`, `-n` is no axis, but the seats must fit some of its circles all the same.
        let sizes = text_of(spec, "-n").and_then(|text| RangeSpec::parse("-n", &text).ok());
        let largest = sizes.as_ref().and_then(|sizes| sizes.fixed()?.last());
        let is_outside = |axis: &Axis| {
            let least =
                axis.range.fixed().and_then(Numbers::first).filter(|_| axis.flag.is_in_circle);
            least.zip(largest.as_ref()).is_some_and(|(least, largest)| least > *largest)
        };
        if (ranges.len == Some(0) || ranges.axes.iter().any(is_outside)) && ranges.file.is_none() {
            let flag = ranges.axes.iter().rfind(|axis| axis.flag.is_in_circle);
            let flag = flag.map_or(ranges.flags[ranges.flags.len() - 1], |axis| axis.flag.name);
            return Err(Error::bad_input(format!(
                "{flag}: no circle of -n has any of these; choose some in 1..n"
            )));
        }
        Ok(ranges)
    }

    /// `None` if they are too many to count. A fault takes the last place, and the run reports it.
    fn count(&self) -> Result<Option<u64>> {
        let is_long = |sizes: &Numbers| sizes.len().is_none_or(|len| len > MOST_COUNTED.into());
        if self.sizes.as_ref().is_some_and(|(unlike, _)| is_long(unlike)) {
            return Ok(None);
        }
        let mut count = 0u64;
        for (at, product) in self.products(|file| file.keys(0, u64::MAX))?.enumerate() {
            match product.map(|product| product.len()?.checked_add(count)) {
                Ok(Some(sum)) if at <= MOST_COUNTED => count = sum,
                Ok(_) => return Ok(None),
                Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
                Err(_) => return Ok(count.checked_add(1)),
            }
        }
        Ok(Some(count))
    }

    /// All the keys, in as few pieces as may be.
    fn products(
        &self,
        read: fn(&dyn KeyList) -> Result<Keys>,
    ) -> Result<impl Iterator<Item = Result<Product>> + Send + use<>> {
        type Products = Box<dyn Iterator<Item = Result<Product>> + Send>;
        let (axes, sizes, file) = (self.axes.clone(), self.sizes.clone(), self.file.clone());
        let stems: Keys = match &file {
            Some(file) => read(&**file)?,
            None => Box::new(once(Ok(Key::new(0, [])))),
        };
        Ok(stems.flat_map(move |stem| -> Products {
            let (stem, axes) = match stem {
                Ok(stem) => (stem, axes.clone()),
                Err(error) => return Box::new(once(Err(error))),
            };
            let Some((unlike, alike)) = sizes.clone() else {
                return Box::new(once(Product::of_row(stem, &axes, file.as_deref())));
            };
            let rest = alike.first().map(|least| {
                let others = axes[1..].iter().map(|axis| axis.at(Some(&least)));
                Product::new(stem.clone(), &axes, once(Ok(alike)).chain(others))
            });
            let mut empty = 0;
            let unlike = successors(unlike.first(), move |n| unlike.next_from(&(n + 1u8)));
            let each = unlike.map(move |n| {
                interrupt::check()?;
                let mut stem = stem.clone();
                stem.numbers.push(n.clone().into());
                let product =
                    Product::new(stem, &axes, axes[1..].iter().map(|it| it.at(Some(&n))))?;
                empty = if product.next.is_none() { empty + 1 } else { 0 };
                product.unless_empty(
                    || format!("{MOST_EMPTY} circles in a row have"),
                    empty == MOST_EMPTY,
                )
            });
            Box::new(each.chain(rest))
        }))
    }

    fn between(
        &self,
        (after, through): (u64, u64),
        read: fn(&dyn KeyList) -> Result<Keys>,
    ) -> Result<Keys> {
        let mut to_skip = after;
        let keys = self.products(read)?.flat_map(move |product| -> Keys {
            match product {
                Ok(product) => Box::new(product.past(&mut to_skip).map(Ok)),
                Err(error) => Box::new(once(Err(error))),
            }
        });
        let placed =
            (after..through).zip(keys).map(|(before, key)| Ok(Key { place: before + 1, ..key? }));
        Ok(Box::new(placed))
    }
}

/// The circles of `sizes` that may hold the seats of `others`, as [`Ranges::sizes`] has them.
fn split(sizes: &Numbers, others: &[Axis]) -> (Numbers, Numbers) {
    let seats = || others.iter().filter(|axis| axis.flag.is_in_circle);
    let least = seats().filter_map(|axis| axis.range.fixed()?.first()).max().unwrap_or_default();
    let sizes = sizes.at_least(&least);
    let varies = others.iter().any(|axis| axis.range.uses_n());
    let highest =
        seats().try_fold(BigUint::one(), |most, axis| Some(most.max(axis.range.fixed()?.last()?)));
    match highest.filter(|_| !varies) {
        Some(highest) => (sizes.at_most(&(&highest - 1u8)), sizes.at_least(&highest)),
        None => (sizes.clone(), sizes.at_most(&BigUint::ZERO)),
    }
}

/// The keys that begin with `stem`, and go on with each combination of `sets`.
struct Product {
    stem: Key,
    axes: Arc<[Axis]>,
    /// For the last so many axes.
    sets: Vec<Numbers>,
    next: Option<SmallVec<[BigUint; 3]>>,
}

impl Product {
    fn new(
        stem: Key,
        axes: &Arc<[Axis]>,
        sets: impl Iterator<Item = Result<Numbers>>,
    ) -> Result<Self> {
        let sets = sets.collect::<Result<Vec<_>>>()?;
        let next = sets.iter().map(Numbers::first).collect();
        Ok(Self { stem, axes: axes.clone(), sets, next })
    }

    /// Where `-n` is no axis. A circle of the file must have its answer, as it must with no range.
    fn of_row(stem: Key, axes: &Arc<[Axis]>, file: Option<&dyn KeyList>) -> Result<Self> {
        interrupt::check()?;
        let Some(file) = file.filter(|file| file.has_circles()) else {
            return Self::new(stem, axes, axes.iter().map(|axis| axis.at(None)));
        };
        let size = &stem.numbers[0];
        let n = size.to_integer().and_then(|n| n.to_biguint());
        Self::new(stem.clone(), axes, axes.iter().map(|axis| axis.at(n.as_ref())))
            .and_then(|product| {
                product.unless_empty(|| format!("a circle of {} has", size.brief()), true)
            })
            .map_err(|error| file.locate(&stem, error))
    }

    /// `who_has` begins the message, if it has no key and `needs_one`.
    fn unless_empty(self, who_has: impl Fn() -> String, needs_one: bool) -> Result<Self> {
        let empty = self.own_axes().iter().zip(&self.sets).find(|(_, set)| set.is_empty());
        match empty.filter(|_| needs_one) {
            None => Ok(self),
            Some((Axis { flag, range }, _)) => Err(Error::bad_input(format!(
                "{}: {} none of {range}; change the range, or leave out such circles",
                flag.name,
                who_has()
            ))),
        }
    }

    fn own_axes(&self) -> &[Axis] {
        &self.axes[self.axes.len() - self.sets.len()..]
    }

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

impl Iterator for Product {
    type Item = Key;

    fn next(&mut self) -> Option<Key> {
        let (mut members, mut key) = (self.next.take()?, self.stem.clone());
        let axes = self.own_axes().iter().zip(&members);
        key.numbers.extend(axes.map(|(axis, member)| axis.value(member.clone())));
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

    fn input_flags(&self) -> &[&'static str] {
        self.file.as_ref().map_or(&[], |file| file.flags())
    }

    fn carried(&self) -> &[String] {
        self.file.as_ref().map_or(&[], |file| file.carried())
    }

    fn unread(&self) -> &[String] {
        self.file.as_ref().map_or(&[], |file| file.unread())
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

    fn fewest(&self) -> f64 {
        let len = |set: &Numbers| set.len().map_or(0.0, |len| rough(&len));
        let products = self.products(|file| file.sample(0, u64::MAX)).into_iter().flatten();
        let first = products.take(FIRST_PRODUCTS).map_while(Result::ok);
        let keys: f64 = first.map(|it| it.sets.iter().map(len).product::<f64>()).sum();
        keys.max(self.sizes.as_ref().map_or(0.0, |(unlike, _)| len(unlike)))
    }

    fn has_end(&self) -> bool {
        !self.axes.iter().any(|axis| axis.is_endless(&self.flags))
    }

    fn needs_rows(&self) -> bool {
        self.has_circles()
    }

    fn has_circles(&self) -> bool {
        self.file.as_ref().is_some_and(|file| file.has_circles())
    }

    fn locate(&self, key: &Key, error: Error) -> Error {
        let error = error.about(format_args!("with {}", key.as_flags(&self.flags)));
        self.file.iter().fold(error, |error, file| file.locate(key, error))
    }

    fn notes(&self) -> &[String] {
        self.file.as_ref().map_or(&[], |file| file.notes())
    }
}
