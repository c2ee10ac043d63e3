//! `digits`: a(kq+r) from a(q), its neighbours, n and 1, for a base k.

use super::classes::{Case, Class};
use super::relation::Summand::{Earlier, Power};
use super::relation::find;
use super::{Kind, linear};

const MOST_BASE: i128 = 16;
const NEIGHBOURS: [i128; 5] = [0, 1, -1, 2, -2];

pub(super) struct Digits;

impl Kind for Digits {
    fn name(&self) -> &'static str {
        "digits"
    }

    fn most_classes(&self) -> i128 {
        36
    }

    fn fit<'a>(&self, class: &Class<'a>) -> Option<Case<'a>> {
        let mut bases = (2..=MOST_BASE).filter(|base| class.parts() % base == 0);
        linear::plain(class).or_else(|| bases.find_map(|base| in_base(class, base)))
    }
}

fn in_base<'a>(class: &Class<'a>, base: i128) -> Option<Case<'a>> {
    // With a stride, the digits are those of the term's place, so that a(q) is among the terms.
    let stride = class.sequence.stride;
    let neighbour = |&offset: &i128| Earlier {
        times: stride,
        divisor: stride * base,
        plus: class.residue % stride + stride * offset,
    };
    let with = |offsets: &[i128]| {
        let summands = [Power(0), Power(1)].into_iter().chain(offsets.iter().map(neighbour));
        find(class, &summands.collect::<Vec<_>>())
    };
    NEIGHBOURS.chunks(1).find_map(with).or_else(|| with(&NEIGHBOURS))
}
