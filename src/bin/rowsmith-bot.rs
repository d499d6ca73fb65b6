//! The contest entry: plays Toto, Connect Five and Gomocup with the weights built into it.

fn main() -> std::process::ExitCode {
    rowsmith::bot_main()
}
