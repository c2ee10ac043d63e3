//! An estimate of what depends on rows that are not yet computed.

use std::iter::Sum;
use std::ops::{Add, Mul};

/// Ends this close are as good as one figure, since each is rough itself.
const NARROW: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Span {
    pub least: f64,
    /// It may be infinite.
    pub most: f64,
}

impl Span {
    pub fn new(least: f64, most: f64) -> Self {
        Self { least, most }
    }

    /// The same, where any part of it may be spared.
    pub fn or_none(self) -> Self {
        Self::new(0.0, self.most)
    }

    pub fn is_narrow(self) -> bool {
        self.most <= NARROW * self.least
    }

    /// The middle of a narrow span, and the least of any other.
    pub fn figure(self) -> f64 {
        match self.is_narrow() && self.least < self.most {
            true => self.least * (self.most / self.least).sqrt(),
            false => self.least,
        }
    }
}

impl From<f64> for Span {
    fn from(amount: f64) -> Self {
        Self::new(amount, amount)
    }
}

impl Add for Span {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.least + other.least, self.most + other.most)
    }
}

impl Sum for Span {
    fn sum<I: Iterator<Item = Self>>(spans: I) -> Self {
        spans.fold(Self::default(), Add::add)
    }
}

/// Nothing, infinitely often, is nothing.
impl<T: Into<Self>> Mul<T> for Span {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        let times = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let other = other.into();
        Self::new(times(self.least, other.least), times(self.most, other.most))
    }
}
