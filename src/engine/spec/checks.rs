//! What a table declares for `verify` and `self-test`.

use super::Spec;
use crate::Result;
use crate::engine::{Choice, Chosen, Settings};

/// How a table is checked. One that has [keys](super::About::keys), and one row for each, needs
/// nothing here for `verify`: its rows are computed again by a second method.
pub(crate) trait Checks {
    /// The jobs of `self-test`. Their sizes lie on both sides of the widths of lanes, words and tiles.
    fn trials(&self) -> &'static [Trial] {
        &[]
    }

    /// The headers whose rows can be checked one by one, unless they are just its keys and any of
    /// its other columns.
    fn shapes(&self) -> &'static [Shape] {
        &[]
    }

    /// The one shape of a file with these columns, where a column may be a key or the answer.
    /// `--input` reads none of its facts as a key.
    fn shape_of(&self, _columns: &[String]) -> Option<Shape> {
        None
    }

    /// The jobs that a file with no job may be taken for, the likeliest first, unless that is just
    /// the one with no flags. `rows` are some of its rows, with these columns.
    fn guesses(&self, _columns: &[String], _rows: &[&[String]]) -> Option<Vec<Box<dyn Spec>>> {
        None
    }

    /// Another table that computes its rows again. A column that it lacks is its last.
    fn recomputed_by(&self) -> Option<Box<dyn Spec>> {
        None
    }

    /// How one row is checked, where to compute it again is not the way.
    fn row_check(&self, _: &Shape) -> Option<Result<RowCheck>> {
        None
    }
}

/// The flags of a job, and what its table is held to.
pub(crate) enum Trial {
    /// The literal simulation must give these published terms.
    Published(&'static str, &'static str),
    /// Every algorithm is held to the literal simulation.
    Literal(&'static str),
    /// The literal simulation is too slow, so leaps are held to the recurrence.
    Leaps(&'static str),
    /// This algorithm on the GPU is held to the processor.
    Gpu(&'static str, &'static str),
}

#[derive(Clone, Copy)]
pub(crate) struct Shape {
    /// The columns that a header must have. It may also have one for any other key.
    pub needs: &'static [&'static str],
    /// The columns that say something of a row. It must have one, unless a row has its own check.
    pub facts: &'static [&'static str],
    /// The columns of keys that would make it another shape, and so are not read.
    pub ignores: &'static [&'static str],
    /// Whether a file with these columns and no job is taken for this table.
    pub is_assumed: bool,
    /// Only the order of the columns tells the key from the answer.
    pub is_by_order: bool,
    /// What a right row leaves open.
    pub unchecked: Option<&'static str>,
    /// A row claims nothing if this column is empty. The text says so of `{}` rows.
    pub if_empty: Option<(&'static str, &'static str)>,
}

impl Shape {
    pub const fn new(needs: &'static [&'static str], facts: &'static [&'static str]) -> Self {
        Self {
            needs,
            facts,
            ignores: &[],
            is_assumed: true,
            is_by_order: false,
            unchecked: None,
            if_empty: None,
        }
    }
}

pub(crate) struct RowCheck {
    /// It follows "all agree with".
    pub method: &'static str,
    pub check: Box<Check>,
}

type Check = dyn Fn(&FoundRow) -> Result<()> + Sync;

impl RowCheck {
    pub fn new(
        method: &'static str,
        check: impl Fn(&FoundRow) -> Result<()> + Sync + 'static,
    ) -> Self {
        Self { method, check: Box::new(check) }
    }
}

/// A row of the user's file.
pub(crate) struct FoundRow<'a> {
    /// They begin with those that its [`Shape`] needs.
    pub columns: &'a [String],
    pub fields: &'a [String],
    /// The keys that it has beside those.
    pub keys: &'a [Chosen<'a>],
    /// It avoids the method that made the row.
    pub second: Choice,
    /// They ask for a second method, on one thread.
    pub settings: &'a Settings,
}
