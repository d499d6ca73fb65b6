//! What real clusters do and a one-node Slurm cannot show, played by scripts in place of its commands.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use crate::support::Workshop;
use crate::support::runs::{assert_equals_whole, config, lasting, outcome};

/// Notes each call, and sets `tasks`, `script` and `program`. `play` runs one task, as a node would.
const PRELUDE: &str = r#"#!/bin/bash
here=$(dirname "$0")
echo "$(basename "$0") $* SBATCH_WAIT=$SBATCH_WAIT" >>"$here/calls"
tasks=$(grep -o -e '--array=[0-9,]*' <<<"$*" | tail -1 | tr -c 0-9 ' ') script=${*: -2:1} program=${*: -1}
play() { SLURM_ARRAY_TASK_ID=$1 sh "$script" "$program"; }
"#;
const PLAY_AT_ONCE: &str = "for task in $tasks; do play $task; done";

/// A workshop with one local generation in `whole`, and `cluster.toml` for these commands.
fn cluster(sbatch: &str, squeue: &str, keys: &[&str]) -> Workshop {
    let shop = Workshop::new();
    config(&shop, "tiny.toml", &["generations = 1"]);
    shop.run("train tiny.toml --out whole");
    config(&shop, "cluster.toml", &[&["generations = 1", "slurm.poll_seconds = 0.05"], keys].concat());
    for (name, script) in [("sbatch", sbatch), ("squeue", squeue), ("scancel", "")] {
        // A file that this process had open for writing might be busy in another test's child.
        shop.write("text", format!("{PRELUDE}{script}\n"));
        assert!(
            Command::new("cp").args(["text", name].map(|name| shop.path(name))).status().unwrap().success()
        );
        fs::set_permissions(shop.path(name), Permissions::from_mode(0o755)).unwrap();
    }
    shop
}

fn on_cluster(shop: &Workshop, line: &str) -> Command {
    let mut command = shop.command(line);
    command.env("PATH", format!("{}:{}", shop.path("").display(), std::env::var("PATH").unwrap()));
    command
}

/// What a run that must equal the local one said.
fn train(shop: &Workshop) -> String {
    let (code, said) = outcome(on_cluster(shop, "train cluster.toml --out run").env("SBATCH_WAIT", "1"));
    assert!(code == Some(0), "{said}");
    assert_equals_whole(shop, "run");
    said
}

fn calls(shop: &Workshop, program: &str) -> Vec<String> {
    let all = String::from_utf8(shop.read("calls")).unwrap();
    all.lines().filter(|call| call.starts_with(program)).map(Into::into).collect()
}

#[test]
fn files_that_show_late_are_waited_for_while_the_queue_is_asked_ever_more_seldom() {
    // The node has a view of its own, which shows here after 40 polls.
    let late = format!(
        "run=$PWD; cp -R . ../node; cd ../node; {PLAY_AT_ONCE}; (sleep 2; mv slurm/*-*.* \"$run/slurm\") &"
    );
    let shop = cluster(&late, "", &["slurm.retries = 0"]);
    assert!(train(&shop).contains("for their files to show"));
    assert!(calls(&shop, "sbatch").len() == 1 && calls(&shop, "sbatch")[0].ends_with("SBATCH_WAIT="));
    assert!(calls(&shop, "squeue").len() < 20);
}

#[test]
fn files_that_never_show_end_the_run() {
    let shop = cluster("", "", &["slurm.retries = 1", "slurm.file_wait_seconds = 0.2"]);
    let (code, said) = outcome(&mut on_cluster(&shop, "train cluster.toml --out run"));
    assert!(code == Some(1) && said.contains("do the nodes share this folder?"), "{said}");
}

#[test]
fn submit_limits_and_the_largest_array_are_kept_to() {
    let sbatch = format!(
        r#"[[ " $tasks" != *" 7"* ]] || {{ echo 'Batch job submission failed: Invalid job array specification' >&2; exit 1; }}
        (( $(cat "$here"/queue 2>/dev/null | wc -w) + $(wc -w <<<$tasks) <= 3 )) || {{ echo 'sbatch: error: AssocMaxSubmitJobLimit' >&2; exit 1; }}
        echo $tasks >>"$here/queue"; {PLAY_AT_ONCE}"#
    );
    let shop = cluster(&sbatch, r#"rm -f "$here/queue""#, &["slurm.shards = 10", "slurm.retries = 0"]);
    let said = train(&shop);
    assert!(
        said.contains("no array of 10, so trying 5") && said.contains("AssocMaxSubmitJobLimit"),
        "{said}"
    );
}

#[test]
fn the_users_throttle_is_passed_on_and_a_sweep_uses_the_cluster_too() {
    let shop = cluster(PLAY_AT_ONCE, "", &["slurm.shards = 3", "slurm.options = ['--array=0-99%2']"]);
    shop.write("mine.txt", "e5d4\ne5e4f6\nc3g7\nd5f5e6\n");
    for config in ["cluster", "tiny"] {
        let line = format!("sweep {config}.toml --seeds 2 --pairs 2 --openings mine.txt --out {config}");
        assert!(on_cluster(&shop, &line).output().unwrap().status.success());
    }
    assert_eq!(lasting(&shop, "cluster"), lasting(&shop, "tiny"));
    let submitted = calls(&shop, "sbatch");
    assert!(
        submitted.len() == 2 && submitted.iter().all(|call| call.contains("--array=0,1,2%2 ")),
        "{submitted:?}"
    );
}

#[test]
fn a_reason_to_wait_is_shown_and_a_final_one_ends_the_run() {
    let reasons = "case $(grep -c squeue \"$here/calls\") in 1) ;; 2|3) echo 0 PENDING Priority;; \
                   *) echo 0 PENDING QOSMaxWallDurationPerJobLimit;; esac";
    let shop = cluster("", reasons, &["slurm.shards = 1"]);
    let (code, said) = outcome(&mut on_cluster(&shop, "train cluster.toml --out run"));
    assert!(code == Some(1) && said.contains("PENDING (Priority)") && said.contains("(QOSMaxWall"), "{said}");
    assert_eq!(calls(&shop, "scancel").len(), 1);
}

#[test]
fn options_that_would_lose_the_jobs_are_refused() {
    let shop = Workshop::new();
    for option in ["--clusters=far", "--wait", "--test-only"] {
        config(&shop, "cluster.toml", &[&format!("slurm.options = ['{option}']")]);
        shop.refuses("train cluster.toml --out run", &[option]);
    }
    config(&shop, "cluster.toml", &["[slurm]"]);
    let (code, said) = outcome(shop.command("train cluster.toml --out run").env("SBATCH_CLUSTERS", "far"));
    assert!(code == Some(2) && said.contains("SLURM_CLUSTERS") && !shop.path("run").exists(), "{said}");
}
