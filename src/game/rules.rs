//! Which game is being played: the board's size and what wins.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Cell, CellSet, Direction, Row, RowKind, Size};
use crate::error::{Error, Result, quoted};

/// The least side of a board outside Toto.
const LEAST_SIDE: usize = 5;

/// The contest or tradition that a set of rules belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    /// 20x20, five or more; a full board goes to the side with more fours.
    Connect5,
    /// Five in a row of some kind: the leagues of Gomocup, on any board.
    Gomocup(RowKind),
    /// Any row from 3 to 7, or a longer one, on any board.
    Mnk,
    /// Square boards up to 7x7, with any row from 3 up.
    Toto,
}

/// Which game is played: the board, and what wins.
///
/// Rules are read and written by their names: `connect5`, `freestyle:N`, `standard:N`, `renju:15`, `caro:N`,
/// `caro6:N`, `mnk:W,H,K` and `toto:N,K`. For a rectangle, `WxH` takes the place of `N`.
///
/// ```
/// use rowsmith::Rules;
///
/// let rules: Rules = "freestyle:20x15".parse()?;
/// assert_eq!((rules.size().width, rules.size().height), (20, 15));
/// assert_eq!(Rules::RENJU.to_string(), "renju:15");
/// assert!(Rules::freestyle(100).is_err());
/// # Ok::<(), rowsmith::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Rules {
    family: Family,
    width: u8,
    height: u8,
    length: u8,
}

impl Family {
    const ALL: [Family; 8] = [
        Family::Connect5,
        Family::Gomocup(RowKind::OrMore),
        Family::Gomocup(RowKind::Exact),
        Family::Gomocup(RowKind::Renju),
        Family::Gomocup(RowKind::Caro),
        Family::Gomocup(RowKind::Caro6),
        Family::Mnk,
        Family::Toto,
    ];

    /// The word that the name of its rules starts with.
    pub fn name(self) -> &'static str {
        match self {
            Family::Connect5 => "connect5",
            Family::Gomocup(RowKind::OrMore) => "freestyle",
            Family::Gomocup(RowKind::Exact) => "standard",
            Family::Gomocup(RowKind::Renju) => "renju",
            Family::Gomocup(RowKind::Caro) => "caro",
            Family::Gomocup(RowKind::Caro6) => "caro6",
            Family::Mnk => "mnk",
            Family::Toto => "toto",
        }
    }

    /// The inverse of [`Family::name`], in any case.
    pub fn named(name: &str) -> Option<Family> {
        Family::ALL.into_iter().find(|family| family.name().eq_ignore_ascii_case(name.trim()))
    }
}

impl Rules {
    /// Every form of name, for help and for errors.
    pub(crate) const NAMES: &str = "connect5, freestyle:N, standard:N, renju:15, caro:N, caro6:N, mnk:W,H,K or \
                             toto:N,K; a rectangle is WxH, as in freestyle:20x15";
    /// Connect Five: five or more, on 20x20.
    pub const CONNECT5: Rules = Rules::new(Family::Connect5, Size::square(20), 5);
    /// Standard gomoku: exactly five, on 15x15.
    pub const STANDARD: Rules = Rules::league(RowKind::Exact);
    /// Renju, with no rule for the opening.
    pub const RENJU: Rules = Rules::league(RowKind::Renju);

    const fn new(family: Family, size: Size, length: usize) -> Rules {
        Rules { family, width: size.width as u8, height: size.height as u8, length: length as u8 }
    }

    /// Five in a row of this `kind` on Gomocup's usual board, 15x15.
    pub(crate) const fn league(kind: RowKind) -> Rules {
        Rules::new(Family::Gomocup(kind), Size::square(15), 5)
    }

    /// Five in a row of this `kind`.
    pub(crate) fn five(kind: RowKind, size: Size) -> Result<Rules> {
        if kind == RowKind::Renju && size != Rules::RENJU.size() {
            return Err(Error::input(format!(
                "renju is played on a board of size 15, not {}",
                size.brief('x')
            )));
        }
        Rules::on_any_board(Family::Gomocup(kind), size, 5)
    }

    /// Five or more on a board of `side` by `side`.
    pub fn freestyle(side: usize) -> Result<Rules> {
        Rules::five(RowKind::OrMore, Size::square(side))
    }

    /// `length` or more, which must fit on the board.
    pub fn mnk(size: Size, length: usize) -> Result<Rules> {
        let (rules, longest) = (Rules::on_any_board(Family::Mnk, size, length)?, size.longer().min(7));
        if (3..=longest).contains(&length) {
            Ok(rules)
        } else {
            Err(Error::input(format!("mnk's row length K is 3 to {longest} on this board, not {length}")))
        }
    }

    /// `length` or more on a board of `size` by `size`.
    pub fn toto(size: usize, length: usize) -> Result<Rules> {
        if !(3..=7).contains(&size) {
            return Err(Error::input(format!("Toto's board size N is 3 to 7, not {size}")));
        }
        if !(3..=size).contains(&length) {
            return Err(Error::input(format!("Toto's row length K is 3 to N = {size}, not {length}")));
        }
        Ok(Rules::new(Family::Toto, Size::square(size), length))
    }

    fn on_any_board(family: Family, size: Size, length: usize) -> Result<Rules> {
        if size.shorter() < LEAST_SIDE || size.longer() > Cell::MAX_SIZE {
            let (name, size) = (family.name(), size.brief('x'));
            return Err(Error::input(format!("{name} is played on boards of size 5 to 22, not {size}")));
        }
        Ok(Rules::new(family, size, length))
    }

    /// Every playable set of rules, family by family.
    pub(crate) fn all() -> impl Iterator<Item = Rules> {
        let sides = || 3..=Cell::MAX_SIZE;
        let sizes = move || sides().flat_map(move |width| sides().map(move |height| Size { width, height }));
        let shapes = move || sizes().flat_map(|size| (3..=7).map(move |length| (size, length)));
        Family::ALL.into_iter().flat_map(move |family| {
            shapes().filter_map(move |(size, length)| {
                let rules = match family {
                    Family::Connect5 => Ok(Rules::CONNECT5),
                    Family::Gomocup(kind) => Rules::five(kind, size),
                    Family::Mnk => Rules::mnk(size, length),
                    Family::Toto => Rules::toto(size.width, length),
                };
                rules.ok().filter(|rules| (rules.size(), rules.row().length) == (size, length))
            })
        })
    }

    /// The contest that these rules belong to.
    pub(crate) fn family(self) -> Family {
        self.family
    }

    /// The board's width and height.
    pub fn size(self) -> Size {
        Size { width: self.width.into(), height: self.height.into() }
    }

    /// The number of cells.
    pub(crate) fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// What wins.
    pub(crate) fn row(self) -> Row {
        let kind = if let Family::Gomocup(kind) = self.family { kind } else { RowKind::OrMore };
        Row { length: self.length.into(), kind }
    }

    /// The cell at column `x`, row `y` (from 0), if that is on the board.
    pub(crate) fn cell(self, x: i64, y: i64) -> Option<Cell> {
        self.size().cell(x, y)
    }

    /// The cell `steps` along `direction` from `cell`, if that is on the board.
    pub(crate) fn step(self, cell: Cell, direction: Direction, steps: i32) -> Option<Cell> {
        self.size().step(cell, direction, steps)
    }

    /// The middle cell; on an even board, the lower right of the four.
    pub fn centre(self) -> Cell {
        self.size().centre()
    }

    /// Every cell of the board.
    pub(crate) fn cells(self) -> CellSet {
        self.size().cells()
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rules { family, width, height, length } = self;
        let name = family.name();
        match family {
            Family::Connect5 => write!(f, "{name}"),
            Family::Gomocup(_) => write!(f, "{name}:{}", self.size().brief('x')),
            Family::Mnk => write!(f, "{name}:{width},{height},{length}"),
            Family::Toto => write!(f, "{name}:{width},{length}"),
        }
    }
}

impl FromStr for Rules {
    type Err = Error;

    fn from_str(text: &str) -> Result<Rules> {
        let unknown = || Error::input(format!("unknown rules {}: expected {}", quoted(text), Rules::NAMES));
        let (name, numbers) = text.split_once(':').unwrap_or((text, ""));
        let numbers = numbers.split([',', ' ', 'x', 'X', '×']).filter(|number| !number.is_empty());
        let numbers: Vec<usize> = numbers.map(str::parse).collect::<Result<_, _>>().map_err(|_| unknown())?;
        let is_rectangle = text.contains(['x', 'X', '×']);
        match (Family::named(name).ok_or_else(unknown)?, numbers.as_slice()) {
            (Family::Connect5, []) => Ok(Rules::CONNECT5),
            // Freestyle alone has leagues on two boards.
            (Family::Gomocup(kind), []) if kind != RowKind::OrMore => Ok(Rules::league(kind)),
            (Family::Gomocup(kind), &[side]) if !is_rectangle => Rules::five(kind, Size::square(side)),
            (Family::Gomocup(kind), &[width, height]) if is_rectangle => {
                Rules::five(kind, Size { width, height })
            }
            (Family::Mnk, &[width, height, length]) => Rules::mnk(Size { width, height }, length),
            (Family::Toto, &[size, length]) if !is_rectangle => Rules::toto(size, length),
            _ => Err(unknown()),
        }
    }
}

impl TryFrom<String> for Rules {
    type Error = Error;

    fn try_from(text: String) -> Result<Rules> {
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
        for name in
            ["freestyle:20", "standard:9x22", "renju:15", "caro:19", "caro6:15", "mnk:7,6,4", "toto:5,4"]
        {
            assert_eq!(name.parse::<Rules>().unwrap().to_string(), name);
        }
        assert_eq!("standard:15x15".parse(), Ok(Rules::STANDARD));
        assert_eq!("Renju".parse(), Ok(Rules::RENJU));
        for rules in all_rules() {
            assert_eq!(rules.to_string().parse(), Ok(rules));
            assert_eq!(format!(" {rules} ").to_uppercase().replace(',', ", ").parse(), Ok(rules));
        }
    }

    #[test]
    fn wild_names_are_refused_with_their_cause() {
        let cause = |text: &str| text.parse::<Rules>().unwrap_err().to_string();
        for (text, expected) in [
            ("freestyle:23", "freestyle is played on boards of size 5 to 22, not 23"),
            ("caro:4x20", "caro is played on boards of size 5 to 22, not 4x20"),
            ("renju:20", "renju is played on a board of size 15, not 20"),
            ("mnk:9,9,8", "mnk's row length K is 3 to 7 on this board, not 8"),
            ("mnk:5,6,7", "mnk's row length K is 3 to 6 on this board, not 7"),
            ("toto:8,3", "Toto's board size N is 3 to 7, not 8"),
            ("toto:4,5", "Toto's row length K is 3 to N = 4, not 5"),
        ] {
            assert_eq!(cause(text), expected);
        }
        for text in [
            "",
            "pente:19",
            "freestyle:15,6",
            "freestyle:15x",
            "mnk:9,9",
            "toto:5x5",
            "toto:3",
            "freestyle:-1",
            "connect5:20",
        ] {
            assert!(cause(text).starts_with(&format!("unknown rules {text:?}: expected connect5")));
        }
    }
}
