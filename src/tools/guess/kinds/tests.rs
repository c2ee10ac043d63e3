//! Planted formulas must be found, as they would be written, and noise must fit nothing.

use num_bigint::BigInt;
use proptest::prelude::*;

use super::{Subject, Terms, fit};
use crate::circle::{Rule, Simulation};
use crate::math::arithmetic::is_prime_word;
use crate::testing::seeded;

fn terms<T: Into<BigInt>>(
    ns: impl IntoIterator<Item = u64>,
    mut term: impl FnMut(u64) -> T,
) -> Terms {
    let values = ns.into_iter().map(|n| (n, term(n).into())).collect();
    Terms { subject: Subject::File, values }
}

fn listed(last: u64, is_listed: impl Fn(u64) -> bool) -> Terms {
    Terms { subject: Subject::Listed("c".into()), ..terms(1..=last, is_listed) }
}

/// Terms from n = 0, each made from those before it.
fn recursive(last: u64, next: impl Fn(usize, &[BigInt]) -> BigInt) -> Terms {
    let mut values = Vec::new();
    terms(0..=last, |n| {
        values.push(next(n as usize, &values));
        values[n as usize].clone()
    })
}

#[track_caller]
fn formula(terms: &Terms, kind: &str) -> String {
    let fits = fit(terms, &|| false);
    let found = fits.iter().find(|fit| fit.kind == kind);
    found.unwrap_or_else(|| panic!("no {kind} among {fits:?}")).formula.clone()
}

#[track_caller]
fn assert_no_fit(terms: &Terms) {
    let fits = fit(terms, &|| false);
    assert!(fits.is_empty(), "{fits:?}");
}

/// The last card of a deal, played card by card.
fn dealt(pattern: &str, n: u64) -> u64 {
    let mut deck: std::collections::VecDeque<_> = (1..=n).collect();
    let mut letters = pattern.chars().cycle();
    while deck.len() > 1 {
        let top = deck.pop_front();
        deck.extend(top.filter(|_| letters.next() == Some('U')));
    }
    deck[0]
}

/// The least k for which `base^k` is among `targets`, by trying each.
fn least_power(base: i64, modulus: u64, targets: &[i64]) -> usize {
    let modulus = modulus as i64;
    let powers = std::iter::successors(Some(base), |power| Some(power * base % modulus));
    let is_target = |power: i64| targets.iter().any(|target| (power - target) % modulus == 0);
    powers.take(modulus as usize).position(is_target).map_or(0, |index| index + 1)
}

#[test]
fn linear_finds_periods_polynomials_and_recurrences() {
    let linear = |terms| formula(&terms, "linear");
    assert_eq!(linear(terms(1..60, |n| n * (n + 1) / 2)), "a(n) == (n^2+n)/2");
    assert_eq!(linear(terms(1..90, |n| (n - n % 2).max(1))), "n<2 || a(n) == if(n%2==0, n, n-1)");
    assert_eq!(linear(terms(1..900, |n| (n % 61).pow(3) % 101)), "n<62 || a(n) == a(n-61)");
    assert_eq!(linear(terms((1..400).filter(|&n| is_prime_word(n)), |n| 3 * n)), "a(n) == 3*n");
    assert_eq!(linear(terms(u64::MAX - 99..=u64::MAX, |n| n - 7)), "a(n) == n-7");
    let fibonacci = recursive(300, |n, a| if n < 2 { n.into() } else { &a[n - 1] + &a[n - 2] });
    assert_eq!(linear(fibonacci), "n<2 || a(n) == a(n-1)+a(n-2)");
}

#[test]
fn digits_finds_neighbours_and_keeps_to_a_stride() {
    assert_eq!(
        formula(&terms(1..300, |n| dealt("UDD", n)), "digits"),
        "n<5 || a(n) == if(n%3==0, 3*a(n//3)-2, if(n%3==1, 3*a(n//3-1)+4, 3*a(n//3)+1))"
    );
    assert_eq!(
        formula(&terms((1..400).step_by(2), |n| (n / 2).count_ones()), "digits"),
        "n<3 || a(n) == if(n%4==1, a(2*(n//4)+1), a(2*(n//4)+1)+1)"
    );
    let halves = recursive(200, |n, a| if n == 0 { 0.into() } else { &a[n / 2] + n / 2 });
    assert_eq!(
        formula(&halves, "digits"),
        "n<1 || a(n) == if(n%2==0, a(n//2)+n/2, a(n//2)+(n-1)/2)"
    );
}

#[test]
fn spare_multiples_do_not_absorb_the_breaks_of_a_piecewise_linear_sequence() {
    // Each break is one equation that differs from the rest, and none foretells the next.
    for breaks in [[1, 130, 1009], [1, 211, 700], [1, 500, 1601]] {
        let since_break = |n: u64| n - breaks.iter().rfind(|&&start| start <= n).unwrap();
        assert_no_fit(&terms(1..2000, |n| 2 * since_break(n) + 1));
    }
}

#[test]
fn wrap_steps_over_the_seats_that_have_left() {
    let wrap = |pattern| formula(&terms(1..1500, |n| dealt(pattern, n)), "wrap");
    assert_eq!(wrap("UUD"), "n<2 || a(n) == (a(n-1)+2)%n+1");
    assert_eq!(wrap("UUDUD"), "n<3 || a(n) == (a(n-2)+if(a(n-2)<n-2, 4, 5))%n+1");
    let from_zero = terms(0..300, |n| dealt("UUD", n + 1) - 1);
    assert_eq!(formula(&from_zero, "wrap"), "n<1 || a(n) == (a(n-1)+3)%(n+1)");
}

#[test]
fn order_finds_a_case_for_each_residue() {
    let term = |n| {
        if n % 2 == 0 { least_power(-2, n + 1, &[1]) } else { least_power(2, 2 * n + 1, &[1, -1]) }
    };
    assert_eq!(
        formula(&terms(1..200, term), "order"),
        "a(n) == if(n%2==0, znorder(-2,n+1), \
         znorder(2,2*n+1)/if(2^(znorder(2,2*n+1)//2)%(2*n+1)==2*n, 2, 1))"
    );
}

#[test]
fn members_finds_residues_primes_and_roots() {
    let members = |is_listed: fn(u64) -> bool| formula(&listed(1500, is_listed), "members");
    assert_eq!(members(|n| n % 7 == 2 || n % 7 == 3), "(c) == (n%7==2 || n%7==3)");
    assert_eq!(
        members(|n| n % 3 == 1 && is_prime_word(4 * n + 3)),
        "(c) == (n%3==1 && isprime(4*n+3))"
    );
    assert_eq!(
        members(|n| is_prime_word(n) && is_prime_word(n + 2)),
        "(c) == (isprime(n) && isprime(n+2))"
    );
    assert_eq!(
        members(|n| least_power(3, 2 * n + 1, &[1]) as u64 == 2 * n),
        "n<2 || (c) == (isprime(2*n+1) && znorder(3,2*n+1)==2*n)"
    );
    assert_no_fit(&listed(1500, |n| [3, 5, 27, 89, 1139].contains(&n)));
    assert_no_fit(&listed(1500, |_| false));
}

#[test]
fn too_few_terms_or_a_stop_give_nothing() {
    (0..8).for_each(|count| assert_no_fit(&terms(0..count, |n| n)));
    assert!(fit(&terms(1..100, |n| n), &|| true).is_empty());
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn planted_recurrences_are_found(u in 2..50, v in 2..50, w in 1..1000, lag in 2..12usize) {
        let next = |n: usize, a: &[BigInt]| match n.checked_sub(lag) {
            Some(back) => u * &a[n - 1] + v * &a[back] + w,
            None => (n * n + 1).into(),
        };
        let expected = format!("n<{lag} || a(n) == {u}*a(n-1)+{v}*a(n-{lag})+{w}");
        prop_assert_eq!(formula(&recursive(150, next), "linear"), expected);
    }

    #[test]
    fn planted_digit_rules_are_found(base in 3..8usize, u in 8..20, v in 1..9) {
        let next = |n: usize, a: &[BigInt]| match (n, n % base) {
            (0, _) => 1.into(),
            (_, 0) => u * &a[n / base] + v,
            _ => &a[n / base] + n,
        };
        let found = formula(&recursive(900, next), "digits");
        prop_assert!(found.starts_with("n<1 || a(n) == if(n%"), "{found}");
        prop_assert!(found.ends_with(&format!("==0, {u}*a(n//{base})+{v}, a(n//{base})+n)")), "{found}");
    }

    #[test]
    fn any_step_is_found(step in prop_oneof![2..300u64, 300..1_000_000u64]) {
        let rule = Rule::step(step).unwrap();
        let survivors = terms(1..300, |n| Simulation::new(n, &rule).unwrap().last().unwrap());
        prop_assert_eq!(formula(&survivors, "wrap"), format!("n<2 || a(n) == (a(n-1)+{})%n+1", step - 1));
    }

    #[test]
    fn planted_orders_are_found(base in prop::sample::select(vec![2, 3, 5, 6, -3]), times in 1..3u64) {
        let times = times * u64::try_from(i64::abs(base)).unwrap();
        let orders = terms(1..100, |n| least_power(base, times * n + 1, &[1]));
        prop_assert_eq!(formula(&orders, "order"), format!("a(n) == znorder({base},{times}*n+1)"));
    }

    #[test]
    fn noise_fits_nothing(
        noise in prop::collection::vec(any::<u64>(), 40..600),
        bound in prop::sample::select(vec![2, 3, 100, u64::MAX]),
    ) {
        let (last, at) = (noise.len() as u64, |n: u64| noise[n as usize - 1]);
        assert_no_fit(&terms(1..=last, |n| at(n) % bound));
        assert_no_fit(&terms(1..=last, |n| at(n) % n + 1));
        assert_no_fit(&listed(last, |n| at(n) % bound == 0));
    }
}
