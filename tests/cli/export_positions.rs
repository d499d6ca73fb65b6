//! `export` to `.jsonl` and `.npz`.

use std::io::{Cursor, Read};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::Workshop;

/// Six games of self-play and their variations, with 324 positions in all.
fn with_games() -> Workshop {
    let shop = Workshop::new();
    shop.write("play.games", include_bytes!("../golden/v2/variations.games"));
    shop
}

fn positions(shop: &Workshop, arguments: &str) -> Vec<Value> {
    let lines = shop.run(&format!("export {arguments} --format jsonl"));
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The header and the data of one array of an archive.
fn array(archive: &[u8], name: &str) -> (String, Vec<u8>) {
    let (mut archive, mut bytes) = (zip::ZipArchive::new(Cursor::new(archive)).unwrap(), Vec::new());
    archive.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
    let start = 10 + usize::from(u16::from_le_bytes([bytes[8], bytes[9]]));
    assert!(bytes.starts_with(b"\x93NUMPY\x01\x00") && start % 64 == 0 && bytes[start - 1] == b'\n');
    (String::from_utf8_lossy(&bytes[10..start]).trim_end().to_owned(), bytes[start..].to_vec())
}

#[test]
fn a_position_has_the_movers_score_and_result_in_both_formats() {
    let shop = Workshop::new();
    shop.write(
        "game.sgf",
        "(;SZ[6:5]RU[mnk:6,5,3]RE[W+R];B[aa]C[opening move];W[db]C[score win in 5];B[bc])",
    );
    assert_eq!(
        shop.run("export game.sgf --format jsonl"),
        r#"{"rules":"mnk:6,5,3","game":1,"variation":false,"moves":["a1"],"move":"d2","score":29995,"result":1}
{"rules":"mnk:6,5,3","game":1,"variation":false,"moves":["a1","d2"],"move":"b3","score":null,"result":-1}
"#
    );
    shop.run("export game.sgf --out game.npz");
    let archive = shop.read("game.npz");
    let (header, boards) = array(&archive, "boards");
    assert_eq!(header, "{'descr': '|i1', 'fortran_order': False, 'shape': (2,5,6,)}");
    let stones = boards.iter().map(|stone| stone.cast_signed()).enumerate().filter(|&(_, stone)| stone != 0);
    assert_eq!((boards.len(), stones.collect()), (60, vec![(0, -1), (30, 1), (39, -1)]));
    let floats = |values: [f32; 2]| values.map(f32::to_le_bytes).concat();
    assert_eq!(array(&archive, "move").1, [9, 0, 13, 0]);
    assert_eq!(array(&archive, "score").1, floats([29995.0, f32::NAN]));
    assert_eq!(array(&archive, "result").1, floats([1.0, -1.0]));
    assert_eq!(array(&archive, "side").1, [1, 0]);
}

#[test]
fn self_play_keeps_every_score_and_variation_and_sgf_the_scores_of_its_games() {
    let shop = with_games();
    let (beside, own): (Vec<_>, Vec<_>) =
        positions(&shop, "play.games").into_iter().partition(|position| position["variation"] == true);
    assert!(!beside.is_empty() && beside.iter().all(|position| position["result"].is_null()));
    assert_eq!(own.iter().chain(&beside).filter(|position| position["score"].is_i64()).count(), 324);
    shop.run("export play.games --out games.sgf");
    assert_eq!(positions(&shop, "games.sgf"), own);

    std::fs::create_dir(shop.path("run")).unwrap();
    shop.write("run/1.games", shop.read("play.games"));
    shop.write("run/2.games", shop.read("play.games"));
    let mut games: Vec<_> =
        positions(&shop, "run --skip 5 --games 2").iter().map(|position| position["game"].clone()).collect();
    games.dedup();
    assert_eq!(games, [6, 7]);
}

#[test]
fn forfeits_passes_and_forbidden_moves_teach_nothing() {
    let shop = Workshop::new();
    shop.write(
        "games.sgf",
        "(;RE[B+T];B[aa])(;RE[0];B[aa];W[];B[bb])(;RU[renju];B[fh];W[aa];B[gh];W[ca];B[hf];W[ea];B[hg];W[ga];B[hh])",
    );
    let results: Vec<_> =
        positions(&shop, "games.sgf").iter().map(|position| position["result"].clone()).collect();
    assert_eq!(json!(results), json!([null, 0, -1, 1, -1, 1, -1, 1, -1, 1]));
}

#[test]
fn bad_input_leaves_no_file_of_positions() {
    let shop = Workshop::new();
    shop.write("mixed.sgf", "(;SZ[9];B[aa])\n(;SZ[15];B[aa])\n(;SZ[9];B[bb];W[bb])");
    shop.write("opening.sgf", "(;B[aa]C[opening move])");
    shop.refuses("export mixed.sgf --out x.npz", &["game 2", "freestyle:15", "freestyle:9", "--skip-bad"]);
    shop.refuses("export mixed.sgf --out x.jsonl", &["game 3, line 3", "b2 is taken"]);
    shop.refuses("export opening.sgf --out x.npz", &["no move follows the opening"]);
    shop.refuses("export mixed.sgf --format npz", &["needs --out"]);
    assert_eq!(std::fs::read_dir(shop.path("")).unwrap().count(), 2);
    shop.run("export mixed.sgf --out x.npz --skip-bad");
    assert_eq!(array(&shop.read("x.npz"), "boards").1, [0; 81]);
    shop.refuses("export mixed.sgf --out x.npz --skip-bad", &["--force"]);
}

/// Goes on from the page's program, after that has loaded the arrays.
const COMPARISON: &str = r#"
place = lambda cell: (int(cell[1:]) - 1, ord(cell[0]) - ord("a"))
for i, row in enumerate(map(json.loads, open("x.jsonl"))):
    board = np.zeros_like(data["boards"][i])
    for age, cell in enumerate(reversed(row["moves"])):
        board[place(cell)] = 1 if age % 2 else -1
    assert (board == data["boards"][i]).all() and divmod(data["move"][i], board.shape[1]) == place(row["move"])
    assert data["side"][i] == len(row["moves"]) % 2 and data["rules"] == row["rules"]
    for key in "score", "result", "game", "variation":
        np.testing.assert_equal(float(data[key][i]), np.nan if row[key] is None else float(row[key]))
"#;

#[test]
#[ignore = "needs python3 with numpy"]
fn the_python_in_the_docs_loads_both_formats() {
    let shop = with_games();
    let (_, rest) = include_str!("../../docs/export.md").split_once("```python\n").unwrap();
    let (program, _) = rest.split_once("```").unwrap();
    let python = |program: &str, file: &str| {
        shop.run(&format!("export play.games --out {file}"));
        let output =
            Command::new("python3").args(["-c", program, file]).current_dir(shop.path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let printed = python(program, "x.jsonl");
    assert!(printed.starts_with("324 positions"), "{printed}");
    assert_eq!(python(&(program.to_owned() + COMPARISON), "x.npz"), printed);
}
