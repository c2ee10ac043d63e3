//! Backtracking over residues, a batch of nodes at a time.

use std::sync::Arc;

use super::span_plan::{Report, SLICE, SpanPlan, Unit};
use super::turns::{Span, TreeIndex, TreeLevel};
use super::walk::TurnWalk;
use crate::groups::kernel::Filter;
use crate::interrupt;
use crate::simd::{Level, vectorized};
use crate::{BigUint, Result};

/// Children tried before going deeper: enough to hide the mispredicted branches, and within L1.
const BATCH: usize = 512;

/// The most nodes that a plan holds to deal out.
const LARGEST_FRONTIER: usize = 1 << 21;

/// A residue of `t` that has passed the turns so far, and the circle that it leaves.
pub(super) type Node<N, W> = (N, <W as TurnWalk>::State);

/// The tree of the residues that pass `turns`.
pub(super) struct ResidueTree<N, W> {
    pub walk: W,
    pub turns: Vec<TreeLevel<N>>,
    /// Tests of `t` by later turns, each with the depth at which the residue first decides it.
    pub filters: Vec<(usize, Filter)>,
    pub level: Level,
}

/// A child that is allowed, before its state is worked out.
#[derive(Clone, Copy, Default)]
struct Pick {
    parent: u32,
    child: u32,
    offset: u32,
}

/// The branches not yet tried.
pub(super) struct Untried<N, W: TurnWalk> {
    /// Batches of nodes, each with its depth; the deepest is last.
    stack: Vec<(usize, Vec<Node<N, W>>)>,
    spare: Vec<Vec<Node<N, W>>>,
    picks: Vec<Pick>,
    /// A branch reached a turn whose residues do not all fit in the span.
    pub is_partial: bool,
}

impl<N: TreeIndex, W: TurnWalk> Untried<N, W> {
    pub fn new(depth: usize, nodes: Vec<Node<N, W>>) -> Self {
        Self {
            stack: vec![(depth, nodes)],
            spare: Vec::new(),
            picks: Vec::new(),
            is_partial: false,
        }
    }

    pub fn is_done(&self) -> bool {
        self.stack.is_empty()
    }
}

impl<N: TreeIndex, W: TurnWalk> ResidueTree<N, W> {
    pub fn roots(&self) -> Vec<Node<N, W>> {
        let zero = N::from_big(&BigUint::ZERO);
        self.walk.roots().into_iter().map(|state| (zero.clone(), state)).collect()
    }

    /// Tries about `budget` children below `limit`, and hands over those that pass every turn.
    pub fn descend(
        &self,
        descent: &mut Untried<N, W>,
        limit: &N,
        budget: usize,
        mut take: impl FnMut(&[Node<N, W>]),
    ) {
        let mut tried = 0;
        while tried < budget
            && let Some((depth, mut parents)) = descent.stack.pop()
        {
            let Some(turn) = self.turns.get(depth) else {
                take(&parents);
                parents.clear();
                descent.spare.push(parents);
                continue;
            };
            descent.is_partial |= turn.is_partial && !parents.is_empty();
            let mut children = descent.spare.pop().unwrap_or_default();
            tried += self.expand(turn, &mut parents, limit, &mut descent.picks, &mut children);
            for (_, filter) in self.filters.iter().filter(|(at, _)| *at == depth + 1) {
                Self::apply(filter, &mut children);
            }
            for batch in [(depth, parents), (depth + 1, children)] {
                if batch.1.is_empty() {
                    descent.spare.push(batch.1);
                } else {
                    descent.stack.push(batch);
                }
            }
        }
    }

    /// `retain` would branch on a coin toss.
    fn apply(filter: &Filter, nodes: &mut Vec<Node<N, W>>) {
        let (all, mut kept) = (&mut nodes[..], 0);
        for at in 0..all.len() {
            let is_allowed = filter.allows(|map| all[at].0.through(map));
            all.swap(kept, at);
            kept += usize::from(is_allowed);
        }
        nodes.truncate(kept);
    }

    /// Replaces some of the last `parents` by their `children`, and counts the children tried.
    fn expand(
        &self,
        turn: &TreeLevel<N>,
        parents: &mut Vec<Node<N, W>>,
        limit: &N,
        picks: &mut Vec<Pick>,
        children: &mut Vec<Node<N, W>>,
    ) -> usize {
        let room = BATCH + turn.fan as usize;
        if picks.len() < room {
            picks.resize(room, Pick::default());
        }
        let (walk, turn, limit) = (self.walk.clone(), turn.clone(), limit.clone());
        vectorized!(self.level, _ => {
            let (mut left, mut picked, mut tried) = (parents.len(), 0, 0);
            while left > 0 && picked < BATCH && tried < SLICE {
                left -= 1;
                let (t, state) = &parents[left];
                let (mut t, mut offset, mut child) = (t.clone(), t.through(&turn.offset), 0);
                // Each child is written, and kept only if allowed: a branch here would be a coin toss.
                while child < turn.fan && t < limit {
                    picks[picked] = Pick { parent: left as u32, child, offset };
                    picked += usize::from(walk.allows(state, turn.size, offset));
                    offset = turn.next_offset(offset);
                    t += &turn.modulus;
                    child += 1;
                }
                tried += child as usize + 1;
            }
            // `extend` would not be inlined, and so would lose the level's instructions.
            children.reserve(picked);
            for pick in &picks[..picked] {
                let (t, state) = &parents[pick.parent as usize];
                let t = t.plus_multiple(&turn.modulus, pick.child);
                children.push((t, walk.after(state, turn.size, pick.offset)));
            }
            parents.truncate(left);
            tried
        })
    }
}

/// A tree, grown to a depth at which its nodes can be dealt out as units.
pub(super) struct Frontier<N, W: TurnWalk> {
    tree: ResidueTree<N, W>,
    depth: usize,
    nodes: Vec<Node<N, W>>,
    nodes_in_unit: usize,
    /// Every turn together fixes `t` modulo this, which is capped at the span's length.
    period: N,
    is_partial: bool,
}

impl<N: TreeIndex, W: TurnWalk> Frontier<N, W> {
    /// Aims for `units` units.
    pub fn new(walk: W, span: &Span, sizes: Vec<u32>, units: usize, level: Level) -> Result<Self> {
        // A turn in a circle of one asks nothing, and its modulus is that of all the others.
        let mut turns = span.turns::<N>(sizes.into_iter().chain([1]));
        let period = turns.pop().expect("a turn was added").modulus;
        let tree = ResidueTree { walk, turns, filters: Vec::new(), level };
        let (limit, mut picks) = (N::from_big(&span.len), Vec::new());
        let (mut nodes, mut depth, mut is_partial) = (tree.roots(), 0, false);
        while (1..units).contains(&nodes.len())
            && let Some(turn) = tree.turns.get(depth)
            && nodes.len() * turn.fan as usize <= LARGEST_FRONTIER
        {
            let mut parents = std::mem::take(&mut nodes);
            while !parents.is_empty() {
                interrupt::check()?;
                tree.expand(turn, &mut parents, &limit, &mut picks, &mut nodes);
            }
            // Batches are tuning, and must not decide which nodes make which unit.
            nodes.sort_by(|left, right| left.0.cmp(&right.0));
            is_partial |= turn.is_partial;
            depth += 1;
        }
        let nodes_in_unit = (nodes.len() / units).max(1);
        Ok(Self { tree, depth, nodes, nodes_in_unit, period, is_partial })
    }
}

impl<N: TreeIndex, W: TurnWalk> SpanPlan for Frontier<N, W> {
    fn layout(&self) -> [u64; 3] {
        [self.nodes.len().div_ceil(self.nodes_in_unit).max(1), self.depth, self.nodes.len()]
            .map(|number| number as u64)
    }

    fn unit(self: Arc<Self>, unit: u64) -> Box<dyn Unit> {
        let nodes = self.nodes.chunks(self.nodes_in_unit).nth(unit as usize).unwrap_or_default();
        let descent = Untried::new(self.depth, nodes.to_vec());
        Box::new(Branches { frontier: self, descent })
    }
}

struct Branches<N, W: TurnWalk> {
    frontier: Arc<Frontier<N, W>>,
    descent: Untried<N, W>,
}

impl<N: TreeIndex, W: TurnWalk> Unit for Branches<N, W> {
    fn advance(&mut self, limit: &BigUint) -> Result<Report> {
        let (frontier, limit, mut found) = (&self.frontier, N::from_big(limit), Vec::new());
        frontier.tree.descend(&mut self.descent, &limit, SLICE, |leaves| {
            for (t, _) in leaves {
                let mut t = t.clone();
                while t < limit {
                    found.push(t.clone().into());
                    t += &frontier.period;
                }
            }
        });
        let is_partial = frontier.is_partial || self.descent.is_partial;
        Ok(Report { found, is_partial, is_done: self.descent.is_done() })
    }
}
