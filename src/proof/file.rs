//! The proof file, read in place: a player needs only the few steps of one game.
//!
//! `docs/solving.md` gives the bytes.

use std::borrow::Cow;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::statement::Statement;
use super::strategy::Step;
use crate::envelope::{self, Fault, Kind};
use crate::error::{Error, Result};
use crate::files;
use crate::game::{Board, Cell, Rules, Side, Size, Symmetry};

pub(super) const VERSION: u16 = 2;
/// The header says where every so many steps begin.
pub(super) const BLOCK: usize = 64;
const MOST_BYTES: usize = 1 << 30;

/// The codes of a link. Those from `STEP` on alternate between a step's number and how far back it lies.
pub(super) mod code {
    pub const FIVE: u32 = 0;
    pub const AS_BEFORE: u32 = 1;
    pub const UNSEEN: u32 = 2;
    pub const OPEN: u32 = 3;
    /// This and the next six come before a step's code, one for each symmetry that moves cells.
    pub const TURNED: u32 = 4;
    pub const STEP: u32 = 11;
}

#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    pub rules: Rules,
    /// Column and row.
    pub stones: [Vec<(u8, u8)>; 2],
    pub first_moves: bool,
    pub first_attacks: bool,
    pub steps: u32,
    /// Where each block begins in the body, and last where the link to the first plan does.
    pub offsets: Vec<u32>,
    pub checksum: u32,
}

/// A plan, as the file names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    Five,
    Open(Option<i16>),
    /// Steps are numbered from 0, and each links only to earlier ones. The plan is the step's mirror image.
    Step(u32, Symmetry),
}

impl Link {
    /// The link to its mirror image.
    pub fn turned(self, symmetry: Symmetry) -> Link {
        if let Link::Step(number, first) = self { Link::Step(number, first.then(symmetry)) } else { self }
    }
}

/// The bytes of a proof. That they can be read does not mean that the proof holds.
pub struct ProofFile {
    statement: Statement,
    header: Header,
    bytes: Cow<'static, [u8]>,
    body: usize,
    cells: Vec<Cell>,
    /// The first code for a step. Version 1 has none for symmetries before it.
    step_code: u32,
}

impl ProofFile {
    /// Reads the file at `path`.
    pub fn load(path: &Path) -> Result<ProofFile> {
        let bytes = files::read(path, MOST_BYTES, "a proof")?;
        ProofFile::from_bytes(bytes).map_err(|fault| Error::in_file(path, fault))
    }

    /// Reads the header, and checks the checksum of the rest.
    pub fn from_bytes(bytes: impl Into<Cow<'static, [u8]>>) -> Result<ProofFile, Fault> {
        let bytes = bytes.into();
        let (version, header, body): (_, Header, _) =
            envelope::read_header(&mut &*bytes, Kind::Proof, VERSION)?;
        let body = body as usize;
        if header.offsets.last().is_none_or(|&last| bytes.len() - body <= last as usize) {
            return Err(Fault::Cut);
        } else if crc32fast::hash(&bytes[body..]) != header.checksum {
            return Err(Fault::Damaged("the checksum of its steps is wrong".into()));
        }
        let statement = header.statement().ok_or(Fault::Damaged("its position is impossible".into()))?;
        let step_code = if version == 1 { code::TURNED } else { code::STEP };
        Ok(ProofFile { cells: numbered_cells(&statement), statement, header, bytes, body, step_code })
    }

    /// What it sets out to show.
    pub fn statement(&self) -> &Statement {
        &self.statement
    }

    /// The number of its steps.
    pub fn steps(&self) -> u32 {
        self.header.steps
    }

    pub(super) fn root(&self) -> Option<Link> {
        self.reader(self.header.offsets.len() - 1, self.steps())?.link(Link::Five)
    }

    /// The image of the step of this number, and whether it says that no line of it is open.
    pub(super) fn step(&self, number: u32, symmetry: Symmetry) -> Option<(Step<Link>, bool)> {
        let (step, is_whole) = self.block(number as usize / BLOCK).nth(number as usize % BLOCK)?;
        Some((step.turned(symmetry, self.frame(), |link| link.turned(symmetry)), is_whole))
    }

    fn frame(&self) -> Size {
        self.statement.start().rules().size().frame()
    }

    /// The steps of one block, as far as they can be read.
    pub(super) fn block(&self, block: usize) -> impl Iterator<Item = (Step<Link>, bool)> {
        let mut reader = self.reader(block, (block * BLOCK) as u32);
        std::iter::from_fn(move || reader.as_mut().filter(|reader| reader.step < self.steps())?.step())
            .take(BLOCK)
    }

    fn reader(&self, block: usize, step: u32) -> Option<Reader<'_>> {
        let bytes = self.bytes[self.body..].get(*self.header.offsets.get(block)? as usize..)?;
        Some(Reader { file: self, bytes, step })
    }
}

impl Header {
    fn statement(&self) -> Option<Statement> {
        let side = |is_first| if is_first { Side::First } else { Side::Second };
        let cells = |stones: &Vec<(u8, u8)>| -> Option<Vec<Cell>> {
            stones.iter().map(|&(x, y)| self.rules.cell(x.into(), y.into())).collect()
        };
        let stones = [&cells(&self.stones[0])?[..], &cells(&self.stones[1])?];
        let start = Board::from_stones(self.rules, stones, side(self.first_moves)).ok()?;
        Some(Statement::new(&start, side(self.first_attacks)))
    }
}

/// The board's cells from the middle outwards, so that most moves take one byte, and then the others of its frame.
pub(super) fn numbered_cells(statement: &Statement) -> Vec<Cell> {
    let rules = statement.start().rules();
    let (middle, mut cells) = (rules.centre(), Vec::from_iter(rules.size().frame().cells().iter()));
    let distance = |cell: Cell| cell.x().abs_diff(middle.x()).pow(2) + cell.y().abs_diff(middle.y()).pow(2);
    let board = rules.cells();
    cells.sort_by_key(|&cell| (!board.contains(cell), distance(cell)));
    cells
}

struct Reader<'a> {
    file: &'a ProofFile,
    bytes: &'a [u8],
    /// The number of the step that comes next.
    step: u32,
}

impl Reader<'_> {
    fn step(&mut self) -> Option<(Step<Link>, bool)> {
        let (cell, shape) = (self.cell()?, self.number()?);
        let otherwise = self.link(Link::Five)?;
        let (mut replies, mut link) = (Vec::new(), otherwise);
        for _ in 0..shape >> 2 {
            let reply = self.cell()?;
            link = self.link(link)?;
            replies.push((reply, link));
        }
        replies.sort();
        self.step += 1;
        let step = Step { cell, is_mirrored: shape & 2 != 0, replies, otherwise };
        step.replies.is_sorted_by(|one, next| one.0 < next.0).then_some((step, shape & 1 == 0))
    }

    fn link(&mut self, before: Link) -> Option<Link> {
        Some(match self.number()? {
            code::FIVE => Link::Five,
            code::AS_BEFORE => before,
            code::UNSEEN => Link::Open(None),
            code::OPEN => Link::Open(Some(u16::try_from(self.number()?).ok()?.cast_signed())),
            code if code < self.file.step_code => {
                let symmetry = self.file.frame().symmetries().nth((1 + code - code::TURNED) as usize)?;
                let code = self.number()?;
                Link::Step(self.earlier_step(code)?, symmetry)
            }
            code => Link::Step(self.earlier_step(code)?, Symmetry::IDENTITY),
        })
    }

    fn earlier_step(&self, code: u32) -> Option<u32> {
        let code = code.checked_sub(self.file.step_code)?;
        let count = Some(code / 2).filter(|&count| count < self.step)?;
        Some(if code % 2 == 0 { count } else { self.step - 1 - count })
    }

    fn cell(&mut self) -> Option<Cell> {
        self.file.cells.get(self.number()? as usize).copied()
    }

    /// Seven bits a byte, the lowest first. The eighth says that more follow.
    fn number(&mut self) -> Option<u32> {
        let length = self.bytes.iter().take(4).position(|&byte| byte < 0x80)? + 1;
        let digits = self.bytes.split_off(..length)?;
        Some(digits.iter().rfold(0, |number, &byte| number << 7 | u32::from(byte & 0x7F)))
    }
}
