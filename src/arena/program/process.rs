//! Child processes that cannot hang, flood or outlive us.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStderr, ChildStdout, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};
use rustix::process::{Pid, Signal, kill_process_group};

use crate::arena::turn::NoMove;
use crate::error::Error;
use crate::stop::Stop;

/// The most that a program may print between two commands.
const MAX_OUTPUT: usize = 1 << 20;
/// How much of the end of stderr is kept, to explain a crash.
const STDERR_KEPT: usize = 400;
/// The longest wait between two looks at the stop flag.
const STOP_POLL: Duration = Duration::from_millis(50);

/// A process group, killed when dropped. Ctrl-C does not reach it, so that is never taken for a crash.
///
/// Its leader is a shell that waits for our end of a pipe to close and then kills the group. That
/// clears up even after this process was killed outright.
pub struct Group {
    leader: Child,
}

impl Group {
    pub fn new() -> Result<Group, Error> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        let leader = shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        Ok(Group { leader: leader.map_err(|cause| Error::failure(format!("cannot run /bin/sh: {cause}")))? })
    }

    /// Launches `words`, a program and its arguments, inside the group.
    pub fn launch(&self, words: &[String], stop: &Stop) -> io::Result<Process> {
        let (unread, stdin) = io::pipe()?;
        ioctl_fionbio(&stdin, true)?;
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).process_group(self.leader.id() as i32);
        let mut child =
            command.stdin(unread.try_clone()?).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        let (stdin, stdout, stderr) = (Some(stdin), child.stdout.take(), child.stderr.take());
        let (output, complaint, stop) = (Vec::new(), Vec::new(), stop.clone());
        Ok(Process { child, stdin, unread, stdout, stderr, output, consumed: 0, complaint, stop })
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        // The leader is not reaped yet, so no other group can have taken its number.
        let _ = kill_process_group(Pid::from_child(&self.leader), Signal::KILL);
        let _ = self.leader.wait();
    }
}

/// A running program, read a line at a time against deadlines. Each pipe is `None` once closed.
pub struct Process {
    child: Child,
    stdin: Option<PipeWriter>,
    /// The program's own end of `stdin`, which shows how much it has yet to read.
    unread: PipeReader,
    stdout: Option<ChildStdout>,
    stderr: Option<ChildStderr>,
    output: Vec<u8>,
    /// How much of `output` was handed out as lines.
    consumed: usize,
    complaint: Vec<u8>,
    stop: Stop,
}

impl Process {
    pub fn send(&mut self, text: &str) -> Result<(), NoMove> {
        self.output.drain(..std::mem::take(&mut self.consumed));
        let sent = self.stdin.as_mut().is_some_and(|stdin| stdin.write_all(text.as_bytes()).is_ok());
        if sent { Ok(()) } else { Err(NoMove::Forfeit("does not read its input".into())) }
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    /// Waits until the program reads or prints something: all that tells, without a handshake, that it is up.
    pub fn await_life(&mut self, deadline: Instant) -> Result<(), NoMove> {
        while self.output.is_empty() && ioctl_fionread(&self.unread).is_ok_and(|bytes| bytes > 0) {
            if self.stdout.is_none() {
                return Err(self.crash());
            }
            self.receive(deadline, Duration::from_millis(1))?;
        }
        Ok(())
    }

    /// The next line that is not blank, trimmed.
    pub fn line(&mut self, deadline: Instant) -> Result<String, NoMove> {
        loop {
            let waiting = &self.output[self.consumed..];
            let length = match waiting.iter().position(|&byte| byte == b'\n') {
                Some(end) => end + 1,
                None if self.stdout.is_some() => {
                    self.receive(deadline, STOP_POLL)?;
                    continue;
                }
                None if waiting.is_empty() => return Err(self.crash()),
                None => waiting.len(),
            };
            let line = waiting[..length].trim_ascii();
            self.consumed += length;
            if !line.is_empty() {
                return Ok(String::from_utf8_lossy(line).into_owned());
            }
        }
    }

    /// All that the program prints before it exits, which it must do with success.
    pub fn finish(&mut self, deadline: Instant) -> Result<String, NoMove> {
        if !self.await_exit(deadline)?.success() {
            return Err(self.crash());
        }
        Ok(String::from_utf8_lossy(&self.output[self.consumed..]).into_owned())
    }

    fn await_exit(&mut self, deadline: Instant) -> Result<ExitStatus, NoMove> {
        while self.stdout.is_some() {
            self.receive(deadline, STOP_POLL)?;
        }
        loop {
            match self.child.try_wait().map_err(Error::failure)? {
                Some(status) => return Ok(status),
                None => self.receive(deadline, Duration::from_micros(100))?,
            }
        }
    }

    /// Says how a program ended whose output has, with its last words on stderr.
    fn crash(&mut self) -> NoMove {
        let deadline = Instant::now() + Duration::from_millis(500);
        let Ok(status) = self.await_exit(deadline) else {
            return NoMove::Forfeit("closed its output".into());
        };
        while self.stderr.is_some() && self.receive(deadline, STOP_POLL).is_ok() {}
        NoMove::Forfeit(match String::from_utf8_lossy(&self.complaint).trim().lines().last() {
            Some(words) => format!("exited ({status}) after saying {:?}", words.trim()),
            None => format!("exited ({status})"),
        })
    }

    /// Takes in what the program has printed, waiting at most `longest` for it.
    fn receive(&mut self, deadline: Instant, longest: Duration) -> Result<(), NoMove> {
        self.stop.check()?;
        let left = deadline.saturating_duration_since(Instant::now());
        let (has_output, has_complaint) = self.ready(left.min(longest)).map_err(Error::failure)?;
        if has_output {
            read_some(&mut self.stdout, &mut self.output);
        }
        if has_complaint {
            read_some(&mut self.stderr, &mut self.complaint);
            self.complaint.drain(..self.complaint.len().saturating_sub(STDERR_KEPT));
        }
        if self.output.len() > MAX_OUTPUT {
            Err(NoMove::Forfeit("flooded its output".into()))
        } else if left.is_zero() && !has_output {
            Err(NoMove::Forfeit("ran out of time".into()))
        } else {
            Ok(())
        }
    }

    /// Whether stdout and stderr can be read without blocking.
    fn ready(&self, wait: Duration) -> io::Result<(bool, bool)> {
        let stdout = self.stdout.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let stderr = self.stderr.as_ref().map(|pipe| PollFd::new(pipe, PollFlags::IN));
        let mut open: Vec<PollFd> = stdout.into_iter().chain(stderr).collect();
        match poll(&mut open, Some(&Timespec::try_from(wait).map_err(io::Error::other)?)) {
            Ok(_) | Err(Errno::INTR) => {}
            Err(cause) => return Err(cause.into()),
        }
        let woke = |pipe: Option<&PollFd>| pipe.is_some_and(|pipe| !pipe.revents().is_empty());
        Ok((self.stdout.is_some() && woke(open.first()), self.stderr.is_some() && woke(open.last())))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn read_some(pipe: &mut Option<impl Read>, into: &mut Vec<u8>) {
    let mut chunk = [0; 16 << 10];
    match pipe.as_mut().map(|pipe| pipe.read(&mut chunk)) {
        Some(Ok(count @ 1..)) => into.extend_from_slice(&chunk[..count]),
        Some(Err(cause)) if cause.kind() == ErrorKind::Interrupted => {}
        _ => *pipe = None,
    }
}
