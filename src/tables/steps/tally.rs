//! What the rows written so far say of "always possible".

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::SeatSearch;
use crate::ErrorKind;
use crate::engine::Verdict;
use crate::math::circle::Start;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    cases: u64,
    /// The smallest and the largest circle.
    sizes: Option<(u64, u64)>,
    /// The first of those with the largest least step.
    hardest: Option<Hardest>,
    /// No step of `-p` works, and `-p` holds every step that it ever would.
    impossible: Option<Failures>,
    undecided: Option<Failures>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Hardest {
    n: u64,
    seat: u64,
    p: BigUint,
}

/// How many there are, and the first.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Failures {
    count: u64,
    n: u64,
    seat: u64,
}

fn add(sum: &mut Option<Failures>, later: Failures) {
    sum.get_or_insert(Failures { count: 0, ..later }).count += later.count;
}

impl Tally {
    pub fn add_case(&mut self, n: u64) {
        self.cases += 1;
        self.sizes.get_or_insert((n, n)).1 = n;
    }

    pub fn add_step(&mut self, n: u64, seat: u64, p: BigUint) {
        if self.hardest.as_ref().is_none_or(|hardest| p > hardest.p) {
            self.hardest = Some(Hardest { n, seat, p });
        }
    }

    pub fn add_failure(&mut self, n: u64, seat: u64, is_impossible: bool) {
        let failures = if is_impossible { &mut self.impossible } else { &mut self.undecided };
        add(failures, Failures { count: 1, n, seat });
    }

    pub fn followed_by(mut self, later: Self) -> Self {
        self.cases += later.cases;
        if let Some((first, last)) = later.sizes {
            self.sizes.get_or_insert((first, last)).1 = last;
        }
        if let Some(Hardest { n, seat, p }) = later.hardest {
            self.add_step(n, seat, p);
        }
        later.impossible.inspect(|&failures| add(&mut self.impossible, failures));
        later.undecided.inspect(|&failures| add(&mut self.undecided, failures));
        self
    }

    pub fn verdict(&self, search: &SeatSearch) -> Verdict {
        let (first, last) = self.sizes.unwrap_or_default();
        let sizes = search.sizes.at_least(&first.into()).at_most(&last.into());
        let seats = match search.seats.to_string().as_str() {
            "1.." | "1..n" | "all" => "every seat".to_owned(),
            seats => format!("seat {seats}"),
        };
        let start = match &search.start {
            start if *start == Start::default() => String::new(),
            Start::At(seat) => format!(", counting from seat {seat}"),
            Start::FirstOut(seat) => format!(", with seat {seat} first out"),
        };
        let (range, cases) = (format!("n = {sizes}, {seats}{start}"), self.cases);
        let all = format!("{cases} case{}", if cases == 1 { "" } else { "s" });
        let steps = &search.steps;

        let mut lines = Vec::new();
        if let Some(Failures { count, n, seat }) = self.impossible {
            let cause = match &search.start {
                Start::FirstOut(out) if *out == seat.into() => "that seat leaves first".to_owned(),
                _ => format!("-p {steps} has run through all its residues modulo lcm(1..{n})"),
            };
            lines.push(format!(
                "counterexample: no step leaves seat {seat} last of {n}, as {cause} ({count} of {all} for {range})"
            ));
        }
        if let Some(Failures { count, n, seat }) = self.undecided {
            lines.push(format!(
                "undecided within -p {steps}: none of those steps leaves seat {seat} last of {n} ({count} of {all} for {range}); widen -p"
            ));
        }
        if lines.is_empty() {
            lines.push(format!(
                "always possible holds for {range}: {all}, each step confirmed by a second algorithm"
            ));
        }
        if let Some(Hardest { n, seat, p }) = &self.hardest {
            lines.push(format!("hardest case: n = {n}, seat {seat}, least step {p}"));
        }
        let failure = (self.impossible.map(|_| ErrorKind::CheckFailed))
            .or(self.undecided.map(|_| ErrorKind::Unfinished));
        Verdict { message: lines.join("; "), failure }
    }
}
