//! Slurm's commands, for the jobs of one name. No shell comes between.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::error::{Error, Result};
use crate::jobs::config::SlurmConfig;
use crate::stop::Stop;

/// What a command may take after a stop. Two in a row must fit in two seconds.
const GRACE: Duration = Duration::from_millis(800);

/// Parts of the names of final reasons, by Slurm's `job_state_reason.c`.
///
/// Left out are those that may pass: `PartitionNodeLimit`, which nodes that are down give, `InvalidAccount`,
/// `Constraints`, and the limits for a user, an account or a group, which other jobs fill.
const FINAL_NAMES: [&str; 15] = [
    "BadConstraints",
    "BurstBufferOperation",
    "DependencyNeverSatisfied",
    "InvalidQOS",
    "JobHeld",
    "JobHoldMaxRequeue",
    "MaxMemPerLimit",
    "NotAllowed",
    "PartitionConfig",
    "PartitionTimeLimit",
    "PerJob",
    "PerNode",
    "QOSMin",
    "ReservationDeleted",
    "ReservationInvalid",
];

/// Parts of the sentences that `squeue` prints in place of some of those names.
const FINAL_SENTENCES: [&str; 8] = [
    " was deleted",
    " is invalid",
    " permitted to use this partition",
    " can't use this partition",
    " requeued held",
    " requeued in held state",
    " requeued in special exit state",
    "Invalid burst buffer spec",
];

/// A task in the queue, in `squeue`'s words.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Status {
    pub state: String,
    pub reason: String,
}

impl Status {
    pub fn is_waiting(&self) -> bool {
        !["RUNNING", "COMPLETING", "CONFIGURING", ""].contains(&self.state.as_str())
    }

    /// Whether the task will not start until someone changes it, or the cluster's limits.
    pub fn is_final(&self) -> bool {
        let reason = self.reason.as_str();
        // Slurm's sentences quote the names of nodes and the like, which may be spelt like any reason.
        let is_name = reason.chars().all(char::is_alphanumeric);
        let signs: &[&str] = if is_name { &FINAL_NAMES } else { &FINAL_SENTENCES };
        self.is_waiting() && signs.iter().any(|sign| reason.contains(sign))
    }
}

/// Refuses what would hide the jobs from `squeue`, or keep `sbatch` from submitting them and returning.
pub fn check(config: &SlurmConfig) -> Result<()> {
    const ELSEWHERE: &str =
        "squeue and scancel would not see the jobs; set SLURM_CLUSTERS, which all three follow";
    if env::var_os("SBATCH_CLUSTERS").is_some_and(|name| Some(name) != env::var_os("SLURM_CLUSTERS")) {
        return Err(Error::input(format!("SBATCH_CLUSTERS is set, so {ELSEWHERE}")));
    }
    for option in &config.options {
        let cause = match option.split('=').next().unwrap_or(option) {
            "--clusters" | "--cluster" => ELSEWHERE,
            "--wait" | "--test-only" | "--wrap" => "rowsmith submits its own script, and waits for it itself",
            _ => continue,
        };
        return Err(Error::input(format!("slurm.options cannot hold {option}: {cause}")));
    }
    Ok(())
}

/// The most tasks that may run at once: the `%N` of the user's own `--array`.
pub fn throttle(config: &SlurmConfig) -> Option<usize> {
    let option = config.options.iter().rfind(|option| option.starts_with("--array=")).cloned();
    option
        .or_else(|| env::var("SBATCH_ARRAY_INX").ok())?
        .rsplit_once('%')?
        .1
        .parse()
        .ok()
        .filter(|&most| most > 0)
}

/// This user's jobs for one run folder.
pub struct Client<'a> {
    name: String,
    root: &'a Path,
    stop: &'a Stop,
}

impl<'a> Client<'a> {
    /// The jobs are named after `root`, a canonical path, so a later process finds them with no
    /// record to lose, and a copy of the folder does not.
    pub fn new(root: &'a Path, stop: &'a Stop) -> Client<'a> {
        let name = format!("rowsmith-{:08x}", crc32fast::hash(root.as_os_str().as_encoded_bytes()));
        Client { name, root, stop }
    }

    /// Submits `script` as an array with these indices, giving it `program` as its argument.
    pub fn submit(&self, config: &SlurmConfig, indices: &[u64], script: &Path, program: &Path) -> Result<()> {
        let indices: Vec<String> = indices.iter().map(u64::to_string).collect();
        let throttle = throttle(config).map_or(String::new(), |most| format!("%{most}"));
        let mut sbatch = Command::new("sbatch");
        // The script keeps its own log: Slurm would take a % in the folder's path for a pattern.
        sbatch.arg("--output=/dev/null").env_remove("SBATCH_WAIT");
        // The last of an option wins, so the user's cannot undo what the run relies on.
        sbatch.args(&config.options).current_dir(self.root).arg("--chdir").arg(self.root);
        sbatch.arg("--no-requeue").args([
            format!("--job-name={}", self.name),
            format!("--array={}{throttle}", indices.join(",")),
            format!("--cpus-per-task={}", config.threads),
        ]);
        self.run(sbatch.arg(script).arg(program)).map(drop)
    }

    /// The tasks that are waiting, running or being cleared away, by array index.
    pub fn queued(&self) -> Result<BTreeMap<u64, Status>> {
        let listed = self.run(self.on_own_jobs("squeue").args([
            "--all",
            "--array",
            "--noheader",
            "--format=%K %T %r",
        ]))?;
        let task = |line: &str| {
            let mut fields = line.trim().splitn(3, ' ').map(str::to_owned);
            let [index, state, reason] = [(); 3].map(|()| fields.next().unwrap_or_default());
            Some((index.parse().ok()?, Status { state, reason }))
        };
        Ok(listed.lines().filter_map(task).collect())
    }

    /// Asks for all of them to be ended.
    pub fn cancel(&self) -> Result<()> {
        self.run(&mut self.on_own_jobs("scancel")).map(drop).map_err(|cause| {
            Error::failure(format!("{cause}; jobs may be left, which `scancel --name={}` ends", self.name))
        })
    }

    fn on_own_jobs(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        // Variables such as SQUEUE_PARTITION would hide some of the jobs.
        let prefix = format!("{}_", program.to_uppercase());
        for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with(&prefix)) {
            command.env_remove(name);
        }
        command.arg(format!("--name={}", self.name));
        #[cfg(unix)]
        command.arg(format!("--user={}", rustix::process::getuid().as_raw()));
        command
    }

    fn run(&self, command: &mut Command) -> Result<String> {
        let program = command.get_program().to_string_lossy().into_owned();
        match self.capture(command) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Err(Error::input(format!(
                "cannot find Slurm's {program}; run this where jobs are submitted, or remove [slurm] from the config"
            ))),
            outcome => outcome.map_err(|cause| Error::failure(format!("{program} failed: {cause}"))),
        }
    }

    /// A command's stdout. It is polled, because one whose controller is down takes long to say so.
    fn capture(&self, command: &mut Command) -> io::Result<String> {
        let [mut stdout, mut stderr] = [tempfile::tempfile()?, tempfile::tempfile()?];
        // In a group of its own, it is spared the Ctrl-C that may be the reason for running it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let (mut child, mut stopped) = (command.spawn()?, None);
        let status = loop {
            if let Some(status) = child.try_wait()? {
                break status;
            }
            if self.stop.is_requested() && stopped.get_or_insert_with(Instant::now).elapsed() > GRACE {
                child.kill().and_then(|()| child.wait())?;
                return Err(io::Error::other("no answer"));
            }
            thread::sleep(Duration::from_millis(5));
        };
        let (file, mut bytes) = (if status.success() { &mut stdout } else { &mut stderr }, Vec::new());
        file.rewind().and_then(|()| file.read_to_end(&mut bytes))?;
        let text = String::from_utf8_lossy(&bytes).into_owned();
        if status.success() {
            Ok(text)
        } else {
            Err(io::Error::other(format!("{} ({status})", text.trim().replace('\n', "; "))))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_final(state: &str, reason: &str) -> bool {
        Status { state: state.into(), reason: reason.into() }.is_final()
    }

    #[test]
    fn a_reason_is_final_by_its_name_or_by_the_sentence_in_its_place() {
        for reason in [
            "MaxMemPerLimit",
            "ReservationDeleted",
            "Reservation night was deleted",
            "Reservation night is invalid",
            "QOSNotAllowed",
            "Job's QOS not permitted to use this partition (short allows fast not normal)",
            "Job's account not known, so it can't use this partition (short allows physics)",
            "uid 1000 not in group permitted to use this partition (short). groups allowed: staff",
            "launch failed requeued held",
            "AssocMaxMemPerNode",
            "QOSMinCpuNotSatisfied",
        ] {
            assert!(is_final("PENDING", reason) && !is_final("RUNNING", reason), "{reason}");
        }
        assert!(is_final("RESV_DEL_HOLD", "Reservation night was deleted"));
    }

    #[test]
    fn a_reason_that_may_pass_is_not_final_whatever_it_quotes() {
        for reason in [
            "Priority",
            "Reservation",
            "Constraints",
            "PartitionNodeLimit",
            "QOSMaxNodePerUserLimit",
            "MaxMemoryPerAccount",
            "ReqNodeNotAvail, UnavailableNodes:sheldon[1-4]",
            "ReqNodeNotAvail, UnavailableNodes:PerNode1",
            "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions",
        ] {
            assert!(!is_final("PENDING", reason), "{reason}");
        }
    }
}
