//! The last column of a table as terms, with formulas tested by `--assert` on that table.

use num_bigint::{BigInt, BigUint};

use super::clock::Clock;
use super::kinds::{Fit, Subject, Terms};
use super::{FEWEST_TERMS, REACH, Sequence, Source, Values};
use crate::engine::range::{Numbers, is_several, parse_word, unambiguous};
use crate::engine::{Flags, Kind, Table, Value, column_of, text_of};
use crate::text::excerpt;
use crate::{Error, ErrorKind, Result};

/// The column that says whether `--where` would keep a row.
const LISTED: &str = "is_listed_by_where";

/// Where a table fails on its smallest circles, `-n 1..` is begun later, up to here.
const LATEST_START: u64 = 16;

/// Far terms are tried from 3 * 7^k for each of these k, which is from 50,000 up to 10^102.
const FAR_POWERS: [u32; 7] = [5, 6, 7, 10, 14, 20, 120];

/// Orders and primitive roots need factors, which are quickly found up to this power.
const LAST_FACTORED_POWER: u32 = 14;

/// How many terms are tried at each far place, if they are estimated to take at most so long.
const FAR_TERMS: usize = 24;
const FAR_SECONDS: f64 = 0.05;

/// `table`, with `-n 1..` if it needs `-n` and has none.
pub(super) fn with_sizes(table: &Table) -> Result<Table> {
    let is_given = |flag| text_of(table.spec(), flag).is_some();
    match needs_sizes(table) && !is_given("-n") && !is_given("--input") {
        true => at(table, "1.."),
        false => Ok(table.clone()),
    }
}

/// Whether `-n` asks for circles, rather than bounding a search for some.
fn needs_sizes(table: &Table) -> bool {
    table.clone().fields().iter().any(|(flag, _)| flag.name == "-n" && flag.is_required)
}

fn at(table: &Table, sizes: &str) -> Result<Table> {
    let mut table = table.clone();
    if let Some(field) = table.field("-n") {
        field.clear();
        field.read(sizes)?;
    }
    Ok(table)
}

fn take_limit(table: &mut Table) -> Result<Option<usize>> {
    let limit = table.options.limit.take().map(|limit| parse_word("--limit", limit.text()));
    Ok(limit.transpose()?.map(|limit| limit as usize))
}

/// A table whose last column is a function of n, or that lists the n which meet its `--where`.
pub(super) struct TableColumn {
    /// It has the columns `n` and the term, and no limit.
    table: Table,
    subject: Subject,
    /// The number of rows that can be used, if the table's `--limit` or an error ends them.
    end: Option<usize>,
}

impl TableColumn {
    /// `None` if a formula could not be asserted on the table, so that its terms are only a list.
    pub fn of(given: &Table) -> Result<Option<Self>> {
        let options = &given.options;
        if !needs_sizes(given)
            || options.has_summary()
            || options.records.is_some()
            || text_of(given.spec(), "--input").is_some()
            || given.pipe().is_some()
        {
            return Ok(None);
        }
        let (mut table, name) = (given.clone(), last_column(given)?);
        let end = take_limit(&mut table)?;
        if name != "n" {
            let table = table.columns(format!("n,{name}"));
            let has_calls = table.clone().assert(format!("{name} == {name}(n)")).headings().is_ok();
            return Ok(has_calls.then_some(Self { table, subject: Subject::Column(name), end }));
        }
        let Some(condition) = table.options.filter.take() else { return Ok(None) };
        table.options.add.push(format!("{LISTED}=if({condition},1,0)"));
        // Both speak of the listed rows, and this table has the others too.
        table.options.assert = None;
        let subject = Subject::Listed(Vec::from_iter(condition.split_whitespace()).join(" "));
        Ok(Some(Self { table: table.columns(format!("n,{LISTED}")), subject, end: None }))
    }

    fn first_rows(&self, count: usize) -> Table {
        self.table.clone().limit(self.end.map_or(count, |end| end.min(count)) as u64)
    }

    fn gather(&mut self, count: usize, clock: &Clock) -> Result<Values> {
        let (values, failure) = read(&self.first_rows(count), true, clock)?;
        if let Some(error) = failure {
            tolerate(error, &values, clock)?;
            self.end = Some(values.len());
        }
        Ok(values)
    }

    /// Goes on without the smallest circles, if those are what the table refuses.
    fn gather_later(&mut self, count: usize, clock: &Clock) -> Option<Values> {
        (2..=LATEST_START).find_map(|first| {
            self.table = at(&self.table, &format!("{first}..")).ok()?;
            let values = self.gather(count, clock).ok()?;
            let note =
                format!("the table has no term for some n below {first}; using -n {first}..");
            clock.settings().notes.warn(note);
            Some(values)
        })
    }

    fn sizes(&self) -> String {
        text_of(self.table.spec(), "-n").unwrap_or_default()
    }
}

impl Source for TableColumn {
    fn terms(&mut self, count: usize, clock: &Clock) -> Result<Terms> {
        let values = match self.gather(count, clock) {
            Err(error) if error.kind() == ErrorKind::BadInput && self.sizes() == "1.." => {
                self.gather_later(count, clock).ok_or(error)
            }
            outcome => outcome,
        };
        Ok(Terms { subject: self.subject.clone(), values: values? })
    }

    fn agreeing(&self, fit: &Fit, count: usize, clock: &Clock) -> Result<Option<Values>> {
        let outcome = read(&self.first_rows(count).assert(&fit.formula), true, clock);
        clock.ensure_wanted()?;
        Ok(match outcome {
            Ok((values, None)) => Some(values),
            // The table can go no further, which says nothing against the formula.
            Ok((values, Some(error))) if error.kind() == ErrorKind::Unfinished => Some(values),
            _ => None,
        })
    }

    fn agreeing_far(&self, fit: &Fit, last: u64, clock: &Clock) -> Result<Option<usize>> {
        let Ok(sizes) = Numbers::parse("-n", &self.sizes()) else { return Ok(Some(0)) };
        let (mut agreeing, mut last) = (0, BigUint::from(last));
        // A survivor is linear in n over long stretches, and terms that begin late may all lie in one.
        let needed = sizes.first().map(|first| first * REACH).filter(|needed| *needed > last);
        let needs_factors = matches!(fit.kind, "order" | "members");
        let powers = FAR_POWERS.into_iter().filter(|&k| !needs_factors || k <= LAST_FACTORED_POWER);
        let optional = powers.map(|power| (BigUint::from(7u8).pow(power) * 3u8, false));
        for (place, is_needed) in needed.map(|place| (place, true)).into_iter().chain(optional) {
            let far = sizes_near(&sizes.at_least(&(&last + 1u8)), &place);
            let Some(greatest) = far.last() else { break };
            last = greatest.clone();
            let list = Vec::from_iter(far.iter().map(BigUint::to_string)).join(",");
            let table = at(&self.table, &unambiguous(&list))?.assert(&fit.formula);
            let (clock, mut is_whole) = (clock.share(if is_needed { 0.9 } else { 0.1 }), false);
            let outcome = clock.run(|settings| {
                let is_cheap = |time| time <= FAR_SECONDS;
                if is_needed || table.estimate(settings)?.seconds.is_some_and(is_cheap) {
                    for batch in table.batches(settings)? {
                        agreeing += batch?.len();
                    }
                    is_whole = true;
                }
                Ok(())
            });
            clock.ensure_wanted()?;
            // Any other error says that the table does not reach so far.
            let has_failed = outcome.is_err_and(|error| error.kind() == ErrorKind::CheckFailed);
            if has_failed || (is_needed && !is_whole) {
                return Ok(None);
            } else if !is_whole {
                break;
            }
        }
        Ok(Some(agreeing))
    }
}

/// A few of `sizes` from `place` on, or the last few if they end sooner.
fn sizes_near(sizes: &Numbers, place: &BigUint) -> Vec<BigUint> {
    let before_last = sizes.len().map(|count| count.max(FAR_TERMS.into()) - FAR_TERMS);
    let latest = before_last.and_then(|index| sizes.nth(&index));
    let from = latest.as_ref().map_or(place, |latest| latest.min(place));
    Vec::from_iter(sizes.at_least(from).iter().take(FAR_TERMS))
}

/// The first `count` terms of the last column, against `n` or the key that stands for it, if the
/// table shows that beside them.
pub(super) fn as_sequence(table: &Table, count: usize, clock: &Clock) -> Result<Sequence> {
    let (name, mut table) = (last_column(table)?, table.clone());
    // The n that `sizes` finds are its answers, and soon too large to number terms.
    let index = index_column(&table);
    let has_n = name != index
        && (table.about().name != "sizes" || table.options.has_summary())
        && table.options.records.is_none()
        && table.headings()?.iter().any(|heading| heading.name() == index);
    let limit = take_limit(&mut table)?.map_or(count, |limit| limit.min(count)) as u64;
    let table =
        table.limit(limit).columns(if has_n { format!("{index},{name}") } else { name.clone() });
    let (values, failure) = read(&table, has_n, clock)?;
    failure.map_or(Ok(()), |error| tolerate(error, &values, clock))?;
    if clock.has_run_out() {
        let note = format!("only {} terms came in time; a larger budget gives more", values.len());
        clock.settings().notes.tell(note);
    }
    let place = match index.as_str() {
        _ if !has_n => "in row n".to_owned(),
        "n" => "for n".to_owned(),
        key => format!("for {key} n"),
    };
    clock.settings().notes.tell(format_args!("a(n) is the value of the column `{name}` {place}"));
    Ok(Sequence::new(values))
}

/// In a table with no `-n`, it is the one key that has several numbers.
fn index_column(table: &Table) -> String {
    let has_sizes = table.clone().field("-n").is_some();
    let varies = |key: &&&str| text_of(table.spec(), key).is_some_and(|text| is_several(&text));
    match Vec::from_iter(table.about().keys.iter().filter(varies))[..] {
        [key] if !has_sizes => column_of(key),
        _ => "n".to_owned(),
    }
}

fn last_column(table: &Table) -> Result<String> {
    let last = table.headings()?.pop().expect("a table has a column");
    match last.kind() {
        Kind::Number | Kind::Fraction => Ok(last.name().to_owned()),
        _ => Err(Error::bad_input(format!(
            "the last column, `{}`, does not hold one integer a row; put one that does last in --columns",
            last.name()
        ))),
    }
}

/// The terms before `error` are used if there are enough, unless it is a check that failed.
fn tolerate(error: Error, values: &Values, clock: &Clock) -> Result<()> {
    if values.len() < FEWEST_TERMS || error.kind() == ErrorKind::CheckFailed {
        return Err(error);
    }
    clock.settings().notes.warn(format_args!("only {} terms are used: {error}", values.len()));
    Ok(())
}

/// The terms that come in time, and the table's error if one ends them. It fails on a row that is
/// no term. Unless the table `has_n` as its first column, its rows count from 1.
fn read(table: &Table, has_n: bool, clock: &Clock) -> Result<(Values, Option<Error>)> {
    let (mut values, mut misfit) = (Values::new(), None);
    let outcome = clock.run(|settings| {
        let batches = table.batches(settings)?;
        let heading = batches.headings()[usize::from(has_n)].clone();
        for row in batches.rows() {
            let row = row?;
            let n = if has_n { row[0].clone() } else { Value::Word(values.len() as u64 + 1) };
            let field = &row[usize::from(has_n)];
            if *field == Value::Undecided {
                return Err(Error::unfinished(format!("at n = {n}, {}", heading.undecided())));
            }
            match term(&n, field, heading.name(), values.last().map(|(n, _)| *n)) {
                Ok(term) => values.push(term),
                Err(problem) => {
                    misfit = Some(Error::bad_input(problem));
                    break;
                }
            }
        }
        Ok(())
    });
    clock.ensure_wanted()?;
    misfit.map_or(Ok((values, outcome.err())), Err)
}

/// A row as a term, or why it is none.
fn term(
    n: &Value,
    field: &Value,
    name: &str,
    before: Option<u64>,
) -> std::result::Result<(u64, BigInt), String> {
    let &Value::Word(n) = n else {
        return Err("formulas are fitted to n below 2^64; give -n a smaller start".to_owned());
    };
    if before == Some(n) {
        return Err(format!(
            "the table has several rows for n = {n}, and a formula needs one; give each other flag one value, or pipe `--format list` into `guess -` to take the rows as one sequence"
        ));
    } else if before > Some(n) {
        return Err(format!("n falls back to {n}; sort the rows by n"));
    }
    match field {
        Value::Fraction(exact) if exact.is_integer() => Ok((n, exact.to_integer())),
        Value::Empty => Err(format!(
            "`{name}` is empty at n = {n}; leave such rows out, with -n or --where '!isempty({name})'"
        )),
        _ => field.to_integer().map(|term| (n, term)).ok_or_else(|| {
            format!(
                "`{name}` is {} at n = {n}, and formulas are found only for integers; make a column of them with --add",
                excerpt(&field.to_string())
            )
        }),
    }
}
