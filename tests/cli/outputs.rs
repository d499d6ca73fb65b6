//! A command writes only what is its own, and no two jobs share an output.

use std::fs;

use rustix::process::Signal;

use crate::support::Workshop;
use crate::support::runs::{
    Job, STAGES, SWEEP, assert_equals_whole, config, snapshot, wait_until, with_whole_run,
};

const SPSA: &str = "spsa --nodes 20 --pairs 32";

#[test]
fn a_folder_is_never_taken_for_a_job_by_the_names_of_its_files() {
    let shop = with_whole_run();
    config(&shop, "staged.toml", &STAGES);
    let weights = shop.read("whole/weights/gen-0002.weights");
    let stored = shop.read("whole/config.toml");
    let folders: [&[(&str, &[u8])]; 7] = [
        &[("stages.toml", &shop.read("staged.toml")), ("start.weights", &weights), ("report.html", b"mine")],
        &[("stages.toml", b"seed = 3")],
        &[("sweep.json", b"{\"version\": 1, \"method\": \"grid\"}")],
        &[("spsa.json", b"{}"), ("tuned.weights", &weights)],
        &[("config.toml", &stored), ("start.weights", &weights), ("best.weights", &weights)],
        &[("metrics.jsonl", b"{\"loss\": 0.1}\n"), ("best.weights", &weights)],
        &[("rowsmith.lock", b""), ("report.html", b"mine")],
    ];
    for files in folders {
        fs::create_dir(shop.path("mine")).unwrap();
        files.iter().for_each(|(name, bytes)| shop.write(&format!("mine/{name}"), bytes));
        let before = snapshot(&shop, "mine");
        for command in ["train", "train tiny.toml", "train staged.toml", SWEEP, SPSA] {
            shop.refuses(&format!("{command} --out mine"), &["mine: is not empty", "--out"]);
            assert_eq!(snapshot(&shop, "mine"), before, "{command}");
        }
        fs::remove_dir_all(shop.path("mine")).unwrap();
    }
}

#[test]
fn folders_with_the_empty_mark_of_an_earlier_release_or_none_resume() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["measure.pairs = 0"]);
    config(&shop, "staged.toml", &[STAGES[0], STAGES[1], "measure.pairs = 0"]);
    for (command, folder) in [("train tiny.toml", "a"), ("train staged.toml", "b"), (SWEEP, "c"), (SPSA, "d")]
    {
        let (line, mark) = (format!("{command} --out {folder}"), format!("{folder}/rowsmith.lock"));
        shop.run(&line);
        let before = snapshot(&shop, folder);
        let mut damaged = shop.read(&mark);
        damaged.reverse();
        shop.write(&mark, damaged);
        shop.run(&line);
        assert_eq!(snapshot(&shop, folder), before, "{command}");
        shop.write(&mark, "");
        shop.run(&line);
        fs::remove_file(shop.path(&mark)).unwrap();
        shop.run(&line);
        assert_eq!(snapshot(&shop, folder), before, "{command}");
    }
}

#[test]
fn a_users_files_in_a_jobs_own_folder_stay() {
    let shop = with_whole_run();
    shop.run("train tiny.toml --out run --generations 1");
    for name in ["report.html", "best.weights", "start.weights", "strength.json", "games/gen-0002.games"] {
        let path = format!("run/{name}");
        let own = fs::read(shop.path(&path));
        shop.write(&path, "my work");
        shop.refuses("train tiny.toml --out run", &[&path, "move it away"]);
        assert_eq!(shop.read(&path), b"my work");
        own.map_or_else(|_| fs::remove_file(shop.path(&path)), |own| fs::write(shop.path(&path), own))
            .unwrap();
    }

    fs::create_dir(shop.path("run/slurm")).unwrap();
    let mine =
        ["run/.rowsmith-backup", "run/slurm/job.sbatch", "run/slurm/shard.sh", "run/slurm/shard-1.log"];
    mine.iter().for_each(|path| shop.write(path, "my work"));
    let other = shop.read("whole/weights/gen-0003.weights");
    let id = shop.json("inspect whole/weights/gen-0003.weights")["weights"].as_str().unwrap().to_owned();
    shop.write("run/weights/gen-0001.weights", &other);
    shop.run("train tiny.toml --out run");
    assert!(mine.iter().all(|path| shop.read(path) == b"my work"));
    let kept = format!("run/kept-{id}.weights");
    assert!(shop.read(&kept) == other);
    fs::remove_file(shop.path(&kept)).unwrap();
    fs::remove_dir_all(shop.path("run/slurm")).unwrap();
    fs::remove_file(shop.path(mine[0])).unwrap();
    assert_equals_whole(&shop, "run");

    shop.write("run/start.weights", &other);
    shop.run("train tiny.toml --out run");
    assert!(shop.read(&kept) == other && shop.read("run/start.weights") == shop.read("whole/start.weights"));

    shop.write("run/report.html", "my page");
    shop.refuses("report run", &["run/report.html", "--force"]);
}

#[test]
fn a_config_that_is_named_or_has_comments_is_never_rewritten() {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["measure.pairs = 0"]);
    let state = || {
        let run = shop.json("inspect r");
        (run["generations"].as_u64().unwrap(), run["state"] == "finished")
    };
    shop.run("train tiny.toml --out r --generations 1");
    let plain = shop.read("r/config.toml");
    shop.run("train r/config.toml --out r --generations 2");
    assert!(shop.read("r/config.toml") == plain && state() == (2, true));

    // An edit holds again, in place of the latest start's limits.
    let edited = String::from_utf8(plain).unwrap().replace("generations = 1", "generations = 3 # more");
    shop.write("r/config.toml", &edited);
    assert_eq!(state(), (2, false));
    shop.run("train --out r");
    assert_eq!(state(), (3, true));
    shop.run("train --out r --generations 4");
    shop.run("train --out r");
    assert!(shop.read("r/config.toml") == edited.as_bytes() && state() == (4, true));
}

#[test]
fn a_hash_in_a_value_is_no_comment() {
    let shop = with_whole_run();
    shop.write("#1.weights", shop.read("whole/best.weights"));
    for generations in 1..=3 {
        shop.run(&format!(
            "train tiny.toml --out r --set 'measure.reference=#1.weights' --generations {generations}"
        ));
    }
    assert!(!shop.path("r/config.latest.toml").exists());
}

#[test]
fn a_log_is_added_to_nothing_but_a_log() {
    let shop = Workshop::new();
    let line = format!("match zero 'gomocup:{}' --nodes 10 --pairs 1", env!("CARGO_BIN_EXE_rowsmith-bot"));
    shop.run("adapt --rules caro:15 --out precious");
    shop.write("notes.txt", "1. e5 > d4\n");
    for name in ["precious", "notes.txt"] {
        let before = shop.read(name);
        shop.refuses(&format!("{line} --log {name}"), &[name, "is no log"]);
        assert!(shop.read(name) == before);
    }
    shop.refuses(&format!("{line} --log new.weights"), &["end its name in .log"]);
    shop.run(&format!("{line} --log talk.log"));
    let first = shop.read("talk.log");
    shop.run(&format!("{line} --log talk.log"));
    assert!(shop.read("talk.log").len() > first.len() && shop.read("talk.log").starts_with(&first));
}

#[test]
fn a_resumed_knockout_adds_only_to_its_own_games() {
    let shop = Workshop::new();
    let line = "tournament --knockout zero embedded --nodes 20 --resume duels.json --out";
    shop.run(&format!("{line} own.sgf"));
    let own = shop.read("own.sgf");
    shop.run(&format!("{line} own.sgf"));
    assert!(shop.read("own.sgf") == own);
    shop.write("mine.sgf", "(;GM[4];B[hh])\n");
    shop.refuses(&format!("{line} mine.sgf"), &["mine.sgf", "--force"]);
}

#[test]
fn a_second_job_on_an_output_is_refused_until_the_first_has_ended_in_any_way() {
    let shop = Workshop::new();
    shop.run("selfplay --games 40 --nodes 20 --out few.games");
    let (endless, brief) = ("--nodes 1000000000", "--nodes 5");
    let arena = "match embedded zero --pairs 1";
    let knockout = "tournament --knockout embedded zero";
    for (command, lengths, output) in [
        (format!("{arena} --out two.sgf --force"), [endless, brief], "two.sgf"),
        (format!("{arena} --csv two.csv"), [endless, brief], "two.csv"),
        (format!("{arena} --log two.log"), [endless, brief], "two.log"),
        (format!("{arena} --resume two.jsonl"), [endless, endless], "two.jsonl"),
        (format!("{knockout} --resume two.json"), [endless, endless], "two.json"),
        ("tune few.games".into(), ["--epochs 10000", "--epochs 1"], "tuned.weights"),
        ("selfplay --games 2 --force".into(), [endless, brief], "selfplay.games"),
        ("openings --out two.txt".into(), ["--count 1000000", "--count 1"], "two.txt"),
    ] {
        let [first, second] = lengths.map(|length| format!("{command} {length} --threads 1"));
        let lock = shop.path(&format!(".{output}.rowsmith-lock"));
        let mut job = Job::start(&shop, &first);
        wait_until("the first job has its claim", || {
            fs::File::open(&lock).is_ok_and(|file| file.try_lock_shared().is_err())
        });
        shop.refuses(&second, &[output, "another job"]);
        assert!(!job.has_ended(), "{first}");
        job.end_by(Signal::KILL);
        if first != second {
            shop.run(&second);
            assert!(!lock.exists(), "{second}");
        }
    }
}

#[test]
fn an_ending_that_a_command_cannot_write_is_refused() {
    let shop = Workshop::new();
    shop.write("game.txt", "h8i7");
    for (line, usual) in [
        ("export game.txt --format sgf --out a.npz", ".sgf"),
        ("export game.txt --format psq --out a.npz", ".psq"),
        ("selfplay --out a.npz", ".games"),
        ("adapt --rules caro:15 --out a.npz", ".weights"),
        ("match zero zero --csv a.npz", ".csv"),
        ("match zero zero --resume a.npz", ".jsonl"),
        ("openings --out a.npz", ".txt"),
    ] {
        shop.refuses(line, &["a.npz", usual]);
    }
    assert_eq!(snapshot(&shop, "").len(), 1);
}
