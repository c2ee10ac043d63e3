use num_bigint::BigUint;
use num_integer::Integer;
use proptest::prelude::*;

use super::factors::factor_within;
use super::primes::{passes_lucas_test, passes_strong_test};
use super::*;
use crate::ErrorKind;

fn mersenne(exponent: u32) -> BigUint {
    (BigUint::from(1u8) << exponent) - 1u8
}

#[test]
fn primes_match_trial_division() {
    let is_prime_by_trial =
        |n: &u64| *n > 1 && (2..=n.isqrt()).all(|divisor| !(*n).is_multiple_of(divisor));
    let primes: Vec<u64> = (0..=70_000).filter(is_prime_by_trial).collect();
    assert_eq!((0..=70_000).filter(|&n| is_prime_word(n)).collect::<Vec<_>>(), primes);
    for limit in (0..600).chain([8_167, 66_049, 70_000]) {
        assert_eq!(primes_up_to(limit), primes[..primes.partition_point(|&prime| prime <= limit)]);
    }
}

#[test]
fn each_half_of_baillie_psw_is_fooled_only_by_its_own_pseudoprimes() {
    let mistakes = |test: fn(&BigUint) -> bool| -> Vec<u64> {
        (3..17_000).step_by(2).filter(|&n| test(&n.into()) != is_prime_word(n)).collect()
    };
    assert_eq!(mistakes(|n| passes_strong_test(n).unwrap()), [2047, 3277, 4033, 4681, 8321, 15841]);
    assert_eq!(mistakes(|n| passes_lucas_test(n).unwrap()), [5459, 5777, 10877, 16109]);
}

#[test]
fn mersenne_primes_are_told_from_composites_that_pass_the_strong_test() {
    let exponents: Vec<u32> =
        (0..700).filter(|&exponent| is_prime(&mersenne(exponent)).unwrap()).collect();
    assert_eq!(exponents, [2, 3, 5, 7, 13, 17, 19, 31, 61, 89, 107, 127, 521, 607]);
}

#[test]
fn large_numbers_are_factored_or_refused() {
    let big = |n: u64| BigUint::from(n);
    assert_eq!(factor(&mersenne(67)).unwrap(), [(big(193_707_721), 1), (big(761_838_257_287), 1)]);
    assert_eq!(factor(&big(10).pow(5_001)).unwrap(), [(big(2), 5_001), (big(5), 5_001)]);
    assert_eq!(factor(&mersenne(89).pow(6)).unwrap(), [(mersenne(89), 6)]);
    assert_eq!((factor(&big(0)).unwrap(), factor(&big(1)).unwrap()), (vec![], vec![]));
    // This one fills two limbs, so that Montgomery's sums carry out of the top.
    let (small, large) = (big(1_000_003), (mersenne(128) / 1_000_003u32) | big(1));
    let large = (1..999u32).map(|less| &large - 2 * less).find(|n| is_prime(n).unwrap()).unwrap();
    assert_eq!(factor_within(&(&small * &large), 1 << 17).unwrap(), [(small, 1), (large, 1)]);
    assert_eq!(factor(&mersenne(128)).unwrap().len(), 9);
    let error = factor_within(&(mersenne(89) * mersenne(107)), 5_000).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unfinished);
}

#[test]
fn orders_match_repeated_multiplication() {
    for m in 1..120u64 {
        for a in 0..=m {
            let powers = std::iter::successors(Some(a % m), |power| Some(power * a % m));
            let order = powers.take(m as usize).position(|power| power == 1 % m);
            assert_eq!(multiplicative_order_word(a, m), order.map(|at| at as u64 + 1), "{a} {m}");
        }
    }
    assert_eq!(multiplicative_order_word(1, 0), None);
}

#[test]
fn large_orders_are_exact() {
    let order = |a: u8, m: BigUint| multiplicative_order(&a.into(), &m).unwrap();
    assert_eq!(order(2, mersenne(1277)), Some(1277u16.into()));
    assert_eq!(order(2, mersenne(1024) + 2u8), Some(2048u16.into()));
    // 2 generates the units modulo every power of 3, and 3 has the order 2^(k-2) modulo 2^k.
    assert_eq!(order(2, BigUint::from(3u8).pow(90)), Some(BigUint::from(3u8).pow(89) * 2u8));
    assert_eq!(order(3, mersenne(100) + 1u8), Some(mersenne(98) + 1u8));
    assert_eq!(order(3, mersenne(100)), None);
}

#[test]
fn lcm_up_to_matches_a_fold() {
    let mut lcm = BigUint::from(1u8);
    for n in 1..400u64 {
        lcm = lcm.lcm(&n.into());
        assert_eq!(lcm_up_to(n), lcm);
    }
}

#[test]
fn the_remainder_tree_matches_plain_division() {
    for exponent in [0, 50, 2_584, 2_585, 30_000] {
        let number = BigUint::from(3u8).pow(exponent);
        for moduli in [1..1, 1..64, 2..3_001, u64::MAX - 700..u64::MAX] {
            let mut seen = Vec::new();
            for_each_residue(&number, moduli.clone(), &mut |modulus, rest| {
                seen.push((modulus, rest))
            })
            .unwrap();
            assert!(moduli.map(|modulus| (modulus, residue(&number, modulus))).eq(seen));
        }
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(100))]

    #[test]
    fn factors_are_prime_and_multiply_back(parts in prop::collection::vec(1..1u64 << 24, 1..7), word: u64) {
        for n in [parts.iter().product(), BigUint::from(word.max(1))] {
            let factors = factor(&n).unwrap();
            prop_assert!(factors.iter().all(|(prime, _)| is_prime(prime).unwrap()));
            prop_assert_eq!(factors.iter().map(|(prime, times)| prime.pow(*times)).product::<BigUint>(), n);
        }
    }

    #[test]
    fn the_order_modulo_a_product_is_the_lcm(a in 2..50u64, m in 1u64 << 33..1 << 34, k in 1u64 << 33..1 << 34) {
        let parts = multiplicative_order_word(a, m).zip(multiplicative_order_word(a, k));
        let expected = parts.map(|(first, second)| BigUint::from(first).lcm(&second.into()));
        let modulus = BigUint::from(m).lcm(&k.into());
        prop_assert_eq!(multiplicative_order(&a.into(), &modulus).unwrap(), expected);
    }
}

#[test]
fn long_numbers_are_tested_a_square_at_a_time() {
    assert_eq!(is_prime(&mersenne(4253)), Ok(true));
    assert_eq!(passes_strong_test(&(mersenne(4253) * mersenne(61))), Ok(false));
}

#[test]
fn cancelled_work_stops() {
    let hard = mersenne(89) * mersenne(107);
    crate::interrupt::watching(&std::sync::Arc::new(true.into()), || {
        let cancelled = Some(crate::Error::cancelled());
        assert_eq!(factor(&hard).err(), cancelled);
        assert_eq!(is_prime(&mersenne(44_497)).err(), cancelled);
        assert_eq!(super::rho::divisor(&hard, &mut 1_000_000).err(), cancelled);
        assert_eq!(multiplicative_order(&3u8.into(), &hard).err(), cancelled);
    });
}
