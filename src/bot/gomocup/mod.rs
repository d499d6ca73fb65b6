//! The Gomocup protocol, with the Yixin dialect of the analysis boards.
//!
//! One manager reads stderr as stdout and forfeits a bot for any stray line, so every fault is an
//! `ERROR` or `UNKNOWN` answer and the bot carries on.

mod command;
mod dialect;
mod memory;
mod openings;
mod session;
mod settings;
mod stones;
mod syntax;
mod thoughts;

use std::io::Write;

use super::input::Line;
use super::options::Options;
use super::output::reply;
use crate::error::Result;
use crate::player::Slots;
use command::Command;
use session::Session;

/// Answers commands until `END` or the end of the input.
pub fn run(
    lines: &mut dyn Iterator<Item = Line>,
    out: &mut dyn Write,
    slots: &Slots,
    options: &Options,
) -> Result<()> {
    let mut session = Session::new(slots, options);
    while let Some((command, line)) = command::read(lines) {
        let answer = match command {
            Ok(Command::End) => break,
            Ok(command) => {
                // A fault in writing ends the search, and comes back with the answer.
                let mut voice = |thought| {
                    if !reply(out, thought).unwrap_or(false) {
                        line.hurry.request();
                    }
                };
                session.obey(command, &line, &mut voice).transpose()
            }
            Err(why) => Some(Err(why)),
        };
        let Some(answer) = answer else { continue };
        let abandoned = session.was_interrupted() && line.abandoned.is_requested();
        if abandoned || !reply(out, answer.unwrap_or_else(|why| format!("ERROR {why}")))? {
            break;
        }
    }
    Ok(())
}
