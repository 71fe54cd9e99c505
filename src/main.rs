#[global_allocator]
static ALLOCATOR: scanloop::Allocator = scanloop::Allocator;

fn main() -> std::process::ExitCode {
    scanloop::run_command_line()
}
