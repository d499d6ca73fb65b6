//! Playing in a terminal, with keys and the mouse.

use std::io::{self, BufWriter};
use std::thread;
use std::time::Duration;

use crossterm::event::{
    self, DisableMouseCapture, EnableMouseCapture, Event, KeyCode, KeyEvent, KeyModifiers, MouseButton,
    MouseEvent, MouseEventKind,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};

use super::game::Game;
use super::screen;
use crate::error::{Error, Result};
use crate::game::{Cell, Rules};
use crate::stop::Stop;

/// How often a wait for a key looks at other things.
const TICK: Duration = Duration::from_millis(25);

/// What a key or a click asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Point(Cell),
    Play(Cell),
    Undo,
    Hint,
    Save,
    Redraw,
    Quit,
}

/// The terminal in raw mode. Dropping it, even in a panic, gives the user their shell back.
struct RawScreen;

impl RawScreen {
    fn enter() -> io::Result<RawScreen> {
        terminal::enable_raw_mode()?;
        let screen = RawScreen;
        execute!(io::stdout(), EnterAlternateScreen, EnableMouseCapture, cursor::Hide)?;
        Ok(screen)
    }
}

impl Drop for RawScreen {
    fn drop(&mut self) {
        let _ = execute!(io::stdout(), cursor::Show, DisableMouseCapture, LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

/// Plays until the person quits, which raises `stop`.
pub fn run(game: &mut Game, stop: &Stop) -> Result<()> {
    let _screen = RawScreen::enter().map_err(broken)?;
    let rules = game.board.rules();
    let mut cursor = rules.centre();
    while !stop.is_requested() {
        let size = terminal::size().map_err(broken)?;
        screen::draw(&mut BufWriter::with_capacity(1 << 16, io::stdout()), game, cursor, size)
            .map_err(broken)?;
        if game.awaits_opponent() {
            while_listening(rules, stop, || game.answer())?;
            continue;
        }
        match next_action(rules, cursor, || stop.is_requested())? {
            Some(Action::Point(cell)) => cursor = cell,
            Some(Action::Play(cell)) => {
                cursor = cell;
                game.play(cell);
            }
            Some(Action::Undo) => game.undo(),
            Some(Action::Hint) => while_listening(rules, stop, || game.give_hint())?,
            Some(Action::Save) => game.try_to_save(None),
            Some(Action::Quit) => stop.request(),
            Some(Action::Redraw) | None => {}
        }
    }
    Ok(())
}

/// Thinks on another thread, so that the person can quit meanwhile. Other keys are dropped: a
/// second click must not become a move on a board that they have not seen.
fn while_listening(rules: Rules, stop: &Stop, think: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    thread::scope(|scope| {
        let thinker = scope.spawn(think);
        while let Some(action) = next_action(rules, rules.centre(), || thinker.is_finished())? {
            if action == Action::Quit {
                stop.request();
            }
        }
        match thinker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)) {
            Err(Error::Interrupted) => Ok(()),
            thought => thought,
        }
    })
}

/// Waits for an action, or until `done`.
fn next_action(rules: Rules, cursor: Cell, done: impl Fn() -> bool) -> Result<Option<Action>> {
    while !done() {
        if event::poll(TICK).map_err(broken)?
            && let Some(action) = action(event::read().map_err(broken)?, rules, cursor)
        {
            return Ok(Some(action));
        }
    }
    Ok(None)
}

fn action(event: Event, rules: Rules, cursor: Cell) -> Option<Action> {
    let step = |dx, dy| rules.cell(cursor.x() as i64 + dx, cursor.y() as i64 + dy).map(Action::Point);
    match event {
        Event::Key(KeyEvent { code, modifiers: KeyModifiers::CONTROL, .. }) => {
            Some(if matches!(code, KeyCode::Char('c' | 'd')) { Action::Quit } else { Action::Redraw })
        }
        Event::Key(key) => match key.code {
            KeyCode::Left => step(-1, 0),
            KeyCode::Right => step(1, 0),
            KeyCode::Up => step(0, -1),
            KeyCode::Down => step(0, 1),
            KeyCode::Enter | KeyCode::Char(' ') => Some(Action::Play(cursor)),
            KeyCode::Char('u' | 'U') => Some(Action::Undo),
            KeyCode::Char('h' | 'H') => Some(Action::Hint),
            KeyCode::Char('s' | 'S') => Some(Action::Save),
            KeyCode::Char('q' | 'Q') => Some(Action::Quit),
            _ => None,
        },
        Event::Mouse(MouseEvent { kind, column, row, .. }) => {
            let cell = screen::cell_at(rules, column, row)?;
            match kind {
                MouseEventKind::Down(MouseButton::Left) => Some(Action::Play(cell)),
                MouseEventKind::Moved if cell != cursor => Some(Action::Point(cell)),
                _ => None,
            }
        }
        Event::Resize(..) => Some(Action::Redraw),
        _ => None,
    }
}

fn broken(cause: io::Error) -> Error {
    Error::failure(format!("the terminal failed: {cause}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clicks_and_arrows_stay_on_the_board() {
        let (rules, corner) = (Rules::CONNECT5, Cell::new(0, 0));
        let click = |column, row| {
            let kind = MouseEventKind::Down(MouseButton::Left);
            action(
                Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }),
                rules,
                corner,
            )
        };
        assert_eq!(click(4, 1), Some(Action::Play(corner)));
        assert_eq!(click(42, 20), Some(Action::Play(Cell::new(19, 19))));
        assert_eq!([click(2, 1), click(4, 0), click(43, 20), click(42, 21)], [None; 4]);
        let press = |code: KeyCode| action(Event::Key(code.into()), rules, corner);
        assert_eq!(
            [press(KeyCode::Left), press(KeyCode::Down)],
            [None, Some(Action::Point(Cell::new(0, 1)))]
        );
    }
}
