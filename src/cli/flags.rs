//! The engine's flags as clap's arguments.

use clap::builder::{PossibleValuesParser, ValueParser};
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches};

use crate::engine::{Field, Flag, Flags};

/// The values that are names, so that a word with a dash in their place must be the next flag.
const NAMES: &[&str] =
    &["NAME", "NAMES", "COLUMN", "WORD", "KIND", "FORMAT", "LEVEL", "DEVICE", "CONJECTURE"];

pub(super) fn add_arguments(command: Command, flags: &mut dyn Flags) -> Command {
    let mut heading = None;
    let fields = flags.fields();
    let has_input = fields.iter().any(|(flag, _)| flag.name == "--input");
    command.args(fields.iter().map(|(flag, field)| {
        heading = flag.heading.or(heading);
        let argument = argument(flag, *field).help_heading(heading);
        match (flag.is_required && has_input, flag.implied_by) {
            // Clap would name only one of the two that will do, and the engine names both.
            (_, Some(_)) => argument.required(false),
            (true, None) => argument.required(false).required_unless_present("--input"),
            (false, None) => argument,
        }
    }))
}

fn argument(flag: &Flag, field: &dyn Field) -> Arg {
    let mut argument = Arg::new(flag.label()).help(flag.help).conflicts_with_all(flag.excludes);
    argument = match flag.name.strip_prefix("--") {
        Some(long) => argument.long(long),
        None => argument.short(flag.name.chars().nth(1)),
    };
    if flag.is_switch() {
        return argument.action(ArgAction::SetTrue);
    }
    let parser: ValueParser = match field.grammar() {
        (check, []) => (move |text: &str| check(text).map(|()| text.to_owned())).into(),
        (_, choices) => PossibleValuesParser::new(choices).into(),
    };
    argument
        .action(if field.repeats() { ArgAction::Append } else { ArgAction::Set })
        .value_name(flag.value_name)
        .value_parser(parser)
        .required(flag.is_required)
        .default_value(flag.default)
        .allow_hyphen_values(!NAMES.contains(&flag.value_name))
}

/// Gives `flags` what was typed. Defaults are left to the engine.
pub(super) fn read_arguments(
    matches: &ArgMatches,
    flags: &mut dyn Flags,
) -> Result<(), clap::Error> {
    for (flag, field) in flags.fields() {
        if matches.value_source(flag.label()) == Some(ValueSource::CommandLine) {
            for value in matches.get_raw(flag.label()).into_iter().flatten() {
                field.read(&value.to_string_lossy()).map_err(invalid)?;
            }
        }
    }
    Ok(())
}

pub(super) fn invalid(error: crate::Error) -> clap::Error {
    clap::Error::raw(clap::error::ErrorKind::InvalidValue, error)
}

/// A group of the engine's flags, to be flattened into a command.
#[derive(Clone)]
pub(super) struct Group<F>(pub F);

impl<F: Flags + Default> Args for Group<F> {
    fn augment_args(command: Command) -> Command {
        add_arguments(command, &mut F::default())
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<F: Flags + Default> FromArgMatches for Group<F> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut group = Self(F::default());
        group.update_from_arg_matches(matches).map(|()| group)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        read_arguments(matches, &mut self.0)
    }
}
