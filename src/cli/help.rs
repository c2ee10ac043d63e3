//! The list of commands, and what `-h` leaves to `--help`.

use std::fmt::Write;

use clap::{Arg, Command};

use crate::engine::Flags;
use crate::tables::CountingFlags;

/// The commands before this one are the mathematics.
const FIRST_HOUSEKEEPING: &str = "resume";

/// The headings of the flags that commands share.
const SHARED: &[&str] = &["Rows and columns", "Method", "Machine", "Output"];

/// The shared flags that most jobs use, by clap's names, each with a help of one line.
const COMMON: &[(&str, &str)] = &[
    ("--input", "Take the cases from the columns of this file"),
    ("--format", "How rows look"),
    ("--columns", "Which columns, in which order"),
    ("--where", "Keep the rows where this holds"),
    ("--assert", "Stop at the first row where this fails"),
    ("--limit", "Stop after this many rows"),
    ("output", "Write to this file, which appears only when complete"),
];

const LETTERING: &[&str] =
    &["--size", "--text-size", "--title", "--x-label", "--y-label", "--curve-label"];

const BRIEF_EXAMPLES: usize = 3;

/// Lists the commands under two headings, where clap has only one.
pub(super) fn with_headings(root: Command) -> Command {
    let (header, literal) = (root.get_styles().get_header(), root.get_styles().get_literal());
    let width = root.get_subcommands().map(|it| it.get_name().len()).max().unwrap_or(0);
    let mut list = format!("{header}Mathematics:{header:#}\n");
    for command in root.get_subcommands() {
        let (name, about) = (command.get_name(), command.get_about().unwrap_or_default());
        if name == FIRST_HOUSEKEEPING {
            let _ = writeln!(list, "\n{header}Housekeeping:{header:#}");
        }
        let _ = writeln!(list, "  {literal}{name:width$}{literal:#}  {about}");
    }
    let template = format!(
        "{{about}}\n\n{{usage-heading}} {{usage}}\n\n{list}\n\
         {header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    root.help_template(template)
}

/// The same command, with a help that fits a screen.
///
/// It is a second command, as clap's own short help would spread each flag of `--help` over
/// several lines.
pub(super) fn abridged(command: Command) -> Command {
    let (heading, named) = only_named(&command);
    let is_left_out = |flag: &Arg| {
        let is_named = named.iter().any(|name| is_called(flag, name));
        is_named || (is_shared(flag) && brief_help(flag).is_none())
    };
    let whole = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples = first_examples(&whole);
    let more = match (command.get_arguments().any(is_left_out), examples != whole) {
        (true, _) => "--help has more, with every flag.",
        (false, true) => "--help has more.",
        (false, false) => "",
    };
    let names = match named.is_empty() {
        true => String::new(),
        false => format!("{heading}:\n  {}", named.join(", ")),
    };
    let mut parts = vec![names.as_str(), &examples, more];
    parts.retain(|part| !part.is_empty());
    let command = if parts.is_empty() { command } else { command.after_help(parts.join("\n\n")) };
    command.mut_subcommands(abridged).mut_args(|flag| match brief_help(&flag) {
        Some(help) => flag.help(help).help_heading(None),
        None if is_left_out(&flag) => flag.hide(true),
        None => flag,
    })
}

fn is_shared(flag: &Arg) -> bool {
    ["--input", "--map"].contains(&flag.get_id().as_str())
        || flag.get_help_heading().is_some_and(|heading| SHARED.contains(&heading))
}

fn brief_help(flag: &Arg) -> Option<&'static str> {
    COMMON.iter().find(|(id, _)| flag.get_id() == id && is_shared(flag)).map(|&(_, help)| help)
}

/// The flags of a crowded command that matter least, and the heading under which they are named
/// with no help.
fn only_named(command: &Command) -> (&'static str, Vec<&'static str>) {
    let has = |name: &str| command.get_arguments().any(|flag| is_called(flag, name));
    let (heading, mut names) = if command.get_name() == "plot" {
        ("Size and lettering", LETTERING.to_vec())
    } else if has("--kind") || has("--moves") {
        // Only two kinds of shuffle count out a circle.
        let mut counting = CountingFlags::default();
        ("Other ways to count", counting.fields().iter().map(|(flag, _)| flag.name).collect())
    } else {
        ("", Vec::new())
    };
    names.retain(|name| has(name));
    (heading, names)
}

/// By its long name, so `-p` is never found.
fn is_called(flag: &Arg, name: &str) -> bool {
    name.strip_prefix("--").is_some_and(|long| flag.get_long() == Some(long))
}

/// The line that says "Examples:" in `text`, and the first few after it.
fn first_examples(text: &str) -> String {
    let lines = text.lines().skip_while(|line| !line.starts_with("Example"));
    Vec::from_iter(lines.take_while(|line| !line.is_empty()).take(1 + BRIEF_EXAMPLES)).join("\n")
}
