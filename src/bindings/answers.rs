//! Single answers under the tables' own flags, one at a time or for many circles.

use std::cell::RefCell;

use num_traits::{One, ToPrimitive};

use super::tables::fill;
use super::watching;
use crate::engine::input::is_read_once;
use crate::engine::{
    Array, Batch, Cancel, Choice, Fields, Flags, Machine, Notes, Settings, Table, read_list_files,
    read_some_list_files,
};
use crate::gergonne::Trick;
use crate::limits::{ensure_memory, rough};
use crate::math::circle::Rule;
use crate::math::elimination::{self, Simulator};
use crate::math::interrupt;
use crate::math::shuffle::{CountedDecks, Permutation, Steady, cards};
use crate::math::simd::Level;
use crate::math::survivor;
use crate::tables::counting::Family;
use crate::tables::shuffle::Shuffles;
use crate::tables::{Counting, CountingFlags, Gergonne, KindFlags};
use crate::{BigInt, BigUint, Error, ErrorKind, Result};

/// Work on this many people takes well under a millisecond.
const FEW_PEOPLE: u64 = 1 << 14;

/// The same where they have several lives, however many.
const FEW_WITH_LIVES: u64 = 1 << 7;

thread_local! {
    /// A loop over `n` then grows each small deck from the one before, as the table does.
    static DECKS: RefCell<CountedDecks> = RefCell::new(CountedDecks::new(Level::best()));
}

/// What is asked about a size `n`, a step `p` and a third number, which not all of them read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// The seat left last.
    Survivor,
    /// The seat that leaves on a turn.
    SeatAtTurn,
    /// The turn on which a seat leaves.
    TurnOfSeat,
    /// The order of the shuffle.
    Order,
    /// Where the shuffle takes a card.
    Position,
}

/// Each length of cycle, longest first, and how many cycles have it.
pub type CycleCounts = Vec<(BigUint, BigUint)>;

#[derive(Default)]
struct Given {
    counting: CountingFlags,
    machine: Machine,
    kinds: Option<KindFlags>,
}

impl Given {
    fn new(is_deck: bool) -> Self {
        Self { kinds: is_deck.then(KindFlags::default), ..Self::default() }
    }
}

impl Flags for Given {
    fn fields(&mut self) -> Fields<'_> {
        let mut fields = self.counting.fields();
        fields.extend(self.machine.fields().into_iter().filter(|(f, _)| f.name == "--threads"));
        fields.extend(self.kinds.iter_mut().flat_map(Flags::fields));
        fields
    }
}

/// The value of `--kind` with the cards of each `given:@FILE` in its place, unless that is a pipe.
pub fn with_piles(kinds: &str) -> Result<String> {
    let mut flags = KindFlags::default();
    fill(&mut flags, &[("--kind".to_owned(), kinds.to_owned())])?;
    read_some_list_files(&mut flags, &Notes::default(), |_, file| !is_read_once(file))?;
    Ok(flags.field("--kind").map_or_else(String::new, |field| field.texts().concat()))
}

/// How circles are counted out and decks are shuffled, for any `n` and `p`.
pub struct Rules {
    counting: Counting,
    shuffles: Shuffles,
    machine: Machine,
    /// Every turn counts `p`, and the recurrence holds.
    is_stepped: bool,
    /// The name and text of each flag, with the cards of a given pile.
    texts: Vec<(&'static str, String)>,
}

impl Rules {
    /// The names of the flags that [`Self::new`] takes.
    pub fn flags(is_deck: bool) -> Vec<&'static str> {
        Given::new(is_deck).fields().iter().map(|(flag, _)| flag.name).collect()
    }

    /// From the name and text of each flag. `-p` is there only to be checked against the others.
    pub fn new(is_deck: bool, texts: &[(String, String)]) -> Result<Self> {
        let mut given = Given::new(is_deck);
        fill(&mut given, texts)?;
        if given.machine != Machine::default() {
            given.machine.threads()?;
        }
        let mut kinds = given.kinds.unwrap_or_default();
        read_list_files(&mut kinds, &Notes::default())?;
        let (shuffles, counting) = kinds.shuffles(&given.counting)?;
        let support = counting.support()?;
        let is_stepped = support.recurrence && support.constant_step;
        let mut texts = Vec::new();
        for (flag, field) in given.counting.fields().into_iter().chain(kinds.fields()) {
            texts.extend(field.texts().into_iter().map(|text| (flag.name, text)));
        }
        Ok(Self { counting, shuffles, machine: given.machine, is_stepped, texts })
    }

    /// The step where none is given. Counts that vary ignore it.
    pub fn default_step(&self) -> BigUint {
        self.counting.p_range().and_then(|p| p.fixed()?.first()).unwrap_or_else(BigUint::one)
    }

    /// The rule for one circle, which it fits. Every answer gets its rule here.
    pub fn rule(&self, n: &BigUint, p: &BigUint) -> Result<Rule> {
        let rule = self.counting.rule_at(n, p)?;
        rule.ensure_fits(n).map(|()| rule)
    }

    /// Whether the answer is sure to take under a millisecond, or near that.
    pub fn is_short(&self, query: Query, n: &BigUint, p: &BigUint) -> bool {
        let (Some(n), Some(p)) = (n.to_u64(), p.to_u64()) else { return false };
        let may_be_slow = match self.counting.family {
            // One count of a formula may take any time, and a held one may have any size.
            Family::Formula(_) | Family::Held(_) => true,
            Family::Step { lives, .. } => lives > 1 && n > FEW_WITH_LIVES,
            Family::Listed(_) | Family::Signed(_) => false,
        };
        match query {
            _ if may_be_slow => false,
            Query::Order | Query::Position => {
                let outline = self.shuffles.outline();
                n.saturating_mul(outline.moves().len() as u64) <= FEW_PEOPLE
                    && outline.repeats().bits() <= 64
            }
            _ => n <= FEW_PEOPLE || (self.is_stepped && p <= FEW_PEOPLE / 16),
        }
    }

    /// One answer, on this thread.
    pub fn answer(&self, query: Query, [n, p, third]: [&BigUint; 3]) -> Result<BigUint> {
        let rule = self.rule(n, p)?;
        let seat_at = |turn: &BigUint| match (n.to_u64(), turn.to_u64()) {
            (Some(n), Some(turn)) => survivor::seat_at_turn(n, turn, &rule).map(Into::into),
            _ => survivor::seat_at_turn_big(n, turn, &rule),
        };
        match query {
            Query::Survivor => seat_at(n),
            Query::SeatAtTurn => seat_at(third),
            Query::TurnOfSeat => survivor::turn_of_seat_big(n, third, &rule),
            Query::Order => self.order(n, p, &rule),
            Query::Position => self.shuffles.at(n, p)?.position(n, third, &rule),
        }
    }

    /// The answer for each case, on every core. `cases` are the columns `n`, `p` and the third.
    pub fn answers(&self, query: Query, cases: [Array; 3], cancel: &Cancel) -> Result<Array> {
        let (name, third, column) = match query {
            Query::Survivor => ("survivor", None, "survivor"),
            Query::SeatAtTurn => ("eliminate", Some("--turn"), "seat"),
            Query::TurnOfSeat => ("eliminate", Some("--seat"), "turn"),
            Query::Order => ("shuffle", None, "order"),
            Query::Position => ("shuffle", Some("--card"), "position"),
        };
        let mut table = Table::named(name)?;
        for (flag, text) in &self.texts {
            table.field(flag).map_or(Ok(()), |field| field.read(text))?;
        }
        let has_step = self.shuffles.has_p(&self.counting);
        let flags = [Some("-n"), has_step.then_some("-p"), third];
        let keys =
            flags.iter().zip(&cases).filter(|(flag, _)| flag.is_some()).map(|(_, all)| all.clone());
        let (keys, flags) =
            (Batch::of(keys.collect()), Vec::from_iter(flags.into_iter().flatten()));
        let (len, answers) = (keys.len(), table.answers(&flags)?);
        let schema = answers.schema()?;
        let columns = [column, "key"].map(|name| schema.place(name).expect("the table has it"));

        let settings = Settings { machine: self.machine.clone(), ..Settings::new().cancel(cancel) };
        let mut found = Batch::default();
        let outcome =
            answers.of(keys, &columns, Choice::Auto, &settings).and_then(|mut batches| {
                batches.try_for_each(|batch| batch.map(|batch| found.append(&batch)))
            });
        let mut found = found.into_columns();
        let places = found.get(1).and_then(Array::as_words).unwrap_or_default();
        let answered = places.iter().zip(1..).take_while(|&(&place, key)| place == key).count();
        if answered == len {
            return Ok(if len == 0 { Array::Words(Vec::new()) } else { found.swap_remove(0) });
        }
        // A table passes over some cases that have no answer, so the first is asked by itself.
        if outcome.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::BadInput) {
            let number = |all: &Array| all.values().nth(answered)?.to_integer()?.to_biguint();
            let case = cases.each_ref().map(|all| number(all).unwrap_or_default());
            watching(cancel, || self.answer(query, case.each_ref()))?;
        }
        Err(outcome
            .err()
            .unwrap_or_else(|| Error::bad_input(format!("entry {answered} has no answer"))))
    }

    /// The seats in the order in which they leave.
    pub fn eliminate(&self, n: &BigUint, p: &BigUint) -> Result<Vec<u64>> {
        let rule = self.rule(n, p)?;
        ensure_memory(8.2 * rough(n), "the order of leaving")?;
        let n = n.to_u64().ok_or_else(|| Error::unfinished("the circle does not fit in memory"))?;
        let mut circle = Simulator::new(n, &rule, elimination::Method::Auto, Level::best())?;
        let mut seats = vec![0; n as usize];
        for some in seats.chunks_mut(1024) {
            interrupt::check()?;
            circle.fill(some)?;
        }
        Ok(seats)
    }

    /// The shuffle of `n` cards, card by card.
    pub fn deal(&self, n: &BigUint, p: &BigUint) -> Result<Permutation> {
        let rule = self.rule(n, p)?;
        self.shuffles.at(n, p)?.deal(cards(n)?, &rule)
    }

    fn order(&self, n: &BigUint, p: &BigUint, rule: &Rule) -> Result<BigUint> {
        let shuffle = self.shuffles.at(n, p)?;
        let kind = shuffle.lone_kind().filter(|kind| kind.counts());
        match (kind, n.to_u64(), Steady::of(rule)) {
            (Some(kind), Some(n @ ..=FEW_PEOPLE), Some(steady)) => {
                let cycles = DECKS.with_borrow_mut(|decks| decks.cycle_type(kind, n, &steady))?;
                let times = shuffle.repeats();
                Ok(if times.is_one() { cycles.order() } else { cycles.pow(times).order() })
            }
            _ => match shuffle.order_by_formula(n)? {
                Some(order) => Ok(order),
                None => Ok(shuffle.deal(cards(n)?, rule)?.cycle_type_at(Level::best())?.order()),
            },
        }
    }

    /// The cycles of the shuffle, or `None` if they are found only by dealing it.
    pub fn cycles_by_formula(&self, n: &BigUint, p: &BigUint) -> Result<Option<CycleCounts>> {
        let shuffle = self.shuffles.at(n, p)?;
        let cycles = match (shuffle.doubling(n), shuffle.affine(n)) {
            // A modulus such as 2^1000 - 1 defies factoring, and its order does not.
            (Some(doubling), _) if n.bits() >= 64 => doubling.cycles_from_fixed_points()?,
            (Some(doubling), _) => doubling.cycles_from_divisors()?,
            (None, Some(map)) => map.cycles()?,
            (None, None) => return Ok(None),
        };
        let cycles = cycles.pow(shuffle.repeats());
        Ok(Some(cycles.runs().map(|(length, count)| (length.clone(), count)).collect()))
    }

    /// The sign of the shuffle, or `None` if it is found only by dealing it.
    pub fn sign_by_formula(&self, n: &BigUint, p: &BigUint) -> Result<Option<i8>> {
        let steady = Steady::of(&self.rule(n, p)?);
        Ok(self.shuffles.at(n, p)?.sign_by_formula(n, steady.as_ref()))
    }

    /// How often the shuffle is done; a negative number undoes it.
    pub fn times(&self) -> &BigInt {
        self.shuffles.outline().times()
    }
}

/// [`Permutation::pow`], which can be cancelled.
pub fn power(deck: &Permutation, times: &BigInt) -> Result<Permutation> {
    deck.try_pow(times)
}

/// The cycle type of `deck`, with its order and its sign.
pub fn cycle_counts(deck: &Permutation) -> Result<(CycleCounts, BigUint, i8)> {
    let cycles = deck.cycle_type_at(Level::best())?;
    let counts = cycles.runs().iter().map(|&(length, count)| (length.into(), count.into()));
    Ok((counts.collect(), cycles.order(), cycles.sign()))
}

/// [`Permutation::cycles`], which can be cancelled.
pub fn cycle_list(deck: &Permutation) -> Result<Vec<Vec<u64>>> {
    let mut cycles = Vec::new();
    deck.for_each_cycle(|cycle| cycles.push(cycle.iter().map(|&at| u64::from(at) + 1).collect()))?;
    Ok(cycles)
}

/// Gergonne's trick, from the name and text of each flag of its table.
pub fn trick(texts: &[(String, String)]) -> Result<Trick> {
    let mut spec = Gergonne::default();
    fill(&mut spec, texts)?;
    spec.trick()
}

/// The first `most` lists of ranks that bring the card to `position`, or all of them.
pub fn ranks_for(trick: &Trick, position: &BigUint, most: Option<u64>) -> Result<Vec<Vec<u64>>> {
    let lists = trick.ranks_for(position)?;
    let count = rough(&lists.total()).min(most.map_or(f64::INFINITY, |most| most as f64));
    ensure_memory(count * (96.0 + 16.0 * trick.rounds() as f64), "the lists of ranks")?;
    lists.take(count as usize).map(|ranks| interrupt::check().map(|()| ranks)).collect()
}
