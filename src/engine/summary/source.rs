//! The blocks of a summary, which come once those of its table have all been merged.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use rayon::prelude::*;

use super::listing::{Listing, Page};
use super::{Groups, Summary};
use crate::Result;
use crate::engine::driver::source::{Poll, Source};
use crate::engine::{AnyQuestion, Awaited, Block, Estimate, Layout, Progress, Verdict, Workers};
use crate::limits::ensure_memory;

/// The memory is measured again after merging this share of the groups.
const MEASURED_EVERY: usize = 8;

/// Enough that waking the workers is a small part of writing them.
const PAGES_A_THREAD: usize = 8;

pub(crate) struct Summarising {
    table: Box<dyn Source>,
    groups: Groups,
    /// What makes the summary's rows. Without it the groups leave as lines, to be merged elsewhere.
    rows: Option<(Arc<Layout>, Workers)>,
    /// Rows that are made, and not yet given.
    ready: VecDeque<Block>,
    /// The groups that are still to be given, once the table has ended.
    unwritten: Option<Listing>,
    merged_since_measuring: usize,
    /// The groups are out of step with the table's state.
    is_torn: bool,
}

impl Summarising {
    /// `table` gives groups, or their lines. `saved` goes on from where the table's own state ended.
    pub fn start(
        table: Box<dyn Source>,
        summary: &Arc<Summary>,
        rows: Option<(Arc<Layout>, Workers)>,
        saved: Option<&mut dyn Read>,
    ) -> Result<Box<dyn Source>> {
        let (groups, ready, unwritten) = (Groups::new(summary), VecDeque::new(), None);
        let mut source = Self {
            table,
            groups,
            rows,
            ready,
            unwritten,
            merged_since_measuring: 0,
            is_torn: false,
        };
        for lines in saved.map(Groups::saved_pieces).transpose()?.into_iter().flatten() {
            source.merge(&Block::of_lines(lines?.into_vec()))?;
        }
        Ok(Box::new(source))
    }

    fn merge(&mut self, block: &Block) -> Result<()> {
        match &block.groups {
            Some(groups) => self.groups.merge(groups),
            None => {
                let merged = self.groups.merge_lines(block.text.as_bytes());
                merged.inspect_err(|_| self.is_torn = true)?;
            }
        }
        self.merged_since_measuring +=
            block.groups.as_ref().map_or(block.lines as usize, |g| g.len());
        if self.merged_since_measuring * MEASURED_EVERY <= self.groups.len() {
            return Ok(());
        }
        self.merged_since_measuring = 0;
        let what = format!("too many groups: a summary of {} so far", self.groups.len());
        ensure_memory(self.groups.bytes() as f64, &what)
    }

    /// Begins to give the groups.
    fn sort(&mut self) -> Block {
        // With no `--group-by` there is one group, even if it has no rows.
        if self.rows.is_some() && self.groups.summary.keys.is_empty() {
            self.groups.add_group(&[]);
        }
        let listing = self.unwritten.insert(Listing::new(&self.groups, self.rows.is_some()));
        Block { first_index: listing.next_index(), ..Block::default() }
    }

    fn write(&mut self) -> Poll {
        if let Some(block) = self.ready.pop_front() {
            return Poll::Block(block);
        }
        let Some(unwritten) = self.unwritten.as_mut().filter(|rest| !rest.is_done()) else {
            return Poll::Done;
        };
        let Some((layout, workers)) = &self.rows else {
            return Poll::Block(Block::of_lines(unwritten.lines(&self.groups)));
        };
        // The table has ended, so the workers are idle.
        let (groups, most) = (&self.groups, PAGES_A_THREAD * workers.pool.current_num_threads());
        let next = |_| (!unwritten.is_done()).then(|| unwritten.next_page(groups));
        let pages = Vec::from_iter((0..most).map_while(next));
        let write = |page: Page| page.into_block(groups, layout);
        self.ready = workers.pool.install(|| pages.into_par_iter().map(write).collect());
        self.ready.pop_front().map_or(Poll::Done, Poll::Block)
    }
}

impl Source for Summarising {
    fn next(&mut self, patience: Duration, is_settling: bool) -> Result<Poll> {
        if self.unwritten.is_some() {
            return Ok(self.write());
        }
        Ok(match self.table.next(patience, is_settling)? {
            Poll::Waiting => Poll::Waiting,
            Poll::Done => Poll::Block(self.sort()),
            Poll::Block(block) => {
                let merged = self.merge(&block);
                let Block { text, failed_assertion, failed_row, error, .. } = block;
                self.table.recycle(text);
                Poll::Block(Block {
                    failed_assertion,
                    failed_row,
                    error: error.or(merged.err()),
                    ..Block::default()
                })
            }
        })
    }

    /// A state does not say how many groups have been given, so it must be none, or all as lines.
    fn can_save(&self) -> bool {
        let is_at_rest = match &self.unwritten {
            None => true,
            Some(unwritten) => unwritten.is_done() && self.rows.is_none(),
        };
        is_at_rest && !self.is_torn && self.table.can_save()
    }

    /// The table's state comes first, so that `merge` can read a shard's as it does any other.
    fn save(&self, out: &mut dyn Write) -> Result<()> {
        self.table.save(out)?;
        match self.unwritten {
            None => self.groups.save(out),
            Some(_) => Groups::new(&self.groups.summary).save(out),
        }
    }

    fn progress(&self) -> Progress {
        self.table.progress()
    }

    fn awaited(&self) -> Option<Awaited> {
        self.table.awaited()
    }

    fn verdict(&self) -> Option<Verdict> {
        self.table.verdict()
    }
}

/// `question`, giving the lines of its groups, which a double check can compare with another's.
pub(crate) fn summed_up(
    question: Box<dyn AnyQuestion>,
    summary: &Arc<Summary>,
) -> Box<dyn AnyQuestion> {
    Box::new(SummedUp { question, summary: summary.clone() })
}

struct SummedUp {
    question: Box<dyn AnyQuestion>,
    summary: Arc<Summary>,
}

impl AnyQuestion for SummedUp {
    fn estimate(&self) -> Estimate {
        self.question.estimate()
    }

    fn has_end(&self) -> bool {
        self.question.has_end()
    }

    fn start(
        &self,
        mut saved: Option<&mut dyn Read>,
        layout: &Arc<Layout>,
        workers: &Workers,
    ) -> Result<Box<dyn Source>> {
        let state = saved.as_mut().map(|saved| saved as &mut dyn Read);
        let table = self.question.start(state, layout, workers)?;
        Summarising::start(table, &self.summary, None, saved)
    }

    fn combine(
        &self,
        earlier: &mut dyn Read,
        later: &mut dyn Read,
        out: &mut dyn Write,
    ) -> Result<()> {
        self.question.combine(earlier, later, out)?;
        // A finished shard has written all its groups, so no piece follows.
        Groups::saved_pieces(earlier).map(drop)?;
        Groups::saved_pieces(later).map(drop)?;
        Groups::new(&self.summary).save(out)
    }
}
