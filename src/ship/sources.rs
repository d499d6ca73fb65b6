//! The sources of this very build, carried inside it, as a package that builds the bot alone.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use toml::{Table, Value};

use super::contents::Contents;
use crate::error::{AtPath, Error, Result};
use crate::game::Family;
use crate::player::{STOCK_PROOFS, Slot};

/// Paths and contents, listed by `build.rs`.
static CARRIED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// The program in the page.
pub const ENGINE: &str = "rowsmith-web";

/// The contents of a package's files, by their paths within it.
pub type Sources = BTreeMap<String, Vec<u8>>;

/// Whose bot it is. Neither text has a double quote or a line break.
#[derive(Clone, serde::Serialize)]
pub struct Identity {
    pub name: String,
    pub author: Option<String>,
}

impl Identity {
    /// The bot's answer to `ABOUT`, less its version.
    pub(super) fn about(&self) -> String {
        let author = self.author.as_ref().map(|author| format!(", author=\"{author}\""));
        format!("name=\"{}\"{}", self.name, author.unwrap_or_default())
    }
}

/// The package, with these `contents` in place of the stock ones. What is left out is an empty file.
pub fn of(contents: &Contents, identity: &Identity) -> Result<Sources> {
    let mut sources: Sources = CARRIED.iter().map(owned).collect();
    for slot in Slot::all() {
        let path = format!("weights/{}.weights", slot.name());
        if !contents.keeps(slot) {
            sources.insert(path, Vec::new());
        } else if let Some((_, weights)) = contents.slots.given(slot) {
            sources.insert(path, weights.to_bytes());
        }
    }
    if !contents.wants(|rules| rules.family() == Family::Toto) {
        sources.insert("weights/toto.book".into(), Vec::new());
    }
    for proof in STOCK_PROOFS.iter().filter(|proof| !contents.wants(|rules| proof.suits(rules))) {
        sources.insert(format!("weights/{}", proof.name), Vec::new());
    }
    sources.insert("src/bot/about.txt".into(), (identity.about() + "\n").into());
    // The manifest may be the one in the repository or the one that `cargo package` wrote.
    edit_manifest(&mut sources, |manifest| {
        manifest.retain(|key, _| !["bench", "test", "example"].contains(&key));
        // The build folder may lie within somebody's workspace.
        manifest.insert("workspace".into(), Table::new().into());
        if let Some(Value::Table(package)) = manifest.get_mut("package") {
            package.insert("build".into(), false.into());
        }
    })?;
    Ok(sources)
}

fn owned(&(path, bytes): &(&str, &[u8])) -> (String, Vec<u8>) {
    (path.replace('\\', "/"), bytes.into())
}

/// The package with the page's engine as a program. The page carries the weights beside it, so that other
/// weights need no other build.
pub fn of_engine(contents: &Contents) -> Result<Sources> {
    let mut sources = of(contents, &Identity { name: ENGINE.into(), author: None })?;
    // The book is too small to be worth one either.
    sources.extend(CARRIED.iter().filter(|(path, _)| path.ends_with(".book")).map(owned));
    // A proof would make the page several times as large.
    let is_left_out = |path: &str| path.ends_with(".weights") || path.ends_with(".proof");
    sources.iter_mut().filter(|(path, _)| is_left_out(path)).for_each(|(_, bytes)| bytes.clear());
    sources.insert("engine.rs".into(), include_bytes!("../../web/engine.rs").into());
    edit_manifest(&mut sources, |manifest| {
        manifest.remove("lints");
        if let Some(Value::Array(programs)) = manifest.get_mut("bin") {
            let program = toml::toml! { name = ENGINE
            path = "engine.rs" };
            programs.push(program.into());
        }
    })?;
    Ok(sources)
}

/// Takes the workshop and its crates out of a package. The lock file then lists more than is needed.
pub fn drop_workshop(sources: &mut Sources, identity: &Identity) -> Result<()> {
    let library = String::from_utf8_lossy(&sources["src/lib.rs"]).into_owned();
    let gated =
        library.lines().zip(library.lines().skip(1)).filter(|(gate, _)| gate.starts_with("#[cfg(feature = "));
    let modules = gated.filter_map(|(_, line)| line.strip_prefix("mod ")?.strip_suffix(';'));
    for stem in modules.chain(["bin/rowsmith"]) {
        sources.retain(|path, _| {
            !path.starts_with(&format!("src/{stem}/")) && *path != format!("src/{stem}.rs")
        });
    }
    let readme = format!(
        "# {}\n\nA bot for Connect Five, Gomocup and Toto, made with rowsmith. It needs Rust {} or later, and no network.\n\n\
         ```sh\ncargo build --offline --release    # leaves target/release/rowsmith-bot\n```\n",
        identity.name,
        env!("CARGO_PKG_RUST_VERSION")
    );
    sources.insert("README.md".into(), readme.into());
    edit_manifest(sources, |manifest| {
        manifest.retain(|key, _| !["dev-dependencies", "target"].contains(&key));
        if let Some(Value::Table(features)) = manifest.get_mut("features") {
            features.iter_mut().for_each(|(_, needs)| *needs = Value::Array(Vec::new()));
        }
        if let Some(Value::Table(crates)) = manifest.get_mut("dependencies") {
            crates.retain(|_, needed| needed.get("optional").is_none());
        }
        if let Some(Value::Array(programs)) = manifest.get_mut("bin") {
            programs.retain(|program| program.get("required-features").is_none());
        }
        if let Some(Value::Table(package)) = manifest.get_mut("package") {
            package.remove("default-run");
        }
    })
}

fn edit_manifest(sources: &mut Sources, edit: impl FnOnce(&mut Table)) -> Result<()> {
    let mut manifest: Table =
        String::from_utf8_lossy(&sources["Cargo.toml"]).parse().map_err(Error::failure)?;
    edit(&mut manifest);
    sources.insert("Cargo.toml".into(), manifest.to_string().into());
    Ok(())
}

/// Every file under `folder`.
pub fn read(folder: &Path) -> Result<Sources> {
    let mut sources = Sources::new();
    for entry in fs::read_dir(folder).at(folder)? {
        let entry = entry.at(folder)?;
        let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        if path.is_dir() {
            sources.extend(read(&path)?.into_iter().map(|(inner, bytes)| (format!("{name}/{inner}"), bytes)));
        } else {
            sources.insert(name, fs::read(&path).at(&path)?);
        }
    }
    Ok(sources)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::model::Weights;
    use crate::player::Slots;

    #[test]
    fn a_file_replaces_the_weights_of_its_own_slot_and_no_others() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut weights) = (folder.path().join("mine"), Weights::zero(Rules::toto(6, 5).unwrap()));
        weights.origin.insert("seed".into(), "mine".into());
        fs::write(&path, weights.to_bytes()).unwrap();
        let identity = Identity { name: "rowsmith".into(), author: None };
        let stock = of(&Contents::default(), &identity).unwrap();
        let mine = of(&Contents::new(Slots::load(&[path]).unwrap(), Vec::new()).unwrap(), &identity).unwrap();
        assert!(stock.keys().eq(mine.keys()));
        let changed: Vec<&String> = mine.keys().filter(|&path| mine[path] != stock[path]).collect();
        assert_eq!(changed, ["weights/toto5.weights"]);
        assert!(["Cargo.lock", "src/bin/rowsmith-bot.rs"].iter().all(|&path| stock.contains_key(path)));
    }

    #[test]
    fn only_the_wanted_files_of_weights_have_contents() {
        let kept = |only: &[&str]| {
            let only = only.iter().map(|text| text.parse().unwrap()).collect();
            let identity = Identity { name: "rowsmith".into(), author: None };
            let sources = of(&Contents::new(Slots::default(), only).unwrap(), &identity).unwrap();
            let kept = sources.iter().filter(|(_, bytes)| !bytes.is_empty());
            kept.filter_map(|(path, _)| path.strip_prefix("weights/")).collect::<Vec<_>>().join(" ")
        };
        assert_eq!(kept(&["renju", "mnk:9,9,4"]), "renju.weights toto4.weights");
        assert_eq!(kept(&["toto:7,5"]), "toto.book toto5.weights");
        assert_eq!(kept(&["Toto"]).matches(".weights").count(), 3);
    }
}
