//! How a position stands for one side.

use std::ops::Neg;

use serde::Serialize;

use super::diagram;
use crate::game::{Board, Outcome, Rules, Side};
use crate::player::{Choice, Source};

/// The result of best play.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Proof {
    Win,
    Draw,
    Loss,
}

/// A score or a proof, for one side. Its negation is the other side's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Outlook {
    /// The expected result, from 0 for a loss to 1 for a win.
    pub chance: f64,
    /// `None` once the result is proved.
    pub score: Option<i32>,
    pub proof: Option<Proof>,
    /// A proved win or loss comes within this many moves of both sides.
    pub plies: Option<u32>,
    /// The result is from a proof file, which does not count the moves.
    #[serde(skip)]
    is_filed: bool,
}

impl Outlook {
    /// For the side that makes `choice` on `board`.
    pub fn of(board: &Board, choice: &Choice) -> Outlook {
        let score = choice.report.score;
        match choice.proved(board) {
            Some(outcome) if choice.source == Source::Proof => {
                Outlook { is_filed: true, ..Outlook::proved(outcome, board.to_move(), None) }
            }
            Some(outcome) => Outlook::proved(outcome, board.to_move(), score.plies_to_end()),
            None => Outlook {
                chance: score.probability(),
                score: Some(score.get()),
                proof: None,
                plies: None,
                is_filed: false,
            },
        }
    }

    /// For `side`, in a game that is sure of its `outcome`.
    pub fn proved(outcome: Outcome, side: Side, plies: Option<u32>) -> Outlook {
        let (proof, chance) = match outcome {
            Outcome::Win(winner) if winner == side => (Proof::Win, 1.0),
            Outcome::Win(_) => (Proof::Loss, 0.0),
            Outcome::Draw => (Proof::Draw, 0.5),
        };
        Outlook { chance, score: None, proof: Some(proof), plies, is_filed: false }
    }

    /// The outlook of `side`, given that this one is `owner`'s.
    pub fn seen_by(self, side: Side, owner: Side) -> Outlook {
        if side == owner { self } else { -self }
    }

    /// The proof, or else the score and what it means, given that this outlook is `owner`'s.
    pub fn verdict(self, rules: Rules, owner: Side) -> String {
        let brief = self.brief(rules, owner);
        if self.proof.is_some() { brief } else { format!("{brief} for {}", diagram::name(rules, owner)) }
    }

    /// The same without saying whose a score is.
    pub fn brief(self, rules: Rules, owner: Side) -> String {
        let winner = match self.proof {
            None => return format!("{:+}, {:.0}%", self.score.unwrap_or_default(), 100.0 * self.chance),
            Some(Proof::Draw) => return "a draw".to_owned(),
            Some(Proof::Win) => diagram::name(rules, owner),
            Some(Proof::Loss) => diagram::name(rules, !owner),
        };
        match self.plies {
            Some(plies) => format!("{winner} wins in {plies}"),
            None if self.is_filed => format!("{winner} wins by the proof"),
            None => format!("{winner} has won"),
        }
    }
}

impl Neg for Outlook {
    type Output = Outlook;

    fn neg(self) -> Outlook {
        let proof = self.proof.map(|proof| match proof {
            Proof::Win => Proof::Loss,
            Proof::Draw => Proof::Draw,
            Proof::Loss => Proof::Win,
        });
        Outlook { chance: 1.0 - self.chance, score: self.score.map(Neg::neg), proof, ..self }
    }
}
