//! What every table command shares: from its options to a job that the driver can run.

use std::sync::Arc;

use super::output::print_with;
use super::row_options::RowOptions;
use super::run_options::{Device, MachineOptions, OutputOptions};
use crate::engine::expr::nearest_name;
use crate::engine::{
    Algorithm, AnyQuestion, Choice, Destination, Job, Request, Schema, Shard, Sweep, double_checked,
};
use crate::limits::{duration, magnitude, size};
use crate::{Error, Result};

/// A command that writes one table. It declares its own flags, and gets the shared ones.
pub(crate) trait TableCommand: clap::Args {
    /// Without `auto`.
    const ALGORITHMS: &[Algorithm];
    const HAS_GPU_KERNEL: bool = false;

    fn schema(&self) -> Result<Schema>;

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>>;
}

#[derive(clap::Args)]
pub(crate) struct WithOptions<C: TableCommand> {
    #[command(flatten)]
    pub command: C,
    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args, Clone)]
pub(crate) struct Options {
    #[command(flatten)]
    pub rows: RowOptions,
    #[command(flatten)]
    pub method: MethodOptions,
    #[command(flatten)]
    pub machine: MachineOptions,
    #[command(flatten)]
    pub output: OutputOptions,
}

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Method")]
pub(crate) struct MethodOptions {
    /// `naive` is the literal simulation; `josephus algorithms` lists all
    #[arg(long, value_name = "NAME", default_value = "auto")]
    pub algorithm: String,

    /// Compute everything with a second algorithm too; a mismatch is exit code 1
    #[arg(long)]
    pub double_check: bool,

    /// Do share I of N, counting from 1; `josephus merge` joins the shares
    #[arg(long, value_name = "I/N", value_parser = shard, allow_hyphen_values = true)]
    pub shard: Option<Shard>,

    /// Print the plan and its cost, and compute nothing
    #[arg(long)]
    dry_run: bool,
}

fn shard(text: &str) -> std::result::Result<Shard, &'static str> {
    let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
    let share = text.split_once('/').and_then(|(i, n)| number(i).zip(number(n)));
    let share = share.filter(|&(number, count)| (1..=count).contains(&number));
    let (number, count) = share.ok_or("a shard is I/N with I from 1 to N, such as 1/8")?;
    Ok(Shard { index: number - 1, count })
}

pub(crate) trait AnyTable {
    fn options(&self) -> &Options;
    fn algorithms(&self) -> &'static [Algorithm];
    fn has_gpu_kernel(&self) -> bool;
    fn schema(&self) -> Result<Schema>;
    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>>;
}

impl<C: TableCommand> AnyTable for WithOptions<C> {
    fn options(&self) -> &Options {
        &self.options
    }

    fn algorithms(&self) -> &'static [Algorithm] {
        C::ALGORITHMS
    }

    fn has_gpu_kernel(&self) -> bool {
        C::HAS_GPU_KERNEL
    }

    fn schema(&self) -> Result<Schema> {
        self.command.schema()
    }

    fn question(&self, request: &Request) -> Result<Box<dyn AnyQuestion>> {
        self.command.question(request)
    }
}

/// A table command as it was given. Commands that run one for their own ends change its options.
pub(crate) struct Invocation {
    table: Box<dyn AnyTable>,
    /// Spelling a job out takes time, which only a run with a file has to spend.
    job: Box<dyn Fn() -> Job>,
    pub options: Options,
    /// Use the algorithm that would check the one named.
    pub wants_second_opinion: bool,
}

impl Invocation {
    pub fn new(table: Box<dyn AnyTable>, job: Box<dyn Fn() -> Job>) -> Self {
        Self { options: table.options().clone(), table, job, wants_second_opinion: false }
    }

    pub fn job(&self) -> Job {
        (self.job)()
    }

    pub fn algorithms(&self) -> &'static [Algorithm] {
        self.table.algorithms()
    }

    pub fn run(&self) -> Result<()> {
        let sweep = self.sweep()?;
        if self.options.method.dry_run {
            return self.print_plan(&sweep);
        }
        if sweep.is_shard && sweep.job.is_none() {
            return Err(Error::bad_input("--shard writes a file for `merge`; add -o FILE"));
        }
        self.options.output.drive(sweep)
    }

    pub fn sweep(&self) -> Result<Sweep> {
        let Options { rows, method, machine, output } = &self.options;
        let mut layout = rows.layout(self.table.schema()?)?;
        layout.thins_records = !method.double_check;
        let request = Request {
            needed: layout.needed(),
            filter: layout.filter.clone(),
            algorithm: self.choice()?,
            level: machine.level(),
            on_gpu: machine.device == Device::Gpu,
            threads: machine.threads()?,
            shard: method.shard,
        };
        if request.on_gpu && !self.table.has_gpu_kernel() {
            return Err(Error::unfinished(
                "--device gpu: this command has no GPU kernel (steps, least-step and check have one); leave the flag out",
            ));
        }
        let mut question = self.table.question(&request)?;
        if self.wants_second_opinion {
            question = self.second_opinion(&*question, &request)?;
        } else if method.double_check {
            let second = self.second_opinion(&*question, &request)?;
            question = double_checked([question, second]);
        }
        let is_stored = matches!(output.destination(), Destination::File { .. });
        Ok(Sweep {
            job: is_stored.then(|| self.job()),
            question,
            layout: Arc::new(layout),
            threads: request.threads,
            is_shard: request.shard.is_some(),
            shards: None,
        })
    }

    fn choice(&self) -> Result<Choice> {
        let wanted = self.options.method.algorithm.as_str();
        let names = self.algorithms().iter().map(|algorithm| algorithm.name);
        if wanted == "auto" {
            return Ok(Choice::Auto);
        }
        names.clone().find(|&name| name == wanted).map(Choice::Named).ok_or_else(|| {
            let guess =
                nearest_name(wanted, names.clone()).map(|near| format!(" Did you mean `{near}`?"));
            Error::bad_input(format!(
                "--algorithm: this command has no `{wanted}`.{} It has auto, {}",
                guess.unwrap_or_default(),
                names.collect::<Vec<_>>().join(", ")
            ))
        })
    }

    /// The same question by another method than `first` uses, on the processor.
    fn second_opinion(
        &self,
        first: &dyn AnyQuestion,
        request: &Request,
    ) -> Result<Box<dyn AnyQuestion>> {
        let method = first.estimate().method;
        let named = self.algorithms().iter().rev().map(|algorithm| Choice::Named(algorithm.name));
        let choices = [Choice::Second, Choice::Auto].into_iter().chain(named);
        let mut questions = choices.filter_map(|algorithm| {
            self.table.question(&Request { algorithm, on_gpu: false, ..request.clone() }).ok()
        });
        questions.find(|question| question.estimate().method != method).ok_or_else(|| {
            Error::unfinished(format!(
                "only the algorithm {method} takes this job, so none can check it"
            ))
        })
    }

    fn print_plan(&self, sweep: &Sweep) -> Result<()> {
        let estimate = sweep.question.estimate();
        let machine = &self.options.machine;
        let unknown = || "not known".to_owned();
        let about = |amount: String| format!("about {amount}");
        let device = if machine.device == Device::Gpu { "gpu" } else { "cpu" };
        let plan = [
            ("job", format!("josephus {}", self.job())),
            ("algorithm", estimate.method),
            (
                "machine",
                format!("{device}, {} threads, simd {}", sweep.threads, machine.level().name()),
            ),
            ("columns", sweep.layout.shown_names().join(",")),
            (
                "rows",
                estimate
                    .rows
                    .map(magnitude)
                    .map_or_else(unknown, |rows| about(rows) + ", before any filter"),
            ),
            (
                "time",
                estimate
                    .seconds
                    .map(duration)
                    .map_or_else(unknown, |time| about(time) + " on one core"),
            ),
            ("memory", about(size(estimate.bytes))),
        ];
        print_with(|out| {
            plan.iter().try_for_each(|(what, value)| writeln!(out, "{what:10} {value}"))
        })?;
        sweep.ensure_feasible()?;
        self.options.output.destination().ensure_open_to(&self.job())
    }
}
