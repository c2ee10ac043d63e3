//! The commands that write a table: one for each spec.

use clap::builder::Resettable;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, Id, Subcommand};

use super::flags::{add_arguments, invalid, read_arguments};
use super::run_options::RunOptions;
use super::stdout::print_with;
use crate::engine::{About, Device, Form, Game, Options, Settings, Span, Store, Table, column_of};
use crate::tables::blank_tables;
use crate::text::{duration, magnitude, size};
use crate::{Error, Result};

pub(super) struct TableCommand {
    pub table: Table,
    pub run: RunOptions,
    pub is_dry_run: bool,
    matches: ArgMatches,
}

#[derive(Args)]
#[command(next_help_heading = "Method")]
struct DryRun {
    /// Print the plan and its cost, and compute nothing
    #[arg(long)]
    dry_run: bool,
}

/// Adds the options that every table has.
fn with_options(command: Command) -> Command {
    let command = add_arguments(command, &mut Options::default());
    RunOptions::augment_args(DryRun::augment_args(command))
}

fn command_for(mut table: Table) -> Command {
    let about = table.about();
    let mut command = add_arguments(Command::new(about.name), table.spec_mut());
    if let Some(flag) = table.spec().game().map(Game::flag) {
        let play = Arg::new("play").long("play").action(ArgAction::SetTrue);
        command = command.arg(play.conflicts_with_all(flag.excludes).help(flag.help));
    }
    let command = with_options(command).mut_args(|flag| fitted(flag, about));
    command.about(about.summary).long_about(None).after_help(about.examples)
}

/// A shared flag, as the help of one table shows it.
fn fitted(flag: Arg, about: &About) -> Arg {
    let columns = || Vec::from_iter(about.keys.iter().map(|key| column_of(key)));
    match flag.get_id().as_str() {
        "--device" => flag.hide(!about.has_gpu_kernel),
        "--input" => flag.help(format!(
            "Take any of {} row by row from the columns of this file; `-` is standard input",
            columns().join(", ")
        )),
        "--map" if !about.keys.contains(&"-n") => {
            flag.help(format!("What that file calls the columns, as in '{}=number'", columns()[0]))
        }
        _ => flag,
    }
}

impl Subcommand for TableCommand {
    fn augment_subcommands(root: Command) -> Command {
        root.subcommands(blank_tables().into_iter().map(command_for))
    }

    fn augment_subcommands_for_update(root: Command) -> Command {
        Self::augment_subcommands(root)
    }

    fn has_subcommand(name: &str) -> bool {
        Table::named(name).is_ok()
    }
}

impl FromArgMatches for TableCommand {
    fn from_arg_matches(root: &ArgMatches) -> std::result::Result<Self, clap::Error> {
        let (name, matches) = root.subcommand().unwrap_or(("", root));
        let mut table = Table::named(name).map_err(invalid)?;
        read_arguments(matches, &mut table)?;
        let run = RunOptions::from_arg_matches(matches)?;
        let is_dry_run = DryRun::from_arg_matches(matches)?.dry_run;
        Ok(Self { table, run, is_dry_run, matches: matches.clone() })
    }

    fn update_from_arg_matches(
        &mut self,
        root: &ArgMatches,
    ) -> std::result::Result<(), clap::Error> {
        Self::from_arg_matches(root).map(|command| *self = command)
    }
}

impl TableCommand {
    /// A table command that was typed as the argument of another, such as `["survivor", "-n41"]`.
    /// It may lack flags that a run needs.
    pub fn parse(words: &[impl AsRef<str>]) -> Result<Self> {
        let root = Command::new("josephus").no_binary_name(true).subcommand_required(true);
        let optional =
            |it: Arg| it.required(false).required_unless_present(Resettable::<Id>::Reset);
        let tables = blank_tables().into_iter().map(|it| command_for(it).mut_args(optional));
        let matches = root
            .disable_help_subcommand(true)
            .subcommands(tables)
            .try_get_matches_from(words.iter().map(AsRef::as_ref));
        let command = matches.and_then(|matches| Self::from_arg_matches(&matches));
        match command.map_err(usage_error)? {
            command if command.plays() => {
                Err(Error::bad_input("--play writes no table; leave it out"))
            }
            command => Ok(command),
        }
    }

    pub fn run(self) -> Result<()> {
        if self.plays() {
            return self.play();
        }
        if self.is_dry_run {
            return self.print_plan();
        }
        let Self { table, run, .. } = &self;
        run.write(
            table.options.format(),
            |path, settings| table.write(path, settings).inspect(|_| self.add_footnote(settings)),
            |out, settings| table.write_to(out, settings).inspect(|_| self.add_footnote(settings)),
        )
    }

    fn add_footnote(&self, settings: &Settings) {
        self.table.spec().footnote().into_iter().for_each(|note| settings.notes.tell(note));
    }

    fn plays(&self) -> bool {
        matches!(self.matches.try_get_one("play"), Ok(Some(true)))
    }

    fn play(&self) -> Result<()> {
        let is_typed = |option: &&Arg| {
            self.matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
        };
        let options = with_options(Command::new("options"));
        if let Some(flag) = options.get_arguments().find(is_typed).and_then(Arg::get_long) {
            return Err(Error::bad_input(format!(
                "--{flag} is an option of tables, and --play writes none; leave out one of them"
            )));
        }
        let game = self.table.spec().game().expect("only a game has --play");
        print_with(game.set_up()?)
    }

    fn print_plan(&self) -> Result<()> {
        let settings = self.run.settings();
        let prepared = self.table.prepare(Form::Text, &settings)?;
        let ((estimate, cost), machine) = (prepared.plan(), &settings.machine);
        let about = |amount: Option<String>, remark| {
            amount.map_or("not known".to_owned(), |amount| format!("about {amount}{remark}"))
        };
        let (device, simd) = (machine.device().name(), machine.level().name());
        let worker = match (machine.device(), estimate.is_median) {
            (Device::Gpu, _) => " on one GPU",
            (_, true) => " on one core, which is a median: a wait may be far longer",
            (_, false) => " on one core",
        };
        let before = match self.table.options.has_summary() {
            true => ", before any filter and the summary",
            false => ", before any filter",
        };
        let plan = [
            ("job", format!("josephus {}", self.table)),
            ("algorithm", estimate.method),
            ("machine", format!("{device}, {} threads, simd {simd}", machine.threads()?)),
            ("columns", prepared.layout.shown_names().join(",")),
            ("rows", about(estimate.rows.map(magnitude), before)),
            (
                "time",
                estimate
                    .seconds
                    .map_or(about(None, ""), |_| spanned(cost.seconds, duration, worker)),
            ),
            ("memory", spanned(cost.bytes, size, "")),
        ];
        print_with(|out| {
            plan.iter().try_for_each(|(what, value)| writeln!(out, "{what:10} {value}"))
        })?;
        if let Some(Err(obstacle)) =
            self.run.file().map(|path| Store::ensure_writable(path, settings.restart))
        {
            // Only a warning, as a cluster script makes the folder after its dry run.
            settings.notes.warn(obstacle);
        }
        // What would be wrong on any machine comes first, since the job may be meant for another.
        self.run.file().map_or(Ok(()), |path| self.table.ensure_open_to(path, &settings))?;
        prepared.ensure_feasible()
    }
}

fn usage_error(error: clap::Error) -> Error {
    Error::bad_input(error.to_string().trim_start_matches("error: ").trim_end())
}

/// One figure, unless the rows may make it far larger.
fn spanned(span: Span, shown: fn(f64) -> String, remark: &str) -> String {
    let figure = shown(span.figure());
    match span.most {
        most if span.is_narrow() || shown(most) == figure => format!("about {figure}{remark}"),
        f64::INFINITY => format!("at least {figure}{remark}"),
        most => format!("at least {figure}{remark}, and up to {}", shown(most)),
    }
}
