//! One program through one game after another. Every game gets a new process.

use std::time::{Duration, Instant};

use super::command::Program;
use super::process::Process;
use super::protocol::{self, Protocol, starts_with_any};
use super::remarks::read_figures;
use crate::arena::game_clock::GameClock;
use crate::arena::setup::Setup;
use crate::arena::turn::{NoMove, Turn};
use crate::error::{Error, Result, warn};
use crate::game::{Board, Cell, Rules};
use crate::stop::Stop;

/// How long a program gets to exit by itself after a game.
const TIME_TO_EXIT: Duration = Duration::from_millis(200);
/// As long as c-gomoku-cli waits for the answer to `ABOUT`.
const TIME_FOR_ABOUT: Duration = Duration::from_secs(3);
/// Starts a Gomocup move that the program plays only once it is told to.
const SUGGEST: &str = "SUGGEST ";
/// Start a line that answers nothing. UNKNOWN is how some engines meet an INFO key that they lack.
const REMARKS: [&str; 3] = ["MESSAGE", "DEBUG", "UNKNOWN"];

pub struct Session {
    program: Program,
    setup: Setup,
    stop: Stop,
    /// The process, between two of its moves.
    waiting: Option<Waiting>,
}

struct Waiting {
    process: Process,
    /// The moves that it knows of.
    seen: Vec<Cell>,
    since: Instant,
}

impl Session {
    pub fn new(program: Program, setup: Setup, stop: &Stop) -> Session {
        Session { program, setup, stop: stop.clone(), waiting: None }
    }

    /// Checks that the protocol can play `rules` and that the program starts. Gives its `ABOUT`, if any.
    pub fn check(self, rules: Rules) -> Result<Option<String>> {
        let name = self.program.to_string();
        if let Err(games) = self.program.protocol.check_plays(rules) {
            return Err(Error::input(format!("{name} cannot play {rules}: its protocol is for {games}")));
        }
        let process = self.launch(&Board::new(rules)).map_err(|fault| match fault {
            NoMove::Forfeit(cause) => Error::failure(format!("{name} {cause}")),
            NoMove::Abort(error) => error,
        })?;
        let about = (self.program.protocol == Protocol::Gomocup).then(|| ask_about(process)).flatten();
        self.stop.check().map(|()| about)
    }

    /// The program's move. It is launched when first needed, so that it starts on nobody's clock.
    pub(in crate::arena) fn choose(&mut self, board: &Board, clock: GameClock) -> Result<Turn, NoMove> {
        let protocol = self.program.protocol;
        let (last, asked) = (board.moves().split_last(), Instant::now());
        let waiting = self.waiting.take().filter(|waiting| last.is_some_and(|last| waiting.seen == last.1));
        let (mut process, news) = match waiting {
            Some(waiting) => (self.wake(waiting)?, board.moves().last().copied()),
            None if protocol == Protocol::Connect5 && board.moves().len() > 1 => {
                return Err(NoMove::Forfeit("cannot be given a position in the connect5 protocol".into()));
            }
            None => (self.launch(board)?, None),
        };

        let (start, mut turn) = (Instant::now(), Turn::default());
        let by_move = self.move_time().map(|time| time + self.setup.timeouts.grace);
        let allowed = by_move.into_iter().chain(clock.until_flag()).min().unwrap_or_default();
        let deadline = start + allowed;
        turn.cell = match protocol {
            Protocol::Gomocup => {
                process.send(&protocol::gomocup_request(board, news, clock.left()));
                gomocup_move(&mut process, board, deadline, self.setup.is_strict, &mut turn)?
            }
            Protocol::Connect5 => connect5_move(&mut process, board, deadline)?,
            Protocol::Toto => toto_move(&mut process, board, deadline)?,
        };
        turn.time = start.elapsed();
        if self.setup.is_strict && news.is_none() && asked.elapsed() > allowed {
            self.warn_of_slow_start(start - asked);
        }
        if protocol != Protocol::Toto {
            self.put_to_rest(process, [board.moves(), &[turn.cell]].concat())?;
        }
        Ok(turn)
    }

    /// A slow start is no fault in a quick match, but its author must know of it.
    fn warn_of_slow_start(&self, startup: Duration) {
        self.setup.slow_start.get_or_init(|| {
            let flaw = format!(
                "took {} ms to start. Gomocup's referee adds that to the first move, so at this limit it \
                 would lose on time there",
                startup.as_millis()
            );
            warn(self.name().as_ref(), flaw);
        });
    }

    fn name(&self) -> String {
        self.setup.name.clone().unwrap_or_else(|| self.program.to_string())
    }

    /// Lets the program exit, then kills whatever is left of it and its children.
    pub fn end_game(&mut self) {
        // The game is decided, so how the program leaves changes nothing.
        if let Some(Ok(mut process)) = self.waiting.take().map(|waiting| self.wake(waiting)) {
            if self.program.protocol == Protocol::Gomocup {
                process.send("END\r\n");
            }
            process.close_input();
            let _ = process.finish(Instant::now() + TIME_TO_EXIT);
        }
    }

    /// A new process that is ready to move on `board`.
    fn launch(&self, board: &Board) -> Result<Process, NoMove> {
        let Setup { timeouts, folder, transcript, .. } = &self.setup;
        let launched = (self.program.command(folder.as_deref()))
            .and_then(|command| Process::launch(command, &self.name(), transcript.clone(), &self.stop));
        let mut process = launched.map_err(|cause| NoMove::Forfeit(format!("did not start: {cause}")))?;
        process.takes_lone_cr = !self.setup.is_strict;
        let deadline = Instant::now() + timeouts.startup;
        match self.greet(&mut process, board, deadline) {
            Err(fault) if fault == NoMove::out_of_time() => {
                let limit = timeouts.startup.as_millis();
                Err(NoMove::Forfeit(format!("did not start within {limit} ms (see --startup-ms)")))
            }
            Err(NoMove::Forfeit(cause)) => Err(NoMove::Forfeit(format!("did not start: it {cause}"))),
            greeted => greeted.map(|()| process),
        }
    }

    fn greet(&self, process: &mut Process, board: &Board, deadline: Instant) -> Result<(), NoMove> {
        process.send(&self.program.protocol.greeting(board));
        if self.program.protocol != Protocol::Gomocup {
            return process.await_life(deadline);
        }
        // `RECTSTART` is optional, and many engines print a banner first.
        let refusals: &[&str] =
            if board.rules().size().is_square() { &["ERROR"] } else { &["ERROR", "UNKNOWN"] };
        loop {
            match process.line(deadline)? {
                line if line.eq_ignore_ascii_case("OK") => break,
                line if starts_with_any(&line, refusals) => {
                    return Err(protocol::bad_answer(&line, "is not OK"));
                }
                _ => {}
            }
        }
        process.send(&protocol::gomocup_settings(board, self.move_time(), &self.setup));
        Ok(())
    }

    fn put_to_rest(&mut self, process: Process, seen: Vec<Cell>) -> Result<(), NoMove> {
        let (since, most) = (Instant::now(), self.setup.max_memory());
        if self.setup.suspends {
            process.set_suspended(true)?;
        }
        if self.program.protocol == Protocol::Gomocup && most > 0 && process.holds_over(most) {
            return Err(NoMove::Forfeit(format!("used over {} MB (see --memory-mb)", most >> 20)));
        }
        self.waiting = Some(Waiting { process, seen, since });
        Ok(())
    }

    fn wake(&self, Waiting { process, mut since, .. }: Waiting) -> Result<Process> {
        if self.setup.suspends {
            process.set_suspended(false)?;
            // It has not run since its move.
            since = Instant::now();
        }
        if self.program.protocol == Protocol::Gomocup {
            std::thread::sleep(self.setup.timeouts.pause.saturating_sub(since.elapsed()));
        }
        Ok(process)
    }

    /// Under a node limit there is still a clock, so that a hang ends: 5 s, and 1 ms for every 100 nodes.
    fn move_time(&self) -> Option<Duration> {
        let control = self.setup.control;
        let by_nodes = Duration::from_millis(5000 + control.nodes.unwrap_or(0) / 100);
        control.turn.or(control.game.is_none().then_some(by_nodes))
    }
}

/// With its input closed, a program that has no answer exits, and nobody waits for it.
fn ask_about(mut process: Process) -> Option<String> {
    process.send("ABOUT\r\n");
    process.close_input();
    let deadline = Instant::now() + TIME_FOR_ABOUT;
    let answer = std::iter::from_fn(|| process.line(deadline).ok()).find(|line| {
        !starts_with_any(line, &REMARKS)
            && !starts_with_any(line, &["ERROR", "OK"])
            && line.contains(char::is_alphabetic)
    });
    answer.map(|line| line.chars().filter(|letter| !letter.is_control()).take(300).collect())
}

/// The answer to a request for a move. What the program says of its search on the way goes into `turn`.
fn gomocup_move(
    process: &mut Process,
    board: &Board,
    deadline: Instant,
    is_strict: bool,
    turn: &mut Turn,
) -> Result<Cell, NoMove> {
    let mut answer = |process: &mut Process| loop {
        match process.line(deadline) {
            Ok(line) if starts_with_any(&line, &REMARKS) => read_figures(&line, turn),
            other => break other,
        }
    };
    let mut line = answer(process)?;
    if starts_with_any(&line, &[SUGGEST]) {
        if is_strict {
            return Err(NoMove::too_lax("answered with SUGGEST"));
        }
        let cell = protocol::read_gomocup_move(&line[SUGGEST.len()..], board)?;
        process.send(&format!("PLAY {},{}\r\n", cell.x(), cell.y()));
        line = answer(process)?;
    }
    let cell = protocol::read_gomocup_move(&line, board)?;
    if is_strict && protocol::read_move(&line, ',', 0, board).is_err() {
        return Err(NoMove::too_lax("put a third number after its move"));
    }
    Ok(cell)
}

fn connect5_move(process: &mut Process, board: &Board, deadline: Instant) -> Result<Cell, NoMove> {
    if let Some(last) = board.moves().last() {
        process.send(&format!("{} {}\n", last.x() + 1, last.y() + 1));
    }
    protocol::read_move(&process.line(deadline)?, ' ', 1, board)
}

fn toto_move(process: &mut Process, board: &Board, deadline: Instant) -> Result<Cell, NoMove> {
    process.close_input();
    protocol::read_toto_move(&process.finish(deadline)?, board)
}
