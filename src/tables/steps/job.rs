//! The job of a search for steps, and which of the searches answers it.

use super::keep::{self, KeepSearch};
use super::question::StepSearch;
use super::{FOUND_STEP, Goal, SeatSearch};
use crate::Result;
use crate::engine::range::{Numbers, RangeSpec};
use crate::engine::{AnyQuestion, Chosen, Heading, Index, Job, Request, Schema, erased};
use crate::tables::Circles;

#[derive(Clone)]
pub(super) struct SearchJob {
    pub circles: Circles,
    pub seats: RangeSpec,
    /// The seats are to be kept together.
    pub is_group: bool,
    /// The steps to try.
    pub steps: RangeSpec,
    pub goal: Goal,
}

impl SearchJob {
    fn for_seats(&self) -> Result<SeatSearch> {
        let (sizes, Self { circles, seats, is_group, steps, goal }) =
            (self.circles.sizes()?, self.clone());
        let (family, start) = (circles.counting.family, circles.counting.start);
        Ok(SeatSearch { sizes, seats, is_group, steps, family, start, goal })
    }

    fn for_group(&self) -> Result<KeepSearch> {
        let SeatSearch { sizes, seats, steps, start, goal, .. } = self.for_seats()?;
        Ok(KeepSearch { sizes, keep: seats, steps, start, goal })
    }
}

impl Job for SearchJob {
    fn schema(&self) -> Result<Schema> {
        if self.is_group {
            return keep::schema(&self.for_group()?);
        }
        Ok(Schema { headings: vec![Heading::key("n"), Heading::number("seat"), FOUND_STEP] })
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        if self.circles.counting.family.is_plain() && self.is_group {
            return keep::question(self.for_group()?, request);
        }
        StepSearch::new(&self.for_seats()?, request).map(erased)
    }

    fn circles(&self) -> Option<Numbers> {
        Some(self.circles.asked.clone())
    }

    fn index(&self) -> Result<Index> {
        if !self.is_group {
            return self.for_seats()?.index();
        }
        let search = self.for_group()?;
        self.goal.index(&search.sizes, &[&search])
    }

    fn claim(&self) -> Option<&'static str> {
        (self.goal == Goal::Check).then_some("!isempty(p)")
    }

    fn several_rows(&self) -> Option<&'static str> {
        matches!(self.goal, Goal::Steps { first } if first != Some(1)).then_some("use least-step")
    }

    fn always_ends(&self, flags: &[&str]) -> bool {
        let is_plain = self.circles.counting.family.is_plain() && !flags.contains(&"--lives");
        !self.steps.is_open() || (is_plain && !self.is_group)
    }

    fn set(&mut self, chosen: Chosen) -> Result<()> {
        if chosen.flag != "--seat" {
            return self.circles.set(chosen);
        }
        self.seats = chosen.range()?;
        Ok(())
    }
}
