//! The table of certificates: one checked step for each `n` and seat.

use serde::{Deserialize, Serialize};

use super::grid::{RowFactor, Within, first_of_single_rows};
use crate::engine::range::{Numbers, RangeSpec, Words};
use crate::engine::{
    Algorithm, Choice, Estimate, Heading, Progress, Question, Request, Rows, Schema,
};
use crate::limits::ensure_time;
use crate::math::certificate::{Certificates, bytes, naive_step_seconds, step_seconds};
use crate::{Error, Result};

pub(crate) const ALGORITHMS: &[Algorithm] = &[
    Algorithm {
        name: "naive",
        cost: "O(n^2) a row",
        about: "tries the multiples of L/P in turn, and counts the circle out to check",
    },
    Algorithm {
        name: "crt",
        cost: "O(n^1.5 log n) a row",
        about: "solves the two congruences, and checks by the recurrence on a remainder tree",
    },
];

const TASK_SECONDS: f64 = 0.01;

/// Costs are sampled at this many sizes. Shard bounds, and so stored files, depend on it.
const BANDS: u64 = 1024;

/// This many sizes are searched for a seat before the job starts.
const SIZES_PROBED: usize = 1 << 16;

pub(crate) fn schema(sizes: &Numbers, seats: &RangeSpec) -> Result<Schema> {
    seated_sizes(sizes, seats)?;
    Ok(Schema {
        headings: ["n", "seat", "p"].map(Heading::number).to_vec(),
        consecutive_from: first_of_single_rows(sizes, &[&Within(seats)]),
    })
}

/// `sizes`, from the first that holds one of the seats.
fn seated_sizes(sizes: &Numbers, seats: &RangeSpec) -> Result<Words> {
    let mut words = sizes.words();
    if words.is_empty() {
        refuse_past_words()?;
    }
    if !seats.uses_n() {
        let least = seats.words_within(u64::MAX)?.first();
        words = least.map_or_else(|| words.at_most(0), |seat| words.at_least(seat));
    }
    let never_has_a_seat =
        |least| Within(seats).has_one_throughout(&least, sizes.last().as_ref()) == Some(false);
    if sizes.first().is_some_and(never_has_a_seat) {
        return Err(no_such_seat());
    }
    for (probed, n) in words.iter().enumerate() {
        if probed == SIZES_PROBED || !seats.words_within(n)?.is_empty() {
            return Ok(words.at_least(n));
        }
    }
    if !sizes.fits_words() {
        refuse_past_words()?;
    }
    Err(no_such_seat())
}

fn no_such_seat() -> Error {
    Error::bad_input("--seat: no circle of -n has such a seat; a seat is in 1..n")
}

/// The error for a size that no word holds.
fn refuse_past_words() -> Result<()> {
    ensure_time(step_seconds(u64::MAX as f64), "checking the certificate")
}

/// A place in the table: the rows before it have a smaller `n`, or this `n` and a smaller seat.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Cell {
    n: u64,
    seat: u64,
}

const END: Cell = Cell { n: u64::MAX, seat: u64::MAX };

/// Neighbouring sizes, all taken to cost what the middle one does.
struct Band {
    first_index: u64,
    sizes: u64,
    middle: f64,
    rows: f64,
}

impl Band {
    fn cost(&self) -> f64 {
        self.rows * step_seconds(self.middle)
    }
}

pub(crate) struct CertificateTable {
    sizes: Words,
    seats: RangeSpec,
    is_open: bool,
    /// Whether `-n` goes on past `sizes`.
    passes_words: bool,
    is_naive: bool,
    threads: usize,
    bands: Vec<Band>,
    start: Cell,
    end: Cell,
}

pub(crate) struct State {
    planned: Cell,
    absorbed: Cell,
}

pub(crate) struct Task {
    circles: Vec<(u64, Words)>,
    end: Cell,
}

impl CertificateTable {
    pub fn new(sizes: &Numbers, seats: RangeSpec, request: &Request) -> Result<Self> {
        let passes_words = !sizes.fits_words();
        let (is_open, sizes) = (sizes.is_open(), seated_sizes(sizes, &seats)?);
        let width = sizes.len().div_ceil(BANDS);
        let band = |first_index: u64| {
            let count = width.min(sizes.len() - first_index);
            let middle = sizes.nth(first_index + count / 2).unwrap_or(1);
            let rows =
                seats.words_within(middle).map_or(1, |seats| seats.len()) as f64 * count as f64;
            Band { first_index, sizes: count, middle: middle as f64, rows }
        };
        let bands = (0..sizes.len().div_ceil(width)).map(|at| band(at * width)).collect();
        let mut table = Self {
            start: Cell { n: sizes.first().unwrap_or(1), seat: 1 },
            end: END,
            is_naive: matches!(request.algorithm, Choice::Second | Choice::Named("naive")),
            threads: request.threads,
            sizes,
            seats,
            is_open,
            passes_words,
            bands,
        };
        if let Some(shard) = request.shard {
            if is_open {
                return Err(Error::bad_input("--shard: a job with no end cannot be split; end -n"));
            }
            let total = table.cost_before(END);
            let bound = |index: u64| match index {
                0 => table.start,
                _ if index == shard.count => END,
                _ => table.cell_at(total * index as f64 / shard.count as f64),
            };
            (table.start, table.end) = (bound(shard.index), bound(shard.index + 1));
        }
        Ok(table)
    }

    fn row_seconds(&self, n: f64) -> f64 {
        if self.is_naive { naive_step_seconds(n) } else { step_seconds(n) }
    }

    fn cost_before(&self, cell: Cell) -> f64 {
        let share = |seats: Words| seats.count_below(cell.seat) as f64 / seats.len().max(1) as f64;
        let is_a_size = self.sizes.contains(cell.n);
        let within =
            if is_a_size { self.seats.words_within(cell.n).map_or(0.0, share) } else { 0.0 };
        let index = self.sizes.count_below(cell.n) as f64 + within;
        let passed =
            |band: &Band| ((index - band.first_index as f64) / band.sizes as f64).clamp(0.0, 1.0);
        self.bands.iter().map(|band| band.cost() * passed(band)).sum()
    }

    /// The inverse of [`Self::cost_before`].
    fn cell_at(&self, mut cost: f64) -> Cell {
        for band in &self.bands {
            if cost < band.cost() {
                let offset = cost / band.cost() * band.sizes as f64;
                let Some(n) = self.sizes.nth(band.first_index.saturating_add(offset as u64)) else {
                    break;
                };
                let seats = self.seats.words_within(n).ok();
                let seat =
                    seats.and_then(|seats| seats.nth((offset.fract() * seats.len() as f64) as u64));
                return Cell { n, seat: seat.unwrap_or(1) };
            }
            cost -= band.cost();
        }
        END
    }

    /// Takes from `cell` the seats of one circle that fit in `seconds`, but at least one.
    fn take_seats(&self, cell: &mut Cell, seconds: f64) -> Result<Words> {
        let mut seats = self.seats.words_within(cell.n)?.at_least(cell.seat);
        let affordable = (seconds / self.row_seconds(cell.n as f64)).max(1.0) as u64;
        let next_size =
            || self.sizes.next_from(cell.n.checked_add(1)?).map(|n| Cell { n, seat: 1 });
        let rest = seats.nth(affordable).map(|seat| Cell { seat, ..*cell });
        let next = rest.or_else(next_size).unwrap_or(END).min(self.end);
        if next.n == cell.n {
            seats = seats.at_most(next.seat - 1);
        }
        *cell = next;
        Ok(seats)
    }
}

impl Question for CertificateTable {
    type Saved = Cell;
    type State = State;
    type Task = Task;
    type Outcome = Cell;

    fn estimate(&self) -> Estimate {
        let share = (self.cost_before(self.end) - self.cost_before(self.start))
            / self.cost_before(END).max(f64::MIN_POSITIVE);
        let total = |of: &dyn Fn(&Band) -> f64| {
            (!self.is_open).then(|| share * self.bands.iter().map(of).sum::<f64>())
        };
        let seconds = total(&|band| band.rows * self.row_seconds(band.middle));
        // A job too long to finish is run for its first rows. Each circle is checked in its turn.
        let can_finish = seconds.is_some_and(|seconds| ensure_time(seconds, "").is_ok());
        let largest = if can_finish { self.sizes.last() } else { self.sizes.first() };
        Estimate {
            method: if self.is_naive { "naive" } else { "crt" }.to_owned(),
            rows: total(&|band| band.rows),
            seconds,
            first_row_seconds: self.row_seconds(self.sizes.first().unwrap_or(1) as f64),
            bytes: bytes(largest.unwrap_or(1) as f64) * self.threads as f64,
        }
    }

    fn open(&self, saved: Option<Cell>) -> Result<State> {
        let next = saved.unwrap_or(self.start);
        Ok(State { planned: next, absorbed: next })
    }

    fn save(&self, state: &State) -> Cell {
        state.absorbed
    }

    fn plan(&self, state: &mut State) -> Result<Option<Task>> {
        let (mut circles, mut seconds) = (Vec::new(), TASK_SECONDS);
        while state.planned < self.end && seconds > 0.0 {
            let n = state.planned.n;
            match self.take_seats(&mut state.planned, seconds) {
                Ok(seats) => {
                    seconds -= self.row_seconds(n as f64) * seats.len().max(1) as f64;
                    circles.push((n, seats));
                }
                Err(error) if circles.is_empty() => return Err(error),
                // The rows before a faulty `--seat` go out first; the next plan meets it again.
                Err(_) => break,
            }
        }
        if circles.is_empty() && self.passes_words && self.end == END {
            refuse_past_words()?;
        }
        Ok((!circles.is_empty()).then_some(Task { circles, end: state.planned }))
    }

    fn run(&self, task: Task, rows: &mut Rows) -> Result<Cell> {
        for (n, seats) in task.circles.into_iter().filter(|(_, seats)| !seats.is_empty()) {
            let circle = if self.is_naive { Certificates::naive(n) } else { Certificates::new(n) }?;
            for seat in seats.iter() {
                let step = if self.is_naive { circle.naive_step(seat) } else { circle.step(seat) }?;
                rows.push(&[n.into(), seat.into(), step.into()]);
            }
        }
        Ok(task.end)
    }

    fn absorb(&self, state: &mut State, end: Cell, _: &mut Rows) -> Result<Option<Task>> {
        state.absorbed = end;
        Ok(None)
    }

    fn progress(&self, state: &State) -> Progress {
        if self.is_open {
            let done = self.sizes.count_below(state.absorbed.n) as f64;
            return Progress { done, total: None, unit: "circles" };
        }
        let rows: f64 = self.bands.iter().map(|band| band.rows).sum();
        let rows_for_each_second = rows / self.cost_before(END).max(f64::MIN_POSITIVE);
        let up_to =
            |cell| (self.cost_before(cell) - self.cost_before(self.start)) * rows_for_each_second;
        Progress { done: up_to(state.absorbed), total: Some(up_to(self.end)), unit: "certificates" }
    }
}
