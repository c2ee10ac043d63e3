//! `linear`: a period, a polynomial for each residue, or a linear recurrence.

use super::Kind;
use super::classes::{Case, Class};
use super::relation::Summand::{self, Power};
use super::relation::find;

const MOST_DEGREE: u32 = 8;
const MOST_ORDER: usize = 24;

pub(super) struct Polynomial;

impl Kind for Polynomial {
    fn name(&self) -> &'static str {
        "linear"
    }

    /// A longer period reads better as a recurrence.
    fn most_classes(&self) -> i128 {
        12
    }

    fn fit<'a>(&self, class: &Class<'a>) -> Option<Case<'a>> {
        find(class, &(0..=MOST_DEGREE).map(Power).collect::<Vec<_>>())
    }
}

/// A case un+v, which the other kinds allow for the classes that need nothing more.
pub(super) fn plain<'a>(class: &Class<'a>) -> Option<Case<'a>> {
    find(class, &[Power(0), Power(1)]).map(|case| Case { is_plain: true, ..case })
}

pub(super) struct Recurrence;

impl Kind for Recurrence {
    fn name(&self) -> &'static str {
        "linear"
    }

    fn most_classes(&self) -> i128 {
        4
    }

    fn fit<'a>(&self, class: &Class<'a>) -> Option<Case<'a>> {
        let with_lags = |step: i128, order: usize| {
            let lags = (1..=order as i128).map(|lag| Summand::lag(lag * step));
            find(class, &[Power(0), Power(1)].into_iter().chain(lags).collect::<Vec<_>>())
        };
        let dense = with_lags(class.sequence.stride, MOST_ORDER.min(class.terms.len() / 4));
        let periods = (1..=class.terms.len() as i128 / 5).take_while(|_| !(class.sequence.stop)());
        let periodic =
            periods.map(|period| period * class.modulus).find_map(|lag| with_lags(lag, 2));
        periodic.into_iter().chain(dense).min_by_key(|case| case.text.len())
    }
}
