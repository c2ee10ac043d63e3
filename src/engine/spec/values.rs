//! The numbers in a spec. They are held in the notation of the command line, since that can also
//! say `1..n` and `10^100000`, and are evaluated when the table is run.

use std::ops;
use std::path::Path;

use num_bigint::{BigInt, BigUint};

use super::Spelled;
use crate::Result;

/// One integer of any size: a Rust integer, or text such as `"2^64-1"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Integer(String);

/// An amount of memory: a number of bytes, or text such as `"500M"` or `"8G"`, in powers of 1024.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Size(String);

/// A number, a range or a list.
///
/// ```
/// use josephus::tables::Range;
/// assert_eq!(Range::from(1..=100), Range::from("1..100"));
/// assert_eq!(Range::from(1..100), Range::from("1..99"));
/// assert_eq!(Range::from(2..), Range::from("2.."));
/// assert_eq!(Range::from([2, 3, 5]), Range::from("2,3,5"));
/// ```
///
/// Text is read as on the command line, so it holds both its ends, and can have a stride or use `n`:
/// `"2..n:2"`. `"@FILE"` stands for the numbers in that file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Range(String);

/// The name of a file to read, made from a path or from text. `"-"` is standard input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileName(String);

impl<P: AsRef<Path>> From<P> for FileName {
    fn from(path: P) -> Self {
        Self(path.as_ref().display().to_string())
    }
}

impl Spelled for FileName {
    fn read(text: &str) -> Result<Self> {
        Ok(text.into())
    }

    fn spelled(&self) -> Option<String> {
        Some(self.0.clone())
    }
}

pub(crate) fn text_or<'a>(range: &'a Option<Range>, default: &'a str) -> &'a str {
    range.as_ref().map_or(default, Range::text)
}

macro_rules! notation {
    ($name:ident from $($source:ty),* $(; $list:item)?) => {
        $(impl From<$source> for $name {
            fn from(value: $source) -> Self {
                Self(value.to_string())
            }
        })*

        impl $name {
            pub(crate) fn text(&self) -> &str {
                &self.0
            }
        }

        impl Spelled for $name {
            fn read(text: &str) -> Result<Self> {
                Ok(text.into())
            }

            fn spelled(&self) -> Option<String> {
                Some(self.0.clone())
            }

            $($list)?
        }
    };
    ($name:ident $(; $list:item)?) => {
        notation!($name from u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize,
            BigUint, &BigUint, BigInt, &BigInt, &str, String $(; $list)?);
    };
}

notation!(Integer);
notation!(Range; fn lists(&mut self) -> Vec<&mut String> {
    vec![&mut self.0]
});
notation!(Size from u32, u64, usize, i32, &str, String);

impl From<Integer> for Range {
    fn from(number: Integer) -> Self {
        Self(number.0)
    }
}

impl<T: Into<BigInt>> From<ops::RangeInclusive<T>> for Range {
    fn from(range: ops::RangeInclusive<T>) -> Self {
        let (first, last) = range.into_inner();
        Self(format!("{}..{}", first.into(), last.into()))
    }
}

impl<T: Into<BigInt>> From<ops::Range<T>> for Range {
    fn from(range: ops::Range<T>) -> Self {
        (range.start.into()..=range.end.into() - 1).into()
    }
}

impl<T: Into<BigInt>> From<ops::RangeFrom<T>> for Range {
    fn from(range: ops::RangeFrom<T>) -> Self {
        Self(format!("{}..", range.start.into()))
    }
}

impl<T: Into<BigInt>> FromIterator<T> for Range {
    fn from_iter<I: IntoIterator<Item = T>>(numbers: I) -> Self {
        let numbers = numbers.into_iter().map(|number| number.into().to_string());
        Self(numbers.collect::<Vec<_>>().join(","))
    }
}

impl<T: Into<BigInt>> From<Vec<T>> for Range {
    fn from(numbers: Vec<T>) -> Self {
        Self::from_iter(numbers)
    }
}

impl<T: Into<BigInt>, const LEN: usize> From<[T; LEN]> for Range {
    fn from(numbers: [T; LEN]) -> Self {
        Self::from_iter(numbers)
    }
}
