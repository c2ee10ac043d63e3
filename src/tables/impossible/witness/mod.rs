//! `impossible --any`: one impossible set for each circle, where a quick search finds one.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::engine::cells::{CellFunction, CellTable, Walk};
use crate::engine::range::{Numbers, Words};
use crate::engine::{
    Estimate, Heading, Kind, Methods, Progress, Request, Rows, Schema, Shard, Value, Verdict,
};
use crate::math::groups::witness::{self, LARGEST_CIRCLE, LARGEST_SEARCHED_TWICE};
use crate::stored::shards::even_share;
use crate::{Error, Result};

pub(crate) const IMPOSSIBLE: &str = "impossible";
pub(crate) const UNDECIDED: &str = "undecided";

/// The largest circle for which the seats that stay are listed.
pub(crate) const LARGEST_LISTED: u64 = 1_000_000;

/// Where the schema has `keep`.
const KEEP: usize = 3;

/// The time of a circle whose set is found at once.
const QUICK_SECONDS: f64 = 2e-3;

/// What each unit of effort adds to the average circle; about one in five takes all of it.
const SECONDS_AN_EFFORT: f64 = 2e-3;

pub(crate) fn schema() -> Schema {
    let seats = |name| {
        Heading::new(name, Kind::List)
            .if_empty("no set was found in that circle; try a larger --effort")
    };
    Schema {
        headings: vec![
            Heading::key("n"),
            Heading::new("verdict", Kind::Text),
            seats("leave"),
            seats("keep"),
        ],
    }
}

pub(crate) struct WitnessTable {
    effort: u64,
    is_second: bool,
}

impl WitnessTable {
    pub fn new(
        sizes: &Numbers,
        effort: u64,
        request: &Request,
    ) -> Result<CellTable<Circles, Self>> {
        // The search is its own, and has no name to ask for.
        let methods = Methods { subject: "--any", entries: &[] };
        let is_second = methods.choose_plainly(request.algorithm, false, true)?;
        let walk = Circles::new(sizes, QUICK_SECONDS + SECONDS_AN_EFFORT * effort as f64, request)?;
        let rows = (!sizes.is_open()).then_some((walk.share.end - walk.share.start) as f64);
        let method = match is_second {
            false => "orders".to_owned(),
            true => format!("residues (and backward, to n = {LARGEST_SEARCHED_TWICE})"),
        };
        let estimate = Estimate {
            method,
            rows,
            seconds: rows.map(|rows| rows * walk.seconds),
            first_row_seconds: walk.seconds,
            bytes: 1e7 * request.threads as f64,
            is_median: false,
        };
        Ok(CellTable { estimate, walk, function: Self { effort, is_second } })
    }
}

impl CellFunction<Circles> for WitnessTable {
    /// Gives the number of circles left undecided.
    fn rows(&self, circles: &Circles, sizes: &[u64], rows: &mut Rows) -> Result<u64> {
        let mut undecided = 0;
        for &n in sizes {
            let Some(leave) = witness::find_leavers(n, self.effort)? else {
                undecided += 1;
                let verdict = Value::Text(UNDECIDED.into());
                rows.push(&[n.into(), verdict, Value::Undecided, Value::Undecided]);
                continue;
            };
            if witness::can_leave_first(n, &leave)?
                || self.is_second && witness::has_step_by_search(n, &leave)? == Some(true)
            {
                return Err(Error::check_failed(format!(
                    "mismatch: for n = {n}, one algorithm finds a step that sends {leave:?} out first, and another none. Run `josephus self-test`, and please report the command"
                )));
            }
            let keep = circles.lists_keep.then(|| Value::List(witness::others(n, &leave)));
            let verdict = Value::Text(IMPOSSIBLE.into());
            rows.push(&[n.into(), verdict, Value::List(leave), keep.into()]);
        }
        Ok(undecided)
    }

    fn verdict(&self, &Place { done, undecided }: &Place) -> Option<Verdict> {
        let message = format!(
            "undecided: in {undecided} of {done} circles no impossible set was found with --effort {}. That does not show that there is none: a larger effort may find one, and --count settles a small circle",
            self.effort
        );
        (undecided > 0).then_some(Verdict { message, failure: None })
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Place {
    /// How many circles of the whole job come before it.
    done: u64,
    /// In how many of those no set was found, counting only those of this shard.
    undecided: u64,
}

/// The walk over the circles.
pub(crate) struct Circles {
    /// Those that are not too large.
    sizes: Words,
    /// What ends the job after them.
    beyond: Option<Error>,
    share: Range<u64>,
    lists_keep: bool,
    seconds: f64,
}

impl Circles {
    fn new(sizes: &Numbers, seconds: f64, request: &Request) -> Result<Self> {
        let lists_keep = request.needed[KEEP];
        let (largest, problem) = match lists_keep {
            true => (
                LARGEST_LISTED,
                "the column keep is too long to print for over 10^6 people; ask for --columns n,verdict,leave",
            ),
            false => (LARGEST_CIRCLE, "--any takes circles of up to 10^18 people"),
        };
        let beyond = (sizes.next_from(&(largest + 1).into()))
            .map(|_| Error::unfinished(problem).about("-n"));
        if request.shard.is_some() && sizes.is_open() {
            return Err(Shard::of_endless("-n"));
        }
        let may_end_early = sizes.is_open() || request.may_end_early;
        let sizes = sizes.words().at_most(largest);
        if let Some(error) = beyond.clone().filter(|_| sizes.is_empty() || !may_end_early) {
            return Err(error);
        }
        let Shard { index, count } = request.shard.unwrap_or(Shard { index: 0, count: 1 });
        let share = even_share(&(0..sizes.len()), index, count);
        let beyond = beyond.filter(|_| request.shard.is_none());
        Ok(Self { sizes, beyond, share, lists_keep, seconds })
    }
}

impl Walk for Circles {
    type Cell = u64;
    type Place = Place;
    type Tally = u64;

    fn start(&self) -> Result<Place> {
        Ok(Place { done: self.share.start, undecided: 0 })
    }

    fn take(&self, at: &mut Place, _: f64) -> Result<Option<(u64, f64)>> {
        let Some(n) = self.sizes.nth(at.done).filter(|_| at.done < self.share.end) else {
            return self.beyond.clone().map_or(Ok(None), Err);
        };
        at.done += 1;
        Ok(Some((n, self.seconds)))
    }

    fn progress(&self, at: &Place) -> Progress {
        let total = self.beyond.is_none().then_some((self.share.end - self.share.start) as f64);
        Progress { done: (at.done - self.share.start) as f64, total, unit: "circles" }
    }

    fn advance(at: &mut Place, end: Place, undecided: u64) {
        *at = Place { done: end.done, undecided: at.undecided + undecided };
    }

    fn join(earlier: Place, later: Place) -> Result<Place> {
        Ok(Place { done: later.done, undecided: earlier.undecided + later.undecided })
    }
}
