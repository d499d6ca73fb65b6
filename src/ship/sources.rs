//! The sources of this very build, carried inside it, as a package that builds the bot alone.

use std::collections::BTreeMap;

use toml::{Table, Value};

use crate::error::{Error, Result};
use crate::player::{Slot, Slots};

/// Paths and contents, listed by `build.rs`.
static CARRIED: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/sources.rs"));

/// The contents of a package's files, by their paths within it.
pub type Sources = BTreeMap<String, Vec<u8>>;

/// The package, with the files in `slots` in place of the stock weights.
pub fn with_weights(slots: &Slots) -> Result<Sources> {
    let mut sources: Sources = CARRIED.iter().map(|&(path, bytes)| (path.into(), bytes.into())).collect();
    for slot in Slot::all() {
        if let Some((_, weights)) = slots.given(slot) {
            sources.insert(format!("weights/{}.weights", slot.name()), weights.to_bytes());
        }
    }
    let manifest = sources.entry("Cargo.toml".into()).or_default();
    *manifest = bot_manifest(&String::from_utf8_lossy(manifest))?.into_bytes();
    Ok(sources)
}

/// The manifest without the targets whose files are not carried. It may be the one in the repository
/// or the one that `cargo package` wrote. Its dependencies stay, so that the lock file still fits.
fn bot_manifest(text: &str) -> Result<String> {
    let mut manifest: Table = text.parse().map_err(Error::failure)?;
    manifest.retain(|key, _| !["bench", "test", "example"].contains(&key));
    // The build folder may lie within somebody's workspace.
    manifest.insert("workspace".into(), Table::new().into());
    if let Some(Value::Table(package)) = manifest.get_mut("package") {
        package.insert("build".into(), false.into());
    }
    Ok(manifest.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::model::Weights;

    #[test]
    fn a_file_replaces_the_weights_of_its_own_slot_and_no_others() {
        let folder = tempfile::tempdir().unwrap();
        let (path, mut weights) = (folder.path().join("mine"), Weights::zero(Rules::toto(6, 5).unwrap()));
        weights.origin.insert("seed".into(), "mine".into());
        std::fs::write(&path, weights.to_bytes()).unwrap();
        let stock = with_weights(&Slots::default()).unwrap();
        let mine = with_weights(&Slots::load(&[path]).unwrap()).unwrap();
        assert!(stock.keys().eq(mine.keys()));
        let changed: Vec<&String> = mine.keys().filter(|&path| mine[path] != stock[path]).collect();
        assert_eq!(changed, ["weights/toto5.weights"]);
        assert!(["Cargo.lock", "src/bin/rowsmith-bot.rs"].iter().all(|&path| stock.contains_key(path)));
    }
}
