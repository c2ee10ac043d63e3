//! Running table commands in unit tests.

use std::io::Read;

use crate::Result;
use crate::cli::embedded::Lines;
use crate::cli::table::Table;
use crate::cli::table_command::Invocation;
use crate::math::simd::Level;

const MOST_STOPS: usize = 40;

fn parse(command: &str) -> Invocation {
    Table::parse(&shlex::split(command).unwrap()).unwrap()
}

pub(crate) fn try_csv(command: &str) -> Result<String> {
    Lines::of(&Table::parse(&shlex::split(command).unwrap())?)?.collect()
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
        let mut invocation = parse(command);
        invocation.options.machine.threads = Some((1 + stops % 3).to_string());
        invocation.options.machine.simd = Some(levels[stops % levels.len()].name().to_owned());
        let (sink, state) = saved.take().unzip();
        let mut reader = state.as_deref();
        let reader = reader.as_mut().map(|state| state as &mut dyn Read);
        let mut pull = invocation.sweep().unwrap().start(sink.zip(reader)).unwrap();
        let (before, mut is_settling) = (pull.snapshot().map(|(_, state)| state), false);
        while saved.is_none() {
            let mut keep = |bytes: &[u8]| {
                written.extend_from_slice(bytes);
                Ok(())
            };
            pull.advance(is_settling, &mut keep).unwrap();
            if pull.ending().is_some() {
                assert!(
                    written == csv(command).as_bytes(),
                    "{command} differs after {stops} stops"
                );
                return stops;
            }
            is_settling = stops < MOST_STOPS;
            let snapshot = is_settling.then(|| pull.snapshot()).flatten();
            saved = snapshot.filter(|(_, state)| Some(state) != before.as_ref());
        }
    }
    unreachable!()
}
