//! The flags that say how a circle is counted.

use std::sync::Arc;

use super::{Circles, Counting, Family, Starts};
use crate::engine::expr::CountExpression;
use crate::engine::range::{Numbers, RangeSpec, parse_held, parse_signed, parse_word};
use crate::engine::{Flag, Range, flags, text_or};
use crate::math::circle::{Count, Counts, Start, rule_of};
use crate::{Error, Result};

const DEFAULT_STEP: &str = "2";

flags! {
    struct StartFlags with start_setters {
        /// Counting starts at this seat: 5, n//2+1; a range gets a column
        start: Option<Range> = Flag::varying("--start", "SEAT").in_circle(),
        /// This seat leaves first, and the count goes on after it
        first_out: Option<Range> = Flag::varying("--first-out", "SEAT").in_circle().excludes(&["--start"]),
    }
}

impl StartFlags {
    pub fn starts(&self) -> Result<Starts> {
        match (&self.start, &self.first_out) {
            (Some(seat), _) => Starts::parse(Start::At, seat.text()),
            (_, Some(seat)) => Starts::parse(Start::FirstOut, seat.text()),
            _ => Ok(Starts::default()),
        }
    }
}

flags! {
    struct RuleFlags with rule_setters {
        /// Each turn's count, as a formula in n, p, turn, left, last and before: 'prime(turn)'
        rule: Option<String> = Flag::unspaced("--rule", "EXPR"),
        /// Whoever is counted out loses one of this many lives, and leaves with the last; a range gets a column
        lives: Option<Range> = Flag::varying("--lives", "L").excludes(&["--rule"]),
        /// The people stand in a line, and the count turns back at each end
        line: Option<bool> = Flag::switch("--line").excludes(&["--rule"]),
        /// Each seat holds a count, and whoever leaves sets the next; the first is p: 2,5,-1
        held: Option<Range> = Flag::new("--held", "LIST").signed()
            .excludes(&["--rule", "--lives", "--line"]),
    }
}

impl RuleFlags {
    pub fn family(&self) -> Result<Family> {
        if let Some(text) = &self.rule {
            let formula = CountExpression::parse(text)?;
            return Ok(if formula.is_step() { Family::PLAIN } else { Family::Formula(formula) });
        }
        if let Some(list) = &self.held {
            return Ok(Family::Held(Arc::new(parse_held("--held", list.text())?)));
        }
        let lives =
            self.lives.as_ref().map_or(Ok(1), |lives| parse_word("--lives", lives.text()))?;
        Ok(Family::Step { lives, in_line: self.line == Some(true) })
    }
}

flags! {
    struct CountingFlags with counting_setters {
        /// Every p-th leaves: 3, 1..100, n, 1..n
        p: Option<Range> = Flag::range("-p", "RANGE").default(DEFAULT_STEP),
        from: crate::tables::counting::StartFlags,
        /// Turn k counts the k-th number; a finite list repeats; -3 goes backward: 3,1,2 or 1..
        counts: Option<Range> = Flag::new("--counts", "LIST").signed()
            .excludes(&["-p", "--rule", "--lives", "--line", "--held"]),
        /// A repeating deal: U puts the top card under, D deals it down
        pattern: Option<String> = Flag::new("--pattern", "WORD")
            .excludes(&["-p", "--counts", "--rule", "--lives", "--line", "--held"]),
        rules: crate::tables::counting::RuleFlags,
    }
}

impl CountingFlags {
    pub fn circles(&self, n: &str) -> Result<Circles> {
        Ok(Circles { asked: Numbers::parse("-n", n)?, counting: self.counting()? })
    }

    pub fn is_given(&self) -> bool {
        *self != Self::default()
    }

    pub fn counting(&self) -> Result<Counting> {
        let family = if let Some(list) = &self.counts {
            let rule = rule_of(parse_signed("--counts", list.text())?);
            let rule = rule.map_err(|error| error.about("--counts"))?;
            match rule.count() {
                Count::Varying(counts) => Family::Listed(counts.clone()),
                _ => Family::Signed(rule),
            }
        } else if let Some(word) = &self.pattern {
            Family::Listed(Counts::from_pattern(word).map_err(|error| error.about("--pattern"))?)
        } else {
            self.rules.family()?
        };
        if self.p.is_some() && !family.uses_step() {
            return Err(Error::bad_input("-p: the rule does not use p; use it, or leave -p out"));
        }
        let steps =
            family.uses_step().then(|| RangeSpec::parse("-p", text_or(&self.p, DEFAULT_STEP)));
        Ok(Counting { steps: steps.transpose()?, family, start: self.from.starts()? })
    }
}
