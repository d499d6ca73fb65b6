//! The lines of a ledger. `docs/formats.md` describes them.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::arena::conditions::Conditions;
use crate::arena::knockout::Duel;
use crate::arena::referee::{Finish, Played};
use crate::arena::setup::Profile;
use crate::arena::tally::Summary;
use crate::arena::turn::Turn;
use crate::game::{Board, Rules, Side, notation};
use crate::model::Score;

/// What a ledger holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The matches of a rating list.
    #[default]
    Pairs,
    /// One knockout.
    Duels,
}

/// Players are numbered from 0 as they first appear. A later line about the same thing holds.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    RowsmithResults {
        version: u64,
        /// Version 1 has none.
        #[serde(default)]
        kind: Kind,
        conditions: Conditions,
    },
    Player {
        number: usize,
        profile: Profile,
    },
    Anchor {
        player: usize,
        elo: f64,
    },
    /// The SPRT that one player is put to against another.
    Test {
        players: [usize; 2],
        sprt: String,
    },
    /// A CSV file that was written about these players, and so may be written again.
    Table {
        checksum: u32,
        players: Vec<usize>,
    },
    Pair {
        players: [usize; 2],
        number: u64,
        games: [Summary; 2],
        moves: [String; 2],
    },
    Duel {
        players: [usize; 2],
        duel: Duel,
        /// How each ended, and its moves.
        games: Vec<(Finish, String)>,
    },
}

/// A word a move: the cell alone in the opening, and then `cell,score,depth,nodes,microseconds`.
pub fn write_moves(game: &Played) -> String {
    fn known(figure: Option<impl ToString>) -> String {
        figure.map(|figure| figure.to_string()).unwrap_or_default()
    }
    let word = |&Turn { cell, time, nodes, depth, score }| {
        format!(
            "{cell},{},{},{},{}",
            known(score.map(Score::get)),
            known(depth),
            known(nodes),
            time.as_micros()
        )
    };
    let opening = game.board.moves()[..game.opening()].iter().map(ToString::to_string);
    opening.chain(game.turns.iter().map(word)).collect::<Vec<_>>().join(" ")
}

/// The part of those moves that is the opening.
pub fn opening_of(moves: &str) -> &str {
    moves
        .split_once(',')
        .map_or(moves, |(start, _)| start.rsplit_once(' ').map_or("", |(opening, _)| opening))
}

/// The game with those moves, in which player 0 took `side`; `None` if they are none.
pub fn read_moves(text: &str, rules: Rules, side: Side, finish: Finish) -> Option<Played> {
    fn known<T: std::str::FromStr>(figure: &str) -> Option<Option<T>> {
        if figure.is_empty() { Some(None) } else { figure.parse().ok().map(Some) }
    }
    let mut game = Played { board: Board::new(rules), turns: Vec::new(), side, finish };
    for word in text.split_whitespace() {
        let parts: Vec<&str> = word.split(',').collect();
        let [cell] = notation::parse_pos(parts[0], rules.size()).ok()?[..] else { return None };
        game.board.play(cell).ok()?;
        match parts[1..] {
            [] if game.turns.is_empty() => {}
            [score, depth, nodes, micros] => game.turns.push(Turn {
                cell,
                time: Duration::from_micros(micros.parse().ok()?),
                nodes: known(nodes)?,
                depth: known(depth)?,
                score: known::<i16>(score)?.map(|score| Score::new(score.into())),
            }),
            _ => return None,
        }
    }
    Some(game)
}
