//! What a bot must show before it is shipped.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use object::{Object, ObjectSection};

use super::contents::Contents;
use super::platform::Platform;
use super::sources::Identity;
use crate::arena::{CONTEST_MOVE_TIME, Finish, Played, PlayerSpec, Process, Setup, Timeouts};
use crate::error::{Error, Result};
use crate::game::{Board, Rules, Side};
use crate::player::{Slot, TimeControl};
use crate::stop::Stop;

/// Keeps the games of the check short.
const QUICK: &str = "--nodes 2000 --move-ms 200";
/// An emulator may take this long to start.
const PATIENCE: Duration = Duration::from_secs(60);
/// The starts of the names of libraries that come with Windows.
const WINDOWS_LIBRARIES: &str =
    "kernel32. ntdll. msvcrt. ucrtbase. advapi32. userenv. ws2_32. bcrypt. bcryptprimitives. api-ms-win-";

/// What held of a bot.
pub struct Checked {
    pub passed: Vec<String>,
    /// Why it could not be run, if it could not.
    pub not_run: Option<String>,
}

/// Checks the bot at `path`, whose contents are `bytes`.
pub fn all(
    path: &Path,
    bytes: &[u8],
    platform: &Platform,
    contents: &Contents,
    identity: &Identity,
    stop: &Stop,
) -> Result<Checked> {
    let mut passed: Vec<String> =
        stands_alone(bytes, platform).map_err(failed)?.into_iter().map(String::from).collect();
    let Some(runner) = platform.runner() else {
        return Ok(Checked { passed, not_run: Some(format!("nothing here runs {platform}")) });
    };
    let words = [runner.as_slice(), &[path.to_string_lossy().into_owned()]].concat();
    let bot = || {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        command
    };
    let not_started = |cause| failed(format!("{}: {cause}", words[0]));
    let _idler = match runner.first().map(|_| idler(bot(), stop)).transpose() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            return Ok(Checked { passed, not_run: Some(format!("{} is not installed", words[0])) });
        }
        idler => idler.map_err(not_started)?,
    };
    let version = bot().arg("--version").stdin(Stdio::null()).output().map_err(not_started)?;
    let (named, whole) = (String::from_utf8_lossy(&version.stdout), contents.slots.describe());
    let is_right = |(slot, line): (Slot, &str)| {
        named.contains(line) == contents.keeps(slot) || line.ends_with("no weights")
    };
    if !Slot::all().zip(whole.lines()).all(is_right) {
        let said = String::from_utf8_lossy(&version.stderr);
        return Err(failed(format!("--version does not name the weights that went in\n{said}").trim()));
    }
    passed.extend(runner.first().map(|runner| format!("runs under {runner}")));
    passed.push("--version names these weights".into());

    let games = games(contents);
    for &(protocol, rules) in &games {
        passed.push(play_itself(&words, protocol, rules, identity, stop)?);
    }
    if games.iter().any(|&(protocol, _)| protocol == "gomocup") {
        passed.push(format!("ABOUT says {}", identity.about()));
    }
    Ok(Checked { passed, not_run: None })
}

/// The protocols and rules to try: every slot of five in a row, the first of Toto, and those that the user filled.
fn games(contents: &Contents) -> Vec<(&'static str, Rules)> {
    let mut games = Vec::new();
    for slot in contents.playing() {
        let (rules, has_toto) = (slot.rules(), games.iter().any(|&(protocol, _)| protocol == "toto"));
        match slot {
            Slot::Toto(_) if has_toto && contents.slots.given(slot).is_none() => {}
            Slot::Toto(_) => games.push(("toto", rules)),
            _ if rules == Rules::CONNECT5 => {
                let freestyle = Rules::freestyle(20).expect("it is Gomocup's largest board");
                games.extend([("connect5", rules), ("gomocup", freestyle)]);
            }
            _ => games.push(("gomocup", rules)),
        }
    }
    games
}

/// A bot that waits for its game until it is dropped. Wine's server stops when its last program does, and
/// turns away one that starts just then, so this keeps it up between the games.
fn idler(bot: Command, stop: &Stop) -> io::Result<Process> {
    let mut idler = Process::launch(bot, "idler", None, stop)?;
    idler.send("ABOUT\n");
    // A bot that does not answer fails the checks that follow.
    let _ = idler.line(Instant::now() + PATIENCE);
    Ok(idler)
}

fn failed(cause: impl std::fmt::Display) -> Error {
    Error::failure(format!("the new bot failed its check and was not shipped: {cause}"))
}

/// A whole game of the bot that `words` run against itself, under the arena's referee.
fn play_itself(
    words: &[String],
    protocol: &str,
    rules: Rules,
    identity: &Identity,
    stop: &Stop,
) -> Result<String> {
    let command = shlex::try_join(words.iter().map(String::as_str)).map_err(Error::failure)?;
    let spec: PlayerSpec = format!("{protocol}:{command} {QUICK}").parse().map_err(Error::failure)?;
    let mut setup = Setup { control: TimeControl::per_move(CONTEST_MOVE_TIME), ..Setup::default() };
    setup.timeouts.pause = Duration::ZERO;
    if words.len() > 1 {
        // An emulator's time and memory are not the bot's.
        (setup.timeouts, setup.memory_mb) =
            (Timeouts { startup: PATIENCE, grace: PATIENCE, ..setup.timeouts }, Some(0));
    }
    let player = spec.enter(rules, setup, stop)?;
    if protocol == "gomocup"
        && !player.profile().about.is_some_and(|about| about.starts_with(&identity.about()))
    {
        return Err(failed("ABOUT does not give its name and author"));
    }
    let mut seats = [player.seat(rules, stop), player.seat(rules, stop)];
    let played = Played::play(&mut seats, &Board::new(rules), Side::First, stop)?;
    match played.finish {
        Finish::Forfeit(_, cause) => Err(failed(format!("in {rules} it {cause}"))),
        _ => {
            Ok(format!("{protocol} protocol: a whole game of {rules}, {} moves", played.board.moves().len()))
        }
    }
}

/// That a program needs no library beside it, on the systems where that can be asked.
fn stands_alone(bytes: &[u8], platform: &Platform) -> Result<Option<&'static str>, String> {
    let program = || object::File::parse(bytes).map_err(|cause| format!("it is no program: {cause}"));
    if platform.is_linux() {
        let has_loader = program()?.section_by_name(".interp").is_some_and(|loader| loader.size() > 0);
        if has_loader { Err("it is not statically linked".into()) } else { Ok(Some("statically linked")) }
    } else if platform.is_windows() {
        for library in imported_libraries(&program()?).map_err(|cause| cause.to_string())? {
            if !WINDOWS_LIBRARIES.split(' ').any(|own| library.to_ascii_lowercase().starts_with(own)) {
                return Err(format!("it needs {library}"));
            }
        }
        Ok(Some("needs only Windows' own libraries"))
    } else {
        Ok(None)
    }
}

fn imported_libraries(program: &object::File) -> object::Result<Vec<String>> {
    program.imports()?.map(|import| Ok(String::from_utf8_lossy(import?.library()).into_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dynamic_program_and_a_script_are_not_taken_for_static() {
        let verdict = |bytes: &[u8]| stands_alone(bytes, &Platform::own()).unwrap_err();
        assert!(verdict(&std::fs::read("/proc/self/exe").unwrap()).contains("not statically"));
        assert!(verdict(b"#!/bin/sh\n").contains("no program"));
    }

    #[test]
    fn a_bot_that_does_not_play_fails_the_check() {
        let identity = Identity { name: "idle".into(), author: None };
        let refused =
            play_itself(&["true".into()], "toto", Slot::Toto(3).rules(), &identity, &Stop::default());
        assert!(matches!(refused, Err(Error::Failure(_))), "{refused:?}");
    }
}
