//! Moves in pos notation as people write them down: with move numbers, passes and a result.

use super::record::Record;
use crate::game::notation::{self, NotationError};
use crate::game::{Outcome, Side, Size};

/// A game, or a part of one, and how its moves are numbered.
#[derive(Default)]
pub struct MoveList {
    pub record: Record,
    /// Stones and passes.
    pub turns: usize,
    /// How many move numbers it has.
    pub numbers: usize,
    /// The first of those, and the turns before it.
    pub first_number: Option<(usize, usize)>,
}

impl MoveList {
    /// Reads text such as `1. h8 i9 2. pass j10 0-1`.
    pub fn parse(text: &str, size: Size) -> Result<MoveList, NotationError> {
        let mut list = MoveList::default();
        notation::words(text).try_for_each(|word| list.read(word, size)).map(|()| list)
    }

    /// Takes in one word of such text.
    pub fn read(&mut self, word: &str, size: Size) -> Result<(), NotationError> {
        if let Some(result) = result_named(word) {
            self.record.result = Some(result);
            return Ok(());
        }
        let numbered = word.split_once('.').and_then(|(number, rest)| Some((number.parse().ok()?, rest)));
        let word = numbered.map_or(word, |(number, rest)| {
            self.number(number);
            rest
        });
        if is_pass(word) {
            self.record.pass();
            self.turns += 1;
        } else {
            let cells = notation::parse_pos(word, size)?;
            self.turns += cells.len();
            self.record.moves.extend(cells);
        }
        Ok(())
    }

    /// Notes that the next move has this number.
    pub fn number(&mut self, number: usize) {
        self.first_number = self.first_number.or(Some((number, self.turns)));
        self.numbers += 1;
    }

    /// Whether the numbers of `next` go on from here, counting either turns or pairs of them.
    pub fn leads_to(&self, next: &MoveList) -> bool {
        next.first_number.is_some_and(|(number, before)| {
            let turns = self.turns + before;
            number == turns + 1 || (turns.is_multiple_of(2) && number == turns / 2 + 1)
        })
    }

    /// Adds the moves that follow.
    pub fn append(&mut self, next: MoveList) {
        for ply in 0..=next.record.moves.len() {
            if next.record.has_pass_at(ply) {
                self.record.pass();
            }
            self.record.moves.extend(next.record.moves.get(ply));
        }
        self.record.result = next.record.result;
        self.turns += next.turns;
        self.numbers += next.numbers;
    }
}

pub fn is_pass(word: &str) -> bool {
    word.eq_ignore_ascii_case("pass")
}

/// A result as chess writes it, with the first player's points first.
pub fn result_named(word: &str) -> Option<Outcome> {
    match word {
        "1-0" => Some(Outcome::Win(Side::First)),
        "0-1" => Some(Outcome::Win(Side::Second)),
        "1/2-1/2" | "½-½" | "0.5-0.5" => Some(Outcome::Draw),
        _ => None,
    }
}
