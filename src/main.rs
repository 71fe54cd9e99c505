fn main() -> std::process::ExitCode {
    scanloop::run_command_line()
}
