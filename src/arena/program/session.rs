//! One program through one game after another. Every game gets a new process.

use std::time::{Duration, Instant};

use super::command::{Program, Timeouts};
use super::process::{Group, Process};
use super::protocol::{self, Protocol, starts_with_any};
use crate::arena::turn::{NoMove, Turn};
use crate::error::{Error, Result};
use crate::game::{Board, Cell, Rules};
use crate::player::TimeControl;
use crate::stop::Stop;

/// How long a program gets to exit by itself after a game.
const TIME_TO_EXIT: Duration = Duration::from_millis(200);
/// Starts a Gomocup move that the program plays only once it is told to.
const SUGGEST: &str = "SUGGEST ";

pub struct Session {
    program: Program,
    control: TimeControl,
    timeouts: Timeouts,
    stop: Stop,
    /// The process, between two of its moves.
    waiting: Option<Waiting>,
    group: Option<Group>,
}

struct Waiting {
    process: Process,
    /// The moves that it knows of.
    seen: Vec<Cell>,
    since: Instant,
}

impl Session {
    pub fn new(program: Program, control: TimeControl, timeouts: Timeouts, stop: &Stop) -> Session {
        Session { program, control, timeouts, stop: stop.clone(), waiting: None, group: None }
    }

    /// Checks that the protocol can play `rules` and that the program starts.
    pub fn check(mut self, rules: Rules) -> Result<()> {
        let name = self.program.to_string();
        if let Err(games) = self.program.protocol.check_plays(rules) {
            return Err(Error::input(format!("{name} cannot play {rules}: its protocol is for {games}")));
        }
        self.launch(&Board::new(rules)).map(drop).map_err(|fault| match fault {
            NoMove::Forfeit(cause) => Error::failure(format!("{name} {cause}")),
            NoMove::Abort(error) => error,
        })
    }

    /// The program's move. It is launched when first needed, so that it starts on nobody's clock.
    pub fn choose(&mut self, board: &Board) -> Result<Turn, NoMove> {
        let protocol = self.program.protocol;
        let last = board.moves().split_last();
        let (mut process, news) = match (self.waiting.take(), last) {
            (Some(waiting), Some((&last, earlier))) if waiting.seen == earlier => {
                (self.wake(waiting), Some(last))
            }
            _ if protocol == Protocol::Connect5 && board.moves().len() > 1 => {
                return Err(NoMove::Forfeit("cannot be given a position in the connect5 protocol".into()));
            }
            _ => (self.launch(board)?, None),
        };

        let start = Instant::now();
        let deadline = start + self.move_time() + self.timeouts.grace;
        let cell = match protocol {
            Protocol::Gomocup => gomocup_move(&mut process, board, news, deadline)?,
            Protocol::Connect5 => connect5_move(&mut process, board, deadline)?,
            Protocol::Toto => toto_move(&mut process, board, deadline)?,
        };
        let time = start.elapsed();
        if protocol != Protocol::Toto {
            self.waiting =
                Some(Waiting { process, seen: [board.moves(), &[cell]].concat(), since: Instant::now() });
        }
        Ok(Turn { cell, time, nodes: None })
    }

    /// Lets the program exit, then kills whatever is left of it and its children.
    pub fn end_game(&mut self) {
        if let Some(waiting) = self.waiting.take() {
            let mut process = self.wake(waiting);
            // The game is decided, so how the program leaves changes nothing.
            if self.program.protocol == Protocol::Gomocup {
                let _ = process.send("END\n");
            }
            process.close_input();
            let _ = process.finish(Instant::now() + TIME_TO_EXIT);
        }
        self.group = None;
    }

    /// A new process that is ready to move on `board`.
    fn launch(&mut self, board: &Board) -> Result<Process, NoMove> {
        let group = self.group.take().map_or_else(Group::new, Ok)?;
        let launched = self.group.insert(group).launch(&self.program.words, &self.stop);
        let mut process = launched.map_err(|cause| NoMove::Forfeit(format!("did not start: {cause}")))?;
        let deadline = Instant::now() + self.timeouts.startup;
        match self.greet(&mut process, board, deadline) {
            Err(NoMove::Forfeit(_)) if Instant::now() >= deadline => {
                let limit = self.timeouts.startup.as_millis();
                Err(NoMove::Forfeit(format!("did not start within {limit} ms (see --startup-ms)")))
            }
            Err(NoMove::Forfeit(cause)) => Err(NoMove::Forfeit(format!("did not start: it {cause}"))),
            greeted => greeted.map(|()| process),
        }
    }

    fn greet(&self, process: &mut Process, board: &Board, deadline: Instant) -> Result<(), NoMove> {
        process.send(&self.program.protocol.greeting(board))?;
        if self.program.protocol != Protocol::Gomocup {
            return process.await_life(deadline);
        }
        // Many engines print a banner first.
        loop {
            match process.line(deadline)? {
                line if line.eq_ignore_ascii_case("OK") => break,
                line if starts_with_any(&line, &["ERROR"]) => {
                    return Err(protocol::bad_answer(&line, "is not OK"));
                }
                _ => {}
            }
        }
        process.send(&protocol::gomocup_settings(board.rules(), self.move_time(), self.control.nodes))
    }

    fn wake(&self, waiting: Waiting) -> Process {
        if self.program.protocol == Protocol::Gomocup {
            std::thread::sleep(self.timeouts.pause.saturating_sub(waiting.since.elapsed()));
        }
        waiting.process
    }

    /// Under a node limit there is still a clock, so that a hang ends: 5 s, and 1 ms for every 100 nodes.
    fn move_time(&self) -> Duration {
        self.control.turn.unwrap_or(Duration::from_millis(5000 + self.control.nodes.unwrap_or(0) / 100))
    }
}

fn gomocup_move(
    process: &mut Process,
    board: &Board,
    news: Option<Cell>,
    deadline: Instant,
) -> Result<Cell, NoMove> {
    process.send(&protocol::gomocup_request(board, news))?;
    let mut answer = gomocup_answer(process, deadline)?;
    if starts_with_any(&answer, &[SUGGEST]) {
        let cell = protocol::read_move(&answer[SUGGEST.len()..], ',', 0, board)?;
        process.send(&format!("PLAY {},{}\n", cell.x(), cell.y()))?;
        answer = gomocup_answer(process, deadline)?;
    }
    protocol::read_move(&answer, ',', 0, board)
}

/// The next line that is more than a remark.
fn gomocup_answer(process: &mut Process, deadline: Instant) -> Result<String, NoMove> {
    loop {
        let line = process.line(deadline)?;
        // UNKNOWN is how some engines meet an INFO key that they lack.
        if !starts_with_any(&line, &["MESSAGE", "DEBUG", "UNKNOWN"]) {
            return Ok(line);
        }
    }
}

fn connect5_move(process: &mut Process, board: &Board, deadline: Instant) -> Result<Cell, NoMove> {
    if let Some(last) = board.moves().last() {
        process.send(&format!("{} {}\n", last.x() + 1, last.y() + 1))?;
    }
    protocol::read_move(&process.line(deadline)?, ' ', 1, board)
}

fn toto_move(process: &mut Process, board: &Board, deadline: Instant) -> Result<Cell, NoMove> {
    process.close_input();
    protocol::read_toto_move(&process.finish(deadline)?, board)
}
