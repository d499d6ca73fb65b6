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
use crate::game::{Board, Cell, Rules, Side};

pub(super) const VERSION: u16 = 1;
/// The header says where every so many steps begin.
pub(super) const BLOCK: usize = 64;
const MOST_BYTES: usize = 1 << 30;

/// The codes of a link. Those from `STEP` on alternate between a step's number and how far back it lies.
pub(super) mod code {
    pub const FIVE: u32 = 0;
    pub const AS_BEFORE: u32 = 1;
    pub const UNSEEN: u32 = 2;
    pub const OPEN: u32 = 3;
    pub const STEP: u32 = 4;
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
    /// Steps are numbered from 0, and each links only to earlier ones.
    Step(u32),
}

/// The bytes of a proof. That they can be read does not mean that the proof holds.
pub struct ProofFile {
    statement: Statement,
    header: Header,
    bytes: Cow<'static, [u8]>,
    body: usize,
    cells: Vec<Cell>,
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
        let (_, header, body): (_, Header, _) = envelope::read_header(&mut &*bytes, Kind::Proof, VERSION)?;
        let body = body as usize;
        if header.offsets.last().is_none_or(|&last| bytes.len() - body <= last as usize) {
            return Err(Fault::Cut);
        } else if crc32fast::hash(&bytes[body..]) != header.checksum {
            return Err(Fault::Damaged("the checksum of its steps is wrong".into()));
        }
        let statement = header.statement().ok_or(Fault::Damaged("its position is impossible".into()))?;
        Ok(ProofFile { cells: numbered_cells(&statement), statement, header, bytes, body })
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

    /// The step of this number, and whether it says that no line of it is open.
    pub(super) fn step(&self, number: u32) -> Option<(Step<Link>, bool)> {
        self.block(number as usize / BLOCK).nth(number as usize % BLOCK)
    }

    /// The steps of one block, as far as they can be read.
    pub(super) fn block(&self, block: usize) -> impl Iterator<Item = (Step<Link>, bool)> {
        let mut reader = self.reader(block, (block * BLOCK) as u32);
        std::iter::from_fn(move || reader.as_mut().filter(|reader| reader.step < self.steps())?.step())
            .take(BLOCK)
    }

    fn reader(&self, block: usize, step: u32) -> Option<Reader<'_>> {
        let bytes = self.bytes[self.body..].get(*self.header.offsets.get(block)? as usize..)?;
        Some(Reader { bytes, cells: &self.cells, step })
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

/// The board's cells from the middle outwards, so that most moves take one byte.
pub(super) fn numbered_cells(statement: &Statement) -> Vec<Cell> {
    let rules = statement.start().rules();
    let (middle, mut cells) = (rules.centre(), rules.cells().iter().collect::<Vec<_>>());
    cells.sort_by_key(|cell| cell.x().abs_diff(middle.x()).pow(2) + cell.y().abs_diff(middle.y()).pow(2));
    cells
}

struct Reader<'a> {
    bytes: &'a [u8],
    cells: &'a [Cell],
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
            code => {
                let count = Some((code - code::STEP) / 2).filter(|&count| count < self.step)?;
                Link::Step(if code % 2 == 0 { count } else { self.step - 1 - count })
            }
        })
    }

    fn cell(&mut self) -> Option<Cell> {
        self.cells.get(self.number()? as usize).copied()
    }

    /// Seven bits a byte, the lowest first. The eighth says that more follow.
    fn number(&mut self) -> Option<u32> {
        let length = self.bytes.iter().take(4).position(|&byte| byte < 0x80)? + 1;
        let digits = self.bytes.split_off(..length)?;
        Some(digits.iter().rfold(0, |number, &byte| number << 7 | u32::from(byte & 0x7F)))
    }
}
