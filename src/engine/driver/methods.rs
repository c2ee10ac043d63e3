//! The list of a topic's methods, and the choice among them.

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Choice {
    Auto,
    Named(&'static str),
    /// A method that runs other code than `Auto` does for the same rows.
    Second,
    /// The same for the method of this name.
    Besides(&'static str),
}

impl Choice {
    /// The choice that gives a second opinion on this one.
    pub fn second(self) -> Self {
        match self {
            Self::Auto => Self::Second,
            Self::Named(name) => Self::Besides(name),
            Self::Second => Self::Auto,
            Self::Besides(name) => Self::Named(name),
        }
    }

    pub fn is_second(self) -> bool {
        matches!(self, Self::Second | Self::Besides(_))
    }

    /// What stands for the method's name where the job does not tell which will run.
    pub fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Named(name) => name,
            Self::Second | Self::Besides(_) => "a second algorithm",
        }
    }
}

/// A line of `josephus algorithms`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Algorithm {
    pub name: &'static str,
    pub cost: &'static str,
    pub about: &'static str,
}

/// The methods of a topic. A `Code` is the value that runs one, and a `Case` is what must be known
/// of a job to tell which take it. A code that is not listed, such as a mixture, takes every job.
pub(crate) struct Methods<Code: 'static, Case: 'static = ()> {
    /// What a refusal calls the job, such as "this rule".
    pub subject: &'static str,
    pub entries: &'static [Entry<Code, Case>],
}

pub(crate) struct Entry<Code, Case> {
    pub name: &'static str,
    pub code: Code,
    /// What a job must have for this method, in words that follow "needs".
    pub needs: &'static str,
    pub takes: fn(&Case) -> bool,
}

/// Declares a topic's [`Methods`], and their lines of `josephus algorithms`. An entry has no `cost`
/// and `about` if another list of the same command describes its name.
macro_rules! methods {
    (
        $visibility:vis const $lines:ident;
        const $list:ident: $type:ty = for $subject:literal;
        $($name:literal => $code:expr $(, cost $cost:literal, about $about:literal)?
            $(, needs $needs:literal if $takes:expr)?;)*
    ) => {
        $visibility const $lines: &[$crate::engine::Algorithm] =
            &[$($($crate::engine::Algorithm { name: $name, cost: $cost, about: $about },)?)*];

        const $list: $type = $crate::engine::Methods {
            subject: $subject,
            entries: &[$($crate::engine::Entry {
                name: $name,
                code: $code,
                needs: concat!($($needs)?),
                takes: methods!(@takes $($takes)?),
            }),*],
        };
    };
    (@takes) => { |_| true };
    (@takes $takes:expr) => { $takes };
}
pub(crate) use methods;

impl<Code: Copy + PartialEq, Case> Methods<Code, Case> {
    pub fn name(&self, code: Code) -> Option<&'static str> {
        self.entries.iter().find(|entry| entry.code == code).map(|entry| entry.name)
    }

    pub fn takes(&self, code: Code, case: &Case) -> bool {
        self.entries.iter().all(|entry| entry.code != code || (entry.takes)(case))
    }

    /// The code that `choice` comes to. `fastest` is that of `auto`.
    ///
    /// A second opinion is the first of `checks`, then `fastest`, then the list from its end, that
    /// takes the job and does not `overlap` with the first opinion: two codes overlap if they may
    /// find some row in the same way. A checkpoint does not say which was chosen, so this order
    /// may change only among methods that read each other's states.
    pub fn choose(
        &self,
        choice: Choice,
        case: &Case,
        (fastest, checks): (Code, &[Code]),
        overlap: impl Fn(Code, Code) -> bool,
    ) -> Result<Code> {
        let named = |name| self.entries.iter().find(|entry| entry.name == name);
        let first = match choice {
            Choice::Auto => return Ok(fastest),
            Choice::Second => fastest,
            Choice::Named(name) => {
                let taker = named(name).filter(|entry| (entry.takes)(case));
                return taker.map(|entry| entry.code).ok_or_else(|| self.refusal(name, case));
            }
            Choice::Besides(name) => named(name).ok_or_else(|| self.refusal(name, case))?.code,
        };
        let listed = self.entries.iter().rev().map(|entry| entry.code);
        let mut codes = checks.iter().copied().chain([fastest]).chain(listed);
        let is_apart = |code| code != first && !overlap(first, code) && !overlap(code, first);
        codes.find(|&code| is_apart(code) && self.takes(code, case)).ok_or_else(|| {
            let (name, subject) = (choice.second().name(), self.subject);
            Error::unfinished(format!(
                "no algorithm that takes {subject} differs from {name}, so none can check it"
            ))
        })
    }

    fn refusal(&self, name: &str, case: &Case) -> Error {
        let entry = self.entries.iter().find(|entry| entry.name == name);
        let reason = match entry {
            Some(entry) => format!("needs {}", entry.needs),
            None => format!("does not take {}", self.subject),
        };
        let takers = self.entries.iter().filter(|entry| (entry.takes)(case));
        let takers = Vec::from_iter(["auto"].into_iter().chain(takers.map(|entry| entry.name)));
        Error::bad_input(format!("--algorithm {name} {reason}; use {}", takers.join(", ")))
    }
}

impl<Code: Copy + PartialEq> Methods<Code> {
    /// [`choose`](Self::choose), where all methods take every job and no two overlap.
    pub fn choose_plainly(&self, choice: Choice, fastest: Code, check: Code) -> Result<Code> {
        self.choose(choice, &(), (fastest, &[check]), |_, _| false)
    }
}
