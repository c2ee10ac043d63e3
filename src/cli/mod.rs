//! The command line: a file for each command, and one for all the tables.

mod algorithms;
#[allow(unsafe_code, reason = "an allocator has no safe form")]
mod allocator;
mod bench;
mod draw;
mod flags;
mod guess;
mod help;
mod lookup;
mod manual;
mod merge;
mod meter;
mod oeis;
mod plot;
mod resume;
mod run_options;
mod self_test;
mod signals;
mod stdout;
mod table;
mod verify;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};

pub use self::allocator::ExitingAllocator;
use self::meter::say;
use self::table::TableCommand;
use crate::{Error, ErrorKind, Result};

const EXAMPLES: &str = "\
Examples:
  josephus survivor -n 41 -p 3
  josephus least-step -n 1..100000 -o least-step.csv
  josephus eliminate -n 7 -p 3 --format list
  josephus shuffle -n 52 --kind faro-out
  josephus least-step -n 10.. --assert 'p <= 3*n'

Numbers are exact: 41, 10_000, 1e6, 2^64-1. Ranges hold both ends: 1..100, 2..100:2, 2.., 2,3,5.

Exit codes: 0 done, 1 a check failed, 2 bad input, 3 could not finish, 129, 130, 141, 143 interrupted.";

/// A fast, exact research engine for counting-out circles and card shuffles
#[derive(Parser)]
#[command(name = "josephus", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Table(Box<TableCommand>),
    /// Guess formulas for a table's last column, or for a file's terms
    Guess(guess::Guess),
    /// Compute an OEIS sequence as a b-file, or check one
    Oeis(oeis::Oeis),
    /// Find terms in a local copy of the OEIS file `stripped`
    Lookup(lookup::Lookup),
    /// Draw a table as a scatter plot or a heat map
    Plot(plot::Plot),
    /// Draw a circle's order of leaving, or a shuffle's cycles
    Draw(draw::Draw),
    /// Go on with the job that a stopped run has saved
    Resume(resume::Resume),
    /// Join shards into the bytes of the unsharded run
    Merge(merge::Merge),
    /// Recompute a table's rows with a second algorithm
    Verify(verify::Verify),
    /// Time a table command under each algorithm that fits
    Bench(bench::Bench),
    /// List each table's algorithms, with their costs
    Algorithms(algorithms::Algorithms),
    /// Check every algorithm here against the literal simulation
    SelfTest(self_test::SelfTest),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the manual page
    Man(manual::Man),
}

/// Runs the `josephus` command on this process's arguments: all that the binary does.
///
/// It takes over the process's signals, standard output and standard error.
pub fn run_command_line() -> ExitCode {
    run_arguments(std::env::args_os()).into()
}

/// Runs the command on `arguments`, of which the first is its own name, and gives its exit code.
pub(crate) fn run_arguments(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let outcome = match parse(Vec::from_iter(arguments)) {
        Ok(cli) => run(cli.command),
        Err(error) if error.use_stderr() => {
            // With stderr closed, the exit code is all that can be said.
            let _ = error.print();
            return ErrorKind::BadInput.exit_code();
        }
        Err(help) => stdout::print_with(|_| help.print()),
    };
    crate::tables::close_gpu();
    if let Err(error) = &outcome {
        let label = if error.kind() == ErrorKind::CheckFailed { "" } else { "josephus: " };
        say(format_args!("{label}{error}"));
    }
    signals::end_if_received();
    outcome.err().map_or(0, |error| exit_code(&error))
}

fn parse(arguments: Vec<OsString>) -> std::result::Result<Cli, clap::Error> {
    let mut root = help::with_headings(Cli::command());
    if arguments.iter().any(|word| word == "-h") {
        root = help::abridged(root);
    }
    let mut matches = root.try_get_matches_from_mut(arguments)?;
    Cli::from_arg_matches_mut(&mut matches).map_err(|error| error.format(&mut root))
}

fn exit_code(error: &Error) -> u8 {
    match error.io_cause().map(|cause| cause.kind()) {
        // What a shell shows for a command that SIGPIPE has killed.
        Some(std::io::ErrorKind::BrokenPipe) => 141,
        _ => error.kind().exit_code(),
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Table(table) => table.run(),
        Command::Guess(guess) => guess.run(),
        Command::Resume(resume) => resume.run(),
        Command::Merge(merge) => merge.run(),
        Command::Verify(verify) => verify.run(),
        Command::Bench(bench) => bench.run(),
        Command::Algorithms(algorithms) => algorithms.run(),
        Command::Oeis(oeis) => oeis.run(),
        Command::Lookup(lookup) => lookup.run(),
        Command::Plot(plot) => plot.run(),
        Command::Draw(draw) => draw.run(),
        Command::SelfTest(self_test) => self_test.run(),
        Command::Completions(completions) => completions.run(),
        Command::Man(man) => man.run(),
    }
}
