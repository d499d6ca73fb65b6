//! From launch to a protocol: the flags, the weights, and the first line.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use super::input::{self, Line};
use super::options::{HELP, Options};
use super::slots::Slots;
use super::timing::Allowance;
use super::{connect5, gomocup, reply, toto};
use crate::error::Result;

/// Toto's judge allows 2 s from launch to exit. A late move loses, and few solves need this long.
const TOTO_TIME: Duration = Duration::from_millis(1500);
/// A position that is complete only this long after the launch was typed, and no judge is waiting.
const TYPED_AFTER: Duration = Duration::from_secs(2);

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
    let options = Options::parse(std::env::args_os().skip(1))?;
    let out = &mut io::stdout().lock();
    if options.help {
        return reply(out, HELP).map(drop);
    }
    if options.version {
        let slots = Slots::load(&options.weights)?.describe();
        return reply(out, format!("rowsmith-bot {}\n{slots}", env!("CARGO_PKG_VERSION"))).map(drop);
    }
    // Listening comes first, so that the time spent on loading counts against the first move.
    let mut lines = input::listen(io::stdin())?;
    let slots = Slots::load(&options.weights)?;
    let Some(first) = lines.next() else { return Ok(()) };
    if let Some(side) = connect5::colour(&first.text) {
        connect5::run(side, first.arrived, &mut lines, out, &slots, &options)
    } else if first.starts_toto() {
        play_toto(launch, [first].into_iter().chain(lines), out, &slots, &options)
    } else {
        gomocup::run(&mut [first].into_iter().chain(lines), out, &slots, &options)
    }
}

fn play_toto(
    launch: Instant,
    lines: impl Iterator<Item = Line>,
    out: &mut dyn Write,
    slots: &Slots,
    options: &Options,
) -> Result<()> {
    let mut position = Vec::new();
    toto::read(&mut lines.map(|line| line.numbered()).inspect(|line| position.push(line.clone())))?;
    let start = if launch.elapsed() > TYPED_AFTER { Instant::now() } else { launch };
    let allowance = Allowance { margin: options.margin, ..Allowance::default() };
    let deadline = start + allowance.less_margin(options.move_time.unwrap_or(TOTO_TIME));
    toto::run(&mut position.into_iter(), out, &|rules| slots.weights_for(rules), deadline)
}
