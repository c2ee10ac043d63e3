//! Which of the numbered cells of `gergonne` each shard takes.

use std::ops::Range;

use num_bigint::BigUint;

use crate::engine::Shard;
use crate::math::gergonne::Trick;
use crate::tables::gergonne::Selection;

pub(crate) fn shard_cells(
    trick: &Trick,
    selection: &Selection,
    shard: Option<Shard>,
) -> Range<BigUint> {
    let total = match selection {
        Selection::Everything => trick.all_ranks().total(),
        Selection::Ranks(lists) => lists.len().into(),
        Selection::Positions(positions) => positions.len().unwrap_or_default() * trick.most_lists(),
    };
    let Shard { index, count } = shard.unwrap_or(Shard { index: 0, count: 1 });
    &total * index / count..&total * (index + 1) / count
}

#[cfg(test)]
mod tests {
    use num_traits::ToPrimitive;

    use super::*;
    use crate::engine::range::Numbers;

    #[test]
    fn shards_begin_where_the_first_release_began_them() {
        let firsts = |trick: Trick, selection: Selection| {
            let cells = |index| shard_cells(&trick, &selection, Some(Shard { index, count: 7 }));
            [1, 3, 6].map(|index| cells(index).start.to_u64().unwrap())
        };
        let positions = |text| Selection::Positions(Numbers::parse("--position", text).unwrap());
        assert_eq!(firsts(Trick::new(4).unwrap(), Selection::Everything), [36, 109, 219]);
        assert_eq!(firsts(Trick::new(3).unwrap(), positions("1..27")), [3, 11, 23]);
        let trick = Trick::with_cards(3, 21u8.into()).unwrap().with_rounds(6).unwrap();
        assert_eq!(firsts(trick, positions("2..20:2")), [48, 145, 291]);
    }
}
