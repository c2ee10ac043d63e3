//! Finished shards, checked and read back as the start of the whole table.

use std::collections::{BTreeMap, VecDeque};
use std::fs::File;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::files::read_error;
use super::{Canonical, Manifest, Paths, StoredJob, hash_file};
use crate::engine::driver::source::{Poll, Source};
use crate::engine::{
    AnyQuestion, Awaited, Block, Layout, Progress, Text, Verdict, Workers, upgrade_header,
};
use crate::text::excerpt;
use crate::{Error, Result};

const BLOCK_BYTES: u64 = 1 << 20;
const MOST_NAMED: usize = 20;

/// Every shard of one job, in order, each with the hash that its manifest gives.
pub(crate) struct Shards {
    job: StoredJob,
    pub(super) paths: Vec<PathBuf>,
    /// How long they took together, if each says.
    pub(super) seconds: Option<u64>,
    pub has_version_1: bool,
}

impl Shards {
    /// Fails with every shard that is missing, repeated, unfinished, damaged or from another job.
    pub fn gather(paths: &[PathBuf], canonical: Canonical) -> Result<Self> {
        let (mut faults, mut sound) = (Vec::new(), Vec::new());
        for path in paths {
            match Found::examine(path, canonical) {
                Ok(found) => sound.push(found),
                Err(fault) => faults.push(fault.to_string()),
            }
        }
        // The job that most shards belong to is the one meant; on a tie, the first given.
        let mut votes: BTreeMap<(&[String], u64), usize> = BTreeMap::new();
        sound.iter().for_each(|found| *votes.entry(found.whole()).or_default() += 1);
        let Some(model) = sound.iter().rev().max_by_key(|found| votes[&found.whole()]) else {
            return Err(refusal(faults));
        };
        let mut by_number: BTreeMap<u64, &Path> = BTreeMap::new();
        for found in &sound {
            let (name, number, count) = (found.path.display(), found.number, found.count);
            let other_split = (count != model.count)
                .then(|| format!("that job has {count} shards and this one {}", model.count));
            if let Some(difference) = model.job.difference(&found.job).or(other_split) {
                let model = model.path.display();
                faults.push(format!("{name} is from another job than {model}: {difference}"));
            } else if let Some(first) = by_number.insert(number, found.path) {
                let first = first.display();
                faults.push(format!("shard {number}/{count} is repeated: {first} and {name}"));
            }
        }
        let missing = (1..=model.count).filter(|number| !by_number.contains_key(number));
        let named =
            missing.take(MOST_NAMED).map(|n| format!("shard {n}/{} is missing", model.count));
        faults.extend(named);
        let unnamed = (model.count - by_number.len() as u64).saturating_sub(MOST_NAMED as u64);
        faults.extend((unnamed > 0).then(|| format!("{unnamed} more are missing")));
        if !faults.is_empty() {
            return Err(refusal(faults));
        }
        Ok(Self {
            job: model.job.clone(),
            paths: by_number.into_values().map(Path::to_owned).collect(),
            seconds: sound.iter().map(|found| found.seconds).sum(),
            has_version_1: sound.iter().any(|found| found.is_version_1),
        })
    }

    /// The job that the shards are shares of.
    pub fn job(&self) -> &StoredJob {
        &self.job
    }

    /// A warning, if the work of some shard may be wrong.
    pub fn doubt(&self, layout: &Arc<Layout>) -> Result<Option<String>> {
        for path in &self.paths {
            if let Some(doubt) = Manifest::read(&Manifest::path_for(path))?.doubt(path, layout)? {
                return Ok(Some(format!(
                    "{} {doubt}, so the whole job is computed again. To share out that work, stop, give each shard to `josephus resume`, and merge with --restart",
                    path.display()
                )));
            }
        }
        Ok(None)
    }

    /// Each shard starts with the line `header`, if there is one.
    pub fn source(
        &self,
        question: &dyn AnyQuestion,
        layout: &Arc<Layout>,
        header: Option<String>,
        workers: &Workers,
    ) -> Result<Box<dyn Source>> {
        let mut unread = VecDeque::new();
        let mut combined: Option<Vec<u8>> = None;
        let mut is_cut_short = false;
        for path in &self.paths {
            let manifest = Manifest::read(&Manifest::path_for(path))?;
            let failed_assertion = manifest.verdict().map(|verdict| verdict.message);
            unread.push_back((path.clone(), failed_assertion));
            let Some(state) = manifest.state()? else {
                is_cut_short = true;
                break;
            };
            combined = Some(match combined {
                None => state,
                Some(earlier) => {
                    let mut both = Vec::new();
                    question.combine(&mut earlier.as_slice(), &mut state.as_slice(), &mut both)?;
                    both
                }
            });
        }
        let mut combined = combined.as_deref().filter(|_| !is_cut_short);
        let saved = combined.as_mut().map(|state| state as &mut dyn Read);
        let rest = question.start(saved, layout, workers)?;
        Ok(Box::new(Replay { unread, open: None, header, is_cut_short, rest }))
    }
}

fn refusal(faults: Vec<String>) -> Error {
    Error::bad_input(format!(
        "cannot merge:\n  {}\nGive each shard of one job once; `josephus resume` finishes one, and its job with --overwrite computes it again",
        faults.join("\n  ")
    ))
}

struct Found<'a> {
    path: &'a Path,
    job: StoredJob,
    number: u64,
    count: u64,
    seconds: Option<u64>,
    is_version_1: bool,
}

impl<'a> Found<'a> {
    fn examine(path: &'a Path, canonical: Canonical) -> Result<Self> {
        let fault = |what: &str| Error::bad_input(format!("{} {what}", path.display()));
        let manifest = match Manifest::of(path)? {
            Some(manifest) if path.exists() => manifest,
            _ if Paths::new(path).is_unfinished() => return Err(fault("is unfinished")),
            _ if !path.exists() => return Err(fault("is missing")),
            _ => return Err(fault("has no manifest beside it, so it is not a shard")),
        };
        let job = canonical(&manifest.job).map_err(|error| error.about(path.display()))?;
        let share = job.value_of("--shard").and_then(|share| share.split_once('/'));
        let share = share.and_then(|(i, n)| i.parse().ok().zip(n.parse().ok()));
        let share = share.filter(|&(number, count)| (1..=count).contains(&number));
        let (number, count) = share.ok_or_else(|| fault("is a whole table, not a shard"))?;
        if hash_file(path)? != manifest.sha256 {
            return Err(fault("is damaged: it does not have the hash in its manifest"));
        }
        manifest.state().map_err(|cause| fault(&format!("is damaged: {cause}")))?;
        let (seconds, is_version_1) = (manifest.seconds, manifest.is_version_1());
        Ok(Self { path, job: job.without("--shard"), number, count, seconds, is_version_1 })
    }

    fn whole(&self) -> (&[String], u64) {
        (&self.job.0, self.count)
    }
}

/// The lines of the shards, then the work that they left.
struct Replay {
    /// Each shard, and its message if its last line failed the assertion.
    unread: VecDeque<(PathBuf, Option<String>)>,
    open: Option<BufReader<File>>,
    header: Option<String>,
    /// The table must end within the shards, by `--limit` or `--assert`.
    is_cut_short: bool,
    rest: Box<dyn Source>,
}

impl Replay {
    /// Some whole lines of `path`, and whether they are its last.
    fn read_lines(&mut self, path: &Path) -> std::io::Result<(Vec<u8>, bool)> {
        let mut file = match self.open.take() {
            Some(file) => file,
            None => {
                let mut file = BufReader::new(File::open(path)?);
                if let Some(header) = &self.header {
                    let mut first_line = Vec::new();
                    file.read_until(b'\n', &mut first_line)?;
                    upgrade_header(&mut first_line);
                    if first_line != header.as_bytes() {
                        return Err(std::io::Error::other(format!(
                            "it starts with `{}`, and this release expects `{}`; use a newer josephus",
                            excerpt(String::from_utf8_lossy(&first_line).trim_end()),
                            header.trim_end()
                        )));
                    }
                }
                file
            }
        };
        let mut lines = Vec::new();
        file.by_ref().take(BLOCK_BYTES).read_to_end(&mut lines)?;
        file.read_until(b'\n', &mut lines)?;
        let is_last = file.fill_buf()?.is_empty();
        self.open = (!is_last).then_some(file);
        Ok((lines, is_last))
    }
}

impl Source for Replay {
    fn next(&mut self, patience: Duration, is_settling: bool) -> Result<Poll> {
        let Some((path, failed_assertion)) = self.unread.front().cloned() else {
            if self.is_cut_short {
                return Err(Error::bad_input(
                    "a shard's manifest is damaged: it has no state; compute that shard again",
                ));
            }
            return self.rest.next(patience, is_settling);
        };
        let (lines, is_last) = self.read_lines(&path).map_err(|cause| read_error(&path, &cause))?;
        let mut block = Block::of_lines(lines);
        if is_last {
            block.failed_assertion = failed_assertion;
            self.unread.pop_front();
        }
        Ok(Poll::Block(block))
    }

    fn recycle(&mut self, text: Text) {
        if self.unread.is_empty() {
            self.rest.recycle(text);
        }
    }

    /// Once the shards are read, the checkpoint is one of the unsharded job.
    fn can_save(&self) -> bool {
        self.unread.is_empty() && !self.is_cut_short && self.rest.can_save()
    }

    fn save(&self, out: &mut dyn Write) -> Result<()> {
        self.rest.save(out)
    }

    fn progress(&self) -> Progress {
        self.rest.progress()
    }

    fn awaited(&self) -> Option<Awaited> {
        self.rest.awaited()
    }

    fn verdict(&self) -> Option<Verdict> {
        self.rest.verdict()
    }
}
