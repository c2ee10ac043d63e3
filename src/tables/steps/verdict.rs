//! What `check` concludes about seats.

use super::SeatSearch;
use crate::ErrorKind;
use crate::engine::Verdict;
use crate::math::circle::Start;
use crate::math::steps::tally::{Failures, Hardest, Tally};

pub(super) fn verdict(tally: &Tally, search: &SeatSearch) -> Verdict {
    let (first, last) = tally.sizes.unwrap_or_default();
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
    let (range, cases) = (format!("n = {sizes}, {seats}{start}"), tally.cases);
    let all = format!("{cases} case{}", if cases == 1 { "" } else { "s" });
    let steps = &search.steps;

    let mut lines = Vec::new();
    if let Some(Failures { count, n, seat }) = tally.impossible {
        let cause = match &search.start {
            Start::FirstOut(out) if *out == seat.into() => "that seat leaves first".to_owned(),
            _ => format!("-p {steps} has run through all its residues modulo lcm(1..{n})"),
        };
        lines.push(format!(
                "counterexample: no step leaves seat {seat} last of {n}, as {cause} ({count} of {all} for {range})"
            ));
    }
    if let Some(Failures { count, n, seat }) = tally.undecided {
        lines.push(format!(
                "undecided within -p {steps}: none of those steps leaves seat {seat} last of {n} ({count} of {all} for {range}); widen -p"
            ));
    }
    if lines.is_empty() {
        lines.push(format!(
            "always possible holds for {range}: {all}, each step confirmed by a second algorithm"
        ));
    }
    if let Some(Hardest { n, seat, p }) = &tally.hardest {
        lines.push(format!("hardest case: n = {n}, seat {seat}, least step {p}"));
    }
    let failure = (tally.impossible.map(|_| ErrorKind::CheckFailed))
        .or(tally.undecided.map(|_| ErrorKind::Unfinished));
    Verdict { message: lines.join("; "), failure }
}
