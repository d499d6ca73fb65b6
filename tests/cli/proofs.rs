//! `solve`, `verify` and `analyze --proof`.

use crate::support::Workshop;

/// It is never made again: every later release must read it.
const GOLDEN: &[u8] = include_bytes!("../golden/v1/four-in-a-row.proof");
/// Nor is this, which links to mirror images on a board with even sides.
const GOLDEN_2: &[u8] = include_bytes!("../golden/v2/four-in-a-row.proof");

#[test]
fn a_win_a_loss_and_a_draw_are_told_apart_and_only_the_first_two_verify() {
    let shop = Workshop::new();
    for (position, result) in [("b2 a2", "win"), ("b2 a2 a1", "loss"), ("b2 a1 c3", "unknown")] {
        let solved = shop.json(&format!("solve '{position}' --rules toto:3,3 --out {result}.proof"));
        assert!(solved["result"] == result && solved["drawn"] == (result == "unknown"), "{solved}");
        let checked = shop.output(&format!("verify {result}.proof --json"));
        let verdict: serde_json::Value = serde_json::from_slice(&checked.stdout).unwrap();
        assert_eq!([&verdict["result"], &verdict["positions"]], [&solved["result"], &solved["positions"]]);
        assert_eq!(checked.status.code(), Some(i32::from(result == "unknown")));
    }
}

#[test]
fn the_same_command_carries_on_and_no_other_file_is_replaced() {
    let (shop, solve) = (Workshop::new(), "solve --rules mnk:7,7,4 --out four.proof --threads 2");
    let first = shop.json(&format!("{solve} --minutes 1e-9"));
    assert!(first["result"] == "unknown" && first["open"][0]["line"] == "the start", "{first}");
    assert!(shop.run(solve).starts_with("win: "));
    let whole = shop.read("four.proof");
    assert!(shop.run(solve).starts_with("win: ") && shop.read("four.proof") == whole);

    shop.write("notes.proof", "mine");
    shop.refuses(
        "solve d4 --rules mnk:7,7,4 --out four.proof",
        &["four.proof", "another position", "--force"],
    );
    shop.refuses("solve --out notes.proof", &["notes.proof", "not a rowsmith proof", "--force"]);
    shop.refuses("solve a1a2b1b2c1 --rules toto:3,3", &["the game is over"]);
    assert!(shop.read("four.proof") == whole && shop.read("notes.proof") == b"mine");
}

#[test]
fn a_proof_of_each_version_holds_and_a_damaged_one_is_refused() {
    let shop = Workshop::new();
    for (golden, rules) in [(GOLDEN, "mnk:7,7,4"), (GOLDEN_2, "mnk:8,8,4")] {
        shop.write("golden.proof", golden);
        let verdict = shop.json("verify golden.proof");
        assert!(verdict["result"] == "win" && verdict["rules"] == rules, "{verdict}");
        for at in (0..golden.len()).step_by(golden.len() / 12) {
            shop.write("cut.proof", &golden[..at]);
            shop.write("bent.proof", [&golden[..at], &[!golden[at]], &golden[at + 1..]].concat());
            shop.refuses("verify cut.proof", &["cut.proof"]);
            shop.refuses("verify bent.proof", &["bent.proof"]);
        }
    }
}

#[test]
fn a_proof_of_something_false_fails_with_the_line() {
    // The golden steps, under a header that asks for five in a row.
    let (shop, mut bytes) = (Workshop::new(), GOLDEN.to_vec());
    let at = bytes.windows(9).position(|name| name == b"mnk:7,7,4").unwrap();
    bytes[at + 8] = b'5';
    let end = at - 1 + usize::from(bytes[at - 5]);
    let checksum = crc32fast::hash(&bytes[at - 1..end]);
    bytes[end..end + 4].copy_from_slice(&checksum.to_le_bytes());
    shop.write("false.proof", bytes);
    let checked = shop.output("verify false.proof");
    let message = String::from_utf8_lossy(&checked.stderr);
    assert!(checked.status.code() == Some(1) && message.contains("fails after d4 pass"), "{message}");
}

#[test]
fn analyze_walks_a_proof_to_the_winning_row() {
    let shop = Workshop::new();
    shop.write("golden.proof", GOLDEN);
    for (moves, proof) in [("", "win"), ("d4", "loss"), ("d4e5", "win")] {
        let found = shop.json(&format!("analyze '{moves}' --proof golden.proof --weights zero --nodes 1"));
        assert!(found["proof"] == proof && found["line"].as_array().unwrap().len() >= 5, "{found}");
        assert!(found["verdict"].as_str().unwrap().ends_with("wins by the proof"), "{found}");
    }
    shop.run("solve 'b2 a2 a1' --rules toto:3,3 --to-move x --out placed.proof");
    let placed = shop.json("analyze --proof placed.proof --nodes 1");
    assert!(placed["to_move"] == "first" && placed["best"] == "c3", "{placed}");
    let elsewhere = shop.output("analyze a1 --proof golden.proof --nodes 1");
    assert!(String::from_utf8_lossy(&elsewhere.stderr).contains("--proof has no effect"));
}
