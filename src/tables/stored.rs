//! From stored words and shards to a table of whichever kind they name.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::blank_tables;
use crate::engine::{
    Flags, Form, Manifest, Origin, Outcome, Paths, Prepared, Settings, Shards, Store, StoredJob,
    Table, read_words,
};
use crate::math::interrupt;
use crate::text::excerpt;
use crate::{Error, ErrorKind, Result};

impl Table {
    /// Reads a job from the words of a manifest, or of a command line with no flag of the machine
    /// or the output. A value follows `=`, or is the next word.
    ///
    /// # Errors
    /// If there is no such table or flag, a flag is missing, or two exclude each other.
    ///
    /// ```
    /// use josephus::tables::{Survivor, Table};
    /// let table = Table::from_words(&["survivor", "-p", "3", "-n", "1..1e3"])?;
    /// assert_eq!(table.words(), ["survivor", "-n=1..1000", "-p=3"]);
    /// assert_eq!(table.words(), Table::new(Survivor::new(1..=1000).p(3)).words());
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn from_words(words: &[impl AsRef<str>]) -> Result<Self> {
        let mut table = Self::named(words.first().map_or("", AsRef::as_ref))?;
        read_words(&words[1..], table.fields())?;
        Ok(table)
    }

    /// The table of a job that a manifest or a checkpoint holds.
    pub(crate) fn of_stored(job: &StoredJob) -> Result<Self> {
        Self::from_words(&job.0).map_err(|error| error.about("the stored job"))
    }

    /// The table that the command `name` makes, with no flag given.
    pub(crate) fn named(name: &str) -> Result<Self> {
        blank_tables().into_iter().find(|table| table.about().name == name).ok_or_else(|| {
            let names: Vec<_> = blank_tables().iter().map(|table| table.about().name).collect();
            let (name, names) = (excerpt(name), names.join(", "));
            Error::bad_input(format!("there is no table `{name}`; the tables are {names}"))
        })
    }
}

/// Goes on with whatever job the checkpoint of `path` holds. If that is complete, it gives the
/// outcome again.
///
/// # Errors
/// If no run has had `path` for its output, and as for [`Table::write`].
pub fn resume(path: impl AsRef<Path>, settings: &Settings) -> Result<Outcome> {
    let path = table_named_by(path.as_ref());
    let settings = settings.clone().resume();
    match Store::origin_of(path)? {
        Origin::Shards(shards) => merge(&shards, path, &settings),
        Origin::StoredJob(job) => {
            let table = Table::of_stored(&job)?;
            table.deliver(&prepared(&table, &settings)?, path)
        }
    }
}

/// A stopped run has no table yet, so a shell completes its name to that of another of its files.
fn table_named_by(path: &Path) -> &Path {
    let endings = [".partial", ".checkpoint", ".checkpoint.previous"];
    let table = endings.iter().find_map(|ending| path.to_str()?.strip_suffix(ending));
    table.map(Path::new).filter(|table| Paths::new(table).is_unfinished()).unwrap_or(path)
}

/// The user has not typed this job, so a refusal says what it is.
fn prepared(stored: &Table, settings: &Settings) -> Result<Prepared> {
    stored.prepare(Form::Text, settings).map_err(|error| match error.kind() {
        ErrorKind::BadInput => {
            error.followed_by(format_args!("\nThe stored job is\n  josephus {stored}"))
        }
        _ => error,
    })
}

/// Joins finished shards, given in any order, into the file that their job writes when it is not
/// split. Some jobs leave a little work for this step.
///
/// # Errors
/// If a shard is missing, repeated, unfinished, damaged or from another job, and as for
/// [`Table::write`].
pub fn merge(
    shards: &[impl AsRef<Path>],
    output: impl AsRef<Path>,
    settings: &Settings,
) -> Result<Outcome> {
    let (shards, output) = (tables_among(shards), output.as_ref());
    let mut inputs = shards.iter().flat_map(|path| [path.clone(), Manifest::path_for(path)]);
    let written = Paths::new(output);
    if let Some(input) = inputs.find(|input| written.include(input)) {
        return Err(Error::bad_input(format!(
            "-o: writing {} would replace {}, which is one of the shards or their manifests; choose another name",
            output.display(),
            input.display()
        )));
    }
    let (table, prepared) = gathered(&shards, settings)?;
    table.deliver(&prepared, output)
}

/// Like [`merge`], but writes the table to `out`.
///
/// # Errors
/// As for [`merge`].
pub fn merge_to(
    shards: &[impl AsRef<Path>],
    mut out: impl Write,
    settings: &Settings,
) -> Result<Outcome> {
    gathered(&tables_among(shards), settings)?.1.deliver_to(&mut out, "the output")
}

/// A pattern such as `part*` also matches the shards' manifests.
fn tables_among(paths: &[impl AsRef<Path>]) -> Vec<PathBuf> {
    let paths = || paths.iter().map(AsRef::as_ref);
    let is_table = |path: &&Path| {
        let table = path.to_str().and_then(|name| name.strip_suffix(".manifest.json"));
        table.is_none_or(|table| paths().all(|given| given != Path::new(table)))
    };
    paths().filter(is_table).map(Path::to_owned).collect()
}

fn gathered(shards: &[PathBuf], settings: &Settings) -> Result<(Table, Prepared)> {
    let shards = Shards::gather(shards, &|job| Ok(Table::of_stored(job)?.job()))?;
    let table = Table::of_stored(shards.job())?;
    let mut prepared = prepared(&table, settings)?;
    let doubt = || {
        if shards.has_version_1 {
            table.ensure_input_is_readable()?;
        }
        shards.doubt(&prepared.layout)
    };
    match interrupt::watching(settings.cancel.flag(), doubt)? {
        Some(warning) => settings.notes.warn(warning),
        None => prepared.shards = Some(shards),
    }
    Ok((table, prepared))
}
