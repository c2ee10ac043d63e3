//! The count, done as people would do it.

use std::collections::VecDeque;

use num_traits::ToPrimitive;

use super::variant::Players;
use super::{Count, Rule, Start, Turn};
use crate::Result;
use crate::interrupt;
use crate::limits::ensure_memory;

/// Filled between two looks at whether the run is cancelled.
const SEATS_AT_ONCE: u64 = 1 << 20;

/// The seats in their order of leaving, found by counting round a queue of people.
///
/// Whole laps are skipped, and nothing else: O(min(p, n)) time a seat, and O(n) memory.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::circle::{Rule, Simulation};
/// let order: Vec<u64> = Simulation::new(7, &Rule::step(3)?)?.collect();
/// assert_eq!(order, [3, 6, 2, 7, 5, 1, 4]);
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation {
    people: People,
    rule: Rule,
    turn: Turn,
}

#[derive(Clone, Debug)]
enum People {
    /// Who is left, with the next to be counted in front.
    Queue(VecDeque<u64>),
    Players(Players),
}

impl Simulation {
    /// Seats `n` people.
    ///
    /// # Errors
    /// If `n` is 0, the rule starts outside the circle, or the circle does not fit in memory.
    pub fn new(n: u64, rule: &Rule) -> Result<Self> {
        rule.ensure_fits(&n.into())?;
        let first = rule.start().seat().to_usize().map_or(0, |seat| seat - 1);
        let people = if let Count::Variant(variant) = rule.count() {
            ensure_memory(Players::BYTES_A_SEAT * n as f64, "the literal simulation")?;
            People::Players(Players::new(n, variant, first))
        } else {
            let mut queue = queue_of(n)?;
            queue.rotate_left(first);
            People::Queue(queue)
        };
        let turn = Turn { number: 1, left: n, last: 0, before: first as u64 };
        Ok(Self { people, rule: rule.as_stated(), turn })
    }

    /// The next seat to leave. A formula can fail, though no public rule holds one that does, and
    /// a count with lives or in a line can be cancelled.
    pub(crate) fn try_next(&mut self) -> Result<Option<u64>> {
        let Turn { number, left, mut before, .. } = self.turn;
        if left == 0 {
            return Ok(None);
        }
        let is_chosen = number == 1 && matches!(self.rule.start(), Start::FirstOut(_));
        let last = match &mut self.people {
            People::Players(players) if is_chosen => players.remove_next(),
            People::Players(players) => players.count_out()?,
            People::Queue(queue) => {
                let passed = if is_chosen { 0 } else { self.rule.try_passed_over(self.turn)? };
                before += passed;
                before -= if before >= left { left } else { 0 };
                queue.rotate_left(passed as usize);
                queue.pop_front().expect("someone is left")
            }
        };
        self.turn = Turn { number: number + 1, left: left - 1, last, before };
        Ok(Some(last))
    }

    /// The seats that are still to leave, for a rule whose count may fail.
    #[doc(hidden)]
    pub fn seats(&mut self) -> impl Iterator<Item = Result<u64>> {
        std::iter::from_fn(|| self.try_next().transpose())
    }
}

fn queue_of(n: u64) -> Result<VecDeque<u64>> {
    ensure_memory(8.0 * n as f64, "the literal simulation")?;
    let mut queue = VecDeque::with_capacity(n as usize);
    for before in (0..n).step_by(SEATS_AT_ONCE as usize) {
        interrupt::check()?;
        queue.extend(before + 1..=n.min(before + SEATS_AT_ONCE));
    }
    Ok(queue)
}

impl Iterator for Simulation {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        if let People::Players(_) = self.people {
            return interrupt::ignoring(|| self.try_next());
        }
        self.try_next().expect("a rule that can fail is counted with `try_next`")
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.turn.left as usize, Some(self.turn.left as usize))
    }
}

impl ExactSizeIterator for Simulation {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::circle::Counts;

    fn order(n: u64, rule: Rule) -> Vec<u64> {
        Simulation::new(n, &rule).unwrap().collect()
    }

    #[test]
    fn josephus_and_his_friend_are_last() {
        assert_eq!(order(41, Rule::step(3).unwrap())[39..], [16, 31]);
    }

    #[test]
    fn a_list_of_counts_repeats() {
        let rule = Rule::counts(Counts::repeating(&[3, 1, 2]).unwrap());
        assert_eq!(order(8, rule), [3, 4, 6, 1, 2, 7, 8, 5]);
    }

    #[test]
    fn patterns_match_dealing_letter_by_letter() {
        for bits in 0..1u32 << 7 {
            let word: String = (0..7).map(|at| ['U', 'D'][(bits >> at & 1) as usize]).collect();
            let Ok(counts) = Counts::from_pattern(&word) else {
                assert_eq!(bits, 0);
                continue;
            };
            let (mut deck, mut dealt) = (VecDeque::from_iter(1..=23), Vec::new());
            for letter in word.chars().cycle() {
                let Some(card) = deck.pop_front() else { break };
                if letter == 'U' { deck.push_back(card) } else { dealt.push(card) }
            }
            assert_eq!(order(23, Rule::counts(counts)), dealt, "{word}");
        }
    }

    #[test]
    fn a_start_outside_the_circle_is_refused() {
        let rule = Rule::step(2).unwrap().with_start(Start::At(9u8.into())).unwrap();
        assert!(Simulation::new(8, &rule).is_err());
        assert!(Simulation::new(0, &Rule::step(2).unwrap()).is_err());
    }
}
