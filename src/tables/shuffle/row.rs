//! The columns of the shuffle table, and how to fill those that are wanted.

use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::deck::Names;
use crate::Result;
use crate::engine::{Heading, Kind, Value};
use crate::limits::{ensure_memory, rough};
use crate::math::shuffle::{CycleType, LongCycles, Permutation};

/// The columns after `n`, by their place in [`HEADINGS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Field {
    P = 1,
    Order,
    Cycles,
    FixedPoints,
    LongestCycle,
    Pile,
    Positions,
    Sign,
    CycleType,
    CycleList,
}

static HEADINGS: [Heading; 11] = [
    Heading::key("n"),
    Heading::key("p"),
    Heading::number("order"),
    Heading::number("cycles"),
    Heading::number("fixed_points"),
    Heading::number("longest_cycle"),
    Heading::new("pile", Kind::List).on_request(),
    Heading::new("positions", Kind::List).on_request(),
    Heading::number("sign").on_request(),
    Heading::new("cycle_type", Kind::List).on_request(),
    Heading::new("cycle_list", Kind::Text).on_request(),
];

pub(super) fn headings(has_p: bool, has_names: bool) -> Vec<Heading> {
    let mut headings = HEADINGS.to_vec();
    if has_names {
        headings[Field::Pile as usize].kind = Kind::Text;
    }
    headings.retain(|heading| has_p || heading.name != "p");
    headings
}

/// The text of one number of a list, and the word that it is made from.
pub(super) const BYTES_PER_LISTED_NUMBER: f64 = 32.0;

/// Which columns anything reads.
#[derive(Clone, Copy, Debug)]
pub(super) struct WantedColumns {
    fields: [bool; HEADINGS.len()],
    has_p: bool,
}

impl WantedColumns {
    /// `needed` goes by the columns of the schema, which may lack `p`.
    pub fn new(needed: &[bool], has_p: bool) -> Self {
        let mut needed = needed.iter().copied();
        let is_present = |field| has_p || field != Field::P as usize;
        let fields = std::array::from_fn(|field| is_present(field) && needed.next() == Some(true));
        Self { fields, has_p }
    }

    /// Where a field after `p` is in the schema.
    pub fn column(&self, field: Field) -> usize {
        field as usize - usize::from(!self.has_p)
    }

    pub fn has(&self, field: Field) -> bool {
        self.fields[field as usize]
    }

    /// How many of the columns list every card.
    pub fn card_lists(&self) -> usize {
        [Field::Pile, Field::Positions, Field::CycleList].iter().filter(|&&f| self.has(f)).count()
    }

    /// Whether a column needs the number of cycles of some length.
    pub fn counts_cycles(&self) -> bool {
        [Field::Cycles, Field::FixedPoints, Field::CycleType].iter().any(|&field| self.has(field))
    }

    pub fn needs_lengths(&self) -> bool {
        self.counts_cycles() || self.has(Field::Order) || self.has(Field::LongestCycle)
    }
}

/// One row, in which the fields that are not wanted stay empty.
pub(super) struct Row {
    fields: Vec<Value>,
    wanted: WantedColumns,
}

impl Row {
    pub fn new(n: &BigUint, p: &BigUint, wanted: WantedColumns) -> Self {
        let mut fields = Vec::with_capacity(HEADINGS.len());
        fields.push(n.clone().into());
        fields.extend(wanted.has_p.then(|| p.clone().into()));
        fields.resize(wanted.column(Field::CycleList) + 1, Value::Empty);
        Self { fields, wanted }
    }

    pub fn into_fields(self) -> Vec<Value> {
        self.fields
    }

    fn set<V: Into<Value>>(&mut self, field: Field, value: impl FnOnce() -> V) {
        if self.wanted.has(field) {
            self.fields[self.wanted.column(field)] = value().into();
        }
    }

    pub fn set_sign(&mut self, sign: i8) {
        self.set(Field::Sign, || BigInt::from(sign));
    }

    /// For a shuffle with a cycle as long as its order.
    pub fn set_order(&mut self, order: BigUint) {
        self.set(Field::Order, || order.clone());
        self.set(Field::LongestCycle, || order);
    }

    pub fn set_cycle_type(&mut self, cycles: &CycleType) {
        self.set(Field::Order, || cycles.order());
        self.set(Field::Cycles, || cycles.cycles());
        self.set(Field::FixedPoints, || cycles.fixed_points());
        self.set(Field::LongestCycle, || cycles.longest_cycle());
        self.set(Field::Sign, || BigInt::from(cycles.sign()));
        self.set(Field::CycleType, || Value::List(cycles.lengths().collect()));
    }

    pub fn set_long_cycles(&mut self, cycles: &LongCycles) -> Result<()> {
        self.set(Field::Order, || cycles.order());
        self.set(Field::LongestCycle, || cycles.longest_cycle());
        self.set(Field::Cycles, || cycles.cycles());
        self.set(Field::FixedPoints, || cycles.fixed_points());
        self.set(Field::Sign, || BigInt::from(cycles.sign()));
        if self.wanted.has(Field::CycleType) {
            let lengths = list_lengths(cycles)?;
            self.set(Field::CycleType, || lengths);
        }
        Ok(())
    }

    pub fn set_cards(&mut self, shuffle: &Permutation, names: Option<&Names>) {
        self.set(Field::Pile, || {
            names.map_or_else(|| Value::List(shuffle.pile()), |names| names.pile(shuffle))
        });
        self.set(Field::Positions, || Value::List(shuffle.positions()));
        self.set(Field::CycleList, || {
            names
                .map_or_else(|| Value::Text(shuffle.to_string()), |names| names.cycle_list(shuffle))
        });
    }
}

fn list_lengths(cycles: &LongCycles) -> Result<Value> {
    let count = rough(&cycles.cycles());
    let bytes_each = BYTES_PER_LISTED_NUMBER + cycles.longest_cycle().bits() as f64;
    ensure_memory(count * bytes_each, "the cycle_type column, which lists every cycle,")?;
    let lengths = cycles.runs().flat_map(|(length, count)| {
        std::iter::repeat_n(length, count.to_usize().expect("the whole list fits in memory"))
    });
    Ok(match cycles.longest_cycle().to_u64() {
        Some(_) => Value::List(lengths.filter_map(ToPrimitive::to_u64).collect()),
        None => Value::Text(lengths.map(ToString::to_string).collect::<Vec<_>>().join(" ")),
    })
}
