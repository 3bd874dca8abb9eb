//! The `chemman` program.

fn main() -> std::process::ExitCode {
    chemman::command_line()
}
