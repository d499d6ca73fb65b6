//! `rowsmith ship`.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use crate::support::Workshop;
use crate::support::pages::{Page, Ship};

const CACHE: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/ship");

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
    shop.refuses("ship a.weights --only renju --cache cache", &["a.weights", "add --only toto:"]);
    shop.refuses("ship --only chess --cache cache", &["--only", "toto:N,K"]);
    shop.refuses("ship . --cache cache", &["best.weights"]);
    shop.refuses("ship --out . --cache cache", &["pbrain-rowsmith", "--force"]);
    assert_eq!(shop.read("pbrain-rowsmith"), b"last year's entry");
    shop.write("rowsmith.html", "my own page");
    shop.refuses("ship --web --out . --cache cache", &["rowsmith.html", "--force"]);
    shop.write("Cargo.toml", "my own project");
    shop.refuses("ship --source --out . --force --cache cache", &["Cargo.toml", "not even --force"]);
    for flags in [
        "--name ../up",
        "--name 'a b'",
        "--author 'a \"b\"'",
        "--target windows",
        "--source --target a-b",
        "--web --source",
        "--target wasm32-unknown-unknown",
    ] {
        shop.refuses(&format!("ship {flags} --cache cache"), &[flags.split(' ').next().unwrap()]);
    }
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
fn a_missing_toolchain_gets_one_message_with_the_command_that_installs_it() {
    let shop = Workshop::new();
    let (windows, no_core) = ("--target x86_64-pc-windows-gnu", "error[E0463]: can't find crate for `core`");
    for (flag, complaint, code, remedy) in [
        (windows, no_core, 1, "rustup target add x86_64-pc-windows-gnu"),
        ("--web", no_core, 1, "rustup target add wasm32-unknown-unknown"),
        (windows, "error: linker `x86_64-w64-mingw32-gcc` not found", 1, "apt install gcc-mingw-w64-x86-64"),
        (windows, "error: could not find specification for target", 2, "target-list"),
    ] {
        shop.write("cargo", format!("#!/bin/sh\ncat >&2 <<'END'\n{complaint}\n{complaint}\nEND\nexit 101"));
        std::fs::set_permissions(shop.path("cargo"), PermissionsExt::from_mode(0o755)).unwrap();
        let mut ship = shop.command(&format!("ship {flag} --cache cache"));
        let (found, said) = crate::support::runs::outcome(ship.env("CARGO", shop.path("cargo")));
        assert!(found == Some(code) && said.contains(remedy) && said.matches("error").count() == 1, "{said}");
    }
}

#[test]
fn shells_get_completions() {
    assert!(Workshop::new().run("completions bash").contains("--increment-ms"));
}

#[test]
#[ignore = "needs the variables of .ci/cross-env"]
fn a_windows_entry_has_its_own_name_and_plays_the_moves_of_the_linux_bot() {
    let shop = Workshop::new();
    let shipped = shop.json(&format!(
        "ship --target x86_64-pc-windows-gnu --name Ann --author 'A. Nonym' --cache {CACHE:?}"
    ));
    assert!(shipped["not_run"].is_null(), "{shipped}");
    let manifest: serde_json::Value =
        serde_json::from_slice(&shop.read("dist/pbrain-Ann.exe.manifest.json")).unwrap();
    assert_eq!((&manifest["checks"], &manifest["slots"]), (&shipped["checks"], &shipped["slots"]));
    let mut zip = zip::ZipArchive::new(std::io::Cursor::new(shop.read("dist/Ann.zip"))).unwrap();
    let mut unpacked = Vec::new();
    std::io::copy(&mut zip.by_name("pbrain-Ann64.exe").unwrap(), &mut unpacked).unwrap();
    assert!(unpacked == shop.read("dist/pbrain-Ann.exe") && shop.read("dist/Ann.zip").len() < unpacked.len());

    let linux = format!("\"gomocup:'{}'\"", env!("CARGO_BIN_EXE_rowsmith-bot"));
    let play = |bot: &str, out: &str| {
        let flags = "--rules freestyle:20 --nodes 2000 --pairs 2 --pause-ms 0 --startup-ms 60000";
        let result = shop.json(&format!("match {bot} {linux} {flags} --out {out}"));
        assert_eq!(result["forfeits"], serde_json::json!([0, 0]), "{result}");
        result["entrants"][0]["about"].as_str().unwrap().to_owned()
    };
    assert!(
        play("'gomocup:wine dist/pbrain-Ann.exe'", "windows.txt")
            .starts_with("name=\"Ann\", author=\"A. Nonym\"")
    );
    play(&linux, "linux.txt");
    assert_eq!(shop.read("windows.txt"), shop.read("linux.txt"));
}

#[test]
#[ignore = "makes a release build"]
fn sources_build_offline_with_no_crates_but_their_own() {
    let shop = Workshop::new();
    let shipped = shop.json(&format!("ship --source --name Ann --only toto --cache {CACHE:?}"));
    assert_eq!(shipped["slots"][0]["slot"], "toto3");
    assert!(shop.read("dist/Ann-source/weights/five.weights").is_empty());
    shop.refuses("ship --source --name Ann", &["--force"]);
    assert!(["src/cli", "vendor/clap"].iter().all(|part| !shop.path("dist/Ann-source").join(part).exists()));
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["tree", "--frozen"])
        .current_dir(shop.path("dist/Ann-source"))
        .env("CARGO_HOME", shop.path("empty"));
    assert_eq!(crate::support::runs::outcome(&mut cargo), (Some(0), String::new()));
}

#[test]
#[ignore = "makes a release build"]
fn an_entry_holds_the_weights_that_were_just_trained() {
    let shop = Workshop::new();
    shop.run("selfplay --rules toto:5,4 --weights zero --games 60 --nodes 100 --out a.games");
    shop.run("tune a.games --from zero --epochs 1 --out mine.weights");
    // The README trains weights for Connect Five, ships them, and runs the entry.
    let said = Page::read("README.md").follow(&shop, Ship::Whole(&format!("mine.weights --cache {CACHE:?}")));
    assert!(
        said.contains("best.weights: Elo ") && said.contains("stock weights would be the stronger"),
        "{said}"
    );
    assert_eq!(shop.read("dist/rowsmith-bot"), shop.read("dist/pbrain-rowsmith"));

    let version = |bot: &Path, flags: &[&str]| {
        let output =
            Command::new(bot).arg("--version").args(flags).current_dir(shop.path("")).output().unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    let (entry, stock_bot) =
        (shop.path("dist/pbrain-rowsmith"), Path::new(env!("CARGO_BIN_EXE_rowsmith-bot")));
    assert_eq!(
        version(&entry, &[]),
        version(stock_bot, &["--weights", "mine.weights", "--weights", "runs/default/best.weights"])
    );
    assert_ne!(version(&entry, &[]), version(stock_bot, &[]));
}
