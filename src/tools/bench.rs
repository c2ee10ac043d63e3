//! Timing one job under each algorithm that takes it.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use crate::engine::{Cancel, Form, Hashing, Settings, Table};
use crate::{Error, ErrorKind, Result};

pub(crate) struct Bench {
    pub table: Table,
    pub settings: Settings,
    /// The timed runs of each algorithm, after one to warm up.
    pub repeats: u32,
    /// The longest that one run may take.
    pub budget: Duration,
}

pub(crate) struct Timing {
    /// The best of the runs.
    pub time: Duration,
    /// How the run failed, if it did, and the hash of its output.
    pub result: (Option<ErrorKind>, [u8; 32]),
}

impl Bench {
    /// Each algorithm that takes the job, with no timing if it was given up on. Notes say why.
    pub fn run(&self) -> Result<Vec<(&'static str, Option<Timing>)>> {
        self.table.prepare(Form::Text, &self.settings)?.ensure_feasible()?;
        let names = self.table.about().algorithms.iter().map(|algorithm| algorithm.name);
        let mut timings = Vec::new();
        for name in ["auto"].into_iter().chain(names) {
            let table = self.table.clone().algorithm(name);
            match table.prepare(Form::Text, &self.settings).map(|job| job.ensure_feasible()) {
                Err(error) => self.say(name, format_args!("left out: {error}")),
                Ok(Err(error)) => {
                    self.say(name, format_args!("given up: {error}"));
                    timings.push((name, None));
                }
                Ok(Ok(())) => timings.push((name, self.measure(name, &table)?)),
            }
        }
        Ok(timings)
    }

    fn measure(&self, name: &str, table: &Table) -> Result<Option<Timing>> {
        let mut hashing = Hashing::new(io::sink());
        let Some((mut time, failure)) = self.run_once(table, &mut hashing) else {
            let budget = self.budget;
            self.say(
                name,
                format_args!("given up after the budget of {budget:?}; raise --budget to wait"),
            );
            return Ok(None);
        };
        match &failure {
            Some(error) if error.kind() == ErrorKind::BadInput => return Err(error.clone()),
            Some(error) => self.say(name, format_args!("{error}")),
            None => {}
        }
        for _ in 0..self.repeats {
            time = self.run_once(table, &mut io::sink()).map_or(time, |(again, _)| again.min(time));
        }
        Ok(Some(Timing { time, result: (failure.map(|error| error.kind()), hashing.digest()) }))
    }

    /// The time of a run and its error, unless it passes the budget.
    fn run_once(&self, table: &Table, out: &mut dyn Write) -> Option<(Duration, Option<Error>)> {
        let (began, budget, cancel) = (Instant::now(), self.budget, Cancel::new());
        let settings =
            self.settings.clone().on_note(|_| ()).cancel(&cancel).on_progress(move |_| {
                if began.elapsed() > budget {
                    cancel.cancel();
                }
            });
        let failure = table.write_to(out, &settings).err();
        Some((began.elapsed(), failure)).filter(|(time, _)| *time <= budget)
    }

    fn say(&self, name: &str, what: std::fmt::Arguments) {
        self.settings.notes.tell(format_args!("{name}: {what}"));
    }
}
