//! `josephus oeis`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::meter::say;
use super::run_options::seconds;
use super::stdout::{has_reader_left, print_with};
use crate::engine::input::{BFile, Lines};
use crate::engine::range::parse_word;
use crate::tools::oeis::{Entry, REGISTRY, TermStream, compare, notice_of_length};
use crate::{Error, Result};

const EXAMPLES: &str = "\
Examples:
  josephus oeis --list
  josephus oeis A187788 --terms 10000 > b187788.txt
  josephus oeis A321793 --verify b321793.txt";

const DEFAULT_TIME: Duration = Duration::from_secs(1);

/// After this long with no new term, those found so far are shown.
const PAUSE: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Oeis {
    /// The A-number: A187788, a187788 or 187788
    #[arg(required_unless_present = "list")]
    id: Option<String>,
    /// List the sequences, or just ID, with the plain command for each that has one
    #[arg(long, conflicts_with_all = ["terms", "seconds", "verify"])]
    list: bool,
    /// Print, or verify, the first K terms [default: print for a second; verify all]
    #[arg(long, value_name = "K", allow_hyphen_values = true)]
    terms: Option<String>,
    /// Stop after this long
    #[arg(long, value_name = "S", value_parser = seconds, allow_hyphen_values = true)]
    seconds: Option<Duration>,
    /// Compare a b-file with the computed terms; - is standard input
    #[arg(long, value_name = "FILE")]
    verify: Option<PathBuf>,
}

impl Oeis {
    pub fn run(self) -> Result<()> {
        let entry = match self.id.as_deref().map(Entry::find).transpose()? {
            Some(entry) if !self.list => entry,
            only => return list(only.map_or(REGISTRY, std::slice::from_ref)),
        };
        let most = self.terms.map(|text| parse_word("--terms", &text)).transpose()?;
        let deadline_after = |time: Option<Duration>| Instant::now().checked_add(time?);
        let Some(path) = self.verify else {
            let time = self.seconds.or(most.is_none().then_some(DEFAULT_TIME));
            return print_terms(entry, most, deadline_after(time));
        };
        let file = BFile::new(Lines::open(path)?)?;
        let stream = TermStream::start(entry)?;
        let agreement = compare(entry, stream, file, most, deadline_after(self.seconds))?;
        print_with(|out| writeln!(out, "{}", agreement.verdict))?;
        agreement.notice.into_iter().for_each(say);
        Ok(())
    }
}

fn list(entries: &[Entry]) -> Result<()> {
    print_with(|out| {
        for entry in entries {
            writeln!(out, "{}  {} (offset {})", entry.id, entry.meaning, entry.offset)?;
            if let Some(command) = entry.command() {
                writeln!(out, "         {command}")?;
            }
        }
        Ok(())
    })
}

fn print_terms(entry: &'static Entry, most: Option<u64>, deadline: Option<Instant>) -> Result<()> {
    let stream = TermStream::start(entry)?;
    let (mut printed, mut ran_out_of_time, mut notice) = (0, Ok(false), None);
    print_with(|out| {
        while most != Some(printed) {
            let (now, deadline) = (Instant::now(), deadline.filter(|_| printed > 0));
            let next =
                stream.next_by(Some(deadline.map_or(now + PAUSE, |end| end.min(now + PAUSE))));
            if next == Ok(None) && deadline.is_none_or(|end| now < end) {
                out.flush()?;
                if has_reader_left() {
                    break;
                }
                continue;
            }
            let Ok(Some(term)) = next else {
                ran_out_of_time = next.map(|_| true);
                break;
            };
            let index = entry.offset + printed;
            writeln!(out, "{index} {term}")?;
            notice = notice.take().or_else(|| notice_of_length(index, &term));
            printed += 1;
        }
        Ok(())
    })?;
    // Said last, so that it does not scroll away on a terminal.
    notice.into_iter().for_each(say);
    match (ran_out_of_time?, most) {
        (true, Some(most)) => {
            let problem = format!("time ran out after {printed} of {most} terms; raise --seconds");
            return Err(Error::unfinished(problem));
        }
        (true, None) => say(format_args!(
            "stopped on time at index {}; for more, use --terms or --seconds",
            entry.offset + printed - 1
        )),
        (false, _) => {}
    }
    Ok(())
}
