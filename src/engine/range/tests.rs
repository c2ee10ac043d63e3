use std::collections::BTreeSet;

use num_bigint::{BigInt, BigUint};
use proptest::prelude::*;

use super::*;
use crate::ErrorKind;

fn big(n: u64) -> BigUint {
    n.into()
}

fn numbers(text: &str) -> Numbers {
    Numbers::parse("-n", text).unwrap()
}

#[test]
fn numbers_are_exact() {
    for (text, value) in [
        ("10_000", 10_000i128),
        ("2.5e9", 2_500_000_000),
        ("1.000e3", 1000),
        ("1.000*7", 7),
        ("1000.000", 1000),
        ("1.234567890123456789E+18", 1_234_567_890_123_456_789),
        ("1200e-2", 12),
        ("0e99999999999999999999", 0),
        (" 2 ^ 64 - 1 ", u64::MAX.into()),
        ("2^3^2", 512),
        ("-2^2", -4),
        ("2*-3^2+1", -17),
        ("-7//2", -4),
        ("-7%-2", 1),
        ("10-3-2", 5),
        ("10^10^10 % 7", 4),
        ("lcm(1,2,3,4,5)", 60),
    ] {
        assert_eq!(parse_number("-n", text).unwrap(), value.into(), "{text}");
    }
    assert_eq!(parse_number("-n", "10^1000+1").unwrap(), BigInt::from(10).pow(1000) + 1);
}

#[test]
fn mistakes_name_the_flag_and_the_cause() {
    for (text, cause) in [
        ("0", "zero"),
        ("-3", "negative"),
        ("1.5", "round it with floor"),
        ("1.000", "thousands"),
        ("1..2.500", "thousands"),
        ("3,1.000.000", "thousands"),
        ("1..9000:1.000", "thousands"),
        ("0x10", "0x10 is not in decimal"),
        ("0b11..9", "0b11 is not in decimal"),
        ("0k", "found `k`"),
        ("1e-3", "a whole number is needed"),
        ("2^-1", "a whole number is needed"),
        ("2^(1-2)", "negative exponent"),
        ("1/0", "division by zero"),
        ("9..2", "backwards"),
        ("1-9", "a range is written 1..9"),
        ("1,000,000", "thousands"),
        ("1..10,000", "thousands"),
        ("1..9:0", "the stride must be at least 1"),
        ("5:2", "a stride follows a range"),
        ("..5", "needs a start"),
        ("1..=", "the text ends here"),
        ("1,,2", "found `,`"),
        ("", "the text ends here"),
        ("1..n", "`n` has no meaning here"),
        ("1<2", "true or false"),
        ("2**5", "a power is `^`"),
        ("10^10^10", "10^7 digits"),
        ("10^10^7", "10^7 digits"),
        ("1e10000000", "10^7 digits"),
        ("1e99999999999999999999", "10^7 digits"),
        ("1e9999999*10^9999999", "10^7 digits"),
        ("2^(10^9999999+1)", "10^7 digits"),
    ] {
        let error = Numbers::parse("-n", text).unwrap_err();
        let message = error.to_string();
        assert_eq!(error.kind(), ErrorKind::BadInput);
        assert!(message.starts_with("-n: ") && message.contains(cause), "{text}: {message}");
    }
    assert!(parse_word("--limit", "2^64").unwrap_err().to_string().contains("2^64-1"));
    assert!(parse_word("--limit", "1.000").unwrap_err().to_string().contains("thousands"));
    assert!(parse_word("--limit", "1,500").unwrap_err().to_string().contains("thousands"));
}

#[test]
fn brackets_are_limited_and_chains_are_not() {
    let nested = |depth: usize| format!("{}7{}", "(".repeat(depth), ")".repeat(depth));
    assert_eq!(parse_word("-n", &nested(200)).unwrap(), 7);
    for depth in [201, 60_000] {
        let message = parse_word("-n", &nested(depth)).unwrap_err().to_string();
        assert!(message.contains("200 levels") && message.len() < 300, "{message}");
    }
    assert_eq!(parse_word("-n", &("1+".repeat(60_000) + "1")).unwrap(), 60_001);
    assert_eq!(parse_word("-n", &("1^".repeat(60_000) + "1")).unwrap(), 1);
    assert_eq!(parse_word("-n", &("-".repeat(60_000) + "1")).unwrap(), 1);
}

#[test]
fn lists_are_sorted_unless_order_matters() {
    assert_eq!(numbers("13,8,1..=5,4,6").to_string(), "1..6,8,13");
    assert_eq!(numbers("1,500").to_string(), "1,500");
    assert_eq!(numbers("2..101:2").to_string(), "2..100:2");
    let stretches = parse_ordered("--counts", "3,1..7:2,3,2..").unwrap();
    let shape: Vec<_> = stretches.iter().map(|stretch| (stretch.first, stretch.len)).collect();
    assert_eq!(shape, [(3, Some(1)), (1, Some(4)), (3, Some(1)), (2, None)]);
    assert!(parse_ordered("--counts", "1..,3").is_err());
}

#[test]
fn one_range_with_thousands_commas_is_refused_and_a_space_makes_it_a_list() {
    for (text, list) in [
        ("1..65,536", "1..65, 536"),
        ("1..=10,200,300", "1..=10, 200, 300"),
        ("1,500..2000", "1, 500..2000"),
        ("2,100..", "2, 100.."),
        ("1,500..max(n,600)", "1, 500..max(n,600)"),
        ("1..9000:2,500", "1..9000:2, 500"),
        ("1..n-1,500", "1..n-1, 500"),
    ] {
        let message = RangeSpec::parse("-p", text).unwrap_err().to_string();
        assert!(message.contains("thousands") && message.contains(list), "{message}");
        assert_eq!(unambiguous(text), list);
        let stored = RangeSpec::parse("-p", list).unwrap().to_string();
        assert_eq!(RangeSpec::parse("-p", &stored).unwrap().to_string(), stored);
    }
    assert!(parse_signed("--counts", "-3..3,100").is_err());
    assert!(parse_signed("--counts", &unambiguous("-3..3,100")).is_ok());
    for list in [
        "100,200",
        "1..9,20,300",
        "1..1000,2000",
        "1..5,100..200",
        "5,100..200",
        "1..90:2,200",
        "1..max(1,500)",
    ] {
        assert_eq!(unambiguous(list), list);
        assert!(RangeSpec::parse("-p", list).is_ok(), "{list}");
    }
    let stored = |text| RangeSpec::parse("-p", text).unwrap().to_string();
    assert_eq!([stored("536,1..65, 2"), stored("1..65, 99")], ["1..65, 536", "1..65,99"]);
    assert_eq!(numbers("1..65, 536").len(), Some(big(66)));
}

#[test]
fn huge_sets_are_not_expanded() {
    let set = numbers("2..6e30:2,3..6e30:3");
    assert_eq!(set.len(), Some(big(10).pow(30) * 4u8));
    assert_eq!(set.nth(&(big(10).pow(30) * 2u8 - 1u8)), Some(big(10).pow(30) * 3u8));
    assert!(!set.fits_words());
    let all = numbers("1..").words();
    assert_eq!((all.len(), all.run_from(0, u64::MAX).unwrap().len), (u64::MAX, u64::MAX));
    assert_eq!(all.iter_from(u64::MAX - 1).count(), 2);
    assert_eq!(numbers("1..:2^64,2^64..").words().iter().collect::<Vec<_>>(), [1]);
    assert!(
        numbers("1..:2,2..:2").is_consecutive() && !numbers("1..9,1..:2,2..:4").is_consecutive()
    );
    let strides =
        crate::math::arithmetic::primes_up_to(100).into_iter().map(|prime| format!("1..:{prime}"));
    let error = Numbers::parse("-p", &strides.collect::<Vec<_>>().join(",")).unwrap_err();
    assert!(error.to_string().contains("overlap"));
}

#[test]
fn a_range_holds_the_integers_between_its_ends() {
    let at = |text: &str, n: u64| {
        let spec = RangeSpec::parse("-p", text)?;
        let words = spec.words_within(n)?;
        assert_eq!(words, spec.within(&big(n))?.words());
        crate::Result::Ok(words.iter().collect::<Vec<_>>())
    };
    for n in 1..70u64 {
        let those = |holds: &dyn Fn(u64) -> bool| Ok((1..=n).filter(|&x| holds(x)).collect());
        assert_eq!(at("1..n/2", n), those(&|x| 2 * x <= n));
        assert_eq!(at("n/2..2*n/3", n), those(&|x| 2 * x >= n && 3 * x <= 2 * n));
        assert_eq!(at("n/2..n/2", n), those(&|x| 2 * x == n));
        assert_eq!(at("n/3-4..", n), those(&|x| 3 * x + 12 >= n));
        assert_eq!(at("2..n-n/4:3", n), those(&|x| x % 3 == 2 && 4 * x <= 3 * n));
        assert_eq!(at("n^(1/3)..sqrt(n)", n), those(&|x| x * x * x >= n && x * x <= n));
        assert_eq!(at("1..log(n)/log(2)", n), those(&|x| x < 64 && 1 << x <= n));
        for whole in ["n/2", "n/2..n:2", "1..n:n/2"] {
            let refusal = at(whole, n).err().map(|error| error.to_string().contains("//"));
            assert_eq!(refusal, (n % 2 == 1).then_some(true), "{whole} at {n}");
        }
    }
    assert_eq!(numbers("0.5..7/2, sqrt(50)..sqrt(99)").to_string(), "1..3,8..9");
    assert_eq!(numbers("1..sqrt(10^40-1)").last(), Some(big(10).pow(20) - 1u8));
    assert_eq!(parse_signed("--counts", "-7/2..-3/2").unwrap()[0].first, -3);
    for (text, cause) in [("1.2..1.7", "holds no integer"), ("7/2", "//"), ("3/2..9:2", "//")] {
        assert!(Numbers::parse("-n", text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn a_rounded_end_is_the_job_of_its_floor() {
    let spec = |text: &str| RangeSpec::parse("--seat", text).unwrap();
    for (text, stored) in [
        ("1..n//2", "1..n/2"),
        ("3..1 + 2*n // 3 - 2:2", "3..1+2*n/3-2:2"),
        ("n//2..(n+1)//2", "n//2..(n+1)/2"),
        ("1..n-n//2", "1..n-n//2"),
        ("1..n//3*2", "1..n//3*2"),
        ("1..n//2+n/3", "1..n//2+n/3"),
        ("1..n/3+n//2", "1..n/3+n//2"),
        ("1..2*(n//3)", "1..2*(n//3)"),
    ] {
        assert_eq!([spec(text).to_string(), spec(stored).to_string()], [stored; 2]);
        assert!((1..40).all(|n| spec(text).at(&big(n)) == spec(stored).at(&big(n))), "{text}");
    }
    for text in ["1..n/2", "n/2..2*n/3+1"] {
        assert!(spec(text).linear_ranges().is_some(), "{text}");
    }
    assert!(spec("n+1/2..2*n").has_none_within(&big(1), &big(1 << 60)));
}

#[test]
fn formulas_follow_n() {
    let spec = |text| RangeSpec::parse("-p", text).unwrap();
    for (text, n, expected) in [
        ("all", 4, "1..4"),
        ("1..n/2", 9, "1..4"),
        ("2..n:2", 1, ""),
        ("n-5..n:2", 4, "1..3:2"),
        ("n-1,n,2", 1, "1..2"),
        ("n..n-9", 3, ""),
        ("n", u64::MAX, "18446744073709551615"),
    ] {
        assert_eq!(spec(text).at(&big(n)).unwrap().to_string(), expected);
        assert_eq!(
            spec(text).words_within(n).unwrap(),
            spec(text).within(&big(n)).unwrap().words()
        );
    }
    assert_eq!(spec("n-1..2^n").words_within(99).unwrap().to_string(), "98..99");
    assert!(spec("n..").is_open() && !spec("1..9").uses_n());
    assert!(
        spec("9//(n-1)")
            .words_within(1)
            .unwrap_err()
            .to_string()
            .contains("at n = 1: division by zero")
    );
    assert!(spec("1..n:n//2").words_within(1).is_err());
}

proptest! {
    #![proptest_config(crate::testing::seeded(300))]

    #[test]
    fn sets_match_their_expansion(
        parts in prop::collection::vec((1..60u64, prop::option::weighted(0.85, prop_oneof![0..3u64, 0..50u64]), 1..7u64), 1..7),
        (least, most) in (0..40u64, 20..300u64),
    ) {
        let item = |&(first, span, stride): &(u64, Option<u64>, u64)| {
            format!("{first}..{}:{stride}", span.map_or(String::new(), |span| (first + span).to_string()))
        };
        let whole = numbers(&parts.iter().map(item).collect::<Vec<_>>().join(","));
        let expand = |&(first, span, stride): &(u64, Option<u64>, u64)| {
            (first..=span.map_or(400, |span| first + span)).step_by(stride as usize)
        };
        let all: Vec<u64> = parts.iter().flat_map(expand).collect::<BTreeSet<_>>().into_iter().collect();
        let is_consecutive = |members: &[u64]| members.windows(2).all(|pair| pair[1] == pair[0] + 1);
        prop_assert_eq!(whole.is_consecutive(), is_consecutive(&all));
        prop_assert_eq!(whole.nth(&big(all.len() as u64 - 1)), all.last().copied().map(big));
        prop_assert!(numbers(&whole.to_string()).words().at_most(400).iter().eq(all.iter().copied()));

        let members: Vec<u64> = all.into_iter().filter(|x| (least..=most).contains(x)).collect();
        let set = whole.at_least(&big(least)).at_most(&big(most));
        let words = set.words();
        prop_assert!(set.iter().eq(members.iter().copied().map(big)));
        prop_assert_eq!(&words.iter().collect::<Vec<_>>(), &members);
        prop_assert_eq!((words.first(), words.last()), (members.first().copied(), members.last().copied()));
        prop_assert_eq!((words.len(), words.is_consecutive()), (members.len() as u64, is_consecutive(&members)));
        for x in 0..=most + 1 {
            let rest = &members[members.partition_point(|&member| member < x)..];
            prop_assert_eq!(words.count_below(x), (members.len() - rest.len()) as u64);
            prop_assert_eq!(words.nth(x), members.get(x as usize).copied());
            prop_assert_eq!(words.contains(x), rest.first() == Some(&x));
            let even = rest.windows(2).take_while(|pair| pair[1] - pair[0] == rest[1] - rest[0]).count();
            let run = words.run_from(x, 9).map(|run| (run.first, run.last(), run.len));
            let len = (even + 1).min(9);
            prop_assert_eq!(run, rest.first().map(|&first| (first, rest[len - 1], len as u64)));
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(8))]

    #[test]
    fn a_long_list_is_the_set_of_the_same_ranges(
        drawn in prop::collection::vec(1..2500u64, 300..2500),
        (least, most) in (0..900u64, 0..2600u64),
    ) {
        let drawn = || drawn.iter().copied().chain([u64::MAX]);
        let listed = numbers(&drawn().map(|x| x.to_string()).collect::<Vec<_>>().join(","));
        let past_a_word = numbers(&format!("{listed}, 2^65"));
        let clustered = past_a_word.at_most(&big(u64::MAX));
        prop_assert!(listed.words().iter().eq(drawn().collect::<BTreeSet<_>>()));
        prop_assert_eq!(listed.count_below(&big(2).pow(70)), clustered.len().unwrap());
        let [listed, clustered] = [listed, clustered].map(|set| set.at_least(&big(least)));
        prop_assert_eq!(listed.to_string(), clustered.to_string());
        let facts = |set: &Numbers| {
            let words = set.words().at_most(most);
            let at = |x| (words.count_below(x), words.nth(x), words.next_from(x), words.run_from(x, 4));
            let whole = (set.periodic_from(), words.first(), words.last(), words.is_consecutive());
            format!("{:?}", (whole, (0..2600).map(at).collect::<Vec<_>>()))
        };
        prop_assert!(facts(&listed) == facts(&clustered));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(3000))]

    #[test]
    fn no_text_makes_the_parsers_panic(text in r"\PC{0,12}|([0-3n,:()+*/%_e é-]|\.\.=?|\.|\^2|all|min\(){0,12}") {
        let _ = (parse_number("-n", &text), parse_ordered("-n", &text), Numbers::parse("-n", &text));
        if let Ok(spec) = RangeSpec::parse("-p", &text) {
            let exact = spec.within(&big(5)).map(|set| set.iter().collect::<Vec<_>>());
            prop_assert_eq!(spec.words_within(5).map(|set| set.iter().map(big).collect()), exact);
        }
    }
}
