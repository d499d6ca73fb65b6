//! Mutated files of every kind, under a memory cap: no panic, no hang, and no damage accepted.
//!
//! At full size: `ROWSMITH_MUTANTS=200000 cargo test --test cli mutated -- --nocapture`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use rand::seq::IndexedMutRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;

use crate::support::Workshop;
use crate::support::runs::{TINY, limited, outcome, record_bounds, size_from};

/// Half a gigabyte, and 20 seconds of processor time, so that a busy machine is no hang.
const LIMITS: &str = "ulimit -v 524288; ulimit -t 20";
const SPLINTERS: [&[u8]; 12] = [
    b"\xFF\xFF\xFF\xFF",
    b"\xFD",
    b"\0",
    b"99999999999",
    b"-",
    b"\n",
    b"[",
    b"0",
    b"1e999",
    b",",
    b"(;",
    "é".as_bytes(),
];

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

/// The same for one line of a file of results.
fn forge_line(bytes: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let mut lines: Vec<Vec<u8>> = lines(bytes).map(Vec::from).collect();
    let line = lines.choose_mut(rng).unwrap();
    let body = mutate(line[r#"{"crc":"12345678","#.len()..].trim_ascii(), rng);
    *line = [format!(r#"{{"crc":"{:08x}","#, crc32fast::hash(&body)).as_bytes(), &body, b"\n"].concat();
    lines.concat()
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n')
}

/// The lowest bit but one of a byte in a record's body. That mostly leaves a number that is as good as
/// any, so only the checksum can tell.
fn tarnish(bytes: &[u8], rng: &mut ChaCha8Rng) -> Vec<u8> {
    let (bounds, mut bytes) = (record_bounds(bytes), bytes.to_vec());
    let record = rng.random_range(2..bounds.len() - 1);
    bytes[rng.random_range(bounds[record] + 4..bounds[record + 1] - 4)] ^= 2;
    bytes
}

/// What keeps damage from being believed.
#[derive(Clone, Copy, PartialEq)]
enum Guard {
    /// Nothing: a changed text may be another sound one.
    Syntax,
    /// Checksums, and any fault refuses the file.
    Whole,
    /// Checksums, and the whole games before a cut are read.
    Games,
    /// A checksum in each line, and a last line that is cut is left out.
    Lines,
}

/// One format: a folder with a sound `file`, and a command that reads it.
struct Trial {
    name: String,
    shop: Workshop,
    file: &'static str,
    line: String,
    guard: Guard,
    /// Its part of all mutants. Slow commands get less.
    share: usize,
}

impl Trial {
    fn of_file(name: &str, sample: impl AsRef<[u8]>, line: &str, share: usize) -> Trial {
        let shop = Workshop::new();
        shop.write("mutant", sample);
        Trial { name: name.into(), shop, file: "mutant", line: line.into(), guard: Guard::Syntax, share }
    }

    /// A `file` that the command `setup` makes.
    fn of_job(file: &'static str, setup: &str, line: &str, share: usize) -> Trial {
        let trial = Trial { file, ..Trial::of_file(file, TINY, line, share) };
        trial.shop.run(setup);
        trial
    }

    /// Tries `count` mutants, and says how many were read.
    fn run(&self, count: usize, rng: &mut ChaCha8Rng) -> usize {
        let (sound, folder) = (self.shop.read(self.file), contents(&self.shop.path("")));
        assert!(self.reads(&sound, &folder), "{}: the sound file is refused", self.name);
        let is_read = |round: &usize| {
            let is_forged = self.guard != Guard::Syntax && round % 4 == 3;
            let mutant = match (self.guard, round % 4) {
                (Guard::Lines, _) if is_forged => forge_line(&sound, rng),
                _ if is_forged => forge(&sound, rng),
                (Guard::Whole | Guard::Games, 0) => tarnish(&sound, rng),
                _ => mutate(&sound, rng),
            };
            let is_read = self.reads(&mutant, &folder);
            if is_read && !is_forged && mutant != sound && !self.may_be_read(&mutant, &sound) {
                self.fail(&mutant, "damage was accepted");
            }
            is_read
        };
        (0..count).filter(is_read).count()
    }

    /// Whether the command succeeds with `bytes` in the file, and the rest of `folder` as it was.
    fn reads(&self, bytes: &[u8], folder: &[(PathBuf, Vec<u8>)]) -> bool {
        fs::remove_dir_all(self.shop.path("")).unwrap();
        for (path, bytes) in folder {
            fs::create_dir_all(path.parent().unwrap()).and_then(|()| fs::write(path, bytes)).unwrap();
        }
        self.shop.write(self.file, bytes);
        match outcome(&mut limited(&self.shop, LIMITS, &self.line)) {
            (Some(code @ (0 | 2)), said) if !said.contains("panicked") => code == 0,
            // A book that reads well and is wrong is a failure to prove it.
            (Some(1), said) if self.line.starts_with("book") && !said.contains("panicked") => false,
            (code, said) => self.fail(bytes, &format!("exit {code:?}: {said}")),
        }
    }

    fn may_be_read(&self, mutant: &[u8], sound: &[u8]) -> bool {
        match self.guard {
            Guard::Syntax => true,
            Guard::Whole => false,
            Guard::Games => self.is_only_cut(mutant, sound),
            Guard::Lines => {
                let is_sound = |line: &[u8]| lines(sound).any(|own| own.trim_ascii() == line.trim_ascii());
                lines(mutant)
                    .all(|line| is_sound(line) || line.trim_ascii().is_empty() || !line.ends_with(b"\n"))
            }
        }
    }

    fn is_only_cut(&self, mutant: &[u8], sound: &[u8]) -> bool {
        let read = self.shop.json("inspect mutant");
        let count = |key: &str| read[key].as_u64().unwrap() as usize;
        let whole_games = &sound[..record_bounds(sound)[2 + count("games") + count("repeats")]];
        count("cut_files") == 1 && mutant.starts_with(whole_games)
    }

    fn fail(&self, mutant: &[u8], fault: &str) -> ! {
        let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(self.name.replace(['/', ' '], "-"));
        fs::write(&kept, mutant).unwrap();
        panic!("{}: `{}` with {} as {}: {fault}", self.name, self.line, kept.display(), self.file)
    }
}

/// Every file under `path`, with its bytes.
fn contents(path: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let Ok(entries) = fs::read_dir(path) else { return vec![(path.into(), fs::read(path).unwrap())] };
    let mut files: Vec<_> = entries.flat_map(|entry| contents(&entry.unwrap().path())).collect();
    files.sort();
    files
}

/// The golden weights and games of each version, and what the commands write today.
fn checksummed() -> Vec<Trial> {
    let shop = Workshop::new();
    shop.run("selfplay --rules toto:5,4 --games 40 --nodes 20 --variations 2 --out new.games");
    shop.run("tune new.games --epochs 1 --lanes 1 --out plain.weights");
    shop.run("tune new.games --epochs 1 --out new.weights");
    let golden = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/golden");
    let mut files = [contents(&golden), contents(&shop.path(""))].concat();
    // A run folder has many of a kind.
    let is_of_a_run = |path: &Path| path.ancestors().any(|folder| folder.join("config.toml").exists());
    files.retain(|(path, _)| {
        !is_of_a_run(path)
            || path.ends_with("v1/run/weights/gen-0002.weights")
            || path.ends_with("v1/run/games/gen-0001.games")
    });
    let trial = |(path, bytes): (PathBuf, Vec<u8>)| {
        let (guard, line, share) = match path.extension()?.to_str()? {
            "weights" => (Guard::Whole, "selfplay --weights mutant --games 1 --nodes 20 --threads 1", 10),
            "games" => (Guard::Games, "inspect mutant", 20),
            _ => return None,
        };
        let name = path.strip_prefix(&golden).or(path.strip_prefix(shop.path(""))).unwrap().to_str()?;
        Some(Trial { guard, ..Trial::of_file(name, bytes, line, share) })
    };
    files.into_iter().filter_map(trial).collect()
}

/// What people and other programs write.
fn written() -> Vec<Trial> {
    let sgf = b"(;FF[4]CA[Shift_JIS]SZ[9]RU[0]PB[\x95\\]RE[W+R];B[ee]C[opening move](;W[ff]C[score +3, 2ms; \\]];B[de])(;W[aa]))\n(;SZ[9];B[cc];W[])";
    let utf16: Vec<u8> = "\u{feff}(;SZ[9];B[ee];W[ff])".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let psq =
        "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,12.5\r\n9,9,3\r\na.zip\r\nb.zip\r\n-1\r\n0,Standard1\r\n";
    let text = "Openings\nOne: e5 f6 d4 # a comment\nc3d3_e4f4\n0,0, 1,-1\n";
    let diagram = "  a b c d e\n1 . . . . .\n2 . X(O). .\n3 . . X . .\n4 . O . . .\n5 . . . . .\nfreestyle:5, X to move\n";
    let (export, analyze) = ("export mutant", "analyze mutant --move-ms 1");
    let arena = "match zero zero --rules freestyle:9 --openings mutant --pairs 1 --nodes 10 --threads 1";
    let games: String = (2..9).map(|row| format!("a1c{row}a2e{row}a3g{row}a4i{row}a5\n")).collect();
    vec![
        Trial::of_file(
            "games to tune on",
            games,
            "tune mutant --rules freestyle:9 --lanes 1 --epochs 1 --threads 1",
            3,
        ),
        Trial::of_file("SGF", sgf, export, 80),
        Trial::of_file("SGF in UTF-16", utf16, export, 10),
        Trial::of_file("psq", psq, export, 40),
        Trial::of_file("rec", "one\ntwo\n10,10,0\n11,9,35\n9,9,120\n", export, 20),
        Trial::of_file("text", text, export, 40),
        Trial::of_file("openings", text, arena, 10),
        Trial::of_file("set-up", "(;SZ[9]AB[cc:dd][ha]AW[aa][ia]AE[cc]PL[W];W[ee])", analyze, 3),
        Trial::of_file("diagram", diagram, analyze, 4),
        Trial::of_file("Toto position", "4 3\n. 0 . .\n. x . .\n. . . .\n. . . .\n", analyze, 3),
        Trial::of_file(
            "book",
            "toto:3,3 a1 b2 draw\ntoto:3,3 b2 a1 draw\n",
            "book verify mutant --threads 1",
            5,
        ),
        Trial::of_file("config", TINY, "train mutant --out run --minutes 0.001 --threads 1", 10),
    ]
}

/// What jobs keep between their starts.
fn stored() -> Vec<Trial> {
    let train = "train mutant --out run --generations 2 --threads 1";
    let again = |file, line| Trial::of_job(file, line, line, 4);
    let results = include_bytes!("../golden/v1/list.jsonl");
    let sweep = "sweep mutant --seeds 2 --generations 1 --pairs 2 --threads 1 --out sweep";
    vec![
        Trial { guard: Guard::Lines, ..Trial::of_file("results", results, "report mutant", 30) },
        Trial {
            guard: Guard::Lines,
            ..again("kept", "match zero zero --rules toto:5,4 --nodes 10 --pairs 3 --threads 1 --resume kept")
        },
        Trial::of_job("run/metrics.jsonl", train, "report run", 8),
        Trial::of_job("run/strength.json", train, "report run", 3),
        Trial::of_job("sweep/sweep.json", sweep, "report sweep", 4),
        again("spsa/spsa.json", "spsa --rules toto:4,4 --nodes 10 --pairs 2 --threads 1 --out spsa"),
        again("duels", "tournament zero zero zero --knockout --nodes 10 --threads 1 --resume duels"),
    ]
}

#[test]
fn mutated_files_are_refused_or_read_soundly() {
    let trials: Vec<Trial> = [checksummed, written, stored].into_par_iter().flat_map(|make| make()).collect();
    let (all, shares) = (size_from("ROWSMITH_MUTANTS", 400), trials.iter().map(|trial| trial.share).sum());
    let run = |(stream, trial): (usize, &Trial)| {
        let mut rng = ChaCha8Rng::seed_from_u64(all as u64);
        rng.set_stream(stream as u64);
        let (count, began) = ((all * trial.share).div_ceil(shares).max(8), Instant::now());
        let read = trial.run(count, &mut rng);
        println!(
            "{:<36} {count:>6} mutants, {read:>6} read, {:>5.0} s",
            trial.name,
            began.elapsed().as_secs_f64()
        );
        (count, read)
    };
    let (counts, reads): (Vec<_>, Vec<_>) = trials.par_iter().with_max_len(1).enumerate().map(run).unzip();
    let (count, read) = (counts.iter().sum::<usize>(), reads.iter().sum::<usize>());
    println!("{count} mutants of {} files, of which {read} were read", trials.len());
    assert!(read > count / 20 && read < count / 2, "too few mutants get past the parsers, or are caught");
}
