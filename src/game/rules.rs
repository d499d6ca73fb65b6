//! Which game is being played: the board's size and what wins.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Cell, CellSet, Direction};

/// What wins. Weights fit any rules with the same row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Row {
    /// Stones in a row, from 3 to 7.
    pub length: usize,
    /// Whether a longer row fails to win.
    pub exact: bool,
}

impl Row {
    /// Whether an unbroken run of this many stones wins.
    pub fn is_won_by(self, run: usize) -> bool {
        run == self.length || (run > self.length && !self.exact)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.exact {
            write!(f, "exactly {} in a row", self.length)
        } else {
            write!(f, "{} or more in a row", self.length)
        }
    }
}

/// The contest or tradition that a set of rules belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// 20x20, five or more; a full board goes to the side with more fours.
    Connect5,
    /// Five or more.
    Freestyle,
    /// 15x15, exactly five.
    Standard,
    /// Boards up to 7x7, with any row from 3 up.
    Toto,
}

/// A playable set of rules, written `connect5`, `freestyle:N`, `standard:15` or `toto:N,K`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rules {
    family: Family,
    size: u8,
    length: u8,
}

/// Why some text or numbers name no rules.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    #[error("unknown rules {0:?}: expected connect5, freestyle:N, standard:15 or toto:N,K")]
    Unknown(String),
    #[error("freestyle is played on boards of size 5 to 22, not {0}")]
    FreestyleSize(usize),
    #[error("standard is played on a board of size 15, not {0}")]
    StandardSize(usize),
    #[error("Toto's board size N is 3 to 7, not {0}")]
    TotoSize(usize),
    #[error("Toto's row length K is 3 to N = {size}, not {length}")]
    TotoLength { size: usize, length: usize },
}

impl Rules {
    /// Connect Five.
    pub const CONNECT5: Rules = Rules { family: Family::Connect5, size: 20, length: 5 };
    /// Standard gomoku.
    pub const STANDARD: Rules = Rules { family: Family::Standard, size: 15, length: 5 };

    /// Five or more on a board of `size` by `size`.
    pub fn freestyle(size: usize) -> Result<Rules, RulesError> {
        if !(5..=Cell::MAX_SIZE).contains(&size) {
            return Err(RulesError::FreestyleSize(size));
        }
        Ok(Rules { family: Family::Freestyle, size: size as u8, length: 5 })
    }

    /// Exactly five, which is played on one size only.
    pub fn standard(size: usize) -> Result<Rules, RulesError> {
        if size == Rules::STANDARD.size() { Ok(Rules::STANDARD) } else { Err(RulesError::StandardSize(size)) }
    }

    /// `length` or more on a board of `size` by `size`.
    pub fn toto(size: usize, length: usize) -> Result<Rules, RulesError> {
        if !(3..=7).contains(&size) {
            return Err(RulesError::TotoSize(size));
        }
        if !(3..=size).contains(&length) {
            return Err(RulesError::TotoLength { size, length });
        }
        Ok(Rules { family: Family::Toto, size: size as u8, length: length as u8 })
    }

    /// The contest that these rules belong to.
    pub fn family(self) -> Family {
        self.family
    }

    /// The board's side.
    pub fn size(self) -> usize {
        self.size.into()
    }

    /// The number of cells.
    pub fn area(self) -> usize {
        self.size() * self.size()
    }

    /// What wins.
    pub fn row(self) -> Row {
        Row { length: self.length.into(), exact: self.family == Family::Standard }
    }

    /// The cell at column `x`, row `y` (from 0), if that is on the board.
    pub fn cell(self, x: i64, y: i64) -> Option<Cell> {
        let inside = 0..i64::from(self.size);
        (inside.contains(&x) && inside.contains(&y)).then(|| Cell::new(x as usize, y as usize))
    }

    /// The cell `steps` along `direction` from `cell`, if that is on the board.
    pub fn step(self, cell: Cell, direction: Direction, steps: i32) -> Option<Cell> {
        let (dx, dy) = direction.delta();
        self.cell(cell.x() as i64 + i64::from(dx * steps), cell.y() as i64 + i64::from(dy * steps))
    }

    /// The middle cell; on an even board, the lower right of the four.
    pub fn centre(self) -> Cell {
        Cell::new(self.size() / 2, self.size() / 2)
    }

    /// Every cell of the board.
    pub fn cells(self) -> CellSet {
        CellSet::from_rows(|y| if y < self.size() { (1 << self.size) - 1 } else { 0 })
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.family {
            Family::Connect5 => write!(f, "connect5"),
            Family::Freestyle => write!(f, "freestyle:{}", self.size),
            Family::Standard => write!(f, "standard:{}", self.size),
            Family::Toto => write!(f, "toto:{},{}", self.size, self.length),
        }
    }
}

impl FromStr for Rules {
    type Err = RulesError;

    fn from_str(text: &str) -> Result<Rules, RulesError> {
        let unknown = || RulesError::Unknown(text.chars().take(40).collect());
        let (name, numbers) = text.split_once(':').unwrap_or((text, ""));
        let numbers = numbers.split([',', ' ']).filter(|number| !number.is_empty()).map(str::parse);
        let numbers: Vec<usize> = numbers.collect::<Result<_, _>>().map_err(|_| unknown())?;
        match (name.trim().to_ascii_lowercase().as_str(), numbers.as_slice()) {
            ("connect5", []) => Ok(Rules::CONNECT5),
            ("freestyle", &[size]) => Rules::freestyle(size),
            ("standard", []) => Ok(Rules::STANDARD),
            ("standard", &[size]) => Rules::standard(size),
            ("toto", &[size, length]) => Rules::toto(size, length),
            _ => Err(unknown()),
        }
    }
}

impl TryFrom<String> for Rules {
    type Error = RulesError;

    fn try_from(text: String) -> Result<Rules, RulesError> {
        text.parse()
    }
}

impl From<Rules> for String {
    fn from(rules: Rules) -> String {
        rules.to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::all_rules;

    #[test]
    fn every_name_reads_back_in_any_case() {
        assert_eq!(all_rules().len(), 2 + 18 + 15);
        for rules in all_rules() {
            assert_eq!(rules.to_string().parse(), Ok(rules));
            assert_eq!(format!(" {rules} ").to_uppercase().replace(',', ", ").parse(), Ok(rules));
        }
    }

    #[test]
    fn wild_names_are_refused_with_their_cause() {
        let cause = |text: &str| text.parse::<Rules>().unwrap_err();
        assert_eq!(cause("freestyle:23"), RulesError::FreestyleSize(23));
        assert_eq!(cause("standard:20"), RulesError::StandardSize(20));
        assert_eq!(cause("toto:8,3"), RulesError::TotoSize(8));
        assert_eq!(cause("toto:4,5"), RulesError::TotoLength { size: 4, length: 5 });
        for text in ["", "renju:15", "toto:3", "freestyle:-1", "connect5:20"] {
            assert_eq!(cause(text), RulesError::Unknown(text.into()));
        }
    }
}
