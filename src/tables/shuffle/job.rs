//! The algorithms of the shuffle table: which takes what, and which is chosen.

use num_bigint::BigUint;

use super::row::{BYTES_PER_LISTED_NUMBER, Field, WantedColumns};
use crate::engine::expr::Condition;
use crate::engine::{Algorithm, Choice};
use crate::limits::rough;
use crate::math::circle::Start;
use crate::math::shuffle::{Kind, Method, Shuffle};
use crate::tables::Counting;
use crate::tables::grid::Cell;
use crate::{Error, Result};

/// In the order of [`Method::ALL`].
pub(crate) const ALGORITHMS: &[Algorithm] = &[
    Algorithm {
        name: "naive",
        cost: "O(n min(p, n)) a row",
        about: "deals card by card, and follows one card at a time",
    },
    Algorithm {
        name: "fenwick",
        cost: "O(n log n) a row",
        about: "like naive, counting in a Fenwick tree",
    },
    Algorithm {
        name: "follow",
        cost: "O(n log n) a row",
        about: "like naive, counting as `eliminate` does",
    },
    Algorithm {
        name: "deal",
        cost: "O(n log n) a row",
        about: "counts as `eliminate` does, and follows many cards at once",
    },
    Algorithm {
        name: "grow",
        cost: "O(n) a row",
        about: "one counting shuffle with a steady count: grows each deck from the one before",
    },
    Algorithm {
        name: "sieve",
        cost: "O(n) a row; most rows far less",
        about: "--kind elimination --where 'cycles==1': the sign, short cycles, then one walk",
    },
    Algorithm {
        name: "divisors",
        cost: "factoring n or 2n, near enough",
        about: "one faro, Monge or milk shuffle: the order of 2 modulo each divisor",
    },
    Algorithm {
        name: "fixed-points",
        cost: "factoring, and a gcd for each divisor of the order",
        about: "what divisors or affine takes: counts the cards that each power restores",
    },
    Algorithm { name: "parity", cost: "O(1) a row", about: "the sign alone, from the inversions" },
    Algorithm {
        name: "affine",
        cost: "factoring n, near enough; otherwise as deal",
        about: "cuts, reversals, faros and piles: one map a x + b modulo n, n+1 or n-1, where there is one",
    },
];

pub(super) fn name(method: Method) -> &'static str {
    ALGORITHMS[method as usize].name
}

/// What is asked of every deck.
#[derive(Clone, Debug)]
pub(super) struct DeckPlan {
    /// The outline of every deck's shuffle.
    pub shuffle: Shuffle,
    pub wanted: WantedColumns,
    /// The filter keeps only the decks that are one cycle.
    pub wants_one_cycle: bool,
    /// Every turn after the first has the same count.
    pub is_steady: bool,
    /// It has as the rule was typed, however well formulas are simplified.
    pub is_stated_steady: bool,
    /// It has for `p = 1`, so a formula such as `p+1` likely has for every step.
    may_be_steady: bool,
    /// `-p`, counted from seat 1.
    pub is_plain: bool,
    /// Some deck takes seconds to deal by hand.
    has_large_decks: bool,
    /// Some size is too large for the modulus of a closed form to be a word.
    pub has_huge_decks: bool,
}

impl DeckPlan {
    pub fn new(
        shuffle: Shuffle,
        counting: &Counting,
        has_p: bool,
        largest: &BigUint,
        needed: &[bool],
        filter: Option<&Condition>,
    ) -> Result<Self> {
        let (support, first_rule) = (counting.support()?, counting.family.rule(&1u8.into())?);
        let wanted = WantedColumns::new(needed, has_p);
        let cycles = wanted.column(Field::Cycles);
        Ok(Self {
            shuffle,
            wanted,
            wants_one_cycle: filter.is_some_and(|f| f.requires_equal(cycles, 1)),
            is_steady: support.steady_count,
            is_stated_steady: first_rule.as_stated().support().steady_count,
            may_be_steady: first_rule.support().steady_count,
            is_plain: support.constant_step && counting.fixed_start() == Some(&Start::default()),
            has_large_decks: largest.bits() > 24,
            has_huge_decks: largest.bits() > 63,
        })
    }

    pub fn choose(&self, choice: Choice) -> Result<Method> {
        match choice {
            Choice::Auto => Ok(self.fastest()),
            Choice::Second => Ok(self.second()),
            Choice::Named(asked) => {
                self.takers().find(|&method| name(method) == asked).ok_or_else(|| {
                    let names: Vec<_> = self.takers().map(name).collect();
                    Error::bad_input(format!(
                        "--algorithm: {asked} does not take this shuffle with these columns; {} do",
                        names.join(", ")
                    ))
                })
            }
        }
    }

    fn takers(&self) -> impl Iterator<Item = Method> {
        Method::ALL.into_iter().filter(|&method| self.takes(method))
    }

    fn takes(&self, method: Method) -> bool {
        let lone = self.shuffle.lone_kind();
        let lists_no_cards = self.wanted.card_lists() == 0;
        match method {
            Method::Naive | Method::Fenwick | Method::Follow | Method::Deal => true,
            Method::Grow => lists_no_cards && self.may_be_steady && lone.is_some_and(Kind::counts),
            Method::Sieve => {
                self.wants_one_cycle && self.is_plain && lone == Some(Kind::Elimination)
            }
            Method::Divisors => lists_no_cards && self.shuffle.is_doubling(),
            Method::FixedPoints => self.takes(Method::Divisors) || self.takes(Method::Affine),
            Method::Affine => lists_no_cards && self.shuffle.may_be_affine(),
            Method::Parity => lists_no_cards && self.is_steady && !self.wanted.needs_lengths(),
        }
    }

    fn first_taker(&self, methods: &[Method]) -> Option<Method> {
        methods.iter().copied().find(|&method| self.takes(method))
    }

    pub fn fastest(&self) -> Method {
        // A modulus such as 2^1000 - 1 defies factoring, and its order does not.
        let is_unfactored =
            self.has_huge_decks && self.wanted.counts_cycles() && self.shuffle.is_doubling();
        let formula = if is_unfactored { Method::FixedPoints } else { Method::Divisors };
        let methods = [Method::Parity, formula, Method::Affine, Method::Sieve, Method::Grow];
        self.first_taker(&methods).unwrap_or(Method::Deal)
    }

    fn second(&self) -> Method {
        let methods: &[Method] = match self.fastest() {
            Method::Deal => return Method::Fenwick,
            Method::Parity | Method::Sieve => &[Method::Divisors, Method::Affine, Method::Grow],
            Method::Divisors => &[Method::FixedPoints],
            Method::FixedPoints => &[Method::Divisors],
            // Dealing is the better check, as it does not share the map.
            Method::Affine if self.has_large_decks => &[Method::FixedPoints],
            _ => &[],
        };
        self.first_taker(methods).unwrap_or(Method::Follow)
    }

    /// The memory that one thread needs for a row.
    pub fn bytes(&self, method: Method, Cell { n, p }: &Cell) -> f64 {
        method.bytes(n, p, BYTES_PER_LISTED_NUMBER * self.wanted.card_lists() as f64)
    }

    /// Roughly how much text a row may make.
    pub fn text_bytes(&self, cell: &Cell) -> f64 {
        // Whatever is repeated often enough leaves every card on a cycle of its own.
        let lists = self.wanted.card_lists() + usize::from(self.wanted.has(Field::CycleType));
        let listed = if lists == 0 { 0.0 } else { 8.0 * lists as f64 * rough(&cell.n) };
        32.0 + (cell.n.bits() + cell.p.bits()) as f64 + listed
    }
}
