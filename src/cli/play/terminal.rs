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
use super::screen::{self, Mode};
use crate::error::{Error, Result};
use crate::game::{Cell, Rules};
use crate::stop::Stop;

/// How often a wait for a key looks at other things.
const TICK: Duration = Duration::from_millis(25);

/// What a key or a click asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    /// An arrow: columns and rows.
    Step(i64, i64),
    Point(Cell),
    /// Here, or at the cursor.
    Play(Option<Cell>),
    Undo,
    Hint,
    Review,
    Rematch,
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
    let rules = game.session.board.rules();
    let (mut cursor, mut reviewed) = (rules.centre(), None);
    while !stop.is_requested() {
        let review = game.session.review.as_ref().zip(reviewed);
        draw(game, review.map_or(Mode::Play(cursor), |(review, index)| Mode::Review(review, index)))?;
        if game.session.awaits_opponent() {
            while_listening(rules, stop, || game.answer())?;
            continue;
        }
        let Some(action) = next_action(rules, || stop.is_requested())? else { continue };
        match (action, reviewed) {
            (Action::Save, _) => game.try_to_save(None),
            (Action::Quit, _) => stop.request(),
            (Action::Rematch, _) => {
                game.rematch();
                reviewed = reviewed.filter(|_| game.session.review.is_some());
            }
            (Action::Step(dx, dy), Some(index)) => reviewed = Some(step_in_review(game, index, dx, dy)),
            (Action::Review, Some(_)) => reviewed = None,
            (Action::Redraw, _) | (_, Some(_)) => {}
            (Action::Step(dx, dy), None) => {
                cursor = rules.cell(cursor.x() as i64 + dx, cursor.y() as i64 + dy).unwrap_or(cursor);
            }
            (Action::Point(cell), None) => cursor = cell,
            (Action::Play(cell), None) => {
                cursor = cell.unwrap_or(cursor);
                game.play(cursor);
            }
            (Action::Undo, None) => game.undo(),
            (Action::Hint, None) => while_listening(rules, stop, || game.give_hint())?,
            (Action::Review, None) => {
                game.message = "Reviewing...".to_owned();
                draw(game, Mode::Play(cursor))?;
                game.message.clear();
                while_listening(rules, stop, || game.make_review())?;
                let first_mistake = game.judged().iter().position(|judged| judged.mistake);
                reviewed = first_mistake.or(game.judged().len().checked_sub(1));
            }
        }
    }
    Ok(())
}

fn draw(game: &Game, mode: Mode) -> Result<()> {
    let size = terminal::size().map_err(broken)?;
    screen::draw(&mut BufWriter::with_capacity(1 << 16, io::stdout()), game, mode, size).map_err(broken)
}

/// Where an arrow leads from move `index` of a review: sideways to the next move, and up or down to the
/// next mistake.
fn step_in_review(game: &Game, index: usize, dx: i64, dy: i64) -> usize {
    let stops = |&at: &usize| dy == 0 || game.judged()[at].mistake;
    let next =
        if dx + dy < 0 { (0..index).rfind(stops) } else { (index + 1..game.judged().len()).find(stops) };
    next.unwrap_or(index)
}

/// Thinks on another thread, so that the person can quit meanwhile. Other keys are dropped: a
/// second click must not become a move on a board that they have not seen.
fn while_listening(rules: Rules, stop: &Stop, think: impl FnOnce() -> Result<()> + Send) -> Result<()> {
    thread::scope(|scope| {
        let thinker = scope.spawn(think);
        while let Some(action) = next_action(rules, || thinker.is_finished())? {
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
fn next_action(rules: Rules, done: impl Fn() -> bool) -> Result<Option<Action>> {
    while !done() {
        if event::poll(TICK).map_err(broken)?
            && let Some(action) = action(event::read().map_err(broken)?, rules)
        {
            return Ok(Some(action));
        }
    }
    Ok(None)
}

fn action(event: Event, rules: Rules) -> Option<Action> {
    let step = |dx, dy| Some(Action::Step(dx, dy));
    match event {
        Event::Key(KeyEvent { code, modifiers: KeyModifiers::CONTROL, .. }) => {
            Some(if matches!(code, KeyCode::Char('c' | 'd')) { Action::Quit } else { Action::Redraw })
        }
        Event::Key(key) => match key.code {
            KeyCode::Left => step(-1, 0),
            KeyCode::Right => step(1, 0),
            KeyCode::Up => step(0, -1),
            KeyCode::Down => step(0, 1),
            KeyCode::Enter | KeyCode::Char(' ') => Some(Action::Play(None)),
            KeyCode::Char('u' | 'U') => Some(Action::Undo),
            KeyCode::Char('h' | 'H') => Some(Action::Hint),
            KeyCode::Char('r' | 'R') => Some(Action::Review),
            KeyCode::Char('n' | 'N') => Some(Action::Rematch),
            KeyCode::Char('s' | 'S') => Some(Action::Save),
            KeyCode::Char('q' | 'Q') => Some(Action::Quit),
            _ => None,
        },
        Event::Mouse(MouseEvent { kind, column, row, .. }) => {
            let cell = screen::cell_at(rules, column, row)?;
            match kind {
                MouseEventKind::Down(MouseButton::Left) => Some(Action::Play(Some(cell))),
                MouseEventKind::Moved => Some(Action::Point(cell)),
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
    fn clicks_stay_on_the_board() {
        let click = |column, row| {
            let kind = MouseEventKind::Down(MouseButton::Left);
            action(
                Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }),
                Rules::CONNECT5,
            )
        };
        assert_eq!(click(4, 1), Some(Action::Play(Some(Cell::new(0, 0)))));
        assert_eq!(click(42, 20), Some(Action::Play(Some(Cell::new(19, 19)))));
        assert_eq!([click(2, 1), click(4, 0), click(43, 20), click(42, 21)], [None; 4]);
    }
}
