//! `josephus algorithms`.

use super::stdout::print_with;
use crate::Result;
use crate::tables::blank_tables;

#[derive(clap::Args)]
pub(super) struct Algorithms {
    /// List this command's algorithms alone
    #[arg(value_parser = Vec::from_iter(blank_tables().iter().map(|table| table.about().name)))]
    command: Option<String>,
}

impl Algorithms {
    pub fn run(self) -> Result<()> {
        let is_wanted = |command| self.command.as_deref().is_none_or(|wanted| wanted == command);
        let tables = blank_tables().into_iter().map(|table| table.about());
        print_with(|out| {
            for about in tables.filter(|about| is_wanted(about.name)) {
                writeln!(out, "{}", about.name)?;
                writeln!(out, "  {:12} the fastest of these for the job", "auto")?;
                for algorithm in about.algorithms {
                    writeln!(out, "  {:12} {}", algorithm.name, algorithm.about)?;
                    writeln!(out, "  {:12} cost: {}", "", algorithm.cost)?;
                }
            }
            Ok(())
        })
    }
}
