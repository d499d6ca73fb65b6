//! `rowsmith ship`.

use std::path::Path;
use std::process::Command;

use crate::support::Workshop;

fn stock(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/weights/{name}.weights", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn bad_input_is_refused_before_anything_is_built() {
    let shop = Workshop::new();
    shop.write("a.weights", stock("toto4"));
    shop.write("b.weights", stock("toto4"));
    shop.write("notes.txt", "not weights");
    shop.write("pbrain-rowsmith", "last year's entry");
    shop.refuses("ship notes.txt --cache cache", &["notes.txt"]);
    shop.refuses("ship a.weights b.weights --cache cache", &["a.weights", "b.weights", "toto4"]);
    shop.refuses("ship . --cache cache", &["best.weights"]);
    shop.refuses("ship --out . --cache cache", &["pbrain-rowsmith", "--force"]);
    assert_eq!(shop.read("pbrain-rowsmith"), b"last year's entry");
    assert!(!shop.path("cache").exists());
}

#[test]
fn a_build_that_fails_ships_nothing() {
    let shop = Workshop::new();
    for (cargo, cause) in [("false", "could not build"), ("./no-cargo", "cannot run cargo")] {
        let output = shop.command("ship --cache cache").env("CARGO", cargo).output().unwrap();
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
        assert!(!shop.path("dist/rowsmith-bot").exists());
    }
}

#[test]
#[ignore = "makes a release build"]
fn an_entry_holds_the_weights_that_were_just_trained() {
    let shop = Workshop::new();
    shop.run("selfplay --rules toto:5,4 --weights zero --games 60 --nodes 100 --out a.games");
    shop.run("tune a.games --from zero --epochs 1 --out mine.weights");
    let cache = concat!(env!("CARGO_TARGET_TMPDIR"), "/ship");
    let shipped = shop.json(&format!("ship mine.weights --cache {cache:?}"));
    assert!(shipped["bytes"].as_u64().unwrap() < 8_000_000);
    assert_eq!(shop.read("dist/rowsmith-bot"), shop.read("dist/pbrain-rowsmith"));

    let version = |bot: &Path, flags: &[&str]| {
        let output =
            Command::new(bot).arg("--version").args(flags).current_dir(shop.path("")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let (entry, stock_bot) =
        (shop.path("dist/pbrain-rowsmith"), Path::new(env!("CARGO_BIN_EXE_rowsmith-bot")));
    assert_eq!(version(&entry, &[]), version(stock_bot, &["--weights", "mine.weights"]));
    assert_ne!(version(&entry, &[]), version(stock_bot, &[]));
}
