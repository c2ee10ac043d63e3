//! The guesses as a table, so that it has the formats and options of any other.

use super::Guess;
use crate::Result;
use crate::engine::{
    About, AnyQuestion, Checks, Estimate, Fields, Flags, Heading, Job, Kind, Options, Progress,
    Question, Request, Rows, Schema, Spec, Table, Value, erased,
};

pub(crate) fn table_of(guesses: Vec<Guess>, options: &Options) -> Table {
    let mut table = Table::of(Found(guesses));
    table.options = options.clone();
    table
}

#[derive(Clone, Debug, Default)]
struct Found(Vec<Guess>);

impl Flags for Found {
    fn fields(&mut self) -> Fields<'_> {
        Fields::new()
    }
}

impl Checks for Found {}

impl Spec for Found {
    fn about(&self) -> &'static About {
        &About {
            name: "guess",
            summary: "",
            examples: "",
            algorithms: &[],
            has_gpu_kernel: false,
            keys: &[],
            order: &[],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        Ok(Box::new(self.clone()))
    }
}

impl Job for Found {
    fn schema(&self) -> Result<Schema> {
        let texts = ["kind", "formula"].map(|name| Heading::new(name, Kind::Text));
        Ok(Schema { headings: [texts, ["fitted", "confirmed"].map(Heading::number)].concat() })
    }

    fn question(&self, _: &Request) -> Result<Box<dyn AnyQuestion>> {
        Ok(erased(self.clone()))
    }
}

/// One task makes every row. The state is whether it has been planned.
impl Question for Found {
    type Saved = ();
    type State = bool;
    type Task = ();
    type Outcome = ();

    fn estimate(&self) -> Estimate {
        let (rows, seconds) = (Some(self.0.len() as f64), Some(0.0));
        Estimate {
            method: String::new(),
            rows,
            seconds,
            first_row_seconds: 0.0,
            bytes: 0.0,
            is_median: false,
        }
    }

    fn open(&self, _: Option<()>) -> Result<bool> {
        Ok(false)
    }

    fn save(&self, _: &bool) {}

    fn plan(&self, is_planned: &mut bool) -> Result<Option<()>> {
        Ok((!std::mem::replace(is_planned, true)).then_some(()))
    }

    fn run(&self, (): (), rows: &mut Rows) -> Result<()> {
        for Guess { kind, formula, fitted, confirmed } in &self.0 {
            let texts = [*kind, formula].map(|text| Value::Text(text.to_owned()));
            rows.push(
                &[texts, [fitted, confirmed].map(|&count| Value::Word(count as u64))].concat(),
            );
        }
        Ok(())
    }

    fn absorb(&self, _: &mut bool, (): (), _: &mut Rows) -> Result<Option<()>> {
        Ok(None)
    }

    fn progress(&self, _: &bool) -> Progress {
        Progress { done: 0.0, total: None, unit: "formulas" }
    }
}
