//! The sequences that are not simply a column of a table.

use std::collections::HashSet;
use std::iter::{once, repeat_with};

use super::{Rows, Terms, rows};
use crate::engine::{Settings, Value};
use crate::math::circle::Rule;
use crate::math::survivor::seat_at_turn;
use crate::{Error, Result};

/// The terms of an entry that has no table.
pub(super) fn terms(id: &str, settings: &Settings) -> Result<Terms> {
    match id {
        "A032435" => lowest_of_last(settings, 2),
        "A032436" => lowest_of_last(settings, 3),
        "A035493" => cards_as_they_first_come_to_the_top(settings),
        "A038807" => Ok(orbit_of_expulsions(2, settings.clone())),
        "A187789" => starts_that_remove_seat_one_half_way(settings),
        "A321793" => hardest_seats(settings, 2, |_seat, step| step),
        "A321794" => hardest_seats(settings, 2, |seat, _step| seat),
        "A355323" => stages_that_expel_the_same_card(settings),
        "A396910" => hardest_seats(settings, 1, |_seat, step| step),
        _ => unreachable!("the tests compute every entry"),
    }
}

fn checked(numbers: impl Iterator<Item = Result<impl ToString>> + 'static) -> Terms {
    Box::new(numbers.map(|number| Ok(number?.to_string())))
}

/// A list of cards is a term for each.
pub(super) fn last_column(rows: Rows) -> Terms {
    Box::new(rows.flat_map(|row| {
        let (cards, term) = match row.map(|mut row| row.pop()) {
            Ok(Some(Value::List(cards))) => (cards, None),
            Ok(None | Some(Value::Empty | Value::Undecided)) => (Vec::new(), Some(Err(no_term()))),
            Ok(Some(term)) => (Vec::new(), Some(Ok(term.to_string()))),
            Err(error) => (Vec::new(), Some(Err(error))),
        };
        cards.into_iter().map(|card| Ok(card.to_string())).chain(term)
    }))
}

fn words(rows: Rows) -> impl Iterator<Item = Result<u64>> {
    last_column(rows).map(|term| term?.parse().map_err(|_| no_term()))
}

fn no_term() -> Error {
    Error::unfinished("the engine has no value for the next term")
}

/// The last column, cut into groups of the given lengths.
fn groups(
    rows: Rows,
    lengths: impl Iterator<Item = usize>,
) -> impl Iterator<Item = Result<Vec<u64>>> {
    let mut words = words(rows);
    lengths
        .map(move |len| (0..len).map(|_| words.next().unwrap_or_else(|| Err(no_term()))).collect())
}

fn lowest_of_last(settings: &Settings, last: usize) -> Result<Terms> {
    let rows = rows(&format!("eliminate -n {last}.. -p 1..n --last {last}"), settings)?;
    let standing = groups(rows, std::iter::repeat(last));
    Ok(checked(standing.map(|seats| seats?.into_iter().min().ok_or_else(no_term))))
}

/// For each n, the seat whose least step is the greatest. Sizes and steps both start at `first`.
fn hardest_seats(settings: &Settings, first: usize, pick: fn(u64, u64) -> u64) -> Result<Terms> {
    let rows = rows(&format!("least-step -n {first}.. -p {first}.. --seat all"), settings)?;
    Ok(checked(groups(rows, first..).map(move |steps| {
        let (seat, step) = (1..).zip(steps?).max_by_key(|&(_, step)| step).ok_or_else(no_term)?;
        Ok(pick(seat, step))
    })))
}

/// Moving the start moves every departure with it, so one count from seat 1 gives the answer.
fn starts_that_remove_seat_one_half_way(settings: &Settings) -> Result<Terms> {
    let steps = words(rows("least-step -n 2.. -p 2..", settings)?);
    Ok(checked((1..).zip(steps).map(|(n, step)| {
        let seat = seat_at_turn(2 * n, n, &Rule::step(step?)?)?;
        Ok((2 * n + 1 - seat) % (2 * n) + 1)
    })))
}

/// The card that each stage brings to the top or expels.
fn cards_found(
    kind: &str,
    stages: &str,
    settings: &Settings,
) -> Result<impl Iterator<Item = Result<u64>> + use<>> {
    rows(&format!("growing --kind {kind} --stage {stages}"), settings).map(words)
}

/// Card 1 is on top before the first stage.
fn cards_as_they_first_come_to_the_top(settings: &Settings) -> Result<Terms> {
    let tops = once(Ok(1)).chain(cards_found("guy", "1..", settings)?);
    let mut seen = HashSet::new();
    Ok(checked(tops.filter(move |top| top.as_ref().map_or(true, |&card| seen.insert(card)))))
}

/// Each term is taken as a stage, and the card that it expels is the next.
fn orbit_of_expulsions(first: u64, settings: Settings) -> Terms {
    let expelled = move |stage: u64| {
        let mut cards = cards_found("kimberling", &stage.to_string(), &settings)?;
        cards.next().unwrap_or_else(|| Err(no_term()))
    };
    let mut stage = first;
    let later = repeat_with(move || expelled(stage).inspect(|&card| stage = card));
    checked(once(Ok(first)).chain(later))
}

fn stages_that_expel_the_same_card(settings: &Settings) -> Result<Terms> {
    let right_leading = cards_found("kimberling:rili", "1..", settings)?;
    let left_leading = cards_found("kimberling:liri", "1..", settings)?;
    let if_same = |(stage, (one, other)): (u64, (Result<u64>, Result<u64>))| {
        Ok((one? == other?).then_some(stage))
    };
    Ok(checked(
        (1..).zip(right_leading.zip(left_leading)).map(if_same).filter_map(Result::transpose),
    ))
}
