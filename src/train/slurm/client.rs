//! Slurm's commands, for the jobs of one name. No shell comes between.

use std::collections::BTreeSet;
use std::io::{self, Read, Seek};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use crate::error::{Error, Result};
use crate::stop::Stop;
use crate::train::config::SlurmConfig;

/// What a command may take after a stop. Two in a row must fit in two seconds.
const GRACE: Duration = Duration::from_millis(800);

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
        let mut sbatch = Command::new("sbatch");
        // The script keeps its own log: Slurm would take a % in the folder's path for a pattern.
        sbatch.arg("--output=/dev/null");
        // The last of an option wins, so the user's cannot undo what the run relies on.
        sbatch.args(&config.options).current_dir(self.root).arg("--chdir").arg(self.root);
        sbatch.arg("--no-requeue").args([
            format!("--job-name={}", self.name),
            format!("--array={}", indices.join(",")),
            format!("--cpus-per-task={}", config.threads),
        ]);
        self.run(sbatch.arg(script).arg(program)).map(drop)
    }

    /// The array indices that are waiting, running or being cleared away.
    pub fn queued(&self) -> Result<BTreeSet<u64>> {
        let listed =
            self.run(self.on_own_jobs("squeue").args(["--all", "--array", "--noheader", "--format=%K"]))?;
        Ok(listed.split_whitespace().filter_map(|index| index.parse().ok()).collect())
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
        command.process_group(0).stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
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
