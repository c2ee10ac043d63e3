//! The circle and the steps of a key, in machine words, for tables that have quick rows.

use std::borrow::Cow;

use num_traits::ToPrimitive;

use super::{Circles, Counting};
use crate::engine::Value;
use crate::engine::range::Numbers;

/// Beside a key that takes longer or has more steps, setting up a question is nothing.
pub(crate) const MOST_SECONDS: f64 = 2e-3;
const MOST_STEPS: u64 = 256;

/// Where a number comes from: a place in the key, or the job.
enum Source<T> {
    Key(usize),
    Job(T),
}

pub(crate) struct SmallKeys {
    pub counting: Counting,
    size: Source<u64>,
    /// The job has none where the steps depend on `n`.
    steps: Source<Option<Vec<u64>>>,
    least_size: u64,
    /// The place in the key of the starting seat.
    start: Option<usize>,
}

impl SmallKeys {
    /// `None` unless each key has one circle, and gives no flag of the counting but `-p` and the
    /// start. Where it gives the start, that of `counting` is at seat 1.
    pub fn new(flags: &[&str], Circles { asked, counting }: &Circles) -> Option<Self> {
        if flags.contains(&"--lives") {
            return None;
        }
        let place = |name: &str| flags.iter().position(|&flag| flag == name);
        let size = match (place("-n"), few(asked).as_deref()) {
            (Some(place), _) => Source::Key(place),
            (_, Some(&[n])) => Source::Job(n),
            _ => return None,
        };
        let fixed = || counting.p_range().map_or(Some(vec![1]), |steps| few(steps.fixed()?));
        let steps = place("-p").map_or_else(|| Source::Job(fixed()), Source::Key);
        let start = place(counting.start.flag());
        let least_size = counting.start.shared().seat().to_u64()?;
        Some(Self { counting: counting.clone(), size, steps, least_size, start })
    }

    pub fn give_the_start(&self) -> bool {
        self.start.is_some()
    }

    /// How many seats the start of `key` lies past that of the counting, unless it is outside `n`.
    pub fn turn(&self, key: &[Value], n: u64) -> Option<u64> {
        self.start.map_or(Some(0), |place| Some(word(&key[place]).filter(|&&seat| seat <= n)? - 1))
    }

    /// `None` unless they are few words, and the circle holds its start.
    pub fn size_and_steps<'a>(&'a self, key: &'a [Value]) -> Option<(u64, Cow<'a, [u64]>)> {
        let n = match self.size {
            Source::Key(place) => *word(&key[place])?,
            Source::Job(n) => n,
        };
        let lacks_start =
            self.counting.start.formula().is_some_and(|seat| seat.word_at(n).is_none());
        let steps = match &self.steps {
            _ if n < self.least_size || lacks_start => return None,
            Source::Key(place) => std::slice::from_ref(word(&key[*place])?).into(),
            Source::Job(Some(steps)) => steps.into(),
            Source::Job(None) => few(&self.counting.p_range()?.at(&n.into()).ok()?)?.into(),
        };
        Some((n, steps))
    }
}

/// The number, if it is a word above 0.
pub(crate) fn word(number: &Value) -> Option<&u64> {
    if let Value::Word(word @ 1..) = number { Some(word) } else { None }
}

fn few(numbers: &Numbers) -> Option<Vec<u64>> {
    let words = numbers.fits_words().then(|| numbers.words())?;
    (words.len() <= MOST_STEPS).then(|| words.iter().collect())
}
