//! A program's command.

use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{self, MAIN_SEPARATOR, Path};
use std::process::Command;

use super::protocol::Protocol;
use crate::error::{AtPath, Result};

/// A command and the protocol that it speaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Program {
    pub(super) protocol: Protocol,
    command: String,
    /// The command split as a shell would, though no shell runs it. Never empty.
    words: Vec<String>,
}

impl Program {
    /// Reads `PROTOCOL:COMMAND`; `None` if the text starts with no protocol.
    pub fn parse(text: &str) -> Result<Option<Program>, String> {
        let named = text.split_once(':').and_then(|(name, command)| Some((Protocol::named(name)?, command)));
        let Some((protocol, command)) = named else { return Ok(None) };
        match shlex::split(&command.replace(MAIN_SEPARATOR, "/")) {
            None => Err("the command has an unclosed quote".into()),
            Some(words) if words.is_empty() => Err(format!("a command must follow {}:", protocol.name())),
            Some(words) => Ok(Some(Program { protocol, command: command.trim().into(), words })),
        }
    }

    /// Whether its protocol can set up a position.
    pub fn takes_openings(&self) -> bool {
        self.protocol != Protocol::Connect5
    }

    /// Whether its protocol can tell it how long to think.
    pub fn takes_limits(&self) -> bool {
        self.protocol == Protocol::Gomocup
    }

    /// The files that its command names, itself included.
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.words.iter().map(|word| split_flag(word).1).filter(|path| path.is_file())
    }

    /// A checksum of its command, and of what those files hold.
    pub fn checksum(&self) -> Result<crc32fast::Hasher> {
        let mut sum = crc32fast::Hasher::new();
        sum.update(format!("{}\0{}\0", self.protocol.name(), self.words.join("\0")).as_bytes());
        // A program may be there to run and not to read.
        for (path, file) in self.files().filter_map(|path| Some((path, File::open(path).ok()?))) {
            let mut file = BufReader::with_capacity(1 << 16, file);
            while let chunk @ [_, ..] = file.fill_buf().at(path)? {
                let length = chunk.len();
                sum.update(chunk);
                file.consume(length);
            }
        }
        Ok(sum)
    }

    /// What starts it in `folder`, or else in its own. Paths in the command keep leading where they did.
    pub(super) fn command(&self, folder: Option<&Path>) -> io::Result<Command> {
        let folder =
            folder.or_else(|| self.home()).filter(|&folder| !["", "."].map(Path::new).contains(&folder));
        let fixed = |word: &String| -> io::Result<String> {
            let (flag, path) = split_flag(word);
            let is_path = path.is_file() || (word.contains('/') && path.exists());
            Ok(if folder.is_some() && is_path {
                format!("{flag}{}", path::absolute(path)?.display())
            } else {
                word.clone()
            })
        };
        let mut command = Command::new(if self.words[0].contains('/') {
            fixed(&self.words[0])?
        } else {
            self.words[0].clone()
        });
        command.args(self.words[1..].iter().map(fixed).collect::<io::Result<Vec<_>>>()?);
        folder.map(|folder| command.current_dir(folder));
        Ok(command)
    }

    /// The folder of the program, or of the script that it runs if it is an installed one, as `python3` is.
    fn home(&self) -> Option<&Path> {
        let own = Path::new(&self.words[0]).parent()?;
        let script = self.words[1..].iter().map(Path::new).find(|path| path.is_file());
        match script {
            Some(script) if own == "" || (own.ends_with("bin") && script == &self.words[1]) => {
                script.parent()
            }
            _ => Some(own),
        }
    }
}

/// The `--flag=` that a word starts with, if any, and the rest as a path.
fn split_flag(word: &str) -> (&str, &Path) {
    let (flag, rest) = word.split_at(word.find('=').filter(|_| word.starts_with('-')).map_or(0, |at| at + 1));
    (flag, Path::new(rest))
}

impl fmt::Display for Program {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.protocol.name(), self.command)
    }
}
