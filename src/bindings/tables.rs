//! The tables' declarations as data, and jobs made from the texts of their flags.

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::engine::input::decimal;
use crate::engine::range::{self, parse_word};
use crate::engine::{
    Batches, Flags, Form, Heading, Machine, Options, Settings, Table, Value, ensure_complete,
};
use crate::math::interrupt;
use crate::tables::blank_tables;
use crate::tools::oeis::{Entry, Next, TermStream};
use crate::{BigInt, Error, Result};

/// The longest wait for a term before looking whether it is still wanted.
const PATIENCE: Duration = Duration::from_millis(20);

/// A flag, with what its field adds.
#[derive(Clone, Debug)]
pub struct Declaration {
    /// Such as `-n` or `--seat`. Empty for a value that stands alone.
    pub name: &'static str,
    /// Empty for a switch.
    pub value_name: &'static str,
    pub help: &'static str,
    pub default: Option<&'static str>,
    pub is_required: bool,
    pub repeats: bool,
    /// All the words that it can be, if they are few.
    pub choices: &'static [&'static str],
}

/// One kind of table.
#[derive(Clone, Debug)]
pub struct Command {
    pub name: &'static str,
    pub summary: &'static str,
    /// Without those that every table has.
    pub flags: Vec<Declaration>,
}

fn declarations(flags: &mut dyn Flags) -> Vec<Declaration> {
    let declarations = flags.fields().into_iter().map(|(flag, field)| Declaration {
        name: flag.name,
        value_name: flag.value_name,
        help: flag.help,
        default: flag.default,
        is_required: flag.is_required,
        repeats: field.repeats(),
        choices: field.grammar().1,
    });
    declarations.collect()
}

/// Every kind of table, in the order of the help.
pub fn commands() -> Vec<Command> {
    let commands = blank_tables().into_iter().map(|mut table| {
        let about = table.about();
        Command { name: about.name, summary: about.summary, flags: declarations(table.spec_mut()) }
    });
    commands.collect()
}

/// The flags that every table has.
pub fn common_flags() -> Vec<Declaration> {
    declarations(&mut Options::default())
}

/// The flags that say what a table runs on.
pub fn machine_flags() -> Vec<Declaration> {
    declarations(&mut Machine::default())
}

/// The job `command` with its settings, from the name and text of each flag of either.
pub fn job(command: &str, given: &[(String, String)]) -> Result<(Table, Settings)> {
    let mut table = Table::named(command)?;
    let is_own = |(name, _): &(String, String)| table.field(name).is_some();
    let (own, others): (Vec<_>, Vec<_>) = given.iter().cloned().partition(is_own);
    fill(&mut table, &own)?;
    Ok((table, settings(&others)?))
}

/// Settings from the name and text of each flag of the machine.
pub fn settings(given: &[(String, String)]) -> Result<Settings> {
    let mut settings = Settings::new();
    fill(&mut settings.machine, given)?;
    settings.machine.threads()?;
    settings.machine.memory()?;
    Ok(settings)
}

pub(super) fn fill(flags: &mut dyn Flags, given: &[(String, String)]) -> Result<()> {
    for (name, text) in given {
        let field = flags.field(name).ok_or_else(|| Error::bad_input("there is no such option"));
        field.and_then(|field| field.read(text)).map_err(|error| error.about(name))?;
    }
    ensure_complete(&flags.fields())
}

/// Calls `tell` with the row on which `--assert` ends the table. It is empty if a shard found it.
pub fn on_counterexample(
    settings: Settings,
    tell: impl Fn(&[(Heading, Value)]) + Send + Sync + 'static,
) -> Settings {
    Settings { on_counterexample: Some(Arc::new(move |row| tell(row))), ..settings }
}

/// The text of a list of numbers and ranges, so that no comma is taken to separate thousands.
pub fn unambiguous(list: &str) -> String {
    range::unambiguous(list)
}

/// The integers of a field that the engine keeps as text: the two ends of a span such as `12..13`, or
/// a list with an item too large for a word.
pub fn integers_in(text: &str) -> Vec<BigInt> {
    text.split([' ', '.']).filter(|run| !run.is_empty()).filter_map(decimal).collect()
}

/// Does `work` on this thread, under the limit on memory of `settings`.
pub fn within_memory<T>(settings: &Settings, work: impl FnOnce() -> Result<T>) -> Result<T> {
    settings.machine.within_memory(work)
}

/// Starts a job whose rows are all to be kept, and gives about how many they are, if that is known.
/// `None` for a job that cannot end.
pub fn all_batches(table: &Table, settings: &Settings) -> Result<Option<(Batches, Option<f64>)>> {
    let prepared = table.prepare(Form::Typed, settings)?;
    prepared.ensure_needs_no_file()?;
    let (options, limit) = (&table.options, prepared.layout.limit.map(|limit| limit as f64));
    let has_end = prepared.question.has_end();
    if !has_end && limit.is_none() && options.assert.is_none() {
        return Ok(None);
    }
    let is_sifted = options.has_summary()
        || [&options.filter, &options.assert, &options.records].iter().any(|flag| flag.is_some());
    let rows = match prepared.estimate().rows {
        _ if is_sifted => None,
        Some(rows) => Some(limit.map_or(rows, |limit| rows.min(limit))),
        None => limit.filter(|_| !has_end),
    };
    Ok(Some((prepared.batches()?, rows)))
}

/// The first terms of the OEIS sequence `id`: as many as the text `terms` says, or else those that
/// take a second, but at least one. A finite sequence may have fewer.
pub fn sequence(id: &str, terms: Option<&str>) -> Result<Vec<BigInt>> {
    let most = terms.map(|text| parse_word("--terms", text)).transpose()?;
    let stream = TermStream::start(Entry::find(id)?)?;
    let (began, mut found) = (Instant::now(), Vec::new());
    let (mut bytes, mut allowed) = (0.0, 0.0);
    while match most {
        Some(most) => (found.len() as u64) < most,
        None => found.is_empty() || began.elapsed() < Duration::from_secs(1),
    } {
        interrupt::check()?;
        let term = match stream.next_by(Some(Instant::now() + PATIENCE))? {
            Next::Term(term) => term,
            Next::NotYet => continue,
            Next::End => break,
        };
        bytes += (2 * size_of::<BigInt>() + term.len()) as f64;
        if bytes > allowed {
            super::ensure_memory(2.0 * bytes, "the list of terms")?;
            allowed = 2.0 * bytes;
        }
        found.push(decimal(&term).expect("a term is an integer"));
    }
    Ok(found)
}
