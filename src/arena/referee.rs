//! One game between two seats.

use serde::{Deserialize, Serialize};

use super::seat::Seat;
use super::setup::Profile;
use super::turn::{NoMove, Turn};
use crate::data::records::note::Note;
use crate::data::records::{Record, leader_on_points};
use crate::error::{Error, Result};
use crate::game::{Board, Outcome, Side};
use crate::model::Score;
use crate::stop::Stop;

/// What a player spent on its moves.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Usage {
    pub moves: u64,
    pub micros: u64,
    pub longest_micros: u64,
    /// A program need not tell.
    pub nodes: Option<u64>,
}

impl Usage {
    pub fn add(&mut self, other: Usage) {
        self.moves = self.moves.saturating_add(other.moves);
        self.micros = self.micros.saturating_add(other.micros);
        self.longest_micros = self.longest_micros.max(other.longest_micros);
        self.nodes = [self.nodes, other.nodes].into_iter().flatten().reduce(u64::saturating_add);
    }
}

/// How far a game is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    End,
    /// Until a player proves that it wins. A proof that it loses counts for nothing: its opponent may not see it.
    Proof,
}

/// How a game was decided.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Finish {
    /// This side made a winning row.
    Row(#[serde(with = "StoredSide")] Side),
    /// This side proved a win, which was not played out.
    Proof(#[serde(with = "StoredSide")] Side),
    /// The board filled in Connect Five, and this side has more fours.
    Points(#[serde(with = "StoredSide")] Side),
    Draw,
    /// This side broke the rules, as the text says.
    Forfeit(#[serde(with = "StoredSide")] Side, String),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Side", rename_all = "lowercase")]
enum StoredSide {
    First,
    Second,
}

impl Finish {
    pub fn outcome(&self) -> Outcome {
        match *self {
            Finish::Row(winner) | Finish::Proof(winner) | Finish::Points(winner) => Outcome::Win(winner),
            Finish::Forfeit(loser, _) => Outcome::Win(!loser),
            Finish::Draw => Outcome::Draw,
        }
    }

    /// 2 if `side` won, 1 for a draw and 0 if it lost.
    pub fn half_points(&self, side: Side) -> usize {
        match self.outcome() {
            Outcome::Win(winner) => 2 * usize::from(winner == side),
            Outcome::Draw => 1,
        }
    }
}

/// A finished game. Its two players are numbered 0 and 1, whichever side they took.
#[derive(Clone, Debug)]
pub struct Played {
    pub board: Board,
    /// The moves after the opening.
    pub turns: Vec<Turn>,
    /// The side that player 0 took.
    pub side: Side,
    pub finish: Finish,
}

impl Played {
    /// Plays from `start` to the end, with player 0 as `side`. Once `halt` is raised, no further move is asked for.
    pub fn play(seats: &mut [Seat; 2], start: &Board, side: Side, halt: &Stop) -> Result<Played> {
        Played::play_until(Until::End, seats, start, side, halt)
    }

    /// Plays from `start` twice. Player 0 has the first stone in the first game.
    pub fn pair(seats: &mut [Seat; 2], start: &Board, until: Until, halt: &Stop) -> Result<[Played; 2]> {
        let mut play = |side| Played::play_until(until, seats, start, side, halt);
        Ok([play(Side::First)?, play(Side::Second)?])
    }

    fn play_until(
        until: Until,
        seats: &mut [Seat; 2],
        start: &Board,
        side: Side,
        halt: &Stop,
    ) -> Result<Played> {
        let (mut board, mut turns) = (start.clone(), Vec::<Turn>::new());
        let finish = loop {
            let is_proved = turns.last().and_then(|turn| turn.score).is_some_and(Score::is_win);
            match board.outcome() {
                Some(Outcome::Win(winner)) => {
                    let forfeit =
                        |foul| Finish::Forfeit(!winner, format!("played {foul}, which is forbidden"));
                    break board.foul().map_or(Finish::Row(winner), forfeit);
                }
                Some(Outcome::Draw) if board.stone_limit().is_some() => break Finish::Draw,
                Some(Outcome::Draw) => break judge_full_board(&board),
                None if is_proved && until == Until::Proof => break Finish::Proof(!board.to_move()),
                None => halt.check()?,
            }
            let player = usize::from(board.to_move() != side);
            match seats[player].choose(&board) {
                Ok(turn) => {
                    board.play(turn.cell).map_err(Error::failure)?;
                    turns.push(turn);
                }
                Err(NoMove::Forfeit(cause)) => break Finish::Forfeit(board.to_move(), cause),
                Err(NoMove::Abort(error)) => return Err(error),
            }
        };
        seats.iter_mut().for_each(Seat::end_game);
        Ok(Played { board, turns, side, finish })
    }

    /// The number of the player who took `side`.
    pub fn player(&self, side: Side) -> usize {
        usize::from(side != self.side)
    }

    /// How many of the moves were given.
    pub fn opening(&self) -> usize {
        self.board.moves().len() - self.turns.len()
    }

    /// What each side spent.
    pub fn usage(&self) -> [Usage; 2] {
        let mut usage = [Usage::default(); 2];
        for (turn, ply) in self.turns.iter().zip(self.opening()..) {
            let micros = turn.time.as_micros() as u64;
            usage[Side::after(ply)].add(Usage {
                moves: 1,
                micros,
                longest_micros: micros,
                nodes: turn.nodes,
            });
        }
        usage
    }

    /// The game as it is saved, given players 0 and 1.
    pub fn record(&self, players: [&Profile; 2], conditions: &str) -> Record {
        let name = |side| players[self.player(side)].name.as_str();
        let stones = self.board.moves().len();
        let reason = match &self.finish {
            Finish::Draw if stones < self.board.rules().area() => Some(format!("drawn at {stones} stones")),
            Finish::Row(_) | Finish::Draw => None,
            Finish::Proof(_) => Some("stopped at a proved win".into()),
            &Finish::Points(winner) => Some(format!(
                "won on points, {} fours to {}",
                self.board.fours(winner),
                self.board.fours(!winner)
            )),
            Finish::Forfeit(loser, cause) => Some(format!("forfeit: {} {cause}", name(*loser))),
        };
        let given = std::iter::repeat_n(Note::default(), self.opening());
        let note = |&Turn { time, nodes, depth, score, .. }| Note {
            score,
            depth,
            nodes,
            time: Some(time),
            ..Note::default()
        };
        let [black, white] = Side::BOTH.map(|side| players[self.player(side)]);
        Record {
            opening: Some(self.opening()),
            players: Side::BOTH.map(|side| name(side).into()),
            result: Some(self.finish.outcome()),
            notes: given.chain(self.turns.iter().map(note)).collect(),
            conditions: Some(format!("{conditions}. Black: {black}. White: {white}")),
            reason,
            ..Record::of(&self.board)
        }
    }
}

fn judge_full_board(board: &Board) -> Finish {
    leader_on_points(board).map_or(Finish::Draw, Finish::Points)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Rules;
    use crate::testing::cells;

    #[test]
    fn only_connect_five_counts_fours_on_a_full_board() {
        let judge = |rules, moves| judge_full_board(&Board::from_moves(rules, &cells(moves)).unwrap());
        let second_has_a_four = "a1 a5 c1 b5 e1 c5 g1 d5";
        assert_eq!(judge(Rules::CONNECT5, second_has_a_four), Finish::Points(Side::Second));
        assert_eq!(judge(Rules::freestyle(20).unwrap(), second_has_a_four), Finish::Draw);
        assert_eq!(judge(Rules::CONNECT5, "a1 a5 b1 b5 c1 c5 d1 d5"), Finish::Draw);
    }
}
