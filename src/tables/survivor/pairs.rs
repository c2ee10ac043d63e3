//! The survivors for the small rows of a file, whose pairs `(n, p)` come in any order.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use super::job::ROW_SECONDS;
use super::ways::{Approach, Ways, choose};
use crate::Result;
use crate::engine::range::Numbers;
use crate::engine::{Column, QuickRows, Request, Rows, Value};
use crate::math::circle::Rule;
use crate::math::interrupt;
use crate::math::simd::Level;
use crate::math::survivor::{
    CountAtSize, Method, recurrence, rotate_seats, survivor, survivors_of_pairs,
};
use crate::tables::grid::Cell;
use crate::tables::{Circles, Counting};

/// Beside a row that takes longer or has more steps, setting up a job is nothing.
const MOST_SECONDS: f64 = 2e-3;
const MOST_STEPS: u64 = 256;

/// Where a number comes from: a place in the row, or a flag.
enum Origin<T> {
    Column(usize),
    Flag(T),
}

pub(crate) struct Pairs {
    size: Origin<u64>,
    /// The flag has none where the steps depend on `n`.
    steps: Origin<Option<Vec<u64>>>,
    counting: Counting,
    /// The rule for `p = 1`, if there is a `p`. It holds the start, or seat 1 if that depends on `n`.
    rule: Rule,
    least_size: u64,
    ways: Ways,
    method: Method,
    level: Level,
}

impl Pairs {
    /// `None` if every key needs a question.
    pub fn new(flags: &[&str], circles: &Circles, request: &Request) -> Result<Option<Self>> {
        if flags.iter().any(|flag| !matches!(*flag, "-n" | "-p")) {
            return Ok(None);
        }
        let counting = circles.counting.clone();
        let (method, approach) = choose(request.algorithm, counting.support()?)?;
        let ways = Ways::new(&Numbers::parse("-n", "1")?, &counting, method, approach)?;
        let is_taken = match method {
            Method::Auto | Method::Recurrence => approach != Approach::Literal,
            Method::Binary => false,
            _ => ways.is_step_p(),
        };
        let place = |name: &str| flags.iter().position(|&flag| flag == name);
        let size = match (place("-n"), few(&circles.asked).as_deref()) {
            (Some(place), _) => Origin::Column(place),
            (_, Some(&[n])) => Origin::Flag(n),
            _ => return Ok(None),
        };
        let fixed = || counting.p_range().map_or(Some(vec![1]), |steps| few(steps.fixed()?));
        let steps = place("-p").map_or_else(|| Origin::Flag(fixed()), Origin::Column);
        let rule = counting.family.rule(&BigUint::one())?.with_start(counting.start.shared())?;
        let least_size = rule.start().seat().to_u64().filter(|_| is_taken);
        Ok(least_size.map(|least_size| Self {
            size,
            steps,
            counting,
            rule,
            least_size,
            ways,
            method,
            level: request.level,
        }))
    }

    /// No less than the time for one pair. That of the usual method must be quick to find.
    fn seconds(&self, n: u64, p: u64) -> f64 {
        let climb = |step: CountAtSize| step.seconds(&BigUint::one(), &n.into(), self.method);
        ROW_SECONDS
            + match self.method {
                _ if !self.ways.is_step_p() => {
                    self.ways.climb(&Cell { n: n.into(), p: p.into() }, &BigUint::one(), false)
                }
                Method::Auto if p < 1 << 16 => 2e-9 * n.min(64 * p) as f64,
                _ => climb(CountAtSize::Word(p)),
            }
    }
}

fn few(numbers: &Numbers) -> Option<Vec<u64>> {
    let words = numbers.fits_words().then(|| numbers.words())?;
    (words.len() <= MOST_STEPS).then(|| words.iter().collect())
}

impl QuickRows for Pairs {
    fn add(&self, row: &[Value], pairs: &mut Vec<[u64; 3]>) -> Option<f64> {
        let word =
            |place: usize| if let Value::Word(word) = row[place] { Some(word) } else { None };
        let n = match self.size {
            Origin::Column(place) => word(place)?,
            Origin::Flag(n) => n,
        };
        if n == 0 || self.counting.start.formula().is_some_and(|seat| seat.word_at(n).is_none()) {
            return None;
        }
        let mut add = |steps: &[u64]| {
            let seconds: f64 = steps.iter().map(|&p| self.seconds(n, p)).sum();
            (n >= self.least_size && seconds <= MOST_SECONDS).then(|| {
                pairs.extend(steps.iter().map(|&p| [n, p, 0]));
                seconds
            })
        };
        match &self.steps {
            Origin::Column(place) => add(&[word(*place)?]),
            Origin::Flag(Some(steps)) => add(steps),
            Origin::Flag(None) => add(&few(&self.counting.p_range()?.at(&n.into()).ok()?)?),
        }
    }

    fn write(&self, pairs: &[[u64; 3]], rows: &mut Rows) -> Result<()> {
        let (sizes, steps): (Vec<u64>, Vec<u64>) = pairs.iter().map(|&[n, p, _]| (n, p)).unzip();
        let (mut seats, mut outcome) = (Vec::new(), Ok(()));
        if self.ways.is_step_p() {
            seats = survivors_of_pairs(&sizes, &steps, self.method, self.level)?;
            rotate_seats(&self.rule, &mut seats, &sizes, &steps);
            self.counting.start.turn_words(&mut seats, &sizes);
        } else {
            let last = if self.method == Method::Auto { survivor } else { recurrence };
            outcome = pairs.iter().try_for_each(|&[n, p, _]| {
                let seat = last(n, &self.counting.rule_at(&n.into(), &p.into())?);
                interrupt::check()?;
                seats.push(seat.map_err(|error| error.about(format!("the row with n = {n}")))?);
                Ok(())
            });
        }
        let columns = [&sizes, &steps, &seats].map(|all| Column::Words(&all[..seats.len()]));
        self.counting.write(rows, seats.len(), columns);
        outcome
    }
}
