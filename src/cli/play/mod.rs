//! `rowsmith play`: a person against any player.

mod game;
mod screen;
mod terminal;
mod typed;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use super::adviser::{Adviser, Effort};
use super::diagram;
use super::output::say;
use super::position::Choice;
use crate::arena::{CONTEST_MOVE_TIME, PlayerSpec, Timeouts};
use crate::error::{Error, Result};
use crate::game::notation;
use crate::player::{TimeControl, embedded_weights};
use crate::stop::Stop;
use game::{Game, Saves};

const HINT_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
#[command(
    after_help = "The opponent has 2000 ms a move by default. A small --nodes makes it easier to beat."
)]
pub struct Args {
    /// Your opponent: a weights file, embedded, zero, gomocup:CMD, connect5:CMD or toto:CMD
    #[arg(default_value = "embedded")]
    player: PlayerSpec,
    /// Let the opponent move first
    #[arg(long)]
    second: bool,
    /// Start from these moves, or from a saved game; you take the side to move
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: Option<String>,
    #[command(flatten)]
    choice: Choice,
    #[command(flatten)]
    effort: Effort,
    /// Save the game here after every move; the name's ending chooses SGF, psq or text
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Let saving replace a file
    #[arg(long)]
    force: bool,
    /// Type your moves, even in a terminal
    #[arg(long)]
    plain: bool,
}

pub fn run(args: Args) -> Result<()> {
    let on_screen = !args.plain
        && io::stdin().is_terminal()
        && io::stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|name| name != "dumb");
    // A typed game waits on stdin, where only the default action of a signal can reach it.
    let stop = if on_screen { Stop::on_signals()? } else { Stop::default() };
    let mut game = set_up(&args, &stop)?;
    let played = if on_screen { terminal::run(&mut game, &stop) } else { typed::run(&mut game) };
    // Whatever ended the game, its moves are kept.
    let saved = game.saves.automatic.then(|| game.save(None)).transpose();
    if on_screen {
        say(diagram::plain(&game.board, game.board.moves().last().copied()))?;
        say(format!("Moves: {}", notation::pos(game.board.moves())))?;
        game.is_over().then(|| say(game.status())).transpose()?;
    }
    saved?.map_or(Ok(()), |()| say(&game.message))?;
    played
}

fn set_up(args: &Args, stop: &Stop) -> Result<Game> {
    let inputs = args.from.iter().map(PathBuf::from).chain(args.player.inputs()).collect();
    let saves = Saves::new(args.save.clone(), args.force, inputs)?;
    let board = args.choice.read(args.from.as_deref(), PlayerSpec::default_rules([&args.player])?)?.board;
    let rules = board.rules();
    let person = if args.second { !board.to_move() } else { board.to_move() };
    let opponent =
        args.player.load(rules, args.effort.or(CONTEST_MOVE_TIME), Timeouts::default(), stop)?.for_contest();
    if !opponent.takes_openings() && !board.moves().is_empty() {
        return Err(Error::input("the connect5 protocol cannot set up a position, so --from does not apply"));
    }
    let adviser = Adviser::new(rules, embedded_weights(rules), TimeControl::per_move(HINT_TIME), stop);
    let seat = opponent.seat(rules, stop);
    Ok(Game {
        board,
        person,
        opponent,
        seat,
        adviser,
        hint: None,
        message: String::new(),
        forfeit: None,
        saves,
    })
}
