//! Reads the pages of the manual, and types their commands as a reader would.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use super::Workshop;
use super::runs::outcome;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const BOT: &str = env!("CARGO_BIN_EXE_rowsmith-bot");

/// Programs that install, build or prepare something. Their lines are not run.
const SET_UP: [&str; 4] = ["cargo", "rustup", "sudo", "wineserver"];

/// What is added to a command to make it quick. A flag that the page gives is kept, and gets the value from here.
const SMALL: [(&str, &str); 7] = [
    (
        "train",
        "--generations 1 --set selfplay.games=20 --set selfplay.first_games=20 --set selfplay.nodes=30 \
         --set selfplay.variations=0 --set gate.nodes=30 --set gate.trial=false --set measure.pairs=1",
    ),
    ("tournament --knockout", "--move-ms 50"),
    ("tournament", "--pairs 1"),
    ("match", "--pairs 1"),
    ("book make", "--rules toto:4,4"),
    ("book audit", "--pairs 1"),
    ("book traps", "--pairs 1"),
];

/// A page, by its path from the top of the repository.
pub struct Page {
    pub path: String,
    text: String,
}

/// What `ship` does in a page's commands.
#[derive(Clone, Copy)]
pub enum Ship<'a> {
    /// All that comes before the build, which takes a minute. `cargo.sh` has the rest.
    UpToTheBuild,
    /// Everything, with these further arguments.
    Whole(&'a str),
}

impl Page {
    pub fn read(path: &str) -> Page {
        Page { path: path.into(), text: fs::read_to_string(Path::new(ROOT).join(path)).unwrap() }
    }

    /// The README, the changelog and every page in `docs`.
    pub fn all() -> Vec<Page> {
        let names = fs::read_dir(format!("{ROOT}/docs")).unwrap().map(|entry| entry.unwrap().file_name());
        let docs = names.map(|name| format!("docs/{}", name.display())).filter(|path| path.ends_with(".md"));
        ["README.md", "CHANGELOG.md"]
            .map(String::from)
            .into_iter()
            .chain(docs)
            .map(|path| Page::read(&path))
            .collect()
    }

    /// The lines outside blocks of code.
    fn prose(&self) -> impl Iterator<Item = &str> {
        self.text.split("\n```").step_by(2).flat_map(str::lines)
    }

    /// Where its links and images lead.
    pub fn links(&self) -> impl Iterator<Item = &str> {
        let outside_code = self.prose().flat_map(|line| line.split('`').step_by(2));
        outside_code.flat_map(|text| text.split("](").skip(1)).map(|rest| rest.split_once(')').unwrap().0)
    }

    /// The names that GitHub gives its headings.
    pub fn anchors(&self) -> Vec<String> {
        let is_kept = |letter: &char| letter.is_alphanumeric() || "-_".contains(*letter);
        let anchor = |title: &str| title.to_lowercase().replace(' ', "-").chars().filter(is_kept).collect();
        let headings = self.prose().filter(|line| line.starts_with('#'));
        headings.map(|line| anchor(line.trim_start_matches(['#', ' ']))).collect()
    }

    /// The commands in its `sh` blocks.
    pub fn commands(&self) -> Vec<String> {
        let blocks =
            self.text.split("\n```").skip(1).step_by(2).filter_map(|block| block.strip_prefix("sh\n"));
        let joined = blocks.collect::<Vec<_>>().join("\n").replace("\\\n", "");
        joined.replace("cargo run --release -- ", "rowsmith ").lines().map(String::from).collect()
    }

    /// Runs those commands in order, each made small, and returns what they print.
    pub fn follow(&self, shop: &Workshop, ship: Ship) -> String {
        let is_set_up = |line: &String| {
            line.split("&&").any(|part| SET_UP.contains(&part.split_whitespace().next().unwrap_or("")))
        };
        let run = |line: String| match (line.strip_prefix("rowsmith "), ship) {
            (Some(arguments), Ship::UpToTheBuild) if arguments.starts_with("ship") => {
                let mut command = typed(shop, &line);
                command.env("CARGO", format!("{ROOT}/tests/cli/support/cargo.sh"));
                let (_, said) = outcome(command.env("WORKSHOP", shop.path("")).env("BOT", BOT));
                assert!(said.contains("cargo could not build"), "{}: {line}: {said}", self.path);
                String::new()
            }
            (Some(arguments), Ship::Whole(more)) if arguments.starts_with("ship") => {
                shop.run(&format!("ship {more} {}", &arguments["ship".len()..]))
            }
            (arguments, _) => {
                let output = typed(shop, &arguments.map_or(line.clone(), shrunk)).output().unwrap();
                assert!(output.status.success(), "{}: {line}: {output:#?}", self.path);
                String::from_utf8(output.stdout).unwrap()
            }
        };
        self.commands().into_iter().filter(|line| !is_set_up(line)).map(run).collect()
    }
}

/// `line` in a shell that has both programs installed.
fn typed(shop: &Workshop, line: &str) -> Command {
    let path = format!("{}:{}", Path::new(BOT).parent().unwrap().display(), env::var("PATH").unwrap());
    let mut command = Command::new("sh");
    command
        .args(["-c", line])
        .current_dir(shop.path(""))
        .env("PATH", path)
        .env("XDG_CACHE_HOME", shop.path("cache"));
    command
}

/// The `rowsmith` command with these arguments, but little work to do.
fn shrunk(arguments: &str) -> String {
    let mut words: Vec<String> = shlex::split(arguments).unwrap().into_iter().map(quick_player).collect();
    let small = SMALL.iter().find(|(start, _)| arguments.starts_with(start));
    let added: Vec<&str> = small.map_or("", |(_, flags)| flags).split_whitespace().collect();
    for pair in added.chunks(2) {
        if pair[0] == "--set" || !replace_value(&mut words, pair[0], pair[1]) {
            words.extend(pair.iter().map(|&word| word.into()));
        }
    }
    replace_value(&mut words, "--move-ms", "50");
    format!("rowsmith {}", shlex::try_join(words.iter().map(String::as_str)).unwrap())
}

/// Whether `flag` is there to have its value replaced.
fn replace_value(words: &mut [String], flag: &str, value: &str) -> bool {
    words.iter().position(|word| word == flag).map(|at| words[at + 1] = value.into()).is_some()
}

/// Connect Five cannot tell a program its limit, so the bot gets a flag. The bot that the tests have needs no wine.
fn quick_player(word: String) -> String {
    if word.starts_with("connect5:") { word + " --nodes 100" } else { word.replace(":wine ", ":") }
}
