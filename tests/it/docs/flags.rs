//! The help is short, and every flag that it shows is on the right page of the manual.

use std::collections::BTreeSet;

use super::{assert_none, read};
use crate::common::{Scratch, table};

const MOST_LINES: usize = 45;

/// The pages of the options that commands share.
const SHARED_PAGES: &[&str] = &["commands", "long-runs", "input", "rules"];

fn page_of(command: &str) -> &'static str {
    match command.split(' ').next().unwrap() {
        "survivor" => "survivor",
        "sizes" => "sizes",
        "steps" | "least-step" | "check" => "steps",
        "eliminate" => "elimination",
        "shuffle" | "bring" => "shuffles",
        "growing" => "growing",
        "gergonne" => "gergonne",
        "certificate" => "certificate",
        "impossible" => "groups",
        "guess" => "guess",
        "oeis" | "lookup" => "oeis",
        "plot" | "draw" => "pictures",
        "resume" | "merge" | "verify" | "self-test" => "long-runs",
        "" | "bench" | "algorithms" | "completions" | "man" => "commands",
        other => panic!("say here which page describes `{other}`"),
    }
}

/// The names under `heading` in a help.
fn listed(help: &str, heading: &str) -> Vec<String> {
    let lines = help.lines().skip_while(|line| *line != heading).skip(1);
    let lines = lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    lines.flat_map(|line| words(line).next()).map(str::to_owned).collect()
}

/// The words after `josephus` of every command, such as "", "draw" and "draw circle".
fn commands() -> Vec<String> {
    let (mut found, mut waiting) = (Vec::new(), vec![String::new()]);
    while let Some(command) = waiting.pop() {
        let help = table(&format!("{command} --help"));
        let names = ["Mathematics:", "Housekeeping:", "Commands:"].map(|it| listed(&help, it));
        let names = names.into_iter().flatten().filter(|name| name != "help");
        waiting.extend(names.map(|name| format!("{command} {name}").trim().to_owned()));
        found.push(command);
    }
    assert!(["survivor", "man", "draw cycles"].iter().all(|it| found.contains(&it.to_string())));
    found
}

/// The flags that `josephus ARGUMENTS` explains.
fn flags(arguments: &str) -> BTreeSet<String> {
    let help = table(arguments);
    // A description that wraps is indented further than any flag.
    let lines = help.lines().filter(|line| line.starts_with("  -") || line.starts_with("      --"));
    let spellings =
        lines.flat_map(|line| line.split_whitespace().take_while(|word| word.starts_with('-')));
    spellings.flat_map(words).map(str::to_owned).collect()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c != '-' && !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[test]
fn every_flag_is_on_the_page_of_its_command_or_of_the_shared_options() {
    // `survivor` has no flag of its own, and all the shared ones but `--device`.
    let mut shared = flags("survivor --help");
    assert!(shared.len() > 35, "only {} flags were found", shared.len());
    shared.insert("--device".to_owned());
    let is_on =
        |page: &str, flag: &str| words(&read(format!("docs/{page}.md"))).any(|word| word == flag);

    let mut faults = Vec::new();
    for command in commands() {
        let own = page_of(&command);
        for flag in flags(&format!("{command} --help")) {
            let others = if shared.contains(&flag) { SHARED_PAGES } else { &[] };
            if !others.iter().chain([&own]).any(|page| is_on(page, &flag)) {
                faults.push(format!("docs/{own}.md lacks {flag} of `josephus {command}`"));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn the_short_help_fits_a_screen_and_says_if_there_is_more() {
    let (scratch, mut faults) = (Scratch::new(), Vec::new());
    for command in commands() {
        for columns in [80, 100] {
            let help = |flag| scratch.ok(&format!("COLUMNS={columns} josephus {command} {flag}"));
            let short = help("-h");
            let lines = short.lines().count();
            if lines > MOST_LINES || short.lines().any(|line| line.chars().count() > columns) {
                faults.push(format!("{lines} lines for {columns} columns:\n{short}"));
            }
            if short.contains("--help has more") == (short == help("--help")) {
                faults.push(format!("`josephus {command} -h` is wrong about --help"));
            }
        }
    }
    assert_none(&faults);
}

#[test]
fn the_short_help_has_the_own_flags_and_the_common_ones() {
    let short = flags("eliminate -h");
    for flag in ["-n", "--pattern", "--by-seat", "--input", "--format", "--where", "-o"] {
        assert!(short.contains(flag), "{flag}");
    }
    assert!(!short.contains("--simd") && flags("eliminate --help").contains("--simd"));
    assert!(table("shuffle -h").contains("--pattern"));
}

#[test]
fn the_mathematics_comes_before_the_housekeeping() {
    let help = table("-h");
    assert!(help.find("Mathematics:") < help.find("Housekeeping:"));
    assert!(listed(&help, "Mathematics:").contains(&"guess".to_owned()));
    assert!(listed(&help, "Housekeeping:").contains(&"merge".to_owned()));
}

#[test]
fn a_flag_that_a_table_cannot_use_is_taken_but_not_shown() {
    assert!(flags("least-step --help").contains("--device"));
    assert!(!flags("survivor --help").contains("--device"));
    assert_eq!(table("survivor -n 41 -p 3 --device cpu"), "n,p,survivor\n41,3,31\n");
}

#[test]
fn help_and_messages_name_the_keys_of_their_own_table() {
    let help = table("growing --help");
    assert!(help.contains("Take any of card, stage ") && !help.contains("people"), "{help}");
    Scratch::new().fails("josephus growing --kind guy", 2, "--card is missing; give it or --stage");
    Scratch::new().fails("josephus shuffle", 2, "-n is missing; give it or --deck");
}
