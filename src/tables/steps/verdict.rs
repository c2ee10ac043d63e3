//! What `check` concludes about seats.

use super::SeatSearch;
use super::cases::Cases;
use super::tally::{Failures, Hardest, Tally};
use crate::ErrorKind;
use crate::engine::Verdict;
use crate::math::circle::Start;
use crate::math::steps::Period;

pub(super) fn verdict(tally: &Tally, search: &SeatSearch, job: &Cases) -> Verdict {
    let (first, last) = tally.sizes.unwrap_or_default();
    let sizes = search.sizes.at_least(&first.into()).at_most(&last.into());
    let seats = match search.seats.to_string().as_str() {
        _ if job.is_group => job.name(0),
        "1.." | "1..n" | "all" => "every seat".to_owned(),
        seats => format!("seat {seats}"),
    };
    let origin = match search.start.formula() {
        Some(formula) => formula.range().to_string(),
        None => job.seating.start(first).seat().to_string(),
    };
    let start = match search.start.is_first_out() {
        false if search.start.fixed() == Some(&Start::default()) => String::new(),
        false => format!(", counting from seat {origin}"),
        true => format!(", with seat {origin} first out"),
    };
    let (is_plain, rule) = (job.family.is_plain(), job.family.in_words());
    let (range, cases) = (format!("n = {sizes}, {seats}{start}{rule}"), tally.cases);
    let all = format!("{cases} case{}", if cases == 1 { "" } else { "s" });
    let steps = &search.steps;

    let mut lines = Vec::new();
    if let Some(Failures { count, n, seat }) = tally.impossible {
        let (which, cause) = match (!is_plain).then(|| job.period(n)).flatten() {
            _ if job.seating.position(n, seat).is_none() && job.is_group => {
                (String::new(), format!("seat {seat} leaves first"))
            }
            _ if job.seating.position(n, seat).is_none() => {
                (String::new(), "that seat leaves first".to_owned())
            }
            Some(Period { from, len }) => (
                match steps.is_open() {
                    true => format!(" of -p {steps}"),
                    false => format!(" of -p {steps}, however far it were continued,"),
                },
                format!(
                    "the counts have period {len} from p = {from} on, and a whole period was tried"
                ),
            ),
            None => (
                match steps.to_string().contains([':', ',']) {
                    true => format!(" of -p {steps}"),
                    false => String::new(),
                },
                format!("-p {steps} has run through all its residues modulo lcm(1..{n})"),
            ),
        };
        let seat = job.name(seat);
        lines.push(format!(
                "counterexample: no step{which} leaves {seat} last of {n}, as {cause} ({count} of {all} for {range})"
            ));
    }
    if let Some(Failures { count, n, seat }) = tally.undecided {
        let seat = job.name(seat);
        let later = if is_plain { "" } else { "; under this rule a later step may do so, or none" };
        lines.push(format!(
                "undecided within -p {steps}: none of those steps leaves {seat} last of {n} ({count} of {all} for {range}){later}; widen -p"
            ));
    }
    if lines.is_empty() {
        lines.push(format!(
            "always possible holds for {range}: {all}, each step confirmed by a second algorithm"
        ));
        lines.extend((!is_plain).then(|| "nothing is shown about any other case".to_owned()));
    }
    if let Some(Hardest { n, seat, p }) = &tally.hardest {
        lines.push(format!("hardest case: n = {n}, {}, least step {p}", job.name(*seat)));
    }
    let failure = (tally.impossible.map(|_| ErrorKind::CheckFailed))
        .or(tally.undecided.map(|_| ErrorKind::Unfinished));
    Verdict { message: lines.join("; "), failure }
}
