//! Timing one job under each algorithm that takes it.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use num_bigint::BigUint;

use crate::engine::range::Numbers;
use crate::engine::{
    Cancel, Flags, Form, Hashing, Settings, Table, ensure_complete, read_list_files,
};
use crate::text::excerpt;
use crate::{Error, ErrorKind, Result};

/// One run of a small job is mostly the luck of starting threads, so a repeat lasts this long.
const SHORTEST_REPEAT: Duration = Duration::from_millis(10);

/// A few runs can agree by chance, so times closer than this share are never told apart.
const LEAST_NOISE: f64 = 0.05;

pub(crate) struct Bench {
    table: Table,
    settings: Settings,
    /// How often each algorithm is timed, after one run to warm up.
    repeats: u32,
    /// The longest that one run may take.
    budget: Duration,
    /// The circle that is being timed, if they are timed one by one.
    n: Option<BigUint>,
    given_up: BTreeSet<&'static str>,
    /// Those that have refused a job. They are asked again, but the user is told once.
    refused: BTreeSet<&'static str>,
}

/// Each algorithm that takes the job, with no timing if it was given up on.
pub(crate) type Timings = Vec<(&'static str, Option<Timing>)>;

pub(crate) struct Timing {
    /// The best of the runs.
    pub time: Duration,
    /// That over the fastest algorithm's.
    pub ratio: f64,
    /// Whether the output and the ending are those of the first algorithm to finish.
    pub agrees: bool,
}

/// The runs of one algorithm.
struct Trial {
    name: &'static str,
    table: Table,
    /// Never empty.
    times: Vec<Duration>,
    /// How the first run failed, if it did, and the hash of its output.
    result: (Option<ErrorKind>, [u8; 32]),
}

impl Bench {
    pub fn new(
        mut table: Table,
        settings: Settings,
        repeats: u32,
        budget: Duration,
    ) -> Result<Self> {
        // The job runs many times, so each `@FILE` is read beforehand.
        read_list_files(&mut table, &settings.notes)?;
        if let Some(pipe) = table.pipe() {
            return Err(Error::bad_input(format!(
                "--input: bench runs the job many times, and {pipe} can be read only once; save it to a file first"
            )));
        }
        let (given_up, refused) = Default::default();
        Ok(Self { table, settings, repeats, budget, n: None, given_up, refused })
    }

    /// Times the whole job.
    pub fn run(mut self) -> Result<Timings> {
        self.table.prepare(Form::Text, &self.settings)?.ensure_feasible()?;
        self.compare()
    }

    /// The job's circles, to be given to [`Self::run_at`] in ascending order.
    pub fn sizes(&mut self) -> Result<Numbers> {
        ensure_complete(&self.table.fields())?;
        let refusal = self.table.prepare(Form::Text, &self.settings.clone().on_note(|_| ())).err();
        refusal.filter(Error::is_for_want_of_rows).map_or(Ok(()), Err)?;
        let text = self.table.field("-n").and_then(|n| n.texts().pop());
        let sizes = text.map(|text| Numbers::parse("-n", &text)).transpose()?;
        sizes.filter(|sizes| !sizes.is_open()).ok_or_else(|| {
            Error::bad_input("--each-n needs a command with a finite -n, such as -n 10,100,1000")
        })
    }

    /// Times the job for one circle, without the algorithms that were given up on before.
    /// `None` if that circle has no step, as with `-p 2..n` at 1.
    pub fn run_at(&mut self, n: &BigUint) -> Result<Option<Timings>> {
        self.table.field("-n").map_or(Ok(()), |field| field.read(&n.to_string()))?;
        self.n = Some(n.clone());
        match self.table.prepare(Form::Text, &self.settings).err() {
            Some(error) if error.is_for_want_of_rows() => Ok(None),
            Some(error) => Err(error),
            None => self.compare().map(Some),
        }
    }

    fn compare(&mut self) -> Result<Timings> {
        let names = self.table.about().algorithms.iter().map(|algorithm| algorithm.name);
        let (mut listed, mut trials) = (Vec::new(), Vec::new());
        for name in ["auto"].into_iter().chain(names) {
            if self.given_up.contains(name) {
                continue;
            }
            let table = self.table.clone().algorithm(name);
            match table.prepare(Form::Text, &self.settings).map(|job| job.ensure_feasible()) {
                Err(error) => {
                    if self.refused.insert(name) {
                        self.say(format_args!("{name}: left out: {error}"));
                    }
                    continue;
                }
                Ok(Err(error)) => self.give_up(name, format_args!(": {error}")),
                Ok(Ok(())) => trials.extend(self.warm_up(name, table)?),
            }
            listed.push(name);
        }
        // To run out of memory where another algorithm does not is no disagreement with it.
        let is_unfinished = |trial: &Trial| trial.result.0 == Some(ErrorKind::Unfinished);
        if !trials.iter().all(is_unfinished) {
            for trial in trials.extract_if(.., |trial| is_unfinished(trial)) {
                self.give_up(trial.name, ", since it did not finish");
            }
        }
        // They take turns, so that a busy moment of the machine does not fall on one alone.
        for _ in 0..self.repeats {
            trials.iter_mut().for_each(|trial| self.repeat(trial));
        }
        trials.iter_mut().for_each(|trial| trial.times.sort());
        for names in ties(trials.iter().map(|trial| (trial.name, &trial.times[..])).collect()) {
            self.say(format_args!("these differ only by noise: {}", names.join(", ")));
        }

        let fastest = trials.iter().map(|trial| trial.times[0]).min().unwrap_or_default();
        let timing = |trial: &Trial| Timing {
            time: trial.times[0],
            ratio: trial.times[0].div_duration_f64(fastest),
            agrees: trial.result == trials[0].result,
        };
        let row = |name| (name, trials.iter().find(|trial| trial.name == name).map(timing));
        Ok(listed.into_iter().map(row).collect())
    }

    fn warm_up(&mut self, name: &'static str, table: Table) -> Result<Option<Trial>> {
        let mut hashing = Hashing::new(io::sink());
        let Some((time, failure)) = self.run_once(&table, &mut hashing) else {
            let budget = self.budget;
            self.give_up(
                name,
                format_args!(" after the budget of {budget:?}; raise --budget to wait"),
            );
            return Ok(None);
        };
        match &failure {
            Some(error) if error.kind() == ErrorKind::BadInput => return Err(error.clone()),
            Some(error) => self.say(format_args!("{name}: {error}")),
            None => {}
        }
        let result = (failure.map(|error| error.kind()), hashing.digest());
        Ok(Some(Trial { name, table, times: vec![time], result }))
    }

    fn repeat(&self, trial: &mut Trial) {
        let began = Instant::now();
        loop {
            trial.times.extend(self.run_once(&trial.table, &mut io::sink()).map(|(time, _)| time));
            if began.elapsed() >= SHORTEST_REPEAT {
                return;
            }
        }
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

    fn give_up(&mut self, name: &'static str, why: impl Display) {
        self.given_up.insert(name);
        let scope = if self.n.is_some() { " for this and every larger n" } else { "" };
        self.say(format_args!("{name}: given up{scope}{why}"));
    }

    fn say(&self, what: impl Display) {
        let place = self.n.as_ref().map(|n| format!("n = {}: ", excerpt(&n.to_string())));
        self.settings.notes.tell(format_args!("{}{what}", place.unwrap_or_default()));
    }
}

/// The groups of algorithms whose best runs lie closer together than one's own best and middle runs.
/// The times of each are in ascending order.
fn ties<'a>(mut runs: Vec<(&'a str, &[Duration])>) -> Vec<Vec<&'a str>> {
    let noise =
        |times: &[Duration]| (times[times.len() / 2] - times[0]).max(times[0].mul_f64(LEAST_NOISE));
    runs.sort_by_key(|(_, times)| times[0]);
    let (mut runs, mut groups) = (runs.into_iter().peekable(), Vec::new());
    while let Some((name, first)) = runs.next() {
        // A busy machine scatters runs widely, but does not double the best of them.
        let is_tied = |times: &[Duration]| {
            times[0] - first[0] <= noise(first).max(noise(times)).min(first[0])
        };
        let mut group = vec![name];
        while let Some((name, _)) = runs.next_if(|(_, times)| is_tied(times)) {
            group.push(name);
        }
        groups.extend((group.len() > 1).then_some(group));
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_difference_within_the_scatter_of_the_runs_is_noise() {
        let runs = [
            ("steady", [140, 141, 142]),
            ("scattered", [100, 150, 900]),
            ("alone", [300, 310, 5000]),
            ("slow", [1000, 1000, 1000]),
            ("slower", [1040, 1040, 1040]),
            ("slowest", [1200, 1200, 1200]),
            ("disturbed", [3000, 9000, 9000]),
        ]
        .map(|(name, times)| (name, times.map(Duration::from_micros)));
        let groups = ties(runs.iter().map(|(name, times)| (*name, &times[..])).collect());
        assert_eq!(groups, [["scattered", "steady"], ["slow", "slower"]]);
    }
}
