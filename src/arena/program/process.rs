//! Child processes that cannot hang, flood or outlive us.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, channel, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use super::group::{Group, Input};
use super::transcript::{Transcript, Voice};
use crate::arena::turn::NoMove;
use crate::error::Error;
use crate::stop::Stop;

/// The most that a program may print between two commands.
const MAX_OUTPUT: usize = 1 << 20;
/// A longer line of stderr is taken as several.
const STDERR_LINE: u64 = 400;
/// How many lines of one process's stderr are logged.
const STDERR_LOGGED: usize = 20_000;
/// The longest wait between two looks at the stop flag.
const STOP_POLL: Duration = Duration::from_millis(50);

/// A running program, read a line at a time against deadlines. Each pipe is `None` once closed.
pub struct Process {
    group: Group,
    stdin: Option<Input>,
    stdout: Option<Receiver<Vec<u8>>>,
    /// The last line of stderr, which comes once that is closed.
    last_words: Receiver<String>,
    output: Vec<u8>,
    /// How much of `output` was handed out as lines.
    consumed: usize,
    /// Whether a CR with no LF after it ends a line.
    pub takes_lone_cr: bool,
    voice: Voice,
    stop: Stop,
}

impl Process {
    /// Runs `command`, which `transcript` knows as `name`.
    pub fn launch(
        mut command: Command,
        name: &str,
        transcript: Option<Arc<Transcript>>,
        stop: &Stop,
    ) -> io::Result<Process> {
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let (group, stdin, stdout, stderr) = Group::spawn(command)?;
        let (stdout, stderr) = stdout.zip(stderr).expect("both were piped");
        let voice = Voice(transcript, format!("{name} [{}]", group.id()));
        let ((chunks, received), (words, last_words), own) = (sync_channel(4), channel(), voice.clone());
        thread::Builder::new().spawn(move || pass_on(stdout, &chunks))?;
        thread::Builder::new().spawn(move || words.send(last_line(stderr, &own)))?;
        let (stdin, stdout, stop) = (Some(stdin), Some(received), stop.clone());
        Ok(Process {
            group,
            stdin,
            stdout,
            last_words,
            output: Vec::new(),
            consumed: 0,
            takes_lone_cr: true,
            voice,
            stop,
        })
    }

    /// All that a game sends fits in a pipe, so this cannot block. A program that has gone shows by its output.
    pub fn send(&mut self, text: &str) {
        self.output.drain(..std::mem::take(&mut self.consumed));
        self.voice.log('<', text);
        let _ = self.stdin.as_mut().map(|stdin| stdin.write_all(text.as_bytes()));
    }

    pub fn close_input(&mut self) {
        self.stdin = None;
    }

    pub fn set_suspended(&self, suspended: bool) -> Result<(), Error> {
        self.group.set_suspended(suspended).map_err(Error::failure)
    }

    /// Whether the program and its descendants hold over so many bytes that nothing else shares.
    pub fn holds_over(&self, bytes: u64) -> bool {
        super::memory::is_over(self.group.id(), bytes)
    }

    /// Waits until the program reads or prints something: all that tells, without a handshake, that it is up.
    pub fn await_life(&mut self, deadline: Instant) -> Result<(), NoMove> {
        while self.output.is_empty() && self.group.has_unread_input() {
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
            let ends_line = |&byte: &u8| byte == b'\n' || (byte == b'\r' && self.takes_lone_cr);
            let length = match waiting.iter().position(ends_line) {
                Some(end) => end + 1,
                None if self.stdout.is_some() => {
                    let has_cr = waiting.ends_with(b"\r");
                    match self.receive(deadline, STOP_POLL) {
                        Err(fault) if has_cr && fault == NoMove::out_of_time() => {
                            return Err(NoMove::too_lax("ended a line with a lone CR"));
                        }
                        received => received?,
                    }
                    continue;
                }
                None if waiting.is_empty() => return Err(self.crash()),
                None => waiting.len(),
            };
            let line = String::from_utf8_lossy(waiting[..length].trim_ascii()).into_owned();
            self.consumed += length;
            if !line.is_empty() {
                self.voice.log('>', &line);
                return Ok(line);
            }
        }
    }

    /// All that the program prints before it exits, which it must do with success.
    pub fn finish(&mut self, deadline: Instant) -> Result<String, NoMove> {
        let status = self.await_exit(deadline);
        let rest = String::from_utf8_lossy(&self.output[self.consumed..]).into_owned();
        self.voice.log('>', &rest);
        if !status?.success() {
            return Err(self.crash());
        }
        // The log should have the end of stderr before the command ends.
        let _ = self.voice.0.as_ref().map(|_| self.last_words.recv_timeout(STOP_POLL));
        Ok(rest)
    }

    fn await_exit(&mut self, deadline: Instant) -> Result<ExitStatus, NoMove> {
        while self.stdout.is_some() {
            self.receive(deadline, STOP_POLL)?;
        }
        loop {
            match self.group.try_wait().map_err(Error::failure)? {
                Some(status) => return Ok(status),
                None => self.receive(deadline, Duration::from_micros(100))?,
            }
        }
    }

    /// Says how a program ended whose output has, with its last words on stderr.
    fn crash(&mut self) -> NoMove {
        let patience = Duration::from_millis(500);
        let Ok(status) = self.await_exit(Instant::now() + patience) else {
            return NoMove::Forfeit("closed its output".into());
        };
        NoMove::Forfeit(match self.last_words.recv_timeout(patience) {
            Ok(words) if !words.is_empty() => format!("exited ({status}) after saying {words:?}"),
            _ => format!("exited ({status})"),
        })
    }

    /// Takes in what the program has printed, waiting at most `longest` for it.
    fn receive(&mut self, deadline: Instant, longest: Duration) -> Result<(), NoMove> {
        self.stop.check()?;
        let left = deadline.saturating_duration_since(Instant::now());
        match self.stdout.as_ref().map(|chunks| chunks.recv_timeout(left.min(longest))) {
            Some(Ok(chunk)) => self.output.extend(chunk),
            Some(Err(RecvTimeoutError::Disconnected)) => self.stdout = None,
            _ if left.is_zero() => return Err(NoMove::out_of_time()),
            Some(Err(RecvTimeoutError::Timeout)) => {}
            None => thread::sleep(longest),
        }
        if self.output.len() > MAX_OUTPUT {
            Err(NoMove::Forfeit("flooded its output".into()))
        } else {
            Ok(())
        }
    }
}

fn pass_on(pipe: impl Read, chunks: &SyncSender<Vec<u8>>) {
    let mut pipe = BufReader::new(pipe);
    while let Ok(chunk @ [_, ..]) = pipe.fill_buf() {
        let length = chunk.len();
        if chunks.send(chunk.to_vec()).is_err() {
            break;
        }
        pipe.consume(length);
    }
}

/// Logs a pipe to its end, and gives its last line that is not blank.
fn last_line(pipe: impl Read, voice: &Voice) -> String {
    let (mut pipe, mut line, mut last) = (BufReader::new(pipe), Vec::new(), String::new());
    for number in 0.. {
        line.clear();
        if !matches!(pipe.by_ref().take(STDERR_LINE).read_until(b'\n', &mut line), Ok(1..)) {
            break;
        }
        if !line.trim_ascii().is_empty() {
            last = String::from_utf8_lossy(line.trim_ascii()).into_owned();
            if number < STDERR_LOGGED {
                voice.log('!', &last);
            }
        }
    }
    last
}
