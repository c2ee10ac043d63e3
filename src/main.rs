//! The `josephus` command.

fn main() -> std::process::ExitCode {
    josephus::run_command_line()
}
