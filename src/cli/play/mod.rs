//! `rowsmith play`: a person against any player.

mod game;
mod screen;
mod terminal;
mod typed;

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::time::UNIX_EPOCH;

use super::adviser::{Analyst, Effort};
use super::analyze::review;
use super::output::say;
use super::position;
use crate::analysis::inputs::Source;
use crate::analysis::{Level, Opponent, Session, Variety, diagram};
use crate::arena::{CONTEST_MOVE_TIME, PlayerSpec};
use crate::data::records::Saves;
use crate::error::{Error, Result};
use crate::game::notation;
use crate::player::Style;
use crate::player::embedded_weights;
use crate::stop::Stop;
use game::{Game, StandIn};

#[derive(clap::Args)]
#[command(after_help = "The opponent has 2000 ms a move by default. A low --level is easier to beat.")]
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
    position: position::Args,
    #[command(flatten)]
    effort: Effort,
    /// The opponent's strength, as on the page of `ship --web`: from 1, for a beginner, to 8
    #[arg(long, value_name = "N", conflicts_with_all = ["move_ms", "nodes"])]
    level: Option<usize>,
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
        let session = &game.session;
        let picture = || diagram::plain(&session.board, session.board.moves().last().copied());
        say(session.review.as_ref().map_or_else(picture, |review| review::Text(review).to_string()))?;
        // Stones that were not played in turn make no list of moves.
        if session.start.record.clone().in_turn().is_ok() {
            say(format!("Moves: {}", notation::pos(session.board.moves())))?;
        }
        (session.is_over() && session.review.is_none()).then(|| say(session.status())).transpose()?;
    }
    saved?.map_or(Ok(()), |()| say(&game.message))?;
    played
}

fn set_up(args: &Args, stop: &Stop) -> Result<Game> {
    let source = Source::of(args.from.as_deref().unwrap_or_default())?;
    let selection = args.position.selection(&args.player)?;
    let start = source.one(&selection, args.position.game().unwrap_or(1))?.position();
    let inputs = [source.paths(), args.player.inputs()].concat();
    let saves = Saves::new(args.save.clone(), args.force, inputs, &start.record)?;
    let (board, control) = (start.board.clone(), args.effort.or(CONTEST_MOVE_TIME));
    let rules = board.rules();
    let adviser = |spec| Analyst::load(spec, rules, control, stop).map(|analyst| analyst.adviser(stop));
    let seed = args.seed.unwrap_or_else(|| UNIX_EPOCH.elapsed().unwrap_or_default().subsec_micros().into());
    let (stand_in, terms): (Option<StandIn>, _) = match (&args.player, args.level) {
        (PlayerSpec::Program(_), None) if args.seed.is_none() => (None, control.to_string()),
        (PlayerSpec::Program(_), _) => return Err(Error::input("--seed and --level do not reach a program")),
        (weights, None) => {
            let mut variety = Variety::new(adviser(weights)?, Style::Contest, seed);
            (Some(Box::new(move |board| variety.choose(board))), format!("{control}, and seed {seed}"))
        }
        (weights, Some(level)) => {
            let mut opponent = Opponent::new(rules, weights.weights(rules)?, Level::numbered(level)?, seed);
            (
                Some(Box::new(move |board| opponent.choose(board).map(Some))),
                format!("level {level}, and seed {seed}"),
            )
        }
    };
    let opponent = args.player.load(rules, control, stop)?.for_contest();
    if !opponent.takes_openings() && !board.moves().is_empty() {
        return Err(Error::input("the connect5 protocol cannot set up a position, so --from does not apply"));
    }
    // Where there are no stock weights, the opponent's give the hints.
    let helper = if embedded_weights(rules).is_ok() || stand_in.is_none() {
        &PlayerSpec::Embedded
    } else {
        &args.player
    };
    let person = if args.second { !board.to_move() } else { board.to_move() };
    Ok(Game {
        session: Session::new(start, person, opponent.name.clone(), format!("The opponent had {terms}.")),
        seat: opponent.seat(rules, stop),
        opponent,
        stand_in,
        seed,
        adviser: adviser(helper)?,
        message: String::new(),
        saves,
    })
}
