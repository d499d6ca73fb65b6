use std::cell::RefCell;

use rand::RngExt;
use serde_json::{Value, json};

use super::Server;
use crate::game::{Cell, Rules};
use crate::player::Slot;
use crate::testing::rng;

fn reply(request: &Value, text: &str) -> Value {
    let last = RefCell::new(String::new());
    Server::default()
        .serve(request.to_string().as_bytes(), text.as_bytes(), &|told| drop(last.replace(told.into())));
    serde_json::from_str(&last.take()).unwrap()
}

fn answer(request: Value) -> Value {
    let reply = reply(&request, "");
    assert!(reply["error"].is_null(), "{request}: {reply}");
    reply["answer"].clone()
}

fn open(rules: Rules, text: &str) -> Value {
    reply(&json!({ "call": "open", "usual": rules, "number": 1 }), text)["answer"]["game"].clone()
}

#[test]
fn every_game_that_the_page_can_make_comes_back_from_its_link_and_its_sgf() {
    let (mut rng, all) = (rng(28), Vec::from_iter(Rules::all()));
    for family in all.chunk_by(|one, other| one.family() == other.family()).cycle().take(16) {
        let rules = family[rng.random_range(0..family.len())];
        let mut game = open(rules, "");
        for _ in 0..30 {
            assert_eq!(game["rules"], json!(rules));
            for text in [&game["link"], &game["sgf"]] {
                assert_eq!(open(rules, text.as_str().unwrap()), game);
            }
            let (stones, side) = (game["stones"].as_array().unwrap(), rules.size().shorter().min(6));
            let cell = json!(Cell::new(rng.random_range(0..side), rng.random_range(0..side)).to_string());
            let is_playable = game["isOver"] == false && stones.iter().all(|stone| stone[0] != cell);
            game = answer(json!({
                "call": if is_playable && rng.random_bool(0.8) { "play" } else { "edit" },
                "sgf": game["sgf"], "ply": stones.len(), "cell": cell,
                "side": rng.random_bool(0.7).then(|| rng.random_range(0..2)), "toMove": rng.random_range(0..2),
            }));
        }
    }
}

#[test]
fn only_the_rows_that_win_are_shown() {
    let rows = |rules: &str, moves| open(rules.parse().unwrap(), moves)["rows"].clone();
    assert_eq!(rows("toto:3,3", "a2b2a3c2b1b3c1c3a1"), json!([["a1", "b1", "c1"], ["a1", "a2", "a3"]]));
    // The last stone also makes six in its column, which is nothing under these rules.
    let both = "c1i1c2i3c4i5c5i7c6i9a3g1b3g5d3g7e3g9c3";
    assert_eq!(rows("standard:9", both), json!([["a3", "b3", "c3", "d3", "e3"]]));
}

#[test]
fn the_catalogue_has_the_rules_of_its_slots_and_no_others() {
    for slot in Slot::all() {
        let catalogue = answer(json!({ "call": "catalogue", "slots": [slot.name()] }));
        let families = catalogue["families"].as_array().unwrap().iter();
        let variants = families.flat_map(|family| family["variants"].as_array().unwrap());
        let offered: Vec<Rules> =
            variants.map(|one| one["rules"].as_str().unwrap().parse().unwrap()).collect();
        assert!(offered.contains(&slot.rules()) && offered.iter().all(|&rules| Slot::of(rules) == slot));
    }
}

#[test]
fn a_search_without_weights_is_an_error() {
    let sgf = &open(Rules::RENJU, "h8")["sgf"];
    let request = json!({ "call": "choose", "sgf": sgf, "level": 1, "seed": 1 });
    assert_eq!(reply(&request, "")["error"], "there are no weights for renju:15");
}
