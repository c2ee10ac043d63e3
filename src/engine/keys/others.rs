//! The rows of a table for other circles, which an expression such as `survivor(n-2)` reads.
//!
//! They are computed on the thread that asks, and nothing is kept. So a row depends on the job
//! alone, and shards and checkpoints need to know nothing of them.

use std::sync::Arc;

use super::asking::Asking;
use super::groups::{Group, first_difference, groups};
use super::listed::Listed;
use super::lot::ensure_feasible;
use super::{Key, Keyed};
use crate::engine::range::is_several;
use crate::engine::{
    Array, Batch, Column, Derivation, Job, Request, Schema, Spec, Value, column_of, text_of,
    with_keys,
};
use crate::{Error, ErrorKind, Result};

/// A group whose quick rows take longer than this is worth a question, in which it shares work.
const MOST_QUICK_SECONDS: f64 = 50e-6;

/// A table, before it is known which of its columns are wanted for other circles.
pub(crate) struct OtherCircles {
    spec: Box<dyn Spec>,
    /// The flags of a key: `-n`, and those that keep the value of the row that asks.
    flags: Vec<&'static str>,
    /// Two for a double check.
    requests: Vec<Request>,
}

impl OtherCircles {
    /// The schema of `job`, whose columns can be read for other circles as `requests` say.
    pub fn schema(spec: Box<dyn Spec>, job: &dyn Job, requests: Vec<Request>) -> Result<Schema> {
        let mut schema = job.schema()?;
        let is_kept = |&flag: &&str| {
            let is_range = || text_of(&*spec, flag).is_some_and(|text| is_several(&text));
            flag != "-n"
                && schema.place(&column_of(flag)).is_some()
                && (job.input_flags().contains(&flag) || is_range())
        };
        let kept = spec.keys_of_calls().iter().copied().filter(is_kept);
        let flags = ["-n"].into_iter().chain(kept).collect();
        let table = Arc::new(Self { spec, flags, requests });
        for heading in &mut schema.headings {
            heading.set_derivation(Derivation::Table(table.clone()));
        }
        Ok(schema)
    }

    /// The columns that a key has after its `n`.
    pub fn kept_columns(&self) -> impl Iterator<Item = String> {
        self.flags[1..].iter().map(|flag| column_of(flag))
    }

    /// Gets ready to give the columns of these `names`.
    pub fn lookup(&self, names: &[&str]) -> Result<Lookup> {
        let about = self.spec.about();
        if !self.spec.keys_of_calls().contains(&"-n") {
            return Err(Error::bad_input(format!(
                "`{}` has no row for each n, so a column is no function of n",
                about.name
            )));
        }
        let job = with_keys(&*self.spec, &self.flags)?.job()?;
        if let Some(advice) = job.several_rows() {
            return Err(Error::bad_input(format!(
                "a circle may have several rows in this table, so a column is no function of n; {advice}"
            )));
        }
        let own = job.schema()?;
        let keyed = Keyed::new(job, about.order, Arc::new(Listed::without_keys(&self.flags)))?;
        let field = |name: &&str| {
            let in_key = self.flags.iter().position(|flag| column_of(flag) == *name);
            in_key.map(Field::Key).or(own.place(name).map(Field::Row)).ok_or_else(|| {
                Error::bad_input(format!(
                    "`{name}` comes from the file of --input, so it cannot be computed for another n"
                ))
            })
        };
        let headings = keyed.schema()?.headings;
        let asking = |request: &Request| {
            let needed = headings.iter().map(|heading| names.contains(&heading.name())).collect();
            Asking::new(&keyed, &Request { needed, ..request.clone() })
        };
        Ok(Lookup {
            fields: names.iter().map(field).collect::<Result<_>>()?,
            askings: self.requests.iter().map(asking).collect::<Result<_>>()?,
        })
    }
}

/// A place in the key, or in the job's row.
#[derive(Clone, Copy)]
enum Field {
    Key(usize),
    Row(usize),
}

/// Some columns of a table, for any keys.
pub(crate) struct Lookup {
    fields: Vec<Field>,
    askings: Vec<Asking>,
}

impl Lookup {
    /// The columns for each of `keys`, or for those before the first that errs.
    pub fn rows(&self, keys: &[Key]) -> (Vec<Array>, Option<(usize, Error)>) {
        let mut columns = vec![Array::Words(Vec::with_capacity(keys.len())); self.fields.len()];
        let is_circle = |key: &Key| key.numbers[0].compare(&Value::Word(0)).is_gt();
        let circles = keys.iter().take_while(|key| is_circle(key)).count();
        // An error may be the fault of any key of a group, so ever fewer are asked.
        let (mut done, mut most) = (0, circles);
        while done < circles {
            let some = &keys[done..circles.min(done + most)];
            match self.agreed(some) {
                Ok(fields) => {
                    let places = (0..columns.len()).cycle();
                    places.zip(fields).for_each(|(at, field)| columns[at].push(field));
                    done += some.len();
                }
                Err(error) if some.len() == 1 || error.kind() == ErrorKind::Cancelled => {
                    let error = if error.is_for_want_of_rows() { no_row() } else { error };
                    return (columns, Some((done, error)));
                }
                Err(_) => most = some.len() / 2,
            }
        }
        (columns, (circles < keys.len()).then(|| (circles, no_row())))
    }

    /// The fields of each key, end to end, if every method gives the same.
    fn agreed(&self, keys: &[Key]) -> Result<Vec<Value>> {
        let fields = self.fields_by(&self.askings[0], keys)?;
        for second in &self.askings[1..] {
            let others = self.fields_by(second, keys)?;
            if let Some((a, b)) = fields.iter().zip(&others).find(|(a, b)| a != b) {
                return Err(Error::check_failed(format!(
                    "--double-check: the algorithms disagree, as one gives {} and the other {}",
                    a.brief(),
                    b.brief()
                )));
            }
        }
        Ok(fields)
    }

    fn fields_by(&self, asking: &Asking, keys: &[Key]) -> Result<Vec<Value>> {
        let mut fields = vec![Value::Empty; keys.len() * self.fields.len()];
        let mut fill = |member: usize, found: &Batch, row: usize| {
            for (at, field) in self.fields.iter().enumerate() {
                fields[member * self.fields.len() + at] = match *field {
                    Field::Key(place) => keys[member].numbers[place].clone(),
                    Field::Row(column) => found.columns()[column].column().at(row).into_owned(),
                };
            }
        };
        let (mut cells, mut quick_members) = (Vec::new(), Vec::new());
        for group in groups(keys, &asking.columns.axes) {
            if add_quick(asking, keys, &group, &mut cells) {
                quick_members.extend(group.members);
                continue;
            }
            let found = rows_of(asking, &group)?;
            let rows = ByKey::new(asking, &found);
            for &member in &group.members {
                fill(member, &found, rows.only_row(&keys[member])?);
            }
        }
        if let Some(quick) = asking.quick.as_ref().filter(|_| !cells.is_empty()) {
            let (found, outcome) = asking.collect(|rows| quick.write(&cells, rows));
            outcome?;
            quick_members.into_iter().enumerate().for_each(|(row, key)| fill(key, &found, row));
        }
        Ok(fields)
    }
}

/// Adds one cell for each member of `group`, if that is the quicker way.
fn add_quick(asking: &Asking, keys: &[Key], group: &Group, cells: &mut Vec<[u64; 3]>) -> bool {
    let Some(quick) = &asking.quick else { return false };
    let (before, mut seconds) = (cells.len(), 0.0);
    let is_quick = group.members.iter().enumerate().all(|(at, &member)| {
        seconds += quick.add(&keys[member].numbers, cells).unwrap_or(f64::INFINITY);
        seconds <= MOST_QUICK_SECONDS && cells.len() == before + at + 1
    });
    if !is_quick {
        cells.truncate(before);
    }
    is_quick
}

fn rows_of(asking: &Asking, group: &Group) -> Result<Batch> {
    let question = asking.question(group, 1)?.ok_or_else(no_row)?;
    ensure_feasible(&question.estimate())?;
    let (found, outcome) = asking.collect(|rows| question.as_part(None)?.finish(rows));
    outcome.map(|()| found)
}

fn no_row() -> Error {
    Error::bad_input(
        "the table has no row for that n; guard the call, as in 'n<3 || ...' or 'if(n<3,0,...)'",
    )
}

/// The rows of a group, sorted by its axes.
struct ByKey<'a> {
    /// The place of each axis in a key, and its column.
    axes: Vec<(usize, Column<'a>)>,
    order: Vec<usize>,
}

impl<'a> ByKey<'a> {
    fn new(asking: &Asking, found: &'a Batch) -> Self {
        let places = asking.columns.axes.iter().zip(&asking.columns.of_axes);
        let axis = |(&at, &of): (&usize, &usize)| Some((at, found.columns().get(of)?.column()));
        let (axes, mut order) =
            (Vec::from_iter(places.filter_map(axis)), Vec::from_iter(0..found.len()));
        order.sort_by(|&a, &b| {
            first_difference(axes.iter().map(|(_, all)| all.at(a).compare(&all.at(b))))
        });
        Self { axes, order }
    }

    fn only_row(&self, key: &Key) -> Result<usize> {
        let compare = |&row: &usize| {
            let each = self.axes.iter().map(|&(at, all)| all.at(row).compare(&key.numbers[at]));
            first_difference(each)
        };
        let later = &self.order[self.order.partition_point(|row| compare(row).is_lt())..];
        match later.iter().take(2).take_while(|row| compare(row).is_eq()).count() {
            0 => Err(no_row()),
            1 => Ok(later[0]),
            _ => Err(Error::bad_input(
                "the table has several rows for that n, so a column is no function of n",
            )),
        }
    }
}
