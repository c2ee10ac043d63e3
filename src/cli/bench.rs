//! `josephus bench`.

use std::time::Duration;

use super::run_options::seconds;
use super::stdout::print_with;
use super::table::TableCommand;
use crate::tools::bench::{self, Timing};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus bench survivor -n 1e6 -p 3
  josephus bench --budget 2 --repeats 5 least-step -n 1..5000 --threads 1

Each run makes the whole text, and discards it. `seconds` is the best of the repeats,
`ratio` is that over the fastest algorithm's, and `agrees` compares the output with the first
row's. All three are empty for an algorithm that passed the budget.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Bench {
    /// Timed runs of each algorithm, after one to warm up
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u32).range(1..))]
    repeats: u32,

    /// Give up on an algorithm when one run takes longer than this
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    budget: Duration,

    /// A table command and its flags
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    command: Vec<String>,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let is_set = |flag: &str| self.command.iter().any(|word| word.starts_with(flag));
        if let Some(flag) = ["--repeats", "--budget"].into_iter().find(|&flag| is_set(flag)) {
            return Err(Error::bad_input(format!(
                "{flag} is bench's own flag; put it before the table command"
            )));
        }
        let TableCommand { table, run, is_dry_run, .. } = TableCommand::parse(&self.command)?;
        let options = &table.options;
        if run.output.is_some()
            || is_dry_run
            || options.algorithm.is_some()
            || options.shard.is_some()
        {
            return Err(Error::bad_input(
                "bench chooses the algorithm and discards the output; leave out --algorithm, --shard, --dry-run and -o",
            ));
        }
        let Self { repeats, budget, .. } = self;
        let results = bench::Bench { table, settings: run.settings(), repeats, budget }.run()?;
        let finished = || results.iter().filter_map(|(_, run)| run.as_ref());
        let fastest = finished().map(|run| run.time).min().unwrap_or_default();
        let agrees =
            |run: &Timing| finished().next().is_some_and(|first| first.result == run.result);
        print_with(|out| {
            let mut table = csv::Writer::from_writer(out);
            table.write_record(["algorithm", "seconds", "ratio", "agrees"])?;
            for (name, run) in &results {
                let figures = run.as_ref().map(|run| {
                    let (time, ratio) =
                        (run.time.as_secs_f64(), run.time.div_duration_f64(fastest));
                    [format!("{time:.6}"), format!("{ratio:.2}"), agrees(run).to_string()]
                });
                table.write_field(name)?;
                table.write_record(figures.unwrap_or_default())?;
            }
            table.flush()
        })?;
        match (finished().count(), finished().all(agrees)) {
            (0, _) => {
                Err(Error::unfinished("no algorithm finished; raise --budget, or shrink the job"))
            }
            (_, false) => Err(Error::check_failed("mismatch: the algorithms do not all agree")),
            _ => Ok(()),
        }
    }
}
