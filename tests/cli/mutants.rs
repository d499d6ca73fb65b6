//! Mutated files of every kind, under a memory cap: no panic, no hang, and no damage accepted.

use std::fs;
use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::runs::{TINY, limited, outcome, record_bounds, size_from};
use crate::support::Workshop;

/// Half a gigabyte, and 20 seconds of processor time, so that a busy machine is no hang.
const LIMITS: &str = "ulimit -v 524288; ulimit -t 20";
const SPLINTERS: [&[u8]; 8] = [b"\xFF\xFF\xFF\xFF", b"\xFD", b"\0", b"99999999999", b"-", b"\n", b"[", b"0"];

/// One change or a few: a flipped bit, a cut, a gap, an echo, or bytes that make numbers wild.
fn mutate(bytes: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    while !bytes.is_empty() {
        // Headers are a small part of a file, but most of what can go wrong.
        let reach = if rng.random_bool(0.3) { bytes.len().min(200) } else { bytes.len() };
        let at = rng.random_range(0..reach);
        let end = bytes.len().min(at + rng.random_range(1..12));
        match rng.random_range(0..8) {
            0 => bytes.truncate(at),
            1 => drop(bytes.drain(at..end)),
            2 => drop(bytes.splice(at..at, bytes[at..end].to_vec())),
            3 | 4 => drop(bytes.splice(at..=at, SPLINTERS[rng.random_range(0..SPLINTERS.len())].to_vec())),
            _ => bytes[at] ^= 1 << rng.random_range(0..8),
        }
        if rng.random_bool(0.7) {
            break;
        }
    }
    bytes
}

/// A change inside one record, under a true length and checksum, so that it reaches the decoder.
fn forge(bytes: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let bounds = record_bounds(bytes);
    let record = rng.random_range(1..bounds.len() - 1);
    let (start, end) = (bounds[record], bounds[record + 1]);
    let body = mutate(&bytes[start + 4..end - 4], rng);
    let [a, b, c, _] = (body.len() as u32).to_le_bytes();
    let length = [a, b, c, !(a ^ b.rotate_left(3) ^ c.rotate_left(6))];
    [&bytes[..start], &length, &body, &crc32fast::hash(&body).to_le_bytes(), &bytes[end..]].concat()
}

#[test]
fn mutated_files_are_refused_or_read_soundly() {
    let (shop, mut rng) = (Workshop::new(), ChaCha8Rng::seed_from_u64(2));
    let golden =
        |name| fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden").join(name)).unwrap();
    let versions = [golden("v1/lanes16.weights"), golden("v2/context.weights")];
    let games = golden("v1/run/games/gen-0001.games");
    let openings = b"# three\ne5 f6 d4\nc3d3e4f4\n(;GM[4]SZ[9];B[ee];W[ff])\n";
    let mut accepted = [0; 4];
    for round in 0..size_from("ROWSMITH_MUTANTS", 160).div_ceil(4) {
        let mut accepts = |kind: usize, bytes: &[u8], line: &str| {
            shop.write("mutant", bytes);
            let (code, said) = outcome(&mut limited(&shop, LIMITS, line));
            assert!(
                matches!(code, Some(0 | 2)) && !said.contains("panicked"),
                "round {round}, {line}: {code:?} {said}"
            );
            accepted[kind] += usize::from(code == Some(0));
            code == Some(0)
        };
        let forged = round % 3 == 2;
        let change = if forged { forge } else { mutate };

        let weights = &versions[usize::from(round % 2 == 1)];
        let mutant = change(weights, &mut rng);
        let used = accepts(0, &mutant, "selfplay --weights mutant --games 1 --nodes 20 --threads 1 --force");
        assert!(!used || forged || mutant == *weights, "round {round}");

        let mutant = change(&games, &mut rng);
        if accepts(1, &mutant, "inspect mutant") && !forged && mutant != games {
            let read = shop.json("inspect mutant");
            let count = |key: &str| read[key].as_u64().unwrap() as usize;
            let sound = &games[..record_bounds(&games)[2 + count("games") + count("repeats")]];
            assert!(count("cut_files") == 1 && mutant.starts_with(sound), "round {round}");
        }

        accepts(2, &mutate(TINY.as_bytes(), &mut rng), "train mutant --out run --minutes 0.001 --threads 1");
        let _ = fs::remove_dir_all(shop.path("run"));

        let sample = if round % 2 == 0 { &openings[..26] } else { &openings[26..] };
        let line = "match zero zero --rules freestyle:9 --openings mutant --pairs 1 --nodes 10 --threads 1";
        accepts(3, &mutate(sample, &mut rng), line);
    }
    println!("accepted weights, games, configs and openings: {accepted:?}");
    assert!(accepted[1..].iter().all(|&count| count > 0), "the commands refuse everything");
}
