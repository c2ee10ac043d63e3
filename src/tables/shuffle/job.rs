//! The algorithms of the shuffle table: which takes what, and which is chosen.

use num_bigint::BigUint;

use super::row::{BYTES_PER_LISTED_NUMBER, Field, WantedColumns};
use crate::Result;
use crate::engine::expr::Condition;
use crate::engine::{Choice, Methods, methods};
use crate::limits::rough;
use crate::math::circle::Start;
use crate::math::shuffle::CycleMethod::*;
use crate::math::shuffle::{CycleMethod, Kind, Shuffle};
use crate::stored::shards::shuffle::Asked;
use crate::tables::Counting;
use crate::tables::grid::Cell;

methods! {
    pub(crate) const ALGORITHMS;
    const METHODS: Methods<CycleMethod, DeckPlan> = for "this shuffle with these columns";

    "naive" => Naive, cost "O(n min(p, n)) a row",
        about "deals card by card, and follows one card at a time";
    "fenwick" => Fenwick, cost "O(n log n) a row",
        about "like naive, counting in a Fenwick tree";
    "follow" => Follow, cost "O(n log n) a row",
        about "like naive, counting as `eliminate` does";
    "deal" => Deal, cost "O(n log n) a row",
        about "counts as `eliminate` does, and follows many cards at once";
    "grow" => Grow, cost "O(n) a row",
        about "one counting shuffle with a steady count: grows each deck from the one before",
        needs "one counting shuffle with a steady count, and no list of cards"
        if |job| job.lists_no_cards() && job.may_be_steady && job.is_lone(Kind::counts);
    "sieve" => Sieve, cost "O(n) a row; most rows far less",
        about "--kind elimination --where 'cycles==1': the sign, short cycles, then one walk",
        needs "--kind elimination with a plain step, and --where 'cycles==1'"
        if |job| job.wants_one_cycle && job.is_plain && job.is_lone(|it| it == Kind::Elimination);
    "divisors" => Divisors, cost "factoring n or 2n, near enough",
        about "one faro, Monge or milk shuffle: the order of 2 modulo each divisor",
        needs "one faro, Monge or milk shuffle, and no list of cards"
        if |job| job.lists_no_cards() && job.shuffle.is_doubling();
    "fixed-points" => FixedPoints,
        cost "factoring, and a gcd for each divisor of the order",
        about "what divisors or affine takes: counts the cards that each power restores",
        needs "what divisors or affine takes"
        if |job| job.lists_no_cards() && (job.shuffle.is_doubling() || job.shuffle.may_be_affine());
    "parity" => Parity, cost "O(1) a row",
        about "the sign alone, from the inversions",
        needs "a steady count, and no column but the sign"
        if |job| job.lists_no_cards() && job.is_steady && !job.wanted.needs_lengths();
    "affine" => Affine, cost "factoring n, near enough; otherwise as deal",
        about "cuts, reversals, faros, increments and piles: one map a x + b modulo n, n+1 or n-1, where there is one",
        needs "cuts, reversals, faros, increments or piles, and no list of cards"
        if |job| job.lists_no_cards() && job.shuffle.may_be_affine();
    "trace" => Trace, cost "O(log T) a row under a linear map; otherwise by the move",
        about "--card: follows each card, with no deck in memory",
        needs "--card" if |_| false;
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
            may_be_steady: first_rule.support().steady_count,
            is_plain: support.constant_step && counting.fixed_start() == Some(&Start::default()),
            has_large_decks: largest.bits() > 24,
            has_huge_decks: largest.bits() > 63,
        })
    }

    /// The method, and its name.
    pub fn choose(&self, choice: Choice) -> Result<(CycleMethod, &'static str)> {
        let preferred = (self.fastest(), &[self.second()][..]);
        let method = METHODS.choose(choice, self, preferred, |a, b| self.overlap(a, b))?;
        Ok((method, METHODS.name(method).unwrap_or_default()))
    }

    /// Whether some deck may be dealt alike by both.
    fn overlap(&self, a: CycleMethod, b: CycleMethod) -> bool {
        let dealer = |method| match method {
            Affine => Deal,
            Grow if !self.is_steady => Deal,
            FixedPoints if !self.shuffle.is_doubling() => Follow,
            // They differ only in how they count.
            Naive | Fenwick if !self.shuffle.counts() => Follow,
            method => method,
        };
        dealer(a) == dealer(b)
    }

    fn lists_no_cards(&self) -> bool {
        self.wanted.card_lists() == 0
    }

    fn is_lone(&self, is_wanted: fn(Kind) -> bool) -> bool {
        self.shuffle.lone_kind().is_some_and(is_wanted)
    }

    fn first_taker(&self, methods: &[CycleMethod]) -> Option<CycleMethod> {
        methods.iter().copied().find(|&method| METHODS.takes(method, self))
    }

    pub fn fastest(&self) -> CycleMethod {
        // A modulus such as 2^1000 - 1 defies factoring, and its order does not.
        let is_unfactored =
            self.has_huge_decks && self.wanted.counts_cycles() && self.shuffle.is_doubling();
        let formula = if is_unfactored { FixedPoints } else { Divisors };
        let methods = [Parity, formula, Affine, Sieve, Grow];
        self.first_taker(&methods).unwrap_or(Deal)
    }

    fn second(&self) -> CycleMethod {
        let methods: &[CycleMethod] = match self.fastest() {
            Deal => return Fenwick,
            Parity | Sieve => &[Divisors, Affine, Grow],
            Divisors => &[FixedPoints],
            FixedPoints => &[Divisors],
            // Dealing is the better check, as it does not share the map.
            Affine if self.has_large_decks => &[FixedPoints],
            _ => &[],
        };
        self.first_taker(methods).unwrap_or(Follow)
    }

    /// The memory that one thread needs for a row.
    pub fn bytes(&self, method: CycleMethod, Cell { n, p }: &Cell) -> f64 {
        method.bytes(n, p, BYTES_PER_LISTED_NUMBER * self.wanted.card_lists() as f64)
    }

    pub fn asked(&self) -> Asked {
        Asked {
            card_lists: self.wanted.card_lists(),
            needs_lengths: self.wanted.needs_lengths(),
            counts_cycles: self.wanted.counts_cycles(),
            wants_one_cycle: self.wants_one_cycle,
        }
    }

    /// Roughly how much text a row may make.
    pub fn text_bytes(&self, cell: &Cell) -> f64 {
        // Whatever is repeated often enough leaves every card on a cycle of its own.
        let lists = self.wanted.card_lists() + usize::from(self.wanted.has(Field::CycleType));
        let listed = if lists == 0 { 0.0 } else { 8.0 * lists as f64 * rough(&cell.n) };
        32.0 + (cell.n.bits() + cell.p.bits()) as f64 + listed
    }
}
