//! The count, done as people would do it.

use std::collections::VecDeque;

use num_traits::ToPrimitive;

use super::{Rule, Start};
use crate::Result;
use crate::limits::ensure_memory;
use crate::math::interrupt;

/// Filled between two looks at whether the run is cancelled.
const SEATS_AT_ONCE: u64 = 1 << 20;

/// The seats in their order of leaving, found by counting round a queue of people.
///
/// Whole laps are skipped, and nothing else: O(min(p, n)) time a seat, and O(n) memory.
///
/// ```
/// use josephus::circle::{Rule, Simulation};
/// let order: Vec<u64> = Simulation::new(7, &Rule::step(3)?)?.collect();
/// assert_eq!(order, [3, 6, 2, 7, 5, 1, 4]);
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Simulation {
    /// Who is left, with the next to be counted in front.
    queue: VecDeque<u64>,
    rule: Rule,
    turn: u64,
}

impl Simulation {
    /// Seats `n` people.
    ///
    /// # Errors
    /// If `n` is 0, the rule starts outside the circle, or the circle does not fit in memory.
    pub fn new(n: u64, rule: &Rule) -> Result<Self> {
        rule.ensure_fits(&n.into())?;
        ensure_memory(8.0 * n as f64, "the literal simulation")?;
        let mut queue = VecDeque::with_capacity(n as usize);
        for before in (0..n).step_by(SEATS_AT_ONCE as usize) {
            interrupt::check()?;
            queue.extend(before + 1..=n.min(before + SEATS_AT_ONCE));
        }
        let first = rule.start().seat().to_usize().map_or(0, |seat| seat - 1);
        queue.rotate_left(first);
        Ok(Self { queue, rule: rule.clone(), turn: 0 })
    }
}

impl Iterator for Simulation {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        if self.queue.is_empty() {
            return None;
        }
        self.turn += 1;
        let is_chosen = self.turn == 1 && matches!(self.rule.start(), Start::FirstOut(_));
        if !is_chosen {
            let passed = self.rule.passed_over(self.turn, self.queue.len() as u64);
            self.queue.rotate_left(passed as usize);
        }
        self.queue.pop_front()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.queue.len(), Some(self.queue.len()))
    }
}

impl ExactSizeIterator for Simulation {}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::circle::Counts;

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
