//! What each operator and function means, in words and in big integers.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::number::{self, Number, require};
use super::{real, sequences};
use crate::Result;
use crate::limits::ensure_time;
use crate::math::circle::Rule;
use crate::math::{arithmetic, survivor};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Negate,
    Add,
    Subtract,
    Multiply,
    /// `//` on integers.
    FloorDivide,
    /// `/`, which is exact.
    Ratio,
    /// `a` divided by the sign of `b`.
    OverSign,
    Remainder,
    /// `^` on integers.
    Power,
    /// `a^b % m`, which never builds the power.
    PowerModulo,
    /// `^` on any numbers.
    Raise,
    /// The same for [`PowerModulo`].
    RaiseModulo,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Not,
    And,
    Or,
    Abs,
    Min,
    Max,
    Gcd,
    Lcm,
    Isqrt,
    Ilog2,
    IsPrime,
    IsEmpty,
    IsUndecided,
    Znorder,
    Josephus,
    Numerator,
    Denominator,
    Floor,
    Ceil,
    Log,
    Exp,
    Sqrt,
    If,
    Prime,
    Fibonacci,
    Letters,
    Period,
    /// Its operand, which must be whole.
    Whole,
    /// Ends a [call](super::call): its second operand, which is the value of a column for the first.
    At,
}

use Operator::*;

pub(super) const FUNCTIONS: [(&str, Operator); 25] = [
    ("abs", Abs),
    ("min", Min),
    ("max", Max),
    ("gcd", Gcd),
    ("lcm", Lcm),
    ("isqrt", Isqrt),
    ("ilog2", Ilog2),
    ("isprime", IsPrime),
    ("isempty", IsEmpty),
    ("isundecided", IsUndecided),
    ("znorder", Znorder),
    ("josephus", Josephus),
    ("ratio", Ratio),
    ("numerator", Numerator),
    ("denominator", Denominator),
    ("floor", Floor),
    ("ceil", Ceil),
    ("log", Log),
    ("exp", Exp),
    ("sqrt", Sqrt),
    ("if", If),
    ("prime", Prime),
    ("fibonacci", Fibonacci),
    ("letters", Letters),
    ("period", Period),
];

impl Operator {
    pub fn arity(self) -> usize {
        match self {
            Negate | Not | Abs | Isqrt | Ilog2 | IsPrime | IsEmpty | IsUndecided => 1,
            Numerator | Denominator | Floor | Ceil | Log | Exp | Sqrt => 1,
            Prime | Fibonacci | Letters | Period | Whole => 1,
            PowerModulo | RaiseModulo | If => 3,
            _ => 2,
        }
    }

    pub fn is_comparison(self) -> bool {
        matches!(self, Equal | NotEqual | Less | LessOrEqual | Greater | GreaterOrEqual)
    }

    /// Whether the result is sure to be an integer or a truth.
    pub fn gives_integer(self, of_integers: bool) -> bool {
        match self {
            Ratio | Raise | RaiseModulo | Log | Exp | Sqrt => false,
            Floor | Ceil | Whole | Numerator | Denominator | IsEmpty | IsUndecided => true,
            _ => of_integers || self.is_comparison(),
        }
    }

    /// The result in a word. `None` leaves it to [`Self::on_numbers`]: it is large, no integer,
    /// or an error.
    /// Operands past the arity are ignored.
    #[inline]
    pub fn on_words(self, [a, b, c]: [i64; 3]) -> Option<i64> {
        let unsigned = |word: i64| u64::try_from(word).ok();
        let signed = |word: u64| i64::try_from(word).ok();
        let gcd = || signed(a.unsigned_abs().gcd(&b.unsigned_abs()));
        match self {
            Negate => a.checked_neg(),
            Add => a.checked_add(b),
            Subtract => a.checked_sub(b),
            Multiply => a.checked_mul(b),
            FloorDivide => Some(a.checked_div(b)? - i64::from(a % b != 0 && (a < 0) != (b < 0))),
            Ratio => a.checked_div(b).filter(|_| a % b == 0),
            OverSign => a.checked_mul(b.signum()).filter(|_| b != 0),
            Remainder => a.checked_rem_euclid(b),
            Power | Raise if a == -1 => Some(1 - 2 * (b & 1)),
            Power | Raise => a.checked_pow(b.try_into().ok()?),
            PowerModulo | RaiseModulo => {
                let base = unsigned(a.checked_rem_euclid(c)?)?;
                signed(arithmetic::power_modulo_word(base, unsigned(b)?, c.unsigned_abs()))
            }
            Equal => Some((a == b).into()),
            NotEqual => Some((a != b).into()),
            Less => Some((a < b).into()),
            LessOrEqual => Some((a <= b).into()),
            Greater => Some((a > b).into()),
            GreaterOrEqual => Some((a >= b).into()),
            Not => Some(a ^ 1),
            And => Some(a & b),
            Or => Some(a | b),
            Abs => a.checked_abs(),
            Min => Some(a.min(b)),
            Max => Some(a.max(b)),
            Gcd => gcd(),
            Lcm => a.checked_div(gcd()?)?.checked_mul(b)?.checked_abs(),
            Isqrt => a.checked_isqrt(),
            Ilog2 => a.checked_ilog2().map(i64::from),
            IsPrime => Some(unsigned(a).is_some_and(arithmetic::is_prime_word).into()),
            IsEmpty | IsUndecided => Some(0),
            Znorder => {
                let base = unsigned(a.checked_rem_euclid(b)?)?;
                signed(arithmetic::multiplicative_order_word(base, unsigned(b)?)?)
            }
            Josephus => {
                let rule = Rule::step(unsigned(b)?).ok()?;
                signed(survivor::survivor(unsigned(a)?, &rule).ok()?)
            }
            Numerator | Floor | Ceil | Whole => Some(a),
            Denominator => Some(1),
            At => Some(b),
            If => Some(if a == 1 { b } else { c }),
            Prime => signed(sequences::prime_of_word(unsigned(a)?)?),
            Letters => Some(sequences::letters_of_word(unsigned(a)?) as i64),
            Log | Exp | Sqrt | Fibonacci | Period => None,
        }
    }

    /// The exact result, where `None` is an empty value.
    pub fn on_numbers(self, operands: &[Option<Number>]) -> Result<Option<Number>> {
        let holds = |truth: i64| operands.contains(&Some(Number::Word(truth)));
        let [is_empty, is_undecided] =
            [None, Some(Number::Undecided)].map(|missing| operands.contains(&missing));
        match (self, operands) {
            (If, [Some(Number::Undecided), ..]) => return Ok(Some(Number::Undecided)),
            (If, [Some(Number::Word(1)), taken, _] | [_, _, taken]) => return Ok(taken.clone()),
            (IsEmpty, _) => return Ok(Some(i64::from(is_empty || is_undecided).into())),
            (IsUndecided, _) => return Ok(Some(i64::from(is_undecided).into())),
            (And, _) if holds(0) => return Ok(Some(0.into())),
            (Or, _) if holds(1) => return Ok(Some(1.into())),
            (And | Or, _) if is_undecided => return Ok(Some(Number::Undecided)),
            _ if is_empty => return Ok(None),
            _ if is_undecided => return Ok(Some(Number::Undecided)),
            (At, [_, value]) => return Ok(value.clone()),
            _ => {}
        }
        let operand =
            |at: usize| operands.get(at).and_then(Option::as_ref).unwrap_or(&Number::Word(0));
        let operands = [0, 1, 2].map(operand);
        if let [Some(a), Some(b), Some(c)] = operands.map(Number::word)
            && let Some(word) = self.on_words([a, b, c])
        {
            return Ok(Some(word.into()));
        }
        if !self.gives_integer(true) || !operands.iter().all(|operand| operand.is_integer()) {
            return real::apply(self, operands).map(Some);
        }
        let [a, b, c] = operands.map(Number::big);
        Ok(self.on_big(&a, &b, &c)?.map(Number::from))
    }

    fn on_big(self, a: &BigInt, b: &BigInt, c: &BigInt) -> Result<Option<BigInt>> {
        let modulus = |divisor: &BigInt| {
            require(!divisor.is_zero(), "division by zero").map(|()| divisor.abs())
        };
        let within_limit = |sum: BigInt| number::ensure_size(number::log10(&sum)).map(|()| sum);
        Ok(Some(match self {
            Negate => -a,
            Add => within_limit(a + b)?,
            Subtract => within_limit(a - b)?,
            Multiply => number::product(a, b)?,
            FloorDivide => modulus(b).map(|_| a.div_floor(b))?,
            OverSign => modulus(b).map(|_| a * b.signum())?,
            Remainder => a.mod_floor(&modulus(b)?),
            Power => number::power(a, b)?,
            PowerModulo if b.is_negative() => number::power(a, b)?.mod_floor(&modulus(c)?),
            PowerModulo => {
                let seconds = 1e-12 * b.bits() as f64 * (c.bits() as f64).powi(2);
                ensure_time(seconds, "the power")?;
                a.modpow(b, &modulus(c)?)
            }
            Equal => (a == b).into(),
            NotEqual => (a != b).into(),
            Less => (a < b).into(),
            LessOrEqual => (a <= b).into(),
            Greater => (a > b).into(),
            GreaterOrEqual => (a >= b).into(),
            Not => a.is_zero().into(),
            And => a & b,
            Or => a | b,
            Abs => a.abs(),
            Min => a.min(b).clone(),
            Max => a.max(b).clone(),
            Gcd => number::gcd(a, b),
            Lcm if a.is_zero() => BigInt::ZERO,
            Lcm => number::product(&(a / number::gcd(a, b)), b)?.abs(),
            Isqrt => {
                require(!a.is_negative(), "isqrt needs a number of at least 0")?;
                a.sqrt()
            }
            Ilog2 => {
                require(a.is_positive(), "ilog2 needs a number of at least 1")?;
                (a.bits() - 1).into()
            }
            IsPrime if a.is_negative() => BigInt::ZERO,
            IsPrime => {
                ensure_time(arithmetic::prime_test_seconds(a.magnitude()), "isprime")?;
                arithmetic::is_prime(a.magnitude())?.into()
            }
            Znorder => {
                require(b.is_positive(), "znorder(a,m) needs an m of at least 1")?;
                let order =
                    arithmetic::multiplicative_order(a.mod_floor(b).magnitude(), b.magnitude());
                return Ok(order?.map(BigInt::from));
            }
            Josephus => {
                require(
                    a.is_positive() && b.is_positive(),
                    "josephus(n,p) needs n and p of at least 1",
                )?;
                let rule = Rule::big_step(b.magnitude().clone())?;
                survivor::survivor_big(a.magnitude(), &rule)?.into()
            }
            Numerator | Floor | Ceil | Whole => a.clone(),
            Denominator => 1.into(),
            Prime => sequences::prime(a)?.into(),
            Fibonacci => sequences::fibonacci(a)?,
            Letters => sequences::letters(a)?.into(),
            Period => sequences::period(a)?,
            If | IsEmpty | IsUndecided | At | Ratio | Raise | RaiseModulo | Log | Exp | Sqrt => {
                unreachable!("{self:?} is applied elsewhere")
            }
        }))
    }
}
