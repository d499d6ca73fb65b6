//! Shards, and game files that are cut, damaged, repeated or for other rules.

use crate::support::Workshop;
use crate::support::runs::{outcome, record_bounds};

const PLAY: &str = "selfplay --rules freestyle:9 --weights zero --games 20 --nodes 30 --balance 6000";
const TUNE: &str = "tune --lanes 1 --epochs 1";

fn with_games() -> Workshop {
    let shop = Workshop::new();
    shop.run(&format!("{PLAY} --out all.games"));
    shop
}

#[test]
fn shards_are_disjoint_and_their_union_is_the_whole() {
    let shop = with_games();
    for shard in 0..3 {
        shop.run(&format!("{PLAY} --shard {shard}/3 --out {shard}.games"));
    }
    let [whole, union, part] = ["all.games", "2.games 0.games 1.games", "0.games 1.games"]
        .map(|files| shop.json(&format!("inspect {files}")));
    for key in ["games", "positions", "digest"] {
        assert!(union[key] == whole[key] && part[key] != whole[key], "{key}");
    }
    assert!(union["games"] == 20 && union["repeats"] == 0);
    shop.run(&format!("{TUNE} all.games --out whole.weights"));
    shop.run(&format!("{TUNE} 1.games 2.games 0.games --out union.weights"));
    assert!(shop.read("whole.weights") == shop.read("union.weights"));
    shop.refuses(&format!("{PLAY} --shard 3/3"), &["I from 0"]);
}

#[test]
fn a_cut_file_yields_its_whole_games_and_resumes() {
    let shop = with_games();
    let whole = shop.read("all.games");
    shop.write("cut.games", &whole[..record_bounds(&whole)[2 + 17] + 5]);
    for command in ["inspect", TUNE] {
        let (code, said) = outcome(&mut shop.command(&format!("{command} cut.games")));
        assert!(code == Some(0) && said.contains("cut.games") && said.contains("17 whole games"), "{said}");
    }
    shop.refuses(&format!("{PLAY} --out cut.games --resume --seed 5"), &["another job", "seed"]);
    shop.run(&format!("{PLAY} --out cut.games --resume"));
    assert_eq!(shop.read("cut.games"), whole);
}

#[test]
fn damage_is_named_by_file_and_offset_and_not_trained_on() {
    let shop = with_games();
    let mut bytes = shop.read("all.games");
    let offset = record_bounds(&bytes)[12];
    bytes[offset + 9] ^= 4;
    shop.write("bad.games", bytes);
    for command in ["inspect", TUNE] {
        shop.refuses(&format!("{command} all.games bad.games"), &[&format!("bad.games: at byte {offset}:")]);
    }
    assert!(!shop.path("tuned.weights").exists());
}

#[test]
fn other_rules_are_refused_and_repeats_count_once() {
    let shop = with_games();
    shop.run("selfplay --rules toto:4,3 --weights zero --games 2 --nodes 30 --out toto.games");
    shop.write("copy.games", shop.read("all.games"));
    for command in ["inspect", TUNE] {
        shop.refuses(&format!("{command} all.games toto.games"), &["toto.games", "toto:4,3", "freestyle:9"]);
        assert_eq!(shop.json(&format!("{command} all.games copy.games"))["games"], 20);
    }
    let twice = shop.json("inspect all.games copy.games");
    assert!(twice["repeats"] == 20 && twice["digest"] == shop.json("inspect all.games")["digest"]);
}
