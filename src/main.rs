//! The `queenlab` command.

fn main() -> std::process::ExitCode {
    queenlab::run_cli(&queenlab::Registry::standard(), std::env::args_os())
}
