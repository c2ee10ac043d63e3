//! The vector loops. Each lane has a card of its own, at a stage of its own, and takes the next card
//! when that one is over, so that no lane waits for a slow neighbour.

pub(super) mod leaps;
pub(super) mod traces;

/// The places of the set bits of `mask`.
fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        lane
    })
}
