//! `josephus bench`.

use std::time::Duration;

use super::run_options::seconds;
use super::stdout::{has_reader_left, print_with};
use super::table::TableCommand;
use crate::engine::closed_pipe;
use crate::text::excerpt;
use crate::tools::bench::{self, Timing, Timings};
use crate::{Error, Result};

const COLUMNS: &str = "algorithm,seconds,ratio,agrees";

const EXAMPLES: &str = "\
Examples:
  josephus bench survivor -n 1e6 -p 3
  josephus bench --budget 2 --repeats 5 least-step -n 1..5000 --threads 1
  josephus bench --each-n survivor -n 1e3,1e4,1e5,1e6 -p 3 > times.csv
  josephus plot times.csv -x n -y seconds --by algorithm --log-x --log-y -o times.png

Each run makes the whole text, and discards it. `seconds` is the best of the runs,
`ratio` is that over the fastest algorithm's, and `agrees` compares the output with the first
row's. All three are empty for an algorithm that passed the budget. A line on stderr names
the algorithms whose times differ only by noise.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Bench {
    /// Time each value of -n by itself, and begin each row with it
    #[arg(long)]
    each_n: bool,

    /// Timed runs of each algorithm, after one to warm up; a small job runs for 10 ms each time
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
        if let Some(flag) =
            ["--each-n", "--repeats", "--budget"].into_iter().find(|&flag| is_set(flag))
        {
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
        let mut bench = bench::Bench::new(table, run.settings(), self.repeats, self.budget)?;
        if !self.each_n {
            let timings = bench.run()?;
            print_rows(Some(COLUMNS), "", &timings)?;
            return verdict(&timings);
        }
        let (mut header, mut outcome) = (Some(format!("n,{COLUMNS}")), Ok(()));
        for n in bench.sizes()?.iter() {
            if has_reader_left() {
                return outcome.and(Err(closed_pipe()));
            }
            let Some(timings) = bench.run_at(&n)? else { continue };
            print_rows(header.take().as_deref(), &format!("{n},"), &timings)?;
            let place = format!("n = {}", excerpt(&n.to_string()));
            outcome = outcome.and(verdict(&timings).map_err(|error| error.about(place)));
            if timings.iter().all(|(_, timing)| timing.is_none()) {
                break;
            }
        }
        let no_rows =
            "no circle of -n has such steps, seats or start; choose larger n or other flags";
        if header.is_some() { Err(Error::bad_input(no_rows)) } else { outcome }
    }
}

/// `lead` begins each row.
fn print_rows(header: Option<&str>, lead: &str, timings: &Timings) -> Result<()> {
    print_with(|out| {
        header.map_or(Ok(()), |header| writeln!(out, "{header}"))?;
        timings.iter().try_for_each(|(name, timing)| match timing {
            Some(Timing { time, ratio, agrees }) => {
                writeln!(out, "{lead}{name},{:.6},{ratio:.2},{agrees}", time.as_secs_f64())
            }
            None => writeln!(out, "{lead}{name},,,"),
        })
    })
}

fn verdict(timings: &Timings) -> Result<()> {
    let finished = || timings.iter().filter_map(|(_, timing)| timing.as_ref());
    match (finished().count(), finished().all(|timing| timing.agrees)) {
        (0, _) => {
            Err(Error::unfinished("no algorithm finished; raise --budget, or shrink the job"))
        }
        (_, false) => Err(Error::check_failed("mismatch: the algorithms do not all agree")),
        _ => Ok(()),
    }
}
