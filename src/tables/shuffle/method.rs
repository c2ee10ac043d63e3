//! The algorithms of the shuffle table: which takes what, and at what cost.

use num_bigint::BigUint;
use num_traits::One;

use super::row::{BYTES_PER_LISTED_NUMBER, Field, Wanted};
use crate::engine::{Algorithm, Choice, Request};
use crate::limits::rough;
use crate::math::circle::Start;
use crate::math::shuffle::{
    DEALT_BYTES_PER_CARD, Kind, Shuffle, full_count_seconds, one_cycle_needs_deck,
    one_cycle_seconds,
};
use crate::tables::grid::Cell;
use crate::tables::{Counting, Steps};
use crate::{Error, Result};

/// The algorithms, in the order of [`ALGORITHMS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Naive,
    Fenwick,
    Follow,
    Deal,
    Grow,
    Sieve,
    Divisors,
    FixedPoints,
    Parity,
}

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
        about: "one faro, Monge or milk shuffle: counts the cards that each power restores",
    },
    Algorithm { name: "parity", cost: "O(1) a row", about: "the sign alone, from the inversions" },
];

impl Method {
    const ALL: [Self; ALGORITHMS.len()] = [
        Self::Naive,
        Self::Fenwick,
        Self::Follow,
        Self::Deal,
        Self::Grow,
        Self::Sieve,
        Self::Divisors,
        Self::FixedPoints,
        Self::Parity,
    ];

    pub fn name(self) -> &'static str {
        ALGORITHMS[self as usize].name
    }

    /// Whether a deck is cheaper after a slightly smaller one with the same step.
    pub fn grows_decks(self) -> bool {
        matches!(self, Self::Grow | Self::Sieve)
    }
}

/// What is asked of every deck.
#[derive(Clone, Debug)]
pub(super) struct Job {
    pub shuffle: Shuffle,
    pub wanted: Wanted,
    /// The filter keeps only the decks that are one cycle.
    pub wants_one_cycle: bool,
    /// Every turn after the first has the same count.
    is_steady: bool,
    /// `-p`, counted from seat 1.
    is_plain: bool,
    /// Some size is too large for the modulus of a closed form to be a word.
    has_huge_decks: bool,
}

impl Job {
    pub fn new(
        shuffle: Shuffle,
        counting: &Counting,
        largest: &BigUint,
        request: &Request,
    ) -> Self {
        let wanted = Wanted::new(&request.needed, shuffle.counts() && counting.has_p());
        let cycles = wanted.column(Field::Cycles);
        Self {
            shuffle,
            wanted,
            wants_one_cycle: request.filter.as_ref().is_some_and(|f| f.requires_equal(cycles, 1)),
            is_steady: match &counting.steps {
                Steps::Range(_) => true,
                Steps::Varying(counts) => counts.steady_count().is_some(),
            },
            is_plain: counting.has_p() && counting.start == Start::default(),
            has_huge_decks: largest.bits() > 63,
        }
    }

    pub fn choose(&self, choice: Choice) -> Result<Method> {
        match choice {
            Choice::Auto => Ok(self.fastest()),
            Choice::Second => Ok(self.second()),
            Choice::Named(name) => {
                self.takers().find(|method| method.name() == name).ok_or_else(|| {
                    let names: Vec<_> = self.takers().map(Method::name).collect();
                    Error::bad_input(format!(
                        "--algorithm: {name} does not take this shuffle with these columns; {} do",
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
            Method::Grow => lists_no_cards && self.is_steady && lone.is_some_and(Kind::counts),
            Method::Sieve => {
                self.wants_one_cycle && self.is_plain && lone == Some(Kind::Elimination)
            }
            Method::Divisors | Method::FixedPoints => {
                lists_no_cards && lone.is_some_and(|kind| !kind.counts())
            }
            Method::Parity => lists_no_cards && self.is_steady && !self.wanted.needs_lengths(),
        }
    }

    fn first_taker(&self, methods: &[Method]) -> Option<Method> {
        methods.iter().copied().find(|&method| self.takes(method))
    }

    pub fn fastest(&self) -> Method {
        // A modulus such as 2^1000 - 1 defies factoring, and its order does not.
        let is_unfactored = self.has_huge_decks && self.wanted.counts_cycles();
        let formula = if is_unfactored { Method::FixedPoints } else { Method::Divisors };
        let methods = [Method::Parity, formula, Method::Sieve, Method::Grow];
        self.first_taker(&methods).unwrap_or(Method::Deal)
    }

    fn second(&self) -> Method {
        let methods: &[Method] = match self.fastest() {
            Method::Deal => return Method::Fenwick,
            Method::Parity | Method::Sieve => &[Method::Divisors, Method::Grow],
            Method::Divisors => &[Method::FixedPoints],
            Method::FixedPoints => &[Method::Divisors],
            _ => &[],
        };
        self.first_taker(methods).unwrap_or(Method::Follow)
    }

    /// Roughly how long one row takes, from the times measured for each card.
    pub fn seconds(&self, method: Method, cell: &Cell) -> f64 {
        let (n, p) = (float(&cell.n), float(&cell.p));
        let bits = cell.n.bits() as f64;
        let kinds = self.shuffle.kinds();
        let counted = kinds.iter().filter(|kind| kind.counts()).count() as f64;
        let dealing = |counting: f64, passes: f64| {
            let listing = 20e-9 * n * self.wanted.card_lists() as f64;
            counted * counting * n + (kinds.len() as f64 + passes) * full_count_seconds(n) + listing
        };
        let squarings = 3.0 + self.shuffle.repeats().bits() as f64;
        // Pollard's rho takes about the fourth root of a word, and gives up on much more.
        let factoring = 2e-6 + 2e-8 * (bits.min(100.0) / 4.0).exp2();
        1e-7 + match method {
            Method::Naive => dealing(1e-8 + 2e-10 * p.min(n), squarings),
            Method::Fenwick => dealing(1e-8 * bits, squarings),
            Method::Follow => dealing(2e-8, squarings),
            Method::Deal => dealing(2e-8, if self.shuffle.repeats().is_one() { 0.0 } else { 4.0 }),
            Method::Grow => full_count_seconds(n),
            Method::Sieve => one_cycle_seconds(&cell.n, &cell.p) / 2.0,
            Method::Divisors => factoring,
            Method::FixedPoints => factoring + 1e-6 * bits.min(1e4),
            Method::Parity => 0.0,
        }
    }

    /// The memory that one thread needs for a row.
    pub fn bytes(&self, method: Method, cell: &Cell) -> f64 {
        let per_card = match method {
            Method::Divisors | Method::FixedPoints | Method::Parity => return 0.0,
            Method::Sieve if !one_cycle_needs_deck(&cell.n, &cell.p) => return 0.0,
            Method::Naive | Method::Fenwick | Method::Follow => 2.0 * DEALT_BYTES_PER_CARD,
            Method::Deal | Method::Grow | Method::Sieve => DEALT_BYTES_PER_CARD,
        };
        float(&cell.n) * (per_card + BYTES_PER_LISTED_NUMBER * self.wanted.card_lists() as f64)
    }

    /// Roughly how much text a row may make.
    pub fn text_bytes(&self, cell: &Cell) -> f64 {
        // Whatever is repeated often enough leaves every card on a cycle of its own.
        let lists = self.wanted.card_lists() + usize::from(self.wanted.has(Field::CycleType));
        let listed = if lists == 0 { 0.0 } else { 8.0 * lists as f64 * float(&cell.n) };
        32.0 + (cell.n.bits() + cell.p.bits()) as f64 + listed
    }
}

fn float(number: &BigUint) -> f64 {
    rough(number).min(1e100)
}
