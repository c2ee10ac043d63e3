//! What the cases settled so far say of "always possible".

use num_bigint::BigUint;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub cases: u64,
    /// The smallest and the largest circle.
    pub sizes: Option<(u64, u64)>,
    /// The first of those with the largest least step.
    pub hardest: Option<Hardest>,
    /// No step of `-p` works, and `-p` holds every step that it ever would.
    pub impossible: Option<Failures>,
    pub undecided: Option<Failures>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hardest {
    pub n: u64,
    pub seat: u64,
    pub p: BigUint,
}

/// How many there are, and the first.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Failures {
    pub count: u64,
    pub n: u64,
    pub seat: u64,
}

fn add(sum: &mut Option<Failures>, later: Failures) {
    sum.get_or_insert(Failures { count: 0, ..later }).count += later.count;
}

impl Tally {
    pub fn add_case(&mut self, n: u64) {
        self.cases += 1;
        self.sizes.get_or_insert((n, n)).1 = n;
    }

    pub fn add_step(&mut self, n: u64, seat: u64, p: BigUint) {
        if self.hardest.as_ref().is_none_or(|hardest| p > hardest.p) {
            self.hardest = Some(Hardest { n, seat, p });
        }
    }

    pub fn add_failure(&mut self, n: u64, seat: u64, is_impossible: bool) {
        let failures = if is_impossible { &mut self.impossible } else { &mut self.undecided };
        add(failures, Failures { count: 1, n, seat });
    }

    pub fn followed_by(mut self, later: Self) -> Self {
        self.cases += later.cases;
        if let Some((first, last)) = later.sizes {
            self.sizes.get_or_insert((first, last)).1 = last;
        }
        if let Some(Hardest { n, seat, p }) = later.hardest {
            self.add_step(n, seat, p);
        }
        later.impossible.inspect(|&failures| add(&mut self.impossible, failures));
        later.undecided.inspect(|&failures| add(&mut self.undecided, failures));
        self
    }
}
