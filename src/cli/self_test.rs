//! `josephus self-test`.

use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::meter::say_note;
use super::stdout::print_with;
use crate::Result;
use crate::engine::{Device, Settings, Spelled};
use crate::tools::self_test;

#[derive(clap::Args)]
pub(super) struct SelfTest {
    /// Test only this device; `gpu` fails if there is none [default: both, if there is a GPU]
    #[arg(long, value_parser = PossibleValuesParser::new(Device::CHOICES).try_map(|name| Device::read(&name)))]
    device: Option<Device>,
}

impl SelfTest {
    pub fn run(self) -> Result<()> {
        let settings = Settings::new().on_note(say_note);
        self_test::run(self.device, &settings, &|line| print_with(|out| writeln!(out, "{line}")))
    }
}
