fn main() -> std::process::ExitCode {
    pkadvise::cli::run(std::env::args_os()).into()
}
