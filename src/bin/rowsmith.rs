//! The workshop: trains, compares and ships weights.

fn main() -> std::process::ExitCode {
    rowsmith::workshop_main()
}
