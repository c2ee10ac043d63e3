//! The forms un+v, which `order` and `members` take as moduli.

use super::classes::Class;
use super::text::{over, sum};

/// `(times*n + plus) / divisor`, which is whole for each n of its class.
#[derive(Clone, Copy)]
pub(super) struct Form {
    times: i128,
    plus: i128,
    divisor: i128,
}

impl Form {
    /// The bound on `times` and on the size of `plus`.
    const MOST: i128 = 12;

    /// The forms to try on a class, the simplest first.
    pub fn all(class: &Class) -> Vec<Self> {
        let mut forms = Vec::new();
        for times in 1..=Self::MOST {
            for plus in -Self::MOST..=Self::MOST {
                forms.push(Self { times, plus, divisor: 1 });
                if times % 2 == 1 && class.modulus % 2 == 0 && (class.residue + plus) % 2 == 0 {
                    forms.push(Self { times, plus, divisor: 2 });
                }
            }
        }
        forms.sort_by_key(|form| (form.divisor, form.times + form.plus.abs()));
        forms
    }

    /// The value, if it can be a modulus in a machine word.
    pub fn at(self, n: i128) -> Option<u64> {
        u64::try_from((self.times * n + self.plus) / self.divisor).ok().filter(|&value| value > 0)
    }

    pub fn text(self) -> String {
        over(&sum([(self.times, "n"), (self.plus, "")]), self.divisor)
    }

    /// The text of one less than this form, divided by `index`.
    pub fn less_one_over(self, index: i128) -> String {
        let (plus, divisor) = (self.plus - self.divisor, self.divisor * index);
        let common = [self.times, plus].into_iter().fold(divisor, num_integer::gcd);
        Self { times: self.times / common, plus: plus / common, divisor: divisor / common }.text()
    }
}
