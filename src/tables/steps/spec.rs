//! The flags of `steps`, `least-step` and `check`, which are one search with different goals.

use super::job::SearchJob;
use super::{ALGORITHMS, Goal};
use crate::engine::range::{Numbers, RangeSpec, parse_word};
use crate::engine::{About, Flag, InputFlags, Integer, Job, Range, Spec, choices, flags, text_or};
use crate::tables::counting::{Circles, Counting, RuleFlags, StartFlags};
use crate::{Error, Result};

const KEYS: &[&str] = &["-n", "--seat", "--start", "--first-out", "--lives"];

flags! {
    struct SearchFlags with search_setters {
        /// How many people: 41, 1..1000, 2..
        n: Option<Range> = Flag::range("-n", "RANGE").required(),
        /// The steps to try: 1..1e6, 2..:2, 1..n
        p: Option<Range> = Flag::range("-p", "RANGE").default("1.."),
        /// The seat to be left last: 1, n, 1..10, all
        seat: Option<Range> = Flag::range("--seat", "RANGE").in_circle().default("1"),
        /// The seats to be the last ones standing, in any order: 1..n/2, 2..n:2
        keep: Option<Range> = Flag::range("--keep", "RANGE").excludes(&["--seat"]),
        from: StartFlags,
        rules: RuleFlags,
    }
}

impl SearchFlags {
    fn job(&self, goal: Goal) -> Result<Box<dyn Job>> {
        let (asked, family) = (Numbers::parse("-n", text_or(&self.n, ""))?, self.rules.family()?);
        if !family.uses_step() {
            return Err(Error::bad_input(
                "--rule: this rule does not use p, so there is no step to search for; use p in it, as in 'p+turn', or ask `survivor` who is last",
            ));
        }
        let seats = match &self.keep {
            Some(keep) => RangeSpec::parse("--keep", keep.text())?,
            None => RangeSpec::parse("--seat", text_or(&self.seat, "1"))?,
        };
        let steps = RangeSpec::parse("-p", text_or(&self.p, "1.."))?;
        let circles = Circles {
            asked,
            counting: Counting { steps: None, family, start: self.from.starts()? },
        };
        Ok(Box::new(SearchJob { circles, seats, is_group: self.keep.is_some(), steps, goal }))
    }
}

const STEPS_EXAMPLES: &str = "\
Examples:
  josephus steps -n 5 --first 10 --format list
  josephus steps -n 41 --seat 31 -p 1..1000
  josephus steps -n 2..20 --seat all --first 3
  josephus steps -n 2000 | head";

flags! {
    /// The steps that leave a seat last: the columns `n`, `seat` (or `keep`) and `p`.
    pub struct Steps {
        search: SearchFlags,
        /// Stop after K steps for each n and seat
        first: Option<Integer> = Flag::number("--first", "K"),
    }
}

impl Steps {
    /// The table for these numbers of people.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }

    fn goal(&self) -> Result<Goal> {
        let first = self.first.as_ref().map(|first| parse_word("--first", first.text()));
        Ok(Goal::Steps { first: first.transpose()? })
    }
}

impl Spec for Steps {
    fn about(&self) -> &'static About {
        &About {
            name: "steps",
            summary: "The steps that leave a seat last: \"first equals last\"",
            examples: STEPS_EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: true,
            keys: KEYS,
            order: &["-n"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        self.search.job(self.goal()?)
    }
}

const LEAST_STEP_EXAMPLES: &str = "\
Examples:
  josephus least-step -n 1..100000 -o least-step.csv
  josephus least-step -n 12 --seat all
  josephus least-step -n 1..10000 --records p
  josephus least-step -n 17 --first-out 1 --seat 13
  josephus least-step -n 2..10 --rule 'p+turn'
  josephus least-step -n 2..20:2 --keep 1..n/2";

flags! {
    /// The least step that leaves a seat last: the columns `n`, `seat` (or `keep`) and `p`.
    pub struct LeastStep {
        search: SearchFlags,
        file: InputFlags,
    }
}

impl LeastStep {
    /// The table for these numbers of people.
    pub fn new(n: impl Into<Range>) -> Self {
        Self::default().n(n)
    }
}

impl Spec for LeastStep {
    fn about(&self) -> &'static About {
        &About {
            name: "least-step",
            summary: "The least step that leaves a seat last",
            examples: LEAST_STEP_EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: true,
            keys: KEYS,
            order: &["-n"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        self.search.job(Goal::Least)
    }
}

const CHECK_EXAMPLES: &str = "\
Examples:
  josephus check always-possible -n 1..2000 --seat all -o steps.csv
  josephus check always-possible -n 7 -p 1..5
  josephus check always-possible -n 9 --keep 1,2,5,8,9

The verdict goes to stderr. Exit codes: 0 it holds, 1 a counterexample, 3 undecided within -p.";

choices! {
    /// What a [`Check`] puts to the test.
    pub enum Conjecture {
        /// For each n and seat, some step leaves that seat last.
        AlwaysPossible = "always-possible",
    }
}

flags! {
    /// The rows of [`LeastStep`], each confirmed twice, and a verdict on a conjecture.
    pub struct Check {
        /// The conjecture to check. `always-possible`: for each n and seat, some step leaves that
        /// seat last
        conjecture: Option<Conjecture> = Flag::new("", "CONJECTURE").required(),
        search: SearchFlags,
    }
}

impl Check {
    /// Checks that some step leaves the seat last, for each of these numbers of people.
    pub fn always_possible(n: impl Into<Range>) -> Self {
        Self::default().conjecture(Conjecture::AlwaysPossible).n(n)
    }
}

impl Spec for Check {
    fn about(&self) -> &'static About {
        &About {
            name: "check",
            summary: "Check a conjecture, with each case confirmed twice",
            examples: CHECK_EXAMPLES,
            algorithms: ALGORITHMS,
            has_gpu_kernel: true,
            keys: KEYS,
            order: &["-n"],
        }
    }

    fn job(&self) -> Result<Box<dyn Job>> {
        self.search.job(Goal::Check)
    }
}
