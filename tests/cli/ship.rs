//! `rowsmith ship`.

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
