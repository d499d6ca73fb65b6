//! One game between two seats, played to its real end.

use std::time::Duration;

use super::entrant::Seat;
use super::turn::{NoMove, Turn};
use crate::data::records::{Record, leader_on_points};
use crate::error::{Error, Result};
use crate::game::{Board, Outcome, Side};
use crate::stop::Stop;

/// What a player spent on its moves.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub moves: u64,
    pub time: Duration,
    pub longest: Duration,
    /// Programs do not tell.
    pub nodes: Option<u64>,
}

impl Usage {
    pub fn add(&mut self, other: Usage) {
        self.moves += other.moves;
        self.time += other.time;
        self.longest = self.longest.max(other.longest);
        self.nodes = [self.nodes, other.nodes].into_iter().flatten().reduce(|sum, nodes| sum + nodes);
    }
}

impl From<Turn> for Usage {
    fn from(turn: Turn) -> Usage {
        Usage { moves: 1, time: turn.time, longest: turn.time, nodes: turn.nodes }
    }
}

/// How a game was decided.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finish {
    /// This side made a winning row.
    Row(Side),
    /// The board filled in Connect Five, and this side has more fours.
    Points(Side),
    Draw,
    /// This side broke the rules, as the text says.
    Forfeit(Side, String),
}

/// A finished game. Its two players are numbered 0 and 1, whichever side they took.
#[derive(Clone, Debug)]
pub struct Played {
    pub board: Board,
    /// How many of the moves were given.
    pub opening: usize,
    /// The side that player 0 took.
    pub side: Side,
    pub finish: Finish,
    /// By player.
    pub usage: [Usage; 2],
}

impl Played {
    /// Plays on from `start`, with player 0 as `side`. Once `halt` is raised, no further move is asked for.
    pub fn play(seats: &mut [Seat; 2], start: &Board, side: Side, halt: &Stop) -> Result<Played> {
        let (mut board, mut usage) = (start.clone(), [Usage::default(); 2]);
        let finish = loop {
            match board.outcome() {
                Some(Outcome::Win(winner)) => break Finish::Row(winner),
                Some(Outcome::Draw) => break judge_full_board(&board),
                None => halt.check()?,
            }
            let player = usize::from(board.to_move() != side);
            match seats[player].choose(&board) {
                Ok(turn) => {
                    board.play(turn.cell).map_err(Error::failure)?;
                    usage[player].add(turn.into());
                }
                Err(NoMove::Forfeit(cause)) => break Finish::Forfeit(board.to_move(), cause),
                Err(NoMove::Abort(error)) => return Err(error),
            }
        };
        seats.iter_mut().for_each(Seat::end_game);
        Ok(Played { board, opening: start.moves().len(), side, finish, usage })
    }

    /// The number of the player who took `side`.
    pub fn player(&self, side: Side) -> usize {
        usize::from(side != self.side)
    }

    pub fn outcome(&self) -> Outcome {
        match self.finish {
            Finish::Row(winner) | Finish::Points(winner) => Outcome::Win(winner),
            Finish::Forfeit(loser, _) => Outcome::Win(!loser),
            Finish::Draw => Outcome::Draw,
        }
    }

    /// Player 0's half points: 0 for a loss, 1 for a draw, 2 for a win.
    pub fn half_points(&self) -> usize {
        match self.outcome() {
            Outcome::Win(winner) => 2 * usize::from(winner == self.side),
            Outcome::Draw => 1,
        }
    }

    /// The game as it is saved, given the names of players 0 and 1.
    pub fn record(&self, names: [&str; 2]) -> Record {
        let name = |side| names[self.player(side)];
        let reason = match &self.finish {
            Finish::Row(_) | Finish::Draw => None,
            &Finish::Points(winner) => Some(format!(
                "won on points, {} fours to {}",
                self.board.fours(winner),
                self.board.fours(!winner)
            )),
            Finish::Forfeit(loser, cause) => Some(format!("forfeit: {} {cause}", name(*loser))),
        };
        let players = Side::BOTH.map(|side| name(side).into());
        Record {
            opening: Some(self.opening),
            players,
            result: Some(self.outcome()),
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
