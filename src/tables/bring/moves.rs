//! The value of `--moves`.

use crate::engine::Spelled;
use crate::tables::shuffle::Shuffles;
use crate::tables::{Counting, CountingFlags, Kinds};
use crate::{Error, Result};

const FLAG: &str = "--moves";

/// The shuffles to choose from: an array of [`Kinds`], or text such as `"faro-out,faro-in"`. Kinds in
/// square brackets are one move, as in `"monge,[cut:1,faro-in]"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Moves(Vec<Kinds>);

impl Moves {
    /// Each move, and how those that count do so. The files must have been read.
    pub(super) fn shuffles(&self, flags: &CountingFlags) -> Result<(Vec<Shuffles>, Counting)> {
        let items: Result<Vec<_>> = self
            .ensure_paired()
            .and_then(|()| self.0.iter().map(|kinds| kinds.items(None)).collect());
        let items = items.map_err(|error| error.about(FLAG))?;
        let once = |items| Shuffles::new(FLAG, items, 1.into());
        let names = Vec::from_iter(self.0.iter().flat_map(Kinds::names));
        let counting = once(items.concat())?.counting(flags, &names)?;
        Ok((items.into_iter().map(once).collect::<Result<_>>()?, counting))
    }

    pub(super) fn canonical(text: &str) -> Option<String> {
        Self::from(text).written(|kinds| Kinds::canonical(&kinds.spelled()?))
    }

    fn written(&self, write: impl Fn(&Kinds) -> Option<String>) -> Option<String> {
        let one = |kinds: &Kinds| {
            write(kinds)
                .map(|text| if kinds.names().len() > 1 { format!("[{text}]") } else { text })
        };
        Some(self.0.iter().map(one).collect::<Option<Vec<_>>>()?.join(","))
    }

    fn ensure_paired(&self) -> Result<()> {
        if self.0.iter().flat_map(Kinds::names).any(|name| name.contains(['[', ']'])) {
            return Err(Error::bad_input(
                "one pair of square brackets goes round a whole move, as in monge,[cut:1,faro-in]",
            ));
        }
        Ok(())
    }
}

/// A bracket that is out of place stays in the name of a kind.
impl From<&str> for Moves {
    fn from(text: &str) -> Self {
        let (mut moves, mut rest) = (Vec::new(), Some(text));
        while let Some(text) = rest.map(str::trim) {
            let group = text.strip_prefix('[').and_then(|inside| inside.split_once(']'));
            match group.map(|(kinds, after)| (kinds, after.trim_start())) {
                Some((kinds, after)) if after.is_empty() || after.starts_with(',') => {
                    moves.push(kinds.into());
                    rest = after.strip_prefix(',');
                }
                _ => {
                    let mut commas = text.match_indices(',').map(|(at, _)| at);
                    let end = commas.find(|at| text[at + 1..].trim_start().starts_with('['));
                    moves.extend(Kinds::from(&text[..end.unwrap_or(text.len())]).each());
                    rest = end.map(|at| &text[at + 1..]);
                }
            }
        }
        Self(moves)
    }
}

impl<K: Into<Kinds>, const LEN: usize> From<[K; LEN]> for Moves {
    fn from(moves: [K; LEN]) -> Self {
        Self(moves.map(Into::into).into())
    }
}

impl Spelled for Moves {
    fn read(text: &str) -> Result<Self> {
        let moves = Self::from(text);
        moves.ensure_paired()?;
        moves.0.iter().filter_map(Kinds::spelled).try_for_each(|it| Kinds::read(&it).map(drop))?;
        Ok(moves)
    }

    fn spelled(&self) -> Option<String> {
        self.written(Kinds::spelled)
    }

    fn lists(&mut self) -> Vec<&mut String> {
        self.0.iter_mut().flat_map(Kinds::lists).collect()
    }
}
