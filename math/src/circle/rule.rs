//! One type for every way to count.

use std::num::NonZeroI64;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::formula::Closure;
use super::{Counts, Formula, Reads, Support, Turn, Variant};
use crate::{Error, Result};

/// Where the count begins.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Start {
    /// This seat is the first to be counted.
    At(BigUint),
    /// This seat leaves on turn 1, whatever that turn's count.
    FirstOut(BigUint),
}

impl Start {
    /// The same kind of start, at `seat`.
    #[doc(hidden)]
    pub fn moved_to(&self, seat: BigUint) -> Self {
        match self {
            Self::At(_) => Self::At(seat),
            Self::FirstOut(_) => Self::FirstOut(seat),
        }
    }

    /// The seat named: a circle must be at least this large.
    #[inline]
    pub fn seat(&self) -> &BigUint {
        let (Self::At(seat) | Self::FirstOut(seat)) = self;
        seat
    }
}

impl Default for Start {
    fn default() -> Self {
        Self::At(1u8.into())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Count {
    Step(u64),
    /// A step past `u64::MAX`.
    BigStep(BigUint),
    Varying(Counts),
    Formula(Formula),
    /// A step with more than one life, or in a line.
    Variant(Variant),
}

/// How a circle is counted out: how many on each turn, and from where.
///
/// ```
/// # use josephus_math as josephus;
/// use josephus::circle::{Rule, Simulation, Start};
/// let rule = Rule::step(5)?.with_start(Start::FirstOut(3u8.into()))?;
/// assert_eq!(Simulation::new(8, &rule)?.last(), Some(1));
/// # Ok::<(), josephus::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    count: Count,
    start: Start,
    /// The formula that was given, where `count` is a simpler form of it.
    stated: Option<Formula>,
    lead: Option<Arc<Lead>>,
}

/// What a formula comes to in one circle, where only its first count stands out.
#[derive(Debug, PartialEq, Eq)]
pub struct Lead {
    /// A forward count that takes the same person as that of turn 1.
    pub count: BigUint,
    /// A step or a list that is right on every later turn.
    pub later: Rule,
}

impl Rule {
    fn new(count: Count) -> Self {
        Self { count, start: Start::default(), stated: None, lead: None }
    }

    /// Every `p`-th person leaves, counting from seat 1.
    ///
    /// # Errors
    /// If `p` is 0.
    pub fn step(p: u64) -> Result<Self> {
        Self::big_step(p.into())
    }

    /// Like [`Rule::step`], for a step of any size.
    ///
    /// # Errors
    /// If `p` is 0.
    pub fn big_step(p: BigUint) -> Result<Self> {
        let count = match p.to_u64() {
            Some(0) => return Err(Error::bad_input("the step p must be at least 1")),
            Some(p) => Count::Step(p),
            None => Count::BigStep(p),
        };
        Ok(Self::new(count))
    }

    /// Each turn has its own count, counting from seat 1.
    pub fn counts(counts: Counts) -> Self {
        Self::new(Count::Varying(counts))
    }

    /// Each turn's count is what `count` makes of the circle, and is negative to go backward.
    ///
    /// `count` must give the same for the same [`Turn`]. It is not asked for the last person. Such
    /// a rule is always simulated, with the circle in memory.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use std::num::NonZeroI64;
    /// use josephus::circle::{Rule, Simulation};
    /// let rule = Rule::from_fn(|turn| NonZeroI64::new(2 + turn.last as i64).expect("it is positive"));
    /// let order: Vec<u64> = Simulation::new(9, &rule)?.collect();
    /// assert_eq!(order, [2, 6, 7, 1, 5, 3, 8, 4, 9]);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn from_fn(
        count: impl Fn(Turn) -> NonZeroI64 + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        Self::formula(Formula::new(Closure(count)))
    }

    #[doc(hidden)]
    pub fn formula(formula: Formula) -> Self {
        Self::new(Count::Formula(formula))
    }

    /// This rule, as a simpler form of `stated` that makes people leave in the same order.
    #[doc(hidden)]
    pub fn standing_for(self, stated: Formula) -> Self {
        Self { stated: Some(stated), ..self }
    }

    /// The same formula, with a shortcut for the methods that follow one person.
    #[doc(hidden)]
    pub fn with_lead(self, lead: Lead) -> Self {
        Self { lead: Some(Arc::new(lead)), ..self }
    }

    #[doc(hidden)]
    #[inline]
    pub fn lead(&self) -> Option<&Lead> {
        self.lead.as_deref()
    }

    #[doc(hidden)]
    pub fn is_simplified(&self) -> bool {
        self.stated.is_some()
    }

    /// The rule as it was given, with nothing simplified.
    #[doc(hidden)]
    pub fn as_stated(&self) -> Self {
        let count = self.stated.clone().map_or_else(|| self.count.clone(), Count::Formula);
        Self { start: self.start.clone(), ..Self::new(count) }
    }

    /// The same step, among people who each have `lives` lives.
    ///
    /// Whoever is counted out loses a life, and leaves with the last one. The count goes on after
    /// them either way. Turns count departures.
    ///
    /// # Errors
    /// If `lives` is 0, or the rule is not one step.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use josephus::circle::{Rule, Simulation};
    /// let order: Vec<u64> = Simulation::new(10, &Rule::step(4)?.with_lives(3)?)?.collect();
    /// assert_eq!(order, [4, 8, 2, 10, 6, 3, 1, 5, 9, 7]);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn with_lives(self, lives: u64) -> Result<Self> {
        if lives == 0 {
            return Err(Error::bad_input("everyone needs at least 1 life"));
        }
        self.varied(|variant| variant.lives = lives)
    }

    /// The same step, among people who stand in a line.
    ///
    /// The count turns back at each end, where it counts the end person once.
    ///
    /// # Errors
    /// If the rule is not one step.
    ///
    /// ```
    /// # use josephus_math as josephus;
    /// use josephus::circle::{Rule, Simulation};
    /// let order: Vec<u64> = Simulation::new(7, &Rule::step(2)?.in_line()?)?.collect();
    /// assert_eq!(order, [2, 4, 6, 5, 1, 7, 3]);
    /// # Ok::<(), josephus::Error>(())
    /// ```
    pub fn in_line(self) -> Result<Self> {
        self.varied(|variant| variant.in_line = true)
    }

    /// How many lives each person has at first.
    #[doc(hidden)]
    pub fn lives(&self) -> u64 {
        if let Count::Variant(variant) = self.count() { variant.lives } else { 1 }
    }

    #[doc(hidden)]
    pub fn is_in_line(&self) -> bool {
        matches!(self.count(), Count::Variant(variant) if variant.in_line)
    }

    fn varied(self, change: impl FnOnce(&mut Variant)) -> Result<Self> {
        let plain = |step| Variant { step, lives: 1, in_line: false };
        let mut variant = match self.count {
            Count::Step(p) => plain(p.into()),
            Count::BigStep(p) => plain(p),
            Count::Variant(variant) => variant,
            Count::Varying(_) | Count::Formula(_) => {
                return Err(Error::bad_input("lives and lines need one step p for every count"));
            }
        };
        change(&mut variant);
        if variant.lives == 1 && !variant.in_line {
            return Self::big_step(variant.step)?.with_start(self.start);
        }
        Ok(Self { start: self.start, ..Self::new(Count::Variant(variant)) })
    }

    /// The same counts, begun elsewhere.
    ///
    /// # Errors
    /// If the seat is 0.
    pub fn with_start(self, start: Start) -> Result<Self> {
        if start.seat().is_zero() {
            return Err(Error::bad_input("there is no seat 0; seats count from 1"));
        }
        Ok(Self { start, ..self })
    }

    #[doc(hidden)]
    #[inline]
    pub fn count(&self) -> &Count {
        &self.count
    }

    #[doc(hidden)]
    pub fn support(&self) -> Support {
        let (steady_count, constant_step) = match &self.count {
            Count::Step(_) | Count::BigStep(_) => (true, true),
            Count::Varying(counts) => (counts.steady_count().is_some(), false),
            Count::Formula(formula) if formula.reads() < Reads::Seats => (false, false),
            Count::Formula(_) | Count::Variant(_) => return Support::default(),
        };
        Support { recurrence: true, steady_count, constant_step }
    }

    /// Whether the count of some turn may turn out to have no value.
    #[doc(hidden)]
    pub fn can_fail(&self) -> bool {
        matches!(self.count, Count::Formula(_))
    }

    /// The count of every turn after the first, if it is one machine word.
    #[doc(hidden)]
    #[inline]
    pub fn steady_word(&self) -> Option<u64> {
        match &self.count {
            Count::Step(p) => Some(*p),
            Count::BigStep(_) | Count::Formula(_) | Count::Variant(_) => None,
            Count::Varying(counts) => counts.steady_count(),
        }
    }

    #[doc(hidden)]
    #[inline]
    pub fn start(&self) -> &Start {
        &self.start
    }

    /// Fails unless the circle has people in it, and holds the starting seat.
    #[doc(hidden)]
    pub fn ensure_fits(&self, n: &BigUint) -> Result<()> {
        if n.is_zero() {
            return Err(Error::bad_input("a circle needs at least 1 person"));
        }
        if self.start.seat() > n {
            let seat = self.start.seat();
            return Err(Error::bad_input(format!(
                "the count cannot start from seat {seat} in a circle of {n}; choose a seat in 1..{n}"
            )));
        }
        Ok(())
    }

    /// How many people are passed over on `turn`, less whole laps. Ignores the start.
    ///
    /// With lives, it is for one count of the turn. A line has longer laps, which [`Variant`] knows.
    #[doc(hidden)]
    pub fn try_passed_over(&self, turn: Turn) -> Result<u64> {
        let Turn { number, left, .. } = turn;
        Ok(match &self.count {
            Count::Step(p) => (p - 1) % left,
            Count::BigStep(p) | Count::Variant(Variant { step: p, .. }) => {
                ((p - 1u8) % left).iter_u64_digits().next().unwrap_or(0)
            }
            Count::Varying(counts) => ((counts.at_turn(number) - 1) % u128::from(left)) as u64,
            Count::Formula(_) if left == 1 => 0,
            Count::Formula(formula) => formula.passed_over(turn)?,
        })
    }

    /// For estimates, under every rule: how many a typical turn passes over in a circle of `n`.
    pub(crate) fn mean_passed_over(&self, n: u64) -> f64 {
        let passed_over = |quarter| match &self.count {
            Count::Formula(_) | Count::Variant(_) => n / 2,
            _ => self.try_passed_over(Turn::numbered(n / 4 * quarter + 1, n)).unwrap_or(0),
        };
        [1, 2, 3].map(|quarter| passed_over(quarter) as f64).iter().sum::<f64>() / 3.0
    }
}
