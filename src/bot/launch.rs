//! From launch to a protocol: the flags, the weights, and the first line.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Instant;

use super::options::{HELP, Options};
use super::output::{exit_on_hangup, reply};
use super::{connect5, gomocup, input, toto};
use crate::error::Result;
use crate::game::toto_text;
use crate::player::Slots;
use crate::simd::Simd;

/// Runs `rowsmith-bot` on this process's arguments, stdin and stdout.
///
/// The exit code is 0 on success, 2 on bad input and 1 on any other failure.
pub fn bot_main() -> ExitCode {
    match run(Instant::now()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::from(error.exit_code())
        }
    }
}

fn run(launch: Instant) -> Result<()> {
    let options = Options::parse()?;
    Simd::chosen()?;
    let out = &mut io::stdout().lock();
    if options.help {
        return reply(out, HELP).map(drop);
    }
    if options.version {
        let slots = Slots::load(&options.weights)?.describe();
        return reply(out, format!("rowsmith-bot {}\n{slots}", env!("CARGO_PKG_VERSION"))).map(drop);
    }
    // Listening comes first, so that the time spent on loading counts against the first move.
    let mut lines = input::listen(io::stdin(), exit_on_hangup)?;
    let slots = Slots::load(&options.weights)?;
    let Some(first) = lines.next() else { return Ok(()) };
    if let Some(side) = connect5::colour(&first.text) {
        connect5::run(side, first.arrived, &mut lines, out, &slots, &options)
    } else if toto_text::is_start(&first.text) {
        toto::run(launch, [first].into_iter().chain(lines), out, &slots, &options)
    } else {
        gomocup::run(&mut [first].into_iter().chain(lines), out, &slots, &options)
    }
}
