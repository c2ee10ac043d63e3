//! Shortest routes through the places of a deck. Places and moves are numbered from 1.

use std::collections::VecDeque;

use crate::Result;
use crate::math::interrupt;
use crate::math::shuffle::Permutation;

const PLACES_BETWEEN_CHECKS: usize = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Naive,
    Spread,
}

/// One move, as the place to which it takes each place. Entry 0 is not used.
pub(super) struct Dealt(Vec<u32>);

impl From<&Permutation> for Dealt {
    fn from(shuffle: &Permutation) -> Self {
        Self([0].into_iter().chain(shuffle.positions().into_iter().map(|at| at as u32)).collect())
    }
}

/// The end of a route: its length, its last move, and the place before that.
#[derive(Clone, Copy)]
struct Arrival {
    length: u32,
    by: u32,
    before: u32,
}

const UNREACHED: u32 = u32::MAX;

/// The first of the shortest routes from one start to every place.
pub(super) struct Routes {
    arrivals: Vec<Arrival>,
    pub longest: u32,
}

impl Routes {
    /// The queue holds the routes of each length in dictionary order, so the first to reach a place
    /// is the one that is wanted.
    pub fn search(moves: &[Dealt], start: u64) -> Result<Self> {
        let mut arrivals = vec![Arrival { length: UNREACHED, by: 0, before: 0 }; moves[0].0.len()];
        arrivals[start as usize].length = 0;
        let (mut queue, mut visited, mut longest) = (VecDeque::from([start as u32]), 0usize, 0);
        while let Some(before) = queue.pop_front() {
            visited += 1;
            if visited.is_multiple_of(PLACES_BETWEEN_CHECKS) {
                interrupt::check()?;
            }
            longest = arrivals[before as usize].length;
            for (Dealt(places), by) in moves.iter().zip(1..) {
                let place = places[before as usize];
                if arrivals[place as usize].length == UNREACHED {
                    arrivals[place as usize] = Arrival { length: longest + 1, by, before };
                    queue.push_back(place);
                }
            }
        }
        Ok(Self { arrivals, longest })
    }

    pub fn length(&self, end: u64) -> Option<u64> {
        let length = self.arrivals[end as usize].length;
        (length != UNREACHED).then_some(length.into())
    }

    pub fn to(&self, end: u64) -> Option<Vec<u64>> {
        let (mut route, mut place) = (vec![0; self.length(end)? as usize], end as usize);
        for step in route.iter_mut().rev() {
            let Arrival { by, before, .. } = self.arrivals[place];
            (*step, place) = (by.into(), before as usize);
        }
        Some(route)
    }
}

/// Finds how far each place is from `end`, and then always makes the first move that comes nearer.
pub(super) fn naive_route(moves: &[Dealt], start: u64, end: u64) -> Result<Option<Vec<u64>>> {
    let undone = |Dealt(places): &Dealt| {
        let mut sources = vec![0; places.len()];
        places.iter().zip(0u32..).for_each(|(&place, source)| sources[place as usize] = source);
        sources
    };
    let sources = Vec::from_iter(moves.iter().map(undone));
    let mut distances = vec![UNREACHED; sources[0].len()];
    let (mut place, mut ring, mut distance) = (start as usize, vec![end as u32], 0);
    while !ring.is_empty() && distances[place] == UNREACHED {
        interrupt::check()?;
        for at in std::mem::take(&mut ring) {
            if distances[at as usize] == UNREACHED {
                distances[at as usize] = distance;
                ring.extend(sources.iter().map(|sources| sources[at as usize]));
            }
        }
        distance += 1;
    }
    if distances[place] == UNREACHED {
        return Ok(None);
    }
    let mut route = Vec::new();
    while distances[place] > 0 {
        let mut tried = moves.iter().map(|Dealt(places)| places[place] as usize).zip(1..);
        let nearer = tried.find(|&(next, _)| distances[next] < distances[place]);
        let (next, by) = nearer.expect("a place has its distance from a nearer one");
        route.push(by);
        place = next;
    }
    Ok(Some(route))
}
