//! A program and its children as one process group.

use std::io::{self, PipeReader, PipeWriter};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus, Stdio};

use rustix::process::{Pid, Signal, kill_process, kill_process_group};

pub type Input = PipeWriter;

/// Killed when dropped. Ctrl-C does not reach it, so that is never taken for a crash.
pub struct Group {
    guard: Guard,
    child: Child,
    /// The program's own end of its input, which shows how much it has yet to read.
    unread: PipeReader,
}

/// The group's leader: a shell that waits for our end of a pipe to close and then kills the group.
/// That clears up even after this process was killed outright.
struct Guard(Child);

impl Group {
    /// Runs `command`, whose stdout and stderr are pipes.
    pub fn spawn(
        mut command: Command,
    ) -> io::Result<(Group, Input, Option<ChildStdout>, Option<ChildStderr>)> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "trap '' HUP; read line; kill -s KILL 0"]).process_group(0);
        let guard = Guard(shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?);
        let (unread, input) = io::pipe()?;
        let mut child = command.process_group(guard.0.id() as i32).stdin(unread.try_clone()?).spawn()?;
        let (stdout, stderr) = (child.stdout.take(), child.stderr.take());
        Ok((Group { guard, child, unread }, input, stdout, stderr))
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.child.try_wait()
    }

    pub fn has_unread_input(&self) -> bool {
        rustix::io::ioctl_fionread(&self.unread).is_ok_and(|bytes| bytes > 0)
    }

    pub fn set_suspended(&self, suspended: bool) -> io::Result<()> {
        let guard = Pid::from_child(&self.guard.0);
        kill_process_group(guard, if suspended { Signal::STOP } else { Signal::CONT })?;
        Ok(kill_process(guard, Signal::CONT)?)
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // The leader is not reaped yet, so no other group can have taken its number.
        let _ = kill_process_group(Pid::from_child(&self.0), Signal::KILL);
        let _ = self.0.wait();
    }
}
