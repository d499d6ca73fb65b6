//! The engine inside the page: a request in JSON goes in, and replies come out.
//!
//! The page keeps each game as SGF, and sends it with every request. So a worker can be ended at any
//! moment, and another one loses only its tables.

mod advice;
mod catalogue;
mod games;
#[cfg(test)]
mod tests;

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

use super::ReviewView;
use crate::analysis::{Adviser, Level, Opponent, Review};
use crate::error::{Error, Result};
use crate::game::{Board, Rules};
use crate::model::Weights;
use crate::player::TimeControl;
use crate::stop::Stop;
use games::{At, OpenGame};

/// An adviser's table suits searches of this length.
const TABLE_MILLIS: u64 = 4000;

/// `Calls` in `web/src/types.d.ts` says what each means.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "lowercase", rename_all_fields = "camelCase")]
enum Request {
    Catalogue {
        slots: Vec<String>,
    },
    Weights,
    Open {
        name: Option<String>,
        usual: Rules,
        number: usize,
    },
    Play {
        #[serde(flatten)]
        at: At,
        cell: String,
        #[serde(default)]
        refuses_foul: bool,
        players: Option<[String; 2]>,
    },
    Cut(At),
    Edit {
        #[serde(flatten)]
        at: At,
        cell: Option<String>,
        side: Option<usize>,
        to_move: usize,
    },
    Choose {
        sgf: String,
        level: usize,
        nodes: Option<u64>,
        seed: u64,
    },
    Advise {
        #[serde(flatten)]
        at: At,
        #[serde(flatten)]
        effort: Effort,
        count: usize,
    },
    Inspect(At),
    Review {
        sgf: String,
        #[serde(flatten)]
        effort: Effort,
    },
}

#[derive(Clone, Copy, Deserialize)]
struct Effort {
    millis: u64,
    /// In place of the time.
    nodes: Option<u64>,
}

/// Serves one page, or one of its workers.
#[derive(Default)]
pub struct Server {
    weights: Option<Arc<Weights>>,
    /// These two keep their tables from one request to the next.
    adviser: Option<Adviser>,
    opponent: Option<Opponent>,
}

impl Server {
    /// A server that reads the time from `millis`.
    #[cfg(target_arch = "wasm32")]
    pub fn with_clock(millis: fn() -> f64) -> Server {
        crate::clock::Instant::read_from(millis);
        Server::default()
    }

    /// Serves a `request`, with which the `bytes` of a file may come. `tell` is given any progress, and
    /// last the answer or an error.
    pub fn serve(&mut self, request: &[u8], bytes: &[u8], tell: &dyn Fn(&str)) {
        let progress = |share: f64| tell(&json!({ "progress": share }).to_string());
        let request = serde_json::from_slice(request).map_err(Error::input);
        let reply = match request.and_then(|request| self.answer(request, bytes, &progress)) {
            Ok(answer) => json!({ "answer": answer }),
            Err(error) => json!({ "error": error.to_string() }),
        };
        tell(&reply.to_string());
    }

    fn answer(&mut self, request: Request, bytes: &[u8], progress: &dyn Fn(f64)) -> Result<Value> {
        Ok(match request {
            Request::Catalogue { slots } => json!(catalogue::of(&slots)),
            Request::Weights => {
                let weights = Weights::from_bytes(bytes).map_err(Error::input)?;
                *self = Server { weights: Some(Arc::new(weights)), ..Server::default() };
                Value::Null
            }
            Request::Open { name, usual, number } => json!(games::open(name, bytes, usual, number)?),
            Request::Play { at, cell, refuses_foul, players } => {
                json!(OpenGame::new(&games::play(at.position()?, &cell, refuses_foul, players)?))
            }
            Request::Cut(at) => json!(OpenGame::new(&at.position()?)),
            Request::Edit { at, cell, side, to_move } => {
                json!(OpenGame::new(&games::edit(&at.position()?, cell.as_deref(), side, to_move)?))
            }
            Request::Choose { sgf, level, nodes, seed } => {
                let level = nodes.map_or_else(|| Level::numbered(level), |nodes| Ok(Level::exact(nodes)))?;
                let board = unfinished(games::whole(&sgf)?.board)?;
                json!(self.opponent(board.rules(), level, seed)?.choose(&board)?.to_string())
            }
            Request::Advise { at, effort, count } => {
                let board = unfinished(at.position()?.board)?;
                json!(advice::search(self.adviser(board.rules(), effort)?, &board, count)?)
            }
            Request::Inspect(at) => {
                let board = unfinished(at.position()?.board)?;
                json!(advice::inspect(&*self.weights(board.rules())?, &board))
            }
            Request::Review { sgf, effort } => {
                let game = games::whole(&sgf)?;
                let (last, placed) = (game.record.moves.len(), game.record.placed());
                let adviser = self.adviser(game.board.rules(), effort)?;
                let share = |number| (last + 1 - number) as f64 / (last - placed) as f64;
                json!(ReviewView::new(&Review::new(game, None, adviser, 1, |judged| progress(share(
                    judged.number
                )))?))
            }
        })
    }

    fn weights(&self, rules: Rules) -> Result<Arc<Weights>> {
        let fitting = self.weights.clone().filter(|weights| weights.check_fits(rules).is_ok());
        fitting.ok_or_else(|| Error::input(format!("there are no weights for {rules}")))
    }

    fn opponent(&mut self, rules: Rules, level: Level, seed: u64) -> Result<&mut Opponent> {
        let kept = self.opponent.take().filter(|opponent| opponent.plays(rules, level));
        let fresh = || Ok(Opponent::new(rules, self.weights(rules)?, level, seed));
        let opponent: Result<Opponent> = kept.map_or_else(fresh, Ok);
        Ok(self.opponent.insert(opponent?))
    }

    /// At a node limit it starts afresh, so that it gives the command line's answer.
    fn adviser(&mut self, rules: Rules, Effort { millis, nodes }: Effort) -> Result<&mut Adviser> {
        let control =
            |millis| nodes.map_or(TimeControl::per_move(Duration::from_millis(millis)), TimeControl::nodes);
        let kept = self.adviser.take().filter(|kept| kept.player.engine.rules() == rules && nodes.is_none());
        let fresh = || Ok(Adviser::new(rules, self.weights(rules)?, control(TABLE_MILLIS), &Stop::default()));
        let adviser: Result<Adviser> = kept.map_or_else(fresh, Ok);
        let adviser = self.adviser.insert(adviser?);
        adviser.control = control(millis);
        Ok(adviser)
    }
}

fn unfinished(board: Board) -> Result<Board> {
    if board.outcome().is_some() { Err(Error::input("the game is over")) } else { Ok(board) }
}
