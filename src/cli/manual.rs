//! `josephus completions` and `josephus man`.

use std::io::{self, Write};

use clap::CommandFactory;

use super::Cli;
use super::stdout::print_with;
use crate::{Error, Result};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(josephus completions bash)")]
pub(super) struct Completions {
    /// The shell
    shell: clap_complete::Shell,
}

impl Completions {
    pub fn run(self) -> Result<()> {
        // The generator panics if a write fails, so it gets a buffer.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "josephus", &mut script);
        print_with(|out| out.write_all(&script))
    }
}

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  josephus man | man -l -\n  josephus man steps > josephus-steps.1"
)]
pub(super) struct Man {
    /// Print this command's own page
    command: Option<String>,
}

impl Man {
    pub fn run(self) -> Result<()> {
        let mut root = Cli::command().disable_help_subcommand(true);
        root.build();
        let Some(name) = self.command else { return print_with(|out| whole_manual(&root, out)) };
        let command = root.find_subcommand(&name).ok_or_else(|| {
            Error::bad_input(format!("there is no command `{name}`; `josephus --help` lists them"))
        })?;
        print_with(|out| clap_mangen::Man::new(command.clone()).render(out))
    }
}

/// One page with every command on it, so that there is one file to install.
fn whole_manual(root: &clap::Command, out: &mut dyn Write) -> io::Result<()> {
    let page = clap_mangen::Man::new(root.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_extra_section(out)?;
    for command in root.get_subcommands() {
        let (page, mut roff) = (clap_mangen::Man::new(command.clone()), Vec::new());
        page.render_description_section(&mut roff)?;
        page.render_synopsis_section(&mut roff)?;
        page.render_options_section(&mut roff)?;
        if command.get_after_help().is_some() {
            page.render_extra_section(&mut roff)?;
        }
        writeln!(out, ".SH \"JOSEPHUS {}\"", command.get_name().to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&roff).replace("\n.SH ", "\n.SS ").as_bytes())?;
    }
    Ok(())
}
