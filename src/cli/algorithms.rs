//! `josephus algorithms`.

use super::output::print_with;
use super::table::Table;
use crate::Result;

#[derive(clap::Args)]
pub(super) struct Algorithms {
    /// List this command's algorithms alone
    #[arg(value_parser = Vec::from_iter(Table::ALGORITHMS.iter().map(|&(command, _)| command)))]
    command: Option<String>,
}

impl Algorithms {
    pub fn run(self) -> Result<()> {
        let is_wanted = |command| self.command.as_deref().is_none_or(|wanted| wanted == command);
        let tables = Table::ALGORITHMS.iter().filter(|&&(command, _)| is_wanted(command));
        print_with(|out| {
            for (command, algorithms) in tables {
                writeln!(out, "{command}")?;
                writeln!(out, "  {:12} the fastest of these for the job", "auto")?;
                for algorithm in *algorithms {
                    writeln!(out, "  {:12} {}", algorithm.name, algorithm.about)?;
                    writeln!(out, "  {:12} cost: {}", "", algorithm.cost)?;
                }
            }
            Ok(())
        })
    }
}
