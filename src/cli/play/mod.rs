//! `rowsmith play`: a person against any player.

mod game;
mod saves;
mod screen;
mod terminal;
mod typed;
mod variety;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use super::adviser::{Adviser, Effort};
use super::diagram;
use super::output::say;
use super::position::Selection;
use crate::arena::{CONTEST_MOVE_TIME, PlayerSpec};
use crate::error::{Error, Result};
use crate::game::notation;
use crate::player::embedded_weights;
use crate::stop::Stop;
use game::Game;
use saves::Saves;
use variety::Variety;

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
    /// Start from these moves, a saved game or a diagram; you take the side to move
    #[arg(long, value_name = "POSITION", allow_hyphen_values = true)]
    from: Option<String>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    effort: Effort,
    /// Decides how the opponent varies its first moves [default: another each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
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
    let saved = game.saves.is_automatic().then(|| game.save(None)).transpose();
    if on_screen {
        let picture = || diagram::plain(&game.board, game.board.moves().last().copied());
        say(game.review.as_ref().map_or_else(picture, ToString::to_string))?;
        // Stones that were not played in turn make no list of moves.
        if game.start.record.clone().in_turn().is_ok() {
            say(format!("Moves: {}", notation::pos(game.board.moves())))?;
        }
        (game.is_over() && game.review.is_none()).then(|| say(game.status())).transpose()?;
    }
    saved?.map_or(Ok(()), |()| say(&game.message))?;
    played
}

fn set_up(args: &Args, stop: &Stop) -> Result<Game> {
    let start = args.selection.read(args.from.as_deref(), PlayerSpec::default_rules([&args.player])?)?;
    let inputs = args.from.iter().map(PathBuf::from).chain(args.player.inputs()).collect();
    let saves = Saves::new(args.save.clone(), args.force, inputs, &start.record)?;
    let (board, control) = (start.board.clone(), args.effort.or(CONTEST_MOVE_TIME));
    let rules = board.rules();
    let variety = match (&args.player, args.seed) {
        (PlayerSpec::Program(_), None) => None,
        (PlayerSpec::Program(_), _) => return Err(Error::input("--seed does not reach a program")),
        (weights, seed) => {
            let by_clock = || UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros().into();
            Some(Variety::new(Adviser::new(weights, rules, control, stop)?, seed.unwrap_or_else(by_clock)))
        }
    };
    let opponent = args.player.load(rules, control, stop)?.for_contest();
    if !opponent.takes_openings() && !board.moves().is_empty() {
        return Err(Error::input("the connect5 protocol cannot set up a position, so --from does not apply"));
    }
    // Where there are no stock weights, the opponent's give the hints.
    let helper = if embedded_weights(rules).is_ok() || variety.is_none() {
        &PlayerSpec::Embedded
    } else {
        &args.player
    };
    Ok(Game {
        opening: start.record.given(),
        person: if args.second { !board.to_move() } else { board.to_move() },
        start,
        board,
        seat: opponent.seat(rules, stop),
        opponent,
        variety,
        adviser: Adviser::new(helper, rules, control, stop)?,
        hint: None,
        review: None,
        message: String::new(),
        forfeit: None,
        saves,
    })
}
