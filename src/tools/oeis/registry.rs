//! Each sequence, with the OEIS's own offset and conventions, and how the engine makes it.

use super::derived::{self, last_column};
use super::{Terms, rows};
use crate::engine::Settings;
use crate::engine::input::excerpt;
use crate::{Error, Result};

pub(crate) struct Entry {
    pub id: &'static str,
    /// The index of the first term.
    pub offset: u64,
    pub meaning: &'static str,
    /// A first term that the OEIS fixes by convention, and that no circle or deck gives.
    convention: Option<u64>,
    recipe: Recipe,
}

enum Recipe {
    /// The last column of a table command.
    Table(&'static str),
    Derived(fn(&Settings) -> Result<Terms>),
}

use Recipe::{Derived, Table};

const fn entry(id: &'static str, offset: u64, meaning: &'static str, recipe: Recipe) -> Entry {
    Entry { id, offset, meaning, convention: None, recipe }
}

#[rustfmt::skip]
pub(crate) const REGISTRY: &[Entry] = &[
    entry("A002326", 0, "Out-faros that restore a deck of 2n+2 cards",
        Table("shuffle -n 2..:2 --kind faro-out --columns order")),
    entry("A003558", 0, "Milk shuffles that restore a deck of n+1 cards",
        Table("shuffle -n 1.. --kind milk --columns order")),
    entry("A006257", 0, "Survivor of n people with step 2; a(0) = 0",
        Table("survivor -n 1.. -p 2")).after(0),
    entry("A007495", 1, "Survivor of n people with step n",
        Table("survivor -n 1.. -p n")),
    entry("A019567", 0, "Monge shuffles that restore a deck of 2n cards; a(0) = 1",
        Table("shuffle -n 2..:2 --kind monge --columns order")).after(1),
    entry("A024222", 1, "Out-faros that restore a deck of n cards; a(1) = 0",
        Table("shuffle -n 2.. --kind faro-out --columns order")).after(0),
    entry("A032434", 1, "Survivors for steps 1..n, in rows from n = 1",
        Table("survivor -n 1.. -p 1..n")),
    entry("A032435", 2, "Lowest seat of the last two standing, for steps 1..n, in rows from n = 2",
        Derived(|settings| derived::lowest_of_last(settings, 2))),
    entry("A032436", 3, "Lowest seat of the last three standing, for steps 1..n, in rows from n = 3",
        Derived(|settings| derived::lowest_of_last(settings, 3))),
    entry("A051732", 1, "Order of the elimination shuffle of n-1 cards with step 2; a(1) = 1",
        Table("shuffle -n 1.. -p 2 --kind elimination --columns order")).after(1),
    entry("A054995", 1, "Survivor of n people with step 3",
        Table("survivor -n 1.. -p 3")),
    entry("A081614", 0, "Sizes of circle in which step 3 spares seat 1",
        Derived(|_| Ok(derived::decimal(derived::sizes_sparing_seat_one(3))))),
    entry("A088333", 1, "Survivor of n people with step 4",
        Table("survivor -n 1.. -p 4")),
    entry("A163782", 1, "Decks of 2 or more whose elimination shuffle with step 2 is one cycle",
        Table("shuffle -n 2.. -p 2 --kind elimination --where cycles==1 --columns n")),
    entry("A163783", 1, "Decks of 2 or more whose elimination shuffle with step 3 is one cycle",
        Table("shuffle -n 2.. -p 3 --kind elimination --where cycles==1 --columns n")),
    entry("A163784", 1, "Decks of 2 or more whose elimination shuffle with step 4 is one cycle",
        Table("shuffle -n 2.. -p 4 --kind elimination --where cycles==1 --columns n")),
    entry("A163785", 1, "Decks of 2 or more whose elimination shuffle with step 5 is one cycle",
        Table("shuffle -n 2.. -p 5 --kind elimination --where cycles==1 --columns n")),
    entry("A163786", 1, "Decks of 2 or more whose elimination shuffle with step 6 is one cycle",
        Table("shuffle -n 2.. -p 6 --kind elimination --where cycles==1 --columns n")),
    entry("A163793", 1, "Decks of 2 or more whose elimination shuffle with step 13 is one cycle",
        Table("shuffle -n 2.. -p 13 --kind elimination --where cycles==1 --columns n")),
    entry("A163800", 1, "Decks of 2 or more whose elimination shuffle with step 20 is one cycle",
        Table("shuffle -n 2.. -p 20 --kind elimination --where cycles==1 --columns n")),
    entry("A181281", 1, "Survivor of n people with step 5",
        Table("survivor -n 1.. -p 5")),
    entry("A187788", 1, "Least step above 1 that spares seat 1 of n+1 people",
        Table("least-step -n 2.. -p 2..")),
    entry("A187789", 1, "Where to start among 2n people so that step A187788(n) removes seat 1 on turn n",
        Derived(derived::starts_that_remove_seat_one_half_way)),
    entry("A198788", 1, "Survivors by antidiagonals of size and step, the step rising",
        Derived(|_| Ok(derived::antidiagonals(|rising, falling| (falling, rising))))),
    entry("A198789", 1, "Survivors by antidiagonals of size and step, the size rising",
        Derived(|_| Ok(derived::antidiagonals(|rising, falling| (rising, falling))))),
    entry("A198790", 1, "Survivors for steps 1..lcm(1..n), in rows from n = 1",
        Derived(|_| Ok(derived::whole_periods()))),
    entry("A198791", 1, "Least step that leaves the even seats of 2n people standing",
        Table("least-step -n 2..:2 --keep 2..n:2")),
    entry("A206602", 1, "One less than the sizes above 1 in which step 5 spares seat 1",
        Derived(|_| Ok(derived::decimal(derived::sizes_sparing_seat_one(5).skip(1).map(|n| n - 1u8))))),
    entry("A208849", 0, "Sets of seats, of n, that some step leaves standing; a(0) = 1",
        Table("impossible -n 1.. --count")).after(1),
    entry("A225381", 1, "Turn on which seat 1 of n people leaves with step 2",
        Table("eliminate -n 1.. -p 2 --seat 1 --columns turn")),
    entry("A291317", 1, "Survivor of n people when the counts are 2, 3, 4 and so on",
        Table("survivor -n 1.. --counts 2..")),
    entry("A321298", 1, "Order of leaving with step 2, in rows from n = 1",
        Table("eliminate -n 1.. -p 2")),
    entry("A321781", 1, "Least step above 1 that spares each seat, in rows from n = 1; a(1) = 0",
        Table("least-step -n 2.. -p 2.. --seat all")).after(0),
    entry("A321793", 2, "Least P such that steps 2..P spare every seat of n people",
        Derived(|settings| derived::hardest_seats(settings, 2, |_seat, step| step))),
    entry("A321794", 2, "The seat, of n, that is the last to be spared as the step rises from 2",
        Derived(|settings| derived::hardest_seats(settings, 2, |seat, _step| seat))),
    entry("A343780", 1, "Least step that leaves the first n of 2n people standing",
        Table("least-step -n 2..:2 --keep 1..n/2")),
    entry("A360268", 1, "Survivor of n people with step 6",
        Table("survivor -n 1.. -p 6")),
    entry("A396910", 1, "Least P such that steps 1..P spare every seat of n people",
        Derived(|settings| derived::hardest_seats(settings, 1, |_seat, step| step))),
];

impl Entry {
    const fn after(self, convention: u64) -> Self {
        Self { convention: Some(convention), ..self }
    }

    /// Takes `A006257`, `a006257`, `006257` and `6257`.
    pub fn find(id: &str) -> Result<&'static Self> {
        let number = |id: &str| id.strip_prefix(['A', 'a']).unwrap_or(id).parse::<u32>().ok();
        REGISTRY.iter().find(|entry| number(entry.id) == number(id.trim())).ok_or_else(|| {
            Error::bad_input(format!(
                "{} is not a sequence that this program computes; `josephus oeis --list` shows the {} \
                 that it does",
                excerpt(id),
                REGISTRY.len()
            ))
        })
    }

    /// The plain command that writes the b-file, less any first term that is a convention.
    pub fn command(&self) -> Option<String> {
        let Table(arguments) = self.recipe else { return None };
        let offset = self.offset + u64::from(self.convention.is_some());
        Some(format!("josephus {arguments} --format bfile --offset {offset}"))
    }

    pub(super) fn terms(&self, settings: &Settings) -> Result<Terms> {
        let computed = match self.recipe {
            Table(arguments) => last_column(rows(arguments, settings)?),
            Derived(derive) => derive(settings)?,
        };
        Ok(Box::new(derived::decimal(self.convention.into_iter()).chain(computed)))
    }
}
