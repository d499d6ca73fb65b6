//! Reading positions: from a list of moves, or from a file of games, diagrams or Toto positions.

use std::path::Path;

use super::diagram::Colour;
use super::pasted;
use super::recorded::RecordedBoard;
use crate::data::records::{Document, Entries, MoveList, Purpose, Record};
use crate::error::{Error, Result};
use crate::game::{Board, Rules, Side, notation};

/// What a message calls text that came from no file.
pub const PASTED: &str = "the position";

/// Which position a game or a picture stands for.
#[derive(Clone, Copy)]
pub struct Selection {
    /// The rules, whatever the source says.
    pub rules: Option<Rules>,
    /// The rules if nothing else names any.
    pub usual: Rules,
    /// The position after this many stones, in place of the last.
    pub ply: Option<usize>,
    /// Who has the turn, whatever the source says.
    pub to_move: Option<Colour>,
}

/// One of the things in a file.
pub enum Found {
    Game(Box<Record>),
    /// A diagram or a Toto position, whose stones have no order.
    Picture(Box<Board>),
}

impl Selection {
    /// Whether `text` is a diagram, SGF, PlayOK's tags or XML, and so no mere list of moves.
    pub fn is_document(text: &str) -> bool {
        let is_record = |start: &&str| text.trim_start().starts_with(start);
        ["(;", "[Event ", "<?xml", "<game "].iter().any(is_record) || pasted::holds_diagram(text)
    }

    /// The position after a list of moves in pos or offset notation, which may be empty.
    pub fn after_moves(&self, text: &str, warn: impl Fn(String)) -> Result<RecordedBoard> {
        let rules = self.rules.unwrap_or(self.usual);
        let record = if text.contains(char::is_alphabetic) {
            MoveList::parse(text, rules.size()).map(|list| list.record)
        } else {
            notation::parse_moves(text, rules.size()).map(|moves| Record { moves, ..Record::default() })
        };
        let record = record.map_err(Error::input)?;
        let mut position = self.at_ply(record.clone(), rules).map_err(Error::Input)?;
        // Puzzles list their stones by turns, but in no order that could be played.
        let stones = &record.moves[..self.ply.unwrap_or(record.moves.len())];
        if let Some(foul) = position.board.foul().filter(|foul| stones.last() != Some(foul)) {
            warn(format!("{foul} is forbidden and moves follow it, so the stones are taken as a set-up"));
            let own = |side| {
                (0..stones.len()).filter(|&ply| record.side_at(ply) == side).map(|ply| stones[ply]).collect()
            };
            position = RecordedBoard::of_stones(rules, Side::BOTH.map(own), record.side_at(stones.len()))
                .map_err(Error::Input)?;
        }
        self.with_turn(position).map_err(Error::Input)
    }

    /// The games or pictures of a file, in order. [`Selection::position`] checks each.
    pub fn find<'a>(&self, document: &'a mut Document) -> Entries<'a, Found> {
        if !document.text().is_some_and(pasted::holds_pictures) {
            let games = document.entries(self.rules.unwrap_or(self.usual).size(), Purpose::Games);
            return Box::new(games.map(|entry| Ok(entry?.map(Box::new).map(Found::Game))));
        }
        let pictures = pasted::pictures(document.text().unwrap_or_default(), self.rules, self.usual);
        Box::new(pictures.map(|picture| Ok(picture.map(Box::new).map(Found::Picture))))
    }

    /// The position that is wanted of something found.
    pub fn position(&self, found: Found) -> Result<RecordedBoard, String> {
        self.with_turn(match (found, self.rules) {
            (Found::Game(game), Some(rules)) => self.at_ply(*game, rules)?,
            (Found::Game(game), None) => {
                let rules = game.rules()?.unwrap_or(self.usual);
                self.at_ply(*game, rules)?
            }
            (Found::Picture(board), Some(rules)) if rules != board.rules() => {
                return Err(format!("is for {}, not {rules}", board.rules()));
            }
            _ if self.ply.is_some() => {
                return Err("has no order of moves, so --ply does not apply".to_owned());
            }
            (Found::Picture(board), _) => RecordedBoard::set_up(*board),
        })
    }

    /// The position of game number `game`, from 1, in a file. Faults in the other games do not matter.
    /// If there are too few, their number comes back.
    pub fn pick(&self, document: &mut Document, game: usize) -> Result<Result<RecordedBoard, usize>> {
        let (name, mut count): (&Path, _) = (document.name(), 0);
        for entry in self.find(document) {
            let entry = entry?;
            count += 1;
            if count == game {
                let position = entry.and_then(|found| self.position(found));
                return position.map(Ok).map_err(|cause| Error::in_file(name, cause));
            }
        }
        Ok(Err(count))
    }

    fn at_ply(&self, game: Record, rules: Rules) -> Result<RecordedBoard, String> {
        let Some(ply) = self.ply else { return RecordedBoard::replay(game, rules) };
        if ply > game.moves.len() {
            return Err(format!("--ply {ply}: the number of moves is {}", game.moves.len()));
        }
        if ply < game.placed() && game.clone().first(game.placed()).in_turn().is_err() {
            return Err(format!(
                "--ply {ply}: the first {} stones are a set-up, and have no order",
                game.placed()
            ));
        }
        // Even after the last move of a resigned game, what is wanted is the position.
        RecordedBoard::replay(Record { result: None, reason: None, ..game.first(ply) }, rules)
    }

    fn with_turn(&self, position: RecordedBoard) -> Result<RecordedBoard, String> {
        let board = &position.board;
        match self.to_move.map(|colour| colour.side(board.rules())) {
            Some(side) if side != board.to_move() => {
                let stones = Side::BOTH.map(|side| board.stones(side).iter().collect());
                RecordedBoard::of_stones(board.rules(), stones, side)
            }
            _ => Ok(position),
        }
    }
}
