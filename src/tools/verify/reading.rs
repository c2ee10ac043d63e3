//! Holding rows of a file to one job.

use rayon::prelude::*;

use super::interpretation::Interpretation;
use crate::engine::input::fields::{compare, positive, whole};
use crate::engine::input::is_read_once;
use crate::engine::range::is_several;
use crate::engine::{
    Answers, Array, Batch, Choice, Chosen, Flag, FoundRow, RowCheck, Settings, Spec, Value,
    Workers, column_of, list_files, read_list_files, text_of,
};
use crate::{Error, Result};

pub(super) const PIPE_IS_GONE: &str = "its job read a pipe, without which these rows cannot be computed again; save that data to a file, and give --job the command that reads the file";

/// A row of the file, with the fields in the order of [`Interpretation::columns`].
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Record {
    pub line: u64,
    pub fields: Vec<String>,
}

/// The first wrong line.
pub(super) type Finding = std::result::Result<(), (u64, Error)>;

/// A job that may have made the rows, less what their columns give.
pub(super) struct Reading {
    pub spec: Box<dyn Spec>,
    way: Result<Way>,
    second: Choice,
}

enum Way {
    /// With the places of the key's number and of each fact.
    Recomputed(Answers, Vec<usize>),
    Own(RowCheck),
}

impl Reading {
    /// `first` is the method that made the rows.
    pub fn new(
        spec: Box<dyn Spec>,
        first: Choice,
        header: &Interpretation,
        settings: &Settings,
    ) -> Self {
        Self { way: Self::way(spec.cloned(), header, settings), spec, second: first.second() }
    }

    fn way(mut spec: Box<dyn Spec>, header: &Interpretation, settings: &Settings) -> Result<Way> {
        if list_files(&mut *spec).iter().any(|file| is_read_once(file)) {
            return Err(Error::bad_input(PIPE_IS_GONE));
        }
        read_list_files(&mut *spec, &settings.notes)?;
        let varies = |flag: &&&str| text_of(&*spec, flag).is_some_and(|text| is_several(&text));
        if let Some(flag) = spec.about().keys.iter().find(varies) {
            return Err(left_out(&format!("the column {}", column_of(flag))));
        }
        if let Some(check) = spec.row_check(&header.shape) {
            return check.map(Way::Own);
        }
        let flags = Vec::from_iter(header.keys.iter().map(|(flag, _)| flag.name));
        let answers = Answers::new(&*spec, &flags)?;
        let schema = answers.schema()?;
        let key = schema.headings.len() - 1;
        let facts = header.columns[header.facts_from..].iter();
        let facts = facts.map(|name| schema.place(name).unwrap_or(key - 1));
        Ok(Way::Recomputed(answers, [key].into_iter().chain(facts).collect()))
    }

    /// How the rows are checked, unless they are computed again.
    pub fn own_method(&self) -> Option<&'static str> {
        if let Ok(Way::Own(check)) = &self.way { Some(check.method) } else { None }
    }

    /// `batch` is not empty.
    pub fn check(&self, header: &Interpretation, batch: &[Record], settings: &Settings) -> Finding {
        match &self.way {
            Ok(Way::Recomputed(answers, places)) => {
                recompute((answers, self.second), places, header, batch, settings)
            }
            Ok(Way::Own(own)) => check_each((own, self.second), header, batch, settings),
            Err(error) => Err((batch[0].line, error.clone())),
        }
    }
}

fn left_out(column: &str) -> Error {
    Error::bad_input(format!(
        "the row does not say which of the job's cases is its own, as {column} is left out; verify the whole job, without --sample"
    ))
}

fn key(header: &Interpretation, &(flag, at): &(Flag, usize), record: &Record) -> Result<Value> {
    let (column, field) = (&header.columns[at], &record.fields[at]);
    match flag.is_signed {
        true => whole(column, field).map(Value::from),
        false => positive(column, field).map(Value::from),
    }
}

fn check_each(
    (own, second): (&RowCheck, Choice),
    header: &Interpretation,
    batch: &[Record],
    settings: &Settings,
) -> Finding {
    let workers = Workers::new(&settings.machine).map_err(|error| (batch[0].line, error))?;
    let settings = &settings.clone().threads(1);
    let others = Vec::from_iter(header.keys.iter().filter(|key| key.1 >= header.shape.needs.len()));
    let check = |record: &Record| {
        let numbers = others.iter().map(|&other| Ok(key(header, other, record)?.to_integer()));
        let numbers = numbers.collect::<Result<Vec<_>>>()?;
        let keys = others.iter().zip(&numbers);
        let keys = keys.map(|((flag, _), it)| Chosen { flag: flag.name, numbers: it.as_slice() });
        let keys = &Vec::from_iter(keys);
        (own.check)(&FoundRow {
            columns: &header.columns,
            fields: &record.fields,
            keys,
            second,
            settings,
        })
    };
    let fault = |record: &Record| check(record).err().map(|error| (record.line, error));
    workers.pool.install(|| batch.par_iter().find_map_first(fault)).map_or(Ok(()), Err)
}

fn recompute(
    (answers, second): (&Answers, Choice),
    places: &[usize],
    header: &Interpretation,
    batch: &[Record],
    settings: &Settings,
) -> Finding {
    let mut keys = vec![Vec::new(); header.keys.len()];
    // The rows before one whose key cannot be read are checked first.
    let unreadable = batch.iter().try_for_each(|record| {
        let mut columns = header.keys.iter().zip(&mut keys);
        let read = columns.try_for_each(|(it, all)| key(header, it, record).map(|it| all.push(it)));
        read.map_err(|error| (record.line, error))
    });
    let len = keys.iter().map(Vec::len).min().unwrap_or(0);
    if len == 0 {
        return unreadable;
    }
    keys.iter_mut().for_each(|all| all.truncate(len));
    let keys = Batch::of(keys.into_iter().map(Array::from_values).collect());
    let right = answers.of(keys, places, second, settings);
    let mut right = right.map_err(|error| (batch[0].line, error))?.rows().peekable();
    for (record, place) in batch[..len].iter().zip(1..) {
        let is_own = |row: &Vec<Value>| row[0] == Value::Word(place);
        let mut check = || {
            let row = right.next_if(|row| row.as_ref().map_or(true, is_own));
            let row = row.ok_or_else(|| Error::check_failed("no table has such a row"))??;
            if right.peek().is_some_and(|next| next.as_ref().is_ok_and(is_own)) {
                return Err(left_out("a column"));
            }
            let found = header.columns.iter().zip(&record.fields).skip(header.facts_from);
            (found.zip(&row[1..]))
                .try_for_each(|((column, found), right)| compare(column, found, &right.to_string()))
        };
        check().map_err(|error| (record.line, error))?;
    }
    unreadable
}
