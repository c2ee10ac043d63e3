//! How the searches are checked. A row that names a step is confirmed by counting out its own
//! circle, with no search. The GPU's trials lie at the seams of its threads, blocks, dispatches and
//! words; its leaps watch for the seats of one, and stop at those of the other.

use std::borrow::Cow;
use std::collections::BTreeSet;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::spec::{Check, LeastStep, Steps};
use crate::engine::input::fields::{ROUNDING_ADVICE, positive, positives};
use crate::engine::range::Numbers;
use crate::engine::{Checks, FoundRow, RowCheck, Shape, Trial};
use crate::math::circle::Rule;
use crate::math::elimination::{Method, Simulator};
use crate::math::simd::Level;
use crate::math::survivor::seat_without_leaps;
use crate::tables::counting::{Circles, Counting, RuleFlags, StartFlags};
use crate::text::abridged;
use crate::{Error, Result};

const SPREADSHEET_DIGITS: usize = 15;

pub(crate) const SEAT: Shape = Shape {
    unchecked: Some("whether each step is the least"),
    if_empty: Some(("p", "that {} rows with an empty p have no step")),
    ..Shape::new(&["n", "seat", "p"], &[])
};

const SHAPES: &[Shape] = &[SEAT, Shape { needs: &["n", "keep", "p"], ..SEAT }];

impl Checks for Steps {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Literal("-n 1..40 -p 1..600"),
            Trial::Literal("-n 100 -p 2^32-300..2^32+300 --seat all"),
            Trial::Literal("-n 32767..32769,65535..65537 -p 1..17 --seat all"),
            Trial::Leaps("-n 70000 -p 1e5..1e5+300:3 --seat all"),
            Trial::Leaps("-n 1..20000 -p 20000..20099 --seat 1,n"),
            Trial::Gpu("-n 1..130 -p 1..4100", "sweep"),
            Trial::Gpu("-n 127..129 -p 2^32-1030..2^32+1030 --seat all", "sweep"),
            Trial::Gpu(
                "-n 300 -p 2^64-9..2^64+9,10^30..10^30+10^15:10^12+1 --seat 2..n:2",
                "sweep",
            ),
            Trial::Gpu("-n 65535..65537 -p 70000..70016 --seat all", "sweep"),
            Trial::Gpu("-n 12 -p 1..3e8:27720 --seat n", "sweep"),
            Trial::Gpu("-n 20000..50000 -p 60000..60039 --seat 1,3,n", "leap"),
            Trial::Gpu("-n 30000,65537 -p 1..20,100000..100060:3 --seat all", "leap"),
        ]
    }

    fn shapes(&self) -> &'static [Shape] {
        SHAPES
    }

    fn row_check(&self, _: &Shape) -> Option<Result<RowCheck>> {
        Some(row_check(&self.search.rules, &self.search.from))
    }
}

impl Checks for LeastStep {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Published("-n 2..10", "2, 5, 2, 4, 3, 11, 2, 3, 8"),
            Trial::Published("-n 2..12:2 --keep 1..n/2", "2, 7, 5, 30, 169, 441"),
            Trial::Literal("-n 1..120"),
            Trial::Literal("-n 1..24 --seat all -p 3..:2"),
            Trial::Literal("-n 2..16:2 --keep 2..n:2"),
            Trial::Literal("-n 1..24 --seat all --held 2,5,-1,3"),
            Trial::Gpu("-n 1..2100", "sweep"),
            Trial::Gpu("-n 3..150 --seat all --first-out 3", "sweep"),
        ]
    }

    fn shapes(&self) -> &'static [Shape] {
        SHAPES
    }

    fn row_check(&self, _: &Shape) -> Option<Result<RowCheck>> {
        Some(row_check(&self.search.rules, &self.search.from))
    }
}

impl Checks for Check {
    fn trials(&self) -> &'static [Trial] {
        &[
            Trial::Literal("always-possible -n 1..20 --seat all"),
            Trial::Gpu("always-possible -n 5..200 --seat 1,n//2,n --start 5 -p 3..:2", "sweep"),
        ]
    }

    fn shapes(&self) -> &'static [Shape] {
        SHAPES
    }

    fn row_check(&self, _: &Shape) -> Option<Result<RowCheck>> {
        Some(row_check(&self.search.rules, &self.search.from))
    }
}

pub(crate) fn row_check(rules: &RuleFlags, from: &StartFlags) -> Result<RowCheck> {
    let counting = Counting { steps: None, family: rules.family()?, start: from.starts()? };
    let circles = Circles { asked: Numbers::parse("-n", "1..")?, counting };
    Ok(RowCheck::new("counting out each circle", move |row| {
        let mut circles = Cow::Borrowed(&circles);
        row.keys.iter().try_for_each(|&key| circles.to_mut().set(key))?;
        check(row, &circles.counting)
    }))
}

fn check(FoundRow { columns, fields, .. }: &FoundRow, counting: &Counting) -> Result<()> {
    let seat_column = &columns[1];
    let (n, wanted) = (positive("n", &fields[0])?, positives(seat_column, &fields[1])?);
    if wanted.iter().any(|seat| *seat > n) || BigUint::from(wanted.len()) > n {
        return Err(Error::check_failed(format!("{seat_column} is outside a circle of {n}")));
    }
    if fields[2].is_empty() {
        return Ok(());
    }
    let p = positive("p", &fields[2])?;
    let left = last_seats(&n, wanted.len(), &counting.rule_at(&n, &p)?)?;
    if left == wanted.iter().cloned().collect() {
        return Ok(());
    }
    let digits = p.to_string();
    if digits.len() > SPREADSHEET_DIGITS && digits.trim_end_matches('0').len() <= SPREADSHEET_DIGITS
    {
        let p = abridged(&digits);
        return Err(Error::bad_input(format!(
            "column p: {p} fails, and it seems that {ROUNDING_ADVICE}"
        )));
    }
    let [left, wanted] = [Vec::from_iter(left), wanted]
        .map(|seats| abridged(&Vec::from_iter(seats.iter().map(BigUint::to_string)).join(" ")));
    Err(Error::check_failed(format!("step {} leaves {left} last, not {wanted}", abridged(&digits))))
}

/// The last `count` to leave, by a method that no search uses.
fn last_seats(n: &BigUint, count: usize, rule: &Rule) -> Result<BTreeSet<BigUint>> {
    if rule.support().recurrence {
        return (0..count).map(|later| seat_without_leaps(n, &(n - later), rule)).collect();
    }
    let n =
        n.to_u64().ok_or_else(|| Error::unfinished("a circle past 2^64 cannot be simulated"))?;
    let seats = Simulator::new(n, rule, Method::Fenwick, Level::portable())?.seats().zip(0..);
    let last = seats.filter(|(seat, gone)| seat.is_err() || n - gone <= count as u64);
    last.map(|(seat, _)| seat.map(Into::into)).collect()
}
