//! The formula of `--rule`, and the simplest rule that it comes to.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::counter::{BEFORE, Counter, FLAG, LAST, LEFT, N, P, TURN, VARIABLES, reads_only_left};
use super::parser::{Variables, parse_whole};
use super::types::Type;
use super::{Number, Program, Tokens};
use crate::Result;
use crate::math::circle::{
    Count, CountFormula, Counts, Formula, LONGEST_CYCLE, Lead, Reads, Rule, SharedList,
};

/// A rule with `p` is made again for each cell of a table, so only this short a period is worked
/// out for a circle that may be small.
const SHORT_PERIOD: u64 = 32;

/// Each turn divides the step by the size of the circle. Past this length, it is faster to reduce
/// the formula anew.
const MOST_STEP_BITS: u64 = 1 << 12;

/// What `n`, `turn` and `left` gain from a turn to the next, and from a circle to the next.
const NEXT_TURN: [i64; 3] = [0, 1, -1];
const NEXT_SIZE: [i64; 3] = [1, 0, 1];

/// The text of `--rule`, parsed. It is a rule for each step `p`.
#[derive(Clone, Debug)]
pub(crate) struct CountExpression {
    pub(super) program: Program,
    /// Whether the count changes by the same amount on every turn of a circle.
    is_even: bool,
    /// Whether no simpler form is looked for.
    is_as_typed: bool,
    /// The same from turn 2 on, if that is shorter.
    later: Option<Box<Self>>,
    /// The rule, if it does not use `p`. Its clones share one list of counts.
    only_rule: Option<Rule>,
}

/// One count that takes the same people out of some circle as counts that change evenly.
struct SteadyCount {
    count: BigInt,
    /// Of the counts that it stands for.
    sign: Sign,
}

impl CountExpression {
    pub fn parse(text: &str) -> Result<Self> {
        let names = Variables { user: "a rule", names: &VARIABLES };
        let parsed = parse_whole(&mut Tokens::new(text), &names, Type::Integer);
        let (program, _) = parsed.map_err(|fault| fault.report(FLAG, text))?;
        Ok(Self::new(program, false))
    }

    fn new(program: Program, is_as_typed: bool) -> Self {
        let may_simplify = !is_as_typed && !reads_seats(&program);
        let is_even = may_simplify && program.is_affine_in(&[TURN, LEFT]);
        // Circles share one climb under a formula in `left` alone, so none can have its own lead.
        let later =
            program.after_first_turn().filter(|_| may_simplify && !reads_only_left(&program));
        let later = later.map(|later| Box::new(Self::new(later, false)));
        let parsed = Self { program, is_even, is_as_typed, later, only_rule: None };
        Self { only_rule: (!parsed.uses_step()).then(|| parsed.rule(&BigUint::one())), ..parsed }
    }

    /// The same formula, which is never simplified, so that it can check the simplification.
    pub fn as_typed(&self) -> Self {
        Self::new(self.program.clone(), true)
    }

    /// Whether it uses `last` or `before`.
    pub fn reads_seats(&self) -> bool {
        reads_seats(&self.program)
    }

    pub fn uses_step(&self) -> bool {
        self.program.uses(P)
    }

    /// Whether it is just `p`.
    pub fn is_step(&self) -> bool {
        self.program == Program::variable(P)
    }

    /// The rule for the step `p`, from seat 1, in the simplest form that serves every circle.
    pub fn rule(&self, p: &BigUint) -> Rule {
        if let Some(rule) = &self.only_rule {
            return rule.clone();
        }
        let counter = Counter::new(&self.program, self.uses_step().then(|| p.clone()));
        if counter.reads() != Reads::Turn {
            return Rule::formula(Formula::new(counter));
        }
        // No circle is asked about, so any size will do.
        let n = BigUint::one();
        let longest = if self.uses_step() { SHORT_PERIOD } else { LONGEST_CYCLE };
        let simpler = self.rising(&n, p).or_else(|| self.repeating(&n, p, longest));
        let stated = match self.uses_step() {
            true => Formula::new(counter),
            false => Formula::new(SharedList::new(counter)),
        };
        simpler.map_or_else(|| Rule::formula(stated.clone()), |it| it.standing_for(stated.clone()))
    }

    /// The same for a circle of `n` alone, which may be simpler still.
    pub fn rule_at(&self, n: &BigUint, p: &BigUint) -> Rule {
        let rule = self.rule(p);
        let stated = match rule.count() {
            Count::Formula(stated) if !rule.is_simplified() && stated.reads() < Reads::Seats => {
                stated
            }
            _ => return rule,
        };
        let steady = self.steady_count(n, p).and_then(|steady| constant(steady.count));
        let repaid = n.to_u64().map_or(u64::MAX, |n| n / SHORT_PERIOD);
        let longest = repaid.clamp(SHORT_PERIOD, LONGEST_CYCLE);
        let simpler = steady.or_else(|| self.repeating(n, p, longest));
        if let Some(simpler) = simpler {
            return simpler.standing_for(stated.clone());
        }
        match self.lead(n, p) {
            Some(lead) => rule.with_lead(lead),
            None => rule,
        }
    }

    /// For a formula such as `if(turn==1, A, B)`, where B comes to a step or a list.
    fn lead(&self, n: &BigUint, p: &BigUint) -> Option<Lead> {
        let later = Some(self.later.as_ref()?.rule_at(n, p)).filter(Rule::is_simplified)?;
        let first = self.value(n, p, 1).filter(|count| !count.is_zero())?;
        let passed = if first.is_positive() { first - 1 } else { first };
        Some(Lead { count: passed.mod_floor(&n.clone().into()).into_parts().1 + 1u8, later })
    }

    /// The plain steps that the steps `first` and `last` come to in a circle of `n`, if they do,
    /// and evenly spaced steps between them come to evenly spaced ones. With `sign` negative, these
    /// are counted backward.
    pub fn plain_steps(
        &self,
        n: &BigUint,
        [first, last]: [&BigUint; 2],
        sign: Sign,
    ) -> Option<[BigUint; 2]> {
        let step = |p| {
            let steady =
                self.steady_count(n, p).filter(|it| [it.sign, it.count.sign()] == [sign; 2]);
            Some(steady?.count.into_parts().1)
        };
        if first == last {
            return step(first).map(|step| [step.clone(), step]);
        }
        self.program.is_affine_in(&[P]).then(|| Some([step(first)?, step(last)?]))?
    }

    /// For a formula that reads no seats. `turn` may be past the end of the circle.
    pub fn value(&self, n: &BigUint, p: &BigUint, turn: u64) -> Option<BigInt> {
        let signed = |number: &BigUint| BigInt::from(number.clone());
        let variable = |variable| {
            Some(Number::from(match variable {
                N => signed(n),
                P => signed(p),
                TURN => turn.into(),
                _ => signed(n) - (turn - 1),
            }))
        };
        Some(self.program.run(&mut Vec::new(), variable).ok()??.into_big())
    }

    /// The first count, and how much each later one adds, if that is always the same.
    fn first_and_stride(&self, n: &BigUint, p: &BigUint) -> Option<(BigInt, BigInt)> {
        let first = self.is_even.then(|| self.value(n, p, 1))??;
        if n.bits() <= 64 && first.bits() > MOST_STEP_BITS {
            return None;
        }
        let stride = self.value(n, p, 2)? - &first;
        Some((first, stride))
    }

    fn rising(&self, n: &BigUint, p: &BigUint) -> Option<Rule> {
        let (first, stride) = self.first_and_stride(n, p)?;
        if stride.is_zero() {
            return constant(first);
        }
        Counts::growing(first.to_u64()?, stride.to_u64()?).ok().map(Rule::counts)
    }

    /// After how many times the count repeats, where `n`, `turn` and `left` gain `gains` each time.
    fn period_under(&self, p: &BigUint, gains: [i64; 3]) -> Option<u64> {
        let program = match self.uses_step() {
            _ if self.is_as_typed => return None,
            true => &self.program.with_value(P, &BigInt::from(p.clone()).into()),
            false => &self.program,
        };
        program
            .period(|variable| Some(gains[[N, TURN, LEFT].iter().position(|&it| it == variable)?]))
    }

    /// A period of the counts in the turn and in the size of the circle, and how many circles in a
    /// row show all the counts.
    pub fn size_period(&self, p: &BigUint) -> Option<(u64, u64)> {
        let short = |gains| self.period_under(p, gains).filter(|&it| it <= LONGEST_CYCLE);
        let (turns, sizes) = (short(NEXT_TURN)?, short(NEXT_SIZE)?);
        Some((turns.lcm(&sizes), if reads_only_left(&self.program) { 1 } else { sizes }))
    }

    /// The list that the counts repeat, if it has at most `longest` of them.
    fn repeating(&self, n: &BigUint, p: &BigUint, longest: u64) -> Option<Rule> {
        let period = self.period_under(p, NEXT_TURN)?;
        let turns = (period <= longest).then_some(1..=period)?;
        let counts = turns.map(|turn| self.value(n, p, turn)?.to_i64());
        Rule::signed_counts(&counts.collect::<Option<Vec<_>>>()?).ok()
    }

    /// `None` unless the counts change evenly, and stay on one side of 0 throughout the circle.
    fn steady_count(&self, n: &BigUint, p: &BigUint) -> Option<SteadyCount> {
        // A circle of 1 has no count. It takes that of 2, with which it may share a climb.
        let n = n.clone().max(2u8.into());
        let (first, stride) = self.first_and_stride(&n, p)?;
        let n = BigInt::from(n);
        let last = &first + &stride * (&n - 2u8);
        if first.is_zero() || first.sign() != last.sign() {
            return None;
        }
        // Turn k counts first + stride (k - 1) among n - k + 1 people. Less whole laps, that is
        // first + stride n on every turn. A count of -c takes the person that 1 - c would, onward.
        let sign = first.sign();
        let onward = first + stride * n + u8::from(sign == Sign::Minus);
        let count = if onward.is_positive() { onward } else { onward - 1 };
        Some(SteadyCount { count, sign })
    }
}

fn reads_seats(program: &Program) -> bool {
    program.uses(LAST) || program.uses(BEFORE)
}

fn constant(count: BigInt) -> Option<Rule> {
    match count.to_biguint() {
        Some(step) => Rule::big_step(step).ok(),
        None => Rule::signed_counts(&[count.to_i64()?]).ok(),
    }
}
