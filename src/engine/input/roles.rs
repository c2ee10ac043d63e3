//! Which column of a header is what, and what may be assumed of the others. `--input` and `verify`
//! both ask here, so that a file means the same to both.

use super::map::IGNORED;
use super::{Row, TableReader, column_name, excerpt, typed_integer};
use crate::engine::Flag;
use crate::{Error, Result};

/// What books and papers call the step. They also use these letters for other things: `n,m,l` may
/// be n = 2^m + l.
const STEP_LETTERS: [&str; 3] = ["k", "m", "q"];

/// The names that a job's options use.
#[derive(Clone, Default)]
pub(crate) struct Mentions {
    /// Those in its conditions, `--add` and `--columns`, in lower case.
    pub all: Vec<String>,
    /// Those that it needs and does not define, as they are spelled.
    pub wanted: Vec<String>,
}

/// The names that mean something to a command.
#[derive(Default)]
pub(crate) struct Vocabulary {
    /// The columns that are read, where the file has them.
    pub read: Vec<String>,
    /// The table's own columns, read or not.
    pub known: Vec<String>,
    /// The names in the job's expressions and `--columns`, which count as read.
    pub mentioned: Vec<String>,
    /// The names that the job needs and the table lacks. Such a column is *carried* into the rows.
    pub to_carry: Vec<String>,
    /// The flags of the table. A column that is named like one must be read.
    pub flags: Vec<Flag>,
    /// Whether a column under another name may stand for `p`.
    pub seeks_step: bool,
    /// How to give the step, if it would otherwise be taken to be 2.
    pub step_advice: Option<&'static str>,
}

/// What the columns of one file stand for.
#[derive(Clone)]
pub(crate) struct Roles {
    /// The names that are read and that the file has, in the order of [`Vocabulary::read`].
    pub names: Vec<String>,
    /// Where the file has each.
    pub places: Vec<usize>,
    /// The label of the column that is taken for `p`, if that is not its name.
    pub step_label: Option<String>,
    /// The columns that are carried, as the job spells them, and where the file has each.
    pub carried: Vec<(String, usize)>,
    /// The names by which the job could use the columns that are left unread.
    pub unread: Vec<String>,
    pub unread_labels: Vec<String>,
    /// The unread columns that may hold the step, each with what to say if it holds an integer.
    doubts: Vec<(usize, Error)>,
}

impl Vocabulary {
    /// Where `header` has the column `name`. The step may have another name.
    pub fn place(&self, header: &[String], name: &str) -> Option<usize> {
        let named = |name: &str| header.iter().position(|found| found == name);
        if name != "p" || !self.seeks_step {
            return named(name);
        }
        let is_unknown = |name: &String| {
            let is_known = self.read.contains(name) || self.known.contains(name);
            !name.is_empty()
                && !is_known
                && (self.carried(name).is_some() || !self.counts_as_read(name))
        };
        let mut unknown = (0..header.len()).filter(|&at| is_unknown(&header[at]));
        let only = unknown.next().filter(|_| unknown.next().is_none());
        let letter = only.filter(|&at| STEP_LETTERS.contains(&header[at].as_str()));
        let step = named("step").filter(|&at| !self.read.contains(&header[at]));
        named("p").or(step).or(letter)
    }

    /// A job that makes a column `k` of its own does not show what the file's `k` is.
    fn counts_as_read(&self, name: &String) -> bool {
        let is_named = self.mentioned.contains(name) || self.carried(name).is_some();
        name == IGNORED || (is_named && !STEP_LETTERS.contains(&name.as_str()))
    }

    fn carried(&self, name: &str) -> Option<&String> {
        self.to_carry.iter().find(|wanted| name != IGNORED && column_name(wanted) == name)
    }

    pub fn flag_like(&self, column: &str) -> Option<&Flag> {
        self.flags.iter().find(|flag| is_named_like(column, flag))
    }

    /// Fails if a column is named twice, or is named like a flag and would be left unread.
    pub fn roles(&self, reader: &TableReader) -> Result<Roles> {
        let header = reader.header();
        let (mut names, mut places, mut step_label) = (Vec::new(), Vec::new(), None);
        for name in &self.read {
            let Some(place) = self.place(header, name) else { continue };
            if header[place] != *name {
                let label = step_label.insert(excerpt(reader.label(place)));
                if self.carried(&header[place]).is_some() {
                    return Err(Error::bad_input(format!(
                        "the column {label} may be the step, and the job names it; write p in its place if it is, and if not, give -p"
                    )).about(reader.name()));
                }
            }
            names.push(name.clone());
            places.push(reader.column(&header[place])?);
        }
        let advice = self.step_advice.filter(|_| !names.iter().any(|name| name == "p"));
        let (mut carried, mut unread_labels, mut doubts) = (Vec::new(), Vec::new(), Vec::new());
        let mut unread = Vec::new();
        for place in (0..header.len()).filter(|place| !places.contains(place)) {
            let (name, label) = (&header[place], excerpt(reader.label(place)));
            if let Some(flag) = self.flag_like(name) {
                return Err(unread_flag(&label, flag).about(reader.name()));
            }
            if let Some(advice) = advice.filter(|_| !self.counts_as_read(name)) {
                doubts.push((place, unread_integers(place, &label, advice)));
            }
            match self.carried(name) {
                Some(spelled) => carried.push((spelled.clone(), reader.column(name)?)),
                None if label.is_empty() => {}
                None => {
                    unread.extend((name != IGNORED).then(|| name.clone()));
                    unread_labels.push(label);
                }
            }
        }
        Ok(Roles { names, places, step_label, carried, unread, unread_labels, doubts })
    }
}

impl Roles {
    pub fn has(&self, name: &str) -> bool {
        self.names.iter().any(|read| read == name)
    }

    /// Whether a row may yet show that the step cannot be assumed.
    pub fn has_doubts(&self) -> bool {
        !self.doubts.is_empty()
    }

    /// Fails if `row` has an unread integer that may be its step.
    pub fn ensure_no_hidden_step(&self, row: &Row) -> Result<()> {
        let is_integer = |place: usize| matches!(typed_integer(&row.number(place)), Ok(Some(_)));
        let doubt = self.doubts.iter().find(|(place, _)| is_integer(*place));
        doubt.map_or(Ok(()), |(_, error)| Err(error.clone()))
    }
}

/// `first_out` and `first-out` are both named like `--first-out`.
fn is_named_like(column: &str, flag: &Flag) -> bool {
    let name = flag.name.trim_start_matches('-');
    let is_about_the_file = matches!(name, "input" | "map");
    !name.is_empty() && !is_about_the_file && column.replace('_', "-") == name
}

fn unread_flag(label: &str, flag: &Flag) -> Error {
    Error::bad_input(format!(
        "the column {label} is named like {}, which cannot be taken from a column here; give the \
         job that flag if it needs it, and add --map '{IGNORED}={label}' to leave the column unread",
        flag.name
    ))
}

fn unread_integers(place: usize, label: &str, advice: &str) -> Error {
    Error::bad_input(match label {
        "" => format!(
            "column {} has no name and holds integers, which may be the steps; name it p if they \
             are, and if not, {advice}",
            place + 1
        ),
        _ => format!(
            "the column {label} holds integers, which may be the steps; add --map 'p={label}' if \
             they are, and if not, add --map '{IGNORED}={label}' or {advice}"
        ),
    })
}
