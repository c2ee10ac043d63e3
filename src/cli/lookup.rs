//! `josephus lookup`.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::meter::say;
use super::stdout::print_with;

use crate::engine::input::{Lines, List};
use crate::tools::oeis::{Query, search};
use crate::{BigInt, Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus lookup --db stripped.gz 2,5,2,4,3,11
  josephus least-step -n 2..30 --format list | josephus lookup --db stripped.gz";

/// More than any entry of the file has.
const MOST_TERMS: usize = 500;

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Lookup {
    /// Your copy of the OEIS file `stripped` or `stripped.gz`
    #[arg(long, value_name = "FILE")]
    db: PathBuf,
    /// Integers, separated by commas or spaces; without any, they are read from standard input
    #[arg(allow_negative_numbers = true)]
    terms: Vec<String>,
}

impl Lookup {
    pub fn run(self) -> Result<()> {
        let database = Lines::open(&self.db)?;
        let matches = search(&Query::new(&self.terms()?)?, database)?;
        print_with(|out| {
            writeln!(out, "id,match,position")?;
            matches.iter().try_for_each(|m| writeln!(out, "{},{},{}", m.id, m.how, m.position))
        })?;
        if matches.is_empty() {
            say(format_args!("no sequence in {} has these terms", self.db.display()));
        }
        Ok(())
    }

    fn terms(&self) -> Result<Vec<BigInt>> {
        if !self.terms.is_empty() && self.terms != ["-"] {
            return Ok(List::typed(&self.terms.join(" "))?.integers());
        }
        if self.db == Path::new("-") || std::io::stdin().is_terminal() {
            return Err(Error::bad_input("give the terms after the flags, as in 1,2,5,14"));
        }
        let list = List::read(Lines::open("-")?, MOST_TERMS)?;
        if list.is_b_file {
            say(format_args!("read standard input as a b-file: each line is an index and a term"));
        }
        Ok(list.integers())
    }
}
