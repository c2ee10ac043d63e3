//! An axis: the values that it spans, and where its ticks fall.
//!
//! A logarithmic axis holds logarithms throughout, so it reaches far past the range of `f64`.

/// Leaves room to add and subtract values within `f64`.
pub(super) const LARGEST_LINEAR: f64 = 1e290;

/// The share of a step by which a tick may miss the end of its axis, through rounding alone.
const SLACK: f64 = 1e-9;

#[derive(Clone, Debug, Default)]
pub(super) struct Axis {
    pub label: String,
    pub low: f64,
    pub high: f64,
    pub is_log: bool,
    /// Every value is an integer, so no tick falls between two.
    pub is_whole: bool,
    /// What the values are distances from, where they are huge and lie close together.
    pub origin: f64,
    /// Whether the user has chosen the low end, and the high one.
    pub is_fixed: [bool; 2],
}

pub(super) type Tick = (f64, String);

impl Axis {
    /// Where `value` lies, from 0 at the low end to 1 at the high end.
    pub fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }

    /// Adds `share` of the span at each end that is not fixed, and gives a span to an axis that has none.
    pub fn padded(&self, share: f64) -> Self {
        let (span, size) = (self.high - self.low, self.high.abs());
        let margin = if span > size * 1e-13 { span * share } else { (size * 1e-6).max(0.5) };
        let [below, above] = self.is_fixed.map(|is_fixed| if is_fixed { 0.0 } else { margin });
        Self { low: self.low - below, high: self.high + above, ..self.clone() }
    }

    /// Moves each end that has a limit to it, for good.
    pub fn limited(self, limits: [Option<f64>; 2]) -> Self {
        let (low, high) = (limits[0].unwrap_or(self.low), limits[1].unwrap_or(self.high));
        Self { low, high, is_fixed: limits.map(|limit| limit.is_some()), ..self }
    }

    /// At most about `count` ticks, at round values.
    pub fn ticks(&self, count: f64) -> Vec<Tick> {
        let (low, high) = (self.low, self.high);
        if !self.is_log {
            let (multiples, power) =
                round_values(low, high, count, self.is_whole && high - low >= 1.0);
            let is_plain =
                low.abs().max(high.abs()) < 1e6 && power > -6 || (-1..3).contains(&power);
            return multiples.map(|m| (scaled(m, power), spell(m, power, is_plain))).collect();
        }
        let decade = low.floor() as i64;
        let marks: Vec<(i64, i64)> = if high - low < 0.8 {
            let [from, to] = [low, high].map(|end| 10f64.powf(end - low.floor()));
            let (multiples, power) = round_values(from, to, count, false);
            multiples.map(|multiple| (multiple, power + decade)).collect()
        } else if high - low < (count / 3.0).max(2.0) {
            (decade..=high as i64).flat_map(|power| [1, 2, 5].map(|m| (m, power))).collect()
        } else {
            let (multiples, power) = round_values(low, high, count, true);
            multiples.map(|multiple| (1, scaled(multiple, power) as i64)).collect()
        };
        let is_plain = low > -4.0 && high < 6.0;
        let tick = |(m, power)| ((m as f64).log10() + power as f64, spell(m, power, is_plain));
        let is_on_axis = |(at, _): &Tick| (-SLACK..=1.0 + SLACK).contains(&self.share(*at));
        marks.into_iter().map(tick).filter(is_on_axis).collect()
    }
}

/// The multiples of 1, 2 or 5 times a power of ten that lie in a range, in units of that power.
fn round_values(
    low: f64,
    high: f64,
    count: f64,
    is_whole: bool,
) -> (impl Iterator<Item = i64>, i64) {
    let least = ((high - low) / count.max(3.0)).max(if is_whole { 1.0 } else { 1e-300 });
    let (digit, power) = round_step(least);
    let step = scaled(digit, power);
    let indices = (low / step - SLACK).ceil() as i64..=(high / step + SLACK).floor() as i64;
    (indices.map(move |index| index * digit), power)
}

/// The first of 1, 2 and 5 times a power of ten to reach `least`, as that digit and that power.
pub(super) fn round_step(least: f64) -> (i64, i64) {
    let power = least.log10().floor() as i64;
    let fits = |digit: &i64| scaled(*digit, power) >= least;
    [1, 2, 5].into_iter().find(fits).map_or((1, power + 1), |digit| (digit, power))
}

pub(super) fn scaled(multiple: i64, power: i64) -> f64 {
    multiple as f64 * 10f64.powi(power as i32)
}

/// `multiple` times ten to the `power`, written from its digits so that nothing is rounded.
fn spell(multiple: i64, power: i64, is_plain: bool) -> String {
    let sign = if multiple < 0 { "−" } else { "" };
    let digits = multiple.unsigned_abs().to_string();
    let with_point = |digits: &str, whole_len: usize| {
        let text = format!("{sign}{}.{}", &digits[..whole_len], &digits[whole_len..]);
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    if multiple == 0 {
        digits
    } else if is_plain && power >= 0 {
        format!("{sign}{digits}{}", "0".repeat(power as usize))
    } else if is_plain {
        let places = power.unsigned_abs() as usize;
        let padded = format!("{digits:0>0$}", places + 1);
        with_point(&padded, padded.len() - places)
    } else {
        let exponent = superscript(power + digits.len() as i64 - 1);
        match with_point(&digits, 1).as_str() {
            "1" => format!("10{exponent}"),
            mantissa => format!("{mantissa}×10{exponent}"),
        }
    }
}

fn superscript(number: i64) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    let raise = |c: char| c.to_digit(10).map_or('⁻', |digit| DIGITS[digit as usize]);
    number.to_string().chars().map(raise).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ticks_are_round_and_exactly_spelled() {
        for (low, high, is_log, is_whole, expected) in [
            (0.5, 3.5, false, true, "1 2 3"),
            (-0.25, 0.31, false, false, "−0.2 −0.1 0 0.1 0.2 0.3"),
            (0.3, 0.7, false, false, "0.3 0.4 0.5 0.6 0.7"),
            (0.0, 5e7, false, true, "0 10⁷ 2×10⁷ 3×10⁷ 4×10⁷ 5×10⁷"),
            (1e9, 1e9 + 1.0, false, true, "1000000000 1000000001"),
            (0.0, 1.5, true, false, "1 2 5 10 20"),
            (-1.2, 3.1, true, false, "0.1 1 10 100 1000"),
            (0.0, 1000.0, true, false, "10⁰ 10²⁰⁰ 10⁴⁰⁰ 10⁶⁰⁰ 10⁸⁰⁰ 10¹⁰⁰⁰"),
            (500.01, 500.5, true, false, "1.5×10⁵⁰⁰ 2×10⁵⁰⁰ 2.5×10⁵⁰⁰ 3×10⁵⁰⁰"),
        ] {
            let axis = Axis { low, high, is_log, is_whole, ..Axis::default() };
            let labels: Vec<String> = axis.ticks(6.0).into_iter().map(|(_, label)| label).collect();
            assert_eq!(labels.join(" "), expected);
        }
    }
}
