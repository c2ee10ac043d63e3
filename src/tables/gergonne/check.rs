//! How the table of the trick is checked.

use num_traits::ToPrimitive;

use super::spec::Gergonne;
use crate::Result;
use crate::engine::input::fields::{compare, positives};
use crate::engine::{Checks, RowCheck, Shape, Spec, Trial};
use crate::math::gergonne::Solver;

impl Checks for Gergonne {
    fn trials(&self) -> &'static [Trial] {
        &[Trial::Literal("--piles 4"), Trial::Literal("--piles 3 --cards 24 --face-up")]
    }

    fn shapes(&self) -> &'static [Shape] {
        const { &[Shape::new(&["ranks", "position"], &[])] }
    }

    /// The tricks with a full deck that the lists of ranks fit.
    fn guesses(&self, _: &[String], rows: &[&[String]]) -> Option<Vec<Box<dyn Spec>>> {
        let rounds = rows.first().map_or(1, |row| row[0].split_whitespace().count()) as u64;
        let ranks = rows.iter().flat_map(|row| row[0].split_whitespace());
        let highest = ranks.filter_map(|rank| rank.parse().ok()).max().unwrap_or(2).max(2);
        let deals = [rounds.max(highest), highest].into_iter().flat_map(|piles| {
            let trick = Self::new(piles).cards(format!("{piles}^{rounds}"));
            [trick.clone(), trick.face_up(true)]
        });
        Some(deals.map(|trick| Box::new(trick) as _).collect())
    }

    fn row_check(&self, _: &Shape) -> Option<Result<RowCheck>> {
        Some(self.trick().map(|trick| {
            RowCheck::new("a second algorithm", move |row| {
                let solver = Solver::new(trick.clone(), super::choose(row.second)?);
                let ranks = positives("ranks", &row.fields[0])?;
                let ranks = Vec::from_iter(ranks.iter().map(|it| it.to_u64().unwrap_or(u64::MAX)));
                solver.trick().ensure_ranks(&ranks)?;
                let right = super::field(solver.position(&ranks)?.into_inner());
                compare("position", &row.fields[1], &right.to_string())
            })
        }))
    }
}
