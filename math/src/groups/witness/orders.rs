//! The orders in which a few seats can leave, for every rotation of those seats at once.
//!
//! An order fixes `p - 1` modulo the size of the circle at each turn, and some step follows it
//! exactly if those congruences agree pairwise. A rotation changes only that of the first turn.

use num_integer::Integer;

use crate::arithmetic::factor_word;

/// The most seats that are put in order.
pub(super) const MOST_SEATS: usize = 16;

/// Seats are counted from 0, and lie below this.
pub(super) const WIDEST: u64 = 1 << 24;

/// A multiple of every factor that two turns share, which keeps the difference of counts positive.
const LIFT: i64 = 720_720 * 64;

/// An earlier turn whose circle shares a factor with this one's.
struct Tie {
    turn: usize,
    /// 2^64 over that factor, rounded up: it tests divisibility with one multiplication.
    reciprocal: u64,
}

pub(super) struct Orders {
    ties: Vec<Vec<Tie>>,
    /// The part of `n` that the turns share with the first: rotations repeat after this many.
    pub period: u64,
    /// `p - 1` modulo the period is the sum of these turns' counts, each times its weight.
    weights: Vec<(usize, u64)>,
    counts: [i64; MOST_SEATS],
    /// How many partial orders have been tried.
    pub tried: u64,
}

impl Orders {
    /// The last `seats - 1` turns of `leavers`, in a circle of `n`. Here they count from 1, and
    /// turn 0 is the one before them, of which nothing is asked.
    pub fn new(n: u64, leavers: u64, seats: usize) -> Self {
        let size = |turn: usize| n - (leavers - seats as u64) - turn as u64;
        let ties_of = |turn: usize| {
            let mut shared = Vec::from_iter((1..turn).map(|at| (size(at).gcd(&size(turn)), at)));
            shared.sort_unstable_by(|a, b| b.cmp(a));
            // The earlier turns agree with each other, so a factor is tested once.
            let mut tested = 1;
            shared.retain(|(factor, _)| {
                let before = tested;
                tested = factor.lcm(&before);
                tested != before
            });
            let tie = |(factor, turn)| Tie { turn, reciprocal: u64::MAX / factor + 1 };
            shared.into_iter().map(tie).collect()
        };
        let period = Self::period(n, leavers, seats);
        let weight = |(prime, exponent): (u64, u32)| {
            let power = prime.pow(exponent);
            let turn = (1..seats).find(|&turn| size(turn) % power == 0);
            let rest = period / power;
            let weight = (1..=power).map(|times| times * rest).find(|weight| weight % power == 1);
            turn.zip(weight).expect("the power divides one turn's size, and not the rest")
        };
        let weights = factor_word(period).into_iter().map(weight).collect();
        let ties = (0..seats).map(ties_of).collect();
        Self { ties, period, weights, counts: [0; MOST_SEATS], tried: 0 }
    }

    /// The period that [`Self::new`] would find.
    pub fn period(n: u64, leavers: u64, seats: usize) -> u64 {
        (leavers + 1 - seats as u64..leavers).fold(1, |period, gone| period.lcm(&n.gcd(&gone)))
    }

    /// Gives `visit` the first seat of each order of the ascending `seats` that the turns allow,
    /// and `p - 1` modulo the period, for as long as it returns true.
    pub fn visit(&mut self, seats: &[u64], mut visit: impl FnMut(u64, u64) -> bool) {
        let everyone = (1 << seats.len()) - 1;
        for (at, &first) in seats.iter().enumerate() {
            let visit = &mut |count| visit(first, count);
            if !self.extend(seats, everyone ^ (1 << at), 1, first as i64, visit) {
                return;
            }
        }
    }

    /// `waiting` has a bit for each seat still to leave, and the count stands at the place `from`.
    fn extend(
        &mut self,
        seats: &[u64],
        waiting: u32,
        turn: usize,
        from: i64,
        visit: &mut impl FnMut(u64) -> bool,
    ) -> bool {
        self.tried += 1;
        if waiting == 0 {
            let term =
                |&(turn, weight): &(usize, u64)| i128::from(self.counts[turn]) * i128::from(weight);
            let sum: i128 = self.weights.iter().map(term).sum();
            return visit(sum.rem_euclid(self.period.into()) as u64);
        }
        let (mut untried, mut waiting_before) = (waiting, 0);
        while untried != 0 {
            let at = untried.trailing_zeros() as usize;
            let place = seats[at] as i64 - at as i64 + waiting_before;
            let count = place - from;
            let agrees = |tie: &Tie| {
                let difference = (LIFT + count - self.counts[tie.turn]) as u64;
                difference.wrapping_mul(tie.reciprocal) < tie.reciprocal
            };
            if self.ties[turn].iter().all(agrees) {
                self.counts[turn] = count;
                if !self.extend(seats, waiting ^ (1 << at), turn + 1, place, visit) {
                    return false;
                }
            }
            untried &= untried - 1;
            waiting_before += 1;
        }
        true
    }
}
