//! One storey of the tree of counts.
//!
//! A node is a cache line that holds, for each child, the number of people in the children before
//! it. One vector comparison with a rank both finds the child and marks the counts to lower.
//!
//! A search is carried down as one number: the first position that its node covers, plus its rank
//! within that node. Nodes cover a power of two, so the two never mix.

use crate::simd::Level;

/// A count, stored with its top bit flipped, since AVX2 compares only signed numbers.
pub(super) trait Counter: Copy + Ord + From<bool> + std::ops::SubAssign {
    fn encode(count: u64) -> Self;
    fn decode(self) -> u64;
}

macro_rules! counters {
    ($($signed:ty: $unsigned:ty),*) => {$(
        impl Counter for $signed {
            #[inline(always)]
            fn encode(count: u64) -> Self {
                count as Self ^ Self::MIN
            }

            #[inline(always)]
            fn decode(self) -> u64 {
                ((self ^ Self::MIN) as $unsigned).into()
            }
        }
    )*};
}
counters!(i16: u16, i32: u32, i64: u64);

#[derive(Clone, Copy, Debug)]
#[repr(align(64))]
struct Node<C, const WAYS: usize>([C; WAYS]);

/// Nodes of `WAYS` children, each child covering `2^child_bits` positions.
#[derive(Clone, Debug)]
pub(super) struct Tier<C, const WAYS: usize> {
    nodes: Vec<Node<C, WAYS>>,
    child_bits: u32,
}

impl<C: Counter, const WAYS: usize> Tier<C, WAYS> {
    /// The tier above children with these numbers of people, and the number under each node.
    pub fn over(
        mut children: impl ExactSizeIterator<Item = u64>,
        child_bits: u32,
    ) -> (Self, Vec<u64>) {
        assert!(child_bits + WAYS.ilog2() <= 8 * size_of::<C>() as u32, "the counts would wrap");
        let node_count = children.len().div_ceil(WAYS);
        let node = |_| {
            let mut total = 0;
            let before = std::array::from_fn(|_| {
                let before = total;
                total += children.next().unwrap_or(0);
                C::encode(before)
            });
            (Node(before), total)
        };
        let (nodes, totals) = (0..node_count).map(node).unzip();
        (Self { nodes, child_bits }, totals)
    }

    /// A node covers `2^node_bits` positions.
    pub fn node_bits(&self) -> u32 {
        self.child_bits + WAYS.ilog2()
    }

    /// Moves one search down to a child, and takes nobody.
    #[inline(always)]
    pub fn enter(&self, search: u64) -> u64 {
        let node = &self.nodes[(search >> self.node_bits()) as usize];
        let rank = C::encode(search & ((1 << self.node_bits()) - 1));
        let later: u16 = node.0.iter().map(|&before| u16::from(before > rank)).sum();
        node.enter(search, later.into(), self.child_bits)
    }

    /// Moves each search down to a child, in order, and takes one person from that child's count.
    pub fn descend(&mut self, level: Level, searches: &mut [u64]) {
        match level {
            #[cfg(target_arch = "x86_64")]
            // SAFETY: both levels prove AVX2, BMI2 and POPCNT.
            Level::Avx2(_) | Level::Avx512(_) => unsafe { self.descend_avx2(searches) },
            _ => self.descend_portable(searches),
        }
    }

    fn descend_portable(&mut self, searches: &mut [u64]) {
        let node_bits = self.node_bits();
        for search in searches {
            let node = &mut self.nodes[(*search >> node_bits) as usize];
            let rank = C::encode(*search & ((1 << node_bits) - 1));
            let mut later = 0u16;
            for before in &mut node.0 {
                let is_later = *before > rank;
                *before -= is_later.into();
                later += u16::from(is_later);
            }
            *search = node.enter(*search, later.into(), self.child_bits);
        }
    }

    #[cfg(target_arch = "x86_64")]
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn descend_avx2(&mut self, searches: &mut [u64]) {
        use std::arch::x86_64::*;
        const { assert!(size_of::<[C; WAYS]>() == 64) };
        let (node_bits, child_bits) = (self.node_bits(), self.child_bits);
        let nodes = &mut self.nodes[..];
        // SAFETY: a node is 64 bytes of integers, and any bits are a valid vector or node.
        let load = |node: &Node<C, WAYS>| unsafe { std::mem::transmute_copy(node) };
        let step = |node: &mut Node<C, WAYS>, halves: [__m256i; 2], search: &mut u64| {
            let rank = *search & ((1 << node_bits) - 1);
            let lower = |half| match size_of::<C>() {
                2 => {
                    let is_later = _mm256_cmpgt_epi16(half, _mm256_set1_epi16(i16::encode(rank)));
                    (_mm256_add_epi16(half, is_later), is_later)
                }
                4 => {
                    let is_later = _mm256_cmpgt_epi32(half, _mm256_set1_epi32(i32::encode(rank)));
                    (_mm256_add_epi32(half, is_later), is_later)
                }
                _ => {
                    let is_later = _mm256_cmpgt_epi64(half, _mm256_set1_epi64x(i64::encode(rank)));
                    (_mm256_add_epi64(half, is_later), is_later)
                }
            };
            let (low, high) = (lower(halves[0]), lower(halves[1]));
            let halves = [low.0, high.0];
            // SAFETY: as for `load`.
            *node = unsafe { std::mem::transmute_copy(&halves) };
            // One bit for every two bytes. Packing mixes their order, and only their number counts.
            let marks = _mm256_movemask_epi8(_mm256_packs_epi16(low.1, high.1));
            *search = node.enter(*search, marks.count_ones() as usize / (32 / WAYS), child_bits);
            halves
        };
        if !stays_in_nodes(searches, node_bits) {
            for at in 0..searches.len() {
                fetch_ahead(nodes, node_bits, searches, at);
                let node = &mut nodes[(searches[at] >> node_bits) as usize];
                step(node, load(node), &mut searches[at]);
            }
            return;
        }
        // Reloading a node that was just stored would take longer than the search does.
        let mut at = 0;
        while let Some(first) = searches.get(at) {
            let index = first >> node_bits;
            let node = &mut nodes[index as usize];
            let mut halves = load(node);
            while let Some(search) = searches.get_mut(at).filter(|s| **s >> node_bits == index) {
                halves = step(node, halves, search);
                at += 1;
            }
        }
    }
}

impl<C: Counter, const WAYS: usize> Node<C, WAYS> {
    /// The search within its child, which has `later` children after it.
    #[inline(always)]
    fn enter(&self, search: u64, later: usize, child_bits: u32) -> u64 {
        let child = !later % WAYS;
        search - self.0[child].decode() + ((child as u64) << child_bits)
    }
}

/// Asks for the item, of `2^bits` positions, that a search some way after `at` will read.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, reason = "prefetch is x86 only"))]
pub(super) fn fetch_ahead<T>(items: &[T], bits: u32, searches: &[u64], at: usize) {
    #[cfg(target_arch = "x86_64")]
    if let Some(search) = searches.get(at + 24) {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        let item = items.as_ptr().wrapping_add((search >> bits) as usize);
        // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(item.cast()) };
    }
}

/// Whether searches come in long runs through one node, judging by the first few.
#[cfg(target_arch = "x86_64")]
fn stays_in_nodes(searches: &[u64], node_bits: u32) -> bool {
    let pairs = searches.windows(2).take(16);
    pairs.filter(|pair| pair[0] >> node_bits != pair[1] >> node_bits).count() <= 2
}
