//! `josephus bench`.

use std::io::Read;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};

use super::output::print_with;
use super::run_options::seconds;
use super::table::Table;
use super::table_command::Invocation;
use crate::engine::{Display, hash_stream};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus bench survivor -n 1e6 -p 3
  josephus bench --budget 2 --repeats 5 least-step -n 1..5000 --threads 1

Each run is a whole process, with its output discarded. `seconds` is the best of the repeats,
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

struct Run {
    time: Duration,
    /// The exit code, and the hash of the output if it was read.
    result: (Option<i32>, Option<String>),
    messages: String,
}

impl Bench {
    pub fn run(self) -> Result<()> {
        let is_set = |flag: &str| self.command.iter().any(|word| word.starts_with(flag));
        if let Some(flag) = ["--repeats", "--budget"].into_iter().find(|&flag| is_set(flag)) {
            return Err(Error::bad_input(format!(
                "{flag} is bench's own flag; put it before the table command"
            )));
        }
        let mut invocation = Table::parse(&self.command)?;
        let options = &invocation.options;
        if options.output.output.is_some()
            || ["--algorithm", "--shard", "--dry-run"].map(is_set).contains(&true)
        {
            return Err(Error::bad_input(
                "bench chooses the algorithm and discards the output; leave out --algorithm, --shard, --dry-run and -o",
            ));
        }
        invocation.sweep()?.ensure_feasible()?;
        let names = invocation.algorithms().iter().map(|algorithm| algorithm.name);
        let mut results = Vec::new();
        for name in ["auto"].into_iter().chain(names) {
            if let Some(measured) = self.measure(name, &mut invocation)? {
                results.push((name, measured));
            }
        }
        let finished = || results.iter().filter_map(|(_, run)| run.as_ref());
        let fastest = finished().map(|run| run.time).min().unwrap_or_default();
        let agrees = |run: &Run| finished().next().is_some_and(|first| first.result == run.result);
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

    /// Nothing if the algorithm does not take the job, and no run if it was given up on.
    fn measure(&self, name: &str, invocation: &mut Invocation) -> Result<Option<Option<Run>>> {
        let say =
            |what: std::fmt::Arguments| Display::Notices.notice(format_args!("{name}: {what}"));
        invocation.options.method.algorithm = name.to_owned();
        let sweep = match invocation.sweep() {
            Ok(sweep) => sweep,
            Err(error) => {
                say(format_args!("left out: {error}"));
                return Ok(None);
            }
        };
        if let Err(error) = sweep.ensure_feasible() {
            say(format_args!("given up: {error}"));
            return Ok(Some(None));
        }
        let Some(warm_up) = self.run_once(name, Stdio::piped())? else {
            say(format_args!(
                "given up after the budget of {:?}; raise --budget to wait",
                self.budget
            ));
            return Ok(Some(None));
        };
        if warm_up.result.0.is_none() {
            say(format_args!("given up: it was killed, perhaps for lack of memory"));
            return Ok(Some(None));
        }
        if warm_up.result.0 != Some(0) {
            if warm_up.result.0 == Some(2) {
                return Err(Error::bad_input(
                    warm_up.messages.trim().trim_start_matches("josephus: "),
                ));
            }
            say(format_args!("{}", warm_up.messages.trim()));
        }
        let mut time = warm_up.time;
        for _ in 0..self.repeats {
            time = self.run_once(name, Stdio::null())?.map_or(time, |run| run.time.min(time));
        }
        Ok(Some(Some(Run { time, ..warm_up })))
    }

    /// A process of its own, so that it can be stopped at any moment and leaves nothing warm.
    fn run_once(&self, algorithm: &str, stdout: Stdio) -> Result<Option<Run>> {
        let failed = |cause| Error::unfinished(format!("cannot run josephus to time it: {cause}"));
        let mut command = Command::new(std::env::current_exe().map_err(failed)?);
        command.args(&self.command).args(["--algorithm", algorithm]);
        let began = Instant::now();
        let mut child = command
            .stdin(Stdio::null())
            .stdout(stdout)
            .stderr(Stdio::piped())
            .spawn()
            .map_err(failed)?;
        let (output, errors) = (child.stdout.take(), child.stderr.take());
        let (sender, receiver) = mpsc::channel();
        std::thread::scope(|scope| {
            let hash = scope.spawn(|| output.and_then(|output| hash_stream(output).ok()));
            scope.spawn(move || {
                let mut messages = String::new();
                errors.map(|mut errors| errors.read_to_string(&mut messages));
                sender.send((messages, began.elapsed()))
            });
            let ended = receiver.recv_timeout(self.budget).ok();
            if ended.is_none() {
                child.kill().map_err(failed)?;
            }
            let result = (child.wait().map_err(failed)?.code(), hash.join().ok().flatten());
            Ok(ended.map(|(messages, time)| Run { time, result, messages }))
        })
    }
}
