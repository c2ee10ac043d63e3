//! The sets of seats that no step leaves, or how many there are.

mod check;
pub(super) mod spec;
pub(crate) mod witness;

use serde::{Deserialize, Serialize};

use crate::engine::range::Numbers;
use crate::engine::{
    Estimate, Heading, Kind, Methods, Progress, Question, Request, Rows, Schema, Shard, Value,
    methods,
};
use crate::math::groups::{Census, CensusMethod, CensusProgress};
use crate::{Error, Result};

methods! {
    pub(crate) const ALGORITHMS;
    const METHODS: Methods<CensusMethod> = for "a list of every set";

    "naive" => CensusMethod::Naive, cost "O(n^2 lcm(1..n)) a circle",
        about "simulates each step, until every set has been seen or the steps repeat";
    "backtrack" => CensusMethod::Backtrack, cost "2^n searches a circle",
        about "searches the residues of the step, for each set in turn";
    "cover" => CensusMethod::Cover, cost "about 2^n a circle",
        about "crosses sets off in bulk, up to symmetry, and searches for those left";
}

pub(crate) fn schema(counts: bool) -> Schema {
    let headings = match counts {
        true => vec![Heading::key("n"), Heading::number("impossible"), Heading::number("possible")],
        false => vec![Heading::key("n"), Heading::new("keep", Kind::List)],
    };
    Schema { headings }
}

pub(crate) struct ImpossibleTable {
    /// The circles that the method takes, in order.
    circles: Vec<(u64, Census)>,
    /// For a job with no end, or with a limit, what stops it after those.
    beyond: Option<Error>,
    method: &'static str,
    counts: bool,
    threads: usize,
    /// A shard writes no rows: it holds its sets for `merge`.
    shard: Option<Shard>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Saved {
    /// How many circles have their rows written.
    circles_done: usize,
    tally: Option<CensusProgress>,
    /// For each circle, the sets that shards have found.
    held: Vec<Vec<u64>>,
    is_shard: bool,
}

pub(crate) struct State {
    saved: Saved,
    /// The circle and the unit to plan next.
    planned: (usize, u64),
}

impl ImpossibleTable {
    pub fn new(sizes: &Numbers, counts: bool, request: &Request) -> Result<Self> {
        // Saved units and shards do not name their method, so these two are a stored format.
        let (fastest, check) = (CensusMethod::Cover, CensusMethod::Backtrack);
        let method = METHODS.choose_plainly(request.algorithm, fastest, check)?;
        let is_whole = sizes.is_open() || method == CensusMethod::Naive;
        if request.shard.is_some() && is_whole {
            return Err(Error::bad_input(
                "--shard: a job with no end, or with --algorithm naive, cannot be split; give -n an end, and use cover or backtrack",
            ));
        }
        let Shard { index, count } = request.shard.unwrap_or(Shard { index: 0, count: 1 });
        let (mut circles, mut beyond) = (Vec::new(), None);
        for n in sizes.iter().map(|n| u64::try_from(n).unwrap_or(u64::MAX)) {
            match Census::new(n, method, request.level) {
                Ok(census) => circles.push((n, census.share(index, count))),
                Err(error) if circles.is_empty() || !(sizes.is_open() || request.may_end_early) => {
                    return Err(error.about("-n"));
                }
                Err(error) => {
                    beyond = Some(error.about("-n"));
                    break;
                }
            }
        }
        Ok(Self {
            circles,
            beyond,
            method: METHODS.name(method).unwrap_or_default(),
            counts,
            threads: request.threads,
            shard: request.shard,
        })
    }
}

impl Question for ImpossibleTable {
    type Saved = Saved;
    type State = State;
    type Task = (usize, u64);
    type Outcome = (usize, u64, Vec<u64>);

    fn estimate(&self) -> Estimate {
        let has_end = self.beyond.is_none();
        let shares = self.shard.map_or(1.0, |shard| shard.count as f64);
        let seconds = |(_, census): &(u64, Census)| census.seconds() / shares;
        Estimate {
            method: self.method.to_owned(),
            rows: (has_end && self.counts).then_some(self.circles.len() as f64),
            seconds: has_end.then(|| self.circles.iter().map(seconds).sum()),
            first_row_seconds: self.circles.first().map_or(0.0, seconds),
            // A small circle takes about a bit for each set of seats.
            bytes: self.circles.last().map_or(0.0, |&(n, _)| (n as f64).exp2() / 8.0).min(1e7)
                * self.threads as f64,
            is_median: false,
        }
    }

    fn open(&self, saved: Option<Saved>) -> Result<State> {
        let mut saved = saved.unwrap_or_default();
        if saved.is_shard && self.shard.is_none() {
            saved.circles_done = 0;
        }
        saved.is_shard = self.shard.is_some();
        let planned = (saved.circles_done, saved.tally.as_ref().map_or(0, |tally| tally.unit));
        Ok(State { saved, planned })
    }

    fn save(&self, state: &State) -> Saved {
        state.saved.clone()
    }

    fn plan(&self, state: &mut State) -> Result<Option<(usize, u64)>> {
        // A circle whose sets have all been seen ends before its units do.
        let (circle, unit) = state.planned.max((state.saved.circles_done, 0));
        let Some((_, census)) = self.circles.get(circle) else {
            let is_due = state.saved.circles_done == self.circles.len();
            return self.beyond.clone().filter(|_| is_due).map_or(Ok(None), Err);
        };
        let is_found = circle < state.saved.held.len();
        let unit = if is_found { census.units() } else { census.next_unit(unit) };
        let is_last = census.next_unit(unit + 1) == census.units();
        state.planned = if is_last { (circle + 1, 0) } else { (circle, unit + 1) };
        Ok(Some((circle, unit)))
    }

    fn run(&self, (circle, unit): (usize, u64), _: &mut Rows) -> Result<Self::Outcome> {
        let census = self.circles[circle].1;
        Ok((circle, unit, if unit < census.units() { census.run(unit)? } else { Vec::new() }))
    }

    fn absorb(
        &self,
        State { saved, .. }: &mut State,
        (circle, unit, outcome): Self::Outcome,
        rows: &mut Rows,
    ) -> Result<Option<(usize, u64)>> {
        if circle < saved.circles_done {
            return Ok(None);
        }
        let (n, census) = self.circles[circle];
        let mut tally = saved.tally.take().unwrap_or_else(|| census.begin());
        census.absorb(&mut tally, unit, outcome);
        if !census.is_complete(&tally) {
            saved.tally = Some(tally);
            return Ok(None);
        }
        saved.circles_done += 1;
        if self.shard.is_some() {
            saved.held.push(tally.sets);
            return Ok(None);
        }
        tally.sets.extend(saved.held.get_mut(circle).map(std::mem::take).unwrap_or_default());
        let sets = census.conclude(tally);
        if self.counts {
            rows.push(&[n, sets.len() as u64, (1 << n) - sets.len() as u64].map(Value::Word));
        } else {
            sets.into_iter().for_each(|set| rows.push(&[n.into(), Value::List(set)]));
        }
        Ok(None)
    }

    fn combine(&self, mut earlier: Saved, later: Saved) -> Result<Saved> {
        earlier.held.iter_mut().zip(later.held).for_each(|(sets, more)| sets.extend(more));
        Ok(earlier)
    }

    fn progress(&self, State { saved, .. }: &State) -> Progress {
        let sets = |(n, _): &(u64, Census)| (1u64 << n) as f64;
        let before: f64 = self.circles.iter().take(saved.circles_done).map(sets).sum();
        let begun = self.circles.get(saved.circles_done).zip(saved.tally.as_ref());
        let within =
            begun.map_or(0.0, |(at, tally)| sets(at) * tally.unit as f64 / at.1.units() as f64);
        let total = self.beyond.is_none().then(|| self.circles.iter().map(sets).sum());
        Progress { done: before + within, total, unit: "sets" }
    }
}
