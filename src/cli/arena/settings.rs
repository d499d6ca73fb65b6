//! `--set PLAYER.KEY=VALUE`: what one player has of its own.

use std::fmt;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use super::ranges::{GAME_MS, INCREMENT_MS, MEMORY_MB, MOVE_MS, NODES};
use crate::arena::Setup;
use crate::player::TimeControl;

const LONGEST_TEXT: usize = 500;

#[derive(Clone)]
pub struct Setting {
    /// The PLAYER argument that it is for, from 0; `None` for all.
    pub argument: Option<usize>,
    /// In lower case, with hyphens.
    pub key: String,
    pub value: Value,
    text: String,
}

#[derive(Clone)]
pub enum Value {
    Name(String),
    /// One of its fields.
    Limit(TimeControl),
    Threads(usize),
    MemoryMb(u64),
    Info(String, String),
    Folder(PathBuf),
}

impl FromStr for Setting {
    type Err = String;

    fn from_str(text: &str) -> Result<Setting, String> {
        let parts =
            text.split_once('=').and_then(|(left, value)| Some((left.split_once('.')?, value.trim())));
        let ((who, key), value) = parts.ok_or("expected PLAYER.KEY=VALUE, such as 2.nodes=500")?;
        let argument = match who.trim().to_ascii_lowercase().as_str() {
            "all" => None,
            "a" => Some(0),
            "b" => Some(1),
            place => Some(
                (place.parse::<usize>().ok().and_then(|place| place.checked_sub(1)))
                    .ok_or("a player is given by its place from 1, or as a, b or all")?,
            ),
        };
        if value.is_empty() || text.len() > LONGEST_TEXT || text.contains(char::is_control) {
            return Err(format!("expected a value, on one line of at most {LONGEST_TEXT} bytes"));
        }
        Ok(Setting {
            argument,
            key: plain(key.trim()),
            value: Value::read(key.trim(), value)?,
            text: text.into(),
        })
    }
}

fn plain(key: &str) -> String {
    key.to_ascii_lowercase().replace('_', "-")
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "--set {}", self.text)
    }
}

impl Value {
    fn read(key: &str, value: &str) -> Result<Value, String> {
        let number = |range: RangeInclusive<u64>| {
            let number = value.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| {
                format!("{key} takes a whole number from {} to {}", range.start(), range.end())
            })
        };
        let (time, none) = (|range| number(range).map(Duration::from_millis), TimeControl::default());
        Ok(match plain(key).as_str() {
            "name" => Value::Name(value.into()),
            "nodes" => Value::Limit(TimeControl::nodes(number(NODES)?)),
            "move-ms" => Value::Limit(TimeControl::per_move(time(MOVE_MS)?)),
            "game-ms" => Value::Limit(TimeControl { game: Some(time(GAME_MS)?), ..none }),
            "increment-ms" => Value::Limit(TimeControl { increment: Some(time(INCREMENT_MS)?), ..none }),
            "threads" => Value::Threads(number(1..=256)? as usize),
            "memory-mb" => Value::MemoryMb(number(MEMORY_MB)?),
            "dir" if PathBuf::from(value).is_dir() => Value::Folder(value.into()),
            "dir" => return Err(format!("{value} is not a folder")),
            known if known.strip_prefix("info.").is_some_and(|key| !key.is_empty() && !key.contains(' ')) => {
                Value::Info(key["info.".len()..].into(), value.into())
            }
            _ => {
                return Err("the keys are name, nodes, move-ms, game-ms, increment-ms, threads, memory-mb, dir and info.KEY".into());
            }
        })
    }

    pub fn apply(&self, setup: &mut Setup) {
        match self.clone() {
            Value::Name(name) => setup.name = Some(name),
            Value::Limit(TimeControl { nodes, turn, game, increment }) => {
                let old = setup.control;
                setup.control = TimeControl {
                    nodes: nodes.or(old.nodes),
                    turn: turn.or(old.turn),
                    game: game.or(old.game),
                    increment: increment.or(old.increment),
                };
            }
            Value::Threads(threads) => setup.threads = Some(threads),
            Value::MemoryMb(mb) => setup.memory_mb = Some(mb),
            Value::Info(key, value) => drop(setup.info.insert(key, value)),
            Value::Folder(folder) => setup.folder = Some(folder),
        }
    }
}
