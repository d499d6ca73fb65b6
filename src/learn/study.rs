//! Learning from lost games: the positions in them where some weights go wrong.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;

use super::openings::ListedOpenings;
use crate::data::records::{self, Intake};
use crate::error::{Error, Result, warn};
use crate::game::{Board, Cell, Outcome, Rules, Side};
use crate::model::Weights;
use crate::search::{Limits, Searcher};
use crate::stop::Stop;

/// The searches whose moves are examined.
const SHALLOW: [u64; 3] = [1000, 3000, 10_000];
/// The search that judges them.
const DEEP: u64 = 50_000;
/// A move is wrong if it gives away this much of the chance to win.
const WRONG: f64 = 0.12;
/// The most mistakes that are taken from one game.
const MOST_IN_GAME: usize = 2;
/// A game takes a second or two to study.
const MAX_GAMES: usize = 2000;

/// The games at `path`, each as far as the loser's last move. One that nobody lost is listed for both sides.
pub fn read_games(path: &Path, rules: Rules, skip_bad: bool) -> Result<ListedOpenings> {
    let (mut boards, mut intake) = (Vec::new(), Intake::new(skip_bad));
    for file in records::files_at(path)? {
        intake.read(&file, rules.size(), |record| {
            if let Some(own) = record.rules()?.filter(|own| own.row() != rules.row()) {
                return Err(record.fault(format!("a game of {own}, but the run is of {rules}")));
            }
            let record = record.in_turn_under(rules)?.replayed(rules)?;
            let mut board = record.board(rules, usize::MAX)?;
            if board.outcome().is_some() {
                board.undo();
            }
            for _ in Side::BOTH {
                if board.moves().is_empty() || boards.len() > MAX_GAMES {
                    break;
                }
                if record.result != Some(Outcome::Win(!board.to_move())) {
                    boards.push(board.clone());
                }
                board.undo();
            }
            Ok(())
        })?;
        if boards.len() > MAX_GAMES {
            return Err(Error::in_file(
                path,
                format!("too many games to study: the limit is {MAX_GAMES} losses"),
            ));
        }
    }
    if boards.is_empty() {
        return Err(Error::in_file(path, format!("holds no game to study; {}", intake.summary())));
    }
    if intake.refused > 0 {
        warn(path, intake.summary());
    }
    Ok(ListedOpenings::of(rules, boards))
}

/// The worst mistakes that `weights` make in the losers' positions of `games`, each as the position with the
/// wrong move played. `progress` is called after each game.
pub fn mistakes(
    games: &ListedOpenings,
    rules: Rules,
    weights: &Arc<Weights>,
    stop: &Stop,
    progress: &(dyn Fn() + Sync),
) -> Result<ListedOpenings> {
    let of_game = |index| in_game(games.board(index), weights, stop).inspect(|_| progress());
    let found: Vec<Vec<Board>> = (0..games.count()).into_par_iter().map(of_game).collect::<Result<_>>()?;
    Ok(ListedOpenings::of(rules, found.concat()))
}

/// In how many of `mistakes` no shallow search by `weights` plays the wrong move.
pub fn mended(mistakes: &ListedOpenings, weights: &Arc<Weights>) -> usize {
    let is_mended = |&index: &usize| {
        let mut board = mistakes.board(index);
        let wrong = mistakes.moves(index)[board.moves().len() - 1];
        board.undo();
        !shallow_moves(&board, weights).contains(&wrong)
    };
    (0..mistakes.count()).into_par_iter().filter(is_mended).count()
}

/// It goes back from the end with one table, so that the deep search knows where the game led.
fn in_game(mut board: Board, weights: &Arc<Weights>, stop: &Stop) -> Result<Vec<Board>> {
    let mut judge = Searcher::new(board.rules(), Arc::clone(weights), Searcher::table_bytes_for(4 * DEEP));
    let (limits, mut found) = (Limits { stop: Some(stop.clone()), ..Limits::nodes(DEEP) }, Vec::new());
    while let Some(&played) = board.moves().last() {
        let after_played = judge.search(&board, &limits).score;
        board.undo();
        let best = judge.search(&board, &limits);
        stop.check()?;
        let tried = if best.score.is_loss() { Vec::new() } else { shallow_moves(&board, weights) };
        for cell in tried.into_iter().filter(|&cell| cell != best.best) {
            let mut after = board.clone();
            after.play(cell).expect("the engine's moves are legal");
            if after.outcome().is_none() {
                let reply = if cell == played { after_played } else { judge.search(&after, &limits).score };
                let cost = best.score.probability() + reply.probability() - 1.0;
                found.extend((cost >= WRONG).then_some((cell == played, cost, after)));
            }
        }
        if board.moves().is_empty() {
            break;
        }
        board.undo();
    }
    // Those that were really played come first.
    found.sort_by(|a, b| b.0.cmp(&a.0).then(b.1.total_cmp(&a.1)));
    stop.check().map(|()| found.into_iter().take(MOST_IN_GAME).map(|(.., after)| after).collect())
}

fn shallow_moves(board: &Board, weights: &Arc<Weights>) -> Vec<Cell> {
    let mut engine = Searcher::new(board.rules(), Arc::clone(weights), Searcher::table_bytes_for(SHALLOW[2]));
    let mut cells = Vec::from(SHALLOW.map(|nodes| {
        engine.new_game();
        engine.search(board, &Limits::nodes(nodes)).best
    }));
    cells.sort_unstable();
    cells.dedup();
    cells
}
