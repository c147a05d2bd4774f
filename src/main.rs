//! The `orc-scaffold` binary.

fn main() -> std::process::ExitCode {
    orc_scaffold::cli::run(std::env::args_os())
}
