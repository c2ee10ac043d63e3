//! From a command as typed to its job in canonical form.

use std::ffi::OsStr;

use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Args};

use super::counting::DEFAULT_STEP;
use super::run_options::{MachineOptions, OutputOptions};
use super::table::Table;
use crate::Result;
use crate::engine::Job;
use crate::engine::range::{RangeSpec, parse_number};

/// A number that is longer than this in decimal stays as it was typed, such as `10^100000`.
const LONGEST_SPELLED_OUT: usize = 200;

/// A stored job as this release would write it, so that it can be compared with one just typed.
pub(super) fn restated(stored: &Job) -> Result<Job> {
    Ok(Table::parse(&stored.0).map_err(|error| error.about("the stored job"))?.job())
}

pub(super) fn job(grammar: &clap::Command, matches: &ArgMatches) -> Job {
    let Some((name, matches)) = matches.subcommand() else { return Job(Vec::new()) };
    let of_the_run = clap::Command::new("run").arg(Arg::new("dry_run"));
    let of_the_run = OutputOptions::augment_args(MachineOptions::augment_args(of_the_run));
    let is_of_the_job = |argument: &&Arg| {
        matches.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine)
            && of_the_run.get_arguments().all(|other| other.get_id() != argument.get_id())
    };
    let command = grammar.find_subcommand(name);
    let mut arguments: Vec<&Arg> =
        command.into_iter().flat_map(clap::Command::get_arguments).filter(is_of_the_job).collect();
    arguments.sort_by_key(|argument| !argument.is_positional());
    let words = arguments.into_iter().flat_map(|argument| words_of(argument, matches));
    Job([name.to_owned()].into_iter().chain(words).collect())
}

fn words_of(argument: &Arg, matches: &ArgMatches) -> Vec<String> {
    let short = argument.get_short().map(|letter| format!("-{letter}"));
    let flag = short.or(argument.get_long().map(|long| format!("--{long}")));
    if !argument.get_action().takes_values() {
        return Vec::from_iter(flag);
    }
    let default = match argument.get_default_values() {
        [] if flag.as_deref() == Some("-p") => Some(DEFAULT_STEP.into()),
        values => values.first().map(|value| value.to_string_lossy()),
    };
    let occurrences = matches.get_raw_occurrences(argument.get_id().as_str());
    let word = |typed: String| {
        let Some(flag) = &flag else { return Some(typed) };
        let value = plain_value(flag, &typed);
        (default.as_deref() != Some(&value)).then(|| format!("{flag}={value}"))
    };
    let values = occurrences.into_iter().flatten().map(|values| values.map(OsStr::to_string_lossy));
    values.map(|values| values.collect::<Vec<_>>().join(",")).filter_map(word).collect()
}

fn plain_value(flag: &str, typed: &str) -> String {
    let spelled_out = match flag {
        "-n" | "-p" | "--seat" | "--turn" | "--last" | "--keep" | "--position" => {
            RangeSpec::parse(flag, typed).map(|range| range.to_string()).ok()
        }
        "--start" | "--first-out" | "--first" | "--times" | "--piles" | "--cards" | "--rounds"
        | "--limit" | "--offset" => parse_number(flag, typed).map(|x| x.to_string()).ok(),
        "--where" | "--assert" | "--columns" | "--kind" | "--shard" => {
            Some(typed.split_whitespace().collect())
        }
        _ => None,
    };
    let is_short = |text: &String| text.len() <= LONGEST_SPELLED_OUT.max(2 * typed.len());
    spelled_out.filter(is_short).unwrap_or_else(|| typed.trim().to_owned())
}
