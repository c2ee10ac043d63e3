//! `josephus guess`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::flags::Group;
use super::meter::say_note;
use super::run_options::seconds;
use super::stdout::print_with;
use super::table::TableCommand;
use crate::engine::expr::suggestion;
use crate::engine::input::{Lines, List};
use crate::engine::{Fields, Flags, Options, Settings, Table, files};
use crate::tables::blank_tables;
use crate::text::excerpt;
use crate::tools::guess::{Effort, Guess as Formula, guess_table, guess_terms, table_of};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus guess survivor -p 3
  josephus guess shuffle --kind monge --columns n,order
  josephus guess shuffle --kind elimination --where 'cycles==1' --columns n
  josephus guess --budget 60 --columns formula survivor --pattern UUDUD
  josephus guess b006257.txt

Each formula is a condition for --assert on the same table; -n is 1.. unless it is given.
`fitted` terms found it, and `confirmed` others then agreed. It is a guess, and no theorem.";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Guess {
    /// Answer after about this long, with the terms that there are by then
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    budget: Duration,

    /// Use the first K terms [default: 3000 of a table, or 30000 if need be; all of a file]
    #[arg(long, value_name = "K")]
    terms: Option<String>,

    /// Write the formulas to this file
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace FILE if there is one
    #[arg(long, requires = "output")]
    overwrite: bool,

    /// A table command and its flags; or a b-file or a list of terms, with - for standard input
    #[arg(required = true, trailing_var_arg = true, allow_hyphen_values = true)]
    #[arg(value_name = "COMMAND|FILE")]
    words: Vec<String>,

    #[command(flatten)]
    shown: Group<Shown>,
}

/// The options of a table that make sense for a few rows of text.
#[derive(Clone, Default)]
struct Shown(Options);

impl Flags for Shown {
    fn fields(&mut self) -> Fields<'_> {
        let names = ["--format", "--columns", "--no-header", "--where", "--limit"];
        self.0.fields().into_iter().filter(|(flag, _)| names.contains(&flag.name)).collect()
    }
}

impl Guess {
    pub fn run(self) -> Result<()> {
        let text_of = |formulas| {
            let mut text = Vec::new();
            table_of(formulas, &self.shown.0.0).write_to(&mut text, &Settings::new()).map(|_| text)
        };
        // A mistake in the options shows before the search.
        text_of(Vec::new())?;
        let path = self.output.as_deref().filter(|path| path.as_os_str() != "-");
        path.map_or(Ok(()), |path| self.ensure_free(path))?;
        let text = text_of(self.formulas()?)?;
        match path {
            Some(path) => files::replace(path, text),
            None => print_with(|out| out.write_all(&text)),
        }
    }

    fn ensure_free(&self, path: &Path) -> Result<()> {
        if files::is_stream(path) {
            return Ok(());
        }
        files::ensure_replaceable(path)?;
        if path.exists() && !self.overwrite {
            return Err(Error::bad_input(format!(
                "{} exists; choose another name, or add --overwrite",
                path.display()
            )));
        }
        Ok(())
    }

    fn formulas(&self) -> Result<Vec<Formula>> {
        let effort = Effort::new(self.budget, self.terms.as_deref())?;
        if Table::named(&self.words[0]).is_err() {
            let list = self.list(effort.terms)?;
            let settings = Settings::new().on_note(say_note);
            return guess_terms(list.integers(), &list.first_index, effort, &settings);
        }
        let is_set = |flag: &&str| self.words.iter().any(|word| word.starts_with(flag));
        if let Some(flag) = ["--budget", "--terms"].into_iter().find(is_set) {
            return Err(Error::bad_input(format!(
                "{flag} is guess's own flag; put it before the table command"
            )));
        }
        let TableCommand { table, run, is_dry_run, .. } = TableCommand::parse(&self.words)?;
        let Options { shard, format, no_header, .. } = &table.options;
        if is_dry_run || shard.is_some() {
            return Err(Error::bad_input(
                "guess reads the table and writes none of it; leave out --shard and --dry-run",
            ));
        } else if run.output.is_some() || format.is_some() || no_header.is_some() {
            return Err(Error::bad_input(
                "guess writes only its own table; put -o, --format and --no-header before the table command",
            ));
        }
        guess_table(&table, effort, &run.settings())
    }

    fn list(&self, most: Option<usize>) -> Result<List> {
        let first = &self.words[0];
        if first != "-" && !Path::new(first).exists() {
            if first.trim_start_matches(['-', '[']).starts_with(|c: char| c.is_ascii_digit())
                && let Ok(list) = List::typed(&self.words.join(" "))
            {
                return Ok(list);
            }
            let names = Vec::from_iter(blank_tables().iter().map(|table| table.about().name));
            return Err(Error::bad_input(format!(
                "`{}` is neither a file, a table command nor a flag of guess.{} The tables are {}",
                excerpt(first),
                suggestion(first, &names),
                names.join(", ")
            )));
        }
        if let Some(more) = self.words.get(1) {
            return Err(Error::bad_input(format!(
                "`{}` follows the file; give one file, and put guess's flags before it",
                excerpt(more)
            )));
        }
        List::read(Lines::open(first)?, most.unwrap_or(usize::MAX).max(2))
    }
}
