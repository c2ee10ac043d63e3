//! The list of table commands.

use clap::parser::ValueSource;
use clap::{ArgMatches, Args, FromArgMatches, Subcommand};

use super::table_command::{AnyTable, Invocation, Options, WithOptions};
use super::{TableCommand, canonical, usage_error};
use crate::engine::Algorithm;
use crate::{Error, Result};

macro_rules! tables {
    ($($(#[$about:meta])* $name:literal => $module:ident::$command:ident,)*) => {
        #[derive(Subcommand)]
        pub(crate) enum Table {
            $($(#[$about])* #[command(name = $name, long_about = None)]
            $command(WithOptions<super::$module::$command>),)*
        }

        impl Table {
            pub const ALGORITHMS: &[(&str, &[Algorithm])] =
                &[$(($name, <super::$module::$command as TableCommand>::ALGORITHMS),)*];

            fn erased(self) -> Box<dyn AnyTable> {
                match self {
                    $(Self::$command(table) => Box::new(table),)*
                }
            }
        }
    };
}

tables! {
    /// The last seat left
    "survivor" => survivor::Survivor,
    /// The steps that leave a seat last: "first equals last"
    "steps" => steps::Steps,
    /// The least step that leaves a seat last
    "least-step" => least_step::LeastStep,
    /// The order of leaving
    "eliminate" => eliminate::Eliminate,
    /// The order and cycles of a shuffle
    "shuffle" => shuffle::Shuffle,
    /// Gergonne's pile trick
    "gergonne" => gergonne::Gergonne,
    /// Check a conjecture, with each case confirmed twice
    "check" => check::Check,
    /// A step that leaves a seat last, built from the proof
    "certificate" => certificate::Certificate,
    /// The sets of seats that no step can leave
    "impossible" => impossible::Impossible,
}

impl Table {
    pub fn run(self, matches: &ArgMatches) -> Result<()> {
        match self {
            Self::Gergonne(gergonne) if gergonne.command.plays() => match table_option(matches) {
                None => gergonne.command.play(),
                Some(flag) => Err(Error::bad_input(format!(
                    "--{flag} is an option of tables, and --play writes none; leave out one of them"
                ))),
            },
            table => table.invocation(matches).run(),
        }
    }

    /// A table command from its words, such as `["survivor", "-n", "41"]`.
    pub fn parse(words: &[impl AsRef<str>]) -> Result<Invocation> {
        let words = words.iter().map(AsRef::as_ref);
        let matches = Self::grammar().try_get_matches_from(words).map_err(usage_error)?;
        Ok(Self::from_arg_matches(&matches).map_err(usage_error)?.invocation(&matches))
    }

    fn grammar() -> clap::Command {
        let root = clap::Command::new("josephus").no_binary_name(true).subcommand_required(true);
        Self::augment_subcommands(root.disable_help_subcommand(true))
    }

    fn invocation(self, matches: &ArgMatches) -> Invocation {
        let matches = matches.clone();
        Invocation::new(self.erased(), Box::new(move || canonical::job(&Self::grammar(), &matches)))
    }
}

/// The name of an option of every table that was typed, if one was.
fn table_option(matches: &ArgMatches) -> Option<String> {
    let (_, matches) = matches.subcommand()?;
    let options = Options::augment_args(clap::Command::new("options"));
    let typed = options.get_arguments().find(|option| {
        matches.value_source(option.get_id().as_str()) == Some(ValueSource::CommandLine)
    });
    typed?.get_long().map(str::to_owned)
}
