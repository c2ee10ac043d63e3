//! How near to 0 a formula in radicals can be without being 0.
//!
//! The value is a quotient of two algebraic integers. If no conjugate of the first passes `u`, and
//! none of the second `l`, then a value other than 0 is at least `1 / (l u^(D-1))`, where `D` is
//! the product of the degrees of the distinct radicals. (Burnikel, Funke, Mehlhorn, Schirra and
//! Schmitt, "A separation bound for real algebraic expressions", Algorithmica 55, 2009.)

use num_traits::ToPrimitive;

use super::{Node, Real, is_same};
use crate::engine::expr::number::Number;
use crate::engine::expr::operator::Operator::*;

impl Real {
    /// The value is 0 if it is nearer to 0 than 2 to the minus this. `None` if it is not made of
    /// radicals alone.
    pub(super) fn separation_bits(&self) -> Option<f64> {
        let mut radicals: Vec<(&Number, f64)> = Vec::new();
        // The binary logarithms of u and l.
        let leaf = |number: &Number| {
            let exact = number.is_exact().then(|| number.exact())?;
            Some([exact.numer(), exact.denom()].map(|part| part.bits() as f64))
        };
        let [u, l] =
            self.fold(leaf, |Node { operator, operands: [base, exponent], .. }, [a, b]| {
                let ([u, l], [v, m]) = (a?, b?);
                let (times, degree) = match operator {
                    Negate => return a,
                    Add | Subtract => return Some([(u + m).max(v + l) + 1.0, l + m]),
                    Multiply => return Some([u + v, l + m]),
                    Ratio => return Some([u + m, l + v]),
                    Sqrt => (1.0, 2.0),
                    Raise if exponent.is_exact() => {
                        (exponent.exact().numer().to_f64()?, exponent.exact().denom().to_f64()?)
                    }
                    _ => return None,
                };
                let is_known = |known: &(&Number, f64)| known.1 == degree && is_same(known.0, base);
                if degree > 1.0 && !radicals.iter().any(is_known) {
                    radicals.push((base, degree));
                }
                let u = (u + (degree - 1.0) * l) / degree;
                Some(if times < 0.0 { [-times * l, -times * u] } else { [times * u, times * l] })
            })?;
        let degree: f64 = radicals.iter().map(|radical| radical.1).product();
        Some((l + (degree - 1.0) * u) * 1.001 + 1.0).filter(|bits| bits.is_finite())
    }
}
