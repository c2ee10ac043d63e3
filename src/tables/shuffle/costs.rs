//! What a deck of the shuffle table costs. A `K` or a rule that fails is left for its row to report.

use num_traits::{CheckedSub, ToPrimitive};

use super::Shuffles;
use super::job::DeckPlan;
use crate::engine::range::Numbers;
use crate::math::shuffle::CycleMethod;
use crate::tables::Counting;
use crate::tables::grid::Cell;

#[derive(Clone)]
pub(super) struct DeckCosts {
    pub job: DeckPlan,
    pub method: CycleMethod,
    pub shuffles: Shuffles,
    pub counting: Counting,
}

impl DeckCosts {
    pub fn seconds(&self, cell: &Cell) -> f64 {
        let lists = self.job.wanted.card_lists();
        let seconds = self.method_at(cell).seconds(&self.job.shuffle, &cell.n, &cell.p, lists);
        self.of_counting(cell).map_or(seconds, |(_, counting)| seconds.max(counting))
    }

    /// The most memory for this deck or those of `sizes` just below it, which may lack its formula.
    pub fn bytes_near(&self, Cell { n, p }: &Cell, sizes: &Numbers) -> f64 {
        let bytes = |cell: Cell| {
            let counting = self.of_counting(&cell).map_or(0.0, |(bytes, _)| bytes);
            self.job.bytes(self.method_at(&cell), &cell) + counting
        };
        let nearest = (0..3u8).filter_map(|less| n.checked_sub(&less.into()));
        let nearest = nearest.filter(|n| sizes.next_from(n).as_ref() == Some(n));
        nearest.map(|n| bytes(Cell { n, p: p.clone() })).fold(0.0, f64::max)
    }

    fn method_at(&self, Cell { n, p }: &Cell) -> CycleMethod {
        let may_deal = matches!(self.method, CycleMethod::Affine | CycleMethod::FixedPoints);
        match may_deal.then(|| self.shuffles.at(n, p)) {
            Some(Ok(shuffle)) => self.method.for_deck(&shuffle, n),
            _ => self.method,
        }
    }

    /// The bytes and seconds, unless the count is steady, as [`CycleMethod::seconds`] takes it to be.
    fn of_counting(&self, Cell { n, p }: &Cell) -> Option<(f64, f64)> {
        let cards = n.to_u64().filter(|_| !self.job.is_steady)?;
        let rule = self.counting.rule_at(n, p).ok()?;
        Some(self.method.counting_cost(&self.job.shuffle, cards, &rule))
    }
}
