//! Self-play on a real Slurm: `SLURM_CONF=$(.ci/slurm start) cargo test slurm -- --ignored`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use rustix::process::Signal;

use crate::support::Workshop;
use crate::support::runs::{Job, assert_equals_whole, config, outcome, wait_until, with_whole_run};

/// Writes `cluster.toml`, whose shards run the shell's `prelude` before they play.
fn cluster(shop: &Workshop, prelude: &str, more: &[&str]) {
    assert!(std::env::var_os("SLURM_CONF").is_some(), "start a private Slurm with .ci/slurm");
    // The space is not in the name itself, which would hide the process from proctrack/linuxproc.
    fs::create_dir_all(shop.path("my bin;$x")).unwrap();
    let program = shop.path("my bin;$x/wrapper");
    fs::write(&program, format!("#!/bin/sh\n{prelude}\nexec '{}' \"$@\"\n", env!("CARGO_BIN_EXE_rowsmith")))
        .unwrap();
    fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
    let program = format!("slurm.program = '{}'", program.display());
    config(
        shop,
        "cluster.toml",
        &[&["slurm.shards = 3", "slurm.poll_seconds = 0.2", &program], more].concat(),
    );
}

/// Whether any job in the queue works under the workshop's folder.
fn has_jobs(shop: &Workshop) -> bool {
    let listed = Command::new("squeue").args(["--noheader", "--format=%Z"]).output().unwrap();
    assert!(listed.status.success());
    String::from_utf8_lossy(&listed.stdout).contains(shop.path("").canonicalize().unwrap().to_str().unwrap())
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_gives_the_local_weights_though_shards_are_killed_and_preempted() {
    let shop = with_whole_run();
    // Once each: shard 1 is killed in the middle of a write, and Slurm ends shard 0.
    let mishaps = "mkdir ../once-$SLURM_ARRAY_TASK_ID && case $SLURM_ARRAY_TASK_ID in\n\
        0) scancel ${SLURM_ARRAY_JOB_ID}_0; sleep 300;;\n1) ulimit -c 0; ulimit -f 1;;\nesac";
    cluster(&shop, mishaps, &[]);
    let run = "a \"b\" %j \\ $(false);\n#SBATCH -H";
    let (code, said) = outcome(shop.command("train cluster.toml --out").arg(run));
    assert!(
        code == Some(0) && said.contains("shard 0 ended early") && said.contains("shard 1 ended early"),
        "{said}"
    );
    assert_equals_whole(&shop, run);
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_jobs_end_with_a_stop_or_at_the_start_after_a_kill() {
    let shop = with_whole_run();
    for (run, signal, then) in [
        ("a", Signal::TERM, "tiny"),
        ("h", Signal::HUP, "tiny"),
        ("b", Signal::KILL, "tiny"),
        ("c", Signal::KILL, "cluster"),
    ] {
        cluster(&shop, &format!("touch ../{run}-$SLURM_ARRAY_TASK_ID; exec sleep 300"), &[]);
        let job = Job::start(&shop, &format!("train cluster.toml --out {run}"));
        // Slurm says RUNNING before a task has read its program, which is about to be replaced.
        wait_until("the shards sleep", || (0..3).all(|index| shop.path(&format!("{run}-{index}")).exists()));
        let (_, said) = job.end_by(signal);
        // A controller that is slow to answer is given up on, with a warning.
        let cancelled = signal != Signal::KILL && !said.contains("jobs may be left");
        if cancelled {
            wait_until("the jobs are gone", || !has_jobs(&shop));
        }
        cluster(&shop, "", &["slurm.threads = 2"]);
        let (code, said) = outcome(&mut shop.command(&format!("train {then}.toml --out {run}")));
        assert!(code == Some(0) && (signal != Signal::KILL || said.contains("left Slurm jobs")), "{said}");
        wait_until("the jobs are gone", || !has_jobs(&shop));
        assert_equals_whole(&shop, run);
    }
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_failures_are_retried_only_so_often() {
    let shop = Workshop::new();
    for (option, cause) in [("--time=5", "failed 2 times in a row"), ("--partition=none", "nvalid partition")]
    {
        cluster(
            &shop,
            "echo no licence; exit 1",
            &["slurm.retries = 1", &format!("slurm.options = ['{option}']")],
        );
        let (code, said) = outcome(&mut shop.command("train cluster.toml --out run"));
        assert!(code == Some(1) && said.contains(cause), "{said}");
        assert_eq!(said.contains("no licence"), option == "--time=5");
    }
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_jobs_that_can_never_start_end_the_run() {
    let shop = Workshop::new();
    // Too long a time is PartitionConfig or PartitionTimeLimit, by which of Slurm's schedulers saw it last.
    for (option, reason) in [("--time=61", "Partition"), ("--hold", "JobHeld")] {
        cluster(&shop, "", &[&format!("slurm.options = ['{option}']")]);
        let (code, said) = outcome(&mut shop.command("train cluster.toml --out run"));
        assert!(code == Some(1) && said.contains(&format!("PENDING ({reason}")), "{said}");
        wait_until("the jobs are gone", || !has_jobs(&shop));
    }
}

#[test]
#[ignore = "needs Slurm"]
fn slurm_gets_an_array_that_it_takes_and_the_users_throttle() {
    let shop = with_whole_run();
    // A task that meets another leaves a mark.
    let alone = "mkdir ../busy || touch ../crowded; sleep 0.2; rmdir ../busy";
    cluster(&shop, alone, &["slurm.options = ['--array=%1']"]);
    let (code, said) =
        outcome(&mut shop.command("train cluster.toml --out run --set slurm.shards=5 --generations 1"));
    assert!(code == Some(0) && said.contains("no array of 5") && !shop.path("crowded").exists(), "{said}");
    assert!(shop.read("run/games/gen-0001.games") == shop.read("whole/games/gen-0001.games"));
}

#[test]
fn a_machine_without_the_commands_says_so() {
    let shop = Workshop::new();
    config(&shop, "cluster.toml", &["[slurm]"]);
    let (code, said) = outcome(shop.command("train cluster.toml --out run").env("PATH", shop.path("")));
    assert!(code == Some(2) && said.contains("cannot find Slurm's"), "{said}");
}
