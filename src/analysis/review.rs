//! A game, move by move: what was played, what was best, and where it turned.

use std::time::Duration;

use serde::Serialize;

use super::adviser::Adviser;
use super::diagram::{self, Colour};
use super::finding::Finding;
use super::json;
use super::outlook::Outlook;
use super::recorded::RecordedBoard;
use crate::error::Result;
use crate::game::{Cell, Outcome, Rules, Side};

/// A move is a mistake if it costs this much of the expected result, on a scale of 0 to 1.
const MISTAKE: f64 = 0.2;
/// A player who can expect this much is still in the game.
const IN_THE_GAME: f64 = 0.4;
/// A move that costs less is within the noise of a search, and is never said to have lost the game.
const NOISE: f64 = 0.05;

/// Every move of a game, judged.
#[derive(Serialize)]
pub struct Review {
    #[serde(skip)]
    pub game: RecordedBoard,
    pub rules: Rules,
    /// Their names in turn order; empty if unknown.
    pub players: [String; 2],
    /// The player whose mistakes matter, or `None` for both.
    #[serde(serialize_with = "json::side")]
    pub side: Option<Side>,
    /// Who judged, and with what limit.
    pub analyst: String,
    /// The outside program that chose the best moves, if one did.
    pub program: Option<String>,
    /// How the game ended, in words. `None` while it goes on.
    pub result: Option<String>,
    #[serde(serialize_with = "json::side")]
    pub winner: Option<Side>,
    /// The number of the move that lost the game, if one did and it is `side`'s.
    pub lost_at: Option<usize>,
    /// The numbers of `side`'s mistakes, the worst first.
    pub mistakes: Vec<usize>,
    pub moves: Vec<Judged>,
}

/// A move, and the position before it.
#[derive(Serialize)]
pub struct Judged {
    /// From 1. Set-up stones count too.
    pub number: usize,
    #[serde(serialize_with = "json::cell")]
    pub played: Cell,
    /// No player chose it, so it is never a mistake.
    pub opening: bool,
    pub mistake: bool,
    /// How much of its player's expected result it gave away: nothing if it was best, or in the opening.
    pub cost: f64,
    /// Black's outlook before the move, whoever made it. Black's stones are X in every game.
    pub before: Outlook,
    /// Black's outlook after it.
    pub after: Outlook,
    #[serde(flatten)]
    pub finding: Finding,
}

impl Review {
    /// The usual time for each move.
    pub const MOVE_TIME: Duration = Duration::from_millis(200);

    /// Judges the moves of `game`, with `lines` best moves for each. `progress` is shown each in turn, the
    /// last move first, so that every search starts with what the later ones found out.
    pub fn new(
        game: RecordedBoard,
        side: Option<Side>,
        adviser: &mut Adviser,
        lines: usize,
        mut progress: impl FnMut(&Judged),
    ) -> Result<Review> {
        let (end, record, rules) = (&game.board, &game.record, game.board.rules());
        let black = Colour::Black.side(rules);
        let mut after = match end.outcome() {
            Some(outcome) => Outlook::proved(outcome, black, None),
            None => Outlook::of(end, &adviser.advise(end, 1)?[0]).seen_by(black, end.to_move()),
        };
        let mut moves = Vec::new();
        for (ply, &played) in record.moves.iter().enumerate().skip(record.placed()).rev() {
            let board = game.board_at(ply);
            let finding = Finding::new(&board, &adviser.advise(&board, lines)?);
            let (mover, opening) = (finding.to_move, ply < record.given());
            let fall = finding.top.outlook.chance - after.seen_by(mover, black).chance;
            let cost = if opening || played == finding.top.best { 0.0 } else { fall.max(0.0) };
            let (before, mistake) = (finding.top.outlook.seen_by(black, mover), cost >= MISTAKE);
            let judged = Judged { number: ply + 1, played, opening, mistake, cost, before, after, finding };
            progress(&judged);
            moves.push(judged);
            after = before;
        }
        moves.reverse();

        let matters = |player: Side| side.is_none_or(|side| side == player);
        let mut mistakes: Vec<&Judged> =
            moves.iter().filter(|judged| judged.mistake && matters(judged.mover())).collect();
        mistakes.sort_by(|one, other| other.cost.total_cmp(&one.cost));
        let winner = if let Some(Outcome::Win(winner)) = record.result { Some(winner) } else { None };
        let loser = winner.map(|winner| !winner).filter(|&loser| matters(loser));
        let program = adviser.program_name();
        let chooser = program.as_ref().map(|name| format!("{name}, with scores by ")).unwrap_or_default();
        Ok(Review {
            rules,
            players: record.players.clone(),
            side,
            analyst: format!("{chooser}weights {}, at {}", adviser.id, adviser.control),
            program,
            result: diagram::result(end).or_else(|| recorded_result(&game)),
            winner,
            lost_at: loser.and_then(|loser| losing_move(&moves, loser, black)),
            mistakes: mistakes.iter().map(|judged| judged.number).collect(),
            moves,
            game,
        })
    }

    /// The move with this number, which must be one of the review's.
    pub fn numbered(&self, number: usize) -> &Judged {
        &self.moves[number - self.moves[0].number]
    }

    /// The side whose scores are shown: the player whose mistakes matter, or else Black.
    pub fn viewer(&self) -> Side {
        self.side.unwrap_or(Colour::Black.side(self.rules))
    }

    /// The viewer's outlook before and after a move.
    pub fn outlooks(&self, judged: &Judged) -> [Outlook; 2] {
        let black = Colour::Black.side(self.rules);
        [judged.before, judged.after].map(|outlook| outlook.seen_by(self.viewer(), black))
    }

    /// The move to look at first: the one that lost the game, or else the worst mistake.
    pub fn turning_point(&self) -> Option<&Judged> {
        self.lost_at.or(self.mistakes.first().copied()).map(|number| self.numbered(number))
    }
}

impl Judged {
    pub fn mover(&self) -> Side {
        self.finding.to_move
    }

    /// The move to play in its place, if it is a mistake.
    pub fn better(&self) -> Option<Cell> {
        self.mistake.then_some(self.finding.top.best)
    }
}

/// The number of the loser's costliest move since they were last in the game.
fn losing_move(moves: &[Judged], loser: Side, black: Side) -> Option<usize> {
    let is_in_the_game = |judged: &Judged| judged.after.seen_by(loser, black).chance >= IN_THE_GAME;
    let decline = moves.rsplit(is_in_the_game).next()?;
    let own = decline.iter().filter(|judged| judged.mover() == loser && judged.cost >= NOISE);
    own.max_by(|one, other| one.cost.total_cmp(&other.cost)).map(|judged| judged.number)
}

/// A result that the board does not show.
fn recorded_result(RecordedBoard { board, record }: &RecordedBoard) -> Option<String> {
    let result = match record.result? {
        Outcome::Win(winner) => format!("{} has won", diagram::name(board.rules(), winner)),
        Outcome::Draw => "Drawn".to_owned(),
    };
    Some(record.reason.iter().fold(result, |result, reason| format!("{result}: {reason}")))
}
