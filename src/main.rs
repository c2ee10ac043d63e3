//! The `josephus` command.

#[global_allocator]
static ALLOCATOR: josephus::ExitingAllocator = josephus::ExitingAllocator;

fn main() -> std::process::ExitCode {
    josephus::run_command_line()
}
