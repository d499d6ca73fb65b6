//! Round trips, cuts and damage.

use std::fs;
use std::path::Path;

use rand::RngExt;

use super::*;
use crate::error::Result;
use crate::testing::{all_rules, cells, random_board, random_variation, rng};

fn header(rules: Rules) -> Header {
    Header { rules, origin: [(Header::VARIATIONS.into(), "2".into())].into() }
}

/// Writes five random games, and gives them.
fn write_sample(path: &Path, rules: Rules) -> Vec<Game> {
    let mut rng = rng(14);
    let mut writer = GameWriter::create(path, &header(rules)).unwrap();
    let game = |number| {
        let board = random_board(rules, rng.random_range(1..rules.area()), &mut rng);
        let (opening, rest) = board.moves().split_at(rng.random_range(0..board.moves().len()));
        let scores = [0, -1, 6000, -6000, 29_999, -29_998, 29_516, 123];
        let moves =
            rest.iter().map(|&cell| ScoredMove { cell, score: scores[rng.random_range(0..8)] }).collect();
        let game = Game {
            number,
            opening: opening.to_vec(),
            moves,
            end: End::ALL[number as usize % 4],
            variations: Vec::new(),
        };
        Game {
            variations: (0..number % 3).map(|_| random_variation(&game, rules, &mut rng)).collect(),
            ..game
        }
    };
    let games: Vec<Game> = (0..5).map(game).collect();
    games.iter().for_each(|game| writer.append(game).unwrap());
    writer.finish().unwrap();
    games
}

fn read(path: &Path) -> Result<(Vec<Game>, Option<String>)> {
    let mut reader = GameReader::open(path)?;
    Ok((reader.by_ref().collect::<Result<_>>()?, reader.warning()))
}

#[test]
fn games_survive_their_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample.games");
    for rules in all_rules() {
        let games = write_sample(&path, rules);
        assert_eq!(read(&path), Ok((games, None)));
    }
}

#[test]
fn a_file_cut_anywhere_yields_its_whole_games_and_resumes_to_the_same_bytes() {
    let (folder, rules) = (tempfile::tempdir().unwrap(), Rules::toto(4, 4).unwrap());
    let path = folder.path().join("sample.games");
    let games = write_sample(&path, rules);
    let whole = fs::read(&path).unwrap();
    let start = GameReader::open(&path).unwrap().offset() as usize;
    let mut most = 0;
    for length in start..whole.len() {
        fs::write(&path, &whole[..length]).unwrap();
        let (found, warning) = read(&path).unwrap();
        assert!(games.starts_with(&found) && found.len() >= most);
        assert!(warning.unwrap().contains(&format!("its {} whole games", found.len())));
        most = found.len();

        let mut writer = GameWriter::resume(&path, &header(rules), |_| Ok(())).unwrap();
        games[most..].iter().for_each(|game| writer.append(game).unwrap());
        writer.finish().unwrap();
        assert_eq!(fs::read(&path).unwrap(), whole);
    }
    assert_eq!(most, games.len());
}

#[test]
fn any_changed_byte_is_an_error_that_names_the_file() {
    let (folder, mut rng) = (tempfile::tempdir().unwrap(), rng(15));
    let path = folder.path().join("sample.games");
    write_sample(&path, Rules::freestyle(9).unwrap());
    let whole = fs::read(&path).unwrap();
    let start = GameReader::open(&path).unwrap().offset() as usize;
    for at in 0..whole.len() {
        let mut changed = whole.clone();
        changed[at] ^= rng.random_range(1..=255);
        fs::write(&path, changed).unwrap();
        let message = read(&path).unwrap_err().to_string();
        assert!(message.contains("sample.games") && (at < start || message.contains("at byte")), "{message}");
    }
}

#[test]
fn a_stone_on_a_stone_and_a_variation_beyond_the_game_are_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sample.games");
    for (opening, from, stones, is_sound) in [
        ("a1 b2", 1, "c3 b2", true),
        ("a1 b2", 2, "c3", true),
        ("a1 a1", 0, "c3", false),
        ("a1 b2", 1, "c3 a1", false),
        ("a1 b2", 3, "c3", false),
    ] {
        let variations = vec![Variation { from, path: cells(stones), moves: Vec::new() }];
        let game =
            Game { number: 0, opening: cells(opening), moves: Vec::new(), end: End::Drawn, variations };
        GameWriter::create(&path, &header(Rules::CONNECT5)).unwrap().append(&game).unwrap();
        assert_eq!(read(&path).is_ok(), is_sound, "{game:?}");
    }
}
