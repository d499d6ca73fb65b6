//! `train --study`.

use std::fs;

use crate::support::Workshop;
use crate::support::runs::{assert_equals_whole, config, history, outcome};

#[test]
fn a_third_of_the_games_start_in_the_lost_ones_and_a_resume_needs_only_the_folder() {
    let shop = Workshop::new();
    let changes = [
        "rules = 'freestyle:15'",
        "generations = 2",
        "gate.pairs = 0",
        "gate.trial = true",
        "measure.pairs = 0",
    ];
    config(&shop, "tiny.toml", &changes);
    shop.run("match embedded zero --rules freestyle:15 --nodes 100 --pairs 2 --out lost.sgf");
    let (code, said) = outcome(&mut shop.command("train tiny.toml --study lost.sgf --out whole --threads 1"));
    assert!(code == Some(0) && said.contains("mistakes from 4 games"), "{said}");
    let [gone, all] =
        [0, 1].map(|index| history(&shop, "whole")[1]["trial"]["mended"][index].as_u64().unwrap());
    assert!(shop.run("train --out whole").contains(&format!("gone in {gone} of the {all} studied")));

    let lost = shop.run("export lost.sgf --format text");
    let played = shop.run("export whole/games/gen-0002.games --format text");
    let is_from_lost = |game: &str| lost.lines().any(|known| known[..6] == game[..6]);
    assert_eq!(played.lines().step_by(3).filter(|game| is_from_lost(game)).count(), 12);
    assert_eq!(played.lines().filter(|game| is_from_lost(game)).count(), 12);

    shop.run("train tiny.toml --study lost.sgf --out run --generations 1 --threads 3");
    shop.write("other.txt", lost.lines().next().unwrap());
    shop.refuses("train tiny.toml --study other.txt --out run", &["selfplay.study was"]);
    fs::remove_file(shop.path("lost.sgf")).unwrap();
    shop.run("train --out run --generations 2");
    assert_equals_whole(&shop, "run");
}

#[test]
fn games_that_cannot_be_studied_are_named() {
    let shop = Workshop::new();
    shop.write("renju.sgf", "(;GM[4]SZ[15]RU[Renju];B[hh];W[hi])");
    shop.write("taken.txt", "h8i9\nh8h8\n");
    for (path, cause) in
        [("renju.sgf", "a game of renju:15"), ("taken.txt", "line 2"), ("missing", "No such")]
    {
        shop.refuses(&format!("train --study {path} --out run"), &[path, cause]);
    }
    assert!(!shop.path("run").exists());
}
