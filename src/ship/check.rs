//! What a bot must show before it is shipped.

use std::path::Path;
use std::process::{Command, Stdio};

use crate::arena::{CONTEST_MOVE_TIME, Finish, Played, PlayerSpec, Timeouts};
use crate::error::{AtPath, Error, Result};
use crate::game::{Board, Rules, Side};
use crate::player::TimeControl;
use crate::player::{Slot, Slots};
use crate::stop::Stop;

/// Keeps the games of the check short.
const QUICK: &str = "--nodes 2000 --move-ms 200";

/// Checks the bot at `path`, whose contents are `bytes`, and says what held.
pub fn all(path: &Path, bytes: &[u8], slots: &Slots, stop: &Stop) -> Result<Vec<String>> {
    if needs_loader(bytes) != Some(false) {
        return Err(failed("it is not a statically linked 64-bit program"));
    }
    let version = Command::new(path).arg("--version").stdin(Stdio::null()).output().at(path)?;
    if !String::from_utf8_lossy(&version.stdout).contains(&slots.describe()) {
        return Err(failed("--version does not name the weights that went in"));
    }
    let mut games =
        vec![("connect5", Rules::CONNECT5), ("gomocup", Rules::freestyle(20).map_err(Error::failure)?)];
    games.push(("gomocup", Rules::STANDARD));
    let is_tried =
        |&slot: &Slot| matches!(slot, Slot::Toto(length) if length == 3 || slots.given(slot).is_some());
    games.extend(Slot::all().filter(is_tried).map(|slot| ("toto", slot.rules())));
    let games = games.into_iter().map(|(protocol, rules)| play_itself(path, protocol, rules, stop));
    ["statically linked", "--version names these weights"]
        .into_iter()
        .map(|held| Ok(held.into()))
        .chain(games)
        .collect()
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("the new bot failed its check and was not shipped: {cause}"))
}

/// A whole game of the bot against itself, under the arena's referee.
fn play_itself(path: &Path, protocol: &str, rules: Rules, stop: &Stop) -> Result<String> {
    let path = path.to_string_lossy();
    let spec = format!("{protocol}:{} {QUICK}", shlex::try_quote(&path).map_err(Error::failure)?);
    let spec: PlayerSpec = spec.parse().map_err(Error::failure)?;
    let timeouts = Timeouts { pause: Default::default(), ..Timeouts::default() };
    let player = spec.load(rules, TimeControl::per_move(CONTEST_MOVE_TIME), timeouts, stop)?;
    let mut seats = [player.seat(rules, stop), player.seat(rules, stop)];
    let played = Played::play(&mut seats, &Board::new(rules), Side::First, stop)?;
    match played.finish {
        Finish::Forfeit(_, cause) => Err(failed(format!("in {rules} it {cause}"))),
        _ => {
            Ok(format!("{protocol} protocol: a whole game of {rules}, {} moves", played.board.moves().len()))
        }
    }
}

/// Whether a little-endian ELF64 program names a dynamic loader; `None` for any other file.
fn needs_loader(elf: &[u8]) -> Option<bool> {
    const PT_INTERP: usize = 3;
    let field = |at: usize, width: usize| {
        let bytes = elf.get(at..at.checked_add(width)?)?;
        Some(bytes.iter().rev().fold(0, |value, &byte| value << 8 | usize::from(byte)))
    };
    elf.strip_prefix(b"\x7fELF\x02\x01")?;
    let (table, stride, count) = (field(0x20, 8)?, field(0x36, 2)?, field(0x38, 2)?);
    let kinds: Option<Vec<usize>> = (0..count).map(|i| field(table.checked_add(i * stride)?, 4)).collect();
    Some(kinds?.contains(&PT_INTERP))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dynamic_program_and_a_script_are_not_taken_for_static() {
        assert_eq!(needs_loader(&std::fs::read("/proc/self/exe").unwrap()), Some(true));
        assert_eq!(needs_loader(b"#!/bin/sh\n"), None);
    }

    #[test]
    fn a_bot_that_does_not_play_fails_the_check() {
        let refused = play_itself(Path::new("true"), "toto", Slot::Toto(3).rules(), &Stop::default());
        assert!(matches!(refused, Err(Error::Failure(_))), "{refused:?}");
    }
}
