//! Formulas against an oracle of their own: fixed-point integers of 900 binary places, with
//! logarithms and exponentials from their series.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed};
use proptest::prelude::*;

use super::*;
use crate::ErrorKind;
use crate::engine::expr::{Tokens, Variables, parse_number};
use crate::engine::{Digits, Fraction, Value};

const PLACES: u32 = 900;

/// The oracle's error stays far below 2^-600, and what is smaller than that is taken for 0.
const NOISE: u64 = 300;

fn value(text: &str) -> Result<Number> {
    let program = parse_number(&mut Tokens::new(text), &Variables { user: "", names: &[] });
    Ok(program.unwrap().run(&mut Vec::new(), |_| None)?.unwrap())
}

fn holds(condition: &str) -> Result<bool> {
    value(&format!("if({condition}, 1, 0)")).map(|truth| truth == 1.into())
}

fn printed(text: &str) -> Result<Value> {
    match value(text)? {
        Number::Real(real) => real.settled().map(Value::from),
        exact => Ok(exact.into()),
    }
}

fn one() -> BigInt {
    BigInt::one() << PLACES
}

fn exp(x: &BigInt) -> BigInt {
    const HALVINGS: u32 = 30;
    let (mut sum, mut term) = (one(), one());
    for k in 1..45u32 {
        term = ((term * x) >> (PLACES + HALVINGS)) / k;
        sum += &term;
    }
    (0..HALVINGS).fold(sum, |power, _| (&power * &power) >> PLACES)
}

fn log(x: &BigInt) -> BigInt {
    const ROOTS: u32 = 20;
    let root = (0..ROOTS).fold(x.clone(), |root, _| (root << PLACES).sqrt());
    // log r = 2 atanh((r-1)/(r+1)).
    let z = ((&root - one()) << PLACES) / (root + one());
    let (square, mut power, mut sum) = ((&z * &z) >> PLACES, z, BigInt::ZERO);
    for k in (1..75u32).step_by(2) {
        sum += &power / k;
        power = (power * &square) >> PLACES;
    }
    sum << (ROOTS + 1)
}

/// A formula, and its value. `None` if it has none, or none that the oracle is sure of.
type Known = (String, Option<BigInt>);

fn combined(name: &str, (a, x): Known, (b, y): Known) -> Known {
    let text = if name.len() > 1 { format!("{name}({a})") } else { format!("({a} {name} {b})") };
    let is_zero = |x: &BigInt| x.bits() < NOISE;
    let tame = |x: BigInt| (x.bits() < u64::from(PLACES) + 7).then_some(x);
    let value = x.zip(y).and_then(|(x, y)| match name {
        "+" => Some(x + y),
        "-" => Some(x - y),
        "*" => Some((x * y) >> PLACES),
        "/" => (!is_zero(&y)).then(|| (x << PLACES) / y),
        "abs" => Some(x.abs()),
        "exp" => Some(exp(&tame(x)?)).filter(|power| !is_zero(power)),
        _ if is_zero(&x) || x.is_negative() => None,
        "sqrt" => Some((x << PLACES).sqrt()),
        "log" => Some(log(&x)),
        _ => Some(exp(&tame((log(&x) * y) >> PLACES)?)),
    });
    let is_moderate = |x: &BigInt| x.bits() < NOISE - 100 || x.bits().abs_diff(PLACES.into()) < 90;
    (text, value.filter(is_moderate))
}

fn formula() -> impl Strategy<Value = Known> {
    let near_power =
        (2..11u8, 1..22u32, -1..2i8).prop_map(|(b, k, by)| BigInt::from(b).pow(k) + by);
    let integer = prop_oneof![2 => (-3..10i8).prop_map(BigInt::from), 1 => near_power];
    let leaf = (integer, prop::sample::select(&[1, 1, 1, 2, 3, 10][..]))
        .prop_map(|(above, below)| (format!("({above}/{below})"), Some((above << PLACES) / below)));
    leaf.prop_recursive(4, 12, 2, |inner| {
        let names = &["+", "-", "*", "/", "^", "abs", "sqrt", "sqrt", "log", "log", "exp"][..];
        (prop::sample::select(names), inner.clone(), inner)
            .prop_map(|(it, a, b)| combined(it, a, b))
    })
}

/// The answer, unless the formula met a tie that nothing proves.
fn unless_unsettled<T>(result: Result<T>) -> Option<T> {
    result.inspect_err(|error| assert_eq!(error.kind(), ErrorKind::Unfinished, "{error}")).ok()
}

proptest! {
    #![proptest_config(crate::testing::seeded(700))]

    #[test]
    fn formulas_in_logarithms_match_the_oracle(
        bases in prop::array::uniform4((prop::sample::select(&[2, 3, 4, 6, 8, 9, 12, 27][..]), any::<bool>())),
        names in prop::array::uniform3(prop::sample::select(&["+", "-", "*", "/", "/", "^"][..])),
        (whole, side) in (-2..4i32, 0..3usize),
    ) {
        let [a, b, c, d] = bases.map(|(base, is_inverted)| {
            let [above, below] = if is_inverted { [1, base] } else { [base, 1] };
            let base: Known = (format!("{above}/{below}"), Some(one() * above / below));
            combined("log", base.clone(), base)
        });
        let whole: Known = (format!("({whole})"), Some(one() * whole));
        let (left, right) = (combined("/", a, b), combined(names[0], c, d));
        let (text, truth) = match side {
            0 => combined(names[1], left, right),
            1 => combined(names[1], combined(names[2], whole, left), right),
            _ => combined(names[1], left, combined(names[2], right, whole)),
        };
        if let Some(truth) = truth
            && let Some(exact) = unless_unsettled(value(&text)).and_then(|it| it.rational())
        {
            let error = (exact.numer() << PLACES) / exact.denom() - truth;
            prop_assert!(error.bits() < NOISE, "{} is not {}", text, exact);
        }
    }

    #[test]
    fn formulas_match_the_oracle((text, truth) in formula(), near in 0..250u32, places in 0..40u32) {
        let Some(truth) = truth else { return Ok(()) };
        let Some(number) = unless_unsettled(value(&text)) else { return Ok(()) };
        let noise = BigInt::one() << NOISE;
        let fixed = |exact: &Fraction| (exact.numer() << PLACES) / exact.denom();
        let ball = Ball::of(&number);
        if ball.radius.is_finite() {
            let [middle, radius] = [ball.middle, ball.radius].map(|it| fixed(&fraction::from_double(it)));
            prop_assert!((middle - &truth).abs() <= radius + &noise, "{}: {:?}", text, ball);
        }

        // The fraction of `near` binary places that is nearest, and may be equal.
        let unit = BigInt::one() << (PLACES - near);
        let nearest = (&truth + (&unit >> 1u8)).div_floor(&unit);
        let excess = &truth - &nearest * &unit;
        let is_tie = excess.abs() < noise;
        let order = if is_tie { Ordering::Equal } else { excess.cmp(&BigInt::ZERO) };
        let compared = compare(&number, &Fraction::new(nearest.clone(), BigInt::one() << near).into());
        let floor = value(&format!("floor({text} * 2^{near})"));
        let expected = (order, Number::from(nearest - u8::from(order.is_lt())));
        match unless_unsettled(compared).zip(unless_unsettled(floor)) {
            Some(found) => prop_assert_eq!(found, expected, "{}", text),
            None => prop_assert!(is_tie, "{} is unsettled", text),
        }

        let Some(field) = unless_unsettled(printed(&text)) else {
            prop_assert!(truth.abs() < noise, "{} is not printed", text);
            return Ok(());
        };
        let shown = field.to_string();
        let error = (fixed(&value(&shown).unwrap().exact()) - &truth).abs();
        prop_assert!(error <= truth.abs() / 1_990_000_000_000u64 + &noise, "{} is not {}", text, shown);
        let is_whole = (&truth + &noise).mod_floor(&one()) < &noise * 2;
        prop_assert!(is_whole || !value(&shown).unwrap().is_integer(), "{} looks whole: {}", text, shown);
        if let Some(rounded) = unless_unsettled(Digits::Places(places).text(&field)) {
            let error = (fixed(&value(&rounded).unwrap().exact()) - &truth).abs();
            prop_assert!(error <= one() / BigInt::from(10).pow(places) / 2 + &noise, "{} is not {}", text, rounded);
        }
        let stored = Value::from_exact_text(&field.exact_text()).unwrap();
        prop_assert_eq!((stored.to_string(), stored), (shown, field));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(150))]

    #[test]
    fn roots_and_logarithms_are_right_on_either_side_of_a_power(
        base in prop_oneof![3 => 2..400u64, 1 => 2..u64::MAX],
        (k, j) in (2..24u32, 1..6u32),
        by in -1..2i8,
    ) {
        let n = BigInt::from(base).pow(k) + by;
        let [below, above] = [by < 0, by > 0].map(u32::from);
        for (text, expected) in [
            (format!("floor(log({n})/log({base}))"), BigInt::from(k - below)),
            (format!("ceil({j}*log({n})/log({base}^{j}))"), (k + above).into()),
            (format!("floor(log(1/{n})/log(1/{base}))"), (k - below).into()),
            (format!("floor({n}^(1/{k}))"), (base - u64::from(below)).into()),
            (format!("ceil(exp(log({n})/{k}))"), BigInt::from(base) + above),
            (format!("floor(sqrt({n}))"), n.sqrt()),
            (format!("floor(1*sqrt({n}/{j}^2)*{j})"), n.sqrt()),
            (format!("sqrt({n})*sqrt({n})//1"), n.clone()),
        ] {
            prop_assert_eq!(value(&text).unwrap(), expected.into(), "{}", text);
        }
    }
}

#[test]
fn ties_are_proved() {
    for condition in [
        "sqrt(2)^2 == 2",
        "sqrt(2)*sqrt(3) == sqrt(6)",
        "sqrt(3+2*sqrt(2)) == 1+sqrt(2)",
        "(((1+sqrt(5))/2)^300 - ((1-sqrt(5))/2)^300)/sqrt(5) == fibonacci(300)",
        "(8/27)^(-2/3) == 9/4",
        "log(6) == log(2)+log(3)",
        "log(8)/log(4) == 3/2",
        "log(8/27)/log(9/4) == -3/2",
        "log(2^100000)/log(8) == 100000/3",
        "log(exp(7)) == 7",
        "log(6)/log(2) == 1+log(3)/log(2)",
        "log(4)/log(9) == log(2)/log(3)",
        "(log(9)/log(2)) / (log(3)/log(4)) == 4",
        "8^(log(25)/log(4)) == 125",
        "exp(1)+log(3) >= exp(1)+log(3)",
        "isprime(sqrt(49))",
        "0 < exp(-10^9) && exp(10^9) > 10^400",
        "sqrt(10^3000+1) > sqrt(10^3000)",
    ] {
        assert!(holds(condition).unwrap(), "{condition}");
    }
}

#[test]
fn a_tie_that_nothing_proves_is_an_error() {
    for condition in [
        "log(6)^2 == log(6)*log(2)+log(6)*log(3)",
        "floor(1+exp(-10^9)) == 1",
        "floor((exp(1)+1)^2-exp(2)-2*exp(1)) == 1",
    ] {
        assert_eq!(holds(condition).unwrap_err().kind(), ErrorKind::Unfinished, "{condition}");
    }
    assert_eq!(holds("exp(exp(99)) > 1").unwrap_err().kind(), ErrorKind::BadInput);
}

#[test]
fn only_a_whole_number_looks_whole() {
    for (text, shown) in [
        ("sqrt(2)", "1.4142135623730951"),
        ("log(1000)/log(10)", "3"),
        ("sqrt(2)*sqrt(1/8)", "0.5"),
        ("sqrt(10^60)", "1000000000000000000000000000000"),
        ("sqrt(10^20+1)", "10000000000.00000000005"),
        ("exp(40)", "235385266837019985.408"),
        ("sqrt(10^16+2)-sqrt(10^16)", "0.00000001"),
        ("(exp(1)+1)^2-exp(2)-2*exp(1)", "1e0"),
    ] {
        assert_eq!(printed(text).unwrap().to_string(), shown, "{text}");
    }
    assert!(printed("exp(-1000)").is_err());
}
