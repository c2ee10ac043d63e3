//! Running tables in unit tests.

use std::io::Read;

use crate::Result;
use crate::engine::{Flags, Form, Settings, Simd, Spelled, Table, read_words};
use crate::math::simd::Level;

const MOST_STOPS: usize = 40;

/// A job and the flags of its machine, such as `survivor -n 1..5 --threads 1`.
pub(crate) fn parse(command: &str) -> Result<(Table, Settings)> {
    let words = shlex::split(command).unwrap();
    let (mut table, mut settings) = (Table::named(&words[0])?, Settings::new());
    let mut fields = table.fields();
    fields.extend(settings.machine.fields());
    read_words(&words[1..], fields)?;
    Ok((table, settings))
}

/// All that `command` writes, and how it ends. A failed `--assert` is an error. The verdict of
/// `check` is none, so that its rows can be compared where it finds a counterexample.
pub(crate) fn output(command: &str) -> (String, Result<()>) {
    let mut text = Vec::new();
    let outcome = parse(command).and_then(|(table, settings)| {
        let outcome = table.prepare(Form::Text, &settings)?.write_to(&mut text, "the text")?;
        if command.contains("--assert") { outcome.unless_failed().map(drop) } else { Ok(()) }
    });
    (String::from_utf8(text).unwrap(), outcome)
}

pub(crate) fn try_csv(command: &str) -> Result<String> {
    let (text, outcome) = output(command);
    outcome.map(|()| text)
}

/// The output of `command`, such as `survivor -n 1..5`.
#[track_caller]
pub(crate) fn csv(command: &str) -> String {
    try_csv(command).unwrap()
}

/// Stops `command` whenever its saved state changes, and goes on from that state with other threads
/// and vector instructions. The bytes must be those of one run. Gives the number of stops.
#[track_caller]
pub(crate) fn assert_resumable(command: &str) -> usize {
    let (mut written, mut saved) = (Vec::new(), None::<(_, Vec<u8>)>);
    let levels = Level::available();
    for stops in 0.. {
        let (table, settings) = parse(command).unwrap();
        let simd = Simd::read(levels[stops % levels.len()].name()).unwrap();
        let prepared = table.prepare(Form::Text, &settings.threads(1 + stops % 3).simd(simd));
        let (sink, state) = saved.take().unzip();
        let mut reader = state.as_deref();
        let reader = reader.as_mut().map(|state| state as &mut dyn Read);
        let mut running = prepared.unwrap().start(sink.zip(reader)).unwrap();
        let (before, mut is_settling) = (running.snapshot().map(|(_, state)| state), false);
        while saved.is_none() {
            let mut keep = |bytes: &[u8]| {
                written.extend_from_slice(bytes);
                Ok(())
            };
            running.advance(is_settling, &mut keep).unwrap();
            if running.ending.is_some() {
                assert!(
                    written == csv(command).as_bytes(),
                    "{command} differs after {stops} stops"
                );
                return stops;
            }
            is_settling = stops < MOST_STOPS;
            let snapshot = is_settling.then(|| running.snapshot()).flatten();
            saved = snapshot.filter(|(_, state)| Some(state) != before.as_ref());
        }
    }
    unreachable!()
}
