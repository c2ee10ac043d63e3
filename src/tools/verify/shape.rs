//! Telling a table from its header.

use super::rule::has_a_step;
use crate::engine::StoredJob;

const SHUFFLE_FACTS: &[&str] = &[
    "order",
    "cycles",
    "fixed_points",
    "longest_cycle",
    "pile",
    "positions",
    "sign",
    "cycle_type",
    "cycle_list",
];

/// The flags that change what a row says, rather than which rows there are.
const RULE_FLAGS: &[&str] = &[
    "--start",
    "--first-out",
    "--counts",
    "--pattern",
    "--rule",
    "--lives",
    "--line",
    "--kind",
    "--times",
    "--piles",
    "--cards",
    "--rounds",
    "--face-up",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Family {
    Survivor,
    /// Survivors too, under the name `seat`.
    Sizes,
    Elimination,
    Shuffle,
    Gergonne,
    /// `steps`, `least-step`, `check` and `certificate`.
    Steps,
    Impossible,
    /// `impossible --any`.
    Witness,
}

pub(super) struct Shape {
    pub family: Family,
    /// The columns that name a row, then those that say something of it.
    pub columns: Vec<&'static str>,
    pub keys: usize,
}

impl Shape {
    pub const KNOWN: &str = "the columns of a table that verify knows, such as n,p,survivor or n,seat,p (--map gives other columns these names; for another table, give the command that made it with --job, and no --sample)";

    pub const SAMPLED: &str = "the columns that name a row of this job and say something of it, which --sample needs (without --sample, the whole table is verified)";

    pub fn of(header: &[String]) -> Option<Self> {
        let has = |name: &&str| header.iter().any(|found| found == name);
        let present = |names: &[&'static str]| Vec::from_iter(names.iter().copied().filter(has));
        let has_all = |names: &[&str]| names.iter().all(has);
        let cell = present(&["n", "p"]);
        let (family, keys, facts) = if has_all(&["ranks", "position"]) {
            (Family::Gergonne, vec!["ranks"], vec!["position"])
        } else if !has(&"n") {
            return None;
        } else if has(&"survivor") {
            (Family::Survivor, cell, vec!["survivor"])
        } else if has_all(&["turn", "seat"]) {
            (Family::Elimination, present(&["n", "p", "turn"]), vec!["seat"])
        } else if SHUFFLE_FACTS.iter().any(has) {
            (Family::Shuffle, cell, present(SHUFFLE_FACTS))
        } else if has_all(&["seat", "p"]) {
            (Family::Steps, vec!["n", "seat"], vec!["p"])
        } else if has_all(&["keep", "p"]) {
            (Family::Steps, vec!["n", "keep"], vec!["p"])
        } else if has(&"leave") {
            (Family::Witness, vec!["n", "leave"], present(&["keep", "verdict"]))
        } else if has(&"keep") {
            (Family::Impossible, vec!["n", "keep"], Vec::new())
        } else {
            return None;
        };
        Some(Self { family, keys: keys.len(), columns: [keys, facts].concat() })
    }

    /// Only its job tells `sizes` from `steps`, which has the same columns.
    pub fn of_sizes(header: &[String]) -> Option<Self> {
        let has = |name: &&str| header.iter().any(|found| found == name);
        let columns = Vec::from_iter(["n", "p", "seat"].into_iter().filter(has));
        (has(&"n") && has(&"seat")).then(|| Self {
            family: Family::Sizes,
            keys: columns.len() - 1,
            columns,
        })
    }

    /// The name that the command of a reading has for `column`.
    pub fn recomputed(&self, column: &'static str) -> &'static str {
        if self.family == Family::Sizes && column == "seat" { "survivor" } else { column }
    }

    pub fn finds_step(&self) -> bool {
        self.family == Family::Steps
    }

    /// Whether `reading`, which is one of `readings`, counts by 2 for want of a step.
    pub fn lacks_step(&self, reading: &[String]) -> bool {
        let job = StoredJob(reading.to_vec());
        let is_counted = match self.family {
            Family::Survivor | Family::Elimination => true,
            Family::Shuffle => matches!(job.value_of("--kind"), Some("josephus" | "elimination")),
            _ => false,
        };
        is_counted
            && !self.columns.contains(&"p")
            && job.value_of("-p").is_none()
            && has_a_step(&job)
    }

    /// Whether `job` writes this kind of table. Some columns of one can look like another.
    pub fn fits(&self, job: &StoredJob) -> bool {
        let commands: &[&str] = match self.family {
            Family::Survivor => &["survivor"],
            Family::Sizes => &["sizes"],
            Family::Elimination => &["eliminate"],
            Family::Shuffle => &["shuffle"],
            Family::Gergonne => &["gergonne"],
            Family::Steps => &["steps", "least-step", "check", "certificate"],
            Family::Impossible | Family::Witness => &["impossible"],
        };
        job.0.first().is_some_and(|command| commands.contains(&command.as_str()))
    }

    /// Whether the columns alone tell the job. Those of a shuffle do not tell its kind.
    pub fn tells_job(&self) -> bool {
        self.columns.contains(&"p") && self.family != Family::Shuffle
    }

    /// The command that computes such rows again.
    pub fn command(&self) -> &'static str {
        match self.family {
            Family::Survivor | Family::Sizes => "survivor",
            Family::Elimination => "eliminate",
            Family::Shuffle => "shuffle",
            Family::Gergonne => "gergonne",
            Family::Steps | Family::Impossible | Family::Witness => "least-step",
        }
    }

    /// The commands that may have made the rows, less their keys, the likeliest first.
    /// `first_keys` are the first fields of some rows.
    pub fn readings(&self, job: Option<&StoredJob>, first_keys: &[&str]) -> Vec<Vec<String>> {
        let command = self.command();
        let has_p = self.columns.contains(&"p");
        let kinds =
            |kinds: &[&str]| kinds.iter().map(|kind| vec![format!("--kind={kind}")]).collect();
        let flags: Vec<Vec<String>> = match (job, self.family) {
            (Some(job), _) if has_p => vec![job.words_of(RULE_FLAGS)],
            (Some(job), _) => vec![job.words_of(&[RULE_FLAGS, &["-p"]].concat())],
            (None, Family::Shuffle) if has_p => kinds(&["josephus", "elimination"]),
            (None, Family::Shuffle) => {
                kinds(&["faro-out", "faro-in", "monge", "milk", "josephus", "elimination"])
            }
            (None, Family::Gergonne) => tricks(first_keys),
            (None, _) => vec![Vec::new()],
        };
        flags.into_iter().map(|flags| [vec![command.to_owned()], flags].concat()).collect()
    }
}

/// The tricks with a full deck that these lists of ranks fit.
fn tricks(rank_lists: &[&str]) -> Vec<Vec<String>> {
    let rounds = rank_lists.first().map_or(1, |ranks| ranks.split_whitespace().count()) as u64;
    let ranks = rank_lists.iter().flat_map(|ranks| ranks.split_whitespace());
    let highest = ranks.filter_map(|rank| rank.parse().ok()).max().unwrap_or(2).max(2);
    let mut tricks = Vec::new();
    for piles in [rounds.max(highest), highest] {
        let face_down = vec![format!("--piles={piles}"), format!("--cards={piles}^{rounds}")];
        tricks.push([face_down.clone(), vec!["--face-up".to_owned()]].concat());
        tricks.insert(tricks.len() - 1, face_down);
    }
    tricks
}
