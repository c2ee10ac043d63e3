//! Many laps at once on labels of any size, by divide and conquer.
//!
//! With `q = p - 1`, a lap back in time takes the label `d` to `f(d) = ceil(d p / q)`, and a lap
//! forward takes it to `g(d) = floor(d q / p)`. Both split:
//! `f^t(h q^t + l) = h p^t + f^t(l)` and `g^t(h p^t + l) = h q^t + g^t(l)`.
//! The recursion keeps its own stack, so that it can stop and be saved after any operation.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{Pow, ToPrimitive, Zero};
use serde::{Deserialize, Serialize};

use super::cost::{self, ln_ratio};
use super::step::low_word;
use super::words::Divisor;

/// One operation takes at most `2^LONGEST_LEAF` laps one by one, so that it is short.
const LONGEST_LEAF: u32 = 14;

/// A label with at most this many digits, in a base of at least `LEAST_BASE`, goes lap by lap.
const MOST_DIGITS: u64 = 32;
const LEAST_BASE: u64 = 64;

/// A label part of the way through its laps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Laps {
    /// The low part of the label, while `pending` holds high parts.
    pub label: BigUint,
    done: u64,
    pending: Vec<Pending>,
}

/// What is left of a run of `2^level` laps.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Pending {
    Run { level: u32 },
    Rejoin { level: u32, high: BigUint, done_before: u64 },
}

impl Laps {
    pub fn new(label: BigUint) -> Self {
        Self { label, done: 0, pending: Vec::new() }
    }

    /// The number of laps taken so far.
    pub fn done(&self) -> u64 {
        self.done
    }
}

/// The map of one lap, which turns a factor `base` into a factor `image`.
#[derive(Clone, Debug)]
pub(super) struct LapMap {
    base: u64,
    image: u64,
    by_base: Divisor,
    base_powers: Powers,
    image_powers: Powers,
}

/// `x, x², x⁴, ...`, made when first needed.
#[derive(Clone, Debug)]
struct Powers(Vec<BigUint>);

impl Powers {
    fn at(&mut self, level: u32) -> &BigUint {
        while self.0.len() <= level as usize {
            let last = &self.0[self.0.len() - 1];
            self.0.push(last * last);
        }
        &self.0[level as usize]
    }
}

impl LapMap {
    /// Towards larger circles. Needs `p >= 2`.
    pub fn backward(p: u64) -> Self {
        Self::new(p - 1, p)
    }

    /// Towards smaller circles, until the label is 1 modulo `p`: its bearer leaves. Needs `p >= 2`.
    pub fn forward(p: u64) -> Self {
        Self::new(p, p - 1)
    }

    fn new(base: u64, image: u64) -> Self {
        let powers = |x: u64| Powers(vec![x.into()]);
        Self {
            base,
            image,
            by_base: Divisor::new(base),
            base_powers: powers(base),
            image_powers: powers(image),
        }
    }

    fn is_forward(&self) -> bool {
        self.image < self.base
    }

    /// Works for about `seconds`, less what it used. True once the label has first passed `limit`.
    pub fn climb(&mut self, laps: &mut Laps, limit: &BigUint, seconds: &mut f64) -> bool {
        while *seconds > 0.0 {
            if laps.pending.is_empty() {
                if laps.label > *limit {
                    return true;
                }
                if self.base == 1 {
                    laps.label <<= (limit.bits() - laps.label.bits()).max(1);
                    continue;
                }
                // f(d) + q <= (d + q) p / q, so this many laps stay within the limit. The margins
                // are a thousand times the rounding errors.
                let growth = ln_ratio(limit, &(&laps.label + self.base)) * (1.0 - 1e-12) - 1e-12;
                self.begin(laps, (growth / (1.0 / self.base as f64).ln_1p()) as u64);
            }
            self.operate(laps, seconds);
        }
        false
    }

    /// Works for about `seconds`, less what it used. True once the label's bearer leaves.
    pub fn descend(&mut self, laps: &mut Laps, seconds: &mut f64) -> bool {
        while *seconds > 0.0 {
            if laps.pending.is_empty() {
                // Most seats leave within a few times p laps, so runs start short.
                self.begin(laps, laps.done);
            }
            if self.operate(laps, seconds) {
                return true;
            }
        }
        false
    }

    /// Starts a run of at least one lap and at most `most`.
    fn begin(&self, laps: &mut Laps, most: u64) {
        // A longer run would need powers that are larger than the label.
        let digits = self.digits(&laps.label);
        let longest = if self.suits_digits(digits) { 1 << LONGEST_LEAF } else { digits };
        laps.pending.push(Pending::Run { level: most.min(longest).max(1).ilog2() });
    }

    /// At least the number of digits that `label` has in the base.
    fn digits(&self, label: &BigUint) -> u64 {
        label.bits().div_ceil(self.base.ilog2().into())
    }

    fn suits_digits(&self, digits: u64) -> bool {
        self.base >= LEAST_BASE && digits <= MOST_DIGITS
    }

    /// Does the next operation. True if the label's bearer leaves, and the label is then whole.
    fn operate(&mut self, laps: &mut Laps, seconds: &mut f64) -> bool {
        match laps.pending.pop() {
            Some(Pending::Run { level }) => {
                let Some((label, done)) = self.one_by_one(&laps.label, level) else {
                    *seconds -= self.split(laps, level);
                    return false;
                };
                *seconds -= (done + 16) as f64 * cost::LAP * (1 + label.bits() / 128) as f64;
                laps.label = label;
                laps.done += done;
                if done < 1 << level {
                    self.rejoin_early(laps);
                    return true;
                }
            }
            Some(Pending::Rejoin { level, high, .. }) => {
                let power = self.image_powers.at(level);
                *seconds -= cost::product(high.bits(), power.bits());
                laps.label += high * power;
            }
            None => {}
        }
        false
    }

    /// Sets aside what the run does not depend on, and halves the run. Returns the time taken.
    fn split(&mut self, laps: &mut Laps, level: u32) -> f64 {
        let (high, low, seconds) = if self.base.is_power_of_two() {
            let bits = u64::from(self.base.ilog2()) << level;
            let high = &laps.label >> bits;
            let low = &laps.label - (&high << bits);
            (high, low, cost::product(laps.label.bits(), 1))
        } else {
            let power = self.base_powers.at(level);
            let (high, low) = laps.label.div_rem(power);
            let seconds = 3.0 * cost::product(high.bits(), power.bits());
            (high, low, seconds)
        };
        laps.label = low;
        if !high.is_zero() {
            laps.pending.push(Pending::Rejoin { level, high, done_before: laps.done });
        }
        match level.checked_sub(1) {
            Some(level) => laps.pending.extend([Pending::Run { level }, Pending::Run { level }]),
            // The label is now below the base, so this lap fits a word.
            None => laps.pending.push(Pending::Run { level }),
        }
        seconds
    }

    /// Puts the high parts back, each after the share of its laps that was taken.
    fn rejoin_early(&self, laps: &mut Laps) {
        for pending in laps.pending.drain(..) {
            if let Pending::Rejoin { level, high, done_before } = pending {
                let done = laps.done - done_before;
                let turned = Pow::pow(BigUint::from(self.image), done);
                let kept = Pow::pow(BigUint::from(self.base), (1u64 << level) - done);
                laps.label += high * (turned * kept);
            }
        }
    }

    /// The label after `2^level` laps and the laps taken, if it is short enough to need no split.
    fn one_by_one(&self, label: &BigUint, level: u32) -> Option<(BigUint, u64)> {
        if level > LONGEST_LEAF {
            return None;
        }
        let (laps, digits) = (1 << level, self.digits(label));
        let in_word = label.to_u64().and_then(|label| self.in_word(label, laps));
        in_word.or_else(|| {
            (self.suits_digits(digits) && 2 * laps >= digits).then(|| self.in_digits(label, laps))
        })
    }

    fn in_word(&self, mut label: u64, laps: u64) -> Option<(BigUint, u64)> {
        for lap in 0..laps {
            let (quotient, remainder) = self.by_base.div_rem(label);
            let change = quotient + u64::from(remainder > 0);
            label = match self.is_forward() {
                true if remainder == 1 => return Some((label.into(), lap)),
                true => label - change,
                false => label.checked_add(change)?,
            };
        }
        Some((label.into(), laps))
    }

    /// A lap adds or takes `ceil(label / base)`: in that base, each digit's neighbour above.
    fn in_digits(&self, label: &BigUint, laps: u64) -> (BigUint, u64) {
        let (mut digits, mut rest) = (Vec::new(), label.clone());
        while !rest.is_zero() {
            digits.push(low_word(&(&rest % self.base)));
            rest /= self.base;
        }
        digits.extend([0, 0]);
        let mut done = 0;
        while done < laps && !(self.is_forward() && digits[0] == 1) {
            let mut carry = digits[0] > 0;
            for at in 0..digits.len() - 1 {
                let change = digits[at + 1] + u64::from(carry);
                let taken = if self.is_forward() { change } else { self.base - change };
                let (digit, borrow) = digits[at].overflowing_sub(taken);
                digits[at] = digit.wrapping_add(self.base * u64::from(borrow));
                carry = borrow == self.is_forward();
            }
            if carry {
                digits.insert(digits.len() - 1, 1);
            }
            done += 1;
        }
        let label = digits.iter().rfold(BigUint::ZERO, |high, &digit| high * self.base + digit);
        (label, done)
    }
}
