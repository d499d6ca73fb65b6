//! A program and its children as one job object.

use std::io;
use std::process::{ChildStderr, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};

pub type Input = ChildStdin;

/// `CREATE_NEW_PROCESS_GROUP`, which keeps Ctrl-C from it, so that is never taken for a crash.
const OWN_GROUP: u32 = 0x200;

/// Killed when dropped, and when this process ends in any way.
pub struct Group(Box<dyn ChildWrapper>);

impl Group {
    /// Runs `command`, whose stdout and stderr are pipes.
    pub fn spawn(
        mut command: Command,
    ) -> io::Result<(Group, Input, Option<ChildStdout>, Option<ChildStderr>)> {
        command.stdin(Stdio::piped());
        let mut child = CommandWrap::from(command)
            .wrap(CreationFlags(OWN_GROUP))
            .wrap(KillOnDrop)
            .wrap(JobObject)
            .spawn()?;
        let input = child.stdin().take().expect("it was piped");
        let (stdout, stderr) = (child.stdout().take(), child.stderr().take());
        Ok((Group(child), input, stdout, stderr))
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }

    /// A pipe does not tell, so a program with no handshake starts on its own clock.
    pub fn has_unread_input(&self) -> bool {
        false
    }

    pub fn set_suspended(&self, _: bool) -> io::Result<()> {
        Err(io::Error::other("--suspend is not available on Windows"))
    }
}
