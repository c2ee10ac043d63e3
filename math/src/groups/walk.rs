//! The state of a circle between turns, followed forward from the start or backward from the end.

use num_traits::PrimInt;

use super::ring::Ring;

/// A way through the turns that tells, at each, which offsets keep the group whole.
pub(super) trait TurnWalk: Clone + Send + Sync + 'static {
    type State: Clone + Send + Sync;

    fn roots(&self) -> Vec<Self::State>;
    fn allows(&self, state: &Self::State, size: u32, offset: u32) -> bool;
    /// The state after a turn that is allowed.
    fn after(&self, state: &Self::State, size: u32, offset: u32) -> Self::State;
}

/// Forward, on a bit for each seat that must leave, with the next to be counted as bit 0.
#[derive(Clone)]
pub(super) struct Masks<W>(pub W);

impl<W: PrimInt + Send + Sync + 'static> TurnWalk for Masks<W> {
    type State = W;

    fn roots(&self) -> Vec<W> {
        vec![self.0]
    }

    #[inline(always)]
    fn allows(&self, &mask: &W, _size: u32, offset: u32) -> bool {
        mask >> offset as usize & W::one() == W::one()
    }

    #[inline(always)]
    fn after(&self, &mask: &W, size: u32, offset: u32) -> W {
        let passed = mask & ((W::one() << offset as usize) - W::one());
        mask >> offset as usize >> 1 | passed << (size - 1 - offset) as usize
    }
}

/// How many people are in each gap, and a position. Who they are makes no difference to the count.
#[derive(Clone)]
pub(super) struct Gaps<C> {
    filled: C,
    position: u32,
}

/// Forward, in a circle of any size. The position is the next to be counted.
#[derive(Clone)]
pub(super) struct Emptying(pub std::sync::Arc<Ring>);

impl Emptying {
    /// The position that a turn removes, and its gap if it is in one.
    #[inline(always)]
    fn target(&self, state: &Gaps<Vec<u32>>, size: u32, offset: u32) -> (u32, Option<usize>) {
        let position = state.position + offset;
        let position = position.min(position.wrapping_sub(size));
        let mut end = 0;
        for (gap, (stretch, filled)) in self.0.stretches.iter().zip(&state.filled).enumerate() {
            end += stretch.kept + filled;
            if position < end {
                return (position, (position >= end - filled).then_some(gap));
            }
        }
        (position, None)
    }
}

impl TurnWalk for Emptying {
    type State = Gaps<Vec<u32>>;

    fn roots(&self) -> Vec<Self::State> {
        let filled = self.0.stretches.iter().map(|stretch| stretch.gap).collect();
        vec![Gaps { filled, position: self.0.start }]
    }

    #[inline(always)]
    fn allows(&self, state: &Self::State, size: u32, offset: u32) -> bool {
        self.target(state, size, offset).1.is_some()
    }

    fn after(&self, state: &Self::State, size: u32, offset: u32) -> Self::State {
        let (position, gap) = self.target(state, size, offset);
        let mut filled = state.filled.clone();
        filled[gap.expect("the turn is allowed")] -= 1;
        Gaps { filled, position }
    }
}

/// Counts for the gaps: an array, padded with gaps that have no room, or a vector.
pub(super) trait GapCounts:
    AsRef<[u32]> + AsMut<[u32]> + Clone + Send + Sync + 'static
{
    fn padded(counts: impl Iterator<Item = u32>) -> Self;
}

impl<const GAPS: usize> GapCounts for [u32; GAPS] {
    fn padded(mut counts: impl Iterator<Item = u32>) -> Self {
        std::array::from_fn(|_| counts.next().unwrap_or(0))
    }
}

impl GapCounts for Vec<u32> {
    fn padded(counts: impl Iterator<Item = u32>) -> Self {
        counts.collect()
    }
}

/// Where the count began that ended at `position`, in `1..=size`: the cut is followed by a seat that
/// stays, so a place at the cut belongs to the last gap.
#[inline(always)]
pub(super) fn count_back(position: u32, size: u32, offset: u32) -> u32 {
    position + if position > offset { 0 } else { size } - offset
}

/// Backward, seating people again. The position is that of the one who leaves on the turn at hand.
///
/// Counting back from there gives the place of the one who left just before, which must be in a gap
/// with room; on the first turn of all it must give the start.
#[derive(Clone)]
pub(super) struct Refilling<C> {
    kept: C,
    room: C,
    size: u32,
    start: u32,
}

impl<C: GapCounts> Refilling<C> {
    pub fn new(ring: &Ring) -> Self {
        Self {
            kept: C::padded(ring.stretches.iter().map(|stretch| stretch.kept)),
            room: C::padded(ring.stretches.iter().map(|stretch| stretch.gap)),
            size: ring.size,
            start: ring.start,
        }
    }

    /// For each gap, whether it has room and holds `place`.
    #[inline(always)]
    fn takers<'a>(&'a self, state: &'a Gaps<C>, place: u32) -> impl Iterator<Item = bool> + 'a {
        let mut end = 0;
        let gaps = self.kept.as_ref().iter().zip(self.room.as_ref()).zip(state.filled.as_ref());
        gaps.map(move |((kept, room), filled)| {
            end += kept + filled;
            (end.wrapping_sub(place) <= *filled) & (filled < room)
        })
    }
}

impl<C: GapCounts> TurnWalk for Refilling<C> {
    type State = Gaps<C>;

    fn roots(&self) -> Vec<Gaps<C>> {
        let (mut position, mut roots) = (0, Vec::new());
        let gaps = self.room.as_ref().len();
        for (gap, (kept, &room)) in self.kept.as_ref().iter().zip(self.room.as_ref()).enumerate() {
            position += kept;
            if room > 0 {
                let filled = C::padded((0..gaps).map(|other| u32::from(other == gap)));
                roots.push(Gaps { filled, position });
            }
        }
        roots
    }

    #[inline(always)]
    fn allows(&self, state: &Gaps<C>, size: u32, offset: u32) -> bool {
        let place = count_back(state.position, size, offset);
        if size == self.size {
            return place % size == self.start;
        }
        self.takers(state, place).fold(false, |any, takes| any | takes)
    }

    #[inline(always)]
    fn after(&self, state: &Gaps<C>, size: u32, offset: u32) -> Gaps<C> {
        let position = count_back(state.position, size, offset);
        let mut filled = state.filled.clone();
        for (filled, takes) in filled.as_mut().iter_mut().zip(self.takers(state, position)) {
            *filled += u32::from(takes);
        }
        Gaps { filled, position }
    }
}
