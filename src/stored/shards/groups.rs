//! Which steps each shard of a search for a group tries.

use num_bigint::BigUint;
use num_traits::One;

use crate::Result;
use crate::engine::Shard;
use crate::math::groups::{GroupSearch, Progression};

/// Shards search the steps below this, and `merge` any that are needed after it. It comes after
/// `n` choose `k` steps of the first progression for each step wanted.
pub(crate) fn bound(search: &GroupSearch) -> BigUint {
    let (Some((size, kept)), Some(part)) = (search.counted_and_kept(), search.parts().first())
    else {
        return BigUint::one();
    };
    let mut len = BigUint::from(search.wanted().unwrap_or(1));
    for chosen in (0..kept.min(size - kept)).take(256) {
        len = len * (size - chosen) / (chosen + 1);
    }
    if let Some(last) = &part.last {
        let all = (last - &part.first) / &part.stride + 1u8;
        len = if search.wanted().is_some() { len.min(all) } else { all };
    }
    &part.first + &part.stride * len
}

pub(crate) fn share(whole: GroupSearch, shard: Shard) -> Result<GroupSearch> {
    let parts = interleaved(whole.parts(), &bound(&whole), shard);
    whole.over(parts)
}

/// Every `count`-th step below `bound` of each progression, from the one at `index`.
fn interleaved(
    parts: &[Progression],
    bound: &BigUint,
    Shard { index, count }: Shard,
) -> Vec<Progression> {
    let last = bound - 1u8;
    let share = |part: &Progression| {
        let (first, stride) = (&part.first + &part.stride * index, &part.stride * count);
        let last = part.last.as_ref().map_or(&last, |own| own.min(&last)).clone();
        (first <= last).then_some(Progression { first, stride, last: Some(last) })
    };
    parts.iter().filter_map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::circle::Start;
    use crate::math::groups::{Group, Method};
    use crate::math::simd::Level;

    fn part(first: u32, stride: u32, last: Option<u32>) -> Progression {
        Progression { first: first.into(), stride: stride.into(), last: last.map(Into::into) }
    }

    #[test]
    fn searches_have_their_released_shards() {
        let three = || Group::new(12, &[1, 2, 12], Start::default());
        let evens =
            |out: u8| Group::new(14, &[2, 4, 6, 8, 10, 12, 14], Start::FirstOut(out.into()));
        let half = Group::new(20, &Vec::from_iter(1..=10), Start::default());
        for (group, steps, wanted, expected) in [
            (half, part(1, 1, None), 1, 184_757u32),
            (three(), part(7, 3, None), 5, 3307),
            (three(), part(1, 1, Some(100)), 5, 101),
            (evens(1), part(1, 1, None), 1, 1717),
            (evens(2), part(1, 1, None), 1, 1),
        ] {
            let (group, steps) = (group.unwrap().into(), vec![steps]);
            let search = GroupSearch::new(group, steps, Some(wanted), Method::Auto, Level::best());
            assert_eq!(bound(&search.unwrap()), expected.into());
        }
        let parts = [part(1, 2, Some(99)), part(200, 1, None), part(400, 1, None)];
        let expected = [part(3, 6, Some(99)), part(201, 3, Some(288))];
        let found = interleaved(&parts, &289u32.into(), Shard { index: 1, count: 3 });
        assert_eq!(format!("{found:?}"), format!("{expected:?}"));
    }
}
