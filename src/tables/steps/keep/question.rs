//! One search after another, each shared among the threads.

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

use super::held::Held;
use super::verdict::Findings;
use super::{Goal, KeepSearch, SEAT_BYTES, cost};
use crate::engine::{Estimate, Notes, Progress, Question, Request, Rows, Shard, Value, Verdict};
use crate::limits::rough;
use crate::math::groups::{GroupSearch, Method, Position, SearchUnit};
use crate::math::simd::Level;
use crate::stored::shards;
use crate::{Error, Result};

/// The seats written by one task: up to about 1 MB of text.
const SEATS_IN_A_BLOCK: usize = 1 << 17;

/// One direction may run out of residues at once where the other never would.
const LONGEST_CONFIRMATION_SECONDS: f64 = 600.0;

pub(super) struct KeepTable {
    job: KeepSearch,
    method: Method,
    level: Level,
    threads: usize,
    needs_seats: bool,
    /// A shard writes no rows: it holds its steps for `merge`.
    shard: Option<Shard>,
    first_size: BigUint,
    /// The method that does most of the work, and the expected time of the whole job.
    cost: (Method, Option<f64>),
    /// The seats of the largest group that is sure to be reached.
    most_seats: f64,
    notes: Notes,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Saved {
    /// The circles below this have their rows written.
    n: BigUint,
    /// How far the search of `n` has come, if it has begun.
    position: Option<Position>,
    /// That search is the second, which confirms that there is no step.
    is_confirming: bool,
    findings: Findings,
    held: Held,
    is_shard: bool,
}

pub(super) struct State {
    n: BigUint,
    search: Option<GroupSearch>,
    is_confirming: bool,
    findings: Findings,
    held: Held,
    /// A task is in flight that only gives `absorb` a turn to write rows.
    is_writing: bool,
}

impl KeepTable {
    pub fn new(job: KeepSearch, method: Method, request: &Request) -> Result<Self> {
        let mut table = Self {
            first_size: job.first_size()?,
            job,
            method,
            level: request.level,
            threads: request.threads,
            needs_seats: request.needed[1],
            shard: request.shard,
            cost: (method, None),
            most_seats: 0.0,
            notes: request.notes.clone(),
        };
        let (job, first) = (&table.job, &table.first_size);
        let last = job.sizes.last().unwrap_or_else(|| first.clone());
        let largest = if matches!(job.seats(&last), Ok(None)) { first } else { &last };
        let reached = if request.may_end_early { first } else { largest };
        table.most_seats =
            job.seats(reached)?.and_then(|all| all.len()).as_ref().map_or(0.0, rough);
        let cost = match cost::of_circle(job, largest, method) {
            Err(_) if reached != largest => None,
            cost => cost?,
        };
        if let Some(cost) = cost {
            let shares = request.shard.map_or(1.0, |shard| shard.count as f64);
            let seconds = || cost.seconds + cost::seconds_between(job, (first, largest), method);
            let is_known = table.has_end() && *largest == last;
            table.cost = (cost.method, is_known.then(|| seconds() / shares));
        }
        Ok(table)
    }

    fn search(&self, n: &BigUint, method: Method) -> Result<GroupSearch> {
        self.job.search(n, method, self.level)
    }

    fn warn_if_long(&self, search: &GroupSearch) {
        cost::warning(search).inspect(|warning| self.notes.warn(warning));
    }

    fn own_share(&self, whole: GroupSearch) -> Result<GroupSearch> {
        match self.shard {
            Some(shard) => shards::groups::share(whole, shard),
            None => Ok(whole),
        }
    }

    fn write_row(&self, search: &GroupSearch, step: Value, rows: &mut Rows) {
        let group = search.group();
        let seats =
            if self.needs_seats { Value::List(group.seats().to_vec()) } else { Value::Empty };
        rows.push(&[group.n().into(), seats, step]);
    }

    /// Writes the steps that are known, and ends the circle if that was all.
    fn write(&self, state: &mut State, rows: &mut Rows) -> Result<()> {
        let Some(search) = &mut state.search else { return Ok(()) };
        if self.shard.is_some() {
            state.held.take_steps_from(search);
            if search.is_over() {
                state.search = None;
                state.n += 1u8;
            }
            return Ok(());
        }
        let (n, is_check) = (search.group().n(), self.job.goal == Goal::Check);
        for _ in 0..SEATS_IN_A_BLOCK.div_ceil(search.group().seats().len() + 4) {
            let Some(step) = search.take() else { break };
            if is_check {
                if state.is_confirming || !search.group().is_left_by(&step)? {
                    return Err(Error::check_failed(format!(
                        "two algorithms disagree on n = {n}, p = {step}; please report this as a bug"
                    )));
                }
                state.findings.held.add(n);
                if state.findings.hardest.as_ref().is_none_or(|(hardest, _)| step > *hardest) {
                    state.findings.hardest = Some((step.clone(), n));
                }
            }
            self.write_row(search, step.into(), rows);
        }
        if !search.is_over() || search.has_steps() {
            return Ok(());
        }
        if is_check && search.found_nothing() {
            if state.is_confirming {
                state.findings.refuted.add(n);
            } else if search.is_refuted() {
                let second = self.search(&state.n, self.method.confirmer())?;
                if second.exhaustion_seconds() < LONGEST_CONFIRMATION_SECONDS {
                    (state.search, state.is_confirming) = (Some(second), true);
                    return Ok(());
                }
                state.findings.refuted.add(n);
                state.findings.refuted_once += 1;
            } else {
                state.findings.undecided.add(n);
            }
        }
        if search.found_nothing() {
            match self.job.goal {
                Goal::Steps { .. } => rows.skip_key(),
                _ if search.is_refuted() => self.write_row(search, Value::Empty, rows),
                _ => self.write_row(search, Value::Undecided, rows),
            }
        }
        (state.search, state.is_confirming) = (None, false);
        state.n += 1u8;
        Ok(())
    }
}

impl Question for KeepTable {
    type Saved = Saved;
    type State = State;
    /// `None` only asks for a turn to write rows.
    type Task = Option<SearchUnit>;
    type Outcome = Option<SearchUnit>;

    fn estimate(&self) -> Estimate {
        let circles = self.job.sizes.at_least(&self.first_size).len();
        Estimate {
            method: self.cost.0.name().to_owned(),
            rows: circles.filter(|_| self.job.goal.has_row_for_each_case()).as_ref().map(rough),
            seconds: self.cost.1,
            first_row_seconds: 0.0,
            // Larger needs depend on the bound that the search reaches, and are guarded when they arise.
            bytes: (4 << 20) as f64 * self.threads as f64 + SEAT_BYTES * self.most_seats,
            is_median: false,
        }
    }

    fn has_end(&self) -> bool {
        !self.job.sizes.is_open() && (self.job.goal.quota().is_some() || !self.job.steps.is_open())
    }

    fn open(&self, saved: Option<Saved>) -> Result<State> {
        let fresh = |held| Saved {
            n: self.first_size.clone(),
            position: None,
            is_confirming: false,
            findings: Findings::default(),
            held,
            is_shard: self.shard.is_some(),
        };
        let Saved { n, position, is_confirming, findings, held, .. } = match saved {
            Some(shards) if shards.is_shard && self.shard.is_none() => fresh(shards.held),
            Some(saved) => saved,
            None => fresh(Held::default()),
        };
        let method = if is_confirming { self.method.confirmer() } else { self.method };
        let search = position.map(|at| Ok(self.own_share(self.search(&n, method)?)?.resumed(at)));
        Ok(State {
            search: search.transpose()?.inspect(|search| self.warn_if_long(search)),
            n,
            is_confirming,
            findings,
            held,
            is_writing: false,
        })
    }

    fn save(&self, state: &State) -> Saved {
        Saved {
            n: state.n.clone(),
            position: state.search.as_ref().map(|search| search.position().clone()),
            is_confirming: state.is_confirming,
            findings: state.findings.clone(),
            held: state.held.clone(),
            is_shard: self.shard.is_some(),
        }
    }

    fn plan(&self, state: &mut State) -> Result<Option<Option<SearchUnit>>> {
        let search = match &mut state.search {
            _ if state.is_writing => return Ok(None),
            Some(search) => search,
            None => {
                let Some(n) = self.job.next_size(&state.n)? else { return Ok(None) };
                state.n = n;
                let whole = self.search(&state.n, self.method)?;
                let search = if self.shard.is_none() {
                    state.held.hand_to(whole)
                } else {
                    state.held.begin(&whole);
                    self.own_share(whole)?
                };
                self.warn_if_long(&search);
                state.search.insert(search)
            }
        };
        if search.has_steps() || search.is_over() {
            state.is_writing = true;
            return Ok(Some(None));
        }
        Ok(search.next_work(self.threads)?.map(Some))
    }

    fn run(&self, mut work: Option<SearchUnit>, _: &mut Rows) -> Result<Option<SearchUnit>> {
        work.as_mut().map_or(Ok(()), SearchUnit::advance)?;
        Ok(work)
    }

    // Work that is not finished goes back through `plan`, so that long units run side by side.
    fn absorb(
        &self,
        state: &mut State,
        work: Option<SearchUnit>,
        rows: &mut Rows,
    ) -> Result<Option<Option<SearchUnit>>> {
        if let Some((search, work)) = state.search.as_mut().zip(work) {
            search.absorb(work);
        }
        state.is_writing = false;
        self.write(state, rows).map(|()| None)
    }

    fn progress(&self, state: &State) -> Progress {
        let circles_below = |n| rough(&self.job.sizes.count_below(n));
        let skipped = circles_below(&self.first_size);
        let within = state.search.as_ref().map_or(0.0, GroupSearch::share_done);
        Progress {
            done: circles_below(&state.n) - skipped + within,
            total: self.job.sizes.len().filter(|_| self.has_end()).map(|len| rough(&len) - skipped),
            unit: "circles",
        }
    }

    fn combine(&self, mut earlier: Saved, later: Saved) -> Result<Saved> {
        let wanted = self.job.goal.quota().and_then(|wanted| usize::try_from(wanted).ok());
        earlier.held.add(later.held, wanted.unwrap_or(usize::MAX));
        Ok(earlier)
    }

    fn verdict(&self, state: &State) -> Option<Verdict> {
        let is_check = self.job.goal == Goal::Check;
        is_check.then(|| state.findings.verdict(&self.job.keep, &self.job.steps))
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::range::RangeSpec;
    use crate::tables::steps::keep::seats_within;
    use crate::tables::testing::assert_resumable;

    #[test]
    fn what_bounds_show_of_a_group_is_so_in_every_circle() {
        let groups = "3 1,40 5.. 1..n/2 2..n:2 n/2..n n-9..n n+1 1..n+1 1..n+1:3 n-50..:70 n.. \
            n+2.. 5..,n+3 1,n-30 40-n 1..40-n n..40 2*n-30 isqrt(n)..9 n%7..n%9 1,n+2..n";
        let mut settled = 0;
        for group in groups.split_whitespace() {
            let keep = RangeSpec::parse("--keep", group).unwrap();
            for (least, most) in [(1u32, 3u32), (1, 99), (10, 20), (21, 39), (41, 50), (71, 99)] {
                let Some(claim) = keep.fits_throughout(&least.into(), Some(&most.into())) else {
                    continue;
                };
                let fits = |n: u32| seats_within(&keep, &n.into()).unwrap().is_some();
                assert!((least..=most).all(|n| fits(n) == claim), "{group} in {least}..{most}");
                settled += 1;
            }
        }
        assert!(settled > 70, "{settled}");
    }

    #[test]
    fn searches_can_be_stopped_anywhere() {
        for command in [
            "least-step -n 24..28:2 --keep 2..n:2",
            "least-step -n 30 --keep 2..n:2 -p 5e7.. --algorithm join",
            "least-step -n 30 --keep 2..n:2 -p 5e7.. --algorithm backtrack",
            "steps -n 8,9 --keep 1,2,n -p 1..900:2,100..3000:3 --first 20",
            "steps -n 300 --keep 2..n -p 1..2e6 --columns p",
            "check always-possible -n 8..10 --keep 1,2,5,8,9",
            "steps -n 1..12 --keep 1,3 -p 1..n --group-by n --format bfile",
        ] {
            assert!(assert_resumable(command) > 2, "{command}");
        }
    }
}
