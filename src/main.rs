//! The `sumito` program.

fn main() -> std::process::ExitCode {
    sumito::cli::main()
}
