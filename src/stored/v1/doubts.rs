//! Whether work that version 1 stored is sure to be right.
//!
//! A row that was written can be put through today's expressions again, at little cost. A row that
//! was dropped, or folded into a summary, is gone, and only the whole search would bring it back.

use std::fmt;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::super::StoredJob;
use super::formula::{Part, Type};
use super::words::{Reading, measures};
use super::{cells, rows};
use crate::Result;
use crate::engine::Layout;
use crate::engine::driver::source::decode;

/// What version 1 did that may have made some work wrong.
#[derive(Clone, Copy, Debug)]
pub enum Doubt {
    Rounded,
    Undecided,
    Misnumbered,
    NoZeros,
    HiddenFailure,
    OpenPosition,
}

/// To follow the name of a file.
impl fmt::Display for Doubt {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let fault = match self {
            Self::Rounded => "computed with rounded numbers",
            Self::Undecided => "took an undecided search for one with no answer",
            Self::Misnumbered => "could give a b-file wrong indices",
            Self::NoZeros => "left out the groups whose count is 0",
            Self::HiddenFailure => "let --limit hide a failed row of check",
            Self::OpenPosition => "took a position such as 12..13 for none",
        };
        write!(out, "may be wrong, as it is from a release that {fault}")
    }
}

/// A table, a shard, or the part of one that a checkpoint follows.
pub struct Work<'a> {
    /// In today's words.
    pub job: &'a StoredJob,
    pub file: &'a Path,
    /// How much of the file is the work.
    pub bytes: u64,
    pub is_finished: bool,
    /// Whether its last row failed `--assert`.
    pub has_failed: bool,
}

impl Work<'_> {
    /// `state` is what the question saved after this work, if it saved any.
    pub fn doubt(
        &self,
        state: Option<&mut dyn Read>,
        layout: &Arc<Layout>,
    ) -> Result<Option<Doubt>> {
        let (job, reading) = (self.job, Reading::of(self.job));
        let formulas = |is_wanted: &dyn Fn(&str) -> bool| {
            let words = reading.words.iter().filter(|word| is_wanted(word.flag));
            Vec::from_iter(words.filter_map(|word| Some(word.formula.as_ref()?.0.clone())))
        };
        let is_on_rows = |flag: &str| matches!(flag, "--add" | "--where" | "--assert" | "--having");
        if formulas(&|flag| !is_on_rows(flag)).iter().any(|part| part.may_be_wrong)
            || cells::may_be_rounded(job)
        {
            return Ok(Some(Doubt::Rounded));
        }
        let search = self.search(state);
        if search == Search::HasGivenNoRow {
            return Ok(None);
        }
        if let Some(doubt) = self.doubt_on_keys(layout)? {
            return Ok(Some(doubt));
        }

        let is_summary = self.has("--summary") || self.has("--group-by");
        if job.command() == "check" && self.has("--limit") && !is_summary {
            // A failed row that was no record is gone.
            if self.has("--records") || !rows::are_as_today(self, layout, true)? {
                return Ok(Some(Doubt::HiddenFailure));
            }
        }
        if self.may_read_open_positions() {
            return Ok(Some(Doubt::OpenPosition));
        }
        // A summary's own rows are made last, so only a finished table has any.
        let has_summary_rows = is_summary && self.is_finished && !self.has("--shard");
        let columns = |flag| {
            let names = job.value_of(flag).into_iter().flat_map(|names| names.split(','));
            names.map(|name| reading.column(name))
        };
        // Two doubles that should be equal may not be.
        let compared = |part: Part| Part {
            may_be_wrong: part.may_be_wrong || part.kind == Type::Double,
            ..part
        };
        let mut on_lost_rows = formulas(&|flag| match flag {
            "--assert" => is_summary,
            "--having" => has_summary_rows,
            _ => flag == "--where",
        });
        on_lost_rows
            .extend(columns("--records").filter(|_| !is_summary || has_summary_rows).map(compared));
        on_lost_rows.extend(
            columns("--group-by")
                .map(|key| compared(Part { reads_p: key.reads_p && !key.is_whole, ..key })),
        );
        let measured = measures(job.value_of("--summary").unwrap_or_default());
        on_lost_rows
            .extend(measured.map(|(function, name)| reading.column(&format!("{function}_{name}"))));
        let may_be_undecided = search == Search::MayBeUndecided && !self.drops_empty_rows();
        let doubt_on = |parts: &[Part], has_failed: bool| {
            if parts.iter().any(|part| part.may_be_wrong) {
                return Some(Doubt::Rounded);
            }
            (may_be_undecided && (has_failed || parts.iter().any(|part| part.reads_p)))
                .then_some(Doubt::Undecided)
        };
        let doubt = doubt_on(&on_lost_rows, is_summary && self.has_failed);
        if doubt.is_some() || is_summary {
            return Ok(doubt);
        }

        let mut on_written_rows = formulas(&|flag| flag == "--assert");
        // A number that was not whole could be printed as if it were.
        let printed = |part: Part| Part {
            may_be_wrong: part.may_be_wrong || part.kind != Type::Integer,
            ..part
        };
        let added = layout.shown.iter().filter(|&&place| place >= layout.supplied());
        on_written_rows
            .extend(added.map(|&at| printed(reading.column(layout.schema.headings[at].name()))));
        match doubt_on(&on_written_rows, self.has_failed) {
            Some(_) if rows::are_as_today(self, layout, may_be_undecided)? => Ok(None),
            doubt => Ok(doubt),
        }
    }

    pub(super) fn has(&self, flag: &str) -> bool {
        !self.job.words_of(&[flag]).is_empty()
    }

    /// With the default deck and rounds, the ranks always decide the position.
    fn may_read_open_positions(&self) -> bool {
        let reading = ["--add", "--where", "--assert", "--having", "--records", "--summary"];
        self.job.command() == "gergonne"
            && !self.has("--position")
            && (self.has("--cards") || self.has("--rounds"))
            && self.job.words_of(&reading).iter().any(|word| word.contains("position"))
    }

    /// Whether no row with an empty `p` gets past the start of `--where`.
    fn drops_empty_rows(&self) -> bool {
        let rest = self.job.value_of("--where").and_then(|text| text.strip_prefix("!isempty(p)"));
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("&&") && !rest.contains("||"))
    }

    /// Version 1 had no row for a key with nothing to show, and a b-file's index then slipped.
    fn doubt_on_keys(&self, layout: &Layout) -> Result<Option<Doubt>> {
        let (job, is_shard) = (self.job, self.has("--shard"));
        let is_whole_table = self.is_finished && !is_shard;
        let is_by_n = job.value_of("--group-by") == Some("n") && job.command() != "sizes";
        if is_by_n && (is_whole_table || self.has("--input")) {
            return Ok(Some(Doubt::NoZeros));
        }
        let counts_from_1 =
            ["--where", "--records", "--having", "--offset"].iter().any(|flag| self.has(flag));
        if job.value_of("--format") != Some("bfile") {
            return Ok(None);
        } else if self.has("--summary") || self.has("--group-by") {
            return Ok((is_whole_table && !counts_from_1).then_some(Doubt::Misnumbered));
        } else if counts_from_1 {
            return Ok(None);
        }
        let limits = ["-p", "--rule", "--lives", "--line", "--keep", "--first-out"];
        let always_finds = job.command() == "steps" && !limits.iter().any(|flag| self.has(flag));
        let may_have_gaps = job.value_of("--first") == Some("1") && !always_finds;
        let is_right = !may_have_gaps && (is_shard || rows::begin_at(self, &layout.first_index)?);
        Ok((!is_right).then_some(Doubt::Misnumbered))
    }

    fn search(&self, state: Option<&mut dyn Read>) -> Search {
        let (command, has_end) = (self.job.command(), self.job.value_of("-p").is_some_and(has_end));
        if !matches!(command, "least-step" | "check") && !self.has("--any") {
            return Search::IsDecided;
        }
        let read = |state: &mut dyn Read| {
            if self.has("--double-check") {
                decode::<IgnoredAny>(state).ok()?;
            }
            decode::<State>(state).ok()
        };
        match state.and_then(read).unwrap_or_default() {
            State { tally: Some(Tally { cases: 0, .. }), .. } => Search::HasGivenNoRow,
            State { findings: Some(_), .. } if self.has("--shard") => Search::HasGivenNoRow,
            State { tally: Some(Tally { undecided: None, .. }), .. }
            | State { undecided: Some(0), .. } => Search::IsDecided,
            State { findings: Some(findings), .. }
                if command == "check" && findings.undecided.count == 0 =>
            {
                Search::IsDecided
            }
            _ if has_end || self.has("--any") => Search::MayBeUndecided,
            _ => Search::IsDecided,
        }
    }
}

fn has_end(steps: &str) -> bool {
    !steps.ends_with("..") && !steps.contains("..,") && !steps.contains("..:")
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Search {
    /// All its work is in its state, where no option on rows has touched it.
    HasGivenNoRow,
    IsDecided,
    MayBeUndecided,
}

/// The fields of a search's state that tell whether a row was undecided.
#[derive(Default, Deserialize)]
#[serde(default)]
struct State {
    /// Of a search for a seat.
    tally: Option<Tally>,
    /// Of a search with `--keep`, whose shards leave every row to `merge`.
    findings: Option<Findings>,
    /// Of `impossible --any`.
    undecided: Option<u64>,
}

#[derive(Deserialize)]
struct Tally {
    cases: u64,
    undecided: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Findings {
    undecided: Circles,
}

#[derive(Deserialize)]
struct Circles {
    count: u64,
}
