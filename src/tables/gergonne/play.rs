//! Performing the trick for a spectator at the terminal.

use std::io::{self, BufRead, IsTerminal, Write};

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::advice_on_reach;
use super::spec::Gergonne;
use crate::engine::range::parse_positive;
use crate::engine::{Flag, Game, Play};
use crate::math::gergonne::Trick;
use crate::{Error, Result};

/// Enough for the classical trick with six piles.
const MOST_CARDS: u64 = 50_000;

const LINE_WIDTH: usize = 78;

impl Game for Gergonne {
    fn flag(&self) -> Flag {
        let play = Flag::switch("--play").excludes(&["--ranks"]);
        Flag { help: "Perform the trick in the terminal", ..play }
    }

    fn set_up(&self) -> Result<Play> {
        let position = self.position.as_ref().map(|it| parse_positive("--position", it.text()));
        let performance = Performance::new(self.trick()?, position.transpose()?)?;
        Ok(Box::new(move |out| performance.give(&mut io::stdin().lock(), out)))
    }
}

/// What a performer must know to use the crib, if that is the table of `spec`.
pub(super) fn key_to_crib(spec: &Gergonne) -> Option<String> {
    spec.position.as_ref().filter(|range| range.text().trim().eq_ignore_ascii_case("all"))?;
    let trick = spec.trick().ok()?;
    let other = if trick.is_face_up() { "" } else { "; for the other deal, add --face-up" };
    Some(format!("these ranks are for dealing {}, and rank 1 is the top{other}", deal(&trick)))
}

fn deal(trick: &Trick) -> &'static str {
    if trick.is_face_up() { "face up" } else { "face down" }
}

struct Performance {
    trick: Trick,
    cards: u64,
    position: Option<u64>,
}

impl Performance {
    fn new(trick: Trick, position: Option<BigUint>) -> Result<Self> {
        let cards = trick.cards().to_u64().filter(|&cards| cards <= MOST_CARDS).ok_or_else(|| {
            Error::bad_input(format!(
                "--play shows every card, so it takes up to {MOST_CARDS}; choose a smaller deck with --cards"
            ))
        })?;
        if trick.next_sure_position(&1u8.into()).is_none() {
            let advice = advice_on_reach(&trick);
            return Err(Error::bad_input(format!(
                "--rounds: too few to find one card of {cards}; {advice}"
            )));
        }
        if let Some(position) = &position {
            trick.ensure_position(position).map_err(|error| error.about("--position"))?;
        }
        Ok(Self { trick, cards, position: position.and_then(|position| position.to_u64()) })
    }

    fn give(&self, input: &mut dyn BufRead, out: &mut dyn Write) -> io::Result<()> {
        let echoes = !io::stdin().is_terminal();
        let mut talk = Dialogue { input, out, echoes };
        if self.perform(&mut talk)?.is_none() {
            writeln!(talk.out, "\nThe trick is left unfinished. Goodbye.")?;
        }
        Ok(())
    }

    /// `None` if the spectator leaves.
    fn perform(&self, talk: &mut Dialogue) -> io::Result<Option<()>> {
        writeln!(talk.out, "Think of a card from 1 to {}, and keep it to yourself.", self.cards)?;
        let Some((position, ranks)) = self.agree_on_position(talk)? else { return Ok(None) };
        writeln!(talk.out, "I deal {}, and show each pile from its top card.", deal(&self.trick))?;
        let mut deck: Vec<u64> = (1..=self.cards).collect();
        let mut candidates = deck.clone();
        for (round, &rank) in ranks.iter().enumerate() {
            writeln!(talk.out, "\nRound {} of {}", round + 1, ranks.len())?;
            let piles = self.trick.deal(&deck);
            for (at, pile) in piles.iter().enumerate() {
                self.show(talk.out, &format!("Pile {}:", at + 1), pile)?;
            }
            let Some(chosen) = ask_for_pile(talk, &piles, &mut candidates)? else {
                return Ok(None);
            };
            let (pile, count) = (chosen + 1, piles.len());
            writeln!(
                talk.out,
                "I gather the piles with pile {pile} at rank {rank} of {count}, from the top."
            )?;
            deck = Trick::gather(piles, chosen, rank);
        }
        writeln!(talk.out)?;
        self.show(talk.out, "The deck:", &deck)?;
        let card = deck[position as usize - 1];
        writeln!(talk.out, "I count down to position {position}. Your card is {card}.").map(Some)
    }

    fn agree_on_position(&self, talk: &mut Dialogue) -> io::Result<Option<(u64, Vec<u64>)>> {
        let mut named = self.position;
        loop {
            if named.is_none() {
                named = talk.ask("At which position from the top shall it end?", self.cards)?;
            }
            let Some(position) = named.take() else { return Ok(None) };
            if let Some(ranks) =
                self.trick.ranks_for(&position.into()).ok().and_then(|mut lists| lists.next())
            {
                return Ok(Some((position, ranks)));
            }
            // The bottom of the deck is always within reach.
            let next = self.trick.next_sure_position(&position.into()).unwrap_or_default();
            let advice = advice_on_reach(&self.trick);
            writeln!(
                talk.out,
                "No ranks surely bring it to {position}. Try {next}; or, {advice}."
            )?;
        }
    }

    fn show(&self, out: &mut dyn Write, label: &str, cards: &[u64]) -> io::Result<()> {
        let (margin, width) = (9.max(label.len()), self.cards.ilog10() as usize + 1);
        for (at, line) in cards.chunks((LINE_WIDTH - margin) / (width + 1)).enumerate() {
            write!(out, "{:margin$}", if at == 0 { label } else { "" })?;
            line.iter().try_for_each(|card| write!(out, " {card:width$}"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

/// The index of a pile that holds one of the sorted `candidates`, which are narrowed to it.
fn ask_for_pile(
    talk: &mut Dialogue,
    piles: &[Vec<u64>],
    candidates: &mut Vec<u64>,
) -> io::Result<Option<usize>> {
    while let Some(answer) = talk.ask("Which pile holds your card?", piles.len() as u64)? {
        let mut left = piles[answer as usize - 1].clone();
        left.retain(|card| candidates.binary_search(card).is_ok());
        if !left.is_empty() {
            left.sort_unstable();
            *candidates = left;
            return Ok(Some(answer as usize - 1));
        }
        writeln!(
            talk.out,
            "No card in that pile was in all the piles that you named. Look again."
        )?;
    }
    Ok(None)
}

struct Dialogue<'a> {
    input: &'a mut dyn BufRead,
    out: &'a mut dyn Write,
    /// Answers from a pipe or a file are not shown by a terminal.
    echoes: bool,
}

impl Dialogue<'_> {
    /// A number in `1..=most`, or `None` at the end of input or on `q`.
    fn ask(&mut self, question: &str, most: u64) -> io::Result<Option<u64>> {
        loop {
            write!(self.out, "{question} (1..{most}) ")?;
            self.out.flush()?;
            let mut line = Vec::new();
            if !self.input.read_until(b'\n', &mut line).is_ok_and(|length| length > 0) {
                return Ok(None);
            }
            let line = String::from_utf8_lossy(&line);
            let answer = line.trim();
            if self.echoes {
                writeln!(self.out, "{}", answer.escape_debug())?;
            }
            match answer.parse() {
                Ok(number) if (1..=most).contains(&number) => return Ok(Some(number)),
                _ if matches!(answer, "q" | "Q" | "quit") => return Ok(None),
                _ => writeln!(self.out, "Type a number from 1 to {most}, or q to stop.")?,
            }
        }
    }
}
