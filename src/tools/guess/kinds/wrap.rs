//! `wrap`: a(n) = a(n-d) + c, taken round the circle.
//!
//! If a rule repeats after it has passed c seats and removed d, the circle of n becomes that of
//! n-d, turned by c. A seat that comes round past n lands among those first c seats, and there it
//! steps over the ones that have left.

use std::collections::BTreeMap;

use num_integer::Integer;

use super::classes::{Case, Class};
use super::sequence::Term;
use super::text::{bracketed, sum};
use super::{Kind, linear};

const MOST_LAG: i128 = 24;
/// Without a few terms that come round, nothing shows how they do.
const LEAST_WRAPS: usize = 3;

pub(super) struct Wrap;

impl Kind for Wrap {
    fn name(&self) -> &'static str {
        "wrap"
    }

    fn most_classes(&self) -> i128 {
        6
    }

    fn fit<'a>(&self, class: &Class<'a>) -> Option<Case<'a>> {
        // A list may count its seats from 0, and be indexed by one more or less than its size.
        let has_zero = class.sequence.terms.iter().any(|term| term.word == Some(0));
        let circles = [(0, 1), (0, 0), (1, 1), (1, 0), (-1, 1), (-1, 0)];
        let with_lag = |lag| {
            let mut circles = circles.into_iter().filter(|&(_, first)| first == 1 || has_zero);
            circles.find_map(|(extra, first)| Circle { lag, extra, first }.fit(class))
        };
        let mut lags = (1..=MOST_LAG).map(|lag| lag * class.sequence.stride);
        linear::plain(class).or_else(|| lags.find_map(with_lag))
    }
}

/// A circle of `n + extra` seats numbered from `first`, and how far back the other circle is.
#[derive(Clone, Copy)]
struct Circle {
    lag: i128,
    extra: i128,
    first: i128,
}

/// The seats, counted from 0, in the earlier circle and in this one, which has `size` of them.
#[derive(Clone, Copy)]
struct Move {
    from: i128,
    to: i128,
    size: i128,
}

impl Circle {
    fn fit<'a>(self, class: &Class<'a>) -> Option<Case<'a>> {
        let sequence = class.sequence;
        let read = move |term: &Term| {
            let from = sequence.before(term, term.n - self.lag)?.word? - self.first;
            let (to, size) = (term.word? - self.first, term.n + self.extra);
            (size > 0).then_some(Move { from, to, size })
        };
        let moves = || class.terms.iter().rev().filter_map(|term| read(term));
        let last: Vec<Move> = moves().take(4).collect();
        let turns = last.iter().map(|it| it.to - it.from).chain(large_turn(&last));
        turns.into_iter().find_map(|turn| {
            // Terms that come round are rare, so the early ones count too, once a turn fits in.
            let early = sequence.terms.iter().take_while(|term| term.n < class.terms[0].n);
            let early = early.filter(|term| term.n % class.modulus == class.residue);
            let early = early.filter_map(read).filter(|it| it.size > turn.abs().max(self.lag + 1));
            let skips = self.skips(moves().chain(early), turn)?;
            let text = self.text(&sequence.call(&format!("n-{}", self.lag)), turn, &skips);
            class.accept(Case::new(text, 2 + 2 * skips.len(), move |term| {
                let Move { from, to, size } = read(term)?;
                let skip = skips.iter().rfind(|&&(place, _)| from + turn - size >= place);
                Some((from + turn + skip.map_or(0, |skip| skip.1)).rem_euclid(size) == to)
            }))
        })
    }

    /// Each place past the end of the circle from which more seats are stepped over, with how many.
    /// `None` if the moves contradict the turn, or leave a place in doubt.
    fn skips(self, moves: impl Iterator<Item = Move>, turn: i128) -> Option<Vec<(i128, i128)>> {
        let (mut seen, mut wraps) = (BTreeMap::from([(-1, 0)]), 0);
        for Move { from, to, size } in moves {
            let place = (from + turn - size).max(-1);
            let skipped = (to - from - turn).rem_euclid(size);
            if skipped > self.lag || *seen.entry(place).or_insert(skipped) != skipped {
                return None;
            }
            wraps += usize::from(to != from + turn);
        }
        let mut skips = Vec::new();
        for ((&before, &fewer), (&place, &skipped)) in seen.iter().zip(seen.iter().skip(1)) {
            if skipped > fewer && place == before + 1 {
                skips.push((place, skipped));
            } else if skipped != fewer {
                return None;
            }
        }
        let (&furthest, &skipped) = seen.last_key_value()?;
        // A large step never shows every place, but it needs no skip.
        let is_step = self.lag == 1 && skipped == 0;
        let is_settled = is_step || skipped == self.lag || furthest + 1 >= turn - self.lag;
        (is_settled && wraps >= LEAST_WRAPS.max(2 * skips.len())).then_some(skips)
    }

    fn text(self, earlier: &str, turn: i128, skips: &[(i128, i128)]) -> String {
        let shift = turn - self.first;
        let (mut branches, mut skipped) = (String::new(), 0);
        for &(place, more) in skips {
            let bound = sum([(1, "n"), (self.extra + place - shift, "")]);
            branches += &format!("if({earlier}<{bound}, {}, ", shift + skipped);
            skipped = more;
        }
        let moved = match skips.len() {
            0 => sum([(1, earlier), (shift, "")]),
            open => format!("{earlier}+{branches}{}{}", shift + skipped, ")".repeat(open)),
        };
        let moved = if moved == earlier { moved } else { bracketed(&moved) };
        let size = bracketed(&sum([(1, "n"), (self.extra, "")]));
        sum([(1, &format!("{moved}%{size}")[..]), (self.first, "")])
    }
}

/// A turn that may exceed the circle, from its residues in several, by the Chinese remainder theorem.
fn large_turn(moves: &[Move]) -> Option<i128> {
    let (mut turn, mut modulus) = (0, 1i128);
    for Move { from, to, size } in moves {
        let euclid = modulus.extended_gcd(size);
        let factor = size / euclid.gcd;
        let Some(next) = modulus.checked_mul(factor).filter(|&next| next < 1 << 62) else { break };
        turn +=
            modulus * (((to - from - turn) / euclid.gcd % factor) * euclid.x).rem_euclid(factor);
        modulus = next;
    }
    (modulus > 1).then_some(if 2 * turn > modulus { turn - modulus } else { turn })
}
